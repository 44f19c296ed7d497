{# How the ids of the searches are matched with those of the events. #}

{#
    The template that gives an id of either side the form in which they are compared. `sides` are as in _comparable_form.
    Text has one spelling for a UUID, which some systems write in upper case, and for a whole number, which some write as 70.0.
#}
{% macro _id_form(role, sides) %}
    {% set form = ranking_metrics._comparable_form(role, sides) %}
    {% if form == '{0}' and sides[0][3] != 'text' %}
        {% do return(form) %}
    {% endif %}
    {% do return((
        "case when ID like '________-____-____-____-____________' then lower(ID) "
        ~ "when ID like '%.0' and replace(" ~ ranking_metrics._digits_as_zeros('ID') ~ ", '0', '') = '.' then replace(ID, '.0', '') else ID end"
    ).replace('ID', form)) %}
{% endmacro %}


{# That form of the doc_id in rm_shown_rows. An object or an array within JSON arrives as text, and fails the query here. #}
{% macro _shown_doc_key(plan) %}
    {% set key = plan.id_forms.doc_id.format('shown.doc_id') %}
    {% if 'doc_ids' not in plan.search_roles or ranking_metrics._is_array(plan.search_types.get('doc_ids', '')) %}
        {% do return(key) %}
    {% endif %}
    {% set id = plan.sql.text.format('shown.doc_id') %}
    {% do return('case when ' ~ plan.sql.raise_error.format(
        condition=ranking_metrics._digits_as_zeros('substring(' ~ id ~ ', 1, 2)') ~ " in ('{\"', '[\"', '[0', '[{')",
        message=ranking_metrics._text('ranking_metrics: doc_ids must hold plain ids. Map an expression that gives the ids alone, in place of '),
        detail=id,
    ) ~ ' = 0 then ' ~ key ~ ' end') %}
{% endmacro %}


{% macro _digits_as_zeros(text) %}
    {% do return('translate(' ~ text ~ ", '123456789', '000000000')") %}
{% endmacro %}
