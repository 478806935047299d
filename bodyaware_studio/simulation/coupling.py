"""Makes neighbouring samples of the skin bear on each other, as the shear layer of a Pasternak foundation does.

A sample that is pressed in further than the skin round it drags that skin along, and so pushes back harder. One at
the rim of a dent has been dragged in already, and pushes back less. A spring is therefore compressed by its own
depth, plus `_SHEAR` times the amount by which that exceeds the mean depth round it.

Foam is dragged along in the same way. That makes it push back harder, but it does not bring it nearer to bottoming out.
"""

from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree

from bodyaware_studio.arrays import Array, kernel

# These two are calibrated against CalculiX; see docs/evaluation/referee.md.
_SHEAR = 1.0
_REACH_M = 0.028  # the standard deviation of a node's weights
_SOFTEST_FOAM = 0.3  # the least factor on its firmness, at the rim of a dent
_NODE_SPACING_M = 0.036  # at least
_NODES_PER_SAMPLE = 8
_TURN_M = 0.025  # skin that faces another way counts as further off, by this for each radian
_MIRROR = np.array([-1, 1, 1, -1, 1, 1])


class Neighbourhoods(NamedTuple):
    """A mean over the skin round each sample, which is taken through a few nodes so that it costs little.

    The second half of the nodes mirrors the first.
    """

    nodes: Array  # (n, 8) unsigned int: those nearest to each sample
    to_nodes: Array  # (n, 8) float: the sample's share in the mean at each of its nodes
    from_nodes: Array  # (n, 8) float: each node's share in the mean at the sample
    node_count: int

    @classmethod
    def of(cls, points: Array, normals: Array, areas: Array) -> "Neighbourhoods":
        """Link the samples of both sides of a skin that is symmetric about x = 0."""
        features = np.column_stack([points, _TURN_M * normals])
        left = _spaced_out(features[points[:, 0] >= 0])
        distances, nodes = KDTree(np.vstack([left, left * _MIRROR])).query(features, _NODES_PER_SAMPLE + 1)
        # A weight falls to nothing where the next node takes over, so that the mean has no steps.
        bell = np.exp(-0.5 * (distances / _REACH_M) ** 2)
        weights, nodes = bell[:, :-1] - bell[:, -1:], nodes[:, :-1]
        weights /= weights.sum(axis=1, keepdims=True)
        shares = weights * areas[:, None]
        totals = np.bincount(nodes.ravel(), shares.ravel())
        return cls(nodes.astype(np.uint32), shares / totals[nodes].clip(min=1e-300), weights, 2 * len(left))


def _spaced_out(features: Array) -> Array:
    """Return rows that are a node's spacing apart, and leave no row further than that from one of them."""
    tree, is_covered, chosen = KDTree(features), np.zeros(len(features), bool), []
    for row in np.argsort(-features[:, 0], kind="stable"):
        if not is_covered[row]:
            chosen.append(row)
            is_covered[tree.query_ball_point(features[row], _NODE_SPACING_M)] = True
    return features[chosen]


@kernel
def couple(
    neighbourhoods: Neighbourhoods, rows: Array, depths: Array, in_foam: Array, mirrored: bool
) -> tuple[Array, Array, Array]:
    """Return an offset and two factors for each of the samples `rows`. Of their `depths`, foam takes `in_foam`.

    Add the offset to the sample's depth, divide its thickness by the first factor, and multiply its foam's firmness by
    the second. The spring then gives the coupled pressure, and still does if all of the contact goes on sinking alike.
    With an offset alone, the pose would swing to and fro between one search for contacts and the next.

    A negative depth is a gap, and other samples touch nothing. If `mirrored`, the rows are of the left side alone,
    and the right is pressed in alike.
    """
    nodes, to_nodes, from_nodes, count = neighbourhoods
    means = np.zeros((count, 3))  # round each node: the flesh's depth, the share that is pressed in, the foam's depth
    for index in range(len(rows)):
        row = rows[index]
        if depths[index] > 0:
            for slot in range(_NODES_PER_SAMPLE):
                means[nodes[row, slot], 0] += to_nodes[row, slot] * (depths[index] - in_foam[index])
                means[nodes[row, slot], 1] += to_nodes[row, slot]
                means[nodes[row, slot], 2] += to_nodes[row, slot] * in_foam[index]
    if mirrored:
        for left in range(count // 2):
            for column in range(3):
                means[left, column] += means[left + count // 2, column]
                means[left + count // 2, column] = means[left, column]
    offsets, factors, firmer = np.empty(len(rows)), np.ones(len(rows)), np.ones(len(rows))
    for index in range(len(rows)):
        row, depth, around, pressed, foam_around = rows[index], depths[index] - in_foam[index], 0.0, 0.0, 0.0
        for slot in range(_NODES_PER_SAMPLE):
            around += from_nodes[row, slot] * means[nodes[row, slot], 0]
            pressed += from_nodes[row, slot] * means[nodes[row, slot], 1]
            foam_around += from_nodes[row, slot] * means[nodes[row, slot], 2]
        if depth > 0:
            factors[index] += _SHEAR * (1 - pressed)
        offsets[index] = (depth + _SHEAR * (max(depth, 0.0) - around)) / factors[index] - depth
        if in_foam[index] > 0:
            firmer[index] = max(1 + _SHEAR * (1 - foam_around / in_foam[index]), _SOFTEST_FOAM)
    return offsets, factors, firmer
