"""Finds where a rocker rests with someone in it, and how it swings about that rest.

The sitter is simulated in the chair at a tilt, and the tilt is corrected until their loads and the chair's own weight
have no moment about the runners' contact with the floor. The period is that of one rigid body on a cylinder.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeVar

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.body.builder import Body
from bodyaware_studio.chairs.assembly import Assembly
from bodyaware_studio.chairs.foam import Padding
from bodyaware_studio.chairs.membrane import Span
from bodyaware_studio.chairs.runners import Roll, Runners, backward_moment
from bodyaware_studio.chairs.seat import Armrest, Backrest, PreparedChair, Seat
from bodyaware_studio.constants import GRAVITY
from bodyaware_studio.geometry.mesh import Mesh
from bodyaware_studio.simulation.sit import BodyAtRest

_Result = TypeVar("_Result")
_BALANCED_M = 0.001  # a load that meets the floor this near to the runners' contact is in balance
_NARROWEST_BRACKET = math.radians(0.05)  # within which a change of posture, and no tilt, separates two sits
_LONGEST_STEP = math.radians(8)
_LEAST_DEPTH = 0.15  # of the radius; it limits a step if the centre of mass is near the runners' axis
# These are calibrated on the simulator's sits, and give only a first guess. The lengths are shares of the stature.
_CENTRE_ABOVE, _CENTRE_AHEAD, _GYRATION = 0.133, 0.079, 0.174
# The share of the weight that the chair carries, and where: a constant, and factors on the back's lean and on the
# seat's height, between those at which the thighs are clear of it and the feet are clear of the floor.
_ON_CHAIR, _LOAD_AHEAD, _SEAT_HEIGHTS = 0.85, (-0.199, -0.051, 1.036), (0.21, 0.28)
# These mirror where `chairs/seat.py` measures an adult's chair: behind the front edge, and ahead of the back's line.
_HIGHEST_BEHIND_FRONT_M, _ARM_AHEAD_M = 0.05, 0.22


class RigidBody(NamedTuple):
    """A mass in the side view."""

    mass: float
    centre: Array
    inertia: float  # kg·m², about the x axis through its centre

    @classmethod
    def of(cls, mesh: Mesh, mass: float) -> "RigidBody":
        """Return a closed mesh of uniform density, as the sum of the tetrahedra between its faces and the origin."""
        corners = mesh.triangles
        volumes, sums = np.linalg.det(corners), corners.sum(axis=1)
        shares = volumes / volumes.sum()
        centre = shares @ sums / 4
        squares = shares @ ((corners**2).sum(axis=1) + sums**2) / 20 - centre**2
        return cls(mass, centre, mass * float(squares[1:].sum()))

    def joined(self, *others: "RigidBody") -> "RigidBody":
        masses, centres, inertias = (np.array(each) for each in zip(self, *others, strict=True))
        centre = masses @ centres / masses.sum()
        inertia = inertias.sum() + masses @ ((centres - centre)[:, 1:] ** 2).sum(axis=1)
        return RigidBody(float(masses.sum()), centre, float(inertia))

    def moved(self, roll: Roll) -> "RigidBody":
        return self._replace(centre=roll.points(self.centre))

    def depth_under(self, runners: Runners) -> float:
        """Return how far its centre hangs from the runners' axis, which is negative if it is higher than that."""
        depth = runners.radius - self.centre[1]
        return math.copysign(math.hypot(depth, self.centre[2] - runners.centre_z), depth)

    def period_on(self, runners: Runners) -> float | None:
        """Return the seconds of one small swing to and fro, or None if it is top-heavy and would not swing back."""
        if (depth := self.depth_under(runners)) <= 0:
            return None
        about_contact = self.inertia + self.mass * (runners.radius - depth) ** 2
        return 2 * math.pi * math.sqrt(about_contact / (self.mass * GRAVITY * depth))

    def radius_for(self, period: float) -> float:
        """Return the radius on which it would have this period, resting at its present height."""
        height = float(self.centre[1])
        return height + (self.inertia / self.mass + height**2) * (2 * math.pi / period) ** 2 / GRAVITY


def chair_body(assembly: Assembly) -> RigidBody:
    parts = [RigidBody.of(part.shape.mesh, part.quantity * mass) for part, (mass, _) in assembly.masses.items()]
    return parts[0].joined(*parts[1:])


@dataclass(frozen=True, eq=False)
class Rocking:
    """How a rocker rests and swings with one sitter. The names that end in a unit are those of the record."""

    runners: Runners
    empty: Seat  # as it rests empty, which is how the chair is drafted and exported
    tilt: float  # radians back from there, with the sitter
    chair: RigidBody  # these two are in the empty chair's coordinates
    sitter: RigidBody
    imbalance: float  # metres behind the runners' contact at which the load meets the floor

    @property
    def roll(self) -> Roll:
        return self.runners.roll(self.tilt)

    @property
    def seated(self) -> Seat:
        return rolled_seat(self.empty, self.roll)

    @property
    def empty_deg(self) -> float:
        return math.degrees(self.empty.slope)

    @property
    def seated_deg(self) -> float:
        return math.degrees(self.empty.slope + self.tilt)

    @property
    def seated_back_deg(self) -> float | None:
        """The back's angle from the level, where 90 is upright, or None if there is no back."""
        return 90 + math.degrees(self.empty.back.recline + self.tilt) if self.empty.back else None

    @property
    def margin_deg(self) -> float:
        """The swing that is left backward, before the runners' tails."""
        return math.degrees(self.runners.rear - self.tilt)

    @property
    def front_margin_deg(self) -> float:
        return math.degrees(self.tilt - self.runners.front)

    @property
    def period_s(self) -> float | None:
        """The period with the sitter, who lifts their feet and keeps still."""
        return self.chair.joined(self.sitter).period_on(self.runners)

    @property
    def empty_period_s(self) -> float | None:
        return self.chair.period_on(self.runners)


def rolled_seat(seat: Seat, roll: Roll) -> Seat:
    """Return a measured seat as it would be measured after the roll. Unlike rays, this changes smoothly."""
    front_y, front_z = roll.side_view(seat.front_y, seat.front_z)
    rear_y, rear_z = roll.side_view(seat.level_at(seat.rear_z), seat.rear_z)
    height = roll.side_view(seat.height, seat.front_z - seat.scale * _HIGHEST_BEHIND_FRONT_M)[0]

    def rolled_back(back: Backrest) -> Backrest:
        foot_y = seat.level_at(back.foot_z)
        top_y = roll.side_view(foot_y + back.height, back.foot_z - back.height * math.tan(back.recline))[0]
        return Backrest(back.recline + roll.tilt, roll.side_view(foot_y, back.foot_z)[1], top_y - rear_y)

    def rolled_arm(arm: Armrest) -> Armrest:
        top_y = roll.side_view(arm.top_y, seat.rear_z + seat.scale * _ARM_AHEAD_M)[0]
        return replace(arm, top_y=top_y, front_z=roll.side_view(arm.top_y, arm.front_z)[1])

    left, right = (arm and rolled_arm(arm) for arm in seat.arms)
    back, slope = seat.back and rolled_back(seat.back), seat.slope + roll.tilt
    return Seat(seat.middle_x, front_z, rear_z, front_y, slope, height, seat.width, back, (left, right), seat.scale)


def _rolled_span(span: Span, roll: Roll) -> Span:
    rear_y, rear_z = roll.side_view(span.rear_y, span.rear_z)
    front_y, front_z = roll.side_view(span.rear_y + span.rise * span.depth, span.rear_z + span.depth)
    depth = front_z - rear_z
    return span._replace(rear_z=rear_z, depth=depth, rear_y=rear_y, rise=(front_y - rear_y) / depth)


def _rolled_padding(padding: Padding, roll: Roll) -> Padding:
    level, rise = padding.seat_base
    (y, z), insert = roll.side_view(level, 0.0), padding.insert
    if insert:  # it is placed by the point of the seat's top that is over it
        top = level + rise * insert.z + sum(layer.thickness for layer in padding.seat)
        insert = insert._replace(z=roll.side_view(top, insert.z)[1])
    rise = math.tan(math.atan(rise) + roll.tilt)
    return replace(padding, insert=insert, seat_base=(y - rise * z, rise))


def rolled_chair(chair: PreparedChair, roll: Roll) -> PreparedChair:
    """Return a prepared chair after the roll, without measuring it again."""
    mesh, seat = roll.mesh(chair.mesh), chair.seat and rolled_seat(chair.seat, roll)
    membrane = chair.membrane and replace(chair.membrane, span=_rolled_span(chair.membrane.span, roll))
    padding = chair.padding and _rolled_padding(chair.padding, roll)
    return replace(chair, mesh=mesh, bvh=chair.bvh.refitted(mesh), seat=seat, padding=padding, membrane=membrane)


def loads_on_chair(rest: BodyAtRest) -> tuple[Array, Array]:
    """Return the (n, 3) points at which a sitter presses on their chair, and the forces there."""
    on_chair = rest.loads.on_chair
    return rest.loads.positions[on_chair], -rest.loads.forces[on_chair]


def imbalance(assembly: Assembly, tilt: float, rest: BodyAtRest) -> float:
    """Return how far behind the runners' contact the loads of the sitter and of the chair itself meet the floor."""
    assert assembly.runners is not None
    roll, (points, forces) = assembly.runners.roll(tilt), loads_on_chair(rest)
    points = np.vstack([points, roll.points(assembly.centre_of_mass)])
    forces = np.vstack([forces, (0.0, -GRAVITY * assembly.mass, 0.0)])
    return backward_moment(points - roll.points(assembly.runners.at(tilt)), forces) / -float(forces[:, 1].sum())


def _on_seat(seat: Seat, body: Body, ahead: float) -> Array:
    """Return the point at the height of a sitter's centre of mass, this share of their stature ahead of their rump."""
    stature = body.measured("stature")
    rump = max(seat.rear_z, seat.front_z - body.measured("buttock_popliteal_length"))
    return np.array([0.0, seat.level_at(rump) + _CENTRE_ABOVE * stature, rump + ahead * stature])


def usual_load(seat: Seat, body: Body) -> RigidBody:
    """Return about where a sitter who leans back bears on a chair that is held still, without simulating them."""
    lean = math.tan(seat.back.recline) if seat.back else 0.0
    height = min(max(seat.height / body.measured("stature"), _SEAT_HEIGHTS[0]), _SEAT_HEIGHTS[1])
    return RigidBody(_ON_CHAIR * body.mass, _on_seat(seat, body, float(np.dot(_LOAD_AHEAD, (1, lean, height)))), 0.0)


def usual_sitter(seat: Seat, body: Body) -> RigidBody:
    """Return about how that sitter's whole mass lies."""
    inertia = body.mass * (_GYRATION * body.measured("stature")) ** 2
    return RigidBody(body.mass, _on_seat(seat, body, _CENTRE_AHEAD), inertia)


def usual_tilt(assembly: Assembly, seat: Seat, body: Body) -> float:
    """Return about how far that sitter rolls a rocker back."""
    runners, empty = assembly.runners, RigidBody(assembly.mass, assembly.centre_of_mass, 0.0)
    assert runners is not None
    tilts, ahead = np.linspace(runners.front, runners.rear, 6), []
    for roll in map(runners.roll, tilts):
        both = usual_load(rolled_seat(seat, roll), body).joined(empty.moved(roll))
        ahead.append(both.centre[2] - runners.contact_z(roll.tilt))
    return float(np.interp(0.0, ahead, tilts))


def _stiffness(runners: Runners, rest: BodyAtRest) -> float:
    """Return by how much the imbalance would fall for each radian of tilt, if the sitter were rigid."""
    return max(runners.radius - float(rest.centre_of_mass[1]), _LEAST_DEPTH * runners.radius)


def nearer_rest(assembly: Assembly, tilt: float, rest: BodyAtRest) -> float:
    """Return a tilt that is part of the way from a sit's own to its balance. The feet make a sitter stiffer."""
    assert assembly.runners is not None
    return tilt + 0.5 * imbalance(assembly, tilt, rest) / _stiffness(assembly.runners, rest)


def rest_tilt(
    assembly: Assembly, start: float, sit_at: Callable[[float], tuple[_Result, BodyAtRest | None]], most_sits: int
) -> _Result:
    """Return the sit at the tilt at which a rocker rests. `sit_at` seats someone at a given tilt.

    The chair rests on its runners' ends if it finds no balance between them. If nobody can be seated at a tilt, one
    nearer to the last that succeeded is tried, and a failure is returned only if none does.
    """
    runners = assembly.runners
    assert runners is not None
    tried: list[tuple[float, float, _Result]] = []  # each tilt, its imbalance and its sit
    failures, tilt = [], min(max(start, runners.front), runners.rear)
    for _ in range(most_sits):
        result, rest = sit_at(tilt)
        if rest is None:
            failures.append(result)
            if not tried and not tilt:
                break
            tilt = (tilt + tried[-1][0]) / 2 if tried else 0.0
            continue
        tried.append((tilt, behind := imbalance(assembly, tilt, rest), result))
        if abs(behind) < _BALANCED_M * assembly.blueprint.scale:
            break
        if (following := _next_tilt([each[:2] for each in tried], _stiffness(runners, rest))) is None:
            break
        if tilt == (tilt := min(max(following, runners.front), runners.rear)):
            return result
    return min(tried, key=lambda each: abs(each[1]))[2] if tried else failures[-1]


def _next_tilt(tried: list[tuple[float, float]], stiffness: float) -> float | None:
    """Return the next tilt to try, or None if the balance lies in a jump. `tried` has tilts and imbalances."""
    tilt, behind = tried[-1]
    # It is bracketed between the nearest tilt that rolls it back and the nearest that rolls it forward.
    if opposed := [each for each in tried if each[1] * behind < 0 and (each[0] - tilt) * behind > 0]:
        other, its_behind = min(opposed, key=lambda each: abs(each[0] - tilt))
        share = behind / (behind - its_behind)
        if len(tried) > 3:  # false position would creep towards a jump
            share = min(max(share, 0.15), 0.85)
        return tilt + share * (other - tilt) if abs(other - tilt) > _NARROWEST_BRACKET else None
    if len(tried) > 1 and tilt != tried[-2][0]:
        stiffness = min(max((tried[-2][1] - behind) / (tilt - tried[-2][0]), stiffness / 3), 3 * stiffness)
    return tilt + min(max(behind / stiffness, -_LONGEST_STEP), _LONGEST_STEP)


def rocking_of(assembly: Assembly, empty: Seat, tilt: float, body: Body, rest: BodyAtRest) -> Rocking:
    assert assembly.runners is not None
    sitter = RigidBody.of(body.figure.mesh(rest.pose), body.mass)._replace(centre=rest.centre_of_mass)
    sitter = sitter.moved(assembly.runners.roll(tilt).inverse)
    return Rocking(assembly.runners, empty, tilt, chair_body(assembly), sitter, imbalance(assembly, tilt, rest))
