"""The array type and the compiler settings that the whole package shares."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numpy.typing import NDArray

Array = NDArray[Any]
_Function = TypeVar("_Function", bound=Callable[..., Any])

# Every fast-math flag but those that assume finite numbers: kernels use inf for "no hit".
_FAST_MATH = {"contract", "reassoc", "arcp", "nsz"}


def kernel(function: _Function) -> _Function:
    """Compile a hot loop. Never `parallel=True`: its OpenMP clashes with torch's."""
    compiler = numba.njit(nogil=True, cache=True, fastmath=_FAST_MATH, error_model="numpy")
    return cast(_Function, compiler(function))
