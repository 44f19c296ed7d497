{# Judgments that were there and are gone. Most often a load has failed, and scoring would overwrite good scores. #}

{% macro _guard_labels(plan, stored, labels) %}
    {% set accepted = ranking_metrics._accepted_changes(plan) %}
    {% if not labels or 'no_judgments' in accepted or not stored.last_run.states | map(attribute='_day_judgments') | reject('none') | list %}
        {% do return(none) %}
    {% endif %}
    {% set gone = 1 if labels.is_empty else 0 if labels.is_dated or 'fewer_judgments' in accepted
        else ranking_metrics._share_of_labels_gone(plan, stored, labels) %}
    {% if gone > 0.25 %}
        {% do ranking_metrics._fail(
            plan.judgments ~ (' has no judgments, but the scores in {0} were made with some.' if labels.is_empty
                else ' has lost {1}% of the judgments that the scores in {0} were made with.').format(this, (100 * gone) | round | int)
            ~ ' Nothing was written. Load the judgments again. If they were removed on purpose, run once with '
            ~ ranking_metrics._var_name('accept_changes', plan.surface) ~ (': [no_judgments].' if labels.is_empty else ': [fewer_judgments].')
        ) %}
    {% endif %}
{% endmacro %}


{# Of the undated labels that the last run had. Where it stored no count, the stored keys and their relevant documents stand for them. #}
{% macro _share_of_labels_gone(plan, stored, labels) %}
    {% set last = stored.last_run.states[0] %}
    {% if last.get('_n_labels') or last['_day_judgments'] == labels.digest %}
        {% do return(1 - labels.n_labels | int / (last.get('_n_labels') or labels.n_labels) | int) %}
    {% endif %}
    {% set select %}
select sum(stored.n_before) as n_then, sum(case when known.n_relevant > 0 then known.n_relevant when known.digest is null then 0 else 1 end) as n_now
from (
    select query_key, max(case when n_relevant > 0 then n_relevant else 1 end) as n_before
    from {{ stored.relation }}
    where _key_judgments is not null
    group by query_key
) as stored
left join rm_known as known on {{ ranking_metrics._on_stored_key(plan) }}
    {% endset %}
    {% set row = run_query(ranking_metrics._statement([ranking_metrics._all_judgment_ctes(plan)], select)).rows[0] %}
    {% do return(1 - row[1] | int / row[0] | int if row[0] else 0) %}
{% endmacro %}


{# The stored days that have lost over a quarter of their dated labels. Expiry takes the oldest day's a few at a time, so there any loss counts. #}
{% macro _days_short_of_labels(plan, stored, labels) %}
    {% set days, is_accepted = [], ranking_metrics._accepted_changes(plan) | select('in', ['fewer_judgments', 'no_judgments']) | list %}
    {% set oldest = labels.days | min if labels and labels.is_dated and labels.days else none %}
    {% for day, state in stored.days.items() if labels and labels.is_dated and state['_day_judgments'] is not none %}
        {% set needed = 0 if is_accepted else (state.get('_n_labels') or 0) | int * (1 if day == oldest else 0.75) %}
        {% if day not in labels.days or labels.days[day].n_labels | int < needed %}
            {% do days.append(day) %}
        {% endif %}
    {% endfor %}
    {% do return(days) %}
{% endmacro %}
