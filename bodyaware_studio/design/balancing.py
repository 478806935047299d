"""Chooses a rocker's runners, and its place on them, for its sitters.

A generator gives the seat and the back in which someone would sit well. A rocker has to come to those as the sitter
rolls it, so it is drafted off them by that tilt. The radius then sets the rhythm.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from statistics import fmean
from typing import NamedTuple

from bodyaware_studio.body.builder import Body
from bodyaware_studio.chairs.blueprint import makers_radius
from bodyaware_studio.chairs.chair import Chair
from bodyaware_studio.chairs.proportions import PROPORTIONS
from bodyaware_studio.chairs.runners import Runners
from bodyaware_studio.chairs.seat import PreparedChair
from bodyaware_studio.scoring.fit_rules import fit_rules
from bodyaware_studio.scoring.support import Support
from bodyaware_studio.scoring.uses import USES
from bodyaware_studio.simulation.rocking import RigidBody, Rocking, chair_body, rolled_seat, usual_load, usual_sitter
from bodyaware_studio.simulation.scene import Scene

LOUNGE = USES["lounge"].size_rules
LEAST_SWING_DEGREES = 10.0  # that a sitter should have left behind their rest
# The rest are our judgement. The rhythm is 35 swings a minute, which puts an average adult near the radius that
# makers favour. It is slower for a taller sitter, as a longer pendulum's is.
_PERIOD_S, _AT_STATURE_M = 1.7, 1.7
_INSIDE_RANGE_DEGREES, _SPARE_SWING_DEGREES = 3.0, 3.0  # for other postures, and for the maker's errors
_LEAST_EMPTY_DEGREES = -2.0
_AHEAD_OF_SIT_BONES = 0.55  # of the seat's depth
_HIGHEST_SEAT = 0.95  # of the highest lounge seat, so that the feet can push it back
# A rest that is nearer than these to the wanted one is not corrected.
_CLOSE_DEGREES, _CLOSE_M, _CLOSE_RADIUS = 1.2, 0.008, 0.04
_CORRECTIONS = 2
_BALANCED_BY = ("seat_height", "seat_slope", "back_angle", "back_height", "runner_radius", "runner_tail")
_GAIN = 1.25  # a back that is a degree more reclined rests this much more so, as the sitter's weight moves back


class RestingSeat(NamedTuple):
    """The height of a rocker's seat, and its angles in degrees, with the sitter in it."""

    height: float
    slope: float
    back_angle: float | None


def rests_as_a_lounge_chair(rocking: Rocking) -> bool:
    (least, most), (low, high), back = LOUNGE.slope, LOUNGE.back_angle, rocking.seated_back_deg
    return least <= rocking.seated_deg <= most and (back is None or low <= back <= high)


def rests_well(rocking: Rocking) -> bool:
    """Whether it rests as a lounge chair does, with swing to spare, and does not look tipped forward when empty."""
    is_upright = rocking.empty_deg >= _LEAST_EMPTY_DEGREES
    return rests_as_a_lounge_chair(rocking) and rocking.margin_deg >= LEAST_SWING_DEGREES and is_upright


def on_makers_runners(chair: Chair, locked: Mapping[str, float]) -> Chair:
    """Return a rocker with the radius that the makers' rule gives its seat, and any other chair as it is."""
    if not chair.is_rocker:
        return chair
    radius = makers_radius(locked.get("seat_height", chair.parameters["seat_height"]))
    return chair.with_parameters({"runner_radius": locked.get("runner_radius", radius)}, locked)


def _inside(value: float, limits: tuple[float, float]) -> float:
    return min(max(value, limits[0] + _INSIDE_RANGE_DEGREES), limits[1] - _INSIDE_RANGE_DEGREES)


def _resting_seat(chair: PreparedChair, bodies: Sequence[Body], support: Support) -> RestingSeat:
    """Return the chair's own seat, brought within a lounge chair's angles and to a height that suits a rocker."""
    seat = chair.seat
    assert seat is not None
    slope, back = _inside(math.degrees(seat.slope), LOUNGE.slope), seat.dimensions.get("back_angle")
    if support.table_height:  # the table sets the height of the sit bones, which are behind the seat's highest part
        height = seat.height + _AHEAD_OF_SIT_BONES * seat.depth * (math.radians(slope) - seat.slope)
    else:
        footrest = 0.0 if support.footrest == "auto" else support.footrest
        scene = Scene.of(chair, support.surface, support.cushion, support.shoe, footrest, None)
        rules = [rule for body in bodies for rule in fit_rules(body, scene, LOUNGE) if rule.dimension == "seat_height"]
        height = seat.height - max(0.0, *(rule.value - _HIGHEST_SEAT * rule.high for rule in rules))
    return RestingSeat(height, slope, back and _inside(back, LOUNGE.back_angle))


def _radius_for(swinging: RigidBody, body: Body) -> float:
    """Return the radius on which this mass has the sitter's period, from the closed form for a cylinder."""
    return swinging.radius_for(_PERIOD_S * math.sqrt(body.measured("stature") / _AT_STATURE_M))


class Balancer:
    """Balances one rocker, whose own sizes are taken to be those that its sitters should rest in."""

    def __init__(
        self, chair: Chair, bodies: Sequence[Body], support: Support, locked: Mapping[str, float], share: float = 1.0
    ) -> None:
        """`share` is the amount of fitting, by which 0 leaves the chair as it is."""
        self._chair, self._bodies, self._locked, self._share = chair, bodies, locked, share
        prepared = chair.prepare_roughly()
        assert prepared.seat is not None
        self._seat, self._wanted = prepared.seat, _resting_seat(prepared, bodies, support)

    def estimate(self) -> Chair:
        """Return the rocker as the closed form balances it, which is quick enough to follow a slider."""
        assert self._chair.tree is not None
        wanted, empty = self._wanted, chair_body(self._chair.tree)
        seat = replace(self._seat, slope=math.radians(wanted.slope), height=wanted.height)
        seat = replace(seat, front_y=seat.front_y + wanted.height - self._seat.height)
        if seat.back and wanted.back_angle:
            seat = replace(seat, back=replace(seat.back, recline=math.radians(wanted.back_angle - 90)))
        radius = fmean(_radius_for(empty.joined(usual_sitter(seat, body)), body) for body in self._bodies)
        radius = self._with(self._chair, {"runner_radius": radius}).parameters["runner_radius"]
        # The runners' axis must be over all the load. Once the sitter leaves, the chair rolls until it is under that.
        axis_z = fmean(empty.joined(usual_load(seat, body)).centre[2] for body in self._bodies)
        runners = Runners(radius, axis_z, 0.0, 0.0)
        sizes = rolled_seat(seat, runners.roll(runners.tilt_under(empty.centre))).dimensions
        return self._with(self._chair, sizes | {"runner_radius": radius}, self._share)

    def balanced(self, sit: Callable[[Chair, Body], Rocking | None], finish: Callable[[Chair], Chair]) -> Chair:
        """Return the estimated rocker, made strong and stable by `finish`, and corrected by where its sitters rest."""
        chair = finish(self.estimate())
        for _ in range(_CORRECTIONS if self._share == 1 else 0):
            rests = [(body, rocking) for body in self._bodies if (rocking := sit(chair, body))]
            if not rests or not (changes := self._corrections(chair, rests)):
                break
            chair = finish(self._with(chair, {name: chair.parameters[name] + each for name, each in changes.items()}))
        return chair

    def _corrections(self, chair: Chair, rests: Sequence[tuple[Body, Rocking]]) -> dict[str, float]:
        """Return the changes that the unlocked proportions need, or none if the rocker rests closely enough."""
        wanted, sizes = self._wanted, chair.parameters
        radius = fmean(_radius_for(each.chair.joined(each.sitter).moved(each.roll), body) for body, each in rests)
        swing = min(each.margin_deg for _, each in rests)
        errors = {  # each with its tolerance
            "seat_height": (wanted.height - fmean(each.seated.height for _, each in rests), _CLOSE_M * chair.scale),
            "seat_slope": (wanted.slope - fmean(each.seated_deg for _, each in rests), _CLOSE_DEGREES),
            "runner_radius": (radius - sizes["runner_radius"], _CLOSE_RADIUS * radius),
            "runner_tail": (max(radius * math.radians(LEAST_SWING_DEGREES + _SPARE_SWING_DEGREES - swing), 0.0), 0.02),
        }
        if wanted.back_angle is not None:
            back = fmean(each.seated_back_deg or wanted.back_angle for _, each in rests)
            errors["back_angle"] = (wanted.back_angle - back) / _GAIN, _CLOSE_DEGREES
        possible = self._with(chair, {name: sizes[name] + error for name, (error, _) in errors.items()}).parameters
        changes = {name: possible[name] - sizes[name] for name in errors}
        return changes if any(abs(changes[name]) > close for name, (_, close) in errors.items()) else {}

    def _with(self, chair: Chair, sizes: Mapping[str, float], share: float = 1.0) -> Chair:
        """Return the chair with those of these sizes that balance it. Empty, its seat never slopes forward."""
        own, values = chair.parameters, {}
        for name in _BALANCED_BY:
            if name in sizes and name in own:
                low, high = chair.parameter_ranges[name]
                size = min(max(sizes[name], 0.0, low), high)
                values[name] = PROPORTIONS[name].unit.rounded(own[name] + share * (size - own[name]))
        return chair.with_parameters({**values, **self._locked}, self._locked)


def roughly_balanced(
    chair: Chair, bodies: Sequence[Body], support: Support, locked: Mapping[str, float], share: float = 1.0
) -> Chair:
    """Return a rocker as `Balancer.estimate` does, and any other chair as it is."""
    return Balancer(chair, bodies, support, locked, share).estimate() if chair.is_rocker else chair
