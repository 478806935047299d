"""`evaluate searches`: what refining and carving add to the conditioned chair."""

import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from bodyaware_studio.chairs.boards import plain_chair
from bodyaware_studio.chairs.carving import on_top
from bodyaware_studio.chairs.chair import Chair
from bodyaware_studio.chairs.locks import Locks
from bodyaware_studio.chairs.mesh_chair import MeshChair
from bodyaware_studio.design.assessment import Assessment
from bodyaware_studio.design.carve import OFFSETS_M, carve
from bodyaware_studio.design.refine import refine
from bodyaware_studio.evaluation.tables import change, print_table, share
from bodyaware_studio.evaluation.use_trials import Pair, discomfort_or_nan, held_out_pairs, shared_studio
from bodyaware_studio.geometry.mesh import Mesh
from bodyaware_studio.io.chairs.importer import read_chair
from bodyaware_studio.io.meshes.formats import write_mesh
from bodyaware_studio.scoring.support import Support
from bodyaware_studio.training.workers import Workers

_MOULDED_SHARE = 0.4  # of the pairs, as their chairs are slow to mesh


def _peak(result: Assessment) -> float:
    return result.scores.seat.peak_kpa if result.scores else np.nan


def _moved(chair: Chair, offset: tuple[float, float]) -> Chair:
    """The finished chair, with its hollow filled and cut again a little way off."""
    prepared, carving = shared_studio().prepared(chair), chair.carving
    if carving is None or prepared.seat is None:
        return chair
    tops = on_top(mesh := chair.surface, prepared.bvh, prepared.seat.height)
    return MeshChair(Mesh(carving.cut(carving.filled(mesh, tops).vertices, tops, offset), mesh.faces))


def _read_back(chair: Chair) -> Chair:
    with tempfile.TemporaryDirectory() as folder:
        write_mesh(path := Path(folder) / "chair.glb", chair.solid)
        return read_chair(path, remark=lambda _: None)


def carving_trial(pair: Pair) -> dict[str, float]:
    studio, person = shared_studio(), pair.person
    plain = studio.sit(person, studio.conditioned(pair.design, person))
    carved = studio.sit(person, carve(studio, plain.chair, [person], Support()))
    size = plain.seat.dimensions if plain.seat else {}
    flat = plain_chair(
        size["seat_height"],
        size["seat_depth"],
        size["seat_width"],
        size.get("back_angle"),
        size.get("arm_height"),
        size["seat_slope"],
        size.get("back_height", 0.0),
    )
    return {
        "flat": _peak(studio.sit(person, flat)),
        "uncarved": _peak(plain),
        "centred": _peak(carved),
        "worst": np.max(
            [_peak(carved), *(_peak(studio.sit(person, _moved(carved.chair, each))) for each in OFFSETS_M[1:])]
        ),
        "exported": _peak(studio.sit(person, _read_back(carved.chair))),
        "discomfort before": discomfort_or_nan(plain),
        "discomfort": discomfort_or_nan(carved),
        "depth": carved.chair.carving.deepest if carved.chair.carving else 0.0,
        "radius": carved.chair.carving.tightest_radius if carved.chair.carving else np.inf,
        "sound": carved.is_sound,
    }


def refining_trial(pair: Pair) -> dict[str, float]:
    studio, design, person = shared_studio(), pair.design, pair.person
    start = studio.sit(person, studio.conditioned(design, person))
    refined = studio.sit(
        person, refine(studio, design, [person], studio.code(design, person), Support(), Locks()).chair
    )
    first = design.seed - design.seed % 10  # ten people share their ten chairs
    ten = (studio.unconditioned(replace(design, seed=seed), person) for seed in range(first, first + 10))
    return {
        "start": start.discomfort,
        "refined": refined.discomfort,
        "best of ten": min(studio.sit(person, chair).discomfort for chair in ten),
        "sound": refined.is_sound,
        "gained arms": bool(refined.seat and start.seat and any(refined.seat.arms) > any(start.seat.arms)),
    }


def _refining_lines(pairs: list[Pair], workers: Workers) -> dict[str, str]:
    rows = workers.map(refining_trial, pairs, "Refining")
    found = {name: np.array([row[name] for row in rows]) for name in rows[0]}
    return {
        "Pairs": str(len(pairs)),
        "Discomfort, against the conditioned chair's": change(found["start"], found["refined"]),
        "Beats the best of ten unconditioned chairs": share(found["refined"] < found["best of ten"]),
        "The conditioned chair alone does": share(found["start"] < found["best of ten"]),
        "Gains arms": share(found["gained arms"]),
        "Holds and stands": share(found["sound"]),
    }


def _carving_lines(pairs: list[Pair], workers: Workers) -> dict[str, str]:
    rows = workers.map(carving_trial, pairs, "Carving")
    found = {name: np.array([row[name] for row in rows]) for name in rows[0]}
    peaks = " / ".join(f"{np.nanmean(found[name]):.0f}" for name in ("flat", "uncarved", "centred", "worst"))
    return {
        "Pairs": str(len(pairs)),
        "Peak, kPa: flat / uncarved / carved / carved, at the worst shift": peaks,
        "At the worst shift, against the flat seat": change(found["flat"], found["worst"]),
        "Pairs in which it is at most half of that": share(found["worst"] <= 0.5 * found["flat"]),
        "At the worst shift, against the uncarved chair": change(found["uncarved"], found["worst"]),
        "Pairs in which it is at least 15 % lower": share(found["worst"] <= 0.85 * found["uncarved"]),
        "Exported and read back, against the uncarved chair": change(found["uncarved"], found["exported"]),
        "Discomfort, against the uncarved chair's": change(found["discomfort before"], found["discomfort"]),
        "Depth, mm: mean / greatest": f"{1000 * found['depth'].mean():.0f} / {1000 * found['depth'].max():.0f}",
        "The tightest radius in any hollow, mm": f"{1000 * found['radius'].min():.0f}",
        "Holds and stands": share(found["sound"]),
    }


def evaluate_searches(data: Path, generators: Sequence[str], count: int, workers: Workers) -> None:
    counts = {name: count if name == "parts" else round(_MOULDED_SHARE * count) for name in generators}
    for title, lines_of in (("Refined", _refining_lines), ("Carved", _carving_lines)):
        lines = [lines_of(held_out_pairs(data, name, pairs), workers) for name, pairs in counts.items()]
        print_table(title, ["", *generators], [[name, *(each[name] for each in lines)] for name in lines[0]])
