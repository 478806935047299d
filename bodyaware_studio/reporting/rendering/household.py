"""Arranges a matching set of chairs round a table."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.design.assessment import Assessment
from bodyaware_studio.reporting.rendering.chairs import chair_drawables
from bodyaware_studio.reporting.rendering.setting import occupied_drawables, setting_drawables, table_drawable
from bodyaware_studio.reporting.rendering.shading import Drawable
from bodyaware_studio.simulation.scene import Slab

SET_VIEW = (1.0, 0.42, 0.62)
_TOES_M = 0.09  # past the ball of the foot
_BETWEEN_M, _ENDS_M, _NARROWEST_TABLE_M, _PULLED_OUT_M = 0.16, 0.16, 0.85, 0.3


def _place(drawable: Drawable, start: Array, place: Array, facing: int) -> Drawable:
    """Move the drawable's point `start` to `place`. A `facing` of -1 also turns it half round."""
    turn, mesh = np.array([facing, 1, facing]), drawable.mesh
    moved = replace(mesh, vertices=(mesh.vertices - start) * turn + place, normals=mesh.normals * turn)
    return replace(drawable, mesh=moved)


def _front(result: Assessment) -> Array:
    """Return the point on the floor under the table's edge before this sitter, or else under the chair's front."""
    (left, _, _), (right, _, front) = result.chair.surface.bounds
    at_table = result.sit.rest.at_table if result.sit.rest else None
    return np.array([(left + right) / 2, 0, at_table.table.rear if at_table else front])


def arrange_set(results: Sequence[Assessment], with_sitters: bool) -> dict[str, Drawable]:
    """Arrange the chairs along two sides of a table at the origin, or in a row. Empty ones are pulled out."""
    height = results[0].support.table_height
    pitch = max(np.ptp(result.chair.surface.vertices[:, 0]) for result in results) + _BETWEEN_M
    rows = [results[::2], results[1::2]] if height else [results]
    rests = [(result.sit.rest, _front(result)[2]) for result in results]
    toes = [(max(rest.joints[:, 2].max() + _TOES_M, rest.footrest.front), edge) for rest, edge in rests if rest]
    reach = max((furthest - edge for furthest, edge in toes), default=0.0)
    half_depth = max(_NARROWEST_TABLE_M / 2, reach) if height else 0.0
    drawables, pulled_out = {}, _PULLED_OUT_M if height and not with_sitters else 0.0
    for facing, row in zip((1, -1), rows, strict=False):
        for number, result in enumerate(row):
            place = np.array([(number - (len(row) - 1) / 2) * pitch, 0, -facing * half_depth])
            shift = np.array([0, 0, -facing * pulled_out])
            around = occupied_drawables(result) if with_sitters else setting_drawables(result)
            for name, drawable in (chair_drawables(result.chair) | around).items():
                if name != "table":
                    at = place if name == "footrest" else place + shift
                    drawables[f"{name} {facing} {number}"] = _place(drawable, _front(result), at, facing)
    if height:
        half = len(rows[0]) * pitch / 2 + _ENDS_M
        top = Slab(height, height - results[0].support.apron, -half, half, -half_depth, half_depth)
        drawables["table"] = table_drawable(top)
    return drawables
