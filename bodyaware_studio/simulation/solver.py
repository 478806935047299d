"""The default solver: it places the body, settles it into its posture, lays the arms, and then releases it."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.body.pose import mirror_pose
from bodyaware_studio.body.skeleton import BodyJoint
from bodyaware_studio.simulation import equilibrium, muscles
from bodyaware_studio.simulation.arms import aim_arms, draw_up_table
from bodyaware_studio.simulation.checks import check_seated
from bodyaware_studio.simulation.contact import CONTACT, ContactSearch, collect_loads, find_contacts
from bodyaware_studio.simulation.equilibrium import DofMap, Springs, StoppingCriteria, pose_distance, relax
from bodyaware_studio.simulation.fidgeting import fidget
from bodyaware_studio.simulation.footing import place_footrest, place_rail
from bodyaware_studio.simulation.head import HeadSupport, aim_head
from bodyaware_studio.simulation.placement import guess_hips, place
from bodyaware_studio.simulation.posture_intent import SITTING_BACK, STRATEGIES, PostureIntent, Strategy
from bodyaware_studio.simulation.probes import RayProbes
from bodyaware_studio.simulation.requested_pose import level_sit_bones, place_as_asked
from bodyaware_studio.simulation.sagging import loads_on_weave, rest_on_weave
from bodyaware_studio.simulation.samples import SampledSkin, SampleGroup
from bodyaware_studio.simulation.scene import Scene
from bodyaware_studio.simulation.settling import SettlingSprings
from bodyaware_studio.simulation.sit import BodyAtRest, Fidgeting, Posture, Sit, SitFailure
from bodyaware_studio.simulation.sitter import Sitter, Skeleton, transfer_weight

_HIP_SQUEEZE_M = 0.025  # how much hips give between arms; assumed
_MAX_ROUNDS = 14
_SETTLED_ON_WEAVE_M = 0.0008  # for the body and for the sag, in any stage: both give far more than flesh does
_NO_CONTACTS, _FIXED = np.zeros(0, CONTACT), DofMap.of((), symmetric=False)


class _Stage(NamedTuple):
    margin: float  # supports are looked for this far outside the skin
    has_friction: bool
    criteria: StoppingCriteria
    settled: float  # a round that moves the body less than this is the last
    moves_seat: bool = True  # whether the contacts that are sought include all those on the seat


_SETTLING = _Stage(0.03, False, StoppingCriteria(0.018, 3e-4, 8), 0.0008)
_LAYING_ARMS = _Stage(0.03, True, StoppingCriteria(0.03, 2e-4, 10), 0.0015, moves_seat=False)
_RELEASING = _Stage(0.012, True, StoppingCriteria(0.012, 1e-4, 12), 0.0035)  # a second round would move it 0.1 mm
_LAST_STEPS = StoppingCriteria(0.012, 1e-5, 25)


def sit_down(
    sitter: Sitter, scene: Scene, intent: PostureIntent = SITTING_BACK, strategies: Sequence[Strategy] = STRATEGIES
) -> Sit:
    """Try each way of sitting in turn, and return the first that succeeds, or else the first failure."""
    # It is enough to solve the left half if the scene, the tissue and the pose are all the same on both sides.
    symmetric = scene.symmetric and sitter.tissue == sitter.right_tissue
    if intent.pose is not None and not np.allclose((asked := np.array(intent.pose))[3:], mirror_pose(asked)[3:]):
        sitter, symmetric = level_sit_bones(sitter, asked), False
    probes = RayProbes(sitter, scene, symmetric)
    squeeze = _HIP_SQUEEZE_M * sitter.size + scene.materials.arms.travel / 2
    if (excess := probes.hips_too_wide_by(guess_hips(probes)[1])) > squeeze:
        return Sit.failed(SitFailure.TOO_NARROW, 1000 * excess)
    failures = []
    for strategy in strategies:
        if (sit := _Attempt(probes).run(intent, strategy)).rest:
            return sit
        failures.append(sit)
    return failures[0]


class _Attempt:
    """One try at seating someone, with the footrest, the table and the limbs' weights as it has arranged them."""

    def __init__(self, probes: RayProbes) -> None:
        self._probes, self._sitter, self._symmetric = probes, probes.sitter, probes.symmetric
        self._colliders, self._skeleton = probes.scene.colliders, probes.sitter.skeleton

    def run(self, intent: PostureIntent, strategy: Strategy) -> Sit:
        probes, sitter, scene, symmetric = self._probes, self._sitter, self._probes.scene, self._symmetric
        asked = None if intent.pose is None else np.array(intent.pose)
        placement = place(probes, intent, strategy) if asked is None else place_as_asked(probes, asked, strategy)
        pose = placement.pose
        heel = probes.joints(pose)[[BodyJoint.LEFT_ANKLE, BodyJoint.RIGHT_ANKLE], 2].min() - sitter.sizes.heel
        footrest, rail = place_footrest(scene, float(heel)), place_rail(sitter, scene, pose, placement.foothold)
        sag = scene.first_sag(sitter.weight, symmetric)
        self._colliders = self._colliders._replace(footrest=footrest, rail=rail, sag=sag)

        will_rest = intent.elbow_slack is not None and scene.table_height is not None
        self._skeleton = self._with_limbs_resting(pose, (will_rest, will_rest), placement.raised_hip)
        settling = SettlingSprings(sitter, placement, self._load(_NO_CONTACTS, pose), scene.seat.slope, symmetric)
        warm_start = {} if scene.warm_start is None else scene.warm_start
        start = pose + warm_start.get((intent, strategy), settling.likely_change)
        pose, _, near = self._come_to_rest(
            sitter.coarse, SampleGroup.ALL_BUT_ARMS, settling.springs_at, start, _SETTLING
        )
        warm_start[intent, strategy] = pose - placement.pose

        at_table = draw_up_table(probes, pose, scene.table_height) if scene.table_height else None
        resting: tuple[bool, ...] = (False, False)
        if asked is None or strategy.arms_in_lap:
            pose, resting, at_table = aim_arms(probes, pose, intent, at_table, not strategy.arms_in_lap)
        if at_table and (will_rest and any(resting) or asked is not None):
            self._colliders = self._colliders._replace(table=at_table.table)
        self._skeleton = self._with_limbs_resting(pose, resting, placement.raised_hip)
        head = placement.head
        if head is not HeadSupport.NONE:  # only now is it known where the chest has sunk to
            pose, head = aim_head(probes, pose, intent, placement.leans_back)
        gravity, rests_head = self._load(_NO_CONTACTS, pose), head is HeadSupport.RESTED_ON
        slack = muscles.slack_springs(pose, gravity, resting, rests_head, sitter.muscle_scale, symmetric)
        laid = SampleGroup.ARMS_AND_HEAD if rests_head else SampleGroup.ARMS
        settled, _, near_arms = self._come_to_rest(sitter.coarse, laid, lambda _: slack, pose, _LAYING_ARMS)
        near |= near_arms

        # With no force left but gravity, contact and friction, the body finds its true rest.
        touching = self._contacts(sitter.coarse, settled, settled, _SETTLING._replace(margin=0.0), near.copy())
        if sag.present:
            rest_on_weave(self._colliders.sag, touching, sitter.size)
        springs = muscles.MuscleSprings(settled, self._load(touching, settled), resting, sitter.muscle_scale, symmetric)
        pose, contacts, _ = self._come_to_rest(sitter.fine, SampleGroup.ALL, springs.springs_at, settled, _RELEASING)
        pose = relax(self._skeleton, contacts, springs.springs_at(pose), pose, _LAST_STEPS)
        joints, torques = probes.joints(pose), self._load(contacts, pose)
        rest = BodyAtRest(
            pose=pose,
            joints=joints,
            loads=collect_loads(contacts, scene.seat.middle_x, 2 if symmetric else 1),
            weight=sitter.weight,
            centre_of_mass=self._skeleton.centre_of_mass(pose),
            torques=torques,
            fidgeting=self._fidget(contacts, pose, near),
            feet_gap=probes.feet_above(pose, placement.foothold.top),
            calf_room=np.inf if placement.posture is Posture.LEGS_UP else probes.room_for_calves(placement.pose),
            posture=placement.posture,
            relaxation=placement.relaxation,
            poor_backrest=placement.poor_backrest,
            foothold=placement.foothold,
            footrest=self._colliders.footrest,
            at_table=at_table,
            sag=self._colliders.sag,
        )
        return check_seated(scene, rest, probes.joints(settled), sitter.sizes.stature)

    def _with_limbs_resting(self, pose: Array, supported: tuple[bool, ...], raised_hip: BodyJoint | None) -> Skeleton:
        """Return the skeleton with the thighs carrying the hands in the lap, and any leg that is crossed."""
        skeleton, joints, thigh = self._sitter.skeleton, self._probes.joints(pose), self._sitter.sizes.thigh
        for side in (0, 1):
            hip = BodyJoint.LEFT_HIP + side
            lap = 0.3 * joints[hip] + 0.7 * joints[BodyJoint.LEFT_KNEE + side]
            to_hand = joints[BodyJoint.LEFT_HAND + side] - lap
            if not supported[side] and to_hand @ to_hand < (0.6 * thigh) ** 2:
                for bone, share in ((BodyJoint.LEFT_WRIST, 1.0), (BodyJoint.LEFT_ELBOW, 0.5)):
                    skeleton = transfer_weight(skeleton, pose, bone + side, share, hip)
        if raised_hip and joints[BodyJoint.LEFT_KNEE, 0] - joints[BodyJoint.RIGHT_KNEE, 0] < 0.25 * thigh:
            side = raised_hip - BodyJoint.LEFT_HIP
            for bone, share in ((BodyJoint.LEFT_ANKLE, 1.0), (BodyJoint.LEFT_KNEE, 1.0), (BodyJoint.LEFT_HIP, 0.45)):
                skeleton = transfer_weight(skeleton, pose, bone + side, share, int(raised_hip.opposite))
        return skeleton

    def _contacts(self, skin: SampledSkin, pose: Array, anchored: Array, stage: _Stage, near: Array) -> Array:
        size = self._sitter.size
        search = ContactSearch(size * stage.margin, 2.0 if self._symmetric else 1.0, stage.has_friction, size)
        return find_contacts(self._colliders, skin.flesh, self._skeleton.joints, pose, anchored, search, near)

    def _fidget(self, contacts: Array, pose: Array, near: Array) -> Fidgeting:
        """Move the resting body about a little. `near` are the coarse samples that lay near a support."""
        skin, joints, copies = self._sitter.coarse, self._skeleton.joints, 2.0 if self._symmetric else 1.0
        groups = skin.group(SampleGroup.UNDERSIDE, self._symmetric), skin.group(SampleGroup.BEHIND) & near
        search = ContactSearch(0.0, copies, False, skin.size)
        return Fidgeting(*fidget(self._colliders, contacts, skin.flesh, groups, joints, pose, search, skin.stature))

    def _load(self, contacts: Array, pose: Array) -> Array:
        """Return the generalised force of gravity and these contacts on each degree of freedom."""
        load = equilibrium.load_and_stiffness(self._skeleton, contacts, _FIXED, pose)[0]
        return (load + mirror_pose(load)) / 2 if self._symmetric else load

    def _come_to_rest(
        self, skin: SampledSkin, group: SampleGroup, springs_at: Callable[[Array], Springs], start: Array, stage: _Stage
    ) -> tuple[Array, Array, Array]:
        """Find contacts and relax against them, by turns. Return the pose, the last contacts and their samples."""
        pose, searched, near = start, start, skin.group(group, self._symmetric).copy()
        size, membrane = self._sitter.size, self._probes.scene.membrane if stage.moves_seat else None
        settled = _SETTLED_ON_WEAVE_M if membrane else stage.settled
        for round_number in range(_MAX_ROUNDS):
            if pose_distance(pose, searched, size) > stage.margin / 3:  # until then, what met nothing is left out
                searched, near[:] = pose, skin.group(group, self._symmetric)
            contacts = self._contacts(skin, pose, start, stage, near)
            sagged = rest_on_weave(self._colliders.sag, contacts, size) / size if membrane else 0.0
            before, pose = pose, relax(self._skeleton, contacts, springs_at(pose), pose, stage.criteria)
            # Samples at an edge can flicker on and off for ever, so later rounds ask for less.
            if max(pose_distance(before, pose, size), sagged) < settled * (1 + round_number / 2):
                break
            if membrane:
                sag = self._colliders.sag
                tension = membrane.under(sag.elements, loads_on_weave(sag, contacts))[1]
                self._colliders = self._colliders._replace(sag=sag._replace(tension=tension))
        return pose, contacts, near
