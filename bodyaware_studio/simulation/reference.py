"""The reference solver: Blinn et al.'s optimisation, with Adam. It has no floor and no friction."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from bodyaware_studio.arrays import Array
from bodyaware_studio.body.builder import Body
from bodyaware_studio.body.figure import apply_correctives, corrective_weights
from bodyaware_studio.body.pose import JOINT_LIMITS, PRESETS
from bodyaware_studio.body.skeleton import JOINT_COUNT, OPPOSITES, PARENTS, POSED_JOINT_COUNT, SPINE, BodyJoint
from bodyaware_studio.body.skinning import bone_transforms
from bodyaware_studio.chairs.seat import PreparedChair, Seat
from bodyaware_studio.geometry.distance_grid import DistanceGrid, distance_grid
from bodyaware_studio.simulation.sit import Status
from bodyaware_studio.simulation.sitter import Sitter

_LEARNING_RATE = 0.005
_PATIENCE, _MIN_GAIN = 50, 0.001  # stop when this many steps gain under this share of the drop so far
_GRID_M = 0.01
_DROP_HEIGHT_M = 0.2
# The paper's own, for ShapeAssembly.
_WEIGHTS = {"grav": 19.6, "pen": 1.0, "self": 10.0, "feas": 0.1, "spine": 1.0, "zgrav": 9.8, "sit": 17.0, "sym": 2.5}
_CONTACT_M = 0.001
_SKIN_POINTS = 6890  # as many as SMPL has vertices, for which the weights were chosen
_LEFT = [joint for joint in range(POSED_JOINT_COUNT) if joint < OPPOSITES[joint]]
_MIDDLE = [joint for joint in range(POSED_JOINT_COUNT) if joint == OPPOSITES[joint]]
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


def _collision_spheres(body: Body, start: Array) -> tuple[Array, Array]:
    """Return spheres along the bones, as weighted sums of joints, and how close each pair may come."""
    ends = [(end, girth) for joint, girth in _BONE_GIRTHS.items() for end in {joint, joint.opposite}]
    shares = np.linspace(0.1, 1, 5)
    identity = np.eye(JOINT_COUNT)
    mixes = np.array([t * identity[end] + (1 - t) * identity[PARENTS[end]] for end, _ in ends for t in shares])
    radii = np.repeat([body.measured(girth) / (2 * np.pi) for _, girth in ends], len(shares))
    centres = mixes @ bone_transforms(body.figure.joints, start)[1]
    # Spheres that overlap at the start are neighbours on one limb, and may stay that close.
    return mixes, np.minimum(radii[:, None] + radii, 0.9 * np.linalg.norm(centres[:, None] - centres, axis=2))


class PaperEnergies:
    """The eight energies of Blinn et al.'s section 4, for one sitter and one chair."""

    def __init__(
        self, sitter: Sitter, grid: DistanceGrid, chair_corner: Array, start: Array, device: torch.device
    ) -> None:
        def tensor(values: Array) -> Tensor:
            return torch.tensor(values, dtype=torch.float32, device=device)

        body = sitter.body
        figure, anatomy, seated, joints = body.figure, body.anatomy, body.reading.seated, body.reading.seated_joints
        # The face, fingers and toes hold most of the vertices but hardly meet a chair, so they are thinned.
        detailed = sum(map(anatomy.skin_weight, (BodyJoint.HEAD, BodyJoint.LEFT_WRIST, BodyJoint.LEFT_ANKLE)))
        rows = np.argsort(np.round(detailed) + np.random.default_rng(0).random(len(seated)))[:_SKIN_POINTS]
        rest = apply_correctives(figure.rest, figure.correctives, figure.leftness, corrective_weights(start)[0])[rows]
        self._rest = tensor(np.column_stack([rest, np.ones(len(rows))]))
        self._weights = tensor(figure.binding.dense()[rows])
        self._joints, self._start = tensor(figure.joints), tensor(start[3:].reshape(-1, 3))
        self._masses, self._limits = tensor(sitter.skeleton.weights / sitter.weight), tensor(JOINT_LIMITS)
        _, y, z = seated.T
        on_back = (z < joints[BodyJoint.LEFT_HIP, 2] + 0.08) & ~anatomy.arms
        on_back &= (y > body.reading.seat_level - 0.01) & (y < joints[BodyJoint.LEFT_COLLAR, 1])
        on_back &= anatomy.smooth_normals(seated)[:, 1:].min(axis=1) < -0.7  # facing down or back
        self._sitting = tensor(on_back[rows] / on_back[rows].sum())
        self._grid, self._chair_corner = tensor(grid.distances)[None, None], tensor(chair_corner)
        self._corner, self._span = tensor(grid.corner), tensor((np.array(grid.distances.shape) - 1) * grid.spacing)
        self._spheres, self._clearances = map(tensor, _collision_spheres(body, start))

    def posed(self, pose: Tensor) -> tuple[Tensor, Tensor]:
        """Return the posed skin points and joints."""
        vectors = functional.pad(pose[3:].reshape(-1, 3), (0, 0, 0, JOINT_COUNT - POSED_JOINT_COUNT))
        identity = torch.eye(3, device=pose.device)
        cross = torch.linalg.cross(identity[None], vectors[:, None].expand(-1, 3, -1))
        angles = (vectors.square().sum(dim=1) + 1e-8).sqrt()[:, None, None]
        # Rodrigues' formula, in a form that is stable near zero.
        local = identity + angles.sin() / angles * cross + 2 * ((angles / 2).sin() / angles) ** 2 * cross @ cross
        root, *children = local.unbind()
        rotations, places = [root], [self._joints[0] + pose[:3]]
        for joint, parent in enumerate(PARENTS[1:], start=1):
            rotations.append(rotations[parent] @ children[joint - 1])
            places.append(places[parent] + rotations[parent] @ (self._joints[joint] - self._joints[parent]))
        turn, joints = torch.stack(rotations), torch.stack(places)
        transforms = torch.cat([turn, joints[..., None] - turn @ self._joints[..., None]], dim=2)
        return ((self._weights @ transforms.flatten(1)).unflatten(1, (3, 4)) * self._rest[:, None]).sum(dim=2), joints

    def distances(self, points: Tensor) -> Tensor:
        """Return each point's signed distance from the chair."""
        inside = torch.minimum((points - self._corner).clamp(min=0), self._span)
        coordinates = (2 * inside / self._span - 1).flip(1)[None, None, None]
        beyond = ((points - self._corner - inside).square().sum(dim=1) + 1e-12).sqrt()
        return functional.grid_sample(self._grid, coordinates, align_corners=True).ravel() + beyond

    def __call__(self, pose: Tensor) -> dict[str, Tensor]:
        """Return each energy, before its weight."""
        points, joints = self.posed(pose)
        distances, rotations = self.distances(points), pose[3:].reshape(-1, 3)
        _, height, depth = self._masses @ joints - self._chair_corner
        spheres = self._spheres @ joints
        apart = ((spheres[:, None] - spheres).square().sum(dim=2) + 1e-10).sqrt()
        out_of_range = (rotations - rotations.clamp(*self._limits)).square().sum(dim=1)
        asymmetry = rotations[_LEFT] - rotations[OPPOSITES[_LEFT].tolist()] * pose.new_tensor([1, -1, -1])
        return {
            "grav": height,
            "pen": functional.relu(-distances).sum(),
            "self": functional.relu(self._clearances - apart).sum() / 2,
            "feas": (out_of_range + 1e-10).sqrt().rad2deg().sum(),
            "spine": (rotations - self._start)[list(SPINE)].abs().sum(),
            "zgrav": depth,
            "sit": self._sitting @ functional.relu(distances - _CONTACT_M),
            "sym": asymmetry.abs().sum() + rotations[_MIDDLE, 1:].abs().sum() + (pose[0] - self._chair_corner[0]).abs(),
        }


@dataclass(frozen=True, eq=False)
class ReferenceSit:
    status: Status
    reason: str
    pose: Array
    touching: Array  # (n, 3) float: the skin points on the chair
    energies: dict[str, float]
    steps: int


def reference_grid(chair: PreparedChair) -> DistanceGrid:
    """Return the chair's signed distances. A mesh with no seat is never sat on, so it gets only a few cells."""
    spacing = _GRID_M if chair.seat else 1 + float(np.ptp(chair.mesh.vertices))
    return distance_grid(chair.mesh, spacing, margin=0.15, min_thickness=0.04)


def starting_pose(sitter: Sitter, chair: PreparedChair) -> Array:
    """Return a neutral sitting pose, hung over the middle of the chair."""
    low, high = chair.mesh.bounds
    pose = PRESETS["upright"].pose()
    pelvis = np.array([(low[0] + high[0]) / 2, high[1] + _DROP_HEIGHT_M, (low[2] + high[2]) / 2])
    pose[:3] = pelvis - sitter.skeleton.joints[BodyJoint.PELVIS]
    return pose


def sit_by_reference(
    sitter: Sitter,
    chair: PreparedChair,
    grid: DistanceGrid,
    without: Collection[str] = (),
    device: torch.device | None = None,
    max_steps: int = 5000,
) -> ReferenceSit:
    """Minimise the paper's energies, except those named in `without`."""
    start, device = starting_pose(sitter, chair), device or torch.device("cpu")
    if chair.seat is None:
        return ReferenceSit("cannot_sit", "no seat was found", start, np.empty((0, 3)), {}, 0)
    energies = PaperEnergies(sitter, grid, np.array([start[0], *chair.mesh.bounds[0, 1:]]), start, device)
    pose = torch.tensor(start, dtype=torch.float32, device=device, requires_grad=True)
    optimiser = torch.optim.Adam([pose], _LEARNING_RATE)
    lowest: list[float] = []  # the lowest energy so far, at each step
    best, converged = pose.detach().clone(), False
    while not converged and len(lowest) < max_steps:
        weighted = [_WEIGHTS[name] * value for name, value in energies(pose).items() if name not in without]
        total = torch.stack(weighted).sum()
        if not lowest or total.item() < lowest[-1]:
            best = pose.detach().clone()
        lowest.append(min([total.item(), *lowest[-1:]]))
        if len(lowest) > _PATIENCE:
            converged = lowest[-1 - _PATIENCE] - lowest[-1] < _MIN_GAIN * (lowest[0] - lowest[-1])
        optimiser.zero_grad()
        torch.autograd.backward(total)
        optimiser.step()

    points, joints = energies.posed(best)
    touching = points[energies.distances(points) < _CONTACT_M + grid.spacing].cpu().double().numpy()
    terms = {name: _WEIGHTS[name] * value.item() for name, value in energies(best).items()}
    status, reason = _status(chair.seat, joints[BodyJoint.PELVIS].cpu().numpy(), converged)
    return ReferenceSit(status, reason, best.cpu().double().numpy(), touching, terms, len(lowest))


def _status(seat: Seat, pelvis: Array, converged: bool) -> tuple[Status, str]:
    if not (seat.rear_z - 0.1 < pelvis[2] < seat.front_z and 0 < pelvis[1] - seat.level_at(pelvis[2]) < 0.3):
        return "not_converged", "the body did not come to rest on the seat"
    return ("seated", "") if converged else ("not_converged", "the energy was still falling at the last step")
