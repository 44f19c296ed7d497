{# The rows of the experiments table, with the columns that a gate reads of a comparison. #}
{% macro _select_experiment_rows(tested) %}
    select
        *,
        arm as ranker,
        'unpaired' as design,
        {{ ranking_metrics._dialect().integer.format('null') }} as n_missing,
        case when direction = 'lower' then -delta else delta end as gain,
        case when direction = 'lower' then -ci_high else ci_low end as least_gain,
        max(case when is_deciding then metric end) over (partition by experiment) as deciding_metric
    from {{ tested }}
{% endmacro %}
