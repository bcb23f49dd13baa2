"""The shape of linkwell.yml. docs/spec.md describes each key."""

from pathlib import Path
from typing import Annotated, Any, Literal, Self

import pydantic
from pydantic import AfterValidator, ConfigDict, model_validator
from pydantic.json_schema import SkipJsonSchema

from linkwell.errors import LinkwellError
from linkwell.fields import KindName
from linkwell.limits import MAX_IDENTIFIERS, MAX_SOURCES
from linkwell.spec.short_forms import KeysAlone, OneOrMore, ShortFor


def _known_encoding(name: str) -> str:
    try:
        "a".encode(name)
    except LookupError:
        raise ValueError(f'"{name}" is unknown. Give a name such as utf-8 or cp1250') from None
    return name


def _one_character(separator: str) -> str:
    separator = "\t" if separator in ("tab", r"\t") else separator
    if len(separator) != 1 or separator in '"\r\n':
        raise ValueError("give one character other than a quote, or `tab`")
    return separator


Name = Annotated[str, pydantic.Field(min_length=1)]
Names = Annotated[list[Name], pydantic.Field(min_length=1), OneOrMore]
Share = Annotated[float, pydantic.Field(gt=0, le=1)]
Spelled = Annotated[str, pydantic.Field(pattern=r"^[^|#\t]*[\p{L}\p{N}][^|#\t]*$", max_length=200)]
NotEmpty = pydantic.Field(min_length=1)


class Part(pydantic.BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, populate_by_name=True)

    @model_validator(mode="before")
    @classmethod
    def _without_empty_keys(cls, value: Any) -> Any:
        """A key whose entries are all commented out is as good as absent."""
        if not isinstance(value, dict):
            return value
        return {key: item for key, item in value.items() if item is not None}

    def _exactly_one(self, *keys: str) -> Self:
        if sum(getattr(self, key) is not None for key in keys) != 1:
            raise ValueError("give exactly one of " + ", ".join(k for k in keys if k != "data"))
        return self


class Field(Part):
    """Something known of a record, by which it is compared."""

    kind: KindName
    tolerance: Share = 0.05
    unless: Name | None = None
    compare: bool = True


class Identifier(Part):
    """A key that some records of several sources share."""

    columns: Names
    format: Literal["plain", "register", "lei", "isin", "bic"] | None = None
    matches_only: bool = False


class BalanceSheets(Part):
    """Figures that agree only when two records are of one firm."""

    year: Name
    unless: Name | None = None
    items: Names


class Mapping(Part):
    """Where a source keeps one of the linkage's columns."""

    column: Name | None = None
    sql: Name | None = None
    codes: dict[str, str | None] | None = None
    unit: Annotated[float, pydantic.Field(gt=0, allow_inf_nan=False)] | None = None

    @model_validator(mode="after")
    def _one_origin(self) -> Self:
        return self._exactly_one("column", "sql")


class Alias(Mapping):
    """Further values of a column."""

    split: Name | None = None


class Relation(Part):
    """Rows from a file, a table, a query or, from Python, a data frame."""

    file: Path | None = None
    table: Name | None = None
    query: Name | None = None
    data: SkipJsonSchema[Any] = pydantic.Field(default=None, exclude=True, repr=False)
    sheet: Name | None = None
    encoding: Annotated[str, AfterValidator(_known_encoding)] | None = None
    separator: Annotated[str, AfterValidator(_one_character)] | None = None
    header_row: Annotated[int, pydantic.Field(ge=1)] | None = None

    @model_validator(mode="after")
    def _one_origin(self) -> Self:
        for key in ("sheet", "encoding", "separator", "header_row"):
            if getattr(self, key) and not self.file:
                raise ValueError(f"`{key}` applies only to a `file`")
        return self._exactly_one("file", "table", "query", "data")


class Source(Relation):
    """One register or list."""

    id: Names
    unique: bool = False
    deduplicate: bool | None = None
    period: Name | None = None
    decimal: Literal[".", ","] | None = None
    date_order: Literal["dmy", "mdy", "ymd"] | None = None
    columns: dict[Name, Annotated[Mapping, ShortFor("column")] | None] = {}
    aliases: dict[Name, Annotated[list[Annotated[Alias, ShortFor("column")]], OneOrMore]] = {}

    @model_validator(mode="after")
    def _nothing_to_deduplicate(self) -> Self:
        if self.unique and self.deduplicate:
            raise ValueError("a unique source has no duplicates: drop `unique` or `deduplicate`")
        return self


class GroundTruth(Part):
    """Where labels come from, beside the identifiers."""

    confirm_non_match_by: Name | None = None
    balance_sheets: BalanceSheets | None = None
    labels: Annotated[Relation, ShortFor("file")] | None = None


class LegalForm(Part):
    """A legal form, or further spellings of one, beside those that are built in."""

    group: Annotated[int, pydantic.Field(ge=0, le=9999)] | None = None
    spellings: Annotated[list[Spelled], OneOrMore] = []
    place: Literal["at_end", "after_name", "anywhere"] = "at_end"
    partner: bool | None = None


class Term(Part):
    """A field's part in the distance between records."""

    metric: Name | None = None
    weight: Annotated[float, pydantic.Field(gt=0, allow_inf_nan=False)] = 1


class Within(Part):
    """Every pair of records within a distance. `within: 2` is short for `distance: 2`."""

    distance: Annotated[float, pydantic.Field(ge=0, allow_inf_nan=False)]
    fields: Annotated[dict[Name, Annotated[Term, ShortFor("metric")]], KeysAlone] = {}
    max_pairs: Annotated[int, pydantic.Field(ge=1)] | None = None


class Guards(Part):
    """How much one build may change before it stops and asks."""

    max_changed_share: Annotated[float, pydantic.Field(ge=0, le=1)] = 0.2
    min_source_share: Annotated[float, pydantic.Field(ge=0, le=1)] = 0.2


Survivorship = Literal["priority", "most_frequent", "most_recent", "longest"]


class GoldenRecords(Part):
    """How an entity's one value of each field is chosen."""

    rule: Survivorship = "most_frequent"
    fields: dict[Name, Survivorship] = {}
    priority: Annotated[list[Name], OneOrMore] = []
    recency: Name | None = None


class Spec(Part):
    """A whole linkage."""

    name: Name
    database: str | None = pydantic.Field(default=None, exclude=True, repr=False)
    schema_name: Name | None = pydantic.Field(default=None, alias="schema")
    fields: Annotated[dict[Name, Annotated[Field, ShortFor("kind")]], NotEmpty]
    identifiers: Annotated[
        dict[Name, Annotated[Identifier, ShortFor("columns")]],
        pydantic.Field(max_length=MAX_IDENTIFIERS),
    ] = {}
    ground_truth: GroundTruth = GroundTruth()
    legal_forms: dict[Spelled, LegalForm] = {}
    placeholders: dict[Name, Names] = {}
    sources: Annotated[dict[Name, Source], NotEmpty, pydantic.Field(max_length=MAX_SOURCES)]
    link: list[tuple[Name, Name]] | None = None
    require: Annotated[list[Name], OneOrMore] = []
    within: Annotated[Within, ShortFor("distance")] | None = None
    block_within: Annotated[Within, ShortFor("distance")] | None = None
    precision: Share = 0.97
    learner: Literal["boosting", "ensemble"] = "boosting"
    guards: Guards = Guards()
    golden_records: Annotated[GoldenRecords, ShortFor("rule")] | None = None

    _file: Path | None = None
    _folder: Path = Path()
    _options: dict[str, str] = {}
    """What errors call these keys, if the user gave them as options and never saw a spec."""

    @property
    def target_schema(self) -> str:
        return self.schema_name or self.name

    @property
    def file(self) -> Path | None:
        """The file that it was read from, as the user named it."""
        return self._file

    @property
    def inputs(self) -> list[Path]:
        """The files that no output may replace: its own, and those of its sources and labels."""
        read = (*self.sources.values(), self.ground_truth.labels)
        paths = [self.path(rows.file) for rows in read if rows and rows.file]
        return [*paths, self._file] if self._file else paths

    def path(self, relative: str | Path) -> Path:
        """Return where a path of the spec points."""
        return self._folder / Path(relative).expanduser()

    def error(self, key: str, problem: str) -> LinkwellError:
        """Return an error about one of the spec's keys."""
        place = self._options.get(key, f"{self._file or 'the spec'}, {key}")
        return LinkwellError(f"{place}: {problem}")
