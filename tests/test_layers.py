"""Imports run one way, those for type checking included."""

import ast
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
UI = ["click", "prompt_toolkit", "rich", "textual"]

# Each part of a package may import only the parts that stand before it.
LAYERS = {
    "corpora": """
        errors limits structure headings report home options models remembered download reading
        decoding documents batches built_in markup plays text exports tables files formats corpus
        entries sources filtering
    """,
    "lm": """
        errors progress options arrays keytable derived memory parallel spill okt text ragged
        ngrams decoding grammar index words classifying fit training combining files writing verse
        chat completion fixing measures filtering prompts engines model api
    """,
    "tui": "workbench printing app repl launch cli __main__",
    "tui.workbench": """
        text jobs drawing events models storage generating session modes status commands interpreter
    """,
}


def imports_by_module():
    found = {}
    for path in (p for package in ("corpora", "lm", "tui") for p in (ROOT / package).rglob("*.py")):
        module = ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
        found[module] = set()
        tree = ast.parse(path.read_text(encoding="utf-8"))
        for node in ast.walk(tree):
            if isinstance(node, ast.Import):
                found[module] |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                found[module] |= {f"{node.module}.{alias.name}" for alias in node.names}
    return found


IMPORTS = imports_by_module()


def within(name, package):
    return f"{name}.".startswith(f"{package}.")


def part_of(name, package):
    """`text` for `lm.text.codec` in `lm`. None for the package itself, or a name outside it."""
    return (
        name.removeprefix(f"{package}.").split(".")[0] if name.startswith(f"{package}.") else None
    )


@pytest.mark.parametrize("package", LAYERS)
def test_a_layer_imports_only_those_before_it(package):
    layers = LAYERS[package].split()
    assert sorted(layers) == sorted({part_of(module, package) for module in IMPORTS} - {None})
    ranks = {layer: rank for rank, layer in enumerate(layers)}
    upward = [
        (module, name)
        for module, names in IMPORTS.items()
        if (own := part_of(module, package))
        for name in names
        # A name that is no layer comes from the package's __init__, which is above them all.
        if within(name, package) and ranks.get(part_of(name, package), len(ranks)) > ranks[own]
    ]
    assert upward == []


@pytest.mark.parametrize(
    ("package", "forbidden"),
    [
        ("corpora", ["lm", "tui", *UI]),
        ("lm", ["corpora", "tui", "konlpy", *UI]),
        ("tui.workbench", ["click", "prompt_toolkit", "textual"]),
        ("tui.repl", ["tui.app"]),
    ],
)
def test_a_package_does_without(package, forbidden):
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
