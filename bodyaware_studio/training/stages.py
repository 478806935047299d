"""The stages that rebuild `resources/`, in the order in which they depend on each other."""

import logging
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import torch

from bodyaware_studio.errors import InputError
from bodyaware_studio.files.atomic import write_bytes
from bodyaware_studio.pipeline.request import GENERATORS
from bodyaware_studio.training import body_stages
from bodyaware_studio.training.conditioning.for_pose import condition_on_pose
from bodyaware_studio.training.conditioning.for_use import condition_on_use
from bodyaware_studio.training.moulded_stages import TEACHER_CHECKPOINT, implicit_generator, point_generator
from bodyaware_studio.training.parts_stage import parts_generator
from bodyaware_studio.training.run import Run
from bodyaware_studio.training.tetrahedra_stage import tetrahedra

_log = logging.getLogger(__name__)


def _conditioning(run: Run, generator: str) -> None:
    condition_on_pose(run, generator, condition_on_use(run, generator))


# A stage's own checkpoints all begin with its name.
STAGES: dict[str, Callable[[Run], None]] = {
    "body-model": body_stages.bake,
    "tetrahedra": tetrahedra,
    "population": body_stages.population,
    "slopes": body_stages.slopes,
    "slices": body_stages.slice_networks,
    "parts-generator": parts_generator,
    "implicit-generator": implicit_generator,
    "points-generator": point_generator,
    **{f"{name}-conditioning": partial(_conditioning, generator=name) for name in GENERATORS},
}
# The checkpoints that several stages learn from. Whichever runs first makes it, from the seed and effort alone.
_SHARED_CHECKPOINTS = {
    "population-bodies": {"population", "slices"},
    TEACHER_CHECKPOINT: {"implicit-generator", "points-generator"},
}


def chosen_stages(names: list[str]) -> list[str]:
    """`conditioning` stands for all three generators'. No name at all means every stage."""
    for name in names:
        if name not in (*STAGES, "conditioning"):
            raise InputError(f"There is no stage '{name}'. The stages are {', '.join(STAGES)}.")
    return [stage for stage in STAGES if not names or stage in names or stage.split("-")[-1] in names]


def train(run: Run, stages: list[str], restart: bool) -> None:
    if restart:
        _forget(run.checkpoints, stages)
    for stage in stages:
        for path, settings in _settings_files(run, stage).items():
            if path.exists() and (found := path.read_text(encoding="utf-8")) != settings:
                raise InputError(
                    f"{run.checkpoints} holds {path.stem} with other settings ({found}). "
                    "Add --restart, or use another folder."
                )
    for stage in stages:
        if _is_done(run.checkpoints, stage):
            _log.info("%s is done already; --restart does it again.", stage)
            continue
        for path, settings in _settings_files(run, stage).items():
            write_bytes(path, settings.encode())
        _log.info("Stage %s", stage)
        torch.manual_seed(run.seed)
        STAGES[stage](replace(run, stage=stage, started=time.monotonic()))
        write_bytes(run.checkpoints / f"{stage}.done", b"")


def _is_done(checkpoints: Path, stage: str) -> bool:
    return (checkpoints / f"{stage}.done").exists()


def _settings_files(run: Run, stage: str) -> dict[Path, str]:
    """For the stage, and for the shared checkpoints that it has yet to read: their settings files and content."""
    common = f"seed {run.seed}, effort {run.effort:g}"
    settings = {stage: f"{common}, target {run.target}, width {run.width}, meshes {run.meshes}"}
    if not _is_done(run.checkpoints, stage):
        settings |= {name: common for name, readers in _SHARED_CHECKPOINTS.items() if stage in readers}
    return {run.checkpoints / f"{name}.settings": text for name, text in settings.items()}


def _forget(checkpoints: Path, stages: list[str]) -> None:
    """All at once, so that stages which share a checkpoint make it once, and a stopped restart can resume."""
    names = set(stages)
    for name, readers in _SHARED_CHECKPOINTS.items():
        if readers.intersection(stages):
            # A stage that is half trained on the old one must not finish on the new one.
            names |= {name, *(reader for reader in readers if not _is_done(checkpoints, reader))}
    # Only our own endings: the folder may also hold the published weights, or the user's notes.
    patterns = [name + ending for name in names for ending in (".done", ".settings", ".pt", "-*.pt", "-*.safetensors")]
    patterns += [f"{name}.safetensors" for name in names & _SHARED_CHECKPOINTS.keys()]
    for path in {path for pattern in patterns for path in checkpoints.glob(pattern)}:
        path.unlink()
