{#
    The rows that a run of query_daily writes:
    - the lists that it scores;
    - on the merged days, the stored lists whose raw rows are gone, all or some;
    - where dbt replaces the table, all other stored days as they are.

    `stamps` are the private columns that describe the run, in terms of `digests`. A stored column that is no longer
    asked for is selected too, because some engines' inserts need every column; it takes its type from the stored rows.
#}
{% macro _select_due_lists(plan, stored, due, stamps) %}
    {%- set scored_with = ranking_metrics._scored_with(plan) %}
    {%- set scored = ranking_metrics._score_columns(plan) + ['_is_left_out', '_key_judgments'] %}
    {%- set retired = stored.types | reject('in', scored + scored_with | list + stamps | list) | list %}
    {%- set fresh, old = {}, {} %}
    {%- for column in scored + retired + scored_with | list %}
        {%- set name = ranking_metrics._column_name(column) %}
        {%- do fresh.update({name: ranking_metrics._as_stored(plan, column, stored.types) if column in scored else scored_with.get(column, 'null')}) %}
        {%- do old.update({name: 'lists.' ~ name if column in stored.types else 'null'}) %}
    {%- endfor %}
    {%- set old_stamps = {} %}
    {%- for name in stamps %}
        {%- do old_stamps.update({name: 'lists.' ~ name if name in stored.types else 'null'}) %}
    {%- endfor %}

    {%- set carried_days = stored.days | reject('in', due.days) | list if stored.last_run and not is_incremental() else [] %}
    {%- set history = ranking_metrics._readable_history(stored.relation) if due.merged or carried_days or retired else none %}
    {%- set written = dict(zip(fresh, ranking_metrics._each('lists.{0}', fresh))) if due.merged else fresh %}
    {%- set select %}
select
    {{ ranking_metrics._lines(ranking_metrics._aliased(dict(written, **stamps), 'lists'), 4) }}
from {{ 'rm_merged_lists' if due.merged else 'rm_scores' }} as lists
{%- if 'query_date' in plan.label_keys %}
left join rm_day_digests as digests on lists.query_date = digests.query_date
{%- elif plan.has_judgments %}
cross join rm_day_digests as digests
{%- endif %}
{%- if carried_days or retired %}
union all
select
    {{ ranking_metrics._lines(ranking_metrics._aliased(dict(old, **old_stamps), 'lists'), 4) }}
from {{ history }} as lists
where {{ ranking_metrics._in_days('lists.query_date', carried_days) }}
{%- endif %}
    {%- endset %}
    {%- set statement = ranking_metrics._statement(
        ranking_metrics._scoring_ctes(plan) + [
            ranking_metrics._day_digests_cte(plan) if plan.has_judgments else '',
            ranking_metrics._merging_ctes(plan, history, due.merged, fresh, old) if due.merged else '',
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


{#
    Of a list that is both stored and scored, the version with more results stays, and the fresh one if they have as many.
    With population='judgments', the stand-ins for left-out keys are made anew for each ranker that still has rows that day,
    except for a key whose stored list stays.
    A stored list takes its key's new digest: the change has been seen, and must not make the day due again.
#}
{% macro _merging_ctes(plan, history, days, fresh, old) %}
    {%- set text, with_stand_ins = plan.sql.text, plan.options.population == 'judgments' %}
    {%- set kept = dict(old, _key_judgments='known.digest') if plan.has_judgments else old %}
{% call ranking_metrics._cte('rm_versions', 'A list as it was just scored, or as it is stored on a day that keeps what the source has lost.', 'long') %}
    select
        {{ ranking_metrics._lines(ranking_metrics._aliased(dict(fresh, _is_fresh=1), 'lists')) }}
    from rm_scores as lists
    union all
    select
        {{ ranking_metrics._lines(ranking_metrics._aliased(dict(kept, _is_fresh=0), 'lists')) }}
    from {{ history }} as lists
    {%- if plan.has_judgments %}
    left join rm_known as known on {{ ranking_metrics._on_stored_key(plan, 'lists') }}
    {%- endif %}
    where {{ ranking_metrics._in_days('lists.query_date', days) }}
{% endcall %},

{% call ranking_metrics._cte('rm_ranked_versions', 'A version, with its place among those of its list.', 'long') %}
    select
        *,
        {%- if with_stand_ins %}
        max(_is_fresh) over (partition by query_date, ranker) as _is_ranker_fresh,
        {%- endif %}
        rank() over (
            partition by query_date, ranker, _is_left_out, {{ text.format('query_id') }}
            order by coalesce(n_results, 0) desc, _is_fresh desc
        ) as _place
    from rm_versions
{% endcall %},
{% if with_stand_ins %}
{% call ranking_metrics._cte('rm_best_versions', 'The first version of a logged list, or the newest stand-in.', 'long') %}
    select
        *,
        min(_is_fresh) over (partition by query_date, ranker, {{ text.format('query_key') }}) as _is_key_fresh
    from rm_ranked_versions
    where (_is_left_out = 0 and _place = 1) or (_is_left_out = 1 and _is_fresh = _is_ranker_fresh)
{% endcall %},
{% endif %}
{% call ranking_metrics._cte('rm_merged_lists', 'A list in the version that stays.', 'long') %}
    select *
    {%- if with_stand_ins %}
    from rm_best_versions
    where _is_left_out = 0 or _is_fresh = _is_key_fresh
    {%- else %}
    from rm_ranked_versions
    where _place = 1
    {%- endif %}
{% endcall %}
{% endmacro %}
