"""`evaluate sitting`: published figures, trials of the score, real chairs, sweeps and searches."""

import csv
from collections import Counter
from collections.abc import Callable
from pathlib import Path

import numpy as np
import trimesh

from bodyaware_studio.body.measurements import Person
from bodyaware_studio.chairs.boards import plain_chair
from bodyaware_studio.chairs.chair import Chair
from bodyaware_studio.chairs.materials import USUAL_WOOD
from bodyaware_studio.chairs.seat import PreparedChair
from bodyaware_studio.design.assessment import Assessment, assess
from bodyaware_studio.design.studio import Studio
from bodyaware_studio.evaluation.directions import body_mass_trials, rising_trials
from bodyaware_studio.evaluation.free_search import print_free_search
from bodyaware_studio.evaluation.published import MAN, fitting_sizes, published_figures
from bodyaware_studio.evaluation.random_sits import print_random_sits
from bodyaware_studio.evaluation.sweeps import print_sweeps
from bodyaware_studio.evaluation.tables import print_table
from bodyaware_studio.evaluation.trials import OrderingTrial, board_trials, real_chair_trials
from bodyaware_studio.geometry.mesh import Mesh
from bodyaware_studio.io.chairs.importer import read_chair
from bodyaware_studio.io.people.reader import read_people
from bodyaware_studio.io.reading import read_text
from bodyaware_studio.reporting.rendering.look import MANNEQUIN, WOOD_COLOURS
from bodyaware_studio.reporting.rendering.picture import Camera, draw
from bodyaware_studio.reporting.rendering.shading import Drawable, creased, smooth
from bodyaware_studio.reporting.rendering.sheets import contact_sheet, sit_tile, write_picture
from bodyaware_studio.scoring.support import Support
from bodyaware_studio.simulation.reference import reference_grid, sit_by_reference, starting_pose
from bodyaware_studio.simulation.sitter import SAMPLE_SPACING_M, Sitter
from bodyaware_studio.training.workers import Workers, with_progress

_ADULT_KINDS = ("chair", "armchair", "office", "stool", "bench", "sofa")
_ABLATIONS = {
    "No sym": ("sym",),
    "No feas or spine": ("feas", "spine"),
    "No zgrav": ("zgrav",),
    "No sit": ("sit",),
    "All terms": (),
}


def real_chairs(data: Path) -> list[tuple[str, str, Chair]]:
    """Each real chair's name, its kind, and itself."""
    manifest = csv.DictReader(read_text(data / "chairs" / "manifest.csv", 1).splitlines())
    return [
        (Path(row["file"]).stem, row["kind"], read_chair(data / "chairs" / "metric" / row["file"])) for row in manifest
    ]


def _outcome(result: Assessment) -> str:
    return "seated" if result.scores else "refused for size" if result.sit.reason.startswith("hips") else "failed"


def _print_real_chairs(
    studio: Studio, people: list[Person], chairs: list[tuple[str, str, Chair]], out: Path | None
) -> None:
    counts: dict[str, Counter[str]] = {
        "Chairs, armchairs, office chairs, stools, benches, sofas": Counter(),
        "Loungers, children's and other seats": Counter(),
    }
    failures, balance, tiles = [], [], []
    for number, (name, kind, chair) in enumerate(with_progress(chairs, len(chairs), "Real chairs")):
        results = [studio.sit(person, chair) for person in people]
        list(counts.values())[kind not in _ADULT_KINDS].update(map(_outcome, results))
        failures += [
            [name, result.body.person.name, result.sit.reason] for result in results if _outcome(result) == "failed"
        ]
        for result in results:
            if (rest := result.sit.rest) and result.scores:
                balance.append(
                    [
                        100 * np.linalg.norm(rest.net_force) / rest.weight,
                        1000 * np.linalg.norm(rest.net_torque) / rest.weight,
                        result.scores.seat.peak_kpa,
                    ]
                )
        if out:
            tiles.append(sit_tile(results[number % len(results)], name))
    columns = ("seated", "refused for size", "failed")
    print_table(
        "Real chairs",
        ["", *columns],
        [[group, *(str(count[column]) for column in columns)] for group, count in counts.items()],
    )
    print(
        "At worst: net force {:.2f} % of weight, net torque weight × {:.1f} mm, peak {:.0f} kPa.\n".format(
            *np.max(balance, axis=0)
        )
    )
    print_table("The failures", ["Chair", "Person", "Reason given"], failures)
    if out:
        write_picture(out / "real-chairs.jpg", contact_sheet(tiles, 10))


def _print_mesh_independence(studio: Studio, people: list[Person], chairs: list[tuple[str, str, Chair]]) -> None:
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
            changes[name].append(
                [second.seat.peak_kpa / first.seat.peak_kpa - 1, second.discomfort / first.discomfort - 1]
                if second
                else [np.inf] * 2
            )
    rows = [
        [
            name,
            *(f"{100 * np.mean(column):.1f} / {100 * np.max(column):.1f}" for column in np.abs(each).T),
            f"{(np.abs(each).max(axis=1) >= 0.05).sum()} of {len(each)}",
        ]
        for name, each in changes.items()
    ]
    print_table(
        "The chair, not its mesh",
        ["Change, %", "Peak: mean / worst", "Discomfort: mean / worst", "Sits that change by 5 % or more"],
        rows,
    )


def _draw_ablation(studio: Studio, out: Path) -> None:
    """The chair paper's Figure 3."""
    sitter, chair = (
        studio.sitter(MAN),
        PreparedChair.of(plain_chair(*fitting_sizes(studio.body(MAN)), back_angle=102).surface),
    )
    grid, poses = reference_grid(chair), {"Initial pose": starting_pose(sitter, chair)}
    for label, without in with_progress(_ABLATIONS.items(), len(_ABLATIONS), "Reference solver"):
        poses[label] = sit_by_reference(sitter, chair, grid, without).pose
    camera = Camera((0, 0.95, -0.1), (1, 0.2, 0.55), 2.25, (260, 420))
    tiles = [
        (
            draw(
                [
                    Drawable(creased(chair.mesh), WOOD_COLOURS[USUAL_WOOD]),
                    Drawable(smooth(sitter.body.figure.mesh(pose)), MANNEQUIN),
                ],
                camera,
            ),
            label,
        )
        for label, pose in poses.items()
    ]
    write_picture(out / "ablation.jpg", contact_sheet(tiles, len(tiles)))


def _print_trials(title: str, trials: list[OrderingTrial]) -> None:
    rows = [[each.claim, each.found, "yes" if each.holds else "**no**"] for each in trials]
    print_table(title, ["", "Ours", "Holds"], rows)


def evaluate_sitting(data: Path, random_sits: int, workers: Workers, out: Path | None) -> None:
    studio, people, chairs = Studio(device="cpu"), read_people(data / "people" / "range.csv"), real_chairs(data)
    rows = [
        [
            each.name,
            each.published,
            "{:g} to {:g}".format(*each.band),
            f"{each.ours:.{3 + (each.ours > 999)}g}" + " (outside)" * (not each.inside),
            "calibrated" if each.calibrated else "predicted",
        ]
        for each in published_figures(studio)
    ]
    print_table("Published figures", ["Set-up", "Published", "Band", "Ours", ""], rows)
    _print_trials("Body mass", body_mass_trials(studio))
    _print_trials("Getting up", rising_trials(studio))
    _print_trials("Trials of the score", board_trials(studio) + real_chair_trials(studio, chairs))
    _print_real_chairs(studio, people, chairs, out)
    _print_mesh_independence(studio, people, [each for each in chairs if each[1] in _ADULT_KINDS])
    print_sweeps(studio, out)
    print_free_search(workers, out)
    print_random_sits([chair for _, _, chair in chairs], random_sits, workers)
    if out:
        _draw_ablation(studio, out)
