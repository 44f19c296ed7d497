{# From rm_intervals to rm_verdicts, rm_splits and rm_silences, which _experiment_verdict reads. #}
{% macro _experiment_check_ctes(plan, study) %}
    {% do return([ranking_metrics._verdict_ctes(study), ranking_metrics._split_ctes(), ranking_metrics._silence_ctes(plan)]) %}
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


{#
    From rm_arm_results to rm_decisions. The rows of one arm at one look agree in `keys`.

    To ship, every test must pass, so the guardrails need no correction for their number. An arm whose guardrail is beyond its
    margin gets through only if that one interval misses.
#}
{% macro _decision_ctes(keys) %}
    {%- set of_arm = ' over (partition by ' ~ keys | join(', ') ~ ')' %}
    {%- set loss = "case when direction = 'higher' then 0 - {0} else {1} end" %}
{% call ranking_metrics._cte('rm_guarded_results', "The same. A guardrail's overall row has its margin, and where its interval lies.") %}
    select
        results.*,
        guardrails.margin,
        case
            when guardrails.margin is null then null
            when results.verdict = 'invalid' then 'open'
            when {{ loss.format('ci_low', 'ci_high') }} <= guardrails.margin then 'within'
            when {{ loss.format('ci_high', 'ci_low') }} > guardrails.margin then 'beyond'
            else 'open'
        end as guardrail,
        results.metric = results.deciding_metric and results.segment = 'all' as is_deciding
    from rm_arm_results as results
    left join rm_guardrails as guardrails
        on results.experiment = guardrails.experiment and results.metric = guardrails.metric and results.segment = guardrails.segment
{% endcall %},

{% call ranking_metrics._cte('rm_weighed_results', "The same, beside one of its arm's guardrails that is beyond its margin, and one that is open.") %}
    select
        rm_guarded_results.*,
        min(case when guardrail = 'beyond' then metric_label end){{ of_arm }} as broken_label,
        min(case when guardrail = 'open' then metric_label end){{ of_arm }} as open_label,
        count(guardrail){{ of_arm }} as n_guardrails
    from rm_guarded_results
{% endcall %},

{% call ranking_metrics._cte('rm_decisions', 'The same, with the decision if the row is the deciding one.') %}
    select
        rm_weighed_results.*,
        case
            when not is_deciding then null
            when verdict = 'invalid' then 'fix'
            when verdict = 'worse' or broken_label is not null then 'do_not_ship'
            when verdict = 'better' and open_label is null then 'ship'
            when state = 'ended' then 'do_not_ship'
            else 'wait'
        end as decision
    from rm_weighed_results
{% endcall %}
{% endmacro %}
