{# What to do, for someone who reads no other column. The first condition that holds speaks. #}
{% macro _reason() %}
    {% set side_note, lines = 'not is_deciding', ['case'] %}
    {% set shown = '{arm:text} is {verdict:text} than {baseline:text} on {metric_label:text}' %}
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
            "arm_source = '(assignments)' and decides_per = 'list' and srm_p < " ~ ranking_metrics._broken_split(),
            'Fix the split or the logging: the units that were assigned, or those of them that have lists, are not in the shares that were meant. '
            ~ 'If the arm changes who searches, decide on a total. If you changed the traffic on purpose, set end or split_from.'
        ),
        (
            'srm_p < ' ~ ranking_metrics._broken_split(),
            'Fix the split and start again: the arms do not have the shares of units that were meant, so no result can be trusted. '
            ~ 'If you changed the traffic on purpose, set end or split_from instead.'
        ),
        ("verdict = 'invalid'", 'Fix the logging: one arm has more invalid lists than the other, so their means are of different searches.'),
        (side_note ~ " and guardrail = 'within'", 'This guardrail holds: a loss beyond its margin is ruled out.'),
        (side_note ~ " and guardrail = 'beyond'", 'This guardrail is broken: {arm:text} is worse than {baseline:text} by more than its margin.'),
        (side_note ~ " and guardrail = 'open'", 'This guardrail is open: a loss beyond its margin is not ruled out.'),
        (side_note ~ " and verdict = 'inconclusive'", 'This row does not decide. It shows no difference.'),
        (side_note, 'This row does not decide. Here ' ~ shown ~ '.'),
        ("broken_label is not null and verdict = 'better'", 'Do not ship: ' ~ shown ~ ', but it is worse on {broken_label:text} by more than the margin.'),
        ("broken_label is not null and verdict <> 'worse'", 'Do not ship: {arm:text} is worse than {baseline:text} on {broken_label:text} by more than the margin.'),
        ("per = 'unit' and state = 'running' and last_day < sums_from", "Wait: each unit's sum starts on {sums_from:day}, after the ramp."),
        (
            "n_units = 0 and arm_source = '(assignments)'",
            'Check the ids and the names of the arms in the assignments: on no day did both the arm and {baseline:text} have units with lists.'
        ),
        ('n_units = 0', 'Check the names of the arms and their logging: on no day did both the arm and {baseline:text} have a scored list.'),
        ("decision = 'ship' and n_guardrails > 0", 'Ship: ' ~ shown ~ ', and every guardrail holds.'),
        ("decision = 'ship'", 'Ship: ' ~ shown ~ '.'),
        ("verdict = 'worse'", 'Do not ship: ' ~ shown ~ '.'),
        ("verdict = 'better' and state = 'ended'", 'Do not ship: ' ~ shown ~ ', but it ended without ruling out a loss beyond the margin on {open_label:text}.'),
        ("verdict = 'better'", 'Wait: ' ~ shown ~ ', but a loss beyond the margin on {open_label:text} is not yet ruled out.'),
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


{# What else a reader should know, as the sentences that follow the reason. No unit is named, as a report that leaves out queries shows this. #}
{% macro _reason_notes() %}
    {% set notes = [] %}
    {% for condition, sentence in [
        ("decision in ('ship', 'do_not_ship') and state = 'running'", ' Once you change the traffic, set its end to the last full day before the change.'),
        ('n_capped_units > 0', ' Units that were capped for being far heavier than the rest: {n_capped_units:count}. See capped_unit.'),
        ('is_deciding and n_assigned_twice > 0', ' Units that were assigned to more than one arm: {n_assigned_twice:count}.'),
        (
            'is_deciding and n_units > 0 and before_days > 0 and past_from is null',
            " The days before the start are not stored, so there is no adjustment by each unit's past."
        ),
        ('is_deciding and past_before < start_day', " An arm already had lists on {past_before:day}, so only earlier days count as a unit's past."),
    ] %}
        {% do notes.append('case when ' ~ condition ~ ' then ' ~ ranking_metrics._sentence(sentence) ~ " else '' end") %}
    {% endfor %}
    {% do return(notes) %}
{% endmacro %}
