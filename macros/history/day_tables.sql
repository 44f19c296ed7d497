{#
    What the incremental tables share. Each is a set of days. A run fixes once which days are due, selects those days whole,
    and dbt's own strategy swaps them in. All the state of a run is in private columns, the same on every row of a day,
    so it is written together with the scores that it describes.
#}

{# Raise it, with a migration, when a stored column changes its name, type or meaning. A new column needs neither. #}
{% macro _format_version() %}
    {% do return(1) %}
{% endmacro %}


{#
    Starts the transaction that will write a table, and waits for other writers. The pre-hook would come too late:
    days chosen while another run was still writing could undo its work.
#}
{% macro _take_turn(relation) %}
    {% set preamble = ranking_metrics._before_write(relation) | trim %}
    {% if preamble %}
        {% call statement('take_turn') %}{{ preamble }}{% endcall %}
    {% endif %}
    {% do return(preamble != '') %}
{% endmacro %}


{# The given private columns of each day of a table, which must be in a format that this release knows. #}
{% macro _day_states(relation, columns=[], counted=false) %}
    {% set days = ranking_metrics._stored_days(relation, ['_format_version'] + columns, counted) %}
    {% for state in days.values() if state['_format_version'] > ranking_metrics._format_version() %}
        {% do ranking_metrics._fail(
            relation ~ ' was written in format ' ~ state['_format_version'] ~ ' by a later release, and this one knows formats up to '
            ~ ranking_metrics._format_version() ~ '. Upgrade the package. Nothing was written.'
        ) %}
    {% endfor %}
    {% do return(days) %}
{% endmacro %}


{# The days of a query_daily that the current node reads, each with its `_run_id` and its `n_rows`. #}
{% macro _scored_days(query_daily) %}
    {% set answers = ranking_metrics._answers_about(query_daily) %}
    {% if 'days' not in answers %}
        {% do answers.update({'days': ranking_metrics._day_states(query_daily, ['_run_id'], counted=true)}) %}
    {% endif %}
    {% do return(answers.days) %}
{% endmacro %}


{# A relation in the current model's schema, named after it. #}
{% macro _beside_model(suffix, type) %}
    {% do return(this.incorporate(path={'identifier': this.identifier ~ suffix}, type=type)) %}
{% endmacro %}


{% macro _report(message) %}
    {% do log('ranking_metrics: ' ~ this.identifier ~ ': ' ~ message, info=ranking_metrics._is_writing()) %}
{% endmacro %}


{# Logs the due days, given as the reason for each. #}
{% macro _report_due(verb, due) %}
    {% set parts = [] %}
    {% for reason in due.values() | unique %}
        {% do parts.append(ranking_metrics._days_in_words(ranking_metrics._days_with(due, [reason])) ~ ' (' ~ reason ~ ')') %}
    {% endfor %}
    {% do ranking_metrics._report(verb ~ ' ' ~ parts | join('; ') ~ '.' if parts else 'no day is due.') %}
{% endmacro %}


{# The days of a mapping that have one of the given values. #}
{% macro _days_with(by_day, values) %}
    {% set days = [] %}
    {% for day, value in by_day.items() if value in values %}
        {% do days.append(day) %}
    {% endfor %}
    {% do return(days) %}
{% endmacro %}
