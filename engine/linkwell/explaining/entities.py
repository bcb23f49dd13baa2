"""The links that hold an entity together."""

from dataclasses import dataclass
from typing import Self

from linkwell.chains import shortest_chain
from linkwell.errors import LinkwellError
from linkwell.explaining.records import Member, captions, members
from linkwell.run import Tables
from linkwell.tabulation import Grid, Preformatted, counted
from linkwell_udfs.ranks import LINKED, RULES

_MOST_SHOWN = 50


@dataclass(frozen=True)
class Link:
    left: Member
    right: Member
    rule: str
    score: float

    def __str__(self) -> str:
        return f"{self.left} – {self.right} ({self.rule}, score {self.score:.3f})"


@dataclass(frozen=True, repr=False)
class EntityExplanation(Preformatted):
    """An entity's records, and the strongest links that suffice to join them."""

    entity_id: int
    records: list[Member]
    holding: list[Link]
    """A spanning tree, by rule and then by score, so the last is the weakest that is needed."""
    further_links: int
    captions: dict[int, str]

    @classmethod
    def of(cls, tables: Tables, entity_id: int) -> Self:
        records = members(tables, entity=entity_id)
        if not records:
            raise LinkwellError(
                f"There is no entity {entity_id}. The table `entities` lists today's, and "
                "`entity_history` says what became of earlier ones."
            )
        first: dict[int, Member] = {}
        for member in records:
            first.setdefault(member.record, member)
        holding = [Link(first[m.record], m, "exact", 1) for m in records if m != first[m.record]]
        rows = tables.rows("explain/links", cluster=records[0].cluster, linked=LINKED)
        links, groups = len(holding) + len(rows), {record: [record] for record in first}
        for row in rows:
            left, right = row["left_record"], row["right_record"]
            if groups[left] is not groups[right]:
                smaller, larger = sorted((groups[left], groups[right]), key=len)
                larger += smaller
                groups |= dict.fromkeys(smaller, larger)
                holding.append(Link(first[left], first[right], RULES[row["rule"]], row["score"]))
        shown = captions(tables, (member.record for member in records[:_MOST_SHOWN]))
        return cls(entity_id, records, holding, links - len(holding), shown)

    def path(self, start: Member, end: Member) -> list[Link]:
        """Return the holding links that lead from one record to another."""
        both_ways = (
            way
            for link in self.holding
            for way in (link, Link(link.right, link.left, link.rule, link.score))
        )
        return shortest_chain(((way.left, way.right, way) for way in both_ways), start, end)

    def __repr__(self) -> str:
        title = f"Entity {self.entity_id} has {counted(len(self.records), 'record')}."
        rows = [[str(m), self.captions[m.record]] for m in self.records[:_MOST_SHOWN]]
        note = (
            f"and {len(self.records) - len(rows):,} more" if len(self.records) > len(rows) else ""
        )
        parts = [Grid(title, (), rows, note, labels=2)]
        if self.holding:
            links = self.holding[-_MOST_SHOWN:]
            rows = [[str(k.left), str(k.right), k.rule, f"{k.score:.3f}"] for k in links]
            unlisted = self.further_links + len(self.holding) - len(links)
            note = f"The table `links` has {unlisted:,} more." if unlisted else ""
            title = "The links that hold it together, the weakest last"
            parts.append(Grid(title, ["Record", "Record", "Rule", "Score"], rows, note, labels=3))
        return "\n\n".join(map(str, parts))
