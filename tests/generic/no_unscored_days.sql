{# No run looks before or between the stored days. This reads the source only there, where it normally has no rows. #}
{% test no_unscored_days(model, surface=none) %}
    {% set plan = ranking_metrics._input_test_plan(surface) %}
    {% set no_rows = 'select query_date\nfrom ' ~ model ~ '\nwhere 1 = 0' %}
    {% if not plan or not ranking_metrics._can_inspect(model) or ranking_metrics._sees_partial_input() %}
        {% do return(no_rows) %}
    {% endif %}
    {% set runs = ranking_metrics._as_ranges(ranking_metrics._scored_days(model) | select('le', ranking_metrics._today()) | list) %}
    {% set since, gaps = ranking_metrics._day_setting('tests_since', surface), [] %}
    {% for run in runs %}
        {% set after_previous = ranking_metrics._add_days(runs[loop.index0 - 1][1], 1) if not loop.first else none %}
        {% if run[0] > (since or '0001-01-01') %}
            {% do gaps.append(([after_previous or '', since or ''] | max or none, ranking_metrics._add_days(run[0], -1))) %}
        {% endif %}
    {% endfor %}
    {% set types = ranking_metrics._inspect_roles(plan.results, 'columns', {'query_date': plan.roles.query_date}) %}
    {% set days = ranking_metrics._source_days(dict(plan, sql=ranking_metrics._dialect(), types=types), gaps) | sort %}
    {% if not days %}
        {% do return(no_rows) %}
    {% endif %}

    {% set name = ranking_metrics._var_name %}
    {% set problem = 'The source has rows on ' ~ ranking_metrics._days_in_words(days) ~ ", which have no scores. To score them, run once with --vars '{"
        ~ name('backfill_start', surface) ~ ': ' ~ days[0] ~ ', ' ~ name('backfill_end', surface) ~ ': ' ~ days[-1] ~ "}'. "
        ~ 'To leave them out, filter them from the results, or set ' ~ name('tests_since', surface) ~ ' to a later day.' %}
    {% do log('ranking_metrics: ' ~ model.identifier ~ ': ' ~ problem, info=flags.WHICH in ('test', 'build')) %}
    {% do return('select ' ~ ranking_metrics._text(problem) ~ ' as problem') %}
{% endtest %}
