"""Reads poses from presets, our own JSON format and recordings, and writes that JSON format."""

import io
import json
import zipfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
from scipy.spatial.transform import Rotation

from bodyaware_studio.arrays import Array
from bodyaware_studio.body.pose import POSE_SIZE, PRESETS, clamp_to_limits
from bodyaware_studio.errors import InputError
from bodyaware_studio.io.atomic import write_bytes
from bodyaware_studio.io.poses.recordings import ARRAY_NAMES, NO_ROOT, check_frame, check_radians, pose_from_recording
from bodyaware_studio.io.reading import read_bytes, read_npz, read_text

_FORMAT, _VERSION = "bodyaware-pose", 1
_MAX_MEGABYTES, _MAX_JSON_MEGABYTES = 500, 20
_CLEARLY_WORSE = 0.5  # radians past the joint limits, summed over the joints; assumed


def read_pose(name: str, frame: int = 0) -> Array:
    """Return the pose of a preset or a file, clamped to the joint limits."""
    if name.lower() in PRESETS:
        return PRESETS[name.lower()].pose()
    path = Path(name)
    if path.suffix.lower() not in (".json", ".npz", ".smpl"):
        raise InputError(f"pose: '{name}' is neither a preset ({', '.join(PRESETS)}) nor a .json, .npz or .smpl file.")
    if path.suffix.lower() == ".json":
        fields, frame = _json_fields(path, frame)
        arrays, names = _json_arrays(path, fields), list(fields)
        is_tagged = fields.get("format") == _FORMAT or {"person", "status"} <= fields.keys()  # or a sit's record
    else:
        content = read_bytes(path, _MAX_MEGABYTES)
        arrays, is_tagged = read_npz(path, content, ARRAY_NAMES), False
        names = [name.removesuffix(".npy") for name in zipfile.ZipFile(io.BytesIO(content)).namelist()]
    try:
        if arrays.keys() == {"pose"} and (is_tagged or arrays["pose"].size == POSE_SIZE):
            pose = _validate_own_pose(arrays["pose"].ravel(), is_tagged)
        else:
            pose = pose_from_recording(arrays, frame, names)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    pose[3:] = Rotation.from_rotvec(pose[3:].reshape(-1, 3)).as_rotvec().ravel()
    return clamp_to_limits(pose)


def write_pose(path: Path, pose: Iterable[float]) -> None:
    write_bytes(
        path, json.dumps({"format": _FORMAT, "version": _VERSION, "pose": list(map(float, pose))}, indent=1).encode()
    )


def _json_fields(path: Path, frame: int) -> tuple[dict[str, Any], int]:
    """Return the JSON object that holds the pose, and the frame to take from that object.

    A list of objects is several people, which is refused, or else one person's frames.
    """
    try:
        content = json.loads(read_text(path, _MAX_JSON_MEGABYTES))
    except json.JSONDecodeError as error:
        raise InputError(f"{path}, line {error.lineno}: it is not valid JSON ({error.msg}).") from None
    except (ValueError, RecursionError):
        content = {}
    if isinstance(content, dict):
        content = content.get("annots", content)  # EasyMocap's list of people
    if isinstance(content, dict):
        return content, frame
    if not (isinstance(content, list) and content and all(isinstance(each, dict) for each in content)):
        return {"pose": content}, frame
    if len(content) == 1:
        return content[0], frame
    if len(people := {str(each.get("id", each.get("person"))) for each in content}) > 1:
        raise InputError(f"{path}: it holds the poses of {len(people)} people. Keep only the sitter's.")
    try:
        check_frame(frame, len(content))
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    return content[frame], 0


def _json_arrays(path: Path, fields: dict[str, Any]) -> dict[str, Array]:
    try:
        if fields.get("format") == _FORMAT and float(fields.get("version", _VERSION)) > _VERSION:
            raise InputError(f"{path}: this pose was saved by a newer Body-Aware Studio.")
        arrays = {name: np.array(fields[name], float) for name in ARRAY_NAMES if name in fields}
    except (ValueError, TypeError, OverflowError, RecursionError):
        arrays = {}
    if not arrays:
        raise InputError(f'{path}: expected JSON with a "pose" of {POSE_SIZE} numbers.')
    return arrays


def _validate_own_pose(pose: Array, is_tagged: bool) -> Array:
    """Validate 69 numbers as our own layout. In an untagged file they could be SMPL's joints without the root."""
    if len(pose) != POSE_SIZE or not np.isfinite(pose[:3]).all():
        raise InputError(f'expected a "pose" of {POSE_SIZE} numbers.')
    check_radians(pose[3:])
    if not is_tagged:  # the layout that breaks the joint limits less is the likelier one
        as_joints = np.concatenate([np.zeros(6), pose[:-6]])
        excess, excess_as_joints = (np.abs(each - clamp_to_limits(each)).sum() for each in (pose, as_joints))
        if excess_as_joints < 2 * excess + _CLEARLY_WORSE:
            raise InputError(
                f"these 69 numbers seem to be SMPL's joint angles {NO_ROOT} If they are a translation, the root and "
                f'21 joints, write them as {{"format": "{_FORMAT}", "pose": [...]}}.'
            )
    return pose
