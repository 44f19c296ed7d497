{#
    What an experiment of some weeks could detect. The newest weeks of the scores are split at random and put through the
    experiment's own SQL, so the answer allows for returning users, the cap and the adjustment as a real one would.
#}
{% macro plan_experiment(scores, metrics=none, measures=none, weeks=[1, 2, 4], share=0.5, confidence=0.95) %}
    {% do ranking_metrics._known_names('argument', kwargs, ['metrics', 'measures', 'weeks', 'share', 'confidence']) %}
    {% do ranking_metrics._relation('scores', scores) %}
    {% set metrics, lengths = ranking_metrics._metrics(metrics, measures=ranking_metrics._planned_measures(measures)), [] %}
    {% for length in ranking_metrics._as_list(weeks) or [none] %}
        {% do lengths.append(ranking_metrics._whole_number('an entry of weeks', length, 1, 104)) %}
    {% endfor %}
    {% set share, confidence = ranking_metrics._number('share', share, 0, 1), ranking_metrics._number('confidence', confidence, 0, 1) %}
    {% if not execute %}
        {% do return(ranking_metrics._unrendered()) %}
    {% endif %}
    {% set days = ranking_metrics._planning_days(scores, metrics) %}
    {# A recommender's unit is also its query key, so there the scores cannot show that one is mapped. #}
    {% set is_mapped = 'ranking_metrics__query_daily' in scores | string and (ranking_metrics._setting('columns', none) or {}).get('unit') %}
    {% set has_units = is_mapped or days.values() | selectattr('n_with_unit') | list | length > 0 %}
    {% do return(ranking_metrics._select_plan(scores, metrics, lengths | unique | list, share, confidence, days | sort, has_units)) %}
{% endmacro %}


{# Whether a measure is a total decides how it is compared, so it is never guessed. #}
{% macro _planned_measures(given) %}
    {% set defined, measures = ranking_metrics._setting('measures', none) or {}, [] %}
    {% for name in (given if given is mapping else ranking_metrics._names('measures', given or [])) %}
        {% set entry = (given[name] if given is mapping else none) or defined.get(name) or {} %}
        {% set measure = ranking_metrics._own_measure(name, entry) %}
        {% if entry.get('total') is none and not entry.get('sql') %}
            {% do ranking_metrics._fail(
                "plan_experiment must know whether the measure '" ~ name ~ "' is a total. Write measures={'" ~ name ~ "': {'total': true}}, or false."
            ) %}
        {% endif %}
        {% set total = ranking_metrics._is_total(entry.sql) if entry.get('total') is none else entry.total %}
        {% do measures.append(dict(measure, total=ranking_metrics._one_of("total of the measure '" ~ name ~ "'", total, [true, false]))) %}
    {% endfor %}
    {% do return(measures) %}
{% endmacro %}


{# The days of the scores that are over. Where no unit was mapped, the query key stands in its column. #}
{% macro _planning_days(scores, metrics) %}
    {% if (scores is string and '.' not in scores) or (scores is not string and scores.is_cte) %}
        {% do ranking_metrics._refuse('scores', scores | string, 'a table or a view, since plan_experiment looks up its days first') %}
    {% endif %}
    {% set groups = {'query_date': 'query_date', 'query_id': 'query_id'} %}
    {% if ranking_metrics._inspect_scores({'measures': metrics, 'groups': groups}, scores) is none %}
        {% do return({}) %}
    {% endif %}
    {% set text = ranking_metrics._dialect().text %}
    {% do return(ranking_metrics._by_day(
        'select query_date, count(case when ' ~ text.format('unit') ~ ' <> ' ~ text.format('query_key') ~ ' then 1 end) as n_with_unit from ' ~ scores
        ~ ' where ' ~ ranking_metrics._in_ranges('query_date', [(none, ranking_metrics._add_days(ranking_metrics._today(), -1))]) ~ ' group by query_date',
        ['n_with_unit']
    )) %}
{% endmacro %}


{# A length that reaches back before the first day has a row without figures. #}
{% macro _select_plan(scores, metrics, lengths, share, confidence, days, has_units) %}
    {% set plan = {'metrics': metrics, 'segments': {}, 'roles': ['ranker'] + (['unit'] if has_units else []), 'surface': none} %}
    {% set last, trials = days[-1] if days else ranking_metrics._today(), [] %}
    {% for length in lengths %}
        {% set trial = ranking_metrics._experiment(plan, length | string, {
            'baseline': 'baseline', 'arms': ['arm'], 'start': ranking_metrics._add_days(last, 1 - 7 * length), 'end': last,
        }) %}
        {% set past = ranking_metrics._past_days(trial, days) %}
        {% do trials.append(dict(
            trial, state='ended', first_day=trial.start, last_day=last, newest_day=last, past_from=past[0] if past else none
        ) if days and days[0] <= trial.start else trial) %}
    {% endfor %}

    {% set study = ranking_metrics._experiment_study(plan, trials, confidence) %}
    {% set sql, unit = study.sql, ranking_metrics._unit_or_list(['query_date', 'ranker', 'query_id']) %}
    {% set drawn = unit if has_units else dbt.concat([unit, sql.text.format('query_date'), "coalesce(" ~ sql.text.format('query_id') ~ ", '')"]) %}
    {% set lists %}
{% call ranking_metrics._cte('rm_drawn_rows', 'A past list, with a hash of what would be assigned: its unit, or itself if it has none.', 'rescanned') %}
    select
        {{ ranking_metrics._lines(['query_date', 'query_key', unit ~ ' as unit', 'weight', 'status'] + metrics | map(attribute='column') | list) }},
        {{ ranking_metrics._one_line(dbt.hash(dbt.concat(["'plan|'", drawn]))) }} as _draw
    from {{ scores }}
    where {{ ranking_metrics._on_experiment_days(trials) }}
{% endcall %},

{% call ranking_metrics._cte('rm_experiment_rows', 'The same, in the arm that it drew.', 'rescanned') %}
    select
        rm_drawn_rows.*,
        case when {{ ranking_metrics._hash_integer('_draw', 1) }} < {{ (share * 16 ** 7) | int }} then 'arm' else 'baseline' end as ranker
    from rm_drawn_rows
{% endcall %}
    {% endset %}
    {% set value = 'found.mean * ' ~ sql.double.format(share) ~ ' + found.base_mean * ' ~ sql.double.format(1 - share) %}
    {% set select %}
select
    {{ ranking_metrics._lines(ranking_metrics._experiment_measure_columns(study, 'measures.n'), 4) }},
    {{ sql.integer.format(ranking_metrics._choice('experiments.experiment', lengths)) }} as weeks,
    {{ sql.integer.format('found.n_units + found.base_n_units' ~ ('' if has_units else ' - found.n_shared_units')) }} as n_units,
    {{ value }} as baseline_value,
    found.min_detectable_delta,
    found.min_detectable_delta / nullif(abs({{ value }}), 0) as min_detectable_relative,
    {{ sql.double.format('found.variance_reduction' if study.adjusted else 'null') }} as variance_reduction
from rm_experiments as experiments
cross join {{ ranking_metrics._measure_numbers(study) }}
left join rm_intervals as found on experiments.experiment = found.experiment and measures.n = found.measure
where {{ ranking_metrics._is_reported(study, 'measures.n') }}
    {% endset %}
    {% do ranking_metrics._allow_depth() %}
    {% do return(ranking_metrics._statement(ranking_metrics._arm_ctes(plan, trials, lists) + ranking_metrics._experiment_ctes(plan, study), select)) %}
{% endmacro %}
