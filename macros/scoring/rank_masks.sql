{#
    The fast path of engines whose dialect has `rank_masks`. A set of ranks is held in 64 bits, one for each rank,
    so that a plain group by does what otherwise takes a sort or a count(distinct).
#}

{% macro _fits_mask(plan, k) %}
    {% do return(plan.sql.rank_masks is not none and k is not none and k <= 60) %}
{% endmacro %}


{% macro _rank_mask(plan, rank, condition=none) %}
    {% set bit = plan.sql.rank_masks.bit.format(rank) %}
    {% do return('bit_or(' ~ ('case when ' ~ condition ~ ' then ' ~ bit ~ ' end' if condition else bit) ~ ')') %}
{% endmacro %}


{# For each sum called `name`, an aggregate that counts the distinct ranks from 1 to its k. #}
{% macro _slot_counts(plan, name, rank) %}
    {% set counts = {} %}
    {% for sum in plan.sums if sum.name == name %}
        {% set in_top = rank ~ ' between 1 and ' ~ sum.k %}
        {% do counts.update({
            sum.column: 'coalesce(' ~ plan.sql.rank_masks.count.format(ranking_metrics._rank_mask(plan, rank, in_top)) ~ ', 0)'
                if ranking_metrics._fits_mask(plan, sum.k) else 'count(distinct case when ' ~ in_top ~ ' then ' ~ rank ~ ' end)'
        }) %}
    {% endfor %}
    {% do return(counts) %}
{% endmacro %}


{# The ranks of the hits settle a sum over relevant_so_far, and with labels of 0 and 1, R settles the ideal order. Neither then needs a sort. #}
{% macro _can_unroll(plan, sum, k) %}
    {% do return(ranking_metrics._fits_mask(plan, k) and ('is_relevant' in plan.roles if sum.ideal else sum.windows == ['relevant_so_far'])) %}
{% endmacro %}


{% macro _mask_column(sum) %}
    {% do return('hit_ranks_to_' ~ sum.k) %}
{% endmacro %}


{# The sum's own term, written out for each rank to k. `read` is the template that reads the mask and n_relevant. #}
{% macro _unrolled_sum(plan, sum, read) %}
    {% set mask = read.format(ranking_metrics._mask_column(sum)) %}
    {% set terms = [] %}
    {% for rank in range(1, sum.k + 1) %}
        {% set is_hit = read.format('n_relevant') ~ ' >= ' ~ rank if sum.ideal else '(' ~ mask ~ ' & ' ~ 2 ** rank ~ ') <> 0' %}
        {% set so_far = plan.sql.rank_masks.count.format(mask ~ ' & ' ~ (2 ** (rank + 1) - 1)) %}
        {% do terms.append('case when ' ~ is_hit ~ ' then ' ~ sum.term.format(rank=rank, grade=1, relevant_so_far=so_far) ~ ' else 0 end') %}
    {% endfor %}
    {% do return(terms | join('\n            + ')) %}
{% endmacro %}
