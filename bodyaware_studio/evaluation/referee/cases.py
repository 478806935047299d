"""The referee's cases: a section of a body, a load and a support. A seed fixes which ones may be used for tuning."""

from dataclasses import dataclass
from itertools import product

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.foam import BEVEL_M, Layer
from bodyaware_studio.evaluation.referee.sections import SECTIONS, Section

SUPPORT_SHAPES = ("flat", "hollow", "ridged", "foam")
HALF_WIDTH_M = 0.22  # of every support
ACROSS = np.linspace(0.0, HALF_WIDTH_M, 221)  # where a hollow's heights are given
_SEED, _HELD_OUT_ROUNDS = 25, 4
# The radius of a hollow, least and most, in metres.
_HOLLOW_RADII = {"sit bone": (0.3, 0.7), "thigh": (0.14, 0.35), "back": (0.4, 0.9)}


@dataclass(frozen=True)
class Case:
    part: str  # a key of SECTIONS
    support: str  # one of SUPPORT_SHAPES, or the name of a carving
    bmi: float
    load_share: float  # of the section's full load
    hollow: tuple[float, ...] = ()  # its heights at `ACROSS`
    ridge: tuple[float, float] = (0.0, 1.0)  # its height and half-width, along x = 0
    layers: tuple[Layer, ...] = ()  # of foam, from the top down
    insert: tuple[float, float] | None = None  # its ILD and its radius; it is let into the lowest layer

    @property
    def section(self) -> Section:
        return SECTIONS[self.part](self.bmi)

    @property
    def load(self) -> float:
        return self.load_share * self.section.full_load

    def layers_at(self, x: float) -> tuple[Layer, ...]:
        """Return the foam at this distance from the midline. An insert's bevel blends the two grades."""
        if self.insert is None:
            return self.layers
        (ild, radius), lowest = self.insert, self.layers[-1]
        share = float(np.clip(0.5 - (x - radius) / BEVEL_M, 0, 1))
        return (*self.layers[:-1], lowest._replace(ild=lowest.ild * (ild / lowest.ild) ** share))

    def height(self, x: Array) -> Array:
        """Return the height of the unloaded support's top, above an arbitrary level."""
        hollow = np.interp(x, ACROSS, self.hollow) if self.hollow else 0.0
        return hollow + self.ridge[0] * np.exp(-((x / self.ridge[1]) ** 2))

    def __str__(self) -> str:
        support = " on ".join(f"foam:{1000 * thickness:g}:{ild:g}" for thickness, ild in self.layers) or self.support
        return f"{self.part}, {support}, BMI {self.bmi:.0f}, {100 * self.load_share:.0f} % load"


def _draw(part: str, support: str, random: np.random.Generator) -> Case:
    bmi, load_share = random.uniform(18, 36), random.uniform(0.5, 1.2)
    if support == "hollow":
        radius = random.uniform(*_HOLLOW_RADII[part])
        return Case(part, support, bmi, load_share, hollow=tuple(ACROSS**2 / (2 * radius)))
    if support == "ridged":
        return Case(part, support, bmi, load_share, ridge=(random.uniform(0.006, 0.018), random.uniform(0.025, 0.045)))
    if support == "foam":
        foam = Layer(round(random.uniform(25, 75)) / 1000, round(random.uniform(25, 55)))
        return Case(part, support, bmi, load_share, layers=(foam,))
    return Case(part, support, bmi, load_share)


def draw_cases() -> tuple[list[Case], list[Case]]:
    """Return the cases for calibration and those held out. Each has every part on every support."""
    random, kinds = np.random.default_rng(_SEED), list(product(SECTIONS, SUPPORT_SHAPES))
    cases = [_draw(*kind, random) for kind in kinds * (1 + _HELD_OUT_ROUNDS)]
    return cases[: len(kinds)], cases[len(kinds) :]
