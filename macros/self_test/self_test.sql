{# What the worked-example tests share. The right answers are in the seed ranking_metrics__example_answers. #}

{% macro _configure_self_test() %}
    {% set is_on = var('ranking_metrics__self_test', false) | string | lower == 'true' %}
    {% do config(enabled=is_on, tags=['ranking_metrics_self_test']) %}
    {% do return(is_on) %}
{% endmacro %}


{% macro _example(name) %}
    {% do return(ref('ranking_metrics', 'ranking_metrics__example_' ~ name)) %}
{% endmacro %}


{# A select of a few rows, for an example too small to need a seed. #}
{% macro _example_rows(columns, rows) %}
    {% set selects = [] %}
    {% for row in rows %}
        {% set values = {} %}
        {% for value in row %}
            {% do values.update({columns[loop.index0]: 'null' if value is none else ranking_metrics._text(value) if value is string else value | string}) %}
        {% endfor %}
        {% do selects.append('select ' ~ ranking_metrics._aliased(values) | join(', ')) %}
    {% endfor %}
    {% do return(selects | join('\nunion all\n')) %}
{% endmacro %}


{# Every metric, for the runs and judgments among the seeds. #}
{% macro _example_metrics() %}
    {% set names = [] %}
    {% for family, entry in ranking_metrics._metric_definitions().items() %}
        {% do names.extend([family ~ '@3'] if entry.cutoff != 'never' else []) %}
        {% do names.extend([family] if entry.cutoff != 'required' else []) %}
    {% endfor %}
    {% do return(names) %}
{% endmacro %}


{% macro _example_scores(metrics, measures=none) %}
    {% do return(ranking_metrics.query_metrics(
        ranking_metrics._example('runs'),
        metrics=metrics,
        columns={'ranker': 'ranker', 'score': 'score'},
        judgments=ranking_metrics._example('judgments'),
        measures=measures,
    )) %}
{% endmacro %}


{#
    The runs as an experiment of two days, through the CTEs that `ctes_of` writes for a plan, as selects for _wrong_answers.
    Its scores are made up, because Trino would score the runs again at each of the many reads, and run out of stages.
#}
{% macro _example_experiment(ctes_of, result) %}
    {% set sql, runs = ranking_metrics._dialect(), ranking_metrics._example('runs') %}
    {% set dated %}
select
    {{ sql.date.format("case when query_id < 'q7' then '2026-03-01' else '2026-03-02' end") }} as query_date,
    {{ dbt.concat(['ranker', 'query_id']) }} as unit,
    ranker,
    query_id,
    query_id as query_key,
    {{ sql.double.format(1) }} as weight,
    {{ sql.text.format("'scored'") }} as status,
    {{ sql.text.format('null') }} as problem,
    count(*) as n_results,
    1 as n_relevant,
    {{ sql.double.format("sum(score) + case when ranker = 'new' then 5 else 0 end") }} / 40 as ndcg,
    0 as _is_left_out
from {{ runs }}
group by ranker, query_id
    {% endset %}
    {% if not execute %}
        {% do return({'dated_scores': dated}) %}
    {% endif %}
    {% set plan = {'metrics': ranking_metrics._metrics(['ndcg']), 'segments': {}, 'roles': ['ranker', 'unit'], 'surface': 'self_test'} %}
    {% set experiment = ranking_metrics._experiment(plan, 'example', {
        'baseline': 'old', 'start': '2026-03-01', 'end': '2026-03-02', 'arms': ['new'], 'split': {'old': 1, 'new': 1, 'other': 2},
    }) %}
    {% set ended = dict(experiment, state='ended', first_day=experiment.start, last_day=experiment.end, newest_day=experiment.end) %}
    {% set assigned = ranking_metrics._arm_ctes(plan, [ended], ranking_metrics._stored_scores_cte(plan, 'dated_scores', ['ndcg'], '1 = 1', 'rm_experiment_rows')) %}
    {% do return({'dated_scores': dated, 'answered': ranking_metrics._statement(assigned + ctes_of(plan), 'select * from ' ~ result)}) %}
{% endmacro %}


{#
    The answers of one example that the last of `selects` gets wrong or lacks. `selects` become CTEs, by name.
    `subject` names the columns that, joined by spaces, say which row an answer is about; `quantities` maps its other name to SQL.
#}
{% macro _wrong_answers(example, selects, subject, quantities) %}
    {% set sql, ctes, parts = ranking_metrics._dialect(), [], [] %}
    {% for name, select in selects.items() %}
        {% do ctes.append(name ~ ' as (\n' ~ select | trim ~ '\n)') %}
    {% endfor %}
    {% for column in subject %}
        {% do parts.extend([sql.text.format('computed.' ~ column)] + ([] if loop.last else ["' '"])) %}
    {% endfor %}
    {% set checked %}
{% call ranking_metrics._cte('rm_answers', 'A known answer.') %}
    select * from {{ ranking_metrics._example('answers') }}
{% endcall %},

{% call ranking_metrics._cte('rm_checked_answers', 'A known answer of this example, beside what was computed.') %}
    select
        answers.subject,
        answers.quantity,
        {{ sql.double.format('answers.numerator') }} / answers.denominator as expected,
        case answers.quantity
            {%- for name in quantities %}
            when '{{ name }}' then {{ sql.double.format(quantities[name] if quantities is mapping else 'computed.' ~ name) }}
            {%- endfor %}
        end as found
    from rm_answers as answers
    left join {{ selects | list | last }} as computed on answers.subject = {{ dbt.concat(parts) if parts | length > 1 else parts[0] }}
    where answers.example = '{{ example }}'
{% endcall %}
    {% endset %}
    {% do return(ranking_metrics._statement(
        ctes + [checked],
        'select * from rm_checked_answers where found is null or not (abs(found - expected) <= 1e-8)'
    )) %}
{% endmacro %}
