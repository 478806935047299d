"""Finds the measurement to take next: the one whose uncertainty affects the chair most."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace

from bodyaware_studio.body.measurements import MEASUREMENTS, Person
from bodyaware_studio.chairs.chair import Chair
from bodyaware_studio.chairs.proportions import ANGLES, FIT_SIZES
from bodyaware_studio.design.handbook import handbook_sizes
from bodyaware_studio.design.progress import Progress
from bodyaware_studio.design.specification import Design
from bodyaware_studio.design.studio import Studio
from bodyaware_studio.errors import InputError
from bodyaware_studio.scoring.support import Support

# The key measurements come first on the measuring sheet, in the order in which they are taken.
KEY_MEASUREMENTS = (
    "stature", "weight", "popliteal_height", "buttock_popliteal_length", "seated_hip_breadth", "elbow_rest_height",
)  # fmt: skip
# The skeleton's measurements are no candidates: no survey says how uncertain their estimates are.
CANDIDATES = (*KEY_MEASUREMENTS, "sitting_height", "hip", "waist", "thigh")
_LEVER_M = 0.4  # an angle counts by how far it moves the seat's edge or the shoulders
_NOTICEABLE_M = 0.003


@dataclass(frozen=True)
class Sensitivity:
    """How much the chair changes with one standard deviation of an estimated measurement."""

    measurement: str
    moves: dict[str, float]  # of the chair's sizes, in metres and degrees

    @property
    def metres(self) -> float:
        return math.hypot(*(_as_length(name, move) for name, move in self.moves.items()))

    @property
    def most_moved(self) -> str:
        return max(self.moves, key=lambda name: _as_length(name, self.moves[name]))


def _as_length(name: str, move: float) -> float:
    return _LEVER_M * math.radians(move) if name in ANGLES else move


def worth_measuring(
    studio: Studio,
    design: Design,
    person: Person,
    support: Support | None = None,
    progress: Progress | None = None,
    original: Chair | None = None,
) -> list[Sensitivity]:
    """Return the estimated measurements that could change the chair by 3 mm or more, the most influential first.

    Each is tried one standard deviation below and above its estimate, with the others estimated again. The chair is
    the design's or, within the design's locks, an `original` with the handbook's sizes.
    """
    support, progress, body, found = support or Support(), progress or Progress(), studio.body(person), []
    unknown = [name for name in CANDIDATES if name not in person.entered]

    def sizes(name: str, value: float) -> Mapping[str, float]:
        try:
            other = studio.builder.build(replace(person, entered={**person.entered, name: value}))
        except InputError:  # the value is outside the accepted range
            other = body
        if original:
            wanted, own = handbook_sizes(other, studio.prepared(original), support), studio.sizes(original)
            return {size: wanted[size] for size in wanted.keys() & own.keys()} | design.locks.values
        return studio.draft_variant("conditioned", design, other, support, []).parameters

    for done, name in enumerate(unknown):
        progress.step("Weighing the measurements", done / len(unknown))
        factor = math.exp(studio.builder.population.spread(person, name))
        least, most = MEASUREMENTS[name].limits(person.age)
        low, high = (sizes(name, min(max(body.measured(name) * factor**way, least), most)) for way in (-1, 1))
        shared = (size for size in (*FIT_SIZES, "arm_height") if size in low and size in high)
        found.append(Sensitivity(name, {size: abs(high[size] - low[size]) / 2 for size in shared}))
    return sorted((each for each in found if each.metres >= _NOTICEABLE_M), key=lambda each: -each.metres)
