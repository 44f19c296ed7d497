{#
    How each engine spells the few things that dbt's cross-database macros do not cover.
    An entry is a template for str.format, a keyword or a flag. An engine's file overrides the entries that differ.

    double, integer, text, date, timestamp
                        casts that let a null through. `timestamp` keeps an offset, and takes a time that has none to be in UTC
                        (on Spark and ClickHouse, where any timestamp is an instant, in the session's zone)
    date_of_time        `date` for text that has a time of day
    given_double        `double` for an input, if that one would turn text that is no number into null
    id_text             `text` for an id, where the type of a number does not tell whether 7 would read 7.00
    instant_as_text     a date or timestamp as text that, as a literal, compares equal to it
    time_literal        the quoted text {0} of a `day` or of an `instant`, as it can be compared with a date or timestamp
    seconds_later       the timestamp {0}, {1} seconds later
    in_calendar         whether a date is in the years 1 to 9999, where the engine has others; none elsewhere
    bytewise            text that sorts by its bytes, whatever the database's collation
    null_safe_equals    an equality that matches null with null and can still drive a hash join
    any_value           an aggregate that takes a column of any type
    backslash_escapes   whether a backslash is special in a text literal; none if that is not known
    more_escapes        other text that is special in a literal, and how to write it
    more_keywords       likely names of columns that this engine alone reserves
    upper_case_names    whether a name that is not quoted is stored in upper case
    cte_reuse           the keyword for each kind of reuse that _cte takes
    lookup_join         a left join whose right side only has keys that the left side has
    ambiguous_join      the join {0}, written so that a bare name that both sides have is an error
    planner_settings    statements that keep the joins of a transaction from going quadratic; none if the engine needs none
    raise_error         0, or where {condition} holds, a failure of the query with the literal {message} and the column {detail}
    hex_integer         seven hex digits as an integer; none to add up the digits one by one
    integers            a table called {1} whose column n runs from 1 to {0}; none for dbt's long way
    arrays              how to read an array or JSON text (see arrays.sql); none if that is not known
    allow_depth         a statement that lets the session plan a long chain of CTEs, if it needs one
    stored_apart        the CTEs at which the models must split their statements (see history/stored_apart.sql)
    with_optional_date  a select of a relation that adds a null query_date if it has no such column
    atomic_writes       whether a run writes all its days or none (see history/unfinished_days.sql, and _table_traits)
    overwrites_partitions
                        whether insert_overwrite is sure to keep other partitions: on Snowflake it replaces the table
    refresh_drops_first whether a full refresh may drop the table before it runs the select
    plain_table         what `create table` needs between the name and `as select`
    unsafe_configs      the adapter's model settings under which a run could lose or repeat stored days, or under which they expire

    The entries that an engine overrides only for speed.

    equals_digit        compares a column of unknown type with 0 or 1
    rank_masks          holds a set of ranks in 64 bits (see scoring/rank_masks.sql)
    kth_value           aggregates for the {k}th lowest and highest value of a {column}, nulls apart, where k is at most {most}
    varies              whether a column of any type has several values in a group, null being one
    reruns_ctes         a CTE runs again at each use, and a join shuffles the log however few lists it wants: prefer shapes that do neither
#}
{% macro _build_dialect() %}
    {% set portable = {
        'double': 'cast({0} as double precision)',
        'integer': 'cast({0} as bigint)',
        'text': 'cast({0} as varchar)',
        'date': 'cast({0} as date)',
        'timestamp': 'cast({0} as timestamp)',
        'instant_as_text': 'cast({0} as varchar)',
        'time_literal': {'day': '{0}', 'instant': '{0}'},
        'seconds_later': "{0} + interval '{1}' second",
        'in_calendar': none,
        'bytewise': '{0}',
        'null_safe_equals': '{0} is not distinct from {1}',
        'any_value': 'any_value({0})',
        'backslash_escapes': false,
        'more_escapes': {},
        'more_keywords': [],
        'upper_case_names': false,
        'cte_reuse': {},
        'lookup_join': 'left join',
        'ambiguous_join': '{0}',
        'planner_settings': none,
        'raise_error': 'case when {condition} then cast({message} || {detail} as integer) else 0 end',
        'hex_integer': none,
        'integers': none,
        'allow_depth': none,
        'stored_apart': [],
        'arrays': none,
        'with_optional_date': 'select * from (select 1 as _one, rm_given.* from (select * from {0}) as rm_given) as rm_scored'
            ~ ' natural left join (select 1 as _one, cast(null as date) as query_date) as rm_no_date',
        'atomic_writes': true,
        'overwrites_partitions': false,
        'refresh_drops_first': false,
        'plain_table': '',
        'unsafe_configs': [],
    } %}
    {% set without_fast_paths = {
        'equals_digit': none,
        'rank_masks': none,
        'kth_value': none,
        'varies': 'count(distinct {0}) + max(case when {0} is null then 1 else 0 end) > 1',
        'reruns_ctes': false,
    } %}

    {% set dialect = dict(portable, **without_fast_paths) %}
    {% do dialect.update(
        adapter.dispatch('dialect_overrides', 'ranking_metrics')() if ranking_metrics._is_supported()
        else ranking_metrics.default__dialect_overrides()
    ) %}
    {% do dialect.setdefault('given_double', dialect.double) %}
    {% do dialect.setdefault('id_text', dialect.text) %}
    {% do dialect.setdefault('date_of_time', dialect.date.format(dialect.timestamp)) %}
    {% do return(dialect if var('ranking_metrics__fast_paths', true) else dict(dialect, **without_fast_paths)) %}
{% endmacro %}


{# A model asks for the dialect hundreds of times, so it is built once. A unit test can give a node vars of its own. #}
{% macro _dialect() %}
    {% set built = ranking_metrics._shared('dialects') %}
    {% set settings = var('ranking_metrics__fast_paths', true) ~ ' ' ~ var('ranking_metrics__inherit_dialect', false) %}
    {% do return(built.get(settings) or built.setdefault(settings, ranking_metrics._build_dialect())) %}
{% endmacro %}


{# A regular expression for the text of a time that ends in an offset or in the name of a zone, and not in AM or PM. #}
{% macro _zone_pattern() %}
    {% do return("':[0-9.]+ *([-+Zz]|[A-Za-z][A-Za-z][A-Za-z])'") %}
{% endmacro %}


{# Lets the session plan a long chain of CTEs, for a select that cannot be split as the models' are. #}
{% macro _allow_depth() %}
    {% set setting = ranking_metrics._dialect().allow_depth %}
    {% if setting and ranking_metrics._can_query() %}
        {% do run_query(setting) %}
    {% endif %}
{% endmacro %}


{# Every complete select passes through here, for an engine that needs settings to give standard SQL its meaning. #}
{% macro _complete_select(select) %}
    {% do return(adapter.dispatch('complete_select', 'ranking_metrics')(select)) %}
{% endmacro %}


{% macro default__complete_select(select) %}
    {% do return(select) %}
{% endmacro %}
