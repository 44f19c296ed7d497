{#
    The experiments with what the stored days say of each:

    inputs      the state of each settled day that the experiment reads, and of each day of its assignments
    assigned_in the relation that holds those, or none
    past_from   the first stored day of its before_days; none if there is none
    newest_day  the last settled day of the experiment itself; none if there is none
    due_day     the one before it, which unlike the last cannot be partly loaded
    state       planned, running or ended. A day is not over while it is today, so the last look waits for the day after the end
    holdup      why the day that it waits for, its start or its end, does not count: `load` if it is over and still not stored,
                `labels` if it is stored and not settled, and otherwise none
#}
{% macro _scheduled_experiments(plan, query_daily) %}
    {% set today, experiments, scheduled, assigned = ranking_metrics._today(), ranking_metrics._experiments(plan), [], {} %}
    {% set is_built = ranking_metrics._can_inspect(query_daily) and ranking_metrics._assignments_are_built(experiments) %}
    {% set stored = ranking_metrics._scored_days(query_daily) if is_built else {} %}
    {% set days = ranking_metrics._settled_days(stored, plan.surface) %}
    {% set unsettled = stored | select('le', today) | reject('in', days) | list %}
    {% for experiment in experiments %}
        {% set since_start = days | select('ge', experiment.start) | list %}
        {% set own = since_start | select('le', experiment.end or today) | list %}
        {% set past = ranking_metrics._past_days(experiment, days) if own else [] %}
        {% set inputs, table = [], tojson(experiment.assignments) %}
        {% for day in past + own %}
            {% do inputs.append([day, stored[day]['_run_id'] | string, stored[day].n_rows | string]) %}
        {% endfor %}
        {% if experiment.assignments and is_built and table not in assigned %}
            {% do assigned.update({table: ranking_metrics._assignment_days(experiment, query_daily)}) %}
        {% endif %}
        {% for day, rows in assigned.get(table, {}) | dictsort if own and day <= own[-1] %}
            {% do inputs.append([day, rows.n_rows | string, rows.checksum | string]) %}
        {% endfor %}

        {% set has_ended = since_start and experiment.end and experiment.end <= days[-1] and experiment.end < today %}
        {% set state = 'ended' if has_ended else 'running' if since_start else 'planned' %}
        {% set awaited = {'planned': experiment.start, 'running': experiment.end}.get(state) %}
        {% set holdup = 'labels' if awaited and unsettled | select('ge', awaited) | list else 'load' if awaited and awaited < today else none %}
        {% do scheduled.append(dict(
            experiment, inputs=inputs, state=state, holdup=holdup,
            assigned_in=ranking_metrics._assignment_relation(experiment) | string if experiment.assignments else none,
            past_from=past[0] if past else none, newest_day=own[-1] if own else none, due_day=own[-2] if own[1:] else none
        )) %}
    {% endfor %}
    {% do return(scheduled) %}
{% endmacro %}


{% macro _past_days(experiment, days) %}
    {% do return(days | select('ge', ranking_metrics._add_days(experiment.start, -experiment.before_days) or '') | select('lt', experiment.start) | sort) %}
{% endmacro %}


{# While dbt parses, this is also what makes the model depend on them. #}
{% macro _assignments_are_built(experiments) %}
    {% set are_built = [] %}
    {% for experiment in experiments if experiment.assignments %}
        {% do are_built.append(ranking_metrics._can_inspect(ranking_metrics._assignment_relation(experiment))) %}
    {% endfor %}
    {% do return(false not in are_built) %}
{% endmacro %}


{#
    The body of an experiment model. `ctes_of` writes, for a plan and some experiments, the CTEs that follow those of _arm_ctes
    and end in `result`.

    An experiment's rows carry a digest of all that they were made from: its definition, its inputs and the SQL.
    While that stays the same they are copied from the table as it is, so ended experiments cost a daily run next to nothing.
#}
{% macro _experiment_model(query_daily, surface, ctes_of, result) %}
    {% if not ranking_metrics._is_configured(surface, also_needs='experiments') %}
        {% do return(config(enabled=false)) %}
    {% endif %}
    {% do ranking_metrics._configure_table(apart=['rm_adjusted_tests']) %}
    {% set plan = ranking_metrics._model_plan(surface, reads_inputs=false) %}
    {% if not execute %}
        {% do ranking_metrics._assignments_are_built(ranking_metrics._experiments(plan)) %}
        {% do return(ranking_metrics._unrendered()) %}
    {% endif %}

    {% set stored_columns, scheduled = ranking_metrics._stored_columns(plan, query_daily), ranking_metrics._scheduled_experiments(plan, query_daily) %}
    {% set reading = [
        ranking_metrics._stored_scores_cte(plan, query_daily, stored_columns, 'its days'),
        ranking_metrics._assignment_ctes([]),
        ranking_metrics._assigned_row_ctes(plan, true),
    ] %}
    {% set method = local_md5((reading + ctes_of(plan, scheduled)) | join('\n')) %}
    {% set known, kept, due = ranking_metrics._known_digests(), [], [] %}
    {% for experiment in scheduled %}
        {% set digest = local_md5(method ~ tojson(experiment | dictsort)) %}
        {% do kept.append("'" ~ digest ~ "'") if digest in known else due.append(dict(experiment, digest=digest)) %}
    {% endfor %}

    {% set copied = ['select * from ' ~ this ~ '\nwhere _inputs in (' ~ kept | join(', ') ~ ')'] if kept else [] %}
    {% if not due %}
        {% do return(ranking_metrics._complete_select(copied[0]) ~ '\n') %}
    {% endif %}
    {% set lists = ranking_metrics._stored_scores_cte(plan, query_daily, stored_columns, ranking_metrics._on_experiment_days(due), 'rm_experiment_rows') %}
    {% set due = ranking_metrics._with_arms_seen(plan, due, lists) %}
    {% set stages = ranking_metrics._arm_ctes(plan, due, lists) + [ranking_metrics._guardrails_cte(due)] + ctes_of(plan, due) %}
    {% do return(ranking_metrics._statement(
        ranking_metrics._stored_apart(stages),
        (['select * from ' ~ result ~ (' where 1 = 0' if flags.EMPTY else '')] + copied) | join('\nunion all\n')
    )) %}
{% endmacro %}


{% macro _on_experiment_days(experiments) %}
    {% set ranges = [] %}
    {% for experiment in experiments if experiment.newest_day %}
        {% do ranges.append((experiment.past_from or experiment.start, experiment.newest_day)) %}
    {% endfor %}
    {% do return(ranking_metrics._in_ranges('query_date', ranges | unique | list)) %}
{% endmacro %}


{# None unless the model is replacing a table that it can still read. #}
{% macro _known_digests() %}
    {% set is_replacing = ranking_metrics._writes_table() and not should_full_refresh() and not flags.EMPTY %}
    {% set own = load_relation(this) if is_replacing and not ranking_metrics._dialect().refresh_drops_first else none %}
    {% if own is none or not own.is_table or '_inputs' not in ranking_metrics._describe(this) %}
        {% do return([]) %}
    {% endif %}
    {% do return(run_query('select distinct _inputs from ' ~ this).columns[0].values() | list) %}
{% endmacro %}
