"""Checks a kit as a space frame, under the same loads as any chair. Each beam's depth is read off its outline."""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise

import numpy as np
import shapely

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.assembly import Role
from bodyaware_studio.chairs.chair import Contacts
from bodyaware_studio.chairs.materials import PLYWOOD
from bodyaware_studio.chairs.strength_check import Finding, StrengthCheck
from bodyaware_studio.fabrication.ribs.kit import Kit, Lap, Member
from bodyaware_studio.fabrication.ribs.shape import to_3d
from bodyaware_studio.fabrication.strength.beams import SpaceFrame
from bodyaware_studio.fabrication.strength.check import combined_check, solve_cases
from bodyaware_studio.fabrication.strength.joint_strength import GLUE_SHARE, REPEATED_SHARE, JointCapacity
from bodyaware_studio.fabrication.strength.load_cases import BackLine, LoadCase, LoadSites, arm_stations, standard_cases
from bodyaware_studio.fabrication.strength.sections import Sections
from bodyaware_studio.fabrication.strength.sitter_loads import envelope_cases, sitter_case
from bodyaware_studio.geometry.mesh import unit

_DEEPEST_M = 0.2  # the most depth that is counted where a cut across one member runs along another
_THINNEST_M = 0.002
_ALLOWED_BENDING = PLYWOOD.working_share * PLYWOOD.rupture
_ALLOWED_SHEAR = PLYWOOD.working_share * PLYWOOD.shear_strength


def _load_sites(kit: Kit) -> LoadSites:
    first = {member.role: member.piece.origin for member in reversed(kit.members)}
    seat, back, arms = kit.shape.seat, kit.shape.back if Role.BACK in first else None, kit.shape.arms
    rearmost = (first[Role.SEAT][[2, 1]] - seat.corner) @ seat.along

    def seat_points(x: Array, ahead: Array) -> Array:
        distances = ahead.clip(rearmost, seat.end)
        return to_3d(seat.points(distances, seat.height_at(distances, x)), x)

    on_arms, scale = [], kit.shape.scale
    if arms and Role.ARM in first:
        for ahead in arm_stations(arms.front_z - seat.corner[0], scale):
            sides = first[Role.ARM][0] * np.array([1, -1])
            on_arms.append(np.array([[x, arms.top_y, seat.corner[0] + ahead] for x in sides]))
    line = BackLine(back.corner[1], back.end * back.along[1], -back.along[0] / back.along[1], scale) if back else None
    return LoadSites(seat.end, kit.shape.width, seat_points, line, on_arms, scale)


def _depths(member: Member) -> Array:
    """Return the (beams, 2) depths of the piece at both ends of each of the member's beams."""
    ends = np.stack([member.points[:-1], member.points[1:]], axis=1)
    across = unit(ends[:, 1] - ends[:, 0])[:, ::-1] * [1, -1]
    points, across = ends.reshape(-1, 2), across.repeat(2, axis=0)
    points = points + 1e-4 * (ends.mean(axis=1).repeat(2, axis=0) - points)  # or a foot's line would lie on its edge
    lines = shapely.linestrings(points[:, None] + across[:, None] * [[-_DEEPEST_M / 2], [_DEEPEST_M / 2]])
    chords, of_line = shapely.get_parts(shapely.intersection(lines, member.piece.outline), return_index=True)
    own = shapely.dwithin(chords, shapely.points(points)[of_line], 1e-6)
    depths = np.bincount(of_line[own], shapely.length(chords[own]), len(points))
    return np.maximum(depths, _THINNEST_M).reshape(-1, 2)


def _sections(depths: Array, thickness: float) -> Sections:
    return Sections.of(np.stack(np.broadcast_arrays(thickness, depths, 0.0, 0.0), axis=-1))


def _capacity(lap: Lap, thickness: float) -> JointCapacity:
    """Return a lap joint's capacity. A slot's walls bear on the other piece like a beam as deep as its reach."""
    part, host = lap.part.piece, lap.host.piece
    strong, weak = (_ALLOWED_BENDING * thickness * reach**2 / 6 for reach in lap.reaches)
    pull = GLUE_SHARE * REPEATED_SHARE * PLYWOOD.shear_strength * 2 * thickness * sum(lap.reaches)
    return JointCapacity(np.array([part.slide, host.axes[2], part.axes[2]]), strong, weak, pull)


@dataclass(frozen=True, eq=False)
class KitAnalysis:
    """A kit's beam model, with its findings under the standard sitter cached."""

    kit: Kit
    frame: SpaceFrame
    roles: list[Role]
    depths: Array  # (beams, 2)
    beams_of: dict[Member | Lap, slice]

    @classmethod
    def of(cls, kit: Kit) -> "KitAnalysis":
        thickness, counts = kit.plywood.thickness, [len(each.points) for each in kit.members]
        nodes = np.concatenate([each.piece.placed(each.points) for each in kit.members])
        numbers = dict(zip(kit.members, np.split(np.arange(len(nodes)), np.cumsum(counts)[:-1]), strict=True))
        ends: list[tuple[int, int]] = []
        beams_of: dict[Member | Lap, slice] = {}
        width_axis, depths = [], []
        for member, own in numbers.items():
            beams_of[member] = slice(len(ends), len(ends) + len(own) - 1)
            ends += pairwise(own)
            width_axis += [member.piece.axes[2]] * (len(own) - 1)
            depths += list(_depths(member))
        for branch in kit.branches:
            apart = np.linalg.norm(branch.stem.points - branch.member.points[branch.end], axis=1)
            joined = numbers[branch.stem][apart <= math.hypot(apart.min(), branch.spread) + 1e-9]
            ends += [(numbers[branch.member][branch.end], each) for each in joined]
            width_axis += [branch.stem.piece.axes[2]] * len(joined)
            depth = depths[beams_of[branch.member]][branch.end][branch.end]
            depths += [np.full(2, depth / len(joined))] * len(joined)
        for lap in kit.laps:
            beams_of[lap] = slice(len(ends), len(ends) + 1)
            ends.append((numbers[lap.part][lap.points[0]], numbers[lap.host][lap.points[1]]))
            width_axis.append(lap.part.piece.axes[2])
            depths.append(np.full(2, 2 * thickness))
        mean = _sections(np.mean(depths, axis=1), thickness)
        moduli = PLYWOOD.elastic_modulus, PLYWOOD.shear_modulus
        columns = np.broadcast_arrays(*moduli, mean.area, mean.inertia_y, mean.inertia_z, mean.torsion)
        feet = np.flatnonzero(nodes[:, 1] < 1e-9)
        frame = SpaceFrame(nodes, np.array(ends), np.array(width_axis), np.column_stack(columns), feet)
        return cls(kit, frame, [each.role for each in kit.members for _ in each.points], np.array(depths), beams_of)

    @cached_property
    def sites(self) -> LoadSites:
        return _load_sites(self.kit)

    @cached_property
    def standard(self) -> list[Finding]:
        return self.findings(standard_cases(self.sites, self) + envelope_cases(self.sites, self))

    def findings(self, cases: list[LoadCase]) -> list[Finding]:
        frame, thickness = self.frame, self.kit.plywood.thickness
        forces = solve_cases(frame, cases)
        direct, shear = _sections(self.depths, thickness).stresses(forces)
        utilisation, findings = np.hypot(direct / _ALLOWED_BENDING, shear / _ALLOWED_SHEAR), []
        for place, rows in self.beams_of.items():
            own = utilisation[:, rows]
            if isinstance(place, Lap):
                exerted = forces[:, rows, 0].reshape(len(cases), 1, 2, 3) @ frame.axes[rows]
                own = _capacity(place, thickness).utilisation(exerted[:, :, 0], exerted[:, :, 1])[..., None]
            case, beam, end = np.unravel_index(own.argmax(), own.shape)
            point, moment = frame.nodes[frame.ends[rows][beam, end]], forces[case, rows][beam, end, 3:]
            findings.append(Finding(place, float(own.max()), cases[case].name, point, float(np.linalg.norm(moment))))
        return findings


_analysis_of = lru_cache(maxsize=4)(KitAnalysis.of)


def check_kit(kit: Kit, sitter_kg: float, contacts: Contacts | None = None) -> StrengthCheck:
    analysis = _analysis_of(kit)
    own = analysis.findings([sitter_case(analysis, *contacts)]) if contacts and len(contacts[0]) else []
    return combined_check(analysis.standard, own, sitter_kg, kit.shape.scale)
