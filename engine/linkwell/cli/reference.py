"""The commands' help as a page of the manual. The page says how to make it anew."""

from inspect import cleandoc
from textwrap import dedent
from typing import Any

from typer.main import get_command

from linkwell.cli import app

_HEADING = """\
<!-- Made from the commands' own help, by: python -m linkwell.cli.reference > docs/commands.md -->
# Commands

`linkwell COMMAND --help` prints each of these sections, and `linkwell --version` the version. The
examples work in the folder of the [tutorial](tutorial.md). Each command is also a
[Python function](functions.md#python).
"""


def reference() -> str:
    """Return the page, as Markdown."""
    group: Any = get_command(app)
    return "\n".join([_HEADING, *(_section(*item) for item in group.commands.items())])


def _section(name: str, command: Any) -> str:
    about, _, example = cleandoc(command.help).replace("\b\n", "").partition("Example:")
    # The worker needs a dbt project, so the tests run its example on the page about dbt.
    fence = "sh unrun" if name == "worker" else "sh"
    lines = [f"## {name}\n", f"{about.strip()}\n", f"```{fence}\n{dedent(example).strip()}\n```\n"]
    lines += ["| Argument | Meaning |", "|---|---|", *map(_row, command.params)]
    return "\n".join(lines) + "\n"


def _row(parameter: Any) -> str:
    if parameter.param_type_name == "argument":
        usage = (parameter.metavar or parameter.name.upper()) + "..." * (parameter.nargs < 0)
        usage, meaning = usage if parameter.required else f"[{usage}]", parameter.help
    else:
        usage = " ".join(filter(None, (parameter.opts[0], parameter.metavar)))
        meaning = parameter.help + " Required." * parameter.required
        if parameter.default and parameter.show_default:
            meaning += f" Default: {parameter.default}."
    return f"| `{usage}` | {meaning} |"


if __name__ == "__main__":
    print(reference(), end="")
