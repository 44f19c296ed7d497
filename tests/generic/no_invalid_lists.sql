{% test no_invalid_lists(model, surface=none) %}
    {%- do ranking_metrics._configure_input_test(surface) %}
    {%- if not execute %}
        {%- do return(ranking_metrics._unrendered()) %}
    {%- endif %}
select
    query_date,
    ranker,
    query_id,
    problem
from {{ model }}
where status = 'invalid' and {{ ranking_metrics._in_ranges('query_date', [(ranking_metrics._day_setting('tests_since', surface), none)]) }}
{% endtest %}
