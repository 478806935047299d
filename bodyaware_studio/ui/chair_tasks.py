"""The commands that take a while: importing, refining, ranking and exporting."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QInputDialog, QWidget

from bodyaware_studio.body.measurements import Person
from bodyaware_studio.errors import UnclearFrameError
from bodyaware_studio.exporting.kinds import EXPORTS, MESH_FORMATS
from bodyaware_studio.files.text import file_stem
from bodyaware_studio.pipeline.document import Document
from bodyaware_studio.ui import dialogs
from bodyaware_studio.ui.import_dialog import ImportDialog
from bodyaware_studio.ui.session import Session

if TYPE_CHECKING:
    from bodyaware_studio.chairs.chair import Chair
    from bodyaware_studio.pipeline.groups import Standing
    from bodyaware_studio.pipeline.refine import Refined


def _ranked_part(document: Document) -> object:
    """All that a ranking depends on."""
    generated = [document.origin(name) for name in document.sides if name not in document.shelf]
    return document.people, document.support, document.shelf, generated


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
        self._session.run(lambda work: work.conditioned, document, done=partial(self._keep, name, None))

    def refine(self) -> None:
        self._session.run(
            lambda work: work.refined,
            self._session.document,
            done=partial(self._keep_refined, "Refined"),
            slot="refine",
        )

    def fit_together(self) -> None:
        self._session.run(
            lambda work: work.fitted_to_all,
            self._session.document,
            done=partial(self._keep_refined, "For the group"),
            slot="together",
        )

    def _keep(self, name: str, side: int | None, chair: "Chair") -> None:
        self._session.edit(lambda document: document.with_kept(name, chair, side))
        self._session.sit()

    def _keep_refined(self, name: str, refined: "Refined") -> None:
        self._keep(name, 1, refined.chair)
        self._session.complained.emit(" ".join(refined.complaints))

    def rank(self) -> None:
        document = self._session.document

        def done(standings: list["Standing"]) -> None:
            self._ranking = (_ranked_part(document), standings)
            self.ranked.emit()

        self._session.run(lambda work: work.ranking, document, done=done, slot="rank")

    def import_chairs(self) -> None:
        for path in dialogs.ask_to_open(self._window, "Chair meshes", MESH_FORMATS, several=True):
            self._import(path, (None, None, None, None))

    def _import(self, path: Path, answers: tuple[object, ...]) -> None:
        def done(found: "Chair | UnclearFrameError") -> None:
            if not isinstance(found, UnclearFrameError):
                self._keep(path.stem, 0, found)
                return
            dialog = ImportDialog(self._window, found.finding)
            dialog.accepted.connect(lambda: self._import(path, dialog.answers()))
            dialog.finished.connect(dialog.deleteLater)
            dialog.open()

        self._session.run(lambda work: work.load_chair, path, answers, done=done)

    def load_people(self) -> None:
        def done(found: tuple[list[Person], list[str]]) -> None:
            self._session.set(people=tuple(found[0]), current=0)
            self._session.complained.emit(" ".join(found[1]))

        for path in dialogs.ask_to_open(self._window, "People", ("csv", "tsv", "txt", "xlsx", "json")):
            self._session.run(lambda work: work.load_people, path, done=done)

    def load_pose(self) -> None:
        for path in dialogs.ask_to_open(self._window, "Poses", ("json", "npz", "smpl")):
            frame, agreed = (
                (0, True)
                if path.suffix.lower() == ".json"
                else QInputDialog.getInt(self._window, "Pose", "Frame, counted from 0", minValue=0)
            )
            if agreed:
                self._session.run(
                    lambda work: work.load_pose, path, frame, done=lambda pose: self._session.set(pose=pose)
                )

    def save_pose(self) -> None:
        if path := dialogs.ask_to_save(self._window, "Save the pose", "pose", ("json",)):
            self._session.run(
                lambda work: work.save_pose,
                path,
                self._session.document,
                done=partial(self._wrote, path),
                cancellable=False,
            )

    def choose_body_model(self, own: bool) -> None:
        for path in dialogs.ask_to_open(self._window, "SMPL models", ("npz", "pkl")) if own else [None]:
            self._session.run(
                lambda work: work.use_body_model, path, done=lambda _: self._session.sit(), cancellable=False
            )

    def export_conditioned(self) -> None:
        self.export("chair", replace(self._session.document, sides=("unconditioned", "conditioned")))

    def export(self, kind: str, document: Document | None = None) -> None:
        """Exports the chair on the right."""
        document, scale = document or self._session.document, 10
        if kind == "model":
            scale, agreed = QInputDialog.getInt(self._window, "Scale model", "Scale, 1 to", scale, 1, 200)
            if not agreed:
                return
        title, suffixes = (
            ("Group ranking", ("csv",)) if kind == "ranking" else (EXPORTS[kind].label, EXPORTS[kind].suffixes)
        )
        if path := dialogs.ask_to_save(
            self._window, f"Export: {title}", f"{file_stem(document.person.name)}-{kind}", suffixes
        ):
            arguments = (kind, path, document, self._session.display.units, scale, self.standings)
            self._session.run(
                lambda work: work.write_export,
                *arguments,
                done=partial(self._wrote, path),
                cancellable=kind == "ranking",
            )

    def _wrote(self, path: Path, _: object) -> None:
        self._session.noted.emit(f"Wrote {path}")
