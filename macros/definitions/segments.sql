{# The SQL of each segment, by its name in lower case. A name may not be that of another column of the scores. #}
{% macro _segments(given, metrics, roles) %}
    {% set taken = ranking_metrics._reserved_columns() + metrics | map(attribute='column') | list + (['doc_title'] if 'doc_title' in roles else []) %}
    {% do return(ranking_metrics._named_columns('segments', 'segment', given, taken)) %}
{% endmacro %}


{% macro _reserved_columns() %}
    {% do return([
        'query_date', 'ranker', 'query_id', 'query_key', 'unit', 'weight', 'status', 'problem', 'n_results', 'n_relevant',
        'doc_id', 'rank', 'grade', 'is_relevant', 'relevant_so_far', 'precision_at_rank', 'all', 'traffic_tier',
        'null', 'true', 'false', 'current_date', 'current_timestamp'
    ]) %}
{% endmacro %}


{# The SQL of each column that a user adds to an output, from a list of names or a mapping of name to expression. #}
{% macro _named_columns(setting, kind, given, taken) %}
    {% set named = given if given is mapping else dict(zip(*[ranking_metrics._names(setting, given or [])] * 2)) %}
    {% set columns = {} %}
    {% for name, expression in named.items() %}
        {% if not modules.re.fullmatch('[A-Za-z][A-Za-z0-9_]{0,49}', name | string) %}
            {% do ranking_metrics._refuse(
                'a ' ~ kind ~ "'s name", name,
                'up to 50 letters, digits and underscores, starting with a letter. To use an expression, write {name: expression}'
            ) %}
        {% elif name | lower in taken or name | lower in columns %}
            {% do ranking_metrics._fail(
                'the ' ~ kind ~ " name '" ~ name ~ "' is taken. Give it another, as in {my_" ~ name ~ ': ' ~ expression ~ '}.'
            ) %}
        {% endif %}
        {% do columns.update({name | lower: ranking_metrics._expression(setting ~ '.' ~ name, expression)}) %}
    {% endfor %}
    {% do return(columns) %}
{% endmacro %}
