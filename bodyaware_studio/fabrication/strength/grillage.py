"""A panel as a grillage: two crossing sets of strips, each of which bends and twists as a beam."""

from dataclasses import dataclass

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.panels import Panel

# About a leg's socket plus a plank's thickness, which is the length over which a plate spreads a joint's load.
# It follows the chair's scale.
CELL_M = 0.085
_COLUMNS = 3  # in half a panel, the first of which lies on its middle line
_OVER_WIDTH = np.array([-1 / 3, 0, 1 / 3])  # where a strip's thickness is sampled


@dataclass(frozen=True, eq=False)
class Grillage:
    """The left half of a panel, with a node in the middle of each cell."""

    nodes: Array  # (n, 3), halfway through the thickness
    ends: Array  # (m, 2) int: the nodes of each strip
    width_axis: Array  # (m, 3): the direction of each strip's width
    sizes: Array  # (m, stations, 2): the width and the thickness
    crosswise: Array  # (m,) bool: whether the strip runs from side to side

    @classmethod
    def of(cls, panel: Panel, stations: Array, scale: float) -> "Grillage":
        """Divide a panel into strips, whose sizes are sampled at the shares of their length in `stations`."""
        rows = max(round(panel.form.size[1] / (scale * CELL_M)), 2)
        # Places are in the panel's own coordinates: across it from -1 to 1, and along it from 0 to 1.
        cell = np.array([2 / (2 * _COLUMNS - 1), 1 / rows])
        places = cell * [(column, row + 0.5) for row in range(rows) for column in range(_COLUMNS)]
        numbers = np.arange(len(places)).reshape(rows, _COLUMNS)
        sideways = np.column_stack([numbers[:, :-1].ravel(), numbers[:, 1:].ravel()])
        lengthwise = np.column_stack([numbers[:-1].ravel(), numbers[1:].ravel()])
        ends = np.concatenate([sideways, lengthwise])
        crosswise = np.arange(len(ends)) < len(sideways)

        on_strips = np.column_stack([1 - stations, stations]) @ places[ends]
        spans = cell * np.column_stack([~crosswise, crosswise])
        samples = on_strips[:, :, None] + _OVER_WIDTH[:, None] * spans[:, None, None]
        face, underside = panel.faces_at(*np.concatenate([places, samples.reshape(-1, 2)]).T)
        middles, thicknesses = (face + underside) / 2, np.linalg.norm(face - underside, axis=1)
        nodes, sampled = middles[: len(places)], middles[len(places) :].reshape(*samples.shape[:3], 3)
        nodes[numbers[:, 0], 0] = 0.0
        widths = (sampled[:, :, -1] - sampled[:, :, 0]) / np.ptp(_OVER_WIDTH)
        # A strip bends alike over its width, so its thickest part is stressed most. This thickness gives that stress.
        thicknesses = thicknesses[len(places) :].reshape(samples.shape[:3])
        equivalent = np.sqrt((thicknesses**3).mean(axis=2) / thicknesses.max(axis=2))
        sizes = np.stack([np.linalg.norm(widths, axis=2), equivalent], axis=2)
        return cls(nodes, ends, widths.mean(axis=1), sizes, crosswise)
