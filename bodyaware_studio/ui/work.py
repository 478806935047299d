"""The commands' work, which runs on the worker and is reached through `lazy_call`, as its imports are slow."""

import hashlib
import logging
import threading
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from PIL.Image import Image

from bodyaware_studio.body.builder import Body, BodyBuilder
from bodyaware_studio.chairs.blueprint import Blueprint
from bodyaware_studio.chairs.boards import board_chair
from bodyaware_studio.chairs.chair import Chair
from bodyaware_studio.chairs.locks import round_for_lock, widest_ranges
from bodyaware_studio.chairs.proportions import FIT_SIZES, Range
from bodyaware_studio.design.measuring import Sensitivity, worth_measuring
from bodyaware_studio.design.progress import Progress
from bodyaware_studio.design.refine import Refined
from bodyaware_studio.design.request import DEFAULT_VARIANTS, REFINABLE, VARIANTS, Request, default_variants
from bodyaware_studio.design.run import run
from bodyaware_studio.design.safe_ranges import safe_range
from bodyaware_studio.design.specification import Design
from bodyaware_studio.design.studio import Studio
from bodyaware_studio.errors import InputError, UnclearFrameError
from bodyaware_studio.io.atomic import write_bytes
from bodyaware_studio.io.chairs.importer import read_chair
from bodyaware_studio.io.chairs.interpretations import FileFrame
from bodyaware_studio.io.poses.formats import read_pose, write_pose
from bodyaware_studio.io.reading import read_bytes
from bodyaware_studio.io.smpl_model import read_smpl_model
from bodyaware_studio.networks import use_one_thread
from bodyaware_studio.project.brief import ModelFile
from bodyaware_studio.project.comparison import Comparison, chair_named, compare, preview, seat_household
from bodyaware_studio.project.document import Document
from bodyaware_studio.project.editing import has_design, locks_on_right, with_own_design
from bodyaware_studio.project.file import project_bytes
from bodyaware_studio.project.ranking import Ranking, rank_document
from bodyaware_studio.reporting.rendering.pictures import chair_picture
from bodyaware_studio.reporting.rendering.staging import stage_comparison
from bodyaware_studio.reporting.rendering.tape_guide import TapeGuide, tape_guide
from bodyaware_studio.reporting.wording.setting import sitting_warning
from bodyaware_studio.reporting.wording.structure import describe_structure
from bodyaware_studio.reporting.wording.summary import comparison_rows, describe_advice, describe_comparison
from bodyaware_studio.ui.project_file import FileVersion, replace_version
from bodyaware_studio.ui.session import DisplayOptions, SessionResult

_SizesAndBlueprint = tuple[dict[str, float], Blueprint | None]
_MAX_MODEL_MEGABYTES = 1000
_shipped_body_lock = threading.Lock()
_Builders = dict[ModelFile | None, BodyBuilder]
_log = logging.getLogger(__name__)
use_one_thread()  # here it runs once, and before any thread computes


class WindowStudio(Studio):
    """A studio that borrows its model's body builder from the window's `builders`, when a body is first needed."""

    def __init__(self, builders: _Builders, model: ModelFile | None) -> None:
        super().__init__()
        self._builders, self._model_file = builders, model
        self.last_comparison: Comparison | None = None  # from which a preview starts

    @cached_property
    def builder(self) -> BodyBuilder:
        model = self._model_file
        if model is None:
            with _shipped_body_lock:  # a builder is slow to make, so only one thread does
                if None not in self._builders:
                    self._builders[None] = BodyBuilder()
        elif model not in self._builders:
            raise InputError(f"This needs the project's body model, the SMPL file {model.name}. Find it first.")
        return self._builders[model]


def compute(
    studio: WindowStudio, progress: Progress, request: int, document: Document, display: DisplayOptions, seated: bool
) -> SessionResult:
    """Compute everything that the window shows after one change."""
    if display.preview and studio.last_comparison:
        comparison = preview(studio, studio.last_comparison, document, seated)
    else:
        comparison = compare(studio, document, seated, progress)
    studio.last_comparison = comparison
    members = seat_household(studio, document, document.current_set) if display.view.shows_set else ()
    scene = stage_comparison(comparison, display.view, display.posing or document.fit_to_pose, members)
    right, seat = comparison.chairs[1], comparison.prepared[1].seat
    sizes, ranges = right.sizes(seat), right.parameter_ranges or widest_ranges(seat.scale if seat else 1.0)
    if not seated:
        return SessionResult(request, comparison, scene, [], "", sizes, ranges)
    results, units = comparison.results, display.units
    paper_loss = display.paper_loss or document.design.aim == "paper"
    rows = comparison_rows(results, units, document.design.target_pose, paper_loss, not comparison.is_preview)
    summary, advice = describe_comparison(results, units), describe_advice(results[1], units)
    result = SessionResult(request, comparison, scene, rows, summary, sizes, ranges, advice)
    if comparison.is_preview:
        return result
    soundness, warning = describe_structure(results[1], units), sitting_warning(results[1])
    return replace(result, soundness=soundness, fails=not results[1].is_sound, warning=warning)


def save(studio: Studio, progress: Progress, replaced: FileVersion, document: Document) -> FileVersion:
    """Save the document with its generated chairs. `replaced` is the only version that may be overwritten."""
    stored_chairs = {}
    generated = dict.fromkeys([*DEFAULT_VARIANTS, *VARIANTS.keys() & document.sides])
    for variant in ["conditioned"] if document.original else generated:
        try:
            stored_chairs[document.chair_digest(variant)] = chair_named(studio, document, variant)
        except Exception as error:  # such as a missing body model; what the user set must be saved all the same
            _log.warning("The project is saved without its %s chair, which could not be made: %s", variant, error)
    return replace_version(replaced, project_bytes(replace(document, stored_chairs=stored_chairs)))


def back_up(studio: Studio, progress: Progress, path: Path, document: Document | None, comment: bytes) -> None:
    """Write the backup, or remove it if there is no document. No chair is generated, so a drag is hardly slowed."""
    if document:
        write_bytes(path, project_bytes(document, comment), private=True)
    else:
        path.unlink(missing_ok=True)


def load_pose(studio: Studio, progress: Progress, path: Path, frame: int) -> tuple[float, ...]:
    return (0.0, 0.0, 0.0, *read_pose(str(path), frame)[3:].tolist())


def save_pose(studio: Studio, progress: Progress, path: Path, document: Document) -> None:
    write_pose(path, document.pose)


def load_body_model(
    studio: Studio, progress: Progress, builders: _Builders, path: Path, wanted: ModelFile | None
) -> ModelFile:
    """Add the builder of a user's own SMPL file. If a model is `wanted`, refuse a file of any other content."""
    progress.step("Preparing the body model", 0.3)
    model = ModelFile(path.name, hashlib.sha256(read_bytes(path, _MAX_MODEL_MEGABYTES)).hexdigest())
    if wanted and model != wanted:
        raise InputError(
            f"{path}: its content is not that of {wanted.name}, which this project was made with. To change the "
            "project's body to it, use File → Body model."
        )
    if model not in builders:
        builders[model] = BodyBuilder(read_smpl_model(path))
    return model


def load_chair(
    studio: Studio, progress: Progress, path: Path, *answers: Any
) -> tuple[Chair, list[str]] | UnclearFrameError:
    """Return the file's chair with the remarks on it, or the question that the user must answer first."""
    progress.step("Reading the chair", 0.3)
    remarks: list[str] = []
    try:
        return read_chair(path, FileFrame(*answers), remarks.append), remarks
    except UnclearFrameError as question:
        return question


def right_chair(studio: Studio, progress: Progress, document: Document) -> Chair:
    return chair_named(studio, document, document.sides[1])


def sizes_and_blueprint(studio: Studio, progress: Progress, document: Document) -> _SizesAndBlueprint:
    """Return all of the right chair's sizes, and its blueprint if it has one."""
    chair = right_chair(studio, progress, document)
    return studio.sizes(chair), chair.tree.blueprint if chair.tree else None


def fit_and_blueprint(studio: Studio, progress: Progress, document: Document) -> _SizesAndBlueprint:
    """Return the sizes that make the right chair fit, with the locks that it meets, and its blueprint if it has one."""
    sizes, blueprint = sizes_and_blueprint(studio, progress, document)
    fit = {name: round_for_lock(name, sizes[name]) for name in FIT_SIZES if name in sizes}
    locks = locks_on_right(document)
    return {name: value for name, value in locks.values.items() if name not in locks.unmet(sizes)} | fit, blueprint


def find_safe_range(studio: Studio, progress: Progress, chair: Chair, name: str, document: Document) -> Range | None:
    return safe_range(chair, name, locks_on_right(document), studio.body(document.person).mass, progress)


def _search(studio: Studio, progress: Progress, request: Request) -> Refined:
    chair = run(request, studio, progress).chair()
    return Refined(chair, studio.unmet_locks(chair, request.design.locks))


def refine(studio: Studio, progress: Progress, document: Document) -> Refined:
    start = document.sides[1] if document.sides[1] in REFINABLE else "conditioned"
    return _search(studio, progress, document.request([document.person], "refined", refine_from=start))


def carve(studio: Studio, progress: Progress, document: Document) -> Chair | None:
    """Return the right chair carved, within its own locks, or None if no carving would make a noticeable difference."""
    chair = right_chair(studio, progress, document)
    design = with_own_design(document).design if has_design(document) else Design()
    request = Request([document.person], design, document.setting, variants=["carved"], chairs=[chair])
    carved = run(request, studio, progress).chair()
    return None if carved is chair else carved


def fit_to_all(studio: Studio, progress: Progress, document: Document) -> Refined:
    last = default_variants(document.design)[-1]
    return _search(studio, progress, document.request(document.people, last, "together"))


def rank(studio: Studio, progress: Progress, document: Document) -> Ranking:
    return rank_document(studio, document, progress)


def make_set(studio: Studio, progress: Progress, document: Document) -> Sequence[Chair]:
    return run(document.request(document.people, "conditioned", "matching"), studio, progress).chairs["conditioned"]


def rework_set(studio: Studio, progress: Progress, document: Document, names: list[str], step: str) -> Sequence[Chair]:
    """Return a set "refined", starting again from its design, or "carved", starting from its chairs."""
    people, brief = [document.as_made_for(name).person for name in names], document.briefs[names[0]]
    chairs = [document.kept_chairs[name] for name in names] if step == "carved" else []
    original = brief.original.chair if brief.original else None
    request = Request(people, brief.design, brief.support, "matching", [step], chairs=chairs, original=original)
    return run(request, studio, progress).chairs[step]


def make_board(studio: Studio, progress: Progress, sizes: dict[str, float]) -> Chair:
    return board_chair(**sizes)


def next_measurements(studio: Studio, progress: Progress, document: Document) -> list[Sensitivity]:
    original = document.original.chair if document.original else None
    return worth_measuring(studio, document.design, document.person, document.support, progress, original)


def draw_chair(studio: Studio, progress: Progress, chair: Chair, size: tuple[int, int]) -> Image:
    return chair_picture(chair, size)


def draw_seed(studio: Studio, progress: Progress, design: Design, size: tuple[int, int]) -> Image:
    return chair_picture(studio.raw_chair(design, studio.code(design, None)), size)


def draw_tape_guide(studio: Studio, progress: Progress, body: Body, name: str) -> TapeGuide:
    return tape_guide(body, name)
