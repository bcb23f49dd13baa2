"""`linkwell demo`."""

import os
import tempfile
from pathlib import Path
from typing import Annotated

from typer import Option

import linkwell
from linkwell.cli.progress import shown_progress


def demo(
    out: Annotated[
        Path | None,
        Option(metavar="DIR", help="Keep the registers, spec and report in this new folder."),
    ] = None,
) -> None:
    """Link a few generated company registers. Needs no file, network or server.

    Example: linkwell demo --out demo
    """
    with shown_progress() as progress:
        shown = linkwell.demo(out, progress=progress)
    print(shown)
    path = shown.save_report(out or (Path() if os.access(".", os.W_OK) else tempfile.mkdtemp()))
    print(f"Open {path} in a browser for the report.")
    if out:
        print(f"In {out}, try `linkwell explain vendor_a:1` or `linkwell review`.")
    else:
        print("To explore these registers with the other commands, run `linkwell demo --out DIR`.")
