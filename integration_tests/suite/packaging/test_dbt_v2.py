"""dbt v2 has a Jinja of its own. Its preview cannot run models, but it can parse and compile."""

import os
import re
import shutil
import subprocess

import pytest
import yaml
from dbt_common.clients.jinja import parse
from jinja2 import nodes

from harness import REPO
from harness.needs import missing
from ranking_metrics.report.dbt_run import run_dbt

DBT_2 = REPO / ".venv-dbt2/bin/dbt"
# No usage statistics, and no look online for a newer dbt.
OFFLINE = {
    "DO_NOT_TRACK": "1",
    "DBT_SEND_ANONYMOUS_USAGE_STATS": "false",
    "DBT_DISABLE_VERSION_CHECK": "1",
}


def copy(names, origin, folder):
    folder.mkdir(parents=True, exist_ok=True)
    for name in names:
        (shutil.copytree if (origin / name).is_dir() else shutil.copy)(origin / name, folder / name)


def run_v2(project, *arguments):
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("DBT_")}
    done = subprocess.run(
        [DBT_2, *arguments, "--no-version-check"],  # The package does not yet allow v2.
        cwd=project,
        env=inherited | OFFLINE | {"RUST_BACKTRACE": "0"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout + done.stderr


def compiled_models(target):
    files = target.glob("compiled/ranking_metrics/**/models/*.sql")
    # The id of a run is new each time.
    texts = {file.stem: re.sub(r"\d+(?=.* as _run_id)", "1", file.read_text()) for file in files}
    return {name: sql.strip().splitlines() for name, sql in texts.items()}


def test_v2_compiles_the_example_to_the_same_sql(tmp_path):
    if not DBT_2.exists():
        missing("the preview of dbt v2 is not in .venv-dbt2; `make test` installs it")
    common = ["dbt_project.yml", "models", "macros"]
    copy([*common, "profiles.yml"], REPO / "integration_tests", tmp_path)
    copy([*common, "seeds", "tests"], REPO, tmp_path / "dbt_packages/ranking_metrics")
    # v2 sorts the keys of a var, which reorders columns. Let v1 read them in that order too.
    settings = tmp_path / "dbt_project.yml"
    settings.write_text(yaml.safe_dump(yaml.safe_load(settings.read_text()), sort_keys=True))

    command = ["compile", "--no-introspect"]
    assert "dbt-core 2." in run_v2(tmp_path, *command, "--target-path=v2")
    copy(["packages.yml"], REPO / "integration_tests", tmp_path)  # v2 would install from it.
    run_dbt(*command, "--target-path=v1", project_dir=tmp_path, profiles_dir=tmp_path)
    found, expected = compiled_models(tmp_path / "v2"), compiled_models(tmp_path / "v1")
    assert found.keys() == expected.keys() == {file.stem for file in REPO.glob("models/*.sql")}
    for name, lines in expected.items():
        assert found[name] == lines, name


def differences(jinja):
    """The line and the remedy of each construct that v2 refuses, or silently reads otherwise."""
    for node in parse(jinja).find_all(nodes.Expr):
        match node:
            case nodes.Compare(ops=[_, _, *_]):
                yield node.lineno, "write a < b < c as two comparisons"
            case nodes.Getitem(arg=nodes.Slice(start=nodes.Neg())):
                yield node.lineno, "[-n:] of a shorter list is empty: count from the start"
            case nodes.Filter(name="sum", kwargs=[*_, nodes.Keyword(key="start")]):
                yield node.lineno, "sum(start=[]) is a tuple: extend a list in a loop"
            case nodes.Filter(name="float" | "int", args=[_, *_]):
                yield node.lineno, "float and int take no default: test the value first"
            case nodes.Filter(name="max" | "min", kwargs=[_, *_]):
                yield node.lineno, "max and min take no attribute: sort by it"
            case nodes.Getattr(attr="findall"):
                yield node.lineno, "re.findall gives other objects: use re.split or re.search"
            case nodes.Getattr(attr="toordinal"):
                yield node.lineno, "there is no toordinal: subtract dates"
            case nodes.Call(node=nodes.Getattr(attr="fullmatch"), args=[pattern, *_]):
                if may_stop_short(pattern):
                    yield node.lineno, "fullmatch tries one alternative: write (?:a|b)$"
            case nodes.Const(value=str(text)):
                if re.search(r"%g|\{\w*:,", text):
                    yield node.lineno, "there is no %g and no {0:,}"
                if re.search(r"\{\{\w+\}\}", text):
                    yield node.lineno, "format does not read {{name}} as braces: use replace"
            case nodes.Call(node=nodes.Getattr(attr="format"), args=[_, *_], kwargs=[_, *_]):
                yield node.lineno, "format takes places or names, but not both"


def may_stop_short(pattern):
    """Whether a pattern may have alternatives that are not all followed by `$`."""
    parts = pattern.nodes if isinstance(pattern, nodes.Concat) else [pattern]
    text = "".join(part.value if isinstance(part, nodes.Const) else "|" for part in parts)
    outside = text = re.sub(r"\\.|\[(?:\\.|[^]])*\]", "x", text)
    while (shorter := re.sub(r"\([^()]*\)", "x", outside)) != outside:
        outside = shorter
    return "|" in text and ("|" in outside or not text.endswith("$"))


@pytest.mark.parametrize(
    "expression",
    [
        "a < b <= c",
        "days[-n:]",
        "lists | sum(start=[])",
        "x | float(none)",
        "x | max(attribute='k')",
        "modules.re.findall('a', x)",
        "day.toordinal()",
        "modules.re.fullmatch('(?:a|ab)', x)",
        "modules.re.fullmatch('a|ab$', x)",
        "modules.re.fullmatch(pattern, x)",
        "'%g' % x",
        "'{0:,}'.format(x)",
        "'{0} {{a}}'.format(x)",
        "template.format(x, k=1)",
    ],
)
def test_each_difference_is_found(expression):
    assert len(list(differences("{{ " + expression + " }}"))) == 1


def test_the_package_avoids_what_v2_reads_differently():
    """Compiling the example reaches only a part of the macros."""
    files = [
        file for name in ["macros", "models", "tests"] for file in REPO.glob(f"{name}/**/*.sql")
    ]
    found = [
        f"{file.relative_to(REPO)}:{line}: {remedy}"
        for file in files
        for line, remedy in differences(file.read_text(encoding="utf-8"))
    ]
    assert files
    assert not found, "\n".join(found)
