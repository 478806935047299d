"""Opens a user's own licensed SMPL or SMPL-H model file, without running code from it."""

import contextlib
import io
import math
import pickle
from pathlib import Path
from typing import Any

import numpy as np
import torch
from scipy import sparse

from bodyaware_studio.arrays import Array
from bodyaware_studio.body.model import BodyModel
from bodyaware_studio.body.skeleton import JOINT_COUNT, PARENTS, POSED_JOINT_COUNT, BodyJoint
from bodyaware_studio.body.skinning import Binding
from bodyaware_studio.errors import InputError
from bodyaware_studio.io.reading import read_archive, read_bytes

_KEYS = ("v_template", "shapedirs", "J_regressor", "weights", "kintree_table", "f")
_MOST_SHAPES, _SMPLX_SHAPES = 64, 300
_MOST_MATRIX_CELLS = 10_000_000  # SMPL-H's joint regressor has 358,280
_SMPLH_JOINTS, _SMPLH_MIDDLE_FINGERS = 52, [25, 40]


class _Inert:
    """Stands in for chumpy's and scipy's classes: it keeps their state and does nothing."""

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.state = state


class _ArraysOnly(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        package = module.partition(".")[0]
        if package == "chumpy" or module.startswith("scipy.sparse"):
            return type(name, (_Inert,), {})
        allowed = {
            "numpy": ("ndarray", "dtype", "_reconstruct", "scalar", "_frombuffer"),
            "copy_reg": ("_reconstructor",),
            "copyreg": ("_reconstructor",),
            "collections": ("OrderedDict",),
            "_codecs": ("encode",),
            "__builtin__": ("object", "set"),
            "builtins": ("object", "set"),
        }
        if name in allowed.get(package, ()) and (
            package != "numpy" or module.split(".")[-1] in ("numpy", "multiarray", "numeric")
        ):
            return super().find_class(module.replace("numpy.core", "numpy._core"), name)
        raise pickle.UnpicklingError(f"it asks to run {module}.{name}")


def _plain(value: Any) -> Array:
    if not isinstance(value, _Inert):
        return np.array(value, float)
    kind, state = type(value).__name__, value.state
    if kind == "Ch":
        return _plain(state["x"])
    if kind == "Select":  # what slicing a chumpy array gives, as SMPL-H's shapedirs are
        chosen = _plain(state["a"]).ravel()[np.asarray(state["idxs"])]
        return chosen.reshape(state.get("preferred_shape") or chosen.shape)
    return _dense(kind, state)


def _dense(kind: str, state: dict[str, Any]) -> Array:
    """A sparse matrix, as any release of scipy has pickled it."""
    layout = kind.partition("_")[0]
    if layout not in ("coo", "csr", "csc"):
        raise ValueError(f"it holds a {kind}")
    shape = state["_shape" if "_shape" in state else "shape"]
    if math.prod(map(int, shape)) > _MOST_MATRIX_CELLS:
        raise ValueError(f"it holds a matrix of {shape}")
    if layout == "coo":
        places = state["coords"] if "coords" in state else (state["row"], state["col"])
        return sparse.coo_array((state["data"], places), shape=shape).toarray().astype(float)
    compressed = sparse.csr_array if layout == "csr" else sparse.csc_array
    matrix = compressed((state["data"], state["indices"], state["indptr"]), shape=shape)
    matrix.check_format()
    return matrix.toarray().astype(float)


def _read_arrays(path: Path) -> dict[str, Array]:
    content = read_bytes(path, 1000)
    if path.suffix.lower() == ".npz":
        return read_archive(path, content, _KEYS)
    try:
        fields = _ArraysOnly(io.BytesIO(content), encoding="latin1").load()
        return {key: _plain(fields[key]) for key in _KEYS if key in fields}
    except Exception as error:  # a damaged pickle can fail in any way
        raise InputError(f"{path}: this is not an SMPL model file that can be read safely ({error}).") from error


def _check(path: Path, arrays: dict[str, Array]) -> None:
    if missing := [key for key in _KEYS if key not in arrays]:
        raise InputError(f"{path}: this is not an SMPL or SMPL-H model; it lacks {', '.join(missing)}.")
    count, joints = len(np.atleast_1d(arrays["v_template"])), len(np.atleast_1d(arrays["J_regressor"]))
    shapes = {
        "v_template": (count, 3),
        "shapedirs": (count, 3),
        "J_regressor": (joints, count),
        "weights": (count, joints),
        "kintree_table": (2, joints),
    }
    sound = (
        all(arrays[key].shape[:2] == shape for key, shape in shapes.items())
        and arrays["shapedirs"].ndim == 3
        and arrays["f"].shape[1:] == (3,)
        and all(values.size and np.isfinite(values).all() for values in arrays.values())
        and 0 <= arrays["f"].min() <= arrays["f"].max() < count
    )
    if (
        not sound
        or joints not in (JOINT_COUNT, _SMPLH_JOINTS)
        or (arrays["kintree_table"][0, 1:POSED_JOINT_COUNT] != PARENTS[1:POSED_JOINT_COUNT]).any()
    ):
        raise InputError(f"{path}: its arrays are damaged, or not those of SMPL (24 joints) or SMPL-H (52).")


def open_in_smplx(path: Path) -> Any:
    """The file as an `smplx.SMPL` layer. SMPL-H's fingers become one hand joint, as in SMPL."""
    arrays = _read_arrays(path)
    _check(path, arrays)
    try:
        import smplx
    except ImportError as error:
        raise InputError(
            f'{path}: opening it needs smplx, which has a non-commercial licence: `pip install ".[smpl]"` in the clone.'
        ) from error
    weights, regressor = arrays["weights"], arrays["J_regressor"]
    if len(regressor) == _SMPLH_JOINTS:
        fingers = weights[:, POSED_JOINT_COUNT:].reshape(len(weights), 2, -1).sum(axis=2)
        weights = np.column_stack([weights[:, :POSED_JOINT_COUNT], fingers])
        regressor = regressor[[*range(POSED_JOINT_COUNT), *_SMPLH_MIDDLE_FINGERS]]
    shapes = arrays["shapedirs"][..., :_MOST_SHAPES]
    # Our hip and knee correctives take the place of the pose blend shapes.
    fields = smplx.utils.Struct(
        v_template=arrays["v_template"],
        shapedirs=np.pad(shapes, ((0, 0), (0, 0), (0, _SMPLX_SHAPES - shapes.shape[2]))),  # or smplx cuts them to 10
        posedirs=np.zeros((len(weights), 3, 9 * (JOINT_COUNT - 1)), np.float32),
        J_regressor=regressor,
        weights=weights,
        kintree_table=np.array([PARENTS, range(JOINT_COUNT)]),
        f=arrays["f"].astype(np.int64),
    )
    with contextlib.redirect_stdout(io.StringIO()):
        extra_joints = dict.fromkeys(
            smplx.vertex_ids.vertex_ids["smplh"], 0
        )  # its own numbers assume the official mesh
        return smplx.SMPL("", data_struct=fields, num_betas=shapes.shape[2], vertex_ids=extra_joints)


def read_smpl_model(path: Path) -> BodyModel:
    layer = open_in_smplx(path)
    betas = torch.cat([torch.zeros(1, layer.num_betas), torch.eye(layer.num_betas)])
    with torch.no_grad():
        rest = layer(
            betas=betas,
            body_pose=torch.zeros(len(betas), 3 * (JOINT_COUNT - 1)),
            global_orient=torch.zeros(len(betas), 3),
        )
    vertices, joints = rest.vertices.double().numpy(), rest.joints[:, :JOINT_COUNT].double().numpy()
    if not 1.3 < np.ptp(vertices[0, :, 1]) < 2.2:
        raise InputError(f"{path}: the model is not an adult, in metres, with Y up.")
    origins = (joints[:, BodyJoint.PELVIS] * [1, 0, 1] + np.outer(vertices[:, :, 1].min(axis=1), [0, 1, 0]))[:, None]
    vertices, joints = vertices - origins, joints - origins
    binding = Binding.strongest(layer.lbs_weights.numpy())
    return BodyModel(
        layer.faces.astype(np.int64),
        vertices[0],
        joints[0],
        vertices[1:] - vertices[0],
        joints[1:] - joints[0],
        binding,
        np.zeros(layer.num_betas),
    )
