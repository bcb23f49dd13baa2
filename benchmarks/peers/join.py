"""Other ways to find every pair within an edit distance.

    python -m benchmarks.peers.join PEER LEFT RIGHT FIELDS DISTANCE OUT

Each uses all cores, and writes `left_id`, `right_id` and `distance`.
"""

import sys
from collections.abc import Iterable
from functools import reduce
from itertools import combinations
from typing import Any


def cdist(left: Any, right: Any, fields: list[str], within: int, out: str) -> None:
    """rapidfuzz on all pairs, a block at a time, giving up on each field at the threshold."""
    import numpy as np
    import pyarrow.parquet as pq
    from rapidfuzz.distance import Levenshtein
    from rapidfuzz.process import cdist

    left, right = pq.read_table(left), pq.read_table(right)
    others = {field: right[field].to_pylist() for field in fields}
    settings: Any = {"scorer": Levenshtein.distance, "score_cutoff": within, "dtype": np.uint8}
    found = []
    for first in range(0, len(left), 2048):
        block = left[first : first + 2048]
        distances: Any = sum(
            cdist(block[field].to_pylist(), others[field], workers=-1, **settings)
            for field in fields
        )
        rows, columns = np.nonzero(distances <= within)
        found.append((rows + first, columns, distances[rows, columns]))
    _write(left, right, map(np.concatenate, zip(*found, strict=True)), out)


def symscan(left: Any, right: Any, fields: list[str], within: int, out: str) -> None:
    """Symmetric deletion, in Rust. It takes one field of ASCII text."""
    import pyarrow.parquet as pq
    from symscan import get_neighbors_across

    left, right, (field,) = pq.read_table(left), pq.read_table(right), fields
    found = get_neighbors_across(left[field].to_pylist(), right[field].to_pylist(), within)
    _write(left, right, found, out)


def sql(left: str, right: str, fields: list[str], within: int, out: str) -> None:
    """DuckDB: an equi-join for each choice of equal fields, filtered by a parity signature."""
    import duckdb

    db = duckdb.connect(config={"preserve_insertion_order": False, "memory_limit": "12GB"})
    db.read_parquet(left).create_view("births")
    db.read_parquet(right).create_view("deaths")
    for field in fields:
        db.sql(f"""
            create table {field}_values as
            select value, (row_number() over ())::int as code, list_bit_xor(
                [1::ubigint << (hash(c, '{field}') % 64) for c in split(value, '')]) as bits
            from (select {field} as value from births union select {field} from deaths)""")
    codes = ", ".join(f"{field}_values.code as {field}" for field in fields)
    bits = reduce("xor({}, {})".format, (f"{field}_values.bits" for field in fields))
    joins = " ".join(f"join {field}_values on {field}_values.value = {field}" for field in fields)
    for side in ("births", "deaths"):
        db.sql(f"create table {side}_coded as select id, {codes}, {bits} bits from {side} {joins}")
    db.sql("create table candidates (left_id bigint, right_id bigint)")
    for equal in combinations(fields, len(fields) - within):
        db.sql(f"""
            insert into candidates
            select l.id, r.id from births_coded l join deaths_coded r using ({", ".join(equal)})
            where bit_count(xor(l.bits, r.bits)) <= {2 * within}""")
    db.sql("create table pairs as select distinct * from candidates")
    distance = " + ".join(f"levenshtein(l.{field}, r.{field})" for field in fields)
    db.sql(f"""
        select left_id, right_id, {distance} as distance
        from pairs join births l on l.id = left_id join deaths r on r.id = right_id
        where distance <= {within}""").write_csv(out)


def _write(left: Any, right: Any, found: Iterable[Any], out: str) -> None:
    """Write the left rows, the right rows and the distances that were found."""
    import pyarrow as pa
    import pyarrow.csv

    rows, columns, distances = found
    links = [left["id"].take(rows), right["id"].take(columns), distances]
    pyarrow.csv.write_csv(pa.table(links, ["left_id", "right_id", "distance"]), out)


if __name__ == "__main__":
    peer, left, right, fields, within, out = sys.argv[1:]
    run = {"cdist": cdist, "symscan": symscan, "sql": sql}[peer]
    run(left, right, fields.split(","), int(within), out)
