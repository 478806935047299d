"""Keeps one person's or one sit's failure from stopping the rest of a batch."""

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
    """Stands in for a result that could not be computed."""

    reason: str

    def report(self, *where: object) -> None:
        _log.warning("%s: %s.", ", ".join(map(str, where)), self.reason)


def attempt(
    message: str, work: Callable[_Arguments, _Value], *arguments: _Arguments.args, **keywords: _Arguments.kwargs
) -> _Value | Failure:
    """Return the work's result, or a `Failure` that gives the message `message` and the cause."""
    try:
        return work(*arguments, **keywords)
    except (ResourceError, ExportError, OSError):  # these would recur for everyone else, so they end the batch
        raise
    except Exception as error:
        cause = str(error) if isinstance(error, StudioError) else f"{type(error).__name__}: {error}"
        return Failure(f"{message} ({' '.join(cause.split()).rstrip('.:')})")
