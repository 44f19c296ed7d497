{#
    What becomes of stored lists that the source has lost. There is one rule, whatever made the day due:
    a day that expiry may have reached loses none. Expiry takes the oldest rows first, so the day before tells.
#}

{#
    Sorts the due days that have lost lists, or rows of a list. `replacing` are those that were asked to follow the source.

    dropped     the number of lists that go, by day
    merged      the days that keep what they have lost, beside the lists that are scored
    frozen      the days that are not scored, since their lists may be the stored ones under other ids
#}
{% macro _losses(plan, stored, days, replacing) %}
    {% set counts = ranking_metrics._list_counts(plan, stored, days) %}
    {% set order, short, neighbours = stored.days | sort, {}, [] %}
    {% for day in order if day in counts and counts[day].n_whole < counts[day].n_stored %}
        {% do short.update({day: counts[day]}) %}
    {% endfor %}
    {% set before = dict(zip(order[1:], order)) %}
    {% for later, earlier in before.items() if earlier in short or later in short %}
        {% do neighbours.extend([earlier, later] | reject('in', counts) | list) %}
    {% endfor %}
    {% do counts.update(ranking_metrics._list_counts(plan, stored, neighbours | unique | list)) %}

    {% set renamed, losses = ranking_metrics._renamed_days(counts), {'dropped': {}, 'merged': [], 'frozen': []} %}
    {% for day, count in short.items() %}
        {% set has_as_many = count.n_source >= count.n_stored %}
        {% set is_past_expiry = day in before and ranking_metrics._is_past_expiry(day, before[day], counts) %}
        {# New ids on several days are no chance, and then the count shows that nothing has expired. #}
        {% if (is_past_expiry and (day in replacing or has_as_many)) or (has_as_many and day in renamed and renamed | length > 1) %}
            {% do losses.dropped.update({day: count.n_stored - count.n_matched} if count.n_matched < count.n_stored else {}) %}
        {% elif renamed and not count.n_matched %}
            {% do losses.frozen.append(day) %}
        {% else %}
            {% do losses.merged.append(day) %}
        {% endif %}
    {% endfor %}
    {% do return(losses) %}
{% endmacro %}


{# A few lists of the day before show nothing: late rows can outlive their day, and a stray row can have any date. #}
{% macro _is_past_expiry(day, before, counts) %}
    {% set is_near = before >= (ranking_metrics._add_days(day, -31) or '') %}
    {% do return(is_near and 4 * counts[before].n_source >= [counts[before].n_stored, counts[day].n_source] | max) %}
{% endmacro %}


{# The days on which the source has more than a few lists, and none with the id of a stored one. #}
{% macro _renamed_days(counts) %}
    {% set days = [] %}
    {% for day, count in counts.items() if not count.n_matched and 4 * count.n_source >= count.n_stored %}
        {% do days.append(day) %}
    {% endfor %}
    {% do return(days) %}
{% endmacro %}


{# For each of the given days that is stored: `n_stored` lists, `n_source` lists, `n_matched` in both, and `n_whole` that lack no result. #}
{% macro _list_counts(plan, stored, days) %}
    {% set sql, roles, days = plan.sql, plan.roles, days | select('in', stored.days) | list %}
    {% if not days %}
        {% do return({}) %}
    {% endif %}
    {% set select %}
{% call ranking_metrics._cte('rm_id_rows', 'A row of the source, with the ids of its list.', 'rescanned') %}
    select
        {{ sql.date.format(roles.query_date) }} as list_day,
        {{ ranking_metrics._role_value(sql, 'name', roles.ranker) if 'ranker' in roles else ranking_metrics._default_ranker(plan) }} as list_ranker,
        {{ roles.query_id }} as list_id,
        {{ roles.get('rank') or roles.score }} as list_place
    from {{ plan.results }}
    where {{ ranking_metrics._on_days(roles, plan.types, days) }}
{% endcall %},

{% call ranking_metrics._cte('rm_list_copies', 'A list of the source or a stored one, with its size.', 'rescanned') %}
    select list_day, list_ranker, {{ sql.text.format('list_id') }} as id_text, 1 as in_source, {{ sql.integer.format('count(list_place)') }} as surplus
    from rm_id_rows
    group by list_day, list_ranker, list_id
    union all
    select query_date, {{ sql.text.format('ranker') }}, {{ sql.text.format('query_id') }}, 0, -coalesce(n_results, 0)
    from {{ stored.relation }}
    where _is_left_out = 0 and {{ ranking_metrics._in_days('query_date', days) }}
{% endcall %},

{% call ranking_metrics._cte('rm_list_places', 'A list, and where it is found.', 'rescanned') %}
    select list_day, max(in_source) as is_logged, 1 - min(in_source) as is_stored, sum(surplus) as n_gained
    from rm_list_copies
    group by list_day, list_ranker, id_text
{% endcall %}

select list_day, sum(is_stored) as n_stored, sum(is_logged) as n_source, sum(is_stored * is_logged) as n_matched,
    sum(case when n_gained >= 0 then is_stored * is_logged else 0 end) as n_whole
from rm_list_places
group by list_day
    {% endset %}
    {% do return(ranking_metrics._by_day(ranking_metrics._with([select]), ['n_stored', 'n_source', 'n_matched', 'n_whole'])) %}
{% endmacro %}
