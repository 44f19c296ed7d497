{#
    The failure, as a list of one pair for _gate, of figures that may come from ranks that start at 0. The lists with a rank of 0
    are then invalid, and the others are scored one place too high. `sides` are the columns that name a ranker.

    Scores say why each list is invalid. A summary or a comparison only counts them, so there any cause fails that is as frequent
    as that one would be: in the row, or in its ranker's overall row. What is `allowed` excuses no more than a quarter.
    `counts` has, for each side, at most the number of valid lists behind a row. The invalid ones may all be the smaller side's.
#}
{% macro _from_zero_failures(tested, columns, sides, counts, allowed=0) %}
    {% set remedy = 'If positions start at 0, map rank to position + 1 and score those days again.' %}
    {% if not ['ranker', 'status', 'problem', 'n_results'] | reject('in', columns) | list %}
        {% do return([(
            ranking_metrics._names_any(sides, ranking_metrics._select_rankers_from_zero(tested, columns)),
            'Ranks seem to start at 0, so the valid lists are scored one place too high. ' ~ remedy,
        )]) %}
    {% endif %}

    {% set fewest = 'least(' ~ counts | join(', ') ~ ')' if counts[1:] else counts[0] %}
    {% set is_frequent = ranking_metrics._more_than_strays('n_invalid', 'n_invalid + ' ~ fewest)
        ~ ' and (n_invalid > ' ~ allowed ~ ' or 3 * n_invalid > ' ~ counts | length ~ ' * (' ~ fewest ~ '))' %}
    {% set has_overall_rows = not ['ranker', 'segment', 'n_invalid', 'window_end'] | reject('in', columns) | list %}
    {% set overall = ranking_metrics._complete_select('select distinct ranker from ' ~ tested ~ " where segment = 'all' and " ~ is_frequent) %}
    {% do return([(
        '(' ~ is_frequent ~ ')' ~ (' or ' ~ ranking_metrics._names_any(['ranker'], overall) if has_overall_rows else ''),
        'So many lists are invalid that the others may be scored wrongly too. ' ~ remedy ~ ' For any other cause, mend them or gate the scores themselves.',
    )]) %}
{% endmacro %}


{# The failure, as a pair for _gate, that no allowance excuses. `counts` add up to the valid lists behind a row. #}
{% macro _mostly_invalid_failure(counts) %}
    {% do return((
        'n_invalid > 1 and 3 * n_invalid > ' ~ counts | join(' + '),
        'Over a quarter of the lists are invalid, so the mean does not stand for the ranker. Mend them.',
    )) %}
{% endmacro %}


{# The condition that one of `columns` holds a ranker that `select` returns. #}
{% macro _names_any(columns, select) %}
    {% set tests = [] %}
    {% for row in run_query(select).rows %}
        {% for column in columns %}
            {% do tests.append(ranking_metrics._dialect().text.format(column) ~ ' = ' ~ ranking_metrics._text(row[0])) %}
        {% endfor %}
    {% endfor %}
    {% do return(tests | join(' or ') or '1 = 0') %}
{% endmacro %}


{% macro _select_rankers_from_zero(scores, columns) %}
    {%- set tallies %}
        {%- call ranking_metrics._cte('rm_rank_tallies', 'A ranker on a day, with its lists that have a rank below 1.') %}
    select
        {%- for name, condition in ranking_metrics._rank_zero_counts().items() %}
        count(case when {{ condition }} then 1 end) as {{ name }},
        {%- endfor %}
        ranker
    from {{ scores }}
    group by {{ ['ranker', 'query_date'] | select('in', columns) | join(', ') }}
        {%- endcall %}
    {%- endset %}
    {%- do return(ranking_metrics._statement([tallies],
        'select ranker\nfrom rm_rank_tallies as days\ngroup by ranker\nhaving ' ~ ranking_metrics._counts_from_zero('days') ~ ' = 1'
    )) %}
{% endmacro %}
