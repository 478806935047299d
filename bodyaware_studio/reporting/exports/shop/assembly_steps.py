"""Writes the order of assembly as numbered instructions."""

from collections import defaultdict
from collections.abc import Iterable

from reportlab.platypus import Flowable, KeepTogether

from bodyaware_studio.chairs.assembly import Joint, JointKind
from bodyaware_studio.fabrication.workshop.assembly_order import AssemblyStep, Stage, assembly_stages, glue_ups
from bodyaware_studio.fabrication.workshop.levelling import levelling_marks
from bodyaware_studio.reporting.exports.shop.job import ShopJob, heading, note

_INSTRUCTIONS = {
    AssemblyStep.SPLICES: "Glue the finger joints, and check the arms' spread against the three views",
    AssemblyStep.ARM_POSTS: "Glue each arm onto what carries it",
    AssemblyStep.SLATS: "Glue the slats into their rails, and try that between the posts before it sets",
    AssemblyStep.FORE_AND_AFT: "Glue what runs from front to back, and check that the two sides match",
    AssemblyStep.ACROSS: "Glue what runs from side to side, and check that the diagonals are equal",
    AssemblyStep.UNDER_SEAT: "Glue and drive the legs home, and stand it on a flat floor",
    AssemblyStep.ON_SEAT: "Glue in what stands on the seat, one by one",
    AssemblyStep.BACK_RAILS: "Glue what goes between the back's posts",
    AssemblyStep.BACK: "Glue the back, and drive it down evenly",
    AssemblyStep.CREST: "Glue the top of the back down onto all that stands under it, at once",
    AssemblyStep.ARMS: "Glue the arms on",
    AssemblyStep.RUNNERS: "Set out the runners and check the balance, as the next section says. Then glue them on",
    AssemblyStep.WELDS: "Tack the frame on a flat table, check it against the three views, then weld",
    AssemblyStep.SCREWS: "Drill the pilot holes, and fit the hardware, with any corner blocks first",
}
_NOTICEABLE_M, _NOTICEABLE_DEGREES = 0.001, 0.3


def _describe_joints(job: ShopJob, letters: dict[Joint, str]) -> str:
    groups: dict[tuple[str, JointKind, str], list[Joint]] = defaultdict(list)
    for joint in letters:
        groups[joint.part.label, joint.kind, joint.host.label].append(joint)
    phrases = []
    for (part, kind, host), alike in groups.items():
        parts, hosts = (
            ", ".join(dict.fromkeys(str(job.items[getattr(joint, side)].number) for joint in alike))
            for side in ("part", "host")
        )
        verb = kind.value.split()[-1]
        phrases.append(f"{part} ({parts}) {verb} {host} ({hosts}) at {', '.join(letters[joint] for joint in alike)}")
    return "; ".join(phrases)


def _letters(job: ShopJob, joints: Iterable[Joint]) -> dict[Joint, str]:
    return {joint: job.items[joint.part].contacts[joint].letter for joint in joints}


def _cautions(job: ShopJob, stage: Stage, glued: list[Joint]) -> list[str]:
    """Say what a stage needs beyond a straight push, and what follows it. `glued` are the joints that get glue now."""
    texts = [f"Put the {job.items[part].title} in place first, since this shuts it in." for part in stage.set_in]
    if earlier := [joint for joint in glued if joint not in stage.joints]:
        texts.append(
            f"This is one glue-up with {', '.join(sorted(_letters(job, earlier).values()))}, so use a slow glue: glue "
            "those first, and go straight on while they can still move."
        )
    if stage.step is not AssemblyStep.SLATS and any(joint.kind is JointKind.HOUSING for joint in glued):
        texts.append("The slats are glued too.")
    if stage.step is AssemblyStep.ACROSS and glued:
        texts.append(
            "Start every tenon at both ends, and close the frame evenly from both sides: a joint that goes home early "
            "will bind the others, or split a post."
        )
    if closing := stage.closing:
        for distances, text in (
            (closing.eased, "Leave {joints} up to {most} short of home, and close all together."),
            (closing.guided, "Guide the ends at {joints} into place by hand, by up to {most}."),
            (closing.sprung, "WARNING: {joints} would have to be sprung by up to {most}. Try it dry."),
        ):  # fmt: skip
            if distances:
                most = job.fmt.with_unit(max(*distances.values(), _NOTICEABLE_M))
                texts.append(text.format(joints=", ".join(_letters(job, distances).values()), most=most))
    if wedged := _letters(job, (joint for joint in glued if joint.kind is JointKind.WEDGED)):
        texts.append(
            f"Beforehand, mark the tenons at {', '.join(wedged.values())} square to the grain of the part that they "
            "pass through, and saw a kerf there as deep as the wedge is long. When every joint of this step is "
            "home, glue and drive the wedges. Trim them flush when the glue has set."
        )
    return texts


def _step(job: ShopJob, stage: Stage, glued_in: dict[Joint, AssemblyStep], numbers: dict[AssemblyStep, int]) -> str:
    by_step = defaultdict(list)
    for joint in stage.joints:
        by_step[glued_in.get(joint, stage.step)].append(joint)
    texts = []
    for step, joints in sorted(by_step.items()):
        action = (
            _INSTRUCTIONS[step] if step is stage.step else f"Fit these dry, with no glue until step {numbers[step]}"
        )
        texts.append(f"{action}: {_describe_joints(job, _letters(job, joints))}.")
    return " ".join([*texts, *_cautions(job, stage, [joint for joint in glued_in if glued_in[joint] is stage.step])])


def _levelling(job: ShopJob) -> str:
    fmt, marks, seat = job.fmt, levelling_marks(job.assembly), job.subject.result.seat
    where = f"the seat's underside on its middle line, {fmt(marks.inset)} behind the front edge"
    where += f" and {fmt(marks.apart)} behind that"
    if job.assembly.weave:
        where = "the tops of the front and rear seat rails, in the middle"
    front, rear = fmt.span(marks.front, marks.rear)
    tilt = f"{fmt(abs(front - rear))} {'above' if front >= rear else 'below'}"
    text = (
        f"Level it. Mark {where}. On a flat floor, wedge it level from side to side, with the front mark {tilt} the "
        f"rear one. Scribe round the feet, and saw off what brings the marks to {fmt(front)} and {fmt(rear)} "
        "above the floor."
    )
    if seat and abs((slope := seat.dimensions["seat_slope"]) - marks.slope) > _NOTICEABLE_DEGREES:
        text += f" The marks then slope by {marks.slope:z.1f}°, which gives the sitting surface its {slope:z.1f}°."
    return text


def _finishing(job: ShopJob) -> str:
    style = job.assembly.blueprint.style
    text = "Apply the finish, and weave the seat." if style.woven else "Apply the finish."
    return f"{text} Then upholster it, from the last part of this pack." if style.padded else text


def assembly_steps(job: ShopJob) -> list[Flowable]:
    stages = [stage for stage in assembly_stages(job.assembly) if stage.step is not AssemblyStep.WEAVING]
    glued_in, numbers = glue_ups(job.assembly), {stage.step: number for number, stage in enumerate(stages, 1)}
    steps = [_step(job, stage, glued_in, numbers) for stage in stages]
    if not job.assembly.blueprint.style.tubular:
        steps += [] if job.assembly.runners else [_levelling(job)]
        steps.append(_finishing(job))
    intro = "Put it all together dry first. Letters name the joints on the parts' drawings; do both sides of the chair."
    return [KeepTogether([heading("Order of assembly"), note(intro), job.step_table(steps)])]
