"""Says which chair to generate: the generator, the seed and the user's edits."""

from collections.abc import Callable
from dataclasses import dataclass, field, fields, replace
from typing import Any

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.fabrics import DEFAULT_FABRIC, FABRICS
from bodyaware_studio.chairs.locks import Locks
from bodyaware_studio.chairs.materials import DEFAULT_WOOD, WOODS
from bodyaware_studio.chairs.style import STYLES, styles_with
from bodyaware_studio.chairs.style_choices import why_impossible
from bodyaware_studio.design.easy_chairs import padded_style
from bodyaware_studio.errors import InputError
from bodyaware_studio.generators.registry import AIMS, DEFAULT_GENERATOR, GENERATORS, GeneratorSpec
from bodyaware_studio.scoring.support import Support
from bodyaware_studio.scoring.uses import USES

LARGEST_SEED = 2**31 - 1


@dataclass(frozen=True)
class DesignChoices:
    """The fields of a `Design`, before they are checked against what the generator supports.

    The window keeps these, so that a choice is not lost on switching to a generator that cannot use it.
    """

    generator: str = DEFAULT_GENERATOR
    seed: int = 0
    strength: float = 1.0  # the conditioning strength; 0 gives the unconditioned chair
    pose: tuple[float, ...] | None = None  # if given, the chair is conditioned on this pose
    style: dict[str, str] = field(default_factory=dict, hash=False)
    locks: Locks = field(default_factory=Locks)
    wood: str = DEFAULT_WOOD
    blend_with: int = 0  # another seed
    blend: float = 0.0  # the share of the way towards that seed
    aim: str = AIMS[0]  # `--target` on the command line
    back_from: int | None = None  # the seed whose back the chair takes
    fabric: str = DEFAULT_FABRIC  # the cover of any cushions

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
        if self.wood not in WOODS:
            raise InputError(f"wood: '{self.wood}' is not one of {', '.join(WOODS)}.")
        if self.fabric not in FABRICS:
            raise InputError(f"fabric: '{self.fabric}' is not one of {', '.join(FABRICS)}.")
        for slot, choice in self.style.items():
            if slot not in STYLES:
                raise InputError(f"style: '{slot}' is not one of {', '.join(STYLES)}.")
            if choice not in STYLES[slot]:
                raise InputError(f"style: {slot} '{choice}' is not one of {', '.join(STYLES[slot])}.")
        if self.style.get("back") == "none" and self.style.get("headrest", "none") != "none":
            raise InputError("style: a headrest needs a back.")

    @property
    def generator_spec(self) -> GeneratorSpec:
        return GENERATORS[self.generator]

    def as_dict(self) -> dict[str, Any]:
        return {each.name: getattr(self, each.name) for each in fields(self)}

    def supported(self) -> "Design":
        """Return the design without the choices that its generator cannot honour. A pose overrides the aim."""
        spec = self.generator_spec
        style: dict[str, str] = {}
        for slot, choice in self.style.items():
            if styles_with(spec.styles, style | {slot: choice}):
                style[slot] = choice
        honoured: dict[str, Any] = {
            "style": style,
            "locks": Locks({name: value for name, value in self.locks.values.items() if name in spec.proportions}),
            "aim": self.aim if self.pose is None else AIMS[0],
            "back_from": self.back_from if spec.has_local_codes else None,
        }
        return Design(**self.as_dict() | honoured)


@dataclass(frozen=True)
class Design(DesignChoices):
    """Which chair to generate. `style`, `locks` and `wood` override the generator, which must support them."""

    def __post_init__(self) -> None:
        super().__post_init__()
        spec = self.generator_spec
        if self.aim == "paper" and self.pose is not None:
            raise InputError("target: a chair is fitted to a pose or to the paper's comfort loss, and not to both.")
        if self.back_from is not None and not spec.has_local_codes:
            able = _generators_that(lambda other: other.has_local_codes)
            raise InputError(f"back from: only the {able} generator has a local code for the back.")
        if not styles_with(spec.styles, self.style):
            if problem := why_impossible(self.style):
                raise InputError(f"style: {problem}")
            chosen = " and ".join(f"{slot}={choice}" for slot, choice in self.style.items())
            able = _generators_that(lambda other: styles_with(other.styles, self.style))
            raise InputError(f"style: the {self.generator} generator has learned no chair with {chosen}. Use {able}.")
        if name := next((name for name in self.locks.values if name not in spec.proportions), None):
            able = _generators_that(lambda other: name in other.proportions)
            raise InputError(
                f"lock: only the {able} generator can hold {name}. This one holds {', '.join(spec.proportions)}."
            )

    def for_setting(self, support: Support) -> "Design":
        """Return the design with the seed's upholstery for this use, where the user has left the choice open.

        A setting that brings its own foam is meant for a hard chair, and so is a pose or the paper's loss.
        """
        has_foam = support.surface.foam_mm or support.cushion.foam_mm
        if has_foam or not (USES[support.use].is_padded and self.fits_setting and self.generator_spec.has_construction):
            return self
        eases_rising = USES[support.use].eases_rising
        return replace(self, style=dict(padded_style(self.seed, frozenset(self.style.items()), eases_rising)))

    def with_seat_to_carve(self) -> "Design":
        """Return the design with a solid seat, unless a seat has been chosen. A seed's own may be woven."""
        may_be_woven = styles_with(self.generator_spec.styles, {"seat": "woven"} | self.style)
        return replace(self, style={"seat": "solid"} | self.style) if may_be_woven else self

    @property
    def fits_setting(self) -> bool:
        """Whether the chair is conditioned on a use and a setting, and not on a pose or the paper's loss."""
        return self.pose is None and self.aim != "paper"

    @property
    def target_pose(self) -> Array | None:
        """The pose as an array, if the chair is conditioned on one."""
        return None if self.pose is None else np.array(self.pose)


def _generators_that(supports: Callable[[GeneratorSpec], object]) -> str:
    return " or ".join(name for name, spec in GENERATORS.items() if supports(spec))
