"""What a join is asked to do, checked before any work."""

import csv
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import Any, NamedTuple, TypeAlias

from linkwell.errors import LinkwellError, suggestion
from linkwell.metric.measures import Metric, check_count, check_size, record_metric
from linkwell_udfs.metrics import RecordMetric

On: TypeAlias = str | Sequence[str] | Mapping[str, str]
"""Columns, as "a,b=c", as ["a", "b=c"] or as {"a": "a", "b": "c"}."""

COMPLETE = ("auto", "scan", "mtree", "partition", "hash")
INCOMPLETE = ("blocking", "neighbourhood", "lsh")
CODES = ("soundex", "nysiis", "double_metaphone", "cologne")


class Column(NamedTuple):
    """A column's name on each side."""

    left: str
    right: str

    @classmethod
    def parse(cls, text: str) -> "Column":
        """Read `name`, or `left=right`."""
        left, _, right = text.partition("=")
        return cls(left, right or left)


class KeyPart(NamedTuple):
    """A column of a key, and the phonetic code to take of it, if any."""

    column: Column
    code: str | None


@dataclass(frozen=True)
class Linker:
    """A method, with the settings of the incomplete ones."""

    method: str = "auto"
    keys: tuple[tuple[KeyPart, ...], ...] = ()
    window: int = 10
    bands: int = 10
    band_size: int = 2
    shingle_size: int = 2

    @property
    def is_complete(self) -> bool:
        """Whether no pair can be missed."""
        return self.method in COMPLETE


@dataclass(frozen=True)
class Request:
    """One of `within` and `nearest` is set."""

    columns: tuple[Column, ...]
    metric: RecordMetric
    within: float | None = None
    nearest: int | None = None
    linker: Linker = Linker()
    max_pairs: int | None = None
    clean: bool = False


def make_request(
    on: On,
    *,
    within: float | None = None,
    nearest: int | None = None,
    metric: Metric | Mapping[str, Metric] | None = None,
    weights: Mapping[str, float] | None = None,
    linker: Linker | None = None,
    max_pairs: int | None = None,
    clean: bool = False,
) -> Request:
    """Check a user's settings. In a mapping of metrics, "*" stands for all other fields."""
    if (within is None) == (nearest is None):
        raise LinkwellError("Give either --within DISTANCE or --nearest N, and not both.")
    columns = parse_columns(on)
    metrics = dict(metric) if isinstance(metric, Mapping) else {"*": metric or "levenshtein"}
    default = metrics.pop("*", "levenshtein")
    metric_of = _by_column("--metric", metrics, columns)
    weight_of = _by_column("--weight", weights or {}, columns)
    sizes = {c: check_size(f'The weight of "{c.left}"', weight_of.get(c, 1)) for c in columns}
    # A field of no weight changes no distance.
    columns = [column for column in columns if sizes[column]]
    if not columns:
        raise LinkwellError("Every weight is 0, so all records would be equal. Raise one.")
    summed = record_metric(
        [metric_of.get(c, default) for c in columns], [sizes[c] for c in columns]
    )
    return Request(
        tuple(columns),
        summed,
        None
        if within is None
        else float(summed.rounded(min(check_size("--within", within), 1e18))),
        None if nearest is None else check_count("--nearest", nearest),
        linker or Linker(),
        None if max_pairs is None else check_count("--max-pairs", max_pairs),
        clean,
    )


def make_linker(method: str, on: On, keys: str | Sequence[str] = (), **sizes: int | None) -> Linker:
    """Check a method and its settings, which are those of `Linker`."""
    method = method.lower().replace("neighborhood", "neighbourhood").removeprefix("sorted_")
    if method not in COMPLETE + INCOMPLETE:
        choices = suggestion(method, COMPLETE + INCOMPLETE)
        raise LinkwellError(f'There is no method "{method}". {choices}')
    keys = [keys] if isinstance(keys, str) else keys
    if bool(keys) != (method in ("blocking", "neighbourhood")):
        raise LinkwellError(
            "--key goes with --method blocking and --method neighbourhood, and they need one, "
            'such as --key "soundex(surname)+year".'
        )
    given = {name: size for name, size in sizes.items() if size is not None}
    for name, size in given.items():
        option, owner = (
            "--" + name.replace("_", "-"),
            "neighbourhood" if name == "window" else "lsh",
        )
        if method != owner:
            raise LinkwellError(f"{option} has no effect without --method {owner}.")
        check_count(option, size, *((2, 10**9) if name == "window" else (1, 100)))
    columns = parse_columns(on)
    parsed = tuple(tuple(_key_part(part, columns) for part in key.split("+")) for key in keys)
    return Linker(method, parsed, **given)


def parse_linker(text: str, on: On) -> Linker:
    """Read a method with its settings: the numbers first, and then the keys.

    >>> parse_linker("lsh:5,3", "name").band_size
    3
    """
    method, _, rest = text.partition(":")
    settings = [setting.strip() for setting in rest.split(",") if setting.strip()]
    names = ["bands", "band_size", "shingle_size"] if method == "lsh" else ["window"]
    numbers = [] if method == "blocking" else list(takewhile(str.isdecimal, settings))
    sizes = dict(zip(names, map(int, numbers), strict=False))
    try:
        return make_linker(method, on, settings[len(sizes) :], **sizes)
    except LinkwellError as error:
        raise LinkwellError(
            f'--linker "{text}": {error}\nThe forms with settings are blocking:KEY,..., '
            "neighbourhood:WINDOW,KEY,... and lsh:BANDS,BAND_SIZE[,SHINGLE_SIZE]."
        ) from error


def parse_columns(on: On) -> list[Column]:
    """Read the fields to compare. As in CSV, double quotes keep a comma inside a name.

    >>> parse_columns('a,"b, c=d"')
    [Column(left='a', right='a'), Column(left='b, c', right='d')]
    """
    if isinstance(on, Mapping):
        columns = [Column(*names) for names in on.items()]
    else:
        names = next(csv.reader([on], skipinitialspace=True), []) if isinstance(on, str) else on
        columns = [Column.parse(name) for name in names]
    if not columns or not all(column.left for column in columns):
        raise LinkwellError("--on must name the columns to compare, such as forename,surname.")
    for column in columns:
        if columns.count(column) > 1:
            raise LinkwellError(f'--on has "{column.left}" twice. Give it a --weight instead.')
    return columns


def _by_column(
    option: str, settings: Mapping[str, Any], columns: list[Column]
) -> dict[Column, Any]:
    found = {}
    for name, setting in settings.items():
        column = _named(name, columns)
        if column is None:
            choices = suggestion(name, (column.left for column in columns))
            raise LinkwellError(f'{option}: "{name}" is not a field of --on. {choices}')
        found[column] = setting
    return found


def _named(name: str, columns: list[Column]) -> Column | None:
    return next((c for side in (0, 1) for c in columns if c[side].strip() == name.strip()), None)


def _key_part(text: str, columns: list[Column]) -> KeyPart:
    text, code = text.strip(), None
    if call := re.fullmatch(r"(\w+)\((.+)\)", text):
        code, text = call[1].lower(), call[2]
        if code not in CODES:
            raise LinkwellError(f'--key: there is no code "{code}". {suggestion(code, CODES)}')
    return KeyPart(_named(text, columns) or Column.parse(text), code)
