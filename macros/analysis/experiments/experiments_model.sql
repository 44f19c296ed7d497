{% macro experiments_model(query_daily, surface=none) %}
    {% if not ranking_metrics._is_configured(surface, also_needs='experiments') %}
        {% do return(config(enabled=false)) %}
    {% endif %}
    {% do ranking_metrics._configure_table() %}
    {% set plan = ranking_metrics._model_plan(surface, reads_inputs=false) %}
    {% if not execute %}
        {% do ranking_metrics._experiments(plan) %}
        {% do return(ranking_metrics._unrendered()) %}
    {% endif %}
    {% do return(ranking_metrics._select_experiments(plan, query_daily, ranking_metrics._experiment_answer_ctes(plan), 'rm_experiment_answers')) %}
{% endmacro %}


{% macro _experiment_answer_ctes(plan) %}
    {% set study = ranking_metrics._experiment_study(plan, every_day=false) %}
    {% set sql, of_measure = study.sql, ranking_metrics._measure_text %}
    {#- The unit is not quoted, because a report that leaves out queries shows the reason. #}
    {% set if_capped = "case when n_capped_units = 0 then '' else " ~ ranking_metrics._sentence(
        ' Units that were capped for being far heavier than the rest: {n_capped_units:count}. See capped_unit.'
    ) ~ ' end' %}
    {% set answers %}
{% call ranking_metrics._cte('rm_arm_results', 'An arm, a metric and a segment value. An experiment with no data yet has its overall rows too.') %}
    select
        {{ ranking_metrics._lines(ranking_metrics._each(
            'experiments.{0}', ['experiment_name', 'baseline', 'deciding_metric', 'start_day', 'end_day', 'state', 'holdup', 'digest']
        )) }},
        arms.arm,
        {{ of_measure(study, 'name', 'measures.n') }} as metric,
        {{ of_measure(study, 'label', 'measures.n') }} as metric_label,
        {{ of_measure(study, 'direction', 'measures.n') }} as direction,
        coalesce(found.segment, 'all') as segment,
        coalesce(found.segment_value, 'all') as segment_value,
        {{ ranking_metrics._lines(ranking_metrics._each(
            'found.{0}', ['base_mean', 'mean', 'estimate', 'ci_low', 'ci_high', 'p_value', 'p_adjusted', 'min_detectable_delta']
        )) }},
        {%- for name in ['n_units', 'base_n_units', 'n_shared_units', 'n_invalid'] %}
        {{ sql.integer.format('coalesce(found.' ~ name ~ ', 0)') }} as {{ name }},
        {%- endfor %}
        {{ ranking_metrics._experiment_verdict() }} as verdict,
        case when arms.meant is not null or splits.srm_p < {{ ranking_metrics._broken_split() }} then splits.srm_p end as srm_p,
        {{ ranking_metrics._lines(['silences.silent_arm', 'silences.silent_from', 'silences.silent_to', 'capped.capped_unit']) }},
        {{ sql.integer.format('coalesce(capped.n_capped_units, 0)') }} as n_capped_units,
        experiments.first_day,
        experiments.last_day
    from rm_experiments as experiments
    cross join {{ ranking_metrics._measure_numbers(study) }}
    left join rm_arms as arms on experiments.experiment = arms.experiment and arms.is_compared = 1
    left join rm_verdicts as found on arms.experiment = found.experiment and arms.arm = found.arm and measures.n = found.measure
    left join rm_splits as splits on experiments.experiment = splits.experiment
    left join rm_silences as silences on arms.experiment = silences.experiment and arms.arm = silences.arm and silences.place = 1
    left join rm_capped_units as capped on experiments.experiment = capped.experiment and capped.place = 1
{% endcall %},

{% call ranking_metrics._cte('rm_experiment_answers', 'The same, with what to do about it.') %}
    select
        results.experiment_name as experiment,
        {{ ranking_metrics._lines(['arm', 'metric', 'metric_label', 'direction', 'segment', 'segment_value', 'baseline', 'state']) }},
        {{ ranking_metrics._is_deciding() }} as is_deciding,
        base_mean as baseline_value,
        mean as value,
        estimate as delta,
        estimate / nullif(abs(base_mean), 0) as relative_delta,
        {{ ranking_metrics._lines(['ci_low', 'ci_high', 'p_value', 'p_adjusted', 'verdict']) }},
        {{ sql.text.format(dbt.concat([ranking_metrics._reason(), if_capped])) }} as reason,
        srm_p,
        n_units,
        base_n_units as n_baseline_units,
        n_shared_units as n_crossed_units,
        {{ ranking_metrics._lines(['n_invalid', 'n_capped_units', 'capped_unit', 'first_day', 'last_day', 'min_detectable_delta']) }},
        digest as _inputs
    from rm_arm_results as results
{% endcall %}
    {% endset %}
    {% do return(ranking_metrics._experiment_ctes(plan, study) + [ranking_metrics._capped_units_cte(), answers]) %}
{% endmacro %}


{% macro _is_deciding() %}
    {% do return("(metric = deciding_metric and segment = 'all')") %}
{% endmacro %}


{# What to do, for someone who reads no other column. The first condition that holds speaks. #}
{% macro _reason() %}
    {% set side_note, lines = 'not ' ~ ranking_metrics._is_deciding(), ['case'] %}
    {% set shown = '{arm:text} is {verdict:text} than {baseline:text} on {metric_label:text}' %}
    {% set then_end = ' Once you change the traffic, set its end to the last full day before the change.' %}
    {% for condition, sentence in [
        ("state = 'planned' and holdup = 'labels'", 'Wait: the experiment has started, but the labels of its first days are still arriving.'),
        ("state = 'planned' and holdup = 'load'", 'Wait, and check the load: the experiment was to start on {start_day:day}, but no day since then is stored.'),
        ("state = 'planned'", 'Wait: the experiment starts on {start_day:day}.'),
        (
            'silent_arm is not null',
            'Fix the logging: {silent_arm:text} has no lists, or next to none, from {silent_from:day} to {silent_to:day}, so those days '
            ~ 'are not compared. If you switched it off on purpose, set end to the last full day before that. If it started late, set split_from.'
        ),
        (
            'silent_to is not null',
            'Fix the logging: neither {arm:text} nor {baseline:text} has lists after {silent_to:day}, though other searches do. '
            ~ 'If you stopped the experiment on purpose, set end to its last full day.'
        ),
        (
            'srm_p < ' ~ ranking_metrics._broken_split(),
            'Fix the split and start again: the arms do not have the shares of units that were meant, so no result can be trusted. '
            ~ 'If you changed the traffic on purpose, set end or split_from instead.'
        ),
        ("verdict = 'invalid'", 'Fix the logging: one arm has more invalid lists than the other, so their means are of different searches.'),
        (side_note ~ " and verdict = 'inconclusive'", 'This row does not decide. It shows no difference.'),
        (side_note, 'This row does not decide. Here ' ~ shown ~ '.'),
        ('n_units = 0', 'Check the names of the arms and their logging: on no day did both the arm and {baseline:text} have a scored list.'),
        ("verdict = 'better' and state = 'running'", 'Ship: ' ~ shown ~ '.' ~ then_end),
        ("verdict = 'worse' and state = 'running'", 'Do not ship: ' ~ shown ~ '.' ~ then_end),
        ("verdict = 'better'", 'Ship: ' ~ shown ~ '.'),
        ("verdict = 'worse'", 'Do not ship: ' ~ shown ~ '.'),
        ("state = 'ended'", 'Do not ship for a gain in {metric_label:text}: the experiment ended without showing a difference.'),
        ('end_day is null', 'Wait: no difference in {metric_label:text} has been shown yet, and the experiment has no planned end.'),
        ("holdup = 'labels'", 'Wait until the labels of {end_day:day} have settled: no difference in {metric_label:text} has been shown yet.'),
        ("holdup = 'load'", 'Wait until {end_day:day} is stored, and check the load: that day is over. No difference in {metric_label:text} has been shown yet.'),
        ('end_day is not null', 'Wait until {end_day:day} is over: no difference in {metric_label:text} has been shown yet.'),
    ] %}
        {% do lines.append('when ' ~ condition ~ '\n                then ' ~ ranking_metrics._sentence(sentence)) %}
    {% endfor %}
    {% do return(lines | join('\n            ') ~ '\n        end') %}
{% endmacro %}
