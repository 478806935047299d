"""The array type and the compiler settings that the whole package shares."""

import hashlib
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numpy.typing import NDArray

Array = NDArray[Any]
Numbers = Any  # floats, numpy arrays or torch tensors, in code that serves drafting and training alike
_Function = TypeVar("_Function", bound=Callable[..., Any])

# Every fast-math flag but those that assume finite numbers: kernels use inf for "no hit".
_FAST_MATH = {"contract", "reassoc", "arcp", "nsz"}
_PACKAGE = Path(__file__).parent
_IMPORT = re.compile(rb"^from bodyaware_studio([\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)


@cache
def _source_digest(path: Path) -> str:
    """Return a digest of a file and of all that it imports from this package, however indirectly."""
    source, imported = path.read_bytes(), set()
    for module, names in _IMPORT.findall(source):
        base = _PACKAGE.joinpath(*module.decode().split("."))
        imported |= {base, *(base / name.decode() for name in re.findall(rb"\w+", names))}
    files = sorted(file for base in imported if (file := base.with_suffix(".py")).is_file())
    return hashlib.sha256(source + "".join(map(_source_digest, files)).encode()).hexdigest()[:12]


def _compile(function: _Function, inner: bool) -> _Function:
    # numba files its cache under this name. It watches only the function's own file, and would go on
    # running a callee or a constant that has since changed in another.
    function.__qualname__ += "_" + _source_digest(Path(function.__globals__["__file__"]))
    options: dict[str, Any] = {"forceinline": inner, "_nrt": not inner}  # always stated, or callees inherit them
    compiler = numba.njit(nogil=True, cache=True, fastmath=_FAST_MATH, error_model="numpy", **options)
    return cast(_Function, compiler(function))


def kernel(function: _Function) -> _Function:
    """Compile a hot loop. Never `parallel=True`: its OpenMP clashes with torch's."""
    return _compile(function, inner=False)


def inner_kernel(function: _Function) -> _Function:
    """Compile a function that runs once for each ray or contact, where passing arrays would cost as much as the work.

    The function is inlined and counts no references, so it may neither make an array nor return one.
    """
    return _compile(function, inner=True)
