"""Reads the options that describe the setting: the use, the table, shoes, the footrest and padding."""

from argparse import Namespace
from dataclasses import replace

from bodyaware_studio.errors import InputError
from bodyaware_studio.io.poses.formats import read_pose
from bodyaware_studio.scoring.support import Support
from bodyaware_studio.simulation.materials import Surface


def _foam(arguments: Namespace, option: str) -> Surface:
    try:
        return Surface.parse(getattr(arguments, option))
    except InputError as error:
        raise InputError(f"--{option}: {error}") from None


def pose_of(arguments: Namespace) -> tuple[float, ...] | None:
    return tuple(read_pose(arguments.pose, arguments.frame).tolist()) if arguments.pose else None


def support_of(arguments: Namespace) -> Support:
    """`design` fits to its pose without telling the solver; `sit` asks the sitter to take it."""
    table, footrest = arguments.table_mm, arguments.footrest_mm
    support = Support(
        surface=_foam(arguments, "surface"),
        use=arguments.use,
        table=None if table is None else table / 1000,
        shoe=arguments.shoe_mm / 1000,
        cushion=_foam(arguments, "cushion"),
        pose=pose_of(arguments) if arguments.command == "sit" else None,
    )
    return support if footrest is None else replace(support, footrest="auto" if footrest == "auto" else footrest / 1000)
