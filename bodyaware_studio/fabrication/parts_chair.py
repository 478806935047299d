"""A chair that is drafted from a blueprint as an assembly of joined parts."""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from bodyaware_studio.chairs.assembly import Assembly, both_sides
from bodyaware_studio.chairs.blueprint import Blueprint
from bodyaware_studio.chairs.carving import COLUMNS, ROWS, Carving
from bodyaware_studio.chairs.carving_blank import CarvingBlank
from bodyaware_studio.chairs.chair import Chair, Contacts, DesignLoad, NamedMeshes, Prepare
from bodyaware_studio.chairs.drafting.chair import draft
from bodyaware_studio.chairs.locks import STRUCTURAL
from bodyaware_studio.chairs.materials import STACKED_PLYWOOD, THICKEST_WOOD_M
from bodyaware_studio.chairs.membrane import Membrane
from bodyaware_studio.chairs.program import program_text
from bodyaware_studio.chairs.proportions import PROPORTIONS, Range
from bodyaware_studio.chairs.seat import Armrest, Backrest, PreparedChair, Seat
from bodyaware_studio.chairs.size_solver import CLOSE_ENOUGH, Correction, SizingRound, solve_sizes
from bodyaware_studio.chairs.strength_check import StrengthCheck
from bodyaware_studio.chairs.upholstery import padding_of
from bodyaware_studio.fabrication.joinery.cutting import cut_parts
from bodyaware_studio.fabrication.stance import wider_stance
from bodyaware_studio.fabrication.strength.check import check_strength
from bodyaware_studio.fabrication.strength.sizing import size_to_hold
from bodyaware_studio.fabrication.tipping import check_tipping
from bodyaware_studio.geometry.mesh import Mesh, join
from bodyaware_studio.geometry.solids import fuse
from bodyaware_studio.geometry.triangle_tree import TriangleTree

# A back is measured along rows of rays, so its dimensions move in small jumps. Uneven steps find a way between them.
_STEPS = (1.0, 1.0, 1.0, 0.5, 1.4, 0.3, 0.8, 1.8, 0.6, 0.2, 1.2, 0.4, 0.7, 1.0)
# If a locked value falls inside such a jump, these rounds move the back's edges slightly against the rows.
_NUDGING_ROUNDS, _BACK_EDGES = (6, 10), ("back_height", "back_opening")
# Meeting one lock can upset another, so later rounds accept a larger share of the tolerance.
_STRICT_ROUNDS, _GOOD_ENOUGH = 3, 0.9
_STANCE, _SIMILAR_SCALE = ("leg_splay", "leg_rake"), 0.9


class PartsChair(Chair):
    """A chair of joined parts. Its assembly is drafted on first use, so a copy with other parameters is cheap."""

    def __init__(self, blueprint: Blueprint) -> None:
        self.blueprint = blueprint

    @classmethod
    def of(cls, assembly: Assembly) -> "PartsChair":
        chair = cls(assembly.blueprint)
        chair.tree = assembly
        return chair

    @cached_property
    def tree(self) -> Assembly:
        return draft(self.blueprint)

    @property
    def scale(self) -> float:
        return self.blueprint.scale

    def scaled(self, scale: float) -> "PartsChair":
        return self if scale == self.scale else PartsChair(self.blueprint.scaled(scale))

    @property
    def construction(self) -> Assembly:
        return self.tree

    @property
    def surface(self) -> Mesh:
        """All the parts' blanks. From outside they look like their union, which takes longer to make than a sit."""
        return self.tree.surface

    @cached_property
    def solid(self) -> Mesh:
        return join(fuse(self.tree.blanks))

    @cached_property
    def parts(self) -> NamedMeshes:
        return tuple((part.name, mesh) for part, one in cut_parts(self.tree).items() for mesh in both_sides(part, one))

    @cached_property
    def program(self) -> str:
        return program_text(self.tree)

    @cached_property
    def carving(self) -> Carving | None:
        return self.blueprint.carving and self.blueprint.carving.at_back_line(self._back_line_z)

    @property
    def has_parts(self) -> bool:
        return True

    @property
    def is_rocker(self) -> bool:
        return self.blueprint.style.rocking

    @property
    def stored_meshes(self) -> NamedMeshes:
        return ()

    @property
    def parameters(self) -> Mapping[str, float]:
        return self.blueprint.values

    @property
    def parameter_ranges(self) -> Mapping[str, Range]:
        return self.blueprint.ranges

    @property
    def _back_line_z(self) -> float:
        return self.tree.guides.seat.z(0.0)

    def sizes(self, seat: Seat | None) -> dict[str, float]:
        return {**self.parameters, **super().sizes(seat)}

    def with_parameters(
        self, values: Mapping[str, float], locked: Mapping[str, float], prepare: Prepare | None = None
    ) -> "PartsChair":
        return PartsChair(self.blueprint.with_values(values, locked))

    def with_structure_of(self, others: Sequence[Chair]) -> Chair:
        """Return a copy with the largest structural sizes among chairs of its style, and plywood if any has it."""
        blueprint = self.blueprint
        blueprints = [each.blueprint for each in others if isinstance(each, PartsChair)]
        blueprints = [each for each in blueprints if each.style == blueprint.style]
        if not blueprints:
            return self
        structures = [_structure_in_proportion(blueprint, each) for each in blueprints]
        largest = {name: max(each[name] for each in structures) for name in structures[0]}
        grain, grains = blueprint.seat_grain, {each.seat_grain for each in blueprints}
        if len(grains) == 1:
            grain = grains.pop()
        elif STACKED_PLYWOOD in grains:
            grain = STACKED_PLYWOOD
        matched = replace(blueprint, values={**blueprint.values, **largest}, seat_grain=grain)
        return self if matched == blueprint else PartsChair(matched)

    def sized_for(self, load: DesignLoad, locked: Mapping[str, float], prepare: Prepare | None = None) -> Chair:
        """Grow the sections and spread the legs, while correcting the locked dimensions to measure as asked."""

        def drafted(blueprint: Blueprint) -> Chair:
            return PartsChair.of(size_to_hold(draft(blueprint), load.sitter_kg, locked))

        def correct(measured: SizingRound) -> Correction:
            assembly = measured.chair.tree
            assert assembly is not None
            blueprint = assembly.blueprint
            trimmed = _trim(blueprint, measured, locked)
            contacts = None if trimmed else load.contacts_on(measured.chair)
            tipping = check_tipping(measured.chair, measured.prepared, load.sitter_kg, contacts, load.climber_kg)
            stance = wider_stance(tipping, blueprint, measured.seat, locked)
            stronger = size_to_hold(assembly, load.sitter_kg, locked, contacts).blueprint if contacts else blueprint
            rank = (bool(stance) or stronger != blueprint, max(CLOSE_ENOUGH, measured.worst_error), -measured.number)
            corrected = stronger.with_values(stance | trimmed, locked)
            return Correction(rank, None if corrected == blueprint else drafted(corrected))

        first = drafted(self.blueprint.with_values(locked, locked))
        wanted = {name: value for name, value in locked.items() if name in self.parameters}
        best = solve_sizes(first, wanted, correct, _STEPS, prepare)
        return best.chair if best else first

    def check_strength(self, sitter_kg: float, contacts: Contacts | None = None) -> StrengthCheck:
        return check_strength(self.tree, sitter_kg, contacts)

    def in_fabric(self, fabric: str) -> Chair:
        return PartsChair(replace(self.blueprint, fabric=fabric)) if self.blueprint.style.padded else self

    def with_solid_seat(self) -> Chair:
        own = self.blueprint
        if not own.style.woven:
            return self
        solid = Blueprint.of(own.style._replace(seat="solid"), own.values, own.wood, scale=own.scale)
        return PartsChair(replace(solid, fabric=own.fabric))

    def carving_blank(self, locked: Mapping[str, float]) -> CarvingBlank | None:
        """Return the seat at its greatest thickness, so that the search is not limited by the present one."""
        if self.blueprint.style.woven:
            return None
        section, thickest = self._thickest_seat(locked)
        flat = replace(self.blueprint, carving=Carving.of(np.zeros((ROWS, COLUMNS)), 0.0, self.scale))
        thick = PartsChair(flat.with_values({section: thickest}, locked))
        return CarvingBlank.of(thick.surface, self.scale, thick._back_line_z)

    def carved(self, carving: Carving, blank: CarvingBlank, locked: Mapping[str, float]) -> Iterator[Chair]:
        """Yield ever shallower carvings, each in a seat that is just thick enough for it."""
        section, thickest = self._thickest_seat(locked)
        for shallower in carving.ever_shallower():
            needed = math.ceil(1000 * (thickest - min(blank.spare_thickness(shallower), thickest))) / 1000
            thickness = min(max(needed, self.blueprint[section]), thickest)
            yield PartsChair(replace(self.blueprint, carving=shallower).with_values({section: thickness}, locked))

    def _thickest_seat(self, locked: Collection[str]) -> tuple[str, float]:
        """Return the name of the seat's thickness, and the greatest value that it may take without a second layer."""
        if self.blueprint.style.cushioned_seat:  # the foam is contoured, and keeps the thickness that was designed
            return "seat_foam", self.blueprint["seat_foam"]
        section = "seat_thickness" if self.blueprint.style.plank else "shell_thickness"
        present, thickest = self.blueprint[section], min(self.parameter_ranges[section][1], THICKEST_WOOD_M)
        return section, present if section in locked else max(present, thickest)

    @property
    def _membrane(self) -> Membrane | None:
        return self.tree.weave.membrane if self.tree.weave else None

    def prepare(self) -> PreparedChair:
        prepared = PreparedChair.of(self.surface, known_symmetric=True, scale=self.scale)
        return replace(prepared, padding=padding_of(self.tree), membrane=self._membrane)

    def prepare_roughly(self) -> PreparedChair:
        """Take the seat from the blueprint, which is true to a few millimetres, instead of measuring it with rays."""
        blueprint, seat, back, arm = self.blueprint, self.tree.guides.seat, self.tree.guides.back, self.tree.guides.arm
        slope, rear = math.radians(blueprint["seat_slope"]), self._back_line_z
        backrest = Backrest(math.radians(blueprint["back_angle"] - 90), rear, blueprint["back_height"])
        armrest = Armrest(arm.inner, arm.inner + arm.width, arm.y(0.22 * self.scale), seat.z(arm.reach))
        arms = (armrest, armrest) if blueprint.style.armed else (None, None)
        front_y = back.foot_y + math.tan(slope) * (seat.depth - max(seat.rear_edge, 0))
        sizes = (seat.z(seat.depth), rear, front_y, slope, blueprint["seat_height"], blueprint["seat_width"])
        stated = Seat(0.0, *sizes, backrest if blueprint.style.backed else None, arms, self.scale)
        bvh = TriangleTree.of(self.surface)
        return PreparedChair(self.surface, bvh, stated, True, padding_of(self.tree), self._membrane)


def _structure_in_proportion(own: Blueprint, other: Blueprint) -> dict[str, float]:
    """Return the other blueprint's structural sizes at this one's scale."""
    theirs, ours = other.scaled(own.scale), own.scaled(other.scale)

    def size(name: str) -> float:
        if name in _STANCE:  # a child's chair spreads its legs for a climber, which a much larger one need not copy
            return other[name] if name in other.values and other.scale > _SIMILAR_SCALE * own.scale else own[name]
        # Sections that already correspond are kept, or rounding to stock and back would thicken them.
        return own[name] if ours[name] == other[name] else theirs[name]

    return {name: size(name) for name in own.values.keys() & STRUCTURAL}


def _trim(blueprint: Blueprint, measured: SizingRound, locked: Collection[str]) -> dict[str, float]:
    """Return new blueprint values for the locked dimensions that the chair misses."""
    allowed = CLOSE_ENOUGH if measured.number < _STRICT_ROUNDS else _GOOD_ENOUGH
    trimmed = {
        name: PROPORTIONS[name].unit.rounded(blueprint[name] - measured.errors[name] * measured.step, 1)
        for name, error in measured.relative_errors.items()
        if error > allowed
    }
    if trimmed and measured.number in _NUDGING_ROUNDS:
        free = (name for name in _BACK_EDGES if name in blueprint.values and name not in locked)
        trimmed |= {name: PROPORTIONS[name].unit.rounded(1.025 * blueprint[name]) for name in free}
    return trimmed
