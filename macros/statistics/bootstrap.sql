{#
    A resample counts each bucket of units a Poisson(1) number of times. Buckets are as independent as their units,
    and there are at most 64, so the cost does not depend on the number of rows. That is enough for the percentiles' one job,
    the interval's asymmetry. The cost does grow with the number of cells, so where the last column of the cell has so many values
    that they fill more than 100 cells' buckets, each gets only 100 resamples.
#}
{% macro _bootstrap_ctes(study) %}
    {%- set sql, lines, for_measures = study.sql, ranking_metrics._lines, ranking_metrics._for_measures %}
    {%- set cell = study.cell | join(', ') %}
    {%- set bucket = 'mod(' ~ ranking_metrics._hash_integer(dbt.hash('coalesce(' ~ sql.text.format('unit') ~ ", '')") | trim, 1) ~ ', 64)' %}
    {%- set peers = 'partition by ' ~ study.cell[:-1] | join(', ') if study.cell | length > 1 else '' %}
    {%- set is_crowded = 'case when count(*) over (' ~ peers ~ ') > 6400 then 1 else 0 end' %}
    {%- set counts = study.counts | list + ranking_metrics._each('n_values_{0}', range(1, study.measures | length + 1)) %}
{{ ranking_metrics._draw_ctes(study) | trim }},

{% call ranking_metrics._cte('rm_dealt_units', 'A unit in a cell, dealt into a bucket by its hash.') %}
    select
        rm_unit_shifts.*,
        {{ bucket }} as bucket
    from rm_unit_shifts
    {%- if sql.reruns_ctes %}
    {#- Always true. Spark adds up the units once for both uses of rm_unit_shifts only if they read the same columns. #}
    where {{ counts | join(' + ') }} >= 0
    {%- endif %}
{% endcall %},

{% call ranking_metrics._cte('rm_buckets', 'A bucket of a cell. The cells are numbered as in rm_cells.') %}
    select
        {{ lines(['dense_rank() over (order by ' ~ cell ~ ') as cell', 'bucket', is_crowded ~ ' as is_crowded'] + for_measures(study, {
            'bucket_residual': 'sum(residual_{m})', 'bucket_weight': 'sum(weight_{m})',
        })) }}
    from rm_dealt_units
    group by {{ cell }}, bucket
{% endcall %},

{% call ranking_metrics._cte('rm_resampled_cells', 'A cell in a resample: how far each estimate moves.', 'stored') %}
    select
        {{ lines(['buckets.cell'] + for_measures(study, {'moved': 'sum(times * bucket_residual_{m}) / nullif(sum(times * bucket_weight_{m}), 0)'})) }}
    from rm_buckets as buckets
    inner join rm_draws as draws on buckets.bucket = draws.bucket and buckets.is_crowded = draws.is_crowded
    group by buckets.cell, draws.resample
{% endcall %},

{{ (ranking_metrics._picked_percentile_ctes(study) if sql.kth_value else ranking_metrics._sorted_percentile_ctes(study)) | trim }}
{% endmacro %}


{# How many places from its end each percentile lies, among so many resamples. #}
{% macro _percentile_place(study, n_resamples) %}
    {% do return('greatest(floor((' ~ n_resamples ~ ' + 1) * ' ~ study.sql.double.format((1 - study.confidence) / 2) ~ ' + 1e-6), 1)') %}
{% endmacro %}


{# One sort of all cells and measures costs far more than picking two values from each. #}
{% macro _picked_percentile_ctes(study) %}
    {%- set place = study.sql.integer.format(ranking_metrics._percentile_place(study, 'count(moved_{m})')) %}
    {%- set known = {'column': 'moved_{m}', 'k': place, 'most': ((study.resamples + 1) * (1 - study.confidence) / 2) | int + 1} %}
{% call ranking_metrics._cte('rm_cell_percentiles', "A cell: the two percentiles of each measure's moves.") %}
    select
        {{ ranking_metrics._lines(['cell'] + ranking_metrics._for_measures(study, {
            'low': study.sql.kth_value.lowest.format(**known), 'high': study.sql.kth_value.highest.format(**known),
        })) }}
    from rm_resampled_cells
    group by cell
{% endcall %},

{% call ranking_metrics._cte('rm_percentiles', 'A cell and a measure: the two percentiles of its moves.') %}
    select
        cell,
        measures.n as measure,
        {{ ranking_metrics._of_measure(study, 'low_{m}') }} as low,
        {{ ranking_metrics._of_measure(study, 'high_{m}') }} as high
    from rm_cell_percentiles
    cross join {{ ranking_metrics._measure_numbers(study) }}
{% endcall %}
{% endmacro %}


{% macro _sorted_percentile_ctes(study) %}
    {%- set in_tail = ranking_metrics._percentile_place(study, 'n_resamples') %}
{% call ranking_metrics._cte('rm_moves', 'A cell and a measure in a resample.') %}
    select
        cell,
        measures.n as measure,
        {{ ranking_metrics._of_measure(study, 'moved_{m}') }} as moved
    from rm_resampled_cells
    cross join {{ ranking_metrics._measure_numbers(study) }}
{% endcall %},

{% call ranking_metrics._cte('rm_sorted_moves', 'The same, with its place among the resamples.') %}
    select
        rm_moves.*,
        row_number() over (partition by cell, measure order by moved) as place,
        count(*) over (partition by cell, measure order by moved rows between unbounded preceding and unbounded following) as n_resamples
    from rm_moves
    where moved is not null
{% endcall %},

{% call ranking_metrics._cte('rm_percentiles', 'A cell and a measure: the two percentiles of its moves.') %}
    select
        cell,
        measure,
        min(moved) as low,
        max(moved) as high
    from rm_sorted_moves
    where place between {{ in_tail }} and n_resamples + 1 - {{ in_tail }}
    group by cell, measure
{% endcall %}
{% endmacro %}


{# The counts come from md5 and integer arithmetic that cannot overflow, which makes them the same on every run and engine. #}
{% macro _draw_ctes(study) %}
    {%- set sql, prime = study.sql, 2147483647 %}
    {%- set mixed = 'mod(buckets.first_hash * resamples.first_hash + buckets.second_hash * resamples.second_hash, ' ~ prime ~ ')' %}
    {%- set poisson = namespace(chance=1 / 2.718281828459045, cumulative=1 / 2.718281828459045) %}
    {%- set never = (poisson.cumulative * prime) | int %}
{% call ranking_metrics._cte('rm_resample_hashes', 'A resample, with two hashes of its number and the seed.', 'stored') %}
    select
        n as resample,
        {{ ranking_metrics._two_hashes(dbt.concat(["'" ~ study.seed ~ ":'", sql.text.format('n')])) }}
    from {{ ranking_metrics._integers(study.resamples, 'resamples') }}
{% endcall %},

{% call ranking_metrics._cte('rm_bucket_hashes', 'A bucket, with two hashes of its number.', 'stored') %}
    select
        n - 1 as bucket,
        {{ ranking_metrics._two_hashes(sql.text.format('n - 1')) }}
    from {{ ranking_metrics._integers(64, 'buckets') }}
{% endcall %},

{% call ranking_metrics._cte('rm_uniform_draws', 'A bucket in a resample, with a random integer.', 'stored') %}
    select
        buckets.bucket,
        resamples.resample,
        mod({{ mixed }} * {{ mixed }} + buckets.second_hash, {{ prime }}) as draw
    from rm_bucket_hashes as buckets
    cross join rm_resample_hashes as resamples
{% endcall %},

{% call ranking_metrics._cte('rm_draws', 'A bucket that a resample holds, and how many times. The first 100 serve crowded cells too.', 'stored') %}
    select
        bucket,
        resample,
        uses.n - 1 as is_crowded,
        {{ sql.double.format('1') }} * case
            {%- for times in range(1, 9) %}
            {%- set poisson.chance = poisson.chance / times %}
            {%- set poisson.cumulative = poisson.cumulative + poisson.chance %}
            when draw < {{ (poisson.cumulative * prime) | int }} then {{ times }}
            {%- endfor %}
            else 9
        end as times
    from rm_uniform_draws
    cross join {{ ranking_metrics._integers(2, 'uses') }}
    where draw >= {{ never }} and (uses.n = 1 or resample <= 100)
{% endcall %}
{% endmacro %}


{# Two independent integers below 2^28. #}
{% macro _two_hashes(text) %}
    {% set columns = [] %}
    {% for name, start in [('first_hash', 1), ('second_hash', 8)] %}
        {% do columns.append(ranking_metrics._hash_integer(dbt.hash(text) | trim, start) ~ ' as ' ~ name) %}
    {% endfor %}
    {% do return(ranking_metrics._lines(columns)) %}
{% endmacro %}
