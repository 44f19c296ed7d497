{#
    The one way from results to rm_scores, which has a row for each list. Each stage is a file of stages/.

    The placed rows are read for two things. All of them are tallied by list, for the checks. The few whose label can matter become
    documents, over which the sums are taken. If each row is a document and no sum needs a window, the tally takes the sums too
    (`one_pass`), and the log is read once.
#}
{% macro _scoring_ctes(plan) %}
    {% do return(
        [
            ranking_metrics._rows_cte(plan),
            ranking_metrics._judgment_ctes(plan) if plan.has_judgments else '',
        ]
        + ranking_metrics._placing_ctes(plan)
        + [
            ranking_metrics._list_ctes(plan),
            ranking_metrics._clash_ctes(plan) if 'doc_id' in plan.roles else '',
            ranking_metrics._document_ctes(plan) if not plan.one_pass else '',
            ranking_metrics._sums_ctes(plan) if not plan.one_pass else '',
            ranking_metrics._own_measures_cte(plan) if ranking_metrics._own_measures(plan.metrics) else '',
            ranking_metrics._totals_ctes(plan),
            ranking_metrics._score_ctes(plan),
        ]
    ) %}
{% endmacro %}


{% macro _select_scores(plan) %}
    {% if not execute %}
        {% do return(ranking_metrics._unrendered()) %}
    {% endif %}
    {% do return(ranking_metrics._statement(ranking_metrics._scoring_ctes(ranking_metrics._prepare(plan)), 'select * from rm_scores')) %}
{% endmacro %}
