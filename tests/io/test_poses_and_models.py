import json
import pickle
import sys
from pathlib import Path
from types import ModuleType

import numpy as np
import pytest
import torch
from scipy import sparse
from scipy.spatial.transform import Rotation

from bodyaware_studio.body.pose import PRESETS, STANDING, PoseAngles, clamp_to_limits
from bodyaware_studio.body.skeleton import PARENTS
from bodyaware_studio.body.skinning import bone_transforms, skin
from bodyaware_studio.chairs.boards import plain_chair
from bodyaware_studio.design.studio import Studio
from bodyaware_studio.errors import InputError
from bodyaware_studio.io.poses.formats import read_pose, write_pose
from bodyaware_studio.io.smpl_model import open_in_smplx, read_smpl_model

POSE = PRESETS["reclined"].pose()


class Trap:
    """An object whose unpickling would leave a file."""

    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


def test_our_own_pose_file_round_trips(tmp_path):
    write_pose(tmp_path / "pose.json", POSE)
    assert read_pose(str(tmp_path / "pose.json")) == pytest.approx(POSE)


def test_recorded_frames_are_stood_up_and_turned_to_the_front(tmp_path):
    facing_away = Rotation.from_euler("y", 2.0) * Rotation.from_rotvec(POSE[3:6])
    frames = np.zeros((3, 156))
    frames[2, :66] = [*(Rotation.from_euler("x", np.pi / 2) * facing_away).as_rotvec(), *POSE[6:]]
    np.savez(tmp_path / "amass.npz", poses=frames, trans=np.ones((3, 3)), gender="male")
    assert read_pose(str(tmp_path / "amass.npz"), frame=2) == pytest.approx(POSE)
    with (tmp_path / "sit.smpl").open("wb") as stream:
        np.savez(stream, bodyPose=np.array([*facing_away.as_rotvec(), *POSE[6:]]).reshape(22, 3))
    assert read_pose(str(tmp_path / "sit.smpl")) == pytest.approx(POSE)
    with pytest.raises(InputError, match="no frame 3"):
        read_pose(str(tmp_path / "amass.npz"), frame=3)


def saved(tmp_path, suffix, **arrays):
    path = tmp_path / f"pose.{suffix}"
    with path.open("wb") as stream:
        if suffix == "json":
            stream.write(json.dumps({name: np.asarray(values).tolist() for name, values in arrays.items()}).encode())
        else:
            np.savez(stream, **arrays)
    return str(path)


def joints_of(pose, count=24, world=(0, 0, 0)):
    """Return (count, 3) rotation vectors, after turning about Y and then X by `world`."""
    turns = np.pad(pose[3:].reshape(22, 3), ((0, count - 22), (0, 0)))
    turns[0] = (Rotation.from_euler("yxz", world, degrees=True) * Rotation.from_rotvec(turns[0])).as_rotvec()
    return turns


@pytest.mark.parametrize("posture", [*PRESETS.values(), STANDING, PoseAngles(50, shin_forward=45), PoseAngles(-25)])
@pytest.mark.parametrize("marks", [{}, {"mocap_framerate": 60.0}])
def test_either_axis_may_be_up_whichever_way_the_person_faces(tmp_path, posture, marks):
    pose = clamp_to_limits(posture.pose())
    for tilt in (0, 90):
        for heading in (0, 70, 180, 270):
            path = saved(tmp_path, "npz", poses=joints_of(pose, 52, (heading, tilt, 0)).reshape(1, -1), **marks)
            assert read_pose(path) == pytest.approx(pose, abs=1e-9)


JOINTS = joints_of(POSE)
Z_UP = joints_of(POSE, 24, (40, 90, 0))
UNTURNED = np.vstack([np.zeros(3), JOINTS[1:]])
MATRICES = Rotation.from_rotvec(JOINTS).as_matrix()


@pytest.mark.parametrize(
    ("suffix", "arrays"),
    [
        ("npz", {"poses": joints_of(POSE, 55, (0, 90, 0))[None]}),
        ("npz", {"poses": JOINTS}),
        ("npz", {"pose": JOINTS.ravel()}),
        ("npz", {"global_orient": JOINTS[:1], "body_pose": JOINTS[1:].reshape(1, 69)}),
        ("npz", {"root_orient": JOINTS[0], "pose_body": JOINTS[1:22].ravel()}),
        ("npz", {"global_orient": MATRICES[None, :1], "body_pose": MATRICES[None, 1:]}),
        ("smpl", {"bodyPose": JOINTS[None], "smplVersion": 0}),
        ("json", {"global_orient": JOINTS[0], "body_pose": JOINTS[1:].ravel()}),
        ("json", {"pose": JOINTS.ravel()}),
        ("json", {"pose": POSE}),
        ("npz", {"Rh": Z_UP[:1], "Th": [[0, 0, 0.5]], "poses": UNTURNED.reshape(1, 72)}),
        ("npz", {"Rh": Rotation.from_rotvec(Z_UP[0]).as_matrix(), "poses": UNTURNED}),
        ("npz", {"Rh": [np.pi / 2, 0, 0], "poses": JOINTS}),
        ("npz", {"Rh": Z_UP[0], "poses": Z_UP}),
        ("json", {"Rh": Z_UP[:1], "poses": JOINTS[1:].reshape(1, 69)}),
        ("json", {"Rh": Z_UP[:1], "body_pose": JOINTS[1:22].reshape(1, 63)}),
        ("json", {"Rh": Z_UP[:1], "poses": [[*UNTURNED[:22].ravel(), *np.full(21, 9.0)]]}),
        ("npz", {"global_orient": Z_UP[0], "poses": UNTURNED}),
        ("npz", {"root_orient": Z_UP[0], "poses": Z_UP}),
        ("json", {"root_pose": Z_UP[0], "body_pose": JOINTS[1:22]}),
    ],
)
def test_the_layouts_that_smpls_tools_save(tmp_path, suffix, arrays):
    assert read_pose(saved(tmp_path, suffix, **arrays)) == pytest.approx(POSE)


@pytest.mark.parametrize(
    ("suffix", "arrays", "message"),
    [
        ("json", {"pose": JOINTS[1:].ravel()}, "without the root"),
        ("json", {"pose": joints_of(STANDING.pose())[1:]}, "without the root"),
        ("npz", {"poses": JOINTS[1:].reshape(1, 69)}, "without the root"),
        ("npz", {"body_pose": JOINTS[1:].reshape(1, 69)}, "without the root"),
        ("npz", {"global_orient": JOINTS[:2], "body_pose": JOINTS[1:].reshape(1, 69)}, "same number of frames"),
        ("npz", {"Rh": JOINTS[:2], "poses": UNTURNED}, "same number of frames"),
        ("npz", {"global_orient": Z_UP[0], "poses": JOINTS}, "two different rotations"),
        ("npz", {"root_rotation": Z_UP[0], "poses": UNTURNED}, "'root_rotation' may hold"),
        ("json", {"R": np.eye(3), "poses": UNTURNED}, "'R' may hold"),
        ("npz", {"poses": np.zeros((2, 144))}, "shape"),
        ("npz", {"poses": np.degrees(JOINTS)}, "radians"),
        ("npz", {"poses": joints_of(POSE, 24, (0, 180, 0))}, "camera"),
        ("smpl", {"bodyPose": np.zeros((3, 46)), "smplVersion": 5}, "SKEL"),
        ("smpl", {"bodyPose": JOINTS[None, :22], "smplVersion": 3}, "SUPR"),
        ("smpl", {"bodyPose": np.zeros((3, 46))}, "shape"),
    ],
)
def test_a_pose_that_would_be_misread_is_refused(tmp_path, suffix, arrays, message):
    with pytest.raises(InputError, match=rf"pose\.{suffix}: .*{message}"):
        read_pose(saved(tmp_path, suffix, **arrays))


def test_a_list_of_objects_is_one_person_or_that_persons_frames(tmp_path):
    sitter = {"id": 0, "Rh": Z_UP[:1].tolist(), "poses": UNTURNED.reshape(1, 72).tolist()}
    path = tmp_path / "pose.json"
    for content, frame in (([sitter], 0), ({"annots": [sitter]}, 0), ([sitter | {"Rh": [[0, 0, 0]]}, sitter], 1)):
        path.write_text(json.dumps(content))
        assert read_pose(str(path), frame) == pytest.approx(POSE)
    with pytest.raises(InputError, match="no frame 2"):
        read_pose(str(path), 2)
    path.write_text(json.dumps([sitter, sitter | {"id": 1}]))
    with pytest.raises(InputError, match="2 people"):
        read_pose(str(path))


@pytest.mark.parametrize("marks", [{"format": "bodyaware-pose", "version": 1}, {"person": "a", "status": "seated"}])
def test_any_pose_that_we_wrote_opens(tmp_path, marks):
    pose = clamp_to_limits(JOINTS[1:].ravel())  # unmarked, it would pass for joints without a root
    assert read_pose(saved(tmp_path, "json", pose=pose, **marks)) == pytest.approx(pose)


def test_no_file_runs_code(tmp_path):
    trap = Trap(tmp_path / "ran")
    np.savez(tmp_path / "trap.npz", poses=np.array([trap]), v_template=np.array([trap]))
    (tmp_path / "trap.pkl").write_bytes(pickle.dumps({"v_template": trap}))
    for read, name in ((read_pose, "trap.npz"), (read_smpl_model, "trap.npz"), (read_smpl_model, "trap.pkl")):
        with pytest.raises(InputError, match=name):
            read(str(tmp_path / name) if read is read_pose else tmp_path / name)
    assert not trap.path.exists()


@pytest.fixture(scope="module")
def smpl_arrays(studio):
    """Our own body in the official files' layout, with their ten shape parameters."""
    model = studio.builder.anatomy.model
    skins = np.concatenate([model.vertices[None], model.vertex_directions[:10]]).transpose(1, 0, 2).reshape(-1, 33)
    joints = np.concatenate([model.joints[None], model.joint_directions[:10]]).transpose(1, 0, 2).reshape(-1, 33)
    return {
        "v_template": model.vertices,
        "shapedirs": model.vertex_directions[:10].transpose(1, 2, 0),
        "J_regressor": np.pad(joints, ((0, 0), (0, 1)), constant_values=1)
        @ np.linalg.pinv(np.pad(skins, ((0, 0), (0, 1)), constant_values=1)),
        "weights": model.binding.dense(),
        "kintree_table": np.array([PARENTS, np.arange(24)]),
        "f": model.faces,
    }


def test_our_skinning_is_smplxs(studio, smpl_arrays, tmp_path):
    np.savez(tmp_path / "model.npz", **smpl_arrays)
    model, pose = studio.builder.anatomy.model, np.random.default_rng(0).normal(0, 0.4, 69)
    numbers = torch.tensor(np.pad(pose, (0, 6))[None]).float()
    theirs = open_in_smplx(tmp_path / "model.npz")(
        transl=numbers[:, :3], global_orient=numbers[:, 3:6], body_pose=numbers[:, 6:]
    )
    ours = skin(model.vertices, model.binding, bone_transforms(model.joints, pose)[0])
    assert np.abs(theirs.vertices[0].detach().numpy() - ours).max() < 1e-4


@pytest.mark.parametrize("protocol", [0, 2])
@pytest.mark.parametrize("layout", ["csc", "csr", "coo", "old coo"])
def test_sliced_chumpy_arrays_and_any_sparse_layout_open(smpl_arrays, tmp_path, monkeypatch, layout, protocol):
    def made(module, name, **state):
        """An object that pickles as that class's would."""
        kind = type(name, (), {"__module__": module})
        modules.setitem(sys.modules, module, ModuleType(module))
        setattr(sys.modules[module], name, kind)
        vars(value := kind()).update(state)
        return value

    wide = np.pad(smpl_arrays["shapedirs"][..., :2], ((0, 0), (0, 0), (0, 1)), constant_values=9)
    chosen = np.arange(wide.size).reshape(wide.shape)[..., :2]
    regressor = sparse.coo_matrix(np.where(smpl_arrays["J_regressor"] > 1e-3, smpl_arrays["J_regressor"], 0))
    with monkeypatch.context() as modules:
        modules.setitem(sys.modules, "chumpy", ModuleType("chumpy"))
        whole = made("chumpy.ch", "Ch", x=wide, _dirty_vars={"x"})
        old = {"row": regressor.row, "col": regressor.col, "data": regressor.data, "_shape": regressor.shape}
        fields = smpl_arrays | {
            "shapedirs": made(
                "chumpy.reordering", "Select", a=whole, idxs=chosen.ravel(), preferred_shape=chosen.shape
            ),
            "J_regressor": made("scipy.sparse.coo", "coo_matrix", **old)
            if layout == "old coo"
            else regressor.asformat(layout),
        }
        (tmp_path / "model.pkl").write_bytes(pickle.dumps(fields, protocol))
    layer = open_in_smplx(tmp_path / "model.pkl")
    assert np.abs(layer.shapedirs.numpy() - wide[..., :2]).max() < 1e-6
    assert np.abs(layer.J_regressor.numpy() - regressor.toarray()).max() < 1e-6


def test_a_pickled_smplh_model_is_fitted_and_sits(smpl_arrays, man, tmp_path, monkeypatch):
    chumpy = ModuleType("chumpy")
    chumpy.Ch = type("Ch", (), {"__module__": "chumpy"})
    monkeypatch.setitem(sys.modules, "chumpy", chumpy)
    shapes = chumpy.Ch()
    shapes.x = smpl_arrays["shapedirs"]
    hands = [22] * 15 + [23] * 15
    fields = smpl_arrays | {
        "shapedirs": shapes,
        "J_regressor": sparse.csc_matrix(smpl_arrays["J_regressor"][[*range(22), *hands]]),
        "weights": np.column_stack([smpl_arrays["weights"][:, :22], smpl_arrays["weights"][:, hands] / 15]),
        "kintree_table": np.array([[*PARENTS[:22], *PARENTS[hands]], range(52)]),
    }
    (tmp_path / "model.pkl").write_bytes(pickle.dumps(fields, protocol=2))
    monkeypatch.delitem(sys.modules, "chumpy")
    studio = Studio(read_smpl_model(tmp_path / "model.pkl"), device="cpu")
    person = type(man)("", "male", {**man.entered, "waist": 0.95, "popliteal_height": 0.44})
    assert studio.body(person).unmet == []
    assert studio.sit(person, plain_chair(0.42, 0.42)).sit.status == "seated"


@pytest.mark.parametrize(
    "harm", [{"weights": np.ones((5, 24))}, {"f": np.array([[0, 1, 10**6]])}, {"kintree_table": np.zeros((2, 24))}]
)
def test_a_foreign_model_is_refused(smpl_arrays, tmp_path, harm):
    np.savez(tmp_path / "model.npz", **(smpl_arrays | harm))
    with pytest.raises(InputError, match="damaged, or not"):
        read_smpl_model(tmp_path / "model.npz")
