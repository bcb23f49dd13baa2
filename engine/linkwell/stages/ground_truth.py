"""Labels from identifiers and balance sheets (section 6 of the company paper)."""

from dataclasses import dataclass
from math import ceil

from linkwell.run import Run
from linkwell.stages.block import BITS, MAX_BLOCK_SIZE
from linkwell.tabulation import counted
from linkwell_udfs.ranks import RANKS


@dataclass(frozen=True)
class Basis:
    """Something known of a pair: the label that it gives, and the rule by which it links."""

    is_match: bool | None
    rule: str | None = None


BASES = {
    "labelled_match": Basis(True, "override"),
    "labelled_non_match": Basis(False),
    "identifier": Basis(True, "identifier"),
    "identifier_with_field": Basis(True, "identifier"),  # as a register number with its postcode
    "contested": Basis(None, "identifier"),  # as many differ as agree, so the score decides
    "indirect_identifier": Basis(True, "indirect_identifier"),
    "balance_sheets_agree": Basis(True, "balance_sheet"),
    "exact": Basis(None),  # a label would teach the model only what the rule already says
    "identifiers_differ": Basis(False),
    "balance_sheets_differ": Basis(False),
    "partner_elsewhere": Basis(False),
    "identifier_and_field_differ": Basis(False),
    "identifier_differs": Basis(None),  # it may be stale
}

_SHEETS = {"match_below": 0.03, "non_match_above": 0.5}
_SHARE_OF_ITEMS = 8 / 11


def derive_ground_truth(run: Run) -> None:
    """Make `ground_truth` from `candidates`."""
    if "labelled" in run.names:
        _key_labels(run)
    sheets = run.layout.balance_sheets
    least_items = ceil(_SHARE_OF_ITEMS * len(sheets.items) - 1e-9) if sheets else 0
    with run.scratch() as make:
        make(
            "evidence",
            run.sql("ground_truth/evidence", bits=BITS, least_items=least_items, **_SHEETS),
        )
        run.select(
            "ground_truth/ground_truth",
            bases=BASES,
            ranks=RANKS,
            cap=MAX_BLOCK_SIZE,
            has_labels="labels" in run.names,
        )


def _key_labels(run: Run) -> None:
    if unknown := run.rows("ground_truth/unknown_labels"):
        source = run.layout.numbered(unknown[0]["source_no"])
        run.notes.append(
            f"Labels name {counted(len(unknown), 'record')} that no source has, such as "
            f'"{unknown[0]["id"]}" of {source.name}. Those labels were not used.'
        )
    run.select("ground_truth/labels")
