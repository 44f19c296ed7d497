"""Generated logs, as selects that give the same rows on DuckDB and Postgres."""

PRIME = 2147483647
DEPTH = 20
CATALOGUE = 100  # The documents that one key can be shown, of which JUDGED have a label.
JUDGED = 30


def draw(number: str, salt: int, below: int) -> str:
    """A pseudo-random whole number from 0, fixed by `number` and `salt`."""
    mixed = f"((({number}) * 1103515245 + {salt} * 715827883::bigint) % {PRIME})"
    return f"(({mixed} * {mixed} % {PRIME}) % {below})"


def numbers(count: int) -> str:
    return f"generate_series(0::bigint, {count - 1}) as numbers (n)"


def clicks(n_lists: int, depth: int = DEPTH) -> str:
    """A label on each row: one result in seven is relevant."""
    return f"""
        select
            (n - n % {depth})::bigint / {depth} as list,
            (n % {depth} + 1)::integer as rank,
            {draw("n", 1, 7)} = 0 as is_relevant,
            n
        from {numbers(n_lists * depth)}
    """


def plain(n_lists: int, depth: int = DEPTH, more: str = "") -> str:
    return f"""
        select list::bigint as query_id, rank, is_relevant {more}
        from ({clicks(n_lists, depth)}) as clicks
    """


def with_documents(n_lists: int, depth: int = DEPTH) -> str:
    return plain(n_lists, depth, f", {draw('list::bigint', 2, 100000)} + rank * 7 as doc_id")


def with_repeats(n_lists: int, depth: int = DEPTH) -> str:
    """Documents drawn from five times the depth, so that most lists show one twice."""
    first, offset = draw("list::bigint", 2, 100000), draw("n", 14, 5 * depth)
    return plain(n_lists, depth, f", {first} + {offset} as doc_id")


def by_score(documents: str) -> str:
    """Scores in place of the ranks, which are distinct in a list, and in no order."""
    return f"""
        select query_id, doc_id, is_relevant, (rank * 7919 + query_id) % 10007 / 8::float8 as score
        from ({documents}) as log
    """


def shown_for_keys(n_lists: int, key: str, more: str = "") -> str:
    """Lists whose labels are in `judgments`. `key` is SQL over query_id."""
    step = f"(3 + 4 * {draw('query_id', 4, 3)})"  # Coprime to CATALOGUE, so no document repeats.
    return f"""
        select
            query_id,
            rank,
            {key} as query_key,
            {key} * {CATALOGUE} + ({draw("query_id", 3, CATALOGUE)} + rank * {step}) % {CATALOGUE}
                as doc_id
            {more}
        from ({plain(n_lists)}) as log
    """


def judgments(n_keys: int, judged: int = JUDGED) -> str:
    """Grades from 0 to 3, half of them 0."""
    key = f"((n - n % {judged}) / {judged})::bigint"
    return f"""
        select
            {key} as query_key,
            {key} * {CATALOGUE} + n % {judged} * {CATALOGUE // judged} as doc_id,
            greatest({draw("n", 5, 6)} - 2, 0)::integer as grade
        from {numbers(n_keys * judged)}
    """


def searches(n_lists: int, n_keys: int, n_days: int) -> str:
    """What the models read: days in order, two rankers, two segments and skewed traffic."""
    key = f"({draw('query_id', 6, n_keys)} % ({draw('query_id', 7, n_keys)} + 1))"
    return shown_for_keys(
        n_lists,
        key,
        f""",
            date '2024-01-01' + floor(query_id * {n_days} / {n_lists})::integer as query_date,
            case {draw("query_id", 8, 2)} when 0 then 'old' else 'new' end as ranker,
            case {draw("query_id", 9, 3)} when 0 then 'desktop' else 'phone' end as device,
            case {draw("query_id", 10, 4)} when 0 then 'de' when 1 then 'fr' else 'en' end as locale
        """,
    )
