"""A membrane in tension on a four-sided frame, in bilinear finite elements.

Its sag w under a pressure p obeys T ∇²w = -p. The tension T is the same everywhere and in every direction, and grows
with the mean stretch that the sag causes (Berger's approximation). Sags and loads are vertical.
"""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from bodyaware_studio.arrays import Array, inner_kernel, kernel

CELLS = 30  # along each side
_HELD = 1e7  # the stiffness that holds a node of the edge, over the tension
_NODES = np.arange((CELLS + 1) ** 2).reshape(CELLS + 1, CELLS + 1)
_EDGE = np.concatenate([_NODES[0, :-1], _NODES[:-1, -1], _NODES[-1, :0:-1], _NODES[:0:-1, 0]])
_GAUSS = 0.5 + np.array([-0.5, 0.5]) / np.sqrt(3)
# Where a sitter presses, for want of a sit: shares of the half width, and of the depth from the rear. Assumed.
_USUAL_ACROSS, _USUAL_ALONG = np.linspace(-0.7, 0.7, 18), np.linspace(0.1, 0.75, 18)


class Span(NamedTuple):
    """The unloaded membrane: a plane trapezium that is symmetric about x = 0."""

    rear_z: float = 0.0
    depth: float = 0.0
    rear_half: float = 0.0  # half the width
    front_half: float = 0.0
    rear_y: float = 0.0
    rise: float = 0.0  # for each metre forward

    @property
    def area(self) -> float:
        return self.depth * (self.rear_half + self.front_half)

    def points(self, across: Array, along: Array) -> Array:
        """Return (..., 3) points. `across` runs from -1 to 1, and `along` from 0 at the rear to 1."""
        x, ahead = across * (self.rear_half + along * (self.front_half - self.rear_half)), along * self.depth
        return np.stack(np.broadcast_arrays(x, self.rear_y + self.rise * ahead, self.rear_z + ahead), axis=-1)


class Elements(NamedTuple):
    """A span's grid, whose nodes are numbered row by row from the rear. If `mirrored`, it covers the left half alone.

    The matrices are for a unit tension. Each row holds the lower band, and ends with the diagonal.
    """

    span: Span = Span()
    mirrored: bool = False
    stiffness: Array = np.zeros((0, 0))
    factor: Array = np.zeros((0, 0))  # see `factorise`


class Cell(NamedTuple):
    """A place in a grid: the first node of its cell, or -1 off the span, and the shares of the way across and along."""

    node: int
    across: float
    along: float


@inner_kernel
def _columns(mirrored: bool) -> int:
    return CELLS // 2 + 1 if mirrored else CELLS + 1


@inner_kernel
def locate(span: Span, mirrored: bool, x: float, z: float) -> Cell:
    along = (z - span.rear_z) / span.depth
    across = x / (span.rear_half + along * (span.front_half - span.rear_half))
    if not (0 < along < 1 and abs(across) < 1):
        return Cell(-1, 0.0, 0.0)
    column, row = CELLS / 2 * (abs(across) if mirrored else across + 1), CELLS * along
    left, rear = min(int(column), _columns(mirrored) - 2), min(int(row), CELLS - 1)
    return Cell(rear * _columns(mirrored) + left, column - left, row - rear)


@inner_kernel
def corner(cell: Cell, mirrored: bool, number: int) -> tuple[int, float]:
    """Return one of a cell's four nodes, in rising order, and its weight at the place."""
    across = cell.across if number % 2 else 1 - cell.across
    along = cell.along if number // 2 else 1 - cell.along
    return cell.node + number % 2 + number // 2 * _columns(mirrored), across * along


@inner_kernel
def value_at(values: Array, mirrored: bool, cell: Cell) -> float:
    total = 0.0
    for number in range(4 if cell.node >= 0 else 0):
        node, weight = corner(cell, mirrored, number)
        total += weight * values[node]
    return total


@inner_kernel
def add_at(values: Array, mirrored: bool, cell: Cell, amount: float) -> None:
    for number in range(4 if cell.node >= 0 else 0):
        node, weight = corner(cell, mirrored, number)
        values[node] += weight * amount


@inner_kernel
def _weight_slopes(span: Span, mirrored: bool, cell: Cell, number: int) -> tuple[float, float, float]:
    """Return the slopes of a corner's weight along x and z, and the area that a cell has at this place."""
    row, column = divmod(cell.node, _columns(mirrored))
    across, flare = (column + cell.across) * 2 / CELLS - (0 if mirrored else 1), span.front_half - span.rear_half
    width, depth = 2 * (span.rear_half + (row + cell.along) / CELLS * flare) / CELLS, span.depth / CELLS
    along_x = (1 if number % 2 else -1) * (cell.along if number // 2 else 1 - cell.along) / width
    along_grid = (1 if number // 2 else -1) * (cell.across if number % 2 else 1 - cell.across) / depth
    return along_x, along_grid - along_x * across * flare / span.depth, width * depth


@inner_kernel
def slopes_at(span: Span, values: Array, mirrored: bool, cell: Cell) -> tuple[float, float]:
    """Return the slopes of the values along x and z. In a mirrored grid, they are those of the left side."""
    along_x = along_z = 0.0
    for number in range(4):
        value, slopes = values[corner(cell, mirrored, number)[0]], _weight_slopes(span, mirrored, cell, number)
        along_x, along_z = along_x + value * slopes[0], along_z + value * slopes[1]
    return along_x, along_z


@kernel
def _stiffness(span: Span, mirrored: bool) -> Array:
    columns = _columns(mirrored)
    bands = np.zeros((columns * (CELLS + 1), columns + 2))
    for node in range(len(bands)):
        row, column = divmod(node, columns)
        if row == 0 or row == CELLS or column == columns - 1 or (column == 0 and not mirrored):
            bands[node, -1] += _HELD
        for point in range(4 if row < CELLS and column < columns - 1 else 0):
            cell = Cell(node, _GAUSS[point % 2], _GAUSS[point // 2])
            for first in range(4):
                own, (x, z, area) = corner(cell, mirrored, first)[0], _weight_slopes(span, mirrored, cell, first)
                for second in range(first + 1):
                    other, slopes = corner(cell, mirrored, second)[0], _weight_slopes(span, mirrored, cell, second)
                    bands[own, other - own - 1] += (x * slopes[0] + z * slopes[1]) * area / (2 if mirrored else 4)
    return bands


@kernel
def factorise(bands: Array) -> Array:
    """Replace a banded matrix with its Cholesky factor, whose diagonal is inverted. Kernels cannot call LAPACK's."""
    width = bands.shape[1] - 1
    for row in range(len(bands)):
        first = max(width - row, 0)
        for slot in range(first, width + 1):
            above, shift, value = row - width + slot, np.uint64(width - slot), bands[row, slot]
            for earlier in range(np.uint64(first), np.uint64(slot)):  # unsigned, to index quicker
                value -= bands[row, earlier] * bands[above, earlier + shift]
            bands[row, slot] = value * bands[above, width] if slot < width else 1 / np.sqrt(value)
    return bands


@kernel
def solve(factor: Array, loads: Array) -> Array:
    width = factor.shape[1] - 1
    padded = np.concatenate((np.zeros(width), loads))
    for row in range(np.uint64(len(loads))):
        value = padded[row + np.uint64(width)]
        for slot in range(np.uint64(width)):
            value -= factor[row, slot] * padded[row + slot]
        padded[row + np.uint64(width)] = value * factor[row, width]
    for row in range(len(loads) - 1, -1, -1):
        padded[row + width] = value = padded[row + width] * factor[row, width]
        for slot in range(np.uint64(width)):
            padded[np.uint64(row) + slot] -= factor[row, slot] * value
    return padded[width:]


@kernel
def nodal_loads(elements: Elements, points: Array, forces: Array) -> Array:
    """Share the downward forces at (n, 3) points among the nodes. Those that miss the span are left out."""
    loads, mirrored = np.zeros(len(elements.stiffness)), elements.mirrored
    for row in range(len(points)):
        add_at(loads, mirrored, locate(elements.span, mirrored, points[row, 0], points[row, 2]), forces[row])
    return loads


@kernel
def values_at(elements: Elements, values: Array, points: Array) -> Array:
    """Interpolate the nodes' values over or under (n, 3) points. They are 0 off the span."""
    found, mirrored = np.empty(len(points)), elements.mirrored
    for row in range(len(points)):
        found[row] = value_at(values, mirrored, locate(elements.span, mirrored, points[row, 0], points[row, 2]))
    return found


@lru_cache(maxsize=16)
def elements_of(span: Span, mirrored: bool) -> Elements:
    stiffness = _stiffness(span, mirrored)
    return Elements(span, mirrored, stiffness, factorise(stiffness.copy()))


@dataclass(frozen=True)
class Membrane:
    span: Span
    pretension: float  # N/m
    stretch_stiffness: float  # the N/m of tension that a unit of mean strain adds

    def tension(self, work: float) -> float:
        """Return the tension in N/m under loads whose product with the sags that a unit tension allows is `work`."""
        # T = pretension + stiffness × mean(|∇w|²) / 4 is the cubic T³ - pretension T² = c, which Cardano's rule solves.
        third, half = self.pretension / 3, self.stretch_stiffness * max(work, 0.0) / (8 * self.span.area)
        root = float(np.cbrt(third**3 + half + np.sqrt(half * (half + 2 * third**3))))
        return third + root + third**2 / root

    def under(self, elements: Elements, loads: Array) -> tuple[Array, float]:
        """Return the nodes' sags and the tension, under these loads on the nodes."""
        shape = solve(elements.factor, loads)
        tension = self.tension(float(loads @ shape))
        return shape / tension, tension

    def usual_loads(self, elements: Elements) -> Array:
        """Return the loads on the nodes of one newton that is spread about as a sitter spreads it."""
        points = self.span.points(_USUAL_ACROSS[:, None], _USUAL_ALONG).reshape(-1, 3)
        return nodal_loads(elements, points, np.full(len(points), 1 / len(points)))

    @cached_property
    def _usual_response(self) -> tuple[float, float]:
        elements = elements_of(self.span, True)
        shape = solve(elements.factor, loads := self.usual_loads(elements))
        return float(loads @ shape), float(shape.max())

    def usual_tension(self, force: float) -> float:
        """Return the tension under a sitter who puts this many newtons on the seat."""
        return self.tension(force**2 * self._usual_response[0])

    def usual_sag(self, force: float) -> float:
        """Return the deepest sag under a sitter who puts this many newtons on the seat."""
        return force * self._usual_response[1] / self.usual_tension(force)

    @cached_property
    def edge(self) -> Array:
        """The (m, 3) nodes on the frame, in order: along the rear from right to left, and on round."""
        return self.span.points(2 * (_EDGE % (CELLS + 1)) / CELLS - 1, _EDGE // (CELLS + 1) / CELLS)

    def on_edge(self, points: Array, forces: Array) -> Array:
        """Return the (m, 3) forces on `edge` from those at (n, 3) points. One beyond the edge bears on the frame."""
        elements, span = elements_of(self.span, False), self.span
        along = ((points[:, 2] - span.rear_z) / span.depth).clip(1e-9, 1 - 1e-9)
        across = (points[:, 0] / span.points(np.ones(1), along)[:, 0]).clip(1e-9 - 1, 1 - 1e-9)
        within, passed_on = span.points(across, along), np.zeros((len(_EDGE), 3))
        for axis in np.flatnonzero(forces.any(axis=0)):
            loads = nodal_loads(elements, within, forces[:, axis].copy())
            passed_on[:, axis] = _HELD * solve(elements.factor, loads)[_EDGE]
        return passed_on
