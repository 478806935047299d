"""Lays out every limb that a moulded chair can have, and says which each chair has."""

from dataclasses import replace

import torch
from torch import Tensor

from bodyaware_studio.geometry.mesh import Mesh, join
from bodyaware_studio.training.moulds.blueprint import Moulds
from bodyaware_studio.training.moulds.limbs import Bar, Limb, LimbSurface, PanelLimb, on_floor, vector

_SIT_BONES_FROM_BACK_M = 0.135


def draft_limbs(moulds: Moulds) -> list[Limb]:
    seat, back = _guides(moulds)
    always = torch.ones_like(moulds.has("back", "none"))
    thickness = moulds["seat_thickness"]
    edge = moulds["edge_roundness"] * thickness / 2
    board = PanelLimb(
        "seat_board", always, seat, (-1, 1), (0, 1), thickness, moulds["seat_corner"], edge, cells=(20, 20)
    )
    return [board, *_back(moulds, back), *_arms(moulds, seat, back), *_base(moulds, seat)]


def meshes(moulds: Moulds) -> list[Mesh]:
    """Return each chair's limbs as one mesh, in which they overlap."""
    limbs: list[list[Mesh]] = [[] for _ in range(len(moulds))]
    for limb in draft_limbs(moulds):
        points, faces = limb.solid()
        for row in limb.present.nonzero()[:, 0].tolist():
            vertices = points[row].double().numpy()
            vertices[:, 1] = vertices[:, 1].clip(min=0)
            limbs[row] += [Mesh(vertices * [side, 1, 1], faces) for side in ((1, -1) if limb.mirrored else (1,))]
    return [join(each) for each in limbs]


def _guides(moulds: Moulds) -> tuple[LimbSurface, LimbSurface]:
    slope, depth = moulds["seat_slope"].deg2rad(), moulds["seat_depth"]
    # The height is that of the front of the seat, and the width that of its middle.
    rear = on_floor(0 * depth, -depth / 2, moulds["seat_height"] - (depth - 0.06) * slope.sin())
    rear_width = 2 * moulds["seat_width"] / (1 + moulds["seat_flare"])
    dish_at = torch.full_like(depth, _SIT_BONES_FROM_BACK_M)
    seat = LimbSurface(
        rear,
        slope,
        rear_width,
        depth,
        moulds["seat_flare"],
        moulds["seat_cup"],
        -moulds["seat_dish"],
        dish_at,
        moulds["seat_roll"],
    )
    back = LimbSurface(
        rear + vector(0 * depth, 0, 0.012),
        (90 + moulds["back_recline"]).deg2rad(),
        rear_width + 0.003,
        moulds["back_height"],
        torch.where(moulds.has("arms", "none"), moulds["back_flare"], moulds["back_flare"].clamp(min=0.96)),
        moulds["back_cup"],
        moulds["back_lumbar"],
        moulds["lumbar_height"],
        0.008 + 0 * depth,
        upright=True,
    )
    return seat, back


def _back(moulds: Moulds, back: LimbSurface) -> list[Limb]:
    height, thickness = moulds["back_height"], moulds["back_thickness"]
    edge = moulds["edge_roundness"] * thickness / 2
    foot = -(moulds["seat_thickness"] + 0.002) / height
    shell = PanelLimb(
        "back_shell",
        moulds.has("back", "shell"),
        back,
        (-1, 1),
        (foot - 0.012 / height, 1),
        thickness,
        moulds["back_corner"],
        edge,
    )
    small = 0.004 + 0.006 * moulds["edge_roundness"]
    post_size = moulds["leg_size"].clamp(min=0.028)
    post_inner = 0.985 - 2 * post_size / back.width
    padded = moulds.has("back", "pad")
    post = PanelLimb(
        "back_post",
        padded,
        back,
        (post_inner, 0.985),
        (foot, torch.where(padded, 0.86, 1.0)),
        post_size * 0.9,
        small,
        small,
        recess=torch.where(padded, 0.4 * thickness, -0.002),
        cells=(2, 14),
        mirrored=True,
    )
    rail_span = (post_inner + 0.985) / 2
    rail = PanelLimb(
        "seat_rail",
        padded,
        back,
        (-rail_span, rail_span),
        (foot + 0.003 / height, 0.018 / height),
        post_size * 0.8,
        small,
        small,
        recess=0.001,
        cells=(16, 4),
    )
    pad = replace(
        shell,
        name="back_pad",
        present=padded,
        across=(-1.03, 1.03),
        along=(moulds["back_opening"], 1),
        corner=moulds["back_corner"].clamp(max=0.06),
        cells=(16, 12),
    )
    return [shell, post, rail, pad]


def _arms(moulds: Moulds, seat: LimbSurface, back: LimbSurface) -> list[Limb]:
    width, rise, zero = moulds["arm_width"], moulds["arm_height"], 0 * moulds["arm_width"]
    size = moulds["leg_size"].clamp(min=0.024, max=0.045)
    slim = 0.018 + 0.25 * size
    soft = moulds["edge_roundness"]
    at_back = ((rise - slim / 2) / moulds["back_recline"].deg2rad().cos() / moulds["back_height"]).clamp(max=0.84)
    rear = back.at(0.97, at_back, 0.4 * moulds["back_thickness"] + 0.006) + vector(0.3 * width, 0, 0)
    side = seat.at(1.0, moulds["arm_reach"], moulds["seat_thickness"] / 2)
    level = rear[:, 1] - side[:, 1] + 0.5 * moulds["seat_depth"] * moulds["arm_reach"] * seat.pitch.sin()
    rest = Bar(
        "armrest",
        moulds.has("arms", "open"),
        rear,
        side + vector(0.3 * width, level, 0),
        width,
        slim,
        soft * slim / 2,
        soft * slim / 2,
        bow=zero - 0.004,
        overrun=0.012,
    )
    # The post stands where the seat's side is still straight, whatever the rounding of its corner.
    along = torch.minimum(moulds["arm_reach"] - 0.14, 1 - 0.8 * moulds["seat_corner"] / moulds["seat_depth"])
    foot = seat.at(1.0, along, moulds["seat_thickness"] / 2) + vector(0.1 * size, -0.3 * size, 0)
    post = Bar(
        "arm_post",
        rest.present,
        foot,
        rest.at(0.88),
        size * 0.85,
        size,
        moulds["leg_roundness"] * size / 2,
        zero + 0.006,
        taper=zero + 0.85,
    )

    tall = rise + moulds["seat_thickness"]
    middle = vector(0.3 * width, (rise - moulds["seat_thickness"]) / 2 - moulds["seat_cup"], 0)
    start = seat.at(1.0, 0.0) + (
        middle - vector(zero, 0, 0.5 * moulds["back_thickness"] + 0.5 * rise * moulds["back_recline"].deg2rad().tan())
    )
    wall = Bar(
        "arm_side",
        moulds.has("arms", "solid"),
        start,
        seat.at(1.0, moulds["arm_reach"]) + middle,
        width,
        tall + 0.006,
        soft * width / 2,
        soft * width / 2.6,
    )
    return [rest, post, wall]


def _base(moulds: Moulds, seat: LimbSurface) -> list[Limb]:
    size, splay, depth = moulds["leg_size"], moulds["leg_splay"], moulds["seat_depth"]
    zero, thickness = 0 * size, moulds["seat_thickness"]
    corner, edge = moulds["leg_roundness"] * size / 2, zero + 0.003
    inset = 0.012 + size / 2 + 0.3 * moulds["seat_corner"]
    across, sunk = 1 - 2 * inset / moulds["seat_width"], (thickness - 0.007).clamp(min=0.7 * thickness)
    front_top, rear_top = (
        seat.at(across, 1 - (inset + 0.4 * moulds["seat_roll"]) / depth, sunk),
        seat.at(across, inset / depth, sunk),
    )
    # Feet stand near the seat's edges, and further back the more the sitter can lean, so nothing tips.
    side_x = torch.maximum(front_top[:, 0] + 0.7 * splay, seat.width * seat.flare.clamp(min=1) / 2 - 0.03)
    front_z = torch.maximum(front_top[:, 2] + 0.7 * splay, depth / 2 - 0.03)
    lean = moulds["back_height"].clamp(max=0.6) * moulds["back_recline"].deg2rad().sin() * ~moulds.has("back", "none")
    rear_z = torch.minimum(rear_top[:, 2] - splay, 0.02 - depth / 2 - 0.55 * lean)
    rear_x = side_x - 0.7 * (front_top[:, 0] - rear_top[:, 0])

    legged = moulds.has("base", "legs")
    front = Bar(
        "front_leg", legged, front_top, on_floor(side_x, front_z), size, size, corner, edge, taper=moulds["leg_taper"]
    )
    rear = replace(front, name="rear_leg", start=rear_top, end=on_floor(rear_x, rear_z))
    feet = side_x, front_z, rear_z
    return [front, rear, *_tube_frame(moulds, front_top, rear_top, *feet), *_pedestal(moulds, seat, *feet)]


def _across(like: Bar, name: str, left: Tensor, scale: float) -> Bar:
    """Return a bar from a point on the left to its reflection."""
    right = left * left.new_tensor([-1, 1, 1])
    return replace(
        like,
        name=name,
        start=left,
        end=right,
        width=scale * like.width,
        depth=0.97 * scale * like.depth,
        mirrored=False,
        crosswise=True,
    )


def _tube_frame(
    moulds: Moulds, front_top: Tensor, rear_top: Tensor, x: Tensor, front_z: Tensor, rear_z: Tensor
) -> list[Limb]:
    size = 0.008 + 0.55 * moulds["leg_size"]
    radius = size / 2
    tubular, cantilever = moulds.has("base", "sled", "cantilever"), moulds.has("base", "cantilever")
    toe, heel = on_floor(x, front_z + 0.01, radius - 0.001), on_floor(x, rear_z, radius - 0.001)
    runner = Bar("runner", tubular, heel, toe, size, size, radius, radius, overrun=radius)
    drop = vector(0 * size, -radius, 0)
    upright = replace(
        runner,
        name="front_upright",
        start=front_top + drop,
        end=toe,
        width=0.98 * size,
        depth=0.98 * size,
        overrun=0.98 * radius,
    )
    return [
        runner,
        upright,
        replace(upright, name="rear_upright", present=tubular & ~cantilever, start=rear_top + drop, end=heel),
        replace(runner, name="seat_tube", start=rear_top + drop, end=front_top + drop),
        _across(replace(runner, present=cantilever), "heel_tube", heel, 0.98),
    ]


def _pedestal(moulds: Moulds, seat: LimbSurface, x: Tensor, front_z: Tensor, rear_z: Tensor) -> list[Limb]:
    present, size = moulds.has("base", "pedestal"), 0.034 + 0.6 * moulds["leg_size"]
    zero, thickness = 0 * size, moulds["seat_thickness"]
    top = seat.at(0.0, 0.42, 0.75 * thickness)
    hub = on_floor(zero, top[:, 2], zero + 0.06)
    column = Bar("column", present, top, hub, size, size, size / 2, zero + 0.008, taper=zero + 1.1, mirrored=False)
    plate = PanelLimb(
        "mounting_plate",
        present,
        seat,
        (-0.42, 0.42),
        (0.22, 0.62),
        zero + 0.02,
        zero + 0.05,
        zero + 0.007,
        recess=thickness - 0.005,
        cells=(8, 8),
    )
    spoke = Bar(
        "front_spoke",
        present,
        hub + vector(zero, 0.035, 0),
        on_floor(x, front_z, zero + 0.006),
        0.62 * size,
        0.62 * size,
        0.2 * size,
        zero + 0.008,
        taper=zero + 0.7,
        bow=zero - 0.008,
    )
    return [
        column,
        plate,
        spoke,
        replace(spoke, name="rear_spoke", end=on_floor(x, rear_z, zero + 0.006), bow=zero + 0.008),
    ]
