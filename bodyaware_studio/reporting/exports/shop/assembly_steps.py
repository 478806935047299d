"""Writes the order of assembly as numbered instructions."""

from collections import defaultdict
from collections.abc import Iterable

from reportlab.platypus import Flowable, KeepTogether

from bodyaware_studio.chairs.assembly import Joint, JointKind
from bodyaware_studio.fabrication.workshop.assembly_order import AssemblyStep, Stage, assembly_stages
from bodyaware_studio.reporting.exports.shop.job import ShopJob, heading, note

_INSTRUCTIONS = {
    AssemblyStep.SPLICES: "Glue the finger joints, and check the arms' spread against the three views",
    AssemblyStep.ARM_POSTS: "Glue each arm onto what carries it",
    AssemblyStep.SLATS: "Set the slats between their rails",
    AssemblyStep.FORE_AND_AFT: "Glue what runs from front to back, and check that the two sides match",
    AssemblyStep.ACROSS: "Glue what runs from side to side, and check that the diagonals are equal",
    AssemblyStep.UNDER_SEAT: "Glue and drive the legs home, and stand it on a flat floor",
    AssemblyStep.ON_SEAT: "Glue in what stands on the seat, one by one",
    AssemblyStep.BACK_RAILS: "Glue what goes between the back's posts",
    AssemblyStep.BACK: "Glue the back, and drive it down evenly",
    AssemblyStep.CREST: "Glue the top of the back down onto all that stands under it, at once",
    AssemblyStep.ARMS: "Glue the arms on",
    AssemblyStep.WELDS: "Tack the frame on a flat table, check it against the three views, then weld",
    AssemblyStep.SCREWS: "Drill the pilot holes, and fit the hardware, with any corner blocks first",
}
_NOTICEABLE_M = 0.001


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


def _cautions(job: ShopJob, stage: Stage) -> list[str]:
    """Say what a stage needs beyond a straight push, and what follows it."""
    texts = [f"Put the {job.items[part].title} in place first, since this shuts it in." for part in stage.set_in]
    if closing := stage.closing:
        for distances, text in (
            (closing.eased, "Glue {joints} at the same time, up to {most} short of home, and close all together."),
            (closing.guided, "Guide the ends at {joints} into place by hand, by up to {most}."),
            (closing.sprung, "WARNING: {joints} would have to be sprung by up to {most}. Try it dry."),
        ):  # fmt: skip
            if distances:
                most = job.fmt.with_unit(max(*distances.values(), _NOTICEABLE_M))
                texts.append(text.format(joints=", ".join(_letters(job, distances).values()), most=most))
    if wedged := _letters(job, (joint for joint in stage.joints if joint.kind is JointKind.WEDGED)):
        texts.append(
            f"Beforehand, mark the tenons at {', '.join(wedged.values())} square to the grain of the part that they "
            "pass through, and saw a kerf there as deep as the wedge is long. Glue and drive the wedges, and trim them "
            "flush when the glue has set."
        )
    return texts


def assembly_steps(job: ShopJob) -> list[Flowable]:
    steps = []
    for stage in assembly_stages(job.assembly):
        if stage.step is not AssemblyStep.WEAVING:
            joints = _describe_joints(job, _letters(job, stage.joints))
            steps.append(" ".join([f"{_INSTRUCTIONS[stage.step]}: {joints}.", *_cautions(job, stage)]))
    if not job.assembly.blueprint.style.tubular:
        weave = ", and weave the seat" if job.assembly.weave else ""
        steps.append(
            "Stand it on a flat floor, wedge it to the heights in the three views, scribe round the feet, and saw them "
            f"to the line. Then apply the finish{weave}."
        )
    intro = "Put it all together dry first. Letters name the joints on the parts' drawings; do both sides of the chair."
    return [KeepTogether([heading("Order of assembly"), note(intro), job.step_table(steps)])]
