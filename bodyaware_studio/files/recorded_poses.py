"""Takes a pose from the arrays that motion capture and SMPL's tools save, whichever way is up in them."""

from collections.abc import Mapping

import numpy as np
from scipy.spatial.transform import Rotation

from bodyaware_studio.arrays import Array
from bodyaware_studio.body.skeleton import PARENTS, POSED_JOINT_COUNT, Joint
from bodyaware_studio.errors import InputError

_WHOLE, _ROOT, _BODY = (
    ("poses", "bodyPose", "fullpose", "pose"),
    ("global_orient", "root_orient"),
    ("body_pose", "pose_body"),
)
_AMASS_MARKS = ("mocap_framerate", "mocap_frame_rate")
ARRAY_NAMES = (*_WHOLE, *_ROOT, *_BODY, *_AMASS_MARKS, "smplVersion")
_JOINT_COUNTS = (22, 24, 52, 55)  # the body alone, SMPL, SMPL-H, SMPL-X
_OTHER_MODELS = {
    3: "SUPR",
    4: "SMPL++",
    5: "SKEL",
    6: "SMIL",
    7: "SMPL-XS",
}  # a .smpl file's smplVersion; 0 to 2 are ours
_TO_Y_UP = {"y": Rotation.identity(), "z": Rotation.from_euler("x", -90, degrees=True)}
# In degrees. The two axes are 90 apart, and a sitter leans back further than forward.
_USUAL_LEAN_BACK, _WITHIN_OF_USUAL, _WITHIN_OF_STATED = 15, 40, 60
NO_ROOT = "without the root's rotation, which says how far the sitter leans. Save global_orient with them."


def recorded_pose(arrays: Mapping[str, Array], frame: int) -> Array:
    """One frame as our 69 numbers: Y up, at the origin, facing +Z."""
    if other := [int(version) for version in np.ravel(arrays.get("smplVersion", [])) if version not in (0, 1, 2)]:
        model = _OTHER_MODELS.get(other[0], f"model number {other[0]}")
        raise InputError(f"this is a pose of {model}, not of SMPL, SMPL-H or SMPL-X.")
    frames = _frames(arrays)
    if not 0 <= frame < len(frames):
        raise InputError(f"there is no frame {frame}; it has {len(frames)}, counted from 0.")
    turns = frames[frame, :POSED_JOINT_COUNT]
    if turns.ndim == 3:
        turns = _from_matrices(turns)
    refuse_other_than_radians(turns)
    turns = turns.copy()
    stated = "y" if "bodyPose" in arrays else "z" if any(mark in arrays for mark in _AMASS_MARKS) else None
    root = _TO_Y_UP[_up_axis(turns, stated)] * Rotation.from_rotvec(turns[0])
    # Where the person stood and which way they faced says nothing about how they sat.
    left = root.apply([1.0, 0, 0])
    turns[0] = (Rotation.from_euler("y", np.arctan2(left[2], left[0])) * root).as_rotvec()
    return np.concatenate([np.zeros(3), turns.ravel()])


def refuse_other_than_radians(turns: Array) -> None:
    if not (np.abs(turns) <= 2 * np.pi).all():
        raise InputError("the pose holds numbers that are not angles in radians.")


def _frames(arrays: Mapping[str, Array]) -> Array:
    """(frames, joints, 3) rotation vectors, or (frames, joints, 3, 3) matrices. The root is joint 0."""
    whole, root, body = (next((name for name in names if name in arrays), None) for names in (_WHOLE, _ROOT, _BODY))
    if root and body:
        joints = _by_joint(body, arrays[body], (21, 23))
        if arrays[root].size != joints[:, 0].size:
            raise InputError(f"'{root}' and '{body}' do not hold the same number of frames.")
        return np.concatenate([arrays[root].reshape(joints[:, :1].shape), joints], axis=1)
    if whole:
        return _by_joint(whole, arrays[whole], _JOINT_COUNTS)
    if body:
        raise InputError(f"'{body}' holds the joints' angles {NO_ROOT}")
    raise InputError("expected 'poses', 'global_orient' and 'body_pose', or a .smpl file's 'bodyPose'.")


def _by_joint(name: str, values: Array, counts: tuple[int, ...]) -> Array:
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


def _from_matrices(matrices: Array) -> Array:
    if (
        not np.allclose(matrices @ matrices.transpose(0, 2, 1), np.eye(3), atol=0.01)
        or min(np.linalg.det(matrices)) < 0
    ):
        raise InputError("the pose holds matrices that are not rotations.")
    return Rotation.from_matrix(matrices).as_rotvec()


def _up_axis(turns: Array, stated: str | None) -> str:
    """Archives do not say which way is up, and many in AMASS's layout have Y up. The trunk and shins tell."""
    placed = [Rotation.from_rotvec(turns[0])]
    for joint in range(1, POSED_JOINT_COUNT):
        placed.append(placed[PARENTS[joint]] * Rotation.from_rotvec(turns[joint]))
    limbs = (Joint.PELVIS, Joint.SPINE3, Joint.LEFT_KNEE, Joint.RIGHT_KNEE)
    up = np.mean([placed[joint].apply([0, 1.0, 0]) for joint in limbs], axis=0)
    if_usual = Rotation.from_rotvec(placed[0].apply([_USUAL_LEAN_BACK, 0, 0]), degrees=True).apply(up)

    def is_within(degrees: float, direction: Array, axis: str) -> bool:
        return bool(direction["xyz".index(axis)] > np.cos(np.radians(degrees)) * np.linalg.norm(direction))

    axes = [axis for axis in _TO_Y_UP if is_within(_WITHIN_OF_USUAL, if_usual, axis)]
    if stated and is_within(_WITHIN_OF_STATED, up, stated):
        axes.append(stated)
    if not axes:
        raise InputError(
            "the person is upright with neither Y nor Z up: they lie or bend over, or the pose is in a camera's frame."
        )
    # Leaning far back on one axis is leaning forward on the other, but a sitter's thighs are level.
    thighs = placed[Joint.LEFT_HIP].apply([0, 1.0, 0]) + placed[Joint.RIGHT_HIP].apply([0, 1.0, 0])
    return min(axes, key=lambda axis: abs(thighs["xyz".index(axis)]))
