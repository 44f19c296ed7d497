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

    {% set renamed, swapped = ranking_metrics._days_with_new_ids(counts) %}
    {% set losses = {'dropped': {}, 'merged': [], 'frozen': []} %}
    {% for day, count in short.items() %}
        {% set has_as_many, previous = count.n_source >= count.n_stored, counts[before[day]] if day in before else none %}
        {% set is_past_expiry = previous and ranking_metrics._is_past_expiry(day, count, before[day], previous) %}
        {# A ranker's own log can expire sooner than the others'. #}
        {% set is_retracted = is_past_expiry and day in replacing and not previous.n_expired_rankers %}
        {# New ids on several days are no chance, and then the count shows that nothing has expired. #}
        {% set has_new_ids = day in renamed + swapped and (renamed + swapped) | unique | list | length > 1 %}
        {# After an outage, the stored morning can be gone while the rest of its day has come. #}
        {% set is_rest_of_day = renamed == [day] and previous and not previous.n_source and count.n_source != count.n_stored %}
        {% if is_retracted or (has_as_many and (is_past_expiry or has_new_ids)) %}
            {% do losses.dropped.update({day: count.n_stored - count.n_matched} if count.n_matched < count.n_stored else {}) %}
        {% elif renamed and not count.n_matched and not is_rest_of_day %}
            {% do losses.frozen.append(day) %}
        {% else %}
            {% do losses.merged.append(day) %}
        {% endif %}
    {% endfor %}
    {% do return(losses) %}
{% endmacro %}


{# A few lists of the day before show nothing: late rows can outlive their day, and a stray row can have any date. #}
{% macro _is_past_expiry(day, count, day_before, previous) %}
    {% set is_near = day_before >= (ranking_metrics._add_days(day, -31) or '') %}
    {% do return(is_near and 4 * previous.n_source >= [previous.n_stored, count.n_stored, count.n_source] | max) %}
{% endmacro %}


{#
    The days on which the source has more than a few lists and none with the id of a stored one, and those on which
    exactly as many ids are new as are gone, as when one ranker was given another name.
#}
{% macro _days_with_new_ids(counts) %}
    {% set renamed, swapped = [], [] %}
    {% for day, count in counts.items() %}
        {% do renamed.extend([day] if not count.n_matched and 4 * count.n_source >= count.n_stored else []) %}
        {% do swapped.extend([day] if count.n_source == count.n_stored and count.n_stored - count.n_matched >= 5 else []) %}
    {% endfor %}
    {% do return((renamed, swapped)) %}
{% endmacro %}


{#
    For each of the given days that is stored: `n_stored` lists, `n_source` lists, `n_matched` in both, `n_whole` that lack
    no result, and `n_expired_rankers` that have under a quarter of their lists left.
#}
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
    select list_day, list_ranker, max(in_source) as is_logged, 1 - min(in_source) as is_stored, sum(surplus) as n_gained
    from rm_list_copies
    group by list_day, list_ranker, id_text
{% endcall %},

{% call ranking_metrics._cte('rm_ranker_counts', 'A day and a ranker, with the numbers of its lists.', 'rescanned') %}
    select list_day, sum(is_stored) as stored_lists, sum(is_logged) as source_lists, sum(is_stored * is_logged) as matched_lists,
        sum(case when n_gained >= 0 then is_stored * is_logged else 0 end) as whole_lists
    from rm_list_places
    group by list_day, list_ranker
{% endcall %}

select list_day, sum(stored_lists) as n_stored, sum(source_lists) as n_source, sum(matched_lists) as n_matched, sum(whole_lists) as n_whole,
    count(case when 4 * source_lists < stored_lists then 1 end) as n_expired_rankers
from rm_ranker_counts
group by list_day
    {% endset %}
    {% do return(ranking_metrics._by_day(ranking_metrics._with([select]), ['n_stored', 'n_source', 'n_matched', 'n_whole', 'n_expired_rankers'])) %}
{% endmacro %}
