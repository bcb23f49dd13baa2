"""How many real company names get a legal form that fits their register.

The set has `german_names.csv` (OffeneRegister.de: `name`, `register_type`) and `world_names.csv`
(GLEIF: `name`, `country`, `elf_name`). Many registered names spell out no form, so only the book of
corporations has a target.
"""

from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any

import linkwell
from benchmarks.bench import Bench
from benchmarks.tables import Table, target
from linkwell import files

_TARGETS = {"HRB": 0.99}
# A KGaA is a partnership, but it is entered among the corporations.
_FITS: dict[str, Callable[[str, int], bool]] = {
    "HRB": lambda form, group: group in (3, 10) or form.endswith("KGaA"),
    "HRA": lambda form, group: group in (5, 6, 7) or form in ("e.K.", "Co.", "EWIV"),
    "VR": lambda form, group: form == "e.V.",
    "GnR": lambda form, group: group == 4,
}
_LARGEST_FORMS = 25


def legal_forms(bench: Bench) -> None:
    """The share of registered names whose legal form is found."""
    folder = bench.public("legal_forms")
    _german(_with_forms(folder / "german_names.csv"))
    _world(_with_forms(folder / "world_names.csv"))


def _with_forms(path: Path) -> list[dict[str, Any]]:
    rows = files.read(path)
    cleaned = linkwell.clean(rows.select(["name"]), kinds={"name": "company_name"}).table
    rows = rows.append_column("form", cleaned["name_legal_form"])
    return list(rows.append_column("group", cleaned["name_legal_group"]).to_pylist())


def _german(rows: list[dict[str, Any]]) -> None:
    figures = ["Names", "Fitting form", "Target", "Another form", "None"]
    table = Table("Legal forms in the German registers", ["Book"], figures)
    for book, fits in _FITS.items():
        own = [row for row in rows if row["register_type"] == book]
        wrong = [row for row in own if not fits(row["form"] or "", row["group"])]
        share, none = 1 - len(wrong) / len(own), sum(not row["form"] for row in wrong) / len(own)
        aim = target(f"{least:.0%}", share >= least) if (least := _TARGETS.get(book)) else ""
        others = f"{1 - share - none:.2%}", f"{none:.2%}"
        table.row(book, f"{len(own):,}", f"{share:.2%}", aim, *others)


def _world(rows: list[dict[str, Any]]) -> None:
    labels = ["Country", "Registered form", "Mostly found"]
    table = Table("Legal forms around the world", labels, ["Names", "With a form"])
    by_form = defaultdict(list, {("All", ""): [row["form"] for row in rows]})
    for row in rows:
        by_form[row["country"], row["elf_name"]].append(row["form"])
    for (country, name), own in sorted(by_form.items(), key=lambda f: -len(f[1]))[:_LARGEST_FORMS]:
        forms = sorted(filter(None, own))
        mostly = max(dict.fromkeys(forms), key=forms.count, default="")
        table.row(
            country or "", name or "", mostly, f"{len(own):,}", f"{len(forms) / len(own):.0%}"
        )
