"""What is left of a rod's strength where it is drilled or mortised."""

from collections.abc import Iterable, Sequence

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.assembly import Part
from bodyaware_studio.chairs.rods import Rod, cross, orthogonal
from bodyaware_studio.fabrication.joinery.aiming import direction_at
from bodyaware_studio.fabrication.joinery.tenon import Tenon

_BESIDE_MORTISE = 0.8  # of the whole section's strength, as the stress gathers at a mortise's ends; assumed
_LEAST_LEFT = 0.05
_WEAKENED = [0, 4, 5]  # of a beam's forces and moments: the pull, and bending about its width and about its depth
_CELLS = 20  # each way across a section
_STEPS = (np.arange(_CELLS) + 0.5) / _CELLS - 0.5
_GRID = np.stack(np.meshgrid(_STEPS, _STEPS), axis=-1).reshape(-1, 2)


def _outside(tenon: Tenon, points: Array) -> Array:
    """Return about how far each point lies outside the mortise, which is negative inside it."""
    along, wide, thick = tenon.axes @ (points - tenon.root).T
    if tenon.is_round:
        beside = np.hypot(wide, thick) - tenon.width / 2
    else:
        beside = np.maximum(np.abs(wide) - tenon.width / 2, np.abs(thick) - tenon.thickness / 2)
    return np.maximum(beside, np.maximum(along - tenon.depth, -tenon.slant - 0.002 - along))


def _properties(places: Array, wood: Array) -> Array:
    """Return a section's area, and its moduli about its width and its depth, to a constant factor each."""
    spread = places - wood @ places / wood.sum()
    moduli = wood @ spread**2 / (np.abs(spread) * np.minimum(2 * wood, 1)[:, None]).max(axis=0)
    return np.array([wood.sum(), *moduli[::-1]])


def net_shares(rod: Rod, tenon: Tenon, tenons: Iterable[Tenon]) -> Array:
    """Return the shares of the rod's strength that are left at one mortise, by all the `tenons` that enter the rod.

    They are for a pull, and for bending about its width and about its depth. The tenons are assumed to carry nothing.
    """
    distance = rod.nearest(tenon.root + tenon.held / 2 * tenon.axes[0])
    centre, section = rod.at(distance), rod.section_at(distance)
    along, sizes, radius = direction_at(rod, centre), section[:2], section[2]
    wide, places, cell = orthogonal(along, rod.normal), _GRID * sizes, sizes.mean() / _CELLS
    points = centre + places @ np.array([wide, cross(along, wide)])
    # A cell that an edge crosses counts in part, so that the shares change smoothly with the sizes.
    past_corner = np.maximum(np.abs(places) - sizes / 2 + radius, 0)
    whole = np.where(past_corner.all(axis=1), 0.5 + (radius - np.hypot(*past_corner.T)) / cell, 1).clip(0, 1)
    near = [each for each in tenons if abs((each.root - centre) @ along) < each.width + each.depth]
    left = whole * (0.5 + np.min([_outside(each, points) for each in (tenon, *near)], axis=0) / cell).clip(1e-3, 1)
    return (_properties(places, left) / _properties(places, whole)).clip(_LEAST_LEFT, _BESIDE_MORTISE)


class MortisedEnds:
    """The ends of a frame's beams that lie at a mortise. `parts` has each beam's part, and `shares` each node's."""

    def __init__(self, ends: Array, parts: Sequence[Part | None], shares: Array) -> None:
        rows, sides = np.nonzero((shares[ends, 0] < 1) & np.array([[part is not None] for part in parts]))
        nodes = ends[rows, sides]
        self._at, self._shares = (slice(None), rows[:, None], -sides[:, None], _WEAKENED), shares[nodes]
        is_next = (nodes[:, None] == nodes) & (sides[:, None] != sides)
        self._either_side = (is_next + np.eye(len(nodes))) / (1 + is_next.sum(axis=1, keepdims=True))

    def on_whole_sections(self, forces: Array) -> Array:
        """Return the (cases, beams, stations, 6) forces that would strain whole sections as these strain cut ones.

        A tenon's moment enters over its mortise's length, so the middle carries the mean of what is on either side.
        """
        own, raised = forces[self._at], forces.copy()
        raised[self._at] = np.maximum(abs(own) / _BESIDE_MORTISE, abs(self._either_side @ own) / self._shares)
        return raised
