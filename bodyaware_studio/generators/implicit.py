"""The `implicit` generator, after IM-Net: a decoder gives a signed distance field, which marching cubes meshes.

One network that two cores can train gives a lumpy surface, so the field is the smooth union of a field for each limb
(seat, back, leg...). Each bends space with a small network, and measures the distance to a rounded box there.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import torch
from torch import Tensor, nn

from bodyaware_studio.generators.base import sample_present
from bodyaware_studio.generators.moulded import LIMBS, MouldedGenerator, as_array
from bodyaware_studio.geometry.level_set import DistanceBlock, cells_around

_BENDS = 10
_HIDDEN = 24
_LIMB_CODE_LAYOUT = (3, 9, 3, 2, 2, 3 * _BENDS)  # centre, frame, half size, roundings, tapers, bends
_CUBE_GRID = torch.cartesian_prod(*[torch.tensor([-1.0, 0.0, 1.0])] * 3)


@dataclass(frozen=True, eq=False)
class LocalFields:
    """The limbs' distance fields. Leading dimensions are (batch, limbs); `places` are box coordinates, -1 to 1."""

    centre: Tensor
    frame: Tensor  # world to local, in metres
    half_size: Tensor
    roundings: Tensor  # of the outline and of the edges, as shares of the most possible
    tapers: Tensor  # of the width along y, and of the section along z
    bends: Tensor
    layers: tuple[Tensor, ...]

    def _bend(self, local: Tensor) -> Tensor:
        first, first_bias, second = self.layers
        # The lower bound on the sizes stops a panel or a bar from bending along its thin axes.
        along = local / self.half_size.detach().clamp(min=0.1)[..., None, :]
        flare, taper = (self.tapers[..., None, :] * along[..., 1:]).unbind(dim=-1)
        tapered = local * torch.stack([flare + taper, taper, torch.zeros_like(taper)], dim=-1)
        return tapered + torch.tanh(along @ first + first_bias) @ (second @ self.bends)

    def local(self, points: Tensor) -> Tensor:
        unbent = (points - self.centre[..., None, :]) @ self.frame
        return unbent + self._bend(unbent)

    def world(self, places: Tensor) -> Tensor:
        """Return the world positions of places in the limbs, inverting `local` by fixed-point iteration."""
        target = unbent = places * self.half_size[..., None, :]
        for _ in range(3):
            unbent = target - self._bend(unbent)
        return unbent @ torch.linalg.inv(self.frame) + self.centre[..., None, :]

    def distance(self, local: Tensor) -> Tensor:
        half = self.half_size[..., None, :]
        corner = self.roundings[..., None, 0] * half[..., :2].amin(dim=-1)
        edge = self.roundings[..., None, 1] * half.amin(dim=-1)
        outline = _box_sdf(local[..., :2].abs() - half[..., :2] + corner[..., None]) - corner
        return _box_sdf(torch.stack([outline, local[..., 2].abs() - half[..., 2]], dim=-1) + edge[..., None]) - edge


def _box_sdf(beyond: Tensor) -> Tensor:
    return (beyond.clamp(min=0).square().sum(dim=-1) + 1e-12).sqrt() + beyond.amax(dim=-1).clamp(max=0)


class ImplicitGenerator(MouldedGenerator):
    fillet = 0.03
    usual_centres: Tensor
    usual_frames: Tensor
    usual_half_sizes: Tensor

    def __init__(self, width: int = 192) -> None:
        super().__init__(sum(_LIMB_CODE_LAYOUT), width)
        self.first = nn.Parameter(0.7 * torch.randn(len(LIMBS), 3, _HIDDEN))
        self.first_bias = nn.Parameter(torch.randn(len(LIMBS), 1, _HIDDEN))
        self.second = nn.Parameter(torch.randn(len(LIMBS), _HIDDEN, _BENDS) / _HIDDEN**0.5)
        self.register_buffer("usual_centres", torch.zeros(len(LIMBS), 3))
        self.register_buffer("usual_frames", torch.zeros(len(LIMBS), 3, 3))
        self.register_buffer("usual_half_sizes", torch.zeros(len(LIMBS), 3))

    def fields(self, limb_codes: Tensor, limbs: Tensor | slice = slice(None)) -> LocalFields:
        centre, frame, size, roundings, tapers, bends = limb_codes[..., limbs, :].split(_LIMB_CODE_LAYOUT, dim=-1)
        return LocalFields(
            self.usual_centres[limbs] + 0.05 * centre,
            self.usual_frames[limbs] + 0.1 * frame.unflatten(-1, (3, 3)),
            self.usual_half_sizes[limbs] * torch.exp(0.2 * size),
            torch.sigmoid(roundings),
            0.1 * tapers,
            0.015 * bends.unflatten(-1, (_BENDS, 3)),
            (self.first[limbs], self.first_bias[limbs], self.second[limbs]),
        )

    def surface_points(self, codes: Tensor) -> Tensor:
        limb_codes, presence = self.limb_codes(codes)
        points = [
            self.fields(limb_codes, slice(limb, limb + 1)).world(self.probe_places[self.probe_limbs == limb])[:, 0]
            for limb in self.probe_limbs.unique().tolist()
        ]
        return sample_present(torch.cat(points, dim=1), presence[:, self.probe_limbs] > 0)

    def surface_distances(self, codes: Tensor, points: Tensor) -> Tensor:
        limb_codes, presence = self.limb_codes(codes)
        fields = self.fields(limb_codes)
        distances = fields.distance(fields.local(points[:, None]))
        return distances.masked_fill(presence[..., None] < 0, 1.0).amin(dim=1).abs()

    def blocks(self, limb_codes: Tensor, limbs: list[int]) -> Iterator[DistanceBlock]:
        for limb in limbs:
            field = self.fields(limb_codes, slice(limb, limb + 1))
            first, axes = cells_around(as_array(field.world(_CUBE_GRID.to(limb_codes))[0]), self.fillet)
            cells = torch.cartesian_prod(*(torch.tensor(axis).to(limb_codes) for axis in axes))
            # Most of a sloping limb's box is far from the limb, and can be skipped without evaluating the bend.
            unbent = (cells - field.centre[0]) @ field.frame[0]
            max_bend = field._bend(_CUBE_GRID.to(cells) * field.half_size)[0].abs().amax(dim=0)
            near = (unbent.abs() < field.half_size[0] + self.fillet + max_bend * 1.3).all(dim=1)
            distances = torch.full_like(cells[:, 0], torch.inf)
            distances[near] = field.distance(field.local(cells[near][None]))[0]
            yield DistanceBlock(first, distances.reshape([len(axis) for axis in axes]).cpu().numpy())
