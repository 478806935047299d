"""`evaluate sitting`: published figures, trials of the score, real chairs, sweeps and searches."""

from collections import Counter
from collections.abc import Callable
from pathlib import Path

import numpy as np
import trimesh

from bodyaware_studio.body.measurements import Person
from bodyaware_studio.chairs.boards import plain_chair
from bodyaware_studio.chairs.materials import DEFAULT_WOOD
from bodyaware_studio.chairs.seat import PreparedChair
from bodyaware_studio.design.assessment import Assessment, assess
from bodyaware_studio.design.studio import Studio
from bodyaware_studio.evaluation.orderings import (
    OrderingTrial,
    board_trials,
    body_mass_trials,
    real_chair_trials,
    rising_trials,
)
from bodyaware_studio.evaluation.published import MAN, fitting_sizes, published_figures
from bodyaware_studio.evaluation.random_sits import print_random_sits
from bodyaware_studio.evaluation.samples import RealChair, real_chairs, shared_studio
from bodyaware_studio.evaluation.shape_trials import SET_ASIDE, TUNED_ON, shape_trials
from bodyaware_studio.evaluation.sweeps import print_sweeps
from bodyaware_studio.evaluation.tables import format_count, print_columns, print_table
from bodyaware_studio.evaluation.woven_seats import print_woven_seats
from bodyaware_studio.geometry.mesh import Mesh
from bodyaware_studio.io.people.reader import read_people
from bodyaware_studio.reporting.rendering.palette import SKIN_COLOUR, WOOD_COLOURS
from bodyaware_studio.reporting.rendering.pictures import contact_sheet, sit_tile, write_picture
from bodyaware_studio.reporting.rendering.rasteriser import Camera, render
from bodyaware_studio.reporting.rendering.shading import Drawable, shade_creased, shade_smooth
from bodyaware_studio.scoring.support import Support
from bodyaware_studio.simulation.reference import reference_grid, sit_by_reference, starting_pose
from bodyaware_studio.simulation.sitter import SAMPLE_SPACING_M, Sitter
from bodyaware_studio.training.workers import Workers, with_progress

_ADULT_KINDS = ("chair", "armchair", "office", "stool", "bench", "sofa")
_ABLATIONS = {  # the energies that the reference solver leaves out
    "No sym": ("sym",),
    "No feas or spine": ("feas", "spine"),
    "No zgrav": ("zgrav",),
    "No sit": ("sit",),
    "All terms": (),
}


def _outcome(result: Assessment) -> str:
    if result.scores:
        return "seated"
    return "refused for size" if result.sit.reason.startswith("hips") else "failed"


def _print_real_chairs(studio: Studio, people: list[Person], chairs: list[RealChair], out: Path | None) -> None:
    adult, other = Counter[str](), Counter[str]()
    failures, extremes, tiles = [], [], []
    for number, (name, kind, chair) in enumerate(with_progress(chairs, len(chairs), "Real chairs")):
        results = [studio.sit(person, chair) for person in people]
        (adult if kind in _ADULT_KINDS else other).update(map(_outcome, results))
        for result in results:
            if _outcome(result) == "failed":
                failures.append([name, result.body.person.name, result.sit.reason])
            elif (rest := result.sit.rest) and result.scores:
                force, torque = np.linalg.norm(rest.net_force), np.linalg.norm(rest.net_torque)
                extremes.append([100 * force / rest.weight, 1000 * torque / rest.weight, result.scores.seat.peak_kpa])
        if out:
            tiles.append(sit_tile(results[number % len(results)], name))
    columns = ("seated", "refused for size", "failed")
    rows = [
        ["Chairs, armchairs, office chairs, stools, benches, sofas", *(str(adult[each]) for each in columns)],
        ["Loungers, children's and other seats", *(str(other[each]) for each in columns)],
    ]
    print_table("Real chairs", ["", *columns], rows)
    force, torque, peak = np.max(extremes, axis=0)
    print(f"At worst: net force {force:.2f} % of weight, net torque weight × {torque:.1f} mm, peak {peak:.0f} kPa.\n")
    print_table("The failures", ["Chair", "Person", "Reason given"], failures)
    if out:
        write_picture(out / "real-chairs.jpg", contact_sheet(tiles, 10))


def _print_mesh_independence(studio: Studio, people: list[Person], chairs: list[RealChair]) -> None:
    variations: dict[str, Callable[[Mesh], Mesh]] = {
        "Subdivided": lambda mesh: Mesh(*trimesh.remesh.subdivide(mesh.vertices, mesh.faces)[:2]),
        "Moved": lambda mesh: Mesh(mesh.vertices + [0.313, 0, -1.277], mesh.faces),
        "Mirrored": lambda mesh: Mesh(mesh.vertices * [-1, 1, 1], mesh.faces[:, ::-1]),
        "Twice the skin samples": lambda mesh: mesh,
    }
    changes: dict[str, list[list[float]]] = {name: [] for name in variations}
    for number, (_, _, chair) in enumerate(with_progress(chairs, len(chairs), "Varied meshes")):
        person = people[number % len(people)]
        if (first := studio.sit(person, chair).scores) is None:
            continue
        for name, vary in variations.items():
            sitter = Sitter.of(studio.body(person), SAMPLE_SPACING_M / (2**0.5 if "samples" in name else 1))
            second = assess(sitter, chair, PreparedChair.of(vary(chair.surface)), Support()).scores
            peak, discomfort = (second.seat.peak_kpa, second.discomfort) if second else (np.inf, np.inf)
            changes[name].append([peak / first.seat.peak_kpa - 1, discomfort / first.discomfort - 1])
    rows = []
    for name, each in changes.items():
        cells = [f"{100 * np.mean(column):.1f} / {100 * np.max(column):.1f}" for column in np.abs(each).T]
        rows.append([name, *cells, format_count(np.abs(each).max(axis=1) >= 0.05)])
    header = ["Change, %", "Peak: mean / worst", "Discomfort: mean / worst", "Sits that change by 5 % or more"]
    print_table("The chair, not its mesh", header, rows)


def _draw_ablation(studio: Studio, out: Path) -> None:
    """Draw Blinn et al.'s Figure 3, in which each pose is solved without some of the energies."""
    sitter, chair = studio.sitter(MAN), plain_chair(*fitting_sizes(studio.body(MAN)), back_angle=102).prepare()
    grid, poses = reference_grid(chair), {"Initial pose": starting_pose(sitter, chair)}
    for label, without in with_progress(_ABLATIONS.items(), len(_ABLATIONS), "Reference solver"):
        poses[label] = sit_by_reference(sitter, chair, grid, without).pose
    camera = Camera((0, 0.95, -0.1), (1, 0.2, 0.55), 2.25, (260, 420))
    wood, tiles = Drawable(shade_creased(chair.mesh), WOOD_COLOURS[DEFAULT_WOOD]), []
    for label, pose in poses.items():
        tiles.append(
            (render([wood, Drawable(shade_smooth(sitter.body.figure.mesh(pose)), SKIN_COLOUR)], camera), label)
        )
    write_picture(out / "ablation.jpg", contact_sheet(tiles, len(tiles)))


def _print_trials(title: str, trials: list[OrderingTrial]) -> None:
    rows = [[each.claim, each.observed, "yes" if each.holds else "**no**"] for each in trials]
    print_table(title, ["", "Ours", "Holds"], rows)


def _print_shape_trials(studio: Studio) -> None:
    for title, people in (("people who were tuned on", TUNED_ON), ("people who were set aside", SET_ASIDE)):
        columns = {
            f"{person.name}, {100 * person.entered['stature']:.0f} cm, {person.entered['weight']:.0f} kg": {
                each.claim: each.observed if each.holds else f"**{each.observed}, no**"
                for each in shape_trials(studio, person)
            }
            for person in people
        }
        print_columns(f"Trials of shape: {title}", columns)


def evaluate_sitting(data: Path, random_sits: int, workers: Workers, out: Path | None) -> None:
    studio, people, chairs = shared_studio(), read_people(data / "people" / "range.csv"), real_chairs(data)
    rows = []
    for each in published_figures(studio):
        ours = f"{each.ours:.4g}" if each.ours > 999 else f"{each.ours:.3g}"
        band = "{:g} to {:g}".format(*each.band)
        rows.append([each.name, each.published, band, ours if each.inside else f"{ours} (outside)"])
    print_table("Published figures", ["Set-up", "Published", "Band", "Ours"], rows)
    _print_trials("Body mass", body_mass_trials(studio))
    _print_trials("Getting up", rising_trials(studio))
    _print_trials("Trials of the score", board_trials(studio) + real_chair_trials(studio, chairs))
    _print_shape_trials(studio)
    print_woven_seats(studio, data)
    _print_real_chairs(studio, people, chairs, out)
    _print_mesh_independence(studio, people, [each for each in chairs if each.kind in _ADULT_KINDS])
    print_sweeps(studio, out)
    print_random_sits([each.chair for each in chairs], random_sits, workers)
    if out:
        _draw_ablation(studio, out)
