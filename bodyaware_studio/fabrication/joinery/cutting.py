"""Cuts the joints with mesh booleans, so that each part is a finished solid and no two overlap."""

from dataclasses import dataclass, replace
from functools import cache, lru_cache

import numpy as np
from manifold3d import CrossSection, Manifold

from bodyaware_studio.chairs.assembly import Assembly, Joint, JointKind, Part
from bodyaware_studio.chairs.panels import Panel
from bodyaware_studio.chairs.rods import Rod
from bodyaware_studio.fabrication.joinery.movement import seat_movement
from bodyaware_studio.fabrication.joinery.tenon import Tenon, mesh_of
from bodyaware_studio.fabrication.joinery.tenons import fit_tenons
from bodyaware_studio.geometry.mesh import Mesh
from bodyaware_studio.geometry.solids import largest_piece, to_mesh, to_solid

FINGER_PITCH_M = 0.008  # of a splice
_FINGER_TIP_M = 0.002  # by which the fingers stop short of the blanks' chamfered ends


@dataclass(frozen=True, eq=False)
class Cut:
    """A solid that is taken from a blank, or added to it. A mesh here has flat faces only."""

    shape: Rod | Panel | Mesh
    adds: bool = False
    mirrored: bool = False  # whether its mirror image counts too
    within: Rod | Panel | Mesh | None = None  # if given, only what the two shapes share counts


def cuts_of(assembly: Assembly) -> dict[Part, list[Cut]]:
    """Return the cuts that turn each blank into the finished part, in the order in which they are made."""
    cuts: dict[Part, list[Cut]] = {part: [] for part in assembly.parts}
    tenons = fit_tenons(assembly)

    def cut(part: Part, paired: bool, *made: Cut) -> None:
        cuts[part] += [replace(each, mirrored=paired and not part.paired) for each in made]

    glued = {joint: tenon for joint, tenon in tenons.items() if joint.kind is not JointKind.SPLICE}
    for part, host in dict.fromkeys((joint.part, joint.host) for joint in glued):
        cut(part, host.paired, Cut(host.shape))
    for joint, tenon in glued.items():
        cut(joint.part, joint.paired, *_pegs(joint, tenon))
    for joint, tenon in tenons.items():
        if joint in glued:
            cut(joint.host, joint.paired, Cut(tenon.mortise))
        else:
            for part, waste in zip((joint.host, joint.part), _fingers(tenon), strict=True):
                cut(part, joint.paired, Cut(waste))
    meetings = [_cut_back(joint) for joint in assembly.joints if joint not in tenons]
    for part, obstacle in dict.fromkeys([*meetings, *assembly.clearances]):
        cut(part, obstacle.paired, Cut(obstacle.shape))
    cut(assembly.seat, True, *map(Cut, _room_to_move(assembly)))
    return cuts


@lru_cache(maxsize=8)
def cut_parts(assembly: Assembly) -> dict[Part, Mesh]:
    """Return each part's finished mesh, in its place in the chair. Of a pair, only the left one is given."""

    @cache
    def solid_of(shape: Rod | Panel | Mesh) -> Manifold:
        return to_solid(mesh_of(shape))

    finished = {}
    for part, cuts in cuts_of(assembly).items():
        whole = solid_of(part.shape)
        for cut in cuts:
            solid = solid_of(cut.shape) ^ solid_of(cut.within) if cut.within else solid_of(cut.shape)
            for each in [solid, solid.mirror((1.0, 0.0, 0.0))] if cut.mirrored else [solid]:
                whole = whole + each if cut.adds else whole - each
        finished[part] = largest_piece(whole)
    return finished


def _cut_back(joint: Joint) -> tuple[Part, Part]:
    """Return the part that gives way in a joint without a tenon, and then the other. Weaving gives way to its rail."""
    if joint.kind is JointKind.WRAPPED and isinstance(joint.part.shape, Rod):
        return joint.host, joint.part
    return joint.part, joint.host


def _pegs(joint: Joint, tenon: Tenon) -> list[Cut]:
    """Return the solids that make a tenon, which is trimmed flush if it is wedged."""
    if joint.kind is not JointKind.WEDGED:
        return [Cut(tenon.mortise, adds=True, within=tenon.before_mitre)]
    stub = replace(tenon, length=tenon.held / 3, is_through=False)
    return [Cut(stub.mortise, adds=True), Cut(tenon.mortise, adds=True, within=joint.host.shape)]


def _fingers(splice: Tenon) -> list[Mesh]:
    """Return the two halves of a block round a splice, which meet in a zigzag: first the part's, then the host's."""
    reach, count = splice.width, 2 * round(splice.width / FINGER_PITCH_M)
    steps = np.arange(-count, count + 1)
    zigzag = np.column_stack([np.where(steps % 2, _FINGER_TIP_M, splice.length - _FINGER_TIP_M), steps * reach / count])
    placed = np.column_stack([splice.axes.T, splice.root - reach * splice.axes[2]])
    near = np.concatenate([zigzag, [(-splice.length / 2, reach), (-splice.length / 2, -reach)]])
    far = np.concatenate([zigzag[::-1], [(1.5 * splice.length, -reach), (1.5 * splice.length, reach)]])
    return [to_mesh(CrossSection([outline]).extrude(2 * reach).transform(placed)) for outline in (near, far)]


def _room_to_move(assembly: Assembly) -> list[Rod]:
    """Return the legs that pass through a plank seat, shifted as far each way as the seat moves beside them."""
    if (movement := seat_movement(assembly)) is None:
        return []
    shifted = []
    for notched, leg in assembly.clearances:
        if notched is assembly.seat and isinstance(rod := leg.shape, Rod):
            travel = movement.travel_at(rod.at(rod.distance_at_height(movement.fixed.point[1])))
            step = travel * movement.across * [1, 0, 1]
            shifted += [replace(rod, path=rod.path + way * step) for way in (-1, 1) if travel > 0.001]
    return shifted


def finished_size(part: Part, mesh: Mesh) -> tuple[float, float, float]:
    """Return the length along the grain, the width and the thickness of the part's bounding box, with its tenons."""
    length, *others = np.ptp(mesh.vertices @ part.shape.stock_axes.T, axis=0).tolist()
    return length, max(others), min(others)
