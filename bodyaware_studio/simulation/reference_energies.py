"""The eight energies of the chair paper's section 4, in torch. docs/sitting.md lists our readings of it."""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from bodyaware_studio.arrays import Array
from bodyaware_studio.body.builder import Body
from bodyaware_studio.body.figure import corrected, corrective_amounts
from bodyaware_studio.body.pose import JOINT_LIMITS
from bodyaware_studio.body.skeleton import JOINT_COUNT, PARENTS, POSED_JOINT_COUNT, SPINE, TWINS, BodyJoint
from bodyaware_studio.body.skinning import bone_transforms
from bodyaware_studio.geometry.distance_grid import DistanceGrid
from bodyaware_studio.simulation.sitter import Sitter

WEIGHTS = {"grav": 19.6, "pen": 1.0, "self": 10.0, "feas": 0.1, "spine": 1.0, "zgrav": 9.8, "sit": 17.0, "sym": 2.5}
CONTACT_M = 0.001
_SKIN_POINTS = 6890  # as many as SMPL has vertices, for which the weights were chosen
_LEFT = [joint for joint in range(POSED_JOINT_COUNT) if joint < TWINS[joint]]
_MIDDLE = [joint for joint in range(POSED_JOINT_COUNT) if joint == TWINS[joint]]
# The girth of the bone that ends at each joint.
_BONE_GIRTHS = {
    BodyJoint.LEFT_KNEE: "mid_thigh",
    BodyJoint.LEFT_ANKLE: "calf",
    BodyJoint.LEFT_ELBOW: "biceps",
    BodyJoint.LEFT_WRIST: "forearm",
    BodyJoint.LEFT_HAND: "wrist",
    BodyJoint.SPINE2: "waist",
    BodyJoint.SPINE3: "underbust",
}


def _collision_balls(body: Body, start: Array) -> tuple[Array, Array]:
    """Balls along the bones, as mixes of joints, and how close each pair may come."""
    ends = [(end, girth) for joint, girth in _BONE_GIRTHS.items() for end in {joint, joint.twin}]
    shares = np.linspace(0.1, 1, 5)
    identity = np.eye(JOINT_COUNT)
    mixes = np.array(
        [share * identity[end] + (1 - share) * identity[PARENTS[end]] for end, _ in ends for share in shares]
    )
    radii = np.repeat([body.measured(girth) / (2 * np.pi) for _, girth in ends], len(shares))
    centres = mixes @ bone_transforms(body.figure.joints, start)[1]
    # Balls that overlap at the start are neighbours on one limb, and may stay that close.
    return mixes, np.minimum(radii[:, None] + radii, 0.9 * np.linalg.norm(centres[:, None] - centres, axis=2))


class Energies:
    def __init__(
        self, sitter: Sitter, grid: DistanceGrid, chair_corner: Array, start: Array, device: torch.device
    ) -> None:
        def tensor(values: Array) -> Tensor:
            return torch.tensor(values, dtype=torch.float32, device=device)

        body = sitter.body
        figure, anatomy, seated, joints = body.figure, body.anatomy, body.reading.seated, body.reading.seated_joints
        # The face, fingers and toes hold most of the vertices but hardly meet a chair, so they are thinned.
        detailed = sum(
            anatomy.carried_by(joint) for joint in (BodyJoint.HEAD, BodyJoint.LEFT_WRIST, BodyJoint.LEFT_ANKLE)
        )
        rows = np.argsort(np.round(detailed) + np.random.default_rng(0).random(len(seated)))[:_SKIN_POINTS]
        rest = corrected(figure.rest, figure.correctives, figure.leftness, corrective_amounts(start)[0])[rows]
        self._rest, self._weights = (
            tensor(np.column_stack([rest, np.ones(len(rows))])),
            tensor(figure.binding.dense()[rows]),
        )
        self._joints, self._start = tensor(figure.joints), tensor(start[3:].reshape(-1, 3))
        self._masses, self._limits = tensor(sitter.skeleton.weights / sitter.weight), tensor(JOINT_LIMITS)
        on_back = (seated[:, 2] < joints[BodyJoint.LEFT_HIP, 2] + 0.08) & (
            seated[:, 1] < joints[BodyJoint.LEFT_COLLAR, 1]
        )
        on_back &= (
            (seated[:, 1] > body.reading.seat_level - 0.01)
            & ~anatomy.arms
            & (anatomy.smooth_normals(seated)[:, 1:].min(axis=1) < -0.7)
        )
        self._sitting = tensor(on_back[rows] / on_back[rows].sum())
        self._grid, self._chair_corner = tensor(grid.distances)[None, None], tensor(chair_corner)
        self._corner, self._span = tensor(grid.corner), tensor((np.array(grid.distances.shape) - 1) * grid.spacing)
        self._balls, self._clearances = map(tensor, _collision_balls(body, start))

    def posed(self, pose: Tensor) -> tuple[Tensor, Tensor]:
        """The skin points and the joints."""
        vectors = functional.pad(pose[3:].reshape(-1, 3), (0, 0, 0, JOINT_COUNT - POSED_JOINT_COUNT))
        identity = torch.eye(3, device=pose.device)
        cross = torch.linalg.cross(identity[None], vectors[:, None].expand(-1, 3, -1))
        angles = (vectors.square().sum(dim=1) + 1e-8).sqrt()[:, None, None]
        local = (
            identity + angles.sin() / angles * cross + 2 * ((angles / 2).sin() / angles) ** 2 * cross @ cross
        ).unbind()
        turns, places = [local[0]], [self._joints[0] + pose[:3]]
        for joint, parent in enumerate(PARENTS[1:], start=1):
            turns.append(turns[parent] @ local[joint])
            places.append(places[parent] + turns[parent] @ (self._joints[joint] - self._joints[parent]))
        turn, joints = torch.stack(turns), torch.stack(places)
        transforms = torch.cat([turn, joints[..., None] - turn @ self._joints[..., None]], dim=2)
        return ((self._weights @ transforms.flatten(1)).unflatten(1, (3, 4)) * self._rest[:, None]).sum(dim=2), joints

    def distances(self, points: Tensor) -> Tensor:
        inside = torch.minimum((points - self._corner).clamp(min=0), self._span)
        coordinates = (2 * inside / self._span - 1).flip(1)[None, None, None]
        beyond = ((points - self._corner - inside).square().sum(dim=1) + 1e-12).sqrt()
        return functional.grid_sample(self._grid, coordinates, align_corners=True).ravel() + beyond

    def __call__(self, pose: Tensor) -> dict[str, Tensor]:
        """Each energy before its weight."""
        points, joints = self.posed(pose)
        distances, turns = self.distances(points), pose[3:].reshape(-1, 3)
        _, height, depth = self._masses @ joints - self._chair_corner
        balls = self._balls @ joints
        apart = ((balls[:, None] - balls).square().sum(dim=2) + 1e-10).sqrt()
        out_of_range = (turns - turns.clamp(*self._limits)).square().sum(dim=1)
        twins = turns[_LEFT] - turns[TWINS[_LEFT].tolist()] * pose.new_tensor([1, -1, -1])
        return {
            "grav": height,
            "pen": functional.relu(-distances).sum(),
            "self": functional.relu(self._clearances - apart).sum() / 2,
            "feas": (out_of_range + 1e-10).sqrt().rad2deg().sum(),
            "spine": (turns - self._start)[list(SPINE)].abs().sum(),
            "zgrav": depth,
            "sit": self._sitting @ functional.relu(distances - CONTACT_M),
            "sym": twins.abs().sum() + turns[_MIDDLE, 1:].abs().sum() + (pose[0] - self._chair_corner[0]).abs(),
        }
