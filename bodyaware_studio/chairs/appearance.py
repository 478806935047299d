"""How an imported mesh looks: its parts' names, its materials and its textures. None of it affects a sit."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from bodyaware_studio.arrays import Array


@dataclass(frozen=True, eq=False)
class Appearance:
    """Everything is stored by face or by corner, so it stays valid however the vertices are moved or welded."""

    face_groups: Array  # (m,) int: the group of each face
    corner_values: dict[str, Array]  # by attribute, such as the texture coordinates: (m, 3, k) float

    def subdivided(self, parents: Array, corners: Array) -> Self:
        """Return the appearance of faces that were cut from these `parents`.

        `corners` is (m, 3, 3): for each new face, the barycentric coordinates of its corners in its parent.
        """
        values = {name: np.asarray(corners @ each[parents]) for name, each in self.corner_values.items()}
        return replace(self, face_groups=self.face_groups[parents], corner_values=values)
