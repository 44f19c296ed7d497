{# A day is settled once its labels have stopped arriving. That is counted from what is stored, so a late load settles nothing. #}

{% macro _settle_days(surface) %}
    {% do return(ranking_metrics._whole_setting('settle_days', surface, 0, 100000)) %}
{% endmacro %}


{# The settled ones of the stored days, in order. A day in the future is not among them. #}
{% macro _settled_days(stored, surface) %}
    {% set past = stored | select('le', ranking_metrics._today()) | sort %}
    {% do return(past[:[past | length - ranking_metrics._settle_days(surface), 0] | max]) %}
{% endmacro %}
