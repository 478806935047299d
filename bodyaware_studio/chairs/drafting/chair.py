"""Drafts a whole chair: the seat, then the base, the back, the arms, any cushions and any runners.

`TRADITIONS` has the function that drafts each tradition, and `BASES` that for each base of a chair without one.
docs/extending.md lists what a new base needs.
"""

from bodyaware_studio.chairs.assembly import Assembly, Part
from bodyaware_studio.chairs.blueprint import Blueprint
from bodyaware_studio.chairs.drafting.arms import draft_arms
from bodyaware_studio.chairs.drafting.arts_and_crafts import draft_arts_and_crafts
from bodyaware_studio.chairs.drafting.backs import draft_back
from bodyaware_studio.chairs.drafting.builder import ChairBuilder, Uprights
from bodyaware_studio.chairs.drafting.cushions import draft_cushions
from bodyaware_studio.chairs.drafting.danish import draft_danish
from bodyaware_studio.chairs.drafting.frame import draft_frame
from bodyaware_studio.chairs.drafting.rockers import on_runners
from bodyaware_studio.chairs.drafting.seats import draft_seat
from bodyaware_studio.chairs.drafting.shaker import draft_shaker
from bodyaware_studio.chairs.drafting.stick import draft_stick
from bodyaware_studio.chairs.drafting.tube import draft_cantilever, draft_pedestal, draft_sled
from bodyaware_studio.chairs.drafting.windsor import draft_windsor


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


# Each of these drafts all of a chair but its seat.
TRADITIONS = {
    "windsor": draft_windsor,
    "shaker": draft_shaker,
    "arts-and-crafts": draft_arts_and_crafts,
    "danish": draft_danish,
}


def _draft_plain(builder: ChairBuilder, seat: Part) -> None:
    uprights = BASES[builder.style.base](builder, seat)
    draft_back(builder, seat, uprights.post)
    if builder.style.armed:
        draft_arms(builder, seat, uprights)


def draft(blueprint: Blueprint) -> Assembly:
    """Return the blueprint's parts and joints. Changing what an existing style gives needs a new program version."""
    builder = ChairBuilder(blueprint)
    TRADITIONS.get(blueprint.style.tradition, _draft_plain)(builder, draft_seat(builder))
    draft_cushions(builder)
    return on_runners(builder.build()) if blueprint.style.rocking else builder.build()
