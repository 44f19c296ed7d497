{#
    From the scores to rm_changes. `segments` has the SQL of each segment's text by name, and `periods` is a pair of ranges.
    Means are over lists whatever average_over says: a shift of traffic is what a mean over keys would hide.
#}
{% macro _change_ctes(score_study, scores, segments, periods) %}
    {% set study = dict(
        score_study, cell=['ranker', 'breakdown', 'breakdown_value'], design='unpaired', family=['breakdown'], per_item=false, resamples=0
    ) %}
    {% do return([ranking_metrics._period_ctes(study, scores, segments, periods)] + ranking_metrics._inference_ctes(study) + [
        ranking_metrics._verdict_ctes(study),
        ranking_metrics._effect_ctes(study, ['ranker']),
        ranking_metrics._leading_value_ctes(study, ['ranker']),
        ranking_metrics._shown_change_ctes(study, periods),
    ]) %}
{% endmacro %}


{# Query keys get no interval: those that are shown were picked for being extreme. #}
{% macro _period_ctes(study, scores, segments, periods) %}
    {%- set breakdowns = dict(dict({'all': "'all'"}, **segments), query_key=ranking_metrics._role_value(study.sql, 'name', 'query_key')) %}
{% call ranking_metrics._cte('rm_period_lists', 'A list of either period. Those of the earlier are the baseline.', 'rescanned') %}
    select
        query_date,
        ranker,
        case when {{ ranking_metrics._in_ranges('query_date', periods[:1]) }} then 1 else 0 end as is_baseline,
        unit,
        {{ study.sql.double.format('weight') }} as weight,
        {%- for value in breakdowns.values() %}
        {{ value }} as value_{{ loop.index }},
        {%- endfor %}
        {{ ranking_metrics._lines(ranking_metrics._measure_columns(study)) }}
    from {{ scores }}
    where {{ ranking_metrics._in_ranges('query_date', periods) }}
{% endcall %},

{% call ranking_metrics._cte('rm_period_days', 'A ranker, with the days on which it has lists in each period.') %}
    select
        ranker,
        count(distinct case when is_baseline = 1 then query_date end) as before_days,
        count(distinct case when is_baseline = 0 then query_date end) as after_days
    from rm_period_lists
    group by ranker
{% endcall %},

{{ ranking_metrics._broken_down_cte('rm_period_lists', breakdowns | list) | trim }},

{% call ranking_metrics._cte('rm_observed_rows', 'The same, overall and for the segments.', 'rescanned') %}
    select * from rm_broken_down_rows
    where breakdown <> 'query_key'
{% endcall %}
{% endmacro %}


{#
    rm_broken_down_rows, from `lists`, which has the value of each of the breakdowns `names` as value_1 and so on. A value is null
    only for a list that was scored before its segment was added, which must still count if the effects are to add up.
#}
{% macro _broken_down_cte(lists, names) %}
    {% set values = ranking_metrics._each("coalesce(lists.value_{0}, '(not scored)')", range(1, names | length + 1)) %}
    {% do return(ranking_metrics._repeated_cte('rm_broken_down_rows', lists, 'breakdown', dict(zip(names, values)))) %}
{% endmacro %}


{% macro _shown_change_ctes(study, periods) %}
    {%- set sql, most_keys = study.sql, 20 %}
{# Rounded, so that equal effects are ordered by key and not by the order of additions. -#}
{% call ranking_metrics._cte('rm_cut_effects', 'The same, marked if it is a query key whose effect is not among the largest.') %}
    select
        rm_leading_values.*,
        case
            when breakdown = 'query_key' and cause is null and row_number() over (
                partition by ranker, breakdown, measure
                order by floor(abs(effect) * 1e12 + 0.5) desc nulls last, {{ sql.bytewise.format('breakdown_value') }}
            ) > {{ most_keys }} then 1
            else 0
        end as is_other
    from rm_leading_values
{% endcall %},

{% call ranking_metrics._cte('rm_shown_effects', 'A value that is shown, or all the other keys together.') %}
    select
        ranker,
        breakdown,
        case when is_other = 1 then '(other)' else breakdown_value end as shown_value,
        measure,
        sum(base_weight_share) as share_before,
        sum(weight_share) as share_after,
        sum(base_part) / nullif(sum(base_weight_share), 0) as value_before,
        sum(part) / nullif(sum(weight_share), 0) as value_after,
        sum(effect) as whole_effect,
        max(cause) as cause,
        {{ ranking_metrics._joint_quality() }} as quality_effect
    from rm_cut_effects
    group by ranker, breakdown, measure, case when is_other = 1 then '(other)' else breakdown_value end
{% endcall %},

{% call ranking_metrics._cte('rm_changes', 'A ranker, a metric and a segment value: how it changed, and what that did to the overall mean.') %}
    select
        effects.ranker,
        {%- for name, field in {'metric': 'name', 'metric_label': 'label', 'direction': 'direction'}.items() %}
        {{ ranking_metrics._measure_text(study, field, 'effects.measure') }} as {{ name }},
        {%- endfor %}
        effects.breakdown as segment,
        effects.shown_value as segment_value,
        {{ ranking_metrics._lines(ranking_metrics._each('effects.{0}', ['share_before', 'share_after', 'value_before', 'value_after'])) }},
        effects.value_after - effects.value_before as delta,
        found.ci_low,
        found.ci_high,
        coalesce(found.verdict, 'inconclusive') as verdict,
        effects.quality_effect,
        effects.whole_effect - effects.quality_effect as mix_effect,
        {{ sql.text.format('effects.cause') }} as cause
        {%- for name, day in zip(['before_start', 'before_end', 'after_start', 'after_end'], periods[0] | list + periods[1] | list) %},
        {{ sql.date.format("'" ~ day ~ "'") }} as {{ name }}
        {%- endfor %},
        days.before_days,
        days.after_days
    from rm_shown_effects as effects
    inner join rm_period_days as days on effects.ranker = days.ranker
    left join rm_verdicts as found
        on {{ ranking_metrics._on('effects', 'found', ['ranker', 'breakdown', 'measure']) }} and effects.shown_value = found.breakdown_value
{% endcall %}
{% endmacro %}
