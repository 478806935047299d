"""The commands that take a while: importing, refining and ranking."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QInputDialog, QWidget

from bodyaware_studio.body.measurements import Person
from bodyaware_studio.errors import UnclearFrameError
from bodyaware_studio.files.endings import PROGRAM_SUFFIX, READ_FORMATS
from bodyaware_studio.pipeline.document import Brief, Document, ModelFile
from bodyaware_studio.ui import dialogs
from bodyaware_studio.ui.revision import carved_part, chair_on_right, model_of
from bodyaware_studio.ui.session import Session, Work, call
from bodyaware_studio.ui.worker import Lane

if TYPE_CHECKING:
    from bodyaware_studio.chairs.chair import Chair
    from bodyaware_studio.pipeline.groups import Standing
    from bodyaware_studio.pipeline.refine import Refined

_CHAIR_SUFFIXES = (*READ_FORMATS, PROGRAM_SUFFIX)
_PEOPLE_SUFFIXES = ("csv", "tsv", "txt", "xlsx", "xlsm", "xlsb", "xls", "ods", "json")
_KEPT_ASIDE = "You changed what the chair was being made for, so it is under Kept chairs."
_MODEL_SUFFIXES = ("npz", "pkl")


def _ranked_part(document: Document) -> object:
    """All that a ranking depends on."""
    chairs = {name: document.chair_identity(name) for name in (*document.sides, *document.shelf)}
    return document.people, document.body_model, document.setting, chairs


def _not_loaded(path: Path) -> str:
    return f"{path} was not loaded, as it would have replaced the changes that you made meanwhile."


class ChairTasks(QObject):
    ranked = Signal()

    def __init__(self, window: QWidget, session: Session) -> None:
        super().__init__(window)
        self._window, self._session = window, session
        self._ranking: tuple[object, list[Standing]] = (None, [])

    @property
    def standings(self) -> list["Standing"]:
        """The last ranking, while it still holds."""
        return self._ranking[1] if self._ranking[0] == _ranked_part(self._session.document) else []

    def pin(self) -> None:
        document = self._session.document
        name = f"{document.generator.capitalize()} {document.seed} for {document.person.name}"
        self._session.run(call(lambda work: work.conditioned, document), partial(self._keep, name, None))

    def edit_right(self) -> None:
        def done(chair: "Chair") -> None:
            if tree := chair.tree:
                self._session.edit(lambda document: document.editing(tree.blueprint))

        work = call(lambda work: work.on_right, self._session.document)
        self._session.run(work, done, chair_on_right, "The chair on the right changed before it could be edited.")

    def refine(self) -> None:
        self._fit("Refined", call(lambda work: work.refined, self._session.document), for_group=False)

    def carve(self) -> None:
        """The carved chair takes the right, and the chair that it was moves to the left."""
        session, before = self._session, self._session.document
        brief = before.brief(for_group=False)

        def done(chair: "Chair | None") -> None:
            if chair is None:
                session.complained.emit("No carving of this seat would lower its peak pressure enough to be felt.")
            elif carved_part(before) == carved_part(session.document):
                session.edit(
                    lambda document: document.with_side(0, before.sides[1]).with_kept("Carved", chair, 1, brief)
                )
                session.sit()
            else:
                self._keep("Carved", None, chair, brief)
                session.complained.emit(_KEPT_ASIDE)

        session.run(call(lambda work: work.carved, before), done, lane=Lane.SEARCH, slot="carve")

    def fit_together(self) -> None:
        self._fit("For the group", call(lambda work: work.fitted_to_all, self._session.document), for_group=True)

    def _fit(self, name: str, work: Work, for_group: bool) -> None:
        """If the user has moved on by the time it is made, the chair is kept, as stale, and takes no side."""
        session = self._session
        brief = session.document.brief(for_group)

        def done(refined: "Refined") -> None:
            wanted = brief == session.document.brief(for_group)
            self._keep(name, 1 if wanted else None, refined.chair, brief)
            late = [] if wanted else [_KEPT_ASIDE]
            session.complained.emit(" ".join([*late, *refined.complaints]))

        session.run(work, done, lane=Lane.SEARCH, slot=repr(brief))

    def _keep(self, name: str, side: int | None, chair: "Chair", brief: Brief | None = None) -> None:
        self._session.edit(lambda document: document.with_kept(name, chair, side, brief))
        self._session.sit()

    def rank(self) -> None:
        document = self._session.document

        def done(standings: list["Standing"]) -> None:
            self._ranking = (_ranked_part(document), standings)
            self.ranked.emit()

        self._session.run(
            call(lambda work: work.ranking, document),
            done,
            _ranked_part,
            "The people, the chairs or the setting changed during the ranking. Rank the chairs again.",
            Lane.SEARCH,
            slot="rank",
        )

    def import_chairs(self) -> None:
        for path in dialogs.ask_to_open(self._window, "Chairs", _CHAIR_SUFFIXES, several=True):
            self._import(path, (None, None, None, None))

    def _import(self, path: Path, answers: tuple[object, ...]) -> None:
        def done(found: "tuple[Chair, list[str]] | UnclearFrameError") -> None:
            if not isinstance(found, UnclearFrameError):
                chair, remarks = found
                self._keep(path.stem, int(chair.tree is not None), chair)  # on the right, if it can be edited
                self._session.complained.emit(" ".join(remarks))
                return
            from bodyaware_studio.ui.import_dialog import ImportDialog  # the readers would slow the start

            dialog = ImportDialog(self._window, found.finding)
            dialog.accepted.connect(lambda: self._import(path, dialog.answers()))
            dialog.finished.connect(dialog.deleteLater)
            self._session.started_over.connect(dialog.reject)
            dialog.open()

        self._session.run(call(lambda work: work.load_chair, path, answers), done)

    def load_people(self) -> None:
        def done(found: tuple[list[Person], list[str]]) -> None:
            self._session.set(people=tuple(found[0]), current=0)
            self._session.complained.emit(" ".join(found[1]))

        for path in dialogs.ask_to_open(self._window, "People", _PEOPLE_SUFFIXES):
            self._session.run(
                call(lambda work: work.load_people, path),
                done,
                lambda document: document.people,
                _not_loaded(path),
            )

    def load_pose(self) -> None:
        for path in dialogs.ask_to_open(self._window, "Poses", ("json", "npz", "smpl")):
            frame, agreed = (
                (0, True)
                if path.suffix.lower() == ".json"
                else QInputDialog.getInt(self._window, "Pose", "Frame, counted from 0", minValue=0)
            )
            if agreed:
                self._session.run(
                    call(lambda work: work.load_pose, path, frame),
                    lambda pose: self._session.set(pose=pose),
                    lambda document: document.pose,
                    _not_loaded(path),
                )

    def save_pose(self) -> None:
        revision = self._session.revision
        if path := dialogs.ask_to_save(self._window, "Save the pose", "pose", ("json",)):
            work = call(lambda work: work.save_pose, path, revision.document)
            self._session.write(revision, work, lambda _: self._session.noted.emit(f"Wrote {path}"))

    def use_open_body(self) -> None:
        self._session.worker.cancel(lambda job: job.slot == "body model")
        self._use_model(None)

    def load_body_model(self, wanted: ModelFile | None = None) -> None:
        """Changes the document's body model or, with `wanted`, finds the file of the one that it has."""
        session = self._session
        for path in dialogs.ask_to_open(self._window, "SMPL models", _MODEL_SUFFIXES):
            session.run(
                call(lambda work: work.load_body_model, session.worker.builders, path, wanted),
                self._use_model,
                model_of,
                f"{path} was not used, as the body model changed meanwhile.",
                slot="body model",
            )

    def _use_model(self, model: ModelFile | None) -> None:
        self._session.set(body_model=model)
        self._session.sit()
