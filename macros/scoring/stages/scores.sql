{# rm_scores: each list's status and metrics. #}

{% macro _score_ctes(plan) %}
    {%- set options, integer = plan.options, plan.sql.integer %}
    {%- set status = "case when problem is not null then 'invalid'"
        ~ (" when top_grade is null then 'unjudged'" if plan.has_judgments else '')
        ~ " when n_results = 0 then 'no_results' when n_relevant = 0 then 'no_relevant' else 'scored' end" %}
    {%- set is_scored = ['problem is null']
        + (['top_grade is not null'] if plan.has_judgments and options.if_unjudged == 'exclude' else [])
        + ([status ~ " <> 'no_relevant'"] if options.if_no_relevant == 'exclude' else []) %}
{% call ranking_metrics._cte('rm_checked_lists', 'A list, with the problem that makes it invalid, if it has one.') %}
    select
        rm_list_totals.*,
        {{ ranking_metrics._problem(plan) }} as problem
    from rm_list_totals
{% endcall %},

{% call ranking_metrics._cte('rm_scores', 'A list, with its status and its metrics.') %}
    select
        {{ ranking_metrics._lines(ranking_metrics._identity_columns(plan)) }},
        {%- for name in plan.segments %}
        segment_{{ name }} as {{ ranking_metrics._column_name(name) }},
        {%- endfor %}
        {{ status }} as status,
        problem,
        {%- if plan.is_model %}
        {{ integer.format('is_left_out' if options.population == 'judgments' else 0) }} as _is_left_out,
        {{ integer.format('digest' if plan.has_judgments else 'null') }} as _key_judgments,
        {%- endif %}
        case when problem is null then {{ integer.format('n_results') }} end as n_results,
        case when problem is null then {{ integer.format('n_relevant') }} end as n_relevant
        {%- for metric in plan.metrics %},
        case when {{ 'problem is null' if metric.unlabelled else is_scored | join(' and ') }} then {{ plan.formulas[metric.column] }}{{ ranking_metrics._scale_check(plan, metric) }} end as {{ metric.column }}
        {%- endfor %}
    from rm_checked_lists
{% endcall %}
{% endmacro %}


{% macro _identity_columns(plan) %}
    {% do return((['query_date'] if 'query_date' in plan.roles else []) + ['ranker', 'query_id', 'query_key', 'unit', 'weight']) %}
{% endmacro %}


{# The columns of query_metrics, in order. #}
{% macro _score_columns(plan) %}
    {% do return(
        ranking_metrics._identity_columns(plan) + plan.segments | list
        + ['status', 'problem', 'n_results', 'n_relevant'] + plan.formulas | list
    ) %}
{% endmacro %}


{#
    What makes a list invalid: pairs of a condition and a message with cause and remedy. The first that holds is reported.
    None may depend on the metrics, or adding one would take lists out of the others.
#}
{% macro _problem(plan) %}
    {% set text = ranking_metrics._text %}
    {% set problems = [('query_id is null' ~ (' and is_left_out = 0' if plan.options.population == 'judgments' else ''), text(
        'query_id is null, so these rows belong to no list. Give every row an id, or filter them out.'
    ))] %}
    {% if plan.attributes %}
        {% do problems.append(('varying_attribute is not null', dbt.concat(['varying_attribute', text(
            ' varies within the list. Make it the same on every row, or give each search a query_id of its own.'
        )]))) %}
    {% endif %}
    {% set fixed = ranking_metrics._position_problems(plan) + ranking_metrics._grade_problems(plan) %}
    {% if 'weight' in plan.roles %}
        {% do fixed.append(('weight is null', 'The weight is negative, null, NaN or infinite. Give the list a weight of 0 or more.')) %}
    {% endif %}
    {% for condition, message in fixed %}
        {% do problems.append((condition, text(message))) %}
    {% endfor %}
    {% do return(ranking_metrics._case(problems)) %}
{% endmacro %}


{% macro _position_problems(plan) %}
    {% set markers = ranking_metrics._markers() %}
    {% if 'score' in plan.roles %}
        {% do return([
            ('lowest_rank < 1', 'A score is NaN. Replace it with a number, or with null if the row was not shown.'),
            ('n_clashes > 0', 'Two rows have the same score and no doc_id, so their order is unknown. Give every shown row a doc_id.'),
        ]) %}
    {% endif %}
    {% do return(([] if plan.types.rank == 'integer' else [
        ('lowest_rank = ' ~ markers.nan_position, 'A rank is NaN, infinite or above 1e18. Replace it with a position, or with null if the row was not shown.'),
        ('lowest_rank = ' ~ markers.fractional_rank, 'A rank is fractional. Use whole positions from 1, or map the column as score.'),
    ]) + [
        ('lowest_rank < 1', ranking_metrics._rank_below_one() ~ ' If positions start at 0, map rank to position + 1.'),
        ('n_clashes > 0', (
            'Two documents share one rank. ' if 'doc_id' in plan.roles
            else 'Two rows share one rank. If rows are repeated, map doc_id so that they count once. '
        ) ~ 'Give each result its own rank, across pages too, and each search its own query_id and ranker.'),
    ]) %}
{% endmacro %}


{% macro _grade_problems(plan) %}
    {% set markers = ranking_metrics._markers() %}
    {% if 'is_relevant' not in plan.roles %}
        {% do return([
            ('top_grade > ' ~ markers.largest, 'A grade is NaN or infinite. Replace it with a number, or with null if the document is unjudged.'),
        ]) %}
    {% endif %}
    {% do return([] if plan.types.is_relevant == 'boolean' else [(
        'top_grade = ' ~ markers.bad_flag,
        'is_relevant is something other than true, false, 0 or 1, such as a count or NaN. Map it to a condition such as clicks > 0, or map the column as grade.'
    )]) %}
{% endmacro %}


{# A term that stops the query at a grade beyond a metric's scale. A null would leave the lists with the highest grades out of its mean. #}
{% macro _scale_check(plan, metric) %}
    {% if 'highest_grade' not in metric or 'is_relevant' in plan.roles %}
        {% do return('') %}
    {% endif %}
    {% set highest = plan.options.get(metric.highest_grade, metric.highest_grade) %}
    {% set remedy = 'Set ' ~ metric.highest_grade ~ ' to the top of the scale' if metric.highest_grade is string else 'Rescale the grades' %}
    {% do return('\n            + ' ~ plan.sql.raise_error.format(
        condition='problem is null and top_grade > ' ~ highest,
        message=ranking_metrics._text('ranking_metrics: ' ~ metric.name ~ ' takes no grade above ' ~ highest ~ '. ' ~ remedy ~ ', or leave the metric out. Found: '),
        detail=plan.sql.text.format('top_grade'),
    )) %}
{% endmacro %}
