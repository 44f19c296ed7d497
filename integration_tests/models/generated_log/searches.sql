with calendar as (
    select
        numbers.day_number,
        date '2025-09-01' + cast(numbers.day_number as integer) as search_date
    from range(60) as numbers (day_number)
),

volumes as (
    select
        day_number,
        search_date,
        case
            when search_date = date '2025-10-15' then 150 -- Logging was down for most of this day.
            when isodow(search_date) >= 6 then 1100
            else 850
        end + floor(100 * {{ draw('volume', 'day_number') }}) as n_searches
    from calendar
),

ids as (
    select
        search_date,
        unnest(range(cast(n_searches as integer))) + 10000 * (day_number + 1) as search_id
    from volumes
),

draws as (
    select
        search_id,
        search_date + to_seconds(floor(86400 * {{ draw('time', 'search_id') }})) as searched_at,
        -- Zipf's law: a query's traffic is about proportional to 1 / (popularity + 3).
        floor(4 * pow(605 / 4, {{ draw('query', 'search_id') }})) - 3 as popularity,
        {{ draw('ranker', 'search_id') }} as for_ranker,
        {{ draw('device', 'search_id') }} as for_device,
        -- The planted shift: for two days, a campaign brings most searches from Australia.
        case
            when search_date in ('2025-10-24', '2025-10-25') and {{ draw('campaign', 'search_id') }} < 0.7 then 1
            else {{ draw('locale', 'search_id') }}
        end as for_locale,
        {{ draw('filters', 'search_id') }} as for_filters
    from ids
)

select
    draws.search_id,
    draws.searched_at,
    queries.query_text,
    case when draws.for_ranker < 0.4 then 'bm25' when draws.for_ranker < 0.7 then 'hybrid' else 'neural' end as ranker,
    case when draws.for_device < 0.55 then 'desktop' when draws.for_device < 0.85 then 'mobile' else 'tablet' end as device,
    case when draws.for_locale < 0.6 then 'en-US' when draws.for_locale < 0.85 then 'en-GB' else 'en-AU' end as locale, -- noqa: RF04
    -- The Australian store has little in stock.
    draws.for_filters < case when draws.for_locale < 0.85 then 0.02 else 0.35 end as is_filtered_to_nothing
from draws
inner join {{ ref('queries') }} as queries on draws.popularity = queries.popularity
