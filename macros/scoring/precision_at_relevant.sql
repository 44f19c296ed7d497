{% macro precision_at_relevant(results, k=10, columns=none, judgments=none, judgment_columns=none, segments=none) %}
    {% set plan = ranking_metrics._ranked_plan(results, k, columns, judgments, judgment_columns, segments, kwargs) %}
    {% if not execute %}
        {% do return(ranking_metrics._unrendered()) %}
    {% endif %}
    {% set term = ranking_metrics._sum_definitions(plan).precision_sum.term %}
    {% set select %}
select
    rm_ranked_slots.*,
    {{ term.format(rank='rank', relevant_so_far='relevant_so_far') }} as precision_at_rank
from rm_ranked_slots
where is_relevant
    {% endset %}
    {% do return(ranking_metrics._statement(ranking_metrics._ranked_ctes(plan), select)) %}
{% endmacro %}
