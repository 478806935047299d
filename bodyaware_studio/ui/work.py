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
from bodyaware_studio.chairs.dimensions import sizes_of
from bodyaware_studio.chairs.locks import Locks, lockable
from bodyaware_studio.chairs.proportions import FIT_SIZES, Range
from bodyaware_studio.design.carve import carve
from bodyaware_studio.design.groups import representatives, shared_code
from bodyaware_studio.design.measuring import Sensitivity, worth_measuring
from bodyaware_studio.design.progress import Progress
from bodyaware_studio.design.refine import Refined, refine
from bodyaware_studio.design.request import USUAL_SIDES, VARIANTS
from bodyaware_studio.design.safe_ranges import safe_range
from bodyaware_studio.design.sets import MatchingSet, carved_set, matching_set, refined_set
from bodyaware_studio.design.studio import Studio
from bodyaware_studio.errors import UnclearFrameError
from bodyaware_studio.io.atomic import write_bytes
from bodyaware_studio.io.chairs.importer import read_chair
from bodyaware_studio.io.chairs.interpretations import FileFrame
from bodyaware_studio.io.poses.formats import read_pose, write_pose
from bodyaware_studio.networks import use_one_thread
from bodyaware_studio.project.brief import ModelFile
from bodyaware_studio.project.comparison import chair_named
from bodyaware_studio.project.document import Document
from bodyaware_studio.project.editing import has_design, locks_on_right, with_own_design
from bodyaware_studio.project.file import project_bytes
from bodyaware_studio.project.ranking import Ranking, rank_document
from bodyaware_studio.ui.builders import Builders
from bodyaware_studio.ui.project_file import FileVersion, replace_version

if TYPE_CHECKING:
    from PIL.Image import Image

_log = logging.getLogger(__name__)
use_one_thread()  # here it runs once, and before any lane computes


class SharingStudio(Studio):
    """Borrows its builder, which is slow to make, and only when a body is first needed."""

    def __init__(self, find_builder: Callable[[], BodyBuilder]) -> None:
        super().__init__()
        self._find_builder = find_builder

    @cached_property
    def builder(self) -> BodyBuilder:
        return self._find_builder()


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
    return sizes_of(chair := on_right(studio, progress, document), studio.prepared(chair).seat)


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


def find_safe_range(studio: Studio, progress: Progress, plan: Blueprint, name: str, document: Document) -> Range | None:
    return safe_range(plan, name, locks_on_right(document), studio.body(document.person).mass, progress)


def refined(studio: Studio, progress: Progress, document: Document) -> Refined:
    design, shown = document.design, document.sides[1]
    if shown == "average":
        start = studio.warped_codes(design, [studio.average_body], document.support)
    else:
        start = studio.code(design, None if shown == "unconditioned" else document.person, document.support)
    return refine(studio, design, [document.person], start, document.setting, design.locks, progress)


def carved(studio: Studio, progress: Progress, document: Document) -> Chair | None:
    """None if no carving would be felt. A kept chair holds the locks that it was made with, if any."""
    chair = on_right(studio, progress, document)
    locks = with_own_design(document).design.locks if has_design(document) else Locks()
    made = carve(studio, chair, [document.person], document.setting, locks, progress)
    return None if made is chair else made


def fitted_to_all(studio: Studio, progress: Progress, document: Document) -> Refined:
    people = representatives(studio, document.people)
    code = shared_code(studio, document.design, people, document.setting, progress)
    if document.design.locks.values:
        return refine(studio, document.design, people, code, document.setting, document.design.locks, progress)
    return Refined(studio.build(document.design, code, people, document.setting), {})


def ranking(studio: Studio, progress: Progress, document: Document) -> Ranking:
    return rank_document(studio, document, progress)


def new_set(studio: Studio, progress: Progress, document: Document) -> Sequence[Chair]:
    return matching_set(studio, document.design, document.people, document.setting, progress).chairs


def reworked_set(
    studio: Studio, progress: Progress, document: Document, names: list[str], step: str
) -> Sequence[Chair]:
    """Refining starts again from the set's design; carving takes its chairs as they are."""
    people, brief = tuple(document.as_made_for(name).person for name in names), document.briefs[names[0]]
    if step == "refined":
        return refined_set(studio, matching_set(studio, brief.design, people, brief.support, progress), progress).chairs
    chairs = tuple(document.shelf[name] for name in names)
    return carved_set(studio, MatchingSet(brief.design, people, brief.support, chairs), progress).chairs


def board(studio: Studio, progress: Progress, sizes: dict[str, float]) -> Chair:
    return board_chair(**sizes)


def next_measurements(studio: Studio, progress: Progress, document: Document) -> list[Sensitivity]:
    return worth_measuring(studio, document.design, document.person, document.support, progress)


def thumbnail(studio: Studio, progress: Progress, chair: Chair, size: tuple[int, int]) -> "Image":
    from bodyaware_studio.reporting.rendering.sheets import chair_picture

    return chair_picture(chair, size)
