"""Keeps one person's or one sit's failure from costing the rest of a batch."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from typing import ParamSpec, TypeVar

from bodyaware_studio.errors import ExportError, ResourceError, StudioError

_log = logging.getLogger(__name__)
_Arguments = ParamSpec("_Arguments")
_Value = TypeVar("_Value")


@dataclass(frozen=True)
class Failure:
    reason: str

    def report(self, *where: object) -> None:
        _log.warning("%s: %s.", ", ".join(map(str, where)), self.reason)


def attempt(
    failing: str, work: Callable[_Arguments, _Value], *arguments: _Arguments.args, **keywords: _Arguments.kwargs
) -> _Value | Failure:
    """The work's result; or else `failing`, such as "the body could not be built", with the cause."""
    try:
        return work(*arguments, **keywords)
    except (ResourceError, ExportError, OSError):  # the machine's trouble, which everyone after would meet too
        raise
    except Exception as error:
        cause = str(error) if isinstance(error, StudioError) else f"{type(error).__name__}: {error}"
        return Failure(f"{failing} ({' '.join(cause.split()).rstrip('.:')})")
