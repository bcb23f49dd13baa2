"""Words that hint at what a column holds: headers.csv for its name, cues.csv for its values."""

import csv
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from linkwell.inference.columns import Column, words
from linkwell.templates import vocabulary


@dataclass(frozen=True)
class Words:
    """Whole words, and in the files' notation `beginnings*` and `*endings`."""

    whole: frozenset[str]
    beginnings: tuple[str, ...] = ()
    endings: tuple[str, ...] = ()

    def __contains__(self, word: str) -> bool:
        return word in self.whole or word.startswith(self.beginnings) or word.endswith(self.endings)


def named_roles(column: Column) -> list[str]:
    """Return the roles that a column's name suggests, the most telling first."""
    header = column.header
    spans = [(start, start + n) for n in (1, 2, 3) for start in range(len(header) - n + 1)]
    phrases = ["".join(header[start:end]) for start, end in spans]
    return [
        role for role, known in _read("headers.csv").items() if any(p in known for p in phrases)
    ]


def cue_share(column: Column, role: str) -> float:
    """Return the share of a column's values that have a word typical of the role."""
    known = _given_names() if role == "given" else _read("cues.csv")[role]
    cues = {word for word in column.vocabulary if word in known}
    hits = sum(not cues.isdisjoint(value) for value in column.sample_words)
    return hits / max(len(column.sample), 1)


def country_share(column: Column) -> float:
    """Return the share of a column's values that are a country's name or code."""
    hits = sum(" ".join(value) in _countries() for value in column.sample_words)
    return hits / max(len(column.sample), 1)


def differ_only_in_form(a: str, b: str) -> bool:
    """Return whether two folded names are one but for how, or whether, a legal form is written.

    >>> differ_only_in_form("lindltd", "lindlimited"), differ_only_in_form("lindltd", "lindplc")
    (True, False)
    """
    one, other = _forms_by_stem(a), _forms_by_stem(b)
    return a in other or b in one or any(other.get(stem) == form for stem, form in one.items())


def _forms_by_stem(name: str) -> dict[str, str]:
    forms = _legal_forms()
    return {name[:end]: forms[name[end:]] for end in range(1, len(name)) if name[end:] in forms}


@cache
def _legal_forms() -> dict[str, str]:
    """Return the form of each folded spelling that offers no choice of words."""
    return {
        "".join(words(spelling)): row["form"]
        for row in vocabulary("legal_forms")
        for spelling in "|".join((row["form"], row["at_end"], row["after_name"])).split("|")
        if spelling and "/" not in spelling
    }


@cache
def _countries() -> frozenset[str]:
    names = (name for row in vocabulary("countries") for name in "|".join(row.values()).split("|"))
    return frozenset(" ".join(words(name)) for name in names)


@cache
def _read(name: str) -> dict[str, Words]:
    return {role: _parsed(listed.split()) for role, listed in _rows("linkwell.inference", name)}


@cache
def _given_names() -> Words:
    rows = _rows("linkwell_udfs", "nicknames.csv")
    return Words(frozenset(name.lower() for row in rows for name in row))


def _parsed(listed: list[str]) -> Words:
    return Words(
        frozenset(word for word in listed if "*" not in word),
        tuple(word.strip("*") for word in listed if word.endswith("*")),
        tuple(word.strip("*") for word in listed if word.startswith("*")),
    )


def _rows(package: str, name: str) -> Iterator[list[str]]:
    return csv.reader(files(package).joinpath(name).read_text("utf-8").splitlines()[1:])
