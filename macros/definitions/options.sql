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


{# The values of each option that is a choice, and what they mean in the table `definitions`. #}
{% macro _option_choices() %}
    {% do return({
        'tie_break': {
            'doc_id_desc': 'equal scores are ordered by document id as text, descending',
            'best': 'equal scores are ordered by label, highest first',
            'worst': 'equal scores are ordered by label, lowest first',
        },
        'population': {
            'results': 'the lists in the log are scored',
            'judgments': 'a judged key that a ranker left out also counts, as a search with no results',
        },
        'repeated_docs': {
            'keep_slot': 'a repeated document keeps its slot and earns nothing there',
            'collapse': 'a repeated document is dropped and later ranks move up',
        },
        'if_no_relevant': {
            'zero': 'a list with no relevant document counts in the means',
            'exclude': 'a list with no relevant document is left out of the means',
        },
        'if_unjudged': {
            'exclude': 'a list whose key has no judgments is left out of the means',
            'zero': 'a list whose key has no judgments counts as 0',
        },
    }) %}
{% endmacro %}


{# Every scoring option, checked, with the defaults filled in. #}
{% macro _options(given) %}
    {% set options = ranking_metrics._default_options() %}
    {% do ranking_metrics._known_names('option', given, options) %}
    {% for name, value in given.items() if value is not none %}
        {% do options.update({name: value}) %}
    {% endfor %}

    {% for name, choices in ranking_metrics._option_choices().items() %}
        {% do ranking_metrics._one_of(name, options[name], choices | list) %}
    {% endfor %}

    {# Past 50, ERR's chance of reading on, 2^-max_grade, is lost in rounding. #}
    {% do options.update({
        'min_grade': none if options.min_grade is none else ranking_metrics._number('min_grade', options.min_grade),
        'max_grade': ranking_metrics._number('max_grade', options.max_grade, 0, 50),
        'rbp_persistence': ranking_metrics._number('rbp_persistence', options.rbp_persistence, 0, 1),
    }) %}
    {% do return(options) %}
{% endmacro %}
