{#
    From rm_value_effects to rm_leading_values, which names the cause of a change. A drop is the example here; a gain is its mirror.

    A value leads a drop in quality if it has most of the drop, and well more than its share of the traffic would give it.
    Otherwise a drop everywhere would be blamed on the largest value.

    Mix is a shift towards searches that are known to score worse, and never one between rankers. So new values are held to
    the mean of those that they replace and, for any traffic beyond that, to the earlier overall mean.
    A value is new if it had under a tenth of its present share, as an app version has after its testers or a small rollout.
#}
{% macro _leading_value_ctes(study, cell) %}
    {%- set series = (cell + ['measure']) | join(', ') %}
    {%- set change = 'case when abs(overall - base_overall) > ' ~ ranking_metrics._rounding_noise(9) ~ ' * abs(overall) then overall - base_overall end' %}
    {%- set peers = ' over (partition by ' ~ series ~ ', breakdown)' %}
    {%- set is_new = '10 * base_weight_share < weight_share' %}
    {%- set pooled = 'case when ' ~ is_new ~ ' then 1 else is_pooled end' %}
    {%- set new_share, gone_share, new_part, gone_part = ranking_metrics._each('sum({0} * ' ~ pooled ~ ')' ~ peers, ['weight_share', 'base_weight_share', 'part', 'base_part']) %}
    {%- set leads = '(weight_share < 1 and quality_part > greatest(0.5, weight_share + (1 - weight_share) / 3))'
        ~ " or (breakdown = 'ranker' and is_new = 1 and quality_part > 0.5)" %}
{% call ranking_metrics._cte('rm_change_parts', "A value, with its parts of the mean's change, and the part of its whole breakdown's mix.") %}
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
{% endcall %},

{# A shift between segment values is a shift between their keys too, so a segment comes first. -#}
{% call ranking_metrics._cte('rm_leading_values', 'The same, with a cause on the one value of its series that is named, if any is.') %}
    select
        rm_change_parts.*,
        case
            when row_number() over (
                partition by {{ series }}
                order by
                    case when breakdown_mix > 0.5 then 0 when {{ leads }} then 1 else 2 end,
                    case when breakdown_mix > 0.5 and breakdown = 'query_key' then 1 else 0 end,
                    floor(1e9 * case when breakdown_mix > 0.5 then breakdown_mix else quality_part - weight_share end + 0.5) desc,
                    floor(1e9 * mix_part + 0.5) desc,
                    weight_share - base_weight_share desc,
                    {{ study.sql.bytewise.format('breakdown') }},
                    {{ study.sql.bytewise.format('breakdown_value') }}
            ) > 1 then null
            when breakdown_mix > 0.5 then 'mix'
            when {{ leads }} then 'quality'
        end as cause
    from rm_change_parts
{% endcall %}
{% endmacro %}
