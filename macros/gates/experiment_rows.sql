{# The rows of the experiments table, with the columns that a gate reads of a comparison, and one guardrail of the arm in each state. #}
{% macro _select_experiment_rows(tested) %}
    select
        *,
        arm as ranker,
        'unpaired' as design,
        {{ ranking_metrics._dialect().integer.format('null') }} as n_missing,
        max(case when is_deciding then metric end) over (partition by experiment) as deciding_metric,
        min(case when guardrail = 'beyond' then metric end) over (partition by experiment, arm) as broken_guardrail,
        min(case when guardrail = 'open' then metric end) over (partition by experiment, arm) as open_guardrail
    from {{ tested }}
{% endmacro %}
