"""Everything that is scored about one seated body."""

from dataclasses import dataclass

from bodyaware_studio.body.builder import Body
from bodyaware_studio.comfort.discomfort import discomfort_terms
from bodyaware_studio.comfort.pressure import PressureSummary, summarise
from bodyaware_studio.sitting.sit import BACK, SEAT, Rest


@dataclass(frozen=True)
class Scores:
    seat: PressureSummary
    back: PressureSummary
    load_shares: dict[str, float]
    terms: dict[str, float]

    @property
    def discomfort(self) -> float:
        return sum(self.terms.values())


def score(body: Body, rest: Rest) -> Scores:
    seat, back = summarise(rest.loads, SEAT), summarise(rest.loads, BACK)
    return Scores(seat, back, rest.load_shares, discomfort_terms(rest, seat, back, body.measured("stature")))
