"""Turns a comparison into arrays that a 3D view can show at once. This runs on the worker."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.body.anatomy import Anatomy
from bodyaware_studio.body.builder import Body
from bodyaware_studio.body.skeleton import Joint
from bodyaware_studio.body.skinning import bone_transforms
from bodyaware_studio.body.slices import Slicer
from bodyaware_studio.chairs.chair import Chair
from bodyaware_studio.comfort.mat import Mat
from bodyaware_studio.geometry.mesh import Mesh
from bodyaware_studio.geometry.triangle_tree import TriangleTree
from bodyaware_studio.pipeline.assessment import Assessment
from bodyaware_studio.pipeline.comparison import Comparison
from bodyaware_studio.render.chairs import by_material, colours_of, mark_at
from bodyaware_studio.render.contours import Contours, depth_contours
from bodyaware_studio.render.look import scale_top
from bodyaware_studio.render.setting import setting_meshes
from bodyaware_studio.render.shading import Shaded, smooth
from bodyaware_studio.sitting.seat import Seat


@dataclass(frozen=True, eq=False)
class Stage:
    """One side's scene. `origin` is the point on the floor that the view is centred on."""

    origin: Array
    chair: dict[str, Shaded]  # by material
    colours: dict[str, str]
    marks: dict[str, Shaded]  # on its weakest place
    sitter: Shaded | None
    target: Shaded | None
    mats: tuple[Mat, ...]
    setting: dict[str, Shaded]
    contours: Contours | None  # of its carving, on the seat's mat


@dataclass(frozen=True, eq=False)
class Scene:
    stages: tuple[Stage, ...]
    top_kpa: float
    standing: Shaded | None = None
    slices: Shaded | None = None


@lru_cache(maxsize=2)
def _outer_faces(anatomy: Anatomy) -> Array:
    """All but the inside of the mouth, which would show through a ghosted head."""
    tree, standing = TriangleTree.of(Mesh(anatomy.standing, anatomy.model.faces)), anatomy.standing
    hidden = (anatomy.carried_by(Joint.NECK) > 0.5) & (standing[:, 1] < 0.925 * anatomy.stature)
    for outward in ((0, 0, 1), (0, 0, -1), (1, 0, 0), (-1, 0, 0), (0, -0.7, 0.7), (0, 0.7, 0.7)):
        hidden[hidden] = np.isfinite(tree.cast(standing[hidden] + 0.001 * np.array(outward), outward)[0])
    return anatomy.model.faces[~hidden[anatomy.model.faces].all(axis=1)]


def _mannequin(body: Body, mesh: Mesh) -> Shaded:
    return replace(smooth(mesh), faces=_outer_faces(body.anatomy))


def _posed_on_seat(comparison: Comparison, seat: Seat, pelvis: Array | None) -> Shaded:
    """The document's pose, at the sitter's pelvis if there is one, or else set down on the seat."""
    body, pose = comparison.body, np.array(comparison.document.pose)
    if pelvis is None:
        seated = body.reading.seated_joints[Joint.PELVIS]
        z = (
            max(seat.rear_z, seat.front_z - body.measured("buttock_popliteal_length"))
            + seated[2]
            - body.reading.seated[:, 2].min()
            + 0.02
        )
        pelvis = np.array([seat.middle_x, seat.level_at(z) + seated[1] - body.reading.seat_level, z])
    pose[:3] += pelvis - bone_transforms(body.figure.joints, pose * (np.arange(len(pose)) >= 3))[1][Joint.PELVIS]
    return _mannequin(body, body.figure.mesh(pose))


def _stage(
    comparison: Comparison, chair: Chair, seat: Seat | None, result: Assessment | None, with_target: bool
) -> Stage:
    origin = (
        np.array([seat.middle_x, 0, seat.rear_z + min(seat.depth, 0.9) / 2])
        if seat
        else chair.surface.bounds.mean(axis=0) * [1, 0, 1]
    )
    rest = result.sit.rest if result else None
    sitter = _mannequin(comparison.body, result.seated_body) if result and result.seated_body else None
    posed = (
        _posed_on_seat(comparison, seat, rest.joints[Joint.PELVIS] if rest else None)
        if seat and (with_target or not result)
        else None
    )
    if not result and not with_target:
        sitter, posed = posed, None
    strength = result.strength if result and not comparison.is_preview else None
    return Stage(
        origin,
        by_material(chair),
        colours_of(chair),
        {"weakest" if strength.holds else "failing": mark_at(strength.weakest.point)} if strength else {},
        sitter,
        posed,
        (result and result.mats) or (),
        setting_meshes(result) if result else {},
        depth_contours(chair.carving, result.mats[0]) if chair.carving and result and result.mats else None,
    )


def stage_comparison(comparison: Comparison, with_target: bool, standing: bool) -> Scene:
    results = comparison.results or (None, None)
    stages = tuple(
        _stage(comparison, chair, prepared.seat, result, with_target)
        for chair, prepared, result in zip(comparison.chairs, comparison.prepared, results, strict=True)
    )
    top, body = shared_top(comparison.results), comparison.body
    if not standing:
        return Scene(stages, top)
    return Scene(
        stages, top, smooth(body.standing), smooth(Slicer(body.anatomy).mesh(body.slices, body.reading.standing))
    )


def shared_top(results: Sequence[Assessment]) -> float:
    return scale_top(
        [max(result.scores.seat.peak_kpa, result.scores.back.peak_kpa) for result in results if result.scores]
    )
