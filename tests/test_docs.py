"""The manual is complete, and its examples run."""

import os
import re
import shutil
import webbrowser
from pathlib import Path

import psycopg
import pytest

import linkwell
from linkwell.cli import COMMANDS
from linkwell.cli.reference import reference
from linkwell.fields import KINDS
from linkwell.reviewing.server import ReviewServer
from manual import blocks, run_page
from sql_cases import dbt_python

ROOT = Path(__file__).parent.parent
DOCS = ROOT / "docs"
README, TUTORIAL = ROOT / "README.md", DOCS / "tutorial.md"
PAGES = [README, *sorted(DOCS.glob("*.md"))]
# Their blocks are diagrams, or the benchmarks' commands, which take minutes.
WITHOUT_EXAMPLES = ("architecture.md", "benchmarks.md", "method.md")
QUICK = ("spec.md", "files.md", "tables.md", "spark.md")


def clone(folder):
    leftovers = shutil.ignore_patterns("target", "dbt_packages", "logs", "*.duckdb*", "*lock*")
    for name in ("examples", "dbt"):
        shutil.copytree(ROOT / name, folder / name, ignore=leftovers)
    return folder


@pytest.fixture(scope="module")
def tour(tmp_path_factory):
    """Where the tutorial is followed once. The other pages go on from a copy."""
    return clone(tmp_path_factory.mktemp("clone"))


@pytest.fixture
def after_tutorial(tour, capfd, monkeypatch):
    if not (tour / "tour").exists():
        monkeypatch.chdir(tour)
        run_page(TUTORIAL, capfd)
    return tour


def test_the_tutorial_links_and_corrects(after_tutorial):
    spec = after_tutorial / "tour" / "linkwell.yml"
    pairs = linkwell.sql("select left_id || '-' || right_id from links order by 1", spec).table[0]
    assert pairs.to_pylist() == ["C1-1", "C2-2", "C4-3", "C7-4", "C8-7", "C9-5"]


def test_the_readme_runs(tmp_path, capfd, monkeypatch):
    monkeypatch.chdir(clone(tmp_path))
    run_page(README, capfd)


@pytest.mark.parametrize(
    "page",
    [
        pytest.param(page, marks=[] if page.name in QUICK else pytest.mark.slow, id=page.name)
        for page in PAGES
        if page not in (README, TUTORIAL) and page.name not in WITHOUT_EXAMPLES
    ],
)
def test_the_examples_run(page, after_tutorial, tmp_path, capfd, monkeypatch, request):
    monkeypatch.chdir(shutil.copytree(after_tutorial, tmp_path / "clone") / "tour")
    monkeypatch.setattr(webbrowser, "open", print)
    monkeypatch.setattr(ReviewServer, "wait", lambda _: None)  # As if Ctrl-C were pressed at once.
    shell = "".join(code for *opening, code in blocks(page) if opening == ["sh", ""])
    if "$LINKWELL_DATABASE" in shell:
        monkeypatch.setenv("LINKWELL_DATABASE", url := request.getfixturevalue("postgres_url"))
        settings = psycopg.conninfo.conninfo_to_dict(url)
        for name, key in (("PGHOST", "host"), ("PGUSER", "user"), ("PGDATABASE", "dbname")):
            monkeypatch.setenv(name, settings[key])
    if "dbt build" in shell:
        monkeypatch.setenv("PATH", str(Path(dbt_python()).parent), prepend=os.pathsep)
        monkeypatch.setenv("DO_NOT_TRACK", "1")
    run_page(page, capfd)


def test_the_reference_has_every_command_and_option():
    hint = "Run: python -m linkwell.cli.reference > docs/commands.md"
    assert (DOCS / "commands.md").read_text("utf-8") == reference(), hint


@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command.__name__)
def test_each_command_has_an_example_and_a_function(command):
    assert f"linkwell {command.__name__}" in command.__doc__.partition("Example:")[2]
    assert callable(getattr(linkwell, command.__name__))


def test_the_reference_has_every_function():
    page = (DOCS / "functions.md").read_text("utf-8")
    query = "select function_name from duckdb_functions() where function_name like 'linkwell%'"
    in_sql = set(linkwell.sql(query).table[0].to_pylist())
    names = {*dir(linkwell), *in_sql} - {f"linkwell_clean_{kind}" for kind in KINDS}
    assert "linkwell_legal_form" in names
    assert {name for name in names if not re.search(rf"[` ]{name}[`(]", page)} == set()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    broken = []
    for link in re.findall(r"\]\((?!https?:)([^)]+)", page.read_text("utf-8")):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(link)
    assert broken == []


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_the_readme_lists_every_page():
    readme = README.read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in readme] == []
