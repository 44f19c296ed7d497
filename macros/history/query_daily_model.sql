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
    {% set relation = ranking_metrics._history_relation() %}
    {% if ranking_metrics._sees_partial_input() and relation is not none %}
        {% do return(ranking_metrics._leave_unchanged(relation, 'under --empty and --sample')) %}
    {% endif %}

    {% if ranking_metrics._is_writing() %}
        {% do ranking_metrics._take_turn(this) %}
    {% endif %}
    {% set plan = ranking_metrics._prepare(plan) %}
    {% set stored = ranking_metrics._stored_history(none if should_full_refresh() and schedule.discards_history else relation) %}
    {% set plan = dict(plan, event_settings=ranking_metrics._event_settings_of(plan, stored.days)) %}
    {% set labels = ranking_metrics._current_labels(plan) if stored.days and plan.has_judgments else none %}
    {% do ranking_metrics._guard_labels(plan, stored, labels) %}
    {% set conflicts = ranking_metrics._guard_meaning(plan, stored) %}

    {% set nothing = ranking_metrics._stored_history(none) %}
    {% if not stored.days %}
        {% do return(ranking_metrics._score_days(plan, nothing if should_full_refresh() else stored, ranking_metrics._every_day(plan))) %}
    {% endif %}

    {% set due = ranking_metrics._due_days(plan, schedule, stored, labels) %}
    {% set only_stored = stored.days | reject('in', due.days) | list + due.merged %}
    {% if should_full_refresh() and not due.days and due.gone | length == stored.days | length %}
        {% do return(ranking_metrics._leave_unchanged(relation, 'because the source has no rows')) %}
    {% elif conflicts and only_stored %}
        {% do ranking_metrics._archive(stored.relation, only_stored, conflicts) %}
        {% do return(ranking_metrics._score_days(plan, nothing, ranking_metrics._every_day(plan))) %}
    {% endif %}
    {% do ranking_metrics._report_choice(plan, due) %}
    {% do return(ranking_metrics._score_days(plan, nothing if should_full_refresh() and not only_stored else stored, due)) %}
{% endmacro %}


{# In a full refresh, moves the days that cannot stay beside the new scores to a table of their own. #}
{% macro _archive(relation, days, conflicts) %}
    {% if ranking_metrics._is_writing() %}
        {# Postgres cuts names at 63 characters. #}
        {% set name = this.identifier[:46] ~ run_started_at.strftime('__%Y%m%d_%H%M%S') %}
        {% set archive = this.incorporate(path={'identifier': name}, type='table') %}
        {% do exceptions.warn(
            'ranking_metrics: ' ~ this.identifier ~ ': the scores of ' ~ ranking_metrics._days_in_words(days) ~ ' cannot all be made again, '
            ~ 'and cannot stay, because ' ~ conflicts | join('; ') ~ '. They move to ' ~ archive ~ '.'
        ) %}
        {% do ranking_metrics._copy_days(relation, archive, ranking_metrics._in_days('query_date', days)) %}
    {% endif %}
{% endmacro %}


{# The model's select, once the days are chosen. #}
{% macro _score_days(plan, stored, due) %}
    {% do ranking_metrics._announce_days(due.days) %}
    {% set sql, text = plan.sql, ranking_metrics._text %}
    {% set stamps = dict({
        '_format_version': sql.integer.format(ranking_metrics._format_version()),
        '_run_id': sql.integer.format(ranking_metrics._next_run_id(stored.last_run)),
        '_settings': sql.text.format(text(tojson(ranking_metrics._settings_to_store(plan, stored.last_run), sort_keys=true))),
        '_loaded_through': sql.text.format(text(due.loaded_through) if due.loaded_through else 'null'),
    }, **ranking_metrics._label_stamps(plan, due)) %}
    {% set filtered = dict(
        plan,
        reads_few_days=ranking_metrics._extends_table(),
        row_filter=ranking_metrics._on_days(plan.roles, plan.types, due.days),
        judgment_filter=ranking_metrics._on_days(plan.judgment_roles, plan.judgment_types, due.days) if 'query_date' in plan.label_keys else none,
    ) %}
    {% do return(ranking_metrics._select_due_lists(filtered, stored, due, stamps)) %}
{% endmacro %}


{# A count orders the runs whatever the clocks say. Nine more digits, from the invocation, tell apart runs that got the same count. #}
{% macro _next_run_id(last_run) %}
    {% set count = last_run.id // 10 ** 9 if last_run else 0 %}
    {% do return((count + 1) * 10 ** 9 + invocation_id[:7] | int(base=16)) %}
{% endmacro %}
