"""A panel as a grillage: two crossing sets of strips, each of which bends and twists as a beam."""

from dataclasses import dataclass

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.joinery.panels import Panel

# About a leg's socket plus a plank's thickness, which is the length over which a plate spreads a joint's load.
CELL_M = 0.085
_COLUMN_MIDDLES, _COLUMN_EDGES = np.array([0.0, 0.4, 0.8]), np.array([-0.2, 0.2, 0.6, 1.0])


@dataclass(frozen=True, eq=False)
class Grillage:
    """The left half of a panel, with a node in the middle of each cell. The first column lies on the middle line."""

    nodes: Array  # (n, 3), halfway through the thickness
    ends: Array  # (m, 2) int: the nodes of each strip
    wide: Array  # (m, 3): the direction of each strip's width
    sizes: Array  # (m, 2, 2): the width and the thickness at each end
    crosswise: Array  # (m,) bool: whether the strip runs from side to side

    @classmethod
    def of(cls, panel: Panel) -> "Grillage":
        rows = max(round(panel.form.size[1] / CELL_M), 2)
        row_edges = np.linspace(0, 1, rows + 1)[:, None]
        row_middles = (row_edges[1:] + row_edges[:-1]) / 2
        # Each cell's extent, as a vector from side to side and one along the panel.
        across = np.diff(panel.middle(_COLUMN_EDGES, row_middles), axis=1).reshape(-1, 3)
        along = np.diff(panel.middle(_COLUMN_MIDDLES, row_edges), axis=0).reshape(-1, 3)
        face, underside = (each.reshape(-1, 3) for each in panel.faces_at(_COLUMN_MIDDLES, row_middles))
        nodes, thickness = (face + underside) / 2, np.linalg.norm(face - underside, axis=1)
        numbers = np.arange(len(nodes)).reshape(rows, -1)
        nodes[numbers[:, 0], 0] = 0.0

        sideways = np.column_stack([numbers[:, :-1].ravel(), numbers[:, 1:].ravel()])
        lengthwise = np.column_stack([numbers[:-1].ravel(), numbers[1:].ravel()])
        ends, widths = np.concatenate([sideways, lengthwise]), np.concatenate([along[sideways], across[lengthwise]])
        sizes = np.stack([np.linalg.norm(widths, axis=2), thickness[ends]], axis=2)
        return cls(nodes, ends, widths.mean(axis=1), sizes, np.arange(len(ends)) < len(sideways))
