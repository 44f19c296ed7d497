{# population='judgments': adds an empty list for each judged key that a ranker left out on a day when it ran. #}

{% macro _left_out_ctes(plan, columns) %}
    {%- set sql = plan.sql %}
    {%- set run_keys = plan.list_keys | reject('equalto', 'query_id') | list %}
    {%- set ids = ranking_metrics._left_out_ids(plan) %}
    {%- set shown, left_out = [], [] %}
    {%- for name, expression in columns.items() %}
        {%- do shown.append(sql.text.format(name) ~ ' as ' ~ name if name in ids.as_text else name) %}
        {%- if name in run_keys %}
            {%- set value = 'runs.' ~ name %}
        {%- elif name in ids.values_by_name %}
            {%- set value = ids.values_by_name[name] %}
        {%- elif name == 'ranker' or 'known.' in expression %}
            {%- set value = expression %}
        {%- elif name == 'n_results' or name in plan.sums | map(attribute='column') %}
            {%- set value = 0 %}
        {%- else %}
            {%- set value = 1 if name == 'weight' else 'null' %}
        {%- endif %}
        {%- do left_out.append(value ~ ' as ' ~ name) %}
    {%- endfor %}
rm_answered_keys as (
    select distinct
        {{ ranking_metrics._lines(run_keys + [ranking_metrics._matchable(plan, 'query_key', plan.key_column) ~ ' as query_key']) }}
    from {{ ranking_metrics._list_parts(plan) }}
),
{% if run_keys %}
rm_runs as (
    select distinct {{ run_keys | join(', ') }}
    from rm_answered_keys
),
{% endif %}
rm_totals as (
    select
        {{ ranking_metrics._lines(shown + ['0 as is_left_out']) }}
    from rm_shown_totals
    union all
    select
        {{ ranking_metrics._lines(left_out + ['1 as is_left_out']) }}
    from rm_known as known
    {%- if 'query_date' in plan.label_keys %}
    inner join rm_runs as runs on known.query_date = runs.query_date
    {%- elif run_keys %}
    cross join rm_runs as runs
    {%- endif %}
    left join rm_answered_keys as answered
        on known.query_key = answered.query_key
        {%- if run_keys %} and {{ ranking_metrics._on('runs', 'answered', run_keys, plan.nullable_keys) }}{% endif %}
    where answered.query_key is null
)
{% endmacro %}


{#
    The key stands in for the id and the unit. Where types differ the id is null, and the key and the unit become text.
    Where they are unknown, a key that is the query_id itself is taken to have the id's type.
#}
{% macro _left_out_ids(plan) %}
    {% set types, key_type = plan.types, plan.judgment_types.get('query_key') %}
    {% set key_is_text = 'query_key' in plan.text_ids %}
    {% set unit_is_text = key_is_text or ('unit' in plan.roles and types.unit != key_type) %}
    {% set id_fits = types.query_id == key_type if types and key_type else plan.key_column == 'query_id' %}
    {% do return({
        'as_text': (['query_key'] if key_is_text else []) + (['unit'] if unit_is_text else []),
        'values_by_name': {
            'query_id': 'known.typed_key' if id_fits else 'null',
            'query_key': 'known.query_key',
            'unit': plan.sql.text.format('known.query_key') if unit_is_text else 'known.query_key',
        },
    }) %}
{% endmacro %}
