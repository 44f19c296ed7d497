{#
    Two engines run a CTE again at each use, and refuse a long statement: Trino at 150 stages, and Spark after 100 passes of its
    analyzer, of which each CTE in a chain takes about three. There a model first writes a few small CTEs to tables of their own.
    The dialect says which, and the model names them to _configure_table, so that they are dropped.
#}

{# The `stages` of a model's statement, with each that ends in a CTE that the dialect stores apart replaced by a read of that. #}
{% macro _stored_apart(stages) %}
    {% set names, done = ranking_metrics._dialect().stored_apart, [] %}
    {% if not names or not ranking_metrics._writes_table() %}
        {% do ranking_metrics._allow_depth() %}
        {% do return(stages) %}
    {% endif %}
    {% for stage in stages %}
        {% set name = ranking_metrics._cte_names(stage) | select('in', names) | first %}
        {% do done.append(ranking_metrics._store_apart(name, ranking_metrics._needed_stages(done + [stage])) if name else stage) %}
    {% endfor %}
    {% do return(ranking_metrics._needed_stages(done)) %}
{% endmacro %}


{# The last stage, and those that it reads. Spark would spend seconds on analysing the others. #}
{% macro _needed_stages(stages) %}
    {% set needed = [stages[-1]] %}
    {% for stage in stages[:-1] | reverse %}
        {% if ranking_metrics._cte_names(stage) | select('in', needed | join) | list %}
            {% do needed.insert(0, stage) %}
        {% endif %}
    {% endfor %}
    {% do return(needed) %}
{% endmacro %}


{% macro _cte_names(stage) %}
    {% do return(modules.re.split('\\n(rm_\\w+) as ', stage)[1::2]) %}
{% endmacro %}


{% macro _store_apart(name, stages) %}
    {% set table = ranking_metrics._beside_model('__' ~ name, 'table') %}
    {% set stored = adapter.dispatch('store_apart', 'ranking_metrics')(table, ranking_metrics._statement(stages, 'select * from ' ~ name)) %}
{% call ranking_metrics._cte(name, 'A row of an earlier statement of this run.') %}
    select * from {{ stored }}
{% endcall %}
{% endmacro %}


{# A post-hook. #}
{% macro _drop_stored_apart(name) %}
    {% do return('drop table if exists ' ~ ranking_metrics._beside_model('__' ~ name, 'table') if ranking_metrics._stores_apart(name) else '') %}
{% endmacro %}


{% macro _stores_apart(name) %}
    {% do return(name in ranking_metrics._dialect().stored_apart and ranking_metrics._writes_table()) %}
{% endmacro %}
