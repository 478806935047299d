"""The default solver: place the body, steer it into its posture, lay the arms, then let go."""

from dataclasses import replace

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.body.skeleton import Joint
from bodyaware_studio.body.skinning import bone_transforms
from bodyaware_studio.geometry.mesh import smoothstep
from bodyaware_studio.sitting import muscles
from bodyaware_studio.sitting.arms import Lap, aim_arms
from bodyaware_studio.sitting.contact import Contacts, World, find_contacts, skin_points
from bodyaware_studio.sitting.equilibrium import Grip, Springs, contact_forces, distance, load_and_stiffness, relax
from bodyaware_studio.sitting.gaps import measure_gaps
from bodyaware_studio.sitting.materials import FRICTION, Surface
from bodyaware_studio.sitting.placing import MANNERS, Manner, NoRoomError, Placement, place
from bodyaware_studio.sitting.seat import PreparedChair, Seat
from bodyaware_studio.sitting.sit import ARMS, BACK, FEET, SEAT, Loads, Rest, Sit
from bodyaware_studio.sitting.sitter import PosedSamples, Sitter, is_arm
from bodyaware_studio.sitting.skin_layout import Region
from bodyaware_studio.sitting.verdict import judge

_MARGIN_M = 0.03  # supports are looked for this far outside the skin
_FINE_MARGIN_M = 0.012
_SETTLED_M = 0.0008
_MOST_ROUNDS = 14
_NONE = np.zeros(0, np.int64)


def sit_down(sitter: Sitter, chair: PreparedChair, surface: Surface, footrest: float = 0.0) -> Sit:
    if chair.seat is None:
        return Sit("cannot_sit", "no seat: nothing is level, large enough and at a height to sit on")
    world = World(chair.tree, surface, footrest)
    failures = []
    for manner in MANNERS:
        try:
            sit = _attempt(sitter, world, chair.seat, manner)
        except NoRoomError as refusal:
            return Sit("cannot_sit", str(refusal))
        if sit.rest:
            return sit
        failures.append(sit)
    return failures[0]


def _attempt(sitter: Sitter, world: World, seat: Seat, manner: Manner) -> Sit:
    placement = place(sitter, world, seat, manner)
    pose = _settle(sitter, world, placement)
    pose, resting = _lay_arms(sitter, world, seat if manner.uses_armrests else replace(seat, arms=(None, None)), pose)
    load = _load(sitter, world, np.arange(len(sitter.rough.rest)), pose)
    rest = _let_go(sitter, world, muscles.holding(pose, load, resting, sitter.strength), placement.overreach)
    return judge(sitter, world, rest, pose)


def _load(sitter: Sitter, world: World, chosen: Array, pose: Array) -> Array:
    """What gravity and the `chosen` samples' contacts exert on each pose number."""
    contacts = find_contacts(world, sitter.rough.posed(pose), chosen, 0.0)
    return load_and_stiffness(sitter.skeleton, contacts, _no_grip(contacts), _NONE, pose)[0]


def _no_grip(contacts: Contacts) -> Grip:
    return Grip(contacts.points, np.zeros(len(contacts.points)))


def _grip(contacts: Contacts, first: PosedSamples) -> Grip:
    """People wriggle until steep supports hold them no more, so only level ones grip."""
    grips = smoothstep(0.3, 0.7, contacts.normals[:, 1]) * (first.samples.regions[contacts.samples] != Region.TRUNK)
    return Grip(first.points[contacts.samples] + contacts.dents, FRICTION * grips)


def _together(first: Contacts, second: Contacts) -> Contacts:
    return Contacts._make([*map(np.concatenate, zip(first[:-1], second[:-1], strict=True)), first.knee_pa])


def _settle(sitter: Sitter, world: World, placement: Placement) -> Array:
    pose, chosen = placement.pose, np.flatnonzero(~is_arm(sitter.rough))
    steering = muscles.Steering(placement, _load(sitter, world, _NONE, pose), sitter.strength)
    for round_number in range(_MOST_ROUNDS):
        contacts = find_contacts(world, sitter.rough.posed(pose), chosen, _MARGIN_M)
        before, pose = (
            pose,
            relax(
                sitter.skeleton, contacts, _no_grip(contacts), steering.springs_at(pose), pose, 0.6 * _MARGIN_M, 3e-4, 8
            ),
        )
        if round_number and distance(before, pose) < _SETTLED_M * (1 + round_number / 2):
            break
    return pose


def _lay_arms(sitter: Sitter, world: World, seat: Seat, pose: Array) -> tuple[Array, list[bool]]:
    lap, chosen = Lap(sitter, pose), np.flatnonzero(is_arm(sitter.rough))
    pose, resting = aim_arms(sitter, world, seat, lap, pose)
    springs, aimed = muscles.slack_arms(pose, resting, sitter.strength), sitter.rough.posed(pose)
    for round_number in range(_MOST_ROUNDS):
        posed = sitter.rough.posed(pose) if round_number else aimed
        contacts = _together(find_contacts(world, posed, chosen, _MARGIN_M), lap.contacts(posed))
        before, pose = pose, relax(sitter.skeleton, contacts, _grip(contacts, aimed), springs, pose, _MARGIN_M, 1e-3, 8)
        if distance(before, pose) < 3 * _SETTLED_M * (2 + round_number):
            break
    return pose, resting


def _let_go(sitter: Sitter, world: World, springs: Springs, overreach: float) -> Rest:
    """With no force left but gravity, contact and friction, the body finds its true rest."""
    samples, skeleton, pose = sitter.fine, sitter.skeleton, springs.rest
    everywhere = np.arange(len(samples.rest))
    first = samples.posed(pose)
    for round_number in range(_MOST_ROUNDS):
        contacts = find_contacts(world, samples.posed(pose) if round_number else first, everywhere, _FINE_MARGIN_M)
        grip = _grip(contacts, first)
        before, pose = pose, relax(skeleton, contacts, grip, springs, pose, _FINE_MARGIN_M, 1e-4, 12)
        # Samples at an edge can flicker on and off for ever, so later rounds ask for less.
        if distance(before, pose) < _SETTLED_M * (1 + round_number / 2):
            break
    pose = relax(skeleton, contacts, grip, springs, pose, _FINE_MARGIN_M, 1e-5, 25)

    transforms, joints = bone_transforms(skeleton.joints, pose)
    torques = load_and_stiffness(skeleton, contacts, grip, _NONE, pose)[0]
    loads = _loads(
        contacts, grip, skin_points(contacts, transforms), samples.regions[contacts.samples], joints[Joint.LEFT_HIP, 1]
    )
    gaps = measure_gaps(sitter, world, pose, overreach)
    return Rest(pose, joints, loads, sitter.weight, skeleton.centre_of_mass(pose), torques, gaps)


def _loads(contacts: Contacts, grip: Grip, points: Array, regions: Array, hip_y: float) -> Loads:
    forces, pressing, _ = contact_forces(contacts, grip, points)
    nx, ny, nz = contacts.normals.T
    supports = np.select(
        [
            regions == Region.FOOT,
            (regions >= Region.UPPER_ARM) & (nz < 0.6),
            (regions == Region.SHANK) | ((regions <= Region.THIGH) & (contacts.spots[:, 1] < hip_y - 0.055)),
            np.abs(nx) > 0.75,
            (regions >= Region.TRUNK) | ((regions == Region.RUMP) & (nz > ny)),
        ],
        [FEET, ARMS, SEAT, ARMS, BACK],
        SEAT,
    )
    loaded = pressing > 1e-6
    columns = (
        contacts.spots,
        forces,
        contacts.normals,
        contacts.areas,
        pressing / np.maximum(contacts.areas, 1e-12),
        supports,
        regions,
        points - contacts.dents,
    )
    return Loads(*(column[loaded] for column in columns))
