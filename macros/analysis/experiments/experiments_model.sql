{% macro experiments_model(query_daily, surface=none) %}
    {% do return(ranking_metrics._experiment_model(query_daily, surface, ranking_metrics._experiment_answer_ctes, 'rm_experiment_answers')) %}
{% endmacro %}


{% macro _experiment_answer_ctes(plan, experiments) %}
    {% set study = ranking_metrics._experiment_study(plan, experiments, ranking_metrics._model_study(plan).confidence) %}
    {% set sql, lines, each = study.sql, ranking_metrics._lines, ranking_metrics._each %}
    {#- Only the sums per unit see a second assignment that took no list. #}
    {% set assigned_twice = "max(case when experiments.arm_source = '(assignments)' and measures.n > " ~ ranking_metrics._per_row(study).measures | length
        ~ ' then found.n_shared_units end) over (partition by experiments.experiment, arms.arm)' %}
    {% set answers %}
{% call ranking_metrics._cte('rm_arm_results', 'An arm, a metric and a segment value. An experiment with no data yet has its overall rows too.') %}
    select
        {{ lines(each('experiments.{0}', [
            'experiment', 'experiment_name', 'baseline', 'arm_source', 'deciding_metric', 'decides_per', 'start_day', 'end_day', 'first_day',
            'last_day', 'sums_from', 'before_days', 'past_from', 'past_before', 'state', 'holdup', 'digest',
        ])) }},
        arms.arm,
        {{ lines(ranking_metrics._experiment_measure_columns(study, 'measures.n')) }},
        coalesce(found.segment, 'all') as segment,
        coalesce(found.segment_value, 'all') as segment_value,
        {{ lines(each('found.{0}', ['base_mean', 'mean', 'estimate', 'ci_low', 'ci_high', 'p_value', 'p_adjusted', 'min_detectable_delta'])) }},
        {{ sql.double.format('found.variance_reduction' if study.adjusted else 'null') }} as variance_reduction,
        {%- for name in ['n_units', 'base_n_units', 'n_shared_units', 'n_invalid'] %}
        {{ sql.integer.format('coalesce(found.' ~ name ~ ', 0)') }} as {{ name }},
        {%- endfor %}
        {{ sql.integer.format('coalesce(found.n_arm_lists - found.n_arm_invalid, 0)') }} as n_lists,
        {{ sql.integer.format('coalesce(found.n_base_lists - found.n_base_invalid, 0)') }} as n_baseline_lists,
        {{ sql.integer.format(assigned_twice) }} as n_assigned_twice,
        {{ ranking_metrics._experiment_verdict() }} as verdict,
        case when arms.meant is not null or splits.srm_p < {{ ranking_metrics._broken_split() }} then splits.srm_p end as srm_p,
        {{ lines(each('case when arms.meant is not null then splits.{0} end as {0}', ranking_metrics._share_columns())) }},
        {{ lines(['silences.silent_arm', 'silences.silent_from', 'silences.silent_to', 'capped.capped_unit']) }},
        {{ sql.integer.format('coalesce(capped.n_capped_units, 0)') }} as n_capped_units
    from rm_experiments as experiments
    cross join {{ ranking_metrics._measure_numbers(study) }}
    left join rm_arms as arms on experiments.experiment = arms.experiment and arms.is_compared = 1
    left join rm_verdicts as found on arms.experiment = found.experiment and arms.arm = found.arm and measures.n = found.measure
    left join rm_splits as splits on experiments.experiment = splits.experiment and coalesce(arms.split_number, 1) = splits.arm_number
    left join rm_silences as silences on arms.experiment = silences.experiment and arms.arm = silences.arm and silences.place = 1
    left join rm_capped_units as capped on experiments.experiment = capped.experiment and capped.place = 1
    where {{ ranking_metrics._is_reported(study, 'measures.n') }}
{% endcall %},

{{ ranking_metrics._decision_ctes(['experiment', 'arm']) | trim }},

{% call ranking_metrics._cte('rm_experiment_answers', 'The same, with what to do about it.') %}
    select
        experiment_name as experiment,
        {{ lines(['arm', 'metric', 'metric_label', 'direction', 'segment', 'segment_value', 'baseline', 'state', 'is_deciding', 'per']) }},
        base_mean as baseline_value,
        mean as value,
        estimate as delta,
        estimate / nullif(abs(base_mean), 0) as relative_delta,
        {{ lines(['ci_low', 'ci_high', 'p_value', 'p_adjusted', 'verdict', 'margin'] + each(sql.text ~ ' as {0}', ['guardrail', 'decision'])) }},
        {{ sql.text.format(dbt.concat([ranking_metrics._reason()] + ranking_metrics._reason_notes())) }} as reason,
        {{ lines(['srm_p'] + ranking_metrics._share_columns()) }},
        n_units,
        base_n_units as n_baseline_units,
        coalesce(case when segment = 'all' then n_assigned_twice end, n_shared_units) as n_crossed_units,
        {{ lines(['n_invalid', 'n_lists', 'n_baseline_lists', 'n_capped_units', 'capped_unit', 'first_day', 'last_day', 'min_detectable_delta', 'variance_reduction']) }},
        digest as _inputs
    from rm_decisions
{% endcall %}
    {% endset %}
    {% do return(
        ranking_metrics._experiment_ctes(plan, study) + ranking_metrics._experiment_check_ctes(plan, study) + [ranking_metrics._capped_units_cte(study), answers]
    ) %}
{% endmacro %}
