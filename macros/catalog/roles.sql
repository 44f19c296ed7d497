{# Roles and segments: which SQL expression over an input plays which part. #}

{% macro _result_roles(columns, has_judgments, is_model) %}
    {% set allowed = [
        'query_id', 'rank', 'score', 'is_relevant', 'grade', 'doc_id', 'query_date', 'ranker', 'query_key', 'unit', 'weight'
    ] + (['loaded_at'] if is_model else []) %}
    {% set roles = ranking_metrics._expressions('columns', columns) %}
    {% do ranking_metrics._known_names('role in columns', columns or {}, allowed) %}

    {% for first, second in [('rank', 'score'), ('is_relevant', 'grade')] if first in roles and second in roles %}
        {% do ranking_metrics._fail(
            'columns maps both ' ~ first ~ ' (' ~ roles[first] ~ ') and ' ~ second ~ ' (' ~ roles[second] ~ '). Map one of the two.'
        ) %}
    {% endfor %}
    {% for label in ['is_relevant', 'grade'] if has_judgments and label in roles %}
        {% do ranking_metrics._fail(
            'columns maps ' ~ label ~ ' (' ~ roles[label] ~ '), but judgments supply every label. '
            ~ 'Remove it, or map grade in judgment_columns.'
        ) %}
    {% endfor %}

    {% for role, is_default in {
        'query_id': true,
        'rank': 'score' not in roles,
        'is_relevant': not has_judgments and 'grade' not in roles,
        'doc_id': has_judgments or 'score' in roles,
        'query_date': is_model,
    }.items() if is_default %}
        {% do roles.setdefault(role, role) %}
    {% endfor %}
    {% if roles.get('query_key') == roles.query_id %}
        {% do roles.pop('query_key') %}
    {% endif %}
    {% do return(roles) %}
{% endmacro %}


{% macro _judgment_roles(judgment_columns) %}
    {% set roles = {'query_key': 'query_id', 'doc_id': 'doc_id', 'grade': 'grade'} %}
    {% do roles.update(ranking_metrics._expressions('judgment_columns', judgment_columns)) %}
    {% do ranking_metrics._known_names(
        'role in judgment_columns', judgment_columns or {}, ['query_key', 'doc_id', 'grade', 'query_date']
    ) %}
    {% do return(roles) %}
{% endmacro %}


{% macro _segments(given, metrics) %}
    {% set named = given if given is mapping else dict(zip(*[ranking_metrics._names('segments', given or [])] * 2)) %}
    {% set taken = [
        'query_date', 'ranker', 'query_id', 'query_key', 'unit', 'weight', 'status', 'problem', 'n_results', 'n_relevant',
        'doc_id', 'rank', 'grade', 'is_relevant', 'relevant_so_far', 'precision_at_rank', 'all', 'traffic_tier'
    ] + metrics | map(attribute='column') | list %}
    {% set segments = {} %}
    {% for name, expression in named.items() %}
        {% if not modules.re.fullmatch('[A-Za-z][A-Za-z0-9_]{0,49}', name | string) %}
            {% do ranking_metrics._refuse(
                "a segment's name", name,
                'up to 50 letters, digits and underscores, starting with a letter. To use an expression, write {name: expression}'
            ) %}
        {% elif name | lower in taken or name | lower in segments %}
            {% do ranking_metrics._fail(
                "the segment name '" ~ name ~ "' is taken. Give it another, as in {my_" ~ name ~ ': ' ~ expression ~ '}.'
            ) %}
        {% endif %}
        {% do segments.update({name | lower: ranking_metrics._expression('segments.' ~ name, expression)}) %}
    {% endfor %}
    {% do return(segments) %}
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


{# Stops at a column that the relation lacks. Returns each role's type family, or nothing if the relation cannot be inspected. #}
{% macro _inspect_roles(relation, setting, roles, segments={}) %}
    {% if not ranking_metrics._can_inspect(relation) %}
        {% do return({}) %}
    {% endif %}
    {% set present = ranking_metrics._column_families(relation) %}
    {% set constants = ['true', 'false', 'null', 'current_date', 'current_timestamp'] %}
    {% for place, mapped in [(setting, roles), ('segments', segments)] %}
        {% for name, expression in mapped.items() %}
            {% if modules.re.fullmatch('[A-Za-z_]\\w*|"\\w+"', expression) and expression.strip('"') | lower not in present | list + constants %}
                {% do ranking_metrics._fail(
                    relation ~ " has no column '" ~ expression ~ "', which is needed as " ~ name ~ '. Its columns are: '
                    ~ present | join(', ') ~ '. Set ' ~ place ~ ' to {' ~ name ~ ': <a column or SQL expression>}.'
                ) %}
            {% endif %}
        {% endfor %}
    {% endfor %}

    {% set probes = [] %}
    {% for role, expression in roles.items() %}
        {% do probes.append(expression ~ ' as role_' ~ role) %}
    {% endfor %}
    {% for name, expression in segments.items() %}
        {% do probes.append(expression ~ ' as role_segment_' ~ name) %}
    {% endfor %}
    {% set families = {} %}
    {% for name, type in ranking_metrics._column_families(relation, probes | join(', ')).items() %}
        {% do families.update({name[5:]: type}) %}
    {% endfor %}
    {% do ranking_metrics._refuse_numeric_times(setting, roles, families) %}
    {% do ranking_metrics._refuse_nested_ids(setting, roles, families) %}
    {% do return(families) %}
{% endmacro %}


{# As text, such a value would match no judgment, and every list would score 0. #}
{% macro _refuse_nested_ids(setting, roles, families) %}
    {% for role in ['query_id', 'query_key', 'doc_id', 'ranker', 'unit'] if ranking_metrics._is_nested(families.get(role, '')) %}
        {% do ranking_metrics._fail(
            setting ~ ' maps ' ~ role ~ ' to ' ~ roles[role] ~ ', which is an array, a struct, a map or JSON, and not one id. '
            ~ 'Unnest it so that each row has one id, or map an expression that gives the id as a number or as text.'
        ) %}
    {% endfor %}
{% endmacro %}


{# A number could be yyyymmdd, days, seconds or milliseconds, and some engines would guess. #}
{% macro _refuse_numeric_times(setting, roles, families) %}
    {% for role in ['query_date', 'loaded_at'] if modules.re.search('integer|number|numeric|decimal|double|float|real', families.get(role, '')) %}
        {% do ranking_metrics._fail(
            setting ~ ' maps ' ~ role ~ ' to ' ~ roles[role] ~ ', which is a number. Map a SQL expression that makes a date or a timestamp of it.'
        ) %}
    {% endfor %}
{% endmacro %}
