{# The settings that give stored scores their meaning, and the guard that keeps two meanings out of one table. #}

{# Settings at their default are left out, since this is stored on every row. The defaults are thus part of the format. #}
{% macro _meaning(plan) %}
    {% set meaning = {'judgments': 'given'} if plan.has_judgments else {} %}
    {% for role, expression in plan.roles.items() %}
        {% do meaning.update({'columns.' ~ role: expression}) %}
    {% endfor %}
    {% for role, expression in plan.judgment_roles.items() %}
        {% do meaning.update({'judgment_columns.' ~ role: expression}) %}
    {% endfor %}
    {% do meaning.update(plan.options) %}
    {% for name, default in ranking_metrics._unstored_meaning().items() if meaning.get(name) == default %}
        {% do meaning.pop(name, none) %}
    {% endfor %}

    {% for option, family in [('max_grade', 'err'), ('rbp_persistence', 'rbp')] if family not in plan.metrics | map(attribute='family') %}
        {% do meaning.pop(option) %}
    {% endfor %}
    {% for name, expression in plan.segments.items() %}
        {% do meaning.update({'segments.' ~ name: expression}) %}
    {% endfor %}
    {% do return(meaning) %}
{% endmacro %}


{% macro _unstored_meaning() %}
    {% set defaults = {'columns.query_id': 'query_id', 'columns.query_date': 'query_date', 'columns.rank': 'rank'} %}
    {% for name, value in ranking_metrics._default_options().items() if not ranking_metrics._belongs_to_one_column(name) %}
        {% do defaults.update({name: value}) %}
    {% endfor %}
    {% do return(defaults) %}
{% endmacro %}


{# Such a setting comes and goes with its column. It stays on record while the column is out of use, in case it comes back. #}
{% macro _belongs_to_one_column(name) %}
    {% do return(name in ('max_grade', 'rbp_persistence') or name.startswith('segments.')) %}
{% endmacro %}


{# Stops the run at a change that was not accepted. Returns the meaning to store. #}
{% macro _guard_meaning(plan, stored) %}
    {% set meaning, defaults = ranking_metrics._meaning(plan), ranking_metrics._unstored_meaning() %}
    {% set accept_var = ranking_metrics._var_name('accept_changes', plan.surface) %}
    {% set accepted = ranking_metrics._names(accept_var, ranking_metrics._setting('accept_changes', plan.surface)) %}
    {% set refused = {} %}

    {% for name in (stored | list + meaning | list) | unique if name != 'columns.loaded_at' %}
        {% if ranking_metrics._belongs_to_one_column(name) %}
            {% do meaning.setdefault(name, stored.get(name)) %}
        {% endif %}
        {% set old, new = stored.get(name, defaults.get(name)), meaning.get(name, defaults.get(name)) %}
        {% set is_new_column = ranking_metrics._belongs_to_one_column(name) and name not in stored %}
        {% if (old | string).split() != (new | string).split() and not is_new_column %}
            {% set change = name ~ ' was ' ~ ranking_metrics._shown_setting(old) ~ ' and is now ' ~ ranking_metrics._shown_setting(new) %}
            {% if ([name] + name.split('.')) | select('in', accepted) | list %}
                {% do ranking_metrics._report('keeping history, as accepted: ' ~ change ~ '.') %}
            {% else %}
                {% do refused.update({name: change}) %}
            {% endif %}
        {% endif %}
    {% endfor %}

    {% if refused %}
        {% do ranking_metrics._fail(
            'the scores in ' ~ this ~ ' were stored under other settings: ' ~ refused.values() | join('; ') ~ '. Nothing was written. '
            ~ 'Revert the change; or run with --full-refresh, which loses the days that have left the source; or keep the old days '
            ~ 'as they are with ' ~ accept_var ~ ': [' ~ refused | join(', ') ~ '].'
        ) %}
    {% endif %}
    {% do return(meaning) %}
{% endmacro %}


{% macro _shown_setting(value) %}
    {% do return('not set' if value is none else "'" ~ value ~ "'") %}
{% endmacro %}


{# An insert would convert a value to the stored type without a word, and turn the id 007 into 7. Text can hold anything. #}
{% macro _guard_types(plan, stored_types) %}
    {% for column in ['query_id', 'query_key', 'unit'] + plan.segments | list if column in stored_types and plan.types %}
        {% set old = ranking_metrics._type_family(stored_types[column]) %}
        {% set new = plan.types['segment_' ~ column] if column in plan.segments else plan.types.get(column, plan.types[plan.key_column]) %}
        {% if old not in (new, 'text') %}
            {% do ranking_metrics._fail(
                column ~ ' is stored as ' ~ stored_types[column] ~ ' in ' ~ this ~ ', but now arrives as ' ~ new ~ '. Nothing was written. '
                ~ 'Cast it back in the source, or alter the stored column to a text type, which keeps history.'
            ) %}
        {% endif %}
    {% endfor %}
{% endmacro %}
