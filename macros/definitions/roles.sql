{#
    The one definition of each role: a part that a column of an input, or SQL over it, can play.
    To add a role, add an entry here. `columns` then takes it, and it is checked and becomes a column of rm_rows.

    scope           what it says: `key` which list a row is in, `list` something that is constant within the list, `position`
                    where the row was shown, `row` anything else about the row, `load` when it arrived (for models only),
                    `display` what to show for its document, which no score reads
    type            how it is read: id, name, text, day, time, number, rank, score, flag or grade (see scoring/stages/rows.sql)
    column          its column in rm_rows, if not its own name
    default_with    it is mapped to the column of its name `always`, in `models`, with `judgments` or with another role
    rival           a role that cannot be mapped beside it
    is_label        set if judgments take its place
    in_judgments    set if judgments have it too: their default column, or none
#}
{% macro _role_definitions() %}
    {% do return({
        'query_date': {'scope': 'key', 'type': 'day', 'default_with': ['models'], 'in_judgments': none},
        'ranker': {'scope': 'key', 'type': 'name'},
        'query_id': {'scope': 'key', 'type': 'id', 'default_with': ['always']},
        'query_key': {'scope': 'list', 'type': 'id', 'in_judgments': 'query_id'},
        'unit': {'scope': 'list', 'type': 'id'},
        'weight': {'scope': 'list', 'type': 'number'},
        'rank': {'scope': 'position', 'type': 'rank', 'default_with': ['always'], 'rival': 'score'},
        'score': {'scope': 'position', 'type': 'score'},
        'doc_id': {'scope': 'row', 'type': 'id', 'default_with': ['judgments', 'score'], 'in_judgments': 'doc_id'},
        'is_relevant': {'scope': 'row', 'type': 'flag', 'column': 'grade', 'default_with': ['always'], 'rival': 'grade', 'is_label': true},
        'grade': {'scope': 'row', 'type': 'grade', 'is_label': true, 'in_judgments': 'grade'},
        'team': {'scope': 'row', 'type': 'id'},
        'doc_title': {'scope': 'display', 'type': 'text', 'in_judgments': none},
        'loaded_at': {'scope': 'load', 'type': 'time'},
    }) %}
{% endmacro %}


{# The SQL of each role of the results, with the defaults filled in. #}
{% macro _result_roles(columns, has_judgments, is_model) %}
    {% set roles, allowed = ranking_metrics._expressions('columns', columns), [] %}
    {% set given = roles | list + ['always', 'judgments' if has_judgments else '', 'models' if is_model else ''] %}
    {% for role, entry in ranking_metrics._role_definitions().items() if is_model or entry.scope != 'load' %}
        {% set rival, is_replaced = entry.get('rival'), entry.get('is_label') and has_judgments %}
        {% do allowed.append(role) %}
        {% if role in given and rival in given %}
            {% do ranking_metrics._fail(
                'columns maps both ' ~ role ~ ' (' ~ roles[role] ~ ') and ' ~ rival ~ ' (' ~ roles[rival] ~ '). Map one of the two.'
            ) %}
        {% elif role in given and is_replaced %}
            {% do ranking_metrics._fail(
                'columns maps ' ~ role ~ ' (' ~ roles[role] ~ '), but judgments supply every label. '
                ~ 'Remove it, or map grade in judgment_columns.'
            ) %}
        {% elif entry.get('default_with', []) | select('in', given) | list and rival not in given and not is_replaced %}
            {% do roles.setdefault(role, role) %}
        {% endif %}
    {% endfor %}
    {% do ranking_metrics._known_names('role in columns', columns or {}, allowed) %}
    {% if roles.get('query_key') == roles.query_id %}
        {% do roles.pop('query_key') %}
    {% endif %}
    {% do return(roles) %}
{% endmacro %}


{% macro _judgment_roles(judgment_columns) %}
    {% set roles, allowed = ranking_metrics._expressions('judgment_columns', judgment_columns), [] %}
    {% for role, entry in ranking_metrics._role_definitions().items() if 'in_judgments' in entry %}
        {% do allowed.append(role) %}
        {% if entry.in_judgments %}
            {% do roles.setdefault(role, entry.in_judgments) %}
        {% endif %}
    {% endfor %}
    {% do ranking_metrics._known_names('role in judgment_columns', judgment_columns or {}, allowed) %}
    {% do return(roles) %}
{% endmacro %}


{# `columns` with the roles that a macro cannot do without, each mapped to the column of its name unless it is mapped already. #}
{% macro _with_roles(columns, needed) %}
    {% set mapped = ranking_metrics._expressions('columns', columns) %}
    {% set missing = needed | reject('in', mapped) | list %}
    {% do return(dict(columns or {}, **dict(zip(missing, missing)))) %}
{% endmacro %}


{# The SQL of a scored list's unit, as text. A list that has none is a unit of its own, named by the `keys` that identify it. #}
{% macro _unit_or_list(keys) %}
    {% set text, parts = ranking_metrics._dialect().text, [] %}
    {% for key in keys %}
        {% do parts.extend(["'|'", 'coalesce(' ~ text.format(key) ~ ", '')"]) %}
    {% endfor %}
    {% do return('coalesce(' ~ text.format('unit') ~ ', ' ~ ranking_metrics._one_line(dbt.concat(parts)) ~ ')') %}
{% endmacro %}


{# A role mapped to null is not mapped. #}
{% macro _expressions(name, given) %}
    {% if given is not none and given is not mapping %}
        {% do ranking_metrics._refuse(name, given, 'a mapping of role to column or SQL expression') %}
    {% endif %}
    {% set expressions = {} %}
    {% for role, value in (given or {}).items() if value is not none %}
        {% do expressions.update({role: ranking_metrics._expression(name ~ '.' ~ role, value)}) %}
    {% endfor %}
    {% do return(expressions) %}
{% endmacro %}


{% macro _expression(name, given) %}
    {% set text = given | string | trim %}
    {% if given is none or not text or (given is iterable and given is not string) %}
        {% do ranking_metrics._refuse(name, given, 'a column name or a SQL expression') %}
    {% endif %}
    {# Unquoted, SQL would read a date as a subtraction. #}
    {% do return("'" ~ text ~ "'" if modules.re.fullmatch('\\d{4}-\\d\\d-\\d\\d', text) else ranking_metrics._column_name(text)) %}
{% endmacro %}
