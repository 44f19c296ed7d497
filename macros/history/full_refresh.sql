{# A full refresh scores every day that the source has again, and keeps what expiry has taken from the source. #}

{% macro _discards_history(surface) %}
    {% set name = 'discard_history' %}
    {% set value = ranking_metrics._setting(name, surface) | string | lower %}
    {% do return(ranking_metrics._one_of(ranking_metrics._var_name(name, surface), value, ['true', 'false']) == 'true') %}
{% endmacro %}


{#
    days      those that are scored again
    merged    those of them that expiry has cut short, so that their lost lists stay
    gone      the stored days that cannot be scored again
#}
{% macro _refreshed_days(plan, stored, source_days, labels) %}
    {% set days = source_days | reject('in', ranking_metrics._days_without_labels(stored, labels)) | sort | list %}
    {% set counts = ranking_metrics._list_counts(plan, stored, days) %}
    {% set edge, renamed = ranking_metrics._edge_of_expiry(stored, days, counts), ranking_metrics._renamed_days(counts) %}
    {% set cut_short, n_dropped = [], {} %}
    {% for day, count in counts.items() %}
        {% set n_lost = count.n_stored - (count.n_source if day in renamed else count.n_matched) %}
        {% if n_lost > 0 and day <= edge %}
            {% do cut_short.append(day) %}
        {% elif n_lost > 0 %}
            {% do n_dropped.update({day: n_lost}) %}
        {% endif %}
    {% endfor %}
    {% if n_dropped %}
        {% do ranking_metrics._report(
            'removing ' ~ n_dropped.values() | sum | int ~ ' stored lists that have left the source, on ' ~ ranking_metrics._days_in_words(n_dropped | list) ~ '.'
        ) %}
    {% endif %}
    {% set days = days | reject('in', cut_short | select('in', renamed) | list) | list %}
    {% do return({'days': days, 'merged': cut_short | select('in', days) | list, 'gone': stored.days | reject('in', days) | list}) %}
{% endmacro %}


{#
    The newest day that expiry may have reached; '' if there is none. It is the first day after the last gap, and not merely
    the source's oldest, which one stray row can make as old as it likes. The gap goes on over remnants of days.
#}
{% macro _edge_of_expiry(stored, days, counts) %}
    {% set gaps = stored.days | reject('in', days) | select('lt', days[-1] if days else '') | sort | list %}
    {% if not gaps %}
        {% do return('') %}
    {% endif %}
    {% for day in days if day > gaps[-1] and not (day in counts and ranking_metrics._is_remnant(counts[day])) %}
        {% do return(day) %}
    {% endfor %}
    {% do return(days[-1]) %}
{% endmacro %}


{# Whether the rebuilt table takes over stored rows. Those that it cannot take go to a table of their own. #}
{% macro _keeps_history(plan, stored, refresh) %}
    {% set days = refresh.gone + refresh.merged %}
    {% set conflicts = ranking_metrics._conflicts(plan, stored) if days else {} %}
    {% if conflicts and ranking_metrics._is_writing() %}
        {# Postgres cuts names at 63 characters. #}
        {% set name = this.identifier[:46] ~ run_started_at.strftime('__%Y%m%d_%H%M%S') %}
        {% set archive = this.incorporate(path={'identifier': name}, type='table') %}
        {% do exceptions.warn(
            'ranking_metrics: ' ~ this.identifier ~ ': the scores of ' ~ ranking_metrics._days_in_words(days) ~ ' cannot all be made again, '
            ~ 'and cannot stay, because ' ~ conflicts.values() | join('; ') ~ '. They move to ' ~ archive ~ '.'
        ) %}
        {% do ranking_metrics._copy_days(stored.relation, archive, ranking_metrics._in_days('query_date', days)) %}
    {% endif %}
    {% do return(days and not conflicts) %}
{% endmacro %}


{# As _due_days, for a full refresh that keeps history. #}
{% macro _due_in_refresh(plan, refresh) %}
    {% do ranking_metrics._report('scoring every day in the source (a full refresh).') %}
    {% for days, what, remedy in [
        (refresh.gone, 'the stored scores of {0}, which cannot be made again', 'use forget_days'),
        (refresh.merged, 'the lists that the source has lost on {0}', 'backfill those days'),
    ] if days %}
        {% do ranking_metrics._report('keeping ' ~ what.format(ranking_metrics._days_in_words(days)) ~ '. To delete them, ' ~ remedy ~ '.') %}
    {% endfor %}
    {% do return({
        'days': refresh.days, 'merged': refresh.merged, 'loaded_through': ranking_metrics._arrivals(plan, none).through, 'labels_seen': none
    }) %}
{% endmacro %}
