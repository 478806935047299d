"""What chairs are made of, and whom they are made for."""

from dataclasses import dataclass, replace

STANDARD_SITTER_KG = 110.0  # whom the standards assume; the loads grow in proportion for anyone heavier
THICKEST_WOOD_M = 0.047  # what is left of a 50 mm plank once it is planed
_WORKING_SHARE = 0.35  # of clear wood's strength: the usual allowance for furniture
_RIGIDITY_SHARE = 1 / 14  # wood's shear modulus over its stiffness along the grain
_CROSS_STIFFNESS_SHARE = 1 / 15  # its stiffness across the grain over that along it; assumed, and usual for hardwoods


@dataclass(frozen=True)
class Material:
    """Values are in kg/m³ and Pa. `rupture`, `shear` and `splitting` are strengths, of which `working_share` is
    allowed. Only solid wood has a `splitting` strength, in tension across its grain; the others are alike all round.
    """

    name: str
    density: float
    rupture: float
    stiffness: float
    shear: float
    rigidity: float
    working_share: float = _WORKING_SHARE
    splitting: float | None = None

    def off_grain(self, sine: float) -> "Material":
        """Return the material as a beam meets it that runs at an angle to the grain, by Hankinson's formula."""
        if self.splitting is None:
            return self

        def between(along: float, across: float) -> float:
            return along * across / (along * sine**2 + across * (1 - sine**2))

        stiffness = between(self.stiffness, _CROSS_STIFFNESS_SHARE * self.stiffness)
        return replace(self, rupture=between(self.rupture, self.splitting), stiffness=stiffness)


def _wood(
    name: str, density: float, rupture_mpa: float, stiffness_mpa: float, shear_mpa: float, splitting_mpa: float | None
) -> Material:
    stiffness, splitting = 1e6 * stiffness_mpa, splitting_mpa and 1e6 * splitting_mpa
    rigidity = _RIGIDITY_SHARE * stiffness
    return Material(name, density, 1e6 * rupture_mpa, stiffness, 1e6 * shear_mpa, rigidity, splitting=splitting)


# Clear wood at 12 % moisture, from the USDA Wood Handbook. Sugar maple's splitting strength is black maple's.
WOODS = {
    wood.name: wood
    for wood in (
        _wood("white-oak", 762, 105, 12_300, 13.8, 5.5),
        _wood("red-oak", 706, 99, 12_500, 12.3, 5.5),
        _wood("ash", 672, 103, 12_000, 13.2, 6.5),
        _wood("beech", 717, 103, 11_900, 13.9, 7.0),
        _wood("walnut", 616, 101, 11_600, 9.4, 4.8),
        _wood("maple", 706, 109, 12_600, 16.1, 4.6),
        _wood("cherry", 560, 85, 10_300, 11.7, 3.9),
        _wood("birch", 694, 114, 13_900, 13.0, 6.3),
        _wood("white-pine", 392, 59, 8_500, 6.2, 2.1),
    )
}
USUAL_WOOD = "white-oak"
# Which way the grain of a plank seat runs. Where wood would split either way, the seat is stacked from plywood.
SIDE_TO_SIDE, FRONT_TO_BACK, STACKED_PLYWOOD = SEAT_GRAINS = ("side-to-side", "front-to-back", "plywood")
# Cross-banded veneers, pressed over a form or flat, are taken to be as strong as birch plywood.
VENEERS = _wood("laminated veneers", 680, 40, 10_000, 9.5, None)
PLYWOOD = replace(VENEERS, name="plywood")
# Ordinary welded furniture tube, used up to two thirds of its yield stress.
STEEL = Material("steel", 7850, 220e6, 210e9, 127e6, 81e9, 0.66)
# What must be bought for the strength check to apply, in full and in brief. A solid wood's name already says that.
SPECIFICATIONS = {
    STEEL: ("steel tube of grade E220 or stronger", "E220 steel"),
    VENEERS: ("laminated panels of birch veneer", "birch plywood"),
    PLYWOOD: ("all-birch plywood", "birch plywood"),
}


def laminated(wood: Material) -> Material:
    """Strips glued over a form, all with their grain along it, so that no load crosses the grain."""
    return replace(wood, name=f"laminated {wood.name}", splitting=None)
