"""Reads poses from presets, our own JSON, AMASS and .smpl files, and writes our JSON."""

import io
import json
import zipfile
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

from bodyaware_studio.arrays import Array
from bodyaware_studio.body.pose import POSE_SIZE, PRESETS, within_limits
from bodyaware_studio.errors import InputError
from bodyaware_studio.files.atomic import write_bytes
from bodyaware_studio.files.reading import read_bytes, read_text

_FORMAT, _VERSION = "bodyaware-pose", 1
_MOST_MEGABYTES = 500
_Z_UP_TO_Y_UP = Rotation.from_euler("x", -90, degrees=True)


def read_pose(name: str, frame: int = 0) -> Array:
    """A preset's pose or a file's, within the joint limits."""
    if name.lower() in PRESETS:
        return PRESETS[name.lower()].pose()
    path = Path(name)
    if path.suffix.lower() not in (".json", ".npz", ".smpl"):
        raise InputError(f"pose: '{name}' is neither a preset ({', '.join(PRESETS)}) nor a .json, .npz or .smpl file.")
    pose = _own_pose(path) if path.suffix.lower() == ".json" else _recorded_pose(path, frame)
    if not np.isfinite(pose).all() or np.abs(pose[3:]).max() > 2 * np.pi:
        raise InputError(f"{path}: the pose holds numbers that are not angles in radians.")
    pose[3:] = Rotation.from_rotvec(pose[3:].reshape(-1, 3)).as_rotvec().ravel()
    return within_limits(pose)


def write_pose(path: Path, pose: Iterable[float]) -> None:
    write_bytes(
        path, json.dumps({"format": _FORMAT, "version": _VERSION, "pose": list(map(float, pose))}, indent=1).encode()
    )


def _own_pose(path: Path) -> Array:
    """A sit's record has a `pose` too, and so does as well as a pose file."""
    try:
        content = json.loads(read_text(path, 1))
        if isinstance(content, dict) and content.get("version", _VERSION) > _VERSION:
            raise InputError(f"{path}: this pose was saved by a newer Body-Aware Studio.")
        return np.array(content["pose"] if isinstance(content, dict) else content, float).reshape(POSE_SIZE)
    except json.JSONDecodeError as error:
        raise InputError(f"{path}, line {error.lineno}: it is not valid JSON ({error.msg}).") from None
    except (ValueError, TypeError, KeyError, OverflowError, RecursionError):
        raise InputError(f'{path}: expected JSON with a "pose" of {POSE_SIZE} numbers.') from None


def read_archive(path: Path, content: bytes, names: tuple[str, ...]) -> dict[str, Array]:
    """The named arrays of an .npz file, those that it has. Pickled ones are refused, never run."""
    try:
        if sum(entry.file_size for entry in zipfile.ZipFile(io.BytesIO(content)).infolist()) > 4e6 * _MOST_MEGABYTES:
            raise ValueError("it unpacks to too much")
        with np.load(io.BytesIO(content), allow_pickle=False) as archive:
            return {name: archive[name].astype(float) for name in names if name in archive}
    except Exception as error:  # zipfile, zlib and numpy each have their own
        raise InputError(f"{path}: this is not an archive of number arrays that can be read ({error}).") from error


def _recorded_pose(path: Path, frame: int) -> Array:
    arrays = read_archive(path, read_bytes(path, _MOST_MEGABYTES), ("poses", "bodyPose"))
    is_amass = "poses" in arrays
    frames = arrays.get("poses", arrays.get("bodyPose", np.zeros(0)))
    if not is_amass and frames.ndim in (2, 3) and frames.size:
        frames = frames.reshape(-1, frames.shape[-2] * frames.shape[-1])
    frames = np.atleast_2d(frames)
    if frames.ndim != 2 or frames.shape[1] < POSE_SIZE - 3 or not np.isfinite(frames[:, : POSE_SIZE - 3]).all():
        raise InputError(
            f"{path}: expected AMASS's 'poses' or a .smpl file's 'bodyPose', with 22 joints or more and no gaps."
        )
    if not 0 <= frame < len(frames):
        raise InputError(f"{path}: there is no frame {frame}; it has {len(frames)}, counted from 0.")
    turns = frames[frame, : POSE_SIZE - 3].copy()
    root = Rotation.from_rotvec(turns[:3])
    root = _Z_UP_TO_Y_UP * root if is_amass else root
    # Where the person stood and which way they faced says nothing about how they sat.
    left = root.apply([1.0, 0, 0])
    turns[:3] = (Rotation.from_euler("y", np.arctan2(left[2], left[0])) * root).as_rotvec()
    return np.concatenate([np.zeros(3), turns])
