"""Writes the order of upholstering as numbered instructions."""

from collections.abc import Iterator

from bodyaware_studio.chairs.assembly import Part
from bodyaware_studio.fabrication.joinery.hardware import HardwareKind
from bodyaware_studio.fabrication.upholstering.covers import FAR, SEAM_ALLOWANCE_M, Cover, Fixing
from bodyaware_studio.fabrication.upholstering.needs import STAPLE_PITCH_M, UpholsteryNeeds
from bodyaware_studio.fabrication.upholstering.release_cuts import openings_in
from bodyaware_studio.reporting.exports.shop.job import ShopJob
from bodyaware_studio.text import join_and

_SLOT_M = 0.005  # under a side panel, through which two covers are pulled
_ORDER = ("seat", "arms", "back")


def _named(job: ShopJob, name: str) -> str:
    return next(item.title for part, item in job.items.items() if part.name == name)


def _loose_parts(needs: UpholsteryNeeds) -> list[Part]:
    boards = [cover.base for cover in needs.covers if cover.base and cover.fixing is Fixing.BOARD]
    return boards + [
        part
        for part in needs.assembly.parts
        if needs.assembly.blueprint.style.closed_arms and part.name == "side_panel"
    ]


def _preparing(job: ShopJob, needs: UpholsteryNeeds) -> Iterator[str]:
    text = "Wait until the finish is dry. Round over every edge that cloth will be pulled across."
    if loose := _loose_parts(needs):
        text += f" Unscrew the {join_and([job.items[part].title for part in loose])}, and mark the middle of each."
    if any(each.kind is HardwareKind.BOLT and {each.joint.part, each.joint.host} & set(loose) for each in job.hardware):
        text += " Glue any cap nuts into their holes, since the foam will cover them."
    yield text
    yield "Cut the foam, and glue up any layers, as shown above."
    lay = "the hide, clear of its scars" if needs.is_leather else "the right side, with each arrow along the roll"
    yield f"Lay the templates on {lay}. Cut on the full black lines, and chalk the notches and the red lines."
    if any(cover.seams for cover in needs.covers):
        yield (
            "Join the strips for the piping, and cover its cord. Sew on the dashed lines, with a seam allowance of "
            f"{job.fmt(SEAM_ALLOWANCE_M)} and with notches of one number together. First join the boxing at its "
            f"corners, from a notch such as 3 down to 3{FAR}. Then sew it to its face with the piping between, and "
            "clip the curves. Leave a corner unsewn where a red Y comes to it, so that it can pass round the wood."
        )
    if job.assembly.blueprint.style.closed_arms:
        yield (
            "Sew each side cushion's cover as a sleeve, open at the foot and without its underside. The inside takes "
            f"the boxing's plain numbers, and the outside those such as 3{FAR}. The red lines are the inside's alone. "
            "Leave it unsewn from the back post to its rear edge, and down that edge."
        )


def _gluing(job: ShopJob, cover: Cover, onto: str) -> str:
    hollow = " Glue the wadding into its hollow, and the face too as you draw it on, or they will bridge it."
    is_hollow = cover.cushion.where == "back" or (cover.cushion.where == "seat" and job.assembly.blueprint.carving)
    return f"Spray-glue the foam to {onto}, and lay the wadding over it.{hollow if is_hollow else ''}"


def _stapling(job: ShopJob, where: str) -> str:
    return (
        f"Staple it {where}: the middle of each side first, and then out to the corners, every "
        f"{job.fmt(job.fmt.nominal(STAPLE_PITCH_M))}."
    )


def _on_board(job: ShopJob, cover: Cover) -> Iterator[str]:
    assert cover.base is not None
    board, is_seat = job.items[cover.base].title, cover.cushion.where == "seat"
    openings = [each for piece in cover.pieces for each in openings_in(job.assembly, cover, piece)]
    met = join_and(list(dict.fromkeys(job.items[each.part].title for each in openings)))
    notching = f"Notch the foam where it will meet the {met}. " if met else ""
    cuts = " Cut each red Y, and fold the cloth into the board's notch." if any(each.cuts for each in openings) else ""
    yield (
        f"{notching}{_gluing(job, cover, f'the {board}')} Draw the cover on until its dashed line lies on the board's "
        f"far edge.{cuts} {_stapling(job, 'under the board' if is_seat else 'behind the board')} Pleat the spare cloth "
        "flat at the corners, and trim it."
    )
    if is_seat:
        yield "Staple the dust cover under the board, with its edges turned in. Screw the seat back on."
    else:
        yield (
            f"Hide the staples with the outside back: trace the {board} on it, turn its edges under, and glue and "
            "slip-stitch it on. Pierce it with an awl at the screw holes, and screw the board back on."
        )


def _on_rails(job: ShopJob, cover: Cover) -> Iterator[str]:
    style = job.assembly.blueprint.style
    if style.webbed:
        yield "Fit the webbing, as shown below. Staple one piece of lining over it, slack enough to sink with it."
    onto = "the lining, round its edge only" if style.webbed else f"the {job.items[job.assembly.seat].title}, in place"
    beside = " At the sides, take it out across the top of the frame first." if style.closed_arms else ""
    yield (
        f"Notch the seat's foam round any leg or post. {_gluing(job, cover, onto)} Draw the cover on, cut each red Y, "
        f"and fold the cloth under against the wood. Pull the dashed line down to the top of the rails.{beside} "
        f"{_stapling(job, 'to the outside of the rails, just below their top')} Slip-stitch any open corner round its "
        "leg. Trim the tail, and glue gimp over the staples that show."
    )


def _on_arm(job: ShopJob, cover: Cover) -> Iterator[str]:
    pad, arm = cover.cushion.part.shape.mesh.bounds, next(p for p in job.assembly.parts if p.name == "arm")
    behind = job.fmt(arm.shape.mesh.bounds[1, 2] - pad[1, 2])
    onto = f"each {job.items[arm].title}, {behind} behind its front end"
    yield (
        f"{_gluing(job, cover, onto)} Pull the dashed line down to the wood. "
        f"{_stapling(job, 'round the foot of the pad')} Pleat the corners, trim the cloth, and glue gimp over the "
        "staples."
    )


def _as_sleeve(job: ShopJob, cover: Cover) -> Iterator[str]:
    yield (
        f"Saw {job.fmt(_SLOT_M)} off the foot of each {_named(job, 'side_panel')}, to leave a slot, and screw it back. "
        "Slice the packing to fill both its faces out to the arm's edges, and glue it in. Glue the border up the "
        "front, over the arm and down the back. Glue on the inside, cut away round the seat's rails, the back post "
        "and the back's board, and then the outside, but leave it loose at the rear and over the rail. Add the wadding."
    )
    yield (
        "Pull the sleeve down over the arm, and cut each red Y. Push the inside's tail down beside the seat and out "
        f"through the slot, and staple it to the outside of the {_named(job, 'side_rail')}. Fold its rear edge under, "
        "and staple it to the back post. Leave the rear open, to reach the back's screws."
    )


_CLOSING_SLEEVES = (
    "Close the side cushions. Glue down the loose foam, and staple the rear boxing to the back post, with its edge "
    "turned under. Pull the outside and the ends of the boxing under the rail, and staple them there. Cover those "
    "staples with the underside, turned in and cut round the legs."
)


_STEPS = {Fixing.BOARD: _on_board, Fixing.RAILS: _on_rails, Fixing.ARM: _on_arm, Fixing.SLEEVE: _as_sleeve}


def upholstery_steps(job: ShopJob, needs: UpholsteryNeeds) -> list[str]:
    steps = list(_preparing(job, needs))
    for cover in sorted(needs.covers, key=lambda each: _ORDER.index(each.cushion.where)):
        first, *others = _STEPS[cover.fixing](job, cover)
        steps += [f"{job.items[cover.cushion.part].title.capitalize()}. {first}", *others]
    if job.assembly.blueprint.style.closed_arms:
        steps.append(_CLOSING_SLEEVES)
    if any(cover.fixing is Fixing.RAILS for cover in needs.covers):
        slack = ", slack enough for the webbing to sink" if job.assembly.blueprint.style.webbed else ""
        steps.append(f"Staple the dust cover under the seat's rails, with its edges turned in{slack}.")
    return steps
