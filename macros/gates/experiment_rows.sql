{# The rows of the experiments table, with the columns that a gate reads of a comparison. #}
{% macro _select_experiment_rows(tested) %}
    select
        *,
        arm as ranker,
        'unpaired' as design,
        {{ ranking_metrics._dialect().integer.format('null') }} as n_missing,
        max(case when is_deciding then metric end) over (partition by experiment) as deciding_metric
    from {{ tested }}
{% endmacro %}
