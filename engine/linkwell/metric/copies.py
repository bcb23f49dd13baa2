"""Searching once for each kind of record, where many are identical."""

from functools import cache

from linkwell.metric.samples import Sample
from linkwell.metric.workspace import Side

_MANY = 2
"""The mean number of copies of a record, from which it pays to take them out."""


class Copies:
    """Takes the copies out of the sides that have many, and puts them back into the links."""

    def __init__(self, sample: Sample, *, is_self: bool, is_wanted: bool) -> None:
        self._work, self._sides = sample.work, (sample.left, sample.right)
        tables = [
            self._work.select("copies", records=side.table, fields=sample.fields)
            if is_wanted and sample.copies(place) > _MANY
            else None
            for place, side in enumerate(self._sides[: 2 - is_self])
        ]
        self._tables = (tables[0], tables[-1])
        self.without = cache(self._without)

    def restored(self, links: str, *, is_self: bool, only: Side | None = None) -> str:
        """Return the links between all records, or those of `only` some left ones."""
        if not any(self._tables):
            return links
        return self._work.relation(
            "with_copies", links=links, copies=self._tables, is_self=is_self, only=only
        )

    def _without(self, wanted: Side, place: int) -> Side:
        """Return the originals of the wanted records of a side."""
        if not self._tables[place]:
            return wanted
        records, copies = self._sides[place].table, self._tables[place]
        return self._work.side(
            self._work.select("originals", records=records, copies=copies, wanted=wanted.table)
        )
