"""How loops over single rows are handed to Numba, which compiles them on first use."""

from collections.abc import Callable
from importlib import import_module
from typing import Any, cast

import numpy as np
from numba import njit

from yearone.support.arrays import Array
from yearone.support.imports import postponing

with postponing("scipy.linalg.cython_blas"):  # Numba only wants to know that it is there.
    import_module("numba.np.arraymath")


def compiled[Function: Callable[..., Any]](loop: Function) -> Function:
    return cast(Function, njit(nogil=True, cache=True)(loop))


def inlined[Function: Callable[..., Any]](helper: Function) -> Function:
    """For a loop's helpers. They skip Numba's reference counting, which costs more than they do."""
    lean: dict[str, Any] = {"_nrt": False, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return cast(Function, njit(forceinline=True, **lean)(helper))


# Unsigned positions spare Numba a test for negative indexes on every row.
ZERO, ONE = np.uint64(0), np.uint64(1)


def read_only(array: Array) -> Array:
    """Numba would compile a loop once for arrays that can be written to, and again for others."""
    view = array.view()
    view.flags.writeable = False
    return view
