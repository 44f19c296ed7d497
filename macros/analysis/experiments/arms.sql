{# Which lists are in which arm of which experiment. Experiments are rows, so the SQL is as deep for fifty as for one. #}
{% macro _arm_ctes(plan, experiments, lists, with_past=false) %}
    {% set has_assignments = experiments | selectattr('assignments') | list | length > 0 %}
    {% do return([
        ranking_metrics._definition_ctes(experiments),
        lists,
        ranking_metrics._assignment_ctes(experiments) if has_assignments else '',
        ranking_metrics._assigned_row_ctes(plan, has_assignments, with_past),
    ]) %}
{% endmacro %}


{% macro _definition_ctes(experiments) %}
    {%- set rows, arms = [], [] %}
    {%- for experiment in experiments %}
        {%- set number = loop.index %}
        {%- do rows.append(dict(
            experiment,
            experiment=number,
            experiment_name=experiment.name,
            arm_source=experiment.arm,
            deciding_metric=experiment.metric,
            start_day=experiment.start,
            end_day=experiment.end,
            past_before=experiment.get('past_before', experiment.start),
            sums_from=experiment.split_from if experiment.totals_per == 'unit' else none
        )) %}
        {%- for arm in ([experiment.baseline] + (experiment.arms or []) + experiment.split | list) | unique(case_sensitive=true) %}
            {%- set meant = experiment.split.get(arm) %}
            {%- do arms.append({
                'experiment': number, 'arm': arm, 'arm_number': loop.index, 'baseline': experiment.baseline,
                'is_compared': 1 if arm in (experiment.arms or []) else 0,
                'split_number': loop.index if meant else 1,
                'meant': meant, 'meant_share': meant / (meant + experiment.split[experiment.baseline]) if meant else none,
            }) %}
        {%- endfor %}
    {%- endfor %}
{% call ranking_metrics._cte('rm_experiments', 'An experiment, as it is defined.', 'stored') %}
    {{ ranking_metrics._select_constants(rows, {
        'experiment': 'integer', 'experiment_name': 'text', 'baseline': 'text', 'arm_source': 'text', 'deciding_metric': 'text', 'decides_per': 'text',
        'start_day': 'date', 'end_day': 'date', 'planned_days': 'integer', 'split_from': 'date', 'split_by': 'text',
        'totals_per': 'text', 'sums_from': 'date', 'before_days': 'integer', 'past_from': 'date', 'past_before': 'date',
        'first_day': 'date', 'last_day': 'date', 'newest_day': 'date', 'due_day': 'date', 'state': 'text', 'holdup': 'text', 'digest': 'text',
    }) }}
{% endcall %},

{% call ranking_metrics._cte('rm_arms', "An arm, with its part of the split, and its share of that and the baseline's.", 'stored') %}
    {{ ranking_metrics._select_constants(arms, {
        'experiment': 'integer', 'arm': 'text', 'arm_number': 'integer', 'baseline': 'text', 'is_compared': 'integer',
        'split_number': 'integer', 'meant': 'double', 'meant_share': 'double',
    }) }}
{% endcall %}
{% endmacro %}


{% macro _guardrails_cte(experiments) %}
    {%- set rows = [] %}
    {%- for experiment in experiments %}
        {%- set number = loop.index %}
        {%- for metric, margin in experiment.guardrails.items() %}
            {%- do rows.append({'experiment': number, 'metric': metric, 'segment': 'all', 'margin': margin}) %}
        {%- endfor %}
    {%- endfor %}
{% call ranking_metrics._cte('rm_guardrails', 'A guardrail of an experiment, and how much worse it may get.', 'stored') %}
    {{ ranking_metrics._select_constants(rows or [{}], {'experiment': 'integer', 'metric': 'text', 'segment': 'text', 'margin': 'double'}) }}
{% endcall %}
{% endmacro %}


{% macro _assigned_row_ctes(plan, has_assignments, with_past=false) %}
    {%- set since = 'coalesce(experiments.past_from, experiments.start_day)' if with_past else 'experiments.start_day' %}
    {%- set arm %}case lists._arm_source when 'ranker' then lists.ranker
        {%- for name in plan.segments %} when '{{ name }}' then lists._segment_{{ loop.index }}{% endfor %}
        {{- ' else assigned.arm' if has_assignments }} end
    {%- endset %}
{% call ranking_metrics._cte('rm_experiment_lists', 'A list, once for each experiment on whose days it is.', 'rescanned') %}
    select
        lists.*,
        experiments.experiment as _experiment,
        experiments.arm_source as _arm_source,
        experiments.start_day as _start_day,
        experiments.sums_from as _sums_from
    from rm_experiment_rows as lists
    cross join rm_experiments as experiments
    where lists.query_date between {{ since }} and experiments.newest_day
{% endcall %},

{% call ranking_metrics._cte('rm_assigned_rows', 'The same, if it has an arm there.', 'rescanned') %}
    select
        lists.*,
        {{ arm }} as _arm
    from rm_experiment_lists as lists
    {%- if has_assignments %}
    left join rm_assignments as assigned on lists._experiment = assigned.experiment and lists.unit = assigned.unit
    {%- endif %}
    where
        {{ arm }} <> '(none)'
        {%- if has_assignments %}
        and (assigned.from_day is null or assigned.from_day <= lists.query_date)
        and (assigned.left_on is null or assigned.left_on > lists.query_date)
        {%- endif %}
{% endcall %}
{% endmacro %}


{#
    The experiments with the first_day and last_day of their lists, and with the arms that are seen if they name none.
    Many stages need these few facts. They are looked up first, since some engines would read the lists again for each.

    An arm may have had lists before the start. The past then ends before that day, past_before: the arm's effect would be in it,
    and the adjustment would take that out of the result.
#}
{% macro _with_arms_seen(plan, experiments, lists) %}
    {% set select %}
select _experiment, _arm, min(query_date) as live_from, min(case when query_date >= _start_day then query_date end) as first_day, max(query_date) as last_day
from rm_assigned_rows
group by _experiment, _arm
having max(query_date) >= min(_start_day)
    {% endset %}
    {% set statement = ranking_metrics._statement(ranking_metrics._arm_ctes(plan, experiments, lists, with_past=true), select) %}
    {% set seen, completed = {}, [] %}
    {% for row in (run_query(statement).rows if experiments | selectattr('newest_day') | list else []) %}
        {% do seen.setdefault(row[0] | int, []).append({
            'arm': row[1] | string, 'live_from': (row[2] | string)[:10], 'first': (row[3] | string)[:10], 'last': (row[4] | string)[:10],
        }) %}
    {% endfor %}
    {% for experiment in experiments %}
        {% set own = seen.get(loop.index, []) %}
        {% set arms = experiment.arms or own | map(attribute='arm') | reject('equalto', experiment.baseline) | sort %}
        {% if not experiment.arms and arms | length > 100 %}
            {% do ranking_metrics._fail("the experiment '" ~ experiment.name ~ "' finds over 100 arms. Check where they come from, or name them with arms: [...].") %}
        {% endif %}
        {% do completed.append(dict(
            experiment,
            arms=arms,
            past_before=([experiment.start] + own | selectattr('arm', 'in', arms) | map(attribute='live_from') | list) | min,
            first_day=own | map(attribute='first') | min if own else none,
            last_day=own | map(attribute='last') | max if own else none
        )) %}
    {% endfor %}
    {% do return(completed) %}
{% endmacro %}
