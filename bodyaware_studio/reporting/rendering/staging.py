"""Turns a comparison into drawables that the 3D view can show at once. It runs on the worker thread."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from scipy.ndimage import binary_dilation

from bodyaware_studio.arrays import Array
from bodyaware_studio.body.builder import Body
from bodyaware_studio.body.skeleton import BodyJoint
from bodyaware_studio.body.skinning import bone_transforms
from bodyaware_studio.chairs.chair import Chair
from bodyaware_studio.chairs.seat import Seat
from bodyaware_studio.design.assessment import Assessment
from bodyaware_studio.geometry.mesh import Mesh
from bodyaware_studio.project.comparison import Comparison
from bodyaware_studio.reporting.rendering import chairs
from bodyaware_studio.reporting.rendering.contours import Contours, depth_contours
from bodyaware_studio.reporting.rendering.denting import Dents, dents_of
from bodyaware_studio.reporting.rendering.floor import floor_under
from bodyaware_studio.reporting.rendering.household import arrange_set
from bodyaware_studio.reporting.rendering.mannequin import clothed_drawable, shape_drawable, slices_drawable
from bodyaware_studio.reporting.rendering.mats import cropped, mat_drawable
from bodyaware_studio.reporting.rendering.palette import TARGET_COLOUR, THRESHOLD_KPA
from bodyaware_studio.reporting.rendering.rasteriser import scene_mesh
from bodyaware_studio.reporting.rendering.rocking import as_sat_in
from bodyaware_studio.reporting.rendering.setting import occupied_drawables
from bodyaware_studio.reporting.rendering.shading import Drawable
from bodyaware_studio.reporting.rendering.views import View
from bodyaware_studio.scoring.mat import PressureMat

MATS = ("seat", "back")
_MAT_LIFT_M = {View.ON_CHAIR: 0.004, View.ON_BODY: -0.006}  # towards whichever of the two is opaque
_CLOTHES_M = 0.014  # a map on a child's body must also clear their clothes
_OVER_DENT_M = 0.004  # skin follows a dent less closely than it does a hard seat
_FLOOR_M, _FLOOR_AT_TABLE_M = 0.6, 0.82  # radii
_AT_TABLE_M = 1.8  # across a sitter and their table
_SCENE_SCALES, _ADULT_CHAIR_M = (0.7, 0.85, 1.0), 0.95
_SCALE_TOPS_KPA = (16, 25, 36, 64, 100, 144, 256)


@dataclass(frozen=True, eq=False)
class StagedChair:
    """One side's scene. `origin` is the point on the floor that the view is centred on."""

    origin: Array
    drawables: dict[str, Drawable]
    mats: tuple[PressureMat, ...] = ()
    contours: Contours | None = None  # of the chair's carving, on the seat's mat
    seat: Seat | None = None
    stresses: dict[str, str] = field(default_factory=dict)  # in words, by the name of a part or a joint


@dataclass(frozen=True, eq=False)
class StagedComparison:
    """The scene of each side or, in a view of a set, one scene for both. `width` is the metres across it.

    `scale` is the size of the scene as a share of an adult's, by which the camera moves in.
    """

    view: View
    stages: tuple[StagedChair, ...]
    top_kpa: float
    set_stage: StagedChair | None = None
    width: float = 0.0
    scale: float = 1.0


def _scene_scale(comparison: Comparison, view: View) -> float:
    """Return the scale that frames the sitter and both chairs. It moves in steps, so that a child is seen to grow."""
    sizes = [comparison.body.size]
    if view is not View.STANDING:
        sizes += [chair.surface.bounds[1, 1] / _ADULT_CHAIR_M for chair in comparison.chairs]
    return next((scale for scale in _SCENE_SCALES if scale >= max(sizes)), 1.0)


def _map_share(comparison: Comparison) -> float:
    """Return the share of the pressure maps to show: less for a child, but all that is loaded on either chair."""
    mats = [mat for result in comparison.results for mat in result.mats or ()]

    def shows_all(share: float) -> bool:
        return all((cropped(mat, share).kpa > THRESHOLD_KPA).sum() == (mat.kpa > THRESHOLD_KPA).sum() for mat in mats)

    return next((share for share in _SCENE_SCALES[:-1] if share >= comparison.body.size and shows_all(share)), 1.0)


def _posed_on_seat(comparison: Comparison, seat: Seat, pelvis: Array | None) -> Mesh:
    """Return the body in the document's pose, at the sitter's pelvis if there is one, or else set down on the seat."""
    body, pose = comparison.body, np.array(comparison.document.pose)
    if pelvis is None:
        seated = body.reading.seated_joints[BodyJoint.PELVIS]
        rear = max(seat.rear_z, seat.front_z - body.measured("buttock_popliteal_length"))
        z = rear + seated[2] - body.reading.seated[:, 2].min() + 0.02
        pelvis = np.array([seat.middle_x, seat.level_at(z) + seated[1] - body.reading.seat_level, z])
    pose[:3] += pelvis - bone_transforms(body.figure.joints, pose * (np.arange(len(pose)) >= 3))[1][BodyJoint.PELVIS]
    return body.figure.mesh(pose)


def _people(
    comparison: Comparison, seat: Seat | None, result: Assessment | None, view: View, with_target: bool
) -> dict[str, Drawable]:
    rest = result.sit.rest if result else None
    drawables = occupied_drawables(result, view is View.ON_BODY) if result else {}
    if seat and (with_target or not result):
        pelvis = rest.joints[BodyJoint.PELVIS] if rest else None
        posed = clothed_drawable(comparison.body, _posed_on_seat(comparison, seat, pelvis))
        drawables |= {"target": Drawable(posed.mesh, TARGET_COLOUR)} if with_target else {"sitter": posed}
    return drawables


def _in_dents(mat: PressureMat, where: str, dents: Dents | None) -> PressureMat:
    """Return the map with the part of it that may be drawn lowered into the cushion's dent."""
    if dents is None:
        return mat
    points, near = mat.points.copy(), binary_dilation(mat.kpa > THRESHOLD_KPA, np.ones((3, 3), bool))
    points[near] = dents.pressed(points[near], where)
    return replace(mat, points=points)


def _stage(
    comparison: Comparison, chair: Chair, seat: Seat | None, result: Assessment | None, view: View, with_target: bool
) -> StagedChair:
    if seat:
        origin = np.array([seat.middle_x, 0, seat.rear_z + min(seat.depth, 0.9) / 2])
    else:
        origin = chair.surface.bounds.mean(axis=0) * [1, 0, 1]
    share = _map_share(comparison)
    mats = tuple(cropped(mat, share) for mat in (result and result.mats) or ())
    contours = depth_contours(chair.carving, mats[0]) if chair.carving and mats else None
    if view.shows_set or view is View.STANDING:  # only the chair's flat maps are shown
        return StagedChair(origin, {}, mats, contours, seat)
    strength = result.strength if result and not comparison.is_preview else None
    if view is View.STRESSES:
        drawables = chairs.stress_drawables(chair, strength)
    else:
        drawables = dict(chairs.exploded_drawables(chair) if view is View.EXPLODED else chairs.chair_drawables(chair))
    if view.shows_sitter:
        drawables |= _people(comparison, seat, result, view, with_target)
    at_table = view in (View.ON_CHAIR, View.SITTER) and comparison.document.support.table_height is not None
    origin[2] += 0.2 if at_table else 0.0
    dents = dents_of(result) if result else None
    clear = _CLOTHES_M if comparison.body.person.is_child else _OVER_DENT_M if dents else 0.0
    lift = _MAT_LIFT_M.get(view, 0.0) - (clear if view is View.ON_BODY else 0.0)
    for name, mat in zip(MATS, mats if view in _MAT_LIFT_M else (), strict=False):
        mat = _in_dents(mat, name, dents)
        if drawable := mat_drawable(mat, lift, shared_scale_top(comparison.results)):
            drawables[name] = drawable
    if view is not View.ON_BODY:
        casting = [drawable for name, drawable in drawables.items() if name not in ("target", *MATS)]
        middle = origin + [0, 0, 0.08 if view.shows_sitter else 0.0]
        radius = _FLOOR_AT_TABLE_M if at_table else _FLOOR_M * _scene_scale(comparison, view)
        drawables["floor"] = floor_under(casting, middle, radius)
    if strength and view not in (View.EXPLODED, View.STRESSES):
        drawables |= as_sat_in(chairs.weakest_mark(strength), result if view.shows_sitter else None)
    findings = reversed(strength.findings if strength and view is View.STRESSES else ())
    stresses = {
        getattr(each.place, "name", each.where): f"{each.utilisation:.0%} of what it may carry ({each.case})"
        for each in findings
    }
    return StagedChair(origin, drawables, mats, contours, seat, stresses)


def _standing(stages: Sequence[StagedChair], body: Body, scale: float) -> tuple[StagedChair, ...]:
    figures = shape_drawable(body, body.standing), slices_drawable(body)
    scenes = [{"sitter": figure, "floor": floor_under([figure], np.zeros(3), scale * _FLOOR_M)} for figure in figures]
    return tuple(replace(stage, origin=np.zeros(3), drawables=each) for stage, each in zip(stages, scenes, strict=True))


def stage_comparison(
    comparison: Comparison, view: View, with_target: bool, household: Sequence[Assessment] = ()
) -> StagedComparison:
    """Build the scenes for a view. With no `household`, a view of a set shows the two chairs instead."""
    view = View.CHAIR if view.shows_set and not household else view
    sides = zip(comparison.chairs, comparison.prepared, comparison.results or (None, None), strict=True)
    stages = tuple(_stage(comparison, chair, each.seat, result, view, with_target) for chair, each, result in sides)
    scene, scale = StagedComparison(view, stages, shared_scale_top(comparison.results)), _scene_scale(comparison, view)
    if view is View.STANDING:
        return replace(scene, stages=_standing(stages, comparison.body, scale), scale=scale)
    if not view.shows_set:
        shows_table = "table" in stages[1].drawables and view is not View.ON_BODY
        return replace(scene, width=_AT_TABLE_M) if shows_table else replace(scene, scale=scale)
    drawables = arrange_set(household, view is View.HOUSEHOLD)
    radius = float(np.linalg.norm(scene_mesh(drawables.values()).vertices[:, ::2], axis=1).max()) + 0.22
    drawables["floor"] = floor_under(drawables.values(), np.zeros(3), radius)
    return replace(scene, set_stage=StagedChair(np.zeros(3), drawables), width=2.1 * radius)


def shared_scale_top(results: Sequence[Assessment]) -> float:
    """Return the top of one pressure scale for all the sits. It moves in steps, to hold still during a drag."""
    peaks = [max(result.scores.seat.peak_kpa, result.scores.back.peak_kpa) for result in results if result.scores]
    return float(next((top for top in _SCALE_TOPS_KPA if top >= max(peaks, default=0)), _SCALE_TOPS_KPA[-1]))
