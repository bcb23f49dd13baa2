"""A generated scenario as the models see it: cleaned, blocked and labelled."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from linkwell.binding import bind
from linkwell.learning.general import Sample
from linkwell.learning.sampling import in_order, sample_of
from linkwell.run import Run
from linkwell.spec.layout import Layout
from linkwell.spec.loading import restore_spec, store_spec
from linkwell.stages.block import Effort, block
from linkwell.stages.clean import clean
from linkwell.stages.compare import field_specs
from linkwell.stages.sources import load_sources
from linkwell.state import State
from linkwell.warehouses import connect
from linkwell_udfs.arrays import Floats, Rows
from linkwell_udfs.closure import unscored_pairs
from linkwell_udfs.compare.frequencies import from_table
from linkwell_udfs.compare.records import Records
from linkwell_udfs.model import Layer
from linkwell_udfs.scoring import HOPELESS, Scorer


@dataclass
class Case:
    layout: Layout
    records: pa.Table
    """The rows of `cleaned`, each with its true `entity`."""
    candidates: pa.Table

    def __post_init__(self) -> None:
        keys, first = np.unique(self.records["record"].to_numpy(), return_index=True)
        self.entities = self.records["entity"].to_numpy()[first]
        self.sources = self.records["source_no"].to_numpy()[first].astype(np.int32)
        self.left, self.right = (
            np.searchsorted(keys, self.candidates[side].to_numpy()).astype(np.int32)
            for side in ("left_record", "right_record")
        )
        self.is_match = self.entities[self.left] == self.entities[self.right]
        self.is_unique = np.array(self.layout.unique_by_number)

        self.prepared = Records(
            field_specs(self.layout), self.layout.unique_by_number, self.records
        )
        self.frequencies = from_table(self.prepared.count_terms())
        self.columns = self.prepared.summarised(self.left, self.right, self.frequencies)

    def sample(self, gate: Layer) -> Sample:
        """Return the candidates that pass the gate, without their labels."""
        rows = np.flatnonzero(gate.function(self.columns) > HOPELESS)
        left, right = self.left[rows], self.right[rows]
        columns: dict[str, Any] = {name: values[rows] for name, values in self.columns.items()}
        columns["row"] = rows
        return sample_of(
            columns,
            (self.prepared.keys[left], self.prepared.keys[right]),
            (self.sources[left], self.sources[right]),
            np.full(len(rows), np.nan),
            lambda keys: keys >= 0,
            self.prepared,
            self.frequencies,
        )

    def scored(self, scorer: Scorer) -> tuple[Rows, Rows, Floats]:
        """Return the candidates, and the pairs that they connect, with their log-odds."""
        log_odds = scorer.log_odds(self.prepared, self.left, self.right, self.columns)[0]
        linked = self.layout.linked_pairs if self.layout.deduplicates else []
        left, right = unscored_pairs(
            self.left, self.right, log_odds.astype(float), self.sources, linked
        )
        columns = scorer.features(self.prepared, left, right)
        more = scorer.log_odds(self.prepared, left, right, columns)[0]
        return np.r_[self.left, left], np.r_[self.right, right], np.r_[log_odds, more].astype(float)


def prepare(layout: Layout, truth: pa.Table, folder: Path) -> None:
    """Clean and block the sources, and keep the result in `folder`."""
    with connect(None, "training") as warehouse:
        state = State(warehouse)
        state.migrate()
        run = Run(layout, state, 1)
        load_sources(run, bind(layout, warehouse))
        clean(run)
        block(run, Effort.suiting(run))
        warehouse.write("truth", truth)
        records = warehouse.read(f"""
            select records.*, entity
            from ({run.sql("score/records")}) as records
            join {run.ref("members")} using (record, source_no)
            join (
                select dense_rank() over (order by source) - 1 as source_no, cast(id as text) as id,
                    dense_rank() over (order by entity) as entity
                from {warehouse.table("truth")}
            ) using (source_no, id)
            where is_first
            order by record""")
        candidates = in_order(warehouse.read(f"select * from {run.ref('candidates')}"))
    folder.mkdir(parents=True, exist_ok=True)
    pq.write_table(records, folder / "records.parquet")
    pq.write_table(candidates, folder / "candidates.parquet")
    (folder / "spec.json").write_text(store_spec(layout.spec))


def load(folder: Path) -> Case:
    """Read back what `prepare` kept."""
    spec = restore_spec((folder / "spec.json").read_text())
    tables = (pq.read_table(folder / f"{name}.parquet") for name in ("records", "candidates"))
    return Case(Layout(spec), *tables)
