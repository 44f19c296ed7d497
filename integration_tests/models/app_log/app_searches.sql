with draws as (
    select
        numbers.search_id,
        timestamp '2025-10-17' + to_seconds(numbers.search_id * 400) as searched_at,
        floor(600 * {{ draw('app user', 'numbers.search_id') }}) as user_number,
        1 + floor(40 * {{ draw('app query', 'numbers.search_id') }}) as popularity,
        {{ draw('app filters', 'numbers.search_id') }} < 0.05 as is_filtered_to_nothing
    from range(3000) as numbers (search_id)
),

assigned as (
    select
        draws.*,
        'user-' || cast(draws.user_number as integer) as user_id,
        case when mod(draws.user_number, 2) = 0 then 'classic' else 'personal' end as ranker
    from draws
),

ordered as (
    select
        assigned.search_id,
        list(
            candidates.sku
            order by
                case when assigned.ranker = 'personal' then 0.3 else 0.1 end * candidates.true_grade
                + {{ draw('app order', 'assigned.search_id, candidates.sku') }} desc
        ) as skus
    from assigned
    inner join {{ ref('candidates') }} as candidates on assigned.popularity = candidates.popularity
    group by assigned.search_id
)

select
    assigned.search_id,
    assigned.searched_at,
    assigned.user_id,
    queries.query_text,
    assigned.ranker,
    list_slice(ordered.skus, 1, case when assigned.is_filtered_to_nothing then 0 else 10 end) as skus
from assigned
inner join ordered on assigned.search_id = ordered.search_id
inner join {{ ref('queries') }} as queries on assigned.popularity = queries.popularity
