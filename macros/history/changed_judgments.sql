{#
    Judgments have no timestamps, so changes are found by digest. Each stored list has the digest of its key's labels,
    and each stored day that of all the labels that applied to it. The day's digest settles most runs without reading a list.
#}

{# An aggregate over rm_labels. Sums do not depend on the order of the rows. #}
{% macro _label_digest(plan) %}
    {% set text = plan.sql.text %}
    {% set md5 = dbt.hash(dbt.concat([text.format('query_key'), "'|'", text.format('doc_id'), "'|'", text.format('grade')])) | trim %}
    {% do return(ranking_metrics._fold_digest(ranking_metrics._hash_integer(md5, 1), ranking_metrics._hash_integer(md5, 8))) %}
{% endmacro %}


{# Sums modulo two primes below 2^28, in one integer. #}
{% macro _fold_digest(first, second) %}
    {% do return(ranking_metrics._dialect().integer.format(
        'mod(sum(mod({0}, {2})), {2}) * {3} + mod(sum(mod({1}, {3})), {3})'.format(first, second, 268435399, 268435367)
    )) %}
{% endmacro %}


{# rm_day_digests: a row for each day with dated judgments, or one row for all days. #}
{% macro _day_digests_cte(plan) %}
rm_day_digests as (
    select
        {%- if 'query_date' in plan.label_keys %}
        query_date,
        {%- endif %}
        {{ ranking_metrics._fold_digest('digest', 'digest') }} as digest
    from rm_known
    {%- if 'query_date' in plan.label_keys %}
    group by query_date
    {%- endif %}
)
{% endmacro %}


{# Joins stored lists to rm_known. As text, since a key may have been stored in another type. #}
{% macro _on_stored_key(plan) %}
    {% do return(
        plan.sql.text.format('stored.query_key') ~ ' = ' ~ plan.sql.text.format('known.query_key')
        ~ (' and stored.query_date = known.query_date' if 'query_date' in plan.label_keys else '')
    ) %}
{% endmacro %}


{#
    `changed`: the stored days with a list whose key's labels changed.
    `expired`: the stored days that had dated judgments and now have none, which is expiry and not a change.
    `digest`: that of undated judgments.
#}
{% macro _judgment_changes(plan, stored, last_run) %}
    {% set is_dated = 'query_date' in plan.label_keys %}
    {% set ctes = [
        ranking_metrics._judgment_ctes(dict(plan, judgment_filter=ranking_metrics._is_dated(plan.judgment_roles) if is_dated else none)),
        ranking_metrics._day_digests_cte(plan),
    ] %}
    {% set suspects, expired = [], [] %}
    {% set changes = {'changed': suspects, 'expired': expired} %}
    {% if is_dated %}
        {% set current = ranking_metrics._by_day(ranking_metrics._with(ctes) ~ '\nselect query_date, digest from rm_day_digests', ['digest']) %}
        {% for day, state in stored.items() if state['_day_judgments'] != current.get(day, {}).get('digest') %}
            {% do (suspects if day in current else expired).append(day) %}
        {% endfor %}
    {% else %}
        {% set digest = run_query(ranking_metrics._statement(ctes, 'select digest from rm_day_digests')).rows[0][0] %}
        {% do changes.update({'digest': digest or 0}) %}
        {# The last run dealt with every day, also those that it found no need to write. #}
        {% do suspects.extend(stored if digest != last_run['_day_judgments'] else []) %}
    {% endif %}

    {# In that population every judged key has a list on every day, so any change touches one. #}
    {% if not suspects or plan.options.population == 'judgments' %}
        {% do return(changes) %}
    {% endif %}
    {% set select %}
{{ ranking_metrics._with(ctes[:1]) }}

select distinct stored.query_date
from {{ this }} as stored
left join rm_known as known on {{ ranking_metrics._on_stored_key(plan) }}
where
    {{ ranking_metrics._in_days('stored.query_date', suspects) }}
    and coalesce(stored._key_judgments, -1) <> coalesce(known.digest, -1)
    {% endset %}
    {% do return(dict(changes, changed=ranking_metrics._by_day(select) | list)) %}
{% endmacro %}


{# The value of _day_judgments. If labels changed after the days were chosen, -1 matches no digest and the next run looks again. #}
{% macro _day_judgments(plan, labels_seen) %}
    {% if not plan.has_judgments %}
        {% do return(plan.sql.integer.format('null')) %}
    {% endif %}
    {% do return(
        'digests.digest' if labels_seen is none
        else 'case when coalesce(digests.digest, 0) = ' ~ labels_seen ~ ' then digests.digest else -1 end'
    ) %}
{% endmacro %}
