"""Drafts a whole chair: the seat, then the base, the back and the arms.

`BASES` has the function that drafts each base. docs/extending.md lists what a new base needs.
"""

from bodyaware_studio.chairs.assembly import Assembly, Part
from bodyaware_studio.chairs.blueprint import Blueprint
from bodyaware_studio.chairs.drafting.arms import draft_arms
from bodyaware_studio.chairs.drafting.backs import draft_back
from bodyaware_studio.chairs.drafting.builder import ChairBuilder, Uprights
from bodyaware_studio.chairs.drafting.frame import draft_frame
from bodyaware_studio.chairs.drafting.seats import draft_seat
from bodyaware_studio.chairs.drafting.stick import draft_stick
from bodyaware_studio.chairs.drafting.tube import draft_cantilever, draft_pedestal, draft_sled


def _draft_legs(builder: ChairBuilder, seat: Part) -> Uprights:
    """Drill the legs into a plank seat. A shell is too thin for that, and gets a frame."""
    return draft_stick(builder, seat) if builder.style.stick else draft_frame(builder, seat)


BASES = {
    "legs": _draft_legs,
    "stretchers": _draft_legs,
    "apron": draft_frame,
    "braced": draft_frame,
    "sled": draft_sled,
    "cantilever": draft_cantilever,
    "pedestal": draft_pedestal,
}


def draft(blueprint: Blueprint) -> Assembly:
    """Return the blueprint's parts and joints. Changing what an existing style gives needs a new program version."""
    builder = ChairBuilder(blueprint)
    seat = draft_seat(builder)
    uprights = BASES[blueprint.style.base](builder, seat)
    draft_back(builder, seat, uprights.post)
    if blueprint.style.armed:
        draft_arms(builder, seat, uprights)
    return builder.build()
