"""Identifies the project, and the state of its document, that a job belongs to."""

from collections.abc import Callable
from dataclasses import dataclass

from bodyaware_studio.project.document import Document
from bodyaware_studio.project.history import History
from bodyaware_studio.ui.project_file import FileVersion

Selector = Callable[[Document], object]  # picks out of a document the inputs that a result depends on


def body_model_of(document: Document) -> object:
    return document.body_model


def chair_on_right(document: Document) -> object:
    return document.chair_identity(document.sides[1])


def carving_inputs(document: Document) -> object:
    return document.sides[1], chair_on_right(document), document.brief(for_group=False)


@dataclass(eq=False)
class OpenProject:
    """The state that lasts from one New or Open to the next."""

    history: History
    saved: Document | None  # the document as it was last opened or saved; None for recovered work
    file: FileVersion | None  # as this window last opened or saved it
    on_disk: FileVersion | None  # as it was when last checked

    @classmethod
    def of(cls, document: Document, file: FileVersion | None = None) -> "OpenProject":
        return cls(History(document), document, file, file)


@dataclass(frozen=True, eq=False)
class Revision:
    """One state of one project's document."""

    project: OpenProject
    document: Document
