"""The profile of a round part, tenons included, and the stations at which a turner sets the calipers."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
import shapely
from scipy.signal import find_peaks

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.rods import Rod
from bodyaware_studio.fabrication.workshop.items import Item

_LEAST_BEAD_M = 0.001  # of diameter: a smaller swelling or hollow gets no station of its own
_FAIR_M = 0.0016  # by which the diameter may stray from a straight taper between two stations
_CLOSEST_M = 0.005  # between two stations


@dataclass(frozen=True, eq=False)
class Profile:
    """A round part as it is turned or shaved, before any bending. Each row is a distance along it and a diameter."""

    body: Array  # (n, 2), between the shoulders
    tenons: tuple[Array, Array]  # at its start and at its end; each has two rows, or none

    @classmethod
    def of(cls, item: Item) -> "Profile":
        rod, line = item.part.shape, item.centre_line
        assert isinstance(rod, Rod)
        ends, tenons = [0.0, item.straight_length], [np.empty((0, 2))] * 2
        for mark in item.marks:
            if mark.tenon and mark.tenon.is_round and not mark.is_host:
                shoulder = item.along(mark)
                if 0 < shoulder < item.straight_length:
                    end = int(mark.outward @ item.axes @ line.direction_at(shoulder) > 0)
                    tip = mark.tenon.width_at(abs(ends[end] - shoulder))
                    tenons[end] = np.array(sorted([(ends[end], tip), (shoulder, mark.tenon.width)]))
                    ends[end] = shoulder
        places = line.distances[1:-1]
        inside = np.concatenate([ends[:1], places[(places > ends[0] + 1e-4) & (places < ends[1] - 1e-4)], ends[1:]])
        return cls(np.column_stack([inside, np.interp(inside, places, rod.sections[:, 0])]), (tenons[0], tenons[1]))

    @property
    def rows(self) -> Array:
        return np.vstack([self.tenons[0], self.body, self.tenons[1]])

    def diameter_at(self, distance: float) -> float:
        return float(np.interp(distance, *self.body.T))

    @cached_property
    def _beads_and_coves(self) -> list[int]:
        """The rows of the body at which the diameter is greatest or least. A cylinder has one at each end."""
        rows: set[int] = set()
        for sign in (1, -1):
            peaks = find_peaks(sign * self.body[:, 1].round(5), prominence=_LEAST_BEAD_M, plateau_size=1)[1]
            rows |= {*peaks["left_edges"], *peaks["right_edges"]}
        return sorted(rows)

    @property
    def is_shaped(self) -> bool:
        """Whether it is more than a taper with one swelling, which a few diameters describe."""
        return len(self._beads_and_coves) > 2

    @cached_property
    def stations(self) -> Array:
        """The body's rows at its ends, at every bead and cove, and wherever a straight taper would not do."""
        fixed = sorted({0, len(self.body) - 1, *self._beads_and_coves})
        chosen = set(fixed)
        for first, last in pairwise(fixed):
            xs = shapely.get_coordinates(shapely.LineString(self.body[first : last + 1]).simplify(_FAIR_M))[:, 0]
            apart = xs[np.minimum(xs - xs[0], xs[-1] - xs) > _CLOSEST_M]
            chosen |= set(np.searchsorted(self.body[:, 0], apart).tolist())
        return self.body[sorted(chosen)]
