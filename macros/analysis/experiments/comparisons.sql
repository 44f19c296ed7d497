{#
    Each arm against its baseline, from rm_assigned_rows to rm_intervals.
    Means are over lists whatever average_over says: a small arm sees fewer rare keys, so its mean over keys is of other keys.
#}
{% macro _experiment_study(plan, experiments, confidence, every_day=false) %}
    {% set look = ['experiment'] + (['observed_on'] if every_day else []) %}
    {% do return(dict(ranking_metrics._study(
        ranking_metrics._experiment_measures(plan, experiments | map(attribute='totals_per') | list),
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
        population=['experiment', 'arm'],
        adjusted=experiments | selectattr('past_from') | list | length > 0,
        confidence=confidence,
    ), has_assignments=experiments | selectattr('assignments') | list | length > 0)) %}
{% endmacro %}


{#
    The metrics, with the totals in each form that `pers` asks for: per list, per unit or both. An experiment reports
    the form that is its own. One measure is always per list, as the cells and their counts come from those.
#}
{% macro _experiment_measures(plan, pers) %}
    {% set measures, totals = plan.metrics | rejectattr('total') | list, plan.metrics | selectattr('total') | list %}
    {% for total in (totals if 'list' in pers or not measures else []) %}
        {% do measures.append(dict(total, per='list')) %}
    {% endfor %}
    {% for total in [ranking_metrics._lists_measure()] + totals if 'unit' in pers %}
        {% do measures.append(dict(total, per='unit')) %}
    {% endfor %}
    {% do return(measures) %}
{% endmacro %}


{% macro _lists_measure() %}
    {% do return({'name': 'lists', 'label': 'Searches', 'bounds': [none, none], 'direction': 'higher'}) %}
{% endmacro %}


{# The columns that name the measure whose number is in the column `number`. #}
{% macro _experiment_measure_columns(study, number) %}
    {% set columns = [] %}
    {% for name, field in {'metric': 'name', 'metric_label': 'label', 'direction': 'direction'}.items() %}
        {% do columns.append(ranking_metrics._measure_text(study, field, number) ~ ' as ' ~ name) %}
    {% endfor %}
    {% set n_per_list = ranking_metrics._per_row(study).measures | length %}
    {% do return(columns + [study.sql.text.format('case when ' ~ number ~ ' > ' ~ n_per_list ~ " then 'unit' else 'list' end") ~ ' as per']) %}
{% endmacro %}


{# Whether a row of rm_experiments reports that measure. #}
{% macro _is_reported(study, number) %}
    {% set needs = [] %}
    {% for measure in study.measures %}
        {% do needs.append("'" ~ measure.per ~ "'" if 'per' in measure else 'experiments.totals_per') %}
    {% endfor %}
    {% do return(ranking_metrics._choice(number, needs) ~ ' = experiments.totals_per') %}
{% endmacro %}


{% macro _experiment_ctes(plan, study) %}
    {% set of_lists = ranking_metrics._per_row(study) %}
    {% set sides %}
{% call ranking_metrics._cte('rm_arm_sides', "A side of a comparison: the arm's own, or the baseline's, whose number is 1.", 'stored') %}
    select
        experiment,
        arm,
        meant_share,
        sides.n - 1 as is_baseline,
        {{ ranking_metrics._choice('sides.n', ['arm', 'baseline']) }} as listed_arm,
        {{ ranking_metrics._choice('sides.n', ['arm_number', '1']) }} as listed_number
    from rm_arms
    cross join {{ ranking_metrics._integers(2, 'sides') }}
    where is_compared = 1
{% endcall %}
    {% endset %}
    {% set observed %}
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
        case when coalesce(heavy.kept_1, 1) = 1 then sides.is_baseline end as uncapped_side,
        {{ study.sql.double.format('lists.weight') }} * coalesce(heavy.kept_1, 1) as weight,
        {{ ranking_metrics._lines(
            ranking_metrics._measure_columns(of_lists, 'lists.')
            + ranking_metrics._for_measures(of_lists, {'past': 'coalesce(pasts.past_mean_{m}, 0)'} if study.adjusted else {})
        ) }}
    from rm_segmented_rows as lists
    inner join rm_arm_sides as sides on lists._experiment = sides.experiment and lists._arm = sides.listed_arm
    left join rm_heavy_days as heavy on lists._experiment = heavy.experiment and lists.query_date = heavy.query_date and lists.unit = heavy.unit
    {%- if study.adjusted %}
    left join rm_pasts as pasts on lists._experiment = pasts.experiment and lists.unit = pasts.unit
    {%- endif %}
    where lists._segment <> lists._arm_source
{% endcall %}
    {% endset %}
    {% do return([
        ranking_metrics._experiment_look_ctes(study.running),
        sides,
        ranking_metrics._segmented_ctes(dict(plan, segments={}) if study.running else plan, lists='rm_assigned_rows'),
        ranking_metrics._unit_day_cte(study),
        ranking_metrics._heavy_unit_ctes(plan, study),
        ranking_metrics._past_ctes(study) if study.adjusted else '',
        observed,
        ranking_metrics._unit_row_ctes(study) if ranking_metrics._per_unit(study).measures else '',
    ] + ranking_metrics._inference_ctes(study)) %}
{% endmacro %}
