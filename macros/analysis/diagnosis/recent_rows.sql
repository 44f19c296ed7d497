{# How diagnosis reads raw rows: those of some lists of a few days, so that it costs less than scoring them all. #}

{# The newest `recent_days` days of the window that have scores. #}
{% macro _recent_days(query_daily, surface, window) %}
    {% set count = ranking_metrics._whole_setting('recent_days', surface, 1, 100000) %}
    {% if not ranking_metrics._can_inspect(query_daily) %}
        {% do return([window.range[1]]) %}
    {% endif %}
    {% set days = window.stored | select('ge', window.range[0]) | select('le', window.range[1]) | list %}
    {% do return(days[[days | length - count, 0] | max:]) %}
{% endmacro %}


{# Orders lists at random, and alike in every run. #}
{% macro _draw_order(query_id) %}
    {% set sql = ranking_metrics._dialect() %}
    {% do return(sql.bytewise.format(dbt.hash(sql.text.format(query_id)) | trim)) %}
{% endmacro %}


{#
    rm_sampled_rows: the roles and segments of the rows on `days` whose query_id is in rm_sampled_lists.
    Where they are stored apart, the table may have no small integers, and may not keep a time's zone.
#}
{% macro _sampled_rows_cte(plan, query_daily, days) %}
    {%- set columns = [] %}
    {%- for role, expression in plan.roles.items() if role != 'loaded_at' %}
        {%- set form = '{0}' if not ranking_metrics._stores_apart('rm_sampled_rows')
            else plan.sql.date if role == 'query_date' else plan.sql.integer if plan.types.get(role) == 'integer' else '{0}' %}
        {%- do columns.append(form.format(expression) ~ ' as role_' ~ role) %}
    {%- endfor %}
    {%- for name, expression in plan.segments.items() %}
        {%- do columns.append(expression ~ ' as role_segment_' ~ name) %}
    {%- endfor %}
    {%- set id = ranking_metrics._stored_id_form(plan, query_daily) %}
{% call ranking_metrics._cte('rm_recent_rows', 'A row of the results on the recent days.', reuse='rescanned') %}
    select
        {{ ranking_metrics._lines(columns) }}
    from {{ plan.results }}
    where {{ ranking_metrics._in_days(ranking_metrics._day_column(plan.roles, plan.types), days) }}
{% endcall %},

{% call ranking_metrics._cte('rm_sampled_rows', 'A row of a list that was drawn.', reuse='stored') %}
    select recent.*
    from rm_recent_rows as recent
    where {{ id.format('recent.role_query_id') }} in (select {{ id.format('sampled.query_id') }} from rm_sampled_lists as sampled)
{% endcall %}
{% endmacro %}


{# The template under which a raw query_id equals a stored one, whose column may have been altered to text. #}
{% macro _stored_id_form(plan, query_daily) %}
    {% set stored_type = ranking_metrics._describe(query_daily).query_id if ranking_metrics._can_inspect(query_daily) else '' %}
    {% do return('{0}' if ranking_metrics._type_family(stored_type) == plan.types.query_id else plan.sql.text) %}
{% endmacro %}


{# A copy of a prepared plan that scores rm_sampled_rows, with other metrics and options, against the judgments of their keys. #}
{% macro _sample_plan(plan, metrics, options={}) %}
    {% set roles, segments = {}, {} %}
    {% for role in plan.roles if role != 'loaded_at' %}
        {% do roles.update({role: 'role_' ~ role}) %}
    {% endfor %}
    {% for name in plan.segments %}
        {% do segments.update({name: 'role_segment_' ~ name}) %}
    {% endfor %}
    {% set sample = ranking_metrics._variant(plan, {
        'results': 'rm_sampled_rows', 'roles': roles, 'segments': segments, 'metrics': metrics, 'is_model': false,
        'options': dict(plan.options, population='results', **options),
    }) %}
    {% do return(ranking_metrics._with_judgments_of(sample, 'rm_sampled_rows', 'role_' ~ plan.key_column)) %}
{% endmacro %}


{# A copy of a prepared plan that reads only the judgments of the keys in `column` of the CTE `rows`. #}
{% macro _with_judgments_of(plan, rows, column) %}
    {% if not plan.has_judgments %}
        {% do return(plan) %}
    {% endif %}
    {% set keys = 'select ' ~ ranking_metrics._matchable(plan, 'query_key', 'asked.' ~ column) ~ ' from ' ~ rows ~ ' as asked' %}
    {% set of_keys = ranking_metrics._matchable(plan, 'query_key', '(' ~ plan.judgment_roles.query_key ~ ')') ~ ' in (' ~ keys ~ ')' %}
    {% do return(dict(plan, judgment_filter=[plan.judgment_filter, of_keys] | select | join(' and '))) %}
{% endmacro %}


{# The prepared plan, reading dated judgments in the range of days `range` only. #}
{% macro _prepare_for_days(plan, range) %}
    {% set prepared = ranking_metrics._prepare(plan) %}
    {% if 'query_date' not in prepared.label_keys %}
        {% do return(prepared) %}
    {% endif %}
    {% set day = ranking_metrics._day_column(prepared.judgment_roles, prepared.judgment_types) %}
    {% do return(dict(prepared, judgment_filter=ranking_metrics._in_ranges(day, [range]))) %}
{% endmacro %}
