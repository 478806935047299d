"""What the window's commands do on the worker. This is imported there, as it brings in everything heavy."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from bodyaware_studio.body.builder import BodyBuilder
from bodyaware_studio.body.measurements import Person
from bodyaware_studio.chairs.chair import Chair
from bodyaware_studio.errors import UnclearFrameError
from bodyaware_studio.exporting.writer import Subject, export
from bodyaware_studio.files.chair_import import FileFrame, read_chair
from bodyaware_studio.files.people import read_people
from bodyaware_studio.files.poses import read_pose, write_pose
from bodyaware_studio.files.project import open_project, save_project
from bodyaware_studio.files.smpl_model import read_smpl_model
from bodyaware_studio.pipeline.comparison import chair_named, compare
from bodyaware_studio.pipeline.document import Document, side_label
from bodyaware_studio.pipeline.groups import Standing, rank_chairs, shared_code, spokespeople
from bodyaware_studio.pipeline.refine import Refined, refine
from bodyaware_studio.pipeline.request import VARIANTS
from bodyaware_studio.pipeline.studio import Studio
from bodyaware_studio.pipeline.units import Units
from bodyaware_studio.pipeline.watch import Watch


def save(studio: Studio, watch: Watch, path: Path, document: Document) -> None:
    remembered = {document.origin(variant): chair_named(studio, document, variant) for variant in VARIANTS}
    save_project(path, replace(document, remembered=remembered))


def load(studio: Studio, watch: Watch, path: Path) -> Document:
    return open_project(path)


def load_people(studio: Studio, watch: Watch, path: Path) -> tuple[list[Person], list[str]]:
    remarks: list[str] = []
    return read_people(path, remarks.append), remarks


def load_pose(studio: Studio, watch: Watch, path: Path, frame: int) -> tuple[float, ...]:
    return (0.0, 0.0, 0.0, *read_pose(str(path), frame)[3:].tolist())


def save_pose(studio: Studio, watch: Watch, path: Path, document: Document) -> None:
    write_pose(path, document.pose)


def use_body_model(studio: Studio, watch: Watch, path: Path | None) -> None:
    watch.step("Preparing the body model", 0.3)
    studio.use_builder(BodyBuilder(read_smpl_model(path) if path else None))


def load_chair(
    studio: Studio, watch: Watch, path: Path, answers: tuple[str | None, str | None, str | None, float | None]
) -> Chair | UnclearFrameError:
    watch.step("Reading the chair", 0.3)
    try:
        return read_chair(path, FileFrame(*answers))
    except UnclearFrameError as question:
        return question


def conditioned(studio: Studio, watch: Watch, document: Document) -> Chair:
    return chair_named(studio, document, "conditioned")


def refined(studio: Studio, watch: Watch, document: Document) -> Refined:
    return refine(
        studio,
        document.design,
        [document.person],
        studio.code(document.design, document.person),
        document.support,
        document.locks,
        watch,
    )


def fitted_to_all(studio: Studio, watch: Watch, document: Document) -> Refined:
    people = spokespeople(studio, document.people)
    code = shared_code(studio, document.design, people, document.support, watch)
    if document.locks.values:
        return refine(studio, document.design, people, code, document.support, document.locks, watch)
    return Refined(studio.build(document.generator, code), {})


def ranking(studio: Studio, watch: Watch, document: Document) -> list[Standing]:
    chairs = {side_label(name): chair_named(studio, document, name) for name in (*document.sides, *document.shelf)}
    return rank_chairs(studio, document.people, chairs, document.support, watch)


def write_export(
    studio: Studio,
    watch: Watch,
    kind: str,
    path: Path,
    document: Document,
    units: Units,
    scale: float,
    standings: Sequence[Standing],
) -> None:
    watch.step("Exporting", 0.2)
    if kind == "ranking":
        from bodyaware_studio.exporting.tables import write_ranking

        write_ranking(path, standings or ranking(studio, watch, document))
    else:
        titles = [
            f"{side_label(name)}, {document.generator} {document.seed}" if name in VARIANTS else name
            for name in document.sides
        ]
        export(kind, path, Subject(compare(studio, document, watch=watch).results, titles, units, scale, standings))
