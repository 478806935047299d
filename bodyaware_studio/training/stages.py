"""The stages that rebuild `resources/`, and which of them a run does."""

import json
import logging
from collections.abc import Callable
from functools import partial
from pathlib import Path

import torch

from bodyaware_studio.errors import InputError
from bodyaware_studio.generators.registry import GENERATORS
from bodyaware_studio.io.atomic import write_bytes
from bodyaware_studio.training import body_stages
from bodyaware_studio.training.conditioning.for_paper import condition_on_paper
from bodyaware_studio.training.conditioning.for_pose import condition_on_pose
from bodyaware_studio.training.conditioning.for_use import condition_on_use
from bodyaware_studio.training.moulded_stages import implicit_generator
from bodyaware_studio.training.parts_stage import parts_generator
from bodyaware_studio.training.points_stage import point_generator
from bodyaware_studio.training.recipes import RECIPES, Inputs, inputs_of, stale_stages, why_stale
from bodyaware_studio.training.run import Run
from bodyaware_studio.training.tetrahedra_stage import tetrahedra

_log = logging.getLogger(__name__)


_CONDITIONING = {"conditioning": condition_on_use, "pose": condition_on_pose, "paper": condition_on_paper}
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
    **{f"{name}-{kind}": partial(stage, name=name) for name in GENERATORS for kind, stage in _CONDITIONING.items()},
}
# The checkpoints that several stages learn from. Whichever runs first makes it, from the seed and effort alone.
_SHARED_CHECKPOINTS = {
    "population-bodies": {"population", "slices"},
}


def chosen_stages(names: list[str]) -> list[str]:
    """`conditioning` stands for all the proxies and warps; `pose` and `paper` for those of that kind."""
    kinds = {*names, *(_CONDITIONING if "conditioning" in names else ())}
    for name in names:
        if name not in (*STAGES, *_CONDITIONING):
            raise InputError(f"There is no stage '{name}'. The stages are {', '.join(STAGES)}.")
    return [stage for stage in RECIPES if stage in names or stage.split("-")[-1] in kinds & _CONDITIONING.keys()]


def planned(run: Run, named: list[str], restart: bool) -> dict[str, str]:
    """The stages to do, with the reasons. If none is named, they are the stale ones, or on a restart all."""
    if named:
        return dict.fromkeys(named, "it was named")
    return stale_stages(run.data, run.settings, STAGES if restart else ())


def train(run: Run, named: list[str], restart: bool) -> None:
    stages = planned(run, named, restart)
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
    """The names under which its checkpoints are kept."""
    return [stage, *(name for name, readers in _SHARED_CHECKPOINTS.items() if stage in readers)]


def _made_from(checkpoints: Path, owner: str) -> Inputs:
    path = checkpoints / f"{owner}.inputs"
    return dict(json.loads(path.read_bytes())) if path.exists() else {}


def _refuse_other_settings(run: Run, stage: str) -> None:
    """A mistyped option must not cost hours of checkpoints."""
    for owner in _owners(stage)[: 1 if _is_done(run.checkpoints, stage) else None]:
        found = _made_from(run.checkpoints, owner)
        if others := [
            f"{name} {found[name]!r}" for name, value in run.settings.items() if found.get(name, value) != value
        ]:
            raise InputError(
                f"{run.checkpoints} holds {owner} with other settings ({', '.join(others)}). "
                "Add --restart, or use another folder."
            )


def _drop_outdated(run: Run, stage: str, inputs: Inputs) -> None:
    """Checkpoints are resumed only if they were made from these very inputs."""
    shared = {name: value for name, value in inputs.items() if name not in ("width", "meshes")}
    wanted = dict(zip(_owners(stage), (inputs, shared), strict=False))
    outdated = [owner for owner, own in wanted.items() if _made_from(run.checkpoints, owner) != own]
    _remove(run.checkpoints, {stage, *outdated} if outdated else set())
    for owner, own in wanted.items():
        write_bytes(run.checkpoints / f"{owner}.inputs", json.dumps(own).encode())


def _forget(checkpoints: Path, stages: list[str]) -> None:
    """All at once, so that stages which share a checkpoint make it once, and a stopped restart can resume."""
    names = set(stages)
    for name, readers in _SHARED_CHECKPOINTS.items():
        if readers.intersection(stages):
            # A stage that is half trained on the old one must not finish on the new one.
            names |= {name, *(reader for reader in readers if not _is_done(checkpoints, reader))}
    _remove(checkpoints, names)


def _remove(checkpoints: Path, names: set[str]) -> None:
    # Only our own endings: the folder may also hold the published weights, or the user's notes.
    patterns = [
        name + ending
        for name in names
        for ending in (".done", ".inputs", ".seconds", ".pt", "-*.pt", "-*-sits.safetensors")
    ]
    patterns += [f"{name}.safetensors" for name in names & _SHARED_CHECKPOINTS.keys()]
    for path in {path for pattern in patterns for path in checkpoints.glob(pattern)}:
        path.unlink()
