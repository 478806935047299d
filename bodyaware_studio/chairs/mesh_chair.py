"""A chair of which only the shape is known: an imported mesh, or one from a generator that makes meshes."""

from collections.abc import Iterator, Mapping
from functools import cached_property

import numpy as np

from bodyaware_studio.chairs.carving import Carving
from bodyaware_studio.chairs.carving_blank import CarvingBlank
from bodyaware_studio.chairs.chair import Chair, NamedMeshes, Prepare
from bodyaware_studio.chairs.locks import round_for_lock
from bodyaware_studio.chairs.seat import PreparedChair
from bodyaware_studio.chairs.size_solver import CLOSE_ENOUGH, Correction, SizingRound, solve_sizes
from bodyaware_studio.chairs.stretching import stretch_mesh
from bodyaware_studio.errors import InputError
from bodyaware_studio.geometry.mesh import Mesh, join
from bodyaware_studio.geometry.solids import fuse

_STEPS = (1.0,) * 4 + (0.5,) * 6  # the share of each miss that is corrected, round by round
_SAT_ON_M, _COARSEST_M = 0.2, 0.012  # the side of the square under the sitter, and the largest face allowed in it


class MeshChair(Chair):
    """A single mesh, whose parameters are its measured dimensions. `carving` has been cut into it already."""

    def __init__(self, surface: Mesh, carving: Carving | None = None) -> None:
        self._surface, self._carving = surface, carving

    @property
    def surface(self) -> Mesh:
        return self._surface

    @property
    def carving(self) -> Carving | None:
        return self._carving

    @cached_property
    def parameters(self) -> Mapping[str, float]:
        return self.sizes(self.prepare().seat)

    def with_parameters(
        self, values: Mapping[str, float], locked: Mapping[str, float], prepare: Prepare | None = None
    ) -> Chair:
        """Stretch the mesh until it measures these values and the locked ones."""
        wanted = {name: round_for_lock(name, value) for name, value in values.items()} | dict(locked)
        best = solve_sizes(self, wanted, _stretch, _STEPS, prepare) if wanted else None
        return best.chair if best else self

    def carving_blank(self, locked: Mapping[str, float]) -> CarvingBlank | None:
        """Return the mesh itself, with any earlier carving filled in."""
        if (blank := CarvingBlank.of(self.solid)) is None:
            return None
        seat, (x, _, z) = blank.seat, blank.mesh.vertices[blank.tops > 0].T
        under_sitter = (np.abs(x) < _SAT_ON_M / 2) & (np.abs(z - seat.rear_z - 0.05 - _SAT_ON_M / 2) < _SAT_ON_M / 2)
        is_fine = under_sitter.sum() > (_SAT_ON_M / _COARSEST_M) ** 2
        if not is_fine or abs(seat.middle_x) > _COARSEST_M or not PreparedChair.of(blank.mesh).symmetric:
            raise InputError(
                f"To be carved, a mesh must be symmetric, with a seat of faces under {1000 * _COARSEST_M:g} mm."
            )
        return CarvingBlank.of(self.carving.filled(blank.mesh, blank.tops)) if self.carving else blank

    def carved(self, carving: Carving, blank: CarvingBlank, locked: Mapping[str, float]) -> Iterator[Chair]:
        yield MeshChair(MeshChair(blank.cut(carving)).with_parameters({}, locked).surface, carving)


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


def _stretch(measured: SizingRound) -> Correction:
    if measured.worst_error < CLOSE_ENOUGH:
        return Correction((measured.worst_error,), None)
    changes = {name: -error * measured.step for name, error in measured.errors.items()}
    return Correction((measured.worst_error,), MeshChair(stretch_mesh(measured.chair.surface, measured.seat, changes)))
