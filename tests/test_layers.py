"""Imports run one way, also those inside functions and those only for types."""

import ast
from pathlib import Path

import linkwell
import linkwell_udfs

LAYERS = [
    "errors parallel limits fields tabulation tabular templates thresholds chains",
    "files fragments warehouses pages",
    "spec state locating printing synthetic learning",
    "relations run",
    "cleaning labels matching summary",
    "binding inference overrides stages.clean",
    "metric",
    "stages",
    "fit",
    "builds evaluation explaining lookup api.join",
    "pipeline reporting reviewing functions",
    "result",
    "exports",
    "api.build",
    "jobs",
    "api dbt_plugin",
    "cli",
    "__main__",
]
"""A part may import from itself, and from the lines above its own."""
LEVELS = {f"linkwell.{part}": level for level, line in enumerate(LAYERS) for part in line.split()}


def modules(package):
    root = Path(package.__path__[0])
    for path in root.rglob("*.py"):
        yield ".".join([package.__name__, *path.relative_to(root).with_suffix("").parts]), path


def imported(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        match node:
            case ast.Import(names):
                yield from (alias.name for alias in names)
            case ast.ImportFrom(module, names):
                yield from (f"{module}.{alias.name}" for alias in names)
            case ast.Attribute(ast.Name("linkwell"), name) if name in dir(linkwell):
                yield getattr(linkwell, name).__module__


def part_of(module):
    return max((p for p in LEVELS if f"{module}.".startswith(f"{p}.")), key=len, default=None)


def test_each_part_imports_only_from_those_before_it():
    wrong = []
    for module, path in modules(linkwell):
        if module != "linkwell.__init__":
            own = part_of(module)
            assert own, f"Give {module} a place in LAYERS."
            others = set(map(part_of, imported(path))) - {own, None}
            wrong += [
                f"{module} imports {other}" for other in others if LEVELS[other] >= LEVELS[own]
            ]
    assert not wrong


def test_kernels_import_nothing_from_the_engine():
    for module, path in modules(linkwell_udfs):
        assert "linkwell" not in {name.partition(".")[0] for name in imported(path)}, module
