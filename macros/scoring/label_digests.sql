{# A stored list holds a digest of its key's labels, by which a later run sees that they changed. It is part of the stored format. #}

{# An aggregate over rm_labels. Sums do not depend on the order of the rows. #}
{% macro _label_digest(plan) %}
    {% set text = plan.sql.text %}
    {% set md5 = dbt.hash(dbt.concat([text.format('query_key'), "'|'", text.format('doc_id'), "'|'", text.format('grade')])) | trim %}
    {% do return(ranking_metrics._fold_digest(ranking_metrics._hash_integer(md5, 1), ranking_metrics._hash_integer(md5, 8))) %}
{% endmacro %}


{# Sums modulo two primes below 2^28, in one integer. #}
{% macro _fold_digest(first, second) %}
    {% do return(ranking_metrics._dialect().integer.format(
        'mod(sum(mod({0}, {2})), {2}) * {3} + mod(sum(mod({1}, {3})), {3})'.format(first, second, 268435399, 268435367)
    )) %}
{% endmacro %}
