"""Finds and measures a chair's seat, back and armrests by casting rays. The mesh may be open or in pieces.

The lengths here suit an adult's chair. A child's chair is enlarged to that scale, measured, and the result shrunk.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.ndimage import binary_erosion, maximum_filter1d

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.foam import Padding
from bodyaware_studio.chairs.membrane import Membrane
from bodyaware_studio.chairs.proportions import SMALLEST_SCALE
from bodyaware_studio.geometry.mesh import Mesh, unit
from bodyaware_studio.geometry.triangle_tree import TriangleTree
from bodyaware_studio.geometry.vectors import BACKWARD, DOWN

SEAT_HEIGHTS_M = (0.06, 0.95)  # the range that is searched
# A mesh's scale is inferred from the mean of its seat's width and depth, between these two: a small three-year-old's,
# which is assumed, and the least that is drafted for an adult.
_SMALLEST_TO_ADULT_SEAT_M = (0.22, 0.315)
_NARROWEST_CHILDS_SEAT_M, _WIDEST_SMALL_CHAIR_M = 0.16, 0.42  # assumed; the latter is over the arms
_LOWEST_STOOL_M = 0.15  # anything lower is a seat only if it has a back
_SMALLEST_SEAT_M = 0.14
_SHORTEST_LOUNGER_M, _HIGHEST_LOUNGER_M = 1.25, 0.6
_STEP_M = 0.01
_LANES = np.linspace(-0.12, 0.12, 11)  # the x of each row of rays, in metres, across the buttocks and thighs
_BACK_LANES = np.linspace(-0.096, 0.096, 21)  # close enough for no spindle to slip between them
_DEEPEST_CUP_M = 0.085
_WIDEST_GAP_M = 0.075  # between slats of one seat
_THICKNESS_M = 0.06  # how far the seat may stray from its own plane
_HIGHEST_ARM_M = 0.48  # above the seat
_ARM_GAP_LANES, _ARM_REACH_LANES = 4, 24  # in 5 mm lanes: the gap to a side table, and the width that is used
_MIRRORED_WITHIN_M = 0.0015
_SCATTER = np.arange(1, 301)[:, None] * [0.7548777, 0.5698403] % 1  # quasi-random points in the unit square


@dataclass(frozen=True)
class Backrest:
    recline: float  # radians behind the vertical
    foot_z: float  # where its line meets the seat
    height: float  # above the seat

    @property
    def length(self) -> float:
        return self.height / max(math.cos(self.recline), 0.3)


@dataclass(frozen=True)
class Armrest:
    inner: float  # distances from the seat's middle
    outer: float
    top_y: float
    front_z: float


@dataclass(frozen=True)
class Seat:
    """A chair's seat as measured, with its back and its armrests."""

    middle_x: float
    front_z: float
    rear_z: float
    front_y: float  # of the seat's plane, at the front edge
    slope: float  # radians; positive where the front is higher
    height: float  # of the highest point of its front half
    width: float
    back: Backrest | None
    arms: tuple[Armrest | None, Armrest | None]  # left, right
    scale: float = 1.0  # of the chair: 1 for an adult's, and less for a child's

    def scaled(self, factor: float) -> "Seat":
        """Return the seat of the same chair scaled about the origin."""
        back = self.back and Backrest(self.back.recline, factor * self.back.foot_z, factor * self.back.height)
        left, right = (arm and Armrest(*(factor * length for length in vars(arm).values())) for arm in self.arms)
        place = (factor * self.middle_x, factor * self.front_z, factor * self.rear_z, factor * self.front_y)
        return Seat(
            *place, self.slope, factor * self.height, factor * self.width, back, (left, right), factor * self.scale
        )

    @property
    def depth(self) -> float:
        return self.front_z - self.rear_z

    @property
    def dimensions(self) -> dict[str, float]:
        """The main dimensions that the chair has, in metres and degrees. An upright back is at 90°."""
        sizes = {"seat_height": self.height, "seat_depth": self.depth, "seat_width": self.width}
        sizes["seat_slope"] = float(np.degrees(self.slope))
        if self.back:
            sizes |= {"back_angle": 90 + float(np.degrees(self.back.recline)), "back_height": self.back.height}
        return sizes if self.arm_height is None else sizes | {"arm_height": self.arm_height}

    def level_at(self, z: float) -> float:
        """Return the height of the seat's plane at this z."""
        return float(self.front_y - (self.front_z - z) * np.tan(self.slope))

    @property
    def arm_height(self) -> float | None:
        tops = [arm.top_y for arm in self.arms if arm]
        return float(np.mean(tops)) - self.level_at(self.rear_z + 0.15 * self.scale) if tops else None


@dataclass(frozen=True, eq=False)
class PreparedChair:
    """A chair's mesh with its ray-casting structure and its measured seat, if one was found."""

    mesh: Mesh
    bvh: TriangleTree
    seat: Seat | None
    known_symmetric: bool | None = None  # set if it follows from how the chair was made
    padding: Padding | None = None  # the cushions that are part of the mesh
    membrane: Membrane | None = None  # of a woven or webbed seat, which the mesh shows unloaded

    @cached_property
    def symmetric(self) -> bool:
        """Whether the chair is the same on both sides, so that only half of a sitter need be simulated."""
        if self.seat is None:
            return False
        return _is_symmetric(self.bvh, self.seat) if self.known_symmetric is None else self.known_symmetric

    @classmethod
    def of(cls, mesh: Mesh, known_symmetric: bool | None = None, scale: float | None = None) -> "PreparedChair":
        bvh = TriangleTree.of(mesh)
        return cls(mesh, bvh, find_seat(bvh, scale), known_symmetric)


def grid(x: Array | float, y: Array | float, z: Array | float) -> Array:
    """Broadcast the coordinates against each other into (..., 3) points."""
    points = np.empty((*np.broadcast(x, y, z).shape, 3))
    points[..., 0], points[..., 1], points[..., 2] = x, y, z
    return points


def _is_symmetric(bvh: TriangleTree, seat: Seat) -> bool:
    """Test for symmetry with mirrored rays, slanted so that they meet the seat, the back, the arms and any rail."""
    _, _, rear, right, top, front = bvh.bounds
    sides = _SCATTER[:, 0] * min(right - seat.middle_x + 0.02, 0.4) * [[1], [-1]]
    starts = grid(seat.middle_x + sides, top + 0.01, rear + _SCATTER[:, 1] * (front - rear + 0.7 * top))
    left, mirrored = np.minimum(bvh.cast(starts, (0.0, -0.82, -0.57))[0], 9.0)
    return bool((np.abs(left - mirrored) > _MIRRORED_WITHIN_M).mean() < 0.01)


def find_seat(bvh: TriangleTree, scale: float | None = None) -> Seat | None:
    """Return the measured seat, or None if there is nothing to sit on. An unknown `scale` is inferred."""
    if scale is not None:
        seat = _adult_seat(bvh.scaled(1 / scale), SEAT_HEIGHTS_M[1] / scale)
        return seat and seat.scaled(scale)
    seat = find_seat(bvh, 1.0)
    # At adult scale, a child's seat may be missed; or its arms may be, and it then seems wider than it is.
    width = seat.width if seat else bvh.bounds[3] - bvh.bounds[0]
    if width < _WIDEST_SMALL_CHAIR_M and (small := find_seat(bvh, SMALLEST_SCALE)):
        is_childs = small.width > _NARROWEST_CHILDS_SEAT_M and _scale_by_size(small) < 1
        seat = small if is_childs and (seat is None or all(small.arms)) else seat
    if seat and (inferred := _scale_by_size(seat)) != seat.scale:
        closer = find_seat(bvh, inferred)
        return closer if closer and all(closer.arms) >= all(seat.arms) else seat
    return seat


def _scale_by_size(seat: Seat) -> float:
    return round(float(np.interp((seat.width + seat.depth) / 2, _SMALLEST_TO_ADULT_SEAT_M, (SMALLEST_SCALE, 1.0))), 2)


def _adult_seat(bvh: TriangleTree, highest: float) -> Seat | None:
    """Measure a chair of adult scale, whose seat is no higher than `highest`."""
    low, high = bvh.bounds.reshape(2, 3)
    if (high - low).max() > 6:
        return None
    middle = (low[0] + high[0]) / 2
    if (plane := _lounger_outline(bvh, middle, low, high) or _seat_plane(bvh, middle, highest)) is None:
        return None
    z, y = plane
    left, right = _side_edges(bvh, middle, z, y)
    if abs(left + right) > 0.02 and np.ptp(z) < 0.85:  # a tablet or a side table moves the bounding box off the seat
        middle += (left + right) / 2
        z, y = _seat_plane(bvh, middle, highest) or plane
    if min(left - right, np.ptp(z)) < _SMALLEST_SEAT_M:
        return None

    sat_on = (z < z.max() - 0.12 * np.ptp(z)) & (z < z.min() + (0.55 if np.ptp(z) < 0.85 else 0.4))
    rise, offset = _fit_line(z[sat_on], y[sat_on])
    front = _end_of_seat(bvh, middle, z[-1], y[-3:].mean(), 1)
    rear_y = offset + rise * z.min()
    back = _backrest(bvh, middle, z.min(), rear_y)
    if back is None and y.max() < _LOWEST_STOOL_M:
        return None
    rear = max(back.foot_z, z.min() - 0.12) if back else _end_of_seat(bvh, middle, z[0], y[:3].mean(), -1)
    arms = (_armrest(bvh, middle, 1, rear, rear_y, rise), _armrest(bvh, middle, -1, rear, rear_y, rise))
    width = min(left - right, arms[0].inner + arms[1].inner) if arms[0] and arms[1] else left - right
    height = y[z > (z.min() + z.max()) / 2].max() if np.ptp(z) < 0.85 else y[sat_on].mean()
    front_y, slope = float(offset + rise * front), float(np.arctan(rise))
    return Seat(float(middle), front, rear, front_y, slope, float(height), float(width), back, arms)


def _fit_line(z: Array, y: Array) -> tuple[float, float]:
    """Return the slope and the intercept by least squares. `np.polyfit` takes five times as long."""
    middle, level = z.sum() / len(z), y.sum() / len(y)
    rise = (z - middle) @ y / ((z - middle) @ (z - middle) + 1e-12)
    return rise, level - rise * middle


def _end_of_seat(bvh: TriangleTree, middle: float, z: float, y: float, side: int) -> float:
    """Return the exact z of the front (side 1) or rear (-1) of a seat whose top was last hit at `z` and `y`."""
    origins = grid(middle + _LANES[2:-2, None], y - np.linspace(0.001, 0.04, 9), z + side * 0.1)
    nearest = bvh.cast(origins, (0, 0, -side), 0.11)[0].min()
    return float(z + side * (0.1 - nearest if np.isfinite(nearest) else _STEP_M / 2))


def _lounger_outline(bvh: TriangleTree, middle: float, low: Array, high: Array) -> tuple[Array, Array] | None:
    """Return a lounger's side outline as z and y, from the bottom of its hollow forward; None for other chairs."""
    z = np.arange(low[2] + _STEP_M / 2, high[2], _STEP_M)
    y = high[1] + 0.01 - bvh.cast(grid(middle + _LANES[3:-3, None], high[1] + 0.01, z), DOWN)[0].min(axis=0)
    z, y = z[np.isfinite(y)], y[np.isfinite(y)]
    if len(z) < 50 or np.ptp(z) < _SHORTEST_LOUNGER_M or np.diff(z).max() > _WIDEST_GAP_M:
        return None
    # The running maximum bridges the gaps between slats.
    y, head = maximum_filter1d(y, 5), y.argmax()
    sag = np.interp(z, z[[head, -1]], y[[head, -1]]) - y
    hollow = head + sag[head:].argmax()
    is_lounger = sag[hollow] > 0.1 and z[-1] - z[hollow] > 0.85 and y[hollow] < _HIGHEST_LOUNGER_M
    return (z[hollow:], y[hollow:]) if is_lounger else None


def _open_level_points(bvh: TriangleTree, middle: float, highest: float) -> tuple[Array, Array]:
    """Return points on level faces that a sitter could reach from the front, and whether each is uncovered."""
    low, high = bvh.bounds.reshape(2, 3)
    rows = np.arange(high[2] - _STEP_M / 2, low[2], -_STEP_M)
    origins = grid(middle + _LANES[:, None], high[1] + 0.01, rows).reshape(-1, 3)
    points, uncovered = [], []
    for layer in range(5):
        drops, normals = bvh.cast(origins, DOWN)
        hit = np.isfinite(drops)
        origins, drops, normals = origins[hit] - np.outer(drops[hit] + 1e-4, [0, 1, 0]), drops[hit], normals[hit]
        usable = (normals[:, 1] > 0.85) & (origins[:, 1] > SEAT_HEIGHTS_M[0]) & (origins[:, 1] < highest)
        if layer:
            usable &= drops > 0.13
            usable[usable] = np.isinf(bvh.cast(origins[usable] + [0, 0.05, 0], unit(np.array([0, 0.1, 1])))[0])
        points.append(origins[usable] + [0, 1e-4, 0])
        uncovered.append(np.full(usable.sum(), layer == 0))
    return np.concatenate(points), np.concatenate(uncovered)


def _seat_plane(bvh: TriangleTree, middle: float, highest: float) -> tuple[Array, Array] | None:
    """Return the seat's side outline from rear to front, as z and y."""
    points, uncovered = _open_level_points(bvh, middle, highest)
    if len(points) < 40:
        return None
    _, y, z = points.T
    # A writing tablet is level and uncovered too, but it is higher than most seats.
    votes = np.where(uncovered, 1.0, 0.3) * np.interp(y, [0.1, 0.3, 0.55, 0.65], [0.2, 1, 1, 0.35])
    levels = np.arange(SEAT_HEIGHTS_M[0], highest, 0.01)
    votes_by_level = np.exp(-(((y - levels[:, None]) / 0.05) ** 2)) @ votes
    on_seat = np.abs(y - levels[votes_by_level.argmax()]) < _THICKNESS_M
    for _ in range(3):
        if np.ptp(z[on_seat]) < _SMALLEST_SEAT_M / 2:
            return None
        rise, offset = _fit_line(z[on_seat], y[on_seat])
        on_seat = np.abs(y - offset - rise * z) < _THICKNESS_M
    rows, row_of = np.unique(z[on_seat], return_inverse=True)
    # Hollows matter less than what carries the thighs, so each row counts by its mean height.
    heights = np.bincount(row_of, y[on_seat]) / np.bincount(row_of)
    longest = max(np.split(np.arange(len(rows)), np.flatnonzero(np.diff(rows) > _WIDEST_GAP_M) + 1), key=len)
    return (rows[longest], heights[longest]) if len(longest) > 5 else None


def _side_edges(bvh: TriangleTree, middle: float, z: Array, y: Array) -> tuple[float, float]:
    """Return the x of the seat's left and right edges relative to `middle`, halfway along its depth."""
    rows = len(z) // 2 + np.arange(-2, 3)
    half = (bvh.bounds[3] - bvh.bounds[0]) / 2
    edges = []
    for side in (1, -1):
        edge = 0.0
        for offsets in (np.arange(0, half + 0.2, 0.004), np.arange(0, 0.004, 0.0002)):  # roughly, then finely
            drops = bvh.cast(grid(middle + side * (edge + offsets[:, None]), y[rows] + 0.09, z[rows]), DOWN, 0.14)[0]
            found = np.concatenate([[0.0], offsets[np.isfinite(drops).any(axis=1)], [np.inf]])
            edge += found[np.argmax(np.diff(found) > _WIDEST_GAP_M)]
        walls = bvh.cast(grid(middle, y[rows] + 0.1, z[rows]), (side, 0, 0))[0]
        edges.append(side * min(edge, walls.max()))
    return edges[0], edges[1]


def _backrest(bvh: TriangleTree, middle: float, rear_z: float, seat_y: float) -> Backrest | None:
    rises = np.arange(0.07, 0.95, _STEP_M)
    start = rear_z + 0.16

    def reach_at(heights: Array) -> Array:
        return bvh.cast(grid(middle + _BACK_LANES[:, None], seat_y + heights, start), BACKWARD, 1.3)[0].min(axis=0)

    reach = reach_at(rises)
    found = np.isfinite(reach)
    if found.sum() < 3 or rises[found].max() < 0.14:
        return None
    # A ray at the edge of a rail meets its rounding or its underside, far behind its face.
    faces = binary_erosion(found, border_value=True)
    faces = faces if faces.sum() >= 3 else found
    leaned_on = faces & (rises < max(0.5, rises[faces].min() + 0.1))
    if np.ptp(rises[leaned_on]) < 0.1:  # one rung gives no angle, so the higher ones are included
        leaned_on = faces
    # The top of a back rolls away, and is left out where there is more to go by.
    if (below_top := leaned_on & (rises < rises[found].max() - 0.04)).sum() > 8:
        leaned_on = below_top
    up, behind = rises[leaned_on] - rises[leaned_on].mean(), reach[leaned_on]
    prior = 0.002  # a single rail says little about the angle, so the fit is drawn towards a typical lean
    lean = (up @ behind + prior * 0.15) / (up @ up + prior)
    foot = start - (behind.mean() - lean * rises[leaned_on].mean())
    finer = rises[found].max() + np.arange(0, _STEP_M, _STEP_M / 10)
    return Backrest(float(np.arctan(lean)), float(foot), float(finer[np.isfinite(reach_at(finer))].max()))


def _armrest(bvh: TriangleTree, middle: float, side: int, rear_z: float, seat_y: float, rise: float) -> Armrest | None:
    half_width = (bvh.bounds[3] - bvh.bounds[0]) / 2
    lanes, rows = np.arange(0.15, half_width + 0.1, 0.005), rear_z + np.linspace(0.14, 0.3, 5)
    ceiling = seat_y + _HIGHEST_ARM_M
    tops = ceiling - bvh.cast(grid(middle + side * lanes[:, None], ceiling, rows), DOWN, _HIGHEST_ARM_M - 0.1)[0]
    tops[tops < seat_y + rise * (rows - rear_z) + _DEEPEST_CUP_M] = -np.inf  # the rim of a cupped seat is no arm
    covered = np.flatnonzero(np.isfinite(tops).sum(axis=1) >= len(rows) - 1)
    if len(covered) < 2:
        return None
    innermost = np.split(covered, np.flatnonzero(np.diff(covered) > _ARM_GAP_LANES) + 1)[0]
    reachable = innermost[:_ARM_REACH_LANES]
    ridge, middle_row = tops[reachable].max(axis=0), len(rows) // 2
    under_ridge = grid(middle, ridge[middle_row] - np.linspace(0.002, 0.04, 12), rows[middle_row])
    inner_face = bvh.cast(under_ridge, (side, 0, 0))[0].min()
    top = float(np.median(ridge))
    from_the_front = grid(middle + side * lanes[reachable[::3], None], top - np.linspace(0.005, 0.06, 6), rear_z + 1.5)
    front = rear_z + 1.5 - min(bvh.cast(from_the_front, BACKWARD)[0].min(), 1.2)
    return Armrest(float(min(inner_face, lanes[reachable[-1]])), float(lanes[innermost[-1]]), top, float(front))
