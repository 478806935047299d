"""The interface that every kind of chair implements."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.appearance import Appearance
from bodyaware_studio.chairs.assembly import Assembly
from bodyaware_studio.chairs.carving import Carving
from bodyaware_studio.chairs.carving_blank import CarvingBlank
from bodyaware_studio.chairs.materials import Material
from bodyaware_studio.chairs.proportions import Range
from bodyaware_studio.chairs.runners import Runners
from bodyaware_studio.chairs.seat import PreparedChair, Seat
from bodyaware_studio.chairs.strength_check import StrengthCheck
from bodyaware_studio.geometry.mesh import Mesh

Contacts = tuple[Array, Array]  # the (n, 3) points at which a sitter presses on a chair, and the forces there
NamedMeshes = tuple[tuple[str, Mesh], ...]
Prepare = Callable[["Chair"], PreparedChair]  # `Chair.prepare`, or a cache in front of it


class Construction(Protocol):
    """What a chair is made of, known well enough to weigh it."""

    @property
    def mass(self) -> float: ...

    @property
    def centre_of_mass(self) -> Array: ...

    @property
    def materials(self) -> frozenset[Material]: ...

    @property
    def seat_material(self) -> Material: ...


@dataclass(frozen=True)
class DesignLoad:
    """The load that a chair must carry: a sitter's mass and, optionally, a way to simulate that sitter's contacts."""

    sitter_kg: float
    contacts_on: Callable[["Chair"], Contacts | None] = lambda chair: None
    climber_kg: float = 0.0  # the heaviest child who may climb on it, or 0 if none does


class Chair(ABC):
    """An immutable chair, in metres, Y up, facing +Z and standing on y = 0.

    Other packages use only this interface. The defaults suit a chair of which only the shape is known.
    """

    @property
    @abstractmethod
    def surface(self) -> Mesh:
        """The mesh that is sat on. It may be open, or consist of overlapping pieces."""

    @property
    @abstractmethod
    def scale(self) -> float:
        """1 for an adult's chair, and down to 0.5 for a child's. Its details, ranges and standard loads follow this."""

    @abstractmethod
    def scaled(self, scale: float) -> "Chair":
        """Return the same design at this scale, not yet sized for strength."""

    @property
    def solid(self) -> Mesh:
        """The mesh that is exported, with any overlapping parts fused into one."""
        return self.surface

    @property
    def parts(self) -> NamedMeshes:
        """Each named part in place, if the chair is divided into parts."""
        return ()

    @property
    def program(self) -> str:
        """The chair's source as text, if it has one."""
        return ""

    @property
    def carving(self) -> Carving | None:
        """The hollow that has been carved into the seat, if any."""
        return None

    @property
    def appearance(self) -> Appearance | None:
        """The names, materials and textures of the `surface`'s faces, if it was imported with any."""
        return None

    @property
    def construction(self) -> Construction | None:
        return None

    @property
    def tree(self) -> Assembly | None:
        """The assembly of parts and joints from which workshop documents are made, if the joinery is known."""
        return None

    @property
    def is_rocker(self) -> bool:
        """Whether it has `runners`. This does not draft the chair."""
        return False

    @property
    def runners(self) -> Runners | None:
        """The curve that the chair rolls on, if it is known to be a rocker. Its meshes show it as it rests empty."""
        return self.tree.runners if self.tree else None

    @property
    def has_parts(self) -> bool:
        """Whether `parts` has any. This does not cut their joints, which is slow."""
        return bool(self.parts)

    @property
    def stored_meshes(self) -> NamedMeshes:
        """The meshes that a project must store, because the program cannot rebuild them."""
        return self.parts or (("", self.surface),)

    @property
    @abstractmethod
    def parameters(self) -> Mapping[str, float]:
        """The proportions that `with_parameters` can change, with their present values."""

    @property
    def parameter_ranges(self) -> Mapping[str, Range]:
        """The limits of those parameters that have any."""
        return {}

    @abstractmethod
    def with_parameters(
        self, values: Mapping[str, float], locked: Mapping[str, float], prepare: Prepare | None = None
    ) -> "Chair":
        """Return a copy with these values, not yet sized for strength. In a conflict, the `locked` ones prevail."""

    def with_structure_of(self, others: Sequence["Chair"]) -> "Chair":
        """Return a copy with the others' largest sections, in proportion, and their widest stance, or else itself."""
        return self

    def sized_for(self, load: DesignLoad, locked: Mapping[str, float], prepare: Prepare | None = None) -> "Chair":
        """Return a copy that carries the load and does not tip, as far as the `locked` values allow."""
        return self

    def check_strength(self, sitter_kg: float, contacts: Contacts | None = None) -> StrengthCheck | None:
        """Return the result of the structural analysis, or None if the construction is unknown."""
        return None

    def in_fabric(self, fabric: str) -> "Chair":
        """Return the same chair with its cushions in another of the `FABRICS`, or itself if it has none."""
        return self

    def with_solid_seat(self) -> "Chair":
        """Return a copy with a plank in place of a woven seat, not yet sized for strength, or else itself."""
        return self

    @abstractmethod
    def carving_blank(self, locked: Mapping[str, float]) -> CarvingBlank | None:
        """Return the uncarved seat on which carvings are tried, or None if no seat is found."""

    @abstractmethod
    def carved(self, carving: Carving, blank: CarvingBlank, locked: Mapping[str, float]) -> Iterator["Chair"]:
        """Yield the ways in which the chair can take this carving, the most faithful first."""

    def prepare(self) -> PreparedChair:
        """Build the ray-casting structure and find the seat, as the simulator needs them."""
        return PreparedChair.of(self.surface)

    def prepare_roughly(self) -> PreparedChair:
        """Prepare the chair for a live preview, where a few millimetres matter less than time."""
        return self.prepare()

    def sizes(self, seat: Seat | None) -> dict[str, float]:
        """Return all of the chair's proportions, with the main dimensions as measured on this seat."""
        return seat.dimensions if seat else {}
