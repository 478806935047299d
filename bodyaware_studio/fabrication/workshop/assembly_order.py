"""The order in which a chair goes together, in stages that each close by straight pushes."""

from collections import defaultdict
from dataclasses import dataclass
from enum import IntEnum, auto
from functools import lru_cache

from bodyaware_studio.chairs.assembly import Assembly, Joint, JointKind, Part, Role
from bodyaware_studio.fabrication.joinery.aiming import runs_fore_and_aft
from bodyaware_studio.fabrication.joinery.closing import Closing, plan_closing
from bodyaware_studio.fabrication.joinery.cutting import shuts_in_seat
from bodyaware_studio.fabrication.joinery.tenon import Tenon
from bodyaware_studio.fabrication.joinery.tenons import fit_tenons


class AssemblyStep(IntEnum):
    """The steps of assembly, in order. Each is named for the joints that it closes."""

    SPLICES = auto()  # the arms to the crest
    ARM_POSTS = auto()  # a frame's arm onto its front post, if its rear end is then tenoned into the back post
    SLATS = auto()  # between their rails
    FORE_AND_AFT = auto()  # which makes the two sides
    ACROSS = auto()  # which joins the sides
    UNDER_SEAT = auto()  # a stick chair's legs
    ON_SEAT = auto()  # the sticks that stand in a plank, one by one
    BACK_RAILS = auto()  # between a stick chair's posts
    BACK = auto()  # a bow, or posts with their rails or arms, down onto those sticks and into the seat
    CREST = auto()  # onto the posts and what stands between them, with any arms that are spliced to it
    ARMS = auto()
    RUNNERS = auto()  # each onto its two legs
    WELDS = auto()
    SCREWS = auto()
    WEAVING = auto()


@dataclass(frozen=True, eq=False)
class Stage:
    step: AssemblyStep
    joints: tuple[Joint, ...]
    closing: Closing | None  # how its joints go home together, if they are glued
    set_in: tuple[Part, ...] = ()  # loose parts that must be in place already, because the stage shuts them in


_UNGLUED = {
    JointKind.WELD: AssemblyStep.WELDS,
    JointKind.SCREWS: AssemblyStep.SCREWS,
    JointKind.WRAPPED: AssemblyStep.WEAVING,
}


@lru_cache(maxsize=8)
def assembly_stages(assembly: Assembly) -> list[Stage]:
    """Return the stages of the assembly, in order."""
    tenons, joints_of = fit_tenons(assembly), defaultdict(list)
    for joint in assembly.joints:
        joints_of[_UNGLUED.get(joint.kind) or _glued_step(assembly, joint, tenons)].append(joint)
    is_shut_in = shuts_in_seat(assembly)
    stages: list[Stage] = []
    closed: list[Joint] = []
    for step, joints in sorted(joints_of.items()):
        glued = [joint for joint in joints if joint in tenons]
        set_in = (assembly.seat,) if is_shut_in and step is AssemblyStep.ACROSS else ()
        stages.append(Stage(step, tuple(joints), plan_closing(glued, closed, tenons) if glued else None, set_in))
        closed += glued
    return stages


def glue_ups(assembly: Assembly) -> dict[Joint, AssemblyStep]:
    """Return the step in which each joint gets its glue. One that a later step must still move is dry until then."""
    stages = assembly_stages(assembly)
    fitted = {joint: stage.step for stage in stages if stage.closing for joint in stage.joints}
    glued = dict(fitted)
    for joint, step in fitted.items():
        if assembly.blueprint.style.stick and step in (AssemblyStep.FORE_AND_AFT, AssemblyStep.ACROSS):
            glued[joint] = max(step, AssemblyStep.UNDER_SEAT) if AssemblyStep.UNDER_SEAT in fitted.values() else step
        # An arm turns on its post, and a bent stick in the seat, until the joint at its other end sets its direction.
        is_bent_stick = step is AssemblyStep.ON_SEAT and joint.part.material.splitting is None
        if step is AssemblyStep.ARM_POSTS or is_bent_stick:
            turning = joint.part if is_bent_stick else joint.host
            glued[joint] = max([step, *(later for other, later in fitted.items() if other.part is turning)])
    for stage in stages:
        for joint in stage.closing.eased if stage.closing else ():
            glued[joint] = max(glued[joint], stage.step)
    return glued


def sprung_joints(assembly: Assembly) -> dict[Joint, float]:
    """Return the joints that would have to be forced, each with the distance by which it would miss."""
    closings = [stage.closing for stage in assembly_stages(assembly) if stage.closing]
    return {joint: miss for closing in closings for joint, miss in closing.sprung.items()}


def _glued_step(assembly: Assembly, joint: Joint, tenons: dict[Joint, Tenon]) -> AssemblyStep:
    part, host, (_, rise, _) = joint.part, joint.host, tenons[joint].axes[0]
    is_stick, is_upright = assembly.blueprint.style.stick, abs(rise) > 0.6
    tenoned = {each.part for each in tenons if each.kind is not JointKind.SPLICE}
    if joint.kind is JointKind.SPLICE:
        return AssemblyStep.SPLICES
    if host.role is Role.RUNNER:
        return AssemblyStep.RUNNERS
    if host is assembly.seat:
        if rise > 0:
            return AssemblyStep.UNDER_SEAT
        return AssemblyStep.BACK if any(each.host is part for each in tenons) else AssemblyStep.ON_SEAT
    if is_upright and host not in tenoned and not assembly.blueprint.style.tubular:
        is_spliced = any(each.kind is JointKind.SPLICE for each in tenons)
        return AssemblyStep.ARMS if host.role is Role.ARM and not is_spliced else AssemblyStep.CREST
    if is_stick and (is_upright or part.role is Role.ARM):
        return AssemblyStep.BACK
    if is_upright:
        return AssemblyStep.ARM_POSTS if host.role is Role.ARM else AssemblyStep.SLATS
    if is_stick and part.role is Role.BACK:
        return AssemblyStep.BACK_RAILS
    return AssemblyStep.FORE_AND_AFT if runs_fore_and_aft(part) else AssemblyStep.ACROSS
