"""Write synthetic birth and death registers: the workload for the distance join.

    python -m benchmarks.vital_records BIRTHS DEATHS FOLDER [--seed N]

Six name fields per record, skewed like nineteenth-century Scottish names: a few
forenames cover half the population, siblings share five fields, and the father's
surname repeats the child's. FOLDER gets births.parquet, deaths.parquet and
truth.parquet.
"""

# ruff: noqa: SIM905
import argparse
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.random import Generator
from numpy.typing import NDArray

Names = NDArray[np.object_]

MEN = """john james william alexander robert thomas david george andrew donald charles
peter hugh archibald angus duncan joseph henry neil malcolm samuel walter daniel adam""".split()
WOMEN = """mary margaret elizabeth janet isabella jane ann agnes catherine helen christina
jessie sarah marion annie jean flora euphemia barbara anne martha grace effie isobel""".split()
ONSETS = "b br c cr d dr f fr g gr h k l m n p r s st t w wh".split()
VOWELS = "a e i o u ai ea ie ou".split()
CODAS = "b ck d g l ll m n nd r rd rn s t th w".split()
ENDINGS = ["", "", "son", "ton", "ie", "er", "an", "ock", "ley", "ford"]
LETTERS = "abcdefghijklmnopqrstuvwxyz"
TYPO_RATE = 0.03
DEATHS_WITH_A_BIRTH = 0.35
CHILDREN_PER_FAMILY = 4


def coin_names(
    rng: Generator, count: int, known: Sequence[str] = (), mac_share: float = 0
) -> Names:
    names = dict.fromkeys(known)
    while len(names) < count:
        stem = "".join(
            part[rng.integers(len(part))]
            for _ in range(rng.integers(1, 3))
            for part in (ONSETS, VOWELS, CODAS)
        )
        prefix = ("mc", "mac")[rng.integers(2)] if rng.random() < mac_share else ""
        names[prefix + stem + ENDINGS[rng.integers(len(ENDINGS))]] = None
    return np.array(list(names), dtype=object)


def draw(rng: Generator, names: Names, count: int, exponent: float, offset: int) -> Names:
    weights = (np.arange(len(names)) + offset) ** -exponent
    return names[rng.choice(len(names), count, p=weights / weights.sum())]


def mistype(rng: Generator, column: Names) -> Names:
    column = column.copy()
    rows = np.flatnonzero(rng.random(len(column)) < TYPO_RATE)
    for row, (place, letter, kind) in zip(rows, rng.random((len(rows), 3)), strict=True):
        name = column[row]
        at, new = int(place * len(name)), LETTERS[int(letter * 26)]
        inserted, skipped = ((new, 1), (new, 0), ("", 1))[int(kind * 3)]
        column[row] = name[:at] + inserted + name[at + skipped :]
    return column


def population(rng: Generator, size: int) -> dict[str, Names]:
    families = max(1, size // CHILDREN_PER_FAMILY)
    surnames = coin_names(rng, 40_000, mac_share=0.2)
    men, women = coin_names(rng, 1_500, MEN), coin_names(rng, 1_500, WOMEN)
    family = rng.integers(families, size=size)
    surname = draw(rng, surnames, families, 1.25, 30)[family]
    sons, daughters = draw(rng, men, size, 1.7, 4), draw(rng, women, size, 1.7, 4)
    return {
        "forename": np.where(rng.random(size) < 0.5, sons, daughters),
        "surname": surname,
        "father_forename": draw(rng, men, families, 1.7, 4)[family],
        "father_surname": surname,
        "mother_forename": draw(rng, women, families, 1.7, 4)[family],
        "mother_surname": draw(rng, surnames, families, 1.25, 30)[family],
    }


def write_register(
    rng: Generator, people: dict[str, Names], rows: NDArray[np.int64], path: Path
) -> None:
    columns = {name: pa.array(mistype(rng, values[rows])) for name, values in people.items()}
    pq.write_table(pa.table({"id": np.arange(len(rows)), **columns}), path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("births", type=int)
    parser.add_argument("deaths", type=int)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()

    rng = np.random.default_rng(args.seed)
    linked = min(args.births, int(args.deaths * DEATHS_WITH_A_BIRTH))
    size = args.births + args.deaths - linked
    people = population(rng, size)
    died = rng.permutation(np.r_[rng.permutation(args.births)[:linked], args.births : size])

    args.folder.mkdir(parents=True, exist_ok=True)
    write_register(rng, people, np.arange(args.births), args.folder / "births.parquet")
    write_register(rng, people, died, args.folder / "deaths.parquet")
    deaths = np.flatnonzero(died < args.births)
    truth = pa.table({"left_id": died[deaths], "right_id": deaths})
    pq.write_table(truth, args.folder / "truth.parquet")


if __name__ == "__main__":
    main()
