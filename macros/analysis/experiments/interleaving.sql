{# A ranker's share of lists won, against the baseline's, is a paired comparison within each unit. #}
{% macro interleaving(results, baseline=none, columns=none, group_by=[], confidence=0.95, rankers=none) %}
    {% do ranking_metrics._known_names('argument', kwargs, ['baseline', 'columns', 'group_by', 'confidence', 'rankers']) %}
    {% set groups = ranking_metrics._group_names(group_by, [
        'ranker', 'baseline', 'wins', 'ties', 'losses', 'preference', 'ci_low', 'ci_high', 'p_value', 'p_adjusted', 'verdict', 'n_units', 'n_invalid'
    ]) %}
    {% set numbered = ranking_metrics._each('group_{0}', range(1, groups | length + 1)) %}
    {% set roles = ranking_metrics._with_roles(columns, ['team']) %}
    {% set plan = ranking_metrics._plan(results, ['rr'], roles, none, none, dict(zip(numbered, groups)), {}) %}
    {% set study = ranking_metrics._study(
        [{'column': 'won', 'bounds': [0, 1], 'direction': 'higher'}],
        ['ranker'] + numbered,
        design='paired',
        counts={
            'n_won': 'is_baseline = 0 and margin > 0', 'n_tied': 'is_baseline = 0 and margin = 0',
            'n_lost': 'is_baseline = 0 and margin < 0', 'n_invalid': 'is_baseline = 0 and margin is null',
            'n_own_alone': 'is_baseline = 0 and alone = 1', 'n_base_alone': 'is_baseline = 0 and alone = -1',
        },
        confidence=ranking_metrics._number('confidence', confidence, 0, 1),
    ) %}
    {% set baseline = ranking_metrics._plain_name('baseline', baseline) %}
    {% set teams = [baseline] + ranking_metrics._names('rankers', rankers) if rankers else none %}
    {% if not execute %}
        {% do return(ranking_metrics._unrendered()) %}
    {% endif %}

    {% set plan, sql = dict(ranking_metrics._prepare(plan), one_pass=false), study.sql %}
    {% set select %}
select
    found.ranker,
    {{ sql.text.format(ranking_metrics._text(baseline)) }} as baseline,
    {%- for name in groups %}
    found.group_{{ loop.index }} as {{ name }},
    {%- endfor %}
    {%- for name, count in {'wins': 'n_won', 'ties': 'n_tied', 'losses': 'n_lost', 'n_units': 'n_units', 'n_invalid': 'n_invalid'}.items() %}
    {{ sql.integer.format('found.' ~ count) }} as {{ name }},
    {%- endfor %}
    found.estimate as preference,
    {{ ranking_metrics._lines(ranking_metrics._each('found.{0}', ['ci_low', 'ci_high', 'p_value', 'p_adjusted']), 4) }},
    case
        when {{ ranking_metrics._is_beyond_chance(sql.double.format('found.n_own_alone - found.n_base_alone'), 'found.n_own_alone + found.n_base_alone') }} then 'invalid'
        else found.verdict
    end as verdict
from rm_verdicts as found
    {% endset %}
    {% do ranking_metrics._allow_depth() %}
    {% do return(ranking_metrics._statement(
        ranking_metrics._scoring_ctes(plan) + [ranking_metrics._contest_ctes(plan, numbered, baseline, teams)]
        + ranking_metrics._inference_ctes(study) + [ranking_metrics._verdict_ctes(study)],
        select
    )) %}
{% endmacro %}


{#
    From the scored lists to rm_observed_rows. Where one ranker meets the baseline, every list is theirs, even if it shows one
    team or none. Where several do, only a list that shows both teams says whose it is, which a log of clicks alone cannot.

    A list of several results from one team, not all clicked, was not interleaved. Its team is `alone`: 1, or -1 for the baseline.
#}
{% macro _contest_ctes(plan, groups, baseline, teams) %}
    {%- set sql, lines, each, on = plan.sql, ranking_metrics._lines, ranking_metrics._each, ranking_metrics._on %}
    {%- set keys, is_baseline = plan.list_keys, 'team = ' ~ ranking_metrics._text(baseline) %}
    {%- set grade = 'coalesce(sum(case when lists.{0} then lists.grade end), 0)' %}
    {%- set margin = grade.format('team = challengers.team') ~ ' - ' ~ grade.format(is_baseline) %}
{% call ranking_metrics._cte('rm_team_slots', 'A rank of a list, with the team that filled it.') %}
    select distinct
        {{ lines(keys + ['rank', sql.text.format('team') ~ ' as team']) }}
    from {{ ranking_metrics._placed(plan) }}
    where rank >= 1
{% endcall %},

{% call ranking_metrics._cte('rm_team_grades', 'A team in a list, with the grade that its results earned.') %}
    select
        {{ lines(each('slots.{0}', keys + ['team'])) }},
        sum({{ sql.double.format('documents.grade') }}) as grade,
        count(*) as n_slots,
        count(*) - count(case when documents.grade > 0 then 1 end) as n_misses
    from rm_team_slots as slots
    left join rm_documents as documents on {{ on('slots', 'documents', keys + ['rank'], plan.nullable_keys) }}
    group by {{ each('slots.{0}', keys + ['team']) | join(', ') }}
{% endcall %},

{% call ranking_metrics._cte('rm_list_teams', 'A list, once for each of its teams.') %}
    select
        {{ lines(each('scores.{0}', keys + groups + ['weight', 'status'])) }},
        {{ ranking_metrics._unit_or_list(each('scores.{0}', keys)) }} as unit,
        teams.team,
        teams.grade,
        teams.n_slots,
        teams.n_misses
    from rm_scores as scores
    left join rm_team_grades as teams on {{ on('scores', 'teams', keys, plan.nullable_keys) }}
{% endcall %},

{% call ranking_metrics._cte('rm_teams', 'A team in a group, and how many meet the baseline there.', 'stored') %}
    select
        {{ lines(groups + ['team']) }},
        max(case when {{ is_baseline }} then 1 else 0 end) over () as baseline_exists,
        max(max(n_misses)) over () as most_misses,
        sum(case when {{ is_baseline }} then 0 else 1 end) over ({{ 'partition by ' ~ groups | join(', ') if groups }}) as n_challengers
    from rm_list_teams
    {%- set named = [] %}
    {%- for team in teams or [] %}
        {%- do named.append(ranking_metrics._text(team)) %}
    {%- endfor %}
    where team {{ 'in (' ~ named | join(', ') ~ ')' if named else 'is not null' }}
    group by {{ (groups + ['team']) | join(', ') }}
{% endcall %},

{% call ranking_metrics._cte('rm_challengers', 'A team other than the baseline.', 'stored') %}
    select *
    from rm_teams
    where
        not {{ is_baseline }}
        and {{ ranking_metrics._require_baseline(baseline, 'team') }}
        and {{ sql.raise_error.format(
            condition='n_challengers > 1 and most_misses = 0',
            message=ranking_metrics._text(
                'ranking_metrics: several teams meet the baseline, and a log of clicked rows alone does not say whose each list is. '
                ~ 'Log every result, or set rankers to one team, such as '
            ),
            detail='team'
        ) }} = 0
{% endcall %},

{% call ranking_metrics._cte('rm_contests', "A list between a ranker and the baseline, with the ranker's lead in grade; null if it is invalid.") %}
    select
        {{ lines(['challengers.team'] + each('lists.{0}', groups + ['unit', 'weight'])) }},
        case
            when lists.status = 'invalid' then null
            when abs({{ margin }}) < {{ ranking_metrics._rounding_noise(9) }} then 0
            else {{ margin }}
        end as margin,
        case
            when count(*) = 1 and max(lists.n_slots) > 1 and max(lists.n_misses) > 0
                then max(case when lists.team = challengers.team then 1 when lists.{{ is_baseline }} then -1 end)
        end as alone
    from rm_list_teams as lists
    {{ 'inner join rm_challengers as challengers on ' ~ on('lists', 'challengers', groups, groups) if groups else 'cross join rm_challengers as challengers' }}
    group by {{ (['challengers.team'] + each('lists.{0}', keys + groups + ['unit', 'weight', 'status'])) | join(', ') }}
    having max(challengers.n_challengers) = 1 or count(case when lists.team = challengers.team or lists.{{ is_baseline }} then 1 end) = 2
{% endcall %},

{% call ranking_metrics._cte('rm_observed_rows', 'A side of a contest, and whether it won.', 'rescanned') %}
    select
        {{ lines(['team as ranker'] + groups + ['unit', sql.double.format('weight') ~ ' as weight', 'margin', 'alone']) }},
        sides.n - 1 as is_baseline,
        {{ sql.double.format('case when ' ~ ranking_metrics._choice('sides.n', ['margin', '-margin']) ~ ' > 0 then 1 when margin is not null then 0 end') }} as measure_1
    from rm_contests
    cross join {{ ranking_metrics._integers(2, 'sides') }}
{% endcall %}
{% endmacro %}
