"""Compares a woven seat's sag with the closed form for a membrane, and its pressures with a solid seat's."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.body.measurements import Person
from bodyaware_studio.body.skeleton import BodyJoint
from bodyaware_studio.chairs.blueprint import Blueprint
from bodyaware_studio.chairs.boards import plain_chair
from bodyaware_studio.chairs.materials import TAPE
from bodyaware_studio.chairs.membrane import Span, values_at
from bodyaware_studio.chairs.weave import Weave
from bodyaware_studio.design.assessment import assess
from bodyaware_studio.design.studio import Studio
from bodyaware_studio.evaluation.samples import discomfort_or_nan, held_out_pairs, peak_or_nan
from bodyaware_studio.evaluation.tables import format_change, format_count, print_columns, stack_rows
from bodyaware_studio.fabrication.parts_chair import PartsChair
from bodyaware_studio.generators.registry import DEFAULT_GENERATOR
from bodyaware_studio.scoring.support import Support
from bodyaware_studio.simulation.sit import SEAT
from bodyaware_studio.training.parts_corpus import FAMILIES, sample_corpus
from bodyaware_studio.training.workers import with_progress

_PEOPLE, _MODES = 100, 40
_TRADITIONS = {"Shaker": "Shaker, tape", "Danish": "Danish, cord"}


def closed_form_sag(span: Span, tension: float, loaded: Array, forces: Array, points: Array) -> Array:
    """Return a rectangular membrane's sag at (n, 3) points under forces at `loaded`, by Navier's double sine series."""
    width, orders = 2 * span.rear_half, np.pi * np.arange(1, _MODES + 1)

    def waves(at: Array) -> tuple[Array, Array]:
        across, along = at[:, 0] / width + 0.5, (at[:, 2] - span.rear_z) / span.depth
        return np.sin(np.outer(across.clip(0, 1), orders)), np.sin(np.outer(along.clip(0, 1), orders))

    stiffnesses = tension * span.area / 4 * ((orders[:, None] / width) ** 2 + (orders / span.depth) ** 2)
    amplitudes = np.einsum("k,km,kn->mn", forces, *waves(loaded)) / stiffnesses
    across, along = waves(points)
    return np.asarray(((across @ amplitudes) * along).sum(axis=1))


def closed_form_error(studio: Studio, person: Person, support: Support | None = None) -> float:
    """Seat someone on a rectangular weave. Return the worst error in its sag, as a share of the deepest sag."""
    chair = plain_chair(0.44, 0.42, back_angle=100)
    weave = Weave(TAPE, np.array([0.225, 0.44, -0.405]), np.array([0.225, 0.44, -0.015]), 0.03, 0.03)
    prepared, span = replace(chair.prepare(), membrane=weave.membrane), weave.membrane.span
    rest = assess(studio.sitter(person), chair, prepared, support or Support()).sit.rest
    if rest is None:
        return np.nan
    loads, points = rest.loads, span.points(np.linspace(-1, 1, 30)[:, None], np.linspace(0, 1, 30)).reshape(-1, 3)
    forces = loads.pressures * loads.areas * loads.normals[:, 1] * (loads.supports == SEAT)
    exact = closed_form_sag(span, rest.sag.tension, loads.positions, forces, points)
    return float(np.abs(values_at(rest.sag.elements, rest.sag.depths, points) - exact).max() / exact.max())


def woven_blueprints(tradition: str, count: int) -> list[Blueprint]:
    """Return unpicked designs of the family that has this name, all with woven seats."""
    family = next(each for each in FAMILIES if each.name == tradition)
    return sample_corpus(count, 0, (replace(family, seat=("woven",)),))[0]


def compare_seats(studio: Studio, person: Person, blueprint: Blueprint) -> dict[str, float]:
    """Seat someone in a woven chair, in the same design with a solid seat, and on the weave made rigid."""
    sitter, chair = studio.sitter(person), PartsChair(blueprint)
    twin, prepared = PartsChair(Blueprint.of(blueprint.style._replace(seat="solid"), blueprint.values)), chair.prepare()
    sits = {
        "woven": assess(sitter, chair, prepared, Support()),
        "solid": assess(sitter, twin, twin.prepare(), Support()),
        "rigid": assess(sitter, chair, replace(prepared, membrane=None), Support()),
    }
    row = {f"{name} peak": peak_or_nan(each) for name, each in sits.items()}
    row |= {f"{name} discomfort": discomfort_or_nan(each) for name, each in sits.items()}
    woven, rigid, sag, drop = sits["woven"].sit.rest, sits["rigid"].sit.rest, np.nan, np.nan
    if woven and rigid:
        sag, drop = woven.sag.depths.max(), (rigid.joints - woven.joints)[BodyJoint.LEFT_HIP, 1]
    assert prepared.seat and (loaded := sits["woven"].loaded_seat_height)
    return row | {"sag": sag, "drop": drop, "estimate": prepared.seat.height - loaded}


def _column(rows: dict[str, Array]) -> dict[str, str]:
    def spread_mm(metres: Array) -> str:
        return "{:z.0f} ({:z.0f} to {:z.0f})".format(*1000 * np.nanquantile(metres, [0.5, 0.05, 0.95]))

    woven, solid = rows["woven peak"], rows["solid peak"]
    both = np.isfinite(woven + solid)
    return {
        "Seated on the woven seat; on the solid one": "; ".join(
            format_count(np.isfinite(each)) for each in (woven, solid)
        ),
        "Mean peak pressure, kPa: solid, woven": f"{solid[both].mean():.1f}, {woven[both].mean():.1f}",
        "Peak, against the solid seat": format_change(solid, woven),
        "People whose peak is 15 % lower or more": format_count(woven[both] <= 0.85 * solid[both]),
        "Peak, against the same weave made rigid": format_change(rows["rigid peak"], woven),
        "Discomfort, against the solid seat": format_change(rows["solid discomfort"], rows["woven discomfort"]),
        "Deepest sag, mm: median (5 to 95 %)": spread_mm(rows["sag"]),
        "The hips' drop, mm": spread_mm(rows["drop"]),
        "Error of the drop that the fit rules assume, mm": spread_mm(rows["estimate"] - rows["drop"]),
    }


def print_woven_seats(studio: Studio, data: Path) -> None:
    people, columns = [pair.person for pair in held_out_pairs(data, DEFAULT_GENERATOR, _PEOPLE)], {}
    for tradition, title in _TRADITIONS.items():
        pairs = with_progress(zip(people, woven_blueprints(tradition, _PEOPLE), strict=True), _PEOPLE, title)
        columns[title] = _column(stack_rows([compare_seats(studio, *pair) for pair in pairs]))
    print_columns("Woven seats", columns)
    errors = 100 * np.array([closed_form_error(studio, person) for person in people])
    print(f"Against the closed form, the sag errs by {np.nanmedian(errors):.1f} % of its deepest", end=" ")
    print(f"in the median sit, and by {np.nanmax(errors):.1f} % at worst.\n")
