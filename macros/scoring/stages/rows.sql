{#
    rm_rows: the results with one column for each role.

    A value that cannot be scored becomes a marker that does no harm in arithmetic, and that one min() or max()
    for each list finds: see scores.sql.
#}
{% macro _rows_cte(plan) %}
    {%- set columns = {} %}
    {%- for role, entry in ranking_metrics._role_definitions().items() if role in plan.roles and entry.scope != 'load' %}
        {%- do columns.update({entry.get('column', role): ranking_metrics._role_value(plan.sql, entry.type, plan.roles[role], plan.types.get(role))}) %}
    {%- endfor %}
    {%- for name, expression in plan.segments.items() %}
        {%- do columns.update({'segment_' ~ name: expression}) %}
    {%- endfor %}
{% call ranking_metrics._cte('rm_rows', 'A row of the results, with a column for each role.', reuse='filtered' if plan.reads_few_days and not plan.one_pass else 'rescanned') %}
    select
        {{ ranking_metrics._lines(ranking_metrics._aliased(columns)) }}
    {{ ranking_metrics._from_input(plan.results, plan.unclaimed.results, plan.row_filter) }}
{% endcall %}
{% endmacro %}


{# How each type of role is read. `family` is the expression's own type, if that is known. #}
{% macro _role_value(sql, type, expression, family=none) %}
    {% if type == 'rank' %}
        {% do return(ranking_metrics._rank_value(sql, expression, family)) %}
    {% elif type == 'flag' or (type == 'grade' and family == 'boolean') %}
        {% do return(ranking_metrics._flag_value(sql, expression, family)) %}
    {% elif type == 'grade' %}
        {% do return(ranking_metrics._grade_value(sql, expression, family)) %}
    {% endif %}
    {% do return({
        'id': '{0}',
        'name': 'coalesce(' ~ sql.text ~ ", '(none)')",
        'text': sql.text,
        'day': sql.date,
        'time': sql.timestamp,
        'number': sql.given_double,
        'score': '{0}' if family in ('integer', 'exact number') else sql.given_double,
    }[type].format(expression)) %}
{% endmacro %}


{% macro _markers() %}
    {% do return({'fractional_rank': -1, 'nan_position': -2, 'bad_flag': 2, 'largest': '1e100', 'bad_grade': '1e101'}) %}
{% endmacro %}


{# Engines disagree on how NaN compares, but all agree that it is not `<=` a number. #}
{% macro _rank_value(sql, expression, family) %}
    {% if family == 'integer' %}
        {% do return(expression) %}
    {% endif %}
    {% set rank, markers = sql.given_double.format(expression), ranking_metrics._markers() %}
    {% do return(ranking_metrics._case([
        (rank ~ ' between 1 and 1e18 and ' ~ rank ~ ' = floor(' ~ rank ~ ')', sql.integer.format(rank)),
        (rank ~ ' <= 0', 0),
        (rank ~ ' <= 1e18', markers.fractional_rank),
        (rank ~ ' is not null', markers.nan_position),
    ])) %}
{% endmacro %}


{% macro _grade_value(sql, expression, family) %}
    {% set grade, markers = sql.given_double.format(expression), ranking_metrics._markers() %}
    {% do return(grade if family == 'integer' else ranking_metrics._case([
        ('abs(' ~ grade ~ ') <= ' ~ markers.largest, grade),
        (grade ~ ' is not null', markers.bad_grade),
    ])) %}
{% endmacro %}


{# Text is the one type that booleans and numbers can both be cast to everywhere. 1.00 and 0.0 are 1 and 0, as are 1.0E0 and 0E0. #}
{% macro _flag_value(sql, expression, family) %}
    {% if family == 'boolean' %}
        {% do return('cast(' ~ expression ~ ' as ' ~ dbt.type_int() ~ ')') %}
    {% endif %}
    {% set value, equals = '(' ~ expression ~ ')', '{0} = {1}' if family == 'integer' else sql.equals_digit %}
    {% set branches = [(equals.format(value, 0), 0), (equals.format(value, 1), 1)] if equals else [] %}
    {% set spelt = "lower({0}) in ('{1}', '{2}', '{1}e0', '{1}.0e0') or ({0} like '{1}.%' and replace({0}, '0', '') = '{3}.')" %}
    {% for digit, word in [(0, 'false'), (1, 'true')] if family != 'integer' %}
        {% do branches.append((spelt.format(sql.text.format(expression), digit, word, digit or ''), digit)) %}
    {% endfor %}
    {% do return(ranking_metrics._case(branches + [(value ~ ' is not null', ranking_metrics._markers().bad_flag)])) %}
{% endmacro %}
