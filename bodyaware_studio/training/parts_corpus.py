"""The procedural corpus from which the `parts` generator learns.

A chair's proportions follow a few latent factors, as a maker's do: an easy chair is low, deep, wide and reclined
all at once, and a heavy one is heavy throughout. The main sizes and their links are set after 30 real chairs and
armchairs, and widened so that some suit a sitter of 1.40 m and some one of 2.10 m.
"""

from dataclasses import dataclass

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.blueprint import Blueprint
from bodyaware_studio.chairs.proportions import PROPORTIONS
from bodyaware_studio.chairs.style import BARE_SLOTS, BARE_STYLES, Style, styles_with
from bodyaware_studio.training.corpus_traditions import BY_TRADITION, Factors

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


_BRACED = ("braced",)
# What seeds draw from. They keep to the traditions, unless they are asked for a part that no tradition has.
FAMILIES = (
    Family("Windsor", 0.25, ("stretchers",), ("bow", "slats"), tradition=("windsor",)),
    Family("Shaker", 0.2, _BRACED, ("ladder",), seat=("woven",), tradition=("shaker",)),
    Family("Arts and Crafts", 0.2, _BRACED, ("slats", "slats", "slats", "ladder"), seat=("solid", "solid", "woven"),
           tradition=("arts-and-crafts",)),
    Family("Danish", 0.25, _BRACED, ("crest", "crest", "slats"), ("none", "open"), seat=("woven",),
           tradition=("danish",)),
    Family("shell chair", 0.07, ("sled", "sled", "pedestal"), ("shell",), ("none",)),
    Family("cantilever chair", 0.03, ("cantilever",), ("pad",)),
)  # fmt: skip
# Each tradition counts alike here, although the chairs without one have many more styles.
ANY_STYLE = tuple(
    Family("any", 1 / len(alike), *((getattr(style, slot),) for slot in BARE_SLOTS))
    for alike in (styles_with(BARE_STYLES, {"tradition": name}) for name in BARE_SLOTS["tradition"])
    for style in alike
)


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
    own, cup = BY_TRADITION[style.tradition]
    curves = {"back_cup": cup + 5 * shaped + noise(9), "back_lumbar": contour(7)}
    return plain | curves | own(style, Factors(size, heavy, soft, splayed, tall, shaped, fine, easy))


def sample_corpus(count: int, seed: int, families: tuple[Family, ...] = FAMILIES) -> tuple[list[Blueprint], Array]:
    """Return random blueprints, and the index of each one's family."""
    random, shares = np.random.default_rng(seed), np.array([family.share for family in families])
    numbers, blueprints = random.choice(len(families), count, p=shares / shares.sum()), []
    for number in numbers:
        choices = [getattr(families[number], slot) for slot in BARE_SLOTS]
        style = Style(*(each[random.integers(len(each))] for each in choices))
        values = {name: value / PROPORTIONS[name].unit.scale for name, value in _proportions(style, random).items()}
        values |= {name: round(values[name]) for name in ("slat_count", "turning") if name in values}
        blueprints.append(Blueprint.of(style, values))
    return blueprints, numbers
