{# A day is a partition. dbt writes the due days to a table of their own, and swaps each into place in one step. #}
{% macro clickhouse__day_table_config(lookups) %}
    {% do return({
        'incremental_strategy': 'insert_overwrite',
        'partition_by': 'query_date',
        'order_by': lookups[0] + ['ranker'],
        'query_settings': {'max_partitions_per_insert_block': 0},
    }) %}
{% endmacro %}


{#
    Partitions can be swapped only between tables of exactly the same types, so a stored column keeps its type.
    A new column of the user's is Nullable, whatever the log's is today: older days have no value for it.
    Unsorted, every block of a long history would add a part to every partition.
#}
{% macro clickhouse__day_table_select(select, user_columns) %}
    {% set types = {'query_date': 'Date32'} %}
    {% for name in ['ranker', 'status', 'metric', 'segment'] if name not in user_columns %}
        {% do types.update({name: 'LowCardinality(String)'}) %}
    {% endfor %}
    {% set never_null = types | list %}
    {% for name in ['problem', '_settings', '_metrics', '_segments', '_loaded_through'] %}
        {% do types.update({name: 'LowCardinality(Nullable(String))'}) %}
    {% endfor %}
    {% do types.update(ranking_metrics._describe(this) if ranking_metrics._extends_table() else {}) %}

    {% set columns = [] %}
    {% for name, type in types.items() %}
        {% set value = ('assumeNotNull(`{0}`)' if name in never_null else '`{0}`').format(name) %}
        {% do columns.append('accurateCast({0}, {1}) as `{2}`'.format(value, ranking_metrics._text(type), name)) %}
    {% endfor %}
    {% do columns.extend(ranking_metrics._each('toNullable(`{0}`) as `{0}`', user_columns | reject('in', types))) %}
    {% do return(
        'select * replace (\n    ' ~ ranking_metrics._lines(columns, 4) ~ '\n)\nfrom (\n\n' ~ select ~ '\n)\norder by query_date\n'
    ) %}
{% endmacro %}


{#
    ReplacingMergeTree and its kin would fold rows that share a sorting key into one.
    A run that fails leaves its table of due days behind, under a name that no later run uses. A recent one may be in use.
#}
{% macro clickhouse__before_write(relation) %}
    {% if execute %}
        {% if not modules.re.match('\\s*(Replicated|Shared)?MergeTree\\b', config.get('engine') or 'MergeTree') %}
            {% do ranking_metrics._refuse_config('engine', 'MergeTree()') %}
        {% endif %}
        {% set text = ranking_metrics._text %}
        {% for row in run_query(
            'select name from system.tables where database = ' ~ text(relation.schema)
            ~ ' and startsWith(name, ' ~ text(relation.identifier ~ '__dbt_new_data_') ~ ')'
            ~ ' and metadata_modification_time < now() - interval 1 day'
        ).rows %}
            {% do adapter.drop_relation(relation.incorporate(path={'identifier': row[0]}, type='table')) %}
        {% endfor %}
    {% endif %}
    {% do return('') %}
{% endmacro %}


{# A delete would mark rows in the background. Dropping a partition is done when it returns. #}
{% macro clickhouse__delete_days(relation, days) %}
    {% for batch in days | sort | batch(500) %}
        {% call statement('delete_days') %}
            alter table {{ relation }} {{ on_cluster_clause(relation) }}
            {{ ranking_metrics._each("drop partition '{0}'", batch) | join(', ') }}
        {% endcall %}
    {% endfor %}
{% endmacro %}
