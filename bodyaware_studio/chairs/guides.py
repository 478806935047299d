"""The guide surfaces of the seat, the back and the arms, from which the parts are laid out.

The same formulas place one chair's parts with numpy, and give a batch's surface points and their gradients in torch.
That is why they multiply by a style's flags, which are 0 or 1, where other code would branch. They are solved so
that `chairs/seat.py` measures what the blueprint says, whatever the hollows and the lumbar curve. In a padded chair
they are the cushions' faces, and the frame lies behind them.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import numpy as np

from bodyaware_studio.arrays import Numbers
from bodyaware_studio.chairs.blueprint import FULL_WIDTH, Blueprint
from bodyaware_studio.chairs.proportions import PROPORTIONS
from bodyaware_studio.chairs.style import Style

STYLE_FLAGS = tuple(name for name, member in vars(Style).items() if isinstance(member, property))
ROLL_LENGTH_M = 0.10
SEAT_EDGE_BEND = 2.0  # a tube chair's seat ends where a bend of this radius, in diameters, would begin
ARM_LAP_M = 0.007  # by which an arm is let onto the side of its post
SUNK_M = 0.004  # by which a post is let into the panel that is screwed to it
WRAP_M = 0.002  # the thickness of tape or cord round a rail
SHAKER_BEND_M = 0.6  # the radius of a back post's bend
_UNDER_SLATS_M, _LOWEST_KNEE_M = 0.15, 0.1  # above the seat, where that bend should end; and below it
_DECK_M = 0.044  # of a Windsor seat, behind the middle of its spindles
_SADDLE_RAMP_M, _POMMEL_HALF_M, _POMMEL_SHARE = 0.075, 0.045, 0.85  # the last is of the hollow's depth
_DANISH_POST_M = (-0.012, 0.025)  # ahead of the back's line; such posts stand nearly upright under their crest
_BELL_WIDTH_M = 0.125  # of a seat's dish or a back's lumbar curve
_NECK_GAP_M = 0.05  # between a back and its headrest
_SHORTEST_ARM_M, _LOWEST_RUNG_M, _LOWEST_PAD_M = 0.30, 0.12, 0.055
_UNDER_CUSHION_M = 0.004  # the gap between the seat and the back's cushion
# These mirror where and how `chairs/seat.py` measures a chair.
_SEAT_LANES = {0.0: 1 / 11} | {0.024 * lane: 2 / 11 for lane in range(1, 6)}  # each x, with its weight
_BACK_LANE_M, _SLAT_LANE_M = 0.096, 0.08
_ROWS, _RISES = np.linspace(0.01, 0.99, 45), np.arange(0.07, 0.495, 0.01)
_BEND_SLOPE = 0.009  # what the start of a shell's bend takes from the slope of its seat
_SPINDLE_TAPER = 0.012  # what the taper of a Windsor's spindles adds to the lean of their faces
_SLOPES = ("rise", "spread", "lean", "waist", "saddled")  # the guides' fields that are the same at any scale
_LEAN_PRIOR, _TYPICAL_LEAN = 0.002, 0.15


def _bell(distance: Numbers, scale: Numbers) -> Numbers:
    return math.e ** -((distance / (scale * _BELL_WIDTH_M)) ** 2)


def _positive(value: Numbers) -> Numbers:
    return (value + abs(value)) / 2


def _maximum(first: Numbers, second: Numbers) -> Numbers:
    return second + _positive(first - second)


def _ramp(share: Numbers) -> Numbers:
    """Rise smoothly from 0 to 1 as the share does."""
    share = 1 - _positive(1 - _positive(share))
    return share * share * (3 - 2 * share)


@dataclass(frozen=True)
class SeatGuide:
    """The seat's top surface. `ahead` is the distance in front of the back's line, which is at z = -depth / 2."""

    depth: Numbers
    rear_edge: Numbers  # how far ahead the seat begins
    rear_half: Numbers  # half widths, at the back's line and at the front
    front_half: Numbers
    cup: Numbers  # the depth of the hollow from side to side
    dish: Numbers  # the depth of the hollow under the sit bones
    dish_position: Numbers  # how far ahead its middle is
    roll: Numbers  # the fall of the front edge
    level: Numbers = 0.0  # of the plane of its rims, at the back's line
    rise: Numbers = 0.0  # of that plane, for each metre ahead
    scale: Numbers = 1.0  # of the chair, which the lengths of the dish and the roll follow
    waist: Numbers = 0.0  # the share by which its ends are wider than straight sides would make them
    saddled: Numbers = 0.0  # 1 if the hollow leaves a flat deck at the rear, and a pommel at the front
    deck_cup: Numbers = 0.0  # how far the deck's sides come forward, at `rear_half`

    def z(self, ahead: Numbers) -> Numbers:
        return ahead - self.depth / 2

    def half(self, ahead: Numbers) -> Numbers:
        straight = self.rear_half + (self.front_half - self.rear_half) * ahead / self.depth
        return straight * (1 + self.waist * _ramp(abs(2.6 * ahead / self.depth - 1.3)))

    def deck_line(self, x: Numbers) -> Numbers:
        """Return how far ahead the back's curve meets the seat."""
        return self.deck_cup * (x / self.rear_half) ** 2

    def rim(self, ahead: Numbers) -> Numbers:
        return self.level + self.rise * ahead

    def y(self, x: Numbers, ahead: Numbers) -> Numbers:
        outward = (x / self.half(ahead)) ** 2
        rolled = _positive((ahead - self.depth) / (self.scale * ROLL_LENGTH_M) + 1) ** 2
        dished = self.dish * _bell(ahead - self.dish_position, self.scale) * (1 - 0.75 * outward)
        past_deck = _ramp((ahead - self.deck_line(x)) / (self.scale * _SADDLE_RAMP_M))
        pommel = math.e ** -((x / (self.scale * _POMMEL_HALF_M)) ** 2) * _ramp(2 * ahead / self.depth - 1)
        kept = 1 + self.saddled * (past_deck * (1 - _POMMEL_SHARE * pommel) - 1)
        return self.rim(ahead) - kept * (self.cup * (1 - outward) + dished) - self.roll * rolled


@dataclass(frozen=True)
class BackGuide:
    """The back's front surface: one hollow from side to side, carried up the lumbar curve that the posts follow.

    `up` is the height above the rear of the seat.
    """

    post_x: Numbers
    spread: Numbers  # of the posts, for each metre up
    cup: Numbers  # how far the sides come forward
    lumbar: Numbers  # how far the lumbar curve stands out
    post_lumbar: Numbers  # the same at the posts: all of it, unless the blueprint's `lumbar_span` says otherwise
    lumbar_height: Numbers
    pad_bottom: Numbers  # of a pad or a lone crest, and otherwise 0
    top: Numbers  # without the headrest
    setback: Numbers  # from the surface to the posts' middles, at right angles
    foot_y: Numbers = 0.0
    foot_z: Numbers = 0.0
    lean: Numbers = 0.0  # backwards, for each metre up
    scale: Numbers = 1.0  # of the chair, which the length of the lumbar curve follows

    def half(self, up: Numbers) -> Numbers:
        return self.post_x + self.spread * up

    def z(self, x: Numbers, up: Numbers) -> Numbers:
        outward = (x / self.half(up)) ** 2
        lumbar = self.lumbar + (self.post_lumbar - self.lumbar) * outward
        return self.foot_z - self.lean * up + self.cup * outward + lumbar * _bell(up - self.lumbar_height, self.scale)

    def profile_z(self, up: Numbers) -> Numbers:
        """Return the z of the surface at the posts, less the cup."""
        return self.foot_z - self.lean * up + self.post_lumbar * _bell(up - self.lumbar_height, self.scale)

    def lean_at(self, up: Numbers) -> Numbers:
        """Return how far that profile leans back at this height, for each metre up."""
        above = up - self.lumbar_height
        return self.lean + 2 * self.post_lumbar * _bell(above, self.scale) * above / (self.scale * _BELL_WIDTH_M) ** 2

    def post_z(self, up: Numbers) -> Numbers:
        return self.profile_z(up) + self.cup - self.setback * (1 + self.lean_at(up) ** 2) ** 0.5

    def rail_end(self, up: Numbers) -> Numbers:
        """Return the height at which a rail meets the posts. Its cup is square to them, which lifts its ends."""
        secant = (1 + self.lean_at(up) ** 2) ** 0.5
        return up + (self.cup / secant - self.setback) * self.lean_at(up) / secant

    def bow(self, up: Numbers) -> Numbers:
        """Return how far the posts stand forward of the straight line along which they leave the seat."""
        return self.post_z(_positive(up)) - self.post_z(0.0) + self.lean_at(0.0) * _positive(up)


@dataclass(frozen=True)
class ArmGuide:
    inner: Numbers  # the x of the arm's inner edge
    width: Numbers
    reach: Numbers  # ahead of the back's line
    level: Numbers  # of its top, at the back's line
    rise: Numbers

    @property
    def middle(self) -> Numbers:
        return self.inner + self.width / 2

    def y(self, ahead: Numbers) -> Numbers:
        return self.level + self.rise * ahead


_Guide = TypeVar("_Guide", SeatGuide, BackGuide, ArmGuide)


@dataclass(frozen=True)
class Guides:
    seat: SeatGuide
    back: BackGuide
    arm: ArmGuide

    def scaled(self, factor: float) -> "Guides":
        return Guides(scaled_guide(self.seat, factor), scaled_guide(self.back, factor), scaled_guide(self.arm, factor))


def scaled_guide(guide: _Guide, factor: float) -> _Guide:
    return replace(guide, **{name: factor * value for name, value in vars(guide).items() if name not in _SLOPES})


def guides_of(blueprint: Blueprint) -> Guides:
    """Return the guides of a blueprint at adult scale."""
    flags = {name: float(getattr(blueprint.style, name)) for name in STYLE_FLAGS}
    size = {name: blueprint[name] for name in PROPORTIONS}
    guides = compute_guides(size, flags, np, curved_posts=blueprint.lumbar_span == FULL_WIDTH)
    return Guides(_as_floats(guides.seat), _as_floats(guides.back), _as_floats(guides.arm))


def _as_floats(guide: _Guide) -> _Guide:
    return replace(guide, **{name: np.asarray(value).item() for name, value in vars(guide).items()})


def compute_guides(
    size: Mapping[str, Numbers], has: Mapping[str, Numbers], xp: Any, curved_posts: bool = True
) -> Guides:
    """Compute the guides from every proportion and flag: floats with `xp` numpy, or (batch, 1) tensors with torch."""
    depth, half, leg = size["seat_depth"], size["seat_width"] / 2, size["leg_size"]
    post_width = leg + has["stick"] * (size["post_size"] - leg)
    # An arm must be wide enough for the leg under it, or for a post that clears a laminated seat's edge.
    support = has["framed"] * (leg + 0.008) + has["tubular"] * (size["arm_post_size"] + 0.026)
    arm_width = _maximum(size["arm_width"], support)
    half = half + _side_foam(size, has)
    # How far the seat reaches past the outside of a post. Weaving stops short of it, just outside the rails.
    round_rail = size["apron_thickness"] + has["shaker"] * (size["apron_height"] - size["apron_thickness"])
    margin = has["stick"] * 0.016 + has["windsor"] * 0.014 - has["framed"] * 0.003 + has["tubular"] * 0.002
    margin = margin + has["woven"] * ((round_rail - leg) / 2 + WRAP_M - margin)
    rear_half, front_half = _seat_halves(size, has, half + arm_width / 2, margin)
    post_x = rear_half * (1 + size["seat_waist"]) - has["posted"] * (margin + post_width / 2)
    back = _back(size, has, post_x, post_width, xp, curved_posts)

    post_ahead, post_lean = back.post_z(0.0) + depth / 2, back.lean_at(0.0)
    tube_bend = SEAT_EDGE_BEND * leg * ((1 + post_lean**2) ** 0.5 - post_lean) + 0.03 * post_lean
    behind_sticks = post_ahead - post_width / 2 - 0.026 - has["slatted"] * 0.75 * back.cup
    rear_edge = has["posted"] * (
        has["stick"] * behind_sticks + has["framed"] * (post_ahead - 0.4 * size["post_size"])
        + has["tubular"] * (post_ahead + tube_bend - 0.022)
    )  # fmt: skip
    under_crest = back.post_z(0.8 * back.top) + depth / 2 + 0.02
    post_ahead = post_ahead + has["flows_into_arms"] * (under_crest.clip(*_DANISH_POST_M) - post_ahead)
    half_bend = SHAKER_BEND_M * xp.tan(xp.deg2rad(size["leg_rake"] + size["back_angle"] - 90) / 2)
    bend = half_bend - shaker_knee_drop(half_bend)  # its length above the seat
    post_ahead = post_ahead - has["shaker"] * (bend**2 / (2 * SHAKER_BEND_M) - 0.02 * back.lean)
    rear_edge = rear_edge + has["post_and_rail"] * (post_ahead - leg / 2 - margin - rear_edge)
    behind_spindles = back.z(0.0, 0.0) + depth / 2 - back.setback - _DECK_M
    rear_edge = rear_edge + has["windsor"] * (behind_spindles - rear_edge)
    cup, dish, roll = (has["contoured"] * size[name] for name in ("seat_cup", "seat_dish", "seat_roll"))
    seat = SeatGuide(depth, rear_edge, rear_half, front_half, cup, dish, size["dish_position"], roll)
    deck_cup = has["windsor"] * back.cup * (rear_half / post_x) ** 2
    seat = replace(seat, waist=size["seat_waist"], saddled=has["windsor"], deck_cup=deck_cup)

    first_seen = _positive(rear_edge) + has["one_piece"] * 0.02 + (1 - has["slatted"]) * 0.3 * -_positive(-rear_edge)
    first_seen = first_seen + has["windsor"] * 0.75 * rear_edge  # the deck shows between the spindles
    ahead = first_seen + (depth - first_seen) * _constant(_ROWS, depth, xp)
    lanes, weights = (_constant([*each], depth, xp) for each in (_SEAT_LANES, _SEAT_LANES.values()))
    by_lane = (-1, *[1] * ahead.ndim)
    outline = (weights.reshape(by_lane) * seat.y(lanes.reshape(by_lane), ahead)).sum(axis=0)
    slope = xp.tan(xp.deg2rad(size["seat_slope"]))
    middle, mean, own_slope, _ = _fit_line(ahead, outline, _constant(_ROWS < 0.88, depth, xp))
    rise = slope - own_slope + has["one_piece"] * _BEND_SLOPE
    highest = xp.amax((outline + rise * ahead)[..., len(_ROWS) // 2 :], axis=-1, keepdims=True)
    level = size["seat_height"] - highest
    at_back = level + mean - own_slope * middle  # the height of the seat's fitted plane, at the back's line

    arm_level = at_back + 0.15 * slope + size["arm_height"] - 0.22 * slope / 2 + has["one_piece"] * 0.27 * _BEND_SLOPE
    reach = _maximum(size["arm_reach"] * depth, _SHORTEST_ARM_M)
    past_front_leg = depth - margin - leg / 2 + _maximum(arm_width / 2, 0.03)
    reach = reach + _maximum(has["post_and_rail"], has["closed_arms"]) * (past_front_leg - reach)
    arm = ArmGuide(half, arm_width, reach, arm_level, slope / 2)
    return Guides(replace(seat, level=level, rise=rise), replace(back, foot_y=at_back + slope * first_seen), arm)


def _side_foam(size: Mapping[str, Numbers], has: Mapping[str, Numbers]) -> Numbers:
    """Return the thickness of the foam inside closed arms, by which the frame is wider than the seat."""
    return has["closed_arms"] * size["arm_foam"]


def _seat_halves(
    size: Mapping[str, Numbers], has: Mapping[str, Numbers], arm_x: Numbers, margin: Numbers
) -> tuple[Numbers, Numbers]:
    """Return the rear and front half widths. With arms, `seat_width` is between them, and a plank reaches further."""
    half = size["seat_width"] / 2 + _side_foam(size, has)
    # A laminated seat's cupped edges lean outwards, so that its underside is wider than its face.
    tilt = 2 * size["seat_cup"] / half
    face = half - has["pressed"] * 0.7 * size["shell_thickness"] * tilt / (1 + tilt**2) ** 0.5
    rear = 2 * face / (1 + size["seat_flare"])
    laminated = half + has["tubular"] * 0.009
    # A Windsor's arm posts lean outward, so its seat need not reach as far as its arms do.
    round_supports = has["stick"] * (size["arm_post_size"] / 2 + 0.022) - has["windsor"] * 0.035
    round_supports = round_supports + has["framed"] * (size["leg_size"] / 2 + margin)
    front_with_arms = laminated + (1 - has["pressed"]) * (arm_x + round_supports - laminated)
    beside_posts = half + ARM_LAP_M + margin - has["windsor"] * 0.02
    rear_with_arms = front_with_arms + has["posted"] * (beside_posts - front_with_arms)
    front = rear * size["seat_flare"]
    return rear + has["armed"] * (rear_with_arms - rear), front + has["armed"] * (front_with_arms - front)


def _back(
    size: Mapping[str, Numbers],
    has: Mapping[str, Numbers],
    post_x: Numbers,
    post_width: Numbers,
    xp: Any,
    curved_posts: bool,
) -> BackGuide:
    cup, top = size["back_cup"], size["back_height"] + 0.001 + 0.002 * has["one_piece"]  # its edge is rounded off
    top = top - has["headed"] * has["posted"] * (size["headrest_height"] + _NECK_GAP_M)
    flares = has["one_piece"] + _maximum(has["stick"] * (1 - has["armed"]), has["windsor"])
    lumbar = size["back_lumbar"] * has["lumbar_curved"]
    post_lumbar = lumbar * (1 - has["traditional"] * (1 - has["cushioned_back"])) * curved_posts
    thickness = size["back_thickness"] + has["panel_backed"] * (size["shell_thickness"] - size["back_thickness"])
    thickness = thickness + has["cushioned_back"] * size["back_foam"]
    # A pad, and any rail on steel, lies in front of the posts; it meets them at the slant that its cup gives it.
    # A lumbar curve that fades out slants it the other way, but only locally, so allowing for all would leave a gap.
    slant = 2 * _maximum(cup, 0.4 * (lumbar - post_lumbar - cup)) / post_x
    # The slant that counts is square to the leaning posts. Format 1 left that out, as its cups were shallower.
    wanted = xp.tan(xp.deg2rad(size["back_angle"] - 90))
    slant = slant / (1 + curved_posts * wanted**2) ** 0.5
    # A square post touches with its inner corner, which is rounded off.
    secant, square = (1 + slant**2) ** 0.5, has["framed"] * (1 - has["danish"])
    to_middle = square * (size["post_size"] + 0.6 * slant * post_width) / 2 + (1 - square) * secant * post_width / 2
    fronted = _maximum(has["panel_backed"], has["tubular"])
    through = thickness * (
        secant - curved_posts * (1 - has["panel_backed"]) * (secant - 1) / 2
    )  # a rail is set by its middle
    setback = thickness / 2 + fronted * (through + to_middle - SUNK_M - thickness / 2)
    spread = flares * (size["back_flare"] - 1) * post_x / size["back_height"]
    pad_bottom = has["panel_backed"] * _maximum(size["back_opening"] * top, _LOWEST_PAD_M)
    pad_bottom = pad_bottom + has["cushioned_back"] * (_UNDER_CUSHION_M - pad_bottom)
    pad_bottom = pad_bottom + has["crest_only"] * (top - size["rail_height"] / (1 + wanted**2) ** 0.5)
    back = BackGuide(post_x, spread, cup, lumbar, post_lumbar, size["lumbar_height"], pad_bottom, top, setback)

    up = _constant(_RISES, top, xp)
    lowest = pad_bottom + (has["panel_backed"] + has["crest_only"]) * 0.01
    highest = _maximum(top - 0.04, lowest + 0.09)
    highest = highest + has["crest_only"] * (top - 0.01 - highest)
    present = ((up - lowest) / 0.01 + 0.5).clip(1e-3, 1) * ((highest - up) / 0.01 + 0.5).clip(1e-3, 1)
    first, pitch, height = rung_layout(size["slat_count"], size["rail_height"] / (1 + wanted**2) ** 0.5, top)
    off_rung = abs((up - first + pitch / 2) % pitch - pitch / 2) + _positive(first - pitch / 2 - up)
    on_rungs = ((height / 2 - off_rung) / 0.01 - 0.5).clip(1e-3, 1)
    present = present * (1 + has["laddered"] * (on_rungs - 1))
    lane = _BACK_LANE_M + has["slatted"] * (_SLAT_LANE_M - _BACK_LANE_M)
    recess = has["slatted"] * (size["back_thickness"] - size["slat_thickness"]) * 0.4
    middle, mean, own_slope, spread_of_rows = _fit_line(up, _maximum(back.z(lane, up), back.z(0.0, up)), present)
    lean = (
        own_slope
        + wanted
        + (wanted - _TYPICAL_LEAN) * _LEAN_PRIOR / (spread_of_rows + (4 - 3.5 * has["crest_only"]) * _LEAN_PRIOR)
    )
    lean = lean - has["windsor"] * _SPINDLE_TAPER
    return replace(back, lean=lean, foot_z=(lean - wanted) * middle - mean + recess - size["seat_depth"] / 2)


def shaker_knee_drop(half_bend: Numbers) -> Numbers:
    """Return how far below the seat the middle of a post's bend lies, so that the post is straight at the slats."""
    return _LOWEST_KNEE_M - _positive(_LOWEST_KNEE_M - _positive(half_bend - _UNDER_SLATS_M))


def rung_layout(count: Numbers, wanted_height: Numbers, top: Numbers) -> tuple[Numbers, Numbers, Numbers]:
    """Return a ladder back's lowest rung's centre, the pitch of its rungs and their height, all measured vertically."""
    room = (top - _LOWEST_RUNG_M) / count
    height, first = -_maximum(-wanted_height, -0.72 * room), _LOWEST_RUNG_M + 0.45 * room
    return first, (top - height / 2 - first) / _maximum(count - 1, 1.0), height


def _constant(values: Any, like: Numbers, xp: Any) -> Numbers:
    return np.asarray(values, float) if xp is np else xp.asarray(values, dtype=like.dtype, device=like.device)


def _fit_line(x: Numbers, y: Numbers, weights: Numbers) -> tuple[Numbers, Numbers, Numbers, Numbers]:
    """Fit a line by weighted least squares. Return the means of x and y, the slope, and x's sum of squares."""

    def total(values: Numbers) -> Numbers:
        return (weights * values).sum(axis=-1, keepdims=True)

    count = total(1.0)
    mean_x, mean_y = total(x) / count, total(y) / count
    squares = total((x - mean_x) ** 2)
    return mean_x, mean_y, total((x - mean_x) * y) / squares, squares
