"""The reference solver: the chair paper's optimisation with Adam. It knows no floor and no friction."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import torch

from bodyaware_studio.arrays import Array
from bodyaware_studio.body.pose import PRESETS
from bodyaware_studio.body.skeleton import BodyJoint
from bodyaware_studio.chairs.seat import PreparedChair, Seat
from bodyaware_studio.geometry.distance_grid import DistanceGrid, distance_grid
from bodyaware_studio.simulation.reference_energies import CONTACT_M, WEIGHTS, Energies
from bodyaware_studio.simulation.sit import Status
from bodyaware_studio.simulation.sitter import Sitter

_RATE = 0.005
_PATIENCE, _LEAST_GAIN = 50, 0.001  # stop when this many steps gain under this share of the drop so far
_GRID_M = 0.01
_DROP_HEIGHT_M = 0.2


@dataclass(frozen=True, eq=False)
class ReferenceSit:
    status: Status
    reason: str
    pose: Array
    touching: Array  # (n, 3) float: the skin points on the chair
    energies: dict[str, float]
    steps: int


def reference_grid(chair: PreparedChair) -> DistanceGrid:
    """Nobody is lowered onto a mesh with no seat, which may be of any size, so a few cells do for it."""
    spacing = _GRID_M if chair.seat else 1 + float(np.ptp(chair.mesh.vertices))
    return distance_grid(chair.mesh, spacing, margin=0.15, least_thickness=0.04)


def starting_pose(sitter: Sitter, chair: PreparedChair) -> Array:
    """A neutral sitting pose, hung over the middle of the chair."""
    low, high = chair.mesh.bounds
    pose = PRESETS["upright"].pose()
    pose[:3] = (
        np.array([(low[0] + high[0]) / 2, high[1] + _DROP_HEIGHT_M, (low[2] + high[2]) / 2])
        - sitter.skeleton.joints[BodyJoint.PELVIS]
    )
    return pose


def sit_by_reference(
    sitter: Sitter,
    chair: PreparedChair,
    grid: DistanceGrid,
    without: Collection[str] = (),
    device: torch.device | None = None,
    most_steps: int = 5000,
) -> ReferenceSit:
    """`without` names energies to switch off."""
    start, device = starting_pose(sitter, chair), device or torch.device("cpu")
    if chair.seat is None:
        return ReferenceSit("cannot_sit", "no seat was found", start, np.empty((0, 3)), {}, 0)
    energies = Energies(sitter, grid, np.array([start[0], *chair.mesh.bounds[0, 1:]]), start, device)
    pose = torch.tensor(start, dtype=torch.float32, device=device, requires_grad=True)
    optimiser = torch.optim.Adam([pose], _RATE)
    lowest: list[float] = []
    best, converged = pose.detach().clone(), False
    while not converged and len(lowest) < most_steps:
        total = torch.stack(
            [WEIGHTS[name] * value for name, value in energies(pose).items() if name not in without]
        ).sum()
        if not lowest or total.item() < lowest[-1]:
            best = pose.detach().clone()
        lowest.append(min([total.item(), *lowest[-1:]]))
        converged = len(lowest) > _PATIENCE and lowest[-1 - _PATIENCE] - lowest[-1] < _LEAST_GAIN * (
            lowest[0] - lowest[-1]
        )
        optimiser.zero_grad()
        torch.autograd.backward(total)
        optimiser.step()

    points, joints = energies.posed(best)
    touching = points[energies.distances(points) < CONTACT_M + grid.spacing].cpu().double().numpy()
    terms = {name: WEIGHTS[name] * value.item() for name, value in energies(best).items()}
    status, reason = _verdict(chair.seat, joints[BodyJoint.PELVIS].cpu().numpy(), converged)
    return ReferenceSit(status, reason, best.cpu().double().numpy(), touching, terms, len(lowest))


def _verdict(seat: Seat, pelvis: Array, converged: bool) -> tuple[Status, str]:
    if not (seat.rear_z - 0.1 < pelvis[2] < seat.front_z and 0 < pelvis[1] - seat.level_at(pelvis[2]) < 0.3):
        return "not_converged", "the body did not come to rest on the seat"
    return ("seated", "") if converged else ("not_converged", "the energy was still falling at the last step")
