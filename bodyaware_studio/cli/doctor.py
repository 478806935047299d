"""The `doctor` command, which reports what is installed and whether it works."""

import platform
from argparse import Namespace
from importlib.metadata import PackageNotFoundError, version

from bodyaware_studio import __version__
from bodyaware_studio.errors import ResourceError
from bodyaware_studio.networks import available_devices
from bodyaware_studio.shipped import load_arrays, resource_folder
from bodyaware_studio.training.recipes import SHIPPED
from bodyaware_studio.ui.graphics_check import GraphicsCheck

_PACKAGES = ("torch", "numpy", "numba", "trimesh", "manifold3d", "PySide6-Essentials", "pyvista", "vtk", "smplx")


def run(_: Namespace) -> int:
    """Print the report. Only damaged resources fail it, since the commands need no OpenGL."""
    graphics = GraphicsCheck()
    lines = {"bodyaware-studio": __version__, "Python": f"{platform.python_version()} on {platform.platform()}"}
    for package in _PACKAGES:
        try:
            lines[package] = version(package)
        except PackageNotFoundError:
            lines[package] = "not installed"
    lines["device"] = available_devices()[0]
    lines["OpenGL"] = graphics.problem() or graphics.renderer
    faults = []
    for name in SHIPPED:
        try:
            load_arrays(name)
        except ResourceError as error:
            faults.append(str(error))
    lines["resources"] = f"{len(SHIPPED) - len(faults)} of {len(SHIPPED)} sound, in {resource_folder()}"
    print(*(f"{name:20}{text}" for name, text in lines.items()), *faults, sep="\n")
    return 1 if faults else 0
