"""Everything that is scored about one person in one scene, over the postures of its use."""

from dataclasses import dataclass, replace

from bodyaware_studio.scoring.advice import Advice, advise
from bodyaware_studio.scoring.discomfort import TERMS, posture_strains, rising_strain
from bodyaware_studio.scoring.pressure import PressureSummary, summarise
from bodyaware_studio.scoring.rising import Rising, rising_from
from bodyaware_studio.simulation.posture_intent import UNSUPPORTED, PostureIntent
from bodyaware_studio.simulation.scene import Scene
from bodyaware_studio.simulation.sit import BACK, SEAT, Obstacle, Posture, Rest, Sit
from bodyaware_studio.simulation.sitter import Sitter
from bodyaware_studio.simulation.skin_layout import Region
from bodyaware_studio.simulation.solver import sit_down

_UNREADABLE_KPA = 250.0


@dataclass(frozen=True)
class Scores:
    """The pressures and shares are those of the use's first posture; the terms are of all, by their time."""

    seat: PressureSummary
    back: PressureSummary
    load_shares: dict[str, float]
    terms: dict[str, float]
    rising: Rising
    advice: Advice

    @property
    def discomfort(self) -> float:
        return sum(self.terms.values())


@dataclass(frozen=True, eq=False)
class _Felt:
    """One posture."""

    rest: Rest
    seat: PressureSummary
    back: PressureSummary
    rising: Rising
    terms: dict[str, float]


def sit_and_score(
    sitter: Sitter, scene: Scene, postures: dict[PostureIntent, float], rising_weight: float
) -> tuple[Sit, Scores | None]:
    def felt(manner: PostureIntent, rest: Rest) -> _Felt:
        seat, back, rising = summarise(rest.loads, SEAT), summarise(rest.loads, BACK), rising_from(sitter, scene, rest)
        strains = posture_strains(sitter, scene.seat, manner, rest, seat, back)
        strains["rising"] = rising_weight * rising_strain(sitter, rising)
        return _Felt(rest, seat, back, rising, {name: TERMS[name].weight * float(strains[name]) for name in TERMS})

    taken = []
    for manner in postures:
        if (sit := sit_down(sitter, scene, manner)).rest is None:
            return sit, None
        ways = [felt(manner, sit.rest)]
        # People give up a far or a low back where sitting up is easier, so the score has no jump there.
        if sit.rest.strained and (upright := sit_down(sitter, scene, manner, UNSUPPORTED).rest):
            ways.append(felt(manner, upright))
        # Nor will they let the head down on a back that leaves them staring at the ceiling.
        head_down = sit.rest.carriage is Posture.LYING_BACK and Region.HEAD in sit.rest.loads.regions
        if head_down and (head_up := sit_down(sitter, scene, replace(manner, rests_head=False)).rest):
            ways.append(felt(manner, head_up))
        taken.append(min(ways, key=lambda way: sum(way.terms.values())))
        if taken[-1].seat.peak_kpa >= _UNREADABLE_KPA:
            return Sit.stopped(Obstacle.TOO_SHARP, taken[-1].seat.peak_kpa), None
    terms = {
        name: sum(share * way.terms[name] for way, share in zip(taken, postures.values(), strict=True))
        for name in TERMS
    }
    first, advice = taken[0], advise(sitter, scene, [way.rest for way in taken])
    return Sit(first.rest), Scores(first.seat, first.back, first.rest.load_shares, terms, first.rising, advice)
