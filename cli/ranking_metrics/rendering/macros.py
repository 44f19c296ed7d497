"""Macros as Python functions. A file is compiled when one of its macros is first called."""

import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, NoReturn

import jinja2

# A wheel holds the dbt package in a folder of its own. In a clone, the clone is the package.
_PYTHON_PACKAGE = Path(__file__).resolve().parents[1]
_CARRIED = _PYTHON_PACKAGE / "dbt_package"
DBT_PACKAGE = _CARRIED if _CARRIED.is_dir() else _PYTHON_PACKAGE.parents[1]


class _Returned(Exception):
    """How `return` leaves a macro, in dbt too."""


def return_from_macro(value: Any) -> NoReturn:
    raise _Returned(value)


@cache
def _environment() -> jinja2.Environment:
    return jinja2.Environment(
        loader=jinja2.FunctionLoader(lambda file: Path(file).read_text(encoding="utf-8")),
        extensions=["jinja2.ext.do", "jinja2.ext.loopcontrols"],
        # Compiling takes longer than scoring a small file. Jinja keeps the result in a private
        # temporary folder, and checks it against the source.
        bytecode_cache=jinja2.FileSystemBytecodeCache(pattern="ranking_metrics_%s"),
        cache_size=0,
    )


def render(file: Path, names: dict[str, Any]) -> str:
    return _environment().get_template(str(file)).render(names)


class Macros:
    """The macros under a folder, as attributes. They see `names` as it is when they are called."""

    def __init__(self, folder: Path, names: dict[str, Any]) -> None:
        self.__names = names
        names.update(_environment().globals)
        self.__files = {
            name: file
            for file in folder.rglob("*.sql")
            for name in re.findall(r"{%-?\s*macro\s+(\w+)", file.read_text(encoding="utf-8"))
        }

    def __dir__(self) -> list[str]:
        return list(self.__files)

    def __getattr__(self, name: str) -> Callable[..., Any]:
        if name not in self.__files:
            raise AttributeError(name)
        # A template's module would hide the macros whose names start with an underscore.
        template = _environment().get_template(str(self.__files[name]))
        context = template.new_context(self.__names, shared=True)
        list(template.root_render_func(context))
        vars(self).update({each: _returning(macro) for each, macro in context.vars.items()})
        return vars(self)[name]  # type: ignore[no-any-return]


def _returning(macro: Callable[..., Any]) -> Callable[..., Any]:
    def call(*arguments: Any, **keywords: Any) -> Any:
        try:
            return macro(*arguments, **keywords)
        except _Returned as returned:
            return returned.args[0]

    return call
