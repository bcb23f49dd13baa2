"""What the parts of one run share: its options, its folders, and a Postgres."""

import os
import shutil
import tempfile
import time
import uuid
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TypeVar

import psycopg
from psycopg.conninfo import make_conninfo

import linkwell_udfs
from benchmarks.postgres_server import INSTALL_HINT, PostgresServer, find_binaries
from benchmarks.timing import Cost

Outcome = TypeVar("Outcome")

_LONG_SECONDS = 10
_LEAST_ROWS = 100


class UnavailableError(Exception):
    """A part cannot be measured here. The message says what it needs."""


@dataclass(eq=False)
class Bench:
    """See `python -m benchmarks --help` for the options."""

    cleanup: ExitStack
    """Is closed at the end of the run."""
    inputs: Path
    data: Path | None = None
    only: list[str] = field(default_factory=list)
    scale: float = 1
    runs: int = 2
    seed: int = 1
    without_peers: bool = False
    check: bool = False
    postgres: str | None = None
    dbt: str | None = None
    spark: str = "local[2]"
    faults: list[str] = field(default_factory=list)
    """Wrong results and failed commands. A missed target is no fault."""

    @property
    def megabytes(self) -> int:
        """The machine's memory."""
        return os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") // 2**20

    def wants(self, name: str) -> bool:
        """Return whether the row of this name is to be measured."""
        return not self.only or name in self.only

    def narrowed(self, names: Collection[str]) -> list[str]:
        """For one of several dimensions: return the names that are asked for, or else all."""
        return [name for name in names if name in self.only] or list(names)

    def size(self, rows: int) -> int:
        """Return how many rows to generate, where a target speaks of `rows`."""
        return max(_LEAST_ROWS, round(rows * self.scale))

    def public(self, name: str) -> Path:
        """Return the folder of a public set."""
        if not self.data or not (self.data / name).is_dir():
            raise UnavailableError(f"It needs the public set `{name}` in DATA.")
        return self.data / name

    def kept(self, name: str, write: Callable[[Path], object]) -> Path:
        """Return the folder of a generated input, which only the first run has to write."""
        folder = self.inputs / name
        if not folder.exists():
            draft = self.inputs / f"{name}.unfinished"
            shutil.rmtree(draft, ignore_errors=True)
            draft.mkdir(parents=True)
            write(draft)
            draft.rename(folder)
        return folder

    def scratch(self) -> Path:
        """Return a new folder, which lasts to the end of the run."""
        return Path(self.cleanup.enter_context(tempfile.TemporaryDirectory(prefix="linkwell-")))

    def quickest(self, attempt: Callable[[Path], Cost]) -> tuple[Cost, Path]:
        """Time work that writes into an empty folder, and return the folder too.

        Short work is done several times. An attempt that had to compile kernels does not count.
        """
        costs: list[Cost] = []
        folder = self.scratch() / "attempt"
        while len(costs) < self.runs and all(cost.seconds < _LONG_SECONDS for cost in costs):
            costs.append(once_compiled(lambda: attempt(_emptied(folder))))
        return min(costs), folder

    @cached_property
    def server(self) -> PostgresServer:
        """A Postgres of the run's own, with the usual settings for analytics on this machine."""
        if not (binaries := find_binaries()):
            raise UnavailableError(f"{INSTALL_HINT} Or give --postgres.")
        megabytes, cores = self.megabytes, os.cpu_count() or 1
        server = PostgresServer(
            binaries,
            shared_buffers=f"{megabytes // 4}MB",
            effective_cache_size=f"{megabytes * 3 // 4}MB",
            maintenance_work_mem=f"{min(megabytes // 16, 2047)}MB",
            work_mem=f"{megabytes // 96}MB",
            max_wal_size="16GB",
            random_page_cost=1.1,
            effective_io_concurrency=200,
            max_parallel_workers=cores,
            max_parallel_workers_per_gather=max(1, cores // 2),
        )
        return self.cleanup.enter_context(server)

    @contextmanager
    def empty_postgres(self) -> Iterator[str]:
        """Yield the address of a new database, and drop it afterwards."""
        server = self.postgres or self.server.url("postgres", "postgres")
        name = f"linkwell_benchmark_{uuid.uuid4().hex[:8]}"
        with psycopg.connect(server, autocommit=True) as connection:
            connection.execute(f"create database {name}".encode())
            try:
                yield make_conninfo(server, dbname=name)
            finally:
                connection.execute(f"drop database {name} with (force)".encode())


def once_compiled(work: Callable[[], Outcome]) -> Outcome:
    """Do some work, and again if it had to compile a kernel."""
    start = time.time()
    outcome = work()
    cache = Path(os.environ.get("NUMBA_CACHE_DIR") or linkwell_udfs.__path__[0])
    has_compiled = any(path.stat().st_mtime >= start for path in cache.rglob("*.nbi"))
    return work() if has_compiled else outcome


def _emptied(folder: Path) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    return folder
