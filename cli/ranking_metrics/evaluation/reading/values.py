"""From text to numbers, dates and ids. Each function refuses a bad cell, then returns SQL."""

from ranking_metrics.errors import shown
from ranking_metrics.evaluation.reading.sheet import Sheet
from ranking_metrics.sql import literal

FLAGS = dict.fromkeys(["true", "t", "yes", "y"], 1.0) | dict.fromkeys(
    ["false", "f", "no", "n"], 0.0
)
MARKS = {"point": (".", ","), "comma": (",", ".")}  # for decimals, and between thousands
OTHER_GROUP_MARKS = " '\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}\N{RIGHT SINGLE QUOTATION MARK}"
MINUS = "\N{MINUS SIGN}"


def _is_number(column: str, decimal: str) -> str:
    mark, group = MARKS[decimal]
    whole = rf"(\d+|[1-9]\d{{0,2}}([{group}{OTHER_GROUP_MARKS}]\d{{3}})+)"
    pattern = rf"(?i)[-+{MINUS}]?(({whole}([{mark}]\d*)?|[{mark}]\d+)(e[-+]?\d+)?|inf|infinity)"
    return f"regexp_full_match({column}, {literal(pattern)})"


def _is_one_of(column: str, words: dict[str, float]) -> str:
    return f"(lower({column}) in ({', '.join(map(literal, words))}))"


def holds_numbers(sheet: Sheet, column: str) -> bool:
    """Whether most of the filled cells are numbers or flags, so that the rest are mistakes."""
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
    plain = f"translate({column}, {literal(mark + MINUS + group + OTHER_GROUP_MARKS)}, '.-')"
    if not words:
        return f"cast({plain} as double)"
    cases = " ".join(f"when {literal(word)} then {value}" for word, value in words.items())
    return f"case lower({column}) {cases} else cast({plain} as double) end"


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


def date(sheet: Sheet, column: str, name: str, option: str) -> str:
    """Only dates that start with the year: 01/02/2024 is two different days."""
    day = rf"try_cast(regexp_extract({column}, '^(\d{{4}}[-/]\d\d?[-/]\d\d?)([ T]|$)', 1) as date)"
    sheet.refuse(
        f"{column} is not null and {day} is null",
        column,
        lambda cell: (
            f"{name} is {shown(cell)}, but must be a date such as 2024-01-31. Give its format, as "
            f"""in {option}="query_date=strptime(<column>, '%d/%m/%Y')", """
            f"or leave dates out with {option}='query_date='."
        ),
    )
    return day


def id_text(sheet: Sheet, column: str, name: str) -> str:
    sheet.refuse(
        rf"regexp_full_match({column}, '\d([.,]\d+)?E\+\d\d+|#(N/A|REF!|VALUE!|NAME\?|DIV/0!)')",
        column,
        lambda cell: (
            f"{name} is {shown(cell)}, which a spreadsheet wrote in place of an id. "
            "Export the file again, with the column formatted as text."
        ),
    )
    # Ids that look the same are the same, however an accent or a space was typed.
    return f"nfc_normalize(replace({column}, chr(160), ' '))"
