"""Which column, or SQL expression, plays which of the package's roles."""

from ranking_metrics.errors import InputError
from ranking_metrics.evaluation.reading.columns import headers
from ranking_metrics.evaluation.reading.columns.expressions import names_in
from ranking_metrics.evaluation.reading.formats.headerless import RUNS, TREC_RUN
from ranking_metrics.evaluation.reading.inputs import LABELS, Input
from ranking_metrics.evaluation.reading.sheet import Sheet

POSITIONS = ["rank", "score"]
RESULT_ROLES = ["query_id", *POSITIONS, *LABELS, "doc_id", "query_date", "ranker", "query_key"]
RESULT_ROLES += ["unit", "weight", "retrieved", "relevant", "doc_title"]
JUDGMENT_ROLES = ["query_key", "doc_id", "grade", "query_date", "relevant", "doc_title"]
TEXT_ROLES = ["id", "text"]


def expected_headers(given: Input, segments: dict[str, str]) -> set[str]:
    """Names by which to tell the header from a title. A number is a place, never a name."""
    mapped = [each for each in [*given.columns.values(), *segments.values()] if each]
    names = {*mapped, *(name for each in mapped for name in names_in(each))}
    return {*headers.KNOWN, *RESULT_ROLES} | {name for name in names if not name.isdecimal()}


def mapped_roles(sheet: Sheet, given: Input) -> dict[str, str]:
    """What the user mapped, with places turned into headers. An unwanted role maps to ''."""
    allowed = (
        TEXT_ROLES if given.is_texts else JUDGMENT_ROLES if given.is_judgments else RESULT_ROLES
    )
    roles, option = dict(given.columns), given.option("columns")
    for role in roles.keys() - allowed:
        raise InputError(f"Unknown role {role!r} in {option}. Allowed: {', '.join(allowed)}.")
    # Beside a header, a lone number is a constant, as in query_id=1 for a file of one query.
    if len(numbered := given.numbered_roles) > sheet.has_header:
        if "1" not in map(roles.get, numbered):
            numbered += [role for role in LABELS if roles.get(role) == "1" and len(numbered) > 1]
        for role in numbered:
            if not 1 <= int(roles[role]) <= len(sheet.headers):
                raise InputError(
                    f"{option} maps {role} to column {roles[role]}, but those of {sheet.source} "
                    f"count from 1 to {len(sheet.headers)}."
                )
            roles[role] = sheet.headers[int(roles[role]) - 1]
    return roles


def find(sheet: Sheet, given: Input, role: str, tiers: list[str]) -> str | None:
    """The header that plays a role by its name alone."""
    for tier in tiers:
        names = [name for name in tier.split() if sheet.column(name)]
        if len(names) > 1:
            raise InputError(
                f"{sheet.source}: {' and '.join(map(sheet.header, names))} could each be the "
                f"{role}. Choose one, as in "
                f"{given.option('columns')}='{role}={sheet.header(names[0])}'."
            )
        if names:
            return sheet.header(names[0])
    return None


def find_document(sheet: Sheet, given: Input) -> str | None:
    return "doc_id" if "doc_id" in sheet.headers else find(sheet, given, "doc_id", headers.DOCUMENT)


def result_roles(
    sheet: Sheet, given: Input, mapped: dict[str, str], has_judgments: bool
) -> dict[str, str]:
    """A role's own name comes before other tools' names. `weight` and `unit` must be mapped."""
    for first, second in (LABELS, POSITIONS):
        if mapped.get(first) and mapped.get(second):
            raise InputError(f"--columns maps both {first} and {second}. Map one of the two.")
    if has_judgments and any(map(mapped.get, LABELS)):
        raise InputError(
            "--columns maps a label, but --judgments supplies every label. Remove one."
        )
    if sheet.format in RUNS and not has_judgments and not any(map(mapped.get, LABELS)):
        raise InputError(
            f"{sheet.source} is a {sheet.format}, which holds no labels. Set --judgments too."
        )
    roles = {role: source for role, source in mapped.items() if source}

    def take(choices: list[tuple[str, list[str]]], hint: str | None = None) -> None:
        """The first of the roles that has a column. With a `hint`, one is needed."""
        names = list(dict(choices))
        if roles.keys() & names:
            return
        for role, tiers in choices:
            if role not in mapped and (header := find(sheet, given, role, tiers)):
                roles[role] = header
                return
        if hint is not None:
            raise _missing(sheet, given, names, hint)

    def own(*names: str) -> list[tuple[str, list[str]]]:
        return [(name, [name]) for name in names]

    take([("query_id", headers.QUERY)], hint="")
    take(
        [
            *own(*POSITIONS[:: -1 if sheet.format == TREC_RUN else 1]),
            ("rank", headers.RANK),
            ("score", headers.SCORE),
        ],
        hint=" If one cell holds all the results of a query, map it as retrieved.",
    )
    if has_judgments or "score" in roles:
        if "doc_id" not in mapped and (header := find_document(sheet, given)):
            roles["doc_id"] = header
        take([("doc_id", [])], hint="")
    else:
        take([("doc_id", headers.DOCUMENT[:2])])
    if not has_judgments:
        take(
            [*own(*LABELS), ("grade", headers.GRADE[2:])],
            hint=" If the labels are in another file, set --judgments.",
        )
    for role in ("ranker", "query_key", "query_date", "doc_title"):
        take(own(role))
    for role in ("unit", "weight"):
        if role not in mapped and sheet.column(role):
            sheet.notes.append(
                f"{sheet.source}: the column {role} is not used. --columns={role}={role} uses it."
            )
    if given.grades and "is_relevant" in roles:
        roles["grade"] = roles.pop("is_relevant")
    return roles


def judgment_roles(
    sheet: Sheet, given: Input, mapped: dict[str, str], result_key: str, has_keys: bool
) -> dict[str, str]:
    """`result_key` is the results' header for what judgments are matched by."""
    roles = {role: source for role, source in mapped.items() if source}
    own = ["query_key", "query_id"] if has_keys else ["query_id", "query_key"]
    # BEIR calls its grades "score". A file with ranks too is a run, given by mistake.
    beir = [] if sheet.column("rank") else ["score"]
    for role, names, search in [
        ("query_key", own, [*own, result_key.replace(" ", "_"), *headers.QUERY]),
        ("doc_id", ["doc_id"], None),
        ("grade", ["grade", "is_relevant"], headers.GRADE + beir),
    ]:
        if role not in roles:
            header = find(sheet, given, role, search) if search else find_document(sheet, given)
            if header is None:
                hint = " If every row is relevant, map grade=1." if role == "grade" else ""
                raise _missing(sheet, given, names, hint, role)
            roles[role] = header
    return roles


def _missing(sheet: Sheet, given: Input, names: list[str], hint: str, role: str = "") -> InputError:
    return InputError(
        f"{sheet.source} has no column {' or '.join(names)}. {sheet.describe_columns()} Map one, "
        f"as in {given.option('columns')}='{role or names[0]}=<column>'.{hint}"
    )
