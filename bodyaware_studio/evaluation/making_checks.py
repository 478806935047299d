"""Checks that a chair needs only standard drills and tubes, has whole mortises, and can be put together."""

from dataclasses import dataclass

import numpy as np

from bodyaware_studio.chairs.assembly import Assembly, Joint, JointKind
from bodyaware_studio.chairs.drafting.tube import BEND_RADIUS
from bodyaware_studio.chairs.materials import STOCK_TUBES_MM
from bodyaware_studio.chairs.rods import Rod, orthogonal, tightest_radius
from bodyaware_studio.fabrication.joinery.hardware import drill_sizes
from bodyaware_studio.fabrication.joinery.tenons import fit_tenons
from bodyaware_studio.fabrication.joinery.tooling import DRILLS, MOST_DRILLS
from bodyaware_studio.fabrication.workshop.assembly_order import assembly_stages, sprung_joints
from bodyaware_studio.geometry.triangle_tree import TriangleTree

_WALL_M = 0.002


@dataclass(frozen=True)
class MakingChecks:
    sprung: list[str]  # the joints that would have to be forced
    guided: bool  # whether a slender part has to be guided into its hole by hand
    breaking_out: list[str]  # the joints with too little wood beside them
    few_standard_drills: bool
    tubes_are_sold: bool
    bends_are_wide: bool

    @property
    def faults(self) -> list[str]:
        faults = [f"The {joint} must be sprung." for joint in self.sprung]
        faults += [f"The {joint} has too little wood beside it." for joint in self.breaking_out]
        if not self.few_standard_drills:
            faults.append("It needs too many drills, or odd ones.")
        if not (self.tubes_are_sold and self.bends_are_wide):
            faults.append("A tube is not sold, or is bent too tightly.")
        return faults


def _walls(assembly: Assembly) -> dict[Joint, float]:
    """Return the least wood beside each mortise, halfway down it and parallel to the face that it enters."""
    walls = {}
    for joint, tenon in fit_tenons(assembly).items():
        if joint.kind is not JointKind.SPLICE:
            middle, host = tenon.root + tenon.held / 2 * tenon.axes[0], TriangleTree.of(joint.host.shape.mesh)
            face = host.cast((tenon.root - 0.002 * tenon.axes[0])[None], tenon.axes[0])[1][0]
            sides = orthogonal(face, np.concatenate([tenon.axes[1:], -tenon.axes[1:]]))
            to_faces = np.nan_to_num(host.cast(np.tile(middle, (4, 1)), sides)[0], posinf=0.0)
            walls[joint] = float((to_faces - np.tile([tenon.width, tenon.thickness], 2) / 2).min())
    return walls


def check_making(assembly: Assembly) -> MakingChecks:
    drills = {round(1000 * each, 3) for each in drill_sizes(assembly)}
    tubes = [part.shape for part in assembly.parts if isinstance(part.shape, Rod) and part.shape.wall]
    return MakingChecks(
        sprung=[joint.label for joint in sprung_joints(assembly)],
        guided=any(stage.closing and stage.closing.guided for stage in assembly_stages(assembly)),
        breaking_out=[
            joint.label for joint, wall in _walls(assembly).items() if wall < assembly.blueprint.scale * _WALL_M
        ],
        few_standard_drills=len(drills) <= MOST_DRILLS and drills <= DRILLS.keys(),
        tubes_are_sold=all(round(1000 * tube.sections[0, 0], 3) in STOCK_TUBES_MM for tube in tubes),
        bends_are_wide=all(tightest_radius(tube.path) > 0.999 * BEND_RADIUS * tube.sections[0, 0] for tube in tubes),
    )
