"""Columns' names, as headers give them and as users type them."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence

from linkwell.errors import LinkwellError, suggestion


def distinct_names(header: Iterable[str]) -> list[str]:
    """Name each column once.

    >>> distinct_names(["id", "", "id"])
    ['id', 'column_2', 'id (column 3)']
    """
    names: dict[str, None] = {}
    for number, cell in enumerate(header, start=1):
        name = cell.replace("\0", "")
        name = name if name.strip() else f"column_{number}"
        while name in names:
            name += f" (column {number})"
        names[name] = None
    return list(names)


def find_column(names: Sequence[str], name: str, label: str) -> int | None:
    """Return the place of the column that `name` means, or None. The closest spelling wins.

    >>> find_column(["ID", "Post Code "], "post_code", "crm.csv")
    1
    """
    if name in names and name != _as_in_header(name, names.index(name)):
        return names.index(name)
    header = [_as_in_header(own, place) for place, own in enumerate(names)]
    folds: list[Callable[[str], str]] = [str, _folded, _joined]
    for fold in folds:
        wanted = fold(name)
        places = [place for place, own in enumerate(header) if fold(own) == wanted]
        if len(places) > 1:
            raise LinkwellError(f'{label} has {len(places)} columns "{name}". Rename one.')
        if places:
            return places[0]
    return None


def require_column(names: Sequence[str], name: str, label: str) -> int:
    """Like `find_column`, but a missing column is an error."""
    place = find_column(names, name, label)
    if place is None:
        raise LinkwellError(f'{label} has no column "{name}". {suggestion(name, names)}')
    return place


def _as_in_header(name: str, place: int) -> str:
    return name.removesuffix(f" (column {place + 1})")


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).strip().casefold()


def _joined(name: str) -> str:
    return re.sub(r"[\s_-]+", "_", _folded(name))
