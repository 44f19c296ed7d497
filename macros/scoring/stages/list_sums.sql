{# rm_list_sums: the sums of definitions/sums.sql for each list, over its documents. #}

{% macro _sums_ctes(plan) %}
    {%- set keys = plan.list_keys | join(', ') %}
    {%- set windows = ranking_metrics._rank_windows(plan) + ([] if plan.has_judgments else ranking_metrics._label_windows(plan, plan.list_keys)) %}
    {%- if windows %}
{% call ranking_metrics._cte('rm_ordered_documents', 'A document, with running totals down its list.') %}
    select
        {{ ranking_metrics._lines(['rm_documents.*'] + windows) }}
    from rm_documents
{% endcall %},
{% endif %}
{% call ranking_metrics._cte('rm_list_sums', 'A list, with the sums over its documents.') %}
    select
        {{ ranking_metrics._lines(plan.list_keys + ranking_metrics._aliased(ranking_metrics._list_aggregates(plan))) }}
    from {{ 'rm_ordered_documents' if windows else 'rm_documents' }}
    group by {{ keys }}
{% endcall %}
{% endmacro %}


{# Running totals down a list. #}
{% macro _rank_windows(plan) %}
    {% set down_the_list = ' over (partition by ' ~ plan.list_keys | join(', ') ~ ' order by rank nulls last rows between unbounded preceding and ' %}
    {% set reading_on = 'case when grade > 0 then ln(1 - ' ~ ranking_metrics._stop_chance(plan) ~ ') end' %}
    {% do return(ranking_metrics._wanted_windows(plan, {
        'relevant_so_far': ranking_metrics._relevant_so_far(plan),
        'nonrelevant_so_far': ranking_metrics._count_nonrelevant(plan) ~ down_the_list ~ 'current row)',
        'log_reading_on': 'coalesce(sum(' ~ reading_on ~ ')' ~ down_the_list ~ '1 preceding), 0)',
    })) %}
{% endmacro %}


{% macro _relevant_so_far(plan) %}
    {% do return(
        ranking_metrics._count_relevant(plan) ~ ' over (partition by ' ~ plan.list_keys | join(', ')
        ~ ' order by rank nulls last rows between unbounded preceding and current row)'
    ) %}
{% endmacro %}


{# What all the known labels imply. `owner` is the list or, with judgments, the query key: the work is then done once for all its lists. #}
{% macro _label_windows(plan, owner) %}
    {% set over = ' over (partition by ' ~ owner | join(', ') %}
    {% do return(ranking_metrics._wanted_windows(plan, {
        'ideal_rank': plan.sql.integer.format('row_number()' ~ over ~ ' order by grade desc)'),
        'all_relevant': ranking_metrics._count_relevant(plan) ~ over ~ ')',
        'all_nonrelevant': ranking_metrics._count_nonrelevant(plan) ~ over ~ ')',
    })) %}
{% endmacro %}


{% macro _wanted_windows(plan, windows) %}
    {% set columns = [] %}
    {% for name, expression in windows.items() if name in plan.windows %}
        {% do columns.append(expression ~ ' as ' ~ name) %}
    {% endfor %}
    {% do return(columns) %}
{% endmacro %}


{% macro _count_relevant(plan) %}
    {% do return('count(case when ' ~ plan.relevant ~ ' then 1 end)') %}
{% endmacro %}


{# trec_eval's bpref reads a negative grade as "not judged". #}
{% macro _count_nonrelevant(plan) %}
    {% do return('count(case when grade >= 0 and not (' ~ plan.relevant ~ ') then 1 end)') %}
{% endmacro %}


{% macro _list_aggregates(plan) %}
    {% set columns = {} if plan.has_judgments else ranking_metrics._known_aggregates(plan) %}
    {% for sum in plan.sums if not sum.ideal and sum.name != 'shown_slots' %}
        {% do columns.update({ranking_metrics._mask_column(sum) if sum.unrolled else sum.column: ranking_metrics._aggregate(plan, sum, 'rank')}) %}
    {% endfor %}
    {% do return(columns) %}
{% endmacro %}


{% macro _known_aggregates(plan) %}
    {% set columns = {'n_relevant': ranking_metrics._count_relevant(plan)} %}
    {% for sum in plan.sums if sum.ideal and not sum.unrolled %}
        {% do columns.update({sum.column: ranking_metrics._aggregate(plan, sum, 'ideal_rank')}) %}
    {% endfor %}
    {% do return(columns) %}
{% endmacro %}


{% macro _aggregate(plan, sum, rank) %}
    {% set counts = {'relevant': plan.relevant, 'gainful': 'grade > 0', 'labelled': 'grade is not null'}[sum.over]
        ~ ' and ' ~ rank ~ (' between 1 and ' ~ sum.k if sum.k else ' >= 1') %}
    {% if sum.slots %}
        {% do return('sum(' ~ sum.column ~ ')' if 'doc_id' in plan.roles else 'count(case when ' ~ counts ~ ' then 1 end)') %}
    {% elif sum.unrolled %}
        {% do return(plan.sql.integer.format(ranking_metrics._rank_mask(plan, rank, counts))) %}
    {% endif %}
    {% set term = sum.term.format(rank=rank, grade='grade', relevant_so_far='relevant_so_far') %}
    {% do return((sum.aggregate or 'sum') ~ '(case when ' ~ counts ~ ' then ' ~ term ~ ' end)') %}
{% endmacro %}
