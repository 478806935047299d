"""A chair, generated or imported."""

from dataclasses import dataclass
from functools import cached_property

from bodyaware_studio.chairs.assembly import Assembly, Part, both_sides
from bodyaware_studio.chairs.carving import Carving
from bodyaware_studio.chairs.program import program_text
from bodyaware_studio.fabrication.joinery.cutting import cut_parts
from bodyaware_studio.fabrication.ribs.kit import Kit
from bodyaware_studio.geometry.mesh import Mesh, join
from bodyaware_studio.geometry.solids import fuse


@dataclass(frozen=True, eq=False)
class LooseParts:
    """What release 0.1.0 saved of a `parts` chair: overlapping solids, and a program that was only a record."""

    solids: tuple[tuple[str, Mesh], ...]
    record: str


@dataclass(frozen=True, eq=False)
class Chair:
    """In metres, Y up, facing +Z, on y = 0.

    `surface` is what is sat on. For a chair with a `tree` it is all the blanks, overlaps included; from
    outside that is the same surface as their union, which takes longer to make than a sit does.
    """

    surface: Mesh
    tree: Assembly | None = None
    loose: LooseParts | None = None
    carving: Carving | None = None
    kit: Kit | None = None  # of a chair that is slotted together from plywood

    @classmethod
    def of(cls, tree: Assembly) -> "Chair":
        carving = tree.blueprint.carving
        return cls(tree.surface, tree, carving=carving and carving.at_back_line(tree.guides.seat.z(0.0)))

    @property
    def has_parts(self) -> bool:
        return bool(self.tree or self.loose)

    @property
    def construction(self) -> Assembly | Kit | None:
        """What it is made of, if that is known well enough to weigh it and to check its strength."""
        return self.tree or self.kit

    @cached_property
    def finished(self) -> dict[Part, Mesh]:
        """One of each part, with its joints cut."""
        return cut_parts(self.tree) if self.tree else {}

    @cached_property
    def parts(self) -> tuple[tuple[str, Mesh], ...]:
        """Every part by name, in place."""
        if self.loose:
            return self.loose.solids
        if self.kit:
            return tuple((piece.name, piece.mesh) for piece in self.kit.pieces)
        return tuple((part.name, mesh) for part, one in self.finished.items() for mesh in both_sides(part, one))

    @property
    def program(self) -> str:
        return program_text(self.tree) if self.tree else self.loose.record if self.loose else ""

    @cached_property
    def solid(self) -> Mesh:
        """What is exported: the parts fused into one."""
        blanks = self.tree.blanks if self.tree else [mesh for _, mesh in self.loose.solids] if self.loose else []
        return join(fuse(blanks)) if blanks else self.surface
