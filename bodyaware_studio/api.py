"""The Python API: the pipeline that the window and the command line use. See docs/api.md."""

from bodyaware_studio.body.builder import Body
from bodyaware_studio.body.measurements import MEASUREMENTS, Person
from bodyaware_studio.chairs.chair import Chair
from bodyaware_studio.comfort.uses import USES
from bodyaware_studio.errors import InputError, StudioError
from bodyaware_studio.exporting.writer import Subject, export
from bodyaware_studio.files.chair_import import FileFrame, read_chair
from bodyaware_studio.files.people import read_people
from bodyaware_studio.files.poses import read_pose
from bodyaware_studio.files.smpl_model import read_smpl_model
from bodyaware_studio.pipeline.assessment import Assessment
from bodyaware_studio.pipeline.groups import rank_chairs
from bodyaware_studio.pipeline.refine import refine
from bodyaware_studio.pipeline.request import Design, Locks, Support
from bodyaware_studio.pipeline.studio import Studio
from bodyaware_studio.sitting.materials import Surface

__all__ = [
    "MEASUREMENTS",
    "USES",
    "Assessment",
    "Body",
    "Chair",
    "Design",
    "FileFrame",
    "InputError",
    "Locks",
    "Person",
    "Studio",
    "StudioError",
    "Subject",
    "Support",
    "Surface",
    "export",
    "rank_chairs",
    "read_chair",
    "read_people",
    "read_pose",
    "read_smpl_model",
    "refine",
]
