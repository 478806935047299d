"""What a chair of parts is drafted from: a style, a wood and a number for each proportion."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Self

from bodyaware_studio.chairs.materials import SIDE_TO_SIDE, USUAL_WOOD
from bodyaware_studio.chairs.proportions import PROPORTIONS, USUAL, drafted_ranges
from bodyaware_studio.chairs.style import Style

if TYPE_CHECKING:
    from bodyaware_studio.chairs.carving import Carving

_KEPT_DECIMALS = 2  # beyond a maker's: a program holds exactly the numbers that its chair was drafted from
_ROUNDING_M = 2e-5


@dataclass(frozen=True)
class Constraint:
    """`larger` must exceed the sum of `smaller` by `margin`, in the styles that have them all."""

    larger: str
    smaller: tuple[str, ...]
    margin: float
    reason: str
    applies: Callable[[Style], bool] = lambda _: True


CONSTRAINTS = (
    Constraint("seat_thickness", ("seat_cup", "seat_dish"), 0.012, "the hollow would come through the plank"),
    Constraint("seat_thickness", ("seat_cup", "seat_roll"), 0.012, "the front edge would be too thin"),
    Constraint("back_height", ("arm_height",), 0.11, "the arms would miss the posts", lambda style: style.posted),
    Constraint("back_height", ("headrest_height",), 0.51, "the headrest would be behind the shoulders"),
    Constraint(
        "back_height", ("headrest_height",), 0.58, "the headrest would be too low", lambda style: style.one_piece
    ),
    Constraint("seat_height", ("foot_rail_drop",), 0.09, "the foot rail would be on the floor"),
    Constraint(
        "seat_height",
        ("foot_rail_drop",),
        0.18,
        "the foot rail would meet the spokes",
        lambda style: style.base == "pedestal",
    ),
    Constraint("leg_size", ("apron_thickness",), 0.002, "the rails would be thicker than the legs"),
    Constraint("back_thickness", ("slat_thickness",), 0.008, "the slats would split the rails"),
    Constraint("post_size", ("back_thickness",), 0.004, "the back's rails would be thicker than the posts"),
    Constraint("arm_width", ("arm_post_size",), 0.012, "the posts would split the arms"),
)


@dataclass(frozen=True)
class Blueprint:
    """`values` has each proportion of the style, in metres, degrees, shares and counts."""

    style: Style
    values: Mapping[str, float]
    wood: str = USUAL_WOOD
    carving: "Carving | None" = None
    seat_grain: str = SIDE_TO_SIDE  # one of `SEAT_GRAINS`; only a plank seat has any

    @classmethod
    def of(
        cls, style: Style, values: Mapping[str, float], wood: str = USUAL_WOOD, held: Collection[str] = ()
    ) -> "Blueprint":
        """One that can be drafted. Missing numbers are the usual ones; where numbers clash, those not `held` yield."""
        style = style if style.backed else style._replace(headrest="none")
        limits = drafted_ranges(style)
        found = {name: min(max(values.get(name, USUAL[name]), low), high) for name, (low, high) in limits.items()}
        for _ in range(3):  # a mended rule may break one that shares a number
            for rule in cls(style, found).broken_rules():
                _mend(rule, found, style, held)
        return cls(style, {name: PROPORTIONS[name].unit.rounded(found[name], _KEPT_DECIMALS) for name in found}, wood)

    def __getitem__(self, name: str) -> float:
        """The usual number stands in for one that the style lacks."""
        return self.values.get(name, USUAL[name])

    def changed(self, values: Mapping[str, float], held: Collection[str] = ()) -> Self:
        return replace(self, values=self.of(self.style, {**self.values, **values}, held=held).values)

    def broken_rules(self) -> list[Constraint]:
        return [
            rule
            for rule in CONSTRAINTS
            if rule.applies(self.style)
            and self.values.keys() >= {rule.larger, *rule.smaller}
            and _lack(rule, self.values) > _ROUNDING_M
        ]


def _lack(rule: Constraint, values: Mapping[str, float]) -> float:
    return sum(values[name] for name in rule.smaller) + rule.margin - values[rule.larger]


def _mend(rule: Constraint, values: dict[str, float], style: Style, held: Collection[str]) -> None:
    """A section grows before a size that the sitter feels is given up, and a held number yields last."""
    smaller_first = [*rule.smaller, rule.larger]
    order = [rule.larger, *rule.smaller] if rule.larger != "seat_height" else smaller_first
    for name in sorted(order, key=held.__contains__):
        low, high = drafted_ranges(style)[name]
        step = max(_lack(rule, values), 0) * (1 if name == rule.larger else -1)
        values[name] = min(max(values[name] + step, low), high)
