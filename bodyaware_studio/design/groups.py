"""Ranks chairs for a group of people, and fits one chair to them all."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from bodyaware_studio.body.measurements import INDEX, Person, UnmetMeasurement
from bodyaware_studio.chairs.chair import Chair
from bodyaware_studio.chairs.materials import STANDARD_SITTER_KG
from bodyaware_studio.design.assessment import Assessment, assess
from bodyaware_studio.design.progress import Progress
from bodyaware_studio.design.specification import Design
from bodyaware_studio.design.studio import Studio
from bodyaware_studio.fabrication.climbing import climbs
from bodyaware_studio.scoring.objective import group_cost
from bodyaware_studio.scoring.support import Support

_FIT_COLUMNS = [INDEX[name] for name in ("popliteal_height", "buttock_popliteal_length", "seated_hip_breadth")]
_BREAKS, _TIPS = "FAILS the strength check", "FAILS the tipping check"


@dataclass(frozen=True)
class SitSummary:
    """The outcome of one sit without its meshes, so that a large group takes little memory."""

    person: str
    discomfort: float | None  # None if they cannot sit
    note: str  # the reason that they cannot sit, or else the checks and fit rules that the chair fails
    warning: str = ""  # the check of strength or tipping that the chair fails under them, in full
    unmet: tuple[UnmetMeasurement, ...] = ()

    @classmethod
    def of(cls, result: Assessment) -> "SitSummary":
        name, warning, unmet = result.body.person.name, result.warning, result.body.unmet_values
        if result.scores is None:
            return cls(name, None, result.sit.reason, warning, unmet)
        faults = {
            _BREAKS: result.strength and not result.strength.holds,
            _TIPS: result.tipping and not result.tipping.passes,
            "legs do not fit under the table": result.legs_do_not_fit,
        }
        faults |= {f"{rule.dimension.replace('_', ' ')} {rule.verdict}": rule.verdict != "fits" for rule in result.fit}
        return cls(
            name, result.discomfort, ", ".join(fault for fault, found in faults.items() if found), warning, unmet
        )

    @property
    def misfits(self) -> list[str]:
        return ["cannot sit"] if self.discomfort is None else self.note.split(", ")

    @property
    def fits(self) -> bool:
        return self.discomfort is not None and not self.note


@dataclass(frozen=True)
class RankedChair:
    """How one chair serves each person of a group."""

    chair: str
    outcomes: tuple[SitSummary, ...]

    @property
    def discomforts(self) -> list[float]:
        return [outcome.discomfort for outcome in self.outcomes if outcome.discomfort is not None]

    @property
    def mean_discomfort(self) -> float:
        return float(np.mean(self.discomforts)) if self.discomforts else np.inf

    @property
    def fit_share(self) -> float:
        """The share of the people who can sit in the chair, and for whom it passes every check and fit rule."""
        return sum(outcome.fits for outcome in self.outcomes) / len(self.outcomes)

    @property
    def failures(self) -> int:
        """The number of people under whom the chair fails a check of strength or tipping."""
        return sum(bool(outcome.warning) for outcome in self.outcomes)

    @property
    def commonest_misfit(self) -> str:
        """The most frequent reason for a misfit. A failed check of strength or tipping outranks any other."""
        notes = [each for outcome in self.outcomes if outcome.note for each in outcome.misfits]
        notes = [note for note in notes if note in (_BREAKS, _TIPS)] or notes
        return next((f"{note} for {count}" for note, count in Counter(notes).most_common(1)), "")

    @property
    def worst_first(self) -> list[SitSummary]:
        def badness(outcome: SitSummary) -> tuple[bool, float]:
            return bool(outcome.warning), np.inf if outcome.discomfort is None else outcome.discomfort

        return sorted(self.outcomes, key=badness, reverse=True)


def seat_in_each_chair(
    studio: Studio,
    people: Sequence[Person],
    chairs: Mapping[str, Chair],
    support: Support,
    progress: Progress | None = None,
) -> Iterator[list[SitSummary]]:
    """Yield each person's sits in all the chairs. Going person by person builds each body only once."""
    prepared = {name: studio.prepared(chair) for name, chair in chairs.items()}  # the studio caches only a few
    for done, person in enumerate(people):
        outcomes = []
        for name, chair in chairs.items():
            (progress or Progress()).step("Seating the group", done / len(people))
            outcomes.append(SitSummary.of(assess(studio.sitter(person), chair, prepared[name], support)))
        yield outcomes


def rank_chairs(
    studio: Studio,
    people: Sequence[Person],
    chairs: Mapping[str, Chair],
    support: Support,
    progress: Progress | None = None,
) -> list[RankedChair]:
    return rank_by_rows(chairs, list(seat_in_each_chair(studio, people, chairs, support, progress)))


def rank_by_rows(names: Iterable[str], rows: Sequence[Sequence[SitSummary]]) -> list[RankedChair]:
    """Rank the named chairs from a row of sits for each person."""
    return rank_outcomes((name, [row[index] for row in rows]) for index, name in enumerate(names))


def rank_outcomes(outcomes: Iterable[tuple[str, Sequence[SitSummary]]]) -> list[RankedChair]:
    """Sort chairs by how many people they seat without failing a check, and then by mean discomfort."""

    def rank(chair: RankedChair) -> tuple[int, float]:
        served = sum(outcome.discomfort is not None and not outcome.warning for outcome in chair.outcomes)
        return -served, chair.mean_discomfort

    return sorted((RankedChair(name, tuple(each)) for name, each in outcomes), key=rank)


def representatives(studio: Studio, people: Sequence[Person]) -> list[Person]:
    """Return the group's most typical member, and its extremes in lower leg, thigh and hips.

    The heaviest member is added if they outweigh the standard sitter, since the chair must hold them too. A child's
    chair is built for less, and may be climbed on, so the heaviest child and the heaviest climber always count.
    """
    completed = np.array([studio.builder.population.complete(person).values for person in people])
    sizes, weights = completed[:, _FIT_COLUMNS], completed[:, INDEX["weight"]]
    heaviest = [weights.argmax()] if weights.max() > STANDARD_SITTER_KG else []
    for among in ([person.is_child for person in people], [climbs(person) for person in people]):
        heaviest += [(weights * among).argmax()] if any(among) else []
    typical = np.linalg.norm(sizes - np.median(sizes, axis=0), axis=1).argmin()
    return [
        people[int(row)] for row in dict.fromkeys([typical, *sizes.argmin(axis=0), *sizes.argmax(axis=0), *heaviest])
    ]


def heaviest_kg(studio: Studio, people: Sequence[Person]) -> float:
    """Return the mass for which a group's shared chair is sized."""
    return studio.body(studio.heaviest(representatives(studio, people))).mass


def shared_code(
    studio: Studio, design: Design, people: Sequence[Person], support: Support, progress: Progress | None = None
) -> Tensor:
    """Return the code that the simulator finds best for all, among the people's own codes and blends of them."""
    own = studio.warped_codes(design, [studio.body(person) for person in people], support)
    blend = own.mean(dim=0, keepdim=True)
    candidates = torch.cat([blend, own, (own + blend) / 2]).split(1)
    costs = []
    for done, code in enumerate(candidates):
        (progress or Progress()).step("Fitting one chair to the group", done / len(candidates))
        chair = studio.build(design, code, people, support)
        costs.append(group_cost([studio.sit(person, chair, support).cost(design) for person in people]))
    return candidates[int(np.argmin(costs))]
