"""What a command saves as it starts."""

import os
import subprocess
import sys

import pytest

COMMAND = """
import sys
from linkwell.cli import main
try:
    main()
except SystemExit as end:
    assert not end.code
assert not {"pandas", "scipy.linalg", "soupsieve"} & sys.modules.keys()

import pyarrow as pa, scipy.linalg
assert list(pa.table({"a": [1]}).to_pandas()["a"]) == [1]
"""
COMPILING = """
import jinja2
from linkwell.templates import render
compile = jinja2.Environment.compile
jinja2.Environment.compile = lambda *given: print("compiled") or compile(*given)
print(render("join/all_links", "duckdb", tables=["t"]))
"""


@pytest.mark.parametrize("command", ["join --on name --within 1", "clean", "link"])
def test_commands_leave_libraries_alone_until_they_are_needed(tmp_path, command):
    (tmp_path / "a.csv").write_text("name,city\nLind AG,Bonn\nLind A.G.,Bonn\nRoth KG,Ulm\n")
    arguments = [*command.split(), "a.csv", "--out", "out" if command == "link" else "out.csv"]
    process = [sys.executable, "-c", COMMAND, *arguments]
    done = subprocess.run(process, cwd=tmp_path, capture_output=True, text=True)
    assert not done.returncode, done.stderr
    assert "Warning" not in done.stderr


def test_a_second_process_compiles_no_template(tmp_path):
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    first, second = (
        subprocess.check_output([sys.executable, "-c", COMPILING], env=environment, text=True)
        for _ in range(2)
    )
    assert "compiled" in first
    assert second == first.replace("compiled\n", "")
