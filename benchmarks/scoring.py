"""Pairwise precision, recall and F1 of published entities. It shares no code with the engine."""

from pathlib import Path
from typing import NamedTuple, TypeAlias

import duckdb
import pyarrow as pa

Rows: TypeAlias = Path | pa.Table
"""A CSV file or a table."""

_OF_ALL_PAIRS = """
    with records as (select entity_id, entity from truth left join entities using (source, id))
    select
        (select count(*) from records where entity_id is null),
        (select sum(n * (n - 1) // 2) from (select count(*) n from records group by entity_id, entity)),
        (select sum(n * (n - 1) // 2) from (select count(*) n from records group by entity_id)),
        (select sum(n * (n - 1) // 2) from (select count(*) n from records group by entity))
"""  # noqa: E501
_OF_LABELLED_PAIRS = """
    select countif(is_linked is null), countif(is_linked and is_true), countif(is_linked),
        countif(is_true)
    from (
        select l.entity_id = r.entity_id as is_linked, label = '1' as is_true
        from truth
        left join entities as l on left_source = l.source and left_id = l.id
        left join entities as r on right_source = r.source and right_id = r.id
    )
"""


class Score(NamedTuple):
    precision: float
    recall: float
    f1: float

    @classmethod
    def of(cls, right: int, linked: int, true: int) -> "Score":
        """Return the shares of these counts of pairs."""
        return cls(right / max(linked, 1), right / max(true, 1), 2 * right / max(linked + true, 1))


def score(entities: Rows, truth: Rows) -> Score:
    """Score rows of `source`, `id` and `entity_id`, which must have every record of the truth.

    The truth is complete (`source`, `id`, `entity`), or a labelled sample (`left_source`,
    `left_id`, `right_source`, `right_id`, `label`), in which case only those pairs count.
    """
    with as_text(entities=entities, truth=truth) as db:
        query = _OF_LABELLED_PAIRS if "label" in db.table("truth").columns else _OF_ALL_PAIRS
        ((missing, right, linked, true),) = db.sql(query).fetchall()
    if missing:
        raise ValueError(f"{missing:,} rows of the truth name a record that has no entity.")
    return Score.of(right, linked, true)


def pair_score(links: Rows, truth: Rows) -> Score:
    """Score rows of `left_id` and `right_id` against all true ones."""
    with as_text(links=links, truth=truth) as db:
        query = """
            select count(*), (select count(*) from links), (select count(*) from truth)
            from links join truth using (left_id, right_id)
        """
        return Score.of(*db.sql(query).fetchall()[0])


def link_precision(links: Rows, truth: Rows, rule: str) -> float:
    """Return the share of one rule's links that a complete truth confirms."""
    with as_text(links=links, truth=truth) as db:
        query = """
            select coalesce(avg((l.entity = r.entity)::int), 'nan')
            from links
            join truth as l on left_source = l.source and left_id = l.id
            join truth as r on right_source = r.source and right_id = r.id
            where rule = ?
        """
        return float(db.execute(query, [rule]).fetchall()[0][0])


def found_first(matches: Rows, wanted: Rows, truth: Rows) -> float:
    """Return the share of searches that find a record of the right entity first.

    `wanted` has the `id` and `entity` of each search. Only those whose entity is stored count.
    """
    with as_text(matches=matches, wanted=wanted, truth=truth) as db:
        query = """
            select coalesce(avg(coalesce(truth.entity = wanted.entity, false)::int), 'nan')
            from wanted
            left join matches on query_id = wanted.id and rank = '1'
            left join truth on matches.source = truth.source and matches.id = truth.id
            where wanted.entity in (select entity from truth)
        """
        return float(db.sql(query).fetchall()[0][0])


def fingerprint(rows: Rows, *columns: str) -> tuple[int, int]:
    """Return the number of rows, and a hash of some columns that ignores the order of rows."""
    with as_text(rows=rows) as db:
        query = f"select count(*), coalesce(sum(hash({', '.join(columns)})), 0) from rows"
        ((count, total),) = db.sql(query).fetchall()
    return count, total


def as_text(**tables: Rows) -> duckdb.DuckDBPyConnection:
    """Return a database with these tables, all of whose columns are text."""
    db = duckdb.connect()
    db.execute("set enable_progress_bar = false")
    for name, rows in tables.items():
        if isinstance(rows, Path):
            db.read_csv(str(rows), header=True, all_varchar=True, quotechar='"').create(name)
        else:
            db.from_arrow(rows).select("columns(*)::varchar").create(name)
    return db
