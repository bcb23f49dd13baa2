"""`linkwell review`."""

from contextlib import suppress
from typing import Annotated

from typer import Option

import linkwell
from linkwell.cli.options import DEFAULT_SPEC, DatabaseOption, SpecOption


def review(
    spec: SpecOption = DEFAULT_SPEC,
    database: DatabaseOption = None,
    audit: Annotated[
        bool, Option("--audit", help="Judge a random sample of links, to measure precision.")
    ] = False,
    port: Annotated[
        int, Option(metavar="N", show_default=False, help="Default: any free port.")
    ] = 0,
    no_browser: Annotated[bool, Option("--no-browser", help="Only print the address.")] = False,
) -> None:
    """Judge pairs in a browser. Verdicts become overrides, and labels for the model.

    Example: linkwell review --audit
    """
    server = linkwell.review(spec, database=database, audit=audit, port=port)
    with server, suppress(KeyboardInterrupt):
        print(f"{server}\nPress Ctrl-C to stop. Each verdict is stored at once.", flush=True)
        if not no_browser:
            import webbrowser

            webbrowser.open(server.url)
        server.wait()
    if judged := server.reviewer.judged:
        then = (
            "`linkwell report` shows the audit"
            if audit
            else "`linkwell build --retrain` applies them"
        )
        print(f"\nVerdicts stored: {judged:,}. {then}.")
