"""The order in which a chair goes together. Joints that close in one direction are glued at once."""

from enum import IntEnum, auto

import numpy as np

from bodyaware_studio.chairs.joinery.tenons import Tenon
from bodyaware_studio.chairs.joinery.tree import Joint, JointKind, Role


class Stage(IntEnum):
    SLATS, ACROSS, FORE_AND_AFT, UNDER_SEAT, ON_SEAT, ARMS, WELDS, SCREWS = (auto() for _ in range(8))


def stage_of(joint: Joint, tenon: Tenon | None) -> Stage:
    if tenon is None:
        return Stage.WELDS if joint.kind is JointKind.WELD else Stage.SCREWS
    if joint.kind is JointKind.HOUSING:
        return Stage.SLATS
    if joint.host.role is Role.ARM:
        return Stage.ARMS
    if joint.host.role is Role.SEAT:
        return Stage.UNDER_SEAT if tenon.axes[0, 1] > 0 else Stage.ON_SEAT
    if joint.kind is JointKind.ROUND_TENON and joint.host.role is Role.BACK:
        return Stage.ON_SEAT
    return Stage.FORE_AND_AFT if np.abs(joint.part.shape.stock_axes[0]).argmax() == 2 else Stage.ACROSS
