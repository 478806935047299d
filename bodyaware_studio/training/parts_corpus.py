"""The procedural corpus from which the `parts` generator learns.

A chair's proportions follow a few traits together, as a maker's do: an easy chair is low, deep, wide and reclined
all at once, and a stout one is stout throughout. The main sizes and their links are set after 30 real chairs and
armchairs, and widened so that some suit a sitter of 1.40 m and some one of 2.10 m.
"""

from dataclasses import dataclass

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.blueprint import Blueprint
from bodyaware_studio.chairs.proportions import PROPORTIONS
from bodyaware_studio.chairs.style import STYLES, Style

_EASY_SHARE = 0.18


@dataclass(frozen=True)
class Family:
    """A choice that is listed twice is twice as likely."""

    name: str
    share: float
    base: tuple[str, ...]
    back: tuple[str, ...]
    arms: tuple[str, ...]
    foot_rail: tuple[str, ...] = ("none",)
    headrest: tuple[str, ...] = ("none",)


_ARMS, _SELDOM_A_RAIL = ("none",) * 5 + ("open",) * 3, ("none",) * 24 + ("bar",)
_FRAMES, _STICKS = ("apron", "braced"), ("legs", "stretchers", "stretchers")
FAMILIES = (
    Family("frame chair", 0.30, _FRAMES, ("pad", "slats", "slats", "ladder", "ladder"), _ARMS, _SELDOM_A_RAIL),
    Family("stick chair", 0.25, _STICKS, ("pad", "slats", "slats", "slats", "ladder"), _ARMS, _SELDOM_A_RAIL),
    Family("shell chair", 0.18, ("legs", "legs", "sled", "sled", "pedestal"), ("shell",), _ARMS),
    Family("tube chair", 0.13, ("sled", "cantilever", "cantilever"), ("pad", "pad", "pad", "ladder"), _ARMS),
    Family("high-backed chair", 0.06, (*_FRAMES, "stretchers"), ("slats", "pad"), ("open", "open", "solid"),
           headrest=("pad",)),
    Family("club chair", 0.02, ("apron",), ("pad", "slats"), ("solid",)),
    Family("shell armchair", 0.02, ("legs", "pedestal"), ("shell",), ("open", "solid"), headrest=("none", "pad")),
    Family("stool", 0.04, (*_STICKS, "braced", "sled"), ("none",), ("none",)),
)  # fmt: skip
ANY_STYLE = (Family("any", 1.0, *STYLES.values()),)


def _proportions(style: Style, random: np.random.Generator) -> dict[str, float]:
    """In millimetres, degrees and per cent."""
    size, stout, soft, splayed, tall, shaped, fine = random.normal(size=7)
    easy = random.normal(2.0, 0.55) if random.random() < _EASY_SHARE else random.normal(0, 0.5)
    easy *= 1.0 if style.backed else 0.4
    stick, shell, steel, pressed = style.stick, style.one_piece, style.tubular, not style.plank

    def own(spread: float) -> float:
        return random.normal(0, spread)

    hollow = (
        (26 + 7 * shaped + own(8), 10 + 3 * shaped + own(4.5))
        if pressed
        else (10 + 3 * shaped + own(3.5), 7 + 2 * shaped + own(3))
    )
    return {
        "seat_height": 452 + 27 * size - 27 * easy + own(15),
        "seat_depth": 415 + 23 * size + 35 * easy - 65 * (not style.backed) + own(17),
        "seat_width": 438 + 18 * size + 36 * easy + 42 * style.armed + own(22),
        "seat_slope": 2.3 * style.backed + 2.3 * easy + own(1.8),
        "seat_flare": (110 + 4 * splayed if style.plank else 106 + 2 * splayed) - 8 * (not style.backed),
        "seat_cup": hollow[0],
        "seat_dish": hollow[1],
        "seat_roll": (16 + 4 * shaped if pressed else 8 + 2 * shaped) + own(3 + 3 * pressed),
        "seat_corner": 18 + 6 * soft if style.framed and style.plank else 72 + 22 * soft,
        "back_angle": 100.5 + 6.5 * easy + own(3.2),
        "back_height": 750 + 25 * size + 35 * tall if style.headed else 425 + 18 * size + 32 * easy + 55 * tall,
        "back_flare": 92 + 4 * splayed if shell else 104 + 5 * splayed,
        "back_cup": (52 + 12 * shaped + own(12)) if shell else 30 + 7 * shaped + own(9),
        "back_lumbar": 11 + 3 * shaped + own(7),
        "lumbar_height": 200 + 10 * size + own(24),
        "back_corner": 100 + 26 * soft if shell else 34 + 14 * soft,
        "back_opening": 52 - 4 * easy - 14 * style.headed + 6 * fine,
        "rail_height": 70 + 6 * stout + 5 * tall - 9 * fine,
        "slat_count": (5.4 + fine + 0.5 * easy if stick else 3.9 + 1.3 * fine + 0.4 * easy)
        if style.slatted
        else 3.0 + 0.5 * tall + 0.4 * fine + 0.3 * easy + 0.6 * style.headed,
        "slat_share": 42 + 3 * stout - 5 * fine,
        "headrest_height": 140 + 14 * tall,
        "arm_height": 218 + 12 * size - 14 * easy + own(20),
        "arm_reach": 93 + 1.5 * easy - 3 * splayed,
        "arm_width": 53 + 4 * stout + 8 * easy,
        "leg_splay": (9 if stick else 7) + 2 * splayed + 0.8 * easy,
        "leg_rake": (16.5 if stick or shell else 11.5) + 1.8 * splayed + 3 * easy,
        "leg_taper": 67 + 5 * stout - 5 * splayed,
        "leg_roundness": 35 + 24 * soft,
        "stretcher_height": 42 + 4 * splayed,
        "foot_rail_drop": 415 + 27 * size,
        "edge_roundness": 56 + 22 * soft,
        "leg_size": {"sled": 23.5, "cantilever": 30, "pedestal": 29}[style.base] + stout
        if steel
        else 38 + 2.2 * stout + easy,
        "post_size": (32 + 1.5 * stout if stick else 44 + 3 * stout + 1.5 * easy) + 2 * style.headed,
        "apron_height": (56 if shell or style.stretchered else 66) + 4 * stout + 2 * easy,
        "apron_thickness": 23 + stout,
        "stretcher_size": 23 + 1.5 * stout,
        "foot_rail_size": (22 if steel else 32) + 1.5 * stout,
        "seat_thickness": 43 + 2 * stout if stick else 27 + 2 * stout,
        "shell_thickness": (15 if shell else 13.5) + 0.7 * stout,
        "back_thickness": (23 if stick else 20.5) + stout,
        "slat_thickness": 16.5 + 0.7 * stout - 0.5 * fine if stick else 11 + 0.6 * stout,
        "arm_thickness": 23 + 1.5 * stout,
        "arm_post_size": (20 if steel else 28) + 1.2 * stout,
    }


def sample_corpus(count: int, seed: int, families: tuple[Family, ...] = FAMILIES) -> tuple[list[Blueprint], Array]:
    """Blueprints, and the number of each one's family."""
    random, shares = np.random.default_rng(seed), np.array([family.share for family in families])
    numbers, plans = random.choice(len(families), count, p=shares / shares.sum()), []
    for number in numbers:
        choices = [getattr(families[number], slot) for slot in STYLES]
        style = Style(*(each[random.integers(len(each))] for each in choices))
        values = {name: value / PROPORTIONS[name].unit.scale for name, value in _proportions(style, random).items()}
        plans.append(Blueprint.of(style, values))
    return plans, numbers
