{# The worst queries and the movers of every metric and segment value, and the lists that explain them. #}

{% macro _save_queries(report) %}
    {% set plan, tables = report.plan, ['queries', 'movers'] | select('in', report.tables) | list %}
    {% if not tables %}
        {% do return(none) %}
    {% endif %}
    {% set recent_days = ranking_metrics._recent_days(report.built.query_daily, plan.surface, report.window) %}
    {% set ctes = ranking_metrics._listed_query_ctes(report, tables, recent_days) %}
    {% do report.about.update({'query_days': report.window.range, 'recent_days': recent_days, 'has_inputs': ranking_metrics._has_inputs(plan)}) %}
    {% for table in tables %}
        {% do ranking_metrics._save(report, table, ranking_metrics._statement(ctes.stored + ctes[table], 'select * from rm_listed_' ~ table)) %}
    {% endfor %}
    {% if report.about.has_inputs %}
        {% set lists = ranking_metrics._save(report, 'lists', ranking_metrics._statement(
            ctes.stored + ctes.get('queries', []) + ctes.get('movers', []) + [ranking_metrics._example_ctes(plan, tables, recent_days[0])],
            'select * from rm_examples order by urgency, key_text, segment, segment_value limit ' ~ (report.limits.lists + 1)
        )) %}
        {% do ranking_metrics._save_slots(report, lists[:report.limits.lists] | map('first') | unique(case_sensitive=true) | sort(case_sensitive=true)) %}
    {% endif %}
{% endmacro %}


{# The raw rows may be gone, or live in another target, while the scores are still there. #}
{% macro _has_inputs(plan) %}
    {% for relation in [plan.results, plan.judgments] | select if not ranking_metrics._can_inspect(relation) %}
        {% do return(false) %}
    {% endfor %}
    {% do return(true) %}
{% endmacro %}


{# The CTEs that end in rm_listed_queries and rm_listed_movers, by table, and under `stored` those that both read. #}
{% macro _listed_query_ctes(report, tables, recent_days) %}
    {% set plan, window, scores = report.plan, report.window, report.built.query_daily %}
    {% set study, stored = ranking_metrics._model_study(plan, ranking_metrics._segment_groups()), ranking_metrics._stored_columns(plan, scores) %}
    {% set ctes = {'stored': [
        ranking_metrics._stored_scores_cte(plan, scores, stored, window.filter), ranking_metrics._segmented_ctes(plan, with_tiers=true),
    ]} %}
    {% if 'queries' in tables %}
        {% set before = ranking_metrics._in_ranges('query_date', [ranking_metrics._window_before(window, plan.surface)]) %}
        {% set columns = ['query_date', 'ranker', 'query_key', 'weight', 'status', 'n_results', 'n_relevant', '_segment', '_segment_value'] %}
        {% set select = 'select ' ~ (columns + plan.metrics | map(attribute='column') | list) | join(', ') ~ ' from ' %}
        {% do ctes.update({'queries': [
            ranking_metrics._stored_scores_cte(plan, scores, stored, before, 'rm_earlier'),
            ranking_metrics._segmented_ctes(plan, lists='rm_earlier', name='rm_earlier_rows'),
            ranking_metrics._worst_query_ctes(
                plan, study, '(' ~ select ~ 'rm_segmented_rows union all ' ~ select ~ 'rm_earlier_rows) as both_windows',
                ranking_metrics._whole_setting('queries_limit', plan.surface, 1, 10 ** 7), window.filter,
                {'previous_value': before, 'recent_value': ranking_metrics._in_days('query_date', recent_days)}, with_best=true
            ),
            ranking_metrics._listed_cte(report, 'queries', 'rm_worst_keys', [
                'n_queries', 'value', 'previous_value', 'recent_value', 'best_value', 'zero_results_share', 'lost_share',
                'case when abs(recent_value - best_value) - abs(value - best_value) > abs(value) / 5 + 1e-9 then recent_value end as fallen_value',
            ]),
        ]}) %}
    {% endif %}
    {% if 'movers' in tables %}
        {% do ctes.update({'movers': [
            ranking_metrics._mover_ctes(
                ranking_metrics._as_comparison(study, ranking_metrics._setting('baseline', plan.surface), 'paired'), 'rm_segmented_rows',
                ranking_metrics._whole_setting('movers_limit', plan.surface, 1, 100000), 'rm_stored'
            ),
            ranking_metrics._listed_cte(report, 'movers', 'rm_movers', ['baseline', 'value', 'baseline_value', 'delta', 'contribution']),
        ]}) %}
    {% endif %}
    {% do return(ctes) %}
{% endmacro %}


{#
    Rows share one budget by their urgency, which is their place, counted fourfold in a segment and again on a later metric.
    So the page opens on up to 200 queries of each ranker, and its farthest corner has 12. A key goes as text, since
    JavaScript would round a long whole number.
#}
{% macro _listed_cte(report, table, rows, columns) %}
    {%- set sql = ranking_metrics._dialect() %}
    {%- set urgency = "place * case when segment = 'all' then 1 else 4 end * case when metric = "
        ~ ranking_metrics._text(report.plan.metrics[0].name) ~ ' then 1 else 4 end' %}
{% call ranking_metrics._cte('rm_listed_' ~ table, 'A row that the page has room for.') %}
    select
        {{ ranking_metrics._lines(['ranker', 'metric', 'segment', 'segment_value', sql.text.format('query_key') ~ ' as key_text', 'place'] + columns) }},
        {{ sql.integer.format(urgency) }} as urgency
    from {{ rows }}
    where {{ urgency }} <= 200
    order by urgency, metric, segment, segment_value, ranker, key_text
    limit {{ report.limits[table] + 1 }}
{% endcall %}
{% endmacro %}


{#
    From the listed rows to rm_examples, which has a list of each ranker for each of them. A row sets two means against each
    other. The example of either is nearer to it than to the other, so it cannot tell the opposite story. Of those it is the
    nearest, or a recent one within a fifth of the mean, since raw rows expire. Any other ranker gets a list that is typical on
    the first metric. A worst query that has lately fallen by a fifth gets one more, since an alert leads to it.
#}
{% macro _example_ctes(plan, tables, first_recent_day) %}
    {%- set sql, lines, view = ranking_metrics._dialect(), ranking_metrics._lines, ['segment', 'segment_value', 'key_text'] %}
    {%- set scores, of_metric = ranking_metrics._each('score_{0}', range(1, plan.metrics | length + 1)), [] %}
    {%- set facts, metric_columns = ['ranker', 'status', 'problem', 'n_results', 'n_relevant'], plan.metrics | map(attribute='column') | list %}
    {%- for metric in plan.metrics %}
        {%- do of_metric.append('when ' ~ ranking_metrics._text(metric.name) ~ ' then lists.score_' ~ loop.index) %}
    {%- endfor %}
    {%- set shown = ['list_id'] + view + facts + scores %}
    {%- set peers = ' over (partition by _segment, _segment_value, query_key, ranker)' %}
    {%- set distance = 'abs(coalesce(score - own_mean, score_1 - usual_score))' %}
{% call ranking_metrics._cte('rm_claims', 'A listed row, as the two means that it sets against each other.') %}
    {%- if 'queries' in tables %}
    select
        {{ lines(view + ['metric', 'urgency', 'ranker', 'kinds.n as kind', sql.text.format('null') ~ ' as baseline']) }},
        case kinds.n when 1 then value else fallen_value end as ranker_mean,
        case kinds.n when 1 then best_value else value end as rival_mean
    from rm_listed_queries
    cross join {{ ranking_metrics._integers(2, 'kinds') }}
    where kinds.n = 1 or fallen_value is not null
    {%- endif %}
    {{ 'union all' if tables[1:] }}
    {%- if 'movers' in tables %}
    select
        {{ lines(view + ['metric', 'urgency', 'ranker', '0 as kind', 'baseline', 'value as ranker_mean', 'baseline_value as rival_mean']) }}
    from rm_listed_movers
    {%- endif %}
{% endcall %},

{% call ranking_metrics._cte('rm_distinct_lists', "The newest of a key's lists that scored alike, in a segment value.") %}
    select
        max({{ ranking_metrics._list_id('query_date', 'query_id') }}) as list_id,
        {{ lines(['_segment as segment', '_segment_value as segment_value', sql.text.format('query_key') ~ ' as key_text'] + facts) }},
        {{ lines(ranking_metrics._aliased(dict(zip(scores, metric_columns)))) }},
        sum(sum({{ metric_columns[0] }})){{ peers }} / nullif(sum(count({{ metric_columns[0] }})){{ peers }}, 0) as usual_score
    from rm_segmented_rows
    where query_id is not null
    group by {{ (['_segment', '_segment_value', 'query_key'] + facts + metric_columns) | join(', ') }}
{% endcall %},

{% call ranking_metrics._cte('rm_candidates', 'Such a list, for a row of its key.') %}
    select
        {{ lines(ranking_metrics._each('lists.{0} as {0}', shown + ['usual_score'])) }},
        {{ lines(ranking_metrics._each('claims.{0} as row_{0}', ['metric', 'urgency', 'ranker', 'kind'])) }},
        case claims.metric {{ of_metric | join(' ') }} end as score,
        case when lists.ranker = claims.ranker then claims.ranker_mean when lists.ranker = claims.baseline then claims.rival_mean end as own_mean,
        case when lists.ranker = claims.ranker then claims.rival_mean when lists.ranker = claims.baseline then claims.ranker_mean end as other_mean
    from rm_distinct_lists as lists
    inner join rm_claims as claims on {{ ranking_metrics._on('lists', 'claims', view) }}
{% endcall %},

{% call ranking_metrics._cte('rm_placed_candidates', "The same, with its place among its ranker's.") %}
    select
        rm_candidates.*,
        row_number() over (
            partition by {{ view | join(', ') }}, row_metric, row_ranker, row_kind, ranker
            order by
                case when score is null then 2 when abs(score - other_mean) < abs(score - own_mean) + 1e-9 then 1 else 0 end,
                case when list_id >= '{{ first_recent_day }}' and 5 * {{ distance }} < abs(coalesce(own_mean, usual_score)) + 1e-9 then 0 else 1 end,
                floor({{ distance }} * 1e9 + 0.5) nulls last,
                list_id desc
        ) as candidate_place
    from rm_candidates
{% endcall %},

{% call ranking_metrics._cte('rm_examples', 'A list that the page shows in a segment value.') %}
    select
        {{ lines(shown + ['min(row_urgency) as urgency', 'min(abs(score_1 - usual_score)) as oddness']) }}
    from rm_placed_candidates
    where candidate_place = 1
    group by {{ shown | join(', ') }}
{% endcall %}
{% endmacro %}


{# One text for a ranker's list: ten characters for its day, and then its id. #}
{% macro _list_id(day, query_id) %}
    {% do return(dbt.concat(ranking_metrics._each(ranking_metrics._dialect().text, [day, query_id]))) %}
{% endmacro %}
