"""Savings that only a process of our own may make. They matter to small jobs."""

import atexit
import gc
import sys
import warnings
from traceback import walk_stack

_UNUSED = {
    "soupsieve": "bs4.css",  # Beautiful Soup only decodes text here.
    "scipy.linalg": "numba.np.arraymath",  # It asks only on behalf of `np.correlate`.
    "pandas": __name__,
}
"""Libraries that a module tries as it loads, and does well without. Others may import them."""


def start() -> None:
    """Make the savings, before a command imports what it needs."""
    # Imports make most of our objects, and they live to the end: data is in Arrow and NumPy.
    gc.set_threshold(500_000)
    atexit.register(gc.freeze)
    sys.meta_path.insert(0, _WithoutUnused())
    warnings.filterwarnings("ignore", "The soupsieve package")

    import pyarrow as pa

    # pyarrow looks for pandas at the first value that it converts, and again when it needs it.
    pa.array([])


class _WithoutUnused:
    def find_spec(self, name: str, path: object, target: object = None) -> None:
        if name in _UNUSED:
            callers = (frame.f_globals.get("__name__") for frame, _ in walk_stack(sys._getframe(1)))
            if _UNUSED[name] in callers:
                raise ModuleNotFoundError(name=name)
