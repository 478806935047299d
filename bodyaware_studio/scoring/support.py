"""The setting in which a chair is sat in: the use, the table, shoes, the footrest and padding."""

from copy import copy
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

from bodyaware_studio.body.pose import POSE_SIZE
from bodyaware_studio.errors import InputError
from bodyaware_studio.scoring.uses import USES
from bodyaware_studio.simulation.materials import ContactMaterial, Surface
from bodyaware_studio.simulation.scene import TABLE_THICKNESS_M

HIGHEST_FOOTREST_M = 0.5
SETTING_RANGES = {"footrest": (0.0, HIGHEST_FOOTREST_M), "table": (0.4, 1.3), "shoe": (0.0, 0.12)}
_THINNEST_TOP_M, _DEEPEST_APRON_M = 0.005, 0.3  # from a table's top down to its lowest edge
_HIGHEST_USUAL_TABLE_M = 0.76
_LOWEST_COUNTER_M = 0.85  # at a table this high, even the longest legs do not reach the floor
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
    under_table: float | None = None  # the height of the table's lowest edge; by default, it has no apron

    def __post_init__(self) -> None:
        if self.use not in USES:
            raise InputError(f"use: '{self.use}' is not one of {', '.join(USES)}.")
        if self.footrest is _NOT_GIVEN:
            object.__setattr__(self, "footrest", self.default_footrest)
        for name, (low, high) in SETTING_RANGES.items():
            value = getattr(self, name)
            if (name, value) not in (("footrest", "auto"), ("table", None)) and not low <= value <= high:
                raise InputError(f"{name}: {value * 1000:g} mm is outside {low * 1000:g} to {high * 1000:g} mm.")
        if self.under_table is not None:
            self._check_under_table(self.under_table)
        if self.pose is not None:
            if np.shape(self.pose) != (POSE_SIZE,) or not np.isfinite(self.pose).all():
                raise InputError(f"pose: it must be {POSE_SIZE} numbers.")
            object.__setattr__(self, "pose", tuple(map(float, self.pose)))  # `read_pose` gives an array

    def _check_under_table(self, edge: float) -> None:
        if (top := self.table_height) is None:
            raise InputError(f"under-table: the {self.use} use has no table. Give the table's height too.")
        low, high = self.under_table_range
        if not low <= round(edge, 6) <= high:
            raise InputError(
                f"under-table: {edge * 1000:g} mm is outside {low * 1000:g} to {high * 1000:g} mm. It is the "
                f"height above the floor of the lowest edge of the table, whose top is at {top * 1000:g} mm."
            )

    def at_model_size(self, size: float) -> "Support":
        """Return the setting enlarged as a child of this size is, so that it may exceed the ranges.

        To a small child, a dining table is as high as a bar, and calls for the same `lift` and foot rail.
        """
        if size == 1:
            return self
        lengths = {"shoe": self.shoe, "table": self.table_height, "under_table": self.table_underside}
        lengths |= {} if self.footrest == "auto" else {"footrest": self.footrest}
        enlarged = copy(self)
        vars(enlarged).update({name: length and length / size for name, length in lengths.items()})
        vars(enlarged).update(surface=self.surface.enlarged(1 / size), cushion=self.cushion.enlarged(1 / size))
        return enlarged

    @property
    def table_height(self) -> float | None:
        return self.table or USES[self.use].table

    @property
    def apron(self) -> float:
        """The depth from the table's top down to its lowest edge."""
        top, edge = self.table_height, self.under_table
        return TABLE_THICKNESS_M if top is None or edge is None else round(top - edge, 6)

    @property
    def table_underside(self) -> float | None:
        return self.table_height and round(self.table_height - self.apron, 6)

    @property
    def under_table_range(self) -> tuple[float, float]:
        top = self.table_height or 0.0
        return round(top - _DEEPEST_APRON_M, 6), round(top - _THINNEST_TOP_M, 6)

    @property
    def seat_material(self) -> ContactMaterial:
        """The material that is sat on: the covering, under the cushion if there is one."""
        return self.cushion.material.over(self.surface.material) if self.cushion.foam_mm else self.surface.material

    @property
    def wants_rail(self) -> bool:
        """Whether the use is at a counter or a bar, with no footrest of a given height."""
        return bool(USES[self.use].table) and (self.table or 0.0) >= _LOWEST_COUNTER_M and self.footrest in ("auto", 0)

    @property
    def default_style(self) -> dict[str, str]:
        """The parts that a fitted chair gets if its seed lacks them."""
        return USES[self.use].default_style | ({"foot_rail": "bar"} if self.wants_rail else {})

    @property
    def lift(self) -> float:
        """How far the table and the feet both stand above those of an ordinary table. The seat is raised as much."""
        above_usual = max((self.table or 0.0) - _HIGHEST_USUAL_TABLE_M, 0.0) if USES[self.use].table else 0.0
        return above_usual if self.footrest == "auto" or self.wants_rail else min(above_usual, self.footrest)

    @property
    def default_footrest(self) -> float | Literal["auto"]:
        """The default footrest: "auto" at a table, which fixes the seat's height, and otherwise none."""
        return "auto" if self.table_height else 0.0
