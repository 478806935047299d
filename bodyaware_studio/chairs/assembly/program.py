"""A whole chair program: as text, as solids, and as differentiable surface points."""

from dataclasses import dataclass
from itertools import groupby

import numpy as np
import torch
from torch import Tensor

from bodyaware_studio.chairs.assembly.language import Part, Sheet
from bodyaware_studio.geometry.mesh import Mesh
from bodyaware_studio.geometry.solids import above_floor, to_mesh, to_solid


@dataclass(frozen=True, eq=False)
class Program:
    """Parts that share a name and follow each other are one part, repeated."""

    sheets: list[Sheet]
    parts: list[Part]

    def _parts_of_first(self) -> list[Part]:
        return [part for part in self.parts if part.present[0]]

    def text(self) -> str:
        """The first chair's program, in millimetres."""
        lines = ["# Millimetres; x to the sitter's left, y up, z forward."]
        parts = self._parts_of_first()
        bodies = [part.text() for part in parts]
        lines += [sheet.text() for sheet in self.sheets if any(f"({sheet.name}," in body for body in bodies)]
        for name, group in groupby(zip(parts, bodies, strict=True), key=lambda pair: pair[0].name):
            (first, body), *repeats = group
            lines.append(f"{name} = {body}")
            if repeats:
                lines.append(
                    f"repeat({name}, {len(repeats) + 1} in all, evenly up to {repeats[-1][1].split(', thickness')[0]}))"
                )
            if first.mirrored:
                lines.append(f"reflect({name})")
        return "\n".join(lines) + "\n"

    def solids(self) -> list[tuple[str, Mesh]]:
        """The first chair's parts, reflections included."""
        solids = []
        for part in self._parts_of_first():
            points, faces = part.solid()
            vertices = points[0].detach().cpu().double().numpy()
            mesh = Mesh(vertices, np.ascontiguousarray(faces))
            if vertices[:, 1].min() < 0:
                mesh = to_mesh(above_floor(to_solid(mesh)))
            solids.append((part.name, mesh))
            if part.mirrored:
                solids.append((part.name, Mesh(mesh.vertices * [-1, 1, 1], mesh.faces[:, ::-1].copy())))
        return solids

    def probes(self) -> tuple[Tensor, Tensor]:
        """(batch, n, 3) points on the left half, mostly where a sitter could touch, and which are present."""
        probes = [part.probes() for part in self.parts]
        present = [
            part.present[:, None].expand(-1, points.shape[1]) for part, points in zip(self.parts, probes, strict=True)
        ]
        return torch.cat(probes, dim=1), torch.cat(present, dim=1)
