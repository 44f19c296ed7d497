{# From the table `experiments`, for those that ran during the window. The metric `lists` exists where units were assigned, and counts each once. #}
{% macro _experiment_health_ctes(experiments, window) %}
{% call ranking_metrics._cte('rm_arm_health', 'An arm of an experiment that has begun.') %}
    select
        tested.experiment,
        min(tested.srm_p) as arm_srm_p,
        case when max(tested.n_units) = 0 then coalesce(tested.arm, 'any other arm') end as empty_arm,
        max(case
            when tested.metric = 'lists' and tested.segment = 'all'
                then {{ ranking_metrics._ratio('tested.n_crossed_units', 'tested.n_units + tested.n_baseline_units') }}
        end) as arm_crossed_share
    from (select * from {{ experiments }}) as tested
    where tested.state <> 'planned' and (tested.last_day is null or {{ ranking_metrics._in_ranges('tested.last_day', [(window.range[0], none)]) }})
    group by tested.experiment, tested.arm
{% endcall %},

{% call ranking_metrics._cte('rm_experiment_health', 'An experiment, with what could be wrong with it.') %}
    select
        experiment,
        min(arm_srm_p) as srm_p,
        min(empty_arm) as first_empty_arm,
        max(arm_crossed_share) as crossed_share
    from rm_arm_health
    group by experiment
{% endcall %}
{% endmacro %}
