"""Users' files and data frames, in and out."""

from linkwell.files.inputs import Input, Options
from linkwell.files.names import find_column, require_column
from linkwell.files.paths import is_path, is_typed, is_workbook
from linkwell.files.reading import Data, open_input, read
from linkwell.files.values import composed
from linkwell.files.writing import check_outputs, write, write_text

__all__ = [
    "Data",
    "Input",
    "Options",
    "check_outputs",
    "composed",
    "find_column",
    "is_path",
    "is_typed",
    "is_workbook",
    "open_input",
    "read",
    "require_column",
    "write",
    "write_text",
]
