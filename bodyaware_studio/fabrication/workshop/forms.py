"""Works out the forms on which parts are steam-bent or laminated. Parts that have one curve share a form."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.rods import Rod
from bodyaware_studio.fabrication.workshop.items import Item, Process

# The shares of a steam bend's curvature that it loses off the form. Assumed: a gentle bend sets less than a bow does.
_SPRINGBACK, _BOWS_SPRINGBACK, _BOW_RADIANS = 0.15, 0.05, np.pi / 2
_MINUTES_PER_M, _LEAST_MINUTES = 60 / 0.025, 15  # the bender's rule of an hour for each inch of thickness
_STRAPPED_BELOW = 30  # of radius over thickness: a tighter bend tears its outer fibres without a strap; assumed
_THICKEST_STRIP_M, _RADIUS_IN_STRIPS = 0.003, 100
_SAME_CURVE_M = 0.002
_SAMPLES = 41
SHRINKAGE = 0.06  # of green wood across its grain, as it dries; assumed
RUN_ON_M = 0.025  # by which a form is longer than its part, at each end


def tightest_radius(item: Item) -> float:
    """Return the smallest radius of the part's centre line, in the plane of its bend."""
    runs = np.diff(item.centre_line.distances)[1:-1]
    turns = np.maximum(np.abs(item.centre_line.turns[1:-1]), 1e-6)
    return float(((runs[:-1] + runs[1:]) / 2 / turns).min(initial=np.inf))


def bent_thickness(item: Item) -> float:
    """Return the part's greatest size in the plane of its bend."""
    assert isinstance(item.part.shape, Rod)
    return float(item.part.shape.sections[:, 1].max())


def strips_in(item: Item) -> int:
    """Return the number of strips in a lamination, each thin enough to bend cold round its tightest curve."""
    thickest = min(tightest_radius(item) / _RADIUS_IN_STRIPS, _THICKEST_STRIP_M)
    return math.ceil(bent_thickness(item) / max(thickest, 0.001) - 1e-6)


def steaming_minutes(item: Item) -> int:
    return max(5 * math.ceil(_MINUTES_PER_M * bent_thickness(item) / 5 - 1e-6), _LEAST_MINUTES)


def needs_strap(item: Item) -> bool:
    return tightest_radius(item) < _STRAPPED_BELOW * bent_thickness(item)


def offsets_from_chord(item: Item, distances: Array) -> tuple[float, Array]:
    """Return the finished part's chord, and how far its centre line stands off it, on the side that it swells to."""
    curve = _on_its_chord(_curve(item, np.concatenate([[0], distances, [item.straight_length]])))
    return float(curve[-1].real), curve.imag[1:-1] * np.sign(max(curve.imag, key=abs))


def _curve(item: Item, distances: Array, tightened: float = 1.0) -> Array:
    """Return points of the centre line as complex numbers, with its curvature multiplied by `tightened`."""
    line = item.centre_line
    headings = tightened * np.append(0, line.turns.cumsum())
    points = np.append(0, (np.diff(line.distances) * np.exp(1j * headings)).cumsum())
    return np.interp(distances, line.distances, points)


def _offset_on(master: Item, item: Item) -> float:
    """Return how far along the master's curve the item starts: they share a middle if they cross the chair."""
    return (master.straight_length - item.straight_length) / 2 if master.crosses_the_chair else 0.0


def _fits(master: Item, item: Item) -> bool:
    if (item.process, item.crosses_the_chair) != (master.process, master.crosses_the_chair):
        return False
    if abs(bent_thickness(item) - bent_thickness(master)) > _SAME_CURVE_M:
        return False
    distances = np.linspace(0, item.straight_length, _SAMPLES)
    own, form = _curve(item, distances), _curve(master, distances + _offset_on(master, item))
    own, form = own - own.mean(), form - form.mean()
    misses = (np.abs(side * np.exp(1j * np.angle(np.vdot(side, form))) - form).max() for side in (own, own.conj()))
    return bool(min(misses) <= _SAME_CURVE_M)


@dataclass(frozen=True, eq=False)
class BendingForm:
    """One form and the items that are bent on it, of which the first is the longest."""

    items: list[Item]

    @property
    def springback(self) -> float:
        """The share of the form's curvature that a part is expected to lose. A lamination of n strips loses 1/n²."""
        master = self.items[0]
        if master.process is Process.LAMINATED:
            return 1 / max(strips_in(master), 2) ** 2
        return _BOWS_SPRINGBACK if abs(master.centre_line.turns.sum()) > _BOW_RADIANS else _SPRINGBACK

    @property
    def is_reversed(self) -> bool:
        """Whether the curve turns both ways, so that the part must be pressed between the form and its offcut."""
        turns = self.items[0].centre_line.turns
        return bool(min(turns[turns > 0].sum(), -turns[turns < 0].sum()) > np.radians(3))

    @cached_property
    def face(self) -> Array:
        """The (n, 2) line of the form's face. It starts at the origin, ends on the X axis, and swells towards +Y."""
        master = self.items[0]
        ends, corners = np.array([-RUN_ON_M, master.straight_length + RUN_ON_M]), master.centre_line.distances
        distances = np.concatenate([ends[:1], corners[(corners > ends[0]) & (corners < ends[1])], ends[1:]])
        curve = _on_its_chord(_curve(master, distances, 1 / (1 - self.springback)))
        if np.trapezoid(curve.imag, curve.real) < 0:
            curve = curve.conj()
        middle = shapely.LineString(np.column_stack([curve.real, curve.imag]))
        inside = shapely.get_coordinates(middle.offset_curve(-bent_thickness(master) / 2, join_style="mitre"))
        face = _on_its_chord(inside[:, 0] + 1j * inside[:, 1])
        return np.column_stack([face.real, face.imag])

    @property
    def start(self) -> Array:
        """The point of the face at which the longest part begins."""
        return shapely.get_coordinates(shapely.LineString(self.face).interpolate(RUN_ON_M))[0]


def _on_its_chord(points: Array) -> Array:
    return (points - points[0]) * np.exp(-1j * np.angle(points[-1] - points[0]))


def forms_of(items: Iterable[Item]) -> list[BendingForm]:
    """Return the forms that these items need, in the order of their numbers."""
    groups: list[list[Item]] = []
    for item in sorted((each for each in items if each.is_bent), key=lambda each: -each.straight_length):
        if group := next((each for each in groups if _fits(each[0], item)), None):
            group.append(item)
        else:
            groups.append([item])
    return [BendingForm(group) for group in sorted(groups, key=lambda group: min(each.number for each in group))]
