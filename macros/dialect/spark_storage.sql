{#
    In static mode, `insert overwrite` erases every day that it does not write. dbt sets dynamic mode in the session, where a hook
    can undo it. On Parquet an option of the table outranks the session, and a project's own `options` replace ours whole.
    Delta and Iceberg follow the session alone.
#}
{% macro spark__day_table_config(lookups) %}
    {% set options = dict(config.get('options') or {}, partitionOverwriteMode='dynamic') if execute else none %}
    {% if execute and config.get('options') != options %}
        {% do ranking_metrics._refuse_config('options', options) %}
    {% endif %}
    {% for hook in (pre_hooks if ranking_metrics._is_writing() else []) | map(attribute='sql') | map('lower') %}
        {% if 'partitionoverwritemode' in hook and 'dynamic' not in hook and ranking_metrics.spark__table_traits().atomic_writes %}
            {% do ranking_metrics._fail(
                'a pre-hook of ' ~ model.name ~ ' changes partitionOverwriteMode, so a run would erase every day that it does not write. '
                ~ 'Nothing was written. Keep that hook to other models.'
            ) %}
        {% endif %}
    {% endfor %}
    {% do return({
        'incremental_strategy': 'insert_overwrite',
        'partition_by': ['query_date'],
        'file_format': 'parquet',
        'options': {'partitionOverwriteMode': 'dynamic'},
    }) %}
{% endmacro %}


{#
    Delta and Iceberg commit a write in one step. A table keeps its format until a full refresh, whatever is configured.
    dbt replaces a Delta table with another in one step too, but drops any other table first.
#}
{% macro spark__table_traits() %}
    {% set stored, wanted = load_relation(this), config.get('file_format') %}
    {% do return({
        'atomic_writes': (stored.is_delta or stored.is_iceberg) if is_incremental() else wanted in ('delta', 'iceberg'),
        'refresh_drops_first': not (wanted == 'delta' and stored is not none and stored.is_delta),
    }) %}
{% endmacro %}


{# Every task would otherwise write a file of its own into every day, and each later read would open them all. #}
{% macro spark__day_table_select(select, user_columns) %}
    {% do return('select /*+ rebalance(query_date) */ * from (\n' ~ select ~ ') as day_rows\n') %}
{% endmacro %}


{# A table of plain files has no delete. #}
{% macro spark__delete_days(relation, days) %}
    {% set stored = load_relation(relation) %}
    {% if stored.is_delta or stored.is_iceberg or stored.is_hudi %}
        {% do ranking_metrics.default__delete_days(relation, days) %}
    {% else %}
        {% call statement('delete_days') %}
            alter table {{ relation }} drop if exists {{ ranking_metrics._each("partition (query_date = '{0}')", days) | join(', ') }}
        {% endcall %}
    {% endif %}
{% endmacro %}


{#
    A project that sets location_root may have a schema with no location of its own, where no plain table can be made.
    The analyzer counts anew for a view too, though Spark then plans it all at once, which takes twice as long.
    A temporary view has no schema, and dbt's threads may share a session.
#}
{% macro spark__store_apart(table, select) %}
    {% if not config.get('location_root') %}
        {% do return(ranking_metrics.default__store_apart(table, select)) %}
    {% endif %}
    {% set view = modules.re.sub('\\W', '_', table.schema ~ '__' ~ table.identifier) %}
    {% call statement('store_apart') %}create or replace temporary view {{ view }} as {{ select }}{% endcall %}
    {% do return(view) %}
{% endmacro %}
