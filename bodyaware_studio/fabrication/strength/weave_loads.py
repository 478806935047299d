"""Passes the loads on a woven seat to its four rails, and adds the inward pull of its tension."""

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.assembly import Assembly, JointKind, Part
from bodyaware_studio.chairs.membrane import Membrane
from bodyaware_studio.fabrication.strength.beams import SpaceFrame

_ON_WEAVE_M = 0.16  # a contact this far above the weave may be on a cushion


def woven_rails(assembly: Assembly) -> list[Part]:
    """Return the rails that the seat is woven round, which are none if it is solid."""
    wrapped = {
        part for joint in assembly.joints if joint.kind is JointKind.WRAPPED for part in (joint.part, joint.host)
    }
    return [part for part in assembly.parts[1:] if part in wrapped]


def bears_down(forces: Array) -> Array:
    """Return which of the (n, 3) forces press on a seat from above, and not against its edge."""
    return -forces[:, 1] > np.hypot(forces[:, 0], forces[:, 2]) / 2


class WovenSeat:
    """A membrane on the beams `rails` of a frame. The strands slip round the rails, and so do not twist them."""

    def __init__(self, membrane: Membrane, frame: SpaceFrame, rails: Array) -> None:
        self._membrane, edge = membrane, membrane.edge
        self._rail_nodes = np.unique(frame.ends[rails])
        beams, along = frame.nearest_beams(edge, rails)
        self._to_nodes = np.zeros((len(frame.nodes), len(edge)))
        for end, share in enumerate((1 - along, along)):
            self._to_nodes[frame.ends[beams, end], np.arange(len(edge))] = share
        run, rise = (np.roll(edge, -1, axis=0) - np.roll(edge, 1, axis=0)) / 2, membrane.span.rise
        self._unit_pull = self._on_rails(np.cross(run, np.array([0, 1, -rise]) / np.hypot(1, rise)))

    def _on_rails(self, on_edge: Array) -> Array:
        loads = np.zeros((len(self._to_nodes), 6))
        loads[:, :3] = self._to_nodes @ on_edge
        return loads

    def carries(self, points: Array, forces: Array) -> Array:
        """Return which of a sitter's (n, 3) forces bear down on the weave, or on a cushion that lies on it."""
        span = self._membrane.span
        along = (points[:, 2] - span.rear_z) / span.depth
        side = span.points(np.ones(1), along)
        is_over = (along > 0) & (along < 1) & (np.abs(points[:, 0]) < side[:, 0])
        is_low = points[:, 1] < side[:, 1] + _ON_WEAVE_M
        return is_over & is_low & bears_down(forces)

    def loads(self, points: Array, forces: Array) -> Array:
        """Return the (nodes, 6) loads from forces at (n, 3) points of the weave, without its pull."""
        return self._on_rails(self._membrane.on_edge(points, forces))

    def with_pull(self, loads: Array) -> Array:
        """Add the tension that it takes to carry all that bears down on the rails. It is the pretension at least."""
        carried = max(-float(loads[self._rail_nodes, 1].sum()), 0.0)
        return loads + self._membrane.usual_tension(carried) * self._unit_pull
