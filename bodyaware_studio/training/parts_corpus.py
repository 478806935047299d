"""The procedural corpus from which the `parts` generator learns.

A chair's proportions follow a few latent factors, as a maker's do: an easy chair is low, deep, wide and reclined
all at once, and a heavy one is heavy throughout. The main sizes and their links are set after 30 real chairs and
armchairs, and widened so that some suit a sitter of 1.40 m and some one of 2.10 m.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.blueprint import Blueprint
from bodyaware_studio.chairs.proportions import PROPORTIONS
from bodyaware_studio.chairs.style import EVERY_STYLE, STYLES, Style, styles_with

_EASY_SHARE = 0.18  # of the corpus are easy chairs


@dataclass(frozen=True)
class Family:
    """A kind of chair in the corpus. A choice that is listed twice is twice as likely."""

    name: str
    share: float
    base: tuple[str, ...]
    back: tuple[str, ...]
    arms: tuple[str, ...] = ("none",) * 5 + ("open",) * 3
    foot_rail: tuple[str, ...] = ("none",)
    headrest: tuple[str, ...] = ("none",)
    seat: tuple[str, ...] = ("solid",)
    tradition: tuple[str, ...] = ("none",)


_BRACED, _MOSTLY_WOVEN = ("braced",), ("woven",) * 7 + ("solid",)
# What a seed draws from: only what makers really build. Any other style can be asked for.
FAMILIES = (
    Family("Windsor", 0.25, ("stretchers",), ("bow", "slats"), tradition=("windsor",)),
    Family("Shaker", 0.2, _BRACED, ("ladder",), seat=("woven",), tradition=("shaker",)),
    Family("Arts and Crafts", 0.2, _BRACED, ("slats", "slats", "slats", "ladder"), seat=("solid", "solid", "woven"),
           tradition=("arts-and-crafts",)),
    Family("Danish", 0.25, _BRACED, ("crest", "crest", "slats"), ("none", "open"), seat=_MOSTLY_WOVEN,
           tradition=("danish",)),
    Family("shell chair", 0.07, ("sled", "sled", "pedestal"), ("shell",), ("none",)),
    Family("cantilever chair", 0.03, ("cantilever",), ("pad",)),
)  # fmt: skip
# Each tradition counts alike here, although the chairs without one have many more styles.
ANY_STYLE = tuple(
    Family("any", 1 / len(alike), *((choice,) for choice in style))
    for alike in (styles_with(EVERY_STYLE, {"tradition": name}) for name in STYLES["tradition"])
    for style in alike
)


class _Factors(NamedTuple):
    """The standard normal factors that a chair's proportions follow."""

    size: float
    heavy: float
    soft: float
    splayed: float
    tall: float
    shaped: float
    fine: float
    easy: float


def _of_tradition(style: Style, factors: _Factors, random: np.random.Generator) -> dict[str, float]:
    """Draw the proportions in which a tradition differs from a plain chair, as `_proportions` does."""
    size, heavy, soft, splayed, tall, shaped, fine, easy = factors
    armed, grown = style.armed, 18 * size + 25 * easy
    if style.windsor:
        return {
            "seat_flare": 106 + 3 * splayed, "seat_waist": 3 - 4.5 * soft, "seat_corner": 85 + 18 * soft,
            "back_height": grown + (545 + 35 * tall if style.hooped else 580 + 50 * armed + 55 * tall),
            "back_flare": 124 + 5 * splayed - 8 * armed, "back_cup": 52 + 6 * shaped + random.normal(0, 8),
            "rail_height": 66 + 4 * heavy + 5 * tall, "rail_arch": 22 + 10 * soft, "rail_overhang": 55 + 9 * splayed,
            "bow_shoulder": 57 + 4 * fine, "slat_count": 7.3 + 0.9 * fine + 0.9 * armed + 0.3 * easy,
            "arm_reach": 86 + 1.5 * easy - 3 * splayed, "arm_width": 64 + 4 * heavy + 4 * easy,
            "leg_splay": 12.5 + 1.5 * splayed, "leg_rake": 22 + 1.5 * splayed + 2.5 * easy,
            "leg_taper": 52 + 3 * heavy, "turning": 2.35 + 0.8 * shaped, "stretcher_height": 38 + 3 * splayed,
            "leg_size": 45 + 2 * heavy, "post_size": (26 if style.hooped else 34) + heavy, "stretcher_size": 34 + 2 * heavy,
            "seat_thickness": 45 + heavy, "back_thickness": 20 + 0.6 * heavy, "slat_thickness": 18.5 + 0.5 * heavy,
            "arm_post_size": 42 + 1.5 * heavy,
        }  # fmt: skip
    if style.shaker:
        return {
            "seat_flare": 119 + 3 * splayed, "back_height": grown + 560 + 40 * armed + 65 * tall + 180 * style.headed,
            "back_cup": 32 + 4 * shaped + random.normal(0, 6), "rail_height": 76 + 3 * heavy - 6 * fine,
            "rail_arch": 33 + 6 * soft, "post_rise": 22 + 6 * fine, "slat_count": 3.3 + 0.5 * tall + 0.3 * armed,
            "arm_width": 52 + 3 * heavy, "leg_rake": 10 + 1.2 * splayed + 3 * easy, "leg_taper": 74 + 6 * heavy,
            "turning": 2.1 + 0.8 * shaped, "leg_size": 39 + 2 * armed + heavy, "apron_height": 34 + 2 * armed + heavy,
            "stretcher_size": 22 + heavy, "back_thickness": 9 + 0.4 * heavy, "seat_thickness": 26 + heavy,
        }  # fmt: skip
    if style.arts_and_crafts:
        return {
            "seat_flare": 109 + 3 * splayed, "back_height": grown + 520 + 55 * tall + 220 * style.headed,
            "back_cup": 22 + 4 * shaped + random.normal(0, 7), "rail_height": 92 + 6 * heavy + 5 * tall - 8 * fine,
            "rail_arch": 8 + 12 * soft, "post_rise": 24 + 9 * shaped, "slat_share": 54 + 3 * heavy - 4 * fine,
            "slat_count": 3.6 + 1.1 * fine if style.slatted else 3 + 0.3 * tall, "arm_width": 86 + 5 * heavy + 3 * easy,
            "leg_rake": 10 + 1.2 * splayed + 3 * easy, "leg_taper": 98 - 4 * splayed, "edge_roundness": 22 + 5 * soft,
            "leg_size": 42 + 2 * heavy, "post_size": 43 + 2 * heavy, "apron_height": (42 if style.woven else 62) + 4 * heavy,
            "apron_thickness": (27 if style.woven else 22) + heavy, "stretcher_size": 24 + 2 * heavy, "seat_thickness": 35 + heavy,
        }  # fmt: skip
    return {
        "seat_flare": 115 + 4 * splayed, "back_height": 0.6 * grown + 345 + 45 * style.slatted + 22 * tall,
        "back_cup": 66 + 6 * shaped + random.normal(0, 9), "rail_arch": 20 + 11 * soft, "rail_overhang": 48 + 12 * splayed,
        "rail_height": (88 if style.slatted else 118) + 4 * heavy - 12 * fine, "slat_count": 2.6 + 1.5 * fine,
        "slat_share": 26 + 3 * heavy, "arm_width": 50 + 3 * heavy + 2 * easy, "leg_splay": 3.5 + 1.5 * splayed,
        "leg_rake": 13 + 1.2 * splayed + 2 * easy, "leg_taper": 60 + 3 * heavy, "leg_size": 40 + armed + heavy,
        "apron_height": (43 if style.stretchered else 62) + 2 * heavy, "apron_thickness": 26 + heavy,
        "stretcher_size": 22 + heavy, "back_thickness": 28 + heavy, "seat_thickness": 26 + heavy,
    }  # fmt: skip


def _proportions(style: Style, random: np.random.Generator) -> dict[str, float]:
    """Draw one chair's proportions, in millimetres, degrees and per cent."""
    size, heavy, soft, splayed, tall, shaped, fine = random.normal(size=7)
    easy = random.normal(2.0, 0.55) if random.random() < _EASY_SHARE else random.normal(0, 0.5)
    easy *= 1.0 if style.backed else 0.4
    stick, shell, steel, pressed = style.stick, style.one_piece, style.tubular, not style.plank

    def noise(spread: float) -> float:
        return random.normal(0, spread)

    def contour(median: float) -> float:
        """Draw the depth of a curve. Most are modest, and a few are as deep as a chair that is made to measure."""
        return median * np.exp(0.25 * shaped + noise(0.38))

    plain = {
        "seat_height": 452 + 27 * size - 27 * easy + noise(15),
        "seat_depth": 415 + 23 * size + 35 * easy - (0 if style.backed else 65) + noise(17),
        "seat_width": 438 + 18 * size + 36 * easy + (42 if style.armed else 0) + noise(22),
        "seat_slope": (2.3 if style.backed else 0) + 2.3 * easy + noise(1.8),
        "seat_flare": (110 + 4 * splayed if style.plank else 106 + 2 * splayed) - (0 if style.backed else 8),
        "seat_cup": 26 + 7 * shaped + noise(8) if pressed else contour(10),
        "seat_dish": contour(10 if pressed else 7),
        "dish_position": 118 + 6 * size + 8 * easy + noise(20),
        "seat_roll": 16 + 4 * shaped + noise(6) if pressed else contour(8),
        "seat_corner": 18 + 6 * soft if style.framed and style.plank else 72 + 22 * soft,
        "back_angle": 100.5 + 6.5 * easy + noise(3.2),
        "back_height": 750 + 25 * size + 35 * tall if style.headed else 425 + 18 * size + 32 * easy + 55 * tall,
        "back_flare": 92 + 4 * splayed if shell else 104 + 5 * splayed,
        "back_cup": (52 + 12 * shaped + noise(12)) if shell else 32 + 7 * shaped + noise(11),
        "back_lumbar": contour(11),
        "lumbar_height": 200 + 10 * size + noise(24),
        "back_corner": 100 + 26 * soft if shell else 34 + 14 * soft,
        "back_opening": 46 - 4 * easy - (12 if style.headed else 0) + 9 * fine,
        "rail_height": 70 + 6 * heavy + 5 * tall - 9 * fine,
        "slat_count": (5.4 + fine + 0.5 * easy if stick else 3.9 + 1.3 * fine + 0.4 * easy)
        if style.slatted
        else 3.0 + 0.5 * tall + 0.4 * fine + 0.3 * easy + (0.6 if style.headed else 0),
        "slat_share": 42 + 3 * heavy - 5 * fine,
        "headrest_height": 140 + 14 * tall,
        "arm_height": 218 + 12 * size - 14 * easy + noise(20),
        "arm_reach": 93 + 1.5 * easy - 3 * splayed,
        "arm_width": 53 + 4 * heavy + 8 * easy,
        "leg_splay": (9 if stick else 7) + 2 * splayed + 0.8 * easy,
        "leg_rake": (16.5 if stick or shell else 11.5) + 1.8 * splayed + 3 * easy,
        "leg_taper": 67 + 5 * heavy - 5 * splayed,
        "leg_roundness": 35 + 24 * soft,
        "stretcher_height": 42 + 4 * splayed,
        "foot_rail_drop": 415 + 27 * size,
        "edge_roundness": 56 + 22 * soft,
        "leg_size": {"sled": 23.5, "cantilever": 30, "pedestal": 29}[style.base] + heavy
        if steel
        else 38 + 2.2 * heavy + easy,
        "post_size": (32 + 1.5 * heavy if stick else 44 + 3 * heavy + 1.5 * easy) + (2 if style.headed else 0),
        "apron_height": (56 if shell or style.stretchered else 66) + 4 * heavy + 2 * easy,
        "apron_thickness": 23 + heavy,
        "stretcher_size": 23 + 1.5 * heavy,
        "foot_rail_size": (22 if steel else 32) + 1.5 * heavy,
        "seat_thickness": 43 + 2 * heavy if stick else 27 + 2 * heavy,
        "shell_thickness": (15 if shell else 13.5) + 0.7 * heavy,
        "back_thickness": (23 if stick else 20.5) + heavy,
        "slat_thickness": 16.5 + 0.7 * heavy - 0.5 * fine if stick else 11 + 0.6 * heavy,
        "arm_thickness": 23 + 1.5 * heavy,
        "arm_post_size": (20 if steel else 28) + 1.2 * heavy,
    }
    if not style.traditional:
        return plain
    factors = _Factors(size, heavy, soft, splayed, tall, shaped, fine, easy)
    return plain | {"back_lumbar": contour(7)} | _of_tradition(style, factors, random)


def sample_corpus(count: int, seed: int, families: tuple[Family, ...] = FAMILIES) -> tuple[list[Blueprint], Array]:
    """Return random blueprints, and the index of each one's family."""
    random, shares = np.random.default_rng(seed), np.array([family.share for family in families])
    numbers, blueprints = random.choice(len(families), count, p=shares / shares.sum()), []
    for number in numbers:
        choices = [getattr(families[number], slot) for slot in STYLES]
        style = Style(*(each[random.integers(len(each))] for each in choices))
        values = {name: value / PROPORTIONS[name].unit.scale for name, value in _proportions(style, random).items()}
        values |= {name: round(values[name]) for name in ("slat_count", "turning") if name in values}
        blueprints.append(Blueprint.of(style, values))
    return blueprints, numbers
