{# What makes a list invalid: pairs of a condition and a message with cause and remedy. The first that holds is reported. #}

{% macro _problem(plan) %}
    {% set text = ranking_metrics._text %}
    {% set problems = [('query_id is null' ~ (' and is_left_out = 0' if plan.options.population == 'judgments' else ''), text(
        'query_id is null, so these rows belong to no list. Give every row an id, or filter them out.'
    ))] %}
    {% if plan.attributes %}
        {% do problems.append(('varying_attribute is not null', dbt.concat(['varying_attribute', text(
            ' varies within the list. Make it the same on every row, or give each search a query_id of its own.'
        )]))) %}
    {% endif %}
    {% set fixed = ranking_metrics._position_problems(plan) + ranking_metrics._grade_problems(plan) %}
    {% if 'weight' in plan.roles %}
        {% do fixed.append(('weight is null', 'The weight is negative, null, NaN or infinite. Give the list a weight of 0 or more.')) %}
    {% endif %}
    {% for condition, message in fixed %}
        {% do problems.append((condition, text(message))) %}
    {% endfor %}

    {% set lines = ['case'] %}
    {% for condition, message in problems %}
        {% do lines.append('when ' ~ condition ~ '\n                then ' ~ message) %}
    {% endfor %}
    {% do return(lines | join('\n            ') ~ '\n        end') %}
{% endmacro %}


{% macro _position_problems(plan) %}
    {% set markers = ranking_metrics._markers() %}
    {% if 'score' in plan.roles %}
        {% do return([
            ('lowest_rank < 1', 'A score is NaN. Replace it with a number, or with null if the row was not shown.'),
            ('n_clashes > 0', 'Two rows have the same score and no doc_id, so their order is unknown. Give every shown row a doc_id.'),
        ]) %}
    {% endif %}
    {% do return(([] if plan.types.rank == 'integer' else [
        ('lowest_rank = ' ~ markers.nan_position, 'A rank is NaN, infinite or above 1e18. Replace it with a position, or with null if the row was not shown.'),
        ('lowest_rank = ' ~ markers.fractional_rank, 'A rank is fractional. Use whole positions from 1, or map the column as score.'),
    ]) + [
        ('lowest_rank < 1', ranking_metrics._rank_below_one() ~ ' If positions start at 0, map rank to position + 1.'),
        ('n_clashes > 0', (
            'Two documents share one rank. ' if 'doc_id' in plan.roles
            else 'Two rows share one rank. If rows are repeated, map doc_id so that they count once. '
        ) ~ 'Give each result its own rank, across pages too, and each search its own query_id and ranker.'),
    ]) %}
{% endmacro %}


{% macro _grade_problems(plan) %}
    {% set problems, families = [], plan.metrics | map(attribute='family') | list %}
    {% if 'is_relevant' in plan.roles %}
        {% if plan.types.is_relevant != 'boolean' %}
            {% do problems.append((
                'top_grade = ' ~ ranking_metrics._markers().bad_flag,
                'is_relevant is something other than true, false, 0 or 1, such as a count or NaN. '
                ~ 'Map it to a condition such as clicks > 0, or map the column as grade.'
            )) %}
        {% endif %}
    {% else %}
        {% do problems.append((
            'top_grade > ' ~ ranking_metrics._markers().largest,
            'A grade is NaN or infinite. Replace it with a number, or with null if the document is unjudged.'
        )) %}
        {% if 'ndcg_exp' in families or 'dcg_exp' in families %}
            {% do problems.append((
                'top_grade > ' ~ ranking_metrics._max_exponent(),
                'A grade is above ' ~ ranking_metrics._max_exponent() ~ ', too high for a gain of 2^grade. Rescale the grades, or use ndcg.'
            )) %}
        {% endif %}
    {% endif %}
    {% if 'err' in families %}
        {% do problems.append((
            'top_grade > ' ~ plan.options.max_grade,
            'A grade is above max_grade (' ~ plan.options.max_grade ~ '), which err needs. Set max_grade to the top of the scale.'
        )) %}
    {% endif %}
    {% do return(problems) %}
{% endmacro %}
