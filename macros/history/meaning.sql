{# The settings that give stored scores their meaning, and the guard that keeps two meanings out of one table. #}

{# Settings at their default are left out, since this is stored on every row. The defaults are thus part of the format. #}
{% macro _meaning(plan) %}
    {% set meaning = {'judgments': 'given'} if plan.has_judgments else {} %}
    {% for role, expression in plan.roles.items() if role != 'doc_title' %}
        {% do meaning.update({'columns.' ~ role: expression}) %}
    {% endfor %}
    {% for role, expression in plan.judgment_roles.items() if role != 'doc_title' %}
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
    {% for measure in ranking_metrics._own_measures(plan.metrics) %}
        {% do meaning.update({'measures.' ~ measure.name: ('total of ' if measure.total else '') ~ measure.sql}) %}
    {% endfor %}
    {% do return(dict(meaning, **plan.get('event_settings', {}))) %}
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
    {% do return(name in ('max_grade', 'rbp_persistence') or name.split('.')[0] in ('segments', 'measures', 'events')) %}
{% endmacro %}


{# What a run puts on record: the meaning, with the settings of columns that are out of use. #}
{% macro _settings_to_store(plan, last_run) %}
    {% set retired = {} %}
    {% for name, value in (last_run.settings if last_run else {}).items() if ranking_metrics._belongs_to_one_column(name) %}
        {% do retired.update({name: value}) %}
    {% endfor %}
    {% do return(dict(retired, column_digest=ranking_metrics._column_digest(plan), **ranking_metrics._meaning(plan))) %}
{% endmacro %}


{% macro _accepted_changes(plan) %}
    {% do return(ranking_metrics._names(
        ranking_metrics._var_name('accept_changes', plan.surface), ranking_metrics._setting('accept_changes', plan.surface)
    )) %}
{% endmacro %}


{# Stops at what keeps new scores out of the stored table. A full refresh goes on, and is given each such conflict in words. #}
{% macro _guard_meaning(plan, stored) %}
    {% set settings = ranking_metrics._changed_settings(plan, stored.last_run) if stored.last_run else {} %}
    {% set types = ranking_metrics._changed_types(plan, stored.types) %}
    {% if should_full_refresh() %}
        {% do return(settings.values() | list + types.values() | list) %}
    {% endif %}
    {% set refresh = 'run with --full-refresh, which moves the days that have left the source to a table of their own' %}
    {% if settings %}
        {% do ranking_metrics._fail(
            'the scores in ' ~ this ~ ' were stored under other settings: ' ~ settings.values() | join('; ') ~ '. Nothing was written. '
            ~ 'Revert the change; or ' ~ refresh ~ '; or keep the old days as they are with '
            ~ ranking_metrics._var_name('accept_changes', plan.surface) ~ ': [' ~ settings | join(', ') ~ '].'
        ) %}
    {% elif types %}
        {% do ranking_metrics._fail(
            'in ' ~ this ~ ', ' ~ types.values() | join('; ') ~ '. Nothing was written. '
            ~ 'Cast it back in the source; or alter the stored column to a text type, which keeps history; or ' ~ refresh ~ '.'
        ) %}
    {% endif %}
    {% do return([]) %}
{% endmacro %}


{# The changes since the last run that were not accepted. #}
{% macro _changed_settings(plan, last_run) %}
    {% set before, now = last_run.settings, ranking_metrics._settings_to_store(plan, last_run) %}
    {% set defaults, accepted, refused = ranking_metrics._unstored_meaning(), ranking_metrics._accepted_changes(plan), {} %}
    {% for name in (before | list + now | list) | unique if name not in ('columns.loaded_at', 'column_digest') %}
        {% set old, new = before.get(name, defaults.get(name)), now.get(name, defaults.get(name)) %}
        {% set is_new_column = ranking_metrics._belongs_to_one_column(name) and name not in before %}
        {# A measure may become a total, since its stored nulls can be read as 0. The reverse cannot be undone. #}
        {% set alike = [(old | string).split(), ['total', 'of'] + (old | string).split()] %}
        {% if (new | string).split() not in alike and not is_new_column %}
            {% set change = name ~ ' was ' ~ ranking_metrics._shown_setting(old) ~ ' and is now ' ~ ranking_metrics._shown_setting(new) %}
            {% if ([name] + name.split('.')) | select('in', accepted) | list %}
                {% do ranking_metrics._report('keeping history, as accepted: ' ~ change ~ '.') %}
            {% else %}
                {% do refused.update({name: change}) %}
            {% endif %}
        {% endif %}
    {% endfor %}
    {% do return(refused) %}
{% endmacro %}


{% macro _shown_setting(value) %}
    {% do return('not set' if value is none else "'" ~ value ~ "'") %}
{% endmacro %}


{# An insert would convert a value to the stored type without a word, and turn the id 007 into 7. Text can hold anything. #}
{% macro _changed_types(plan, stored_types) %}
    {% set changes = {} %}
    {% for column in ranking_metrics._typed_by_user(plan) if column in stored_types and plan.types %}
        {% set old = ranking_metrics._type_family(stored_types[column]) %}
        {% set new = plan.types['segment_' ~ column] if column in plan.segments else plan.types.get(column, plan.types[plan.key_column]) %}
        {% if old not in (new, 'text') %}
            {% do changes.update({column: column ~ ' is stored as ' ~ stored_types[column] ~ ', but now arrives as ' ~ new}) %}
        {% endif %}
    {% endfor %}
    {% for measure in ranking_metrics._own_measures(plan.metrics) if not modules.re.search('double|float', stored_types.get(measure.name, 'double') | lower) %}
        {% do changes.update({measure.name: measure.name ~ ' is stored as a segment, so the measure of that name needs another'}) %}
    {% endfor %}
    {% do return(changes) %}
{% endmacro %}


{# The columns whose type the user's log decides. #}
{% macro _typed_by_user(plan) %}
    {% do return(['query_id', 'query_key', 'unit'] + plan.segments | list) %}
{% endmacro %}
