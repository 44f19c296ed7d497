{# A double-exponential rule: sum(node_weight * f(x + node)) is the area beyond x under a smooth f that falls off. #}
{% macro _nodes_cte() %}
    {%- set step = '(' ~ ranking_metrics._dialect().double.format('n') ~ ' - 20) / 6' %}
{% call ranking_metrics._cte('rm_nodes', "A node of the rule that integrates a distribution's tail.", 'stored') %}
    select
        exp({{ step }} - exp(-{{ step }})) as node,
        exp({{ step }} - exp(-{{ step }})) * (1 + exp(-{{ step }})) / 6 as node_weight
    from {{ ranking_metrics._integers(43, 'steps') }}
{% endcall %}
{% endmacro %}


{# An aggregate over rm_nodes: the p-value of a chi-squared statistic with up to 20 degrees of freedom. #}
{% macro _chi_squared_tail(statistic, freedom) %}
    {% set area = 'sum(node_weight * ' ~ ranking_metrics._exp('(' ~ freedom ~ ' - 1) * ln({0}) - power({0}, 2) / 2') ~ ')' %}
    {% do return('least(' ~ area.format('sqrt(' ~ statistic ~ ') + node') ~ ' / ' ~ area.format('node') ~ ', 1)') %}
{% endmacro %}


{# Whether chance gives such a difference less than once in 1,000 times: chi-squared with one degree of freedom then passes 10.83. #}
{% macro _is_beyond_chance(difference, variance) %}
    {% do return('power(' ~ difference ~ ', 2) > 10.83 * (' ~ variance ~ ')') %}
{% endmacro %}


{# The floor stops Postgres raising an error on underflow. #}
{% macro _exp(exponent) %}
    {% do return('exp(greatest(' ~ exponent ~ ', -300))') %}
{% endmacro %}
