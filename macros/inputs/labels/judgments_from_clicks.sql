{#
    A document's exposure is the number of impressions at rank 1 that its own impressions are worth.
    By default no pair is held back: those with little exposure are the ones that the live ranker put low, so dropping them favours it.
#}
{% macro judgments_from_clicks(results, position_bias=none, columns=none, min_exposure=0) %}
    {% do ranking_metrics._known_names('argument', kwargs, ['results', 'position_bias', 'columns', 'min_exposure']) %}
    {% set min_exposure = ranking_metrics._number('min_exposure', min_exposure) %}
    {% if min_exposure < 0 %}
        {% do ranking_metrics._refuse('min_exposure', min_exposure, 'a number of impressions at rank 1, 0 or more') %}
    {% endif %}
    {% set curve = ranking_metrics._select_curve(position_bias) %}
    {% set plan = ranking_metrics._click_plan(results, columns) %}
    {% if not execute %}
        {% do return(ranking_metrics._unrendered()) %}
    {% endif %}
    {% do return(ranking_metrics._statement(
        ranking_metrics._click_ctes(plan) + [ranking_metrics._propensity_ctes(plan.sql, curve), ranking_metrics._click_rate_ctes(plan.sql, min_exposure)],
        'select * from rm_click_rates'
    )) %}
{% endmacro %}


{# A select of rank and propensity, from a relation or from a list of numbers. #}
{% macro _select_curve(given) %}
    {% if given is not string and given is sequence and given is not mapping and given.identifier is not defined and given %}
        {% set rows = [] %}
        {% for propensity in given %}
            {% do rows.append({'rank': loop.index, 'propensity': ranking_metrics._number('an entry of position_bias', propensity, 0, 1000)}) %}
        {% endfor %}
        {% do return(ranking_metrics._select_constants(rows, {'rank': 'integer', 'propensity': 'double'})) %}
    {% elif given is not string and given.identifier is not defined %}
        {% do ranking_metrics._refuse('position_bias', given, 'a relation with the columns rank and propensity, or a list of propensities from rank 1 on') %}
    {% endif %}

    {% set present = ranking_metrics._describe(given) if ranking_metrics._can_inspect(ranking_metrics._relation('position_bias', given)) else none %}
    {% for column in ['rank', 'propensity'] if present is not none and column not in present %}
        {% do ranking_metrics._fail(given ~ " has no column '" ~ column ~ "', which position_bias needs. Its columns are: " ~ present | join(', ') ~ '.') %}
    {% endfor %}
    {% set double = ranking_metrics._dialect().given_double %}
    {% do return('select\n        ' ~ ranking_metrics._lines(ranking_metrics._each(double ~ ' as {0}', ['rank', 'propensity'])) ~ '\n    from ' ~ given) %}
{% endmacro %}


{% macro _propensity_ctes(sql, curve) %}
{% call ranking_metrics._cte('rm_propensities', 'A rank, with its propensity if that is known.') %}
    {{ curve }}
{% endcall %},

{% call ranking_metrics._cte('rm_curve_faults', 'What is wrong with that curve, or null.') %}
    select
        case
            when count(rank) > count(distinct rank) then 'has a rank twice.'
            when count(case when rank < 1 or rank <> floor(rank) then 1 end) > 0 then 'has a rank that is not a whole number from 1.'
            when count(case when not (propensity > 0 and propensity < 1000) then 1 end) > 0
                then 'has a propensity that is not above 0 and below 1000. Use null where it is not known.'
            when count(case when rank > 1 then propensity end) = 0
                then 'has no propensity beyond rank 1. Read its column reason, or pass a curve of your own.'
        end as curve_fault
    from rm_propensities
{% endcall %}
{% endmacro %}


{# The checks stand in one condition with the filter, so that no engine can skip them where the filter leaves nothing. #}
{% macro _click_rate_ctes(sql, min_exposure) %}
{% call ranking_metrics._cte('rm_exposed_pairs', 'A query key and a document, with its exposure and clicks at the ranks that have a propensity.', 'long') %}
    select
        counts.query_key,
        counts.doc_id,
        sum(case when counts.problem is null then counts.n_shown * curve.propensity end) as exposure,
        sum(case when counts.problem is null and curve.propensity is not null then counts.n_clicked end) as n_clicked,
        sum(case when counts.problem is null and curve.propensity is not null then counts.n_clicks end) as n_clicks
    from rm_click_counts as counts
    left join rm_propensities as curve on counts.rank = curve.rank
    group by counts.query_key, counts.doc_id
{% endcall %},

{% call ranking_metrics._cte('rm_click_rates', 'Such a pair with enough exposure, and the rate at which it would be clicked at rank 1.', 'long') %}
    select
        query_key,
        doc_id,
        n_clicked / exposure as grade,
        exposure,
        {{ sql.integer.format('n_clicks') }} as n_clicks
    from rm_exposed_pairs
    cross join rm_log_totals
    cross join rm_curve_faults
    where case
        when {{ ranking_metrics._is_sound_log(sql) }}
            then exposure >= {{ min_exposure }} - {{ ranking_metrics._rounding_noise(9) }} + {{ sql.raise_error.format(
                condition='curve_fault is not null and n_all_impressions > 0',
                message=ranking_metrics._text('ranking_metrics: position_bias '),
                detail='curve_fault',
            ) }}
    end
{% endcall %}
{% endmacro %}
