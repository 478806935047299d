"""The default solver: place the body, steer it into its posture, lay the arms, then let go."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.body.pose import mirrored
from bodyaware_studio.body.skeleton import BodyJoint
from bodyaware_studio.simulation import muscles
from bodyaware_studio.simulation.arms import LaidArms, aim_arms
from bodyaware_studio.simulation.contact import CONTACT, ContactSearch, find_contacts
from bodyaware_studio.simulation.equilibrium import (
    TWIN_NUMBERS,
    TWIN_SIGNS,
    DofMap,
    Springs,
    StoppingCriteria,
    distance,
    load_and_stiffness,
    relax,
)
from bodyaware_studio.simulation.footing import footrest_at
from bodyaware_studio.simulation.gaps import measure_gaps
from bodyaware_studio.simulation.loads import loads_of
from bodyaware_studio.simulation.placement import first_guess, place
from bodyaware_studio.simulation.posing import place_as_asked, with_sit_bones_level
from bodyaware_studio.simulation.posture_intent import SHIFTS, SITTING_BACK, PostureIntent, Shift
from bodyaware_studio.simulation.probes import RayProbes
from bodyaware_studio.simulation.samples import SampleGroup, Skin
from bodyaware_studio.simulation.scene import Scene
from bodyaware_studio.simulation.sit import Obstacle, Rest, Sit
from bodyaware_studio.simulation.sitter import Sitter, Skeleton, resting_on
from bodyaware_studio.simulation.table import draw_up_table
from bodyaware_studio.simulation.verdict import judge

_HIP_SQUEEZE_M = 0.025  # how much hips give between arms
_MOST_ROUNDS = 14
_NO_CONTACTS, _FIXED = np.zeros(0, CONTACT), DofMap.of((), symmetric=False)


class _Stage(NamedTuple):
    margin: float  # supports are looked for this far outside the skin
    grips: bool
    patience: StoppingCriteria
    settled: float  # a round that moves the body less than this is the last


_STEERING = _Stage(0.03, False, StoppingCriteria(0.018, 3e-4, 8), 0.0008)
_LAYING_ARMS = _Stage(0.03, True, StoppingCriteria(0.03, 1e-3, 8), 0.005)
_LETTING_GO = _Stage(0.012, True, StoppingCriteria(0.012, 1e-4, 12), 0.0008)
_LAST_STEPS = StoppingCriteria(0.012, 1e-5, 25)


def sit_down(
    sitter: Sitter, scene: Scene, manner: PostureIntent = SITTING_BACK, shifts: Sequence[Shift] = SHIFTS
) -> Sit:
    """People try the plain way first, and shift if it does not work. The first obstacle is the one reported."""
    asked = None if manner.pose is None else np.array(manner.pose)
    even = asked is None or np.allclose(asked[3:], mirrored(asked)[3:])
    probes = RayProbes(
        sitter if asked is None or even else with_sit_bones_level(sitter, asked), scene, scene.symmetric and even
    )
    if (excess := probes.hips_too_wide_by(first_guess(probes)[1])) > _HIP_SQUEEZE_M + scene.back_material.travel / 2:
        return Sit.stopped(Obstacle.TOO_NARROW, 1000 * excess)
    failures = []
    for shift in shifts:
        if (sit := _Attempt(probes).run(manner, shift)).rest:
            return sit
        failures.append(sit)
    return failures[0]


class _Attempt:
    def __init__(self, probes: RayProbes) -> None:
        self._feelers, self._sitter, self._symmetric = probes, probes.sitter, probes.symmetric
        self._solids, self._skeleton = probes.scene.solids, probes.sitter.skeleton

    def run(self, manner: PostureIntent, shift: Shift) -> Sit:
        probes, sitter, scene, symmetric = self._feelers, self._sitter, self._feelers.scene, self._symmetric
        asked = None if manner.pose is None else np.array(manner.pose)
        placement = place(probes, manner, shift) if asked is None else place_as_asked(probes, asked, shift)
        pose = placement.pose
        heel = probes.joints(pose)[[BodyJoint.LEFT_ANKLE, BodyJoint.RIGHT_ANKLE], 2].min() - sitter.build.heel
        self._solids = self._solids._replace(footrest=footrest_at(scene, float(heel)))

        will_rest = manner.elbow_slack is not None and scene.table_height is not None
        self._skeleton = self._with_limbs_resting(pose, (will_rest, will_rest), placement.held_up)
        steering = muscles.Steering(sitter, placement, self._load(_NO_CONTACTS, pose), symmetric)
        warm = {} if scene.warm is None else scene.warm
        start = pose + warm.get((manner, shift), 0.0)
        pose, _ = self._come_to_rest(sitter.rough, SampleGroup.ALL_BUT_ARMS, steering.springs_at, start, _STEERING)
        warm[manner, shift] = pose - placement.pose

        at_table = draw_up_table(probes, pose, scene.table_height) if scene.table_height else None
        if asked is None or shift.arms_in_lap:
            pose, resting, at_table = aim_arms(probes, pose, manner, at_table, not shift.arms_in_lap)
        else:
            pose, resting, at_table = LaidArms(pose, (False, False), at_table)
        if at_table and (will_rest and any(resting) or asked is not None):
            self._solids = self._solids._replace(table=at_table.table)
        self._skeleton = self._with_limbs_resting(pose, resting, placement.held_up)
        slack = muscles.slack_arms(pose, self._load(_NO_CONTACTS, pose), resting, sitter.strength, symmetric)
        steered, _ = self._come_to_rest(sitter.rough, SampleGroup.ARMS, lambda _: slack, pose, _LAYING_ARMS)

        # With no force left but gravity, contact and friction, the body finds its true rest.
        everywhere = sitter.rough.part(SampleGroup.ALL, symmetric).copy()
        touching = self._contacts(sitter.rough.samples, steered, steered, _STEERING._replace(margin=0.0), everywhere)
        held = muscles.Holding(steered, self._load(touching, steered), resting, sitter.strength, symmetric)
        pose, contacts = self._come_to_rest(sitter.fine, SampleGroup.ALL, held.springs_at, steered, _LETTING_GO)
        pose = relax(self._skeleton, contacts, held.springs_at(pose), pose, _LAST_STEPS)
        joints, torques = probes.joints(pose), self._load(contacts, pose)
        rest = Rest(
            pose=pose,
            joints=joints,
            loads=loads_of(contacts, scene.seat, symmetric),
            weight=sitter.weight,
            centre_of_mass=self._skeleton.centre_of_mass(pose),
            torques=torques,
            gaps=measure_gaps(probes, pose, joints, placement.foothold),
            carriage=placement.carriage,
            strained=placement.strained,
            foothold=placement.foothold,
            footrest=self._solids.footrest,
            at_table=at_table,
        )
        return judge(scene, rest, probes.joints(steered), sitter.build.stature)

    def _with_limbs_resting(self, pose: Array, supported: tuple[bool, ...], held_up: BodyJoint | None) -> Skeleton:
        """The thighs carry the hands that lie on them, and one carries a leg that is crossed over it."""
        skeleton, joints, thigh = self._sitter.skeleton, self._feelers.joints(pose), self._sitter.build.thigh
        for side in (0, 1):
            hip = BodyJoint.LEFT_HIP + side
            to_hand = joints[BodyJoint.LEFT_HAND + side] - (
                0.3 * joints[hip] + 0.7 * joints[BodyJoint.LEFT_KNEE + side]
            )
            if not supported[side] and to_hand @ to_hand < (0.6 * thigh) ** 2:
                for bone, share in ((BodyJoint.LEFT_WRIST, 1.0), (BodyJoint.LEFT_ELBOW, 0.5)):
                    skeleton = resting_on(skeleton, pose, bone + side, share, hip)
        if held_up and joints[BodyJoint.LEFT_KNEE, 0] - joints[BodyJoint.RIGHT_KNEE, 0] < 0.25 * thigh:
            side = held_up - BodyJoint.LEFT_HIP
            for bone, share in ((BodyJoint.LEFT_ANKLE, 1.0), (BodyJoint.LEFT_KNEE, 1.0), (BodyJoint.LEFT_HIP, 0.45)):
                skeleton = resting_on(skeleton, pose, bone + side, share, int(held_up.twin))
        return skeleton

    def _contacts(self, samples: Array, pose: Array, anchored: Array, stage: _Stage, near: Array) -> Array:
        search = ContactSearch(stage.margin, 1.0 + self._symmetric, stage.grips)
        return find_contacts(self._solids, samples, self._skeleton.joints, pose, anchored, search, near)

    def _load(self, contacts: Array, pose: Array) -> Array:
        """What gravity and these contacts exert on each pose number."""
        load = load_and_stiffness(self._skeleton, contacts, _FIXED, pose)[0]
        return (load + TWIN_SIGNS * load[TWIN_NUMBERS]) / 2 if self._symmetric else load

    def _come_to_rest(
        self, skin: Skin, part: SampleGroup, springs_at: Callable[[Array], Springs], start: Array, stage: _Stage
    ) -> tuple[Array, Array]:
        """Finds the supports and relaxes against them, by turns. Returns the pose and the last contacts."""
        pose, searched, near = start, start, skin.part(part, self._symmetric).copy()
        for round_number in range(_MOST_ROUNDS):
            if distance(pose, searched) > stage.margin / 3:  # until then, what met nothing is not tried again
                searched, near[:] = pose, skin.part(part, self._symmetric)
            contacts = self._contacts(skin.samples, pose, start, stage, near)
            before, pose = pose, relax(self._skeleton, contacts, springs_at(pose), pose, stage.patience)
            # Samples at an edge can flicker on and off for ever, so later rounds ask for less.
            if distance(before, pose) < stage.settled * (1 + round_number / 2):
                break
        return pose, contacts
