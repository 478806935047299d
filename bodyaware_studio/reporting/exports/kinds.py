"""Every export, registered once. Writers are named and not imported, so that menus and --help stay light."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from importlib.util import find_spec
from pathlib import Path

from bodyaware_studio.errors import InputError
from bodyaware_studio.io.suffixes import MESH_FORMATS, PROGRAM_SUFFIX

RANKING_FORMATS = ("csv",)
PAGES = ("a4", "letter")


class Requirement(Enum):
    NOTHING = auto()
    SEAT = auto()
    PARTS = auto()  # even the loose ones that release 0.1.0 saved
    JOINTS = auto()
    SIT = auto()


@dataclass(frozen=True)
class ExportKind:
    label: str
    writer: str  # `module:function` in this package, which takes a path and a `Subject`
    suffixes: tuple[str, ...]
    needs: Requirement = Requirement.NOTHING
    shows_person: bool = False  # otherwise it is the same whoever sits in the chair
    offers_chair: bool = False  # though it shows a person, it is to be built from
    names_client: bool = False  # it can serve everyone, but otherwise has the client's name, footrest and cautions
    of_ribs: bool = False  # it is of the chair's slotted version
    usual: bool = False  # in the window's pack, until the user chooses
    brings: tuple[str, ...] = ()
    extra: tuple[str, str] | None = None  # the module that it needs, and the extra that installs it

    @property
    def missing_extra(self) -> str:
        if self.extra and not find_spec(self.extra[0]):
            return (
                f'it needs an extra: in the clone, run .venv/bin/pip install -c constraints.txt -e ".[{self.extra[1]}]"'
            )
        return ""


EXPORTS = {
    "proposal": ExportKind(
        "Proposal for the client", "proposal:write_proposal", ("pdf",), shows_person=True, offers_chair=True, usual=True
    ),
    "shop": ExportKind(
        "Shop pack", "shop.pack:write_shop_pack", ("pdf",), Requirement.JOINTS, names_client=True, usual=True
    ),
    "cut-list": ExportKind(
        "Cut list", "cut_list:write_cut_list", ("csv",), Requirement.PARTS, names_client=True, usual=True
    ),
    "cnc": ExportKind(
        "Plywood ribs: sheets for a router",
        "cnc:write_sheets",
        ("dxf",),
        Requirement.SEAT,
        shows_person=True,
        of_ribs=True,
        brings=("cnc-assembled",),
    ),
    "cnc-assembled": ExportKind(
        "Plywood ribs, assembled", "cnc:write_assembled", ("glb",), Requirement.SEAT, shows_person=True, of_ribs=True
    ),
    "drawing": ExportKind("Three-view drawing", "drawing:write_drawing", ("pdf",), names_client=True, usual=True),
    "dxf": ExportKind("Side template (DXF)", "template:write_template", ("dxf",)),
    "svg": ExportKind("Side template (SVG)", "template:write_template", ("svg",)),
    "chair": ExportKind("Chair mesh", "models:write_chair", MESH_FORMATS, usual=True),
    "parts": ExportKind("Chair as named parts", "models:write_named_parts", ("glb", "obj", "3mf"), Requirement.PARTS),
    "step": ExportKind(
        "Parts for CAD (STEP)", "step:write_step", ("step", "stp"), Requirement.PARTS, extra=("OCP", "cad")
    ),
    "seat": ExportKind("Seat alone, for a router", "seat_block:write_seat", ("stl", "3mf"), Requirement.SEAT),
    "model": ExportKind("Scale model for printing", "models:write_scale_model", ("stl", "3mf")),
    "program": ExportKind("Chair program", "models:write_program", (PROGRAM_SUFFIX,), Requirement.PARTS, usual=True),
    "report": ExportKind("Report", "report:write_report", ("pdf",), shows_person=True),
    "standing": ExportKind("Body, standing", "models:write_standing", MESH_FORMATS, shows_person=True),
    "body": ExportKind(
        "Body, seated in the chair", "models:write_seated", MESH_FORMATS, Requirement.SIT, shows_person=True
    ),
    "pressure-csv": ExportKind(
        "Pressure table", "tables:write_pressures", ("csv",), Requirement.SIT, shows_person=True
    ),
    "pressure-png": ExportKind("Pressure picture", "report:write_maps", ("png",), Requirement.SIT, shows_person=True),
}
# All that the commands write into `--out`, and how each file's name ends.
OUT_FOLDER_FORMATS = {name: kind.suffixes for name, kind in EXPORTS.items()} | {
    "seated": MESH_FORMATS,
    "contact": ("npz",),
}
OUT_FOLDER_ENDINGS = {
    (kind, suffix): f"-{kind}.{suffix}" for kind, suffixes in OUT_FOLDER_FORMATS.items() for suffix in suffixes
}


def kind_named(name: str) -> ExportKind:
    if name not in EXPORTS:
        raise InputError(f"There is no export '{name}'. The kinds are {', '.join(EXPORTS)}.")
    return EXPORTS[name]


def with_companions(kinds: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(each for kind in kinds for each in (kind, *kind_named(kind).brings)))


def suffix_for(kind: str, mesh_format: str) -> str:
    formats = OUT_FOLDER_FORMATS[kind]
    return mesh_format if mesh_format in formats else formats[0]


def check_page(page: str) -> None:
    if page not in PAGES:
        raise InputError(f"There is no page '{page}'. The pages are {' and '.join(PAGES)}.")


def check_ending(path: Path, suffixes: Sequence[str]) -> None:
    """A file holds what its name says, so a name that says something else is refused."""
    if path.suffix.lower().lstrip(".") not in suffixes:
        raise InputError(f"{path}: the name must end in {' or '.join('.' + suffix for suffix in suffixes)}.")
