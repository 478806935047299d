"""Describes what a chair needs besides its timber: hardware, and tape or cord."""

import math

from bodyaware_studio.chairs.materials import TAPE
from bodyaware_studio.chairs.weave import Weave
from bodyaware_studio.fabrication.joinery.hardware import Hardware, HardwareKind
from bodyaware_studio.reporting.length_format import LengthFormat

_YARD_M = 0.9144


def hardware_size(hardware: Hardware, fmt: LengthFormat) -> str:
    if hardware.kind is HardwareKind.SCREW and fmt.imperial:
        return f"No. 8 × {fmt(hardware.size[1])}"
    if hardware.kind is HardwareKind.BOLT:
        return f"M{1000 * hardware.size[0]:g} × {1000 * hardware.size[1]:g} mm"
    return fmt(*hardware.size)


def describe_weave_purchase(weave: Weave, fmt: LengthFormat) -> str:
    per_unit, unit = (_YARD_M, "yd") if fmt.imperial else (1.0, "m")
    warp, weft = (math.ceil(length / per_unit) for length in weave.lengths)
    fixings = "a box of 12 mm tacks" if weave.material is TAPE else f"{weave.nails} L-shaped nails, and some spares"
    return f"{weave.specification}: {warp + weft} {unit} ({warp} for the warp, {weft} for the weft); {fixings}"
