{#
    dbt-trino has no transactions, so its delete+insert would lose the due days to a failure between the two statements, and
    its merge cannot delete. Its usual full refresh renames the table, and the run after a failure drops the renamed one.
    A writer may open 100 partitions, which a first build of days would pass. Each run's files still name the days that they hold.
    The unique_key only makes dbt store the new rows in a table, not a view, so that they are computed once.
#}
{% macro trino__day_table_config(lookups) %}
    {% if execute and config.get('contract').enforced %}
        {# dbt would replace the table with an empty one, and only then fill it. #}
        {% do ranking_metrics._refuse_config('contract', {'enforced': false}) %}
    {% endif %}
    {% if execute and get_incremental_replace_days_sql is not defined %}
        {% do ranking_metrics._fail(
            'on Trino, ' ~ model.name ~ " needs the package's incremental strategy, which dbt looks for in your project. Add this macro: "
            ~ '{' ~ '% macro get_incremental_replace_days_sql(arg_dict) %' ~ '}{' ~ '{ ranking_metrics.get_incremental_replace_days_sql(arg_dict) }'
            ~ '}{' ~ '% endmacro %' ~ '}'
        ) %}
    {% endif %}
    {% do return({
        'incremental_strategy': 'replace_days',
        'unique_key': 'query_date',
        'on_table_exists': 'replace',
        'properties': {'partitioning': "array['month(query_date)']"},
    }) %}
{% endmacro %}


{# The strategy replace_days. One merge is one Iceberg commit: a marker for each day deletes its rows, and the new rows match none. #}
{% macro get_incremental_replace_days_sql(arg_dict) %}
    {%- set fresh, columns = arg_dict.temp_relation, ranking_metrics._each('"{0}"', arg_dict.dest_columns | map(attribute='name')) %}
    {%- set days = ranking_metrics._by_day('select distinct query_date from ' ~ fresh) | list %}
    merge into {{ arg_dict.target_relation }} as stored
    using (
        select fresh.*, markers._replaced_day
        from {{ fresh }} as fresh
        full join (select distinct query_date as _replaced_day from {{ fresh }} where query_date is not null) as markers on false
    ) as changes
        on stored.query_date = changes._replaced_day and {{ ranking_metrics._in_days('stored.query_date', days) }}
    when matched then delete
    when not matched and changes._replaced_day is null then
        insert ({{ columns | join(', ') }}) values ({{ ranking_metrics._each('changes.{0}', columns) | join(', ') }})
{% endmacro %}
