select
    query_text,
    sku,
    title,
    true_grade as grade
from {{ ref('candidates') }}
where
    {{ draw('judged', 'query_text, sku') }} < case when is_new then 0.25 else 0.96 end
    -- One rare query in twenty has no judgments at all.
    and (popularity <= 100 or mod(popularity, 20) > 0)
