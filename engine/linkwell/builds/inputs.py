"""All that a build depends on: checked before any work, and digested to tell what has changed."""

import hashlib
import json
import re
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import pyarrow as pa

from linkwell import overrides
from linkwell.binding import Binding, bind
from linkwell.files.inputs import explaining
from linkwell.labels import read_labels
from linkwell.spec import Spec
from linkwell.spec.layout import Layout
from linkwell.templates import render
from linkwell.warehouses import Warehouse

_PACKAGES = ("linkwell", "linkwell_udfs", "linkwell_sql")
_PROGRAM_FILES = (".py", ".sql", ".csv", ".json")
_VOLATILE = re.compile(r"current_(date|time|local)|localtime|\b(now|today|random|uuid|age)\(", re.I)
"""SQL that may give another result tomorrow, from the same values."""
_ORIGIN = {"file", "table", "query", "sheet", "encoding", "separator", "header_row"}
_NOT_LINKAGE: dict[str, Any] = {
    **dict.fromkeys(("name", "schema_name", "guards", "golden_records"), True),
    "sources": {"__all__": _ORIGIN},
    "ground_truth": {"labels"},
}


def digest(*values: object) -> str:
    """Return a short hash of anything that JSON can hold."""
    return hashlib.sha256(json.dumps(values, default=str).encode()).hexdigest()[:24]


def digest_file(path: Path) -> str:
    """Return a hash of a file's bytes."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


class Inputs:
    """A spec that is bound to its sources, with the labels and the overrides."""

    def __init__(self, layout: Layout, warehouse: Warehouse) -> None:
        self.layout, self.warehouse = layout, warehouse
        self.spec: Spec = layout.spec
        self.bindings = bind(layout, warehouse)
        rows = self.spec.ground_truth.labels
        self._given = read_labels(layout, rows, "ground_truth.labels", warehouse) if rows else None
        self.overrides = overrides.read_overrides(warehouse)
        overrides.check_consistent(self.overrides)
        self.labels = self._given
        """`LABELLED`, or None if there are no labels."""
        if self.overrides:
            self.labels = overrides.as_labels(layout, self.overrides, self._given)

    def basis(self) -> dict[str, str]:
        """Digest what the fit and every table rest on. Where a source is kept is no part of it."""
        columns = [
            [column.name for column in self.layout.columns.values() if binding.has(column)]
            for binding in self.bindings
        ]
        return {
            # A `precision` that is given binds the general model, and the default one does not.
            "the spec": digest(
                self.spec.model_dump(exclude=_NOT_LINKAGE),
                "precision" in self.spec.model_fields_set,
            ),
            "the columns of a source": digest(columns),
            "the labels": digest(_rows(self._given)),
            "Linkwell": _program(),
        }

    def of_sources(self) -> str | None:
        """Digest the sources without loading them, or return None if only loading can tell."""
        # Which copies of a record share its key depends on the labels that tell records apart.
        has_copies = any(source.deduplicate for source in self.layout.sources)
        apart = [row for row in _rows(self.labels) if has_copies and not row[-1]]
        sources = [self._of_source(binding) for binding in self.bindings]
        return None if None in sources else digest(sources, apart)

    def of_labels(self) -> str:
        return digest(_rows(self.labels))

    def of_conditions(self) -> str | None:
        return None if any(map(_VOLATILE.search, self.spec.require)) else ""

    def of_outputs(self) -> str:
        return digest(self.spec.model_dump(include={"golden_records"}))

    def _of_source(self, binding: Binding) -> object:
        relation = binding.relation
        if relation.data is None:
            checksum = render("builds/source_checksum", self.warehouse.dialect, binding=binding)
            return self.warehouse.read(checksum).to_pylist()
        mappings = binding.source.spec.model_dump_json(include={"columns", "aliases"})
        if not relation.data.paths or _VOLATILE.search(mappings):
            return None
        with explaining(relation.label):
            contents = list(map(digest_file, relation.data.paths))
        return binding.source.spec.model_dump(include=_ORIGIN), contents


def _rows(labels: pa.Table | None) -> list[tuple[Any, ...]]:
    columns = [] if labels is None else labels.to_pydict().values()
    return sorted(zip(*columns, strict=True), key=str)


@cache
def _program() -> str:
    """Digest every template, kernel and vocabulary: a version number would miss an edit."""
    paths = (path for package in _PACKAGES for path in sorted(Path(str(files(package))).rglob("*")))
    contents = (path.read_bytes() for path in paths if path.suffix in _PROGRAM_FILES)
    return hashlib.sha256(b"\0".join(contents)).hexdigest()[:24]
