{# Judgments that were there and are gone. Most often a load has failed, and scoring would replace good scores with nulls. #}

{% macro _guard_labels(plan, stored, labels) %}
    {% set had_labels = labels and stored.last_run.states | map(attribute='_day_judgments') | reject('none') | list %}
    {% if had_labels and labels.is_empty and 'no_judgments' not in ranking_metrics._accepted_changes(plan) %}
        {% do ranking_metrics._fail(
            plan.judgments ~ ' has no judgments, but the scores in ' ~ this ~ ' were made with some. Nothing was written. '
            ~ 'Load the judgments again. If they were removed on purpose, run once with '
            ~ ranking_metrics._var_name('accept_changes', plan.surface) ~ ': [no_judgments], and the lists that are scored will be unjudged.'
        ) %}
    {% endif %}
{% endmacro %}


{# The stored days that had dated judgments and now have none, which is expiry and not a change. #}
{% macro _days_without_labels(stored, labels) %}
    {% set days = [] %}
    {% for day, state in stored.days.items() if labels and labels.is_dated and state['_day_judgments'] is not none and day not in labels.days %}
        {% do days.append(day) %}
    {% endfor %}
    {% do return(days) %}
{% endmacro %}


{#
    The value of _most_labels: the most labels that the day has been scored with, for the finding judgments_lost.
    Under undated judgments a new day starts from what the last run had. Accepting the loss starts the count again.
#}
{% macro _most_labels(plan, stored, due_days) %}
    {% set now = 'coalesce(digests.n_labels, 0)' %}
    {% set accepted = ranking_metrics._accepted_changes(plan) %}
    {% if not stored.days or 'fewer_judgments' in accepted or 'no_judgments' in accepted %}
        {% do return(plan.sql.integer.format(now)) %}
    {% endif %}
    {% set before, cases = {}, [] %}
    {% for day, state in stored.days.items() if due_days is none or day in due_days %}
        {% do before.update({day: (state.get('_most_labels') or 0) | int}) %}
    {% endfor %}
    {% for count in before.values() | unique %}
        {% do cases.append('when ' ~ ranking_metrics._in_days('lists.query_date', ranking_metrics._days_with(before, [count])) ~ ' then ' ~ count) %}
    {% endfor %}
    {% set inherited = stored.last_run and 'query_date' not in plan.label_keys and stored.last_run.states[0].get('_n_labels') or 0 %}
    {% set earlier = 'case ' ~ cases | join(' ') ~ ' else ' ~ inherited | int ~ ' end' if cases else inherited | int %}
    {% do return(plan.sql.integer.format('greatest(' ~ now ~ ', ' ~ earlier ~ ')')) %}
{% endmacro %}
