{#
    Each arm against its baseline, from rm_assigned_rows to rm_verdicts, rm_splits and rm_silences.
    Means are over lists whatever average_over says: a small arm sees fewer rare keys, so its mean over keys is of other keys.
#}
{% macro _experiment_study(plan, every_day) %}
    {% set look = ['experiment'] + (['observed_on'] if every_day else []) %}
    {% do return(ranking_metrics._study(
        plan.metrics,
        ['experiment', 'arm', 'segment', 'segment_value'],
        design='unpaired',
        by_day=true,
        counts={
            'n_invalid': "status = 'invalid'", 'n_arm_lists': 'uncapped_side = 0', 'n_base_lists': 'uncapped_side = 1',
            'n_arm_invalid': "uncapped_side = 0 and status = 'invalid'", 'n_base_invalid': "uncapped_side = 1 and status = 'invalid'",
        },
        family=look + ['segment'],
        running=every_day,
        look_keys=look,
        confidence=ranking_metrics._model_study(plan).confidence,
    )) %}
{% endmacro %}


{% macro _experiment_ctes(plan, study) %}
    {% set observed %}
{% call ranking_metrics._cte('rm_arm_sides', "A side of a comparison: the arm's own lists, or the baseline's.", 'stored') %}
    select
        experiment,
        arm,
        meant_share,
        sides.n - 1 as is_baseline,
        {{ ranking_metrics._choice('sides.n', ['arm', 'baseline']) }} as listed_arm
    from rm_arms
    cross join {{ ranking_metrics._integers(2, 'sides') }}
    where is_compared = 1
{% endcall %},

{% call ranking_metrics._cte('rm_observed_rows', "A list under the arm whose comparison it is in. The baseline's are under every other arm.", 'rescanned') %}
    select
        sides.experiment,
        sides.arm,
        sides.is_baseline,
        lists._segment as segment,
        lists._segment_value as segment_value,
        lists.query_date as observed_on,
        lists.unit,
        lists.status,
        case when heavy.experiment is null then sides.is_baseline end as uncapped_side,
        {{ study.sql.double.format('lists.weight') }} * coalesce(heavy.most_weight / heavy.unit_weight, 1) as weight,
        {{ ranking_metrics._lines(ranking_metrics._measure_columns(study, 'lists.')) }}
    from rm_segmented_rows as lists
    inner join rm_arm_sides as sides on lists._experiment = sides.experiment and lists._arm = sides.listed_arm
    left join rm_heavy_days as heavy on lists._experiment = heavy.experiment and lists.query_date = heavy.query_date and lists.unit = heavy.unit
    where lists._segment <> lists._arm_source
{% endcall %}
    {% endset %}
    {% do return(
        [
            ranking_metrics._experiment_look_ctes(study.running),
            ranking_metrics._segmented_ctes(dict(plan, segments={}) if study.running else plan, lists='rm_assigned_rows'),
            ranking_metrics._unit_day_cte(),
            ranking_metrics._heavy_unit_ctes(plan),
            observed,
        ]
        + ranking_metrics._inference_ctes(study) + [ranking_metrics._verdict_ctes(study), ranking_metrics._split_ctes(), ranking_metrics._silence_ctes(plan)]
    ) %}
{% endmacro %}


{% macro _experiment_verdict() %}
    {% do return(
        'case when silences.silent_to is not null or splits.srm_p < ' ~ ranking_metrics._broken_split() ~ ' or ' ~ ranking_metrics._loses_lists_unevenly()
        ~ " then 'invalid' else coalesce(found.verdict, 'inconclusive') end"
    ) %}
{% endmacro %}


{#
    Invalid lists are in the split but in no mean, so an arm that has more of them can look better. Their shares must differ
    by a point, and by more than chance allows. A capped unit's lists are not counted, as they would thin out one arm's.
#}
{% macro _loses_lists_unevenly() %}
    {% set ratio = ranking_metrics._ratio %}
    {% set gap = 'abs(' ~ ratio('found.n_arm_invalid', 'found.n_arm_lists') ~ ' - ' ~ ratio('found.n_base_invalid', 'found.n_base_lists') ~ ')' %}
    {% set share = ratio('found.n_arm_invalid + found.n_base_invalid', 'found.n_arm_lists + found.n_base_lists') %}
    {% set variance = share ~ ' * (1 - ' ~ share ~ ') * (' ~ ratio('1', 'found.n_arm_lists') ~ ' + ' ~ ratio('1', 'found.n_base_lists') ~ ')' %}
    {% do return(
        '(least(found.n_arm_lists, found.n_base_lists) > 0 and ' ~ gap ~ ' > 0.01 and ' ~ ranking_metrics._is_beyond_chance(gap, variance) ~ ')'
    ) %}
{% endmacro %}
