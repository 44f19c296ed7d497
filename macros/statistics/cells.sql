{# What each unit adds to those of its cell's totals that are plain sums. #}
{% macro _plain_terms(study) %}
    {% set terms = {'{side}total': '{side}sum_{m}', '{side}total_weight': '{side}weight_{m}'} %}
    {% if study.design == 'mean' %}
        {% do terms.update({'n_values': 'n_values_{m}'}) %}
    {% elif study.adjusted %}
        {% do terms.update({'{side}past_total': '{side}past_sum_{m}', 'past_squares': 'past_square_{m}', 'past_products': 'past_product_{m}'}) %}
    {% endif %}
    {% do return(ranking_metrics._for_sides(terms, ranking_metrics._sides(study))) %}
{% endmacro %}


{#
    What it adds to the others, which need the unit whole. One that is in both arms is left out of both at once.
    `own` is how the unit's column of a given name is read.
#}
{% macro _unit_terms(study, own='{0}_{m}') %}
    {% set weight, shift = own.replace('{0}', '{side}weight'), own.replace('{0}', '{side}shift') %}
    {% set terms = {
        '{side}squared_weights': weight ~ ' * ' ~ weight,
        '{side}squared_shifts': shift ~ ' * ' ~ shift,
        '{side}n_units': 'case when ' ~ weight ~ ' > 0 then 1 else 0 end',
    } %}
    {% if study.design == 'unpaired' %}
        {% set gap = '(' ~ shift.replace('{side}', '') ~ ' - ' ~ shift.replace('{side}', 'base_') ~ ')' %}
        {% do terms.update({
            'squared_gaps': 'power(' ~ gap ~ ', 2)',
            'n_shared_units': 'case when ' ~ weight.replace('{side}', '') ~ ' > 0 and ' ~ weight.replace('{side}', 'base_') ~ ' > 0 then 1 else 0 end',
        }) %}
        {% if study.adjusted %}
            {% set past_shift, past_gap = shift.replace('shift', 'past_shift'), gap.replace('shift', 'past_shift') %}
            {% do terms.update({
                '{side}squared_past_shifts': past_shift ~ ' * ' ~ past_shift, '{side}crossed_shifts': shift ~ ' * ' ~ past_shift,
                'squared_past_gaps': past_gap ~ ' * ' ~ past_gap, 'crossed_gaps': gap ~ ' * ' ~ past_gap,
            }) %}
        {% endif %}
    {% endif %}
    {% do return(ranking_metrics._for_sides(terms, ranking_metrics._sides(study))) %}
{% endmacro %}


{# The aggregates over a cell's rows of rm_unit_shifts. #}
{% macro _cell_totals(study) %}
    {% set terms = dict(ranking_metrics._plain_terms(study), **ranking_metrics._unit_terms(study)) %}
    {% set totals = dict(zip(terms, ranking_metrics._each('sum({0})', terms.values()))) %}
    {% set long_tailed = ranking_metrics._long_tailed(study) %}
    {% if study.design == 'paired' %}
        {% do totals.update(ranking_metrics._pair_counts()) %}
        {% do totals.update(ranking_metrics._sign_flip_totals()) %}
        {% do totals.update({
            'paired_total': 'sum(weight_{m} * mean_{m})', 'base_paired_total': 'sum(weight_{m} * base_mean_{m})',
            'weighted_shifts': 'sum(weight_{m} * shift_{m})',
        }) %}
        {% do totals.update(ranking_metrics._overall_cell_totals() if ranking_metrics._checks_pairs(study) else {}) %}
        {% do totals.update({'pooled_squares': 'sum(weight_{m} * weight_{m} * pooled_{m})'} if long_tailed and study.answered else {}) %}
    {% elif study.design == 'mean' and long_tailed %}
        {% do totals.update({'cubed_shifts': 'sum(shift_{m} * shift_{m} * shift_{m})'}) %}
    {% endif %}
    {% do return(totals) %}
{% endmacro %}


{% macro _cells_cte(study) %}
{% call ranking_metrics._cte('rm_cells', 'A cell, with the totals of its units.') %}
    select
        {{ ranking_metrics._lines(
            study.cell + ['row_number() over (order by ' ~ study.cell | join(', ') ~ ') as cell']
            + ranking_metrics._each('sum(units.{0}) as {0}', study.counts) + ranking_metrics._for_measures(study, ranking_metrics._cell_totals(study))
            + ranking_metrics._aliased(ranking_metrics._answer_facts(study))
        ) }}
    from rm_unit_shifts{{ ' as units' if study.counts }}
    group by {{ study.cell | join(', ') }}
{% endcall %}
{% endmacro %}


{# A day adds to each total what it changes in its units' terms, so the history costs no more than the last day's estimate. #}
{% macro _running_cell_ctes(study) %}
    {%- set cell, window = study.cell | join(', '), ' over (partition by {0} order by observed_on rows between unbounded preceding and {1})' %}
    {%- set so_far, earlier = window.format(cell, 'current row'), window.format(cell ~ ', unit', '1 preceding') %}
    {%- set before, totals = ranking_metrics._unit_terms(study, 'earlier_{0}_{m}'), [] %}
    {%- for name, term in ranking_metrics._plain_terms(study).items() %}
        {%- do totals.append((name, 'sum(sum(' ~ term ~ '))' ~ so_far)) %}
    {%- endfor %}
    {%- for name, after in ranking_metrics._unit_terms(study, '(earlier_{0}_{m} + {0}_{m})').items() %}
        {%- set total = 'sum(sum(' ~ after ~ ' - ' ~ before[name] ~ '))' ~ so_far %}
        {#- Rounding can leave a sum of squares just below 0. #}
        {%- do totals.append((name, 'abs(' ~ total ~ ')' if 'squared' in name else total)) %}
    {%- endfor %}
{% call ranking_metrics._cte('rm_running_units', 'A unit in a cell on a day, beside its sums over the earlier days.') %}
    select
        rm_unit_shifts.*
        {%- for name in ['weight', 'shift'] + (['past_shift'] if study.adjusted else []) %},
        {{ ranking_metrics._lines(ranking_metrics._for_measures(
            study, {'earlier_{side}' ~ name: 'coalesce(sum({side}' ~ name ~ '_{m})' ~ earlier ~ ', 0)'}
        )) }}
        {%- endfor %}
    from rm_unit_shifts
{% endcall %},

{% call ranking_metrics._cte('rm_cells', 'A cell after a day, with the totals of its units so far.') %}
    select
        {{ ranking_metrics._lines(
            study.cell + ['observed_on', 'row_number() over (order by ' ~ cell ~ ', observed_on) as cell']
            + ranking_metrics._each('sum(sum(units.{0}))' ~ so_far ~ ' as {0}', study.counts) + ranking_metrics._for_measures(study, dict(totals))
        ) }}
    from rm_running_units as units
    group by {{ cell }}, observed_on
{% endcall %}
{% endmacro %}
