"""Choose the explanation that fits what was asked."""

from contextlib import AbstractContextManager
from typing import TypeAlias

from linkwell.errors import LinkwellError
from linkwell.explaining.entities import EntityExplanation
from linkwell.explaining.pairs import PairExplanation
from linkwell.explaining.records import RecordName, find
from linkwell.run import Tables

Explanation: TypeAlias = PairExplanation | EntityExplanation


def explanation(
    opening: AbstractContextManager[Tables],
    left: RecordName | None,
    right: RecordName | None,
    entity: int | None,
) -> Explanation:
    """Explain two records, or the entity of one. The tables are opened only for a valid request."""
    names = [name for name in (left, right) if name is not None]
    if bool(names) == (entity is not None):
        raise LinkwellError("Give one or two records, each as SOURCE:ID, or else --entity.")
    with opening as tables:
        if entity is not None:
            return EntityExplanation.of(tables, int(entity))
        one, *others = find(tables, *names)
        if others:
            return PairExplanation.of(tables, one, others[0])
        return EntityExplanation.of(tables, one.entity_id)
