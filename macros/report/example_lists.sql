{#
    The result lists that the report shows: one of each ranker on `days`, for the keys that lead queries and movers.
    It is the list with the median score, because the newest could be a fluke.
#}
{% macro _select_example_lists(model_plan, built, days, most_lists) %}
    {% set plan = ranking_metrics._prepare_for_days(model_plan, (days[0], days[-1])) %}
    {% set sql, id = plan.sql, ranking_metrics._stored_id_form(plan, built.query_daily) %}
    {% set stored, scores = ranking_metrics._stored_columns(plan, built.query_daily), {} %}
    {% for metric in plan.metrics %}
        {% do scores.update({'score_' ~ loop.index: 'lists.' ~ metric.column if metric.column in stored else sql.double.format('null')}) %}
    {% endfor %}
    {% set chosen = ranking_metrics._example_list_ctes(sql, built, days, most_lists, scores) %}

    {# As in `ranked`, judged keeps the labels that earn nothing. #}
    {% set sample = dict(ranking_metrics._sample_plan(plan, ranking_metrics._metrics(['ap@10', 'judged@10'])), one_pass=false) %}
    {% set select_slots %}
select
    lists.key_text,
    lists.ranker,
    slots.rank,
    {{ sql.text.format('slots.doc_id' if 'doc_id' in plan.roles else 'null') }} as doc_id,
    slots.grade,
    slots.is_relevant
from rm_sampled_lists as lists
inner join rm_ranked_slots as slots
    on lists.query_date = slots.query_date and lists.ranker = slots.ranker and {{ id.format('lists.query_id') }} = {{ id.format('slots.query_id') }}
    {% endset %}
    {% do return({
        'lists': ranking_metrics._statement(
            [chosen], 'select ' ~ (['key_text', 'ranker', 'query_date', 'status', 'problem', 'n_results', 'n_relevant'] + scores | list) | join(', ') ~ '\nfrom rm_sampled_lists'
        ),
        'slots': ranking_metrics._statement(
            [chosen, ranking_metrics._sampled_rows_cte(plan, built.query_daily, days)] + ranking_metrics._ranked_ctes(sample), select_slots
        ),
    }) %}
{% endmacro %}


{% macro _example_list_ctes(sql, built, days, most_lists, scores) %}
{% call ranking_metrics._cte('rm_listed_keys', 'A key in one of the tables of queries, with its place there.') %}
    {%- for table in ['queries', 'movers'] if table in built %}
    select {{ sql.text.format('query_key') }} as key_text, {{ sql.integer.format('place') }} as place from {{ built[table] }}
    {%- if not loop.last %}
    union all
    {%- endif %}
    {%- endfor %}
{% endcall %},

{% call ranking_metrics._cte('rm_key_places', 'Such a key, with its best place.') %}
    select
        key_text,
        min(place) as best_place
    from rm_listed_keys
    group by key_text
{% endcall %},

{% call ranking_metrics._cte('rm_candidate_lists', "A recent list of such a key, numbered by score among its ranker's.") %}
    select
        {{ ranking_metrics._lines(['places.key_text', 'places.best_place'] + ranking_metrics._each(
            'lists.{0}', ['query_date', 'ranker', 'query_id', 'status', 'problem', 'n_results', 'n_relevant']
        )) }},
        {%- for name, score in scores.items() %}
        {{ score }} as {{ name }},
        {%- endfor %}
        count(*) over (partition by places.key_text, lists.ranker) as n_lists,
        row_number() over (
            partition by places.key_text, lists.ranker
            order by {{ scores.score_1 }} asc nulls last, lists.query_date desc, {{ sql.bytewise.format(sql.text.format('lists.query_id')) }} desc
        ) as place_by_score
    from {{ built.query_daily }} as lists
    inner join rm_key_places as places on {{ sql.text.format('lists.query_key') }} = places.key_text
    where {{ ranking_metrics._in_days('lists.query_date', days) }} and lists._is_left_out = 0
{% endcall %},

{# The count includes all the lists of a key, so that a key is kept or left out whole. -#}
{% call ranking_metrics._cte('rm_median_lists', 'The middle one of those, with the number of lists down to its key.') %}
    select
        rm_candidate_lists.*,
        count(*) over (order by best_place, {{ sql.bytewise.format('key_text') }} range between unbounded preceding and current row) as lists_so_far
    from rm_candidate_lists
    where 2 * place_by_score in (n_lists, n_lists + 1)
{% endcall %},

{% call ranking_metrics._cte('rm_sampled_lists', 'A list that the report shows.', reuse='stored') %}
    select * from rm_median_lists
    where lists_so_far <= {{ most_lists }}
{% endcall %}
{% endmacro %}
