{# Whether a key is drawn depends on its own hash and on nothing that labels or rankers could sway. #}
{% macro sample_keys(relation, size=none, share=none, query_key='query_key', seed=0) %}
    {% do ranking_metrics._known_names('argument', kwargs, ['relation', 'size', 'share', 'query_key', 'seed']) %}
    {% do ranking_metrics._relation('relation', relation) %}
    {% if (size is none) == (share is none) %}
        {% do ranking_metrics._fail('sample_keys needs either size, a number of keys, or share, a part of them from 0 to 1, and not both.') %}
    {% endif %}
    {% set is_drawn = 'place <= ' ~ ranking_metrics._whole_number('size', size, 1, 10 ** 15) if share is none
        else ranking_metrics._hash_integer('key_hash', 1) ~ ' < ' ~ (ranking_metrics._number('share', share, 0, 1) * 16 ** 7) | round | int %}
    {% set key = ranking_metrics._expression('query_key', query_key) %}
    {% set salt = "'" ~ ranking_metrics._whole_number('seed', seed, 0, 10 ** 15) ~ ":'" %}
    {% if not execute %}
        {% do return(ranking_metrics._unrendered()) %}
    {% endif %}

    {% set sql = ranking_metrics._dialect() %}
    {% set keys %}
{% call ranking_metrics._cte('rm_keys', 'A query key.', 'long') %}
    select distinct {{ ranking_metrics._aliased({'query_key': key})[0] }}
    from {{ relation }}
{% endcall %},

{% call ranking_metrics._cte('rm_hashed_keys', 'The same, with a hash of the seed and the key.', 'long') %}
    select
        query_key,
        {{ ranking_metrics._one_line(dbt.hash(dbt.concat([salt, sql.text.format('query_key')]))) }} as key_hash
    from rm_keys
    where query_key is not null
{% endcall %},

{% call ranking_metrics._cte('rm_shuffled_keys', 'The same, with its place in the order of those hashes.', 'long') %}
    select
        rm_hashed_keys.*,
        {{ sql.integer.format('row_number() over (order by ' ~ sql.bytewise.format('key_hash') ~ ')') }} as place
    from rm_hashed_keys
{% endcall %}
    {% endset %}
    {% do return(ranking_metrics._statement([keys], 'select\n    query_key,\n    place\nfrom rm_shuffled_keys\nwhere ' ~ is_drawn)) %}
{% endmacro %}
