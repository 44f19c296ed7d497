-- Skill is how much a ranker's score owes to true relevance. The rest is noise.
with skills as (
    select
        searches.*,
        case
            -- The planted regression.
            when ranker = 'neural' and device = 'mobile' and searched_at >= date '2025-09-22' then 0.05
            -- The planted drop, in the last two days.
            when ranker = 'hybrid' and device = 'desktop' and searched_at >= date '2025-10-29' then 0.06
            when ranker = 'neural' then 0.5
            when ranker = 'hybrid' then 0.29
            when query_text like '<%' then 0 -- Keyword search takes the tags for words.
            else 0.17
        end as skill,
        -- The planted cost of hybrid, which a guardrail catches.
        floor(
            case ranker when 'hybrid' then 125 when 'neural' then 88 else 80 end
            - 40 * ln(1 - 0.999 * {{ draw('latency', 'search_id') }})
        ) as latency_ms
    from {{ ref('searches') }} as searches
),

-- Most of the noise is a ranker's lasting opinion of a product for a query.
opinions as (
    select
        rankers.ranker,
        candidates.query_text,
        candidates.sku,
        candidates.title,
        candidates.true_grade,
        {{ draw('opinion', 'rankers.ranker, candidates.query_text, candidates.sku') }}
        -- Only hybrid gives new products a fair chance, so it shows more that are unjudged.
        - case when candidates.is_new and rankers.ranker != 'hybrid' then 0.7 else 0 end as opinion
    from {{ ref('candidates') }} as candidates
    cross join (values ('bm25'), ('hybrid'), ('neural')) as rankers (ranker)
),

placed as (
    select
        skills.search_id,
        opinions.sku,
        opinions.title,
        row_number() over (
            partition by skills.search_id
            order by
                skills.skill * opinions.true_grade + 0.7 * opinions.opinion
                + 0.6 * {{ draw('context', 'skills.search_id, opinions.sku') }} desc
        ) as slot
    from skills
    inner join opinions on skills.ranker = opinions.ranker and skills.query_text = opinions.query_text
    where not skills.is_filtered_to_nothing
)

-- The left join leaves one row, with no slot, for a search with no results.
select
    skills.search_id,
    skills.searched_at,
    skills.query_text,
    skills.ranker,
    skills.device,
    skills.locale,
    skills.latency_ms,
    placed.slot,
    placed.sku,
    placed.title
from skills
left join placed on skills.search_id = placed.search_id and placed.slot <= 10
