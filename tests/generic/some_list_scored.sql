{# Searches with no results do not count: with positions from 0, they are the only valid lists. Every data test takes `surface`. #}
{% test some_list_scored(model, surface=none) %}
    {%- if not execute %}
        {%- do return(ranking_metrics._unrendered()) %}
    {%- endif %}
with

{% call ranking_metrics._cte('rm_first_scored_list', 'The first list that was scored, if there is one.') %}
    select 1 as is_scored
    from {{ model }}
    where status in ('scored', 'no_relevant')
    limit 1
{% endcall %},

{% call ranking_metrics._cte('rm_scored_count', 'One row, which says whether there is.') %}
    select count(*) as n_scored
    from rm_first_scored_list
{% endcall %}

select {{ ranking_metrics._text('No list could be scored: the source has no dated rows, or every list is invalid, unjudged or empty. See status and problem.') }} as problem
from rm_scored_count
where {{ '1 = 0' if ranking_metrics._sees_partial_input() else 'n_scored = 0' }}
{% endtest %}
