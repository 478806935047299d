"""The `train` command."""

import os
from argparse import Namespace
from pathlib import Path

from bodyaware_studio.io.atomic import make_folder, write_bytes
from bodyaware_studio.networks import choose_device
from bodyaware_studio.shipped import FOLDER_VARIABLE, resource_folder
from bodyaware_studio.training.recipes import SHIPPED
from bodyaware_studio.training.run import Run
from bodyaware_studio.training.stages import chosen_stages, plan_stages, train
from bodyaware_studio.training.workers import Workers


def _fill_output_folder(out: Path, copy_trained: bool) -> None:
    """Copy the resources that `out` lacks. Those that training rebuilds are copied only if `copy_trained`."""
    make_folder(out)
    for path in resource_folder().glob("*.*"):
        is_trained = path.name.partition(".")[0] in SHIPPED
        if (copy_trained or not is_trained) and not (out / path.name).exists():
            write_bytes(out / path.name, path.read_bytes())


def run(arguments: Namespace) -> None:
    stages = chosen_stages(arguments.stages)
    if arguments.out:
        if not arguments.dry_run:
            _fill_output_folder(arguments.out, copy_trained=bool(stages))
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
        reasons = plan_stages(settings, stages, arguments.restart)
        print("\n".join(f"{stage}: {why}" for stage, why in reasons.items()) or "Nothing is stale.")
        return
    make_folder(arguments.checkpoints)
    train(settings, stages, arguments.restart)
