"""From text to numbers, dates and ids.

`plain` gives SQL for cells as programs write them. The others look at the cells first, to refuse a
bad one or to learn how they are spelled, and then give SQL.
"""

from ranking_metrics.errors import shown
from ranking_metrics.evaluation.reading.sheet import NOT_ASCII, Sheet
from ranking_metrics.sql import literal

FLAGS = dict.fromkeys(["true", "t", "yes", "y"], 1.0) | dict.fromkeys(
    ["false", "f", "no", "n"], 0.0
)
MARKS = {"point": (".", ","), "comma": (",", ".")}  # for decimals, and between thousands
OTHER_GROUP_MARKS = " '\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}\N{RIGHT SINGLE QUOTATION MARK}"
MINUS = "\N{MINUS SIGN}"
# With a space for any punctuation. A year of two digits comes first only to show what is unclear.
DAYS = ["%Y %m %d", "%Y%m%d", "%d %m %Y", "%m %d %Y", "%d %m %y", "%m %d %y", "%y %m %d"]
DAYS += ["%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y", "%d %b %y"]


def plain(sheet: Sheet, column: str, kind: str, grades: dict[str, float]) -> tuple[str, list[str]]:
    """SQL for the value, and the conditions under which it is in doubt. It may fail, or be NaN."""
    if kind == "id":
        doubts = [f"suffix({column}, '.0')"]
        doubts += [f"contains({column}, '+')"] * sheet.may_hold("+")
        doubts += [f"starts_with({column}, '#')"] * sheet.may_hold("#")
        doubts[1:] = [f"({doubt} and {_is_spoilt(column)})" for doubt in doubts[1:]]
        is_ascii = column in sheet.numbers or not sheet.may_hold(NOT_ASCII)
        return column if is_ascii else _composed(column), doubts
    if kind == "date":
        return _iso_day(column), [f"({column} is not null and {_iso_day(column)} is null)"]
    # A label goes by its text: in single precision, 0.7 would fall short of min_grade=0.7.
    if column in sheet.numbers and kind == "number":
        return f"cast({sheet.numbers[column]} as double)", []
    # DuckDB would take 1_0 and +-1 for numbers.
    unsure = [text for text in ("_", "+-") if sheet.may_hold(text[0])]
    unsure += ["."] * (sheet.decimal == "comma" or (sheet.delimiter == ";" and not sheet.decimal))
    words = (grades or FLAGS) if kind == "label" else None
    return _cast(column, column, words), [f"contains({column}, '{text}')" for text in unsure]


def _cast(column: str, digits: str, words: dict[str, float] | None) -> str:
    if not words:
        return f"cast({digits} as double)"
    cases = " ".join(f"when {literal(word)} then {value}" for word, value in words.items())
    return f"case lower({column}) {cases} else cast({digits} as double) end"


def _are_plain_numbers(sheet: Sheet, column: str) -> bool:
    """One quick pass, which can spare several slow ones."""
    value, doubts = plain(sheet, column, "number", {})
    odd = " or ".join([f"coalesce(isnan(try_{value}), {column} is not null)", *doubts])
    return sheet.one(f"bool_or({odd})") != (True,)


def _is_number(column: str, decimal: str) -> str:
    mark, group = MARKS[decimal]
    whole = rf"(\d+|[1-9]\d{{0,2}}([{group}{OTHER_GROUP_MARKS}]\d{{3}})+)"
    pattern = rf"(?i)[-+{MINUS}]?(({whole}([{mark}]\d*)?|[{mark}]\d+)(e[-+]?\d+)?|inf|infinity)"
    return f"regexp_full_match({column}, {literal(pattern)})"


def _is_one_of(column: str, words: dict[str, float]) -> str:
    return f"(lower({column}) in ({', '.join(map(literal, words))}))"


def holds_numbers(sheet: Sheet, column: str) -> bool:
    """Whether most of the filled cells are numbers or flags, so that the rest are mistakes."""
    if _are_plain_numbers(sheet, column):
        return True
    fits = f"{_is_number(column, 'point')} or {_is_number(column, 'comma')}"
    fits += f" or {_is_one_of(column, FLAGS)}"
    n_fitting, n_filled = sheet.one(f"count(*) filter ({fits}), count({column})")
    return bool(2 * n_fitting >= n_filled)


def label(sheet: Sheet, column: str, name: str, option: str, grades: dict[str, float]) -> str:
    """A number, or a word of `grades`. Only without those is F false: it may stand for Fair."""
    words = grades or FLAGS
    is_word = rf"regexp_matches({column}, '^\pL') and not {_is_one_of(column, words)}"
    sheet.refuse(
        f"{is_word} and not {_is_number(column, 'point')}",
        f"[{column}] || (select list_sort(list(distinct {column}))[:8] from {sheet.rows} "
        f"where {is_word})",
        lambda cells: (
            f"{name} is {shown(cells[0])}, which has no grade. Leave the cell empty if it has no "
            "label, or give each word its grade, as in "
            f"--grades={shown(','.join(f'{word}=<grade>' for word in cells[1:]))}."
        ),
    )
    return number(sheet, column, name, option, words)


def number(
    sheet: Sheet, column: str, name: str, option: str, words: dict[str, float] | None = None
) -> str:
    """`option` is --decimal for this file. `words`, in lower case, stand for numbers."""
    if _are_plain_numbers(sheet, column):
        return _cast(column, column if words else sheet.numbers.get(column, column), words)
    decimal = sheet.decimal or _decimal_mark(sheet, column, name, option)
    sheet.refuse(
        f"not {_is_number(column, decimal)}"
        + (f" and not {_is_one_of(column, words)}" if words else ""),
        column,
        lambda cell: (
            f"{name} is {shown(cell)}, but must be a number with a decimal {decimal}. "
            "Mend the cell, or leave it empty if it has no value."
        ),
    )
    mark, group = MARKS[decimal]
    # translate() drops the characters that have no counterpart.
    digits = f"translate({column}, {literal(mark + MINUS + group + OTHER_GROUP_MARKS)}, '.-')"
    return _cast(column, digits, words)


def _decimal_mark(sheet: Sheet, column: str, name: str, option: str) -> str:
    """The mark that the column's own cells prove: 0,5 does, and 1,234 does not."""
    point, comma = _is_number(column, "point"), _is_number(column, "comma")
    n_point, n_comma = sheet.one(
        f"count(*) filter ({point} and not {comma}), count(*) filter ({comma} and not {point})"
    )
    if not n_point and not n_comma:
        # Spreadsheets write semicolons where a point stands between thousands.
        doubtful = "[,.]" if sheet.delimiter == ";" else ","
        sheet.refuse(
            f"{point} and regexp_matches({column}, '{doubtful}')",
            column,
            lambda cell: (
                f"{name} is {shown(cell)}, which may have decimals or thousands. "
                f"Name the decimal mark: {option}=point or {option}=comma."
            ),
        )
    return "comma" if n_comma > n_point else "point"


def _iso_day(column: str) -> str:
    return rf"try_cast(regexp_extract({column}, '^(\d{{4}}[-/]\d\d?[-/]\d\d?)([ T]|$)', 1) as date)"


def date(sheet: Sheet, column: str, name: str, option: str) -> str:
    """In the spelling that fits every cell. 01/02/2024 alone is two different days."""
    timeless = rf"regexp_replace({column}, '[ T,]+\d\d?:\d\d.*', '')"
    text = f"regexp_replace({timeless}, '[-/., ]+', ' ', 'g')"
    # %Y takes a year of any length.
    has_year = rf"regexp_matches({column}, '\d{{4}}')"
    days = [_iso_day(column)] + [
        f"if({has_year if '%Y' in form else 'true'}, try_strptime({text}, '{form}')::date, null)"
        for form in DAYS
    ]
    n_filled, *counts = sheet.one(", ".join(f"count({each})" for each in [column, *days]))
    best, *others = [day for day, n in zip(days, counts, strict=True) if n == max(counts)]
    fix = (
        f"""Give its format, as in {option}="query_date=strptime(<column>, '%d/%m/%Y')", """
        f"or leave dates out with {option}='query_date='."
    )
    if max(counts) < n_filled:
        sheet.refuse(
            f"{column} is not null and {best} is null",
            column,
            lambda cell: f"{name} is {shown(cell)}, but must be a date such as 2024-01-31. {fix}",
        )
    for other in others:
        sheet.refuse(
            f"{best} <> {other}",
            column,
            lambda cell: f"{name} is {shown(cell)}, which may be one of two days. {fix}",
        )
    return best


def id_text(sheet: Sheet, column: str, name: str) -> str:
    sheet.refuse(
        _is_spoilt(column),
        column,
        lambda cell: (
            f"{name} is {shown(cell)}, which a spreadsheet wrote in place of an id, or a float too "
            "long to hold one. Export the data again, with the column as text."
        ),
    )
    return plain_id(column)


def _is_spoilt(column: str) -> str:
    pattern = r"\d([.,]\d+)?[Ee]\+\d\d+|#(N/A|REF!|VALUE!|NAME\?|DIV/0!)"
    return f"regexp_full_match({column}, '{pattern}')"


def plain_id(column: str) -> str:
    """pandas writes the id 7 as 7.0 once its column has a gap."""
    return _composed(rf"regexp_replace({column}, '^(-?\d+)\.0$', '\1')")


def _composed(column: str) -> str:
    """Ids that look the same are the same, however an accent or a space was typed."""
    return f"nfc_normalize(replace({column}, chr(160), ' '))"
