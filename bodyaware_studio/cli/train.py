"""The `train` command."""

import os
from argparse import Namespace
from pathlib import Path

from bodyaware_studio.io.atomic import make_folder, write_bytes
from bodyaware_studio.networks import choose_device
from bodyaware_studio.shipped import FOLDER_VARIABLE, resource_folder
from bodyaware_studio.training.run import Run
from bodyaware_studio.training.stages import chosen_stages, planned, train
from bodyaware_studio.training.workers import Workers


def _prepare(out: Path, needs_the_rest: bool) -> None:
    make_folder(out)
    for path in resource_folder().glob("*.*"):
        is_trained = path.name.endswith((".safetensors", ".card.json"))
        if (needs_the_rest or not is_trained) and not (out / path.name).exists():
            write_bytes(out / path.name, path.read_bytes())


def run(arguments: Namespace) -> None:
    stages = chosen_stages(arguments.stages)
    if arguments.out:
        if not arguments.dry_run:
            _prepare(arguments.out, needs_the_rest=bool(stages))
        os.environ[FOLDER_VARIABLE] = str(arguments.out.resolve())  # later stages and their workers read from there
    settings = Run(
        data=arguments.data,
        checkpoints=arguments.checkpoints,
        seed=arguments.seed,
        effort=arguments.effort,
        device=choose_device(arguments.device),
        workers=Workers(arguments.processes, arguments.cluster),
        width=arguments.width,
        meshes=arguments.meshes,
    )
    if arguments.dry_run:
        reasons = planned(settings, stages, arguments.restart)
        print("\n".join(f"{stage}: {why}" for stage, why in reasons.items()) or "Nothing is stale.")
        return
    make_folder(arguments.checkpoints)
    train(settings, stages, arguments.restart)
