{#
    A look is a stored day from an experiment's first list to its last: every one, or only the newest.
    Without an end, the bound is made tightest for four weeks.
#}
{% macro _experiment_look_ctes(every_day) %}
    {%- set double = ranking_metrics._dialect().double %}
{% call ranking_metrics._cte('rm_read_days', 'A stored day that some experiment reads.') %}
    select distinct query_date from rm_experiment_rows
{% endcall %},

{% call ranking_metrics._cte('rm_looks', 'A day after which an experiment is read, and how far it had come. The last look of an ended one has no progress.', 'stored') %}
    select
        experiments.experiment,
        {{ 'dated.query_date' if every_day else 'experiments.last_day' }} as observed_on,
        case
            when experiments.state <> 'ended'{{ ' or dated.query_date < experiments.last_day' if every_day }}
                then {{ double.format('count(*)' ~ (' over (partition by experiments.experiment order by dated.query_date)' if every_day else '')) }}
                / coalesce(experiments.planned_days, 28)
        end as progress,
        {{ double.format('case when experiments.planned_days is null then 1 else 0.5 end') }} as error_share
    from rm_read_days as dated
    cross join rm_experiments as experiments
    where dated.query_date between experiments.first_day and experiments.last_day
    {%- if not every_day %}
    group by experiments.experiment, experiments.last_day, experiments.state, experiments.planned_days
    {%- endif %}
{% endcall %}
{% endmacro %}
