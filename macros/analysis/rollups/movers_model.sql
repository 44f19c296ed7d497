{% macro movers_model(query_daily, surface=none) %}
    {% if not ranking_metrics._is_configured(surface, also_needs='baseline') %}
        {% do return(config(enabled=false)) %}
    {% endif %}
    {% do ranking_metrics._configure_table() %}
    {% set plan = ranking_metrics._model_plan(surface, reads_inputs=false) %}
    {% set study = ranking_metrics._as_comparison(
        ranking_metrics._model_study(plan, 'rm_compared', []), ranking_metrics._setting('baseline', surface), 'paired'
    ) %}
    {% set limit = ranking_metrics._whole_setting('movers_limit', surface, 1, 100000) %}
    {% set window = ranking_metrics._window(query_daily, surface) %}
    {% if not execute %}
        {% do return(ranking_metrics._unrendered()) %}
    {% endif %}
    {% set ctes = ['rm_compared as (\n    select * from rm_stored\n)']
        + ranking_metrics._compared_unit_ctes(study, 'rm_stored', by_day=false)
        + [ranking_metrics._metrics_cte(study), ranking_metrics._mover_ctes(study, limit)] %}
    {% do return(ranking_metrics._over_window(plan, query_daily, window, ctes, 'rm_movers')) %}
{% endmacro %}


{# Keys are ordered by what they add to the paired delta, so a small loss on a busy key outranks a large one on a rare key. #}
{% macro _mover_ctes(study, limit) %}
    {%- set sql, of_metric = study.sql, ranking_metrics._of_metric %}
    {%- set columns = study.metrics | map(attribute='column') | list %}
rm_pair_totals as (
    select
        {{ ranking_metrics._lines(['ranker'] + ranking_metrics._each('sum({0}_pair_weight) as {0}_all_pairs', columns)) }}
    from rm_key_means
    group by ranker
),

rm_key_deltas as (
    select
        pairs.ranker,
        metrics.metric,
        metrics.metric_label,
        pairs.unit as query_key,
        {{ of_metric(study, 'pairs.base_{0}_key_mean') }} as baseline_value,
        {{ of_metric(study, 'pairs.{0}_key_mean') }} as value,
        {{ of_metric(study, 'pairs.{0}_traffic') }} as traffic,
        {{ of_metric(study, 'pairs.{0}_pair_weight / nullif(totals.{0}_all_pairs, 0)') }} as key_share
    from rm_key_means as pairs
    inner join rm_pair_totals as totals on pairs.ranker = totals.ranker
    cross join rm_metrics as metrics
),

rm_moved_keys as (
    select
        rm_key_deltas.*,
        value - baseline_value as delta,
        (value - baseline_value) * key_share as contribution,
        case when value > baseline_value then 'gain' else 'loss' end as direction
    from rm_key_deltas
    where key_share > 0 and abs(value - baseline_value) >= {{ ranking_metrics._rounding_noise() }}
),

{# Rounded, so that equal contributions are ordered by key and not by the order of additions. -#}
rm_placed_keys as (
    select
        rm_moved_keys.*,
        row_number() over (
            partition by ranker, metric, direction
            order by floor(abs(contribution) * 1e14 + 0.5) desc, {{ sql.bytewise.format(sql.text.format('query_key')) }}
        ) as place
    from rm_moved_keys
),

rm_movers as (
    select
        {{ sql.text.format(ranking_metrics._text(study.baseline)) }} as baseline,
        {{ ranking_metrics._lines([
            'ranker', 'metric', 'metric_label', 'direction', 'place', 'query_key', 'baseline_value', 'value', 'delta', 'traffic', 'contribution'
        ]) }}
    from rm_placed_keys
    where place <= {{ limit }}
)
{% endmacro %}
