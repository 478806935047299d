"""Drafts an Arts and Crafts chair: square posts, broad slats, flat stretchers and arms, and tenons that show."""

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.assembly import JointKind, Part, Role
from bodyaware_studio.chairs.drafting.backs import draft_back
from bodyaware_studio.chairs.drafting.builder import ChairBuilder, across, at_height, rod_of
from bodyaware_studio.chairs.drafting.post_and_rail import SeatFrame
from bodyaware_studio.chairs.guides import ARM_LAP_M
from bodyaware_studio.chairs.materials import laminated
from bodyaware_studio.chairs.rods import FORWARD, SIDEWAYS, UPWARD, Rod, cross, points_at_heights
from bodyaware_studio.geometry.mesh import unit

_PROUD_M = 0.007  # of a through-tenon's end
_ABOVE_SEAT_M, _BEVEL_M = 0.009, 0.006  # of a front leg above the seat, and of the bevel round the top of any post
_EDGE_M, _BEND_RADIUS_M = 0.0015, 0.25
_STRETCHER_HEIGHT, _STRETCHER_THICKNESS = 2.0, 0.75  # in `stretcher_size`s
# The cosine of the greatest turn in a sawn post. Beyond it, short grain would call for a massive one.
_SHARPEST_SAWN_TURN = np.cos(np.radians(27))
_TOP_SHARE = 0.7  # of a back post's depth
_CORBEL_M = 0.13  # its height


def draft_arts_and_crafts(builder: ChairBuilder, seat: Part) -> None:
    frame, size = SeatFrame(builder, seat), builder.blueprint["leg_size"]
    shows_top = not (builder.style.armed or builder.style.cushioned_seat)
    front = _post(builder, "front_leg", frame.front_leg_path(_ABOVE_SEAT_M), size, shows_top, "leg_size")
    rear = _post(
        builder, "rear_post", frame.bent_post_path(_BEND_RADIUS_M), builder.blueprint["post_size"], True, "post_size"
    )
    frame.add_rails(front, rear)
    if builder.style.foot_rail != "none":
        height = builder.blueprint["foot_rail_size"]
        ends = across(at_height(front, builder.foot_rail_top - height / 2)[0])
        _stretcher(builder, "foot_rail", ends, (builder.whole_mm(0.6 * size), height), front, role=Role.FOOT_RAIL)
    if builder.style.stretchered:
        _stretchers(builder, frame, front, rear)
    draft_back(builder, seat, rear)
    if builder.style.armed:
        _arm(builder, front, rear)


def _post(builder: ChairBuilder, name: str, path: Array, depth: float, is_bevelled: bool, section: str) -> Part:
    """Add a square post, whose top is bevelled all round if it shows."""
    size, taper = builder.blueprint["leg_size"], builder.blueprint["leg_taper"]
    knee = 0.55 * builder.blueprint["seat_height"]
    shoulder, slim = path[-1, 1] - _BEVEL_M, depth
    if section == "post_size" and builder.style.railed and not builder.style.headed:  # a back post tapers to its top
        slim = min(max(_TOP_SHARE * depth, builder.blueprint["back_thickness"] + 0.009), depth)
    y = np.unique(np.concatenate([path[path[:, 1] < shoulder - 0.002, 1], [knee, shoulder, path[-1, 1]]]).round(4))
    points = points_at_heights(path, y)
    widths = np.interp(y, [0, knee], [taper * size, size])
    depths = np.interp(y, [0, knee, builder.back.foot_y + 0.05, y[-1] + 1e-3], [taper * size, depth, depth, slim])
    if is_bevelled:
        widths[-1], depths[-1] = widths[-1] - 2.6 * _BEVEL_M, depths[-1] - 2.6 * _BEVEL_M
    sized_by = dict.fromkeys((section, "leg_size"))
    shape = Rod.along(points, SIDEWAYS, widths, depths, _EDGE_M)
    is_sawn = shape.directions[0] @ shape.directions[-1] > _SHARPEST_SAWN_TURN
    return builder.add(name, shape, *sized_by, material=None if is_sawn else laminated(builder.wood))


def _stretchers(builder: ChairBuilder, frame: SeatFrame, front: Part, rear: Part) -> None:
    """Add a low stretcher at each side, and a higher one at the front and at the rear."""
    size = builder.blueprint["stretcher_size"]
    thickness = builder.whole_mm(min(_STRETCHER_THICKNESS * size, 0.6 * builder.blueprint["leg_size"]), 0.012)
    section = thickness, (height := builder.whole_mm(_STRETCHER_HEIGHT * size))
    stagger = height + 0.012
    low = min(0.8 * builder.blueprint["stretcher_height"] * frame.underside, frame.underside - 2 * stagger)
    low = builder.clear_of_foot_rail(max(low, height), height)
    _stretcher(builder, "side_stretcher", (at_height(rear, low)[0], at_height(front, low)[0]), section, rear, front)
    if low + 1.6 * stagger > frame.underside:  # a very low seat leaves room for no more
        return
    _stretcher(builder, "rear_stretcher", across(at_height(rear, low + stagger)[0]), section, rear)
    if builder.style.foot_rail == "none":
        _stretcher(builder, "front_stretcher", across(at_height(front, low + stagger)[0]), section, front)


def _stretcher(
    builder: ChairBuilder,
    name: str,
    ends: tuple[Array, Array],
    section: tuple[float, float],
    *legs: Part,
    role: Role = Role.FRAME,
) -> None:
    """Add a flat rail, of this thickness and height, whose tenons pass through the legs."""
    (thickness, height), run = section, unit(ends[1] - ends[0])
    normal = cross(run, UPWARD)
    sized_by = "foot_rail_size" if role is Role.FOOT_RAIL else "stretcher_size"
    part = builder.add(name, Rod.along(ends, normal, thickness, height, _EDGE_M), sized_by, "leg_size", role=role)
    tenon = builder.chisel_for(0.6 * thickness), builder.whole_mm(0.76 * height)
    for leg, end, outward in zip(legs, ends, (-run, run), strict=False):
        rod = rod_of(leg)
        through = rod.section_at(rod.nearest(end))[0 if abs(run[0]) > abs(run[2]) else 1] / 2
        _tenon_through(builder, part, leg, end, (1.04 * through + _PROUD_M) * outward, normal, tenon)


def _tenon_through(
    builder: ChairBuilder, part: Part, host: Part, point: Array, run: Array, normal: Array, section: tuple[float, float]
) -> None:
    tenon = Rod.along([point, point + run], normal, *section, 0.0005)
    builder.join(JointKind.THROUGH_TENON, part, host, point, tenon)


def _arm(builder: ChairBuilder, front: Part, post: Part) -> None:
    """Add a flat arm that widens to the hand. The front leg is tenoned through it, over a corbel."""
    guide, thickness, size = builder.arm, builder.blueprint["arm_thickness"], builder.blueprint["leg_size"]
    at_post, half_depth = builder.post_under_arm, builder.seat.depth / 2
    rear = at_post[2] + half_depth - 0.035
    ahead = np.array([rear, rear + 0.08, guide.reach - 0.12, guide.reach - 0.012, guide.reach])
    narrow = builder.whole_mm(max(0.5 * guide.width, ARM_LAP_M + 0.026))
    widths = np.array([narrow, narrow, guide.width, guide.width, guide.width - 0.02])
    x = guide.inner + np.array([narrow, narrow, *[guide.width] * 3]) / 2
    path = np.column_stack([x, guide.y(ahead) - thickness / 2, ahead - half_depth])
    arm = builder.add(
        "arm", Rod.along(path, (0, 1, -guide.rise), thickness, widths, 0.003), "arm_thickness", role=Role.ARM
    )
    top, tenon = rod_of(front).path[-1], builder.whole_mm(0.62 * size)
    if builder.style.closed_arms:  # the frame is hidden, so it needs no ornament
        builder.join(JointKind.ROUND_TENON, front, arm, top)
        builder.join(JointKind.SCREWS, arm, post, at_post)
        return
    _tenon_through(builder, front, arm, top, (thickness - 0.007 + 0.6 * _PROUD_M) * UPWARD, SIDEWAYS, (tenon, tenon))
    builder.join(JointKind.SCREWS, arm, post, at_post)

    room = guide.inner + guide.width - top[0] - size / 2 - 0.004
    if room > 0.012:
        shares = np.linspace(0, 1, 8)
        reach = 0.008 + (room - 0.004) * shares**2 * (3 - 2 * shares) ** 1.0
        height = min(_CORBEL_M, 0.6 * builder.blueprint["arm_height"])
        path = top + np.outer(size / 2 - 0.004 + reach / 2, SIDEWAYS) + np.outer((shares - 1) * height, UPWARD)
        shape = Rod.along(path, FORWARD, builder.whole_mm(0.5 * size), reach, _EDGE_M)
        corbel = builder.add("arm_corbel", shape, role=Role.INFILL)
        builder.join(JointKind.SCREWS, corbel, front, path[4])
        builder.clear(corbel, arm)
