{#
    The sums that metrics are made of. Each adds up a term over a list's documents, down to the metric's cutoff.

    over        the documents that count: relevant, gainful (a grade above 0), labelled or shown
    term        what one document adds, from {rank}, {grade} and {relevant_so_far}
    aggregate   sum, count, min or max; sum unless stated. With no document that counts, each gives 0
    ideal       set if the documents are taken in the best possible order, shown or not
    slots       set if a repeated document counts at each of its ranks
    windows     the columns of scoring/stages/list_sums.sql that the term reads

    The bounds inside terms stop Postgres raising an error on underflow or overflow. They move no score by as much as 1e-80.
#}
{% macro _sum_definitions(plan) %}
    {% set double = plan.sql.double %}
    {% set rank = double.format('{rank}') %}
    {% set discount = ' * ln(' ~ double.format(2) ~ ') / ln(' ~ rank ~ ' + 1)' %}
    {% set gain = '{grade}' ~ discount %}
    {% set exp_gain = '(power(' ~ double.format(2) ~ ', least({grade}, ' ~ ranking_metrics._max_exponent() ~ ')) - 1)' ~ discount %}
    {% set persistence = double.format(plan.options.rbp_persistence) %}
    {% do return({
        'hits': {'over': 'relevant', 'term': '1', 'aggregate': 'count'},
        'first_hit': {'over': 'relevant', 'term': '{rank}', 'aggregate': 'min'},
        'precision_sum': {'over': 'relevant', 'term': '{relevant_so_far} / ' ~ rank, 'windows': ['relevant_so_far']},
        'gain': {'over': 'gainful', 'term': gain},
        'ideal_gain': {'over': 'gainful', 'term': gain, 'ideal': true},
        'exp_gain': {'over': 'gainful', 'term': exp_gain},
        'ideal_exp_gain': {'over': 'gainful', 'term': exp_gain, 'ideal': true},
        'expected_stop': {
            'over': 'gainful',
            'term': ranking_metrics._stop_chance(plan) ~ ' * exp(greatest(log_reading_on, -200)) / ' ~ rank,
            'windows': ['log_reading_on'],
        },
        'hits_in_r': {'over': 'relevant', 'term': 'case when {rank} <= all_relevant then 1 else 0 end', 'windows': ['all_relevant']},
        'preferences': {
            'over': 'relevant',
            'term': '1 - ' ~ ranking_metrics._ratio('least(nonrelevant_so_far, all_relevant)', 'least(all_nonrelevant, all_relevant)'),
            'windows': ['nonrelevant_so_far', 'all_relevant', 'all_nonrelevant'],
        },
        'attention': {
            'over': 'relevant',
            'term': '(1 - ' ~ persistence ~ ') * exp(greatest((' ~ rank ~ ' - 1) * ln(' ~ persistence ~ '), -200))',
        },
        'judged_slots': {'over': 'labelled', 'slots': true},
        'shown_slots': {'over': 'shown', 'slots': true},
    }) %}
{% endmacro %}


{# The highest grade that exponential gains accept: a sum of 2^grade must fit a double. #}
{% macro _max_exponent() %}
    {% do return(1000) %}
{% endmacro %}


{# ERR's chance of stopping at a document. The cap lets a grade above max_grade get as far as the check that names it. #}
{% macro _stop_chance(plan) %}
    {% set two, top = plan.sql.double.format(2), plan.options.max_grade %}
    {% do return('(power(' ~ two ~ ', least(grade, ' ~ top ~ ')) - 1) / power(' ~ two ~ ', ' ~ top ~ ')') %}
{% endmacro %}
