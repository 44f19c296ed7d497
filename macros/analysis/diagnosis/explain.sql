{% macro explain(query_id=none, ranker=none, query_date=none, metric=none, surface=none, query_daily=none) %}
    {% do ranking_metrics._known_names('argument', kwargs, ['query_id', 'ranker', 'query_date', 'metric', 'surface', 'query_daily']) %}
    {% set explanation = ranking_metrics._explanation(query_id, ranker, query_date, metric, surface, query_daily) %}
    {% do print(ranking_metrics._explanation_lines(explanation) | join('\n')) %}
{% endmacro %}


{# All that explain prints, as data. #}
{% macro _explanation(query_id, ranker=none, query_date=none, metric=none, surface=none, query_daily=none) %}
    {% if not ranking_metrics._is_configured(surface) %}
        {% do ranking_metrics._fail('explain reads the models, which are off. Set the var ranking_metrics__results and run them.') %}
    {% elif (surface is none) != (query_daily is none) %}
        {% do ranking_metrics._fail("for a further surface, give both surface and query_daily, the name of that surface's per-query model.") %}
    {% endif %}
    {% set plan = ranking_metrics._model_plan(surface) %}
    {% set metric = (plan.metrics | rejectattr('unlabelled') | list or plan.metrics)[0] if metric is none
        else plan.metrics | selectattr('name', 'equalto', metric | lower) | first | default(none) or ranking_metrics._metrics([metric | string])[0] %}
    {% if metric.unlabelled %}
        {% do ranking_metrics._refuse('metric', metric.name, 'one that is earned rank by rank, such as rr@10') %}
    {% endif %}
    {% set scores = ref(query_daily) if surface else ref('ranking_metrics', 'ranking_metrics__query_daily') %}
    {% set list = ranking_metrics._find_list(scores, query_id, ranker, query_date, metric) %}

    {% set rows = run_query(ranking_metrics._select_explained_rows(ranking_metrics._list_plan(plan, list, metric))).rows %}
    {% if not rows %}
        {% do ranking_metrics._fail(
            'the rows of ' ~ list.name ~ ' are no longer in ' ~ plan.results ~ ', so it cannot be shown rank by rank. Its stored status is '
            ~ list.status ~ ('' if list.score is none else ', with ' ~ metric.name ~ ' = %.4f' % list.score) ~ '. ' ~ (list.problem or '')
        ) %}
    {% endif %}
    {% set entries = [] %}
    {% for row in rows %}
        {% do entries.append(dict(zip(ranking_metrics._explained_columns(), row.values()))) %}
    {% endfor %}
    {% set scored = entries[0] %}
    {% if scored.problem %}
        {% do ranking_metrics._fail(list.name ~ ' is invalid, and has no score. ' ~ scored.problem) %}
    {% endif %}

    {% set depth = scored.n_relevant | int if metric.family == 'rprec' else metric.k %}
    {% do return({
        'list': list.name,
        'metric': metric,
        'status': scored.status,
        'score': ranking_metrics._float_or_none(scored.score),
        'stored_score': list.score,
        'n_results': scored.n_results | int,
        'n_relevant': scored.n_relevant | int,
        'slots': ranking_metrics._explained_slots(entries, depth),
        'missed': ranking_metrics._missed_documents(entries, depth),
    }) %}
{% endmacro %}


{# The ranks down to `depth`. `entries` are in order of rank, and a row that the log repeats is among them twice. #}
{% macro _explained_slots(entries, depth) %}
    {% set slots, first_ranks, running = {}, {}, namespace(score=0) %}
    {% for entry in entries if entry.rank is not none and (depth is none or entry.rank <= depth) and entry.rank not in slots %}
        {% set so_far = running.score if entry.score_so_far is none else entry.score_so_far | float %}
        {% do slots.update({entry.rank: {
            'rank': entry.rank | int,
            'doc_id': entry.doc_id,
            'grade': ranking_metrics._float_or_none(entry.grade),
            'is_relevant': entry.is_relevant == 1,
            'repeats': first_ranks.get(entry.doc_id),
            'contribution': none if entry.score is none else so_far - running.score,
        }}) %}
        {% set running.score = so_far %}
        {% if entry.doc_id is not none %}
            {% do first_ranks.setdefault(entry.doc_id, entry.rank | int) %}
        {% endif %}
    {% endfor %}
    {% do return(slots.values() | list) %}
{% endmacro %}


{# The relevant documents that are first shown below `depth`, or never, highest grade first. #}
{% macro _missed_documents(entries, depth) %}
    {% set documents = {} %}
    {% for entry in entries if entry.is_relevant == 1 %}
        {% do documents.setdefault(loop.index if entry.doc_id is none else entry.doc_id, entry) %}
    {% endfor %}
    {% set missed = [] %}
    {% for entry in documents.values() if entry.rank is none or (depth is not none and entry.rank > depth) %}
        {% do missed.append({'doc_id': entry.doc_id, 'grade': entry.grade | float, 'rank': none if entry.rank is none else entry.rank | int}) %}
    {% endfor %}
    {% do return(missed | sort(attribute='grade', reverse=true)) %}
{% endmacro %}
