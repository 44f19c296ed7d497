with shown as (
    select
        search_id,
        searched_at,
        user_id,
        query_text,
        unnest(skus) as sku,
        generate_subscripts(skus, 1) as slot
    from {{ ref('app_searches') }}
),

-- Shoppers click what is good and near the top.
clicks as (
    select
        shown.*,
        {{ draw('app delay', 'shown.search_id, shown.sku') }} as delay,
        {{ draw('app purchase', 'shown.search_id, shown.sku') }} < 0.2 as is_bought
    from shown
    inner join {{ ref('candidates') }} as candidates on shown.query_text = candidates.query_text and shown.sku = candidates.sku
    where {{ draw('app click', 'shown.search_id, shown.sku') }} < (0.03 + 0.15 * candidates.true_grade) / shown.slot
)

-- One click in twenty is logged twice.
select
    clicks.search_id,
    clicks.user_id,
    clicks.sku,
    'click' as event_name,
    clicks.searched_at + to_seconds(floor(60 * clicks.delay)) as occurred_at,
    null as price
from clicks
inner join generate_series(1, 2) as copies (n) on copies.n = 1 or clicks.delay < 0.05
union all
-- A purchase names no search, and comes up to 30 hours later.
select
    null as search_id,
    user_id,
    sku,
    'purchase' as event_name,
    searched_at + to_minutes(cast(2 + 1800 * delay as integer)) as occurred_at,
    10 + floor(90 * {{ draw('price', 'sku') }}) as price
from clicks
where is_bought
