{% macro label_queue_model(query_daily, surface=none) %}
    {% if not ranking_metrics._is_configured(surface) %}
        {% do return(config(enabled=false)) %}
    {% endif %}
    {% set plan = ranking_metrics._model_plan(surface) %}
    {% if 'doc_id' not in plan.roles %}
        {% do return(config(enabled=false)) %}
    {% endif %}
    {% do ranking_metrics._configure_table() %}
    {% if not execute %}
        {% do return(ranking_metrics._unrendered()) %}
    {% endif %}
    {% do return(ranking_metrics._select_label_queue(plan, query_daily)) %}
{% endmacro %}


{% macro _select_label_queue(model_plan, query_daily) %}
    {% set surface = model_plan.surface %}
    {% set queue = {
        'limit': ranking_metrics._whole_setting('label_queue_limit', surface, 1, 10 ** 7),
        'depth': model_plan.metrics | map(attribute='k') | select | max | default(10) if ranking_metrics._setting('label_queue_depth', surface) is none
            else ranking_metrics._whole_setting('label_queue_depth', surface, 1, 100000),
        'by_traffic': not ranking_metrics._model_study(model_plan).per_item,
    } %}
    {% set window = ranking_metrics._window(query_daily, surface) %}
    {% set days = ranking_metrics._recent_days(query_daily, surface, window) %}
    {% set plan = ranking_metrics._prepare_for_days(model_plan, (days[0], days[-1]) if days else window.range) %}
    {% set sample = ranking_metrics._sample_plan(plan, plan.metrics) %}
    {% do return(ranking_metrics._statement(
        [
            ranking_metrics._busy_lists_ctes(plan, query_daily, days, queue),
            ranking_metrics._sampled_rows_cte(plan, query_daily, days),
            ranking_metrics._rows_cte(sample),
            ranking_metrics._labels_cte(sample) if plan.has_judgments else '',
        ] + ranking_metrics._placing_ctes(sample) + [
            ranking_metrics._exposure_ctes(sample, query_daily, queue),
            ranking_metrics._priority_ctes(plan),
        ],
        'select * from rm_queued_pairs\nwhere place <= ' ~ queue.limit
    )) %}
{% endmacro %}


{#
    rm_sampled_lists: the lists whose rows are read. Their number is bounded, whatever the size of the log: two keys for each
    place in the queue, the busiest that may lack a label, and ten lists for each key and ranker.
#}
{% macro _busy_lists_ctes(plan, query_daily, days, queue) %}
    {%- set sql = plan.sql %}
    {%- set coverage = plan.metrics | selectattr('family', 'equalto', 'judged') | selectattr('k', 'ge', queue.depth)
        | map(attribute='column') | select('in', ranking_metrics._stored_columns(plan, query_daily)) | first | default(none) %}
    {%- set key_order = ranking_metrics._without_noise('traffic') ~ ' desc, ' ~ sql.bytewise.format(sql.text.format('query_key')) %}
{% call ranking_metrics._cte('rm_recent_lists', 'A recent list with results.', reuse='rescanned') %}
    select
        {{ ranking_metrics._lines(['query_date', 'ranker', 'query_id', 'query_key', 'weight', 'status'] + ([coverage] if coverage else [])) }}
    from {{ query_daily }}
    where {{ ranking_metrics._in_days('query_date', days) }} and n_results > 0 and weight > 0 and query_key is not null
{% endcall %},

{% call ranking_metrics._cte('rm_open_keys', 'A query key that may lack a label, with its traffic.') %}
    select
        query_key,
        {{ 'sum(weight)' if queue.by_traffic else sql.double.format(1) }} as traffic,
        max(case when status = 'unjudged' then 0 else 1 end) as has_labels
    from rm_recent_lists
    group by query_key
    {%- if coverage %}
    having min(coalesce({{ coverage }}, 0)) < 1
    {%- endif %}
{% endcall %},

{% call ranking_metrics._cte('rm_busy_keys', 'One of the busiest of those keys.', reuse='stored') %}
    select * from rm_open_keys
    order by {{ key_order }}
    limit {{ 2 * queue.limit }}
{% endcall %},

{% call ranking_metrics._cte('rm_drawn_lists', 'A list of such a key, numbered in an order that is the same in every run.') %}
    select
        {{ ranking_metrics._lines(ranking_metrics._each('lists.{0}', ['query_date', 'ranker', 'query_id', 'query_key', 'weight'])) }},
        row_number() over (
            partition by lists.query_key, lists.ranker
            order by {{ ranking_metrics._draw_order('lists.query_id') }}, lists.query_date desc
        ) as draw
    from rm_recent_lists as lists
    inner join rm_busy_keys as busy on lists.query_key = busy.query_key
{% endcall %},

{% call ranking_metrics._cte('rm_sampled_lists', 'A list whose rows are read.', reuse='stored') %}
    select * from rm_drawn_lists
    where draw <= 10
{% endcall %}
{% endmacro %}


{# rm_exposures: for each key, ranker and document, the mean over the ranker's lists of DCG's discount at the document's first rank. #}
{% macro _exposure_ctes(plan, query_daily, queue) %}
    {%- set id = ranking_metrics._stored_id_form(plan, query_daily) %}
    {%- set in_depth = 'results.rank between 1 and ' ~ queue.depth %}
    {%- set list = ['query_date', 'ranker', 'query_id', 'query_key', 'weight'] %}
{% call ranking_metrics._cte('rm_listed_documents', 'A document of such a list, with its first rank and its labels.') %}
    select
        {{ ranking_metrics._lines(ranking_metrics._each('lists.{0}', list)) }},
        results.doc_id,
        min(case when {{ in_depth }} then results.rank end) as first_rank,
        count({{ 'labels' if plan.has_judgments else 'results' }}.grade) as n_labels
    from {{ ranking_metrics._placed(plan) }} as results
    inner join rm_sampled_lists as lists
        on {{ ranking_metrics._on('results', 'lists', plan.list_keys | reject('equalto', 'query_id')) }}
        and {{ id.format('results.query_id') }} = {{ id.format('lists.query_id') }}
    {%- if plan.has_judgments %}
    left join rm_labels as labels on {{ ranking_metrics._on_judgments(plan, 'results', 'labels', by_doc=true) }}
    {%- endif %}
    where {{ in_depth }}{{ ' or results.grade is not null' if not plan.has_judgments }}
    group by {{ ranking_metrics._each('lists.{0}', list) | join(', ') }}, results.doc_id
{% endcall %},

{% call ranking_metrics._cte('rm_read_lists', 'A list whose rows are still there.') %}
    select distinct {{ list | join(', ') }}
    from rm_listed_documents
{% endcall %},

{% call ranking_metrics._cte('rm_key_rankers', 'A ranker of a query key, with the weight of those lists.') %}
    select
        query_key,
        ranker,
        sum(weight) as ranker_weight,
        count(*) over (partition by query_key) as key_rankers
    from rm_read_lists
    group by query_key, ranker
{% endcall %},

{% call ranking_metrics._cte('rm_exposures', 'A document that a ranker showed for a query key, with how visible it was.') %}
    select
        documents.query_key,
        documents.doc_id,
        documents.ranker,
        min(documents.first_rank) as ranker_rank,
        sum(documents.n_labels) as ranker_labels,
        max(rankers.key_rankers) as all_rankers,
        coalesce(sum(
            documents.weight / rankers.ranker_weight * {{ ranking_metrics._sum_definitions(plan).gain.term.format(grade=1, rank='documents.first_rank') }}
        ), 0) as ranker_exposure
    from rm_listed_documents as documents
    inner join rm_key_rankers as rankers on {{ ranking_metrics._on('documents', 'rankers', ['query_key', 'ranker']) }}
    where documents.doc_id is not null
    group by documents.query_key, documents.doc_id, documents.ranker
{% endcall %}
{% endmacro %}


{#
    With equal traffic this is the order of depth: every rank 1, then every rank 2. Keys take turns within a rank, so that
    wherever the labelling stops, it has gone about as deep in each.
#}
{% macro _priority_ctes(plan) %}
    {%- set sql, priority = plan.sql, ranking_metrics._without_noise('priority') %}
    {%- set as_bytes = sql.bytewise.format(sql.text) %}
{% call ranking_metrics._cte('rm_unjudged_pairs', 'A query key and a document that has no label.') %}
    select
        query_key,
        doc_id,
        max(ranker_exposure) as top_exposure,
        sum(ranker_exposure) / max(all_rankers) as exposure,
        max(ranker_exposure) - case when count(*) = max(all_rankers) then min(ranker_exposure) else 0 end as disagreement,
        min(ranker_rank) as best_rank,
        count(*) as n_rankers_showing,
        max(all_rankers) as n_rankers
    from rm_exposures
    group by query_key, doc_id
    having sum(ranker_labels) = 0
{% endcall %},

{% call ranking_metrics._cte('rm_priorities', 'Such a pair, with its priority.') %}
    select
        pairs.query_key,
        pairs.doc_id,
        busy.traffic * pairs.top_exposure as priority,
        busy.traffic,
        pairs.top_exposure,
        pairs.exposure,
        pairs.disagreement,
        {%- for name in ['best_rank', 'n_rankers_showing', 'n_rankers'] %}
        {{ sql.integer.format('pairs.' ~ name) }} as {{ name }},
        {%- endfor %}
        cast(busy.has_labels = 1 as boolean) as is_key_judged
    from rm_unjudged_pairs as pairs
    inner join rm_busy_keys as busy on pairs.query_key = busy.query_key
{% endcall %},

{% call ranking_metrics._cte('rm_turns', 'Such a pair, with its turn among those of its key that have the same priority.') %}
    select
        rm_priorities.*,
        row_number() over (partition by query_key, {{ sql.integer.format(priority) }} order by {{ as_bytes.format('doc_id') }}) as turn
    from rm_priorities
{% endcall %},

{% call ranking_metrics._cte('rm_queued_pairs', 'Such a pair, with its place in the queue.') %}
    select
        row_number() over (order by {{ priority }} desc, turn asc, {{ as_bytes.format('query_key') }} asc) as place,
        {{ ranking_metrics._lines([
            'query_key', 'doc_id', 'priority', 'traffic', 'top_exposure', 'exposure', 'disagreement',
            'best_rank', 'n_rankers_showing', 'n_rankers', 'is_key_judged',
        ]) }}
    from rm_turns
{% endcall %}
{% endmacro %}


{# Sorts as a positive number does, at any scale, but keeps together values that differ only by the order of additions. #}
{% macro _without_noise(value) %}
    {% do return('floor(ln(' ~ value ~ ') * 1e9 + 0.5)') %}
{% endmacro %}
