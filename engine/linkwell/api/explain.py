"""Say why records were linked, or were not."""

from linkwell.errors import LinkwellError
from linkwell.explaining.entities import EntityExplanation
from linkwell.explaining.pairs import PairExplanation
from linkwell.explaining.records import RecordName, find
from linkwell.opening import Linkage, opened
from linkwell.run import Progress
from linkwell.warehouses import Database


def explain(
    left: RecordName | None = None,
    right: RecordName | None = None,
    *,
    entity: int | None = None,
    spec: Linkage = "linkwell.yml",
    database: Database = None,
    progress: Progress | None = None,
) -> PairExplanation | EntityExplanation:
    """Explain the decision on two records, or what holds together the entity of one.

    Args:
        left: A record, as `(source, id)` or `"SOURCE:ID"`.
        right: Another record.
        entity: The ID of an entity to explain, in place of records.
        spec: A spec, or the result of `build` or `link`.
        database: Takes the place of the spec's.
        progress: Is told each step, if a spec without a database has to be built first.
    """
    names = [name for name in (left, right) if name is not None]
    if bool(names) == (entity is not None):
        raise LinkwellError("Give one or two records, each as SOURCE:ID, or else --entity.")
    with opened(spec, database, progress) as tables:
        if entity is not None:
            return EntityExplanation.of(tables, int(entity))
        one, *others = find(tables, *names)
        if others:
            return PairExplanation.of(tables, one, others[0])
        return EntityExplanation.of(tables, one.entity_id)
