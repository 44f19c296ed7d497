{# What the release gates share. A gate passes only on evidence: a check that found nothing to look at fails. #}

{#
    The rows of a summary or a comparison that a gate looks at, as a condition. `columns` are the relation's, if known.
    The package's tables have a segment column, and default to the overall row. In a macro's output a segment is a group_by column.
#}
{% macro _gate_filter(columns, metric, segment, segment_value, rankers) %}
    {% set text = ranking_metrics._text %}
    {% set conditions = ['metric = ' ~ (text(metric) if metric else 'deciding_metric')] %}
    {% if segment_value is not none and segment is none %}
        {% do ranking_metrics._fail("segment_value is '" ~ segment_value ~ "', so segment must name its segment.") %}
    {% endif %}
    {% set value = segment_value | lower if segment_value is boolean else segment_value %}
    {% if 'segment_value' in columns or (segment is not none and not columns) %}
        {% do conditions.append('segment = ' ~ text((segment or 'all') | lower)) %}
        {% do conditions.extend(['segment_value = ' ~ text(value)] if value is not none else []) %}
    {% elif segment is not none %}
        {% do ranking_metrics._one_of('segment', segment | lower, columns) %}
        {% set shown = ranking_metrics._role_value(ranking_metrics._dialect(), 'name', ranking_metrics._column_name(segment)) %}
        {% do conditions.extend([shown ~ ' = ' ~ text(value)] if value is not none else []) %}
    {% endif %}
    {% if rankers %}
        {% set literals = [] %}
        {% for ranker in rankers %}
            {% do literals.append(text(ranker)) %}
        {% endfor %}
        {% do conditions.append('ranker in (' ~ literals | join(', ') ~ ')') %}
    {% endif %}
    {% do return(conditions | join(' and ')) %}
{% endmacro %}


{#
    The failing rows of `rows`, a select, each with a `failure` in words and the `shown` columns.
    `failures` pairs a condition with its words. dbt prints only how many rows failed, so the rows are logged too.
#}
{% macro _gate(name, rows, filter, rankers, failures, shown, can_log) %}
    {% set sql, text = ranking_metrics._dialect(), ranking_metrics._text %}
    {% set gated %}
{% call ranking_metrics._cte('rm_tested_figures', 'A row of the summary or comparison.') %}
    {{ rows | trim }}
{% endcall %},

{% call ranking_metrics._cte('rm_gated_figures', 'A row that the gate looks at, with why it fails, if it does.') %}
    select
        {{ ranking_metrics._lines(shown) }},
        case
            {%- for condition, words in failures %}
            when {{ condition }} then {{ text(words) }}
            {%- endfor %}
        end as failure
    from rm_tested_figures
    where {{ filter }}
{% endcall %},

{% call ranking_metrics._cte('rm_expected_rankers', 'A ranker that must be there, or all of them, with the number of rows that were looked at.') %}
    {%- for ranker in rankers or [none] %}
    select
        {{ sql.text.format(text(ranker) if rankers else 'null') }} as expected_ranker,
        count({{ 'case when ranker = ' ~ text(ranker) ~ ' then 1 end' if rankers else '*' }}) as n_rows
    from rm_gated_figures
    {%- if not loop.last %}
    union all
    {%- endif %}
    {%- endfor %}
{% endcall %}
    {% endset %}
    {% set select %}
select {{ (['failure'] + shown) | join(', ') }}
from rm_gated_figures
where failure is not null
union all
select
    {{ text('Nothing to check: no row has ' ~ filter ~ '.') }} as failure,
    {{ ranking_metrics._lines(['expected_ranker as ranker'] + ranking_metrics._each('null as {0}', shown[1:]), 4) }}
from rm_expected_rankers
where n_rows = 0
    {% endset %}
    {% set statement = ranking_metrics._statement([gated], select) %}

    {% if can_log and flags.WHICH in ('test', 'build') %}
        {% for row in run_query(statement).rows[:20] %}
            {% set figures = [] %}
            {% for column, value in row.items()[1:] if value is not none %}
                {% do figures.append(column | lower ~ '=' ~ (ranking_metrics._short_number(value) if value is number else value)) %}
            {% endfor %}
            {% do log('ranking_metrics: ' ~ name ~ ': ' ~ row[0] ~ ' ' ~ figures | join(' '), info=true) %}
        {% endfor %}
    {% endif %}
    {% do return(statement) %}
{% endmacro %}


{# The columns of the tested model, or none of them if it cannot be inspected. A test's `where` wraps the model in a subquery. #}
{% macro _gate_columns(tested) %}
    {% set relations = ranking_metrics._parents() if tested is string and model.get('config', {}).get('where') else [] %}
    {% do return(ranking_metrics._describe(tested) | list if ranking_metrics._can_inspect(relations[-1] if relations else tested) else []) %}
{% endmacro %}


{# The columns that say which group a row is about: all but the figures that summarize and compare add. #}
{% macro _gate_groups(columns) %}
    {% set groups = [] %}
    {% for name in (columns[columns.index('ranker') + 1:columns.index('metric')] if 'ranker' in columns and 'metric' in columns else []) %}
        {% do groups.append(ranking_metrics._column_name(name) if modules.re.fullmatch('\\w+', name) else adapter.quote(name)) %}
    {% endfor %}
    {% do return(groups) %}
{% endmacro %}
