"""The errors that a user can cause or fix. Each message is complete and fit to show."""


class StudioError(Exception):
    """The base of every error that is shown as a message and never as a traceback."""


class InputError(StudioError):
    """A measurement, option or file was refused."""


class UnclearFrameError(InputError):
    """A mesh's units or orientation cannot be inferred. The window asks; the command line names the option."""

    def __init__(self, finding: str, option: str) -> None:
        super().__init__(f"{finding} {option}")
        self.finding = finding


class ResourceError(StudioError):
    """A file that ships with the product is missing or damaged."""


class ExportError(StudioError):
    """A file could not be written. Whatever had that name before is unchanged."""


class Cancelled(Exception):  # noqa: N818 - a signal, not a fault
    """Long work was stopped because its result is no longer wanted."""
