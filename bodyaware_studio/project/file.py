"""Reads and writes the project file: a zip of `project.json` and the chairs' meshes."""

import io
import zipfile
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy
from pydantic import ValidationError

from bodyaware_studio.arrays import Array
from bodyaware_studio.body.measurements import Person
from bodyaware_studio.chairs.appearance import Appearance
from bodyaware_studio.chairs.assembly import Assembly
from bodyaware_studio.chairs.chair import Chair
from bodyaware_studio.chairs.drafting.chair import draft
from bodyaware_studio.chairs.locks import Locks
from bodyaware_studio.chairs.mesh_chair import MeshChair, SegmentedChair
from bodyaware_studio.design.request import DEFAULT_VARIANTS, VARIANTS
from bodyaware_studio.design.specification import DesignChoices
from bodyaware_studio.errors import InputError
from bodyaware_studio.fabrication.parts_chair import PartsChair
from bodyaware_studio.geometry.mesh import Mesh
from bodyaware_studio.io.chairs.programs import parse_program
from bodyaware_studio.io.reading import read_bytes
from bodyaware_studio.project import schema
from bodyaware_studio.project.archive import pack, unpack_fields, unpack_meshes
from bodyaware_studio.project.document import MAX_KEPT_CHAIRS, Document
from bodyaware_studio.project.migration import (
    SEEDS_HAVE_CHANGED,
    free_variant_names,
    keep_styles,
    migrate,
    rekey_chairs,
)
from bodyaware_studio.project.original import Original

_MAX_MEGABYTES = 1000
_MAX_ENTRIES = {"people": 150_000, "chairs": 20_000}


def project_bytes(document: Document, comment: bytes = b"") -> bytes:
    """Return the content of a project file that holds the document, with this zip comment."""
    named = [*document.kept_chairs.items(), *document.stored_chairs.items()]
    originals = filter(None, [document.original, *(brief.original for brief in document.briefs.values())])
    removed = dict.fromkeys(each.chair for each in originals if each.chair not in document.kept_chairs.values())
    named += [("", chair) for chair in removed]
    numbers = {chair: number for number, (_, chair) in reversed(list(enumerate(named)))}
    appearances = list(dict.fromkeys(chair.appearance for _, chair in named if chair.appearance))
    arrays = {f"appearance.{n}": np.frombuffer(each.to_bytes(), np.uint8) for n, each in enumerate(appearances)}

    def saved_original(original: Original | None) -> schema.SavedOriginal | None:
        return schema.SavedOriginal(name=original.name, chair=numbers[original.chair]) if original else None

    entries = []
    for number, (name, chair) in enumerate(named):
        meshes, brief = chair.stored_meshes, document.briefs.get(name)
        for part, (_, mesh) in enumerate(meshes):
            arrays[f"{number}.{part}.vertices"] = np.ascontiguousarray(mesh.vertices, np.float64)
            arrays[f"{number}.{part}.faces"] = np.ascontiguousarray(mesh.faces, np.int32)
        entry = schema.SavedChair(
            name=name,
            on_shelf=number < len(document.kept_chairs),
            parts=[part for part, _ in meshes] if chair.has_parts else [],
            program=chair.program,
            made_for=schema.SavedBrief.of(brief, saved_original(brief.original)) if brief else None,
            carving=schema.SavedCarving.of(chair.carving if meshes else None),
            scale=chair.scale if meshes and (brief or name in document.stored_chairs) else None,
            appearance=appearances.index(chair.appearance) if chair.appearance else None,
        )
        entries.append(entry)
    saved = schema.SavedProject(
        format=schema.FORMAT,
        version=schema.FORMAT_VERSION,
        people=[schema.SavedPerson.model_validate(person, from_attributes=True) for person in document.people],
        current=document.current,
        fit_to_pose=document.fit_to_pose,
        sit_in_pose=document.sit_in_pose,
        pose=list(document.pose),
        support=schema.SavedSupport.of(document.support),
        body_model=schema.SavedModelFile.of(document.body_model),
        keyed_by_origin=True,
        sides=document.sides,
        chairs=entries,
        original=saved_original(document.original),
        original_locks=document.original_locks.values,
        **schema.design_to_fields(document.choices),
    )
    return pack(saved.model_dump(), safetensors.numpy.save(arrays), comment)


def read_project(path: Path, remark: Callable[[str], None] = lambda text: None) -> tuple[Document, bytes]:
    """Return a project file's document, and the bytes that it was read from."""
    content = read_bytes(path, _MAX_MEGABYTES)
    try:
        archive = zipfile.ZipFile(io.BytesIO(content))
        saved = _validate(fields := unpack_fields(archive, len(content)))
        document = _document(saved, safetensors.numpy.load(unpack_meshes(archive, len(content))))
        if fields["version"] < schema.FORMAT_VERSION and document.stored_chairs:
            remark(SEEDS_HAVE_CHANGED)
        return keep_styles(document) if fields["version"] == 4 else document, content
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except ValidationError as error:
        first = error.errors()[0]
        location = ".".join(map(str, first["loc"]))
        raise InputError(f"{path}: the project is damaged at {location}: {first['msg']}.") from None
    except Exception as error:  # zipfile, zlib, json and safetensors each have their own errors
        raise InputError(f"{path}: this is not a Body-Aware Studio project, or it is damaged.") from error


def _validate(fields: dict[str, Any]) -> schema.SavedProject:
    """Migrate and validate the fields. Counts come first, as those steps take far more memory than parsing does."""
    for name, limit in _MAX_ENTRIES.items():
        if len(fields.get(name, ())) > limit:
            raise InputError(f"it holds more than {limit:,} {name}, which is over the limit.")
    saved = schema.SavedProject.model_validate(migrate(fields))
    originals = {each.original.chair for each in (saved, *(c.made_for for c in saved.chairs)) if each and each.original}
    limit = MAX_KEPT_CHAIRS + len(VARIANTS) + min(len(originals), MAX_KEPT_CHAIRS)  # these may no longer be kept
    if len({chair.program for chair in saved.chairs if chair.program}) > limit:
        raise InputError(f"it holds more than {MAX_KEPT_CHAIRS:,} different chairs, which is over the limit.")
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


def _chairs(entries: list[schema.SavedChair], arrays: dict[str, Array]) -> list[Chair]:
    """Return the saved chairs. Duplicates share one assembly, and the copies of a mesh share its appearance."""

    @cache
    def assembly(program: str) -> Assembly:
        try:
            return draft(parse_program(program))
        except InputError as error:
            raise InputError(f"a chair's program is damaged at {error}") from None

    @cache
    def appearance(number: int | None, face_count: int) -> Appearance | None:
        return None if number is None else Appearance.from_bytes(arrays[f"appearance.{number}"].tobytes(), face_count)

    def chair(number: int, entry: schema.SavedChair) -> Chair:
        if parts := tuple((name, _mesh(arrays, f"{number}.{part}")) for part, name in enumerate(entry.parts)):
            return SegmentedChair(parts, entry.program)
        if entry.program:
            return PartsChair.of(assembly(entry.program))
        mesh, carving = _mesh(arrays, f"{number}.0"), entry.carving.restored() if entry.carving else None
        return MeshChair(mesh, carving, entry.scale, appearance(entry.appearance, len(mesh.faces)))

    return [chair(number, entry) for number, entry in enumerate(entries)]


def _document(saved: schema.SavedProject, arrays: dict[str, Array]) -> Document:
    kept_chairs: dict[str, Chair] = {}
    stored_chairs: dict[str, Chair] = {}
    chairs = _chairs(saved.chairs, arrays)
    for entry, chair in zip(saved.chairs, chairs, strict=True):
        if entry.on_shelf or entry.name:
            (kept_chairs if entry.on_shelf else stored_chairs)[entry.name] = chair

    def original(entry: schema.SavedOriginal | None) -> Original | None:
        if entry and entry.chair >= len(chairs):
            raise InputError("it fits a chair that it does not hold.")
        return Original(entry.name, chairs[entry.chair]) if entry else None

    names = (*(DEFAULT_VARIANTS if saved.original else VARIANTS), *kept_chairs)
    if not 0 <= saved.current < len(saved.people) or any(name not in names for name in saved.sides):
        raise InputError("it shows a person or a chair that it does not hold.")
    briefs = {entry.name: entry.made_for for entry in saved.chairs if entry.made_for}
    document = Document(
        people=tuple(Person(person.name, person.sex, person.entered, person.age) for person in saved.people),
        current=saved.current,
        choices=DesignChoices(**schema.design_arguments(saved)),
        fit_to_pose=saved.fit_to_pose,
        sit_in_pose=saved.sit_in_pose,
        pose=tuple(saved.pose),
        support=saved.support.restored(),
        sides=saved.sides,
        kept_chairs=kept_chairs,
        stored_chairs=stored_chairs,
        briefs={name: brief.restored(original(brief.original)) for name, brief in briefs.items()},
        original=original(saved.original),
        original_locks=Locks(saved.original_locks),
        body_model=saved.body_model.restored() if saved.body_model else None,
    )
    return free_variant_names(document if saved.keyed_by_origin else rekey_chairs(document))
