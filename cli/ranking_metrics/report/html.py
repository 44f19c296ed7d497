"""Puts the page's own files and its data into one HTML file."""

import base64
import gzip
import json
from importlib.resources import files
from string import Template
from typing import Any

PAGE = files(__package__) / "page"
STYLES = [
    "vendor/uPlot.min.css",
    "layout.css",
    "components.css",
    "marks.css",
    "tables.css",
    "lists.css",
]
# They share one scope. `make lint` checks that each name is defined in one of them, and used.
SCRIPTS = [
    "vendor/uPlot.iife.min.js",
    *(f"{name}.js" for name in ["dom", "format", "data", "state", "table", "marks", "chart"]),
    *sorted(f"views/{view.name}" for view in (PAGE / "views").iterdir()),
    "main.js",
]


def html(contents: dict[str, Any]) -> str:
    # As base64, nothing that a user wrote can end the element that holds it.
    packed = gzip.compress(json.dumps(contents, separators=(",", ":")).encode(), compresslevel=4)
    return Template(_read("index.html")).substitute(
        licence=_read("vendor/LICENSE"),
        styles=_read(*STYLES),
        scripts=_read(*SCRIPTS),
        contents=base64.b64encode(packed).decode(),
    )


def _read(*names: str) -> str:
    return "\n".join((PAGE / name).read_text(encoding="utf-8") for name in names)
