"""A woven seat: tape or cord that is stretched over four rails."""

from dataclasses import dataclass

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.materials import Material


@dataclass(frozen=True, eq=False)
class Weave:
    """The flat, unloaded top of a woven seat. Its corners lie over the points where the rails' centre lines cross."""

    material: Material  # `TAPE` or `CORD`
    rear: Array  # (3,): the left rear corner; the right one is its mirror image
    front: Array  # (3,)
    rail_width: float  # from the inside of a rail to its outside
    rail_height: float

    def scaled(self, factor: float) -> "Weave":
        return Weave(
            self.material, factor * self.rear, factor * self.front, factor * self.rail_width, factor * self.rail_height
        )
