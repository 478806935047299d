"""Lets a caller follow a long computation, and cancel it."""

import threading
from collections.abc import Callable

from bodyaware_studio.errors import Cancelled


class Progress:
    """Carries progress reports out of a long computation, and a request to cancel into it."""

    def __init__(
        self, on_progress: Callable[[str, float], None] | None = None, on_show: Callable[[object], None] | None = None
    ) -> None:
        self._on_progress, self._on_show = on_progress, on_show
        self._cancelled = threading.Event()

    @property
    def cancelled(self) -> bool:
        return self._cancelled.is_set()

    def cancel(self) -> None:
        """Ask the computation to stop. Any thread may call this."""
        self._cancelled.set()

    def show(self, so_far: object) -> None:
        """Pass on an intermediate result."""
        if self._on_show:
            self._on_show(so_far)

    def step(self, doing: str, share_done: float) -> None:
        """Report progress between two steps, or raise `Cancelled` if the computation should stop."""
        if self.cancelled:
            raise Cancelled
        if self._on_progress:
            self._on_progress(doing, share_done)
