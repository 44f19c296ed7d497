{# The one stored list that the arguments name, with its stored score if the table has the metric. #}
{% macro _find_list(scores, query_id, ranker, query_date, metric) %}
    {% for name, given in {'query_id': query_id, 'ranker': '' if ranker is none else ranker}.items() %}
        {% if given is not string and given is not integer %}
            {% do ranking_metrics._refuse(name, given, 'a whole number, or text in quotes') %}
        {% endif %}
    {% endfor %}
    {% set day = none if query_date is none else ranking_metrics._day('query_date', query_date) %}
    {% if adapter.get_relation(scores.database, scores.schema, scores.identifier) is none %}
        {% do ranking_metrics._fail(scores ~ ' has not been built. Run it first: explain looks the list up there.') %}
    {% endif %}

    {% set sql, types = ranking_metrics._dialect(), ranking_metrics._describe(scores) %}
    {% if '_is_left_out' not in types %}
        {% do ranking_metrics._refuse('query_daily', scores.identifier, 'a per-query model, made by query_daily_model') %}
    {% endif %}
    {% set id_family = ranking_metrics._type_family(types.query_id) %}
    {% set select %}
select query_date, ranker, status, problem, {{ metric.column if metric.column in types else sql.double.format('null') }} as score, _is_left_out
from {{ scores }}
where
    {{ ranking_metrics._has_id('query_id', id_family, query_id) }}
    {%- if ranker is not none %} and ranker = {{ ranking_metrics._text(ranker) }}{% endif %}
    {%- if day %} and {{ ranking_metrics._in_days('query_date', [day]) }}{% endif %}
order by _is_left_out, query_date desc, {{ sql.bytewise.format('ranker') }}
limit 11
    {%- endset %}
    {% set found = [] %}
    {% for day, ranker, status, problem, score, is_left_out in run_query(ranking_metrics._complete_select(select)).rows %}
        {% set day = (day | string)[:10] %}
        {% do found.append({
            'query_id': query_id, 'ranker': ranker, 'query_date': day, 'status': status, 'problem': problem, 'score': ranking_metrics._float_or_none(score),
            'is_left_out': is_left_out == 1,
            'run': 'ranker ' ~ ranking_metrics._quoted(ranker) ~ ' on ' ~ day,
            'name': 'query_id ' ~ ranking_metrics._quoted(query_id) ~ ', ranker ' ~ ranking_metrics._quoted(ranker) ~ ', ' ~ day,
        }) %}
    {% endfor %}

    {% set real = found | rejectattr('is_left_out') | list %}
    {% if not found %}
        {% do ranking_metrics._fail(
            scores ~ ' has no list with query_id ' ~ ranking_metrics._quoted(query_id)
            ~ ('' if ranker is none else ' for the ranker ' ~ ranking_metrics._quoted(ranker)) ~ (' on ' ~ day if day else '')
            ~ '. Check the arguments, and that the day has been scored.'
            ~ (' Put the id in quotes if it is text: YAML reads 007 as 7.' if query_id is not string and id_family == 'text' else '')
        ) %}
    {% elif not real %}
        {% do ranking_metrics._fail(
            'there are no ranks to show for ' ~ found[0].name ~ ': the ranker left this judged query out, and population counts it as a list with no results.'
        ) %}
    {% elif real | length > 1 %}
        {% do ranking_metrics._fail(
            'several lists have query_id ' ~ ranking_metrics._quoted(query_id) ~ ': ' ~ real[:10] | join('; ', attribute='run')
            ~ ('; and more' if real | length > 10 else '') ~ '. Choose one with ranker and query_date.'
        ) %}
    {% endif %}
    {% do return(real[0]) %}
{% endmacro %}


{# Compares in the column's own type where it can, so that an index helps. Nothing that is given can fail a cast. #}
{% macro _has_id(column, family, id) %}
    {% if family == 'integer' and modules.re.fullmatch('(?:0|-?[1-9][0-9]{0,17})$', id | string) %}
        {% do return(column ~ ' = ' ~ id) %}
    {% endif %}
    {% do return((column if family == 'text' else ranking_metrics._dialect().text.format(column)) ~ ' = ' ~ ranking_metrics._text(id)) %}
{% endmacro %}
