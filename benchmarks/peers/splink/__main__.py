"""Link CSV files with a set-up, and write `source`, `id` and `entity_id`.

Example: python -m benchmarks.peers.splink cora citations.csv --out entities.csv
"""

import argparse
import logging
from pathlib import Path
from typing import Any

import duckdb
from duckdb import DuckDBPyConnection as Connection
from splink import DuckDBAPI, Linker, SettingsCreator

from benchmarks.peers.splink import with_identifiers, without_labels
from benchmarks.peers.splink.cleaning import MACROS
from benchmarks.peers.splink.levels import Setup

SETUPS = without_labels.SETUPS | with_identifiers.SETUPS


def add_tokens(con: Connection, column: str) -> None:
    """Add a column's words, each packed as 256 * word number + inverse frequency weight."""
    con.execute(f"""
        create or replace table records as
        with words as (
            select unique_id, unnest(list_distinct(string_split({column}, ' '))) as word
            from records
        ), vocabulary as (
            select word, count(*) as uses, row_number() over (order by word) as number,
                cast(1 + 8 * ln((select count(*) from records) / count(*)) as int) as weight
            from words group by word
        ), packed as (
            select unique_id, list(256 * number + weight) as tokens,
                cast(sum(weight) as int) as weight, bit_or(1::bigint << (number % 63)) as mask,
                list(number order by uses, number) filter (uses > 1) as rare
            from words join vocabulary using (word) group by unique_id
        )
        select records.*, packed.tokens as {column}_tokens, packed.weight as {column}_weight,
            mask as {column}_mask, rare[1] as {column}_rare1, rare[2] as {column}_rare2
        from records left join packed using (unique_id) order by unique_id
    """)


def load(con: Connection, setup: Setup, files: list[Path]) -> list[str]:
    """Read and clean the sources into the table `records`; return the source names."""
    con.execute(MACROS)
    con.execute(
        """create table raw as
        select row_number() over () as unique_id, parse_filename(filename, true) as source, *
        from read_csv(?, header = true, all_varchar = true, union_by_name = true, filename = true)
        """,
        [[str(path) for path in files]],
    )
    cleaned = ", ".join(f'{sql} as "{name}"' for name, sql in setup.columns.items())
    con.execute(f"create table records as select unique_id, source, {cleaned} from raw")
    for column in setup.tokenised:
        add_tokens(con, column)
    return [path.stem for path in files]


def train(con: Connection, setup: Setup, sources: list[str]) -> Linker:
    api = DuckDBAPI(con)
    tables = []
    for number, source in enumerate(sources):
        rows = con.table("records").filter(f"source = '{source}'").select("* exclude (source)")
        rows.create(f"input_{number}")
        tables.append(api.register(f"input_{number}", dataset_display_name=source))
    settings = SettingsCreator(
        link_type="link_only" if len(sources) > 1 else "dedupe_only",
        comparisons=setup.comparisons,
        blocking_rules_to_generate_predictions=setup.blocking,
        retain_matching_columns=False,
    )
    linker = Linker(tables, settings, log_level=logging.ERROR)
    linker.training.estimate_probability_two_random_records_match(setup.certain, setup.recall)
    linker.training.estimate_u_using_random_sampling(max_pairs=setup.u_pairs, seed=1)
    for rule in setup.training:
        linker.training.estimate_parameters_using_expectation_maximisation(
            rule, estimate_without_term_frequencies=True
        )
    return linker


def cluster(
    con: Connection, linker: Linker, pairs: Any, sources: list[str], method: str, threshold: float
) -> None:
    """Cluster the scored pairs into the table `entities`."""
    if method == "components":
        clusters = linker.clustering.cluster_pairwise_predictions_at_threshold(pairs, threshold)
    else:
        # With many sources DuckDB's join reordering makes this step very slow.
        con.execute("set disabled_optimizers = 'join_order'")
        clusters = linker.clustering.cluster_using_single_best_links(
            pairs, sources, threshold, ties_method=method
        )
        con.execute("reset disabled_optimizers")
    con.execute(f"""
        create or replace table entities as
        select raw.source, raw.id, dense_rank() over (order by cluster_id) as entity_id
        from {clusters.physical_name} join raw using (unique_id) order by unique_id
    """)
    clusters.drop_table_from_database_and_remove_from_cache()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("setup", choices=SETUPS)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--out", required=True)
    parser.add_argument("--threshold", type=float, help="default: the best one for the set")
    arguments = parser.parse_args()
    setup = SETUPS[arguments.setup]
    threshold = setup.threshold if arguments.threshold is None else arguments.threshold

    con = duckdb.connect()
    con.execute("set enable_progress_bar = false")
    sources = load(con, setup, sorted(arguments.files))
    linker = train(con, setup, sources)
    pairs = linker.inference.predict(threshold_match_probability=threshold, warning_mode="never")
    cluster(con, linker, pairs, sources, setup.clustering, threshold)
    con.table("entities").write_csv(arguments.out)


if __name__ == "__main__":
    main()
