"""The order in which a chair goes together. Joints that close in one direction are glued at once."""

from enum import IntEnum, auto

import numpy as np

from bodyaware_studio.chairs.assembly import Joint, JointKind, Role
from bodyaware_studio.fabrication.joinery.tenons import Tenon


class AssemblyStep(IntEnum):
    """The steps of assembly, in order. Each is named for the joints that it closes."""

    SLATS, ACROSS, FORE_AND_AFT, UNDER_SEAT, ON_SEAT, ARMS, WELDS, SCREWS = (auto() for _ in range(8))


def assembly_step_of(joint: Joint, tenon: Tenon | None) -> AssemblyStep:
    """Return the step of the assembly in which this joint is closed."""
    if tenon is None:
        return AssemblyStep.WELDS if joint.kind is JointKind.WELD else AssemblyStep.SCREWS
    if joint.kind is JointKind.HOUSING:
        return AssemblyStep.SLATS
    if joint.host.role is Role.ARM:
        return AssemblyStep.ARMS
    if joint.host.role is Role.SEAT:
        return AssemblyStep.UNDER_SEAT if tenon.axes[0, 1] > 0 else AssemblyStep.ON_SEAT
    if joint.kind is JointKind.ROUND_TENON and joint.host.role is Role.BACK:
        return AssemblyStep.ON_SEAT
    return AssemblyStep.FORE_AND_AFT if np.abs(joint.part.shape.stock_axes[0]).argmax() == 2 else AssemblyStep.ACROSS
