"""Say why records were linked, or were not."""

from linkwell.api.opening import Linkage, opened
from linkwell.explaining.asking import Explanation, explanation
from linkwell.explaining.records import RecordName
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
) -> Explanation:
    """Explain the decision on two records, or what holds together the entity of one.

    Args:
        left: A record, as `(source, id)` or `"SOURCE:ID"`.
        right: Another record.
        entity: The ID of an entity to explain, in place of records.
        spec: A spec, or the result of `build` or `link`.
        database: Takes the place of the spec's.
        progress: Is told each step, if a spec without a database has to be built first.
    """
    return explanation(opened(spec, database, progress), left, right, entity)
