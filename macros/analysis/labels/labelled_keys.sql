{#
    From both tables of scores to rm_proxied_units. They are stacked and never joined, with the kind of labels as one more group,
    and go as far as each key's means by the stages of any study.
    A key belongs to the cell if the cheap labels score it, and to the sample if the trusted ones do too.
#}
{% macro _labelled_key_ctes(study, scores, gold_scores) %}
    {% set groups, is_paired = ranking_metrics._each('group_{0}', range(1, study.groups | length + 2)), study.design == 'paired' %}
    {% set stacked = dict(study, cell=study.cell + [groups[-1]], groups=dict(zip(groups, groups)), measures=[], per_item=false, counts={
        'n_invalid': "status = 'invalid'", 'n_apart': 'shares_days = 0' if is_paired else '1 = 0',
        'n_scored': ranking_metrics._is_answer(), 'n_telling': ranking_metrics._is_answer() ~ " and status = 'scored'",
    }) %}
    {% for measure in study.measures %}
        {% do stacked.measures.append(dict(measure, column='measure_' ~ loop.index)) %}
    {% endfor %}
    {% do return([
        ranking_metrics._stacked_scores_cte(study, scores, gold_scores, groups[-1]),
        ranking_metrics._side_ctes(stacked, 'rm_stacked_scores') if is_paired else ranking_metrics._list_rows_cte(stacked, 'rm_stacked_scores'),
        ranking_metrics._unit_sum_ctes(stacked),
        ranking_metrics._unit_mean_ctes(stacked) if is_paired else '',
        ranking_metrics._key_score_ctes(study, groups[-1]),
    ]) %}
{% endmacro %}


{# Under `if_unjudged: zero` a key without labels has scores of 0, which are no evidence. #}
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
            ranking_metrics._each(text.format('query_key') ~ ' as {0}', ['query_key', 'unit']) + (['query_date'] if study.by_day else [])
            + ["case when status <> 'unjudged' then weight end as weight", 'status'] + ranking_metrics._measure_columns(study)
        ) }}
    from {{ relation }}
    {%- if loop.first %}
    union all
    {%- endif %}
    {%- endfor %}
{% endcall %}
{% endmacro %}


{% macro _key_score_ctes(study, is_gold) %}
    {%- set lines, is_paired, sides = ranking_metrics._lines, study.design == 'paired', ranking_metrics._proxied_sides(study) %}
    {%- set cheap, gold = 'max(case when ' ~ is_gold ~ ' = 0 then X end)', 'max(case when ' ~ is_gold ~ ' = 1 then X end)' %}
    {%- set mean, scored = ('{side}mean_{m}', 'units.shared_answers') if is_paired else ('sum_{m} / nullif(weight_{m}, 0)', 'n_scored') %}
    {%- set counted = {'n_cheap': cheap.replace('X', scored), 'n_gold': gold.replace('X', scored)} %}
    {%- do counted.update({'n_cheap_telling': cheap.replace('X', 'n_telling'), 'n_gold_telling': gold.replace('X', 'n_telling')}) %}
    {%- set answers = ranking_metrics._answer_totals() | list if is_paired else [] %}
    {%- for name in answers %}
        {%- do counted.update({name: cheap.replace('X', 'units.' ~ name)}) %}
    {%- endfor %}
    {%- set of_cell = 'count(case when n_cheap > 0 and {0} then 1 end) over (partition by ' ~ study.cell | join(', ') ~ ')' %}
{% call ranking_metrics._cte('rm_key_scores', 'A query key in a cell: how many lists each kind of labels scores, and their means.', 'rescanned') %}
    select
        {{ lines(study.cell + ranking_metrics._for_measures(study, {'{side}proxy': cheap.replace('X', mean), '{side}truth': gold.replace('X', mean)}, sides)) }},
        {%- for name, count in counted.items() %}
        coalesce({{ count }}, 0) as {{ name }},
        {%- endfor %}
        max(units.n_invalid) as n_invalid,
        max(units.n_apart) as n_apart
    from {{ 'rm_unit_means' if is_paired else 'rm_unit_sums' }} as units
    group by {{ (study.cell + ['unit']) | join(', ') }}
{% endcall %},

{# Trusted labels that are a column of the results give nearly every key a score, which is 0 where they are null. -#}
{% call ranking_metrics._cte('rm_checked_keys', 'The same, with whether the trusted scores seem to hold keys that nobody labelled.', 'rescanned') %}
    select
        rm_key_scores.*,
        case
            when
                {{ of_cell.format('n_gold > 0') }}
                > 0.8 * {{ of_cell.format('1 = 1') }}
                and {{ of_cell.format('n_cheap_telling > 0 and n_gold_telling = 0') }}
                > 0.05 * {{ of_cell.format('n_gold > 0') }}
                then 1
            else 0
        end as has_unlabelled
    from rm_key_scores
{% endcall %},

{% call ranking_metrics._cte('rm_proxied_units', 'The same, for one measure.', 'rescanned') %}
    select
        {{ lines(study.cell + ['measures.n as measure', 'n_invalid', 'n_apart', 'has_unlabelled'] + answers) }},
        {%- for name in ranking_metrics._each('{0}proxy', sides) + ranking_metrics._each('{0}truth', sides) %}
        {{ ranking_metrics._of_measure(study, name ~ '_{m}') }} as {{ name }},
        {%- endfor %}
        n_cheap > 0 as is_unit,
        n_cheap > 0 and n_gold > 0 and has_unlabelled = 0 as is_sampled
    from rm_checked_keys
    cross join {{ ranking_metrics._measure_numbers(study) }}
{% endcall %}
{% endmacro %}
