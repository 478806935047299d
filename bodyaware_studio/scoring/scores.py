"""Everything that is scored about one person in one scene, over the postures of its use."""

from dataclasses import dataclass, replace

from bodyaware_studio.scoring.advice import Advice, advise
from bodyaware_studio.scoring.discomfort import TERMS, posture_terms, rising_term
from bodyaware_studio.scoring.pressure import PressureSummary, summarise_pressure
from bodyaware_studio.scoring.rising import Rising, rising_from
from bodyaware_studio.simulation.posture_intent import UNSUPPORTED, PostureIntent
from bodyaware_studio.simulation.scene import Scene
from bodyaware_studio.simulation.sit import BACK, SEAT, BodyAtRest, Posture, Sit, SitFailure
from bodyaware_studio.simulation.sitter import Sitter
from bodyaware_studio.simulation.skin_layout import Region
from bodyaware_studio.simulation.solver import sit_down

_TOO_SHARP_KPA = 250.0  # a seat with such a peak is too sharp to sit on


@dataclass(frozen=True)
class Scores:
    """A sit's scores. Pressures and shares are of the use's first posture; terms are averaged over all, by time."""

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
class _ScoredPosture:
    rest: BodyAtRest
    seat: PressureSummary
    back: PressureSummary
    rising: Rising
    terms: dict[str, float]


def sit_and_score(
    sitter: Sitter, scene: Scene, postures: dict[PostureIntent, float], rising_weight: float
) -> tuple[Sit, Scores | None]:
    """Seat and score someone in each of the postures, which map to their shares of the time."""

    def score_posture(intent: PostureIntent, rest: BodyAtRest) -> _ScoredPosture:
        seat, back, rising = (
            summarise_pressure(rest.loads, SEAT),
            summarise_pressure(rest.loads, BACK),
            rising_from(sitter, scene, rest),
        )
        unweighted = posture_terms(sitter, scene.seat, intent, rest, seat, back)
        unweighted["rising"] = rising_weight * rising_term(sitter, rising)
        terms = {name: TERMS[name].weight * float(unweighted[name]) for name in TERMS}
        return _ScoredPosture(rest, seat, back, rising, terms)

    chosen = []
    for intent in postures:
        if (sit := sit_down(sitter, scene, intent)).rest is None:
            return sit, None
        candidates = [score_posture(intent, sit.rest)]
        # If the back is far off or low, people sit upright when that is easier. This keeps the score continuous.
        if sit.rest.poor_backrest and (upright := sit_down(sitter, scene, intent, UNSUPPORTED).rest):
            candidates.append(score_posture(intent, upright))
        # Likewise they hold the head up if resting it would leave them staring at the ceiling.
        head_down = sit.rest.posture is Posture.LYING_BACK and Region.HEAD in sit.rest.loads.regions
        if head_down and (head_up := sit_down(sitter, scene, replace(intent, rests_head=False)).rest):
            candidates.append(score_posture(intent, head_up))
        chosen.append(min(candidates, key=lambda each: sum(each.terms.values())))
        if chosen[-1].seat.peak_kpa >= _TOO_SHARP_KPA:
            return Sit.failed(SitFailure.TOO_SHARP, chosen[-1].seat.peak_kpa), None
    timed = list(zip(chosen, postures.values(), strict=True))
    terms = {name: sum(share * each.terms[name] for each, share in timed) for name in TERMS}
    first, advice = chosen[0], advise(sitter, scene, [each.rest for each in chosen])
    return Sit(first.rest), Scores(first.seat, first.back, first.rest.load_shares, terms, first.rising, advice)
