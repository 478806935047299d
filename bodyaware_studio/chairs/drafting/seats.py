"""The seat: a hollowed plank, a laminated pan, or a shell that is the back too."""

from dataclasses import replace

from bodyaware_studio.chairs.assembly import Part, Role
from bodyaware_studio.chairs.carving import ABOVE_SEAT_M
from bodyaware_studio.chairs.drafting.builder import ChairBuilder
from bodyaware_studio.chairs.materials import FRONT_TO_BACK, PLYWOOD, STACKED_PLYWOOD, VENEERS
from bodyaware_studio.chairs.panels import Panel, Plank, PressedSeat, Shell

_CELLS = (20, 20)
_CARVED_CELL_M = 0.009


def _carved(bench: ChairBuilder, seat: Panel) -> Panel:
    if (carving := bench.plan.carving) is None:
        return seat
    across, along = (2 * round(size / _CARVED_CELL_M / 2) for size in seat.form.size)
    placed, ceiling = carving.at_back_line(bench.seat.z(0.0)), bench.plan["seat_height"] + ABOVE_SEAT_M
    return replace(seat, cells=(across, along), carving=placed, carved_below=ceiling)


def draft_seat(bench: ChairBuilder) -> Part:
    plan, style, seat = bench.plan, bench.style, bench.seat
    corner, soft = plan["seat_corner"], plan["edge_roundness"]
    if style.plank:
        thickness = plan["seat_thickness"]
        rear_corner = corner
        if style.stick and style.armed:  # the arms' posts stand near the corners
            corner = min(corner, 0.07)
            rear_corner = min(corner, 0.04)
        if style.posted:
            post_ahead = bench.back.post_z(0.0) + seat.depth / 2
            rear_corner = post_ahead - seat.rear_edge + 0.012 if style.stick else 0.004
        plank = Plank(seat, thickness, 0.35 * thickness if style.stick else 0.0)
        shape = Panel(plank, thickness, (corner, rear_corner), 0.002 + 0.006 * soft, _CELLS)
        shape = replace(_carved(bench, shape), lengthwise_grain=plan.seat_grain == FRONT_TO_BACK)
        material = PLYWOOD if plan.seat_grain == STACKED_PLYWOOD else None
        return bench.add("seat", shape, "seat_thickness", "seat_dish", "seat_cup", role=Role.SEAT, material=material)
    thickness = plan["shell_thickness"]
    edge = (0.15 + 0.3 * soft) * thickness
    if style.one_piece:
        shape = Panel(Shell(seat, bench.back), thickness, (corner, plan["back_corner"]), edge, (16, 52))
        return bench.add(
            "seat_shell", _carved(bench, shape), "shell_thickness", role=Role.SEAT_AND_BACK, material=VENEERS
        )
    shape = Panel(PressedSeat(seat), thickness, (corner, 0.06 if style.posted else corner), edge, _CELLS)
    return bench.add("seat", _carved(bench, shape), "shell_thickness", role=Role.SEAT, material=VENEERS)
