"""Real databases for the tests. A test that takes `database` or `warehouse` runs on each."""

import os
import subprocess
import sys
import uuid

import pytest
from benchmarks.postgres_server import INSTALL_HINT, PostgresServer, find_binaries
from hypothesis import settings

from linkwell.warehouses import connect
from spark_server import spark_session

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """In CI everything is installed, so a skip would hide a test."""
    report = yield
    if report.skipped and os.environ.get("CI") and not hasattr(report, "wasxfail"):
        report.outcome, report.longrepr = "failed", f"Skipped in CI: {report.longrepr[-1]}"
    return report


@pytest.fixture(scope="session")
def postgres_server():
    binaries = find_binaries()
    if binaries is None:
        pytest.skip(INSTALL_HINT)
    with PostgresServer(binaries, fsync="off") as server:
        yield server


@pytest.fixture
def postgres_url(postgres_server):
    """An empty database, reached as a plain role."""
    return postgres_server.new_database(f"test_{uuid.uuid4().hex}")


@pytest.fixture(scope="session")
def spark(tmp_path_factory):
    """The one Spark session of all tests."""
    with spark_session(tmp_path_factory.mktemp("spark")) as session:
        yield session


@pytest.fixture(params=["duckdb", "postgres"])
def database(request, tmp_path):
    """The path or URL of an empty database."""
    if request.param == "postgres":
        return request.getfixturevalue("postgres_url")
    return str(tmp_path / "warehouse.duckdb")


@pytest.fixture(scope="module", params=["duckdb", "postgres"])
def shared_database(request, tmp_path_factory):
    """One database for a module, in which a fixture builds what many tests read."""
    if request.param == "postgres":
        return request.getfixturevalue("postgres_server").new_database(f"test_{uuid.uuid4().hex}")
    return str(tmp_path_factory.mktemp("shared") / "warehouse.duckdb")


@pytest.fixture
def warehouse(database):
    with connect(database, "linkage") as warehouse:
        warehouse.ensure_schema()
        yield warehouse


@pytest.fixture
def cli(tmp_path):
    """Run the real command in `tmp_path`."""

    def run(*arguments):
        command = [sys.executable, "-m", "linkwell", *map(str, arguments)]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    return run
