"""Files whose columns are known by their places: those of TREC, MS MARCO and ColBERT."""

import dataclasses
import re
from collections.abc import Iterator

from ranking_metrics.errors import InputError, counted, shown
from ranking_metrics.evaluation.reading.formats.copies import Text
from ranking_metrics.evaluation.reading.formats.records import (
    Records,
    columns,
    place_among,
    read_direct,
    read_rewritten,
)
from ranking_metrics.evaluation.reading.inputs import Input, Job
from ranking_metrics.evaluation.reading.sheet import HEAD, NOT_ASCII, Sheet
from ranking_metrics.sql import literal

FIELD = re.compile(r"[^ \t\v\f\xa0\n]+")
NUMBER = re.compile(r"[-+]?[\d.]*\d([eE][-+]?\d+)?")
TREC_RUN, QRELS = "TREC run", "TREC qrels"
RUNS = {
    TREC_RUN: ["query_id", "iteration", "doc_id", "rank", "score", "tag"],
    "MS MARCO run": ["query_id", "doc_id", "rank"],
    "ColBERT run": ["query_id", "doc_id", "rank", "score"],
    "run of scores": ["query_id", "doc_id", "score"],
}
JUDGMENTS = {
    QRELS: ["query_id", "iteration", "doc_id", "grade"],
    "qrels of three columns": ["query_id", "doc_id", "grade"],
}


def is_trec(first: str, given: Input, is_table: bool) -> bool:
    """By the first line. The second field is nearly always Q0 or 0, and else its width must do."""
    rest = r"-?\d+" if given.is_judgments else r"\d+\s+\S+\s+\S+"
    if re.fullmatch(rf"\S+\s+Q?0\s+\S+\s+{rest}", first):
        return True
    # Where tabs part three or four columns, spaces are part of an id.
    if is_table or first.count("\t") in (2, 3):
        return False
    rest = r"[-.\d]+" if given.is_judgments else r"\S+\s+[-+.\d]\S*\s+.+"
    return bool(re.fullmatch(rf"(\S+\s+){{3}}{rest}", first))


def read_trec(job: Job, text: Text, first: str, is_direct: bool) -> Sheet:
    kind = QRELS if job.given.is_judgments else TREC_RUN
    headers = (RUNS | JUDGMENTS)[kind]
    cells = columns(len(headers))
    # str.split would also part an id at a space of another script.
    split = FIELD.findall if NOT_ASCII in text.marks else str.split

    def records() -> Iterator[tuple[int, list[str]]]:
        for number, line in text.lines():
            if (fields := split(line)) and fields[0][0] != "#":
                yield number, fields

    sheet = Sheet(job.db, job.source, kind, headers, "", cells, place_among(records))
    sheet.decimal = job.given.decimal
    blanks = text.marks & {*" \t\v\f", NOT_ASCII}
    if is_direct and first and blanks in ({" "}, {"\t"}):
        doubts = [f"{cell} is null" for cell in cells]
        doubts += ["starts_with(c0, '#')"] * ("#" in text.marks)
        doubts += [f"c5 <> {literal(first.split()[-1])}"] * (kind == TREC_RUN)
        sheet.rows = read_direct(text.path, len(cells), blanks.pop(), doubts)
    else:
        sheet.rows = read_rewritten(
            job, lambda: _whole_lines(sheet, job.given, records), len(cells)
        )
    return sheet


def _whole_lines(sheet: Sheet, given: Input, records: Records) -> Iterator[tuple[int, list[str]]]:
    """trec_eval ignores what follows a run's tag.

    But the same look comes of two lines run together, or of an id with a space in it, and then the
    sixth field is not a tag of the other lines.
    """
    width, tags = len(sheet.headers), set()
    longer: dict[str, tuple[int, list[str]]] = {}  # the first such line of each tag

    def refusal(line: int, fields: list[str]) -> InputError:
        return InputError(
            f"{sheet.source}, line {line}: {shown(' '.join(fields))} has "
            f"{counted(len(fields), 'field')}, but a line of a {sheet.format} file has {width}: "
            f"{' '.join(sheet.headers)}. Mend the line, or start it with # to skip it. If the "
            f"file is a table with a header, set {given.option('format')}=csv."
        )

    for line, fields in records():
        if len(fields) == width:
            tags.add(fields[-1])
        elif len(fields) < 6 or width < 6 or "Q0" in fields[6:] or not NUMBER.fullmatch(fields[3]):
            raise refusal(line, fields)
        else:
            longer.setdefault(fields[5], (line, fields))
        yield line, fields[:width]
    for tag in longer:
        if tags and tag not in tags:
            raise refusal(*longer[tag])
    if longer:
        line, _ = min(longer.values())
        sheet.notes.append(
            f"{sheet.source}, line {line}: text after the tag is ignored, here and on any later "
            "line."
        )
    sheet.has_several_tags = sheet.format == TREC_RUN and len(tags or longer) > 1


def refuse_times(stored: Sheet, given: Input) -> None:
    """MovieLens's user, item, rating and time have the shape of qrels."""
    if stored.format == QRELS and "grade" not in given.columns:
        stored.refuse(
            "grade >= 1e8",
            "grade",
            lambda grade: (
                f"{grade:.0f} stands where qrels have the grade, but looks like a time. Map the "
                f"columns by their places, as in {given.option('columns')}="
                "query_key=1,doc_id=2,grade=3."
            ),
        )


def name_columns(sheet: Sheet, given: Input) -> Sheet:
    """Recognises a table that has no header, unless the user says which column is the query."""
    if given.is_texts or given.columns.keys() & {"query_id", "query_key"}:
        return dataclasses.replace(sheet, format=f"{sheet.format} and no header")
    layouts = JUDGMENTS if given.is_judgments else RUNS
    head = dataclasses.replace(sheet, rows=f"(from {sheet.rows} limit {HEAD})")
    if kind := _layout(head, given) or _layout(sheet, given):
        return dataclasses.replace(sheet, format=kind, headers=layouts[kind])
    known = "; ".join(f"{kind}: {' '.join(names)}" for kind, names in layouts.items())
    example = "query_key=1,doc_id=2,grade=3" if given.is_judgments else "query_id=1,doc_id=2,rank=3"
    raise InputError(
        f"{sheet.source} has no header, and with {counted(len(sheet.headers), 'column')} on its "
        "first line it is in no known layout "
        f"of {'judgments' if given.is_judgments else 'results'} ({known}). Add a header, or map "
        f"the columns by their places, as in {given.option('columns')}={example}."
    )


def _layout(sheet: Sheet, given: Input) -> str | None:
    width = len(sheet.headers)
    query, second, third = [*sheet.cells, "null", "null"][:3]
    has_iteration = sheet.one(f"bool_and({second} in ('0', 'Q0'))") == (True,) and width > 3
    if given.is_judgments:
        if width == 4 and (has_iteration or sheet.delimiter == "\t"):
            return QRELS
        return "qrels of three columns" if width == 3 else None
    if has_iteration or width not in (3, 4):
        return TREC_RUN if has_iteration and width == 6 else None

    # Whole numbers may also be scores or grades. Ranks start at 0 or 1 and do not repeat, and
    # numbers that fall to there in every list are more likely scores.
    ((are_whole, are_ranks),) = sheet.db.execute(
        f"""
        select bool_and(are_whole), bool_and(are_ranks) and bool_and(falls) is not true from (
            select
                case when count(*) > 1
                    then list(number order by _row) = list(number order by number desc)
                end as falls,
                bool_and(regexp_full_match(cell, '-?\\d+([.,]0+)?')) as are_whole,
                min(number) in (0, 1) and count(distinct cell) = count(*) as are_ranks
            from (
                select _row, {query} as query, {third} as cell, try_cast(cell as int) as number
                from {sheet.rows}
            )
            group by query
        )
        """
    ).fetchall()
    if are_whole and are_ranks:
        return "MS MARCO run" if width == 3 else "ColBERT run"
    return "run of scores" if width == 3 and not are_whole else None
