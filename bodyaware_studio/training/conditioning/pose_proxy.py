"""PointNet++ with FiLM: a differentiable stand-in for where the simulator settles a sitter."""

import numpy as np
import torch
from torch import Tensor, nn

from bodyaware_studio.arrays import Array, kernel
from bodyaware_studio.body.population import SHAPE_VECTOR_SIZE
from bodyaware_studio.networks import mlp
from bodyaware_studio.scoring.pose_loss import COUNTED_JOINTS

_NEIGHBOURS = 6
_LEVELS = ((48, 32), (12, 64), (1, 160))  # centres and channels of each set abstraction
# Metric scale is kept: points are shifted and scaled by constants, never by their own extent.
_MIDDLE_M, _SCALE_M = (0.12, 0.48, -0.05), (0.08, 0.10, 0.12)


@kernel
def _groups(points: Array, centres: int) -> Array:
    """Return (batch, centres, neighbours) indices: farthest-point centres, each first among its nearest points."""
    groups = np.empty((len(points), centres, _NEIGHBOURS), np.int64)
    squares = np.empty(points.shape[1], np.float32)
    for item in range(len(points)):
        uncovered, centre = np.full(points.shape[1], np.inf, np.float32), 0
        for group in range(centres):
            x, y, z = points[item, centre, 0], points[item, centre, 1], points[item, centre, 2]
            for point in range(points.shape[1]):
                squares[point] = (
                    (points[item, point, 0] - x) ** 2
                    + (points[item, point, 1] - y) ** 2
                    + (points[item, point, 2] - z) ** 2
                )
                uncovered[point] = min(uncovered[point], squares[point])
            for rank in range(_NEIGHBOURS):
                groups[item, group, rank] = nearest = squares.argmin()
                squares[nearest] = np.inf
            centre = int(uncovered.argmax())
    return groups


class SetAbstraction(nn.Module):
    """One level of PointNet++, which pools the features of each centre's nearest points."""

    def __init__(self, inputs: int, centres: int, channels: int, condition_size: int) -> None:
        super().__init__()
        self.centres = centres
        self.of_point, self.of_centre = nn.Linear(inputs + 3, channels), nn.Linear(3, channels, bias=False)
        self.film, self.mix = nn.Linear(condition_size, 2 * channels), nn.Linear(channels, channels)

    def forward(self, points: Tensor, features: Tensor, condition: Tensor) -> tuple[Tensor, Tensor]:
        scale, shift = self.film(condition)[:, None].chunk(2, dim=2)
        # A linear layer on (point, point - centre) splits into these two, so each point is mapped once.
        hidden = self.of_point(torch.cat([points, features], dim=2)) * (1 + scale) + shift
        if self.centres == 1:
            return points[:, :1], self.mix(torch.relu(hidden)).max(dim=1, keepdim=True).values
        groups = torch.from_numpy(_groups(points.detach().cpu().numpy(), self.centres)).to(points.device)
        groups += points.shape[1] * torch.arange(len(points), device=points.device)[:, None, None]
        centres = points.flatten(0, 1)[groups[:, :, 0]]
        grouped = hidden.flatten(0, 1).index_select(0, groups.ravel()).unflatten(0, groups.shape)
        mixed = self.mix(torch.relu(grouped - self.of_centre(centres)[:, :, None]))
        return centres, mixed.max(dim=2).values


class PoseProxy(nn.Module):
    """Predicts where the sitter's joints settle, so that one sit gives the pose loss against every target at once."""

    def __init__(self) -> None:
        super().__init__()
        self.condition = nn.Sequential(mlp(SHAPE_VECTOR_SIZE, 48, 48), nn.SiLU())
        widths = [0] + [channels for _, channels in _LEVELS]
        self.levels = nn.ModuleList(
            SetAbstraction(inputs, *level, 48) for inputs, level in zip(widths, _LEVELS, strict=False)
        )
        self.pose = mlp(widths[-1] + 48, 128, 128, 3 * len(COUNTED_JOINTS))

    def forward(self, chair: Tensor, body: Tensor) -> Tensor:
        """Return the (batch, joints, 3) shifts of the joints from the relaxed pose, in metres."""
        points = (chair - chair.new_tensor(_MIDDLE_M)) / chair.new_tensor(_SCALE_M)
        features, condition = points[..., :0], self.condition(body)
        for level in self.levels:
            points, features = level(points, features, condition)
        summary = torch.cat([features[:, 0], condition], dim=1)
        shifts: Tensor = 0.1 * self.pose(summary).unflatten(1, (-1, 3))
        return shifts


def predicted_pose_loss(shifts: Tensor, wanted: Tensor) -> Tensor:
    """Return the joints' summed distances in metres. The 5 mm stands for irreducible error, and keeps it smooth."""
    return ((shifts - wanted).square().sum(dim=2) + 0.005**2).sqrt().sum(dim=1)
