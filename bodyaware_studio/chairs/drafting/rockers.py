"""Puts a drafted chair on a pair of laminated runners, and shortens its legs to stand on them."""

import math
from dataclasses import replace

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.assembly import Assembly, Joint, JointKind, Part, Role
from bodyaware_studio.chairs.drafting.builder import rod_of
from bodyaware_studio.chairs.materials import WOODS, laminated
from bodyaware_studio.chairs.rods import Rod, cross
from bodyaware_studio.chairs.runners import Runners
from bodyaware_studio.geometry.mesh import unit

# These lengths are an adult's chair's, and follow a chair's scale.
_STEP_M = 0.025  # between the points of a runner's curve
_PAST_LEG_M = 0.035  # a runner keeps its full height this far behind the rear leg
_ROUNDED_M, _ROUNDED_SHARES = np.array([0.012, 0.005, 0.0]), np.array([1.0, 0.86, 0.55])  # of its ends
_BESIDE_LEG_M, _PARED_M = 0.003, 0.09  # a wider leg is pared over the second length, to leave the first on each side
_TAIL_SHARE, _NOSE_SHARE = 0.52, 0.66  # of a runner's height, at its ends
_MOST_ROUNDS, _BALANCED_M = 5, 0.0005
_EDGE_SHARE = 0.22  # of its height: the radius of its edges


def on_runners(standing: Assembly) -> Assembly:
    """Return the chair on runners that are placed so that, empty, it rests just as it stood on its legs."""
    legs = [part for part in standing.parts if isinstance(part.shape, Rod) and abs(part.shape.path[0, 1]) < 1e-9]
    rear, front = sorted(legs, key=lambda leg: rod_of(leg).path[0, 2])
    rocker = standing
    for _ in range(_MOST_ROUNDS):  # the runners' own weight moves the centre of mass
        rocker = _with_runners(standing, rear, front, centre_z := float(rocker.centre_of_mass[2]))
        if abs(rocker.centre_of_mass[2] - centre_z) < _BALANCED_M:
            break
    return rocker


def _with_runners(standing: Assembly, rear: Part, front: Part, centre_z: float) -> Assembly:
    blueprint = standing.blueprint
    radius, height, width = (blueprint[f"runner_{name}"] for name in ("radius", "height", "width"))
    curve = Runners(radius, centre_z, 0.0, 0.0)
    # The runner's middle passes through both legs' centre lines, halfway down their holes.
    behind, ahead = (rod_of(leg).at(_crossing(rod_of(leg), curve, 0.7 * height)) for leg in (rear, front))
    toe, at_legs = (ahead - behind)[0] / (ahead - behind)[2], (curve.tilt_under(ahead), curve.tilt_under(behind))
    ends = at_legs[0] - blueprint["runner_nose"] / radius, at_legs[1] + blueprint["runner_tail"] / radius
    half_track, rounded = float(behind[0] + toe * (centre_z - behind[2])), blueprint.scale * _ROUNDED_M[0] / radius
    if toe * radius > half_track - width:  # runners that converge so fast must end before they meet
        ends = ends[0], min(ends[1], math.asin((half_track - width) / (toe * radius)))
    runners = Runners(radius, centre_z, half_track, float(toe), float(ends[0] + rounded), float(ends[1] - rounded))

    shape = _runner(runners, at_legs, width, height, blueprint.scale)
    sized_by = ("runner_height", "runner_width")
    runner = Part("runner", shape, laminated(WOODS[blueprint.wood]), sized_by, Role.RUNNER)
    cut = {
        leg: replace(leg, shape=_shortened(rod_of(leg), runners, width, height, blueprint.scale))
        for leg in (rear, front)
    }
    joints = [
        replace(joint, part=cut.get(joint.part, joint.part), host=cut.get(joint.host, joint.host))
        for joint in standing.joints
    ]
    for leg in cut.values():
        limits = ("runner_width", "runner_height", "leg_size", "leg_taper")
        joints.append(Joint(JointKind.ROUND_TENON, leg, runner, rod_of(leg).path[0], limited_by=limits))
    return replace(
        standing,
        parts=(*(cut.get(part, part) for part in standing.parts), runner),
        joints=tuple(joints),
        clearances=tuple((cut.get(part, part), cut.get(other, other)) for part, other in standing.clearances),
        runners=runners,
    )


def _crossing(leg: Rod, runners: Runners, above: float) -> float:
    """Return the distance up a leg at which it is this far above the runner's underside."""
    distances = np.linspace(0, leg.distance_at_height(0.4 * runners.radius), 24)
    _, y, z = leg.at(distances).T
    return float(np.interp(above, runners.radius - np.hypot(runners.radius - y, z - runners.centre_z), distances))


def _runner(runners: Runners, at_legs: tuple[float, float], width: float, height: float, scale: float) -> Rod:
    """Return the left runner, from its tail to its nose. It tapers on top, so that its underside stays circular."""
    step, past = scale * _STEP_M / runners.radius, scale * _PAST_LEG_M / runners.radius
    steps = step * np.arange(math.floor(runners.rear / step - 0.3), runners.front / step + 0.3, -1)
    tips = scale * (_ROUNDED_M[0] - _ROUNDED_M) / runners.radius
    tilts = np.concatenate([runners.rear + tips[::-1], steps, runners.front - tips])
    to_nose = ((at_legs[0] - tilts) / max(at_legs[0] - runners.front, 2.5 * past)).clip(0, 1) ** 2
    to_tail = ((tilts - at_legs[1] - past) / max(runners.rear - at_legs[1] - past, past)).clip(0, 1) ** 1.5
    heights = height * (1 - (1 - _NOSE_SHARE) * to_nose - (1 - _TAIL_SHARE) * to_tail)
    rounding = np.concatenate([_ROUNDED_SHARES[::-1], np.ones(len(steps)), _ROUNDED_SHARES])
    path, normal = runners.at(tilts, heights / 2), (1.0, 0.0, -runners.toe)
    return Rod.along(path, normal, width * (1 + rounding) / 2, heights * rounding, _EDGE_SHARE * heights)


def _shortened(leg: Rod, runners: Runners, width: float, height: float, scale: float) -> Rod:
    """Return a leg that ends just inside the runner's top, and is no wider there than the runner."""
    on_top = _crossing(leg, runners, height)
    point, up = leg.at(on_top), unit(leg.at(on_top + 0.01) - leg.at(on_top))
    to_axis: Array = unit(np.array([0.0, runners.radius - point[1], runners.centre_z - point[2]]))
    slant = float(np.linalg.norm(cross(up, to_axis)))
    start = on_top - 0.002 * scale - slant * float(leg.section_at(on_top)[:2].max()) / 2
    pared = start + scale * _PARED_M
    kept = leg.distances[leg.distances > start + 0.008 * scale]
    if np.abs(kept - pared).min() > 0.008 * scale:
        kept = np.sort(np.append(kept, pared))
    distances = np.concatenate([[start], kept])
    sections = leg.section_at(distances)
    share = min((width - 2 * scale * _BESIDE_LEG_M) / sections[0, 0], 1.0)
    return Rod(leg.at(distances), leg.normal, sections * np.interp(distances, [start, pared], [share, 1])[:, None])
