macros:
  - name: get_incremental_replace_days_sql
    description: Lets this project's own models use the package's incremental strategy for Trino.
    arguments:
      - {name: arg_dict, type: any, description: What dbt passes to an incremental strategy.}
