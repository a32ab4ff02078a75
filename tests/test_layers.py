"""Imports run one way."""

import ast
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
UI = ["click", "prompt_toolkit", "rich", "textual"]


def is_for_annotations(node):
    return isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"


def imports_by_module():
    found = {}
    for path in (p for package in ("corpora", "lm", "tui") for p in (ROOT / package).rglob("*.py")):
        module = ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
        found[module] = set()
        tree = ast.parse(path.read_text(encoding="utf-8"))
        tree.body = [node for node in tree.body if not is_for_annotations(node)]
        for node in ast.walk(tree):
            if isinstance(node, ast.Import):
                found[module] |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                found[module] |= {f"{node.module}.{alias.name}" for alias in node.names}
    return found


IMPORTS = imports_by_module()


def within(name, package):
    return f"{name}.".startswith(f"{package}.")


@pytest.mark.parametrize(
    ("package", "forbidden"),
    [
        ("corpora", ["lm", "tui", *UI]),
        ("corpora.plays", ["corpora.text", "corpora.markup", "corpora.exports", "corpora.tables"]),
        ("corpora.text", ["corpora.markup", "corpora.exports", "corpora.tables"]),
        ("corpora.markup", ["corpora.exports", "corpora.tables"]),
        ("corpora.exports", ["corpora.tables"]),
        ("lm", ["corpora", "tui", "konlpy", *UI]),
        ("lm.text", ["lm.ngrams", "lm.completion", "lm.writing", "lm.measures", "lm.files"]),
        ("lm.ngrams", ["lm.completion", "lm.writing", "lm.measures", "lm.files"]),
        ("tui.workbench", ["tui.app", "tui.cli", "tui.repl", "click", "prompt_toolkit", "textual"]),
        ("tui.app", ["tui.cli", "tui.repl"]),
        ("tui.repl", ["tui.app", "tui.cli"]),
    ],
)
def test_a_layer_does_not_import_those_above_it(package, forbidden):
    inside = {module: names for module, names in IMPORTS.items() if within(module, package)}
    assert inside
    assert [
        (module, name)
        for module, names in inside.items()
        for name in names
        if any(within(name, other) for other in forbidden)
    ] == []


def test_no_modules_import_each_other_in_a_circle():
    graph = {
        module: {name if name in IMPORTS else name.rpartition(".")[0] for name in names} - {module}
        for module, names in IMPORTS.items()
    }
    assert set(TopologicalSorter(graph).static_order()) >= set(IMPORTS)  # raises on a cycle
