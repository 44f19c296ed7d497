{#
    population='judgments': adds to rm_shown_lists, which has `columns`, an empty list for each judged key that a ranker left
    out on a day when it ran.

    The key stands in for the id and the unit. Where types differ the id is null, and the key and the unit become text.
    Where they are unknown, a key that is the query_id itself is taken to have the id's type.
#}
{% macro _left_out_ctes(plan, columns) %}
    {%- set sql, types, key_type = plan.sql, plan.types, plan.judgment_types.get('query_key') %}
    {%- set run_keys = plan.list_keys | reject('equalto', 'query_id') | list %}
    {%- set is_text = {'query_key': 'query_key' in plan.text_ids} %}
    {%- do is_text.update({'unit': is_text.query_key or ('unit' in plan.roles and types.get('unit') != key_type)}) %}
    {%- set id_fits = types.query_id == key_type if types and key_type else plan.key_column == 'query_id' %}
    {%- set stand_ins = dict({
        'query_date': 'runs.query_date',
        'ranker': 'runs.ranker' if 'ranker' in run_keys else ranking_metrics._default_ranker(plan),
        'query_id': 'known.typed_key' if id_fits else 'null',
        'query_key': 'known.query_key',
        'unit': sql.text.format('known.query_key') if is_text.unit else 'known.query_key',
        'weight': 1,
        'n_results': 0,
    }, **ranking_metrics._label_totals(plan)) %}
    {%- set shown, left_out = {}, {} %}
    {%- for name in columns %}
        {%- do shown.update({name: sql.text.format(name) if is_text.get(name) else name}) %}
        {%- do left_out.update({name: stand_ins.get(name, 0 if name in plan.sums | map(attribute='column') else 'null')}) %}
    {%- endfor %}
{% call ranking_metrics._cte('rm_answered_keys', 'A query key that a ranker answered on a day.') %}
    select distinct
        {{ ranking_metrics._lines(run_keys + [ranking_metrics._matchable(plan, 'query_key', plan.key_column) ~ ' as query_key']) }}
    from {{ ranking_metrics._list_parts(plan) }}
{% endcall %},
{% if run_keys %}
{% call ranking_metrics._cte('rm_answering_runs', 'A ranker on a day when it ran.') %}
    select distinct {{ run_keys | join(', ') }}
    from rm_answered_keys
{% endcall %},
{% endif %}
{% call ranking_metrics._cte('rm_list_totals', 'A list that was shown, or an empty one for a judged key that a ranker left out.') %}
    select
        {{ ranking_metrics._lines(ranking_metrics._aliased(dict(shown, is_left_out=0))) }}
    from rm_shown_lists
    union all
    select
        {{ ranking_metrics._lines(ranking_metrics._aliased(dict(left_out, is_left_out=1))) }}
    from rm_known as known
    {%- if 'query_date' in plan.label_keys %}
    inner join rm_answering_runs as runs on known.query_date = runs.query_date
    {%- elif run_keys %}
    cross join rm_answering_runs as runs
    {%- endif %}
    left join rm_answered_keys as answered
        on known.query_key = answered.query_key
        {%- if run_keys %} and {{ ranking_metrics._on('runs', 'answered', run_keys, plan.nullable_keys) }}{% endif %}
    where answered.query_key is null
{% endcall %}
{% endmacro %}
