{% macro summarize(scores, metrics=none, group_by=[], average_over='list', resamples=1000, confidence=0.95, seed=0, measures=none) %}
    {% set study = ranking_metrics._call_study(scores, metrics, measures, group_by, average_over, resamples, confidence, seed, kwargs) %}
    {% if not execute %}
        {% do return(ranking_metrics._unrendered()) %}
    {% endif %}
    {% set study = ranking_metrics._with_list_units(study, scores) %}
    {% do return(ranking_metrics._statement(ranking_metrics._summary_ctes(study, scores), 'select * from rm_summary')) %}
{% endmacro %}


{# From the scores to rm_summary. For the stored days, `with_sums` adds the numerator and denominator of each mean. #}
{% macro _summary_ctes(study, scores, with_sums=false) %}
    {% set statuses = ['no_relevant', 'no_results', 'unjudged', 'invalid'] %}
    {% set counts = dict(zip(ranking_metrics._each('n_{0}', statuses), ranking_metrics._each("status = '{0}'", statuses))) %}
    {% set summary %}
{% call ranking_metrics._cte('rm_summary', 'A ranker, a group and a metric: the mean and its interval.') %}
    select
        {{ ranking_metrics._lines(ranking_metrics._subject_columns(study) + ([] if with_sums else ranking_metrics._direction_column(study))) }},
        found.estimate as value,
        found.ci_low,
        found.ci_high,
        {{ study.sql.integer.format('found.n_values') }} as n_queries
        {%- for name in ['n_units'] + counts | list %},
        {{ study.sql.integer.format('found.' ~ name) }} as {{ name }}
        {%- endfor %}
        {%- if with_sums %},
        found.total as value_sum,
        found.total_weight as weight_sum
        {%- endif %}
    from rm_intervals as found
{% endcall %}
    {% endset %}
    {% do return([ranking_metrics._list_rows_cte(study, scores)] + ranking_metrics._inference_ctes(dict(study, counts=counts)) + [summary]) %}
{% endmacro %}
