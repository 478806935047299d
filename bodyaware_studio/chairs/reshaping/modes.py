"""Solves for a chair's modes: for each main dimension, the displacement that changes it and keeps the design.

A plain stretch says where the seat, the back and the arms should go. Each mode is the least-squares compromise between
that and the mesh's features. All is linear, so any sum of the modes keeps the features too, within limits.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import splu

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.proportions import ANGLES
from bodyaware_studio.chairs.reshaping import features
from bodyaware_studio.chairs.reshaping.features import Gauges
from bodyaware_studio.chairs.reshaping.lattice import Lattice, cell_sizes
from bodyaware_studio.chairs.reshaping.pieces import Pieces, Samples
from bodyaware_studio.chairs.reshaping.thicknesses import Thicknesses
from bodyaware_studio.chairs.seat import Seat
from bodyaware_studio.chairs.stretching import stretch_mesh
from bodyaware_studio.geometry.creases import straight_creases
from bodyaware_studio.geometry.mesh import Mesh, smoothstep, unit

STANCE = "stance"
_SAMPLES_PER_CELL, _SECTIONS_CHECKED, _CREASES_CHECKED = 6, 25_000, 4000
_SECTIONS_WATCHED, _FAR = 3000, -3.0  # they are those that change most at this amount of each mode
# Each of these errors costs as much as a strain of 1 over the same area. All are tuned.
_SAT_ON_ERROR_M, _BASE_ERROR_M = 0.04, 1.5  # from the plain stretch
_SECTION_ERROR, _CLEARANCE_ERROR = 0.03, 2.0
_BOW_ERROR_M, _OPENING_ERROR_M, _SLIP_ERROR_M, _LIFT_ERROR_M = 0.001, 0.001, 0.02, 0.0001
_UNEVEN_ERROR_M = 0.005  # a member that is stretched unevenly bows when it is also turned
_SAT_ON_DEPTH_M = (0.09, 0.03)  # under the seat's plane, over which what is sat on fades into the base
# The linear limits on a section's strain, a bow, and the share of a clearance that closes. The first two leave a margin
# under the exact limits, which `ReshapedChair` checks.
_MOST_STRAIN, _MOST_BOW_M, _MOST_CLOSING = 0.055, 0.0014, 0.6


@dataclass(frozen=True, eq=False)
class Modes:
    """The modes of an adult's chair. A unit of each changes its dimension by about one `unit_of` it.

    The last is the `STANCE`, which spreads the feet.
    """

    names: tuple[str, ...]
    displacements: Array  # (vertices, 3, modes) float32
    limits: Array  # (n, modes): amounts of the modes keep the design while no row's product with them exceeds 1
    creases: Array  # (n, 3): triples of vertices that lie in a straight line
    sections: Thicknesses  # those that the modes change most


def unit_of(name: str) -> float:
    return 3.0 if name in ANGLES else 0.03


def solve_modes(pieces: Pieces, seat: Seat) -> Modes:
    mesh, names = pieces.mesh, (*seat.dimensions, STANCE)
    samples = pieces.sample(cell_sizes(pieces.parts) ** 2 / _SAMPLES_PER_CELL)
    sections, lines = features.sections(pieces, samples), features.straight_lines(pieces, samples)
    (joints, gaps), feet = features.joints_and_clearances(pieces, samples), features.feet(pieces)
    straight = straight_creases(mesh, pieces.edges, features.SHORTEST_STRAIGHT_M)
    creases, uneven = features.creases(mesh, straight)
    held = [
        (sections, _SECTION_ERROR), (gaps, _CLEARANCE_ERROR), (joints, _OPENING_ERROR_M), (feet, _LIFT_ERROR_M),
        (lines, _BOW_ERROR_M), (creases, _BOW_ERROR_M), (uneven, _UNEVEN_ERROR_M),
    ]  # fmt: skip
    points = np.concatenate([mesh.vertices, samples.points, *(each.points.reshape(-1, 3) for each, _ in held)])
    faces = np.concatenate([samples.faces, *(each.faces.ravel() for each, _ in held)])
    lattice = Lattice(pieces.parts, points, np.concatenate([pieces.parts.of_vertices, pieces.parts.of_faces[faces]]))

    at_nodes = lattice.symmetrised(_least_squares(lattice, pieces, samples, seat, held, joints, feet))
    moves = lattice.interpolation(mesh.vertices, pieces.parts.of_vertices) @ at_nodes.reshape(len(lattice), -1)
    moves = moves.astype(np.float32).reshape(-1, 3, len(names))
    moves[mesh.vertices[:, 1] < features.ON_FLOOR_M, 1] = 0.0

    # A few samples shape the modes well enough, but it takes many to find the worst section.
    closely = samples, pieces.sample_evenly(_SECTIONS_CHECKED), pieces.sample_faces(_SECTIONS_CHECKED)
    checked = features.sections(pieces, Samples(*map(np.concatenate, zip(*closely, strict=True))))
    thicknesses = Thicknesses(mesh, checked)
    by_mode = np.moveaxis(moves[thicknesses.vertices], 2, 0)
    strains, far = (np.column_stack([thicknesses.strains(amount * x) for x in by_mode]) for amount in (1, _FAR))
    watched = Thicknesses(mesh, checked.rows(np.argsort(-np.abs(far).sum(axis=1))[:_SECTIONS_WATCHED]))
    limits = np.concatenate([strains / _MOST_STRAIN, *(x.read(mesh, moves) / _MOST_BOW_M for x in (lines, creases))])
    limits = np.concatenate([limits, -limits, -gaps.read(mesh, moves) / _MOST_CLOSING])
    return Modes(names, moves, limits, straight.vertices[:: 1 + len(straight.vertices) // _CREASES_CHECKED], watched)


def _least_squares(
    lattice: Lattice,
    pieces: Pieces,
    samples: Samples,
    seat: Seat,
    held: list[tuple[Gauges, float]],
    joints: Gauges,
    feet: Gauges,
) -> Array:
    """Return the (nodes, 3, modes) displacements of the lattice."""

    def sums(gauges: Gauges, error: float) -> sparse.csr_array:
        """Return the matrix that takes values at the nodes to the gauges' sums, each weighted by its area and error."""
        count, each = gauges.faces.shape
        at_points = lattice.interpolation(gauges.points.reshape(-1, 3), pieces.parts.of_faces[gauges.faces.ravel()])
        weights = gauges.coefficients * np.sqrt(gauges.areas)[:, None] / error
        layout = np.arange(count * each), np.arange(0, count * each + 1, each)
        return sparse.csr_array((weights.ravel(), *layout), shape=(count, count * each)) @ at_points

    labels, (_, y, z) = pieces.parts.of_faces[samples.faces], samples.points.T
    depths = seat.front_y - (seat.front_z - np.clip(z, seat.rear_z, seat.front_z)) * np.tan(seat.slope) - y
    pulls = samples.areas * (smoothstep(*_SAT_ON_DEPTH_M, depths) / _SAT_ON_ERROR_M**2 + 1 / _BASE_ERROR_M**2)
    at_samples, slips = lattice.interpolation(samples.points, labels), sums(joints, _SLIP_ERROR_M)
    pulling = at_samples.T * pulls
    each_axis = pulling @ at_samples + slips.T @ slips + lattice.stretch_energy(samples.points, labels, samples.areas)

    rows = sparse.vstack([sums(*each) for each in held], format="csr")
    directions = np.concatenate([gauges.directions for gauges, _ in held])
    along = [sparse.diags_array(directions[:, axis]) @ rows for axis in range(3)]
    upper = {(i, j): along[i].T @ along[j] for i in range(3) for j in range(i, 3)}
    blocks = [[upper[i, j] if i <= j else upper[j, i].T for j in range(3)] for i in range(3)]
    matrix = sparse.block_array(blocks, format="csc") + sparse.block_diag([each_axis] * 3, format="csc")

    cloud = Mesh(samples.points, np.empty((0, 3), np.int64))
    wanted = [stretch_mesh(cloud, seat, {name: unit_of(name)}).vertices - cloud.vertices for name in seat.dimensions]
    forces = np.concatenate([pulling @ each for each in np.transpose(wanted)])
    # The stance has no target. The feet are pushed outward, and the base gives as it can.
    outward = unit((feet.points[:, 0] - [seat.middle_x, 0, (seat.front_z + seat.rear_z) / 2]) * [1, 0, 1])
    pushes = (outward.T @ lattice.interpolation(feet.points[:, 0], pieces.parts.of_faces[feet.faces[:, 0]])).ravel()
    factors = splu(matrix, "MMD_AT_PLUS_A", diag_pivot_thresh=0.0, options={"SymmetricMode": True})
    solved = factors.solve(np.column_stack([forces, pushes]))
    solved[:, -1] *= unit_of(STANCE) * len(feet.faces) / max(pushes @ solved[:, -1], 1e-12)
    return np.asarray(solved.reshape(3, len(lattice), -1).transpose(1, 0, 2))
