"""Describes what a chair needs besides its timber: hardware, tape, cord or webbing, and upholstery."""

import math
from collections import defaultdict

from bodyaware_studio.chairs.materials import TAPE, WEBBING
from bodyaware_studio.chairs.weave import Weave
from bodyaware_studio.fabrication.joinery.hardware import Hardware, HardwareKind
from bodyaware_studio.fabrication.upholstering.foam_pieces import FoamPiece
from bodyaware_studio.fabrication.upholstering.needs import HIDE_WASTE, UpholsteryNeeds
from bodyaware_studio.fabrication.upholstering.roll import ROLL_WIDTH_M
from bodyaware_studio.reporting.length_format import LengthFormat
from bodyaware_studio.reporting.wording.styles import choice_title

FOOT_M, _YARD_M = 0.3048, 0.9144


def round_up(amount: float, decimals: int) -> str:
    return f"{math.ceil(amount * 10**decimals - 1e-9) / 10**decimals:g}"


def area_to_buy(square_metres: float, fmt: LengthFormat) -> str:
    if fmt.imperial:
        return f"{round_up(square_metres / FOOT_M**2, 1)} sq ft"
    return f"{round_up(square_metres, 2)} m²"


def _length_to_buy(metres: float, fmt: LengthFormat, decimals: int = 0) -> str:
    return f"{round_up(metres / _YARD_M, decimals)} yd" if fmt.imperial else f"{round_up(metres, decimals)} m"


def hardware_size(hardware: Hardware, fmt: LengthFormat) -> str:
    if hardware.kind is HardwareKind.SCREW and fmt.imperial:
        return f"No. 8 × {fmt(hardware.size[1])}"
    if hardware.kind is HardwareKind.BOLT:
        return f"M{1000 * hardware.size[0]:g} × {1000 * hardware.size[1]:g} mm"
    return fmt(*hardware.size)


def describe_weave_purchase(weave: Weave, fmt: LengthFormat) -> str:
    if weave.material is WEBBING:
        return f"{weave.specification}: {_length_to_buy(weave.length, fmt)}, for {weave.warps + weave.wefts} straps"
    per_unit, unit = (_YARD_M, "yd") if fmt.imperial else (1.0, "m")
    warp, weft = (math.ceil(length / per_unit) for length in weave.lengths)
    fixings = "a box of 12 mm tacks" if weave.material is TAPE else f"{weave.nails} L-shaped nails, and some spares"
    return f"{weave.specification}: {warp + weft} {unit} ({warp} for the warp, {weft} for the weft); {fixings}"


def describe_foam_purchases(needs: UpholsteryNeeds, fmt: LengthFormat) -> dict[FoamPiece, str]:
    """Say how much of each sheet to buy, by the first piece that is cut from it."""
    sheets = defaultdict(list)
    for piece in needs.foam:
        sheets[piece.ild, piece.thickness].append(piece)
    return {
        pieces[0]: f"foam of ILD {ild:g}, {fmt.with_unit(fmt.nominal(thickness))} thick: "
        f"{area_to_buy(sum(each.area for each in pieces), fmt)}; the largest piece is "
        f"{fmt(*max((each.rough for each in pieces), key=math.prod))} {fmt.unit}"
        for (ild, thickness), pieces in sheets.items()
    }


def describe_fabric_purchase(needs: UpholsteryNeeds, fmt: LengthFormat) -> str:
    name = choice_title(needs.assembly.blueprint.fabric).lower()
    if needs.is_leather:
        return f"{area_to_buy(needs.hide, fmt)} of {name}, with {HIDE_WASTE:.0%} for waste"
    return f"{_length_to_buy(needs.roll.length, fmt, 1)} of {name}, at least {fmt.with_unit(ROLL_WIDTH_M)} wide"


def describe_cover_purchases(needs: UpholsteryNeeds, fmt: LengthFormat) -> list[str]:
    """Say what to buy for the covers."""
    texts = [
        f"covers: {describe_fabric_purchase(needs, fmt)}",
        f"thin polyester wadding: {area_to_buy(needs.wadding, fmt)}",
    ]
    if needs.linings:
        uses = "the dust cover, and one to lay over the webbing" if needs.linings > 1 else "the dust cover"
        texts.append(f"lining: a piece of {fmt(*needs.lining_size)} {fmt.unit} for {uses}")
    trimmings = {"piping cord": needs.piping, "gimp": needs.gimp}
    texts += [f"{name}: {_length_to_buy(length, fmt)}" for name, length in trimmings.items() if length]
    return [*texts, f"about {needs.staples} upholstery staples, spray adhesive for foam, and thread"]
