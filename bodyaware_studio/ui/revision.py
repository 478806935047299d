"""Which project, in which state, a piece of work belongs to."""

from collections.abc import Callable
from dataclasses import dataclass

from bodyaware_studio.project.document import Document
from bodyaware_studio.project.history import History
from bodyaware_studio.ui.project_file import FileVersion

Part = Callable[[Document], object]
"""Picks out of a document what some result depends on."""


def nothing(_: Document) -> None:
    """The part that a result depends on if it suits every revision of its project."""


def model_of(document: Document) -> object:
    return document.body_model


def chair_on_right(document: Document) -> object:
    return document.chair_identity(document.sides[1])


def carved_part(document: Document) -> object:
    return document.sides[1], chair_on_right(document), document.brief(for_group=False)


@dataclass(eq=False)
class Project:
    """What lasts from one New or Open to the next."""

    history: History
    saved: Document | None  # what would be no loss to leave; None for recovered work
    file: FileVersion | None  # as this window last opened or saved it
    on_disk: FileVersion | None  # as it was when last checked

    @classmethod
    def of(cls, document: Document, file: FileVersion | None = None) -> "Project":
        return cls(History(document), document, file, file)


@dataclass(frozen=True, eq=False)
class Revision:
    project: Project
    document: Document
