"""The table of proportions: every number that can be set on a chair of parts, with its default and its range."""

import math
from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum
from functools import cache

from bodyaware_studio.chairs.materials import STOCK_TUBES_MM, THICKEST_WOOD_M
from bodyaware_studio.chairs.style import Style
from bodyaware_studio.errors import InputError

Range = tuple[float, float]
UPHOLSTERY = "Upholstery"  # the group of the foam's proportions
SMALLEST_SCALE = 0.5  # of a child's chair, where an adult's is 1


class Unit(Enum):
    """A display unit: its symbol, the factor from the stored value, and the decimals that a maker would use."""

    LENGTH = "mm", 1000, 0
    ANGLE = "°", 1, 1
    SHARE = "%", 100, 0
    COUNT = "", 1, 0

    def __init__(self, symbol: str, scale: int, decimals: int) -> None:
        self.symbol, self.scale, self.decimals = symbol, scale, decimals

    def rounded(self, value: float, more_decimals: int = 0) -> float:
        return round(float(value) * self.scale, 0 if self is Unit.COUNT else self.decimals + more_decimals) / self.scale

    def text(self, value: float) -> str:
        space = " " if self in (Unit.LENGTH, Unit.SHARE) else ""
        return f"{round(value * self.scale, 3):zg}{space}{self.symbol}"


@dataclass(frozen=True)
class Proportion:
    """One adjustable number. Its default and its range are an adult's chair's, in its display unit."""

    group: str
    meaning: str
    unit: Unit
    default: float
    span: Callable[[Style], Range | None]  # the range in a style, or None if that style lacks the proportion
    is_section: bool = False  # whether it is a cross-section's size, which grows for strength unless it is locked
    thinnest: float = 0.0  # at any scale; assumed, so that a flat tenon is 4 mm thick or more, and a round one 6 mm


def _mm(group: str, meaning: str, default: float, span: Callable[[Style], Range | None]) -> Proportion:
    return Proportion(group, meaning, Unit.LENGTH, default, span)


def _section(meaning: str, default: float, thinnest: float, span: Callable[[Style], Range | None]) -> Proportion:
    return Proportion("Sections", meaning, Unit.LENGTH, default, span, is_section=True, thinnest=thinnest)


def _if(condition: bool, low: float, high: float) -> Range | None:
    return (low, high) if condition else None


def _by_tradition(
    plain: Callable[[Style], Range | None], of_hard_backs: bool = False, **own: Range | None
) -> Callable[[Style], Range | None]:
    """Return the `plain` ranges with those of some traditions replaced, in the styles that have the proportion."""

    def span(style: Style) -> Range | None:
        if of_hard_backs and style.cushioned_back:
            return plain(style)
        return plain(style) and own.get(style.tradition.replace("-", "_"), plain(style))

    return span


def _foam(meaning: str, default: float, span: Callable[[Style], Range | None]) -> Proportion:
    return Proportion(UPHOLSTERY, meaning, Unit.LENGTH, default, span)


def _ild(whose: str, default: float, has: Callable[[Style], bool]) -> Proportion:
    meaning = f"The firmness of {whose}, as its ILD in pounds"
    return Proportion(UPHOLSTERY, meaning, Unit.COUNT, default, lambda s: _if(has(s), 8, 120))


_STOCK = 1000 * THICKEST_WOOD_M
_TWO_LAYERS = 68  # of 38 mm planks. A stick chair's seat has no rails under it, so a deep hollow needs more than one.
_ANGLE, _SHARE, _COUNT = Unit.ANGLE, Unit.SHARE, Unit.COUNT
# fmt: off
PROPORTIONS = {
    "seat_height": _mm("Seat", "Of the highest part of its front half", 450, lambda s: (260, 820)),
    "seat_depth": _mm("Seat", "From the front edge to the line of the back", 420, lambda s: (300, 660)),
    "seat_width": _mm("Seat", "Across its middle, or between the arms", 450, lambda s: (330, 820)),
    "seat_slope": Proportion("Seat", "Down towards the back", _ANGLE, 3, lambda s: (-5, 16)),
    "seat_flare": Proportion("Seat", "The front's width over the rear's", _SHARE, 110,
                             lambda s: _if(not s.armed, 100, 125)),
    "seat_waist": Proportion("Seat", "How far its ends swell past its middle; under 0 is an oval", _SHARE, 0,
                             lambda s: _if(s.windsor and not s.armed, -8, 10)),
    "seat_cup": _mm("Seat", "Its hollow from side to side", 10, lambda s: _if(s.contoured, 0, 32 if s.plank else 55)),
    "seat_dish": _mm("Seat", "Its hollow under the sit bones", 6, lambda s: _if(s.contoured, 0, 26 if s.plank else 45)),
    "dish_position": _mm("Seat", "Of the dish's middle, ahead of the back's line", 135,
                         lambda s: _if(s.contoured, 50, 200)),
    "seat_roll": _mm("Seat", "The fall of its front edge", 8, lambda s: _if(s.contoured, 0, 30 if s.plank else 50)),
    "seat_corner": _mm("Seat", "The radius of its front corners", 25,
                       lambda s: _if(not (s.post_and_rail or s.cushioned_seat),
                                     *((8, 30) if s.plank and s.framed else (20, 130)))),

    "back_angle": Proportion("Back", "From the level; 90 is upright", _ANGLE, 102, lambda s: _if(s.backed, 88, 130)),
    "back_height": _mm("Back", "Of its top, or the headrest's, above the seat", 430,
                       lambda s: (620, 920) if s.headed else (290, 680) if s.danish and s.railed
                       else _if(s.backed, 380 if s.hooped else 260, 820)),
    "back_flare": Proportion("Back", "The top's width over the foot's", _SHARE, 100,
                             lambda s: (78, 100 if s.armed else 110) if s.one_piece else (100, 140) if s.windsor
                             else _if(s.posted and s.stick and not s.armed, 85, 120)),
    "back_cup": _mm("Back", "How far its sides come forward", 30, _by_tradition(
        lambda s: _if(s.backed, 0, 60 if s.cushioned_back else 110 if s.one_piece else 90 if s.tubular else 100),
        of_hard_backs=True, windsor=(30, 85), shaker=(15, 60), arts_and_crafts=(5, 55), danish=(45, 110))),
    "back_lumbar": _mm("Back", "The swell at the small of the back", 10, _by_tradition(
        lambda s: _if(s.lumbar_curved, 0, 55 if s.tubular and s.posted else 60),
        of_hard_backs=True, windsor=(0, 22), arts_and_crafts=(0, 28), danish=(0, 28))),
    "lumbar_height": _mm("Back", "Of that swell, above the seat", 200,
                         lambda s: _if(s.lumbar_curved, 130, 300)),
    "back_corner": _mm("Back", "The radius of its corners", 40,
                       lambda s: (30, 150) if s.one_piece
                       else _if(s.panel_backed, 45 if s.cushioned_back else 8, 90 if s.cushioned_back else 60)),
    "back_opening": Proportion("Back", "The gap under the pad, over the back's height", _SHARE, 45,
                               lambda s: _if(s.back == "pad", 15, 62)),
    "rail_height": _mm("Back", "Of the top rail, or of each rung", 70,
                       _by_tradition(lambda s: (100, 118) if s.crest_only else _if(s.railed, 40, 110),
                                     arts_and_crafts=(55, 88))),
    "rail_arch": Proportion("Back", "The share of its height that such a rail loses at its ends", _SHARE, 20,
                            lambda s: _if(s.railed and s.traditional, 0, 45)),
    "rail_overhang": _mm("Back", "Of a comb, past the posts", 30,
                         lambda s: _if(s.windsor and s.railed, 25, 80)),
    "bow_shoulder": Proportion("Back", "The height at which the bow turns inward, over the back's", _SHARE, 55,
                               lambda s: _if(s.hooped, 45, 70)),
    "post_rise": _mm("Back", "Of the posts above the top rail, without their finials", 0,
                     lambda s: _if((s.shaker or s.arts_and_crafts) and s.railed and not s.headed, 8, 50)),
    "slat_count": Proportion("Back", "Of slats, spindles or rungs", _COUNT, 4,
                             lambda s: (5, 13) if s.windsor else (3, 9) if s.slatted and s.stick
                             else (3 if s.traditional else 1, 7) if s.slatted
                             else _if(s.laddered, 3 if s.traditional else 2, 5)),
    "slat_share": Proportion("Back", "Of the back's width that the slats fill", _SHARE, 42,
                             _by_tradition(lambda s: _if(s.slatted and not s.stick, 25, 65),
                                           arts_and_crafts=(25, 52), danish=(15, 45))),
    "headrest_height": _mm("Back", "From its lower edge to its top", 140, lambda s: _if(s.headed, 100, 200)),
    "headrest_reach": _mm("Back", "How far blocks hold the headrest forward", 0, lambda s: _if(s.headed, 0, 160)),

    "arm_height": _mm("Arms", "Of their tops above the seat", 220, lambda s: _if(s.armed, 140, 330)),
    "arm_reach": Proportion("Arms", "Over the seat's depth", _SHARE, 92,
                            lambda s: _if(s.armed and not (s.post_and_rail or s.closed_arms),
                                          94 if s.windsor else 70, 105)),
    "arm_width": _mm("Arms", "At the front", 52, lambda s: _if(s.armed, 40, 100)),

    "leg_splay": Proportion("Base", "Outwards and forwards", _ANGLE, 7,
                            lambda s: (0, 8) if s.danish and not s.armed
                            else _if(not s.framed or s.one_piece, 0, 18)),
    "leg_rake": Proportion("Base", "Of the rear legs, backwards", _ANGLE, 12, lambda s: (0, 10 if s.rocking else 32)),
    "leg_taper": Proportion("Base", "The foot's thickness over the leg's", _SHARE, 68, _by_tradition(
        lambda s: _if(not s.tubular, 50, 100), windsor=(42, 70), shaker=(50, 66), arts_and_crafts=(70, 84),
        danish=(50, 80))),
    "leg_roundness": Proportion("Base", "From square to round", _SHARE, 30,
                                lambda s: _if(s.square_legged, 10, 100)),
    "turning": Proportion("Base", "Windsor legs: 1 plain, 2 bamboo, 3 baluster. Finials: 1 ball, 2 acorn, 3 flame",
                          _COUNT, 2, lambda s: _if(s.windsor or s.shaker, 1, 3)),
    "stretcher_height": Proportion("Base", "Over the legs' height", _SHARE, 40, lambda s: _if(s.stretchered, 25, 60)),
    "foot_rail_drop": _mm("Base", "From the seat down to the foot rail's top", 300,
                          lambda s: _if(s.foot_rail != "none", 160, 560)),
    "edge_roundness": Proportion("Base", "Of all edges", _SHARE, 50, lambda s: (15, 100)),

    "runner_radius": _mm("Rockers", "Of the runners' undersides", 1100, lambda s: _if(s.rocking, 750, 2600)),
    "runner_tail": _mm("Rockers", "Of the runners, behind the rear legs", 230, lambda s: _if(s.rocking, 80, 620)),
    "runner_nose": _mm("Rockers", "Of the runners, ahead of the front legs", 80, lambda s: _if(s.rocking, 45, 380)),

    "seat_foam": _foam("The thickness of the seat's foam, with any top layer", 75,
                       lambda s: _if(s.cushioned_seat, 25, 150)),
    "seat_ild": _ild("the seat's foam", 40, lambda s: s.cushioned_seat),
    "top_foam": _foam("The thickness of its top layer; 0 is none", 0, lambda s: _if(s.cushioned_seat, 0, 75)),
    "top_ild": _ild("that layer", 28, lambda s: s.cushioned_seat),
    "insert_width": _foam("Of a softer insert under the sit bones; 0 is none", 0,
                          lambda s: _if(s.cushioned_seat, 0, 360)),
    "insert_length": _foam("Of that insert, from front to back", 160, lambda s: _if(s.cushioned_seat, 60, 300)),
    "insert_position": _foam("Of its middle, ahead of the back's line", 130, lambda s: _if(s.cushioned_seat, 30, 350)),
    "insert_ild": _ild("the insert", 24, lambda s: s.cushioned_seat),
    "back_foam": _foam("The thickness of the back's foam", 50, lambda s: _if(s.cushioned_back, 13, 100)),
    "back_ild": _ild("the back's foam", 24, lambda s: s.cushioned_back),
    "arm_foam": _foam("The thickness of the arms' foam", 25, lambda s: _if(s.cushioned_arms, 13, 50)),
    "arm_ild": _ild("the arms' foam", 35, lambda s: s.cushioned_arms),

    "leg_size": _section("The legs' greatest thickness, or the tube's diameter", 36, 12,
                         lambda s: (16, 45) if s.tubular else (28, 58) if s.traditional else (20, _STOCK)),
    "post_size": _section("Of the back posts, from front to back at the seat", 36, 14, _by_tradition(
        lambda s: _if(s.posted and not s.tubular, 22, _STOCK if s.stick else 75), shaker=None, danish=None)),
    "apron_height": _section("Of the rails under the seat", 60, 24,
                             _by_tradition(lambda s: _if(s.framed, 35, 130), shaker=(22, 48), danish=(30, 100))),
    "apron_thickness": _section("Of the rails under the seat", 22, 12,
                                lambda s: _if(s.framed and not s.shaker, 18, 40)),
    "stretcher_size": _section("Of the stretchers", 24, 12, lambda s: _if(s.stretchered, 16, _STOCK)),
    "foot_rail_size": _section("Of the foot rail", 30, 14,
                               lambda s: _if(s.foot_rail != "none", 20, 70 if s.framed else 45)),
    "runner_height": _section("Of the runners, at the legs", 34, 22, lambda s: _if(s.rocking, 30, 70)),
    "runner_width": _section("Of the runners", 32, 20, lambda s: _if(s.rocking, 26, 60)),
    "seat_thickness": _section("Of the plank, before it is hollowed", 32, 12,
                               lambda s: (28, _TWO_LAYERS) if s.stick
                               else _if(s.plank, *((16, _STOCK) if s.contoured else (12, 24)))),
    "shell_thickness": _section("Of the laminated seat, shell, pad and headrest", 12, 6,
                                lambda s: _if(s.pressed or s.panel_backed or s.headed, 9, 30)),
    "back_thickness": _section("Of the back's rails", 21, 12,
                               _by_tradition(lambda s: _if(s.railed, 18, 40), shaker=(6, 16), danish=(24, 44))),
    "slat_thickness": _section("Of the slats or spindles", 11, 6,
                               lambda s: _if(s.slatted, 12 if s.stick else 8, 30 if s.windsor else 26)),
    "arm_thickness": _section("Of the arms", 22, 12, lambda s: _if(s.armed, 18, _STOCK)),
    "arm_post_size": _section("Of the posts under the arms", 26, 12,
                              _by_tradition(lambda s: _if(s.armed and not s.framed, 16, 40), windsor=(26, 52))),
}
# fmt: on
DEFAULTS = {name: proportion.default / proportion.unit.scale for name, proportion in PROPORTIONS.items()}
RUNNER_ENDS = ("runner_tail", "runner_nose")
FOAM_PROPORTIONS = tuple(name for name, each in PROPORTIONS.items() if each.group == UPHOLSTERY)
SHEETS = ("seat_foam", "top_foam", "back_foam", "arm_foam")  # the thicknesses of foam
_TUBES = ("leg_size", "arm_post_size", "foot_rail_size")  # the diameters of a tubular chair
_CHILDS_STANCE = {"leg_splay": (0.0, 18.0), "leg_rake": (0.0, 38.0)}  # in every style, to stand under a climber
_THINNEST_WOODEN_MM = {"leg_size": 16, "slat_thickness": 9}  # of a stick chair, whose turned parts taper to a tenon
_THINNEST_SHAKER_MM = {"apron_height": 14, "back_thickness": 5}  # its rails are round, and its slats have no tenons
# The dimensions that can be measured on any chair's mesh.
MEASURED = ("seat_height", "seat_depth", "seat_width", "seat_slope", "back_angle", "back_height", "arm_height")
ANGLES = ("seat_slope", "back_angle")  # the measured dimensions that are in degrees
# The proportions that affect how a chair feels to sit in.
ERGONOMIC = (
    *MEASURED, "seat_cup", "seat_dish", "dish_position", "seat_roll", "back_cup", "back_lumbar", "lumbar_height",
)  # fmt: skip
# The sizes that make a chair fit, whatever its back and its arms look like.
FIT_SIZES = ("seat_height", "seat_depth", "seat_width", "seat_slope", "back_angle")
# Conditioning moves these freely. The back's height matters little to comfort, and much to a seed's look.
# A pad's opening decides whether it reaches the small of the back.
FITTED = (*(name for name in ERGONOMIC if name != "back_height"), "back_opening", "arm_reach", "foot_rail_drop")


def scaled_value(name: str, value: float, factor: float) -> float:
    """Return a proportion's value in a chair that is `factor` times as large. Only lengths change."""
    return value * factor if PROPORTIONS[name].unit is Unit.LENGTH else value


def _stock_mm(name: str, tubular: bool) -> Sequence[int]:
    return STOCK_TUBES_MM if tubular and name in _TUBES else range(1, 1000)


def stock_size(name: str, size: float, tubular: bool) -> float:
    """Round a section up to the next whole millimetre, or to the next tube diameter that is sold."""
    sold = _stock_mm(name, tubular)
    return sold[min(bisect_left(sold, 1000 * size - 1e-6), len(sold) - 1)] / 1000


def nearest_stock_size(name: str, size: float, tubular: bool) -> float:
    above = stock_size(name, size, tubular)
    sold = _stock_mm(name, tubular)
    below = sold[max(sold.index(round(1000 * above)) - 1, 0)] / 1000
    return above if above - size <= size - below else below


@cache
def ranges(style: Style, scale: float = 1.0) -> dict[str, Range]:
    """Return the proportions that this style has, each with its least and its greatest value at this scale."""
    spans = {name: (each.span(style), each.unit.scale) for name, each in PROPORTIONS.items()}
    adult = {name: (span[0] / unit, span[1] / unit) for name, (span, unit) in spans.items() if span}
    if scale == 1:
        return adult
    adult |= _CHILDS_STANCE | ({"leg_rake": adult["leg_rake"]} if style.rocking else {})  # its tails do that work
    return {name: _scaled_range(name, adult[name], style, scale) for name in PROPORTIONS if name in adult}


def _scaled_range(name: str, adult: Range, style: Style, scale: float) -> Range:
    proportion = PROPORTIONS[name]
    low, high = (proportion.unit.rounded(scaled_value(name, end, scale)) for end in adult)
    if name == "seat_height":  # a child's chair may be raised to an adult's table
        return low, adult[1]
    if name in SHEETS or (name == "seat_thickness" and style.cushioned_seat):  # a child's is cut from the same sheets
        return adult
    if proportion.is_section:
        thinnest = _THINNEST_WOODEN_MM.get(name, proportion.thinnest) if style.stick else proportion.thinnest
        thinnest = _THINNEST_SHAKER_MM.get(name, thinnest) if style.shaker else thinnest
        low = min(stock_size(name, max(low, thinnest / 1000), style.tubular), adult[0])
        return low, nearest_stock_size(name, high, style.tubular)
    return low, high


@cache
def drafted_ranges(style: Style, scale: float = 1.0) -> dict[str, Range]:
    """Return `ranges` with slack on the measured dimensions, so that a chair can be corrected to reach their ends."""
    slack = {name: 2.5 if PROPORTIONS[name].unit is Unit.ANGLE else scaled_margin(0.008, scale) for name in MEASURED}
    limits = ranges(style, scale).items()
    return {name: (low - slack.get(name, 0), high + slack.get(name, 0)) for name, (low, high) in limits}


def scaled_margin(metres: float, scale: float) -> float:
    """Return an adult's chair's margin at this scale, rounded up to a whole millimetre."""
    return math.ceil(1000 * metres * scale - 1e-6) / 1000


def label(name: str) -> str:
    return name.replace("_", " ").capitalize().replace(" ild", " ILD")


def text(name: str, value: float) -> str:
    """Return the value with its unit, such as "450 mm"."""
    return PROPORTIONS[name].unit.text(value)


def check_range(context: str, name: str, value: float, limits: Range) -> None:
    """Raise an `InputError` that begins with `context` if the value is outside the limits."""
    if not limits[0] - 1e-9 <= value <= limits[1] + 1e-9:
        low, high = (text(name, end) for end in limits)
        raise InputError(f"{context}: {name} of {text(name, value)} is outside {low} to {high}.")
