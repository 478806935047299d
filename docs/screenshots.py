"""Redraws the screenshots of the README and the guide, from the real window, and the sheet of padded chairs."""

import argparse
import os
import time
from dataclasses import replace
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from bodyaware_studio.body.measurements import SEXES, Person
from bodyaware_studio.body.population import Population
from bodyaware_studio.body.pose import PRESETS
from bodyaware_studio.chairs.blueprint import Blueprint
from bodyaware_studio.chairs.boards import board_chair
from bodyaware_studio.chairs.fabrics import FABRICS
from bodyaware_studio.chairs.locks import Locks
from bodyaware_studio.chairs.mesh_chair import MeshChair
from bodyaware_studio.chairs.style import Style
from bodyaware_studio.design.specification import Design
from bodyaware_studio.design.studio import Studio
from bodyaware_studio.fabrication.parts_chair import PartsChair
from bodyaware_studio.project.document import Document
from bodyaware_studio.reporting.rendering.chairs import chair_drawables
from bodyaware_studio.reporting.rendering.photograph import photograph
from bodyaware_studio.reporting.rendering.pictures import contact_sheet, write_picture
from bodyaware_studio.reporting.rendering.rasteriser import PORTRAIT_VIEW
from bodyaware_studio.reporting.rendering.views import View
from bodyaware_studio.reporting.units import Units, board_name
from bodyaware_studio.scoring.support import Support
from bodyaware_studio.ui.application import keep_triton_out
from bodyaware_studio.ui.revision import OpenProject
from bodyaware_studio.ui.window import MainWindow

COUPLE = (
    Person("Shorter client", "female", {"stature": 1.58, "weight": 61.0}),
    Person("Taller client", "male", {"stature": 1.91, "weight": 94.0}),
)
DINING, DESK = Support(use="dining", table=0.75, footrest="auto"), Support(use="desk", footrest="auto")
BOARDS = ((0.42, 0.4), (0.45, 0.42), (0.47, 0.42), (0.47, 0.46), (0.5, 0.44))
KITCHEN_CHAIR = {"seat_height": 0.48, "seat_depth": 0.46, "seat_width": 0.45}


def staff() -> tuple[Person, ...]:
    population = Population.load()
    people = (population.percentile(sex, percent) for sex in SEXES for percent in np.linspace(3, 97, 20))
    return tuple(replace(person, name=f"Staff {number}") for number, person in enumerate(people, 1))


def draw_upholstered(folder: Path) -> None:
    """Draw the first lounge seeds as they come, fitted to one person and each in the next fabric."""
    studio, tiles = Studio(), []
    for seed, fabric, wood in zip(range(12), cycle(FABRICS), cycle(("white-oak", "walnut", "ash", "cherry"))):
        chair = studio.conditioned(Design(seed=seed, wood=wood, fabric=fabric), COUPLE[0], Support(use="lounge"))
        tiles.append((photograph(chair_drawables(chair).values(), PORTRAIT_VIEW, (260, 300)), f"{seed}: {fabric}"))
    write_picture(folder / "upholstered.jpg", contact_sheet(tiles, 6))


def settle(window: MainWindow) -> None:
    for _ in range(2):  # what is seen may ask for more
        while not (window.view_area.viewport and window.session.worker.idle):
            QApplication.processEvents()
            time.sleep(0.02)  # unlike Qt's waits, it lets the worker have the interpreter
        QTest.qWait(250)


def draw_all(window: MainWindow, folder: Path, every: bool) -> None:
    session = window.session

    def shoot(name: str, step: int, view: View = View.ON_CHAIR, finding: int = 0, in_docs: bool = True) -> None:
        settle(window)
        window.steps.setCurrentIndex(step)
        window.result_tabs.setCurrentIndex(finding)
        session.set_display(view=view)
        settle(window)
        if in_docs or every:
            window.screen().grabWindow(window.winId()).save(str(folder / f"{name}.png"))

    def begin(document: Document) -> None:
        session.replace_project(OpenProject.of(document))

    shoot("window", 0)
    window.tasks.carve()
    shoot("carved", 0)
    begin(Document(COUPLE, support=DINING).with_choices(seed=3, wood="cherry"))
    shoot("use", 1, View.SITTER)
    window.tasks.make_set()
    shoot("set", 0, View.SET, 1)
    shoot("household", 3, View.HOUSEHOLD, 1, in_docs=False)
    window.export_dialog.present("proposal")
    settle(window)
    window.export_dialog.grab().save(str(folder / "export.png"))
    style = {"tradition": "windsor", "back": "slats", "arms": "open"}
    begin(Document(COUPLE[1:]).with_choices(seed=7, locks=Locks({"seat_height": 0.46}), style=style, wood="ash"))
    settle(window)
    window.chair.select("comb")
    shoot("maker", 2, View.CHAIR)
    window.chair.select("")
    window.results.table.scrollToBottom()
    shoot("whole-chair", 2, View.EXPLODED, in_docs=False)
    shoot("stresses", 3, View.STRESSES)
    window.results.table.scrollToTop()
    document = Document(staff(), 2, support=DESK)
    for height, depth in BOARDS:
        sizes = {"seat_height": height, "seat_depth": depth, "seat_width": 0.48}
        document = document.with_kept(board_name(sizes, Units()), board_chair(**sizes), len(document.kept_chairs) % 2)
    begin(document)
    window.tasks.rank()
    shoot("group", 1, View.ON_BODY, 2)
    kitchen = MeshChair(PartsChair(Blueprint.of(Style(), KITCHEN_CHAIR)).surface)
    begin(Document(COUPLE[:1]).with_kept("Kitchen chair", kitchen, 0))
    window.fitting.fit.click()
    shoot("fitting", 2)
    sizes = {"seat_height": 0.48, "seat_depth": 0.46, "seat_width": 0.46}
    begin(Document(COUPLE[:1]).with_kept(board_name(sizes, Units()), board_chair(**sizes), 0))
    window.fitting.adapt.click()
    settle(window)
    window.adapt_dialog.grab().save(str(folder / "adapting.png"))
    posed = Document(COUPLE[1:], fit_to_pose=True, pose=tuple(PRESETS["reclined"].pose()))
    begin(posed.with_choices(generator="implicit", seed=1))
    window.purpose_tabs.setCurrentWidget(window.pose)
    window.choose_theme(window.dark or not every)
    shoot("pose", 1, View.SITTER)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=Path(__file__).parent / "images")
    parser.add_argument("--size", type=int, nargs=2, default=(1366, 768))
    parser.add_argument("--every", action="store_true", help="also the views that the docs leave out")
    parser.add_argument("--dark", action="store_true")
    options = parser.parse_args()
    keep_triton_out()
    draw_upholstered(options.out)
    with TemporaryDirectory() as home:
        os.environ.update(XDG_DATA_HOME=home, XDG_CONFIG_HOME=home)
        application = QApplication([])
        main_window = MainWindow()
        main_window.resize(*options.size)
        main_window.show()
        main_window.choose_theme(options.dark)
        draw_all(main_window, options.out, options.every)
        main_window.shut_down()
