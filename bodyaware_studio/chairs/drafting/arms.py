"""Drafts the arms. Each rests on a front post, and at the rear on the back's post or on a post of its own."""

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.assembly import JointKind, Part, Role
from bodyaware_studio.chairs.drafting.builder import ChairBuilder, Uprights, rod_of
from bodyaware_studio.chairs.guides import ARM_LAP_M
from bodyaware_studio.chairs.materials import PLYWOOD
from bodyaware_studio.chairs.panels import FlatForm, Panel
from bodyaware_studio.chairs.rods import Rod
from bodyaware_studio.geometry.mesh import smoothstep

_NOSE = np.radians([0, 30, 55, 75])  # the angles at which an arm's rounded end is sampled
_HAND = np.radians([0, 20, 38, 54, 66])  # the same for a round hand
_PAST_POST_M = 0.022  # how far a lapped arm runs on behind the middle of its post
_BACKS = (Role.BACK, Role.SEAT_AND_BACK)
_PANEL_M, _THINNEST_PANEL_M = 0.009, 0.006  # of the plywood under a solid arm


def draft_arms(builder: ChairBuilder, seat: Part, uprights: Uprights) -> None:
    blueprint, guide, post, front = builder.blueprint, builder.arm, uprights.post, uprights.front_arm_post
    rear_post = post or uprights.rear_arm_post
    assert front is not None and rear_post is not None
    thickness, middle_z = blueprint["arm_thickness"], builder.seat.depth / 2
    if post:
        at_post = builder.post_under_arm
        rear, rear_width = at_post[2] + middle_z - _PAST_POST_M, max(0.6 * guide.width, 0.034)
    else:
        rear, rear_width = rod_of(rear_post).path[-1, 2] + middle_z - 0.045, guide.width

    # The arm's inner edge is straight. It widens towards the hand, and both ends are rounded.
    nose, tail = (0.8 * blueprint["edge_roundness"] + 0.2) * guide.width / 2, 0.012 if post else 0.018
    widest = guide.reach - 0.11
    at_tail, at_nose = rear + tail * (1 - np.sin(_NOSE[::-1])), guide.reach - nose * (1 - np.sin(_NOSE))
    ahead = np.concatenate([at_tail, np.linspace(rear + 0.06, widest, 5), at_nose])
    share = np.clip((ahead - rear - 0.06) / (widest - rear - 0.06), 0, 1)
    full = rear_width + (guide.width - rear_width) * share * share * (3 - 2 * share)
    rounded_off = np.concatenate([tail * (1 - np.cos(_NOSE[::-1])), np.zeros(5), nose * (1 - np.cos(_NOSE))])
    path = np.column_stack([guide.inner + full / 2, guide.y(ahead) - thickness / 2, ahead - middle_z])
    radius = (0.12 + 0.3 * blueprint["edge_roundness"]) * min(thickness, 0.026)
    shape = Rod.along(path, (0, 1, -guide.rise), thickness, full - 2 * rounded_off, radius)
    arm = builder.add("arm", shape, "arm_thickness", role=Role.ARM)

    for support in filter(None, (front, uprights.rear_arm_post)):
        top = rod_of(support).path[-1]
        if builder.style.tubular:
            builder.join(JointKind.SCREWS, arm, support, top)
        else:
            builder.join(JointKind.ROUND_TENON, support, arm, top)
    if post:
        builder.join(JointKind.SCREWS, arm, post, at_post)
    builder.clear(arm, *(part for part in builder.parts if part.role in _BACKS and isinstance(part.shape, Panel)))
    if builder.style.arms == "solid":
        add_side_panel(builder, seat, arm, front, rear_post, beside_post=post is not None)


def add_shaped_arm(builder: ChairBuilder, post: Part, scroll: float, is_lapped: bool = False) -> Part:
    """Add an arm that swells to a round hand, which `scroll` turns outward.

    Its rear end is drilled into the back's post, or else lapped onto the outside of it and screwed.
    """
    guide, thickness, half_depth = builder.arm, builder.blueprint["arm_thickness"], builder.seat.depth / 2
    rod = rod_of(post)
    in_post = rod.at(rod.nearest(builder.post_under_arm))
    post_size, wrist = rod.section_at(rod.nearest(in_post))[:2].min(), max(0.62 * guide.width, 0.034)
    rear, radius = in_post[2] + half_depth - (_PAST_POST_M / 2 if is_lapped else 0.0), guide.width / 2
    to_hand = np.linspace(rear, guide.reach - radius, 12)[:-1]
    ahead = np.concatenate([to_hand, guide.reach - radius * (np.sin(_HAND[-1]) - np.sin(_HAND))])
    leaving = smoothstep(rear + 0.015, rear + 0.13, ahead)
    hand = smoothstep(guide.reach - 0.19, guide.reach - 0.05, ahead)
    slim = min(thickness, 0.72 * post_size)
    rear_width, rear_height = (0.6 * wrist, 0.78 * thickness) if is_lapped else (slim, slim)
    rear_x = in_post[0] + ((post_size + rear_width) / 2 - ARM_LAP_M if is_lapped else 0.0)

    widths = rear_width + (wrist - rear_width) * leaving + (guide.width - wrist) * hand
    widths[-len(_HAND) :] *= np.cos(_HAND)
    heights = rear_height + (thickness - rear_height) * leaving
    x = guide.inner + wrist / 2 + (1 + scroll) * (guide.width - wrist) / 2 * hand
    x = rear_x + (x - rear_x) * smoothstep(rear + 0.01, max(rear + 0.18, 0.2), ahead)
    path = np.column_stack([x, guide.y(ahead) - thickness / 2, ahead - half_depth])
    radii = heights * (0.5 - 0.17 * leaving)
    shape = Rod.along(path, (0, 1, -guide.rise), heights, widths, radii)
    arm = builder.add("arm", shape, "arm_thickness", post.sized_by[0], role=Role.ARM)  # the post limits its end
    builder.join(JointKind.SCREWS if is_lapped else JointKind.ROUND_TENON, arm, post, in_post if is_lapped else path[0])
    return arm


def add_side_panel(builder: ChairBuilder, seat: Part, arm: Part, front: Part, rear: Part, beside_post: bool) -> Part:
    """Add the panel that fills the opening under a solid or an upholstered arm. It carries no load."""
    guide, half_depth = builder.arm, builder.seat.depth / 2
    thickness = builder.whole_mm(_PANEL_M, _THINNEST_PANEL_M)

    def ends(support: Part, x: float) -> Array:
        """Return two points on a support's centre line: level with the seat's rim, and just inside the arm."""
        path = rod_of(support).path
        rising = path[np.flatnonzero(np.diff(path[:, 1], prepend=np.inf) <= 1e-4)[-1] :]
        rows = []
        for level in (lambda ahead: builder.seat.y(x, ahead) - 0.014, lambda ahead: builder.arm_underside(ahead)[1]):
            z = rising[-1, 2]
            for _ in range(3):
                z = np.interp(level(z + half_depth), rising[:, 1], rising[:, 2])
            rows.append((x, level(z + half_depth), z))
        return np.array(rows)

    rear_x = guide.inner + 0.005 + thickness / 2 if beside_post else guide.middle
    corners = np.stack([ends(rear, rear_x), ends(front, guide.middle)], axis=1)
    steps = builder.steps_up(np.ptp(corners[:, 0, 1]), 1) if beside_post else 1
    rows = np.linspace(corners[0], corners[1], steps + 1)
    # Its rear edge follows the post's lumbar curve.
    bow, runs = builder.back.bow(rows[:, 0, 1] - builder.back.foot_y), rows[:, 1] - rows[:, 0]
    rows[:, 0] += (bow - np.linspace(bow[0], bow[-1], steps + 1))[:, None] * runs / runs[:, 2:]
    shape = Panel(FlatForm(rows), thickness, (0.003, 0.003), 0.001, (2, steps + steps % 2), forward=thickness / 2)
    panel = builder.add("side_panel", shape, role=Role.INFILL, material=PLYWOOD)
    for host, point in ((arm, corners[1].mean(axis=0)), (front, corners[:, 1].mean(axis=0))):
        builder.join(JointKind.SCREWS, panel, host, point)
    builder.clear(panel, seat, rear)
    return panel
