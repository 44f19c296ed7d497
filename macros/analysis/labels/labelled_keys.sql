{#
    From both tables of scores to rm_proxied_units. They are stacked and never joined, with the kind of labels as one more group.
    A key belongs to the cell if the cheap labels score it, and to the sample if the trusted ones do too.
#}
{% macro _labelled_key_ctes(study, scores, gold_scores) %}
    {% set groups = ranking_metrics._each('group_{0}', range(1, study.groups | length + 2)) %}
    {% set stacked = dict(study, groups=dict(zip(groups, groups)), measures=[]) %}
    {% for measure in study.measures %}
        {% do stacked.measures.append(dict(measure, column='measure_' ~ loop.index)) %}
    {% endfor %}
    {% do return([
        ranking_metrics._stacked_scores_cte(study, scores, gold_scores, groups[-1]),
        ranking_metrics._side_ctes(stacked, 'rm_stacked_scores') if study.design == 'paired'
        else ranking_metrics._list_rows_cte(stacked, 'rm_stacked_scores'),
        ranking_metrics._key_score_ctes(study, groups[-1]),
    ]) %}
{% endmacro %}


{% macro _stacked_scores_cte(study, scores, gold_scores, is_gold) %}
    {%- set text = study.sql.text %}
{% call ranking_metrics._cte('rm_stacked_scores', 'A list, scored under the cheap labels (0) or under the trusted ones (1).', 'rescanned') %}
    {%- for relation in [scores, gold_scores] %}
    select
        {{ text.format('ranker') }} as ranker,
        {%- for column in study.groups.values() %}
        {{ column }} as group_{{ loop.index }},
        {%- endfor %}
        {{ loop.index0 }} as {{ is_gold }},
        {{ ranking_metrics._lines(
            ranking_metrics._each(text.format('query_key') ~ ' as {0}', ['query_key', 'unit']) + ['weight', 'status'] + ranking_metrics._measure_columns(study)
        ) }}
    from {{ relation }}
    {%- if loop.first %}
    union all
    {%- endif %}
    {%- endfor %}
{% endcall %}
{% endmacro %}


{% macro _key_score_ctes(study, is_gold) %}
    {%- set lines, each, is_paired = ranking_metrics._lines, ranking_metrics._each, study.design == 'paired' %}
    {%- set sides = ranking_metrics._proxied_sides(study) %}
    {#- Under `if_unjudged: zero` a key without labels has scores of 0, which are no evidence. #}
    {%- set is_scored = "item is not null and weight > 0 and status not in ('unjudged', 'invalid')" %}
    {%- set counts, means = {}, {} %}
    {%- for kind in ['proxy', 'truth'] %}
        {%- set rows = is_gold ~ ' = ' ~ loop.index0 ~ (' and is_baseline = {is_baseline}' if is_paired else '') ~ ' and ' ~ is_scored %}
        {%- do counts.update({'n_{side}' ~ kind: 'count(case when ' ~ rows ~ ' then 1 end)'}) %}
        {%- do means.update({
            '{side}' ~ kind: 'sum(case when ' ~ rows ~ ' then weight * measure_{m} end)\n            '
                ~ '/ sum(case when ' ~ rows ~ ' and measure_{m} is not null then weight end)'
        }) %}
    {%- endfor %}
{% call ranking_metrics._cte('rm_key_scores', 'A query key in a cell: how many lists each kind of labels scores, and their means.', 'rescanned') %}
    select
        {{ lines(study.cell + ranking_metrics._aliased(ranking_metrics._for_sides(counts, sides)) + ranking_metrics._for_measures(study, means, sides)) }},
        greatest(
            {{ lines(each('count(case when ' ~ is_gold ~ " = {0} and status = 'invalid' then 1 end)", [0, 1]), 12) }}
        ) as n_invalid
    from rm_observed_rows
    group by {{ (study.cell + ['item']) | join(', ') }}
{% endcall %},

{% call ranking_metrics._cte('rm_proxied_units', 'The same, for one measure.', 'rescanned') %}
    select
        {{ lines(study.cell + ['measures.n as measure', 'n_invalid']) }},
        {%- for name in each('{0}proxy', sides) + each('{0}truth', sides) %}
        {{ ranking_metrics._of_measure(study, name ~ '_{m}') }} as {{ name }},
        {%- endfor %}
        {%- if is_paired %}
        case when n_base_proxy > 0 and n_proxy = 0 then 1 else 0 end as is_missing,
        case when n_proxy > 0 and n_base_proxy = 0 then 1 else 0 end as is_extra,
        {%- endif %}
        {{ each('n_{0}proxy > 0', sides) | join(' and ') }} as is_unit,
        {{ each('n_{0}proxy > 0 and n_{0}truth > 0', sides) | join(' and ') }} as is_sampled
    from rm_key_scores
    cross join {{ ranking_metrics._measure_numbers(study) }}
{% endcall %}
{% endmacro %}
