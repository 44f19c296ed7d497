{% macro judgments_from_votes(votes, columns=none, rule='median', prefer=[]) %}
    {% do ranking_metrics._known_names('argument', kwargs, ['votes', 'columns', 'rule', 'prefer']) %}
    {% do ranking_metrics._one_of('rule', rule, ranking_metrics._vote_rules() | list) %}
    {% set preferred = [] %}
    {% for judge in ranking_metrics._as_list(prefer) %}
        {% do preferred.append(ranking_metrics._judge_literal('an entry of prefer', judge)) %}
    {% endfor %}
    {% set plan = ranking_metrics._vote_plan(votes, columns, (['judge'] if preferred else []) + (['judged_at'] if rule == 'latest' else [])) %}
    {% if not execute %}
        {% do return(ranking_metrics._unrendered()) %}
    {% endif %}

    {% do ranking_metrics._warn_of_absent_judges(plan, preferred) %}
    {% do return(ranking_metrics._statement(
        [ranking_metrics._vote_ctes(plan), ranking_metrics._settled_vote_ctes(plan, rule, preferred)], 'select * from rm_settled_votes'
    )) %}
{% endmacro %}


{#
    Each rule, as an aggregate over a pair's rows of rm_ordered_tallies. Of two middle votes the lower counts, so that the result
    is a grade that some judge gave. Of votes that are equally late, the lowest counts.
#}
{% macro _vote_rules() %}
    {% do return({
        'median': 'min(case when 2 * n_so_far >= n_all then grade end)',
        'mean': 'sum(grade * n_alike) / sum(n_alike)',
        'latest': 'min(case when lateness = 1 then grade end)',
        'max': 'max(grade)',
    }) %}
{% endmacro %}


{% macro _settled_vote_ctes(plan, rule, preferred) %}
    {%- set sql, lines, pair = plan.sql, ranking_metrics._lines, plan.pair | join(', ') %}
    {%- set is_preferred = 'case when judge in (' ~ preferred | join(', ') ~ ') then 1 else 0 end' %}
    {%- if preferred %}
{% call ranking_metrics._cte('rm_marked_votes', 'A vote, marked if no judge of its pair is preferred to its own.', 'long') %}
    select
        rm_votes.*,
        {{ is_preferred }} = max({{ is_preferred }}) over (partition by {{ pair }}) as is_counted
    from rm_votes
{% endcall %},
{% endif %}
{% call ranking_metrics._cte('rm_tallies', 'A grade that a pair was given, with the number of its votes that count.', 'long') %}
    select
        {{ lines(plan.pair + ['grade', 'count(*) as n_alike'] + (['max(judged_at) as last_judged_at'] if rule == 'latest' else [])) }}
    {%- if preferred %}
    from rm_marked_votes
    where is_counted
    {%- else %}
    from rm_votes
    {%- endif %}
    group by {{ pair }}, grade
{% endcall %},
    {%- set n_votes = 'sum(n_alike) over (partition by ' ~ pair %}
    {%- set windows = {
        'median': [n_votes ~ ') as n_all', n_votes ~ ' order by grade rows between unbounded preceding and current row) as n_so_far'],
        'latest': ['rank() over (partition by ' ~ pair ~ ' order by last_judged_at desc nulls last) as lateness'],
    }.get(rule, []) %}

{% call ranking_metrics._cte('rm_ordered_tallies', 'The same, with its place among the grades of its pair where the rule needs it.', 'long') %}
    select
        {{ lines(['rm_tallies.*'] + windows) }}
    from rm_tallies
{% endcall %},

{% call ranking_metrics._cte('rm_settled_votes', 'A query key and a document, with the grade that its votes give.', 'long') %}
    select
        {{ lines(plan.pair) }},
        {{ ranking_metrics._vote_rules()[rule] }} as grade,
        {{ sql.integer.format('sum(n_alike)') }} as n_votes,
        {{ sql.double.format('max(n_alike)') }} / sum(n_alike) as agreement
    from rm_ordered_tallies
    group by {{ pair }}
{% endcall %}
{% endmacro %}


{# A misspelt name would quietly let the other judges outvote the one that is trusted. One who has not begun is no error. #}
{% macro _warn_of_absent_judges(plan, preferred) %}
    {% if preferred and ranking_metrics._can_inspect(plan.votes) %}
        {% set counts = ['count(*) as n_votes', 'min(judge) as some_judge'] %}
        {% for judge in preferred %}
            {% do counts.append('count(case when judge = ' ~ judge ~ ' then 1 end) as n_votes_' ~ loop.index) %}
        {% endfor %}
        {% set row = run_query(ranking_metrics._statement([ranking_metrics._vote_ctes(plan)], 'select ' ~ counts | join(', ') ~ ' from rm_votes')).rows[0] %}
        {% for judge in preferred %}
            {% if row[0] and not row[loop.index + 1] %}
                {% do exceptions.warn(
                    'ranking_metrics: prefer names the judge ' ~ judge ~ ', who has no vote in ' ~ plan.votes ~ ". Its judges have names such as '" ~ row[1] ~ "'."
                ) %}
            {% endif %}
        {% endfor %}
    {% endif %}
{% endmacro %}
