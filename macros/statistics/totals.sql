{#
    The measures that are per unit. Each unit is one observation, its sum so far. Units that entered early have had longer, so the
    arms are compared within each cohort, the units that entered on one day, as lists are within each day.

    With equal weights, the sums of jackknife.sql follow from each cohort's sums, squares and products. A unit therefore needs no
    row on a day or in a cell in which it did nothing, and all looks together cost no more than the last.

    The cells that agree in study.population have the same units. The caller writes rm_unit_rows, with the cell's columns and
    unit, is_baseline, entered_on   the same in all rows of a unit
    observed_on, total_<number>     what the unit added that day; the totals are numbered from 1
    is_entry                        1 in one row of each unit in all the population, dated entered_on. Those rows share a cell
    is_shared                       1 if the unit was also in another arm
    past_<number>                   if the study is adjusted
#}
{% macro _cohort_ctes(study) %}
    {%- set lines, for_measures, double = ranking_metrics._lines, ranking_metrics._for_measures, study.sql.double %}
    {%- set day, cell = ['observed_on'] if study.running else [], study.cell | join(', ') %}
    {%- set so_far = ' over (partition by ' ~ cell ~ ', unit order by observed_on rows between unbounded preceding and current row)' %}
    {%- set of_unit = {
        'added': 'sum(total_{m})',
        'added_square': 'sum(total_{m}) * ' ~ ('(2 * sum(sum(total_{m}))' ~ so_far ~ ' - sum(total_{m}))' if study.running else 'sum(total_{m})'),
    } %}
    {%- set of_cell, of_units = {'y': 'added_{m}', 'yy': 'added_square_{m}'}, {'n': double.format('enters')} %}
    {%- if study.adjusted %}
        {%- do of_unit.update({'own_past': 'max(past_{m})'}) %}
        {%- do of_cell.update({'xy': 'own_past_{m} * added_{m}'}) %}
        {%- do of_units.update({'x': 'enters * own_past_{m}', 'xx': 'enters * own_past_{m} * own_past_{m}'}) %}
    {%- endif %}
    {%- set of_days, of_looks = {}, {} %}
    {%- for name, term in dict(of_cell, **of_units).items() %}
        {%- do of_days.update({'{side}day_' ~ name: 'sum(case when is_baseline = {is_baseline} then ' ~ term ~ ' else 0 end)'}) %}
        {%- set total = 'sum({side}day_' ~ name ~ '_{m})' %}
        {%- set peers = ranking_metrics._each('dated.{0}', study.population + ['entered_on']) + ranking_metrics._each('looks.{0}', day) %}
        {%- do of_looks.update({'{side}' ~ name: total if name in of_cell else 'sum(' ~ total ~ ') over (partition by ' ~ peers | join(', ') ~ ')'}) %}
    {%- endfor %}
    {%- set keys = ranking_metrics._each('dated.{0}', study.cell + ['entered_on']) + ranking_metrics._each('looks.{0}', day) %}
{% call ranking_metrics._cte('rm_unit_growth', 'A unit in a cell' ~ (' on a day' if study.running else '') ~ ', with what it adds to its sum and to the square of that.') %}
    select
        {{ lines(
            study.cell + day + ['entered_on', 'is_baseline', 'max(is_entry) as enters', 'max(is_entry * is_shared) as is_sharing'] + for_measures(study, of_unit)
        ) }}
    from rm_unit_rows
    group by {{ (study.cell + day) | join(', ') }}, unit, entered_on, is_baseline
{% endcall %},

{% call ranking_metrics._cte('rm_cohort_growth', "The same for a cohort, side by side. A unit's sum is y and its past x.") %}
    select
        {{ lines(study.cell + day + ['entered_on', 'sum(enters) as n_entering', 'sum(is_sharing) as n_sharing'] + for_measures(study, of_days)) }}
    from rm_unit_growth
    group by {{ (study.cell + day) | join(', ') }}, entered_on
{% endcall %},

{% call ranking_metrics._cte('rm_cohorts', "A cohort in a cell at a look, with the sums so far and those of all its population's units.") %}
    select
        {{ lines(keys + ['sum(n_entering) as n_entered', 'sum(n_sharing) as n_shared'] + for_measures(study, of_looks)) }}
    from rm_cohort_growth as dated
    {%- if study.running %}
    inner join rm_looks as looks on {{ ranking_metrics._on('dated', 'looks', study.look_keys | reject('in', day) | list) }}
    where dated.observed_on <= looks.observed_on
    {%- endif %}
    group by {{ keys | join(', ') }}
{% endcall %},

{% call ranking_metrics._cte('rm_unit_cells', 'A cell at a look, with the same totals as rm_cells has.') %}
    select
        {{ lines(study.cell + day + for_measures(study, ranking_metrics._cohort_totals(study, study.population + day))) }}
    from rm_cohorts
    group by {{ (study.cell + day) | join(', ') }}
{% endcall %}
{% endmacro %}


{# The totals of _cell_totals, as aggregates over rm_cohorts. Those without y come from the cell that has the population's entries. #}
{% macro _cohort_totals(study, population) %}
    {% set shifts, scale = ranking_metrics._cohort_shifts, '{other}n_{m} / nullif(n_{m} + base_n_{m}, 0)' %}
    {% set with_y = {'{side}total': scale ~ ' * {side}y_{m}', '{side}squared_shifts': shifts('y', 'y')} %}
    {% set without_y = {
        '{side}total_weight': scale ~ ' * {side}n_{m}',
        '{side}squared_weights': 'power(' ~ scale ~ ', 2) * {side}n_{m}',
        '{side}n_units': 'case when {other}n_{m} > 0 then {side}n_{m} else 0 end',
        'n_shared_units': 'n_shared',
    } %}
    {% if study.adjusted %}
        {% set centred = 'xV_{m} + base_xV_{m} - (x_{m} + base_x_{m}) * (V_{m} + base_V_{m}) / nullif(n_{m} + base_n_{m}, 0)' %}
        {% do with_y.update({'{side}crossed_shifts': shifts('x', 'y'), 'past_products': centred.replace('V', 'y')}) %}
        {% do without_y.update({
            '{side}past_total': scale ~ ' * {side}x_{m}', '{side}squared_past_shifts': shifts('x', 'x'), 'past_squares': centred.replace('V', 'x'),
        }) %}
    {% endif %}
    {% set totals = {} %}
    {% for name, term in with_y.items() %}
        {% do totals.update({name: 'sum(' ~ term ~ ')'}) %}
    {% endfor %}
    {% for name, term in without_y.items() %}
        {% do totals.update({name: 'sum(sum(case when n_entered > 0 then ' ~ term ~ ' end)) over (partition by ' ~ population | join(', ') ~ ')'}) %}
    {% endfor %}
    {% do return(totals) %}
{% endmacro %}


{#
    The sum, over one side of a cohort, of each unit's shift in `one` times that in `two`. A unit that is alone is set against
    the other side. What is left of the products after rounding alone counts as 0.
#}
{% macro _cohort_shifts(one, two) %}
    {% set n, other_n, products = '{side}n_{m}', '{other}n_{m}', '{side}' ~ one ~ two ~ '_{m}' %}
    {% set centred = '(' ~ products ~ ' - {side}' ~ one ~ '_{m} * {side}' ~ two ~ '_{m} / nullif(' ~ n ~ ', 0))' %}
    {% set apart = '({side}X_{m} - {other}X_{m} / ' ~ other_n ~ ')' %}
    {% do return([
        'power(' ~ other_n ~ ' / nullif(n_{m} + base_n_{m}, 0), 2) * case',
        'when ' ~ n ~ ' > 1 and abs' ~ centred ~ ' > ' ~ ranking_metrics._rounding_noise() ~ ' * abs(' ~ products ~ ') then ' ~ centred ~ ' * ' ~ n ~ ' / (' ~ n ~ ' - 1)',
        'when ' ~ n ~ ' = 1 and ' ~ other_n ~ ' > 0 then ' ~ apart.replace('X', one) ~ ' * ' ~ apart.replace('X', two) ~ ' / (1 + 1 / ' ~ other_n ~ ')',
        'else 0 end',
    ] | join('\n            ')) %}
{% endmacro %}


{# rm_cells with the totals of the measures that are per unit, which follow the others. No unit is on both sides, so gaps are shifts. #}
{% macro _all_cells_cte(study) %}
    {%- set first = ranking_metrics._per_row(study).measures | length %}
{% call ranking_metrics._cte('rm_all_cells', 'A cell, with the totals of every measure.') %}
    select
        cells.*
        {%- for name in ranking_metrics._cell_totals(study) %}
        {%- set part = name.replace('gaps', 'shifts') %}
        {%- set total = 'units.{0}_{1} + units.base_{0}_{1}' if 'gaps' in name else 'units.{0}_{1}' %}
        {%- for number in range(1, study.measures | length - first + 1) %},
        coalesce({{ total.format(part, number) }}, 0) as {{ name }}_{{ first + number }}
        {%- endfor %}
        {%- endfor %}
    from rm_cells as cells
    left join rm_unit_cells as units on {{ ranking_metrics._on('cells', 'units', study.cell) }}
{% endcall %}
{% endmacro %}
