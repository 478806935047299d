"""What the window's commands do on the worker. This is imported there, as it brings in everything heavy."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from bodyaware_studio.body.builder import BodyBuilder
from bodyaware_studio.body.measurements import Person
from bodyaware_studio.chairs.blueprint import Blueprint
from bodyaware_studio.chairs.board_chairs import board_chair
from bodyaware_studio.chairs.chair import Chair
from bodyaware_studio.chairs.locks import lockable
from bodyaware_studio.chairs.proportions import FIT_SIZES, Range
from bodyaware_studio.design.measuring import Sensitivity, worth_measuring
from bodyaware_studio.design.progress import Progress
from bodyaware_studio.design.refine import Refined
from bodyaware_studio.design.request import USUAL_SIDES, VARIANTS, Request, default_variants
from bodyaware_studio.design.run import run
from bodyaware_studio.design.safe_ranges import safe_range
from bodyaware_studio.design.specification import Design
from bodyaware_studio.design.studio import Studio
from bodyaware_studio.errors import UnclearFrameError
from bodyaware_studio.io.atomic import write_bytes
from bodyaware_studio.io.chairs.importer import read_chair
from bodyaware_studio.io.chairs.interpretations import FileFrame
from bodyaware_studio.io.poses.formats import read_pose, write_pose
from bodyaware_studio.networks import use_one_thread
from bodyaware_studio.project.brief import ModelFile
from bodyaware_studio.project.comparison import Comparison, chair_named, compare
from bodyaware_studio.project.document import Document
from bodyaware_studio.project.editing import has_design, locks_on_right, with_own_design
from bodyaware_studio.project.file import project_bytes
from bodyaware_studio.project.preview import preview
from bodyaware_studio.project.ranking import Ranking, rank_document
from bodyaware_studio.ui.builders import Builders
from bodyaware_studio.ui.project_file import FileVersion, replace_version

if TYPE_CHECKING:
    from PIL.Image import Image

_log = logging.getLogger(__name__)
use_one_thread()  # here it runs once, and before any lane computes


class WindowStudio(Studio):
    """Borrows its builder, which is slow to make, and only when a body is first needed."""

    def __init__(self, find_builder: Callable[[], BodyBuilder]) -> None:
        super().__init__()
        self._find_builder = find_builder
        self.last_comparison: Comparison | None = None  # from which a preview starts

    @cached_property
    def builder(self) -> BodyBuilder:
        return self._find_builder()


def compared(studio: WindowStudio, progress: Progress, document: Document, seated: bool, quickly: bool) -> Comparison:
    last = studio.last_comparison
    made = preview(studio, last, document, seated) if quickly and last else compare(studio, document, seated, progress)
    studio.last_comparison = made
    return made


def save(
    studio: Studio, progress: Progress, path: Path, document: Document, replaced: str | None = None
) -> FileVersion:
    """`replaced` is the digest of the only content that the save may overwrite."""
    remembered = {}
    for variant in dict.fromkeys([*USUAL_SIDES, *VARIANTS.keys() & document.sides]):
        try:
            remembered[document.origin(variant)] = chair_named(studio, document, variant)
        except Exception as error:  # such as a missing body model; what the user set must be saved all the same
            _log.warning("The project is saved without its %s chair, which could not be made: %s", variant, error)
    return replace_version(FileVersion(path, replaced), project_bytes(replace(document, remembered=remembered)))


def back_up(studio: Studio, progress: Progress, path: Path, document: Document | None, comment: bytes) -> None:
    """Makes no chairs, so that it takes little from a drag. With no document, it removes the backup."""
    if document:
        write_bytes(path, project_bytes(document, comment), private=True)
    else:
        path.unlink(missing_ok=True)


def load_pose(studio: Studio, progress: Progress, path: Path, frame: int) -> tuple[float, ...]:
    return (0.0, 0.0, 0.0, *read_pose(str(path), frame)[3:].tolist())


def save_pose(studio: Studio, progress: Progress, path: Path, document: Document) -> None:
    write_pose(path, document.pose)


def load_body_model(
    studio: Studio, progress: Progress, builders: Builders, path: Path, wanted: ModelFile | None
) -> ModelFile:
    progress.step("Preparing the body model", 0.3)
    return builders.read(path, wanted)


def load_chair(
    studio: Studio, progress: Progress, path: Path, answers: tuple[str | None, str | None, str | None, float | None]
) -> tuple[Chair, list[str]] | UnclearFrameError:
    progress.step("Reading the chair", 0.3)
    remarks: list[str] = []
    try:
        return read_chair(path, FileFrame(*answers), remarks.append), remarks
    except UnclearFrameError as question:
        return question


def measured(studio: Studio, progress: Progress, person: Person, name: str) -> float:
    return studio.body(person).measured(name)


def on_right(studio: Studio, progress: Progress, document: Document) -> Chair:
    return chair_named(studio, document, document.sides[1])


def sizes_on_right(studio: Studio, progress: Progress, document: Document) -> dict[str, float]:
    return studio.sizes(on_right(studio, progress, document))


def plan_on_right(studio: Studio, progress: Progress, document: Document) -> tuple[dict[str, float], Blueprint | None]:
    """All of its sizes, and its plan if it has one."""
    tree = on_right(studio, progress, document).tree
    return sizes_on_right(studio, progress, document), tree.blueprint if tree else None


def fit_on_right(studio: Studio, progress: Progress, document: Document) -> tuple[dict[str, float], Blueprint | None]:
    """The sizes that make it fit, beside the locks that it meets, and its plan if it has one."""
    sizes, plan = plan_on_right(studio, progress, document)
    fit = {name: lockable(name, sizes[name]) for name in FIT_SIZES if name in sizes}
    locks = locks_on_right(document)
    return {name: value for name, value in locks.values.items() if name not in locks.unmet(sizes)} | fit, plan


def find_safe_range(studio: Studio, progress: Progress, chair: Chair, name: str, document: Document) -> Range | None:
    return safe_range(chair, name, locks_on_right(document), studio.body(document.person).mass, progress)


def _searched(studio: Studio, progress: Progress, request: Request) -> Refined:
    chair = run(request, studio, progress).chair()
    return Refined(chair, studio.unmet_locks(chair, request.design.locks))


def refined(studio: Studio, progress: Progress, document: Document) -> Refined:
    start = document.sides[1] if document.sides[1] in VARIANTS else "conditioned"
    request = Request([document.person], document.design, document.setting, variants=["refined"], refine_from=start)
    return _searched(studio, progress, request)


def carved(studio: Studio, progress: Progress, document: Document) -> Chair | None:
    """None if no carving would be felt. A kept chair holds the locks that it was made with, if any."""
    chair = on_right(studio, progress, document)
    design = with_own_design(document).design if has_design(document) else Design()
    request = Request([document.person], design, document.setting, variants=["carved"], chairs=[chair])
    made = run(request, studio, progress).chair()
    return None if made is chair else made


def fitted_to_all(studio: Studio, progress: Progress, document: Document) -> Refined:
    last = default_variants(document.design)[-1]
    return _searched(studio, progress, Request(document.people, document.design, document.setting, "together", [last]))


def ranking(studio: Studio, progress: Progress, document: Document) -> Ranking:
    return rank_document(studio, document, progress)


def new_set(studio: Studio, progress: Progress, document: Document) -> Sequence[Chair]:
    request = Request(document.people, document.design, document.setting, "matching", ["conditioned"])
    return run(request, studio, progress).chairs["conditioned"]


def reworked_set(
    studio: Studio, progress: Progress, document: Document, names: list[str], step: str
) -> Sequence[Chair]:
    """Refining starts again from the set's design; carving takes its chairs as they are."""
    people, brief = [document.as_made_for(name).person for name in names], document.briefs[names[0]]
    chairs = [document.shelf[name] for name in names]
    request = Request(people, brief.design, brief.support, "matching", [step], chairs=chairs)
    return run(request, studio, progress).chairs[step]


def board(studio: Studio, progress: Progress, sizes: dict[str, float]) -> Chair:
    return board_chair(**sizes)


def next_measurements(studio: Studio, progress: Progress, document: Document) -> list[Sensitivity]:
    return worth_measuring(studio, document.design, document.person, document.support, progress)


def thumbnail(studio: Studio, progress: Progress, chair: Chair, size: tuple[int, int]) -> "Image":
    from bodyaware_studio.reporting.rendering.sheets import chair_picture

    return chair_picture(chair, size)
