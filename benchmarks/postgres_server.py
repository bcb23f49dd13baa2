"""A throw-away Postgres on a Unix socket, for the benchmarks and the tests."""

import importlib
import os
import shutil
import stat
import subprocess
import tempfile
from functools import cached_property
from pathlib import Path
from typing import Self

import psycopg

INSTALL_HINT = (
    "Postgres is not installed. Install it with `apt-get install postgresql` or "
    "`brew install postgresql`, and put `initdb` on PATH."
)
_NOBODY = 65534


def find_binaries() -> Path | None:
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    initdb = debian[-1] if debian else shutil.which("initdb")
    return Path(initdb).parent if initdb else None


class PostgresServer:
    """It has the superuser `postgres` and the plain role `analyst`."""

    def __init__(self, binaries: Path, **settings: object) -> None:
        self._binaries, self._settings = binaries, settings
        # initdb refuses to run as root.
        self._user = _NOBODY if os.geteuid() == 0 else None

    def __enter__(self) -> Self:
        self.folder = Path(tempfile.mkdtemp(prefix="linkwell-pg-"))
        self._give(self.folder)
        self._run(
            "initdb", "--no-sync", "-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-locale"
        )
        settings = " ".join(f"-c {name}={value}" for name, value in self._settings.items())
        options = f"-k {self.folder} -c listen_addresses='' {settings}"
        self._run("pg_ctl", "start", "-w", "-l", self.folder / "log", "-o", options)
        self.as_superuser("create role analyst login")
        return self

    def __exit__(self, *_: object) -> None:
        self._run("pg_ctl", "stop", "-m", "immediate")
        shutil.rmtree(self.folder)

    def url(self, database: str, user: str = "analyst") -> str:
        return f"postgresql://{user}@/{database}?host={self.folder}"

    def as_superuser(self, statement: str, database: str = "postgres") -> None:
        with psycopg.connect(self.url(database, "postgres"), autocommit=True) as connection:
            connection.execute(statement.encode())

    def new_database(self, name: str) -> str:
        """Like most real ones it has a linguistic collation, which Linkwell must not rely on."""
        self.as_superuser(
            f"create database {name} template template0 locale_provider icu icu_locale 'de-DE'"
        )
        self.as_superuser(f"grant create on database {name} to analyst")
        return self.url(name)

    @cached_property
    def python_path(self) -> list[str] | None:
        """Linkwell and its libraries, where the server can read them. None without PL/Python."""
        with psycopg.connect(self.url("postgres")) as connection:
            query = "select from pg_available_extensions where name = 'plpython3u'"
            if not connection.execute(query).rowcount:
                return None
        own = self.folder / "python"
        for package in ("linkwell", "linkwell_udfs", "linkwell_sql", "linkwell_migrations"):
            shutil.copytree(importlib.import_module(package).__path__[0], own / package)
        self._give(*own.rglob("*"))  # numba keeps its compiled kernels beside the source.
        libraries = Path(psycopg.__file__).parents[1]
        is_open = all(folder.stat().st_mode & stat.S_IXOTH for folder in libraries.parents)
        if self._user and not is_open:
            libraries = shutil.copytree(libraries, self.folder / "libraries")
        return [str(own), str(libraries)]

    def _give(self, *paths: Path) -> None:
        if self._user:
            for path in paths:
                os.chown(path, self._user, self._user)

    def _run(self, program: str, *arguments: str | Path) -> None:
        command = [self._binaries / program, "-D", self.folder / "data", *arguments]
        subprocess.run(command, user=self._user, cwd=self.folder, check=True, capture_output=True)
