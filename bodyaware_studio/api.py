"""The Python API, which offers the same functions as the window and the command line. See docs/api.md."""

from bodyaware_studio.body.builder import Body
from bodyaware_studio.body.measurements import MEASUREMENTS, Person
from bodyaware_studio.chairs.boards import board_chair
from bodyaware_studio.chairs.chair import Chair
from bodyaware_studio.chairs.fabrics import FABRICS
from bodyaware_studio.chairs.locks import Locks
from bodyaware_studio.chairs.materials import WOODS
from bodyaware_studio.chairs.proportions import PROPORTIONS
from bodyaware_studio.chairs.style import STYLES
from bodyaware_studio.design.adapt import Adaptation, adapt
from bodyaware_studio.design.assessment import Assessment
from bodyaware_studio.design.carve import carve
from bodyaware_studio.design.few_sizes import few_sizes
from bodyaware_studio.design.fit import fit
from bodyaware_studio.design.groups import rank_chairs
from bodyaware_studio.design.measuring import worth_measuring
from bodyaware_studio.design.quoting import quote
from bodyaware_studio.design.refine import refine
from bodyaware_studio.design.request import Request
from bodyaware_studio.design.rib_version import as_ribs
from bodyaware_studio.design.run import Result, run
from bodyaware_studio.design.safe_ranges import safe_ranges
from bodyaware_studio.design.sets import carved_set, matching_set, refined_set
from bodyaware_studio.design.specification import Design
from bodyaware_studio.design.studio import Studio
from bodyaware_studio.errors import InputError, StudioError
from bodyaware_studio.fabrication.quoting.price_list import PriceList
from bodyaware_studio.fabrication.quoting.quote import Quote
from bodyaware_studio.fabrication.ribs.plywood import Plywood
from bodyaware_studio.generators.external import mesh_chair
from bodyaware_studio.generators.registry import GENERATORS
from bodyaware_studio.io.chairs.importer import read_chair
from bodyaware_studio.io.chairs.interpretations import FileFrame
from bodyaware_studio.io.people.reader import read_people
from bodyaware_studio.io.poses.formats import read_pose
from bodyaware_studio.io.price_lists import read_price_list, write_price_list
from bodyaware_studio.io.smpl_model import read_smpl_model
from bodyaware_studio.reporting.exports.adaptation_page import write_adaptation_page
from bodyaware_studio.reporting.exports.measuring_sheet import write_measuring_sheet
from bodyaware_studio.reporting.exports.subject import Subject
from bodyaware_studio.reporting.exports.writer import export, export_pack
from bodyaware_studio.reporting.units import Units
from bodyaware_studio.reporting.wording.adapting import describe_changes
from bodyaware_studio.reporting.wording.fitting import what_was_fitted
from bodyaware_studio.reporting.wording.structure import verdict
from bodyaware_studio.scoring.support import Support
from bodyaware_studio.scoring.uses import USES
from bodyaware_studio.simulation.materials import Surface
from bodyaware_studio.training.conditioning.external import condition

__all__ = [
    "GENERATORS",
    "MEASUREMENTS",
    "PROPORTIONS",
    "STYLES",
    "USES",
    "WOODS",
    "FABRICS",
    "Adaptation",
    "Assessment",
    "Body",
    "Chair",
    "Design",
    "FileFrame",
    "InputError",
    "Locks",
    "Person",
    "Plywood",
    "PriceList",
    "Quote",
    "Request",
    "Result",
    "Studio",
    "StudioError",
    "Subject",
    "Support",
    "Surface",
    "Units",
    "adapt",
    "as_ribs",
    "board_chair",
    "carve",
    "carved_set",
    "condition",
    "describe_changes",
    "export",
    "export_pack",
    "few_sizes",
    "fit",
    "matching_set",
    "mesh_chair",
    "quote",
    "rank_chairs",
    "read_chair",
    "read_people",
    "read_pose",
    "read_price_list",
    "read_smpl_model",
    "refine",
    "refined_set",
    "run",
    "safe_ranges",
    "verdict",
    "what_was_fitted",
    "worth_measuring",
    "write_adaptation_page",
    "write_measuring_sheet",
    "write_price_list",
]
