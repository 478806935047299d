"""The window's state: the document, its history, and its newest result."""

import gc
import importlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from types import ModuleType
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, Signal

from bodyaware_studio.errors import StudioError
from bodyaware_studio.pipeline.document import Document
from bodyaware_studio.pipeline.units import Units
from bodyaware_studio.pipeline.watch import Watch
from bodyaware_studio.ui.history import History
from bodyaware_studio.ui.worker import Job, Priority, Worker

if TYPE_CHECKING:
    from bodyaware_studio.pipeline.comparison import Comparison
    from bodyaware_studio.pipeline.studio import Studio
    from bodyaware_studio.pipeline.summary import Row
    from bodyaware_studio.render.staging import Scene


@dataclass(frozen=True)
class Display:
    """What is shown but not saved."""

    units: Units = Units()
    live: bool = True
    posing: bool = False  # the pose panel is open
    standing: bool = False
    paper_loss: bool = False


@dataclass(frozen=True, eq=False)
class Result:
    request: int
    comparison: "Comparison"
    scene: "Scene"
    rows: list["Row"]
    words: str
    sizes: dict[str, float]  # of the chair on the right


def compute(request: int, document: Document, display: Display, seated: bool, studio: "Studio", watch: Watch) -> Result:
    """All that the worker does for one change."""
    from bodyaware_studio.pipeline.comparison import compare
    from bodyaware_studio.pipeline.dimensions import dimensions
    from bodyaware_studio.pipeline.summary import comparison_rows, in_words
    from bodyaware_studio.render.staging import stage_comparison

    comparison = compare(studio, document, seated, watch)
    scene = stage_comparison(comparison, display.posing or document.fit_to_pose, display.standing)
    sizes = dimensions(seat) if (seat := comparison.prepared[1].seat) else {}
    if not seated:
        return Result(request, comparison, scene, [], "", sizes)
    rows = comparison_rows(comparison.results, display.units, document.design.target, display.paper_loss)
    return Result(request, comparison, scene, rows, in_words(comparison.results, display.units), sizes)


class Session(QObject):
    changed = Signal()  # the document or the display
    computed = Signal()
    complained = Signal(str)  # empty when the complaint no longer holds
    noted = Signal(str)

    def __init__(self, parent: QObject, display: Display) -> None:
        super().__init__(parent)
        self.worker, self.display, self.history = Worker(), display, History(Document())
        self.result: Result | None = None
        self._newest_request, self._sat = 0, self.document
        self._collections, self._frozen = 0, False
        self.worker.failed.connect(self.complained)

    @property
    def document(self) -> Document:
        return self.history.document

    @property
    def is_current(self) -> bool:
        """Whether the result shown answers the newest request, with the body sat down."""
        return (
            self.result is not None
            and self.result.request == self._newest_request
            and bool(self.result.comparison.results)
        )

    def edit(self, change: Callable[[Document], Document], gesture: str = "") -> None:
        """A change that is refused is reported, and leaves everything as it was."""
        try:
            document = change(self.document)
        except StudioError as error:
            self.complained.emit(str(error))
            return
        self.complained.emit("")
        if document != self.document:
            self.history.record(document, gesture)
            self.refresh()

    def set(self, gesture: str = "", **fields: object) -> None:
        self.edit(lambda document: replace(document, **fields), gesture)  # type: ignore[arg-type]

    def show(self, **fields: object) -> None:
        self.display = replace(self.display, **fields)  # type: ignore[arg-type]
        self.refresh()

    def step(self, steps: int) -> None:
        """Undoes (-1) or redoes (1)."""
        self.history.step(steps)
        self.complained.emit("")
        self.refresh()

    def start_over(self, document: Document) -> None:
        self.worker.cancel(lambda _: True)
        self.history = History(document)
        self.complained.emit("")
        self.sit()

    def sit(self) -> None:
        self._sat = self.document
        self.refresh()

    def refresh(self) -> None:
        """The fast result comes first; the paper's slower loss, if it is wanted, follows."""
        self._newest_request += 1
        work = partial(compute, self._newest_request, self.document)
        seated = self.display.live or self.document is self._sat
        self.worker.submit(
            Job(partial(work, replace(self.display, paper_loss=False), seated), self._receive, Priority.LIVE, "result")
        )
        if seated and self.display.paper_loss:
            self.worker.submit(Job(partial(work, self.display, seated), self._receive, Priority.HINT, "paper's loss"))
        self.changed.emit()

    def run(
        self,
        pick: Callable[[ModuleType], Callable[..., Any]],
        *arguments: object,
        done: Callable[[Any], None],
        **options: Any,
    ) -> None:
        """Runs one of the functions of `ui.work`, which only the worker may import."""
        self.worker.submit(
            Job(
                lambda studio, watch: pick(importlib.import_module("bodyaware_studio.ui.work"))(
                    studio, watch, *arguments
                ),
                done,
                **options,
            )
        )

    def _receive(self, result: Result) -> None:
        if self.result is None or result.request >= self.result.request:
            self.result = result
            self.computed.emit()

    def collect_garbage(self) -> None:
        """On the GUI thread, for when automatic collection is off."""
        self._collections += 1
        if self.result and not self._frozen:  # all that start-up loaded stays for good, and would make every pass slow
            gc.freeze()
            self._frozen = True
        if self._frozen:
            gc.collect(2 if self._collections % 20 == 0 else 1)
