{#
    What each unit did on each day. The split, the silences and the cap count these rows, and the totals per unit add them up.
    total_1 is the weight of the lists, and the other totals of _sizes follow. They are null on the days before sums start.
#}
{% macro _unit_day_cte(study) %}
    {%- set sql, sizes = study.sql, ranking_metrics._sizes(study) %}
    {%- set keys = ['lists._experiment', 'lists._segment', 'lists._segment_value', 'lists._arm', 'arms.arm_number', 'lists.unit', 'lists.query_date'] %}
{% call ranking_metrics._cte('rm_unit_days', 'A unit in an arm on a day, overall and for each segment value. An assignment makes one without lists.') %}
    select
        {%- for key in keys %}
        {{ key }} as {{ key.split('.')[1].lstrip('_') }},
        {%- endfor %}
        {{ sql.integer.format('null') }} as turn,
        min({{ sql.text.format('lists.query_key') }}) as first_key,
        count(*) as n_lists
        {%- for size in sizes %},
        sum({{ size if loop.first else 'case when lists.query_date >= lists._sums_from then ' ~ size ~ ' end' }}) as total_{{ loop.index }}
        {%- endfor %}
    from rm_segmented_rows as lists
    inner join rm_arms as arms on lists._experiment = arms.experiment and lists._arm = arms.arm
    {%- if not ranking_metrics._per_unit(study).measures %}
    where lists._segment = 'all'
    {%- endif %}
    group by {{ keys | join(', ') }}
    {%- if study.has_assignments %}
    union all
    select
        assigned.experiment,
        'all' as segment,
        'all' as segment_value,
        assigned.arm,
        arms.arm_number,
        assigned.unit,
        greatest(assigned.from_day, experiments.split_from) as query_date,
        {{ sql.integer.format('assigned.turn') }} as turn,
        {{ sql.text.format('null') }} as first_key,
        0 as n_lists
        {%- for size in sizes %},
        {{ sql.double.format(0) }} as total_{{ loop.index }}
        {%- endfor %}
    from rm_assignments as assigned
    inner join rm_experiments as experiments on assigned.experiment = experiments.experiment
    inner join rm_arms as arms on assigned.experiment = arms.experiment and assigned.arm = arms.arm
    where
        greatest(assigned.from_day, experiments.split_from) <= experiments.last_day
        and (assigned.left_on is null or assigned.left_on > experiments.split_from or assigned.from_day >= experiments.split_from)
    {%- endif %}
{% endcall %}
{% endmacro %}


{# What a row of `lists` adds to each total. The first is always its weight, which is the metric `lists` where that is reported. #}
{% macro _sizes(study) %}
    {% set sizes = [study.sql.double.format('lists.weight')] %}
    {% for measure in ranking_metrics._per_unit(study).measures[1:] %}
        {% do sizes.append(sizes[0] ~ ' * ' ~ ranking_metrics._measure_value(study, measure, 'lists.')) %}
    {% endfor %}
    {% do return(sizes) %}
{% endmacro %}


{#
    From rm_unit_days to rm_unit_rows. A unit stays in its first arm, since moving may be an effect of it.
    Lists have no time of day, so of two arms on the first day the one with the earlier query key is first, which favours neither.
#}
{% macro _unit_row_ctes(study) %}
    {%- set totals = ranking_metrics._per_unit(study) %}
    {%- set of_unit = 'partition by dated.experiment, dated.unit' %}
    {%- set so_far = 'rows between unbounded preceding and current row' %}
    {%- set in_turn = of_unit ~ '\n            order by dated.query_date asc, ' ~ ranking_metrics._lines([
        "case when dated.segment = 'all' then 0 else 1 end asc", 'dated.turn asc nulls last', 'dated.first_key asc nulls last', 'dated.arm_number asc',
    ], 12) ~ '\n        ' %}
{% call ranking_metrics._cte('rm_entered_days', "A unit's day since sums started, with its first arm and day.") %}
    select
        dated.*,
        first_value(dated.arm_number) over ({{ in_turn }} {{ so_far }}) as first_arm,
        first_value(dated.query_date) over ({{ in_turn }} {{ so_far }}) as entered_on,
        row_number() over ({{ in_turn }}) as place,
        max(dated.arm_number) over ({{ of_unit }}) - min(dated.arm_number) over ({{ of_unit }}) as arms_apart
    from rm_unit_days as dated
    inner join rm_experiments as experiments on dated.experiment = experiments.experiment
    where dated.query_date >= experiments.sums_from
{% endcall %},

{% call ranking_metrics._cte('rm_unit_rows', 'The same, capped, under the arm whose comparison it is in.', 'rescanned') %}
    select
        {{ ranking_metrics._lines(
            ['sides.experiment', 'sides.arm', 'sides.is_baseline']
            + ranking_metrics._each('dated.{0}', ['segment', 'segment_value', 'unit', 'entered_on', 'query_date as observed_on'])
            + ['case when dated.place = 1 then 1 else 0 end as is_entry', 'case when dated.arms_apart > 0 then 1 else 0 end as is_shared']
            + ranking_metrics._for_measures(totals, {'total': 'coalesce(dated.total_{m}, 0) * coalesce(heavy.kept_{m}, 1)'})
            + ranking_metrics._for_measures(totals, {'past': 'coalesce(pasts.past_total_{m}, 0)'} if study.adjusted else {})
        ) }}
    from rm_entered_days as dated
    inner join rm_arm_sides as sides on dated.experiment = sides.experiment and dated.first_arm = sides.listed_number
    left join rm_heavy_days as heavy on {{ ranking_metrics._on('dated', 'heavy', ['experiment', 'query_date', 'unit']) }}
    {%- if study.adjusted %}
    left join rm_pasts as pasts on {{ ranking_metrics._on('dated', 'pasts', ['experiment', 'unit']) }}
    {%- endif %}
{% endcall %}
{% endmacro %}
