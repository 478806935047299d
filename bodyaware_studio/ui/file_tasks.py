"""The commands that load chairs, people, poses and body models."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QDialog, QInputDialog, QWidget
from shiboken6 import isValid

from bodyaware_studio.errors import UnclearFrameError
from bodyaware_studio.io.suffixes import PROGRAM_SUFFIX, READ_FORMATS
from bodyaware_studio.project.brief import ModelFile
from bodyaware_studio.reporting.units import board_name
from bodyaware_studio.ui import dialogs
from bodyaware_studio.ui.board_dialog import BoardDialog
from bodyaware_studio.ui.revision import body_model_of
from bodyaware_studio.ui.session import Session
from bodyaware_studio.ui.worker import lazy_call

if TYPE_CHECKING:
    from bodyaware_studio.body.measurements import Person
    from bodyaware_studio.chairs.chair import Chair
    from bodyaware_studio.io.people.preview import PeoplePreview

_CHAIR_SUFFIXES = (*READ_FORMATS, PROGRAM_SUFFIX)
_PEOPLE_SUFFIXES = ("csv", "tsv", "txt", "xlsx", "xlsm", "xlsb", "xls", "ods", "json", "smis", "vit")
_MODEL_SUFFIXES = ("npz", "pkl")


def _not_loaded(path: Path) -> str:
    return f"{path} was not loaded, as it would have replaced the changes that you made meanwhile."


class FileTasks:
    def __init__(self, window: QWidget, session: Session) -> None:
        self._window, self._session = window, session
        self.board_dialog = BoardDialog(window)
        self.board_dialog.accepted.connect(self._make_board)
        session.project_replaced.connect(self.board_dialog.reject)

    def ask_for_board(self) -> None:
        self.board_dialog.present(self._session.display.units)

    def _make_board(self) -> None:
        name = board_name(sizes := self.board_dialog.sizes, self._session.display.units)
        self._session.run(lazy_call("work.make_board", sizes), lambda chair: self._session.keep(name, 0, chair))

    def import_chairs(self) -> None:
        for path in dialogs.ask_to_open(self._window, "Chairs", _CHAIR_SUFFIXES, several=True):
            self._import(path)

    def _import(self, path: Path, answers: tuple[object, ...] = ()) -> None:
        def done(result: "tuple[Chair, list[str]] | UnclearFrameError") -> None:
            if not isinstance(result, UnclearFrameError):
                chair, remarks = result
                self._session.keep(path.stem, 1 if chair.tree else 0, chair)  # on the right, if it can be edited
                self._session.warned.emit(" ".join(remarks))
                return
            from bodyaware_studio.ui.import_dialog import ImportDialog  # the readers would slow the start

            dialog = ImportDialog(self._window, result.finding)
            dialog.accepted.connect(lambda: self._import(path, dialog.answers()))
            self._open(dialog)

        self._session.run(lazy_call("work.load_chair", path, *answers), done)

    def load_people(self, always_ask: bool = False) -> None:
        """Load a people file. Ask about its columns and encoding if they are unclear, or with `always_ask`."""
        for path in dialogs.ask_to_open(self._window, "People", _PEOPLE_SUFFIXES):
            self._load_people(path, {}, None, always_ask)

    def _load_people(self, path: Path, columns: Mapping[str, str], encoding: str | None, ask: bool = False) -> None:
        def done(result: "tuple[list[Person], list[str]] | PeoplePreview") -> None:
            if isinstance(result, tuple):
                people, remarks = result
                self._session.set_fields(people=tuple(people), current=0)
                self._session.warned.emit(" ".join(remarks))
            else:
                self._ask_about_columns(path, columns, result)

        work = lazy_call("people_work.load_people", path, columns, encoding, ask)
        self._session.run(work, done, lambda document: document.people, _not_loaded(path))

    def _ask_about_columns(self, path: Path, answered: Mapping[str, str], preview: "PeoplePreview") -> None:
        from bodyaware_studio.ui.columns_dialog import ColumnsDialog  # the readers would slow the start

        def show_in(encoding: str) -> None:
            self._session.run(lazy_call("people_work.preview_people", path, encoding), show, key="people preview")

        def show(preview: "PeoplePreview") -> None:
            if isValid(dialog):  # it may have been closed meanwhile
                dialog.present(preview)

        dialog = ColumnsDialog(self._window, path.name, preview, answered)
        dialog.encoding_chosen.connect(show_in)
        dialog.accepted.connect(lambda: self._load_people(path, dialog.answers(), dialog.chosen_encoding))
        self._open(dialog)

    def _open(self, dialog: QDialog) -> None:
        dialog.finished.connect(dialog.deleteLater)
        self._session.project_replaced.connect(dialog.reject)
        dialog.open()

    def load_pose(self) -> None:
        def done(pose: tuple[float, ...]) -> None:
            self._session.set_fields(pose=pose)

        for path in dialogs.ask_to_open(self._window, "Poses", ("json", "npz", "smpl")):
            frame, accepted = 0, True
            if path.suffix.lower() != ".json":
                frame, accepted = QInputDialog.getInt(self._window, "Pose", "Frame, counted from 0", minValue=0)
            if accepted:
                work = lazy_call("work.load_pose", path, frame)
                self._session.run(work, done, lambda document: document.pose, _not_loaded(path))

    def save_pose(self) -> None:
        revision = self._session.revision
        if path := dialogs.ask_to_save(self._window, "Save the pose", "pose", ("json",)):
            work = lazy_call("work.save_pose", path, revision.document)
            self._session.write(revision, work, lambda _: self._session.noted.emit(f"Wrote {path}"))

    def use_open_body(self) -> None:
        self._session.worker.cancel(lambda job: job.key == "body model")
        self._use_model(None)

    def load_body_model(self, wanted: ModelFile | None = None) -> None:
        """Change the document's body model or, with `wanted`, find the file of the model that it has."""
        for path in dialogs.ask_to_open(self._window, "SMPL models", _MODEL_SUFFIXES):
            work = lazy_call("work.load_body_model", self._session.worker.builders, path, wanted)
            if_late = f"{path} was not used, as the body model changed meanwhile."
            self._session.run(work, self._use_model, body_model_of, if_late, key="body model")

    def _use_model(self, model: ModelFile | None) -> None:
        self._session.set_fields(body_model=model)
        self._session.sit()
