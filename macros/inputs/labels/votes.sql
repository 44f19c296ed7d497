{# What judgments_from_votes and judge_agreement share: the roles of a table of votes, and its rows. #}

{# With their types as in definitions/roles.sql. #}
{% macro _vote_role_definitions() %}
    {% do return({
        'query_date': {'type': 'day'},
        'query_key': {'type': 'id'},
        'doc_id': {'type': 'id'},
        'grade': {'type': 'grade'},
        'judge': {'type': 'name'},
        'judged_at': {'type': 'time'},
    }) %}
{% endmacro %}


{#
    The plan of a call on votes. Of judge and judged_at, only those in `needed` are read.
    `pair` has the columns that say what a vote is about.
#}
{% macro _vote_plan(votes, columns, needed) %}
    {% set definitions, given = ranking_metrics._vote_role_definitions(), ranking_metrics._expressions('columns', columns) %}
    {% do ranking_metrics._known_names('role in columns', columns or {}, definitions) %}
    {% do ranking_metrics._relation('votes', votes) %}
    {% set pair = (['query_date'] if 'query_date' in given else []) + ['query_key', 'doc_id'] %}
    {% set roles = {} %}
    {% for role in pair + ['grade'] + needed %}
        {% do roles.update({role: given.get(role, role)}) %}
    {% endfor %}
    {# A table that served as judgments has its key under their default name. #}
    {% if 'query_key' not in given and ranking_metrics._can_inspect(votes) %}
        {% set present = ranking_metrics._describe(votes) %}
        {% do roles.update({'query_key': 'query_id'} if 'query_id' in present and 'query_key' not in present else {}) %}
    {% endif %}
    {% set unclaimed = ranking_metrics._unclaimed_roles(['query_date'], columns, roles) %}
    {% do ranking_metrics._refuse_ignored_columns(votes, 'columns', unclaimed) %}
    {% do return({
        'votes': votes, 'roles': roles, 'unclaimed': unclaimed, 'pair': pair, 'sql': ranking_metrics._dialect(),
        'types': ranking_metrics._inspect_roles(votes, 'columns', roles, definitions=definitions),
    }) %}
{% endmacro %}


{% macro _vote_ctes(plan) %}
    {%- set columns, definitions = {}, ranking_metrics._vote_role_definitions() %}
    {%- for role, expression in plan.roles.items() %}
        {%- do columns.update({role: ranking_metrics._role_value(plan.sql, definitions[role].type, expression, plan.types.get(role))}) %}
    {%- endfor %}
{% call ranking_metrics._cte('rm_vote_rows', 'A row of the votes, with a column for each role.', 'rescanned') %}
    select
        {{ ranking_metrics._lines(ranking_metrics._aliased(columns)) }}
    {{ ranking_metrics._from_input(plan.votes, plan.unclaimed) }}
{% endcall %},

{% call ranking_metrics._cte('rm_votes', 'A vote that has a pair and a grade. The query fails here if the grade is no number.', 'rescanned') %}
    select * from rm_vote_rows
    where
        {{ ranking_metrics._each('{0} is not null', plan.pair + ['grade']) | join(' and ') }}
        and {{ plan.sql.raise_error.format(
            condition='grade > ' ~ ranking_metrics._markers().largest,
            message=ranking_metrics._text('ranking_metrics: the grade of a vote is NaN or infinite. Replace it with a number or with null, as for the document '),
            detail=plan.sql.text.format('doc_id'),
        ) }} = 0
{% endcall %}
{% endmacro %}


{# How a vote names its judge, for a name that a user gave. #}
{% macro _judge_literal(setting, name) %}
    {% do return(ranking_metrics._text(ranking_metrics._plain_name(setting, name))) %}
{% endmacro %}
