"""A rocker's own load cases, and the floor's reaction on its runners in every case.

A rocker cannot stand on four feet. Under any load it rolls until the resultant passes through the runners' contact,
so each runner is a beam that is held at one point.
"""

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.assembly import MIRROR, Role
from bodyaware_studio.chairs.materials import standard_sitter_kg
from bodyaware_studio.chairs.rods import FORWARD, cross
from bodyaware_studio.chairs.runners import Runners, backward_moment
from bodyaware_studio.constants import GRAVITY
from bodyaware_studio.fabrication.strength import load_cases
from bodyaware_studio.fabrication.strength.beams import BoundaryCondition
from bodyaware_studio.fabrication.strength.load_cases import DOWN, LoadableFrame, LoadCase, LoadSites

# These are shares of the sitter's weight, and assumed. The hands' is the most that `scoring/rising.py` allows.
ON_HANDS, ON_FRONT_EDGE = 0.25, 0.5  # of someone who is getting out; the rest is on their feet
_ON_BACK = 0.42  # of someone who has rocked right back
INSIDE_ENDS_M = 0.06  # from the seat's front edge, and from the arms' ends
_UNLOADED_N = 1.0


def _resultant(model: LoadableFrame, loads: Array) -> tuple[Array, Array]:
    """Return the force of the (nodes, 6) loads, and their moment about the origin."""
    return loads[:, :3].sum(axis=0), (cross(model.frame.nodes, loads[:, :3]) + loads[:, 3:]).sum(axis=0)


def rocking_cases(sites: LoadSites, model: LoadableFrame, runners: Runners) -> list[LoadCase]:
    """Return the standard sitter at each end of the swing, where their weight passes through the runners' ends."""
    scale, depth = sites.scale, sites.seat_depth

    def at_end(name: str, loads: Array, ahead: float, tilt: float) -> LoadCase:
        """The seat's friction supplies whatever turns the resultant to that end. Its size stays the same."""
        friction, end = sites.seat_load(model, sites.on_seat(ahead), FORWARD), runners.at(tilt)
        resultants = [_resultant(model, each) for each in (loads, friction)]
        own, per_newton = (backward_moment(-end[None], force[None]) - moment[0] for force, moment in resultants)
        turned = loads - own / per_newton * friction
        share = np.linalg.norm(resultants[0][0]) / np.linalg.norm(turned[:, :3].sum(axis=0))
        return LoadCase(name, share * GRAVITY * standard_sitter_kg(scale) * turned, [])

    sit_bones = scale * load_cases.SEAT_POINT_M if sites.back else depth / 2
    sat = leaning = sites.seat_load(model, sites.on_seat(sit_bones), DOWN)
    if back := sites.back:
        on_back = load_cases.back_load(back, model, min(scale * load_cases.BACK_POINT_M, back.top - 0.1 * scale))
        leaning = (1 - _ON_BACK**2) ** 0.5 * sat + _ON_BACK * on_back
        leaning /= np.linalg.norm(leaning[:, :3].sum(axis=0))
    edge = depth - scale * INSIDE_ENDS_M
    getting_out = (ON_FRONT_EDGE + ON_HANDS) * sites.seat_load(model, sites.on_seat(edge), DOWN)
    if sites.on_arms:
        on_hands = load_cases.shared_load(model, (Role.ARM,), sites.on_arms[-1], DOWN)
        getting_out = ON_FRONT_EDGE / (ON_FRONT_EDGE + ON_HANDS) * getting_out + ON_HANDS * on_hands
    return [
        at_end("rocked back to the runners' tails", leaning, sit_bones, runners.rear),
        at_end("rocked forward to the runners' noses", sat, sit_bones, runners.front),
        at_end("getting out", getting_out, edge, runners.front),
    ]


def on_rolling_contact(case: LoadCase, model: LoadableFrame, runners: Runners) -> LoadCase:
    """Return the case with the floor's reactions among its loads. What they leave is held by the nearest nodes."""
    frame, loads = model.frame, case.loads
    force, moment = _resultant(model, loads)
    tilt = 0.0
    if np.linalg.norm(force) > _UNLOADED_N:
        nearest_origin = cross(force, moment * [1, 0, 0]) / (force[1:] @ force[1:])
        tilt = runners.tilt_carrying(nearest_origin[None], force[None])
    left = runners.at(tilt)
    contacts = np.array([left, left * MIRROR])
    _, yaw, sideways = moment - cross(left * [0, 1, 1], force)
    couple = np.array([0.0, -sideways, yaw]) / (2 * left[0])
    feet = frame.feet[np.linalg.norm(frame.nodes[frame.feet] - contacts[:, None], axis=2).argmin(axis=1)]
    loads = loads + load_cases.at_nodes(frame, feet, contacts, -force / 2 + np.array([couple, -couple]))
    return LoadCase(case.name, loads, [BoundaryCondition(int(foot), 1, 1) for foot in feet])
