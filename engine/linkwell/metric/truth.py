"""Counting a join's links against the pairs that are known to be true."""

import pyarrow as pa
import pyarrow.compute as pc

from linkwell import files
from linkwell.errors import LinkwellError
from linkwell.metric.inputs import Input, short_names
from linkwell.metric.joins import Join


def read_truth(data: files.Data, labels: list[str]) -> list[pa.Table]:
    """Return for each side a table of `id` and `entity`. Records that share an entity are true.

    The data has a row for each true pair, or one for each record. `labels` name the inputs.
    """
    rows = files.read(data)
    truth = Input("The truth", rows.column_names)

    def select(**columns: str) -> pa.Table:
        return pa.table({new: rows[truth.require(old)] for new, old in columns.items()})

    if truth.find("left_id") and truth.find("right_id"):
        pair = pa.array(range(len(rows))).cast(pa.string())
        return [select(id=side).append_column("entity", pair) for side in ("left_id", "right_id")]
    entity = truth.find("entity") or truth.find("entity_id")
    if not entity or not truth.find("id"):
        raise LinkwellError(
            "The truth needs the columns left_id and right_id, or the columns id and entity."
        )
    records = select(id="id", entity=entity)
    if len(labels) == 1:
        return [records, records]
    sources = select(source="source")["source"]
    names = pc.unique(sources).to_pylist()
    return [records.filter(pc.equal(sources, _source(names, labels, side))) for side in (0, 1)]


def counts_by_distance(job: Join, truth: list[pa.Table]) -> tuple[pa.Table, int]:
    """Return the `links` and `true_links` at each `distance`, and the number of true pairs."""
    work = job.work
    sides = [side.table for side in (job.left, job.right or job.left)]
    labelled = [
        work.select("labelled", truth=work.write(t), records=s)
        for t, s in zip(truth, sides, strict=True)
    ]
    for table in labelled:
        unknown = work.warehouse.read(f"select min(id) from {table} where record is null")[0][0]
        if unknown.is_valid:
            raise LinkwellError(
                f'The truth has the ID "{unknown}", and its input does not. '
                "Check that --id names the column of IDs, or take that row out of the truth."
            )
    true_pairs = work.select("true_pairs", labelled=labelled, is_self=not job.right)
    if not (total := work.count(true_pairs)):
        raise LinkwellError("The truth has no true pair, so recall has no meaning.")
    links = job.links()
    return work.read("tallies", links=links, true_pairs=true_pairs, is_self=not job.right), total


def _source(names: list[str], labels: list[str], side: int) -> str:
    """Return the value of `source` that stands for a side."""
    own = [*short_names(labels[side]), ("left", "right")[side]]
    for name in names:
        if str(name).lower() in own:
            return name
    raise LinkwellError(
        f'The truth\'s column "source" must say left or right, or name the inputs. '
        f"It has {', '.join(map(str, names[:5]))}."
    )
