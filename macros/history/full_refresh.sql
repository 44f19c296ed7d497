{# A full refresh scores every day that the source has again, and keeps what expiry has taken from the source. #}

{% macro _discards_history(surface) %}
    {% set name = 'discard_history' %}
    {% set value = ranking_metrics._setting(name, surface) | string | lower %}
    {% do return(ranking_metrics._one_of(ranking_metrics._var_name(name, surface), value, ['true', 'false']) == 'true') %}
{% endmacro %}


{#
    `days`: those that can be scored again. `gone`: the stored days that cannot.
    `merged`: those of `days` that expiry may have cut short, so that their lost lists stay.

    Expiry has reached the first day after the last gap, not merely the source's oldest day: one stray or late row
    can make that day as old as it likes.
#}
{% macro _refreshed_days(stored, source_days, labels) %}
    {% set days = source_days | reject('in', ranking_metrics._days_without_labels(stored, labels)) | sort | list %}
    {% set gone = stored.days | reject('in', days) | list %}
    {% set last_gap = gone | select('lt', days[-1] if days else '') | sort | list | last %}
    {% set edge = days | select('gt', last_gap) | first if last_gap else '' %}
    {% do return({'days': days, 'gone': gone, 'merged': days | select('le', edge) | select('in', stored.days) | list}) %}
{% endmacro %}


{# Whether the rebuilt table takes over stored rows. Those that it cannot take go to a table of their own. #}
{% macro _keeps_history(plan, stored, refresh) %}
    {% set conflicts = ranking_metrics._conflicts(plan, stored) if refresh.gone else {} %}
    {% if conflicts and ranking_metrics._is_writing() %}
        {# Postgres cuts names at 63 characters. #}
        {% set name = this.identifier[:46] ~ run_started_at.strftime('__%Y%m%d_%H%M%S') %}
        {% set archive = this.incorporate(path={'identifier': name}, type='table') %}
        {% set days = refresh.gone + refresh.merged %}
        {% do exceptions.warn(
            'ranking_metrics: ' ~ this.identifier ~ ': the scores of ' ~ ranking_metrics._days_in_words(days) ~ ' cannot all be made again, '
            ~ 'and cannot stay, because ' ~ conflicts.values() | join('; ') ~ '. They move to ' ~ archive ~ '.'
        ) %}
        {% do ranking_metrics._copy_days(stored.relation, archive, ranking_metrics._in_days('query_date', days)) %}
    {% endif %}
    {% do return(refresh.gone and not conflicts) %}
{% endmacro %}


{# As _due_days, for a full refresh that keeps history. #}
{% macro _due_in_refresh(plan, refresh) %}
    {% do ranking_metrics._report(
        'scoring every day in the source (a full refresh), and keeping the stored scores of ' ~ ranking_metrics._days_in_words(refresh.gone)
        ~ ', which cannot be made again. To delete days, use forget_days.'
    ) %}
    {% do return({
        'days': refresh.days, 'merged': refresh.merged, 'loaded_through': ranking_metrics._arrivals(plan, none).through, 'labels_seen': none
    }) %}
{% endmacro %}
