{#
    The worked example of an experiment, as selects for _wrong_answers. Of 52 users, 48 search on a day before it and on up to two
    of its own. The scores are made up by arithmetic: Trino would score real lists again at each read, and run out of stages.
#}
{% macro _example_users() %}
    {% set sql = ranking_metrics._dialect() %}
    {% set gains = 'mod(n, 2) * case when n > 48 then 1 else 0 end' %}
    {% set lists %}
select
    {{ sql.date.format("case when n <= 48 then '2026-03-01' when n <= 96 then '2026-03-02' else '2026-03-08' end") }} as query_date,
    {{ sql.text.format('mod(n, 48)') }} as unit,
    {{ sql.text.format("'(none)'") }} as ranker,
    n as query_id,
    n as query_key,
    {{ sql.double.format(1) }} as weight,
    {{ sql.text.format("'scored'") }} as status,
    {{ sql.double.format('mod(mod(n, 48) * 7, 10) + mod(n * n, 7) + 3 * ' ~ gains) }} / 20 as ndcg,
    {{ sql.double.format('mod(mod(n, 48) * 3, 11) + mod(n * n, 5) + 6 * ' ~ gains) }} as revenue
from {{ ranking_metrics._integers(144, 'lists') }}
where mod(n, 11) > 0
    {% endset %}
    {% set assignments %}
select
    n - 1 as unit,
    case when mod(n, 2) = 0 then 'new' else 'old' end as arm,
    {{ sql.date.format("case when n <= 10 then '2026-03-08' else '2026-03-02' end") }} as assigned_at
from {{ ranking_metrics._integers(52, 'users') }}
    {% endset %}
    {% do return({'dated_scores': lists, 'assigned_users': assignments}) %}
{% endmacro %}


{% macro _example_experiment_metrics() %}
    {% do return(ranking_metrics._metrics(['ndcg'], measures=ranking_metrics._planned_measures({'revenue': {'total': true}}))) %}
{% endmacro %}


{# The same, with the CTE `result` of those that `ctes_of` writes. #}
{% macro _example_experiment(ctes_of, result) %}
    {% set selects = ranking_metrics._example_users() %}
    {% if not execute %}
        {% do return(selects) %}
    {% endif %}
    {% set plan = {'metrics': ranking_metrics._example_experiment_metrics(), 'segments': {}, 'roles': ['unit'], 'surface': 'self_test'} %}
    {% set defined = ranking_metrics._experiment(plan, 'example', {
        'baseline': 'old', 'arms': ['new'], 'start': '2026-03-02', 'end': '2026-03-08', 'split': {'old': 2, 'new': 3},
        'metric': 'revenue', 'guardrails': {'ndcg': 0.01}, 'assignments': 'assigned_users',
    }) %}
    {% set experiments = [dict(
        defined, state='ended', assigned_in='assigned_users', past_from='2026-03-01', first_day=defined.start, last_day=defined.end, newest_day=defined.end
    )] %}
    {% set ctes = ranking_metrics._arm_ctes(plan, experiments, 'rm_experiment_rows as (select * from dated_scores)')
        + [ranking_metrics._guardrails_cte(experiments)] + ctes_of(plan, experiments) %}
    {% do return(dict(selects, answered=ranking_metrics._statement(ctes, 'select * from ' ~ result))) %}
{% endmacro %}
