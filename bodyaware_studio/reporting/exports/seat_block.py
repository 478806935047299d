"""Writes the seat alone, lying face up with its corner at the origin, as a router's software expects a relief."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from bodyaware_studio.chairs.upholstery import Cushion, cushions_of
from bodyaware_studio.design.assessment import Assessment
from bodyaware_studio.fabrication.ribs.shape import CELL_M
from bodyaware_studio.fabrication.ribs.tracing import trace_seat
from bodyaware_studio.fabrication.upholstering.covers import panel_of
from bodyaware_studio.fabrication.workshop.items import items_of
from bodyaware_studio.geometry.mesh import Mesh
from bodyaware_studio.geometry.rounded_box import grid_boundary, triangulate_grid
from bodyaware_studio.io.meshes.formats import Y_UP_TO_Z_UP
from bodyaware_studio.reporting.exports.models import write_with_note
from bodyaware_studio.reporting.exports.subject import Subject

_UNDER_HOLLOW_M, _SQUARE_EDGE_M = 0.015, 0.001


def _block(result: Assessment) -> Mesh:
    """Copy the seat's top onto a block, for a seat that is not a separate part. Z is up."""
    assert result.seat is not None
    half = trace_seat(result.prepared.bvh, result.seat, blur=0.002).heights[::-1]
    heights = np.concatenate([half[:, :0:-1], half], axis=1).T
    top = np.stack([*(CELL_M * np.indices(heights.shape)), heights - heights.min() + _UNDER_HOLLOW_M], axis=-1)
    grid, top = np.arange(heights.size).reshape(heights.shape), top.reshape(-1, 3)
    rim = grid_boundary(grid)
    loops = np.array([rim, len(top) + np.arange(len(rim))])
    below = np.column_stack([np.roll(loops[1], -1), loops[1], np.full(len(rim), len(top) + len(rim))])
    faces = np.concatenate([triangulate_grid(grid), triangulate_grid(np.column_stack([loops, loops[:, 0]])), below])
    return Mesh(np.concatenate([top, np.vstack([top[rim], top.mean(axis=0)]) * [1, 1, 0]]), faces)


def _contoured_foam(cushion: Cushion) -> Mesh:
    """Return the seat's lowest layer of foam, with its hollow and with square edges. Z is up."""
    panel, thickness = panel_of(cushion.part), cushion.layers[-1].thickness
    layer = replace(panel, thickness=thickness, forward=thickness - panel.thickness, edge=_SQUARE_EDGE_M)
    vertices = layer.mesh.vertices @ layer.axes.T
    return Mesh(vertices - vertices.min(axis=0), layer.mesh.faces)


def _flat_seat(result: Assessment) -> Mesh:
    if (assembly := result.chair.tree) is None or assembly.blueprint.style.one_piece:
        return _block(result)
    if assembly.blueprint.style.cushioned_seat and assembly.blueprint.carving:
        return _contoured_foam(cushions_of(assembly)[0])
    return items_of(result.chair)[0].mesh


def write(path: Path, subject: Subject) -> None:
    result, flat = subject.result, _flat_seat(subject.result)
    write_with_note(path, Mesh(flat.vertices @ Y_UP_TO_Z_UP.T, flat.faces), result)
