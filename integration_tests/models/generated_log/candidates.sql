with draws as (
    select
        queries.query_text,
        queries.popularity,
        queries.product,
        slots.slot,
        'sku-' || (10000 + mod((queries.popularity * 20 + slots.slot) * 7919, 90000)) as sku,
        {{ draw('grade', 'queries.query_text, slots.slot') }} as quality,
        slots.slot > 16 as is_new
    from {{ ref('queries') }} as queries
    cross join generate_series(1, 20) as slots (slot)
)

select
    query_text,
    popularity,
    sku,
    -- A poor match is only an accessory.
    concat_ws(
        ' ',
        list_extract(['Alder', 'Basalt', 'Cirrus', 'Dune', 'Fjell'], 1 + mod(slot, 5)),
        list_extract(['Lite', 'Pro', 'Ridge', 'Tour'], 1 + mod(slot, 4)),
        product,
        case when quality <= 0.62 then list_extract(['care kit', 'sticker', 'storage sack'], 1 + mod(slot, 3)) end
    ) as title,
    case
        when quality > 0.92 then 3
        when quality > 0.8 then 2
        when quality > 0.62 then 1
        else 0
    end as true_grade,
    is_new
from draws
