"""Cuts the joints with mesh booleans, so that each part is a finished solid and no two overlap."""

from collections import defaultdict
from functools import lru_cache

import numpy as np
from manifold3d import Manifold, OpType

from bodyaware_studio.chairs.assembly import Assembly, Part
from bodyaware_studio.fabrication.joinery.tenons import fit_tenons
from bodyaware_studio.geometry.mesh import Mesh
from bodyaware_studio.geometry.solids import largest_piece, to_solid


@lru_cache(maxsize=8)
def cut_parts(assembly: Assembly) -> dict[Part, Mesh]:
    """Return each part's finished mesh, in its place in the chair. Of a pair, only the left one is given."""
    blanks, tenons = {part: to_solid(part.shape.mesh) for part in assembly.parts}, fit_tenons(assembly)
    added: dict[Part, list[Manifold]] = defaultdict(list)
    removed: dict[Part, list[Manifold]] = defaultdict(list)

    def sides(part: Part, paired: bool, solid: Manifold) -> list[Manifold]:
        """Return the solid, with its mirror image if it meets a central part on both sides."""
        return [solid, solid.mirror((1.0, 0.0, 0.0))] if paired and not part.paired else [solid]

    meetings = {(joint.part, joint.host) for joint in assembly.joints if joint not in tenons} | set(assembly.clearances)
    for part, host in sorted(meetings, key=lambda pair: [assembly.parts.index(each) for each in pair]):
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
    """Return the length along the grain, the width and the thickness of the part's bounding box, with its tenons."""
    length, *others = np.ptp(mesh.vertices @ part.shape.stock_axes.T, axis=0).tolist()
    return length, max(others), min(others)
