{% macro movers_model(query_daily, surface=none) %}
    {% if not ranking_metrics._is_configured(surface, also_needs='baseline') %}
        {% do return(config(enabled=false)) %}
    {% endif %}
    {% do ranking_metrics._configure_table() %}
    {% set plan = ranking_metrics._model_plan(surface, reads_inputs=false) %}
    {% set study = ranking_metrics._as_comparison(ranking_metrics._model_study(plan), ranking_metrics._setting('baseline', surface), 'paired') %}
    {% set limit = ranking_metrics._whole_setting('movers_limit', surface, 1, 100000) %}
    {% set window = ranking_metrics._window(query_daily, surface) %}
    {% if not execute %}
        {% do return(ranking_metrics._unrendered()) %}
    {% endif %}
    {% do return(ranking_metrics._over_window(plan, query_daily, window, [ranking_metrics._mover_ctes(study, 'rm_stored', limit)], 'rm_movers')) %}
{% endmacro %}


{#
    From the scores to rm_movers. Keys are ordered by what they add to the paired delta, so a small loss on a busy key
    outranks a large one on a rare key.
#}
{% macro _mover_ctes(study, scores, limit, runs_from=none) %}
    {%- set sql, of_measure, cell = study.sql, ranking_metrics._of_measure, ranking_metrics._each('pairs.{0}', study.cell) %}
{{ ranking_metrics._side_ctes(study, scores, runs_from) | trim }},

{{ ranking_metrics._unit_sum_ctes(study) | trim }},

{{ ranking_metrics._pair_ctes(study) | trim }},

{% call ranking_metrics._cte('rm_key_deltas', "A ranker, a group, a metric and a query key: both sides' means, and what the key adds to the delta.") %}
    select
        {{ ranking_metrics._lines(cell) }},
        measures.n as measure,
        pairs.unit as query_key,
        {{ of_measure(study, 'pairs.base_mean_{m}') }} as baseline_value,
        {{ of_measure(study, 'pairs.mean_{m}') }} as value,
        {{ of_measure(study, 'pairs.traffic_{m}') }} as traffic,
        {{ of_measure(study, 'pairs.sum_{m}') }}
        / nullif(sum({{ of_measure(study, 'pairs.weight_{m}') }}) over (partition by {{ cell | join(', ') }}, measures.n), 0) as contribution
    from rm_pairs as pairs
    cross join {{ ranking_metrics._measure_numbers(study) }}
{% endcall %},

{# Rounded, so that equal contributions are ordered by key and not by the order of additions. -#}
{% call ranking_metrics._cte('rm_placed_keys', 'A key that moved, with its place among those that moved the same way.') %}
    select
        rm_key_deltas.*,
        row_number() over (
            partition by {{ study.cell | join(', ') }}, measure, contribution > 0
            order by floor(abs(contribution) * 1e14 + 0.5) desc, {{ sql.bytewise.format(sql.text.format('query_key')) }}
        ) as place
    from rm_key_deltas
    where contribution <> 0
{% endcall %},

{% call ranking_metrics._cte('rm_movers', 'One of the keys that gained or lost most.') %}
    select
        {{ sql.text.format(ranking_metrics._text(study.baseline)) }} as baseline,
        {{ ranking_metrics._lines(ranking_metrics._subject_columns(study)) }},
        case when {{ ranking_metrics._gain(study, 'contribution') }} > 0 then 'gain' else 'loss' end as direction,
        {{ ranking_metrics._lines(['place', 'query_key', 'baseline_value', 'value', 'value - baseline_value as delta', 'traffic', 'contribution']) }}
    from rm_placed_keys as found
    where place <= {{ limit }}
{% endcall %}
{% endmacro %}
