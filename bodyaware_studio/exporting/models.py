"""The chair and the body as meshes, and the chair as its program."""

from pathlib import Path

from bodyaware_studio.exporting.subject import Subject
from bodyaware_studio.files.atomic import write_bytes
from bodyaware_studio.files.meshes import write_mesh, write_parts
from bodyaware_studio.geometry.mesh import Mesh
from bodyaware_studio.pipeline.assessment import Assessment
from bodyaware_studio.pipeline.soundness import assumed_materials, export_warning


def mesh_note(result: Assessment) -> str:
    """Return what a mesh file says of itself: the checks that it fails, and the materials that they assume."""
    return f"{export_warning(result)} {assumed_materials(result)}".strip()


def write_with_note(path: Path, mesh: Mesh, result: Assessment, scale: float = 1.0) -> None:
    """Write a mesh of the chair with its note, which has a short form for the 80 characters of an STL's header."""
    failure = "FAILS the calculated checks." if export_warning(result) else ""
    write_mesh(path, mesh, scale, mesh_note(result), f"{failure} {assumed_materials(result, brief=True)}".strip())


def write_chair(path: Path, subject: Subject) -> None:
    write_with_note(path, subject.result.chair.solid, subject.result)


def write_named_parts(path: Path, subject: Subject) -> None:
    write_parts(path, subject.result.chair.parts, mesh_note(subject.result))


def write_scale_model(path: Path, subject: Subject) -> None:
    write_with_note(path, subject.result.chair.solid, subject.result, 1 / subject.model_scale)


def write_program(path: Path, subject: Subject) -> None:
    notes = "\n# ".join(subject.chair_notes)
    write_bytes(path, f"# As exported: {notes}\n{subject.result.chair.program}".encode())


def write_standing(path: Path, subject: Subject) -> None:
    write_mesh(path, subject.result.body.standing)


def write_seated(path: Path, subject: Subject) -> None:
    assert subject.result.seated_body is not None
    write_mesh(path, subject.result.seated_body)
