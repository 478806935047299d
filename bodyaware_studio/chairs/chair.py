"""A chair, generated or imported."""

from dataclasses import dataclass
from functools import cached_property

from bodyaware_studio.geometry.mesh import Mesh, join
from bodyaware_studio.geometry.solids import fuse


@dataclass(frozen=True, eq=False)
class Chair:
    """In metres, Y up, facing +Z, on y = 0.

    `surface` is what is sat on. For a chair of `parts` it is all of them, overlaps included; from
    outside that is the same surface as their union, which takes longer to make than a sit does.
    """

    surface: Mesh
    parts: tuple[tuple[str, Mesh], ...] = ()
    program: str = ""

    @classmethod
    def of_parts(cls, parts: tuple[tuple[str, Mesh], ...], program: str) -> "Chair":
        return cls(join(mesh for _, mesh in parts), parts, program)

    @cached_property
    def solid(self) -> Mesh:
        """What is exported: the parts fused into one."""
        return join(fuse(mesh for _, mesh in self.parts)) if self.parts else self.surface
