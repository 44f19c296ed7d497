{#
    The raw rows of the lists that the page shows. They are named in the SQL, 2,000 at a time to keep it short.
    `list_ids` are in order of their days, so each part reads only its own.
#}
{% macro _save_slots(report, list_ids) %}
    {% set plan = ranking_metrics._prepare_for_days(report.plan, report.window.range) %}
    {% set day = ranking_metrics._day_column(plan.roles, plan.types) %}
    {% set list_id = ranking_metrics._list_id(plan.sql.date.format(plan.roles.query_date), plan.roles.query_id) %}
    {% for part in list_ids | batch(2000) %}
        {% set number, days, literals = loop.index, {}, [] %}
        {% for id in part %}
            {% do days.update({id[:10]: true}) %}
            {% do literals.append(ranking_metrics._text(id)) %}
        {% endfor %}
        {% set filter = ranking_metrics._in_days(day, days | list) ~ ' and ' ~ list_id ~ ' in (' ~ literals | join(', ') ~ ')' %}
        {% for name, select in ranking_metrics._slot_selects(dict(plan, row_filter=filter)).items() %}
            {% do ranking_metrics._save(report, name ~ '.' ~ number, select) %}
        {% endfor %}
    {% endfor %}
{% endmacro %}


{# The selects of `slots`, which has a row for each list that passes the plan's row_filter, and of the `titles` of their documents. #}
{% macro _slot_selects(filtered) %}
    {% set plan = ranking_metrics._with_judgments_of(filtered, 'rm_rows', filtered.key_column) %}
    {% set ctes = [ranking_metrics._rows_cte(plan), ranking_metrics._labels_cte(plan) if plan.has_judgments else '']
        + ranking_metrics._placing_ctes(plan) + [ranking_metrics._slot_ctes(plan)] %}
    {% set escaped = "replace(replace(replace(doc_id, '%', '%25'), ';', '%3B'), '|', '%7C')" %}
    {% set selects = {'slots': ranking_metrics._statement(
        ctes, 'select ranker, list_id, ' ~ ranking_metrics._packed(['rank', 'grade', 'is_relevant', escaped]) ~ '\nfrom rm_slots\ngroup by ranker, list_id'
    )} %}

    {% set titled = [] %}
    {% for rows, roles in [('rm_rows', plan.roles), ('rm_labels', plan.judgment_roles)] if 'doc_title' in roles and 'doc_id' in roles %}
        {% do titled.append('select ' ~ plan.sql.text.format('doc_id') ~ ' as doc_text, doc_title from ' ~ rows) %}
    {% endfor %}
    {% if titled %}
        {% do selects.update({'titles': ranking_metrics._statement(
            ctes, 'select doc_text, max(doc_title) as title\nfrom (' ~ titled | join(' union all ') ~ ') as titled\n'
            ~ 'where doc_text in (select doc_id from rm_slots)\ngroup by doc_text'
        )}) %}
    {% endif %}
    {% do return(selects) %}
{% endmacro %}


{% macro _slot_ctes(plan) %}
    {%- set sql, lines, has_ids = plan.sql, ranking_metrics._lines, 'doc_id' in plan.roles %}
    {%- set of_list = [
        ('results.ranker' if 'ranker' in plan.roles else ranking_metrics._default_ranker(plan)) ~ ' as ranker',
        ranking_metrics._list_id('results.query_date', 'results.query_id') ~ ' as list_id',
    ] %}
    {%- set of_document = ' over (partition by ranker, list_id, doc_id)' %}
{% call ranking_metrics._cte('rm_entries', 'A row of a list, or a relevant judgment of its key.') %}
    select
        {{ lines(of_list + [sql.integer.format('results.rank') ~ ' as rank', sql.text.format('results.doc_id' if has_ids else 'null') ~ ' as doc_id']) }},
        {{ 'labels' if plan.has_judgments else 'results' }}.grade as given_grade
    from {{ ranking_metrics._placed(plan) }} as results
    {%- if plan.has_judgments %}
    left join rm_labels as labels on {{ ranking_metrics._on_judgments(plan, 'results', 'labels', by_doc=true) }}
    union all
    select
        {{ lines(of_list + [sql.integer.format('null') ~ ' as rank', sql.text.format('labels.doc_id') ~ ' as doc_id', 'labels.grade as given_grade']) }}
    from (select distinct {{ (plan.list_keys + [plan.key_column]) | unique | join(', ') }} from rm_rows) as results
    inner join rm_labels as labels on {{ ranking_metrics._on_judgments(plan, 'results', 'labels') }}
    where labels.{{ plan.relevant }}
    {%- endif %}
{% endcall %},

{% call ranking_metrics._cte('rm_graded_entries', "The same, with its document's highest label and first rank.") %}
    select
        {{ lines(['ranker', 'list_id', 'rank', 'doc_id']) }},
        case when doc_id is null then given_grade else max(given_grade){{ of_document }} end as grade,
        case when doc_id is null then rank else min(rank){{ of_document }} end as first_rank
    from rm_entries
{% endcall %},

{% call ranking_metrics._cte('rm_telling_entries', 'One of the top ten, or a relevant document that is not among them.') %}
    select distinct
        {{ lines(['ranker', 'list_id', 'rank', 'doc_id', 'grade']) }},
        case when {{ plan.relevant }} then 1 else 0 end as is_relevant,
        case when rank <= 10 then 0 else 1 end as is_missed
    from rm_graded_entries
    where rank between 1 and 10 or ({{ plan.relevant }} and (first_rank is null or (rank > 10 and rank = first_rank)))
{% endcall %},

{% call ranking_metrics._cte('rm_placed_entries', 'The same, placed by its grade.') %}
    select
        rm_telling_entries.*,
        row_number() over (partition by ranker, list_id, is_missed order by grade desc, rank asc nulls last, {{ sql.bytewise.format('doc_id') }} asc) as place
    from rm_telling_entries
{% endcall %},

{% call ranking_metrics._cte('rm_slots', 'One of the top ten, or of the five best documents that were missed.') %}
    select * from rm_placed_entries
    where is_missed = 0 or place <= 5
{% endcall %}
{% endmacro %}
