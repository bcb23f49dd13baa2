"""Choose the pairs worth comparing (section 5 of the company paper, and rules for any schema)."""

from dataclasses import dataclass, replace
from typing import Any

from linkwell.run import Run
from linkwell.spec.layout import Field, Layout

MAX_BLOCK_SIZE = 30
_PLACE_LENGTHS = (1, 2, 3, 4, 5, 12)
"""The starts of a place that can narrow a token. The paper ends at five."""

RULE_NAMES = (
    "token",
    "token_and_postcode",
    "token_and_city",
    "token_pair",
    "token_pair_and_postcode",
    "token_pair_and_city",
    "phone",
    "identifier",
    "exact",
    "name",
    "name_and_place",
    "value",
    "value_pair",
    "neighbours",
    "distance",
)
"""The paper's eight, then ours. A candidate's `rules` has bit `n` set if rule `n` found it."""

BITS = {name: 1 << place for place, name in enumerate(RULE_NAMES)}
TOKEN_RULES = BITS["token"] | BITS["token_and_postcode"] | BITS["token_and_city"]


@dataclass(frozen=True)
class Effort:
    """How much work each record may cause."""

    rare: int
    """A term is rare, and needs no further narrowing, in up to this many records."""
    paired_values: int
    """How many of a record's frequent values are combined in twos."""
    crowded_values: int
    """How many of them, if their block is over the cap, still join sorted neighbours."""
    window: int
    candidates: int
    letters: int = 5
    """A token of a company's name is a word cut to this. Among many, five are seldom rare."""
    second_letters: int = 5
    """The same for the second of a pair. Fewer are enough there, and survive abbreviation."""
    token_cap: int = MAX_BLOCK_SIZE
    """The cap on the blocks of those tokens."""
    aim: int = 10
    """A place narrows a frequent token until so many records can be expected to have both."""
    likeness: int = 0
    """How alike, in percent, names that share a token must look. Each member of a block adds 1."""

    @classmethod
    def suiting(cls, run: Run) -> "Effort":
        """Few records can afford a wide search. A company's name needs little help."""
        records = run.count("raw")
        if records <= 20_000:
            return cls(MAX_BLOCK_SIZE, 7, 3, 3, 25)
        if records <= 100_000:
            return cls(20, 6, 1, 2, 12)
        if not _names_suffice(run):
            return cls(12, 6, 1, 2, 12) if records <= 500_000 else cls(8, 5, 1, 1, 12)
        uncounted = _uncounted(run.layout)
        if records <= 500_000 or not run.layout.identifiers:
            # A look-up has few pairs, and the model needs unlike ones among them to adapt.
            return replace(_COMPANIES, likeness=0) if uncounted else _COMPANIES
        # Only sorted neighbours hold together an entity that is larger than a block.
        many = {source.number for source in run.layout.sources if not source.unique}
        return replace(MANY_COMPANIES, window=int(bool(many - {*uncounted})))


_COMPANIES = Effort(12, 3, 0, 1, 12, letters=9, second_letters=4, aim=1, likeness=45)
MANY_COMPANIES = replace(_COMPANIES, rare=16, paired_values=0, window=0, token_cap=16, likeness=63)


@dataclass(frozen=True)
class Rule:
    """A rule's name, and its call of a macro in sql/block/rules.sql."""

    name: str
    macro: str
    arguments: tuple[Any, ...] = ()

    @property
    def bit(self) -> int:
        return BITS[self.name]


def block(run: Run, effort: Effort, stage: str = "candidates") -> None:
    """Make `candidates` from `cleaned`, or a `stage` that a complete join will add to."""
    layout = run.layout
    names = [field for field in layout.compared if field.kind.name == "company_name"]
    places = _places(layout)
    offers = _offers(layout, effort)
    rules = _rules(layout, effort, list(places), offers)
    if layout.spec.within:
        # Without a model, a pair beyond the distance needs a rule to vouch for it.
        names, offers = [], []
        rules = [rule for rule in rules if rule.name in ("identifier", "exact")]
        if not rules:
            return
    context = {
        "cap": MAX_BLOCK_SIZE,
        "effort": effort,
        "tokens": sum(bit for name, bit in BITS.items() if name.startswith("token")),
        "names": names,
        "places": places,
        "lengths": _PLACE_LENGTHS,
        "offers": offers,
        "uncounted": _uncounted(layout),
        "certain": [rule.bit for rule in rules if rule.name in ("identifier", "exact")],
        "sorted_by": _sorted_by(layout),
        "neighbours": BITS["neighbours"],
    }
    with run.scratch() as make:
        wanted = {
            "name_terms": names,
            "places": names and places,
            "values": offers,
            "exact_keys": layout.exact_fields,
        }
        for table in filter(wanted.get, wanted):
            make(table, run.sql(f"block/{table}", **context))
        run.select("block/blocks", rules=rules, **context)
    run.select("block/candidates", stage, **context)


def _places(layout: Layout) -> dict[str, Field]:
    return {kind: field for kind in ("postcode", "city") if (field := layout.first(kind))}


def _names_suffice(run: Run) -> bool:
    """Whether the records are companies that a word of the name and a place will find.

    An employer does not find a person, and one slip spoils the only token of a one-word name.
    """
    layout, places = run.layout, _places(run.layout)
    are_people = sum(field.kind.name == "person_name" for field in layout.compared) > 1
    if layout.main_field.kind.name != "company_name" or are_people or not places:
        return False
    return all(row["is_well_named"] for row in run.rows("block/well_named", places=places.values()))


def _rules(
    layout: Layout, effort: Effort, places: list[str], offers: list[tuple[Field, int, bool]]
) -> list[Rule]:
    rules = [Rule("neighbours", "crowd")] if effort.window else []
    if layout.first("company_name"):
        for words, term in enumerate(("name", "token", "token_pair")):
            rules.append(Rule(term, "rare_term", (words,)))
            for place in places:
                name = f"{term}_and_{place}" if words else "name_and_place"
                rules.append(Rule(name, "placed_term", (words, place)))
    phones = [str(group) for field, group, _ in offers if field.kind.name == "phone"]
    is_phone = f"field_no in ({', '.join(phones)})" if phones else "false"
    if phones:
        rules.append(Rule("phone", "value", (is_phone,)))
    if offers:
        rules.append(Rule("value", "value", (f"not {is_phone}",)))
    if offers and effort.paired_values:
        rules.append(Rule("value_pair", "value_pair"))
    if layout.identifiers:
        rules.append(Rule("identifier", "identifier"))
    if layout.exact_fields:
        rules.append(Rule("exact", "exact"))
    return rules


def _offers(layout: Layout, effort: Effort) -> list[tuple[Field, int, bool]]:
    """Return each field that offers keys, its group, and whether it offers words or its value."""
    offers = []
    for number, field in enumerate(layout.compared):
        kind = field.kind
        # Given and family names share their keys, as people swap them.
        group = -1 if kind.name == "person_name" else number
        has_other_keys = kind.name == "company_name" or kind.keys == "both"
        if kind.keys in ("words", "both") and (effort.crowded_values or not has_other_keys):
            offers.append((field, group, True))
        is_common = kind.name in ("city", "postcode", "country", "year", "category")
        if kind.keys in ("value", "both") and (effort.paired_values or not is_common):
            offers.append((field, number, False))
    return offers


def _sorted_by(layout: Layout) -> list[Field]:
    """Return the fields that order a large block. Databases write the same number differently."""
    fields = sorted(layout.compared, key=lambda field: field != layout.main_field)
    return [field for field in fields if field.kind.name != "number"][:4]


def _uncounted(layout: Layout) -> list[int]:
    """Return the many sides of many-to-one links: any number of their records may share a block."""
    many: list[int] = []
    for source in sorted(layout.sources, key=lambda source: source.number):
        is_many = not source.unique and not source.deduplicate
        if is_many and not any((other, source.number) in layout.linked for other in many):
            many.append(source.number)
    return many
