{# Small pieces of SQL text that every part of the package shares. #}

{# A with clause from named CTEs, leaving out the stages that a call does not need. #}
{% macro _with(ctes) %}
    {% do return('with\n\n' ~ ctes | map('trim') | select | join(',\n\n')) %}
{% endmacro %}


{#
    One CTE, written as a call block around its select. `about` says in a line what a row is.
    `reuse` is 'stored' if it must be computed once, and 'rescanned' if it is as long as the log and so cheaper to read again.
    It is 'long' if it is that long but may be costly to compute: no engine is then told to hold it, or to compute it again.
    It is 'filtered' if it is a small part of the log, which an engine that cannot skip the rest should read only once.
#}
{% macro _cte(name, about, reuse='any') -%}
-- {{ about }}
{{ name }} as {{ ranking_metrics._dialect().cte_reuse.get(reuse, '') }}(
    {{ caller() | trim }}
)
{%- endmacro %}


{# A select list, one item on each line. #}
{% macro _lines(items, indent=8) %}
    {% do return(items | join(',\n' ~ ' ' * indent)) %}
{% endmacro %}


{# The items of a select list, from the SQL of each column by name. A plain column, also one of `table`, needs no alias. #}
{% macro _aliased(columns, table=none) %}
    {% set items = [] %}
    {% for name, value in columns.items() %}
        {% do items.append(value if value == name or (table and value == table ~ '.' ~ name) else value ~ ' as ' ~ name) %}
    {% endfor %}
    {% do return(items) %}
{% endmacro %}


{# A case from pairs of a condition and a value, one on each line. #}
{% macro _case(branches) %}
    {% set lines = ['case'] %}
    {% for condition, value in branches %}
        {% do lines.append('when ' ~ condition ~ ' then ' ~ value) %}
    {% endfor %}
    {% do return(lines | join('\n            ') ~ '\n        end') %}
{% endmacro %}


{# A template applied to each name: _each('lists.{0}', keys). #}
{% macro _each(template, names) %}
    {% set items = [] %}
    {% for name in names %}
        {% do items.append(template.format(name)) %}
    {% endfor %}
    {% do return(items) %}
{% endmacro %}


{# A join condition on columns of the same name. Those in `nullable` also match null with null. #}
{% macro _on(left, right, names, nullable=[]) %}
    {% set null_safe = ranking_metrics._dialect().null_safe_equals %}
    {% set tests = [] %}
    {% for name in names %}
        {% set template = null_safe if name in nullable else '{0} = {1}' %}
        {% do tests.append(template.format(left ~ '.' ~ name, right ~ '.' ~ name)) %}
    {% endfor %}
    {% do return(tests | join(' and ')) %}
{% endmacro %}


{# A text literal that holds exactly the given characters. #}
{% macro _text(value) %}
    {% set text, sql = value | string, ranking_metrics._dialect() %}
    {% if sql.backslash_escapes is none and '\\' in text %}
        {% do ranking_metrics._refuse('a text', text, 'free of backslashes: how the adapter ' ~ adapter.type() ~ ' reads them is not known') %}
    {% elif sql.backslash_escapes %}
        {% set text = text.replace('\\', '\\\\').replace("'", "\\'").replace('\n', '\\n').replace('\r', '\\r') %}
    {% else %}
        {% set text = dbt.escape_single_quotes(text) %}
    {% endif %}
    {% set literal = namespace(text=text) %}
    {% for special, escaped in sql.more_escapes.items() %}
        {% set literal.text = literal.text.replace(special, escaped) %}
    {% endfor %}
    {% do return("'" ~ literal.text ~ "'") %}
{% endmacro %}


{# The output of one of dbt's macros without its padding. Not for SQL that holds users' text. #}
{% macro _one_line(sql) %}
    {% do return(sql.split() | join(' ') | replace('( ', '(') | replace(' )', ')')) %}
{% endmacro %}


{# A quotient in double precision, 0 when the denominator is 0. #}
{% macro _ratio(numerator, denominator) %}
    {% set double = ranking_metrics._dialect().double %}
    {% do return('coalesce(' ~ double.format(numerator) ~ ' / nullif(' ~ denominator ~ ', 0), 0)') %}
{% endmacro %}


{# Null in place of NaN or infinity, which some engines make of a division by 0. None of them takes NaN to be `<=` a number. #}
{% macro _if_finite(number) %}
    {% do return('case when abs(' ~ number ~ ') <= 1e100 then ' ~ number ~ ' end') %}
{% endmacro %}


{# A complete statement from its CTEs and its last select. #}
{% macro _statement(ctes, select) %}
    {% do return(ranking_metrics._complete_select(ranking_metrics._with(ctes) ~ '\n\n' ~ select | trim) ~ '\n') %}
{% endmacro %}


{# dbt throws away the SQL that it renders while parsing, so public macros check their settings and return this. #}
{% macro _unrendered() %}
    {% do return('select 1 as rendered_at_run_time') %}
{% endmacro %}


{# The seven hex digits of an md5 from `start` on, as an integer that is the same on every engine. #}
{% macro _hash_integer(md5, start) %}
    {% set sql = ranking_metrics._dialect() %}
    {% if sql.hex_integer %}
        {% do return(sql.hex_integer.format('substring(' ~ md5 ~ ', ' ~ start ~ ', 7)')) %}
    {% endif %}
    {% set digits = [] %}
    {% for place in range(7) %}
        {% set digit = dbt.position('substring(' ~ md5 ~ ', ' ~ (start + place) ~ ', 1)', "'123456789abcdef'") %}
        {% do digits.append(ranking_metrics._one_line(digit) ~ ' * ' ~ 16 ** (6 - place)) %}
    {% endfor %}
    {% do return(sql.integer.format(digits | join(' + '))) %}
{% endmacro %}
