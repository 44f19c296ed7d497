{% macro judge_agreement(votes, reference=none, columns=none, min_grade=none) %}
    {% do ranking_metrics._known_names('argument', kwargs, ['votes', 'reference', 'columns', 'min_grade']) %}
    {% set reference = ranking_metrics._judge_literal('reference', reference) %}
    {% set relevant = '> 0' if min_grade is none else '>= ' ~ ranking_metrics._number('min_grade', min_grade) %}
    {% set plan = ranking_metrics._vote_plan(votes, columns, ['judge']) %}
    {% if not execute %}
        {% do return(ranking_metrics._unrendered()) %}
    {% endif %}
    {% do return(ranking_metrics._statement(
        [ranking_metrics._vote_ctes(plan), ranking_metrics._confusion_ctes(plan, reference), ranking_metrics._kappa_ctes(plan, reference, relevant)],
        'select * from rm_agreements'
    )) %}
{% endmacro %}


{# rm_confusions: how often each judge gave each grade where the reference gave each grade, or none. #}
{% macro _confusion_ctes(plan, reference) %}
{{ ranking_metrics._settled_vote_ctes(dict(plan, pair=plan.pair + ['judge']), 'median', []) | trim }},

{% call ranking_metrics._cte('rm_paired_grades', "A pair and a judge, with the median of that judge's votes beside the reference's.", 'long') %}
    select
        judge,
        grade,
        max(case when judge = {{ reference }} then grade end) over (partition by {{ plan.pair | join(', ') }}) as reference_grade
    from rm_settled_votes
{% endcall %},

{% call ranking_metrics._cte('rm_confusions', "A judge, a grade and the reference's grade, with the number of pairs that both judged so.") %}
    select
        judge,
        grade,
        reference_grade,
        {{ plan.sql.double.format('count(reference_grade)') }} as n_alike,
        max(count(reference_grade)) over () as most_alike
    from rm_paired_grades
    group by judge, grade, reference_grade
{% endcall %}
{% endmacro %}


{#
    Cohen's kappa is 1 - (the pairs on which two judges differ) / (those on which they would differ by chance). By chance, each
    would hand out their own grades at random. It is null where chance alone agrees on everything.
#}
{% macro _kappa_ctes(plan, reference, relevant) %}
    {%- set sql = plan.sql %}
    {%- set count = 'sum(case when {0} then n_alike else 0 end)' %}
    {%- set own, theirs = 'grade ' ~ relevant, 'reference_grade ' ~ relevant %}
{# The grade is text, as BigQuery partitions by no float. -#}
{% call ranking_metrics._cte('rm_sided_confusions', "The same, once under the judge's grade and once under the reference's.") %}
    select
        rm_confusions.*,
        sides.n as side,
        {{ sql.text.format(ranking_metrics._choice('sides.n', ['grade', 'reference_grade'])) }} as given_grade
    from rm_confusions
    cross join {{ ranking_metrics._integers(2, 'sides') }}
{% endcall %},

{% call ranking_metrics._cte('rm_chance_confusions', 'The same, with how often the reference gave that grade to the pairs that the two share.') %}
    select
        rm_sided_confusions.*,
        {{ count.format('side = 2') }} over (partition by judge, given_grade) as n_from_reference
    from rm_sided_confusions
{% endcall %},

{% call ranking_metrics._cte('rm_judge_totals', 'Another judge, with its shared pairs counted. The query fails here if the reference has no vote.') %}
    select
        judge,
        sum(n_alike) as n,
        sum(n_alike * (grade - reference_grade)) as total_difference,
        {{ count.format('grade <> reference_grade') }} as n_different,
        sum(n_alike * n_from_reference) as n_chance_matches,
        {{ count.format('(' ~ own ~ ') <> (' ~ theirs ~ ')') }} as n_opposed,
        {{ count.format(own) }} as n_relevant,
        {{ count.format(theirs) }} as n_reference_relevant
    from rm_chance_confusions
    where
        side = 1
        and judge <> {{ reference }}
        and {{ sql.raise_error.format(
            condition='most_alike = 0',
            message=ranking_metrics._text('ranking_metrics: the reference ' ~ reference ~ ' has no vote. Set reference to one of the judges, such as '),
            detail='judge',
        ) }} = 0
    group by judge
{% endcall %},

{% call ranking_metrics._cte('rm_agreements', 'Such a judge, with its agreement with the reference.') %}
    select
        judge,
        {{ sql.integer.format('n') }} as n_pairs,
        1 - n_different / nullif(n, 0) as agreement,
        1 - n * n_different / nullif(n * n - n_chance_matches, 0) as kappa,
        1 - n * n_opposed / nullif(n_relevant * (n - n_reference_relevant) + n_reference_relevant * (n - n_relevant), 0) as binary_kappa,
        total_difference / nullif(n, 0) as mean_difference
    from rm_judge_totals
{% endcall %}
{% endmacro %}
