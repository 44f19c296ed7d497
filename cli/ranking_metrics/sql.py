"""Puts text into SQL so that it stays text."""


def literal(text: object) -> str:
    return "'" + str(text).replace("'", "''") + "'"


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def trimmed(expression: str) -> str:
    """Without the spaces, tabs and no-break spaces around it."""
    return f"trim({expression}, {literal(' ' + chr(9) + chr(160))})"
