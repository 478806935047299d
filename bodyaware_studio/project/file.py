"""The project file: a zip of `project.json` and the chairs' own geometry."""

import io
import zipfile
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy
from pydantic import ValidationError

from bodyaware_studio.arrays import Array
from bodyaware_studio.body.measurements import Person
from bodyaware_studio.chairs.assembly import Assembly
from bodyaware_studio.chairs.chair import Chair
from bodyaware_studio.chairs.drafting.chair import draft
from bodyaware_studio.chairs.locks import Locks
from bodyaware_studio.chairs.mesh_chair import MeshChair, SegmentedChair
from bodyaware_studio.design.request import USUAL_SIDES, VARIANTS
from bodyaware_studio.design.specification import Design
from bodyaware_studio.errors import InputError
from bodyaware_studio.fabrication.parts_chair import PartsChair
from bodyaware_studio.geometry.mesh import Mesh
from bodyaware_studio.io.atomic import write_bytes
from bodyaware_studio.io.chairs.programs import parse_program
from bodyaware_studio.io.reading import read_bytes
from bodyaware_studio.project.archive import pack, unpack_fields, unpack_meshes
from bodyaware_studio.project.document import MOST_KEPT_CHAIRS, Document
from bodyaware_studio.project.schema import (
    FORMAT,
    FORMAT_VERSION,
    SavedBrief,
    SavedCarving,
    SavedChair,
    SavedEdits,
    SavedModelFile,
    SavedPerson,
    SavedProject,
    SavedSupport,
    upgraded,
)

_MOST_MEGABYTES = 1000
_MOST_ENTRIES = {"people": 150_000, "chairs": 20_000}


def save_project(path: Path, document: Document) -> None:
    write_bytes(path, project_bytes(document))


def project_bytes(document: Document, comment: bytes = b"") -> bytes:
    """Returns the file's content, with the shelf and whatever is in `document.remembered`, and this zip comment."""
    chairs = [(name, True, chair) for name, chair in document.shelf.items()] + [
        (name, False, chair) for name, chair in document.remembered.items()
    ]
    arrays = {}
    for number, (_, _, chair) in enumerate(chairs):
        for part, mesh in enumerate(mesh for _, mesh in chair.stored_meshes):
            arrays[f"{number}.{part}.vertices"] = np.ascontiguousarray(mesh.vertices, np.float64)
            arrays[f"{number}.{part}.faces"] = np.ascontiguousarray(mesh.faces, np.int32)
    saved = SavedProject(
        format=FORMAT,
        version=FORMAT_VERSION,
        people=[
            SavedPerson(name=person.name, sex=person.sex, entered=dict(person.entered)) for person in document.people
        ],
        current=document.current,
        generator=document.generator,
        seed=document.seed,
        strength=document.strength,
        fit_to_pose=document.fit_to_pose,
        sit_in_pose=document.sit_in_pose,
        pose=list(document.pose),
        support=SavedSupport.of(document.support),
        body_model=SavedModelFile.of(document.body_model),
        locks=document.locks.values,
        edits=SavedEdits.of(document),
        keyed_by_origin=True,
        sides=document.sides,
        chairs=[
            SavedChair(
                name=name,
                on_shelf=kept,
                parts=[part for part, _ in chair.stored_meshes if part],
                program=chair.program,
                made_for=SavedBrief.of(document.briefs[name]) if name in document.briefs else None,
                carving=SavedCarving.of(chair.carving if chair.stored_meshes else None),
            )
            for name, kept, chair in chairs
        ],
    )
    return pack(saved.model_dump(), safetensors.numpy.save(arrays), comment)


def open_project(path: Path) -> Document:
    return read_project(path)[0]


def read_project(path: Path) -> tuple[Document, bytes]:
    """Returns the document, and the very bytes that it was read from."""
    content = read_bytes(path, _MOST_MEGABYTES)
    try:
        archive = zipfile.ZipFile(io.BytesIO(content))
        saved = _validated(unpack_fields(archive, len(content)))
        return _document(saved, safetensors.numpy.load(unpack_meshes(archive, len(content)))), content
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(
            f"{path}: the project is damaged at {'.'.join(map(str, first['loc']))}: {first['msg']}."
        ) from None
    except Exception as error:  # zipfile, zlib, json and safetensors each have their own
        raise InputError(f"{path}: this is not a Body-Aware Studio project, or it is damaged.") from error


def _validated(fields: dict[str, Any]) -> SavedProject:
    """Counts are checked first, as upgrading and validating take far more time and memory than parsing does."""
    for name, most in _MOST_ENTRIES.items():
        if len(fields.get(name, ())) > most:
            raise InputError(f"it holds more than {most:,} {name}, which is over the limit.")
    saved = SavedProject.model_validate(upgraded(fields))
    if len({chair.program for chair in saved.chairs if chair.program}) > MOST_KEPT_CHAIRS + len(VARIANTS):
        raise InputError(f"it holds more than {MOST_KEPT_CHAIRS:,} different chairs, which is over the limit.")
    return saved


def _mesh(arrays: dict[str, Array], key: str) -> Mesh:
    vertices, faces = arrays[f"{key}.vertices"], arrays[f"{key}.faces"]
    if (
        any(each.shape[1:] != (3,) or each.itemsize < 4 for each in (vertices, faces))
        or not np.isfinite(vertices).all()
        or not 0 <= faces.min() <= faces.max() < len(vertices)
    ):
        raise InputError("a chair's mesh is damaged.")
    return Mesh(vertices.astype(float), faces.astype(np.int64))


def _chair(entry: SavedChair, number: int, arrays: dict[str, Array], drafted: Callable[[str], Assembly]) -> Chair:
    if parts := tuple((name, _mesh(arrays, f"{number}.{part}")) for part, name in enumerate(entry.parts)):
        return SegmentedChair(parts, entry.program)
    if not entry.program:
        return MeshChair(_mesh(arrays, f"{number}.0"), carving=entry.carving.restored() if entry.carving else None)
    try:
        return PartsChair.of(drafted(entry.program))
    except InputError as error:
        raise InputError(f"a chair's program is damaged at {error}") from None


def _document(saved: SavedProject, arrays: dict[str, Array]) -> Document:
    shelf: dict[str, Chair] = {}
    remembered: dict[str, Chair] = {}
    drafted = cache(lambda program: draft(parse_program(program)))  # duplicates share one tree
    for number, entry in enumerate(saved.chairs):
        (shelf if entry.on_shelf else remembered)[entry.name] = _chair(entry, number, arrays, drafted)
    if not 0 <= saved.current < len(saved.people) or any(name not in (*VARIANTS, *shelf) for name in saved.sides):
        raise InputError("it shows a person or a chair that it does not hold.")
    design = Design(saved.generator, saved.seed, saved.strength)
    Design(**saved.edits.model_dump(exclude={"back_from"}))  # refuses what the window could not have set
    Design("points", back_from=saved.edits.back_from)
    document = Document(
        people=tuple(Person(person.name, person.sex, person.entered) for person in saved.people),
        current=saved.current,
        generator=design.generator,
        seed=design.seed,
        strength=design.strength,
        fit_to_pose=saved.fit_to_pose,
        sit_in_pose=saved.sit_in_pose,
        pose=tuple(saved.pose),
        support=saved.support.restored(),
        locks=Locks(saved.locks),
        sides=saved.sides,
        shelf=shelf,
        remembered=remembered,
        briefs={entry.name: entry.made_for.restored() for entry in saved.chairs if entry.made_for},
        body_model=saved.body_model.restored() if saved.body_model else None,
        **saved.edits.model_dump(),
    )
    if saved.keyed_by_origin:
        return document
    keys = {document.proposal(variant): document.origin(variant) for variant in USUAL_SIDES}
    return replace(document, remembered={keys.get(key, key): chair for key, chair in remembered.items()})
