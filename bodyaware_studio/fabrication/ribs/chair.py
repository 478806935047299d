"""A chair that is slotted together from flat pieces of plywood."""

from bodyaware_studio.chairs.chair import Contacts, NamedMeshes
from bodyaware_studio.chairs.mesh_chair import MeshChair
from bodyaware_studio.chairs.seat import PreparedChair
from bodyaware_studio.chairs.strength_check import StrengthCheck
from bodyaware_studio.fabrication.ribs.kit import Kit
from bodyaware_studio.fabrication.ribs.strength import check_kit


class RibChair(MeshChair):
    def __init__(self, kit: Kit) -> None:
        super().__init__(kit.surface, scale=kit.shape.scale)
        self.kit = kit

    @property
    def parts(self) -> NamedMeshes:
        return tuple((piece.name, piece.mesh) for piece in self.kit.pieces)

    @property
    def construction(self) -> Kit:
        return self.kit

    def check_strength(self, sitter_kg: float, contacts: Contacts | None = None) -> StrengthCheck:
        return check_kit(self.kit, sitter_kg, contacts)

    def prepare(self) -> PreparedChair:
        return PreparedChair.of(self.surface, known_symmetric=True, scale=self.scale)
