{#
    The rows that a run of query_daily writes:
    - the lists that it scores;
    - on the merged days, the stored lists whose raw rows are gone, all or some;
    - where dbt replaces the table, all other stored days as they are.

    `stamps` are the private columns that describe the run, in terms of `lists` and `digests`. A stored column that is no longer
    asked for is selected too, because some engines' inserts need every column; it takes its type from the third part.
#}
{% macro _select_due_lists(plan, stored, due, stamps) %}
    {%- set scored_with = ranking_metrics._scored_with(plan) %}
    {%- set scored = ranking_metrics._score_columns(plan) + ['_is_left_out', '_key_judgments'] %}
    {%- set retired = stored.types | reject('in', scored + scored_with | list + stamps | list) | list %}
    {%- set fresh, kept, carried = [], [], [] %}
    {%- for column in scored + retired + scored_with | list + stamps | list %}
        {%- set name = ranking_metrics._column_name(column) %}
        {%- set as_it_is = 'lists.' ~ name if column in stored.types else 'null as ' ~ name %}
        {%- set value = ranking_metrics._as_stored(plan, column, stored.types) if column in scored else stamps.get(column) or scored_with.get(column, 'null') %}
        {%- do fresh.append(value if value == 'lists.' ~ name else value ~ ' as ' ~ name) %}
        {#- A kept list takes its key's new digest: the change has been seen, and must not make the day due again. #}
        {%- do kept.append(fresh[-1] if column in stamps else 'known.digest as ' ~ name if column == '_key_judgments' and plan.has_judgments else as_it_is) %}
        {%- do carried.append(as_it_is) %}
    {%- endfor %}

    {%- set carried_days = stored.days | reject('in', due.days) | list if stored.last_run and not is_incremental() else [] %}
    {%- set history = ranking_metrics._readable_history(stored.relation) if due.merged or carried_days or retired else none %}
    {%- set select %}
select
    {{ ranking_metrics._lines(fresh, 4) }}
from rm_scores as lists
{{- ranking_metrics._join_day_digests(plan) }}
{%- if due.merged %}
left join rm_stored_sizes as sizes
    on {{ ranking_metrics._on('lists', 'sizes', ['query_date', 'ranker']) }} and {{ ranking_metrics._as_stored(plan, 'query_id', stored.types) }} = sizes.query_id
{%- if plan.options.population == 'judgments' %}
left join rm_kept_keys as kept_keys
    on {{ ranking_metrics._on('lists', 'kept_keys', ['query_date', 'ranker']) }} and {{ plan.sql.text.format('lists.query_key') }} = kept_keys.kept_key
{%- endif %}
where
    coalesce(lists.n_results, 0) >= coalesce(sizes.n_results, 0)
    {%- if plan.options.population == 'judgments' %}
    and (lists._is_left_out = 0 or kept_keys.kept_key is null)
    {%- endif %}
union all
select
    {{ ranking_metrics._lines(kept, 4) }}
from rm_kept_lists as lists
{{- ranking_metrics._join_day_digests(plan) }}
{%- if plan.has_judgments %}
left join rm_known as known on {{ ranking_metrics._on_stored_key(plan, 'lists') }}
{%- endif %}
{%- endif %}
{%- if carried_days or retired %}
union all
select
    {{ ranking_metrics._lines(carried, 4) }}
from {{ history }} as lists
where {{ ranking_metrics._in_days('lists.query_date', carried_days) }}
{%- endif %}
    {%- endset %}
    {%- set statement = ranking_metrics._statement(
        ranking_metrics._scoring_ctes(plan) + [
            ranking_metrics._day_digests_cte(plan) if plan.has_judgments else '',
            ranking_metrics._kept_ctes(plan, history, stored.types, due.merged) if due.merged else '',
        ],
        select
    ) %}
    {%- do return(ranking_metrics._day_table_select(statement, ranking_metrics._typed_by_user(plan))) %}
{% endmacro %}


{# A column that is stored as text takes any type. #}
{% macro _as_stored(plan, column, stored_types) %}
    {% set is_text = column in ranking_metrics._typed_by_user(plan) and ranking_metrics._type_family(stored_types.get(column, '')) == 'text' %}
    {% set value = 'lists.' ~ ranking_metrics._column_name(column) %}
    {% do return(plan.sql.text.format(value) if is_text else value) %}
{% endmacro %}


{% macro _join_day_digests(plan) %}
    {% if 'query_date' in plan.label_keys %}
        {% do return('\nleft join rm_day_digests as digests on lists.query_date = digests.query_date') %}
    {% endif %}
    {% do return('\ncross join rm_day_digests as digests' if plan.has_judgments else '') %}
{% endmacro %}


{#
    With population='judgments', the stand-ins for left-out keys are made anew for each ranker that still has rows that day.
    A key whose real list is kept was not left out, so rm_kept_keys holds back its new stand-in.
#}
{% macro _kept_ctes(plan, history, stored_types, merged_days) %}
    {%- set with_left_out = plan.options.population == 'judgments' %}
{% call ranking_metrics._cte('rm_stored_sizes', 'A stored list with results, on a day that keeps what the source has lost.') %}
    select query_date, ranker, query_id, n_results
    from {{ history }}
    where n_results > 0 and {{ ranking_metrics._in_days('query_date', merged_days) }}
{% endcall %},

{% call ranking_metrics._cte('rm_rescored_lists', 'A list that the source still has on such a day.') %}
    select
        lists.query_date,
        lists.ranker,
        {{ ranking_metrics._as_stored(plan, 'query_id', stored_types) }} as query_id,
        lists._is_left_out,
        lists.n_results
    from rm_scores as lists
    where lists._is_left_out = 0 and {{ ranking_metrics._in_days('lists.query_date', merged_days) }}
{% endcall %},
{% if with_left_out %}
{% call ranking_metrics._cte('rm_rescored_rankers', 'A day and ranker with such a list.') %}
    select distinct query_date, ranker
    from rm_rescored_lists
{% endcall %},
{% endif %}
{#- Named one by one: after two joins, ClickHouse would put the table's alias into the names that a star gives. #}
{%- set columns = [] %}
{%- for name in stored_types %}
    {%- do columns.append('stored.' ~ ranking_metrics._column_name(name)) %}
{%- endfor %}
{% call ranking_metrics._cte('rm_kept_lists', 'A stored list of those days that has left the source, or has fewer results there.') %}
    select
        {{ ranking_metrics._lines(columns) }}
    from {{ history }} as stored
    left join rm_rescored_lists as rescored
        on {{ ranking_metrics._on('stored', 'rescored', ['query_date', 'ranker', 'query_id', '_is_left_out'], ['query_id']) }}
    {%- if with_left_out %}
    left join rm_rescored_rankers as rankers on {{ ranking_metrics._on('stored', 'rankers', ['query_date', 'ranker']) }}
    {%- endif %}
    where
        {{ ranking_metrics._in_days('stored.query_date', merged_days) }}
        and (rescored.ranker is null or coalesce(rescored.n_results, 0) < stored.n_results)
        {%- if with_left_out %}
        and (stored._is_left_out = 0 or rankers.ranker is null)
        {%- endif %}
{% endcall %}
{%- if with_left_out %},

{% call ranking_metrics._cte('rm_kept_keys', 'A day, ranker and key with such a list.') %}
    select distinct query_date, ranker, {{ plan.sql.text.format('query_key') }} as kept_key
    from rm_kept_lists
{% endcall %}
{%- endif %}
{% endmacro %}
