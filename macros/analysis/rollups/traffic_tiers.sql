{#
    From rm_stored to rm_tiered_rows. A key's traffic is the weight of its lists, over all rankers.
    Its tier is the third of all traffic in which it starts, busiest first. Keys of equal traffic start together,
    so if all keys are equal there are no tiers. The rarest keys are the tail wherever they start: in a real log, those asked once
    often hold more than a third of the traffic. Rounding keeps the order of additions from splitting equals.
#}
{% macro _tier_ctes() %}
{% call ranking_metrics._cte('rm_key_traffic', 'A query key, with its traffic.') %}
    select
        query_key,
        floor(coalesce(sum(weight), 0) * 1000000 + 0.5) as traffic
    from rm_stored
    group by query_key
{% endcall %},

{% call ranking_metrics._cte('rm_traffic_levels', 'An amount of traffic that some keys have, and the traffic of all busier keys.') %}
    select
        traffic,
        sum(traffic) as level_traffic,
        count(*) over () as n_levels,
        sum(sum(traffic)) over () as all_traffic,
        sum(sum(traffic)) over (order by traffic desc rows between unbounded preceding and current row) - sum(traffic) as busier_traffic
    from rm_key_traffic
    group by traffic
{% endcall %},

{% call ranking_metrics._cte('rm_key_tiers', 'A query key, with its tier.') %}
    select
        key_traffic.query_key,
        case
            when levels.busier_traffic > 0 and levels.busier_traffic + levels.level_traffic >= levels.all_traffic then 'tail'
            when 3 * levels.busier_traffic < levels.all_traffic then 'head'
            when 3 * levels.busier_traffic < 2 * levels.all_traffic then 'torso'
            else 'tail'
        end as tier
    from rm_key_traffic as key_traffic
    inner join rm_traffic_levels as levels on key_traffic.traffic = levels.traffic
    where levels.n_levels > 1
{% endcall %},

{% call ranking_metrics._cte('rm_tiered_rows', "A list, with its key's tier.", 'rescanned') %}
    select
        stored.*,
        tiers.tier as _tier
    from rm_stored as stored
    left join rm_key_tiers as tiers on {{ ranking_metrics._on('stored', 'tiers', ['query_key'], ['query_key']) }}
{% endcall %}
{% endmacro %}
