{#
    Judgments have no timestamps, so changes are found by digest. Each stored list has the digest of its key's labels,
    and each stored day that of all the labels that applied to it. The day's digest settles most runs without reading a list.
#}

{% macro _day_digests_cte(plan) %}
    {%- set is_dated = 'query_date' in plan.label_keys %}
{% call ranking_metrics._cte('rm_day_digests', ('A day' if is_dated else 'All days') ~ ': the digest and the number of the labels that apply.') %}
    select
        {%- if is_dated %}
        query_date,
        {%- endif %}
        {{ ranking_metrics._fold_digest('digest', 'digest') }} as digest,
        {{ plan.sql.integer.format('coalesce(sum(n_labels), 0)') }} as n_labels
    from rm_known
    {%- if is_dated %}
    group by query_date
    {%- endif %}
{% endcall %}
{% endmacro %}


{# Joins stored lists to rm_known. As text, since a key may have been stored in another type. #}
{% macro _on_stored_key(plan, lists='stored') %}
    {% set form = plan.sql.id_text if 'query_key' in plan.text_ids else plan.sql.text %}
    {% do return(
        form.format(lists ~ '.query_key') ~ ' = ' ~ plan.sql.text.format('known.query_key')
        ~ (' and ' ~ lists ~ '.query_date = known.query_date' if 'query_date' in plan.label_keys else '')
    ) %}
{% endmacro %}


{% macro _all_judgment_ctes(plan) %}
    {% set filter = ranking_metrics._is_dated(plan.judgment_roles) if 'query_date' in plan.label_keys else none %}
    {% do return(ranking_metrics._judgment_ctes(dict(plan, judgment_filter=filter))) %}
{% endmacro %}


{# The judgments as they are now: a `digest` and `n_labels`, which dated ones have for each of their `days`. #}
{% macro _current_labels(plan) %}
    {% set ctes = [ranking_metrics._all_judgment_ctes(plan), ranking_metrics._day_digests_cte(plan)] %}
    {% if 'query_date' in plan.label_keys %}
        {% set days = ranking_metrics._by_day(ranking_metrics._with(ctes) ~ '\nselect query_date, digest, n_labels from rm_day_digests', ['digest', 'n_labels']) %}
        {% do return({'is_dated': true, 'is_empty': not days, 'days': days}) %}
    {% endif %}
    {% set row = run_query(ranking_metrics._statement(ctes, 'select digest, n_labels from rm_day_digests')).rows[0] %}
    {% do return({'is_dated': false, 'is_empty': row[0] is none, 'digest': row[0], 'n_labels': row[1]}) %}
{% endmacro %}


{# The stored days with a list whose key's labels changed. #}
{% macro _relabelled_days(plan, stored, labels) %}
    {% set suspects = [] %}
    {% if labels and labels.is_dated %}
        {% for day, state in stored.days.items() if day in labels.days and state['_day_judgments'] != labels.days[day].digest %}
            {% do suspects.append(day) %}
        {% endfor %}
    {% elif labels and labels.digest != stored.last_run.states[0]['_day_judgments'] %}
        {# The last run dealt with every day, also those that it found no need to write. #}
        {% do suspects.extend(stored.days) %}
    {% endif %}

    {# In that population every judged key has a list on every day, so any change touches one. #}
    {% if not suspects or plan.options.population == 'judgments' %}
        {% do return(suspects) %}
    {% endif %}
    {% set select %}
{{ ranking_metrics._with([ranking_metrics._all_judgment_ctes(plan)]) }}

select distinct lists.query_date
from {{ stored.relation }} as lists
left join rm_known as known on {{ ranking_metrics._on_stored_key(plan, 'lists') }}
where
    {{ ranking_metrics._in_days('lists.query_date', suspects) }}
    and coalesce(lists._key_judgments, -1) <> coalesce(known.digest, -1)
    {% endset %}
    {% do return(ranking_metrics._by_day(select) | list) %}
{% endmacro %}


{# The private columns that describe a day's judgments. If labels changed after the days were chosen, -1 matches no digest and the next run looks again. #}
{% macro _label_stamps(plan, due) %}
    {% if not plan.has_judgments %}
        {% set nothing = plan.sql.integer.format('null') %}
        {% do return({'_day_judgments': nothing, '_n_labels': nothing}) %}
    {% endif %}
    {% do return({
        '_day_judgments': 'digests.digest' if due.labels_seen is none
            else 'case when coalesce(digests.digest, 0) = ' ~ due.labels_seen ~ ' then digests.digest else -1 end',
        '_n_labels': 'digests.n_labels',
    }) %}
{% endmacro %}
