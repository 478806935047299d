"""What can be asked of the studio."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.body.pose import POSE_SIZE
from bodyaware_studio.comfort.uses import USES
from bodyaware_studio.errors import InputError
from bodyaware_studio.sitting.materials import Surface

GENERATORS = ("parts", "implicit", "points")
HIGHEST_FOOTREST_M = 0.5
SETTING_RANGES = {"footrest": (0.0, HIGHEST_FOOTREST_M), "table": (0.4, 1.3), "shoe": (0.0, 0.12)}
LARGEST_SEED = 2**31 - 1
Variant = Literal["unconditioned", "conditioned"]
VARIANTS: tuple[Variant, Variant] = ("unconditioned", "conditioned")


@dataclass(frozen=True)
class Design:
    """Which chair to generate. With a `pose`, it is fitted to that pose; otherwise to the body's comfort."""

    generator: str = "parts"
    seed: int = 0
    strength: float = 1.0  # 0 is the unconditioned chair
    pose: tuple[float, ...] | None = None

    def __post_init__(self) -> None:
        if self.generator not in GENERATORS:
            raise InputError(f"generator: '{self.generator}' is not one of {', '.join(GENERATORS)}.")
        if not 0 <= self.seed <= LARGEST_SEED:
            raise InputError(f"seed: {self.seed} is outside 0 to {LARGEST_SEED}.")
        if not 0 <= self.strength <= 1:
            raise InputError(f"strength: {self.strength:g} is outside 0 to 1.")

    @property
    def target(self) -> Array | None:
        return None if self.pose is None else np.array(self.pose)


@dataclass(frozen=True)
class Support:
    """The setting in which a chair is sat in. Lengths are in metres.

    `surface` covers the whole chair and adds no height; `cushion` lies on the seat and adds its own.
    With no `table`, the use's own stands there, if it has one. A `pose` replaces the use's postures.
    """

    surface: Surface = field(default_factory=Surface)
    footrest: float | Literal["auto"] = 0.0
    use: str = "everyday"
    table: float | None = None
    shoe: float = 0.025
    cushion: Surface = field(default_factory=Surface)
    pose: tuple[float, ...] | None = None

    def __post_init__(self) -> None:
        if self.use not in USES:
            raise InputError(f"use: '{self.use}' is not one of {', '.join(USES)}.")
        for name, (low, high) in SETTING_RANGES.items():
            value = getattr(self, name)
            if (name, value) not in (("footrest", "auto"), ("table", None)) and not low <= value <= high:
                raise InputError(f"{name}: {value * 1000:g} mm is outside {low * 1000:g} to {high * 1000:g} mm.")
        if self.pose is not None:
            if np.shape(self.pose) != (POSE_SIZE,) or not np.isfinite(self.pose).all():
                raise InputError(f"pose: it must be {POSE_SIZE} numbers.")
            object.__setattr__(self, "pose", tuple(map(float, self.pose)))  # `read_pose` gives an array

    @property
    def table_height(self) -> float | None:
        return self.table or USES[self.use].table


@dataclass(frozen=True)
class Locks:
    """Dimensions that refining must hold, in metres and degrees."""

    values: dict[str, float] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for name, value in self.values.items():
            if name not in LOCK_RANGES:
                raise InputError(f"lock: '{name}' is not one of {', '.join(LOCK_RANGES)}.")
            low, high = LOCK_RANGES[name]
            if not low <= value <= high:
                scale, unit = (1, "°") if name == "back_angle" else (1000, " mm")
                raise InputError(
                    f"lock: {name} of {value * scale:g}{unit} is outside {low * scale:g} to {high * scale:g}{unit}."
                )


LOCK_RANGES = {
    "seat_height": (0.2, 0.8),
    "seat_depth": (0.2, 0.8),
    "seat_width": (0.25, 1.0),
    "back_angle": (85.0, 140.0),
}
