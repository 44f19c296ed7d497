{#
    Without transactions, a run that fails can leave some of its days written, some as they were, and one missing or cut short.
    The written ones hold the run's state, so the next run would take the others for done. A run therefore names its days
    in a view before it writes, and drops the view when it has finished. A run that finds the view does those days again.
#}

{% macro _unfinished_view() %}
    {% do return(ranking_metrics._beside_model('__unfinished', 'view')) %}
{% endmacro %}


{# The ranges of days that a failed run set out to write. #}
{% macro _unfinished_ranges() %}
    {% set view = ranking_metrics._unfinished_view() %}
    {% if ranking_metrics._table_traits().atomic_writes or load_relation(view) is none %}
        {% do return([]) %}
    {% endif %}
    {% do ranking_metrics._report('the last run did not finish, so its days are due again. To give them up, drop the view ' ~ view ~ '.') %}
    {% do return(fromjson(run_query('select day_ranges from ' ~ view).rows[0][0])) %}
{% endmacro %}


{# Says which days the current model is about to replace, or with none that it writes every day. #}
{% macro _announce_days(days) %}
    {% do ranking_metrics._limit_writes_to(days or []) %}
    {% if days != [] and ranking_metrics._needs_marking() %}
        {% set ranges = [(none, none)] if days is none else ranking_metrics._as_ranges(days) %}
        {% call statement('mark_unfinished') %}
            create or replace view {{ ranking_metrics._unfinished_view() }} as select '{{ tojson(ranges) }}' as day_ranges
        {% endcall %}
    {% endif %}
{% endmacro %}


{# A post-hook. #}
{% macro _mark_finished() %}
    {% do return('drop view if exists ' ~ ranking_metrics._unfinished_view() if ranking_metrics._needs_marking() else '') %}
{% endmacro %}


{% macro _needs_marking() %}
    {% do return(
        ranking_metrics._is_writing() and not ranking_metrics._table_traits().atomic_writes and not ranking_metrics._sees_partial_input()
    ) %}
{% endmacro %}
