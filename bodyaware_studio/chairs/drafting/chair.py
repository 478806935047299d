"""Drafts a whole chair."""

from bodyaware_studio.chairs.assembly import Assembly
from bodyaware_studio.chairs.blueprint import Blueprint
from bodyaware_studio.chairs.drafting.arms import draft_arms
from bodyaware_studio.chairs.drafting.backs import draft_back
from bodyaware_studio.chairs.drafting.builder import ChairBuilder
from bodyaware_studio.chairs.drafting.frame import draft_frame
from bodyaware_studio.chairs.drafting.seats import draft_seat
from bodyaware_studio.chairs.drafting.stick import draft_stick
from bodyaware_studio.chairs.drafting.tube import draft_tube


def draft(plan: Blueprint) -> Assembly:
    """A saved program means the chair that these rules give: a change to them needs a new program version."""
    bench = ChairBuilder(plan)
    seat = draft_seat(bench)
    base = draft_tube if plan.style.tubular else draft_stick if plan.style.stick else draft_frame
    uprights = base(bench, seat)
    draft_back(bench, seat, uprights.post)
    if plan.style.armed:
        draft_arms(bench, seat, uprights)
    return bench.tree()
