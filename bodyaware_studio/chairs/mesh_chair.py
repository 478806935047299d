"""A chair of which only the shape is known: an imported mesh, or one from a generator that makes meshes."""

from collections.abc import Iterator, Mapping
from functools import cached_property, partial

from bodyaware_studio.chairs.appearance import Appearance
from bodyaware_studio.chairs.carving import Carving
from bodyaware_studio.chairs.carving_blank import CarvingBlank
from bodyaware_studio.chairs.chair import Chair, NamedMeshes, Prepare
from bodyaware_studio.chairs.locks import round_for_lock
from bodyaware_studio.chairs.seat import PreparedChair
from bodyaware_studio.chairs.size_solver import CLOSE_ENOUGH, Correction, SizingRound, solve_sizes
from bodyaware_studio.chairs.stretching import stretch_mesh
from bodyaware_studio.geometry.mesh import Mesh, join
from bodyaware_studio.geometry.solids import fuse

_STEPS = (1.0,) * 4 + (0.5,) * 6  # the share of each miss that is corrected, round by round


class MeshChair(Chair):
    """A single mesh, whose parameters are its measured dimensions. `carving` has been cut into it already.

    If its `scale` is not given, that is inferred from its seat.
    """

    def __init__(
        self,
        surface: Mesh,
        carving: Carving | None = None,
        scale: float | None = None,
        appearance: Appearance | None = None,
    ) -> None:
        self._surface, self._carving, self._known_scale, self._appearance = surface, carving, scale, appearance

    @cached_property
    def scale(self) -> float:
        return self._known_scale or (seat.scale if (seat := self.prepare().seat) else 1.0)

    def scaled(self, scale: float) -> Chair:
        """Scale the mesh. One whose scale was not given is taken for an adult's chair, as a generator's is."""
        if (factor := scale / (self._known_scale or 1.0)) == 1:
            return self
        carving = self.carving and self.carving.scaled(factor)
        return MeshChair(self.surface.scaled(factor), carving, scale, self.appearance)

    def prepare(self) -> PreparedChair:
        return PreparedChair.of(self.surface, scale=self._known_scale)

    @property
    def surface(self) -> Mesh:
        return self._surface

    @property
    def carving(self) -> Carving | None:
        return self._carving

    @property
    def appearance(self) -> Appearance | None:
        return self._appearance

    @cached_property
    def parameters(self) -> Mapping[str, float]:
        return self.sizes(self.prepare().seat)

    def with_parameters(
        self, values: Mapping[str, float], locked: Mapping[str, float], prepare: Prepare | None = None
    ) -> Chair:
        """Stretch the mesh until it measures these values and the locked ones."""
        wanted = {name: round_for_lock(name, value) for name, value in values.items()} | dict(locked)
        best = solve_sizes(self, wanted, partial(_stretch, self._known_scale), _STEPS, prepare) if wanted else None
        return best.chair if best else self

    def carving_blank(self, locked: Mapping[str, float]) -> CarvingBlank | None:
        """Return the mesh with any earlier carving filled in, and with its seat subdivided if that is coarse."""
        blank = CarvingBlank.of(self.solid, self._known_scale, self.carving.rear_z if self.carving else None)
        if blank and self.carving:
            blank = CarvingBlank.of(blank.filled(self.carving), blank.seat.scale)
        return blank and blank.subdivided(self.appearance)

    def carved(self, carving: Carving, blank: CarvingBlank, locked: Mapping[str, float]) -> Iterator[Chair]:
        for shallower in carving.ever_shallower():
            surface = self._within_locks(MeshChair(blank.cut(shallower), scale=self._known_scale), locked).surface
            yield MeshChair(surface, shallower, self._known_scale, blank.appearance)

    def _within_locks(self, cut: Chair, locked: Mapping[str, float]) -> Chair:
        """Return a carved copy of this chair with its locked dimensions restored, because a hollow changes them."""
        return cut.with_parameters({}, locked)


class SegmentedChair(MeshChair):
    """A chair of named, closed solids whose joints are unknown. Its program only records where they came from."""

    def __init__(self, parts: NamedMeshes, program: str = "") -> None:
        super().__init__(join(mesh for _, mesh in parts))
        self._parts, self._program = parts, program

    @property
    def parts(self) -> NamedMeshes:
        return self._parts

    @property
    def program(self) -> str:
        return self._program

    @cached_property
    def solid(self) -> Mesh:
        return join(fuse([mesh for _, mesh in self.parts]))


def _stretch(scale: float | None, measured: SizingRound) -> Correction:
    if measured.worst_error < CLOSE_ENOUGH:
        return Correction((measured.worst_error,), None)
    changes = {name: -error * measured.step for name, error in measured.errors.items()}
    stretched = stretch_mesh(measured.chair.surface, measured.seat, changes)
    return Correction((measured.worst_error,), MeshChair(stretched, None, scale, measured.chair.appearance))
