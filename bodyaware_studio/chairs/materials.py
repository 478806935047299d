"""What chairs are made of, and whom they are made for."""

from dataclasses import dataclass, replace

STANDARD_SITTER_KG = 110.0  # whom the standards assume; the loads grow in proportion for anyone heavier
THICKEST_WOOD_M = 0.047  # what is left of a 50 mm plank once it is planed
_WORKING_SHARE = 0.35  # of clear wood's strength: the usual allowance for furniture
_RIGIDITY_SHARE = 1 / 14  # wood's shear modulus over its stiffness along the grain


@dataclass(frozen=True)
class Material:
    """In kg/m³ and Pa. `rupture` and `shear` are strengths; `working_share` of them is allowed."""

    name: str
    density: float
    rupture: float
    stiffness: float
    shear: float
    rigidity: float
    working_share: float = _WORKING_SHARE


def _wood(name: str, density: float, rupture_mpa: float, stiffness_mpa: float, shear_mpa: float) -> Material:
    stiffness = 1e6 * stiffness_mpa
    return Material(name, density, 1e6 * rupture_mpa, stiffness, 1e6 * shear_mpa, _RIGIDITY_SHARE * stiffness)


# Clear wood at 12 % moisture, from the USDA Wood Handbook.
WOODS = {
    wood.name: wood
    for wood in (
        _wood("white-oak", 762, 105, 12_300, 13.8),
        _wood("red-oak", 706, 99, 12_500, 12.3),
        _wood("ash", 672, 103, 12_000, 13.2),
        _wood("beech", 717, 103, 11_900, 13.9),
        _wood("walnut", 616, 101, 11_600, 9.4),
        _wood("maple", 706, 109, 12_600, 16.1),
        _wood("cherry", 560, 85, 10_300, 11.7),
        _wood("birch", 694, 114, 13_900, 13.0),
        _wood("white-pine", 392, 59, 8_500, 6.2),
    )
}
USUAL_WOOD = "white-oak"
# Cross-banded veneers, pressed over a form or flat, are taken to be as strong as birch plywood.
VENEERS = _wood("laminated veneers", 680, 40, 10_000, 9.5)
PLYWOOD = replace(VENEERS, name="plywood")
# Ordinary welded furniture tube, used up to two thirds of its yield stress.
STEEL = Material("steel", 7850, 220e6, 210e9, 127e6, 81e9, 0.66)
# What must be bought for the strength check to apply. A solid wood's name already says that.
SPECIFICATIONS = {
    STEEL: "steel tube of grade E220 or stronger",
    VENEERS: "laminated panels as strong as all-birch plywood",
    PLYWOOD: "all-birch plywood",
}


def laminated(wood: Material) -> Material:
    """Strips glued over a form, all with their grain along it."""
    return replace(wood, name=f"laminated {wood.name}")
