with products as (
    select unnest([
        'backpack', 'base layer', 'beanie', 'bike helmet', 'bivy', 'camp chair', 'camp stove', 'climbing shoes',
        'cooler', 'daypack', 'down vest', 'dry bag', 'duffel', 'fleece', 'gaiters', 'gloves', 'hammock', 'harness',
        'headlamp', 'hiking boots', 'hiking socks', 'lantern', 'life vest', 'pannier', 'parka', 'poncho', 'rain jacket',
        'sandals', 'ski goggles', 'sleeping bag', 'sleeping pad', 'snowshoes', 'sun hat', 'sunglasses', 'tarp', 'tent',
        'trail shoes', 'trekking poles', 'water bottle', 'wetsuit'
    ]) as product
),

phrasings as (
    select unnest([
        '{}', '{} sale', '{} for travel', '{} under 100', 'best {}', 'black {}', 'cheap {}', 'kids {}', 'large {}',
        'lightweight {}', 'packable {}', 'recycled {}', 'small {}', 'used {}', 'winter {}'
    ]) as phrasing
),

texts as (
    select
        format(phrasings.phrasing, products.product) as query_text,
        products.product,
        phrasings.phrasing = '{}' as is_short
    from products
    cross join phrasings
    union all
    -- Pasted from a web page. It must stay text wherever it is shown.
    select
        '<b>tent</b> & "tarp"' as query_text,
        'tent' as product,
        true as is_short
)

select
    query_text,
    product,
    row_number() over (order by is_short desc, {{ draw('popularity', 'query_text') }} asc) as popularity
from texts
