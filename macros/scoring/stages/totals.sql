{#
    rm_list_totals: each list with everything that its status and its metrics are computed from.
    A CTE that is looked up here must have no null query_id, which a `lookup_join` could turn into a list of its own.
#}

{% macro _totals_ctes(plan) %}
    {%- set with_left_out = plan.options.population == 'judgments' %}
    {%- set columns = dict(ranking_metrics._shown_totals(plan), **ranking_metrics._label_totals(plan)) %}
    {%- set about = 'A list, with the sums that its metrics are made of.'
        ~ (' Bit r of hit_ranks is set if rank r is a hit.' if plan.sums | selectattr('unrolled') | rejectattr('ideal') | list else '') %}
{% call ranking_metrics._cte('rm_shown_lists' if with_left_out else 'rm_list_totals', about) %}
    select
        {{ ranking_metrics._lines(ranking_metrics._aliased(columns, 'lists')) }}
    from rm_lists as lists
    {%- for name, alias, is_used in [
        ('rm_clashing_lists', 'clashes', 'doc_id' in plan.roles),
        ('rm_list_sums', 'sums', not plan.one_pass),
        ('rm_own_measures', 'own', ranking_metrics._own_measures(plan.metrics)),
    ] if is_used %}
    {{ plan.sql.lookup_join }} {{ name }} as {{ alias }} on {{ ranking_metrics._on('lists', alias, plan.list_keys, plan.nullable_keys) }}
    {%- endfor %}
    {%- if plan.has_judgments %}
    left join rm_known as known on {{ ranking_metrics._on_judgments(plan, 'lists', 'known') }}
    {%- endif %}
{% endcall %}
    {%- if with_left_out %},
{{ ranking_metrics._left_out_ctes(plan, columns | list) }}
    {%- endif %}
{% endmacro %}


{# The SQL of each column that depends on what the ranker showed, by name. #}
{% macro _shown_totals(plan) %}
    {% set sql, roles, n_ranks = plan.sql, plan.roles, 'coalesce(lists.n_ranks, 0)' %}
    {% set columns = {'query_date': 'lists.query_date'} if 'query_date' in roles else {} %}
    {% do columns.update({
        'ranker': 'lists.ranker' if 'ranker' in roles else ranking_metrics._default_ranker(plan),
        'query_id': 'lists.query_id',
        'query_key': 'lists.' ~ plan.key_column,
        'unit': 'lists.' ~ ('unit' if 'unit' in roles else plan.key_column),
        'weight': 'case when lists.weight between 0 and ' ~ ranking_metrics._markers().largest ~ ' then lists.weight end'
            if 'weight' in roles else sql.double.format(1),
        'lowest_rank': 'lists.lowest_rank',
        'n_clashes': 'clashes.n_clashes' if 'doc_id' in roles else 'lists.n_shown_rows - ' ~ n_ranks,
        'n_results': 'lists.n_collapsed_ranks' if plan.options.repeated_docs == 'collapse' else n_ranks,
    }) %}
    {% for name in plan.attributes | list + (['varying_attribute'] if plan.attributes else []) %}
        {% do columns.setdefault(name, 'lists.' ~ name) %}
    {% endfor %}
    {% for sum in plan.sums if not sum.ideal %}
        {% set read = 'lists.{0}' if plan.one_pass or sum.name == 'shown_slots' else 'sums.{0}' %}
        {% do columns.update({sum.column: ranking_metrics._sum_total(plan, sum, read)}) %}
    {% endfor %}
    {% for measure in ranking_metrics._own_measures(plan.metrics) %}
        {% do columns.update({'own_' ~ measure.name: ranking_metrics._if_finite('own.own_' ~ measure.name)}) %}
    {% endfor %}
    {% do return(columns) %}
{% endmacro %}


{# The same for the columns that the labels settle, whatever was shown. #}
{% macro _label_totals(plan) %}
    {% set read = 'known.{0}' if plan.has_judgments else 'lists.{0}' if plan.one_pass else 'sums.{0}' %}
    {% set columns = {'n_relevant': 'coalesce(' ~ read.format('n_relevant') ~ ', 0)'} %}
    {% if ranking_metrics._grade_problems(plan) %}
        {% do columns.update({'top_grade': ('known' if plan.has_judgments else 'lists') ~ '.top_grade'}) %}
    {% endif %}
    {% if plan.is_model and plan.has_judgments %}
        {% do columns.update({'digest': 'known.digest'}) %}
    {% endif %}
    {% for sum in plan.sums if sum.ideal %}
        {% do columns.update({sum.column: ranking_metrics._sum_total(plan, sum, read)}) %}
    {% endfor %}
    {% do return(columns) %}
{% endmacro %}


{% macro _sum_total(plan, sum, read) %}
    {% do return(ranking_metrics._unrolled_sum(plan, sum, read) if sum.unrolled else 'coalesce(' ~ read.format(sum.column) ~ ', 0)') %}
{% endmacro %}


{% macro _default_ranker(plan) %}
    {% do return(plan.sql.text.format("'default'")) %}
{% endmacro %}
