{# Where a model's stored days are, and how its select can read them while dbt replaces the table. #}

{#
    What query_daily holds when the run's turn has come.

    relation    where the days are; none if there is no table
    types       the type of each of its columns
    days        for each day, _run_id, _day_judgments and, if the table has it, _n_labels
    last_run    the newest run that has a day left, with its `settings`, `loaded_through` and the `states` of its days; or none
#}
{% macro _stored_history(relation) %}
    {% set types = ranking_metrics._describe(relation) if relation is not none else {} %}
    {% if '_format_version' not in types %}
        {% if ranking_metrics._extends_table() and relation is not none %}
            {% do ranking_metrics._fail(relation ~ ' was not made by this model. Nothing was written. To replace it, run with --full-refresh.') %}
        {% endif %}
        {% do return({'relation': none, 'types': {}, 'days': {}, 'last_run': none}) %}
    {% endif %}
    {% set days = ranking_metrics._day_states(relation, ['_run_id', '_day_judgments', '_n_labels'] | select('in', types) | list) %}
    {% do return({'relation': relation, 'types': types, 'days': days, 'last_run': ranking_metrics._last_run(relation, days) if days else none}) %}
{% endmacro %}


{# The long columns are read from one row. #}
{% macro _last_run(relation, days) %}
    {% set run_id = days.values() | map(attribute='_run_id') | max %}
    {% set states = {} %}
    {% for day, state in days.items() if state['_run_id'] == run_id %}
        {% do states.update({day: state}) %}
    {% endfor %}
    {% set day = states | first %}
    {% set row = ranking_metrics._by_day(
        'select query_date, _settings, _loaded_through from ' ~ relation ~ ' where ' ~ ranking_metrics._in_days('query_date', [day]) ~ ' limit 1',
        ['settings', 'loaded_through']
    )[day] %}
    {% do return({'id': run_id | int, 'settings': fromjson(row.settings), 'loaded_through': row.loaded_through, 'states': states.values() | list}) %}
{% endmacro %}


{#
    The model's own table, the view of another target's table that `dbt clone` left, or the copy that a failed rebuild left.
    none where it cannot be read and in a unit test, so that the model compiles as for its first build.
#}
{% macro _history_relation() %}
    {% if not ranking_metrics._can_query() or model.resource_type != 'model' %}
        {% do return(none) %}
    {% elif load_relation(this) is not none %}
        {% do return(this) %}
    {% endif %}
    {% set copy = ranking_metrics._beside_model('__kept', 'table') %}
    {% if ranking_metrics._table_traits().refresh_drops_first and load_relation(copy) is not none %}
        {% do ranking_metrics._report('the last rebuild did not finish, so history is read from ' ~ copy ~ '.') %}
        {% do return(copy) %}
    {% endif %}
    {% do return(none) %}
{% endmacro %}


{# What the model's select reads its stored days from: a copy, if dbt may drop the table before it runs the select. #}
{% macro _readable_history(relation) %}
    {% if relation != this or is_incremental() or not ranking_metrics._is_writing() or not ranking_metrics._table_traits().refresh_drops_first %}
        {% do return(relation) %}
    {% endif %}
    {% set copy = ranking_metrics._beside_model('__kept', 'table') %}
    {% call statement('drop_old_copy') %}drop table if exists {{ copy }}{% endcall %}
    {% do ranking_metrics._copy_days(this, copy, '1 = 1') %}
    {% do return(copy) %}
{% endmacro %}


{# A post-hook. #}
{% macro _drop_history_copy() %}
    {% set was_needed = ranking_metrics._is_writing() and not is_incremental() and ranking_metrics._table_traits().refresh_drops_first %}
    {% do return('drop table if exists ' ~ ranking_metrics._beside_model('__kept', 'table') if was_needed else '') %}
{% endmacro %}


{# The select that leaves the table as it is, whether dbt extends it or replaces it. #}
{% macro _leave_unchanged(relation, why) %}
    {% do ranking_metrics._report('left as it is ' ~ why ~ '.') %}
    {% do ranking_metrics._announce_days([]) %}
    {% do return('select * from ' ~ ranking_metrics._readable_history(relation) ~ (' where 1 = 0' if is_incremental() else '')) %}
{% endmacro %}
