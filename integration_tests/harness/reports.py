"""The data that a report carries, for tests that need no browser."""

import base64
import gzip
import json
import re
from pathlib import Path
from typing import Any


def report_contents(page: Path) -> dict[str, Any]:
    """Each of its `tables` is a list of rows."""
    # Gzip's first bytes are H4sI in base64.
    (packed,) = re.findall(r">\s*(H4sI[\w+/=]+)\s*<", page.read_text(encoding="utf-8"))
    contents: dict[str, Any] = json.loads(gzip.decompress(base64.b64decode(packed)))
    for name, table in contents["tables"].items():
        rows = [dict(zip(table["columns"], row, strict=True)) for row in table["rows"]]
        contents["tables"][name] = rows
    return contents
