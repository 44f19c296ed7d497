"""dbt expects one command in a process. These spare it work that it would repeat in each."""

from collections.abc import Callable
from functools import cache
from typing import Any

from dbt.clients import jinja_static
from dbt.context.docs import generate_runtime_docs_context
from dbt.parser import manifest
from dbt_common.behavior_flags import BehaviorFlagRendered
from dbt_common.clients.jinja import MacroFuzzEnvironment
from dbt_common.tests import enable_test_caching


def take_shortcuts() -> None:
    """None of them changes what dbt renders or sends."""
    # dbt's switch for its own test suite: each macro file is split and parsed once.
    enable_test_caching()
    for method in ("parse", "compile"):
        setattr(MacroFuzzEnvironment, method, _once_for_each_text(method))
    # To find a macro's calls, dbt makes a Jinja environment that is the same each time.
    vars(jinja_static)["get_environment"] = cache(vars(jinja_static)["get_environment"])
    # It also makes a context for the description of each macro, and few have one.
    vars(manifest)["generate_runtime_docs_context"] = _docs_context
    # dbt walks the call stack to name the source of each behaviour flag in a warning. With the test
    # libraries loaded, that takes longer than a run.
    BehaviorFlagRendered._default_source = staticmethod(lambda: "dbt")  # type: ignore[method-assign]


def _once_for_each_text(method: str) -> Callable[..., Any]:
    original, results = getattr(MacroFuzzEnvironment, method), {}

    def remembered(environment: MacroFuzzEnvironment, text: str) -> Any:
        # The class says whether the text renders to a string or to a Python value.
        key = type(environment), text
        if key not in results:
            results[key] = original(environment, text)
        return results[key]

    return remembered


def _docs_context(config: Any, target: Any, *more: Any) -> dict[str, Any]:
    if target.resource_type == "macro" and not target.patch_path:
        return {}
    return generate_runtime_docs_context(config, target, *more)
