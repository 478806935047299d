"""Turns the solver's contacts into loads, each labelled by the part of the scene that bears it."""

import math

import numpy as np

from bodyaware_studio.arrays import Array, kernel
from bodyaware_studio.chairs.seat import Seat
from bodyaware_studio.geometry.vectors import Vector, dot, minus, store_row, vector
from bodyaware_studio.simulation.samples import Record
from bodyaware_studio.simulation.scene import SupportKind
from bodyaware_studio.simulation.sit import ARMS, BACK, FEET, SEAT, Loads
from bodyaware_studio.simulation.skin_layout import Region

_FOOT, _SHANK, _TRUNK, _UPPER_ARM = map(int, (Region.FOOT, Region.SHANK, Region.TRUNK, Region.UPPER_ARM))
_CUSHION, _TABLE = int(SupportKind.CUSHION), int(SupportKind.TABLE)
_RIM_M = 0.055  # a wall higher than this above the seat is an arm


def loads_of(contacts: Array, seat: Seat, mirrored: bool) -> Loads:
    """`mirrored` contacts are the left side's, each of which stands for two."""
    recline = seat.back.recline if seat.back else 0.0
    corner = seat.middle_x, seat.level_at(seat.rear_z), seat.rear_z
    up, ahead = (0.0, math.cos(seat.slope), -math.sin(seat.slope)), (0.0, math.sin(recline), math.cos(recline))
    vectors, sizes, labels = _columns(contacts, corner, up, ahead, 1 + mirrored)
    return Loads(*vectors, *sizes, *labels)


@kernel
def _support(contact: Record, above_seat: float, before_back: float) -> int:
    if contact.region == _FOOT:
        return FEET
    if contact.thing == _TABLE:
        return ARMS
    if contact.region >= _UPPER_ARM:
        return BACK if before_back < 0.08 and contact.normal[2] > 0.35 else ARMS
    if contact.thing == _CUSHION or contact.region == _SHANK:
        return SEAT
    if abs(contact.normal[0]) > 0.75 and above_seat > _RIM_M:
        return ARMS
    return BACK if contact.region >= _TRUNK or before_back < above_seat > 0.01 else SEAT


@kernel
def _columns(contacts: Array, corner: Vector, up: Vector, ahead: Vector, copies: int) -> tuple[Array, Array, Array]:
    count = 0
    for row in range(len(contacts)):
        count += copies * (contacts[row].pressing > 1e-6)
    vectors, sizes, labels = np.empty((4, count, 3)), np.empty((2, count)), np.empty((3, count), np.int64)
    positions, forces, normals, skin_points = vectors[0], vectors[1], vectors[2], vectors[3]
    slot = 0
    for row in range(len(contacts)):
        contact = contacts[row]
        if contact.pressing <= 1e-6:
            continue
        spot, force, normal = vector(contact.spot), vector(contact.force), vector(contact.normal)
        skin, offset = minus(vector(contact.point), vector(contact.dent)), minus(spot, corner)
        for side in range(1, 1 - 2 * copies, -2):
            store_row(positions, slot, (corner[0] + side * offset[0], spot[1], spot[2]))
            store_row(skin_points, slot, (corner[0] + side * (skin[0] - corner[0]), skin[1], skin[2]))
            store_row(forces, slot, (side * force[0] / copies, force[1] / copies, force[2] / copies))
            store_row(normals, slot, (side * normal[0], normal[1], normal[2]))
            sizes[0, slot], sizes[1, slot] = contact.area / copies, contact.pressing / contact.area
            labels[0, slot] = _support(contact, dot(offset, up), dot(offset, ahead))
            labels[1, slot], labels[2, slot] = contact.thing, contact.region
            slot += 1
    return vectors, sizes, labels
