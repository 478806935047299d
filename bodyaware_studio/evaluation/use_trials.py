"""The sits that judge conditioning on a use: each held-out person with a seed of their own, in every use."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.body.measurements import Person
from bodyaware_studio.chairs.proportions import ANGLES
from bodyaware_studio.design.assessment import Assessment
from bodyaware_studio.design.specification import Design
from bodyaware_studio.design.studio import Studio
from bodyaware_studio.scoring.fit_rules import seat_depths, seat_heights
from bodyaware_studio.scoring.objective import WIDTH_OVER_HIPS
from bodyaware_studio.scoring.support import Support
from bodyaware_studio.scoring.uses import USES
from bodyaware_studio.training.surveys import TAILORS_SEVEN, read_ansur

RANGED = ("seat_height", "seat_depth", "seat_slope", "back_angle", "seat_width")
# The chair for the second use, tried in the first.
CROSSINGS = (("desk", "lounge"), ("lounge", "desk"), ("easy-rise", "lounge"), ("lounge", "easy-rise"))
WITHIN_M, WITHIN_DEGREES = 0.02, 3.0


@dataclass(frozen=True)
class Pair:
    design: Design
    person: Person


def held_out_pairs(data: Path, generator: str, count: int) -> list[Pair]:
    survey = read_ansur(data).held_out().sample(count, 0)
    return [Pair(Design(generator, row), survey.person(row, TAILORS_SEVEN)) for row in range(len(survey))]


def shortest_and_tallest(data: Path, generator: str) -> list[list[Pair]]:
    """The outer tenths of all the held-out people."""
    pairs = held_out_pairs(data, generator, len(read_ansur(data).held_out()))
    pairs.sort(key=lambda pair: pair.person.entered["stature"])
    return [pairs[: len(pairs) // 10], pairs[-(len(pairs) // 10) :]]


@cache
def shared_studio() -> Studio:
    return Studio(device="cpu")


def usual_support(use: str) -> Support:
    """As `design` has it by default."""
    return Support(use=use)


def discomfort_or_nan(result: Assessment) -> float:
    return result.discomfort if result.scores else np.nan


def _in_range(result: Assessment) -> list[bool]:
    body, use, sizes = result.body, USES[result.support.use], result.seat.dimensions if result.seat else {}
    spans = (
        seat_heights(body, use.customs, result.support.shoe, 0.0, use.table),
        seat_depths(body),
        use.customs.slope,
        use.customs.back_angle,
        np.multiply(WIDTH_OVER_HIPS, body.measured("seated_hip_breadth")),
    )
    slack = [WITHIN_DEGREES if name in ANGLES else WITHIN_M for name in RANGED]
    return [
        low - within <= sizes.get(name, np.nan) <= high + within
        for name, (low, high), within in zip(RANGED, spans, slack, strict=True)
    ]


def three_sits(pair: Pair, use: str = "everyday") -> list[Assessment]:
    """In the unconditioned chair, the average person's and their own."""
    studio, support, (design, person) = shared_studio(), usual_support(use), (pair.design, pair.person)
    chairs = (
        studio.unconditioned(design, person),
        studio.for_average(design, person, support),
        studio.conditioned(design, person, support),
    )
    return [studio.sit(person, chair, support) for chair in chairs]


def three_discomforts(pair: Pair) -> list[float]:
    return list(map(discomfort_or_nan, three_sits(pair)))


def in_every_use(pair: Pair) -> dict[str, Array]:
    """Each array has a row for each use, but for `crossed`, which follows `CROSSINGS`."""
    sits = {use: three_sits(pair, use) for use in USES}
    own = {use: each[-1] for use, each in sits.items()}
    crossed = [shared_studio().sit(pair.person, own[other].chair, usual_support(use)) for use, other in CROSSINGS]
    found = {
        "discomfort": [list(map(discomfort_or_nan, each)) for each in sits.values()],
        "peak": [
            [result.scores.seat.peak_kpa if result.scores else np.nan for result in each] for each in sits.values()
        ],
        "in_range": [_in_range(result) for result in own.values()],
        "sound": [bool(result.scores and result.is_sound) for result in own.values()],
        "knee": [result.scores.rising.knee_nm if result.scores else np.nan for result in own.values()],
        "crossed": [
            own[use].discomfort < result.discomfort for (use, _), result in zip(CROSSINGS, crossed, strict=True)
        ],
    }
    return {name: np.array(values) for name, values in found.items()}
