"""Opens a user's own licensed SMPL or SMPL-H model file, without running code from the file."""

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
from bodyaware_studio.io.reading import read_bytes, read_npz

_KEYS = ("v_template", "shapedirs", "J_regressor", "weights", "kintree_table", "f")
_MAX_SHAPES, _SMPLX_SHAPES = 64, 300
_MAX_MATRIX_CELLS = 10_000_000  # SMPL-H's joint regressor has 358,280
_SMPLH_JOINTS, _SMPLH_MIDDLE_FINGERS = 52, [25, 40]
_SAFE_GLOBALS = {
    "numpy": ("ndarray", "dtype", "_reconstruct", "scalar", "_frombuffer"),
    **dict.fromkeys(("copy_reg", "copyreg"), ("_reconstructor",)),
    **dict.fromkeys(("__builtin__", "builtins"), ("object", "set")),
    "collections": ("OrderedDict",),
    "_codecs": ("encode",),
}


class _Stub:
    """A stub for a pickled class of chumpy or scipy, which only keeps the object's state."""

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.state = state


class _ArrayUnpickler(pickle.Unpickler):
    """An unpickler that builds arrays and refuses every other class."""

    def find_class(self, module: str, name: str) -> Any:
        package = module.partition(".")[0]
        if package == "chumpy" or module.startswith("scipy.sparse"):
            return type(name, (_Stub,), {})
        is_safe_module = package != "numpy" or module.split(".")[-1] in ("numpy", "multiarray", "numeric")
        if is_safe_module and name in _SAFE_GLOBALS.get(package, ()):
            return super().find_class(module.replace("numpy.core", "numpy._core"), name)
        raise pickle.UnpicklingError(f"it asks to run {module}.{name}")


def _to_array(value: Any) -> Array:
    if not isinstance(value, _Stub):
        return np.array(value, float)
    kind, state = type(value).__name__, value.state
    if kind == "Ch":
        return _to_array(state["x"])
    if kind == "Select":  # what slicing a chumpy array gives, as SMPL-H's shapedirs are
        chosen = _to_array(state["a"]).ravel()[np.asarray(state["idxs"])]
        return chosen.reshape(state.get("preferred_shape") or chosen.shape)
    return _sparse_to_array(kind, state)


def _sparse_to_array(kind: str, state: dict[str, Any]) -> Array:
    """Return a dense array from a sparse matrix's state, as any release of scipy pickles it."""
    layout = kind.partition("_")[0]
    if layout not in ("coo", "csr", "csc"):
        raise ValueError(f"it holds a {kind}")
    shape = state["_shape" if "_shape" in state else "shape"]
    if math.prod(map(int, shape)) > _MAX_MATRIX_CELLS:
        raise ValueError(f"it holds a matrix of {shape}")
    if layout == "coo":
        indices = state["coords"] if "coords" in state else (state["row"], state["col"])
        return sparse.coo_array((state["data"], indices), shape=shape).toarray().astype(float)
    compressed = sparse.csr_array if layout == "csr" else sparse.csc_array
    matrix = compressed((state["data"], state["indices"], state["indptr"]), shape=shape)
    matrix.check_format()
    return matrix.toarray().astype(float)


def _read_arrays(path: Path) -> dict[str, Array]:
    content = read_bytes(path, 1000)
    if path.suffix.lower() == ".npz":
        return read_npz(path, content, _KEYS)
    try:
        fields = _ArrayUnpickler(io.BytesIO(content), encoding="latin1").load()
        return {key: _to_array(fields[key]) for key in _KEYS if key in fields}
    except Exception as error:  # a damaged pickle can fail in any way
        raise InputError(f"{path}: this is not an SMPL model file that can be read safely ({error}).") from error


def _check_arrays(path: Path, arrays: dict[str, Array]) -> None:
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
    is_valid = (
        joints in (JOINT_COUNT, _SMPLH_JOINTS)
        and all(arrays[key].shape[:2] == shape for key, shape in shapes.items())
        and arrays["shapedirs"].ndim == 3
        and arrays["f"].shape[1:] == (3,)
        and all(values.size and np.isfinite(values).all() for values in arrays.values())
        and 0 <= arrays["f"].min() <= arrays["f"].max() < count
    )
    if not is_valid or (arrays["kintree_table"][0, 1:POSED_JOINT_COUNT] != PARENTS[1:POSED_JOINT_COUNT]).any():
        raise InputError(f"{path}: its arrays are damaged, or not those of SMPL (24 joints) or SMPL-H (52).")


def open_in_smplx(path: Path) -> Any:
    """Return the file as an `smplx.SMPL` layer. SMPL-H's fingers become one hand joint, as in SMPL."""
    arrays = _read_arrays(path)
    _check_arrays(path, arrays)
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
    shapes = arrays["shapedirs"][..., :_MAX_SHAPES]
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
    extra_joints = dict.fromkeys(smplx.vertex_ids.vertex_ids["smplh"], 0)  # smplx's indices assume the official mesh
    with contextlib.redirect_stdout(io.StringIO()):
        return smplx.SMPL("", data_struct=fields, num_betas=shapes.shape[2], vertex_ids=extra_joints)


def read_smpl_model(path: Path) -> BodyModel:
    """Return the file's model with its mean body standing on the floor at the origin."""
    layer = open_in_smplx(path)
    betas = torch.cat([torch.zeros(1, layer.num_betas), torch.eye(layer.num_betas)])
    with torch.no_grad():
        body_pose = torch.zeros(len(betas), 3 * (JOINT_COUNT - 1))
        rest = layer(betas=betas, body_pose=body_pose, global_orient=torch.zeros(len(betas), 3))
    vertices, joints = rest.vertices.double().numpy(), rest.joints[:, :JOINT_COUNT].double().numpy()
    if not 1.3 < np.ptp(vertices[0, :, 1]) < 2.2:
        raise InputError(f"{path}: the model is not an adult, in metres, with Y up.")
    origins = (joints[:, BodyJoint.PELVIS] * [1, 0, 1] + np.outer(vertices[:, :, 1].min(axis=1), [0, 1, 0]))[:, None]
    vertices, joints = vertices - origins, joints - origins
    faces, binding = layer.faces.astype(np.int64), Binding.from_dense(layer.lbs_weights.numpy())
    vertex_shapes, joint_shapes = vertices[1:] - vertices[0], joints[1:] - joints[0]
    return BodyModel(faces, vertices[0], joints[0], vertex_shapes, joint_shapes, binding, np.zeros(layer.num_betas))
