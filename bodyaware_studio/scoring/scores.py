"""Everything that is scored about one person in one scene, over the postures of its use."""

from dataclasses import dataclass, replace

from bodyaware_studio.chairs.foam import BOTTOMED_OUT
from bodyaware_studio.scoring.advice import Advice, advise
from bodyaware_studio.scoring.discomfort import COMPONENTS, TERMS, posture_components, rising_term
from bodyaware_studio.scoring.pressure import PressureSummary, local_means, summarise_pressure
from bodyaware_studio.scoring.rising import Rising, rising_from
from bodyaware_studio.scoring.uses import Use
from bodyaware_studio.simulation.posture_intent import UNSUPPORTED, PostureIntent
from bodyaware_studio.simulation.scene import Scene
from bodyaware_studio.simulation.seat_foam import greatest_strain
from bodyaware_studio.simulation.sit import BACK, SEAT, BodyAtRest, Loads, Posture, Sit, SitFailure
from bodyaware_studio.simulation.sitter import Sitter
from bodyaware_studio.simulation.skin_layout import Region
from bodyaware_studio.simulation.solver import sit_down

_LYING = (Posture.LYING_BACK, Posture.SLOUCHED, Posture.LEGS_UP)
_LEVEL = 0.7  # the least upward component of a normal on top of a seat
_TOO_SHARP_KPA = 250.0  # a seat with such a peak is too sharp to sit on


@dataclass(frozen=True)
class Scores:
    """A sit's scores. Pressures and shares are of the use's first posture; the rest is averaged over time."""

    seat: PressureSummary
    back: PressureSummary
    load_shares: dict[str, float]
    components: dict[str, float]
    rising: Rising
    advice: Advice
    foam_compression: float | None = None  # the most that a layer of the seat's own foam loses, in any posture

    @property
    def bottoms_out(self) -> bool:
        return (self.foam_compression or 0.0) > BOTTOMED_OUT

    @property
    def terms(self) -> dict[str, float]:
        """The five terms of discomfort, each of which is the sum of its components."""
        terms = dict.fromkeys(TERMS, 0.0)
        for name, value in self.components.items():
            terms[COMPONENTS[name].term] += value
        return terms

    @property
    def discomfort(self) -> float:
        return sum(self.components.values())


@dataclass(frozen=True, eq=False)
class _ScoredPosture:
    rest: BodyAtRest
    rising: Rising
    components: dict[str, float]


def sit_and_score(
    sitter: Sitter, scene: Scene, postures: dict[PostureIntent, float], use: Use
) -> tuple[Sit, Scores | None]:
    """Seat and score someone in each of the postures, which map to their shares of the time."""

    def score_posture(intent: PostureIntent, rest: BodyAtRest) -> _ScoredPosture:
        rising = rising_from(sitter, scene, rest)
        components = posture_components(sitter, intent, rest) | {"rising": rising_term(sitter, rising, use)}
        return _ScoredPosture(rest, rising, components)

    chosen, on_seat = [], []
    for intent in postures:
        if (sit := sit_down(sitter, scene, intent)).rest is None:
            return sit, None
        candidates = [score_posture(intent, sit.rest)]
        # If the back is far off or low, people sit upright when that is easier. This keeps the score continuous.
        if sit.rest.poor_backrest and (upright := sit_down(sitter, scene, intent, UNSUPPORTED).rest):
            candidates.append(score_posture(intent, upright))
        # Likewise they hold the head up if resting it would leave them staring at the ceiling.
        head_is_resting = intent.rests_head and sit.rest.posture in _LYING and Region.HEAD in sit.rest.loads.regions
        if head_is_resting and (head_up := sit_down(sitter, scene, replace(intent, rests_head=False)).rest):
            candidates.append(score_posture(intent, head_up))
        chosen.append(min(candidates, key=lambda each: sum(each.components.values())))
        on_seat.append(summarise_pressure(chosen[-1].rest.loads, SEAT))
        if on_seat[-1].peak_kpa >= _TOO_SHARP_KPA:
            return Sit.failed(SitFailure.TOO_SHARP, on_seat[-1].peak_kpa), None
    timed = list(zip(chosen, postures.values(), strict=True))
    components = {name: sum(share * each.components[name] for each, share in timed) for name in COMPONENTS}
    first, advice = chosen[0], advise(sitter, scene, [each.rest for each in chosen])
    is_upholstered = scene.colliders.seat_foam.thickness > 0
    compression = max(_foam_compression(scene, each.rest.loads) for each in chosen) if is_upholstered else None
    on_back = summarise_pressure(first.rest.loads, BACK)
    return Sit(first.rest), Scores(
        on_seat[0], on_back, first.rest.load_shares, components, first.rising, advice, compression
    )


def _foam_compression(scene: Scene, loads: Loads) -> float:
    """Return the greatest strain in an upholstered seat. Foam averages the pressure, as a mat's sensor does."""
    on_top = (loads.supports == SEAT) & (loads.normals[:, 1] > _LEVEL)  # the calves may press on the front rail
    spots = loads.positions[on_top]
    pressures = local_means(spots, spots, loads.pressures[on_top], loads.areas[on_top])
    return greatest_strain(scene.colliders.seat_foam, scene.seat_material, spots, pressures)
