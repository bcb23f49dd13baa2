"""The one way to time a process, and a call.

A child's peak memory starts at its parent's. So each command is started by a small process, which
runs this file and imports only from the standard library.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[1]
Command = Sequence[object]


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    gigabytes: float
    """The peak of the largest process. Neither this nor the CPU time counts a database server."""
    output: str


class CommandError(Exception):
    """A command failed. The message is what it printed."""


def python(module: str, *arguments: object) -> Command:
    """Return the command that runs a module in this environment."""
    return [sys.executable, "-m", module, *arguments]


def measure(
    command: Command, folder: Path = ROOT, variables: Mapping[str, str] | None = None
) -> Cost:
    """Run a command in a folder, with further environment variables."""
    words = [str(word) for word in command]
    with tempfile.NamedTemporaryFile("r") as figures:
        done = subprocess.run(
            [sys.executable, "-I", __file__, figures.name, *words],
            cwd=folder,
            env={**os.environ, **(variables or {})},
            capture_output=True,
            text=True,
        )
        if done.returncode:
            raise CommandError(done.stdout + done.stderr)
        seconds, cpu_seconds, gigabytes = json.load(figures)
    return Cost(seconds, cpu_seconds, gigabytes, done.stdout)


def median_seconds(call: Callable[[], object], repeats: int = 1) -> float:
    """Time a call in this process."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def _watch(figures: str, *command: str) -> int:
    start = time.perf_counter()
    _, status, usage = os.wait4(os.posix_spawnp(command[0], command, os.environ), 0)
    seconds, unit = time.perf_counter() - start, 1 if sys.platform == "darwin" else 1024
    cost = seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * unit / 1e9
    Path(figures).write_text(json.dumps(cost))
    return os.waitstatus_to_exitcode(status)


if __name__ == "__main__":
    sys.exit(_watch(*sys.argv[1:]))
