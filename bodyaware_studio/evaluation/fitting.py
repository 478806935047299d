"""`evaluate fitting`: existing chairs, reshaped or adapted for the shortest and the tallest people."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.body.measurements import Person
from bodyaware_studio.chairs.chair import Chair
from bodyaware_studio.chairs.locks import Locks, round_for_lock
from bodyaware_studio.chairs.mesh_chair import MeshChair
from bodyaware_studio.chairs.proportions import ANGLES
from bodyaware_studio.design.adapt import adapt
from bodyaware_studio.design.assessment import Assessment
from bodyaware_studio.design.fit import fit, handbook_fit
from bodyaware_studio.design.studio import AVERAGE_PERSON
from bodyaware_studio.evaluation.design_kept import DesignKept
from bodyaware_studio.evaluation.partnet import partnet_chairs
from bodyaware_studio.evaluation.samples import held_out_pairs, real_chairs, shared_studio
from bodyaware_studio.evaluation.tables import format_count, print_columns, stack_rows
from bodyaware_studio.geometry.mesh import Mesh
from bodyaware_studio.io.chairs.importer import read_chair
from bodyaware_studio.reporting.exports.models import write_chair
from bodyaware_studio.reporting.exports.subject import Subject
from bodyaware_studio.reporting.rendering.pictures import chair_picture, contact_sheet, write_picture
from bodyaware_studio.scoring.support import Support
from bodyaware_studio.training.workers import Workers

_REAL_KINDS, _PEOPLE_PER_REAL_CHAIR = ("chair", "armchair"), 4  # from each tenth; a PartNet chair gets one
_TUNED_ON = 200  # PartNet chairs, which are left out
_AFRESH_WITHIN = 0.03
_LOCKS, _LOCK_MOVES = 2, {False: 0.04, True: 4.0}  # the most by which a lock differs, by whether it is an angle
_PICTURED = (
    Person("a child of six", age=6),
    Person("a small woman", "female", {"stature": 1.48, "weight": 48.0}),
    Person("a large man", "male", {"stature": 1.98, "weight": 125.0}),
)
_PICTURED_CHAIRS = 8
_Row = dict[str, object]


class _Job(NamedTuple):
    seed: int
    mesh: Mesh
    people: dict[str, Sequence[Person]]  # by tenth


def _discomfort_afresh(result: Assessment) -> float:
    """Return the discomfort in the chair after it has been exported and imported again."""
    with TemporaryDirectory() as folder:
        write_chair(path := Path(folder) / "chair.glb", Subject([result], ["Fitted"]))
        return shared_studio().sit(result.body.person, read_chair(path)).discomfort


def _holds_locks(chair: Chair, person: Person, random: np.random.Generator) -> bool:
    sizes = chair.parameters
    names = random.choice(list(sizes), _LOCKS, replace=False).tolist()
    moved = {name: sizes[name] + _LOCK_MOVES[name in ANGLES] * random.uniform(-1, 1) for name in names}
    locks = Locks({name: round_for_lock(name, value) for name, value in moved.items()})
    return not shared_studio().unmet_locks(fit(shared_studio(), chair, [person], locks=locks), locks)


def _trial(chair: Chair, for_average: Chair, person: Person, adapts: bool) -> _Row:
    studio, support = shared_studio(), Support()
    chairs = chair, handbook_fit(studio, chair, person, support), for_average, fit(studio, chair, [person])
    original, handbook, average, own = (studio.sit(person, each) for each in chairs)
    adapted = [
        adapt(studio, chair, person, pads=pads).result.discomfort if adapts else np.nan for pads in (True, False)
    ]
    return DesignKept.of(chair.surface, own.chair.surface).checks | {
        "original": original.discomfort,
        "handbook": handbook.discomfort,
        "average": average.discomfort,
        "fitted": own.discomfort,
        "afresh": _discomfort_afresh(own),
        "adapted": adapted[0],
        "without pads": adapted[1],
        "stands as before": own.is_stable or not original.is_stable,
    }


def _trials(job: _Job) -> tuple[dict[str, list[_Row]], list[bool]]:
    """Return a chair's rows for each tenth, for those who can sit in it as it is, and whether it held some locks."""
    studio, chair = shared_studio(), MeshChair(job.mesh)
    for_average, rows = fit(studio, chair, [AVERAGE_PERSON]), {}
    for tenth, people in job.people.items():
        seated = [person for person in people if studio.sit(person, chair).scores]
        rows[tenth] = [_trial(chair, for_average, person, tenth == "shortest") for person in seated]
    random = np.random.default_rng(job.seed)
    return rows, [_holds_locks(chair, people[0], random) for people in job.people.values() if chair.parameters]


def _median_change(before: Array, after: Array) -> str:
    """Return the change in the median, with its 95 % bootstrap interval."""
    draws = np.random.default_rng(0).integers(len(before), size=(2000, len(before)))
    low, high = 100 * np.quantile(
        np.median(after[draws], axis=1) / np.median(before[draws], axis=1) - 1, [0.025, 0.975]
    )
    return f"{100 * (np.median(after) / np.median(before) - 1):+.0f} % ({low:+.0f} to {high:+.0f})"


def _gains(figures: dict[str, Array]) -> dict[str, str]:
    original, own = figures["original"], figures["fitted"]
    column = {
        "Pairs of a person and a chair": str(len(own)),
        "Median discomfort: original / handbook / for the average person / fitted": " / ".join(
            f"{np.median(figures[name]):.1f}" for name in ("original", "handbook", "average", "fitted")
        ),
        **{
            f"Fitted, against {name}": _median_change(figures[name], own)
            for name in ("original", "handbook", "average")
        },
        "No worse than the original": format_count(own <= original),
        "Stands, if the original did": format_count(figures["stands as before"]),
        "Exported and sat in afresh, within 3 %": format_count(np.abs(figures["afresh"] / own - 1) <= _AFRESH_WITHIN),
    }
    if np.isfinite(figures["adapted"]).all():
        column["Adapted, against original"] = _median_change(original, figures["adapted"])
        column["The same without pads"] = _median_change(original, figures["without pads"])
    return column


def _draw(chairs: Sequence[Chair], out: Path) -> None:
    studio, tiles = shared_studio(), [(chair_picture(chair), "as it is") for chair in chairs]
    for person in _PICTURED:
        for chair in chairs:
            before, after = (studio.sit(person, each) for each in (chair, fit(studio, chair, [person])))
            caption = f"for {person.name}\ndiscomfort {before.discomfort:.1f} to {after.discomfort:.1f}"
            tiles.append((chair_picture(after.chair), caption + ("" if after.is_stable else "; tips")))
    write_picture(out / "fitted.jpg", contact_sheet(tiles, len(chairs)))


def evaluate_fitting(data: Path, count: int, workers: Workers, out: Path | None) -> None:
    """Judge every second real chair, since the others were used in tuning, and this many from PartNet."""
    people = sorted((pair.person for pair in held_out_pairs(data, "parts")), key=lambda each: each.entered["stature"])
    tenths = {"shortest": people[: len(people) // 10], "tallest": people[-(len(people) // 10) :]}
    real = [each.chair for each in real_chairs(data) if each.kind in _REAL_KINDS][1::2][:count]
    sets = {"Real": [chair.surface for chair in real], "PartNet": partnet_chairs(data, _TUNED_ON + count)[_TUNED_ON:]}
    gains, kept, random = dict[str, dict[str, str]](), {}, np.random.default_rng(0)
    for title, meshes in sets.items():
        each = _PEOPLE_PER_REAL_CHAIR if title == "Real" else 1
        jobs = [
            _Job(
                seed,
                mesh,
                {name: [own[row] for row in random.permutation(len(own))[:each]] for name, own in tenths.items()},
            )
            for seed, mesh in enumerate(meshes)
        ]
        by_chair, held = zip(*workers.map(_trials, jobs, f"Fitting {title} chairs"), strict=True)
        rows = {tenth: [row for chair in by_chair for row in chair[tenth]] for tenth in tenths}
        gains |= {f"{title}, {tenth}": _gains(stack_rows(own)) for tenth, own in rows.items()}
        figures = stack_rows([row for own in rows.values() for row in own])
        checks = {name: figures[name] for name in DesignKept(0, 0, 0.0, 0.0, 0.0).checks}
        checks |= {"**All of those**": np.all(list(checks.values()), axis=0), "Two locks hold": np.concatenate(held)}
        kept[f"{title} ({len(meshes)} chairs)"] = {name: format_count(passed) for name, passed in checks.items()}
    print_columns("Discomfort in everyday use", gains)
    print_columns("Fitted chairs that are the same design", kept)
    if out:
        _draw(real[:_PICTURED_CHAIRS], out)
