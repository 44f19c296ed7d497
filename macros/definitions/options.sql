{% macro _default_options() %}
    {% do return({
        'min_grade': none,
        'tie_break': 'doc_id_desc',
        'population': 'results',
        'repeated_docs': 'keep_slot',
        'if_no_relevant': 'zero',
        'if_unjudged': 'exclude',
        'max_grade': 4,
        'rbp_persistence': 0.8,
    }) %}
{% endmacro %}


{# Every scoring option, checked, with the defaults filled in. #}
{% macro _options(given) %}
    {% set options = ranking_metrics._default_options() %}
    {% do ranking_metrics._known_names('option', given, options) %}
    {% for name, value in given.items() if value is not none %}
        {% do options.update({name: value}) %}
    {% endfor %}

    {% for name, allowed in {
        'tie_break': ['doc_id_desc', 'best', 'worst'],
        'population': ['results', 'judgments'],
        'repeated_docs': ['keep_slot', 'collapse'],
        'if_no_relevant': ['zero', 'exclude'],
        'if_unjudged': ['exclude', 'zero'],
    }.items() %}
        {% do ranking_metrics._one_of(name, options[name], allowed) %}
    {% endfor %}

    {# Past 50, ERR's chance of reading on, 2^-max_grade, is lost in rounding. #}
    {% do options.update({
        'min_grade': none if options.min_grade is none else ranking_metrics._number('min_grade', options.min_grade),
        'max_grade': ranking_metrics._number('max_grade', options.max_grade, 0, 50),
        'rbp_persistence': ranking_metrics._number('rbp_persistence', options.rbp_persistence, 0, 1),
    }) %}
    {% do return(options) %}
{% endmacro %}
