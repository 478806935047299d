"""The measurements by which a rocker's legs are set out on its runners, and its balance is checked."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.assembly import Assembly, Joint, Part, Role
from bodyaware_studio.chairs.drafting.builder import rod_of
from bodyaware_studio.chairs.rods import Rod
from bodyaware_studio.chairs.runners import Roll, Runners, fit_circle
from bodyaware_studio.fabrication.joinery.tenons import fit_tenons
from bodyaware_studio.fabrication.workshop.levelling import LevellingMarks, levelling_marks
from bodyaware_studio.geometry.mesh import unit


def before_tapering(runner: Rod) -> Rod:
    """Return a runner as it leaves its form: an arc of one height, whose tapers have yet to be cut from its top."""
    width, height, _ = runner.sections.max(axis=0)
    full = runner.path[runner.sections[:, 1] > height - 1e-9]
    axis, radius = fit_circle(full[:, 1:])
    y_and_z = axis + radius * unit(runner.path[:, 1:] - axis)
    x = np.polyval(np.polyfit(full[:, 2], full[:, 0], 1), y_and_z[:, 1])
    return Rod.along(np.column_stack([x, y_and_z]), runner.normal, width, height)


class RestMarks(NamedTuple):
    """What can be measured on a rocker that is at rest."""

    contact: float  # along the runner's underside from its tail, where it touches the floor
    tail: float  # the heights of the two ends' lowest corners
    nose: float
    rise: float  # of the seat, from its rear levelling mark to its front one


@dataclass(frozen=True, eq=False)
class RunnerLayout:
    assembly: Assembly
    marks: LevellingMarks
    runners: Runners
    part: Part
    holes: dict[Joint, Array]  # where each leg's tenon enters the left runner, the rear one first
    ends: tuple[float, float]  # the tilts at which the very tail and nose would touch the floor

    @classmethod
    def of(cls, assembly: Assembly) -> "RunnerLayout | None":
        if (runners := assembly.runners) is None:
            return None
        part = next(part for part in assembly.parts if part.role is Role.RUNNER)
        holes = {joint: tenon.root for joint, tenon in fit_tenons(assembly).items() if joint.host is part}
        tail, nose = map(runners.tilt_under, rod_of(part).path[[0, -1]])
        return cls(assembly, levelling_marks(assembly), runners, part, holes, (tail, nose))

    def from_tail(self, tilt: float) -> float:
        """Return the distance along the underside to the point that touches the floor at this tilt."""
        return self.runners.radius * (self.ends[0] - tilt)

    def at_rest(self, tilt: float) -> RestMarks:
        tail, nose = (float(self.runners.at(end - tilt)[1]) for end in self.ends)
        rise = Roll(tilt).side_view(self.marks.front - self.marks.rear, self.marks.apart)[0]
        return RestMarks(self.from_tail(tilt), tail, nose, rise)

    def tilt_per_cut(self) -> float:
        """Return the radians by which the empty chair rests further back for each metre cut off its rear legs.

        The chair leans back on its runners, and its weight then rolls them back too.
        """
        rear, front = self.holes.values()
        radius = self.runners.radius
        return float((radius - front[1]) / (radius - self.assembly.centre_of_mass[1]) / (front[2] - rear[2]))
