{#
    The sums that metrics are made of. Each adds up a term over a list's documents, down to the metric's cutoff.

    over        the documents that count: relevant, gainful (a grade above 0), labelled or shown
    term        what one document adds, from {rank}, {grade} and {relevant_so_far}
    aggregate   sum unless stated
    ideal       set if the documents are taken in the best possible order, shown or not
    slots       set if a repeated document counts at each of its ranks
    windows     the columns of stages/documents.sql that the term reads

    The bounds inside terms stop Postgres raising an error on underflow or overflow. They move no score by as much as 1e-80.
#}
{% macro _sum_catalog(plan) %}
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


{# ERR's chance of stopping at a document. Lists with a grade above max_grade are invalid; the cap only keeps the SQL from failing. #}
{% macro _stop_chance(plan) %}
    {% set two, top = plan.sql.double.format(2), plan.options.max_grade %}
    {% do return('(power(' ~ two ~ ', least(grade, ' ~ top ~ ')) - 1) / power(' ~ two ~ ', ' ~ top ~ ')') %}
{% endmacro %}


{#
    Works out which sums the metrics need, and how to get them.

    sums        each with its cutoff `k`, its `column`, and the fast path that spares it a window: `unrolled` or `best_first`
    formulas    each metric's SQL, by column
    windows     the window columns that the sums read
    one_pass    whether the sums can be taken over the input rows, in the scan that checks them
#}
{% macro _plan_sums(plan) %}
    {% set catalog = ranking_metrics._sum_catalog(plan) %}
    {% set sums, formulas, windows = {}, {}, [] %}
    {% for metric in plan.metrics %}
        {% set formula = plan.sql.double.format(metric.formula) if metric.formula is string else ranking_metrics._ratio(*metric.formula) %}
        {% set columns = {'k': metric.k} %}
        {% for name, entry in catalog.items() if '{' ~ name ~ '}' in formula %}
            {% set column = name ~ ('_to_' ~ metric.k if metric.k else '') %}
            {% set sum = dict(entry, name=name, k=metric.k, column=column) %}
            {% do sum.update({'unrolled': ranking_metrics._can_unroll(plan, sum)}) %}
            {#- A heap of k grades for each list could outgrow memory, so this is only for the keys of judgments. #}
            {% do sum.update({'best_first': sum.ideal and plan.has_judgments and plan.sql.best_first_sum and ranking_metrics._fits_mask(plan, sum.k)}) %}
            {% do sums.update({column: sum}) %}
            {% do columns.update({name: plan.sql.double.format(column) if sum.slots else column}) %}
            {% if not sum.unrolled and not sum.best_first %}
                {% do windows.extend(['ideal_rank'] if sum.ideal else sum.windows or []) %}
            {% endif %}
        {% endfor %}
        {% do formulas.update({metric.column: formula.format(**columns)}) %}
    {% endfor %}
    {% do return({
        'sums': sums.values() | list,
        'formulas': formulas,
        'windows': windows | unique | list,
        'one_pass': 'doc_id' not in plan.roles and not windows and var('ranking_metrics__fast_paths', true),
    }) %}
{% endmacro %}
