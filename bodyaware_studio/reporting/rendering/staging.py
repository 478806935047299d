"""Turns a comparison into things that a 3D view can show at once. This runs on the worker."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.body.builder import Body
from bodyaware_studio.body.skeleton import BodyJoint
from bodyaware_studio.body.skinning import bone_transforms
from bodyaware_studio.body.slices import Slicer
from bodyaware_studio.chairs.chair import Chair
from bodyaware_studio.chairs.seat import Seat
from bodyaware_studio.design.assessment import Assessment
from bodyaware_studio.geometry.mesh import Mesh
from bodyaware_studio.project.comparison import Comparison
from bodyaware_studio.reporting.rendering.chairs import exploded, stressed, weakest_mark, whole
from bodyaware_studio.reporting.rendering.contours import Contours, depth_contours
from bodyaware_studio.reporting.rendering.floor import floor_under
from bodyaware_studio.reporting.rendering.household import round_the_table
from bodyaware_studio.reporting.rendering.look import GOLD, MANNEQUIN, scale_top
from bodyaware_studio.reporting.rendering.mannequin import clothed
from bodyaware_studio.reporting.rendering.mats import mat_thing
from bodyaware_studio.reporting.rendering.picture import joined
from bodyaware_studio.reporting.rendering.setting import setting_things, sitter_things
from bodyaware_studio.reporting.rendering.shading import Drawable, smooth
from bodyaware_studio.reporting.rendering.views import View
from bodyaware_studio.scoring.mat import Mat

MATS = ("seat", "back")
_MAT_LIFT_M = {View.ON_CHAIR: 0.004, View.ON_BODY: -0.006}  # towards whichever side is not ghosted
_FLOOR_M, _FLOOR_AT_TABLE_M = 0.6, 0.82  # radii
_AT_TABLE_M = 1.8  # across a sitter and their table


@dataclass(frozen=True, eq=False)
class StagedChair:
    """One side's scene. `origin` is the point on the floor that the view is centred on."""

    origin: Array
    things: dict[str, Drawable]
    mats: tuple[Mat, ...] = ()
    contours: Contours | None = None  # of its carving, on the seat's mat
    seat: Seat | None = None
    stresses: dict[str, str] = field(default_factory=dict)  # in words, by the name of a part or a joint


@dataclass(frozen=True, eq=False)
class StagedComparison:
    """`whole` takes the place of the two `stages` in a view that has but one. `width` is the metres across it."""

    view: View
    stages: tuple[StagedChair, ...]
    top_kpa: float
    whole: StagedChair | None = None
    width: float = 0.0


def _posed_on_seat(comparison: Comparison, seat: Seat, pelvis: Array | None) -> Mesh:
    """The document's pose, at the sitter's pelvis if there is one, or else set down on the seat."""
    body, pose = comparison.body, np.array(comparison.document.pose)
    if pelvis is None:
        seated = body.reading.seated_joints[BodyJoint.PELVIS]
        z = (
            max(seat.rear_z, seat.front_z - body.measured("buttock_popliteal_length"))
            + seated[2]
            - body.reading.seated[:, 2].min()
            + 0.02
        )
        pelvis = np.array([seat.middle_x, seat.level_at(z) + seated[1] - body.reading.seat_level, z])
    pose[:3] += pelvis - bone_transforms(body.figure.joints, pose * (np.arange(len(pose)) >= 3))[1][BodyJoint.PELVIS]
    return body.figure.mesh(pose)


def _people(
    comparison: Comparison, seat: Seat | None, result: Assessment | None, view: View, with_target: bool
) -> dict[str, Drawable]:
    anatomy, rest = comparison.body.anatomy, result.sit.rest if result else None
    # Cloth would cover a map that is drawn on the body.
    things = setting_things(result) | sitter_things(result, in_clothes=view is not View.ON_BODY) if result else {}
    if seat and (with_target or not result):
        posed = clothed(anatomy, _posed_on_seat(comparison, seat, rest.joints[BodyJoint.PELVIS] if rest else None))
        things |= {"target": Drawable(posed.mesh, GOLD)} if with_target else {"sitter": posed}
    return things


def _stage(
    comparison: Comparison, chair: Chair, seat: Seat | None, result: Assessment | None, view: View, with_target: bool
) -> StagedChair:
    origin = (
        np.array([seat.middle_x, 0, seat.rear_z + min(seat.depth, 0.9) / 2])
        if seat
        else chair.surface.bounds.mean(axis=0) * [1, 0, 1]
    )
    mats = (result and result.mats) or ()
    stage = StagedChair(
        origin, {}, mats, depth_contours(chair.carving, mats[0]) if chair.carving and mats else None, seat
    )
    if view.shows_set or view is View.STANDING:  # only its maps are shown
        return stage
    strength = result.strength if result and not comparison.is_preview else None
    if view is View.STRESSES:
        things = stressed(chair, strength)
    else:
        things = dict(exploded(chair) if view is View.EXPLODED else whole(chair))
    things |= _people(comparison, seat, result, view, with_target) if view.shows_sitter else {}
    at_table = view in (View.ON_CHAIR, View.SITTER) and comparison.document.support.table_height is not None
    origin[2] += 0.2 * at_table
    for name, mat in zip(MATS, mats if view in _MAT_LIFT_M else (), strict=False):
        things |= {name: thing} if (thing := mat_thing(mat, _MAT_LIFT_M[view], shared_top(comparison.results))) else {}
    if view is not View.ON_BODY:
        casting = [thing for name, thing in things.items() if name not in ("target", *MATS)]
        middle = origin + [0, 0, 0.08 * view.shows_sitter]
        things["floor"] = floor_under(casting, middle, _FLOOR_AT_TABLE_M if at_table else _FLOOR_M)
    if strength and view not in (View.EXPLODED, View.STRESSES):
        things |= weakest_mark(strength)
    findings = reversed(strength.findings if strength and view is View.STRESSES else ())
    stresses = {
        getattr(each.place, "name", each.where): f"{each.utilisation:.0%} of what it may carry ({each.case})"
        for each in findings
    }
    return replace(stage, things=things, stresses=stresses)


def _standing(stages: Sequence[StagedChair], body: Body) -> tuple[StagedChair, ...]:
    meshes = body.standing, Slicer(body.anatomy).mesh(body.slices, body.reading.standing)
    figures = [Drawable(smooth(mesh), MANNEQUIN) for mesh in meshes]
    return tuple(
        replace(stage, origin=np.zeros(3), things={"sitter": each, "floor": floor_under([each], np.zeros(3), _FLOOR_M)})
        for stage, each in zip(stages, figures, strict=True)
    )


def stage_comparison(
    comparison: Comparison, view: View, with_target: bool, household: Sequence[Assessment] = ()
) -> StagedComparison:
    """With no `household`, a view of a set shows the two chairs."""
    view = View.CHAIR if view.shows_set and not household else view
    stages = tuple(
        _stage(comparison, chair, prepared.seat, result, view, with_target)
        for chair, prepared, result in zip(
            comparison.chairs, comparison.prepared, comparison.results or (None, None), strict=True
        )
    )
    scene = StagedComparison(view, stages, shared_top(comparison.results))
    if view is View.STANDING:
        return replace(scene, stages=_standing(stages, comparison.body))
    if not view.shows_set:
        return replace(scene, width=_AT_TABLE_M * ("table" in stages[1].things and view is not View.ON_BODY))
    things = round_the_table(household, view is View.HOUSEHOLD)
    radius = float(np.linalg.norm(joined(things.values()).vertices[:, ::2], axis=1).max()) + 0.22
    things["floor"] = floor_under(things.values(), np.zeros(3), radius)
    return replace(scene, whole=StagedChair(np.zeros(3), things), width=2.1 * radius)


def shared_top(results: Sequence[Assessment]) -> float:
    return scale_top(
        [max(result.scores.seat.peak_kpa, result.scores.back.peak_kpa) for result in results if result.scores]
    )
