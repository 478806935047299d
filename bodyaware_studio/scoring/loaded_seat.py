"""The height at which a person really sits, once they have sunk into a cushion, or a padded or woven seat."""

from bodyaware_studio.body.builder import Body
from bodyaware_studio.constants import GRAVITY
from bodyaware_studio.simulation.materials import ContactMaterial, Surface
from bodyaware_studio.simulation.scene import Scene

# Calibrated on how much lower the simulated hips lie than on a hard seat. In the usual foam, under the usual load
# (weight over the square of the hips' breadth), the travel that is left is this share of the travel that is used.
_USUAL_FOAM, _USUAL_LOAD_PA, _USUAL_RESERVE = Surface(50, 35).material, 4700.0, 0.61
_FIRMNESS_POWER, _THICKNESS_POWER = 1.5, 0.69  # a thick foam spreads the load, and so is strained less
_AT_FRONT = 0.5  # of the pelvis's sinkage; assumed


def seat_load(body: Body) -> float:
    """Return how hard this body presses on a soft seat, where the usual adult gives 1."""
    return body.mass * GRAVITY / body.measured("seated_hip_breadth") ** 2 / _USUAL_LOAD_PA


def sinkage(body: Body, foam: ContactMaterial) -> float:
    """Return how far the pelvis sinks into a seat of this material, beyond where it would lie on a hard one."""
    firmness, thickness = foam.half_travel_pa / _USUAL_FOAM.half_travel_pa, foam.travel / _USUAL_FOAM.travel
    reserve = _USUAL_RESERVE * firmness**_FIRMNESS_POWER * thickness**_THICKNESS_POWER / seat_load(body)
    return float(foam.travel / (1 + reserve))


def sinkage_at_front(body: Body, foam: ContactMaterial) -> float:
    """Return how far the thighs sink into the seat's front, which is what decides where the feet need support.

    Only foam counts, since the front of a woven seat is a hard rail.
    """
    return _AT_FRONT * sinkage(body, foam)


def loaded_seat_height(body: Body, scene: Scene) -> float:
    """Return the height of the hard seat that would hold this body as high as the scene's does."""
    return scene.seat.height - sinkage(body, scene.pelvis_material) - scene.sink_in_weave(body.mass * GRAVITY)
