"""The window's state: the document, its history, its newest result, and the jobs made for it."""

import gc
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from types import ModuleType
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, QTimer, Signal

from bodyaware_studio.design.progress import Progress
from bodyaware_studio.errors import StudioError
from bodyaware_studio.project.brief import Brief, ModelFile
from bodyaware_studio.project.document import Document
from bodyaware_studio.project.history import History
from bodyaware_studio.reporting.rendering.views import View
from bodyaware_studio.reporting.units import Units
from bodyaware_studio.ui.revision import Part, Project, Revision, chair_on_right, model_of, nothing
from bodyaware_studio.ui.worker import Job, Lane, Priority, Worker, heavy_work

if TYPE_CHECKING:
    from bodyaware_studio.chairs.chair import Chair
    from bodyaware_studio.design.studio import Studio
    from bodyaware_studio.project.comparison import Comparison
    from bodyaware_studio.reporting.rendering.staging import StagedComparison
    from bodyaware_studio.reporting.wording.summary import SummaryRow

_PAUSE_MS = 250  # a drag that rests this long gets the exact result
Work = Callable[["Studio", Progress], Any]


def call(pick: Callable[[ModuleType], Callable[..., Any]], *arguments: object, module: str = "work") -> Work:
    """Calls one of the functions of a module of `ui` that only the worker may import."""
    return lambda studio, progress: pick(heavy_work(module))(studio, progress, *arguments)


call_export = partial(call, module="export_work")


@dataclass(frozen=True)
class Display:
    """What is shown but not saved."""

    units: Units = Units()
    live: bool = True
    posing: bool = False  # the pose panel is open
    view: View = View.ON_CHAIR
    paper_loss: bool = False
    preview: bool = False  # a slider is on the move


@dataclass(frozen=True, eq=False)
class SessionResult:
    request: int
    comparison: "Comparison"
    scene: "StagedComparison"
    rows: list["SummaryRow"]
    words: str
    sizes: dict[str, float]  # of the chair on the right
    advice: str = ""  # for that chair
    soundness: str = ""  # whether it holds and stands
    fails: bool = False

    @property
    def is_preview(self) -> bool:
        return self.comparison.is_preview


def compute(
    request: int, document: Document, display: Display, seated: bool, studio: "Studio", progress: Progress
) -> SessionResult:
    """All that the worker does for one change."""
    pass
    from bodyaware_studio.project.comparison import household
    from bodyaware_studio.reporting.rendering.staging import stage_comparison
    from bodyaware_studio.reporting.wording.structure import in_brief
    from bodyaware_studio.reporting.wording.summary import advice_in_words, comparison_rows, in_words

    comparison = heavy_work().compared(studio, progress, document, seated, display.preview)
    members = household(studio, document, document.set_in_hand) if display.view.shows_set else ()
    scene = stage_comparison(comparison, display.view, display.posing or document.fit_to_pose, members)
    sizes = comparison.chairs[1].sizes(comparison.prepared[1].seat)
    if not seated:
        return SessionResult(request, comparison, scene, [], "", sizes)
    results, units = comparison.results, display.units
    paper_loss = display.paper_loss or document.design.aim == "paper"
    rows = comparison_rows(results, units, document.design.target, paper_loss, not comparison.is_preview)
    result = SessionResult(
        request, comparison, scene, rows, in_words(results, units), sizes, advice_in_words(results[1], units)
    )
    if comparison.is_preview:
        return result
    return replace(result, soundness=in_brief(results[1], units), fails=not results[1].is_sound)


class Session(QObject):
    changed = Signal()  # the document or the display
    computed = Signal()
    complained = Signal(str)  # empty when the complaint no longer holds
    noted = Signal(str)
    write_failed = Signal(str)  # empty when another write is asked for
    started_over = Signal()

    def __init__(self, parent: QObject, display: Display, worker: Worker) -> None:
        super().__init__(parent)
        self.worker, self.display, self.project = worker, display, Project.of(Document())
        self.result: SessionResult | None = None
        self._newest_request, self._sat = 0, self.document
        self._collections, self._frozen = 0, False
        self._dragging, self._pause = False, QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self.refresh)

    @property
    def history(self) -> History:
        return self.project.history

    @property
    def document(self) -> Document:
        return self.history.document

    @property
    def revision(self) -> Revision:
        return Revision(self.project, self.document)

    @property
    def missing_model(self) -> ModelFile | None:
        """The document's body model, if its file has yet to be found."""
        return None if self.worker.builders.has(self.document.body_model) else self.document.body_model

    @property
    def is_current(self) -> bool:
        """Whether the result shown answers the newest request, with the body sat down."""
        return (
            self.result is not None
            and self.result.request == self._newest_request
            and bool(self.result.comparison.results)
        )

    @property
    def is_settled(self) -> bool:
        """Whether the result shown is current, and no preview."""
        return self.result is not None and self.is_current and not self.result.is_preview

    @property
    def previewing(self) -> bool:
        """Whether a slider is on the move. Another change always follows, when it rests."""
        return self._pause.isActive()

    def begin_drag(self) -> None:
        self._dragging = True

    def end_gesture(self) -> None:
        self._dragging = False
        self.history.end_gesture()
        if self._pause.isActive():
            self.refresh()

    def result_for(self, part: Part) -> SessionResult | None:
        """The result shown, if it was made for this part of the document as it is now."""
        result = self.result
        return result if result and part(result.comparison.document) == part(self.document) else None

    @property
    def sizes_on_right(self) -> dict[str, float]:
        """The measured sizes of the chair on the right. There are none until its result has come."""
        result = self.result_for(chair_on_right)
        return result.sizes if result else {}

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
            self.refresh(preview=self._dragging)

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

    def start_over(self, project: Project) -> None:
        self.project = project
        self.worker.cancel(lambda job: not job.writes)
        self.complained.emit("")
        self.started_over.emit()
        self.sit()

    def cancel(self) -> None:
        """Stops what the user is waiting for. Of the writes, only one that must search first can be stopped."""
        self.worker.cancel(lambda job: job.awaited and (not job.writes or job.lane is Lane.SEARCH))

    def sit(self) -> None:
        self._sat = self.document
        self.refresh()

    def keep(self, name: str, side: int | None, chair: "Chair", brief: Brief | None = None) -> None:
        self.edit(lambda document: document.with_kept(name, chair, side, brief))
        self.sit()

    def refresh(self, preview: bool = False) -> None:
        """The fast result comes first; the paper's slower loss, if it is wanted, follows."""
        self._pause.start() if preview else self._pause.stop()
        self._newest_request += 1
        if self.result and not self.result_for(model_of):  # not even greyed may it stand for another model's
            self.result = None
            self.computed.emit()
        if not self.missing_model:
            work = partial(compute, self._newest_request, self.document)
            seated = self.display.live or self.document is self._sat
            ask = partial(self.run, done=self._receive, made_for=model_of)
            ask(
                partial(work, replace(self.display, paper_loss=False, preview=preview), seated),
                priority=Priority.LIVE,
                slot="result",
            )
            if seated and self.display.paper_loss and not preview:
                ask(partial(work, self.display, seated), priority=Priority.HINT, slot="paper's loss")
        self.changed.emit()

    def run(
        self,
        work: Work,
        done: Callable[[Any], None],
        made_for: Part = nothing,
        if_late: str = "",
        lane: Lane = Lane.QUICK,
        priority: Priority = Priority.TASK,
        slot: str = "",
    ) -> None:
        """`done` gets the result only in this project, and only while the part that it was made for is unchanged.

        If that part has changed, the user is told `if_late`.
        """
        revision = self.revision

        def deliver(result: Any) -> None:
            if revision.project is not self.project:
                return
            if made_for(revision.document) == made_for(self.document):
                done(result)
            elif if_late:
                self.complained.emit(if_late)

        self.worker.submit(Job(revision, work, deliver, self.complained.emit, lane, priority, slot))

    def write(self, revision: Revision, work: Work, done: Callable[[Any], None], lane: Lane = Lane.QUICK) -> None:
        """Writes a file from that revision, whatever becomes of the document or the project meanwhile."""
        self.write_failed.emit("")
        self.worker.submit(Job(revision, work, done, self.write_failed.emit, lane, writes=True))

    def _receive(self, result: SessionResult) -> None:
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
