{# Units are what is independent, so all inference runs on their sums and never on rows. #}
{% macro _unit_sum_ctes(study) %}
    {%- set lines, for_measures = ranking_metrics._lines, ranking_metrics._for_measures %}
    {%- set is_mean, shares_weight = study.design == 'mean', study.per_item and study.design != 'paired' %}
    {%- set known = 'case when measure_{m} is not null then weight end' %}
    {%- set weight = 'share_{m}' if shares_weight else known %}
    {%- set total = 'coalesce(sum({0}), 0)' if is_mean else 'coalesce(sum(case when is_baseline = {is_baseline} then {0} end), 0)' %}
    {%- set sums = {
        '{side}sum': total.replace('{0}', (weight if shares_weight else 'weight') ~ ' * measure_{m}'),
        '{side}weight': total.replace('{0}', weight),
    } %}
    {%- if study.answered and ranking_metrics._long_tailed(study) %}
        {%- do sums.update({'squares': 'coalesce(sum(weight * measure_{m} * measure_{m}), 0)'}) %}
    {%- endif %}
    {%- do sums.update({'past': 'max(past_{m})'} if study.adjusted else {}) %}
    {%- set keys = study.cell + (['observed_on'] if study.by_day else []) + ['unit'] %}
    {%- if shares_weight %}
        {%- set item = (study.cell + ([] if is_mean else ['is_baseline']) + ['item']) | join(', ') %}
{% call ranking_metrics._cte('rm_weighted_rows', "An observation, with its share of its item's weight.", 'rescanned') %}
    select
        {{ lines(['rm_observed_rows.*'] + for_measures(study, {'share': known ~ ' / nullif(sum(' ~ known ~ ') over (partition by ' ~ item ~ '), 0)'})) }}
    from rm_observed_rows
{% endcall %},
{% endif %}
{% call ranking_metrics._cte('rm_unit_sums', 'A unit in a cell' ~ (' on a day' if study.by_day else '') ~ ': the weighted sum of each measure, and the weight behind it.') %}
    select
        {{ lines(keys + (for_measures(study, dict(sums, n_values='count(measure_{m})')) if is_mean else for_measures(study, sums, ['', 'base_']))) }}
        {%- for name, condition in study.counts.items() %},
        count(case when {{ condition }} then 1 end) as {{ name }}
        {%- endfor %}
        {%- for name, total in (ranking_metrics._answer_sums(study) if study.answered else {}).items() %},
        {{ total }} as {{ name }}
        {%- endfor %}
    from {{ 'rm_weighted_rows' if shares_weight else 'rm_observed_rows' }}
    group by {{ keys | join(', ') }}
{% endcall %}
{% endmacro %}
