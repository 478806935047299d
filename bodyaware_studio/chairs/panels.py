"""Panels: seats, shells, pads and side panels, each a rounded slab that is laid over a form."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Protocol

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.carving import Carving
from bodyaware_studio.chairs.guides import BackGuide, SeatGuide, scaled_guide
from bodyaware_studio.chairs.rods import cross
from bodyaware_studio.chairs.seat import grid
from bodyaware_studio.geometry.mesh import Mesh, smoothstep, unit, volume
from bodyaware_studio.geometry.rounded_box import BoxPattern, box_pattern

_BEND_M = 0.055  # from the corner of a one-piece shell to each end of its bend
_LEAST_EDGE_M = 0.010  # that a bevel leaves of a plank's edge, where the hollow has thinned it
_FRONT_SWEEP_M = 0.028  # of a Windsor seat's front edge, from its middle to its sides
_WAIST, _WAIST_LENGTH_M = 0.17, 0.17  # the share of its width that such a shell loses there, and over what length


class Form(Protocol):
    """The shape that a panel follows."""

    @property
    def size(self) -> tuple[float, float]:
        """The approximate width and length."""

    def points(self, across: Array, along: Array, behind: Array | float) -> Array:
        """Return (..., 3) points. `across` runs from -1 to 1, `along` from 0 to 1, and `behind` is metres deep."""

    def scaled(self, factor: float) -> "Form": ...


class _Pressed:
    """A form whose panel is equally thick everywhere."""

    def face(self, across: Array, along: Array) -> Array:
        """Return points on the face, oriented so that `across` × `along` points at the sitter."""
        raise NotImplementedError

    def points(self, across: Array, along: Array, behind: Array | float) -> Array:
        across, along = np.broadcast_arrays(across, along)
        nearby = np.stack([across, across + 1e-4, across]), np.stack([along, along, along + 1e-4])
        here, beside, further = self.face(*nearby)
        return here - np.asarray(behind)[..., None] * unit(cross(beside - here, further - here) * 1e8)


@dataclass(frozen=True)
class Plank:
    """A solid seat that is hollowed on top and flat below. `along` runs from the front edge to the rear."""

    seat: SeatGuide
    thickness: float
    bevel: float  # by which the underside is drawn in, so that a thick seat shows a thin edge

    @property
    def size(self) -> tuple[float, float]:
        return 2 * self.seat.half(self.seat.depth / 2), self.seat.depth - self.seat.rear_edge

    def scaled(self, factor: float) -> "Plank":
        return Plank(scaled_guide(self.seat, factor), factor * self.thickness, factor * self.bevel)

    @property
    def least_edge(self) -> float:
        return self.seat.scale * _LEAST_EDGE_M

    def underside(self, ahead: Array | float) -> Array:
        return self.seat.rim(ahead) - self.thickness * np.hypot(1, self.seat.rise)

    def _ends(self, across: Array) -> tuple[Array, Array]:
        """Return how far ahead of the back's line its front and its rear edges are."""
        return self.seat.depth, self.seat.rear_edge

    def points(self, across: Array, along: Array, behind: Array | float) -> Array:
        seat, down = self.seat, np.asarray(behind) / self.thickness
        drawn_in = self.bevel * np.maximum(2 * down - 1, 0)
        front, rear = self._ends(across)
        ahead = front - drawn_in - along * (front - rear - 2 * drawn_in)
        x = across * (seat.half(ahead) - drawn_in)
        top = seat.y(x, ahead)
        left = top - self.underside(ahead)
        # A bevel begins halfway down the edge, or lower where the edge is thin. The two are blended to leave no kink.
        start = np.minimum(((left / 2) ** 6 + self.least_edge**6) ** (1 / 6), 0.9 * left) if self.bevel else left / 2
        return grid(x, top - left * down - (start - left / 2) * (1 - np.abs(2 * down - 1)), seat.z(ahead))


@dataclass(frozen=True)
class Saddle(Plank):
    """A Windsor's plank. Its rear edge follows the spindles, and its front edge sweeps back from the pommel."""

    def scaled(self, factor: float) -> "Saddle":
        return Saddle(scaled_guide(self.seat, factor), factor * self.thickness, factor * self.bevel)

    def _ends(self, across: Array) -> tuple[Array, Array]:
        seat = self.seat
        rear = seat.rear_edge + 0.7 * seat.deck_line(across * seat.half(0.0))  # flatter, for wood behind the posts
        return seat.depth - seat.scale * _FRONT_SWEEP_M * across**2, rear


@dataclass(frozen=True)
class PressedSeat(_Pressed):
    seat: SeatGuide

    @property
    def size(self) -> tuple[float, float]:
        return 2 * self.seat.half(self.seat.depth / 2), self.seat.depth - self.seat.rear_edge

    def scaled(self, factor: float) -> "PressedSeat":
        return PressedSeat(scaled_guide(self.seat, factor))

    def face(self, across: Array, along: Array) -> Array:
        ahead = self.seat.depth - along * self.size[1]
        x = across * self.seat.half(ahead)
        return grid(x, self.seat.y(x, ahead), self.seat.z(ahead))


@dataclass(frozen=True)
class PressedBack(_Pressed):
    """The piece of a back between two heights, which reaches `overhang` past the posts' centres."""

    back: BackGuide
    low: float
    high: float
    overhang: float

    @property
    def size(self) -> tuple[float, float]:
        length = (self.high - self.low) * float(np.hypot(1, self.back.lean))
        return 2 * (self.back.half(self.high) + self.overhang), length

    def scaled(self, factor: float) -> "PressedBack":
        return PressedBack(
            scaled_guide(self.back, factor), factor * self.low, factor * self.high, factor * self.overhang
        )

    def face(self, across: Array, along: Array) -> Array:
        up = self.low + along * (self.high - self.low)
        x = across * (self.back.half(up) + self.overhang)
        return grid(x, self.back.foot_y + up, self.back.z(x, up))


@dataclass(frozen=True)
class Shell(_Pressed):
    """A seat and back in one piece, from the front edge to the top. A waist lets the veneers take the bend."""

    seat: SeatGuide
    back: BackGuide

    @property
    def _lengths(self) -> Array:
        """The distances from the front edge to the ends of the seat, of the bend and of the back."""
        bend = self.seat.scale * _BEND_M
        return np.cumsum([self.seat.depth - bend, 2 * bend, self.back.top - bend])

    @property
    def size(self) -> tuple[float, float]:
        return 2 * self.seat.rear_half, float(self._lengths[-1])

    def scaled(self, factor: float) -> "Shell":
        return Shell(scaled_guide(self.seat, factor), scaled_guide(self.back, factor))

    def face(self, across: Array, along: Array) -> Array:
        seat, back, (seat_end, bend_end, top) = self.seat, self.back, self._lengths
        bend, near = seat.scale * _BEND_M, seat.scale * 0.02
        distance = along * top
        in_seat, in_back = np.minimum(distance / seat_end, 1), np.maximum((distance - bend_end) / (top - bend_end), 0)
        in_bend = np.clip((distance - seat_end) / (bend_end - seat_end), 0, 1)[..., None]
        from_bend = np.abs(distance - (seat_end + bend_end) / 2)
        waist = 1 - _WAIST * smoothstep(min(seat.scale * _WAIST_LENGTH_M + bend, seat.depth / 2), near, from_bend)
        # Cupped sides meet further forward and higher up than the middle does.
        x = across * seat.rear_half * (1 - _WAIST)
        corner_up = seat.y(x, near) - back.foot_y
        corner_ahead = back.z(x, corner_up) + seat.depth / 2

        def on_seat(ahead: Array) -> Array:
            x = across * waist * seat.half(ahead)
            return grid(x, seat.y(x, ahead), seat.z(ahead))

        def on_back(up: Array) -> Array:
            x = across * waist * back.half(up)
            return grid(x, back.foot_y + up, back.z(x, up))

        start = on_seat(seat.depth + in_seat * (corner_ahead + bend - seat.depth))
        end = on_back(back.top + (1 - in_back) * (corner_up + bend - back.top))
        corner = (on_seat(corner_ahead) + on_back(corner_up)) / 2
        return (1 - in_bend) ** 2 * start + 2 * in_bend * (1 - in_bend) * corner + in_bend**2 * end


@dataclass(frozen=True, eq=False)
class FlatForm(_Pressed):
    corners: Array  # (rows, 2, 3): the ends of evenly spaced rows, by along and then across

    @property
    def size(self) -> tuple[float, float]:
        across, along = (np.linalg.norm(np.diff(self.corners[[0, -1]], axis=axis), axis=2).mean() for axis in (1, 0))
        return float(across), float(along)

    def scaled(self, factor: float) -> "FlatForm":
        return FlatForm(factor * self.corners)

    def face(self, across: Array, along: Array) -> Array:
        place = along * (len(self.corners) - 1)
        row = place.astype(int).clip(0, len(self.corners) - 2)
        ends = self.corners[row] + (place - row)[..., None, None] * (self.corners[row + 1] - self.corners[row])
        return ends[..., 0, :] + (across[..., None] + 1) / 2 * (ends[..., 1, :] - ends[..., 0, :])


@dataclass(frozen=True, eq=False)
class Panel:
    form: Form
    thickness: float
    corners: tuple[float, float]  # radii, at its start and at its end
    edge: float  # the radius of its edges
    cells: tuple[int, int] = (16, 8)  # of its mesh, across and along
    forward: float = 0.0  # how far its face stands in front of the form
    carving: Carving | None = None
    carved_below: float = 0.0  # the height above which a shell is no longer seat, and is not carved
    lengthwise_grain: bool = False  # otherwise the grain runs from side to side

    filled_share = 1.0  # see `Rod.filled_share`

    def scaled(self, factor: float) -> "Panel":
        return replace(
            self,
            form=self.form.scaled(factor),
            thickness=factor * self.thickness,
            corners=(factor * self.corners[0], factor * self.corners[1]),
            edge=factor * self.edge,
            forward=factor * self.forward,
            carving=self.carving and self.carving.scaled(factor),
            carved_below=factor * self.carved_below,
        )

    def middle(self, across: Array | float, along: Array | float) -> Array:
        """Return points halfway through the thickness."""
        return self.form.points(np.asarray(across), np.asarray(along), self.thickness / 2 - self.forward)

    def faces_at(self, across: Array, along: Array) -> tuple[Array, Array]:
        """Return the points on the face, after any carving, and those behind them on the other side."""
        face, behind = (self.form.points(across, along, depth - self.forward) for depth in (0.0, self.thickness))
        if self.carving:
            points = face.reshape(-1, 3)
            face = self.carving.cut(points, 1.0 * (points[:, 1] < self.carved_below)).reshape(face.shape)
        return face, behind

    @property
    def _pattern(self) -> BoxPattern:
        return box_pattern(*self.cells, levels=2 if isinstance(self.form, Plank) else 1, crowding=0.5)

    @property
    def places(self) -> Array:
        """The (n, 3) coordinates of the vertices across, along and through the panel, all from -1 to 1."""
        corners = np.where(self._pattern.nodes[:, 1] < 0, *self.corners)[None]
        sizes = np.array([self.form.size]) / 2, np.array([[self.thickness]]), corners, np.array([[self.edge]])
        return self._pattern.places(*sizes)[0]

    @cached_property
    def mesh(self) -> Mesh:
        pattern, (across, along, behind) = self._pattern, self.places.T
        vertices = self.form.points(across, (along + 1) / 2, (behind + 1) / 2 * self.thickness - self.forward)
        if self.carving:
            vertices = self.carving.cut(vertices, (1 - behind) / 2 * (vertices[:, 1] < self.carved_below))
        faces = pattern.faces if volume(vertices, pattern.faces) > 0 else pattern.faces[:, ::-1].copy()
        return Mesh(vertices, faces)

    @property
    def laid_flat(self) -> tuple[float, float]:
        """The panel's greatest length and width, measured along its curves."""
        points = self.middle(np.linspace(-1, 1, 21)[:, None], np.linspace(0, 1, 61))
        sizes = [float(np.linalg.norm(np.diff(points, axis=axis), axis=2).sum(axis=axis).max()) for axis in (0, 1)]
        return max(sizes), min(sizes)

    @property
    def axes(self) -> Array:
        """The (3, 3) unit vectors from side to side, along the panel, and through its thickness."""
        ends = self.form.points(np.array([-1.0, 1, 0, 0]), np.array([0.5, 0.5, 0, 1]), self.thickness)
        sideways = unit(ends[1] - ends[0])
        through = unit(cross(sideways, ends[3] - ends[2]))
        return np.array([sideways, cross(through, sideways), through])

    @property
    def stock_axes(self) -> Array:
        """The (3, 3) unit vectors along the grain, across it, and through the thickness."""
        sideways, along, through = self.axes
        return np.array([along, -sideways, through] if self.lengthwise_grain else [sideways, along, through])
