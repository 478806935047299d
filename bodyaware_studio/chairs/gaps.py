"""Finds the gaps in a chair that could trap a child's head or finger. The mesh may be open or in pieces.

Parallel rays from the chair's middle give a silhouette of its back, its front, its sides and its seat, in which a
distance transform measures the openings. The sizes are from memory of the guidance, so this never shows compliance.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np
from scipy import ndimage
from scipy.spatial.distance import cdist

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.seat import PreparedChair, Seat

GAPS_UNTIL_YEARS = 14  # assumed
HEAD_TRAP_M = (0.089, 0.230)  # a child's trunk passes and their head does not; after the US CPSC's playground handbook
FINGER_TRAP_M = (0.007, 0.012)  # after the European standards for children's furniture
_SHORTEST_SLOT_M = 0.02  # assumed; any corner has a finger's width somewhere, and is no trap
_PIXEL_M = 0.0025  # so that two rays pass through the narrowest slot
_PROBES = 7  # the places along a slot at which it is measured
_PROBE_DEPTHS_M = np.arange(0.0005, 0.03, 0.0015)  # behind a slot's mouth
_PROBE_ANGLES = np.radians(np.arange(0, 180, 15))
_ALIKE_SHARE = 0.05  # gaps in one place whose sizes differ by less than this are counted together
_SEAT_SLAB_M = 0.08  # above and below the seat's plane, in an adult's chair
_X, _Y, _Z = np.eye(3)
_EIGHT_WAYS = np.ones((3, 3))


@dataclass(frozen=True)
class Gap:
    """One or more openings of the same size in the same place."""

    traps: str  # "head" or "finger"
    where: str  # such as "in the back"
    size: float  # in metres: the diameter of the largest round probe that passes
    count: int = 1


@dataclass(frozen=True, eq=False)
class _Silhouette:
    """What parallel rays meet, which start on a plane through `origin`."""

    chair: PreparedChair
    origin: Array
    axes: Array  # (3, 3): along the rows, along the columns, and the rays' direction
    rows: tuple[float, float] = (-math.inf, math.inf)  # the part that is looked at, along the first axis
    reach: float = 5.0

    @cached_property
    def starts(self) -> Array:
        """The (rows, columns, 3) origins of the rays, with a border of rays that miss."""
        places = (self.chair.mesh.vertices - self.origin) @ self.axes[:2].T
        low, high = places.min(axis=0) - 1.3 * _PIXEL_M, places.max(axis=0) + 2 * _PIXEL_M
        rows = np.arange(max(low[0], self.rows[0]), min(high[0], self.rows[1]), _PIXEL_M)
        columns = np.arange(low[1], high[1], _PIXEL_M)
        return (self.origin + np.outer(rows, self.axes[0]))[:, None] + np.outer(columns, self.axes[1])

    @cached_property
    def depths(self) -> Array:
        return self.chair.bvh.cast(self.starts, self.axes[2], self.reach)[0]

    def traps(self) -> Iterator[tuple[str, float, Array]]:
        """Yield what each gap traps, its size, and the start of a ray through it."""
        is_open = np.isinf(self.depths)
        if is_open.all():
            return
        widths = _PIXEL_M * (2 * ndimage.distance_transform_edt(is_open) - 0.5)
        openings, _ = ndimage.label(is_open)
        # What reaches the border is not closed all round. That includes what only the floor closes.
        unbounded = {*np.unique(openings[[0, -1]]), *np.unique(openings[:, [0, -1]])}
        holes = np.zeros_like(is_open)
        for number, box in enumerate(ndimage.find_objects(openings), 1):
            if number not in unbounded:
                inside = openings[box] == number
                own = np.where(inside, widths[box], 0)
                middle = np.array(np.unravel_index(own.argmax(), own.shape))
                if HEAD_TRAP_M[0] - _PIXEL_M <= (size := _largest_circle(inside, middle)) < HEAD_TRAP_M[1]:
                    yield "head", size, self.starts[box][tuple(middle)]
                holes[box] |= inside & (own.max() < FINGER_TRAP_M[1] + 2 * _PIXEL_M)
        yield from self._finger_traps(widths, holes)

    def _finger_traps(self, widths: Array, holes: Array) -> Iterator[tuple[str, float, Array]]:
        """Yield the slots and holes. Parts far apart can seem to form one, so each is measured again in place."""
        narrow = (widths > FINGER_TRAP_M[0] - 1.5 * _PIXEL_M) & (widths < FINGER_TRAP_M[1] + 2 * _PIXEL_M)
        narrow[[0, -1]] = narrow[:, [0, -1]] = False  # the border has no far side
        # Along a slot's middle line, no neighbour is much further from the walls.
        middles, _ = ndimage.label(narrow & (ndimage.maximum_filter(widths, 3) < widths + _PIXEL_M), _EIGHT_WAYS)
        for number, box in enumerate(ndimage.find_objects(middles), 1):
            pixels = np.argwhere(middles[box] == number) + [box[0].start, box[1].start]
            if is_hole := _length(pixels) < _SHORTEST_SLOT_M:
                if not holes[tuple(pixels[0])]:
                    continue
                widest = pixels[widths[tuple(pixels.T)] == widths[tuple(pixels.T)].max()]
                pixels = widest[[len(widest) // 2]]
            pixels = pixels[pixels[:, np.ptp(pixels, axis=0).argmax()].argsort(kind="stable")]
            pixels = pixels[np.unique(np.linspace(0, len(pixels) - 1, _PROBES).round().astype(int))]
            sizes = np.array([self._width_at(*pixel) for pixel in pixels])
            traps = (sizes >= FINGER_TRAP_M[0]) & (sizes <= FINGER_TRAP_M[1])
            if traps.any() and (is_hole or _length(pixels[traps]) >= _SHORTEST_SLOT_M):
                yield "finger", float(np.median(sizes[traps])), self.starts[tuple(pixels[traps][0])]

    def _width_at(self, row: int, column: int) -> float:
        """Return the shortest distance from wall to wall across this pixel's ray, near a gap's mouth."""
        near = math.ceil(FINGER_TRAP_M[1] / _PIXEL_M)
        around = self.depths[max(row - near, 0) : row + near + 1, max(column - near, 0) : column + near + 1]
        points = self.starts[row, column] + np.outer(around.min() + _PROBE_DEPTHS_M, self.axes[2])
        ways = np.column_stack([np.cos(_PROBE_ANGLES), np.sin(_PROBE_ANGLES)]) @ self.axes[:2]
        origins, directions = np.broadcast_arrays(points[:, None, None], np.stack([ways, -ways]))
        return float(self.chair.bvh.cast(origins, directions, 2 * FINGER_TRAP_M[1])[0].sum(axis=1).min())


def _largest_circle(inside: Array, near: Array) -> float:
    """Return the diameter of the largest circle in an opening, to within a pixel. Its centre is `near` this pixel."""
    padded = np.pad(inside, 1)
    walls = np.argwhere(ndimage.binary_dilation(padded) & ~padded) - 1
    centres = near + np.indices((5, 5)).reshape(2, -1).T / 2 - 1
    return _PIXEL_M * float(2 * cdist(centres, walls).min(axis=1).max() - 1)


def _length(pixels: Array) -> float:
    return _PIXEL_M * float(np.linalg.norm(np.ptp(pixels, axis=0)))


def _silhouettes(chair: PreparedChair, seat: Seat) -> Iterator[tuple[_Silhouette, str, str, int]]:
    """Yield each silhouette, the names of the places above and below the seat, and how many times it occurs."""
    z, slab = (seat.front_z + seat.rear_z) / 2, seat.scale * _SEAT_SLAB_M
    middle = np.array([seat.middle_x, seat.level_at(z), z])
    if seat.back:  # it is seen square on, or its lean would foreshorten its gaps
        cosine, sine = math.cos(seat.back.recline), math.sin(seat.back.recline)
        axes = np.array([(0, cosine, -sine), _X, (0, -sine, -cosine)])
        lowest = (sine - math.tan(seat.slope) * cosine) * seat.depth / 2 - slab / 4  # just under the seat's rear edge
        yield _Silhouette(chair, middle, axes, (lowest, math.inf)), "in the back", "in the back", 1
    under = "under the seat at the"
    rows = (-math.inf, slab / 4 if seat.back else math.inf)
    yield _Silhouette(chair, middle, np.array([_Y, _X, -_Z]), rows), "in the back", f"{under} rear", 1
    yield _Silhouette(chair, middle, np.array([_Y, _X, _Z])), "in front", f"{under} front", 1
    for side in (1,) if chair.symmetric else (1, -1):
        sideways = _Silhouette(chair, middle, np.array([_Y, _Z, side * _X]))
        yield sideways, "under an arm", f"{under} side", 2 if chair.symmetric else 1
    cosine, sine = math.cos(seat.slope), math.sin(seat.slope)
    axes, half = np.array([(0, sine, cosine), _X, (0, -cosine, sine)]), seat.depth / 2
    yield _Silhouette(chair, middle - slab * axes[2], axes, (-half, half), 2 * slab), "in the seat", "in the seat", 1


@lru_cache(maxsize=8)
def find_gaps(chair: PreparedChair) -> tuple[Gap, ...]:
    """Return the gaps of a chair that has a seat, those that could trap a head first."""
    seat, found = chair.seat, []
    assert seat is not None
    for silhouette, above, below, count in _silhouettes(chair, seat):
        for traps, size, point in silhouette.traps():
            found.append(Gap(traps, above if point[1] > seat.level_at(point[2]) else below, size, count))
    gaps: list[Gap] = []
    for gap in sorted(found, key=lambda gap: (gap.traps != "head", gap.where, gap.size)):
        last = gaps[-1] if gaps else None
        if last and (last.traps, last.where) == (gap.traps, gap.where) and gap.size < (1 + _ALIKE_SHARE) * last.size:
            gaps[-1] = replace(last, count=last.count + gap.count)
        else:
            gaps.append(gap)
    return tuple(gaps)
