"""Writes the order of assembly as numbered instructions."""

from collections import defaultdict

from reportlab.platypus import Flowable

from bodyaware_studio.chairs.assembly import Joint, JointKind, Role
from bodyaware_studio.fabrication.workshop.assembly_order import AssemblyStep, assembly_step_of
from bodyaware_studio.reporting.exports.page import table
from bodyaware_studio.reporting.exports.shop.job import ShopJob, heading, note
from bodyaware_studio.text import join_and

_INSTRUCTIONS = {
    AssemblyStep.SLATS: "Set the slats between their rails",
    AssemblyStep.ACROSS: "Glue what runs from side to side, and check it for square",
    AssemblyStep.FORE_AND_AFT: "Glue what runs from front to back",
    AssemblyStep.UNDER_SEAT: "Before that glue sets, drive the legs home and stand it on a flat floor",
    AssemblyStep.ON_SEAT: "Glue what stands on the seat, all at once",
    AssemblyStep.ARMS: "Glue the arms on",
    AssemblyStep.WELDS: "Tack the frame on a flat table, check it against the three views, then weld",
    AssemblyStep.SCREWS: "Drill pilot holes, and screw from the side that is not seen",
}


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
        verb = "to" if kind in (JointKind.SCREWS, JointKind.WELD) else "into"
        phrases.append(f"{part} ({parts}) {verb} {host} ({hosts}) at {', '.join(letters[joint] for joint in alike)}")
    return "; ".join(phrases)


def assembly_steps(job: ShopJob) -> list[Flowable]:
    stages: dict[AssemblyStep, dict[Joint, str]] = defaultdict(dict)
    for joint, (letter, _, _, tenon) in next(iter(job.items.values())).contacts.items():
        stages[assembly_step_of(joint, tenon)][joint] = letter
    legs_at_seat = [job.items[leg].title for part, leg in job.assembly.clearances if part.role is Role.SEAT]
    steps: list[str] = []
    for stage in sorted(stages):
        instruction = _INSTRUCTIONS[stage]
        if stage is AssemblyStep.UNDER_SEAT and not steps:
            instruction = "Glue the legs in, and stand it on a flat floor"
        if stage is AssemblyStep.FORE_AND_AFT and legs_at_seat and not job.assembly.blueprint.style.tubular:
            instruction += f", with the seat already in place against the {join_and(legs_at_seat)}"
        steps.append(f"{instruction}: {_describe_joints(job, stages[stage])}.")
    intro = "Put it all together dry first. Letters name the joints on the parts' drawings; do both sides of the chair."
    rows = [("", "Step"), *((str(number), step) for number, step in enumerate(steps, 1))]
    return [heading("Order of assembly"), note(intro), table(rows, job.columns(8, 0))]
