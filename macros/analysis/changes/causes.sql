{#
    From rm_alerts to rm_causes. An alert's lists are set against those of four earlier weeks, broken down by each segment,
    by query key and by ranker. Only those days are read again, so a window without alerts costs nothing here.
#}
{% macro _cause_ctes(watch) %}
    {% set cell = ['query_date', 'ranker', 'segment', 'segment_value'] %}
    {% set measures = ranking_metrics._each('measure_{0}', range(1, watch.study.measures | length + 1)) %}
    {% do return([
        ranking_metrics._alert_list_ctes(watch, cell),
        ranking_metrics._broken_down_cte('rm_alert_lists', cell + ['is_baseline', 'weight'] + measures, watch.plan.segments | list + ['query_key', 'ranker']),
        ranking_metrics._effect_ctes(watch.study, cell),
        ranking_metrics._leading_value_ctes(watch.study, cell),
    ]) %}
{% endmacro %}


{% macro _alert_list_ctes(watch, cell) %}
    {%- set sql, lines, n_segments = watch.study.sql, ranking_metrics._lines, watch.plan.segments | length %}
    {%- set earlier = dbt.dateadd('day', 'cast(last_usual_day - 7 * (weeks.n - 2) as ' ~ dbt.type_int() ~ ')', watch.origin) %}
{% call ranking_metrics._cte('rm_alerted_cells', 'A ranker and a segment value on a day with alerts, and the last such weekday that was usual.') %}
    select
        {{ lines(cell + ['min(last_usual_day) as last_usual_day']) }}
    from rm_alerts
    where status = 'alert'
    group by {{ cell | join(', ') }}
{% endcall %},

{% call ranking_metrics._cte('rm_compared_days', 'The same, once for its own day and once for each of four earlier ones.') %}
    select
        {{ lines(cell) }},
        case when weeks.n = 1 then 0 else 1 end as is_baseline,
        case when weeks.n = 1 then query_date else {{ sql.date.format(ranking_metrics._one_line(earlier)) }} end as read_date
    from rm_alerted_cells
    cross join {{ ranking_metrics._integers(5, 'weeks') }}
{% endcall %},

{% call ranking_metrics._cte('rm_compared_lists', 'A list of one of those days.', 'rescanned') %}
    select stored.*
    from rm_stored as stored
    where stored.query_date in (select dated.read_date from rm_compared_days as dated)
{% endcall %},

{{ ranking_metrics._segmented_ctes(watch.plan, lists='rm_compared_lists') | trim }},

{% call ranking_metrics._cte('rm_alert_lists', 'A list, under each alert that it helps to explain.', 'rescanned') %}
    select
        {{ lines(ranking_metrics._each('dated.{0}', cell + ['is_baseline']) + ['lists.weight']) }},
        {%- for number in range(1, n_segments + 1) %}
        lists._segment_{{ number }} as value_{{ number }},
        {%- endfor %}
        {{ ranking_metrics._role_value(sql, 'name', 'lists.query_key') }} as value_{{ n_segments + 1 }},
        lists.ranker as value_{{ n_segments + 2 }},
        {{ lines(ranking_metrics._measure_columns(watch.study, 'lists.')) }}
    from rm_segmented_rows as lists
    inner join rm_compared_days as dated
        on lists.query_date = dated.read_date and lists._segment = dated.segment and lists._segment_value = dated.segment_value
    where dated.ranker = lists.ranker or dated.ranker = {{ ranking_metrics._all_rankers() }}
{% endcall %}
{% endmacro %}


{#
    A value leads a drop in quality if it has most of the drop, and well more than its share of the traffic would give it.
    Otherwise a drop everywhere would be blamed on the largest value.

    Mix is a shift towards searches that are known to score worse, and never one between rankers. So new values are held to
    the mean of those that they replace and, for any traffic beyond that, to the earlier overall mean.
    A value is new if it had under a tenth of its present share, as an app version has after its testers or a small rollout.
#}
{% macro _leading_value_ctes(study, cell) %}
    {%- set series, change = (cell + ['measure']) | join(', '), 'nullif(overall - base_overall, 0)' %}
    {%- set peers = ' over (partition by ' ~ series ~ ', breakdown)' %}
    {%- set is_new = '10 * base_weight_share < weight_share' %}
    {%- set pooled = 'case when ' ~ is_new ~ ' then 1 else is_pooled end' %}
    {%- set new_share, gone_share, new_part, gone_part = ranking_metrics._each('sum({0} * ' ~ pooled ~ ')' ~ peers, ['weight_share', 'base_weight_share', 'part', 'base_part']) %}
{% call ranking_metrics._cte('rm_drop_parts', "A value under a mean that got worse: its parts of that drop, and the part of its whole breakdown's mix.") %}
    select
        rm_value_effects.*,
        case when {{ is_new }} then 1 else 0 end as is_new,
        case when {{ is_new }} then part - weight_share * base_overall else quality end / {{ change }} as quality_part,
        (effect - quality) / {{ change }} as mix_part,
        case when breakdown = 'ranker' then 0 else 1 - (
            sum(quality * (1 - {{ pooled }})){{ peers }} + {{ new_part }}
            - least({{ new_share }}, {{ gone_share }}) * coalesce({{ gone_part }} / nullif({{ gone_share }}, 0), 0)
            - greatest({{ new_share }} - {{ gone_share }}, 0) * base_overall
        ) / {{ change }} end as breakdown_mix
    from rm_value_effects
    where {{ ranking_metrics._gain(study, '(overall - base_overall)') }} < 0
{% endcall %},

{# A shift between segment values is a shift between their keys too, so a segment comes first. -#}
{% call ranking_metrics._cte('rm_leading_values', 'A value that could be named as the cause, with its place among those of its series.') %}
    select
        rm_drop_parts.*,
        case when breakdown_mix > 0.5 then 1 else 0 end as is_mix,
        row_number() over (
            partition by {{ series }}
            order by
                case when breakdown_mix > 0.5 then 0 else 1 end,
                case when breakdown_mix > 0.5 and breakdown = 'query_key' then 1 else 0 end,
                floor(1e9 * case when breakdown_mix > 0.5 then breakdown_mix else quality_part - weight_share end + 0.5) desc,
                floor(1e9 * mix_part + 0.5) desc,
                weight_share - base_weight_share desc,
                {{ study.sql.bytewise.format('breakdown') }},
                {{ study.sql.bytewise.format('breakdown_value') }}
        ) as place
    from rm_drop_parts
    where
        breakdown_mix > 0.5
        or (weight_share < 1 and quality_part > greatest(0.5, weight_share + (1 - weight_share) / 3))
        or (breakdown = 'ranker' and is_new = 1 and quality_part > 0.5)
{% endcall %},

{% call ranking_metrics._cte('rm_causes', 'A series on a day, with the value that is named.') %}
    select
        rm_leading_values.*,
        base_part / nullif(base_weight_share, 0) as value_before,
        part / nullif(weight_share, 0) as value_after
    from rm_leading_values
    where place = 1
{% endcall %}
{% endmacro %}
