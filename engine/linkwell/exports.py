"""Leave an export alone if it is already that of the published result."""

from pathlib import Path

from linkwell.builds.inputs import digest, digest_file
from linkwell.result import Result
from linkwell.state import State


def export_once(result: Result, folder: Path) -> None:
    """Export a result, unless an earlier build did and no byte of the files has changed since."""
    paths = [folder / name for name in result.file_names]
    with result.opened() as tables:
        # The report also shows what the review page has been told.
        verdicts = f"select count(*), max(judged_at) from {tables.warehouse.table('verdicts')}"
        contents = tables.names["entities"], tables.warehouse.read(verdicts).to_pylist()
        may_be_there = result.summary.stages["publish"].status == "skipped"
        if may_be_there and State(tables.warehouse).has_export(_checksum(contents, paths)):
            return
    result.export(folder)
    with result.opened() as tables:
        State(tables.warehouse).add_export(_checksum(contents, paths))


def _checksum(contents: object, paths: list[Path]) -> str:
    return digest(contents, [digest_file(path) if path.is_file() else None for path in paths])
