"""`evaluate searches`: what refining and carving add to the conditioned chair."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from bodyaware_studio.chairs.boards import plain_chair
from bodyaware_studio.chairs.carving import top_mask
from bodyaware_studio.chairs.chair import Chair
from bodyaware_studio.chairs.mesh_chair import MeshChair
from bodyaware_studio.design.carve import OFFSETS_M, carve
from bodyaware_studio.evaluation.samples import (
    Pair,
    conditioned_sit,
    discomfort_or_nan,
    held_out_pairs,
    peak_or_nan,
    refined_sit,
    shared_studio,
)
from bodyaware_studio.evaluation.tables import format_change, format_share, print_columns, stack_rows
from bodyaware_studio.generators.registry import GENERATORS
from bodyaware_studio.geometry.mesh import Mesh
from bodyaware_studio.io.chairs.importer import read_chair
from bodyaware_studio.io.meshes.formats import write_mesh
from bodyaware_studio.scoring.support import Support
from bodyaware_studio.training.workers import Workers

_MESHED_SHARE = 0.4  # of the pairs are tried with a generator that has no construction, as its chairs are slow to mesh


def _with_shifted_hollow(chair: Chair, offset: tuple[float, float]) -> Chair:
    """Return the carved chair with its hollow filled and cut again a little way off, as if the sitter had shifted."""
    prepared, carving = shared_studio().prepared(chair), chair.carving
    if carving is None or prepared.seat is None:
        return chair
    tops = top_mask(mesh := chair.surface, prepared.bvh, prepared.seat.height)
    return MeshChair(Mesh(carving.cut(carving.filled(mesh, tops).vertices, tops, offset), mesh.faces))


def _read_back(chair: Chair) -> Chair:
    with tempfile.TemporaryDirectory() as folder:
        write_mesh(path := Path(folder) / "chair.glb", chair.solid)
        return read_chair(path, remark=lambda _: None)


def carving_trial(pair: Pair) -> dict[str, float]:
    """Return the peak pressures on a flat seat and on the chair before and after carving, with the hollow's figures."""
    studio, person = shared_studio(), pair.person
    plain = conditioned_sit(pair.design, person)
    carved = studio.sit(person, carve(studio, plain.chair, [person], Support()))
    size = plain.seat.dimensions if plain.seat else {}
    seat = size["seat_height"], size["seat_depth"], size["seat_width"]
    back_angle, back_height = size.get("back_angle"), size.get("back_height", 0.0)
    flat = plain_chair(*seat, back_angle, size.get("arm_height"), size["seat_slope"], back_height)
    shifted = [studio.sit(person, _with_shifted_hollow(carved.chair, offset)) for offset in OFFSETS_M[1:]]
    return {
        "flat": peak_or_nan(studio.sit(person, flat)),
        "uncarved": peak_or_nan(plain),
        "centred": peak_or_nan(carved),
        "worst": np.max([peak_or_nan(each) for each in (carved, *shifted)]),
        "exported": peak_or_nan(studio.sit(person, _read_back(carved.chair))),
        "discomfort before": discomfort_or_nan(plain),
        "discomfort": discomfort_or_nan(carved),
        "depth": carved.chair.carving.deepest if carved.chair.carving else 0.0,
        "radius": carved.chair.carving.tightest_radius if carved.chair.carving else np.inf,
        "sound": carved.is_sound,
    }


def refining_trial(pair: Pair) -> dict[str, float]:
    studio, design, person = shared_studio(), pair.design, pair.person
    start, refined = conditioned_sit(design, person), refined_sit(design, person)
    ten = (studio.unconditioned(each, person) for each in pair.baseline_designs())
    return {
        "start": start.discomfort,
        "refined": refined.discomfort,
        "best of ten": min(studio.sit(person, chair).discomfort for chair in ten),
        "sound": refined.is_sound,
        "gained arms": bool(refined.seat and start.seat and any(refined.seat.arms) > any(start.seat.arms)),
    }


def _refining_column(pairs: list[Pair], workers: Workers) -> dict[str, str]:
    results = stack_rows(workers.map(refining_trial, pairs, "Refining"))
    return {
        "Pairs": str(len(pairs)),
        "Discomfort, against the conditioned chair's": format_change(results["start"], results["refined"]),
        "Beats the best of ten unconditioned chairs": format_share(results["refined"] < results["best of ten"]),
        "The conditioned chair alone does": format_share(results["start"] < results["best of ten"]),
        "Gains arms": format_share(results["gained arms"]),
        "Holds and stands": format_share(results["sound"]),
    }


def _carving_column(pairs: list[Pair], workers: Workers) -> dict[str, str]:
    results = stack_rows(workers.map(carving_trial, pairs, "Carving"))
    peaks = " / ".join(f"{np.nanmean(results[name]):.0f}" for name in ("flat", "uncarved", "centred", "worst"))
    return {
        "Pairs": str(len(pairs)),
        "Peak, kPa: flat / uncarved / carved / carved, at the worst shift": peaks,
        "At the worst shift, against the flat seat": format_change(results["flat"], results["worst"]),
        "Pairs in which it is at most half of that": format_share(results["worst"] <= 0.5 * results["flat"]),
        "At the worst shift, against the uncarved chair": format_change(results["uncarved"], results["worst"]),
        "Pairs in which it is at least 15 % lower": format_share(results["worst"] <= 0.85 * results["uncarved"]),
        "Exported and read back, against the uncarved chair": format_change(results["uncarved"], results["exported"]),
        "Discomfort, against the uncarved chair's": format_change(results["discomfort before"], results["discomfort"]),
        "Depth, mm: mean / greatest": f"{1000 * results['depth'].mean():.0f} / {1000 * results['depth'].max():.0f}",
        "The tightest radius in any hollow, mm": f"{1000 * results['radius'].min():.0f}",
        "Holds and stands": format_share(results["sound"]),
    }


def evaluate_searches(data: Path, generators: Sequence[str], count: int, workers: Workers) -> None:
    counts = {name: count if GENERATORS[name].has_construction else round(_MESHED_SHARE * count) for name in generators}
    pairs = {name: held_out_pairs(data, name, own) for name, own in counts.items()}
    for title, column in (("Refined", _refining_column), ("Carved", _carving_column)):
        print_columns(title, {name: column(own, workers) for name, own in pairs.items()})
