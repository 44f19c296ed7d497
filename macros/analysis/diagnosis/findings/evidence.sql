{# The CTEs that findings read, in order. `wanted` names those that some finding needs, and nothing else is computed. They follow `sample`. #}
{% macro _evidence_ctes(plan, query_daily, window, wanted, sample) %}
    {% set telling = ranking_metrics._telling_metrics(plan) %}
    {% set stored_coverage = 'rm_ranker_coverage' in wanted and ranking_metrics._stores_coverage(plan) %}
    {% set averaged = [telling.first, telling.ap, telling.judged if stored_coverage] | select | unique(attribute='name') | list %}
    {% set stored_columns = ranking_metrics._describe(query_daily) if ranking_metrics._can_inspect(query_daily) else {} %}
    {% do return([
        ranking_metrics._tally_ctes(plan, telling.deepest, by_ranker='rm_ranker_tallies' in wanted),
        ranking_metrics._means_cte(plan, 'rm_ranker_means', 'A ranker, with its means and its units.', averaged, 'rm_stored')
            if 'rm_ranker_means' in wanted or stored_coverage else '',
        ranking_metrics._volume_ctes(window, plan.surface) if 'rm_compared_volumes' in wanted else '',
        ranking_metrics._pairing_cte(plan, telling.first) if 'rm_ranker_pairing' in wanted else '',
        ranking_metrics._match_ctes() if 'rm_ranker_matches' in wanted else '',
        ranking_metrics._answer_ctes(plan) if 'rm_ranker_answers' in wanted else '',
        ranking_metrics._coverage_ctes(plan, telling.judged) if 'rm_ranker_coverage' in wanted else '',
        ranking_metrics._stored_apart('rm_widest_tie_gaps', [ranking_metrics._tie_ctes(plan, telling.quality)], [sample])
            if 'rm_widest_tie_gaps' in wanted else '',
        ranking_metrics._repeated_judgment_cte(plan) if 'rm_repeated_judgments' in wanted else '',
        ranking_metrics._lacking_column_ctes(plan, query_daily, window, stored_columns) if 'rm_lacking_columns' in wanted else '',
        ranking_metrics._experiment_health_ctes(plan, query_daily, window) if 'rm_experiment_health' in wanted else '',
    ]) %}
{% endmacro %}


{#
    A CTE with steps of its own, so that the stages of scoring and statistics can be used more than once in a statement.
    Their names must not be used outside it: Spark refuses to shadow one.
#}
{% macro _nested_cte(name, about, ctes, select) %}
{%- call ranking_metrics._cte(name, about) %}
{{ ranking_metrics._with(ctes) ~ '\n\n' if ctes }}{{ select | trim }}
{% endcall -%}
{% endmacro %}
