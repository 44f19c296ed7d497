{% macro worst_queries(scores, metrics=none, group_by=[], limit=1000, measures=none, has_judgments=none, rbp_persistence=none) %}
    {% do ranking_metrics._known_names('argument', kwargs, ['metrics', 'group_by', 'limit', 'measures', 'has_judgments', 'rbp_persistence']) %}
    {% do ranking_metrics._group_names(group_by, ['place', 'query_key', 'zero_results_share', 'lost', 'lost_share']) %}
    {% set study = ranking_metrics._call_study(scores, metrics, measures, group_by, 'list', 0, 0.95, 0, {}) %}
    {% set most = ranking_metrics._whole_number('limit', limit, 1, 10 ** 7) %}
    {# Scores do not say how they were made, so the project's own settings stand in. #}
    {% set plan = {
        'has_judgments': (ranking_metrics._setting('judgments', none) is not none) if has_judgments is none
            else ranking_metrics._one_of('has_judgments', has_judgments, [true, false]),
        'options': ranking_metrics._options({
            'rbp_persistence': ranking_metrics._setting('rbp_persistence', none) if rbp_persistence is none else rbp_persistence
        }),
    } %}
    {% if not execute %}
        {% do return(ranking_metrics._unrendered()) %}
    {% endif %}
    {% do ranking_metrics._inspect_scores(study, scores) %}
    {% do return(ranking_metrics._statement([ranking_metrics._worst_query_ctes(plan, study, scores, most)], 'select * from rm_worst_keys')) %}
{% endmacro %}


{#
    How far a list's score is from the best that it could have had, or null if the metric has no best. Only judgments can say
    that a query has nothing to find: where nobody clicked, or nothing was judged, there is taken to be one relevant document.
#}
{% macro _loss(plan, metric) %}
    {% set double, bound = ranking_metrics._dialect().double, metric.bounds[0 if metric.direction == 'lower' else 1] %}
    {% if bound is none %}
        {% do return(double.format('null')) %}
    {% elif metric.direction == 'lower' %}
        {% do return(metric.column ~ ' - ' ~ bound) %}
    {% endif %}
    {% set r = double.format('greatest(n_relevant, 1)') %}
    {% set shortfall = metric.get('best', '1').format(
        r=r, k=metric.k, fitting='least(' ~ r ~ ', ' ~ metric.k ~ ')' if metric.k else r, rbp_persistence=double.format(plan.options.rbp_persistence)
    ) ~ ' - ' ~ metric.column %}
    {% set nothing_to_find = "when n_relevant = 0 and status <> 'unjudged' and " ~ metric.column ~ ' = 0 then 0 '
        if plan.has_judgments and ranking_metrics._quality_metrics([metric]) else '' %}
    {% do return('case ' ~ nothing_to_find ~ 'when ' ~ shortfall ~ ' > ' ~ ranking_metrics._rounding_noise() ~ ' then ' ~ shortfall ~ ' else 0 end') %}
{% endmacro %}


{#
    From the scores to rm_worst_keys. Only the lists for which `is_counted` holds are counted. `other_means` maps the names of
    further means to such conditions. `with_best` adds best_value, the mean at which a key would lose nothing.
#}
{% macro _worst_query_ctes(plan, study, scores, limit, is_counted='1 = 1', other_means={}, with_best=false) %}
    {%- set sql, lines, cell = study.sql, ranking_metrics._lines, study.cell | join(', ') %}
    {%- set periods, columns = dict({'value': is_counted}, **other_means), [] %}
    {%- set weight = 'sum(case when in_{0} = 1 and {1} is not null then weight end)' %}
    {%- set mean = 'sum(case when in_{0} = 1 then weight * {1} end) / nullif(' ~ weight ~ ', 0)' %}
    {%- set totals = {
        'n_queries': 'count(case when in_value = 1 then measure_{m} end)',
        'traffic': weight.format('value', 'measure_{m}'),
        'shortfall': 'sum(case when in_value = 1 then weight * loss_{m} end)',
    } %}
    {%- for name, condition in periods.items() %}
        {%- do columns.append('case when ' ~ condition ~ ' then 1 else 0 end as in_' ~ name) %}
        {%- do totals.update({name: mean.format(name, 'measure_{m}')}) %}
    {%- endfor %}
    {%- for metric in study.measures %}
        {%- do columns.append(ranking_metrics._loss(plan, metric) ~ ' as loss_' ~ loop.index) %}
    {%- endfor %}
    {%- set peers = ' over (partition by ' ~ cell ~ ', measure)' %}
    {%- set below_mean = ranking_metrics._gain(study, '(sum(traffic * value)' ~ peers ~ ' / sum(traffic)' ~ peers ~ ' - value)') %}
{% call ranking_metrics._cte('rm_list_losses', 'A list, with what it loses on each metric.', 'rescanned') %}
    select
        ranker,
        {%- for column in study.groups.values() %}
        {{ column }} as group_{{ loop.index }},
        {%- endfor %}
        {{ lines(
            ['query_key', 'weight', 'case when n_results = 0 then 1 when n_results > 0 then 0 end as is_empty']
            + ranking_metrics._measure_columns(study) + columns
        ) }}
    from {{ scores }}
{% endcall %},

{% call ranking_metrics._cte('rm_key_totals', 'A ranker, a group and a query key, with its means and losses.') %}
    select
        {{ lines(study.cell + ['query_key', mean.format('value', 'is_empty') ~ ' as zero_results_share'] + ranking_metrics._for_measures(study, totals, [''])) }}
    from rm_list_losses
    group by {{ cell }}, query_key
{% endcall %},

{% call ranking_metrics._cte('rm_key_means', 'The same, for one metric.') %}
    select
        {{ lines(study.cell + ['query_key', 'zero_results_share', 'measures.n as measure']) }}
        {%- for name in totals %},
        {{ ranking_metrics._of_measure(study, name ~ '_{m}') }} as {{ name }}
        {%- endfor %}
    from rm_key_totals
    cross join {{ ranking_metrics._measure_numbers(study) }}
{% endcall %},

{% call ranking_metrics._cte('rm_key_losses', "A key that has a score. If the metric has no best, it loses what it falls short of its ranker's mean.") %}
    select
        rm_key_means.*,
        coalesce(shortfall, traffic * greatest({{ below_mean }}, 0)) as lost
    from rm_key_means
    where value is not null
{% endcall %},

{# Rounded, so that equal losses are ordered by key and not by the order of additions. -#}
{% call ranking_metrics._cte('rm_placed_losses', "The same, with its place and its share of its ranker's loss.") %}
    select
        rm_key_losses.*,
        lost / nullif(sum(lost){{ peers }}, 0) as lost_share,
        row_number() over (
            partition by {{ cell }}, measure
            order by floor(lost * 1e6 + 0.5) desc, {{ sql.bytewise.format(sql.text.format('query_key')) }} nulls last
        ) as place
    from rm_key_losses
{% endcall %},

{% call ranking_metrics._cte('rm_worst_keys', 'One of the keys that lose most.') %}
    select
        {%- set subject, n = ranking_metrics._subject_columns(study), study.cell | length %}
        {{ lines(subject[:n] + [sql.integer.format('found.place') ~ ' as place', 'query_key'] + subject[n:]) }},
        {{ sql.integer.format('found.n_queries') }} as n_queries,
        {{ lines(
            periods | list + ['zero_results_share', 'lost', 'lost_share']
            + (['value + ' ~ ranking_metrics._gain(study, 'lost / traffic') ~ ' as best_value'] if with_best else [])
        ) }}
    from rm_placed_losses as found
    where found.place <= {{ limit }}
{% endcall %}
{% endmacro %}
