{#
    A study says what to estimate from the CTE rm_observed_rows, which the caller writes. Every stage takes it as its argument.

    measures    each has a column, a name, a label, bounds (a pair; none is no bound) and a direction (higher or lower is better).
                In an unpaired study with looks, the last ones may have per: 'unit'. They are sums of each unit, and not means of rows (see totals.sql)
    cell        the columns whose values make one estimate
    design      mean; paired, for a difference within each unit; or unpaired, for a difference between two arms
    by_day      whether the sides are compared within each day
    per_item    whether each item counts once, whatever its rows weigh
    counts      rows to count in each cell, as a mapping of name to condition
    family      the columns of the cell that, with the measure, make one family of tests
    untested    SQL for how many more tests, which were never made, each test stands for in its family
    running     by day, whether to give each estimate as it stood after every day; observed_on then joins the cell
    look_keys   for a comparison that is read again and again, the columns by which it finds its row of rm_looks (see looks.sql)
    n_looks     for one that has no start, the number of daily looks that it must allow for (see looks.sql)
    population  for measures that are per unit, the columns of the cell that say which units there are
    adjusted    if unpaired, whether each unit's past is a covariate (see pasts.sql)
    answered    if paired, the condition on which a row counts as an answer of its side (see answers.sql)
    either_may_skip     whether the baseline is held to answer the other side's units too
    proxied     whether the measures are known for a sample of the units only, and a proxy for all (see proxies.sql)

    rm_observed_rows has the cell's columns, unit, weight and the columns of _measure_columns. A comparison adds is_baseline
    (0 or 1), by_day adds observed_on, and per_item adds item. A user's own names stay outside: none can meet one of ours.
#}
{% macro _study(
    measures, cell, design='mean', by_day=false, per_item=false, counts={}, family=[], untested=none, running=false, look_keys=[],
    n_looks=1, population=[], adjusted=false, answered=none, either_may_skip=false, proxied=false, confidence=0.95, resamples=0, seed=0
) %}
    {% do return({
        'measures': measures, 'cell': cell, 'design': design, 'by_day': by_day, 'per_item': per_item, 'counts': counts,
        'family': family, 'untested': untested, 'running': running, 'look_keys': look_keys,
        'n_looks': n_looks, 'population': population, 'adjusted': adjusted,
        'answered': answered, 'either_may_skip': either_may_skip, 'proxied': proxied,
        'confidence': confidence, 'resamples': resamples, 'seed': seed, 'sql': ranking_metrics._dialect(),
    }) %}
{% endmacro %}


{#
    From rm_observed_rows to rm_intervals, which has a row for each cell and measure.
    Only the bootstrap of a mean branches off, because an engine that inlines CTEs runs everything before a branch twice.
#}
{% macro _inference_ctes(study) %}
    {% set of_cells = dict(study, cell=study.cell + ['observed_on']) if study.running else study %}
    {% set of_rows, of_units = ranking_metrics._per_row(study), ranking_metrics._per_unit(study) %}
    {% set estimates = [ranking_metrics._proxied_estimate_ctes(study)] if study.proxied else [
        ranking_metrics._unit_sum_ctes(of_rows),
        ranking_metrics._pair_ctes(study) if study.design == 'paired' else '',
        ranking_metrics._jackknife_ctes(of_rows),
        ranking_metrics._running_cell_ctes(of_rows) if study.running else ranking_metrics._cells_cte(of_rows),
        ranking_metrics._cohort_ctes(of_units) if of_units.measures else '',
        ranking_metrics._all_cells_cte(of_cells) if of_units.measures else '',
        ranking_metrics._estimate_ctes(of_cells, 'rm_all_cells' if of_units.measures else 'rm_cells'),
    ] %}
    {% if study.design == 'mean' %}
        {% set bootstrap = ranking_metrics._bootstrap_ctes(study) if study.resamples else '' %}
        {% do return(estimates + [
            ranking_metrics._nodes_cte(), ranking_metrics._quantile_ctes(of_cells), bootstrap, ranking_metrics._mean_interval_ctes(study)
        ]) %}
    {% endif %}
    {% do return(estimates + [
        ranking_metrics._nodes_cte(),
        ranking_metrics._observed_tail_cte(of_cells),
        ranking_metrics._look_ctes(study) if study.look_keys else '',
        ranking_metrics._test_ctes(study),
        ranking_metrics._quantile_ctes(of_cells),
        ranking_metrics._delta_interval_ctes(study),
    ]) %}
{% endmacro %}


{# The study with only the measures that are means of rows, or only those that are sums of each unit. #}
{% macro _per_row(study) %}
    {% do return(dict(study, measures=study.measures | rejectattr('per', 'equalto', 'unit') | list)) %}
{% endmacro %}


{% macro _per_unit(study) %}
    {% do return(dict(study, measures=study.measures | selectattr('per', 'equalto', 'unit') | list)) %}
{% endmacro %}


{# The prefixes of the means that an estimate is made from. A paired comparison has one, the mean of the differences. #}
{% macro _sides(study) %}
    {% do return(['', 'base_'] if study.design == 'unpaired' else ['']) %}
{% endmacro %}


{# A measure without bounds may have a long tail, as revenue has, of which a sample tends to show too little. #}
{% macro _long_tailed(study) %}
    {% set numbers = [] %}
    {% for measure in study.measures %}
        {% do numbers.extend([loop.index] if measure.bounds[0] is none else []) %}
    {% endfor %}
    {% do return('measure in (' ~ numbers | join(', ') ~ ')' if numbers and not study.proxied else none) %}
{% endmacro %}


{% macro _error_rate(study) %}
    {% do return((1 - study.confidence) | round(15)) %}
{% endmacro %}


{# Means closer than this, times their size if above 1, are equal: the order of additions, which engines do not fix, moves them by less. #}
{% macro _rounding_noise(places=12) %}
    {# Always one literal: Snowflake rounds arithmetic on decimal literals to twelve places. #}
    {% do return('1e-' ~ places) %}
{% endmacro %}
