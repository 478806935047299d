"""The woods, plywood and steel that chairs are made of, and the weight that chairs are designed for."""

import math
from dataclasses import dataclass, replace

STANDARD_SITTER_KG = 110.0  # the sitter whom the standards assume; the loads grow in proportion for anyone heavier
THICKEST_WOOD_M = 0.047  # what is left of a 50 mm plank once it is planed
# The diameters that are sold. The smallest serve only as branches, and the largest as columns.
STOCK_TUBES_MM = (8, 10, 12, 14, 16, 18, 20, 22, 25, 28, 30, 32, 35, 38, 40, 42, 45, 50, 55, 60, 70, 80, 90)
CHISELS_MM = (5, 6, 8, 10, 13, 16)  # the widths of mortise chisels
_WORKING_SHARE = 0.35  # of clear wood's strength: the usual allowance for furniture
_BENT_SHARE = 0.85  # of its strength that wood keeps after steam bending; assumed
_SHEAR_MODULUS_SHARE = 1 / 14  # wood's shear modulus over its elastic modulus along the grain
_CROSS_STIFFNESS_SHARE = 1 / 15  # its elastic modulus across the grain over that along it; assumed, as for hardwoods


@dataclass(frozen=True)
class Material:
    """A material's density in kg/m³, and its moduli and strengths in Pa."""

    name: str
    density: float
    rupture: float  # the bending strength
    elastic_modulus: float
    shear_strength: float
    shear_modulus: float
    working_share: float = _WORKING_SHARE  # the allowable stress over the strength
    splitting: float | None = None  # solid wood's tensile strength across the grain; None if direction does not matter
    movement: float = 0.0  # the share by which a flat-sawn board widens for each point of moisture content

    def off_grain(self, sine: float) -> "Material":
        """Return the properties at an angle to the grain that has this sine, by Hankinson's formula."""
        if self.splitting is None:
            return self

        def between(along: float, across: float) -> float:
            return along * across / (along * sine**2 + across * (1 - sine**2))

        modulus = between(self.elastic_modulus, _CROSS_STIFFNESS_SHARE * self.elastic_modulus)
        return replace(self, rupture=between(self.rupture, self.splitting), elastic_modulus=modulus)


def _wood(name: str, density: float, rupture: float, modulus: float, shear: float, splitting: float | None) -> Material:
    """Return a wood from a handbook's figures, which are in kg/m³ and MPa."""
    solid = Material(name, density, 1e6 * rupture, 1e6 * modulus, 1e6 * shear, _SHEAR_MODULUS_SHARE * (1e6 * modulus))
    return replace(solid, splitting=1e6 * splitting) if splitting else solid


# Clear wood at 12 % moisture, from the USDA Wood Handbook. Sugar maple's splitting strength is black maple's.
# The last figure is the handbook's tangential coefficient of dimensional change.
WOODS = {
    wood.name: replace(wood, movement=movement)
    for wood, movement in (
        (_wood("white-oak", 762, 105, 12_300, 13.8, 5.5), 0.00365),
        (_wood("red-oak", 706, 99, 12_500, 12.3, 5.5), 0.00369),
        (_wood("ash", 672, 103, 12_000, 13.2, 6.5), 0.00274),
        (_wood("beech", 717, 103, 11_900, 13.9, 7.0), 0.00431),
        (_wood("walnut", 616, 101, 11_600, 9.4, 4.8), 0.00274),
        (_wood("maple", 706, 109, 12_600, 16.1, 4.6), 0.00353),
        (_wood("cherry", 560, 85, 10_300, 11.7, 3.9), 0.00248),
        (_wood("birch", 694, 114, 13_900, 13.0, 6.3), 0.00338),
        (_wood("white-pine", 392, 59, 8_500, 6.2, 2.1), 0.00212),
    )
}
DEFAULT_WOOD = "white-oak"
# Which way the grain of a plank seat runs. Where wood would split either way, the seat is stacked from plywood.
SIDE_TO_SIDE, FRONT_TO_BACK, STACKED_PLYWOOD = SEAT_GRAINS = ("side-to-side", "front-to-back", "plywood")
# Cross-banded veneers, pressed over a form or flat, are taken to be as strong as birch plywood.
VENEERS = _wood("laminated veneers", 680, 40, 10_000, 9.5, None)
PLYWOOD = replace(VENEERS, name="plywood")
# Grade E220, which is ordinary welded furniture tube, used up to two thirds of its yield stress.
STEEL = Material("steel", 7850, 220e6, 210e9, 127e6, 81e9, 0.66)
# Woven seats. The densities are assumed. They carry tension alone, which `chairs/weave.py` describes.
TAPE = Material("cotton tape", 600, 0.0, 0.0, 0.0, 0.0)
CORD = Material("paper cord", 700, 0.0, 0.0, 0.0, 0.0)
WEBBING = Material("elastic webbing", 650, 0.0, 0.0, 0.0, 0.0)
# High-resilience polyurethane foam, of a usual density. `chairs/foam.py` has its grades.
FOAM = Material("foam", 42, 0.0, 0.0, 0.0, 0.0)
# What must be bought for the strength check to apply, in full and in brief. A solid wood's name already says that.
SPECIFICATIONS = {
    STEEL: ("steel tube of grade E220 or stronger", "E220 steel"),
    VENEERS: ("laminated panels of birch veneer", "birch plywood"),
    PLYWOOD: ("all-birch plywood", "birch plywood"),
}


def standard_sitter_kg(scale: float) -> float:
    """Return the standard sitter of a chair of this scale, who stresses it as the adult one does an adult's chair."""
    return STANDARD_SITTER_KG * scale**2


def nearest_chisel(width: float) -> float:
    return min(CHISELS_MM, key=lambda each: abs(each / 1000 - width)) / 1000


def tube_wall(diameter: float) -> float:
    """Return the wall of a steel tube: a tenth of its diameter, in the half millimetres in which tube is sold."""
    return min(max(round(0.1 * diameter * 2000) / 2000, 0.0015), 0.004)


def laminated(wood: Material) -> Material:
    """Return the wood as strips glued over a form. Their grain follows the curve, so no load crosses it."""
    return replace(wood, name=f"laminated {wood.name}", splitting=None)


def steam_bent(wood: Material) -> Material:
    """Return the wood as one straight-grained piece that is steamed and bent, so that its grain follows the curve."""
    return replace(wood, name=f"steam-bent {wood.name}", rupture=_BENT_SHARE * wood.rupture, splitting=None)


def cut_across(wood: Material, degrees: float) -> Material:
    """Return the wood where a cut crosses its fibres at this angle. Bending or laminating it is then no help."""
    plain = WOODS.get(wood.name.split()[-1], wood)
    return replace(wood, splitting=plain.splitting).off_grain(math.sin(math.radians(degrees)))


def layered(wood: Material) -> Material:
    """Return the wood as two planks glued face to face. Their grain runs one way, so they split as one plank does."""
    return replace(wood, name=laminated(wood).name)
