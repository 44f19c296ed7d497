{# rm_totals: each list with everything that its status and its metrics are computed from. #}

{% macro _totals_ctes(plan) %}
    {%- set columns = ranking_metrics._total_columns(plan) %}
    {%- set with_left_out = plan.options.population == 'judgments' %}
    {%- set lookups = {
        'recounts': ranking_metrics._needs_recount(plan),
        'clashes': 'doc_id' in plan.roles,
        'sums': not plan.one_pass,
    } %}
    {%- set selected = [] %}
    {%- for name, expression in columns.items() %}
        {%- do selected.append(expression if expression == 'lists.' ~ name else expression ~ ' as ' ~ name) %}
    {%- endfor %}
{{ 'rm_shown_totals' if with_left_out else 'rm_totals' }} as (
    select
        {{ ranking_metrics._lines(selected) }}
    from rm_lists as lists
    {%- for name, is_used in lookups.items() if is_used %}
    {{ plan.sql.lookup_join }} rm_{{ name }} as {{ name }} on {{ ranking_metrics._on('lists', name, plan.list_keys, plan.nullable_keys) }}
    {%- endfor %}
    {%- if plan.has_judgments %}
    left join rm_known as known on {{ ranking_metrics._on_judgments(plan, 'lists', 'known') }}
    {%- endif %}
)
    {%- if with_left_out %},
{{ ranking_metrics._left_out_ctes(plan, columns) }}
    {%- endif %}
{% endmacro %}


{# The SQL of each column, by name. #}
{% macro _total_columns(plan) %}
    {% set sql, roles = plan.sql, plan.roles %}
    {% set ranks = ranking_metrics._rank_totals(plan) %}
    {% set sums = 'lists' if plan.one_pass else 'sums' %}
    {% set known = 'known' if plan.has_judgments else sums %}

    {% set columns = {'query_date': 'lists.query_date'} if 'query_date' in roles else {} %}
    {% do columns.update({
        'ranker': 'lists.ranker' if 'ranker' in roles else sql.text.format("'default'"),
        'query_id': 'lists.query_id',
        'query_key': 'lists.' ~ plan.key_column,
        'unit': 'lists.' ~ ('unit' if 'unit' in roles else plan.key_column),
        'weight': 'case when lists.weight between 0 and ' ~ ranking_metrics._markers().largest ~ ' then lists.weight end'
            if 'weight' in roles else sql.double.format(1),
        'lowest_rank': 'lists.lowest_rank',
        'n_clashes': ranks.n_clashes,
        'n_results': 'lists.n_collapsed_ranks' if plan.options.repeated_docs == 'collapse' else ranks.n_ranks,
        'n_relevant': 'coalesce(' ~ known ~ '.n_relevant, 0)',
    }) %}
    {% for name in ranking_metrics._each('segment_{0}', plan.segments) + (['varying_attribute'] if plan.attributes else []) %}
        {% do columns.update({name: 'lists.' ~ name}) %}
    {% endfor %}
    {% if ranking_metrics._grade_problems(plan) %}
        {% do columns.update({'top_grade': ('known' if plan.has_judgments else 'lists') ~ '.top_grade'}) %}
    {% endif %}
    {% if plan.is_model and plan.has_judgments %}
        {% do columns.update({'digest': 'known.digest'}) %}
    {% endif %}
    {% for sum in plan.sums %}
        {% set row = 'lists' if sum.name == 'shown_slots' else known if sum.ideal else sums %}
        {% do columns.update({
            sum.column: ranking_metrics._unrolled_sum(plan, sum, row) if sum.unrolled else 'coalesce(' ~ row ~ '.' ~ sum.column ~ ', 0)'
        }) %}
    {% endfor %}
    {% do return(columns) %}
{% endmacro %}
