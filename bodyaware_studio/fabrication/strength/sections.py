"""Section properties and stresses of a rounded rectangle, solid or hollow. They are exact for a rectangle or circle."""

from dataclasses import dataclass

import numpy as np

from bodyaware_studio.arrays import Array


@dataclass(frozen=True, eq=False)
class Sections:
    """The properties of beams' cross-sections. The width lies along a beam's local y, and the depth along its z."""

    area: Array
    inertia_y: Array  # the second moments of area
    inertia_z: Array
    torsion: Array  # the torsion constant
    torsion_modulus: Array
    width: Array
    depth: Array
    roundness: Array  # from 0 for a rectangle to 1 for a circle

    @classmethod
    def of(cls, sizes: Array, in_plate: Array | bool = False) -> "Sections":
        """Compute the properties from (..., 4) widths, depths, corner radii and walls. A wall of 0 means solid.

        A strip that is `in_plate` shares the plate's twist with the strips that cross it.
        """
        width, depth, radius, wall = np.moveaxis(sizes, -1, 0)
        roundness, bore = 4 * radius**2 / (width * depth), np.where(wall > 0, 1 - 2 * wall / width, 0)
        long, short, left = np.maximum(width, depth), np.minimum(width, depth), 1 - bore**4
        bending = width * depth / 12 * (1 - (1 - 3 * np.pi / 16) * roundness) * left
        ratio = short / long  # the two factors below are Roark's
        torsion = long * short**3 * (1 / 3 - 0.21 * ratio * (1 - ratio**4 / 12)) * (1 - 0.303 * roundness) * left
        torsion_modulus = long * short**2 / (3 + 1.8 * ratio) * (1 - 0.0575 * roundness) * left
        area = width * depth * (1 - (1 - np.pi / 4) * roundness) * (1 - bore**2)
        torsion = np.where(in_plate, width * depth**3 / 6, torsion)
        torsion_modulus = np.where(in_plate, width * depth**2 / 6, torsion_modulus)
        return cls(area, bending * depth**2, bending * width**2, torsion, torsion_modulus, width, depth, roundness)

    def stresses(self, forces: Array) -> tuple[Array, Array]:
        """Return the greatest direct stress and the greatest shear stress under (..., 6) forces and moments."""
        axial, shear_y, shear_z, twist, moment_y, moment_z = np.moveaxis(np.abs(forces), -1, 0)
        first, second = moment_y * self.depth / 2 / self.inertia_y, moment_z * self.width / 2 / self.inertia_z
        bending = self.roundness * np.hypot(first, second) + (1 - self.roundness) * (first + second)
        return axial / self.area + bending, twist / self.torsion_modulus + 1.5 * np.hypot(shear_y, shear_z) / self.area
