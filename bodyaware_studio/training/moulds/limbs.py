"""The limbs of a moulded chair, as meshes whose vertices correspond from chair to chair.

Every number is a tensor with a row for each chair in a batch, in metres or radians. Panels are cut from curved guide
surfaces, and bars run between points.
"""

from dataclasses import dataclass

import torch
from torch import Tensor

from bodyaware_studio.arrays import Array
from bodyaware_studio.geometry.rounded_box import BoxPattern, box_pattern

_SWELL_WIDTH_M = 0.125  # of a seat's dish or a back's lumbar curve
_ROLL_LENGTH_M = 0.10
_BELOW_FLOOR_M = 0.03  # legs run on, and are sawn off level


def vector(x: Tensor | float, y: Tensor | float, z: Tensor | float) -> Tensor:
    like = next(value for value in (x, y, z) if isinstance(value, Tensor))
    return torch.stack([each if isinstance(each, Tensor) else torch.full_like(like, each) for each in (x, y, z)], -1)


def on_floor(x: Tensor, z: Tensor, height: Tensor | float = -_BELOW_FLOOR_M) -> Tensor:
    return vector(x, height, z)


def _places(pattern: BoxPattern, half_sizes: Tensor, thickness: Tensor, corner: Tensor, edge: Tensor) -> Tensor:
    return pattern.places(half_sizes, thickness[:, None], corner[:, None], edge[:, None], torch)


@dataclass(frozen=True, eq=False)
class LimbSurface:
    """A curved guide surface that runs from `origin` at `pitch` above level. It faces up, or forward if `upright`."""

    origin: Tensor
    pitch: Tensor
    width: Tensor
    length: Tensor
    flare: Tensor  # the far end's width over the near end's
    cup: Tensor  # how far the sides curl towards the sitter
    swell: Tensor  # towards the sitter; a dish is negative
    swell_at: Tensor
    roll: Tensor  # how far the far edge falls away
    upright: bool = False

    def surface(self, across: Tensor, along: Tensor, depth: Tensor) -> Tensor:
        """Return (batch, n, 3) points, for `across` in -1..1, `along` in 0..1 and `depth` behind the face."""
        distance = along * self.length[:, None]
        swell = torch.exp(-(((distance - self.swell_at[:, None]) / _SWELL_WIDTH_M) ** 2)) * (1 - 0.75 * across**2)
        rolled = ((distance - self.length[:, None]) / _ROLL_LENGTH_M + 1).clamp(min=0) ** 2
        height = self.cup[:, None] * across**2 + self.swell[:, None] * swell - self.roll[:, None] * rolled - depth
        height = -height if self.upright else height
        sine, cosine = self.pitch.sin()[:, None], self.pitch.cos()[:, None]
        x = across * self.width[:, None] / 2 * (1 + (self.flare[:, None] - 1) * along)
        return self.origin[:, None] + vector(x, distance * sine + height * cosine, distance * cosine - height * sine)

    def at(self, across: Tensor | float, along: Tensor | float, depth: Tensor | float = 0.0) -> Tensor:
        zero = torch.zeros_like(self.width)
        return self.surface(*((zero + value)[:, None] for value in (across, along, depth)))[:, 0]


@dataclass(frozen=True, eq=False)
class PanelLimb:
    """The piece of a guide surface between two values of `across` and two of `along`."""

    name: str
    present: Tensor
    guide: LimbSurface
    across: tuple[Tensor | float, Tensor | float]
    along: tuple[Tensor | float, Tensor | float]
    thickness: Tensor
    corner: Tensor
    edge: Tensor
    recess: Tensor | float = 0.0  # of its face, behind the guide
    cells: tuple[int, int] = (16, 16)
    mirrored: bool = False

    def _frame(self) -> tuple[Tensor, Tensor, Tensor]:
        """Return the middle and the half extent in the surface's coordinates, and the half size in metres."""
        zero = torch.zeros_like(self.thickness)
        low, high = (torch.stack([zero + self.across[end], zero + self.along[end]], dim=1) for end in (0, 1))
        half = (high - low) / 2
        return low + half, half, half * torch.stack([self.guide.width / 2, self.guide.length], dim=1)

    def _placed(self, shares: Tensor, depths: Tensor) -> Tensor:
        middle, half, _ = self._frame()
        coordinates = middle[:, None] + shares * half[:, None]
        recess = self.recess + torch.zeros_like(self.thickness)
        return self.guide.surface(coordinates[..., 0], coordinates[..., 1], depths + recess[:, None])

    def half_size(self) -> Tensor:
        return torch.cat([self._frame()[2], self.thickness[:, None] / 2], dim=1)

    def places(self) -> Tensor:
        """Return the (batch, n, 3) vertices in the panel's own cube, whose face is at z = -1."""
        pattern = box_pattern(*self.cells, crowding=0.55)
        return _places(pattern, self._frame()[2], self.thickness, self.corner, self.edge)

    def solid(self) -> tuple[Tensor, Array]:
        places, faces = self.places(), box_pattern(*self.cells, crowding=0.55).faces
        points = self._placed(places[..., :2], (places[..., 2] + 1) / 2 * self.thickness[:, None])
        return points, faces if self.guide.upright else faces[:, ::-1]


@dataclass(frozen=True, eq=False)
class Bar:
    """A rod from `start` to `end`, running `overrun` past both. Its `width` lies level."""

    name: str
    present: Tensor
    start: Tensor
    end: Tensor
    width: Tensor
    depth: Tensor
    corner: Tensor
    edge: Tensor
    taper: Tensor | float = 1.0  # the end's size over the start's
    bow: Tensor | float = 0.0  # of its middle, in the direction of its depth
    overrun: Tensor | float = 0.0
    mirrored: bool = True
    crosswise: bool = False  # it runs from side to side

    def _placed(self, section: Tensor, along: Tensor) -> Tensor:
        span = self.end - self.start
        axis = span / span.norm(dim=1, keepdim=True)
        level = span.new_tensor([0.0, 0.0, 1.0] if self.crosswise else [1.0, 0.0, 0.0])
        sideways = torch.nn.functional.normalize(level - axis * (axis @ level)[:, None], dim=1)
        third = torch.linalg.cross(sideways, axis)
        zero = torch.zeros_like(self.width)
        scale = 1 + (zero + self.taper - 1)[:, None] * along
        deep = section[..., 1] * scale + (zero + self.bow)[:, None] * 4 * along * (1 - along)
        return (
            self.start[:, None]
            + along[..., None] * span[:, None]
            + (section[..., 0] * scale)[..., None] * sideways[:, None]
            + deep[..., None] * third[:, None]
        )

    def _box(self) -> tuple[BoxPattern, Tensor, Tensor]:
        """Return the bar's mesh pattern, half section and whole length."""
        pattern = box_pattern(4, 4, 6 if isinstance(self.bow, Tensor) else 1, crowding=0.6)
        length = (self.end - self.start).norm(dim=1) + 2 * self.overrun
        return pattern, torch.stack([self.width, self.depth], dim=1) / 2, length

    def half_size(self) -> Tensor:
        _, half_section, length = self._box()
        return torch.cat([half_section * (1 + self.taper + 0 * length)[:, None] / 2, length[:, None] / 2], dim=1)

    def places(self) -> Tensor:
        """Return the (batch, n, 3) vertices in the bar's own cube, whose start is at z = -1."""
        pattern, half_sizes, length = self._box()
        return _places(pattern, half_sizes, length, self.corner, self.edge)

    def solid(self) -> tuple[Tensor, Array]:
        (pattern, half_sizes, length), places = self._box(), self.places()
        stretch = length / (length - 2 * self.overrun)
        along = (1 + places[..., 2] * stretch[:, None]) / 2
        return self._placed(places[..., :2] * half_sizes[:, None], along), pattern.faces

    def at(self, along: Tensor | float) -> Tensor:
        share = (along + torch.zeros_like(self.width))[:, None]
        return self._placed(share.new_zeros(len(share), 1, 2), share)[:, 0]


Limb = PanelLimb | Bar
