{#
    The type family of each role and segment, or nothing if the relation cannot be inspected. Stops at a column that it lacks.
    `definitions` gives each role's type, for an input that is neither results nor judgments.
#}
{% macro _inspect_roles(relation, setting, roles, segments={}, definitions=none) %}
    {% if not ranking_metrics._can_inspect(relation) %}
        {% do return({}) %}
    {% endif %}
    {% set present, probes = ranking_metrics._column_families(relation) | list, [] %}
    {% set constants = ['true', 'false', 'null', 'current_date', 'current_timestamp'] %}
    {% for place, prefix, mapped in [(setting, 'role_', roles), ('segments', 'role_segment_', segments)] %}
        {% for name, expression in mapped.items() %}
            {% if modules.re.search('^(?:[A-Za-z_]\\w*|"\\w+")$', expression) and expression.strip('"') | lower not in present + constants %}
                {% do ranking_metrics._fail(
                    relation ~ " has no column '" ~ expression ~ "', which is needed as " ~ name ~ '. Its columns are: '
                    ~ present | join(', ') ~ '. Set ' ~ place ~ ' to {' ~ name ~ ': <a column or SQL expression>}.'
                ) %}
            {% endif %}
            {% do probes.append(expression ~ ' as ' ~ prefix ~ name) %}
        {% endfor %}
    {% endfor %}

    {% set families = {} %}
    {% for name, family in ranking_metrics._column_families(relation, probes | join(', ')).items() %}
        {% do families.update({name[5:]: family}) %}
    {% endfor %}
    {% for role, entry in (ranking_metrics._role_definitions() if definitions is none else definitions).items() if role in roles %}
        {% set fault = ranking_metrics._type_fault(role, entry.type, families[role]) %}
        {% if fault %}
            {% do ranking_metrics._fail(setting ~ ' maps ' ~ role ~ ' to ' ~ roles[role] ~ ', which is ' ~ fault) %}
        {% endif %}
    {% endfor %}
    {% do return(families) %}
{% endmacro %}


{# A number could be yyyymmdd, days, seconds or milliseconds, and some engines would guess. A nested doc_id is a list that was not unnested. #}
{% macro _type_fault(role, type, family) %}
    {% if type in ('day', 'time') and modules.re.search('integer|number|numeric|decimal|double|float|real', family) %}
        {% do return('a number. Map a SQL expression that makes a date or a timestamp of it.') %}
    {% elif role == 'doc_id' and ranking_metrics._is_nested(family) %}
        {% do return(
            'an array, a struct, a map or JSON, and not one id. '
            ~ 'Unnest it so that each row has one id, or map an expression that gives the id as a number or as text.'
        ) %}
    {% endif %}
    {% do return(none) %}
{% endmacro %}


{#
    The template that makes the ids of two inputs comparable: text, unless both are known to have one type. If one input then
    writes 7 and the other 7.0, nothing matches. That depends on the engine, and some do not report a decimal's scale,
    so one id of each is read. `sides` has the setting, the relation, the SQL and the type family of the role in each input.
#}
{% macro _comparable_form(role, sides) %}
    {% set text, families, whole, fractional = ranking_metrics._dialect().id_text, sides | map(attribute=3) | select | list, [], [] %}
    {% if families | length == 2 and families[0] == families[1] %}
        {% do return('{0}') %}
    {% endif %}
    {% set may_differ = families | length == 2 and modules.re.search('number|numeric|decimal|double|float|real', families | join) %}
    {% for setting, relation, id, family in sides if may_differ %}
        {% set select = 'select ' ~ text.format(id) ~ ' as id from ' ~ relation ~ ' where (' ~ id ~ ') is not null limit 1' %}
        {% for read in run_query(ranking_metrics._complete_select(select)).rows | map(attribute=0) | map('string') %}
            {% do whole.extend([read] if modules.re.search('^-?\\d+$', read) else []) %}
            {% do fractional.extend([(setting, read)] if modules.re.search('^-?\\d+\\.(?:0+|\\d+[Ee]\\+?\\d+)$', read) else []) %}
        {% endfor %}
    {% endfor %}
    {% for setting, read in fractional if whole %}
        {% do ranking_metrics._fail(
            setting ~ ' has ' ~ role ~ ' values such as ' ~ read ~ ', which never match values such as ' ~ whole[0]
            ~ ' in the other input. Map ' ~ role ~ ' to a cast of it to an integer.'
        ) %}
    {% endfor %}
    {% do return(text) %}
{% endmacro %}
