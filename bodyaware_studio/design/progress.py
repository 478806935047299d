"""Lets a caller follow long work, and stop it."""

import threading
from collections.abc import Callable

from bodyaware_studio.errors import Cancelled


class Progress:
    def __init__(
        self, on_progress: Callable[[str, float], None] | None = None, on_show: Callable[[object], None] | None = None
    ) -> None:
        self._on_progress, self._on_show = on_progress, on_show
        self._cancelled = threading.Event()

    @property
    def cancelled(self) -> bool:
        return self._cancelled.is_set()

    def cancel(self) -> None:
        """May be called from any thread."""
        self._cancelled.set()

    def show(self, so_far: object) -> None:
        """Called by work that has something to show before it ends."""
        if self._on_show:
            self._on_show(so_far)

    def step(self, doing: str, share_done: float) -> None:
        """Called by the work between its steps. Raises `Cancelled` if it should stop."""
        if self.cancelled:
            raise Cancelled
        if self._on_progress:
            self._on_progress(doing, share_done)
