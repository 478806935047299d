"""One person in one chair: sat down and scored."""

import time
from dataclasses import dataclass
from functools import cached_property

from bodyaware_studio.arrays import Array
from bodyaware_studio.body.builder import Body
from bodyaware_studio.chairs.chair import Chair
from bodyaware_studio.comfort.fit_rules import FitRule, fit_rules
from bodyaware_studio.comfort.mat import Mat, dented, pressure_mats
from bodyaware_studio.comfort.paper_loss import comfort_loss_at_rest
from bodyaware_studio.comfort.pose_loss import pose_loss_cm
from bodyaware_studio.comfort.scores import Scores, score
from bodyaware_studio.comfort.tipping import Tipping, check_tipping
from bodyaware_studio.geometry.mesh import Mesh
from bodyaware_studio.pipeline.request import Support
from bodyaware_studio.sitting.seat import PreparedChair, Seat
from bodyaware_studio.sitting.sit import Sit
from bodyaware_studio.sitting.sitter import Sitter
from bodyaware_studio.sitting.solver import sit_down

UNSEATED_DISCOMFORT = 12.0  # stands in where a ranking needs a number; worse than nearly any real sit
_UNREADABLE_KPA = 250.0


@dataclass(frozen=True, eq=False)
class Assessment:
    """`scores` is there only if the person is seated; otherwise `sit.reason` says why not."""

    body: Body
    chair: Chair
    seat: Seat | None
    support: Support
    sit: Sit
    scores: Scores | None
    seconds: float

    @property
    def discomfort(self) -> float:
        return self.scores.discomfort if self.scores else UNSEATED_DISCOMFORT

    @cached_property
    def seated_body(self) -> Mesh | None:
        rest = self.sit.rest
        return dented(self.body.figure.mesh(rest.pose), rest.loads) if rest else None

    @cached_property
    def mats(self) -> tuple[Mat, Mat] | None:
        """The seat's pressure map and the back's."""
        return pressure_mats(self.sit.rest.loads, self.seat) if self.sit.rest and self.seat else None

    @cached_property
    def paper_comfort_loss(self) -> float | None:
        return comfort_loss_at_rest(self.body, self.sit.rest) if self.sit.rest else None

    @cached_property
    def tipping(self) -> Tipping | None:
        return check_tipping(self.chair.surface, self.seat, self.sit.rest) if self.seat else None

    @property
    def fit(self) -> tuple[FitRule, ...]:
        return fit_rules(self.body, self.seat, self.support.footrest) if self.seat else ()

    def pose_error_cm(self, target: Array) -> float | None:
        return pose_loss_cm(self.body.figure.joints, self.sit.rest.pose, target) if self.sit.rest else None


def assess(sitter: Sitter, chair: Chair, prepared: PreparedChair, support: Support) -> Assessment:
    started = time.perf_counter()
    sit = sit_down(sitter, prepared, support.surface, support.footrest)
    scores = score(sitter.body, sit.rest) if sit.rest else None
    if scores and scores.seat.peak_kpa >= _UNREADABLE_KPA:
        sit, scores = (
            Sit("cannot_sit", f"the seat is too small or sharp: it would press with {scores.seat.peak_kpa:.0f} kPa"),
            None,
        )
    return Assessment(sitter.body, chair, prepared.seat, support, sit, scores, time.perf_counter() - started)
