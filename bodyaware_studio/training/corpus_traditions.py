"""The proportions of each tradition in the corpus, in millimetres, degrees and per cent. They are our judgement."""

from typing import NamedTuple

from bodyaware_studio.chairs.style import Style


class Factors(NamedTuple):
    """The standard normal factors that a chair's proportions follow."""

    size: float
    heavy: float
    soft: float
    splayed: float
    tall: float
    shaped: float
    fine: float
    easy: float


def _windsor(style: Style, factors: Factors) -> dict[str, float]:
    size, heavy, soft, splayed, tall, shaped, fine, easy = factors
    height = 530 + 30 * tall if style.hooped else 540 + 50 * style.armed + 50 * tall
    return {
        "seat_flare": 106 + 3 * splayed,
        "seat_waist": 3 - 4.5 * soft,
        "seat_corner": 85 + 18 * soft,
        "back_height": height + 18 * size + 25 * easy,
        "back_flare": 124 + 5 * splayed - 8 * style.armed,
        "rail_height": 66 + 4 * heavy + 5 * tall,
        "rail_arch": 22 + 10 * soft,
        "rail_overhang": 55 + 9 * splayed,
        "bow_shoulder": 57 + 4 * fine,
        "slat_count": 7.4 + 0.6 * fine + 2.3 * style.armed + 0.7 * easy + 0.3 * size,
        "arm_reach": 86 + 1.5 * easy - 3 * splayed,
        "arm_width": 64 + 4 * heavy + 4 * easy,
        "leg_splay": 12.5 + 1.5 * splayed,
        "leg_rake": 20 + 1.5 * splayed + 2 * easy,
        "leg_taper": 52 + 3 * heavy,
        "turning": 2.45 + 0.8 * shaped,
        "stretcher_height": 38 + 3 * splayed,
        "leg_size": 46 + 2 * heavy,
        "post_size": (28 if style.hooped else 37) + heavy,
        "stretcher_size": 34 + 2 * heavy,
        "seat_thickness": 46 + 0.5 * heavy,
        "back_thickness": 22.5 + 0.6 * heavy,
        "slat_thickness": 20.5 + 0.5 * heavy,
        "arm_post_size": 42 + 1.5 * heavy,
    }


def _shaker(style: Style, factors: Factors) -> dict[str, float]:
    size, heavy, soft, splayed, tall, shaped, fine, easy = factors
    return {
        "seat_flare": 119 + 3 * splayed,
        "back_height": 550 + 40 * style.armed + 180 * style.headed + 65 * tall + 18 * size + 25 * easy,
        "rail_height": 76 + 3 * heavy - 6 * fine,
        "rail_arch": 33 + 6 * soft,
        "post_rise": 22 + 6 * fine,
        "slat_count": 3.3 + 0.5 * tall + 0.3 * style.armed,
        "arm_width": 52 + 3 * heavy,
        "leg_rake": 10 + 1.2 * splayed + 3 * easy,
        "leg_taper": 74 + 6 * heavy,
        "turning": 2.1 + 0.8 * shaped,
        "leg_size": 39 + 2 * style.armed + heavy,
        "apron_height": 34 + 2 * style.armed + heavy,
        "stretcher_size": 22 + heavy,
        "seat_thickness": 28 + heavy,
        "back_thickness": 9 + 0.4 * heavy,
    }


def _arts_and_crafts(style: Style, factors: Factors) -> dict[str, float]:
    size, heavy, soft, splayed, tall, shaped, fine, easy = factors
    return {
        "seat_flare": 109 + 3 * splayed,
        "back_height": 520 + 220 * style.headed + 55 * tall + 18 * size + 25 * easy,
        "rail_height": 92 + 6 * heavy + 5 * tall - 8 * fine,
        "rail_arch": 8 + 12 * soft,
        "post_rise": 24 + 9 * shaped,
        "slat_count": 3.6 + 1.1 * fine if style.slatted else 3 + 0.3 * tall,
        "slat_share": 54 + 3 * heavy - 4 * fine,
        "arm_width": 86 + 5 * heavy + 3 * easy,
        "leg_rake": 10 + 1.2 * splayed + 3 * easy,
        "leg_taper": 98 - 4 * splayed,
        "edge_roundness": 22 + 5 * soft,
        "leg_size": 42 + 2 * heavy,
        "post_size": 43 + 2 * heavy,
        "apron_height": (44 if style.woven else 52) + (0 if style.stretchered else 18) + 4 * heavy,
        "apron_thickness": (27 if style.woven else 22) + heavy,
        "stretcher_size": 24 + 2 * heavy,
        "seat_thickness": 34 + heavy,
    }


def _danish(style: Style, factors: Factors) -> dict[str, float]:
    size, heavy, soft, splayed, tall, _, fine, easy = factors
    return {
        "seat_flare": 115 + 4 * splayed,
        "back_height": 345 + 45 * style.slatted + 22 * tall + 11 * size + 15 * easy,
        "rail_height": (86 if style.slatted else 126) + 4 * heavy - 9 * fine,
        "rail_arch": 20 + 11 * soft,
        "slat_count": 2.6 + 1.5 * fine,
        "slat_share": 26 + 3 * heavy,
        "arm_width": 50 + 3 * heavy + 2 * easy,
        "leg_splay": 3.5 + 1.5 * splayed,
        "leg_rake": 13 + 1.2 * splayed + 2 * easy,
        "leg_taper": 60 + 3 * heavy,
        "leg_size": 40 + style.armed + heavy,
        "apron_height": (43 if style.stretchered else 62) + 2 * heavy,
        "apron_thickness": 26 + heavy,
        "stretcher_size": 22 + heavy,
        "seat_thickness": 28 + heavy,
        "back_thickness": 28 + heavy,
    }


# For each tradition: the proportions in which it differs from a plain chair, and the usual cup of its back.
BY_TRADITION = {
    "windsor": (_windsor, 52),
    "shaker": (_shaker, 34),
    "arts-and-crafts": (_arts_and_crafts, 25),
    "danish": (_danish, 66),
}
