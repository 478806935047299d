"""The `train` command."""

import os
from argparse import Namespace

from bodyaware_studio.files.atomic import make_folder, write_bytes
from bodyaware_studio.networks import choose_device
from bodyaware_studio.shipped import FOLDER_VARIABLE, resource_folder
from bodyaware_studio.training.run import Run
from bodyaware_studio.training.stages import chosen_stages, train
from bodyaware_studio.training.workers import Workers


def run(arguments: Namespace) -> None:
    stages = chosen_stages(arguments.stages)
    make_folder(arguments.checkpoints)
    if arguments.out:
        make_folder(arguments.out)
        for path in resource_folder().glob("*.*"):
            if not (arguments.out / path.name).exists():
                write_bytes(arguments.out / path.name, path.read_bytes())
        os.environ[FOLDER_VARIABLE] = str(arguments.out.resolve())  # later stages and their workers read from there
    settings = Run(
        data=arguments.data,
        checkpoints=arguments.checkpoints,
        seed=arguments.seed,
        effort=arguments.effort,
        device=choose_device(arguments.device),
        workers=Workers(arguments.processes, arguments.cluster),
        target=arguments.target,
        width=arguments.width,
        meshes=arguments.meshes,
    )
    train(settings, stages, arguments.restart)
