"""Measure how good a linkage is."""

from linkwell import files
from linkwell.api.opening import Linkage, opened
from linkwell.evaluation.whole import Evaluation
from linkwell.run import Progress
from linkwell.warehouses import Database


def evaluate(
    spec: Linkage = "linkwell.yml",
    *,
    database: Database = None,
    truth: files.Data = None,
    within: float | None = None,
    progress: Progress | None = None,
) -> Evaluation:
    """Return the precision and recall of each model, and the yield of each rule.

    Args:
        spec: A spec, or the result of `build` or `link`.
        database: Takes the place of the spec's.
        truth: A file or frame with `source`, `id` and `entity`, or with labelled pairs:
            `left_source`, `left_id`, `right_source`, `right_id` and `label`.
        within: Also count the pairs within this distance that blocking missed.
        progress: Is told each step, if a spec without a database has to be built first.
    """
    with opened(spec, database, progress) as tables:
        return Evaluation.of(tables, truth, within)
