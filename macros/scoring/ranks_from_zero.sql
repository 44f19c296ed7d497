{#
    Tells from the scores that a ranker's log counts positions from 0. Its lists with a row at 0 are invalid, but the others
    look sound and are scored one place too high. The finding and the gates share this rule.
#}

{# How the problem of such a list begins. Stored lists are known by these words, so they must not change. #}
{% macro _rank_below_one() %}
    {% do return('A rank is below 1.') %}
{% endmacro %}


{# What to count for each ranker and day, as conditions on a scored list. #}
{% macro _rank_zero_counts() %}
    {% do return({
        'n_from_zero': "problem like '" ~ ranking_metrics._rank_below_one() ~ "%'",
        'n_with_rows': "status = 'invalid' or n_results > 0",
    }) %}
{% endmacro %}


{# An aggregate over one ranker's days: 1 if too many lists have a rank of 0 to be strays, in all or on one day. #}
{% macro _counts_from_zero(days) %}
    {% set from_zero, with_rows = days ~ '.n_from_zero', days ~ '.n_with_rows' %}
    {% do return(
        'case when ' ~ ranking_metrics._more_than_strays('sum(' ~ from_zero ~ ')', 'sum(' ~ with_rows ~ ')') ~ ' then 1 else max(case when '
        ~ ranking_metrics._more_than_strays(from_zero, with_rows, at_least=10) ~ ' then 1 else 0 end) end'
    ) %}
{% endmacro %}


{% macro _more_than_strays(part, whole, at_least=2) %}
    {% do return(part ~ ' >= ' ~ at_least ~ ' and 20 * ' ~ part ~ ' > ' ~ whole) %}
{% endmacro %}
