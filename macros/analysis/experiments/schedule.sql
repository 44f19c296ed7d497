{#
    The experiments with what the stored days say of each:

    days        the state of each settled day of the experiment
    newest_day  the last of those days; none if there is none
    due_day     the one before it, which unlike the last cannot be partly loaded
    state       planned, running or ended. A day is not over while it is today, so the last look waits for the day after the end
    holdup      why the day that it waits for, its start or its end, does not count: `load` if it is over and still not stored,
                `labels` if it is stored and not settled, and otherwise none
#}
{% macro _scheduled_experiments(plan, query_daily) %}
    {% set today, scheduled = ranking_metrics._today(), [] %}
    {% set stored = ranking_metrics._stored_days(query_daily, ['_run_id'], counted=true) if ranking_metrics._can_inspect(query_daily) else {} %}
    {% set days = ranking_metrics._settled_days(stored, plan.surface) %}
    {% set unsettled = stored | select('le', today) | reject('in', days) | list %}
    {% for experiment in ranking_metrics._experiments(plan) %}
        {% set since_start, own = days | select('ge', experiment.start) | list, [] %}
        {% for day in since_start | select('le', experiment.end or today) %}
            {% do own.append([day, stored[day]['_run_id'] | string, stored[day].n_rows | string]) %}
        {% endfor %}
        {% set has_ended = since_start and experiment.end and experiment.end <= days[-1] and experiment.end < today %}
        {% set state = 'ended' if has_ended else 'running' if since_start else 'planned' %}
        {% set awaited = {'planned': experiment.start, 'running': experiment.end}.get(state) %}
        {% set holdup = 'labels' if awaited and unsettled | select('ge', awaited) | list else 'load' if awaited and awaited < today else none %}
        {% do scheduled.append(dict(experiment, days=own, newest_day=own[-1][0] if own else none, due_day=own[-2][0] if own[1:] else none, state=state, holdup=holdup)) %}
    {% endfor %}
    {% do return(scheduled) %}
{% endmacro %}


{#
    The select of an experiment model. `ctes` follow those of _arm_ctes and end in `result`.

    An experiment's rows carry a digest of all that they were made from: its definition, its stored days and the SQL.
    While that stays the same they are copied from the table as it is, so ended experiments cost a daily run next to nothing.
#}
{% macro _select_experiments(plan, query_daily, ctes, result) %}
    {% set stored_columns = ranking_metrics._stored_columns(plan, query_daily) %}
    {% set reading = [ranking_metrics._stored_scores_cte(plan, query_daily, stored_columns, 'its days'), ranking_metrics._assigned_rows_cte(plan)] %}
    {% set method = local_md5((reading + ctes) | join('\n')) %}
    {% set known, kept, due = ranking_metrics._known_digests(), [], [] %}
    {% for experiment in ranking_metrics._scheduled_experiments(plan, query_daily) %}
        {% set digest = local_md5(method ~ tojson(experiment | dictsort)) %}
        {% do kept.append("'" ~ digest ~ "'") if digest in known else due.append(dict(experiment, digest=digest)) %}
    {% endfor %}

    {% set copied = ['select * from ' ~ this ~ '\nwhere _inputs in (' ~ kept | join(', ') ~ ')'] if kept else [] %}
    {% if not due %}
        {% do return(ranking_metrics._complete_select(copied[0]) ~ '\n') %}
    {% endif %}
    {% set ranges = [] %}
    {% for experiment in due if experiment.newest_day %}
        {% do ranges.append((experiment.start, experiment.newest_day)) %}
    {% endfor %}
    {% set lists = ranking_metrics._stored_scores_cte(
        plan, query_daily, stored_columns, ranking_metrics._in_ranges('query_date', ranges | unique | list), 'rm_experiment_rows'
    ) %}
    {% set due = ranking_metrics._with_arms_seen(due, ranking_metrics._arm_ctes(plan, due, lists)) %}
    {% do return(ranking_metrics._statement(
        ranking_metrics._arm_ctes(plan, due, lists) + ctes,
        (['select * from ' ~ result ~ (' where 1 = 0' if flags.EMPTY else '')] + copied) | join('\nunion all\n')
    )) %}
{% endmacro %}


{# None unless the model is replacing a table that it can still read. #}
{% macro _known_digests() %}
    {% set is_replacing = ranking_metrics._is_writing() and config.get('materialized') == 'table' and not should_full_refresh() and not flags.EMPTY %}
    {% set own = load_relation(this) if is_replacing and not ranking_metrics._dialect().refresh_drops_first else none %}
    {% if own is none or not own.is_table or '_inputs' not in ranking_metrics._describe(this) %}
        {% do return([]) %}
    {% endif %}
    {% do return(run_query('select distinct _inputs from ' ~ this).columns[0].values() | list) %}
{% endmacro %}
