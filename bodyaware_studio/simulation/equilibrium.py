"""Newton's method for a pose in which gravity, contact, friction and joint springs balance.

Supports are fixed planes here; the caller finds them anew between calls.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from bodyaware_studio.arrays import Array, inner_kernel, kernel
from bodyaware_studio.body.pose import JOINT_LIMITS, POSE_SIZE, dof_of, mirror_pose, rotations
from bodyaware_studio.body.skeleton import (
    JOINT_COUNT,
    PARENTS,
    POSED_JOINT_COUNT,
    SPINE,
    BodyJoint,
    both_sides,
    joint_subtree,
)
from bodyaware_studio.body.skinning import BONES_PER_POINT, bone_transforms
from bodyaware_studio.geometry.rotations import compose, rotation_jacobian
from bodyaware_studio.geometry.vectors import (
    ZERO,
    Vector,
    add_scaled,
    cross,
    dot,
    minus,
    row_of,
    scaled,
    store,
    store_row,
    to_world,
    vector,
)
from bodyaware_studio.simulation.contact import contact_point, contact_response
from bodyaware_studio.simulation.samples import Record
from bodyaware_studio.simulation.sitter import Skeleton

_LOWEST = np.concatenate([np.full(3, -np.inf), JOINT_LIMITS[0].ravel()])
_HIGHEST = np.concatenate([np.full(3, np.inf), JOINT_LIMITS[1].ravel()])
_LIMIT_STIFFNESS = 5000.0  # N·m/rad; a penalty
_LEVER_M = 0.4  # turns an angle into a comparable distance
# How far each rotation moves the skin, for each radian. A hand, a foot or a head is short.
_REACHES_M = np.full(POSE_SIZE, _LEVER_M)
rotations(_REACHES_M)[
    both_sides([BodyJoint.LEFT_ANKLE, BodyJoint.LEFT_WRIST, BodyJoint.LEFT_COLLAR, BodyJoint.NECK])
] = 0.2
# The legs and the spine pitch in one plane, so a bone that turns against its parent hardly moves.
_PITCHES_WITH = np.full(POSE_SIZE, -1)
for _joint in both_sides([*joint_subtree(BodyJoint.LEFT_HIP), *SPINE, BodyJoint.NECK]):
    _PITCHES_WITH[dof_of(_joint, 0)] = dof_of(PARENTS[_joint], 0)
_LONGEST_STEP_M = 0.02
_MIRROR = mirror_pose(np.arange(1.0, POSE_SIZE + 1))
_TWIN_DOFS, _TWIN_SIGNS = np.abs(_MIRROR).astype(int) - 1, np.sign(_MIRROR)


class DofMap(NamedTuple):
    """Which degrees of freedom (entries of the pose) may move. Each follows one of the unknowns, with a sign."""

    unknown_of: Array  # (69,) int; -1 for a fixed entry
    signs: Array
    unknowns: int

    @classmethod
    def of(cls, dofs: Iterable[int], symmetric: bool) -> "DofMap":
        """Free these entries. In a symmetric sit, mirrored pairs share an unknown and sideways motion is fixed."""
        unknown_of, signs, count = np.full(POSE_SIZE, -1), np.ones(POSE_SIZE), 0
        for dof in sorted(dofs):
            opposite, sign = _TWIN_DOFS[dof], _TWIN_SIGNS[dof]
            if symmetric and opposite < dof:
                unknown_of[dof], signs[dof] = unknown_of[opposite], sign
            elif not symmetric or opposite != dof or sign > 0:
                unknown_of[dof], count = count, count + 1
        return cls(unknown_of, signs, count)


class Springs(NamedTuple):
    """Joint springs, with the energy ½ dᵀ stiffness d + preload · d, where d is the pose minus `rest`."""

    dof_map: DofMap
    rest: Array
    stiffness: Array
    preload: Array


class StoppingCriteria(NamedTuple):
    reach: float  # stop once the body has moved this far, since contacts were searched for no further
    tolerance: float  # this and the reach are in metres at the model size
    steps: int


@inner_kernel
def _slide(contact: Record, point: Vector) -> tuple[Vector, float]:
    """Return the slide along the support, and its length smoothed so that friction is differentiable and under μ."""
    normal, offset = vector(contact.normal), minus(point, vector(contact.anchor))
    slide = add_scaled(offset, normal, -dot(offset, normal))
    return slide, np.sqrt(dot(slide, slide) + contact.slip**2)


@kernel
def _gravity_energy(skeleton: Skeleton, transforms: Array) -> float:
    total = 0.0
    for bone in range(JOINT_COUNT):
        total += skeleton.weights[bone] * to_world(transforms, bone, row_of(skeleton.centres, bone))[1]
    return total


@kernel
def _past_limit(pose: Array, dof: int) -> float:
    return pose[dof] - min(max(pose[dof], _LOWEST[dof]), _HIGHEST[dof])


@kernel
def _spring_energy(springs: Springs, free: Array, pose: Array) -> float:
    total = 0.0
    for i in free:
        pull = springs.preload[i]
        for j in free:
            pull += 0.5 * springs.stiffness[i, j] * (pose[j] - springs.rest[j])
        total += pull * (pose[i] - springs.rest[i]) + 0.5 * _LIMIT_STIFFNESS * _past_limit(pose, i) ** 2
    return total


@kernel
def _energy(skeleton: Skeleton, contacts: Array, pose: Array) -> float:
    """Return the energy of gravity and contact. Normal forces are frozen, which gives friction a potential."""
    transforms = bone_transforms(skeleton.joints, pose)[0]
    total = _gravity_energy(skeleton, transforms)
    for row in range(len(contacts)):
        contact = contacts[row]
        point = contact_point(contact, transforms)
        depth = contact.level - dot(point, vector(contact.normal))
        if depth > 0:
            total += contact.area * contact_response(contact, depth)[2]
        if contact.friction * contact.normal_force > 0:
            total += contact.friction * contact.normal_force * _slide(contact, point)[1]
    return total


@kernel
def _axes(transforms: Array, pose: Array) -> Array:
    """Return the (69, 3) world directions along which each degree of freedom moves, or about which it turns."""
    axes = np.zeros((POSE_SIZE, 3))
    axes[0, 0] = axes[1, 1] = axes[2, 2] = 1.0
    for joint in range(POSED_JOINT_COUNT):
        rates = rotation_jacobian(pose[3 + 3 * joint : 6 + 3 * joint])
        if joint:
            rates = compose(transforms[PARENTS[joint]], rates)
        for axis in range(3):
            store_row(axes, 3 + 3 * joint + axis, (rates[0, axis], rates[1, axis], rates[2, axis]))
    return axes


@inner_kernel
def _add_lever(levers: Array, touched: Array, count: int, joints: Array, bone: int, weight: float, at: Vector) -> int:
    """Add a bone's term to the lever Σ w (T v - joint) of each joint above it, and return the count of joints."""
    joint = bone if bone < POSED_JOINT_COUNT else PARENTS[bone]
    while joint >= 0:
        slot = 0
        while slot < count and touched[slot] != joint:
            slot += 1
        lever = row_of(levers, slot) if slot < count else ZERO
        touched[slot], count = joint, max(count, slot + 1)
        store_row(levers, slot, add_scaled(lever, minus(at, row_of(joints, joint)), weight))
        joint = PARENTS[joint]
    return count


@kernel
def load_and_stiffness(skeleton: Skeleton, contacts: Array, dof_map: DofMap, pose: Array) -> tuple[Array, Array, float]:
    """Return the generalised forces of gravity and contact, the stiffness among the unknowns, and the energy.

    Each contact's point and forces are updated to this pose.
    """
    transforms, joints = bone_transforms(skeleton.joints, pose)
    axes, energy = _axes(transforms, pose), _gravity_energy(skeleton, transforms)
    unknown_of, signs, unknowns = dof_map
    load, half = np.zeros(POSE_SIZE), np.zeros((unknowns, unknowns))  # the stiffness is `half` plus its transpose
    moments = np.zeros((POSED_JOINT_COUNT, 3, 3))  # Σ lever ⊗ force
    levers, touched = np.empty((JOINT_COUNT, 3)), np.empty(JOINT_COUNT, np.int64)
    movers, motions = np.empty(POSE_SIZE, np.uint64), np.empty((POSE_SIZE, 3))  # unsigned, to index quicker

    for bone in range(JOINT_COUNT):
        centre = to_world(transforms, bone, row_of(skeleton.centres, bone))
        for slot in range(_add_lever(levers, touched, 0, joints, bone, 1.0, centre)):
            for axis in range(3):
                moments[touched[slot], axis, 1] -= skeleton.weights[bone] * levers[slot, axis]
        load[1] -= skeleton.weights[bone]

    for row in range(len(contacts)):
        contact = contacts[row]
        point, normal = contact_point(contact, transforms), vector(contact.normal)
        contact.normal_force, depth = 0.0, contact.level - dot(point, normal)
        if depth <= 0:
            continue
        pressure, tangent, stored = contact_response(contact, depth)
        slide, span = _slide(contact, point)
        contact.normal_force = pressure * contact.area
        shear = contact.friction * contact.normal_force / span
        force = add_scaled(scaled(normal, contact.normal_force), slide, -shear)
        energy += contact.area * stored + shear * span * span
        store(contact.point, point)
        store(contact.force, force)

        count = size = 0
        for slot in range(BONES_PER_POINT):
            if contact.weights[slot] > 0:
                at = to_world(transforms, contact.bones[slot], row_of(contact.on_bones, slot))
                count = _add_lever(levers, touched, count, joints, contact.bones[slot], contact.weights[slot], at)
        for dof in range(3):
            load[dof] += force[dof]
            if unknown_of[dof] >= 0:
                movers[size] = unknown_of[dof]
                store_row(motions, size, row_of(axes, dof))
                size += 1
        for slot in range(count):
            joint, lever = touched[slot], row_of(levers, slot)
            for axis in range(3):
                moments[joint, axis, 0] += lever[axis] * force[0]
                moments[joint, axis, 1] += lever[axis] * force[1]
                moments[joint, axis, 2] += lever[axis] * force[2]
            if dot(lever, lever) > 1e-6:  # under a millimetre adds nothing
                for dof in range(3 + 3 * joint, 6 + 3 * joint):
                    if unknown_of[dof] >= 0:
                        movers[size] = unknown_of[dof]
                        store_row(motions, size, scaled(cross(row_of(axes, dof), lever), signs[dof]))
                        size += 1
        for a in range(size):
            motion = row_of(motions, a)
            resisted = add_scaled(scaled(motion, shear), normal, (tangent * contact.area - shear) * dot(motion, normal))
            # The exact Hessian has 1 in place of 0.9, but Newton's steps then overshoot.
            resisted = add_scaled(resisted, slide, -0.9 * shear * dot(motion, slide) / span**2)
            own = movers[a]
            for b in range(np.uint64(a)):
                half[own, movers[b]] += dot(resisted, row_of(motions, b))
            half[own, own] += 0.5 * dot(resisted, motion)
    _add_geometric_stiffness(moments, axes, dof_map, load, half)
    for a in range(unknowns):
        for b in range(a + 1):
            half[a, b] = half[b, a] = half[a, b] + half[b, a]
    return load, half, energy


@kernel
def _add_geometric_stiffness(moments: Array, axes: Array, dof_map: DofMap, load: Array, half_stiffness: Array) -> None:
    """Add each joint's torque and its geometric stiffness, which makes a leg hang and a trunk topple."""
    unknown_of, signs, _ = dof_map
    for joint in range(POSED_JOINT_COUNT):
        m = moments[joint]
        torque, trace = (m[1, 2] - m[2, 1], m[2, 0] - m[0, 2], m[0, 1] - m[1, 0]), m[0, 0] + m[1, 1] + m[2, 2]
        for b in range(3 + 3 * joint, 6 + 3 * joint):
            axis = row_of(axes, b)
            load[b] = dot(axis, torque)
            product = dot(row_of(m, 0), axis), dot(row_of(m, 1), axis), dot(row_of(m, 2), axis)
            change = minus(scaled(axis, trace), product)
            above = joint
            while above >= 0 and unknown_of[b] >= 0:
                for a in range(3 + 3 * above, 6 + 3 * above):
                    if unknown_of[a] >= 0:
                        value = signs[a] * signs[b] * dot(row_of(axes, a), change)
                        half_stiffness[unknown_of[a], unknown_of[b]] += value / 2 if above == joint else value
                above = PARENTS[above]


@kernel
def _solve_definite(matrix: Array, damping: Array, right: Array) -> tuple[Array, bool]:
    """Solve the damped system by Cholesky's method. Return the solution, and whether the matrix was definite."""
    size, factor, result = len(right), np.empty_like(matrix), right.copy()
    for i in range(size):
        for j in range(i + 1):
            value = matrix[i, j] + (damping[i] if i == j else 0.0)
            for k in range(j):
                value -= factor[i, k] * factor[j, k]
            if j < i:
                factor[i, j] = value / factor[j, j]
                result[i] -= factor[i, j] * result[j]
            elif value > 0:
                factor[i, i] = np.sqrt(value)
            else:
                return result, False
        result[i] /= factor[i, i]
    for i in range(size - 1, -1, -1):
        for k in range(i + 1, size):
            result[i] -= factor[k, i] * result[k]
        result[i] /= factor[i, i]
    return result, True


@kernel
def pose_distance(first: Array, second: Array, size: float) -> float:
    """Return roughly the furthest that any point moves between two poses of a body of this size, at the model size."""
    furthest = 0.0
    for dof in range(POSE_SIZE):
        change, parent = first[dof] - second[dof], _PITCHES_WITH[dof]
        while parent >= 0:
            change, parent = change + first[parent] - second[parent], _PITCHES_WITH[parent]
        furthest = max(furthest, abs(change) * (1 / size if dof < 3 else _REACHES_M[dof]))
    return furthest


@kernel
def _apply_step(pose: Array, dof_map: DofMap, free: Array, step: Array, share: float) -> Array:
    result = pose.copy()
    for dof in free:
        result[dof] += share * dof_map.signs[dof] * step[dof_map.unknown_of[dof]]
    return result


@kernel
def _add_springs(springs: Springs, free: Array, pose: Array, load: Array, stiffness: Array) -> Array:
    """Add the springs and the joint limits to `stiffness`, and return the net load on each unknown."""
    unknown_of, signs, unknowns = springs.dof_map
    net = np.zeros(unknowns)
    for i in free:
        pull = springs.preload[i] + _LIMIT_STIFFNESS * _past_limit(pose, i)
        if _past_limit(pose, i) != 0:
            stiffness[unknown_of[i], unknown_of[i]] += _LIMIT_STIFFNESS
        for j in free:
            pull += springs.stiffness[i, j] * (pose[j] - springs.rest[j])
            stiffness[unknown_of[i], unknown_of[j]] += signs[i] * signs[j] * springs.stiffness[i, j]
        net[unknown_of[i]] += signs[i] * (load[i] - pull)
    return net


@kernel
def relax(skeleton: Skeleton, contacts: Array, springs: Springs, start: Array, criteria: StoppingCriteria) -> Array:
    """Return the pose after Levenberg-Marquardt steps towards equilibrium against these contacts."""
    pose, dof_map, size = start, springs.dof_map, skeleton.size
    free, units = np.flatnonzero(dof_map.unknown_of >= 0), np.empty(dof_map.unknowns)
    for dof in free:
        units[dof_map.unknown_of[dof]] = size**2 if dof < 3 else size**4 * _LEVER_M**2
    damping = 1.0  # N/m
    for _ in range(criteria.steps):
        load, stiffness, energy = load_and_stiffness(skeleton, contacts, dof_map, pose)
        net = _add_springs(springs, free, pose, load, stiffness)
        energy += _spring_energy(springs, free, pose)
        improved = False
        for _ in range(12):
            step, definite = _solve_definite(stiffness, damping * units, net)
            if definite:
                whole = _apply_step(pose, dof_map, free, step, 1.0)
                if pose_distance(whole, pose, size) < criteria.tolerance and damping < 100:
                    return whole
                share = min(1.0, _LONGEST_STEP_M / pose_distance(whole, pose, size))
                for _ in range(3):
                    trial = _apply_step(pose, dof_map, free, step, share)
                    improved = _energy(skeleton, contacts, trial) + _spring_energy(springs, free, trial) < energy
                    if improved:
                        pose = trial
                        break
                    share /= 3
                if improved:
                    break
            damping = max(8 * damping, 50.0)
        damping /= 6
        if not improved or pose_distance(pose, start, size) > criteria.reach:
            break
    return pose
