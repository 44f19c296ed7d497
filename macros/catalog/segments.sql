{# The SQL of each segment, by its name in lower case. A name may not be that of another column of the scores. #}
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
