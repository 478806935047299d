"""Quotes chairs of parts and plywood chairs."""

from collections.abc import Sequence

from bodyaware_studio.chairs.chair import Chair
from bodyaware_studio.design.rib_version import RibVersion
from bodyaware_studio.errors import InputError
from bodyaware_studio.fabrication.quoting.price_list import PriceList
from bodyaware_studio.fabrication.quoting.quote import Quote, price_order
from bodyaware_studio.fabrication.quoting.takeoff import Takeoff, takeoff_of_kit, takeoff_of_parts

NOT_QUOTED = "only a chair with joints, or the plywood version of a chair, can be quoted"


def _takeoff(chair: Chair | RibVersion) -> Takeoff:
    if isinstance(chair, RibVersion):
        return takeoff_of_kit(chair.kit, chair.sheets)
    if chair.tree is None:
        raise InputError(f"{NOT_QUOTED.capitalize()}.")
    return takeoff_of_parts(chair)


def quote(chairs: Sequence[Chair | RibVersion], prices: PriceList, copies: int = 1, imperial: bool = False) -> Quote:
    """Price an order of so many `copies` of each chair, which share their set-up."""
    if not (isinstance(chairs, Sequence) and chairs):
        raise InputError("chairs: give a list, even of one.")
    return price_order(list(map(_takeoff, chairs)), prices, copies, imperial)
