"""Prints each stage's time and memory, and the ratio to the reference solver.

.venv/bin/python benchmarks/run.py [--data DIR] [SECTION ...]

With no section it runs `stages` and `start`. The evaluation docs say what each measures.
"""

import argparse
import os
import select
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import trimesh
from measure import lock_waits, median_ms, print_row, resident_mb

from bodyaware_studio.body.measurements import SEXES, Person
from bodyaware_studio.chairs.drafting.chair import draft
from bodyaware_studio.chairs.locks import Locks
from bodyaware_studio.chairs.mesh_chair import MeshChair
from bodyaware_studio.chairs.seat import PreparedChair
from bodyaware_studio.design.adapt import adapt
from bodyaware_studio.design.assessment import assess
from bodyaware_studio.design.carve import carve
from bodyaware_studio.design.fit import fit
from bodyaware_studio.design.progress import Progress
from bodyaware_studio.design.refine import refine
from bodyaware_studio.design.specification import Design
from bodyaware_studio.design.studio import Studio
from bodyaware_studio.evaluation.samples import real_chairs
from bodyaware_studio.fabrication.strength.check import check_strength
from bodyaware_studio.generators.registry import DEFAULT_GENERATOR, GENERATORS
from bodyaware_studio.geometry.mesh import Mesh
from bodyaware_studio.io.chairs.importer import read_chair
from bodyaware_studio.io.meshes.formats import write_mesh
from bodyaware_studio.networks import use_one_thread
from bodyaware_studio.project.document import Document
from bodyaware_studio.scoring.support import Support
from bodyaware_studio.simulation.reference import reference_grid, sit_by_reference
from bodyaware_studio.simulation.sitter import Sitter
from bodyaware_studio.training.surveys import TAILORS_SEVEN, read_ansur
from bodyaware_studio.ui.session import DisplayOptions
from bodyaware_studio.ui.work import WindowStudio, compute


def invented_people(count: int) -> Iterator[Person]:
    random = np.random.default_rng(0)
    for number in range(count):
        stature = random.uniform(1.5, 1.95)
        weight = random.uniform(19, 36) * stature**2
        yield Person(str(number), SEXES[number % 2], {"stature": stature, "weight": weight})


def row(name: str, work: Callable[..., object], *arguments: Iterable[object]) -> float:
    """Print and return the median time of `work`, called once for each item of the argument lists."""
    milliseconds = median_ms([partial(work, *each) for each in zip(*arguments, strict=False)])
    print_row(name, f"{milliseconds:.1f} ms")
    return milliseconds


def stages(studio: Studio, data: Path | None) -> None:
    people = list(invented_people(40))
    codes = {name: [studio.code(Design(name, seed), None) for seed in range(40)] for name in GENERATORS}
    row("Body", studio.builder.build, people)
    bodies = [studio.builder.build(person) for person in people]
    row("Body made ready to sit", Sitter.of, bodies)
    for generator in GENERATORS:
        propose = partial(studio.raw_chair, Design(generator))
        row(f"Code to surface, {generator}", lambda code, propose=propose: propose(code).surface, codes[generator])
    sitters = [Sitter.of(body) for body in bodies]
    chairs = [studio.raw_chair(Design(), code) for code in codes[DEFAULT_GENERATOR]]
    assemblies = [draft(chair.tree.blueprint) for chair in chairs]
    row("Strength check", check_strength, assemblies, [body.mass for body in bodies])
    row("Code to a chair sized to hold and stand", lambda seed: studio.unconditioned(Design(seed=seed)), range(40))
    row("Fused solid, parts", lambda chair: chair.solid, chairs)
    row("Joints cut", lambda chair: chair.parts, chairs)
    row("Chair made ready, parts", lambda chair: chair.prepare(), chairs)
    ready, sit = [chair.prepare() for chair in chairs], partial(assess, support=Support())
    fast = row("Sit and score", sit, sitters, chairs, ready)
    if data:
        real = [each.chair for each in real_chairs(data)]
        row("Sit and score, real chairs", sit, sitters * 2, real, [PreparedChair.of(chair.surface) for chair in real])
    slow = row("Sit by the reference solver", sit_by_reference, sitters[:7], ready, map(reference_grid, ready[:7]))
    print_row("Reference over default", f"{slow / fast:.0f} times")
    dragged = [Person("", "male", {"stature": 1.6 + 0.005 * step, "weight": 80.0}) for step in range(64)]
    documents = [Document((person,)).with_choices(seed=step // 8) for step, person in enumerate(dragged)]
    window_studio = WindowStudio({None: studio.builder}, None)

    def step(document: Document, preview: bool) -> None:
        compute(window_studio, Progress(), 0, document, DisplayOptions(preview=preview), True)

    row("A step on release, computed cold", step, documents, [False] * len(documents))
    with lock_waits() as waits:
        times = []
        for first in range(0, len(documents), 8):  # each drag begins from a settled result, as in the window
            step(documents[first], False)
            times += [median_ms([partial(step, each, True)]) for each in documents[first + 1 : first + 8]]
    median, slow = np.quantile(times, [0.5, 0.9])
    print_row("A step of a drag to both heatmaps: median, slowest tenth", f"{median:.1f}, {slow:.1f} ms")
    print_row("Longest that this keeps another thread waiting", f"{max(waits):.0f} ms")


def subdivided(mesh: Mesh, count: int) -> Mesh:
    finer = trimesh.Trimesh(mesh.vertices, mesh.faces, process=False)
    while (lacking := (count - len(finer.faces)) // 3) > 0:
        finer = finer.subdivide(np.arange(min(lacking, len(finer.faces))))
    return Mesh(finer.vertices, finer.faces)


def faces(studio: Studio, _: Path | None) -> None:
    solid, sitter = studio.unconditioned(Design("points", 0)).solid, studio.sitter(next(invented_people(1)))
    with TemporaryDirectory() as folder:
        for count in (50_000, 500_000):
            write_mesh(path := Path(folder) / "chair.ply", subdivided(solid, count))
            row(f"Import {count:,} faces and find the frame", read_chair, [path] * 4)
            chair = read_chair(path)
            row(f"Prepare {count:,} faces", PreparedChair.of, [chair.surface] * 4)
            row(f"Sit in {count:,} faces", partial(assess, sitter, chair, chair.prepare()), [Support()] * 4)


def fitting(studio: Studio, data: Path | None) -> None:
    """Time whole fits, each of another chair, so that its analysis is included."""
    meshes = [studio.unconditioned(Design(seed=seed)).surface for seed in range(7)]
    if data:
        meshes = [each.chair.surface for each in real_chairs(data) if each.kind in ("chair", "armchair")][1::2]
    meshes, people = [mesh for mesh in meshes if len(mesh.faces) <= 20_000][:7], list(invented_people(7))
    fit(studio, MeshChair(meshes[0]), people[:1])  # the compiled code is loaded
    for count in (20_000, 500_000):
        chairs = (MeshChair(subdivided(mesh, count)) for mesh in meshes)
        times = [
            median_ms([partial(fit, studio, chair, [who])]) / 1000 for chair, who in zip(chairs, people, strict=False)
        ]
        print_row(
            f"Fit {count:,} faces: median and longest of {len(times)}", f"{np.median(times):.1f} s, {max(times):.1f} s"
        )
    row("Adapt a chair at home", partial(adapt, studio), map(MeshChair, meshes), people)


def refining(studio: Studio, data: Path | None) -> None:
    survey = data and read_ansur(data).held_out().sample(20, 1)
    people = [survey.person(number, TAILORS_SEVEN) for number in range(20)] if survey else invented_people(20)
    support, seconds = Support(), dict[str, list[float]]()
    for number, person in enumerate(people):
        for generator in GENERATORS if number < 8 else [DEFAULT_GENERATOR]:
            design = Design(generator, 10 * number)
            chair, code = studio.conditioned(design, person), studio.code(design, person)
            searches = {
                "Refine": partial(refine, studio, design, [person], code, support, Locks()),
                "Carve": partial(carve, studio, chair, [person], support),
            }
            for name, search in searches.items():
                seconds.setdefault(f"{name}, {generator}", []).append(median_ms([search]) / 1000)
    for name, each in sorted(seconds.items()):
        print_row(f"{name}: median and longest of {len(each)}", f"{np.median(each):.1f} s, {max(each):.1f} s")


def run_command(*words: object) -> tuple[float, float]:
    """Run the program in a process of its own, and return its seconds and its peak megabytes."""
    started = time.perf_counter()
    process = subprocess.Popen([sys.executable, "-m", "bodyaware_studio", *map(str, words)], stdout=subprocess.DEVNULL)
    peak, ended = 0.0, os.pidfd_open(process.pid)
    while not select.select([ended], [], [], 0.25)[0]:  # polling faster would slow a job that has every core
        peak = max(peak, resident_mb(process.pid))
    seconds = time.perf_counter() - started
    os.close(ended)
    if process.wait():
        raise subprocess.CalledProcessError(process.returncode, process.args)
    return seconds, peak


def crowd(studio: Studio, _: Path | None) -> None:
    with TemporaryDirectory() as folder:
        write_mesh(chair := Path(folder) / "chair.glb", studio.unconditioned(Design(seed=1)).solid)
        took = {}
        for count, processes in ((1, 1), (1000, 1), (1000, 2)):
            lines = [
                f"{each.sex},{each.entered['stature']},{each.entered['weight']}" for each in invented_people(count)
            ]
            (people := Path(folder) / "people.csv").write_text("\n".join(["sex,stature_m,weight_kg", *lines]))
            took[count, processes], peak = run_command("sit", people, chair, "--processes", processes)
            figure = f"{took[count, processes]:.1f} s, peak {peak:.0f} MB"
            print_row(f"{count:,} in one chair, {processes} at a time", figure)
    start_up, one, two = took.values()
    without_start_up = (one - start_up) / (two - start_up)
    print_row("Two cores over one; and without start-up", f"{one / two:.2f}; {without_start_up:.2f} times")


def start(_: Studio, __: Path | None) -> None:
    print_row("--help", f"{np.median([run_command('--help')[0] for _ in range(5)]):.2f} s")
    drive_window("start")


def drive_window(job: str) -> None:
    """Run a job of window.py on a virtual screen, with settings of its own."""
    with TemporaryDirectory() as home:
        command = [sys.executable, str(Path(__file__).with_name("window.py")), job, str(time.time())]
        environment = os.environ | {"XDG_DATA_HOME": home, "XDG_CONFIG_HOME": home}
        subprocess.run(["xvfb-run", "-a", "-s", "-screen 0 1366x768x24", *command], env=environment, check=True)


SECTIONS = {
    "stages": stages,
    "start": start,
    "faces": faces,
    "fit": fitting,
    "refine": refining,
    "crowd": crowd,
    "drag": lambda *_: drive_window("drag"),
    "soak": lambda *_: drive_window("2000"),
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=", ".join(SECTIONS))
    parser.add_argument("--data", type=Path, help="adds real chairs, and refines for held-out ANSUR II people")
    options = parser.parse_args()
    use_one_thread()
    for section in options.sections or ("stages", "start"):
        SECTIONS[section](Studio(device="cpu"), options.data)
