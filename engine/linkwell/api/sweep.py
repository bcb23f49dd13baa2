"""`linkwell.sweep`: how good each linker is at each threshold."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa

from linkwell import files
from linkwell.errors import LinkwellError
from linkwell.metric.measures import Metric, check_size
from linkwell.metric.opening import joining
from linkwell.metric.request import On, make_request, parse_linker
from linkwell.metric.truth import counts_by_distance, read_truth
from linkwell.warehouses import Database
from linkwell_udfs.arrays import Floats
from linkwell_udfs.metrics.records import DECIMALS

_MOST_THRESHOLDS = 10_000
_PICTURES = (".svg", ".png", ".pdf")


def sweep(
    left: files.Data,
    right: files.Data = None,
    *,
    on: On,
    truth: files.Data,
    up_to: float,
    step: float | None = None,
    linkers: Sequence[str] | Mapping[str, str] = ("auto",),
    id: str | None = None,
    where: str | None = None,
    metric: Metric | Mapping[str, Metric] = "levenshtein",
    weights: Mapping[str, float] | None = None,
    clean: bool = False,
    max_pairs: int | None = None,
    database: Database = None,
    out: str | os.PathLike[str] | None = None,
    plot: str | os.PathLike[str] | None = None,
) -> pa.Table:
    """Measure precision, recall and F at every threshold, from one join for each linker.

    The result has a row for each `linker` and `threshold`, with `links`, `true_links`, `precision`,
    `recall`, `f_measure`, and the `comparisons` of the one join. Other arguments are as in `join`.

    Args:
        truth: A file or frame with `left_id` and `right_id`, or with `id`, `entity` and, for two
            inputs, `source`.
        up_to: The largest threshold.
        step: The default is 1 for edit distances with whole weights, and else `up_to` / 100.
        linkers: Each is a complete method, `blocking:KEY,...`, `neighbourhood:WINDOW,KEY,...` or
            `lsh:BANDS,BAND_SIZE[,SHINGLE_SIZE]`. A mapping gives them names.
        out: A file for the table.
        plot: An SVG, PNG or PDF file.
    """
    up_to = check_size("--up-to", up_to)
    request = make_request(
        on, within=up_to, metric=metric, weights=weights, max_pairs=max_pairs, clean=clean
    )
    texts = [linkers] if isinstance(linkers, str) else linkers or ["auto"]
    named = texts if isinstance(texts, Mapping) else {text: text for text in texts}
    parsed = {name: parse_linker(text, on) for name, text in named.items()}
    if step is None:
        step = 1 if request.metric.is_whole or not up_to else up_to / 100
    if not check_size("--step", step) or up_to / step > _MOST_THRESHOLDS:
        raise LinkwellError(f"--step must leave at most {_MOST_THRESHOLDS:,} thresholds. Raise it.")
    thresholds = np.unique(np.append(np.arange(0, up_to, step), up_to).round(DECIMALS))
    if plot and Path(plot).suffix.lower() not in _PICTURES:
        raise LinkwellError(f"--plot: the name {plot} must end in one of {', '.join(_PICTURES)}.")
    files.check_outputs([out, plot], inputs=[left, right, truth, database])
    inputs = [data for data in (left, right) if data is not None]
    known = read_truth(truth, [str(d) if isinstance(d, str | os.PathLike) else "" for d in inputs])

    tables = []
    for name, linker in parsed.items():
        own = replace(request, linker=linker)
        with joining(left, right, own, id=id, where=where, database=database) as job:
            counts, true_pairs = counts_by_distance(job, known)
        tables.append(_quality(name, thresholds, counts, true_pairs, job.work.comparisons))
    table = pa.concat_tables(tables)
    if out:
        files.write(out, table.schema, [table])
    if plot:
        from linkwell.metric.plot import plot_sweep

        plot_sweep(table, plot)
    return table


def _quality(
    linker: str, thresholds: Floats, counts: pa.Table, true_pairs: int, comparisons: int
) -> pa.Table:
    reached = np.searchsorted(counts["distance"].to_numpy(), thresholds, "right")
    links, true_links = (
        np.append(0, np.cumsum(counts[name].to_numpy()))[reached]
        for name in ("links", "true_links")
    )
    return pa.table(
        {
            "linker": [linker] * len(thresholds),
            "threshold": thresholds,
            "links": links,
            "true_links": true_links,
            "precision": pa.array(true_links / np.maximum(links, 1), mask=links == 0),
            "recall": true_links / true_pairs,
            "f_measure": 2 * true_links / (links + true_pairs),
            "comparisons": np.full(len(thresholds), comparisons),
        }
    )
