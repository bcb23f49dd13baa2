"""The command line. Each command is a thin call to the Python function of the same name.

Command modules import nothing heavy at their top, so that `--help` is instant.
"""

import sys
from collections.abc import Callable
from typing import Annotated

import typer

from linkwell.cli import startup
from linkwell.cli.build import build
from linkwell.cli.clean import clean
from linkwell.cli.demo import demo
from linkwell.cli.evaluate import evaluate
from linkwell.cli.explain import explain
from linkwell.cli.init import init
from linkwell.cli.join import join
from linkwell.cli.link import link
from linkwell.cli.override import override
from linkwell.cli.report import report
from linkwell.cli.review import review
from linkwell.cli.search import search
from linkwell.cli.sql import sql
from linkwell.cli.sweep import sweep
from linkwell.cli.worker import worker
from linkwell.errors import LinkwellError

COMMANDS: list[Callable[..., None]] = [
    demo,
    link,
    init,
    build,
    evaluate,
    explain,
    override,
    review,
    report,
    clean,
    join,
    sweep,
    search,
    sql,
    worker,
]

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    context_settings={"help_option_names": ["-h", "--help"]},
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for command in COMMANDS:
    app.command()(command)


def _show_version(is_asked: bool) -> None:
    if is_asked:
        from importlib.metadata import version

        print(f"linkwell {version('linkwell')}")
        raise typer.Exit


@app.callback()
def linkwell(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Find the records that describe the same company or person, inside your database.

    Start with `linkwell demo`, then `linkwell link --help`.
    """


def main() -> None:
    if sys.argv[1:] and not {"-h", "--help", "--version"} & {*sys.argv}:
        startup.start()
    try:
        app(prog_name="linkwell")
    except (LinkwellError, OSError) as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(getattr(error, "exit_code", 1))
