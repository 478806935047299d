"""The setting in which a chair is sat in: the use, the table, shoes, the footrest and padding."""

from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

from bodyaware_studio.body.pose import POSE_SIZE
from bodyaware_studio.errors import InputError
from bodyaware_studio.scoring.uses import USES
from bodyaware_studio.simulation.materials import Surface

HIGHEST_FOOTREST_M = 0.5
SETTING_RANGES = {"footrest": (0.0, HIGHEST_FOOTREST_M), "table": (0.4, 1.3), "shoe": (0.0, 0.12)}
_NOT_GIVEN: Any = None


@dataclass(frozen=True)
class Support:
    """Everything besides the chair that a sit depends on. Lengths are in metres."""

    surface: Surface = field(default_factory=Surface)  # covers the whole chair, and adds no height
    footrest: float | Literal["auto"] = _NOT_GIVEN  # by default, the `default_footrest`
    use: str = "everyday"
    table: float | None = None  # by default, the use's own, if it has one
    shoe: float = 0.025
    cushion: Surface = field(default_factory=Surface)  # lies on the seat, and adds its height
    pose: tuple[float, ...] | None = None  # replaces the use's postures

    def __post_init__(self) -> None:
        if self.use not in USES:
            raise InputError(f"use: '{self.use}' is not one of {', '.join(USES)}.")
        if self.footrest is _NOT_GIVEN:
            object.__setattr__(self, "footrest", self.default_footrest)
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

    @property
    def default_footrest(self) -> float | Literal["auto"]:
        """The default footrest: "auto" at a table, which fixes the seat's height, and otherwise none."""
        return "auto" if self.table_height else 0.0
