"""The stiffness and the stress of a rounded rectangle, solid or hollow. Exact for a rectangle and for a circle."""

from dataclasses import dataclass

import numpy as np

from bodyaware_studio.arrays import Array


@dataclass(frozen=True, eq=False)
class Sections:
    """The width lies along a beam's own y, and the depth along its z."""

    area: Array
    about_y: Array  # second moments
    about_z: Array
    torsion: Array
    twist_modulus: Array
    width: Array
    depth: Array
    roundness: Array

    @classmethod
    def of(cls, sizes: Array, in_plate: Array | bool = False) -> "Sections":
        """From (..., 4) widths, depths, corner radii and walls; a wall of 0 is solid.

        A strip that is `in_plate` shares the plate's twist with the strips that cross it.
        """
        width, depth, radius, wall = np.moveaxis(sizes, -1, 0)
        roundness, bore = 4 * radius**2 / (width * depth), np.where(wall > 0, 1 - 2 * wall / width, 0)
        long, short, left = np.maximum(width, depth), np.minimum(width, depth), 1 - bore**4
        bending = width * depth / 12 * (1 - (1 - 3 * np.pi / 16) * roundness) * left
        ratio = short / long  # the two factors below are Roark's
        torsion = long * short**3 * (1 / 3 - 0.21 * ratio * (1 - ratio**4 / 12)) * (1 - 0.303 * roundness) * left
        twist_modulus = long * short**2 / (3 + 1.8 * ratio) * (1 - 0.0575 * roundness) * left
        return cls(
            width * depth * (1 - (1 - np.pi / 4) * roundness) * (1 - bore**2),
            bending * depth**2,
            bending * width**2,
            np.where(in_plate, width * depth**3 / 6, torsion),
            np.where(in_plate, width * depth**2 / 6, twist_modulus),
            width,
            depth,
            roundness,
        )

    def stresses(self, forces: Array) -> tuple[Array, Array]:
        """The greatest direct stress and the greatest shear, under (..., 6) forces and moments."""
        pull, shear_y, shear_z, twist, moment_y, moment_z = np.moveaxis(np.abs(forces), -1, 0)
        first, second = moment_y * self.depth / 2 / self.about_y, moment_z * self.width / 2 / self.about_z
        bending = self.roundness * np.hypot(first, second) + (1 - self.roundness) * (first + second)
        return pull / self.area + bending, twist / self.twist_modulus + 1.5 * np.hypot(shear_y, shear_z) / self.area
