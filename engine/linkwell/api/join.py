"""`linkwell.join`: every pair of records within a distance, or each record's nearest."""

import json
import os
from collections.abc import Generator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any

import pyarrow as pa

from linkwell import files
from linkwell.metric.measures import Metric
from linkwell.metric.opening import joining
from linkwell.metric.request import On, make_linker, make_request
from linkwell.warehouses import Database


@dataclass(frozen=True)
class JoinResult:
    """The links of a join, and what it took. Polars, DuckDB and pyarrow read it as a table."""

    links: pa.Table | None = field(repr=False)
    """`left_id`, `right_id` and `distance`. None if they were streamed to `out`."""
    pairs: int
    method: str
    """The method that ran, which is never `auto`."""
    complete: bool
    """Whether the method is sure to have found every pair."""
    comparisons: int
    """Every distance between two records that was started, for samples and indexes too."""

    @property
    def stats(self) -> dict[str, Any]:
        """Everything but the links."""
        return {name: value for name, value in vars(self).items() if name != "links"}

    def to_pandas(self) -> Any:
        """Return the links as a pandas frame."""
        return pa.table(self).to_pandas()

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        if self.links is None:
            raise ValueError("The links were streamed to `out`. Read them from there.")
        return self.links.__arrow_c_stream__(requested_schema)

    def __len__(self) -> int:
        return self.pairs

    def __str__(self) -> str:
        verdict = "No pair was missed." if self.complete else "This method may be incomplete."
        pairs = f"{self.pairs:,} pair{'s' * (self.pairs != 1)}"
        return f"{pairs} by {self.method}, {self.comparisons:,} comparisons. {verdict}"


def join(
    left: files.Data,
    right: files.Data = None,
    *,
    on: On,
    within: float | None = None,
    nearest: int | None = None,
    id: str | None = None,
    where: str | None = None,
    metric: Metric | Mapping[str, Metric] = "levenshtein",
    weights: Mapping[str, float] | None = None,
    clean: bool = False,
    method: str = "auto",
    keys: str | Sequence[str] = (),
    window: int | None = None,
    bands: int | None = None,
    band_size: int | None = None,
    shingle_size: int | None = None,
    max_pairs: int | None = None,
    database: Database = None,
    out: str | os.PathLike[str] | None = None,
    stats: str | os.PathLike[str] | None = None,
) -> JoinResult:
    """Find every pair of records within a distance, or the nearest to each left record.

    >>> births = pa.table({"name": ["Margaret", "Isabella"]})
    >>> deaths = pa.table({"known_as": ["Isobel", "Margret"]})
    >>> join(births, deaths, on="name=known_as", within=1).links.to_pylist()
    [{'left_id': 1, 'right_id': 2, 'distance': 1}]

    Args:
        left: A file, a frame, or the name of a table in `database`.
        right: The same. Without it, each unordered pair of `left` is given once.
        on: The columns to compare. `a=b` is column `a` on the left and `b` on the right.
        within: The largest distance of a pair.
        nearest: How many partners to find for each left record. Ties are kept.
        id: The column of IDs, or `a=b`. The default is the row number, from 1.
        where: A SQL condition on `l` and `r`. It applies before the nearest are chosen.
        metric: One for all fields, or a mapping from field to metric.
        weights: A mapping from field to weight. The default is 1.
        clean: Clean each field by the kind that it seems to be, as a build would.
        method: `auto`, `scan`, `mtree`, `partition` or `hash`, which all give the same links.
            Or `blocking`, `neighbourhood` or `lsh`, which may miss some.
        keys: For `blocking` and `neighbourhood`, such as `soundex(surname)+year`.
        window: For `neighbourhood`.
        bands: For `lsh`, as are `band_size` and `shingle_size`.
        max_pairs: Refuse the join if a sample says that it would give more.
        database: Where the tables are and the work is done. Nothing is left in it.
        out: A file to stream the links to, instead of returning them.
        stats: A JSON file for the method and the number of comparisons.
    """
    sizes = {"window": window, "bands": bands, "band_size": band_size, "shingle_size": shingle_size}
    linker = make_linker(method, on, keys, **sizes)
    request = make_request(
        on,
        within=within,
        nearest=nearest,
        metric=metric,
        weights=weights,
        linker=linker,
        max_pairs=max_pairs,
        clean=clean,
    )
    files.check_outputs([out, stats], inputs=[left, right, database])
    schema = _schema(has_ids=bool(id), is_whole=request.metric.is_whole)
    report: dict[str, Any] = {"pairs": 0, "complete": linker.is_complete}

    # The work starts only once the writer asks for it, and so has found `out` fit to write.
    def batches() -> Generator[pa.Table, None, None]:
        with joining(left, right, request, id=id, where=where, database=database) as job:
            with closing(job.work.warehouse.batches(job.output())) as rows:
                for batch in rows:
                    report["pairs"] += len(batch)
                    yield batch.cast(schema)
            report.update(method=job.method, comparisons=job.work.comparisons)

    with closing(batches()) as found:
        links = None if out else pa.concat_tables([schema.empty_table(), *found])
        if out:
            files.write(out, schema, found)
    result = JoinResult(links, **report)
    if stats:
        files.write_text(stats, json.dumps(result.stats, indent=2) + "\n")
    return result


def _schema(*, has_ids: bool, is_whole: bool) -> pa.Schema:
    id = pa.string() if has_ids else pa.int64()
    distance = pa.int64() if is_whole else pa.float64()
    return pa.schema({"left_id": id, "right_id": id, "distance": distance})
