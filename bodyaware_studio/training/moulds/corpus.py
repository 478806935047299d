"""Families of moulded chairs at real size. They are thick, since thin parts vanish on the generators' grids."""

from dataclasses import dataclass

import numpy as np
import torch

from bodyaware_studio.generators.moulded import SLOTS
from bodyaware_studio.training.moulds.blueprint import MOULD_PROPORTIONS, PROPORTION_RANGES, Moulds

Spread = tuple[float, float]  # a mean and a standard deviation

_ANY_CHAIR: dict[str, Spread] = {
    "seat_height": (0.445, 0.028), "seat_depth": (0.445, 0.03), "seat_width": (0.455, 0.035),
    "seat_slope": (3.0, 2.5), "seat_flare": (1.08, 0.05), "seat_cup": (0.012, 0.01), "seat_dish": (0.007, 0.007),
    "seat_roll": (0.01, 0.008), "seat_thickness": (0.032, 0.009), "seat_corner": (0.04, 0.025),
    "back_recline": (12.0, 4.5), "back_height": (0.45, 0.08), "back_flare": (0.98, 0.07), "back_cup": (0.035, 0.018),
    "back_lumbar": (0.012, 0.009), "lumbar_height": (0.2, 0.03), "back_thickness": (0.022, 0.006),
    "back_corner": (0.05, 0.03), "back_opening": (0.45, 0.09), "rail_height": (0.072, 0.016),
    "slat_count": (2.9, 0.8), "slat_share": (0.45, 0.1), "arm_height": (0.22, 0.028), "arm_reach": (0.8, 0.06),
    "arm_width": (0.052, 0.01), "leg_size": (0.038, 0.006), "leg_taper": (0.72, 0.14), "leg_splay": (0.03, 0.025),
    "leg_roundness": (0.6, 0.4), "stretcher_height": (0.58, 0.06), "edge_roundness": (0.55, 0.28),
}  # fmt: skip
# How each length follows the size of the sitter that the chair was drawn for.
_FOLLOWS_SIZE = {
    "seat_height": 1.0,
    "seat_depth": 0.9,
    "seat_width": 0.7,
    "back_height": 0.8,
    "arm_height": 0.7,
    "lumbar_height": 0.7,
}
_SIZE_SPREAD = 0.065
_ROOM_FOR_ARMS_M = 0.085


@dataclass(frozen=True)
class MouldedFamily:
    """A kind of chair in the corpus. A choice that is listed twice is twice as likely."""

    name: str
    share: float
    base: tuple[str, ...]
    back: tuple[str, ...]
    arms: tuple[str, ...]
    proportions: dict[str, Spread]


_SHELL: dict[str, Spread] = {
    "seat_cup": (0.03, 0.012), "seat_dish": (0.012, 0.008), "seat_roll": (0.02, 0.008),
    "seat_thickness": (0.022, 0.003), "seat_corner": (0.085, 0.025), "back_cup": (0.065, 0.02),
    "back_corner": (0.11, 0.03), "back_flare": (0.88, 0.08), "back_height": (0.42, 0.07), "leg_size": (0.031, 0.005),
    "leg_splay": (0.06, 0.018), "leg_roundness": (1.0, 0.1), "edge_roundness": (0.9, 0.15),
}  # fmt: skip
_LOUNGE: dict[str, Spread] = {
    "seat_height": (0.395, 0.028), "seat_depth": (0.52, 0.035), "seat_width": (0.53, 0.04), "seat_slope": (8.0, 3.0),
    "seat_flare": (1.03, 0.035), "seat_thickness": (0.075, 0.018), "back_recline": (22.0, 5.0),
    "back_height": (0.6, 0.11), "back_thickness": (0.06, 0.015), "back_opening": (0.3, 0.05),
    "arm_height": (0.2, 0.025), "arm_width": (0.072, 0.014), "leg_size": (0.046, 0.008), "leg_taper": (0.62, 0.1),
    "edge_roundness": (0.8, 0.18),
}  # fmt: skip
_STOOL: dict[str, Spread] = {
    "seat_depth": (0.36, 0.03), "seat_width": (0.41, 0.04), "seat_slope": (0.0, 1.5), "seat_flare": (1.0, 0.02),
    "seat_cup": (0.02, 0.016), "seat_corner": (0.09, 0.055), "seat_thickness": (0.04, 0.012),
    "leg_splay": (0.055, 0.02),
}  # fmt: skip
_MOULDED: dict[str, Spread] = {
    "seat_thickness": (0.046, 0.007), "back_thickness": (0.04, 0.005), "leg_size": (0.05, 0.005),
    "leg_taper": (0.72, 0.07), "leg_roundness": (0.9, 0.15), "edge_roundness": (0.9, 0.12),
    "arm_width": (0.06, 0.008),
}  # fmt: skip
MOULDED_FAMILIES = (
    MouldedFamily(
        "side chair", 0.25, ("legs", "legs", "sled", "cantilever"), ("pad",), ("none", "none", "open"), _MOULDED
    ),
    MouldedFamily(
        "shell chair",
        0.42,
        ("legs", "legs", "sled", "pedestal"),
        ("shell",),
        ("none", "none", "open", "solid"),
        _SHELL | _MOULDED,
    ),
    MouldedFamily(
        "lounge chair",
        0.26,
        ("legs", "sled", "pedestal"),
        ("shell",),
        ("none", "open", "solid"),
        _MOULDED | _LOUNGE | {"leg_size": (0.056, 0.005)},
    ),
    MouldedFamily("stool", 0.07, ("legs", "sled"), ("none",), ("none",), _STOOL | _MOULDED),
)


def sample_moulds(count: int, seed: int) -> Moulds:
    random = np.random.default_rng(seed)
    shares = np.array([family.share for family in MOULDED_FAMILIES])
    numbers = random.choice(len(shares), count, p=shares / shares.sum())
    styles, values = np.zeros((count, len(SLOTS)), int), np.zeros((count, len(MOULD_PROPORTIONS)))
    for number, family in enumerate(MOULDED_FAMILIES):
        rows = np.flatnonzero(numbers == number)
        for slot, (name, choices) in enumerate(SLOTS.items()):
            styles[rows, slot] = random.choice([choices.index(choice) for choice in getattr(family, name)], len(rows))
        means, spreads = np.array([(_ANY_CHAIR | family.proportions)[name] for name in MOULD_PROPORTIONS]).T
        values[rows] = random.normal(means, spreads, (len(rows), len(MOULD_PROPORTIONS)))
    values[:, list(MOULD_PROPORTIONS).index("seat_width")] += _ROOM_FOR_ARMS_M * (
        styles[:, list(SLOTS).index("arms")] > 0
    )
    values *= 1 + random.normal(0, _SIZE_SPREAD, (count, 1)) * [
        _FOLLOWS_SIZE.get(name, 0.0) for name in MOULD_PROPORTIONS
    ]
    return Moulds(torch.tensor(styles), torch.tensor(values).float().clamp(*PROPORTION_RANGES))
