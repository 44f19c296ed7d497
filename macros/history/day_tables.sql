{#
    What the incremental tables share. Each is a set of days. A run fixes once which days are due, selects those days whole,
    and dbt's own strategy swaps them in. All the state of a run is in private columns, the same on every row of a day,
    so it is written together with the scores that it describes.
#}

{# Raise it, with a migration, when a stored column changes its name, type or meaning. #}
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
    {% set newest = days.values() | map(attribute='_format_version') | max | default(0) %}
    {% if newest > ranking_metrics._format_version() %}
        {% do ranking_metrics._fail(
            relation ~ ' was written in format ' ~ newest ~ ' by a later release, and this one knows formats up to '
            ~ ranking_metrics._format_version() ~ '. Upgrade the package. Nothing was written.'
        ) %}
    {% endif %}
    {% do return(days) %}
{% endmacro %}


{# The same for the current model, once it is its turn; nothing on a first build or a full refresh. #}
{% macro _own_days(columns) %}
    {% if ranking_metrics._is_writing() %}
        {% do ranking_metrics._take_turn(this) %}
    {% endif %}
    {% do return(ranking_metrics._day_states(this, columns) if ranking_metrics._extends_table() else {}) %}
{% endmacro %}


{# Where the stored days cannot be read, a model compiles as for its first build. #}
{% macro _extends_table() %}
    {% do return(ranking_metrics._can_query() and is_incremental()) %}
{% endmacro %}


{% macro _is_writing() %}
    {% do return(flags.WHICH in ('run', 'build')) %}
{% endmacro %}


{# --empty and --sample show a model only part of its input, and a day scored from a part would replace the whole. #}
{% macro _sees_partial_input() %}
    {% do return(true if flags.EMPTY or invocation_args_dict.get('sample') else false) %}
{% endmacro %}


{# On partial input, the select that leaves an existing table as it is, even in a full refresh. none if there is no table yet. #}
{% macro _leave_unchanged() %}
    {% if adapter.get_relation(this.database, this.schema, this.identifier) is none %}
        {% do return(none) %}
    {% elif not is_incremental() and ranking_metrics._dialect().refresh_drops_first %}
        {% do ranking_metrics._fail(
            'on ' ~ adapter.type() ~ ', a full refresh under --empty or --sample would erase the history in ' ~ this
            ~ '. Nothing was written. Leave out --full-refresh.'
        ) %}
    {% endif %}
    {% do ranking_metrics._report('left as it is under --empty and --sample.') %}
    {% do ranking_metrics._announce_days([]) %}
    {% do return('select * from ' ~ this ~ (' where 1 = 0' if is_incremental() else '')) %}
{% endmacro %}


{% macro _report(message) %}
    {% do log('ranking_metrics: ' ~ this.identifier ~ ': ' ~ message, info=ranking_metrics._is_writing()) %}
{% endmacro %}


{# Logs the due days, given as a list of days for each reason. #}
{% macro _report_due(verb, reasons) %}
    {% set parts = [] %}
    {% for reason, days in reasons.items() if days %}
        {% do parts.append(ranking_metrics._days_in_words(days) ~ ' (' ~ reason ~ ')') %}
    {% endfor %}
    {% do ranking_metrics._report(verb ~ ' ' ~ parts | join('; ') ~ '.' if parts else 'no day is due.') %}
{% endmacro %}
