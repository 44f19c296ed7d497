{% macro ap_per_query(results, k=10, denominator='relevant', columns=none, judgments=none, judgment_columns=none, segments=none) %}
    {% set families = {'relevant': 'ap', 'capped': 'ap_capped', 'hits': 'ap_hits'} %}
    {% set family = families[ranking_metrics._one_of('denominator', denominator, families | list)] %}
    {% set metric = family ~ '@' ~ ranking_metrics._cutoff('k', k) %}
    {% set plan = ranking_metrics._plan(results, [metric], columns, judgments, judgment_columns, segments, kwargs) %}
    {% do return(ranking_metrics._select_scores(dict(plan, metrics=[dict(plan.metrics[0], column=family)]))) %}
{% endmacro %}
