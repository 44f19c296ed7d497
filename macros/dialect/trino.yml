version: 2

macros:
  - name: get_incremental_replace_days_sql
    description: >
      The incremental strategy `replace_days`, for Iceberg tables on Trino. In one commit, it replaces each `query_date` that
      the model selects, and keeps the other days. Rows without a date are only added. A model of your own finds it through a macro of the same name in your project.
    arguments:
      - name: arg_dict
        type: dict[str, any]
        description: What dbt passes to an incremental strategy.
