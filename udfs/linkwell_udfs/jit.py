"""How every kernel is compiled."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile on first use, cache on disk, and release the GIL so that threads can share work."""
    return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy")(function))


def leaf(function: Function) -> Function:
    """Compile like `kernel`, for a function that allocates nothing.

    Such a function needs no reference counts on its arrays. They are atomic, and in a loop over
    pairs that two threads share they cost more than the comparisons do.
    """
    compiled = numba.njit(cache=True, nogil=True, error_model="numpy", _nrt=False)(function)
    return cast(Function, compiled)


def inlined(function: Function) -> Function:
    """Paste a small function into its callers. Unlike a leaf, it may return a view."""
    return cast(Function, numba.njit(cache=True, inline="always")(function))


def _prefetch(_: Any, array: Any, place: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data = context.make_array(array)(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [address.type, *[cgutils.int32_t] * 3])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [address, *map(cgutils.int32_t, (0, 3, 1))])

    return numba.void(array, numba.intp), generate


prefetch: Callable[[Any, Any], None] = intrinsic(_prefetch)
"""In a kernel: start to load an array's item into the cache. Any place is safe.

Pairs name their records in no order, so most of a kernel's time would go on waiting for memory.
"""
