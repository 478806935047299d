"""The stages that rebuild `resources/`, in the order in which they depend on each other."""

import logging
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import torch

from bodyaware_studio.errors import InputError
from bodyaware_studio.files.atomic import write_bytes
from bodyaware_studio.pipeline.request import GENERATORS
from bodyaware_studio.training import body_stages
from bodyaware_studio.training.conditioning_stage import conditioning
from bodyaware_studio.training.moulded_stages import implicit_generator, point_generator
from bodyaware_studio.training.parts_stage import parts_generator
from bodyaware_studio.training.run import Run
from bodyaware_studio.training.tetrahedra_stage import tetrahedra

_log = logging.getLogger(__name__)

# A stage's checkpoints all begin with its name.
STAGES: dict[str, Callable[[Run], None]] = {
    "body-model": body_stages.bake,
    "tetrahedra": tetrahedra,
    "population": body_stages.population,
    "slopes": body_stages.slopes,
    "slices": body_stages.slice_networks,
    "parts-generator": parts_generator,
    "implicit-generator": implicit_generator,
    "points-generator": point_generator,
    **{f"{name}-conditioning": partial(conditioning, generator_name=name) for name in GENERATORS},
}


def chosen_stages(names: list[str]) -> list[str]:
    """`conditioning` stands for all three generators'. No name at all means every stage."""
    for name in names:
        if name not in (*STAGES, "conditioning"):
            raise InputError(f"There is no stage '{name}'. The stages are {', '.join(STAGES)}.")
    return [stage for stage in STAGES if not names or stage in names or stage.split("-")[-1] in names]


def train(run: Run, stages: list[str], restart: bool) -> None:
    settings = f"seed {run.seed}, effort {run.effort:g}, target {run.target}, width {run.width}, meshes {run.meshes}"
    for stage in stages:
        if restart:
            for path in run.checkpoints.glob(f"{stage}[.-]*"):
                path.unlink()
        begun, done = run.checkpoints / f"{stage}.settings", run.checkpoints / f"{stage}.done"
        if begun.exists() and begun.read_text(encoding="utf-8") != settings:
            raise InputError(
                f"{run.checkpoints} holds {stage} with other settings ({begun.read_text(encoding='utf-8')}). "
                "Add --restart, or use another folder."
            )
        write_bytes(begun, settings.encode())
        if done.exists():
            _log.info("%s is done already; --restart does it again.", stage)
            continue
        _log.info("Stage %s", stage)
        torch.manual_seed(run.seed)
        STAGES[stage](replace(run, stage=stage, started=time.monotonic()))
        write_bytes(done, b"")
