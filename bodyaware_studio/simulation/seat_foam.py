"""An upholstered seat's material from place to place: softer over an insert, and thinner where it is contoured."""

from typing import NamedTuple

from bodyaware_studio.arrays import Array, kernel
from bodyaware_studio.chairs.foam import BEVEL_M, Layer, Padding
from bodyaware_studio.geometry.vectors import Vector
from bodyaware_studio.simulation.materials import FOAM_MAX_STRAIN, ContactMaterial, layer_strain

_BARE, _NO_CUSHION = ContactMaterial(), Layer(0.0, 1.0)
_PELVIS_ON_INSERT = 0.35  # how much an insert counts towards the pelvis's sinkage; calibrated on the simulated hips
_THINNEST_SHARE = 0.4  # a cushion's side is pressed from the side, so it counts as no thinner than this


class SeatFoam(NamedTuple):
    """The seat's own foam, under whatever is laid on it. The default stands for a seat that has none."""

    thickness: float = 0.0  # with that of a loose cushion
    level: float = 0.0  # of the plane that it lies on, at z = 0
    rise: float = 0.0
    over_insert: ContactMaterial = ContactMaterial()
    insert_z: float = 0.0
    half_width: float = 0.0  # of the insert
    half_length: float = 0.0
    bevel: float = BEVEL_M

    @classmethod
    def of(cls, padding: Padding | None, covering: ContactMaterial = _BARE, cushion: Layer = _NO_CUSHION) -> "SeatFoam":
        if padding is None or not padding.seat:
            return cls()
        thickness, (level, rise) = sum(layer.thickness for layer in (cushion, *padding.seat)), padding.seat_base
        foam = cls(thickness, float(level), float(rise))
        if (insert := padding.insert) is None:
            return foam
        layers = (*padding.seat[:-1], padding.seat[-1]._replace(ild=insert.ild))
        softer = ContactMaterial.of([cushion]).over(covering.over(ContactMaterial.of(layers)))
        return cls(*foam[:3], softer, float(insert.z), insert.width / 2, insert.length / 2)

    def under_pelvis(self, plain: ContactMaterial) -> ContactMaterial:
        return _blended(plain, self.over_insert, _PELVIS_ON_INSERT) if self.half_width else plain


@kernel
def _blended(plain: ContactMaterial, softer: ContactMaterial, share: float) -> ContactMaterial:
    upper = plain.upper_knee_pa * (softer.upper_knee_pa / plain.upper_knee_pa) ** share
    lower = plain.lower_knee_pa * (softer.lower_knee_pa / plain.lower_knee_pa) ** share
    return ContactMaterial(plain.travel, upper, plain.friction, plain.lower_share, lower)


@kernel
def insert_share(foam: SeatFoam, x: float, z: float) -> float:
    """Return 1 over the insert and 0 away from it. The share changes evenly across the bevel."""
    if foam.half_width == 0:
        return 0.0
    across, along = x / foam.half_width, (z - foam.insert_z) / foam.half_length
    radius = (across * across + along * along) ** 0.5 + 1e-9
    # To first order, this is the distance outside the oval.
    outside = (
        (radius - 1) * radius / (((across / foam.half_width) ** 2 + (along / foam.half_length) ** 2) ** 0.5 + 1e-9)
    )
    return 1.0 if radius < 0.1 else min(max(0.5 - outside / foam.bevel, 0.0), 1.0)


@kernel
def material_at(foam: SeatFoam, plain: ContactMaterial, spot: Vector) -> ContactMaterial:
    """Return the material under a point of the unloaded seat. `plain` is that away from the insert and any hollow."""
    if foam.thickness == 0:
        return plain
    _, upper, _, _, lower = _blended(plain, foam.over_insert, insert_share(foam, spot[0], spot[2]))
    missing = foam.thickness - (spot[1] - foam.level - foam.rise * spot[2]) / (1 + foam.rise**2) ** 0.5
    lost = FOAM_MAX_STRAIN * min(max(missing, 0.0), (1 - _THINNEST_SHARE) * foam.thickness)
    # A contour is cut in the lowest layer, and any top layer is glued over it.
    lower_travel = max(plain.lower_share * plain.travel - lost, 0.0)
    return ContactMaterial(plain.travel - lost, upper, plain.friction, lower_travel / (plain.travel - lost), lower)


@kernel
def greatest_strain(foam: SeatFoam, plain: ContactMaterial, spots: Array, pressures: Array) -> float:
    """Return the most that any layer is compressed by these pressures, at (n, 3) points of the seat."""
    greatest = 0.0
    for row in range(len(spots)):
        own = _blended(plain, foam.over_insert, insert_share(foam, spots[row, 0], spots[row, 2]))
        softest = min(own.upper_knee_pa, own.lower_knee_pa) if own.lower_share > 0 else own.upper_knee_pa
        greatest = max(greatest, layer_strain(pressures[row], softest))
    return greatest
