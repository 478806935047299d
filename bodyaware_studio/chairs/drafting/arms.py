"""Arms: a board on a post at the front, let onto the side of the back's post or on a second post of its own."""

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.assembly import JointKind, Part, Role
from bodyaware_studio.chairs.drafting.builder import ChairBuilder, Uprights, rod_of
from bodyaware_studio.chairs.materials import PLYWOOD
from bodyaware_studio.chairs.panels import Flat, Panel
from bodyaware_studio.chairs.rods import Rod

_NOSE = np.radians([0, 30, 55, 75])  # round the end of an arm
_PANEL_M = 0.009


def draft_arms(bench: ChairBuilder, seat: Part, uprights: Uprights) -> None:
    plan, guide, post, front = bench.plan, bench.arm, uprights.post, uprights.front_arm_post
    assert front is not None
    thickness, middle_z = plan["arm_thickness"], bench.seat.depth / 2
    if post:
        at_post = bench.post_at(0.2)
        for _ in range(3):
            at_post = bench.post_at(guide.y(at_post[2] + middle_z) - thickness / 2 - bench.back.foot_y)
        rear, rear_width = at_post[2] + middle_z - 0.022, max(0.6 * guide.width, 0.034)
    else:
        assert uprights.rear_arm_post is not None
        rear, rear_width = rod_of(uprights.rear_arm_post).path[-1, 2] + middle_z - 0.045, guide.width

    # Its inner edge is straight. It widens towards the hand, and both ends are rounded.
    nose, tail = (0.8 * plan["edge_roundness"] + 0.2) * guide.width / 2, 0.012 if post else 0.018
    widest = guide.reach - 0.11
    ahead = np.concatenate(
        [
            rear + tail * (1 - np.sin(_NOSE[::-1])),
            np.linspace(rear + 0.06, widest, 5),
            guide.reach - nose * (1 - np.sin(_NOSE)),
        ]
    )
    grown = np.clip((ahead - rear - 0.06) / (widest - rear - 0.06), 0, 1)
    full = rear_width + (guide.width - rear_width) * grown * grown * (3 - 2 * grown)
    rounded_off = np.concatenate([tail * (1 - np.cos(_NOSE[::-1])), np.zeros(5), nose * (1 - np.cos(_NOSE))])
    path = np.column_stack([guide.inner + full / 2, guide.y(ahead) - thickness / 2, ahead - middle_z])
    radius = (0.12 + 0.3 * plan["edge_roundness"]) * min(thickness, 0.026)
    shape = Rod.along(path, (0, 1, -guide.rise), thickness, full - 2 * rounded_off, radius)
    arm = bench.add("arm", shape, "arm_thickness", role=Role.ARM)

    for support in filter(None, (front, uprights.rear_arm_post)):
        top = rod_of(support).path[-1]
        if bench.style.tubular:
            bench.join(JointKind.SCREWS, arm, support, top)
        else:
            bench.join(JointKind.ROUND_TENON, support, arm, top)
    if post:
        bench.join(JointKind.SCREWS, arm, post, at_post)
    if bench.style.arms == "solid":
        _side_panel(bench, seat, arm, front, post or uprights.rear_arm_post, post is not None)


def _side_panel(bench: ChairBuilder, seat: Part, arm: Part, front: Part, rear: Part | None, beside_post: bool) -> None:
    """It fills the opening under the arm, and carries nothing."""
    assert rear is not None
    guide, half_depth = bench.arm, bench.seat.depth / 2

    def ends(support: Part, x: float) -> Array:
        """On a support's line: level with the seat's rim, and just inside the arm."""
        path = rod_of(support).path
        rising = path[np.flatnonzero(np.diff(path[:, 1], prepend=np.inf) <= 1e-4)[-1] :]
        rows = []
        for level in (lambda ahead: bench.seat.y(x, ahead) - 0.014, lambda ahead: bench.arm_underside(ahead)[1]):
            z = rising[-1, 2]
            for _ in range(3):
                z = np.interp(level(z + half_depth), rising[:, 1], rising[:, 2])
            rows.append((x, level(z + half_depth), z))
        return np.array(rows)

    rear_x = guide.inner + 0.005 + _PANEL_M / 2 if beside_post else guide.middle
    corners = np.stack([ends(rear, rear_x), ends(front, guide.middle)], axis=1)
    shape = Panel(Flat(corners), _PANEL_M, (0.003, 0.003), 0.001, (2, 2), forward=_PANEL_M / 2)
    panel = bench.add("side_panel", shape, role=Role.INFILL, material=PLYWOOD)
    for host, point in ((arm, corners[1].mean(axis=0)), (front, corners[:, 1].mean(axis=0))):
        bench.join(JointKind.SCREWS, panel, host, point)
    bench.clear(panel, seat, rear)
