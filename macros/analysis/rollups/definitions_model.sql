{# It takes query_daily only to run after it: settings that query_daily refuses must not be published. #}
{% macro definitions_model(query_daily, surface=none) %}
    {% if not ranking_metrics._is_configured(surface) %}
        {% do return(config(enabled=false)) %}
    {% endif %}
    {% do ranking_metrics._configure_table() %}
    {% set plan = ranking_metrics._model_plan(surface, reads_inputs=false) %}
    {% if not execute %}
        {% do return(ranking_metrics._unrendered()) %}
    {% endif %}

    {% set sql, columns = ranking_metrics._dialect(), [] %}
    {% for name, field in {'metric': 'name', 'metric_label': 'label', 'column_name': 'column', 'direction': 'direction', 'formula': 'words'}.items() %}
        {% do columns.append(ranking_metrics._measure_text({'measures': plan.metrics, 'sql': sql}, field, 'metrics.n') ~ ' as ' ~ name) %}
    {% endfor %}
    {% for name, words in ranking_metrics._policies(plan) %}
        {% do columns.append(sql.text.format(ranking_metrics._text(words)) ~ ' as ' ~ name) %}
    {% endfor %}
    {% do return(ranking_metrics._complete_select(
        'select\n    ' ~ ranking_metrics._lines(columns, 4) ~ '\nfrom ' ~ ranking_metrics._integers(plan.metrics | length, 'metrics')
    ) ~ '\n') %}
{% endmacro %}


{# Every choice that gives the numbers their meaning, as pairs of name and words. A policy starts with its option's value. #}
{% macro _policies(plan) %}
    {% set roles, options = plan.roles, plan.options %}
    {% set study = ranking_metrics._model_study(plan) %}
    {% set grade = 'the judgments give it a grade (' ~ plan.judgment_roles.grade ~ ')' if plan.has_judgments else 'it has a grade (' ~ roles.grade ~ ')' %}
    {% set policies = {
        'relevance': 'A document is relevant if ' ~ (
            roles.is_relevant ~ ' is true or 1.' if 'is_relevant' in roles
            else grade ~ (' above 0.' if options.min_grade is none else ' of at least ' ~ options.min_grade ~ '. Gains use every grade above 0.')
        ) ~ ' An unjudged document earns nothing.',
        'r_source': 'R counts the relevant documents ' ~ (
            'in the judgments of the query key, shown or not.' if plan.has_judgments
            else 'that the log holds for the list. Those it lacks are not counted, so recall and the metrics divided by R can read high.'
        ),
        'ordering': 'By ' ~ roles.score ~ ', highest first.' if 'score' in roles else 'By ' ~ roles.rank ~ ', as logged. Gaps are kept.',
    }.items() | list %}

    {% for name, words in ranking_metrics._option_choices().items() %}
        {% do policies.append((name, options[name] ~ ': ' ~ words[options[name]] ~ '.')) %}
    {% endfor %}

    {% set key = roles.query_key or roles.query_id %}
    {% set percent = ranking_metrics._number('confidence', (study.confidence * 100) | round(4)) %}
    {% do return(policies + {
        'max_grade': options.max_grade,
        'rbp_persistence': options.rbp_persistence,
        'average_over': (
            'query_key: over the window, each query key (' ~ key ~ ') counts once' if study.per_item else 'list: over the window, every list counts'
        ) ~ '. A list has the weight ' ~ (roles.weight or 1) ~ '. Daily means are always over lists.',
        'intervals': percent ~ '% intervals that take the units (' ~ (roles.unit or key) ~ ') as independent: '
            ~ ('jackknife by day, and a bootstrap of ' ~ study.resamples ~ ' resamples for means over the window.' if study.resamples else 'jackknife.'),
    }.items() | list) %}
{% endmacro %}
