"""Chooses the stages that a `train` command runs, runs them, and keeps their checkpoints consistent."""

import json
import logging
from collections.abc import Callable
from functools import partial
from pathlib import Path

import torch

from bodyaware_studio.errors import InputError
from bodyaware_studio.io.atomic import write_bytes
from bodyaware_studio.training import body_stages
from bodyaware_studio.training.conditioning.for_comfort import PaperTrainer, UseTrainer
from bodyaware_studio.training.conditioning.for_pose import PoseTrainer
from bodyaware_studio.training.conditioning.rounds import WarpTrainer
from bodyaware_studio.training.conditioning_plans import PLANS
from bodyaware_studio.training.moulded_stages import train_implicit_generator
from bodyaware_studio.training.parts_stage import train_parts_generator
from bodyaware_studio.training.points_stage import train_point_generator
from bodyaware_studio.training.recipes import DEFAULT_STAGES, RECIPES, Inputs, inputs_of, stale_stages, why_stale
from bodyaware_studio.training.run import Run

_log = logging.getLogger(__name__)
_CONDITIONING: dict[str, type[WarpTrainer]] = {"conditioning": UseTrainer, "pose": PoseTrainer, "paper": PaperTrainer}


def _condition(name: str, kind: str, run: Run) -> None:
    _CONDITIONING[kind](run, name).train()


# A stage's own checkpoints all begin with its name.
STAGES: dict[str, Callable[[Run], None]] = {
    "body-model": body_stages.make_body_model,
    "tetrahedra": body_stages.make_tetrahedra,
    "population": body_stages.make_population,
    "slopes": body_stages.make_slopes,
    "slices": body_stages.train_slice_networks,
    "parts-generator": train_parts_generator,
    "implicit-generator": train_implicit_generator,
    "points-generator": train_point_generator,
    **{f"{name}-{kind}": partial(_condition, name, kind) for name in PLANS for kind in _CONDITIONING},
}
# The checkpoints that several stages learn from. Whichever runs first makes it, from the seed and effort alone.
_SHARED_CHECKPOINTS = {"population-bodies": {"population", "slices"}}


def chosen_stages(names: list[str]) -> list[str]:
    """Return the named stages in order. `conditioning` stands for all warps, and `pose` or `paper` for that kind."""
    kinds = {*names, *(_CONDITIONING if "conditioning" in names else ())}
    for name in names:
        if name not in (*STAGES, *_CONDITIONING):
            raise InputError(f"There is no stage '{name}'. The stages are {', '.join(STAGES)}.")
    return [stage for stage in RECIPES if stage in names or stage.split("-")[-1] in kinds & _CONDITIONING.keys()]


def plan_stages(run: Run, named: list[str], restart: bool) -> dict[str, str]:
    """Return the stages to run, with the reasons. If none is named, they are the stale ones, or all on a restart."""
    if named:
        return dict.fromkeys(named, "it was named")
    stale = stale_stages(run.data, run.settings)  # this also refuses a bad `--data`, before a restart drops anything
    return dict.fromkeys(DEFAULT_STAGES, "it is to be redone") if restart else stale


def train(run: Run, named: list[str], restart: bool) -> None:
    stages = plan_stages(run, named, restart)
    if restart:
        _forget(run.checkpoints, list(stages))
    for stage in stages:
        _refuse_other_settings(run, stage)
    for stage, why in stages.items():
        inputs = inputs_of(stage, run.data, run.settings)  # only now, as the stages before may have changed them
        if not why_stale(stage, inputs) and (_is_done(run.checkpoints, stage) or not (named or restart)):
            _log.info("%s is done already; --restart does it again.", stage)
            continue
        _drop_outdated(run, stage, inputs)
        _log.info("Stage %s: %s.", stage, why)
        torch.manual_seed(run.seed)
        STAGES[stage](run.for_stage(stage, inputs))
        write_bytes(run.checkpoints / f"{stage}.done", b"")
    _log.info("Done." if stages else "Nothing is stale; --restart trains everything again.")


def _is_done(checkpoints: Path, stage: str) -> bool:
    return (checkpoints / f"{stage}.done").exists()


def _owners(stage: str) -> list[str]:
    """Return the names under which the stage's checkpoints are kept: its own, and then any shared one."""
    return [stage, *(name for name, readers in _SHARED_CHECKPOINTS.items() if stage in readers)]


def _recorded_inputs(checkpoints: Path, owner: str) -> Inputs:
    path = checkpoints / f"{owner}.inputs"
    return dict(json.loads(path.read_bytes())) if path.exists() else {}


def _refuse_other_settings(run: Run, stage: str) -> None:
    """Raise if the checkpoints were made with other settings, so that a mistyped option cannot cost hours of work."""
    for owner in [stage] if _is_done(run.checkpoints, stage) else _owners(stage):
        recorded = _recorded_inputs(run.checkpoints, owner)
        others = [name for name, value in run.settings.items() if recorded.get(name, value) != value]
        if others:
            listed = ", ".join(f"{name} {recorded[name]!r}" for name in others)
            raise InputError(
                f"{run.checkpoints} holds {owner} with other settings ({listed}). Add --restart, or use another folder."
            )


def _drop_outdated(run: Run, stage: str, inputs: Inputs) -> None:
    """Remove the stage's checkpoints unless they were made from exactly these inputs, and record the inputs."""
    shared = {name: value for name, value in inputs.items() if name not in ("width", "meshes")}
    wanted = dict(zip(_owners(stage), (inputs, shared), strict=False))
    outdated = [owner for owner, own in wanted.items() if _recorded_inputs(run.checkpoints, owner) != own]
    _remove(run.checkpoints, {stage, *outdated} if outdated else set())
    for owner, own in wanted.items():
        write_bytes(run.checkpoints / f"{owner}.inputs", json.dumps(own).encode())


def _forget(checkpoints: Path, stages: list[str]) -> None:
    """Remove these stages' checkpoints at once, so that a shared one is remade once and a stopped restart resumes."""
    names = set(stages)
    for name, readers in _SHARED_CHECKPOINTS.items():
        if readers.intersection(stages):
            # A stage that is half trained on the old checkpoint must not finish on the new one.
            names |= {name, *(reader for reader in readers if not _is_done(checkpoints, reader))}
    _remove(checkpoints, names)


def _remove(checkpoints: Path, names: set[str]) -> None:
    # Only our own endings: the folder may also hold the published weights, or the user's notes.
    endings = (".done", ".inputs", ".seconds", ".pt", "-*.pt", "-*-sits.safetensors")
    patterns = [name + ending for name in names for ending in endings]
    patterns += [f"{name}.safetensors" for name in names & _SHARED_CHECKPOINTS.keys()]
    for path in {path for pattern in patterns for path in checkpoints.glob(pattern)}:
        path.unlink()
