"""A matching set round its table."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.design.assessment import Assessment
from bodyaware_studio.reporting.rendering.chairs import whole
from bodyaware_studio.reporting.rendering.setting import setting_things, sitter_things, table_thing
from bodyaware_studio.reporting.rendering.shading import Drawable
from bodyaware_studio.simulation.scene import TABLE_THICKNESS_M, Slab

SET_VIEW = (1.0, 0.42, 0.62)
_TOES_M = 0.09  # past the ball of the foot
_BETWEEN_M, _ENDS_M, _NARROWEST_TABLE_M, _DRAWN_OUT_M = 0.16, 0.16, 0.85, 0.3


def _placed(thing: Drawable, start: Array, place: Array, way: int) -> Drawable:
    """Its `start` goes to `place`; with a `way` of -1 it is turned about."""
    turn, mesh = np.array([way, 1, way]), thing.mesh
    return replace(
        thing, mesh=replace(mesh, vertices=(mesh.vertices - start) * turn + place, normals=mesh.normals * turn)
    )


def _front(result: Assessment) -> Array:
    """On the floor: the middle of the table's edge before this sitter, or else of the chair's own front."""
    (left, _, _), (right, _, front) = result.chair.surface.bounds
    at_table = result.sit.rest.at_table if result.sit.rest else None
    return np.array([(left + right) / 2, 0, at_table.table.rear if at_table else front])


def round_the_table(results: Sequence[Assessment], with_sitters: bool) -> dict[str, Drawable]:
    """Down its two sides, centred on the origin. Empty chairs are drawn out; with no table they stand in a row."""
    height = results[0].support.table_height
    pitch = max(np.ptp(result.chair.surface.vertices[:, 0]) for result in results) + _BETWEEN_M
    rows = [results[::2], results[1::2]] if height else [results]
    rests = [(result.sit.rest, _front(result)[2]) for result in results]
    toes = [(max(rest.joints[:, 2].max() + _TOES_M, rest.footrest.front), edge) for rest, edge in rests if rest]
    reach = max((furthest - edge for furthest, edge in toes), default=0.0)
    half_depth = max(_NARROWEST_TABLE_M / 2, reach) if height else 0.0
    things = {}
    for way, row in zip((1, -1), rows, strict=False):
        for number, result in enumerate(row):
            place = np.array([(number - (len(row) - 1) / 2) * pitch, 0, -way * half_depth])
            out = np.array([0, 0, -way * _DRAWN_OUT_M * bool(height and not with_sitters)])
            own = whole(result.chair) | setting_things(result) | (sitter_things(result) if with_sitters else {})
            for name, thing in own.items():
                if name != "table":
                    at = place if name == "footrest" else place + out
                    things[f"{name} {way} {number}"] = _placed(thing, _front(result), at, way)
    if height:
        half = len(rows[0]) * pitch / 2 + _ENDS_M
        top = Slab(height, height - TABLE_THICKNESS_M, -half, half, -half_depth, half_depth)
        things["table"] = table_thing(top)
    return things
