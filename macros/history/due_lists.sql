{#
    The rows that a run of query_daily writes: the lists that it scores and, on the merged days, the stored lists whose raw
    rows are gone. `stamps` are the private columns that describe the run. A stored column that is no longer asked for is
    selected too, because some engines' inserts need every column.
#}
{% macro _select_due_lists(plan, merged_days, stored_types, stamps) %}
    {%- set sql = plan.sql %}
    {%- set segments = sql.text.format("'," ~ ranking_metrics._each('{0},', plan.segments) | join ~ "'") %}
    {%- set scored = ranking_metrics._score_columns(plan) + ['_is_left_out', '_key_judgments'] %}
    {%- set retired = stored_types | reject('in', scored + ['_segments'] + stamps | list) | list %}
    {%- set fresh, kept = [], [] %}
    {%- for column in scored + retired + ['_segments'] %}
        {%- set value = segments if column == '_segments' else 'null' if column in retired else ranking_metrics._as_stored(plan, column, stored_types) %}
        {%- set name = ranking_metrics._column_name(column) %}
        {%- do fresh.append(value if value == 'lists.' ~ name else value ~ ' as ' ~ name) %}
        {%- if column == '_key_judgments' and plan.has_judgments %}
            {#- The change has been seen, though these lists cannot follow it. It must not make their day due again. #}
            {%- do kept.append('known.digest as ' ~ column) %}
        {%- else %}
            {%- do kept.append('stored.' ~ name if column in stored_types else 'null as ' ~ name) %}
        {%- endif %}
    {%- endfor %}
    {%- for column, value in stamps.items() %}
        {%- do fresh.append(value ~ ' as ' ~ column) %}
        {%- do kept.append(value ~ ' as ' ~ column) %}
    {%- endfor %}

    {%- set reads_stored = merged_days or retired %}
    {%- set select %}
select
    {{ ranking_metrics._lines(fresh, 4) }}
from rm_scores as lists
{{- ranking_metrics._join_day_digests(plan, 'lists') }}
{%- if reads_stored %}
{%- if plan.options.population == 'judgments' %}
left join rm_kept_keys as kept_keys
    on {{ ranking_metrics._on('lists', 'kept_keys', ['query_date', 'ranker']) }} and {{ sql.text.format('lists.query_key') }} = kept_keys.kept_key
where lists._is_left_out = 0 or kept_keys.kept_key is null
{%- endif %}
union all
select
    {{ ranking_metrics._lines(kept, 4) }}
from rm_kept as stored
{{- ranking_metrics._join_day_digests(plan, 'stored') }}
{%- if plan.has_judgments %}
left join rm_known as known on {{ ranking_metrics._on_stored_key(plan) }}
{%- endif %}
{%- endif %}
    {%- endset %}
    {%- set statement = ranking_metrics._statement(
        ranking_metrics._scoring_ctes(plan) + [
            ranking_metrics._day_digests_cte(plan) if plan.has_judgments else '',
            ranking_metrics._kept_ctes(plan, merged_days, stored_types) if reads_stored else '',
        ],
        select
    ) %}
    {%- do return(ranking_metrics._day_table_select(statement, ['query_id', 'query_key', 'unit'] + plan.segments | list)) %}
{% endmacro %}


{# A column that is stored as text takes any type. #}
{% macro _as_stored(plan, column, stored_types) %}
    {% set may_differ = column in ['query_id', 'query_key', 'unit'] or column in plan.segments %}
    {% set is_text = may_differ and ranking_metrics._type_family(stored_types.get(column, '')) == 'text' %}
    {% set value = 'lists.' ~ ranking_metrics._column_name(column) %}
    {% do return(plan.sql.text.format(value) if is_text else value) %}
{% endmacro %}


{% macro _join_day_digests(plan, lists) %}
    {% if 'query_date' in plan.label_keys %}
        {% do return('\nleft join rm_day_digests as digests on ' ~ lists ~ '.query_date = digests.query_date') %}
    {% endif %}
    {% do return('\ncross join rm_day_digests as digests' if plan.has_judgments else '') %}
{% endmacro %}


{#
    rm_kept: the stored lists of the merged days that were not scored again.

    With population='judgments', the stand-ins for left-out keys are made anew for each ranker that still has rows that day.
    A key whose real list is kept was not left out, so rm_kept_keys holds back its new stand-in.
#}
{% macro _kept_ctes(plan, merged_days, stored_types) %}
    {%- set with_left_out = plan.options.population == 'judgments' %}
rm_rescored as (
    select
        lists.query_date,
        lists.ranker,
        {{ ranking_metrics._as_stored(plan, 'query_id', stored_types) }} as query_id,
        lists._is_left_out
    from rm_scores as lists
    where lists._is_left_out = 0 and {{ ranking_metrics._in_days('lists.query_date', merged_days) }}
),
{% if with_left_out %}
rm_rescored_runs as (
    select distinct query_date, ranker
    from rm_rescored
),
{% endif %}
{#- Named one by one: after two joins, ClickHouse would put the table's alias into the names that a star gives. #}
{%- set columns = [] %}
{%- for name in stored_types %}
    {%- do columns.append('stored.' ~ ranking_metrics._column_name(name)) %}
{%- endfor %}
rm_kept as (
    select
        {{ ranking_metrics._lines(columns) }}
    from {{ this }} as stored
    left join rm_rescored as rescored
        on {{ ranking_metrics._on('stored', 'rescored', ['query_date', 'ranker', 'query_id', '_is_left_out'], ['query_id']) }}
    {%- if with_left_out %}
    left join rm_rescored_runs as runs on {{ ranking_metrics._on('stored', 'runs', ['query_date', 'ranker']) }}
    {%- endif %}
    where
        {{ ranking_metrics._in_days('stored.query_date', merged_days) }}
        and rescored.ranker is null
        {%- if with_left_out %}
        and (stored._is_left_out = 0 or runs.ranker is null)
),

rm_kept_keys as (
    select distinct query_date, ranker, {{ plan.sql.text.format('query_key') }} as kept_key
    from rm_kept
        {%- endif %}
)
{% endmacro %}
