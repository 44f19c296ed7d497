{% macro query_daily_model(surface=none) %}
    {% do ranking_metrics._warn_of_misspelt_vars(surface) %}
    {% if not ranking_metrics._is_configured(surface) %}
        {% do return(config(enabled=false)) %}
    {% endif %}
    {% do ranking_metrics._configure_day_table(lookups=[['status']]) %}
    {% set plan, schedule = ranking_metrics._model_plan(surface), ranking_metrics._schedule(surface) %}
    {% if not execute %}
        {% do return(ranking_metrics._unrendered()) %}
    {% endif %}
    {% set is_partial = ranking_metrics._sees_partial_input() %}
    {% set unchanged = ranking_metrics._leave_unchanged() if is_partial else none %}
    {% if unchanged %}
        {% do return(unchanged) %}
    {% endif %}

    {% set stored = ranking_metrics._own_days(['_run_id', '_day_judgments']) %}
    {% set stored_types = ranking_metrics._describe(this) if ranking_metrics._extends_table() else {} %}
    {% set last_run = ranking_metrics._last_run(stored) %}
    {% set plan = ranking_metrics._prepare(plan) %}
    {% set meaning = ranking_metrics._guard_meaning(plan, fromjson(last_run['_settings'])) if last_run else ranking_metrics._meaning(plan) %}
    {% do ranking_metrics._guard_types(plan, stored_types) %}
    {% set due = {'days': [], 'merged': [], 'loaded_through': none, 'labels_seen': none} if is_partial
        else ranking_metrics._due_days(plan, schedule, stored, last_run) %}

    {% set plan = dict(plan, row_filter=ranking_metrics._on_days(plan.roles, plan.types, due.days)) %}
    {% if 'query_date' in plan.label_keys %}
        {% set plan = dict(plan, judgment_filter=ranking_metrics._on_days(plan.judgment_roles, plan.judgment_types, due.days)) %}
    {% endif %}
    {% do ranking_metrics._announce_days(due.days or []) %}
    {% do ranking_metrics._mark_unfinished(due.days) %}

    {% set text = ranking_metrics._text %}
    {% do return(ranking_metrics._select_due_lists(plan, due.merged, stored_types, {
        '_format_version': plan.sql.integer.format(ranking_metrics._format_version()),
        '_run_id': plan.sql.integer.format(ranking_metrics._next_run_id(last_run)),
        '_settings': plan.sql.text.format(text(tojson(meaning, sort_keys=true))),
        '_loaded_through': plan.sql.text.format(text(due.loaded_through) if due.loaded_through else 'null'),
        '_day_judgments': ranking_metrics._day_judgments(plan, due.labels_seen),
    })) %}
{% endmacro %}


{# The private columns of the newest run that has a day left; none if nothing is stored. The long ones are read from one row. #}
{% macro _last_run(stored) %}
    {% if not stored %}
        {% do return(none) %}
    {% endif %}
    {% set day, state = stored.items() | max(attribute='1._run_id') %}
    {% set select = 'select query_date, _settings, _loaded_through from ' ~ this ~ ' where ' ~ ranking_metrics._in_days('query_date', [day]) ~ ' limit 1' %}
    {% do return(dict(state, **ranking_metrics._by_day(select, ['_settings', '_loaded_through'])[day])) %}
{% endmacro %}


{# A count orders the runs whatever the clocks say. Nine more digits, from the invocation, tell apart runs that got the same count. #}
{% macro _next_run_id(last_run) %}
    {% set count = last_run['_run_id'] | int // 10 ** 9 if last_run else 0 %}
    {% do return((count + 1) * 10 ** 9 + invocation_id[:7] | int(base=16)) %}
{% endmacro %}
