"""Checks that stop a build which would do harm, and leave the last result in place."""

from typing import TYPE_CHECKING

from linkwell.builds.renumbering import renumbered, unsteady_sources, untraceable
from linkwell.errors import GuardError

if TYPE_CHECKING:
    from linkwell.builds.build import Build

_ALWAYS_ALLOWED = 20
"""In a small linkage a few corrections are a large share. The default lets this many through."""
_NAMED_RECORDS = 20


def check_sources(run: "Build") -> None:
    """Stop if a source has shrunk to nearly nothing, as after a failed delivery."""
    least = run.layout.spec.guards.min_source_share
    for name, records in run.memory.sources.items():
        if records < least * (before := run.last.sources.get(name, 0)):
            problem = f'Source "{name}" has shrunk from {before:,} records to {records:,}'
            _stop(run, f"{problem}, below guards.min_source_share ({least:g}).")


def check_traceable(run: "Build") -> None:
    """Stop if neither their IDs nor their content say which record is which."""
    for source, old_id, new_id in untraceable(run):
        _stop(
            run,
            f'Every record of "{source}" has changed, or other columns are read, and the one that '
            f'was "{old_id}" now seems to be "{new_id}". Entity IDs would go to other records. '
            "Make the two changes in two builds.",
        )


def check_overrides(run: "Build") -> None:
    """Stop if overrides or labels would fall on other records than were meant, as rows moved."""
    if run.inputs.labels is None or not (query := renumbered(run)):
        return
    overridden = {record for override in run.inputs.overrides for record in override[:2]}
    moves, places = [], set()
    for row in run.rows("builds/displaced", renumbered=query):
        record = source, old_id = run.layout.numbered(row["source_no"]).name, row["old_id"]
        today = f'now "{row["id"]}"' if row["id"] else "changed or gone"
        moves.append(f'\n  {source} "{old_id}" is {today}')
        places.add('the table "overrides"' if record in overridden else "the labels")
    if moves:
        more = len(moves) - _NAMED_RECORDS
        _stop(
            run,
            "Overrides or labels name records by IDs that they no longer have:"
            + "".join(moves[:_NAMED_RECORDS])
            + (f"\n  and {more:,} more" if more > 0 else "")
            + f"\nCorrect {' and '.join(sorted(places))}. "
            + "An `id` column keeps this from happening.",
        )


def check_changes(run: "Build") -> None:
    """Stop if too many of the published entities would be merged, split or deleted."""
    if "entities" not in run.previous.names:
        return
    guards, (counts,) = run.layout.spec.guards, run.rows("builds/upheaval")
    allowed = guards.max_changed_share * counts["entities"]
    if "max_changed_share" not in guards.model_fields_set:
        allowed = max(allowed, _ALWAYS_ALLOWED)
    if counts["changed"] > allowed:
        _stop(
            run,
            f"This build would merge, split or delete {counts['changed']:,} of the "
            f"{counts['entities']:,} entities, above guards.max_changed_share "
            f"({guards.max_changed_share:g}).",
        )


def check_ids_kept(run: "Build", published: dict[str, str]) -> None:
    """Stop if a table that IDs are handed on through has been dropped."""
    for stage in ("entities", "entity_lookup", *(["members"] if unsteady_sources(run) else [])):
        if stage not in run.previous.names:
            problem = f'The table "{published[stage]}" has been dropped'
            _stop(run, f"{problem}, and the published entity IDs cannot be kept without it.")


def _stop(run: "Build", problem: str) -> None:
    if not run.options.force:
        raise GuardError(
            f"{problem}\nNothing was published. If this is as it should be, build with --force."
        )
    run.notes.append(f"{problem} The build was forced.")
