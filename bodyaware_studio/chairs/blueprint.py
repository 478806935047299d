"""The input from which a chair of parts is drafted: a style, a wood and a value for each proportion."""

import math
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Self

from bodyaware_studio.chairs.fabrics import DEFAULT_FABRIC
from bodyaware_studio.chairs.foam import is_sheet, nearest_sheet
from bodyaware_studio.chairs.materials import DEFAULT_WOOD, SIDE_TO_SIDE
from bodyaware_studio.chairs.proportions import (
    DEFAULTS,
    PROPORTIONS,
    SHEETS,
    Range,
    drafted_ranges,
    nearest_stock_size,
    ranges,
    scaled_margin,
    scaled_value,
)
from bodyaware_studio.chairs.style import Style

if TYPE_CHECKING:
    from bodyaware_studio.chairs.carving import Carving

_EXTRA_DECIMALS = 2  # values are rounded so that a program's text holds them exactly
_ROUNDING_M = 2e-5  # a constraint may be missed by this much, because of that rounding
_PLYWOOD_STEP_M = 0.003
_FRONT_LEG_AHEAD = 0.78  # of the seat's depth, from a rocker's centre of mass; this is on the far side
LEAST_PLANK_M = 0.012  # the least that is left of a plank seat under its hollow, and at its front edge
# The lumbar curve runs the back's full width. In chairs from programs of format 1, it fades out between straight posts.
FULL_WIDTH, MIDDLE_ONLY = LUMBAR_SPANS = ("full-width", "middle")


@dataclass(frozen=True)
class Constraint:
    """A rule that `larger` exceeds the sum of `smaller` by a margin, in styles that have them all."""

    larger: str
    smaller: tuple[str, ...]
    margin: float  # in metres, at adult scale
    reason: str  # what would go wrong otherwise
    applies: Callable[[Style], bool] = lambda _: True
    further: Callable[[Mapping[str, float]], float] | None = None  # what the other proportions add to the margin

    def least_excess(self, values: Mapping[str, float], scale: float) -> float:
        return scaled_margin(self.margin, scale) + (round(self.further(values), 3) if self.further else 0.0)

    def shortfall(self, values: Mapping[str, float], scale: float) -> float:
        return sum(values[name] for name in self.smaller) + self.least_excess(values, scale) - values[self.larger]


def runner_rise(seat_depth: float, radius: float) -> float:
    """Return about how far a runner's underside has risen from the floor at the front leg."""
    return (_FRONT_LEG_AHEAD * seat_depth) ** 2 / (2 * radius)


def _room_for_legs(margin: float, under: str, applies: Callable[[Style], bool]) -> Constraint:
    """Return the rule that leaves this much leg under the seat's frame, where a runner or foam takes room from it."""

    def seat_and_frame(values: Mapping[str, float]) -> float:
        fall = values.get("seat_depth", 0.0) * math.tan(math.radians(abs(values.get("seat_slope", 0.0))))
        frame = sum(values.get(name, 0.0) for name in ("seat_foam", "seat_thickness", "apron_height") if name != under)
        return fall + frame + runner_rise(values.get("seat_depth", 0.0), values.get("runner_radius", math.inf))

    reason = "there would be no room for the legs"
    return Constraint("seat_height", (under,), margin, reason, applies, seat_and_frame)


CONSTRAINTS = (
    Constraint("seat_thickness", ("seat_cup", "seat_dish"), LEAST_PLANK_M, "the hollow would come through the plank"),
    Constraint("seat_thickness", ("seat_cup", "seat_roll"), LEAST_PLANK_M, "the front edge would be too thin"),
    Constraint(
        "back_height",
        ("arm_height",),
        0.11,
        "the arms would miss the posts",
        lambda s: s.posted and not s.flows_into_arms,
    ),
    Constraint(
        "back_height", ("arm_height",), 0.06, "the arms would stand above the crest", lambda s: s.flows_into_arms
    ),
    Constraint("back_height", ("headrest_height",), 0.51, "the headrest would be behind the shoulders"),
    Constraint("back_height", ("headrest_height",), 0.58, "the headrest would be too low", lambda s: s.one_piece),
    Constraint("seat_height", ("foot_rail_drop",), 0.09, "the foot rail would be on the floor"),
    Constraint(
        "seat_height", ("foot_rail_drop",), 0.18, "the foot rail would meet the spokes", lambda s: s.base == "pedestal"
    ),
    Constraint("leg_size", ("apron_thickness",), 0.002, "the rails would be thicker than the legs"),
    Constraint("leg_size", ("apron_height",), 0.002, "the rails would be thicker than the legs", lambda s: s.shaker),
    Constraint(
        "back_thickness", ("slat_thickness",), 0.008, "the slats would split the rails", lambda s: not s.windsor
    ),
    Constraint("back_thickness", ("slat_thickness",), 0.002, "the spindles would split the comb", lambda s: s.windsor),
    Constraint("post_size", ("slat_thickness",), 0.005, "the spindles would split the bow", lambda s: s.hooped),
    Constraint("post_size", ("back_thickness",), 0.004, "the back's rails would be thicker than the posts"),
    Constraint("seat_foam", ("top_foam",), 0.025, "there would be too little foam under the top layer"),
    Constraint("arm_width", ("arm_post_size",), 0.012, "the posts would split the arms"),
    Constraint("back_height", ("arm_height",), 0.22, "the arms would meet the bow's curve", lambda s: s.hooped),
    _room_for_legs(0.02, "runner_height", lambda s: not s.stretchered),
    _room_for_legs(0.075, "runner_height", lambda s: s.stretchered),
    # These two traditions stagger their stretchers.
    _room_for_legs(0.12, "runner_height", lambda s: s.stretchered and (s.shaker or s.danish)),
    _room_for_legs(0.05, "seat_foam", lambda s: not s.stretchered),
    _room_for_legs(0.11, "seat_foam", lambda s: s.stretchered),
)


@dataclass(frozen=True)
class Blueprint:
    """A complete description of a chair of parts."""

    style: Style
    values: Mapping[str, float]  # each proportion of the style, in metres, degrees, shares and counts
    wood: str = DEFAULT_WOOD
    carving: "Carving | None" = None
    seat_grain: str = SIDE_TO_SIDE  # one of `SEAT_GRAINS`; only a plank seat has any
    lumbar_span: str = FULL_WIDTH  # one of `LUMBAR_SPANS`
    scale: float = (
        1.0  # under 1 for a child's chair, whose details, ranges and loads follow it; `values` are true sizes
    )
    fabric: str = DEFAULT_FABRIC  # one of `FABRICS`; only a padded chair has any

    @classmethod
    def of(
        cls,
        style: Style,
        values: Mapping[str, float],
        wood: str = DEFAULT_WOOD,
        locked: Collection[str] = (),
        scale: float = 1.0,
    ) -> "Blueprint":
        """Return a valid blueprint, with defaults for missing values. In a conflict, the `locked` values prevail."""
        style = style if style.backed else style._replace(headrest="none")
        if style.rocking and "runner_radius" not in values:
            values = {**values, "runner_radius": makers_radius(cls(style, values, scale=scale)["seat_height"])}
        limits, given = drafted_ranges(style, scale), cls(style, values, scale=scale)
        clamped = {name: min(max(given[name], low), high) for name, (low, high) in limits.items()}
        # The board under a cushion must be of a plywood that is sold.
        if style.cushioned_seat and style.plank and "seat_thickness" not in locked:
            sold = _PLYWOOD_STEP_M * math.ceil(clamped["seat_thickness"] / _PLYWOOD_STEP_M - 1e-6)
            clamped["seat_thickness"] = min(sold, limits["seat_thickness"][1])
        for _ in range(3):  # satisfying one constraint may break another that shares a proportion
            for rule in cls(style, clamped, scale=scale).violated_constraints():
                _satisfy(rule, clamped, style, scale, locked)
        rounded = {name: PROPORTIONS[name].unit.rounded(value, _EXTRA_DECIMALS) for name, value in clamped.items()}
        return cls(style, rounded, wood, scale=scale)

    def __getitem__(self, name: str) -> float:
        """Return a proportion's value, or its default if the style does not have it."""
        return self.values[name] if name in self.values else _at_scale(name, DEFAULTS[name], self.scale, self.style)

    @property
    def ranges(self) -> dict[str, Range]:
        return ranges(self.style, self.scale)

    def with_values(self, values: Mapping[str, float], locked: Collection[str] = ()) -> Self:
        return replace(
            self, values=self.of(self.style, {**self.values, **values}, locked=locked, scale=self.scale).values
        )

    def scaled(self, scale: float) -> Self:
        """Return the same design at another scale, rounded to sizes that can be made."""
        if scale == self.scale:
            return self
        factor = scale / self.scale
        values = {name: _at_scale(name, value, factor, self.style) for name, value in self.values.items()}
        if "top_foam" in values and not is_sheet(values["seat_foam"] - values["top_foam"]):
            values["top_foam"] = 0.0
        values.setdefault("leg_splay", 0.0)  # legs that cannot splay in an adult's chair start upright in a child's
        carving = self.carving and self.carving.scaled(factor).rounded()
        return replace(self, values=self.of(self.style, values, scale=scale).values, carving=carving, scale=scale)

    def enlarged(self) -> Self:
        """Return this blueprint exactly enlarged to adult scale, at which it is drafted. It may exceed the ranges."""
        if self.scale == 1:
            return self
        values = {name: scaled_value(name, value, 1 / self.scale) for name, value in self.values.items()}
        return replace(self, values=values, carving=self.carving and self.carving.scaled(1 / self.scale), scale=1.0)

    def violated_constraints(self) -> list[Constraint]:
        rules = [rule for rule in CONSTRAINTS if self.values.keys() >= {rule.larger, *rule.smaller}]
        return [
            rule for rule in rules if rule.applies(self.style) and rule.shortfall(self.values, self.scale) > _ROUNDING_M
        ]


def makers_radius(seat_height: float) -> float:
    """Return the radius of a rocker's runners by the makers' rule, which knows nothing of the sitter."""
    return round(math.pi * seat_height, 3)


def _at_scale(name: str, value: float, factor: float, style: Style) -> float:
    """Return a proportion in a chair that is `factor` times as large, rounded as a maker would round it."""
    if factor == 1:
        return value
    proportion, exact = PROPORTIONS[name], scaled_value(name, value, factor)
    if name in SHEETS:
        return nearest_sheet(exact)
    return nearest_stock_size(name, exact, style.tubular) if proportion.is_section else proportion.unit.rounded(exact)


def _satisfy(rule: Constraint, values: dict[str, float], style: Style, scale: float, locked: Collection[str]) -> None:
    """Change `values` in place until the constraint holds, moving locked values last."""
    # It is better to enlarge a part than to shrink what the sitter feels, but the seat's height is kept if possible.
    keeps_height = rule.larger == "seat_height" and not rule.further
    order = [*rule.smaller, rule.larger] if keeps_height else [rule.larger, *rule.smaller]
    for name in sorted(order, key=locked.__contains__):
        low, high = drafted_ranges(style, scale)[name]
        step = max(rule.shortfall(values, scale), 0) * (1 if name == rule.larger else -1)
        values[name] = min(max(values[name] + step, low), high)
