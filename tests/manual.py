"""Run the examples of a page of the manual, in order, in the working folder.

The line that opens a fenced block says what is done with it:

    sh, python, sql     It is run. SQL goes through `linkwell sql`.
    text                Each of its lines must be in what the block before it printed.
    yaml                It is a part of a spec, and must suit the schema and the model.
    LANGUAGE file=NAME  It is saved as that file.
    LANGUAGE unrun      It needs what a test has not, such as a cluster. Python must still compile,
                        and `linkwell` must still take the options.
"""

import os
import re
import shlex
import subprocess
from pathlib import Path

import yaml
from jsonschema import Draft202012Validator
from typer.main import get_command

import linkwell
from linkwell.cli import app
from linkwell.spec import load_spec
from linkwell.spec.schema import json_schema

LEAST_SPEC = {
    "name": "firms",
    "fields": {"name": "company_name"},
    "sources": {"crm": {"file": "crm.csv", "id": "id"}},
}
SCHEMA = Draft202012Validator(yaml.safe_load(json_schema()))


def blocks(page):
    """Return the language, the note and the code of each fenced block."""
    return re.findall(r"^```(\w*) ?([^\n]*)\n(.*?)^```", page.read_text("utf-8"), re.S | re.M)


def run_page(page, capfd):
    names, printed = {}, ""
    for language, note, code in blocks(page):
        if note.startswith("file="):
            Path(note.removeprefix("file=")).write_text(code, "utf-8")
        elif note == "unrun":
            _check(language, code)
        elif language == "text":
            assert [line for line in code.splitlines() if line not in printed] == [], printed
        elif language == "yaml":
            SCHEMA.validate(spec := LEAST_SPEC | yaml.safe_load(code))
            load_spec(spec)
        else:
            assert "://" not in code, "An example that runs reaches only $LINKWELL_DATABASE."
            capfd.readouterr()
            _run(language, code, names)
            printed = capfd.readouterr().out


def _run(language, code, names):
    if language == "python":
        exec(code, names)
    elif language == "sql":
        print(linkwell.sql(code, "linkwell.yml"))
    else:
        assert language == "sh", f"Say what this block is:\n{code}"
        for program, *arguments in _commands(os.path.expandvars(code)):
            if program == "cd":
                os.chdir(*arguments)
            elif program == "linkwell":  # In this process, which has paid for the imports.
                assert not app(arguments, prog_name=program, standalone_mode=False)
            else:
                subprocess.run([program, *arguments], check=True)


def _check(language, code):
    if language == "python":
        compile(code, "example", "exec")
    for program, *arguments in _commands(code) if language == "sh" else ():
        if program == "linkwell":
            get_command(app).commands[arguments[0]].make_context(arguments[0], arguments[1:])


def _commands(code):
    lines = code.replace("\\\n", " ").splitlines()
    return filter(None, (shlex.split(line, comments=True) for line in lines))
