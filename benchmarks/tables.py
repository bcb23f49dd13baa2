"""Markdown tables, printed a row at a time."""

from collections.abc import Sequence


class Table:
    """Its first columns are `labels`. The `figures` after them are aligned to the right."""

    def __init__(self, title: str, labels: Sequence[str], figures: Sequence[str]) -> None:
        self._width = len(labels) + len(figures)
        rule = "|---" * len(labels) + "|--:" * len(figures) + "|"
        self._heading = [f"\n## {title}\n", _line([*labels, *figures]), rule]

    def row(self, *cells: str) -> None:
        """Print a row, whose last cells may be left out. A table without rows is not printed."""
        padding = [""] * (self._width - len(cells))
        print(*self._heading, _line([*cells, *padding]), sep="\n", flush=True)
        self._heading = []


def note(text: str) -> None:
    """Print a paragraph."""
    print(f"\n{text}", flush=True)


def target(wanted: object, is_met: bool) -> str:
    """Return the cell for a target."""
    return str(wanted) if is_met else f"{wanted}, **missed**"


def seconds(value: float) -> str:
    """Write a time with no more digits than a second run would repeat."""
    return f"{value:,.{2 if value < 3 else 1}f}"


def _line(cells: Sequence[str]) -> str:
    return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"
