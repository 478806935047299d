"""What can be asked of the studio."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.body.pose import POSE_SIZE
from bodyaware_studio.chairs.locks import Locks
from bodyaware_studio.chairs.materials import USUAL_WOOD, WOODS
from bodyaware_studio.chairs.proportions import MEASURED
from bodyaware_studio.chairs.style import MOULDED_STYLES, STYLES, styles_with
from bodyaware_studio.errors import InputError
from bodyaware_studio.generators.registry import AIMS, GENERATORS
from bodyaware_studio.scoring.uses import USES
from bodyaware_studio.simulation.materials import Surface

HIGHEST_FOOTREST_M = 0.5
SETTING_RANGES = {"footrest": (0.0, HIGHEST_FOOTREST_M), "table": (0.4, 1.3), "shoe": (0.0, 0.12)}
LARGEST_SEED = 2**31 - 1
USUAL_SIDES = ("unconditioned", "conditioned")
# The chairs that follow from a design, with their titles.
VARIANTS = {"unconditioned": "Unconditioned", "average": "Made for the average person", "conditioned": "Conditioned"}


@dataclass(frozen=True)
class Design:
    """Which chair to generate. With a `pose`, it is fitted to that pose; otherwise to a body in its use.

    `style`, `locks` and `wood` overrule the generator. `blend` goes that share of the way to the seed `blend_with`.
    With the `aim` "paper", it is fitted to the body by the chair paper's comfort loss. A `points` chair can
    take its back from another seed.
    """

    generator: str = "parts"
    seed: int = 0
    strength: float = 1.0  # 0 is the unconditioned chair
    pose: tuple[float, ...] | None = None
    style: dict[str, str] = field(default_factory=dict, hash=False)
    locks: Locks = field(default_factory=Locks)
    wood: str = USUAL_WOOD
    blend_with: int = 0
    blend: float = 0.0
    aim: str = "use"
    back_from: int | None = None

    def __post_init__(self) -> None:
        if self.generator not in GENERATORS:
            raise InputError(f"generator: '{self.generator}' is not one of {', '.join(GENERATORS)}.")
        for name, seed in (("seed", self.seed), ("blend", self.blend_with), ("back from", self.back_from or 0)):
            if not 0 <= seed <= LARGEST_SEED:
                raise InputError(f"{name}: {seed} is outside 0 to {LARGEST_SEED}.")
        for name, share in (("strength", self.strength), ("blend", self.blend)):
            if not 0 <= share <= 1:
                raise InputError(f"{name}: {share:g} is outside 0 to 1.")
        if self.aim not in AIMS:
            raise InputError(f"target: '{self.aim}' is not one of {', '.join(AIMS)}.")
        if self.aim == "paper" and self.pose is not None:
            raise InputError("target: a chair is fitted to a pose or to the paper's comfort loss, and not to both.")
        if self.back_from is not None and self.generator != "points":
            raise InputError("back from: only the points generator has a local code for the back.")
        if self.wood not in WOODS:
            raise InputError(f"wood: '{self.wood}' is not one of {', '.join(WOODS)}.")
        for slot, choice in self.style.items():
            if slot not in STYLES:
                raise InputError(f"style: '{slot}' is not one of {', '.join(STYLES)}.")
            if choice not in STYLES[slot]:
                raise InputError(f"style: {slot} '{choice}' is not one of {', '.join(STYLES[slot])}.")
        if self.style.get("back") == "none" and self.style.get("headrest", "none") != "none":
            raise InputError("style: a headrest needs a back.")
        if self.generator != "parts":
            self._check_moulded()

    def _check_moulded(self) -> None:
        if not styles_with(MOULDED_STYLES, self.style):
            chosen = " and ".join(f"{slot}={choice}" for slot, choice in self.style.items())
            raise InputError(f"style: the {self.generator} generator has learned no chair with {chosen}. Use parts.")
        if others := [name for name in self.locks.values if name not in MEASURED]:
            raise InputError(
                f"lock: only the parts generator can hold {others[0]}. The others hold {', '.join(MEASURED)}."
            )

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
