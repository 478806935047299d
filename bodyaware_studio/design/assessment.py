"""Seats one person in one chair, and gathers the scores and checks of that sit."""

import math
import time
from dataclasses import dataclass, replace
from functools import cached_property

from bodyaware_studio.arrays import Array
from bodyaware_studio.body.builder import Body
from bodyaware_studio.body.pose import PoseAngles
from bodyaware_studio.chairs.chair import Chair, Contacts
from bodyaware_studio.chairs.gaps import GAPS_UNTIL_YEARS, Gap, find_gaps
from bodyaware_studio.chairs.runners import Roll
from bodyaware_studio.chairs.seat import PreparedChair, Seat
from bodyaware_studio.chairs.strength_check import StrengthCheck
from bodyaware_studio.design.specification import Design
from bodyaware_studio.fabrication.climbing import climber_kg
from bodyaware_studio.fabrication.strength.sitter_loads import through_foam
from bodyaware_studio.fabrication.tipping import TippingCheck, check_tipping
from bodyaware_studio.geometry.mesh import Mesh
from bodyaware_studio.scoring.advice import suggested_footrest
from bodyaware_studio.scoring.fit_rules import FitRule, fit_rules
from bodyaware_studio.scoring.loaded_seat import loaded_seat_height
from bodyaware_studio.scoring.mat import PressureMat, indent_skin, pressure_mats
from bodyaware_studio.scoring.objective import FAILED_COST, PAPER_KPA_PER_COST, chair_cost
from bodyaware_studio.scoring.paper_loss import pressures_at_rest
from bodyaware_studio.scoring.pose_loss import describe_pose_deviation, pose_loss_cm
from bodyaware_studio.scoring.scores import Scores, sit_and_score
from bodyaware_studio.scoring.support import HIGHEST_FOOTREST_M, Support
from bodyaware_studio.scoring.uses import USES
from bodyaware_studio.simulation.footing import find_foothold
from bodyaware_studio.simulation.placement import guess_hips
from bodyaware_studio.simulation.posture_intent import PostureIntent
from bodyaware_studio.simulation.probes import RayProbes
from bodyaware_studio.simulation.rocking import (
    Rocking,
    loads_on_chair,
    nearer_rest,
    rest_tilt,
    rocking_of,
    rolled_chair,
    usual_tilt,
)
from bodyaware_studio.simulation.scene import Scene, WarmStart
from bodyaware_studio.simulation.sit import SEAT, BodyAtRest, Sit, SitFailure
from bodyaware_studio.simulation.sitter import Sitter
from bodyaware_studio.text import join_and

_MOST_TILTS = 10  # at which a rocker is sat in, to find its rest
_FOOTREST_STEP_M = 0.015  # for an adult; it follows the body's size


@dataclass(frozen=True, eq=False)
class Assessment:
    """The result of one sit. If the person is not seated, `scores` is None and `sit.reason` says why.

    `support` is the setting as it was used, so its footrest is a height and never "auto". A rocker's `chair`,
    `prepared` and `seat` are as it rests empty; its `scene` and its `sit` are as it rests with the sitter, at `tilt`.
    """

    body: Body
    chair: Chair
    prepared: PreparedChair
    support: Support
    scene: Scene | None
    sit: Sit
    scores: Scores | None
    seconds: float = 0.0
    tilt: float = 0.0  # radians by which a rocker has rolled back under the sitter

    @property
    def seat(self) -> Seat | None:
        return self.prepared.seat

    @property
    def roll(self) -> Roll:
        """The motion that takes the chair from where it stands empty to where it is sat in. Only a rocker moves."""
        return runners.roll(self.tilt) if (runners := self.chair.runners) else Roll()

    @cached_property
    def rocking(self) -> Rocking | None:
        """How the chair rests and swings, if it is a rocker and the person is seated."""
        if not (self.chair.runners and self.chair.tree and self.seat and self.sit.rest):
            return None
        return rocking_of(self.chair.tree, self.seat, self.tilt, self.body, self.sit.rest)

    @property
    def discomfort(self) -> float:
        return self.scores.discomfort if self.scores else FAILED_COST

    def cost(self, design: Design | None = None, checked: bool = True) -> float:
        """Return the cost that searches minimise. If `checked`, failing a structural check adds a penalty."""
        if self.scores is None or self.seat is None:
            return 2 * FAILED_COST
        target_score = self.target_score(design)
        comfort = target_score / PAPER_KPA_PER_COST if design and design.aim == "paper" else self.discomfort
        cost = chair_cost(
            comfort,
            self.seat.dimensions,
            self.body.achieved,
            target_score if design and design.pose is not None else None,
        )
        return float(cost + (FAILED_COST if checked and not self.is_sound else 0.0))

    def target_score(self, design: Design | None) -> float:
        """Return the score that the design minimises: discomfort, the pose loss or `paper_positive_loss`."""
        if design and (target := design.target_pose) is not None:
            return math.inf if (error := self.pose_error_cm(target)) is None else error
        if design and design.aim == "paper":
            return math.inf if self.paper_positive_loss is None else self.paper_positive_loss
        return self.discomfort

    @cached_property
    def seated_body(self) -> Mesh | None:
        rest = self.sit.rest
        return indent_skin(self.body.figure.mesh(rest.pose), rest.loads) if rest else None

    @cached_property
    def mats(self) -> tuple[PressureMat, PressureMat] | None:
        """The pressure maps of the seat and the back."""
        return pressure_mats(self.sit.rest.loads, self.scene.seat) if self.sit.rest and self.scene else None

    @cached_property
    def paper_pressures(self) -> Array | None:
        """The pressures in kPa on Blinn et al.'s coarse body, where it touches the chair. Tension is negative."""
        return pressures_at_rest(self.body, self.sit.rest) if self.sit.rest else None

    @property
    def paper_comfort_loss(self) -> float | None:
        return None if self.paper_pressures is None else float(self.paper_pressures.sum())

    @property
    def paper_positive_loss(self) -> float | None:
        """The comfort loss without its negative pressures, which are unphysical and which a search would exploit."""
        return None if self.paper_pressures is None else float(self.paper_pressures.clip(0).sum())

    @cached_property
    def tipping(self) -> TippingCheck | None:
        if self.seat is None:
            return None
        return check_tipping(self.chair, self.prepared, self.body.mass, self.contacts, climber_kg(self.body))

    @property
    def seeks_gaps(self) -> bool:
        """Whether the sitter is young enough for the chair's gaps to matter."""
        return self.body.person.age is not None and self.body.person.age < GAPS_UNTIL_YEARS

    @property
    def gaps(self) -> tuple[Gap, ...] | None:
        """The gaps that could trap this child, or None if they are not looked for. They are flags, not failures."""
        return find_gaps(self.prepared) if self.seat and self.seeks_gaps else None

    @cached_property
    def strength(self) -> StrengthCheck | None:
        """The structural check, if the chair's construction is known. Its rated weight also allows for tipping."""
        if (found := self.chair.check_strength(self.body.mass, self.contacts)) is None:
            return None
        rating = min(found.rated_kg, self.tipping.rated_kg if self.tipping else math.inf)
        fails = not found.holds or not self.is_stable
        # A requested posture can break a chair that the fixed cases rate for this weight. It then has no rating.
        return replace(found, rated_kg=0.0 if fails and self.body.mass <= rating else rating)

    @property
    def is_stable(self) -> bool:
        return self.tipping is None or self.tipping.passes

    @property
    def is_sound(self) -> bool:
        """Whether the chair passes those checks of strength and tipping that apply to it."""
        return self.is_stable and (self.strength is None or self.strength.holds)

    @property
    def warning(self) -> str:
        """A sentence on the checks that the chair fails under this sitter, or an empty string."""
        return describe_failures(self.strength, self.tipping)

    @property
    def legs_do_not_fit(self) -> bool:
        """Whether the thighs are known not to go under the table."""
        return self.scores is not None and self.scores.advice.legs_fit is False

    @property
    def loaded_seat_height(self) -> float | None:
        """The height of a cushioned, padded or woven seat with this person on it, or None if the seat is hard."""
        if self.scene and (self.scene.seat_material.travel or self.scene.membrane):
            return loaded_seat_height(self.body, self.scene)
        return None

    @cached_property
    def contacts(self) -> Contacts | None:
        """The points at which the sitter presses on the chair, and the forces there, in the chair's coordinates."""
        if self.sit.rest is None:
            return None
        (points, forces), back = loads_on_chair(self.sit.rest), self.roll.inverse
        contacts, tree, loads = (back.points(points), back.vectors(forces)), self.chair.tree, self.sit.rest.loads
        if not (tree and self.seat and (foam := tree.blueprint.values.get("seat_foam"))):
            return contacts
        return through_foam(contacts, loads.supports[loads.on_chair] == SEAT, self.seat, foam)

    @property
    def fit(self) -> tuple[FitRule, ...]:
        return fit_rules(self.body, self.scene, USES[self.support.use].size_rules) if self.scene else ()

    @property
    def pose_note(self) -> str:
        """A phrase on how the chair prevents the requested pose, or an empty string."""
        rest, asked = self.sit.rest, self.support.pose
        return describe_pose_deviation(self.body.figure.joints, rest.pose, asked) if rest and asked else ""

    def pose_error_cm(self, target: Array) -> float | None:
        return pose_loss_cm(self.body.figure.joints, self.sit.rest.pose, target) if self.sit.rest else None


def postures_of(support: Support) -> dict[PostureIntent, float]:
    return {PostureIntent("as asked", pose=support.pose): 1.0} if support.pose else USES[support.use].postures


def with_advised_footrest(support: Support, sitter: Sitter, chair: PreparedChair) -> Support:
    """Replace an automatic footrest with the advised height, which saves the several sits of a search for it.

    Feet that reach a rail or a board of the chair get none.
    """
    if support.footrest != "auto" or chair.seat is None:
        return support
    scene = Scene.of(chair, support.surface, support.cushion, support.shoe, 0.0, None)
    if height := min(suggested_footrest(sitter.body, scene), HIGHEST_FOOTREST_M):
        hips = guess_hips(RayProbes(sitter, scene, scene.symmetric))
        height = 0.0 if find_foothold(PoseAngles(), sitter.sizes, scene, hips, uses_rails=True).top else height
    return replace(support, footrest=height)


def assess(
    sitter: Sitter,
    chair: Chair,
    prepared: PreparedChair,
    support: Support,
    warm_start: WarmStart | None = None,
    last: Assessment | None = None,
    is_held: bool = False,
) -> Assessment:
    """Seat the sitter and score the sit. An automatic footrest is searched for, starting from the advised height.

    A rocker is sat in at the tilt at which it comes to rest. In a drag, it takes one step there from the `last` sit.
    One that `is_held` stays as it was drafted.
    """
    started, use, postures = time.perf_counter(), USES[support.use], postures_of(support)

    def with_footrest(height: float) -> Assessment:
        used = replace(support, footrest=height)
        if prepared.seat is None:
            return Assessment(sitter.body, chair, prepared, used, None, Sit.failed(SitFailure.NO_SEAT), None)

        def at_tilt(tilt: float) -> tuple[Assessment, BodyAtRest | None]:
            placed = rolled_chair(prepared, chair.runners.roll(tilt)) if chair.runners and not is_held else prepared
            scene = Scene.of(
                placed, support.surface, support.cushion, support.shoe, height, support.table_height, support.apron
            )
            scene = replace(scene, warm_start=warm_start)
            sit, scores = sit_and_score(sitter, scene, postures, use)
            return Assessment(sitter.body, chair, prepared, used, scene, sit, scores, tilt=tilt), sit.rest

        if is_held or not (chair.runners and chair.tree):
            return at_tilt(0.0)[0]
        if last and last.chair.is_rocker and last.chair.tree and last.sit.rest:
            return rest_tilt(chair.tree, nearer_rest(last.chair.tree, last.tilt, last.sit.rest), at_tilt, 1)
        return rest_tilt(chair.tree, usual_tilt(chair.tree, prepared.seat, sitter.body), at_tilt, _MOST_TILTS)

    best = with_footrest(0.0 if support.footrest == "auto" else support.footrest)
    if support.footrest == "auto" and best.scores and (advised := min(best.scores.advice.footrest, HIGHEST_FOOTREST_M)):
        tried = {0.0: best, advised: with_footrest(advised)}
        stride = sitter.body.size * _FOOTREST_STEP_M
        for step in (stride, -stride):  # in each direction, while discomfort falls
            height = advised
            while 0 < (further := round(height + step, 3)) <= HIGHEST_FOOTREST_M:
                tried[further] = with_footrest(further)
                if tried[further].discomfort >= tried[height].discomfort:
                    break
                height = further
        height, best = min((each for each in tried.items() if each[1].scores), key=lambda each: each[1].discomfort)
        assert best.scores is not None
        best = replace(best, scores=replace(best.scores, advice=replace(best.scores.advice, footrest=height)))
    return replace(best, seconds=time.perf_counter() - started)


def describe_failures(strength: StrengthCheck | None, tipping: TippingCheck | None) -> str:
    faults = []
    if strength and not strength.holds:
        weakest = strength.weakest
        faults.append(
            f"the {weakest.where} carries {math.ceil(100 * weakest.utilisation)} % of what it may ({weakest.case})"
        )
    if tipping and not tipping.passes:
        faults.append(f"it tips {tipping.worst_case}")
    return f"FAILS the calculated checks: {join_and(faults)}." if faults else ""
