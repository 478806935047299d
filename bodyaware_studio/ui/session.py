"""The window's state: the document, its history, its newest result, and the jobs made for it."""

import gc
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, QTimer, Signal

from bodyaware_studio.chairs.proportions import Range
from bodyaware_studio.errors import StudioError
from bodyaware_studio.project.brief import DesignBrief, ModelFile
from bodyaware_studio.project.document import Document
from bodyaware_studio.project.history import History
from bodyaware_studio.reporting.rendering.views import View
from bodyaware_studio.reporting.units import Units
from bodyaware_studio.ui.revision import OpenProject, Revision, Selector, body_model_of, chair_on_right
from bodyaware_studio.ui.worker import Job, Priority, Work, Worker, WorkQueue, lazy_call

if TYPE_CHECKING:
    from bodyaware_studio.chairs.chair import Chair
    from bodyaware_studio.project.comparison import Comparison
    from bodyaware_studio.reporting.rendering.staging import StagedComparison
    from bodyaware_studio.reporting.wording.summary import SummaryRow

_PAUSE_MS = 250  # a drag that rests this long gets the exact result


@dataclass(frozen=True)
class DisplayOptions:
    """The options that change what is shown, and are not saved in a project."""

    units: Units = Units()
    live: bool = True  # the body is seated again after every change
    posing: bool = False  # the pose panel is open
    view: View = View.ON_CHAIR
    paper_loss: bool = False
    preview: bool = False  # a slider is being dragged


@dataclass(frozen=True, eq=False)
class SessionResult:
    """Everything that the window shows for one document."""

    request: int  # the serial number of the change that it answers
    comparison: "Comparison"
    scene: "StagedComparison"
    rows: list["SummaryRow"]
    summary: str
    sizes: dict[str, float]  # of the chair on the right
    ranges: Mapping[str, Range]  # of those sizes; a mesh with none of its own has those of its scale
    advice: str = ""  # for that chair
    soundness: str = ""  # whether it holds and stands
    fails: bool = False
    warning: str = ""  # that its foam bottoms out, or that it rests badly on its rockers

    @property
    def is_preview(self) -> bool:
        return self.comparison.is_preview


class Session(QObject):
    """Holds the window's state. The panels edit it, and redraw themselves on its signals."""

    changed = Signal()  # the document or the display
    computed = Signal()
    warned = Signal(str)  # empty when the warning no longer holds
    noted = Signal(str)  # for the status bar
    write_failed = Signal(str)  # empty when another write is asked for
    project_replaced = Signal()

    def __init__(self, parent: QObject, display: DisplayOptions, worker: Worker) -> None:
        super().__init__(parent)
        self.worker, self.display, self.project = worker, display, OpenProject.of(Document())
        self.result: SessionResult | None = None
        self._newest_request, self._last_seated = 0, self.document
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
        return None if self.document.body_model in self.worker.builders else self.document.body_model

    @property
    def is_current(self) -> bool:
        """Whether the result shown answers the newest request, with the body sat down."""
        result = self.result
        return result is not None and result.request == self._newest_request and bool(result.comparison.results)

    @property
    def is_settled(self) -> bool:
        """Whether the result shown is current, and is not a preview."""
        return self.result is not None and self.is_current and not self.result.is_preview

    @property
    def previewing(self) -> bool:
        """Whether a slider is being dragged. Another change always follows when it comes to rest."""
        return self._pause.isActive()

    def begin_drag(self) -> None:
        self._dragging = True

    def end_gesture(self) -> None:
        self._dragging = False
        self.history.end_gesture()
        if self._pause.isActive():
            self.refresh()

    def result_for(self, inputs: Selector) -> SessionResult | None:
        """Return the result on show, unless these inputs have changed since it was computed."""
        result = self.result
        return result if result and inputs(result.comparison.document) == inputs(self.document) else None

    @property
    def sizes_on_right(self) -> dict[str, float]:
        """The measured sizes of the chair on the right. There are none until its result has come."""
        result = self.result_for(chair_on_right)
        return result.sizes if result else {}

    def edit(self, change: Callable[[Document], Document], gesture: str = "") -> None:
        """Apply a change as an undo step. A change that is refused is reported, and leaves everything as it was."""
        try:
            document = change(self.document)
        except StudioError as error:
            self.warned.emit(str(error))
            return
        self.warned.emit("")
        if document != self.document:
            self.history.record(document, gesture)
            self.refresh(preview=self._dragging)

    def set_fields(self, **fields: Any) -> None:
        self.edit(lambda document: replace(document, **fields))

    def set_display(self, **fields: Any) -> None:
        self.display = replace(self.display, **fields)
        self.refresh()

    def step(self, steps: int) -> None:
        """Undo (-1) or redo (1)."""
        self.history.step(steps)
        self.warned.emit("")
        self.refresh()

    def replace_project(self, project: OpenProject) -> None:
        self.project = project
        self.worker.cancel(lambda job: not job.writes)
        self.warned.emit("")
        self.project_replaced.emit()
        self.sit()

    def cancel(self) -> None:
        """Stop the jobs that the user is waiting for. A write is stopped only if it must search first."""
        self.worker.cancel(lambda job: job.awaited and (not job.writes or job.queue is WorkQueue.SEARCH))

    def sit(self) -> None:
        """Seat the person, even if the display is not live."""
        self._last_seated = self.document
        self.refresh()

    def keep(self, name: str, side: int | None, chair: "Chair", brief: DesignBrief | None = None) -> None:
        self.edit(lambda document: document.with_kept(name, chair, side, brief))
        self.sit()

    def refresh(self, preview: bool = False) -> None:
        """Request a result for the present document. The paper's slower loss, if it is wanted, follows in another."""
        if preview:
            self._pause.start()
        else:
            self._pause.stop()
        self._newest_request += 1
        if self.result and not self.result_for(body_model_of):  # never show another model's body, even greyed
            self.result = None
            self.computed.emit()
        if not self.missing_model:
            compute = partial(lazy_call, "work.compute", self._newest_request, self.document)
            seated = self.display.live or self.document is self._last_seated
            run = partial(self.run, done=self._receive, depends_on=body_model_of)
            fast = replace(self.display, paper_loss=False, preview=preview)
            run(compute(fast, seated), priority=Priority.LIVE, key="result")
            if seated and self.display.paper_loss and not preview:
                run(compute(self.display, seated), priority=Priority.HINT, key="paper's loss")
        self.changed.emit()

    def run(
        self,
        work: Work,
        done: Callable[[Any], None],
        depends_on: Selector = lambda document: None,
        if_late: str = "",
        queue: WorkQueue = WorkQueue.QUICK,
        priority: Priority = Priority.TASK,
        key: str = "",
    ) -> None:
        """Queue work, and pass its result to `done` if the same project is still open.

        If the inputs that the work `depends_on` have changed meanwhile, the user is told `if_late` instead.
        """
        revision = self.revision

        def deliver(result: Any) -> None:
            if revision.project is not self.project:
                return
            if depends_on(revision.document) == depends_on(self.document):
                done(result)
            elif if_late:
                self.warned.emit(if_late)

        self.worker.submit(Job(revision, work, deliver, self.warned.emit, queue, priority, key))

    def write(
        self, revision: Revision, work: Work, done: Callable[[Any], None], queue: WorkQueue = WorkQueue.QUICK
    ) -> None:
        """Queue work that writes a file from this revision, whatever becomes of the document or the project."""
        self.write_failed.emit("")
        self.worker.submit(Job(revision, work, done, self.write_failed.emit, queue, writes=True))

    def _receive(self, result: SessionResult) -> None:
        if self.result is None or result.request >= self.result.request:
            self.result = result
            self.computed.emit()

    def collect_garbage(self) -> None:
        """Collect garbage on the GUI thread, in place of automatic collection."""
        self._collections += 1
        if self.result and not self._frozen:  # all that start-up loaded stays for good, and would make every pass slow
            gc.freeze()
            self._frozen = True
        if self._frozen:
            gc.collect(2 if self._collections % 20 == 0 else 1)
