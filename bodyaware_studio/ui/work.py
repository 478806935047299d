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
from bodyaware_studio.chairs.chair import Chair
from bodyaware_studio.chairs.proportions import Range
from bodyaware_studio.errors import InputError, UnclearFrameError
from bodyaware_studio.exporting.kinds import EXPORTS
from bodyaware_studio.exporting.subject import Subject
from bodyaware_studio.exporting.writer import export, export_pack, obstacle, warnings_for
from bodyaware_studio.files.chair_import import FileFrame, read_chair
from bodyaware_studio.files.people import read_people
from bodyaware_studio.files.poses import read_pose, write_pose
from bodyaware_studio.files.project import save_project
from bodyaware_studio.networks import use_one_thread
from bodyaware_studio.pipeline.carve import carve
from bodyaware_studio.pipeline.comparison import chair_named, compare
from bodyaware_studio.pipeline.dimensions import sizes_of
from bodyaware_studio.pipeline.document import Document, ModelFile, side_label
from bodyaware_studio.pipeline.groups import Standing, rank_chairs, representatives, shared_code
from bodyaware_studio.pipeline.locks import Locks
from bodyaware_studio.pipeline.refine import Refined, refine
from bodyaware_studio.pipeline.request import USUAL_SIDES, VARIANTS
from bodyaware_studio.pipeline.safe_ranges import safe_range
from bodyaware_studio.pipeline.studio import Studio
from bodyaware_studio.pipeline.watch import Watch
from bodyaware_studio.ui.builders import Builders
from bodyaware_studio.ui.export_order import Order

if TYPE_CHECKING:
    from bodyaware_studio.exporting.previews import Preview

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


def save(studio: Studio, watch: Watch, path: Path, document: Document) -> None:
    remembered = {}
    for variant in dict.fromkeys([*USUAL_SIDES, *VARIANTS.keys() & document.sides]):
        try:
            remembered[document.origin(variant)] = chair_named(studio, document, variant)
        except Exception as error:  # such as a missing body model; what the user set must be saved all the same
            _log.warning("The project is saved without its %s chair, which could not be made: %s", variant, error)
    save_project(path, replace(document, remembered=remembered))


def back_up(studio: Studio, watch: Watch, path: Path, document: Document | None) -> None:
    """Makes no chairs, so that it takes little from a drag. With no document, it removes the backup."""
    if document:
        save_project(path, document)
    else:
        path.unlink(missing_ok=True)


def load_people(studio: Studio, watch: Watch, path: Path) -> tuple[list[Person], list[str]]:
    remarks: list[str] = []
    return read_people(path, remarks.append), remarks


def load_pose(studio: Studio, watch: Watch, path: Path, frame: int) -> tuple[float, ...]:
    return (0.0, 0.0, 0.0, *read_pose(str(path), frame)[3:].tolist())


def save_pose(studio: Studio, watch: Watch, path: Path, document: Document) -> None:
    write_pose(path, document.pose)


def load_body_model(
    studio: Studio, watch: Watch, builders: Builders, path: Path, wanted: ModelFile | None
) -> ModelFile:
    watch.step("Preparing the body model", 0.3)
    return builders.read(path, wanted)


def load_chair(
    studio: Studio, watch: Watch, path: Path, answers: tuple[str | None, str | None, str | None, float | None]
) -> tuple[Chair, list[str]] | UnclearFrameError:
    watch.step("Reading the chair", 0.3)
    remarks: list[str] = []
    try:
        return read_chair(path, FileFrame(*answers), remarks.append), remarks
    except UnclearFrameError as question:
        return question


def measured(studio: Studio, watch: Watch, person: Person, name: str) -> float:
    return studio.body(person).measured(name)


def on_right(studio: Studio, watch: Watch, document: Document) -> Chair:
    return chair_named(studio, document, document.sides[1])


def sizes_on_right(studio: Studio, watch: Watch, document: Document) -> dict[str, float]:
    return sizes_of(chair := on_right(studio, watch, document), studio.prepared(chair).seat)


def find_safe_range(studio: Studio, watch: Watch, plan: Blueprint, name: str, document: Document) -> Range | None:
    return safe_range(plan, name, document.locks, studio.body(document.person).mass, watch)


def conditioned(studio: Studio, watch: Watch, document: Document) -> Chair:
    return chair_named(studio, document, "conditioned")


def refined(studio: Studio, watch: Watch, document: Document) -> Refined:
    return refine(
        studio,
        document.design,
        [document.person],
        studio.code(document.design, document.person, document.support),
        document.setting,
        document.design.locks,
        watch,
    )


def carved(studio: Studio, watch: Watch, document: Document) -> Chair | None:
    """None if no carving would be felt. A kept chair holds no locks, as it need not be of this design."""
    chair = on_right(studio, watch, document)
    locks = Locks() if document.sides[1] in document.shelf.keys() - document.briefs.keys() else document.design.locks
    made = carve(studio, chair, [document.person], document.setting, locks, watch)
    return None if made is chair else made


def fitted_to_all(studio: Studio, watch: Watch, document: Document) -> Refined:
    people = representatives(studio, document.people)
    code = shared_code(studio, document.design, people, document.setting, watch)
    if document.design.locks.values:
        return refine(studio, document.design, people, code, document.setting, document.design.locks, watch)
    return Refined(studio.build(document.design, code, people, document.setting), {})


def ranking(studio: Studio, watch: Watch, document: Document) -> list[Standing]:
    chairs = {side_label(name): chair_named(studio, document, name) for name in (*document.sides, *document.shelf)}
    return rank_chairs(studio, document.people, chairs, document.setting, watch)


def _subject(studio: Studio, watch: Watch, order: Order) -> Subject:
    document = order.revision.document
    titles = [
        f"{side_label(name)}, {document.generator} {document.seed}" if name in VARIANTS else document.label(name)
        for name in document.sides
    ]
    results = compare(studio, document, watch=watch).results
    return Subject(results, titles, order.units, order.model_scale, order.standings, order.page, order.plywood)


def export_obstacles(studio: Studio, watch: Watch, order: Order) -> dict[str, str]:
    result = _subject(studio, watch, order).result
    return {kind: obstacle(kind, result) for kind in EXPORTS}


def export_preview(studio: Studio, watch: Watch, kind: str, order: Order) -> "Preview | str":
    """Or why there is none."""
    from bodyaware_studio.exporting.previews import preview

    subject = _subject(studio, watch, order)
    try:
        return f"This cannot be made, as {why}." if (why := obstacle(kind, subject.result)) else preview(kind, subject)
    except InputError as error:
        return str(error)


def write_export(studio: Studio, watch: Watch, kind: str, path: Path, order: Order) -> tuple[Path, str]:
    """Also gives the checks that an exported chair fails."""
    watch.step("Exporting", 0.2)
    if kind == "ranking":
        from bodyaware_studio.exporting.tables import write_ranking

        write_ranking(path, order.standings or ranking(studio, watch, order.revision.document))
        return path, ""
    export(kind, path, subject := _subject(studio, watch, order))
    return path, warnings_for([kind], subject)


def write_pack(studio: Studio, watch: Watch, kinds: Sequence[str], folder: Path, order: Order) -> tuple[Path, str]:
    subject = _subject(studio, watch, order)
    return export_pack(folder, kinds, subject, order.mesh_format, watch), warnings_for(kinds, subject)
