{# An experiment's table of assignments, which says who is in which arm and since when. #}

{# The setting, checked: the `path` of the model or source, and the SQL of each role. None if there is no such table. #}
{% macro _assignment_setting(of, given, columns) %}
    {% if given is none %}
        {% do ranking_metrics._fail('assignment_columns' ~ of ~ ' needs assignments, the table that has them.') if columns is not none %}
        {% do return(none) %}
    {% endif %}
    {# dbt renders no Jinja inside a list, so a call arrives as it was typed. #}
    {% set quoted = '\\s*[\'"]([^\'"]+)[\'"]\\s*' %}
    {% set call = modules.re.search('^[{ ]*source\\(' ~ quoted ~ ',' ~ quoted ~ '\\)[} ]*$', given | string) %}
    {% set name = modules.re.search('^(?:[{ ]*ref\\(\\s*[\'"])?([\\w-]+)(?:[\'"]\\s*\\)[} ]*)?$', given | string) %}
    {% if given is not string or not (call or name) %}
        {% do ranking_metrics._refuse('assignments' ~ of, given, "a model's name, or a source written as source('app', 'assignments')") %}
    {% endif %}
    {% set roles = dict({'unit': 'unit', 'arm': 'arm', 'assigned_at': 'assigned_at'}, **ranking_metrics._expressions('assignment_columns' ~ of, columns)) %}
    {% do ranking_metrics._known_names('role in assignment_columns' ~ of ~ ':', roles, ['unit', 'arm', 'assigned_at']) %}
    {% do return(dict(roles, path=[call[1], call[2]] if call else [name[1]])) %}
{% endmacro %}


{% macro _assignment_relation(experiment) %}
    {% set path = experiment.assignments.path %}
    {% do return(source(*path) if path | length == 2 else ranking_metrics._input_relation("assignments of the experiment '" ~ experiment.name ~ "'", path[0])) %}
{% endmacro %}


{#
    Checks the table, and returns the number and a checksum of its rows for each day, by which a run sees that they changed.
    Ids of two types are refused, since 7, 7.0 and 007 would quietly be three units.
#}
{% macro _assignment_days(experiment, query_daily) %}
    {% set sql, given, relation = ranking_metrics._dialect(), experiment.assignments, ranking_metrics._assignment_relation(experiment) %}
    {% set setting = "assignment_columns of the experiment '" ~ experiment.name ~ "'" %}
    {% set family = ranking_metrics._inspect_roles(
        relation, setting, {'unit': given.unit, 'arm': given.arm, 'assigned_at': given.assigned_at}, definitions={'assigned_at': {'type': 'time'}}
    ).unit %}
    {% set stored_family = ranking_metrics._column_families(query_daily, 'unit').unit %}
    {% if family != stored_family %}
        {% do ranking_metrics._fail(
            setting ~ ' maps unit to ' ~ given.unit ~ ', whose type is ' ~ family ~ ', but the units of the lists are of the type ' ~ stored_family
            ~ '. Map a cast of it, so that the ids match.'
        ) %}
    {% endif %}
    {% set row = dbt.concat([sql.text.format(given.unit), "'|'", sql.text.format(given.arm)]) %}
    {% set day = 'coalesce(' ~ sql.date.format(given.assigned_at) ~ ', ' ~ sql.date.format("'1970-01-01'") ~ ')' %}
    {% do return(ranking_metrics._by_day(
        'select assigned_on, count(*) as n_rows, sum(' ~ ranking_metrics._hash_integer('row_hash', 1) ~ ') as checksum from (select ' ~ day ~ ' as assigned_on, '
        ~ dbt.hash(row) | trim ~ ' as row_hash from ' ~ relation ~ ') as assigned group by assigned_on',
        ['n_rows', 'checksum']
    )) %}
{% endmacro %}


{# To rm_assignments. A table is read once however many experiments use it, each with columns of its own. #}
{% macro _assignment_ctes(experiments) %}
    {%- set sql, choice, tables = ranking_metrics._dialect(), ranking_metrics._choice, {} %}
    {%- for experiment in experiments %}
        {%- if experiment.assignments %}
            {%- do tables.setdefault(experiment.assigned_in, []).append(dict(experiment.assignments, number=loop.index)) %}
        {%- endif %}
    {%- endfor %}
    {#- Rows of one instant are ordered by a hash, which favours no arm. #}
    {%- set in_turn = ' over (partition by experiment, unit order by assigned_at asc nulls first, tie_break asc)' %}
{% call ranking_metrics._cte('rm_assignment_rows', 'A row of assignments, for each experiment that reads it.') %}
    {%- for relation, uses in tables.items() %}
    select
        {{ sql.integer.format(choice('uses.n', uses | map(attribute='number') | list)) }} as experiment
        {%- for name in ['unit', 'arm', 'assigned_at', 'assigned_on'] %},
        {{ choice('uses.n', ranking_metrics._each('given.' ~ name ~ '_{0}', range(1, uses | length + 1))) }} as {{ name }}
        {%- endfor %}
    from (
        select
            {%- for use in uses %}
            {{ sql.text.format(use.unit) }} as unit_{{ loop.index }},
            {{ sql.text.format(use.arm) }} as arm_{{ loop.index }},
            {{ sql.timestamp.format(use.assigned_at) }} as assigned_at_{{ loop.index }},
            {{ sql.date.format(use.assigned_at) }} as assigned_on_{{ loop.index }}{{ ',' if not loop.last }}
            {%- endfor %}
        from {{ relation }}
    ) as given
    cross join {{ ranking_metrics._integers(uses | length, 'uses') }}
    {%- if not loop.last %}
    union all
    {%- endif %}
    {%- endfor %}
{% endcall %},

{% call ranking_metrics._cte('rm_dated_assignments', 'The same, with its first day, which may be before the start.') %}
    select
        assigned.*,
        coalesce(assigned.assigned_on, experiments.start_day) as from_day,
        {{ ranking_metrics._one_line(dbt.hash(dbt.concat(['assigned.unit', 'assigned.arm']))) }} as tie_break
    from rm_assignment_rows as assigned
    inner join rm_experiments as experiments on assigned.experiment = experiments.experiment
    where assigned.unit is not null and assigned.arm is not null and coalesce(assigned.assigned_on, experiments.start_day) <= experiments.newest_day
{% endcall %},

{% call ranking_metrics._cte('rm_ordered_assignments', "The same, beside its unit's previous arm.") %}
    select
        rm_dated_assignments.*,
        row_number(){{ in_turn }} as turn,
        lag(arm){{ in_turn }} as previous_arm
    from rm_dated_assignments
{% endcall %},

{% call ranking_metrics._cte('rm_assignments', 'A stay of a unit in an arm, from one day until before another. A repeated row starts none.', 'stored') %}
    select
        experiment,
        unit,
        arm,
        turn,
        from_day,
        lead(from_day) over (partition by experiment, unit order by turn) as left_on
    from rm_ordered_assignments
    where turn = 1 or arm <> previous_arm
{% endcall %}
{% endmacro %}
