"""How the cost of each command grows, on two generated lists of firms."""

import csv
import random
import shutil
from collections.abc import Callable
from functools import partial
from itertools import product
from pathlib import Path

from benchmarks.bench import Bench, once_compiled
from benchmarks.tables import Table, note, target
from benchmarks.tasks import Row
from benchmarks.timing import Cost, measure, python

BOUND = 12
SKEWS: dict[str, Callable[[Row], Row]] = {
    "none": lambda firm: {},
    "token": lambda firm: {"name": f"Nordstern {firm['name']}"},
    "name": lambda firm: {"name": "Nordstern Bau GmbH"},
    "address": lambda firm: {"street": "Postfach 1", "postcode": "60311", "city": "Frankfurt"},
    "identifier": lambda firm: {"tax_no": "DE123456789"},
}
"""What half of the firms have in common."""

COMMANDS = {
    "build": "build --database :memory: --out out",
    "link": "link a.csv b.csv --id id --out out",
    "join": "join a.csv b.csv --on name,street,postcode,city --within 2 --id id --out out.csv",
    "clean": "clean a.csv --id id --out out.csv",
}
SPEC = """
name: scaling
fields: { name: company_name, street: street, postcode: postcode, city: city }
identifiers: { tax: tax_no }
sources:
  a: { file: a.csv, id: id }
  b: { file: b.csv, id: id }
"""
SYLLABLES = [start + vowel for start in "bdfghklmnprstw" for vowel in ("a", "e", "in", "or", "ul")]
TRADES = ["Bau", "Logistik", "Elektro", "Druck", "Handel", "Immobilien", "Technik", "Medien"]


def scaling(bench: Bench) -> None:
    """Whether ten times the rows cost at most twelve times the CPU time and memory, under skew."""
    sizes = 100, bench.size(10_000), 10 * bench.size(10_000)
    figures = ["CPU seconds", "Ratio", "Net", "Peak MB", "Ratio", "Net", "Target"]
    table = Table(f"From {sizes[1]:,} to {sizes[2]:,} rows", ["Command", "In half"], figures)
    for skew, name in product(bench.narrowed(SKEWS), bench.narrowed(COMMANDS)):
        lists = (bench.kept(f"lists_{n}_{skew}", partial(write_lists, n, skew)) for n in sizes)
        costs = [_measured(bench, COMMANDS[name], folder) for folder in lists]
        times, peaks = [c.cpu_seconds for c in costs], [1000 * c.gigabytes for c in costs]
        aim = target(BOUND, all(large <= BOUND * small for _, small, large in (times, peaks)))
        table.row(f"`{name}`", skew, *_growth(*times), *_growth(*peaks), aim)
    note("The net ratio leaves out the cost of 100 rows, as start-up would hide growth.")


def write_lists(rows: int, skew: str, folder: Path) -> None:
    """Write a.csv and b.csv, which share half of their firms, a third of them with a typo."""
    rng = random.Random(1)

    def word(syllables: int) -> str:
        return "".join(rng.choices(SYLLABLES, k=syllables)).title()

    towns = [(f"{rng.randrange(1000, 99999):05}", word(3)) for _ in range(2000)]
    with (folder / "a.csv").open("w") as left, (folder / "b.csv").open("w") as right:
        columns = ["id", "name", "street", "postcode", "city", "tax_no"]
        a, b = (csv.DictWriter(file, columns) for file in (left, right))
        a.writeheader()
        b.writeheader()
        for number in range(rows * 3 // 2):
            postcode, city = rng.choice(towns)
            firm = {
                "id": str(number),
                "name": f"{word(4)} {rng.choice(TRADES)} {rng.choice(['GmbH', 'AG', 'KG'])}",
                "street": f"{word(3)}weg {rng.randrange(1, 99)}",
                "postcode": postcode,
                "city": city,
                "tax_no": f"DE{rng.randrange(10**8, 10**9)}" if rng.random() < 0.4 else "",
            }
            firm |= SKEWS[skew](firm) if number % 2 else {}
            if number < rows:
                a.writerow(firm)
            if number >= rows // 2:
                typo = {"name": firm["name"][:3] + firm["name"][4:]} if number % 3 == 0 else {}
                b.writerow(firm | typo)
    (folder / "linkwell.yml").write_text(SPEC)


def _measured(bench: Bench, arguments: str, lists: Path) -> Cost:
    folder = shutil.copytree(lists, bench.scratch() / "lists")
    return once_compiled(partial(measure, python("linkwell", *arguments.split()), folder))


def _growth(start: float, small: float, large: float) -> list[str]:
    net = f"{(large - start) / (small - start):.1f}" if small > 1.2 * start else ""
    return [f"{small:,.1f} → {large:,.1f}", f"{large / small:.1f}", net]
