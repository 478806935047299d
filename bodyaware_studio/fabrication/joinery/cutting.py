"""Cuts the joints, so that each part is the solid that leaves the bench and no two overlap."""

from collections import defaultdict
from functools import lru_cache

import numpy as np
from manifold3d import Manifold, OpType

from bodyaware_studio.chairs.assembly import Assembly, Part
from bodyaware_studio.fabrication.joinery.tenons import fit_tenons
from bodyaware_studio.geometry.mesh import Mesh
from bodyaware_studio.geometry.solids import largest_piece, to_solid


@lru_cache(maxsize=8)
def cut_parts(tree: Assembly) -> dict[Part, Mesh]:
    """One of each part, in place."""
    blanks, tenons = {part: to_solid(part.shape.mesh) for part in tree.parts}, fit_tenons(tree)
    added: dict[Part, list[Manifold]] = defaultdict(list)
    removed: dict[Part, list[Manifold]] = defaultdict(list)

    def sides(part: Part, paired: bool, solid: Manifold) -> list[Manifold]:
        return [solid, solid.mirror((1.0, 0.0, 0.0))] if paired and not part.paired else [solid]

    meetings = {(joint.part, joint.host) for joint in tree.joints if joint not in tenons} | set(tree.clearances)
    for part, host in sorted(meetings, key=lambda pair: [tree.parts.index(each) for each in pair]):
        removed[part] += sides(part, host.paired, blanks[host])
    for joint, tenon in tenons.items():
        peg = to_solid(tenon.mesh)
        added[joint.part] += sides(joint.part, joint.paired, peg)
        removed[joint.part] += sides(joint.part, joint.paired, blanks[joint.host] - peg)
        removed[joint.host] += sides(joint.host, joint.paired, peg)
    finished = {}
    for part, blank in blanks.items():
        whole = Manifold.batch_boolean([blank, *added[part]], OpType.Add)
        finished[part] = largest_piece(Manifold.batch_boolean([whole, *removed[part]], OpType.Subtract))
    return finished


def finished_size(part: Part, mesh: Mesh) -> tuple[float, float, float]:
    """The length along the grain, the width and the thickness of the box that holds it, tenons included."""
    length, *others = np.ptp(mesh.vertices @ part.shape.stock_axes.T, axis=0).tolist()
    return length, max(others), min(others)
