{# What the worked-example tests share. The right answers are in the seed ranking_metrics__example_answers. #}

{% macro _configure_self_test() %}
    {% set is_on = var('ranking_metrics__self_test', false) | string | lower == 'true' %}
    {% do config(enabled=is_on, tags=['ranking_metrics_self_test']) %}
    {% do return(is_on) %}
{% endmacro %}


{% macro _example(name) %}
    {% do return(ref('ranking_metrics', 'ranking_metrics__example_' ~ name)) %}
{% endmacro %}


{# A select of a few rows, for an example too small to need a seed. #}
{% macro _example_rows(columns, rows) %}
    {% set selects = [] %}
    {% for row in rows %}
        {% set values = {} %}
        {% for value in row %}
            {% do values.update({columns[loop.index0]: 'null' if value is none else ranking_metrics._text(value) if value is string else value | string}) %}
        {% endfor %}
        {% do selects.append('select ' ~ ranking_metrics._aliased(values) | join(', ')) %}
    {% endfor %}
    {% do return(selects | join('\nunion all\n')) %}
{% endmacro %}


{# Every metric, for the runs and judgments among the seeds. #}
{% macro _example_metrics() %}
    {% set names = [] %}
    {% for family, entry in ranking_metrics._metric_definitions().items() %}
        {% do names.extend([family ~ '@3'] if entry.cutoff != 'never' else []) %}
        {% do names.extend([family] if entry.cutoff != 'required' else []) %}
    {% endfor %}
    {% do return(names) %}
{% endmacro %}


{% macro _example_scores(metrics, measures=none) %}
    {% do return(ranking_metrics.query_metrics(
        ranking_metrics._example('runs'),
        metrics=metrics,
        columns={'ranker': 'ranker', 'score': 'score'},
        judgments=ranking_metrics._example('judgments'),
        measures=measures,
    )) %}
{% endmacro %}


{#
    The answers of one example that the last of `selects` gets wrong or lacks. `selects` become CTEs, by name.
    `subject` names the columns that, joined by spaces, say which row an answer is about; `quantities` maps its other name to SQL.
#}
{% macro _wrong_answers(example, selects, subject, quantities) %}
    {% do ranking_metrics._allow_depth() %}
    {% set sql, ctes, parts = ranking_metrics._dialect(), [], [] %}
    {% for name, select in selects.items() %}
        {% do ctes.append(name ~ ' as (\n' ~ select | trim ~ '\n)') %}
    {% endfor %}
    {% for column in subject %}
        {% do parts.extend([sql.text.format('computed.' ~ column)] + ([] if loop.last else ["' '"])) %}
    {% endfor %}
    {% set checked %}
{% call ranking_metrics._cte('rm_answers', 'A known answer.') %}
    select * from {{ ranking_metrics._example('answers') }}
{% endcall %},

{% call ranking_metrics._cte('rm_checked_answers', 'A known answer of this example, beside what was computed.') %}
    select
        answers.subject,
        answers.quantity,
        {{ sql.double.format('answers.numerator') }} / answers.denominator as expected,
        case answers.quantity
            {%- for name in quantities %}
            when '{{ name }}' then {{ sql.double.format(quantities[name] if quantities is mapping else 'computed.' ~ name) }}
            {%- endfor %}
        end as found
    from rm_answers as answers
    left join {{ selects | list | last }} as computed on answers.subject = {{ dbt.concat(parts) if parts | length > 1 else parts[0] }}
    where answers.example = '{{ example }}'
{% endcall %}
    {% endset %}
    {% do return(ranking_metrics._statement(
        ctes + [checked],
        'select * from rm_checked_answers where found is null or not (abs(found - expected) <= 1e-8)'
    )) %}
{% endmacro %}
