import pickle
import sys
from pathlib import Path
from types import ModuleType

import numpy as np
import pytest
import torch
from scipy import sparse
from scipy.spatial.transform import Rotation

from bodyaware_studio.body.builder import BodyBuilder
from bodyaware_studio.body.pose import PRESETS
from bodyaware_studio.body.skeleton import PARENTS
from bodyaware_studio.body.skinning import bone_transforms, skin
from bodyaware_studio.errors import InputError
from bodyaware_studio.files.poses import read_pose, write_pose
from bodyaware_studio.files.smpl_model import open_in_smplx, read_smpl_model
from bodyaware_studio.pipeline.studio import Studio
from bodyaware_studio.training.evaluation.published import plain_chair

POSE = PRESETS["reclined"].pose()


class Trap:
    """Unpickling it would leave a file."""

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
    """Our own body in the official files' layout, with ten shape numbers as they have."""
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
    studio = Studio(device="cpu")
    studio.use_builder(BodyBuilder(read_smpl_model(tmp_path / "model.pkl")))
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
