"""Opens the window."""

import sys
from argparse import Namespace

from bodyaware_studio.errors import InputError


def run(arguments: Namespace) -> int:
    if arguments.project and not arguments.project.is_file():
        raise InputError(
            f"{arguments.project} is neither a command nor a project file (see `bodyaware-studio --help`)."
        )
    if sys.platform == "win32":
        import torch  # noqa: F401 - on Windows its libraries fail to load after Qt's
    from bodyaware_studio.ui.application import open_window

    return open_window(arguments.project)
