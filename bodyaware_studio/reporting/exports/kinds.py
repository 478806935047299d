"""The registry of exports. To add one, write a function that takes a path and a `Subject`, and add it to `EXPORTS`.

Writers are imported lazily, by name, so that the window and --help start quickly. The command line, the export dialog
and `api.export` all read the registry.
"""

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
    """What a result must have for an export to be made of it."""

    NOTHING = auto()
    SEAT = auto()
    PARTS = auto()  # named solids, with or without joints
    JOINTS = auto()
    SIT = auto()


@dataclass(frozen=True)
class ExportKind:
    label: str
    writer: str  # "module:function"; a module that starts with a dot is in this package
    suffixes: tuple[str, ...]  # the first is the default
    needs: Requirement = Requirement.NOTHING
    shows_person: bool = False  # if not, the file is the same whoever sits in the chair
    offers_chair: bool = False  # the file shows a person, but a failing chair must still be warned of
    names_client: bool = False  # the file has the client's name, footrest and cautions, unless it is shared
    uses_ribs: bool = False  # the file is of the chair's plywood rib version
    uses_prices: bool = False  # the file reads the maker's price list
    covers_set: bool = False  # for a chair of a matching set, the file is of the whole set
    preselected: bool = False  # ticked in the export dialog at first
    companions: tuple[str, ...] = ()  # other exports that are always written with this one
    extra: tuple[str, str] | None = None  # an optional module that the writer imports, and the extra that installs it

    @property
    def missing_extra(self) -> str:
        """How to install the writer's optional dependency, or "" if nothing is missing."""
        if not self.extra or find_spec(self.extra[0]):
            return ""
        return f'it needs an extra: in the clone, run .venv/bin/pip install -c constraints.txt -e ".[{self.extra[1]}]"'


_SEAT, _PARTS, _JOINTS, _SIT = Requirement.SEAT, Requirement.PARTS, Requirement.JOINTS, Requirement.SIT
EXPORTS = {
    "proposal": ExportKind(
        "Proposal for the client",
        ".proposal:write",
        ("pdf",),
        shows_person=True,
        offers_chair=True,
        uses_prices=True,
        preselected=True,
    ),
    "set-proposal": ExportKind(
        "Proposal for the whole set",
        ".proposal:write_set",
        ("pdf",),
        shows_person=True,
        offers_chair=True,
        uses_prices=True,
        covers_set=True,
    ),
    "quote": ExportKind(
        "Itemised quote", ".quote:write", ("pdf", "csv"), _JOINTS, shows_person=True, uses_prices=True, covers_set=True
    ),
    "shop": ExportKind("Shop pack", ".shop.pack:write", ("pdf",), _JOINTS, names_client=True, preselected=True),
    "cut-list": ExportKind("Cut list", ".cut_list:write", ("csv",), _PARTS, names_client=True, preselected=True),
    "cnc": ExportKind(
        "Plywood ribs: sheets for a router",
        ".cnc:write",
        ("dxf",),
        _SEAT,
        shows_person=True,
        uses_ribs=True,
        companions=("cnc-assembled",),
    ),
    "cnc-assembled": ExportKind(
        "Plywood ribs, assembled", ".models:write_ribs", ("glb",), _SEAT, shows_person=True, uses_ribs=True
    ),
    "cnc-quote": ExportKind(
        "Plywood ribs: itemised quote",
        ".quote:write_ribs",
        ("pdf", "csv"),
        _SEAT,
        shows_person=True,
        uses_ribs=True,
        uses_prices=True,
    ),
    "drawing": ExportKind("Three-view drawing", ".drawing:write", ("pdf",), names_client=True, preselected=True),
    "dxf": ExportKind("Side template (DXF)", ".template:write", ("dxf",)),
    "svg": ExportKind("Side template (SVG)", ".template:write", ("svg",)),
    "chair": ExportKind("Chair mesh", ".models:write_chair", MESH_FORMATS, preselected=True),
    "parts": ExportKind("Chair as named parts", ".models:write_named_parts", ("glb", "obj", "3mf"), _PARTS),
    "step": ExportKind("Parts for CAD (STEP)", ".step:write", ("step", "stp"), _PARTS, extra=("OCP", "cad")),
    "seat": ExportKind("Seat alone, for a router", ".seat_block:write", ("stl", "3mf"), _SEAT),
    "model": ExportKind("Scale model for printing", ".models:write_scale_model", ("stl", "3mf")),
    "program": ExportKind("Chair program", ".models:write_program", (PROGRAM_SUFFIX,), _PARTS, preselected=True),
    "report": ExportKind("Report", ".report:write", ("pdf",), shows_person=True),
    "standing": ExportKind("Body, standing", ".models:write_standing", MESH_FORMATS, shows_person=True),
    "body": ExportKind("Body, seated in the chair", ".models:write_seated", MESH_FORMATS, _SIT, shows_person=True),
    "pressure-csv": ExportKind("Pressure table", ".tables:write_pressures", ("csv",), _SIT, shows_person=True),
    "pressure-png": ExportKind("Pressure picture", ".report:write_maps", ("png",), _SIT, shows_person=True),
}


def _out_folder_formats() -> dict[str, tuple[str, ...]]:
    """Return the suffixes of every kind of file that an `--out` folder may hold."""
    others = {"seated": MESH_FORMATS, "contact": ("npz",), "adaptation": ("pdf",)}
    return {name: kind.suffixes for name, kind in EXPORTS.items()} | others


def out_folder_endings() -> dict[tuple[str, str], str]:
    """Return how the name of each file in `--out` ends, by its kind and suffix."""
    return {(kind, each): f"-{kind}.{each}" for kind, suffixes in _out_folder_formats().items() for each in suffixes}


def kind_named(name: str) -> ExportKind:
    if name not in EXPORTS:
        raise InputError(f"There is no export '{name}'. The kinds are {', '.join(EXPORTS)}.")
    return EXPORTS[name]


def with_companions(kinds: Iterable[str]) -> list[str]:
    """Return the kinds, each followed by those that are always written with it, without repeats."""
    return list(dict.fromkeys(each for kind in kinds for each in (kind, *kind_named(kind).companions)))


def suffix_for(kind: str, mesh_format: str) -> str:
    """Return the preferred mesh format if this kind of file can take it, and otherwise the kind's default."""
    formats = _out_folder_formats()[kind]
    return mesh_format if mesh_format in formats else formats[0]


def check_page(page: str) -> None:
    if page not in PAGES:
        raise InputError(f"There is no page '{page}'. The pages are {' and '.join(PAGES)}.")


def check_ending(path: Path, suffixes: Sequence[str]) -> None:
    """Raise InputError unless the path has one of these suffixes, so that no file is misnamed."""
    if path.suffix.lower().lstrip(".") not in suffixes:
        raise InputError(f"{path}: the name must end in {' or '.join('.' + suffix for suffix in suffixes)}.")
