"""Writes the chair and the body as meshes, and the chair as its program."""

from pathlib import Path

from bodyaware_studio.chairs.appearance import Appearance
from bodyaware_studio.design.assessment import Assessment
from bodyaware_studio.geometry.mesh import Mesh, join
from bodyaware_studio.io.atomic import write_bytes
from bodyaware_studio.io.chairs.export_marker import true_size_marker
from bodyaware_studio.io.meshes.formats import write_mesh, write_parts
from bodyaware_studio.reporting.exports.subject import Subject
from bodyaware_studio.reporting.rendering.mannequin import exported_colours
from bodyaware_studio.reporting.wording.structure import assumed_materials, export_warning


def _note(result: Assessment, mark: str) -> str:
    """Return the comment for a mesh file: the checks that the chair fails, and the materials that they assume."""
    return f"{export_warning(result)} {assumed_materials(result)} {mark}".strip()


def write_with_note(
    path: Path, mesh: Mesh, result: Assessment, scale: float = 1.0, mark: str = "", appearance: Appearance | None = None
) -> None:
    """Write a mesh of the chair with its note, which has a short form for the 80 characters of an STL's header."""
    failure = "FAILS the checks." if export_warning(result) else ""
    short_note = f"{failure} {assumed_materials(result, brief=True)} {mark}"
    write_mesh(path, mesh, scale, _note(result, mark), short_note, appearance=appearance)


def _write_parts(path: Path, result: Assessment) -> None:
    parts = result.chair.parts
    write_parts(path, parts, _note(result, true_size_marker(join(mesh for _, mesh in parts))))


def write_named_parts(path: Path, subject: Subject) -> None:
    _write_parts(path, subject.result)


def write_chair(path: Path, subject: Subject) -> None:
    chair = subject.result.chair
    mesh = chair.surface if chair.appearance else chair.solid  # an appearance describes the surface's faces
    write_with_note(path, mesh, subject.result, mark=true_size_marker(mesh), appearance=chair.appearance)


def write_ribs(path: Path, subject: Subject) -> None:
    _write_parts(path, subject.rib_version.result)


def write_scale_model(path: Path, subject: Subject) -> None:
    write_with_note(path, subject.result.chair.solid, subject.result, 1 / subject.model_scale)


def write_program(path: Path, subject: Subject) -> None:
    notes = "\n# ".join(subject.chair_notes)
    write_bytes(path, f"# As exported: {notes}\n{subject.result.chair.program}".encode())


def write_standing(path: Path, subject: Subject) -> None:
    write_mesh(path, subject.result.body.standing, colours=exported_colours(subject.result.body))


def write_seated(path: Path, subject: Subject) -> None:
    assert subject.result.seated_body is not None
    write_mesh(path, subject.result.seated_body, colours=exported_colours(subject.result.body))
