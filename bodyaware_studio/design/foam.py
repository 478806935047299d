"""Designs a padded chair's foam for its sitters, and sets its frame for the height at which they then sit."""

from collections.abc import Sequence

from bodyaware_studio.body.builder import Body
from bodyaware_studio.chairs.chair import Chair
from bodyaware_studio.chairs.proportions import PROPORTIONS, UPHOLSTERY
from bodyaware_studio.chairs.upholstery import layers_of
from bodyaware_studio.design.specification import Design
from bodyaware_studio.scoring.loaded_seat import sinkage
from bodyaware_studio.scoring.support import Support
from bodyaware_studio.simulation.materials import ContactMaterial
from bodyaware_studio.simulation.sitter import Sitter


def _set_for_sinking(chair: Chair, bodies: Sequence[Body], design: Design) -> Chair:
    if "seat_foam" not in chair.parameters:
        return chair
    assert chair.tree
    sunk = design.strength * sinkage(bodies[0], ContactMaterial.of(layers_of(chair.tree.blueprint, "seat")))
    locked = design.locks.values
    return chair.with_parameters({"seat_height": round(chair.parameters["seat_height"] + sunk, 3)} | locked, locked)


def with_foam_like(chair: Chair, like: Sequence[Chair], bodies: Sequence[Body], design: Design) -> Chair:
    foam = {
        name: value
        for each in like
        for name, value in each.parameters.items()
        if name in PROPORTIONS and PROPORTIONS[name].group == UPHOLSTERY
    }
    return _set_for_sinking(chair.with_parameters(foam, design.locks.values) if foam else chair, bodies, design)


def with_designed_foam(chair: Chair, sitters: Sequence[Sitter], support: Support, design: Design) -> Chair:
    return _set_for_sinking(chair, [each.body for each in sitters], design)
