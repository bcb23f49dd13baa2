"""From scored pairs to clusters (section 9 of the company paper)."""

from functools import partial
from math import comb

from linkwell.run import Run
from linkwell.spec.conditions import barring
from linkwell.spec.layout import Layout
from linkwell.stages.block import TOKEN_RULES
from linkwell.warehouses.protocol import PairMapper
from linkwell_udfs import deciding
from linkwell_udfs.deciding import Identities, Rescorer, Resolver
from linkwell_udfs.ranks import FLOOR, LINKED, RANKS


def identities_of(run: Run) -> PairMapper[Identities]:
    """Return a mapper over the sources and identifiers of all records."""
    layout = run.layout
    strict = [identifier.clean for identifier in layout.identifiers if not identifier.matches_only]
    prepare = partial(Identities, layout.unique_by_number, strict)
    return run.warehouse.pair_mapper(run.sql("resolve/identities"), prepare)


def coverage_of(layout: Layout) -> float:
    """Return the share of an entity's pairs that will have been compared, if they are a match."""
    wanted = comb(len(layout.sources), 2) + sum(not s.unique for s in layout.sources)
    is_thorough = layout.deduplicates and len(layout.linked) == wanted and not layout.spec.within
    return 0.5 if is_thorough else 0.0


def scored_pairs(run: Run, edit_cutoff: float) -> str:
    """Return the query of all scored pairs, with what is known of each."""
    return run.sql(
        "resolve/scored_pairs",
        floor=FLOOR,
        ranks=RANKS,
        edit_cutoff=edit_cutoff,
        token_rules=TOKEN_RULES,
        is_barred=barring(run.layout),
        has_chained="chained" in run.names,
        has_connected="connected_scores" in run.names,
    )


def rescore(run: Run, identities: PairMapper[Identities], pairs: str, rescorer: Rescorer) -> None:
    """Make `rescored`: of `scored_pairs`, the possible links and all within their components."""
    with run.making("rescored") as name:
        identities.map(name, pairs, rescorer, deciding.RESCORED, connected_by="connects")


def resolve(run: Run, identities: PairMapper[Identities], threshold: float) -> None:
    """Make `decisions` on pairs, and the `clusters` that they form."""
    pairs = f"select * from {run.ref('rescored')}"
    resolver = Resolver(threshold, coverage_of(run.layout))
    with run.making("decisions") as name:
        identities.map(name, pairs, resolver, deciding.DECISIONS, connected_by="connects")
    run.select("resolve/clusters", linked=LINKED)


def find_chained(run: Run) -> bool:
    """Add to `chained` the pairs that `require` bars but a chain joined. Say if any are new."""
    if not run.layout.spec.require:
        return False
    known = run.count("chained") if "chained" in run.names else 0
    run.select("resolve/chained", is_barred=barring(run.layout), has_chained=bool(known))
    return run.count("chained") > known
