"""Extracts a pose from the arrays that motion capture and SMPL's tools save, with either Y or Z up."""

import re
from collections.abc import Iterable, Mapping

import numpy as np
from scipy.spatial.transform import Rotation

from bodyaware_studio.arrays import Array
from bodyaware_studio.body.skeleton import PARENTS, POSED_JOINT_COUNT, BodyJoint
from bodyaware_studio.errors import InputError

_FULL_POSE = ("poses", "bodyPose", "fullpose", "full_pose", "pose")
_ROOT = ("global_orient", "root_orient", "root_pose")
_BODY = ("body_pose", "pose_body")
_WORLD_ROTATION = "Rh"  # EasyMocap and ZJU-MoCap rotate the whole posed body by this array, root included
_LIKE_A_ROTATION = re.compile(r"(?<![a-z])(?:rot|orient|quat|rh?$)|global_?(?:r|pose)", re.IGNORECASE)
_AMASS_KEYS = ("mocap_framerate", "mocap_frame_rate")
ARRAY_NAMES = (*_FULL_POSE, *_ROOT, *_BODY, _WORLD_ROTATION, *_AMASS_KEYS, "smplVersion")
_JOINT_COUNTS = (22, 24, 52, 55)  # the body alone, SMPL, SMPL-H, SMPL-X
_JOINTS_WITHOUT_ROOT = (21, 23)
_WITH_COMPRESSED_HANDS = (78, 87)  # EasyMocap's SMPL-H and SMPL-X, whose first 66 numbers are the body
_OTHER_MODELS = {3: "SUPR", 4: "SMPL++", 5: "SKEL", 6: "SMIL", 7: "SMPL-XS"}  # by smplVersion; 0 to 2 are supported
_TO_Y_UP = {"y": Rotation.identity(), "z": Rotation.from_euler("x", -90, degrees=True)}
# In degrees; assumed. The two axes are 90 apart, and a sitter leans back further than forward.
_USUAL_LEAN_BACK, _WITHIN_OF_USUAL, _WITHIN_OF_STATED = 15, 40, 60
NO_ROOT = "without the root's rotation, which says how far the sitter leans. Save global_orient with them."


def pose_from_recording(arrays: Mapping[str, Array], frame: int, names: Iterable[str]) -> Array:
    """Return one frame as 69 numbers: Y up, at the origin, facing +Z. `names` lists every array in the file."""
    if other := [int(version) for version in np.ravel(arrays.get("smplVersion", [])) if version not in (0, 1, 2)]:
        model = _OTHER_MODELS.get(other[0], f"model number {other[0]}")
        raise InputError(f"this is a pose of {model}, not of SMPL, SMPL-H or SMPL-X.")
    rotations = _frame_rotations(arrays, frame)
    unread = [name for name in names if name not in ARRAY_NAMES and _LIKE_A_ROTATION.search(name)]
    if unread and not rotations[0].any():
        raise InputError(
            f"the root is not turned at all, and '{unread[0]}' may hold its rotation. If so, name that global_orient."
        )
    stated = "y" if "bodyPose" in arrays else "z" if any(mark in arrays for mark in _AMASS_KEYS) else None
    root = _TO_Y_UP[_up_axis(rotations, stated)] * Rotation.from_rotvec(rotations[0])
    # Where the person stood and which way they faced says nothing about how they sat.
    left = root.apply([1.0, 0, 0])
    rotations[0] = (Rotation.from_euler("y", np.arctan2(left[2], left[0])) * root).as_rotvec()
    return np.concatenate([np.zeros(3), rotations.ravel()])


def check_frame(frame: int, count: int) -> None:
    if not 0 <= frame < count:
        raise InputError(f"there is no frame {frame}; it has {count}, counted from 0.")


def check_radians(rotations: Array) -> None:
    if not (np.abs(rotations) <= 2 * np.pi).all():
        raise InputError("the pose holds numbers that are not angles in radians.")


def _frame_rotations(arrays: Mapping[str, Array], frame: int) -> Array:
    """Return one frame's (22, 3) rotation vectors. The first is the root's, from wherever the file keeps it."""
    whole, root, body = (next((name for name in names if name in arrays), None) for names in (_FULL_POSE, _ROOT, _BODY))
    has_separate_root = bool(root or _WORLD_ROTATION in arrays)
    if body and (root or (has_separate_root and not whole)):
        name, joints = body, _reshape_by_joint(body, arrays[body], _JOINTS_WITHOUT_ROOT)
    elif whole:
        values = arrays[whole]
        if _WORLD_ROTATION in arrays and values.ndim and values.shape[-1] in _WITH_COMPRESSED_HANDS:
            values = values[..., : 3 * POSED_JOINT_COUNT]
        counts = _JOINT_COUNTS + _JOINTS_WITHOUT_ROOT if has_separate_root else _JOINT_COUNTS
        name, joints = whole, _reshape_by_joint(whole, values, counts)
    elif body:
        raise InputError(f"'{body}' holds the joints' angles {NO_ROOT}")
    else:
        raise InputError("expected 'poses', 'global_orient' and 'body_pose', or a .smpl file's 'bodyPose'.")
    check_frame(frame, len(joints))

    def rotation_in(other: str) -> Rotation:
        values = arrays[other]
        if values.size == 3 * len(joints):
            return Rotation.from_rotvec(_rotation_vectors(values.reshape(-1, 1, 3)[frame])[0])
        if values.size == 9 * len(joints) and values.shape[-2:] == (3, 3):
            return Rotation.from_rotvec(_rotation_vectors(values.reshape(-1, 1, 3, 3)[frame])[0])
        raise InputError(f"'{other}' and '{name}' do not hold the same number of frames.")

    rotations = _rotation_vectors(joints[frame, :POSED_JOINT_COUNT])
    if joints.shape[1] in _JOINTS_WITHOUT_ROOT:
        rotations = np.vstack([np.zeros(3), rotations[: POSED_JOINT_COUNT - 1]])
    if root:
        if rotations[0].any() and not rotation_in(root).approx_equal(Rotation.from_rotvec(rotations[0]), atol=0.01):
            raise InputError(f"'{root}' and '{name}' give the root two different rotations. Keep only one of them.")
        rotations[0] = rotation_in(root).as_rotvec()
    if _WORLD_ROTATION in arrays:
        # Converted files often copy Rh into the root and keep it too. It must not count twice.
        own, world = Rotation.from_rotvec(rotations[0]), rotation_in(_WORLD_ROTATION)
        rotations[0] = (world if world.approx_equal(own, atol=1e-4) else world * own).as_rotvec()
    return rotations


def _rotation_vectors(rotations: Array) -> Array:
    """Return (n, 3) rotation vectors from n rotation vectors or n matrices."""
    if rotations.ndim == 3:
        is_orthogonal = np.allclose(rotations @ rotations.transpose(0, 2, 1), np.eye(3), atol=0.01)
        if not is_orthogonal or min(np.linalg.det(rotations)) < 0:
            raise InputError("the pose holds matrices that are not rotations.")
        return Rotation.from_matrix(rotations).as_rotvec()
    check_radians(rotations)
    return rotations.copy()


def _reshape_by_joint(name: str, values: Array, counts: tuple[int, ...]) -> Array:
    """Reshape an array to (frames, joints, 3) or (frames, joints, 3, 3), with one of `counts` joints."""
    for count in counts:
        for shape in ((count, 3, 3), (count, 3), (3 * count,)):
            if values.shape[-len(shape) :] == shape and values.ndim <= len(shape) + 1:
                return values.reshape(-1, count, *[3] * max(len(shape) - 1, 1))
    if values.shape[-1:] in ((63,), (69,)) or values.shape[-2:] in ((21, 3), (23, 3)):
        raise InputError(f"'{name}' holds SMPL's joint angles {NO_ROOT}")
    raise InputError(
        f"'{name}' has the shape {values.shape}, which is not one person's frames of "
        f"{' or '.join(map(str, counts))} rotations, as SMPL, SMPL-H and SMPL-X have."
    )


def _up_axis(rotations: Array, stated: str | None) -> str:
    """Return "y" or "z", judged by the trunk and shins, since even files in AMASS's layout may have Y up."""
    world = [Rotation.from_rotvec(rotations[0])]
    for joint in range(1, POSED_JOINT_COUNT):
        world.append(world[PARENTS[joint]] * Rotation.from_rotvec(rotations[joint]))
    limbs = (BodyJoint.PELVIS, BodyJoint.SPINE3, BodyJoint.LEFT_KNEE, BodyJoint.RIGHT_KNEE)
    up = np.mean([world[joint].apply([0, 1.0, 0]) for joint in limbs], axis=0)
    up_without_lean = Rotation.from_rotvec(world[0].apply([_USUAL_LEAN_BACK, 0, 0]), degrees=True).apply(up)

    def is_within(degrees: float, direction: Array, axis: str) -> bool:
        return bool(direction["xyz".index(axis)] > np.cos(np.radians(degrees)) * np.linalg.norm(direction))

    axes = [axis for axis in _TO_Y_UP if is_within(_WITHIN_OF_USUAL, up_without_lean, axis)]
    if stated and is_within(_WITHIN_OF_STATED, up, stated):
        axes.append(stated)
    if not axes:
        raise InputError(
            "the person is upright with neither Y nor Z up: they lie or bend over, or the pose is in a camera's frame."
        )
    # Leaning far back on one axis is leaning forward on the other, but a sitter's thighs are level.
    thighs = world[BodyJoint.LEFT_HIP].apply([0, 1.0, 0]) + world[BodyJoint.RIGHT_HIP].apply([0, 1.0, 0])
    return min(axes, key=lambda axis: abs(thighs["xyz".index(axis)]))
