{# What the lists showed of the catalogue: by item for coverage and Gini, and by list for novelty and diversity. #}
{% macro _impression_ctes(plan) %}
    {%- set sql, roles, lines = plan.sql, plan.item_roles, ranking_metrics._lines %}
    {%- set list_keys = (plan.cell + plan.list_keys) | unique | list %}
    {%- set popularity = sql.given_double.format(roles.popularity) if 'popularity' in roles else sql.double.format('null') %}
{% call ranking_metrics._cte('rm_items', 'An item of the catalogue.') %}
    select
        item_key,
        max(popularity) as popularity,
        max(category) as category
    from (
        select
            {{ plan.item_form.format(roles.doc_id) }} as item_key,
            {{ popularity }} as popularity,
            {{ sql.text.format(roles.get('category', 'null')) }} as category
        from {{ plan.catalogue }}
    ) as listed
    where item_key is not null
    group by item_key
{% endcall %},

{% call ranking_metrics._cte('rm_impression_rows', 'An item of the catalogue in the top k of a valid list.', 'long') %}
    select distinct
        {{ lines(ranking_metrics._each('slots.{0}', list_keys)) }},
        items.item_key,
        items.category,
        case when items.popularity > 0 then -ln(items.popularity) / ln({{ sql.double.format(2) }}) end as surprise
    from rm_ranked_slots as slots
    inner join rm_items as items on {{ plan.item_form.format('slots.doc_id') }} = items.item_key
{% endcall %},

{% call ranking_metrics._cte('rm_shown_items', 'An item that a ranker showed in a group, placed from the most shown down.') %}
    select
        {{ lines(plan.cell) }},
        {{ sql.double.format('count(*)') }} as impressions,
        row_number() over (partition by {{ plan.cell | join(', ') }} order by count(*) desc) as place
    from rm_impression_rows
    group by {{ (plan.cell + ['item_key']) | join(', ') }}
{% endcall %},

{% call ranking_metrics._cte('rm_item_sums', 'A ranker and a group: how many items it showed, and how evenly.') %}
    select
        {{ lines(plan.cell) }},
        count(*) as n_shown_items,
        sum(impressions * (2 * place - 1)) / sum(impressions) as spread
    from rm_shown_items
    group by {{ plan.cell | join(', ') }}
{% endcall %}
    {%- if 'popularity' in roles or 'category' in roles %},

{% call ranking_metrics._cte('rm_category_rows', 'A category in a list.', 'long') %}
    select
        {{ lines(list_keys) }},
        sum(surprise) as surprise,
        count(surprise) as n_with_popularity,
        {{ sql.double.format('count(category)') }} as n_alike
    from rm_impression_rows
    group by {{ (list_keys + ['category']) | join(', ') }}
{% endcall %},

{% call ranking_metrics._cte('rm_list_variety_rows', 'A list: its novelty and its diversity.', 'long') %}
    select
        {{ lines(plan.cell) }},
        sum(surprise) / nullif(sum(n_with_popularity), 0) as novelty,
        1 - sum(n_alike * (n_alike - 1)) / nullif(sum(n_alike) * (sum(n_alike) - 1), 0) as diversity
    from rm_category_rows
    group by {{ list_keys | join(', ') }}
{% endcall %},

{% call ranking_metrics._cte('rm_list_means', 'A ranker and a group: the means of those.') %}
    select
        {{ lines(plan.cell) }},
        avg(novelty) as novelty,
        avg(diversity) as diversity
    from rm_list_variety_rows
    group by {{ plan.cell | join(', ') }}
{% endcall %}
    {%- endif %}
{% endmacro %}
