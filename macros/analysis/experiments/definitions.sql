{#
    The var `experiments`, checked and complete. Each entry has

    name, baseline, start, end   as given; end may be none
    planned_days                 the number of days from start to end, or none
    arms                         the arms to compare, or none for every other arm that is seen
    arm                          ranker, the segment that holds a list's arm, or (assignments)
    assignments                  the table that says who is in which arm, or none (see assignments.sql)
    metric                       the name of the metric that decides
    decides_per                  whether that is compared per unit or per list
    split, split_from            the shares of units that were meant, by arm, and the first day on which they hold
    split_by                     what was assigned, and so is counted against the split: unit or list
    totals_per                   unit if units were assigned and are mapped, and otherwise list
    guardrails                   how much worse each may get, by the metric's name
    before_days                  how many days before the start give each unit's past; 0 without a mapped unit
#}
{% macro _experiments(plan) %}
    {% set var_name, given = ranking_metrics._var_name('experiments', plan.surface), ranking_metrics._setting('experiments', plan.surface) %}
    {% if given is not sequence or given is string or given is mapping or given | reject('mapping') | list %}
        {% do ranking_metrics._refuse(var_name, given, 'a list of experiments, each with a name, a baseline and a start') %}
    {% endif %}
    {% set experiments = [] %}
    {% for entry in given %}
        {% set name = ranking_metrics._plain_name('the name of entry ' ~ loop.index ~ ' of ' ~ var_name, entry.get('name')) %}
        {% if name in experiments | map(attribute='name') | list %}
            {% do ranking_metrics._fail(var_name ~ " has two experiments named '" ~ name ~ "'. Give each a name of its own.") %}
        {% endif %}
        {% do experiments.append(ranking_metrics._experiment(plan, name, entry)) %}
    {% endfor %}
    {% for experiment in experiments if not experiment.arms and not experiment.assignments %}
        {% for other in experiments if other.name != experiment.name and ranking_metrics._share_lists(experiment, other) %}
            {% do ranking_metrics._fail(
                "the experiments '" ~ experiment.name ~ "' and '" ~ other.name ~ "' both find their arms in " ~ other.arm ~ ' on some days, so '
                ~ "'" ~ experiment.name ~ "' would take in the arms of the other. Name its own with arms: [...]."
            ) %}
        {% endfor %}
    {% endfor %}
    {% do return(experiments) %}
{% endmacro %}


{% macro _share_lists(one, other) %}
    {% do return(one.arm == other.arm and one.start <= (other.end or one.start) and other.start <= (one.end or other.start)) %}
{% endmacro %}


{% macro _experiment(plan, name, entry) %}
    {% set of, refuse = " of the experiment '" ~ name ~ "'", ranking_metrics._refuse %}
    {% do ranking_metrics._known_names('setting' ~ of ~ ':', entry, [
        'name', 'baseline', 'start', 'end', 'arms', 'arm', 'metric', 'guardrails', 'split', 'split_from', 'split_by',
        'assignments', 'assignment_columns', 'before_days',
    ]) %}
    {% set baseline = ranking_metrics._plain_name('baseline' ~ of, entry.get('baseline')) %}
    {% set start = ranking_metrics._day('start' ~ of, entry.get('start')) %}
    {% set end = ranking_metrics._day_range('its start', start, 'end' ~ of, entry['end'])[1] if entry.get('end') else none %}
    {% set split_from = ranking_metrics._day_range('its start', start, 'split_from' ~ of, entry.get('split_from') or start)[1] %}

    {% set arms = [] %}
    {% for arm in ranking_metrics._as_list(entry.get('arms')) %}
        {% do arms.append(ranking_metrics._plain_name('an entry of arms' ~ of, arm)) %}
    {% endfor %}
    {% set split = ranking_metrics._split(of, entry['split']) if entry.get('split') is not none else {} %}
    {% set split_by = ranking_metrics._one_of('split_by' ~ of, entry.get('split_by') or 'unit', ['unit', 'list']) %}
    {% if baseline in arms %}
        {% do refuse('arms' ~ of, arms, 'the arms other than the baseline') %}
    {% elif split and ([baseline] + arms) | reject('in', split) | list %}
        {% do refuse('split' ~ of, split, 'a share for the baseline and for each arm: ' ~ ([baseline] + arms) | join(', ')) %}
    {% elif split and split_by == 'unit' and 'unit' not in plan.roles %}
        {% do ranking_metrics._fail(
            'split' ~ of ~ ' counts users, but no unit is mapped. If users were assigned, map unit in '
            ~ ranking_metrics._var_name('columns', plan.surface) ~ '. If each search was assigned on its own, add split_by: list.'
        ) %}
    {% elif end and split_from > end %}
        {% do refuse('split_from' ~ of, split_from, 'no later than its end (' ~ end ~ ')') %}
    {% elif split_from > start and not split and split_by == 'unit' and 'unit' in plan.roles %}
        {# If early units kept their arm, one arm has more of the heavy ones on split_from. Only the test of the split can tell. #}
        {% do ranking_metrics._fail('split_from' ~ of ~ ' needs split, the shares that hold from that day. Add it, or leave split_from out.') %}
    {% endif %}

    {% set totals_per = 'unit' if 'unit' in plan.roles and split_by == 'unit' else 'list' %}
    {% set assignments = ranking_metrics._assignment_setting(of, entry.get('assignments'), entry.get('assignment_columns')) %}
    {% set arm = entry.get('arm') or 'ranker' %}
    {% if assignments and 'unit' not in plan.roles %}
        {% do ranking_metrics._fail('assignments' ~ of ~ ' are matched to lists by their unit. Map unit in ' ~ ranking_metrics._var_name('columns', plan.surface) ~ '.') %}
    {% elif assignments and (entry.get('arm') or split_by == 'list') %}
        {% do ranking_metrics._fail('assignments' ~ of ~ ' put each unit in an arm, so it cannot also have arm or split_by: list.') %}
    {% elif not assignments and arm | string | lower not in (['ranker'] if 'ranker' in plan.roles else []) + plan.segments | list %}
        {% do refuse('arm' ~ of, arm, 'ranker, if columns maps that role, or one of the segments: ' ~ (plan.segments | join(', ') or 'none is set')) %}
    {% endif %}

    {% set metrics = plan.metrics | map(attribute='name') | list %}
    {% if totals_per == 'unit' and 'lists' in metrics %}
        {% do ranking_metrics._fail("experiments report searches per unit as lists, so no measure can have that name. Give it another, such as my_lists.") %}
    {% endif %}
    {% set metrics = metrics + (['lists'] if totals_per == 'unit' else []) %}
    {% set metric = ranking_metrics._one_of('metric' ~ of, ranking_metrics._metric_name(entry.get('metric') or metrics[0]), metrics) %}
    {% set means = plan.metrics | rejectattr('total') | map(attribute='name') | list %}
    {% set before_days = ranking_metrics._whole_number('before_days' ~ of, 14 if entry.get('before_days') is none else entry.before_days, 0, 1000) %}
    {% set date = modules.datetime.date %}
    {% do return({
        'name': name, 'baseline': baseline, 'start': start, 'end': end, 'arms': arms or none,
        'planned_days': (date.fromisoformat(end) - date.fromisoformat(start)).days + 1 if end else none,
        'arm': '(assignments)' if assignments else arm | lower, 'assignments': assignments,
        'metric': metric, 'decides_per': 'list' if metric in means else totals_per,
        'guardrails': ranking_metrics._guardrails(of, entry.get('guardrails'), metrics),
        'split': split, 'split_from': split_from, 'split_by': split_by, 'totals_per': totals_per,
        'before_days': before_days if 'unit' in plan.roles else 0,
    }) %}
{% endmacro %}


{% macro _guardrails(of, given, metrics) %}
    {% if given is not none and given is not mapping %}
        {% do ranking_metrics._refuse('guardrails' ~ of, given, 'a mapping of each metric to how much worse it may get, such as {zero_results: 0.005}') %}
    {% endif %}
    {% set margins = {} %}
    {% for metric, margin in (given or {}).items() %}
        {% set name, setting = ranking_metrics._one_of('a guardrail' ~ of, ranking_metrics._metric_name(metric), metrics), "the margin of '" ~ metric ~ "'" ~ of %}
        {% if ranking_metrics._number(setting, margin) < 0 %}
            {% do ranking_metrics._refuse(setting, margin, 'how much worse it may get, 0 or more, whichever way is better') %}
        {% endif %}
        {% do margins.update({name: ranking_metrics._number(setting, margin)}) %}
    {% endfor %}
    {% do return(margins) %}
{% endmacro %}


{% macro _split(of, given) %}
    {% if given is not mapping or given | length < 2 or given | length > 20 %}
        {% do ranking_metrics._refuse('split' ~ of, given, 'a mapping of 2 to 20 arms to their shares, such as {control: 50, rerank: 50}') %}
    {% endif %}
    {% set shares = [] %}
    {% for arm, share in given.items() %}
        {% do shares.append((
            ranking_metrics._plain_name('an arm in split' ~ of, arm), ranking_metrics._number("the share of '" ~ arm ~ "' in split" ~ of, share, 0, 10 ** 9)
        )) %}
    {% endfor %}
    {% do return(dict(shares)) %}
{% endmacro %}
