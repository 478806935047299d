"""Drafts the seat: a hollowed plank, weaving, a cushion's board or webbing, a laminated pan, or a one-piece shell."""

from dataclasses import replace

from bodyaware_studio.chairs.assembly import Part, Role
from bodyaware_studio.chairs.carving import ABOVE_SEAT_M
from bodyaware_studio.chairs.drafting.builder import ChairBuilder
from bodyaware_studio.chairs.guides import WRAP_M
from bodyaware_studio.chairs.materials import (
    CORD,
    FRONT_TO_BACK,
    PLYWOOD,
    STACKED_PLYWOOD,
    TAPE,
    VENEERS,
    WEBBING,
    WOODS,
    layered,
)
from bodyaware_studio.chairs.panels import Panel, Plank, PressedSeat, Saddle, Shell

_CELLS, _SADDLE_CELLS, _FLAT_CELLS = (20, 20), (28, 28), (8, 8)  # of the mesh, across and along
_NOTCHED_CORNER_M, _BOARD_CORNER_M = 0.014, 0.035
_CARVED_CELL_M = 0.009


def with_carving(builder: ChairBuilder, seat: Panel) -> Panel:
    """Return the seat with the blueprint's carving, if any, on a finer mesh."""
    if (carving := builder.blueprint.carving) is None:
        return seat
    across, along = (2 * round(size / _CARVED_CELL_M / 2) for size in seat.form.size)
    placed, ceiling = carving.at_back_line(builder.seat.z(0.0)), builder.blueprint["seat_height"] + ABOVE_SEAT_M
    return replace(seat, cells=(across, along), carving=placed, carved_below=ceiling)


def _weaving(builder: ChairBuilder) -> Part:
    """Add the slab that the weaving fills, over and under the rails."""
    width, height = builder.seat_rail
    thickness, edge = height + 2 * WRAP_M, min(width, height) / 2 if builder.style.shaker else builder.seat_rail_radius
    shape = Panel(Plank(builder.seat, thickness, 0.0), thickness, (_NOTCHED_CORNER_M,) * 2, edge, _CELLS)
    return builder.add("seat", shape, role=Role.SEAT, material=TAPE if builder.style.shaker else CORD)


def _under_cushion(builder: ChairBuilder) -> Part:
    """Add the plywood board on the rails, or the thin slab that webbing fills where it is stretched over them."""
    if builder.style.webbed:
        shape = Panel(Plank(builder.seat, WRAP_M, 0.0), WRAP_M, (_NOTCHED_CORNER_M,) * 2, 0.0005, _FLAT_CELLS)
        return builder.add("seat", shape, role=Role.SEAT, material=WEBBING)
    thickness = builder.blueprint["seat_thickness"]
    shape = Panel(Plank(builder.seat, thickness, 0.0), thickness, (_BOARD_CORNER_M,) * 2, 0.003, _FLAT_CELLS)
    return builder.add("seat", shape, "seat_thickness", role=Role.SEAT, material=PLYWOOD)


def draft_seat(builder: ChairBuilder) -> Part:
    blueprint, style, seat = builder.blueprint, builder.style, builder.seat
    corner, roundness = blueprint["seat_corner"], blueprint["edge_roundness"]
    if style.woven:
        return _weaving(builder)
    if style.cushioned_seat:
        return _under_cushion(builder)
    if style.plank:
        thickness = blueprint["seat_thickness"]
        rear_corner = corner
        if style.stick and style.armed:  # the arms' posts stand near the corners
            corner = min(corner, 0.07)
            rear_corner = min(corner, 0.04)
        if style.posted:
            post_ahead = builder.back.post_z(0.0) + seat.depth / 2
            rear_corner = post_ahead - seat.rear_edge + 0.012 if style.stick else 0.004
        plank, cells = Plank(seat, thickness, 0.35 * thickness if style.stick else 0.0), _CELLS
        if style.windsor:
            plank, cells, rear_corner = Saddle(seat, thickness, 0.55 * thickness), _SADDLE_CELLS, 0.055
        if style.post_and_rail:  # the legs stand in its corners
            corner = rear_corner = _NOTCHED_CORNER_M
        shape = Panel(plank, thickness, (corner, rear_corner), 0.002 + 0.006 * roundness, cells)
        shape = replace(with_carving(builder, shape), lengthwise_grain=blueprint.seat_grain == FRONT_TO_BACK)
        wood = WOODS[blueprint.wood] if thickness <= builder.thickest_wood else layered(WOODS[blueprint.wood])
        material = PLYWOOD if blueprint.seat_grain == STACKED_PLYWOOD else wood
        return builder.add("seat", shape, "seat_thickness", "seat_dish", "seat_cup", role=Role.SEAT, material=material)
    thickness = blueprint["shell_thickness"]
    edge = (0.15 + 0.3 * roundness) * thickness
    if style.one_piece:
        shape = Panel(Shell(seat, builder.back), thickness, (corner, blueprint["back_corner"]), edge, (16, 52))
        shape = with_carving(builder, shape)
        return builder.add("seat_shell", shape, "shell_thickness", role=Role.SEAT_AND_BACK, material=VENEERS)
    shape = Panel(PressedSeat(seat), thickness, (corner, 0.06 if style.posted else corner), edge, _CELLS)
    return builder.add("seat", with_carving(builder, shape), "shell_thickness", role=Role.SEAT, material=VENEERS)
