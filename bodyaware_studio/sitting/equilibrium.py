"""Newton's method for a pose in which gravity, contact, friction and joint springs balance.

Supports are fixed planes here; the caller finds them anew between calls.
"""

from typing import NamedTuple

import numpy as np

from bodyaware_studio.arrays import Array, kernel
from bodyaware_studio.body.pose import JOINT_LIMITS, POSE_SIZE
from bodyaware_studio.body.skeleton import JOINT_COUNT, PARENTS, POSED_JOINT_COUNT
from bodyaware_studio.body.skinning import BONES_PER_POINT, bone_transforms
from bodyaware_studio.geometry.rotations import compose, rotation_rates
from bodyaware_studio.sitting.contact import Contacts, carried, skin_points
from bodyaware_studio.sitting.materials import SLIP_M, squeeze
from bodyaware_studio.sitting.sitter import Skeleton

_LOWEST = np.concatenate([np.full(3, -np.inf), JOINT_LIMITS[0].ravel()])
_HIGHEST = np.concatenate([np.full(3, np.inf), JOINT_LIMITS[1].ravel()])
_LIMIT_STIFFNESS = 5000.0  # N·m/rad
LEVER_M = 0.4  # turns an angle into a comparable distance
_LONGEST_STEP_M = 0.02


class Springs(NamedTuple):
    """Energy ½ dᵀ stiffness d + preload · d, where d is the pose less `rest`. Only `free` numbers move."""

    free: Array
    rest: Array
    stiffness: Array
    preload: Array


class Grip(NamedTuple):
    """Friction holds each contact near its anchor."""

    anchors: Array
    coefficients: Array


@kernel
def contact_forces(contacts: Contacts, grip: Grip, points: Array) -> tuple[Array, Array, Array]:
    """At the posed `points`: each contact's force with friction, its normal force, and its stiffness."""
    forces, pressing, stiffness = np.zeros((len(points), 3)), np.zeros(len(points)), np.zeros(len(points))
    for row in range(len(points)):
        depth = _depth(contacts, points, row)
        if depth > 0:
            pressure, slope, _ = squeeze(depth, contacts.thickness[row], contacts.travel[row], contacts.knee_pa)
            pressing[row], stiffness[row] = pressure * contacts.areas[row], slope * contacts.areas[row]
            ux, uy, uz, span = _slip(contacts, grip, points, row)
            drag = grip.coefficients[row] / span
            forces[row, 0] = pressing[row] * (contacts.normals[row, 0] - drag * ux)
            forces[row, 1] = pressing[row] * (contacts.normals[row, 1] - drag * uy)
            forces[row, 2] = pressing[row] * (contacts.normals[row, 2] - drag * uz)
    return forces, pressing, stiffness


@kernel
def _depth(contacts: Contacts, points: Array, row: int) -> float:
    depth = 0.0
    for axis in range(3):
        depth += (contacts.points[row, axis] - points[row, axis]) * contacts.normals[row, axis]
    return depth


@kernel
def _slip(contacts: Contacts, grip: Grip, points: Array, row: int) -> tuple[float, float, float, float]:
    """The slide along the support, and its length rounded off so that friction is smooth and under μ."""
    nx, ny, nz = contacts.normals[row, 0], contacts.normals[row, 1], contacts.normals[row, 2]
    x, y, z = (
        points[row, 0] - grip.anchors[row, 0],
        points[row, 1] - grip.anchors[row, 1],
        points[row, 2] - grip.anchors[row, 2],
    )
    along = x * nx + y * ny + z * nz
    x, y, z = x - along * nx, y - along * ny, z - along * nz
    return x, y, z, np.sqrt(x * x + y * y + z * z + SLIP_M * SLIP_M)


@kernel
def _energy(
    skeleton: Skeleton, contacts: Contacts, grip: Grip, pressing: Array, springs: Springs, pose: Array
) -> float:
    """Friction takes its normal forces from `pressing`, which makes it a potential for one step."""
    transforms = bone_transforms(skeleton.joints, pose)[0]
    points = skin_points(contacts, transforms)
    total = 0.0
    for bone in range(JOINT_COUNT):
        height = transforms[bone, 1, 3]
        for axis in range(3):
            height += transforms[bone, 1, axis] * skeleton.centres[bone, axis]
        total += skeleton.weights[bone] * height
    for row in range(len(points)):
        depth = _depth(contacts, points, row)
        if depth > 0:
            total += (
                contacts.areas[row] * squeeze(depth, contacts.thickness[row], contacts.travel[row], contacts.knee_pa)[2]
            )
        if grip.coefficients[row] * pressing[row] > 0:
            total += grip.coefficients[row] * pressing[row] * _slip(contacts, grip, points, row)[3]
    for i in range(POSE_SIZE):
        pull = springs.preload[i]
        for j in range(POSE_SIZE):
            pull += 0.5 * springs.stiffness[i, j] * (pose[j] - springs.rest[j])
        past_limit = pose[i] - min(max(pose[i], _LOWEST[i]), _HIGHEST[i])
        total += pull * (pose[i] - springs.rest[i]) + 0.5 * _LIMIT_STIFFNESS * past_limit**2
    return total


@kernel
def _axes(transforms: Array, pose: Array) -> Array:
    """(69, 3) float: the world direction in which each pose number moves or turns the body."""
    axes = np.zeros((POSE_SIZE, 3))
    axes[0, 0] = axes[1, 1] = axes[2, 2] = 1.0
    for joint in range(POSED_JOINT_COUNT):
        rates = rotation_rates(pose[3 + 3 * joint : 6 + 3 * joint])
        axes[3 + 3 * joint : 6 + 3 * joint] = (compose(transforms[PARENTS[joint]], rates) if joint else rates).T
    return axes


@kernel
def _add_lever(
    levers: Array, touched: Array, count: int, joints: Array, bone: int, weight: float, x: float, y: float, z: float
) -> int:
    """A skinned point turns about joint j with the lever Σ w (T v - joint), over the bones at or below j."""
    joint = bone if bone < POSED_JOINT_COUNT else PARENTS[bone]
    while joint >= 0:
        slot = 0
        while slot < count and touched[slot] != joint:
            slot += 1
        if slot == count:
            touched[slot] = joint
            levers[slot, 0] = levers[slot, 1] = levers[slot, 2] = 0.0
            count += 1
        levers[slot, 0] += weight * (x - joints[joint, 0])
        levers[slot, 1] += weight * (y - joints[joint, 1])
        levers[slot, 2] += weight * (z - joints[joint, 2])
        joint = PARENTS[joint]
    return count


@kernel
def load_and_stiffness(
    skeleton: Skeleton, contacts: Contacts, grip: Grip, free: Array, pose: Array
) -> tuple[Array, Array, Array]:
    """What gravity and contact exert on each pose number, the stiffness among the free ones, and the normal forces."""
    transforms, joints = bone_transforms(skeleton.joints, pose)
    axes, points = _axes(transforms, pose), skin_points(contacts, transforms)
    forces, pressing, springiness = contact_forces(contacts, grip, points)
    on_bones = contacts.on_bones
    is_free = np.zeros(POSE_SIZE, np.bool_)
    is_free[free] = True
    load, stiffness = np.zeros(POSE_SIZE), np.zeros((POSE_SIZE, POSE_SIZE))
    moments = np.zeros((POSED_JOINT_COUNT, 3, 3))  # Σ lever ⊗ force
    levers, touched = np.empty((JOINT_COUNT, 3)), np.empty(JOINT_COUNT, np.int64)
    numbers, motions = np.empty(POSE_SIZE, np.int64), np.empty((POSE_SIZE, 3))

    for bone in range(JOINT_COUNT):
        x, y, z = carried(
            transforms, bone, skeleton.centres[bone, 0], skeleton.centres[bone, 1], skeleton.centres[bone, 2]
        )
        for slot in range(_add_lever(levers, touched, 0, joints, bone, 1.0, x, y, z)):
            for axis in range(3):
                moments[touched[slot], axis, 1] -= skeleton.weights[bone] * levers[slot, axis]
        load[1] -= skeleton.weights[bone]

    for row in range(len(points)):
        if pressing[row] == 0:
            continue
        count = 0
        for slot in range(BONES_PER_POINT):
            bone, weight = contacts.bones[row, slot], contacts.weights[row, slot]
            if weight > 0:
                x, y, z = carried(
                    transforms, bone, on_bones[row, slot, 0], on_bones[row, slot, 1], on_bones[row, slot, 2]
                )
                count = _add_lever(levers, touched, count, joints, bone, weight, x, y, z)
        size = 0
        for number in range(3):
            load[number] += forces[row, number]
            if is_free[number]:
                numbers[size] = number
                motions[size, 0], motions[size, 1], motions[size, 2] = axes[number, 0], axes[number, 1], axes[number, 2]
                size += 1
        for slot in range(count):
            joint, x, y, z = touched[slot], levers[slot, 0], levers[slot, 1], levers[slot, 2]
            for axis in range(3):
                moments[joint, 0, axis] += x * forces[row, axis]
                moments[joint, 1, axis] += y * forces[row, axis]
                moments[joint, 2, axis] += z * forces[row, axis]
            for number in range(3 + 3 * joint, 6 + 3 * joint):
                if is_free[number] and x * x + y * y + z * z > 1e-6:  # under a millimetre adds nothing
                    numbers[size] = number
                    motions[size, 0] = axes[number, 1] * z - axes[number, 2] * y
                    motions[size, 1] = axes[number, 2] * x - axes[number, 0] * z
                    motions[size, 2] = axes[number, 0] * y - axes[number, 1] * x
                    size += 1
        nx, ny, nz = contacts.normals[row, 0], contacts.normals[row, 1], contacts.normals[row, 2]
        ux, uy, uz, span = _slip(contacts, grip, points, row)
        shear = grip.coefficients[row] * pressing[row] / span
        for a in range(size):
            x, y, z = motions[a, 0], motions[a, 1], motions[a, 2]
            normal = (springiness[row] - shear) * (x * nx + y * ny + z * nz)
            sliding = 0.9 * shear * (x * ux + y * uy + z * uz) / (span * span)  # 1 would be exact, and overshoot
            x, y, z = (
                shear * x + normal * nx - sliding * ux,
                shear * y + normal * ny - sliding * uy,
                shear * z + normal * nz - sliding * uz,
            )
            for b in range(a):
                stiffness[numbers[a], numbers[b]] += x * motions[b, 0] + y * motions[b, 1] + z * motions[b, 2]
            stiffness[numbers[a], numbers[a]] += 0.5 * (x * motions[a, 0] + y * motions[a, 1] + z * motions[a, 2])
    _add_turning(moments, axes, load, stiffness)
    return load, stiffness + stiffness.T, pressing


@kernel
def _add_turning(moments: Array, axes: Array, load: Array, half_stiffness: Array) -> None:
    """Adds each joint's torque, and how turning changes it: what makes a leg hang and a trunk topple."""
    for joint in range(POSED_JOINT_COUNT):
        m = moments[joint]
        trace = m[0, 0] + m[1, 1] + m[2, 2]
        for b in range(3 + 3 * joint, 6 + 3 * joint):
            load[b] = (
                axes[b, 0] * (m[1, 2] - m[2, 1]) + axes[b, 1] * (m[2, 0] - m[0, 2]) + axes[b, 2] * (m[0, 1] - m[1, 0])
            )
            above = joint
            while above >= 0:
                for a in range(3 + 3 * above, 6 + 3 * above):
                    value = 0.0
                    for i in range(3):
                        value += axes[a, i] * (
                            trace * axes[b, i] - m[i, 0] * axes[b, 0] - m[i, 1] * axes[b, 1] - m[i, 2] * axes[b, 2]
                        )
                    half_stiffness[a, b] += value / 2 if above == joint else value
                above = PARENTS[above]


@kernel
def _solve_definite(matrix: Array, right: Array) -> tuple[Array, bool]:
    """Cholesky's method, in place, which also tells whether the matrix is positive definite."""
    size, result = len(right), right.copy()
    for i in range(size):
        for j in range(i + 1):
            value = matrix[i, j]
            for k in range(j):
                value -= matrix[i, k] * matrix[j, k]
            if j < i:
                matrix[i, j] = value / matrix[j, j]
                result[i] -= matrix[i, j] * result[j]
            elif value > 0:
                matrix[i, i] = np.sqrt(value)
            else:
                return result, False
        result[i] /= matrix[i, i]
    for i in range(size - 1, -1, -1):
        for k in range(i + 1, size):
            result[i] -= matrix[k, i] * result[k]
        result[i] /= matrix[i, i]
    return result, True


@kernel
def distance(first: Array, second: Array) -> float:
    """About how far any point of the body moves between two poses."""
    change = np.abs(first - second)
    return max(change[:3].max(), LEVER_M * change[3:].max())


@kernel
def relax(
    skeleton: Skeleton,
    contacts: Contacts,
    grip: Grip,
    springs: Springs,
    start: Array,
    reach: float,
    tolerance: float,
    steps: int,
) -> Array:
    """Levenberg-Marquardt steps until one is under `tolerance`, or the body has moved by `reach`."""
    pose, free = start.copy(), springs.free
    units = np.where(free < 3, 1.0, LEVER_M**2)
    damping = 1.0  # N/m
    for _ in range(steps):
        load, stiffness, pressing = load_and_stiffness(skeleton, contacts, grip, free, pose)
        past_limit = pose - np.minimum(np.maximum(pose, _LOWEST), _HIGHEST)
        load -= (
            springs.preload + (springs.stiffness * (pose - springs.rest)).sum(axis=1) + _LIMIT_STIFFNESS * past_limit
        )
        stiffness = (stiffness + springs.stiffness + np.diag(_LIMIT_STIFFNESS * (past_limit != 0)))[free][:, free]
        energy = _energy(skeleton, contacts, grip, pressing, springs, pose)
        moved = 0.0
        for _ in range(12):
            step, definite = _solve_definite(stiffness + np.diag(damping * units), load[free])
            if definite:
                trial = pose.copy()
                trial[free] += step
                length = distance(trial, pose)
                if length < tolerance and damping < 100:
                    return trial
                share = min(1.0, _LONGEST_STEP_M / length)
                for _ in range(3):
                    candidate = pose + share * (trial - pose)
                    if _energy(skeleton, contacts, grip, pressing, springs, candidate) < energy:
                        pose, moved = candidate, share * length
                        break
                    share /= 3
                if moved:
                    break
            damping = max(8 * damping, 50.0)
        damping /= 6
        if not moved or distance(pose, start) > reach:
            break
    return pose
