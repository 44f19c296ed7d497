{#
    What the two sides of a paired comparison answered, whatever they scored. It shows whether one side skipped units,
    and whether these are offline runs, whose result does not change from day to day.

    With study.answered, the cell has the columns baseline and ranker, and rm_observed_rows also has is_counted, which is 0 on
    a day that only one side ran while they share others, and n_days, the number of such days or of the rest that the row's side has.
#}

{# Aggregates over the rows of a unit on a day. #}
{% macro _answer_sums(study) %}
    {% do return(ranking_metrics._for_sides({
        '{side}answers': 'count(case when is_baseline = {is_baseline} and ' ~ study.answered ~ ' then 1 end)',
        '{side}span': 'max(case when is_baseline = {is_baseline} then n_days else 0 end)',
        'counted': 'max(is_counted)',
    }, ['', 'base_'])) %}
{% endmacro %}


{#
    A unit is busy if chance would hardly give all its rows to one side: less than once in 100, from the sides' shares of each day.
    It also takes ten rows, since a few may come from one user. This is how far a day takes the unit towards that, which is at 1.
#}
{% macro _busyness(peers) %}
    {% set larger = 'greatest(sum(answers){0}, sum(base_answers){0})'.format(peers) %}
    {% set share = ranking_metrics._dialect().double.format(larger) ~ ' / nullif(sum(answers + base_answers)' ~ peers ~ ', 0)' %}
    {% do return('(answers + base_answers) * least(ln(coalesce(' ~ share ~ ', 1)) / -4.6, 0.101)') %}
{% endmacro %}


{# Aggregates over the days of a unit that count. #}
{% macro _answer_totals() %}
    {% do return({
        'answers': 'sum(counted * unit_days.answers)', 'base_answers': 'sum(counted * unit_days.base_answers)',
        'span': 'max(counted * unit_days.span)', 'base_span': 'max(counted * unit_days.base_span)',
        'busyness': 'sum(unit_days.busyness)', 'shared_answers': 'sum(least(unit_days.answers, unit_days.base_answers))',
    }) %}
{% endmacro %}


{#
    Aggregates over the units of a cell, each 0 or 1. How the sides were run is judged from all their cells, as one may hold only
    the keys of a certain traffic.

    same_input          Both sides answer the same units: equally often, or each once on half of its days or more.
    skips, base_skips   The side lacks over a twentieth of the units that it should have. On the same input, those are all
                        the other's units. If traffic was split, they are the busy ones. One user can make a unit busy, so
                        the side must lack more of them than its share of the rows explains, beyond a chance of 1 in 100.
                        That is the binomial tail, by Mosteller and Tukey's square roots.
    is_offline          Both sides answer the same units, once on each of their days.
#}
{% macro _answer_facts(study) %}
    {% if not study.answered %}
        {% do return({}) %}
    {% endif %}
    {% set count = 'count(case when {0} then 1 end)' %}
    {% set overall = 'sum(' ~ count ~ ') over (partition by baseline, ranker)' %}
    {% set most = '\n            > 0.8 * least(' ~ overall.format('answers > 0') ~ ', ' ~ overall.format('base_answers > 0') ~ ')' %}
    {% set alike = 'answers * base_span = base_answers * span or (span between answers and 2 * answers and base_span between base_answers and 2 * base_answers)' %}
    {% set same_input = overall.format('answers > 0 and base_answers > 0 and (' ~ alike ~ ')') ~ most %}
    {% set facts = {
        'same_input': same_input,
        'is_offline': overall.format('answers > 0 and answers = span and base_answers = base_span and base_answers > 0') ~ most,
    } %}
    {% set rows = study.sql.double.format('sum(sum({0})) over (partition by baseline, ranker)') %}
    {% set share = rows ~ ' / nullif(' ~ rows.format('answers + base_answers') ~ ', 0)' %}
    {% for side, other in [('', 'base_'), ('base_', '')] %}
        {% set lacking = count.format(side ~ 'answers = 0 and ' ~ other ~ 'answers > 0') %}
        {% set busy, others = count.format(side ~ 'answers = 0 and busyness >= 1'), count.format(other ~ 'answers = 0 and busyness >= 1') %}
        {% do facts.update({side ~ 'skips': [
            '(' ~ same_input, 'and ' ~ lacking ~ ' > greatest(0.05 * ' ~ count.format(other ~ 'answers > 0') ~ ', 2))',
            'or (' ~ busy ~ ' - ' ~ others, '> 0.05 * ' ~ count.format('busyness >= 1'),
            'and 2 * sqrt(' ~ busy ~ ' * ' ~ share.format(side ~ 'answers') ~ ')',
            '- 2 * sqrt((' ~ others ~ ' + 1) * ' ~ share.format(other ~ 'answers') ~ ') > 2.33)',
        ] | join('\n            ')}) %}
    {% endfor %}
    {% do return(dict(zip(facts, ranking_metrics._each('case when {0} then 1 else 0 end', facts.values())))) %}
{% endmacro %}


{# Whether a row has no test, because its pairs do not stand for the rest. A baseline that was named may have fewer units. #}
{% macro _is_invalid(study) %}
    {% do return('skips' ~ (' + base_skips' if study.either_may_skip else '') ~ (' + pairs_mislead' if ranking_metrics._checks_pairs(study) else '') ~ ' > 0') %}
{% endmacro %}
