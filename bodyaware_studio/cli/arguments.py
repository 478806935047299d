"""Defines the commands and their options. It imports nothing heavy, so that `--help` is quick.

An option that sets a field of a `Request`, a `Design` or a `Support` has no default here: the class supplies it.
"""

import argparse
import math
from pathlib import Path
from typing import Any, NoReturn

from bodyaware_studio import __version__
from bodyaware_studio.chairs.fabrics import DEFAULT_FABRIC, FABRICS
from bodyaware_studio.chairs.materials import WOODS
from bodyaware_studio.chairs.proportions import MEASURED, PROPORTIONS
from bodyaware_studio.chairs.style import STYLES
from bodyaware_studio.errors import InputError
from bodyaware_studio.generators.registry import AIMS, GENERATORS
from bodyaware_studio.io.suffixes import MESH_FORMATS
from bodyaware_studio.reporting.exports.kinds import EXPORTS, PAGES
from bodyaware_studio.scoring.uses import USES

COMMANDS = ("body", "sit", "fit", "design", "measuring-sheet", "prices", "train", "evaluate", "doctor")
_ENERGIES = ("grav", "pen", "self", "feas", "spine", "zgrav", "sit", "sym")
_GROUPINGS = {
    "together": "fit one chair a seed to all the people",
    "matching": "give each their own chair of one matching set",
}
_NEGATIVE_AXES = ("-x", "-y", "-z")


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see `{self.prog} --help`)")


def _positive(text: str) -> float:
    if not 0 < (number := float(text)) < math.inf:
        raise argparse.ArgumentTypeError(f"{text} is not above 0")
    return number


def _count(text: str) -> int:
    return int(_positive(str(int(text))))


def _footrest(text: str) -> float | str:
    return "auto" if text.lower() == "auto" else float(text)


def _sheet(text: str) -> tuple[float, float]:
    length, width = sorted(map(_positive, text.lower().replace("×", "x").split("x")), reverse=True)
    return length, width


def _column(text: str) -> tuple[str, str]:
    header, _, field = text.rpartition("=")  # a header may have an = of its own
    if not header.strip() or not field.strip():
        raise argparse.ArgumentTypeError(f"'{text}' is not HEADER=FIELD, such as Ht=stature_in")
    return header, field


def _hyphenated(text: str) -> str:
    return "-".join(text.lower().replace("_", " ").replace("&", " and ").split())


# argparse uses these names in its error messages.
_positive.__name__, _count.__name__, _footrest.__name__ = "number", "whole number", "number or auto"
_sheet.__name__ = "LENGTHxWIDTH"


def _add_people(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "people",
        type=Path,
        metavar="PEOPLE",
        help="a CSV, Excel, JSON or Seamly file of measurements; a child needs an age",
    )
    parser.add_argument(
        "--column",
        action="append",
        type=_column,
        default=[],
        metavar="HEADER=FIELD",
        help="what a column of PEOPLE is, by its header or its number: Ht=stature_in, Nom=name, Yrs=age, 4=ignore",
    )
    parser.add_argument("--encoding", metavar="NAME", help="of PEOPLE, if it is not Unicode: cp1250, cp932, mac_roman")
    parser.add_argument("--json", action="store_true", help="print one JSON object a line")
    parser.add_argument("--out", type=Path, metavar="DIR", help="write the meshes here; nothing is ever replaced")
    parser.add_argument("--format", choices=MESH_FORMATS, default="glb", type=str.lower)
    parser.add_argument("--body-model", type=Path, metavar="FILE", help="your own SMPL or SMPL-H model file")


def _add_sitting(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--use", choices=USES, type=str.lower, help="what the chair is for")
    parser.add_argument("--table-mm", type=float, metavar="N", help="its top; dining and desk have one at 740")
    parser.add_argument(
        "--under-table-mm", type=float, metavar="N", help="its lowest edge, apron included (default: 35 under the top)"
    )
    parser.add_argument("--shoe-mm", type=float, metavar="N", help="the soles (default 25); 0 is barefoot")
    parser.add_argument(
        "--footrest-mm", type=_footrest, metavar="N|auto", help="default: 0, or auto for design at a table"
    )
    parser.add_argument(
        "--cushion", default="none", metavar="foam:MM:ILD", help="on the seat alone; it adds its height"
    )
    parser.add_argument("--surface", default="rigid", metavar="S", help="rigid (default) or foam:THICKNESS_MM:ILD")
    parser.add_argument("--frame", type=int, default=0, metavar="N", help="of the --pose file, if it has several")
    parser.add_argument("--processes", type=_count, metavar="N", help="for a large batch; default: all cores")
    parser.add_argument("--paper-loss", action="store_true", help="also give the chair paper's comfort loss")
    _add_exporting(parser)
    parser.add_argument("--sheet", type=Path, metavar="PNG", help="draw the first 120 sits on one contact sheet")
    _add_device(parser)


def _add_sitting_in_given_chairs(parser: argparse.ArgumentParser) -> None:
    _add_people(parser)
    parser.add_argument(
        "chairs",
        nargs="+",
        metavar="CHAIR",
        help="a mesh (GLB, glTF, OBJ, STL, PLY, 3MF, DAE, USDZ, STEP), a program (.txt), "
        "or board:seat_height=450,seat_depth=420",
    )
    _add_sitting(parser)
    parser.set_defaults(footrest_mm=0.0)  # an existing chair is judged as it stands
    parser.add_argument(
        "--pose", metavar="NAME|FILE", help="take this posture: upright, relaxed, reclined, perched, or a file"
    )
    parser.add_argument("--units", choices=("m", "cm", "mm", "in"), type=str.lower)
    parser.add_argument(
        "--height-mm", type=_positive, metavar="N", help="the chair's real height, for a file in no real unit"
    )
    parser.add_argument(
        "--up", choices=("x", "y", "z", *_NEGATIVE_AXES), type=lambda text: text.lower().removeprefix("+")
    )
    parser.add_argument("--front", choices=("+x", "-x", "+y", "-y", "+z", "-z"), type=str.lower)


def _add_judging(parser: argparse.ArgumentParser, hidden: bool = False) -> None:
    def add(option: str, meaning: str | None, **settings: Any) -> None:
        parser.add_argument(option, help=argparse.SUPPRESS if hidden else meaning, **settings)

    add("--solver", None, choices=("default", "reference"), default="default")
    add("--without", "switch off an energy of the reference solver", action="append", choices=_ENERGIES, default=[])
    add("--ranking", "rank the chairs for the group", type=Path, metavar="CSV")
    add("--group", "end with the share whom each chair fits, and the few best sizes", action="store_true")


def _add_lock(parser: argparse.ArgumentParser, meaning: str) -> None:
    parser.add_argument("--lock", action="append", default=[], metavar="NAME=VALUE", help=meaning)


def _add_exporting(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--export",
        action="append",
        choices=EXPORTS,
        default=[],
        metavar="KIND",
        help=f"with --out, also write: {', '.join(EXPORTS)}",
    )
    parser.add_argument(
        "--model-scale", type=_positive, default=10.0, metavar="N", help="the scale model is 1:N (default 10)"
    )
    _add_printing(parser)
    parser.add_argument("--personal", action="store_true", help="let the proposal give weight and girths")
    parser.add_argument(
        "--prices", type=Path, metavar="FILE", help="price each chair from your list, which `prices` starts"
    )
    parser.add_argument(
        "--copies", type=_count, default=1, metavar="N", help="with --prices: so many of each chair (1)"
    )
    parser.add_argument(
        "--ply-mm", type=_positive, default=18.0, metavar="N", help="the sheet's measured thickness (18)"
    )
    parser.add_argument("--cutter-mm", type=_positive, default=6.0, metavar="N", help="the cutter's diameter (6)")
    parser.add_argument(
        "--clearance-mm", type=float, default=0.1, metavar="N", help="by which a slot is wider than the sheet (0.1)"
    )
    parser.add_argument("--stock-mm", type=_sheet, default="2440x1220", metavar="LxW", help="the sheet (2440x1220)")


def _add_printing(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--inches", action="store_true", help="print sizes in inches; default: metric")
    parser.add_argument("--page", choices=PAGES, default="a4", type=str.lower, help="the paper")


def _add_device(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--device", choices=("auto", "cpu", "cuda", "mps"), default="auto")


def _add_data(parser: argparse.ArgumentParser, required: bool = True) -> None:
    parser.add_argument(
        "--data", type=Path, required=required, metavar="DIR", help="the folder with the surveys and chairs/"
    )
    parser.add_argument("--processes", type=_count, metavar="N", help="default: all cores")
    parser.add_argument("--cluster", metavar="ADDRESS", help="a Dask scheduler to run the sits on")


def build_parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="bodyaware-studio",
        description="Chairs made for a measured body. With no command, or with a PROJECT file, it opens the window.",
    )
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(dest="command", metavar="[PROJECT] | COMMAND")

    _add_people(commands.add_parser("body", help="build each person's body"))

    sit = commands.add_parser("sit", help="sit each person in each chair")
    _add_sitting_in_given_chairs(sit)
    _add_judging(sit)

    fit = commands.add_parser("fit", help="reshape each chair for each person, or say how to adapt it at home")
    _add_sitting_in_given_chairs(fit)
    _add_judging(fit, hidden=True)  # so that they are refused with a reason
    fit.set_defaults(explain=True)
    _add_lock(fit, f"in mm or degrees. A mesh has {', '.join(MEASURED)}; a program has all the proportions of design")
    fit.add_argument("--carve", action="store_true", help="also carve the fitted seat to the sitter's pressure map")
    fit.add_argument("--together", action="store_true", help="fit each chair once, to all the people")
    fit.add_argument(
        "--adapt", action="store_true", help="keep the chair, and prescribe its legs' lengths, pads and a footrest"
    )
    fit.add_argument("--no-cutting", action="store_true", help="with --adapt, prescribe only what can be undone")
    fit.add_argument("--no-pads", action="store_true", help="with --adapt, prescribe no foam")

    design = commands.add_parser("design", help="generate chairs for each person, and sit them down")
    _add_people(design)
    _add_sitting(design)
    design.add_argument("--generator", choices=GENERATORS)
    design.add_argument("--target", choices=AIMS, type=str.lower, help="paper: lower its comfort loss")
    design.add_argument("--seed", type=int, metavar="N")
    design.add_argument("--count", type=_count, default=1, metavar="K", help="seeds N to N+K-1")
    design.add_argument(
        "--pose", metavar="NAME|FILE", help="fit to a pose: upright, relaxed, reclined, perched, or a file"
    )
    design.add_argument("--strength", type=float, help="0 is unconditioned, 1 (default) fully conditioned")
    design.add_argument("--refine", action="store_true", help="also search against the simulator")
    design.add_argument("--carve", action="store_true", help="also carve the seat to the sitter's pressure map")
    design.add_argument("--explain", action="store_true", help="say under each row what was fitted, and why")
    design.add_argument("--average", action="store_true", help="also give the chair made for the average person")
    design.add_argument(
        "--controls",
        action="store_true",
        help="also give the unconditioned chair with the same parts, the handbook's chair and the average person's",
    )
    _add_lock(
        design, f"in mm, degrees or per cent, for every variant; implies --refine. One of {', '.join(PROPORTIONS)}"
    )
    design.add_argument(
        "--tradition", choices=STYLES["tradition"], type=_hyphenated, help="short for --style tradition=CHOICE"
    )
    slots = "; ".join(f"{slot}={'|'.join(choices)}" for slot, choices in STYLES.items())
    design.add_argument("--style", action="append", default=[], metavar="SLOT=CHOICE", help=slots)
    design.add_argument("--wood", choices=WOODS, type=_hyphenated, metavar="NAME", help=", ".join(WOODS))
    covers = f"the cover of any cushions (default {DEFAULT_FABRIC}): {', '.join(FABRICS)}"
    design.add_argument("--fabric", choices=FABRICS, type=_hyphenated, metavar="NAME", help=covers)
    design.add_argument(
        "--blend", metavar="SEED[:SHARE]", help="go this share of the way to another seed (default 0.5)"
    )
    design.add_argument("--back-from", type=int, metavar="SEED", help="give a points chair the back of another")
    design.add_argument("--ranges", action="store_true", help="also find how far each proportion can go and still hold")
    design.add_argument("--measure-next", action="store_true", help="say which measurement would change the chair most")
    several = design.add_mutually_exclusive_group()
    for grouping, meaning in _GROUPINGS.items():
        several.add_argument(f"--{grouping}", dest="grouping", action="store_const", const=grouping, help=meaning)
    design.add_argument(
        "--set-picture", type=Path, metavar="PNG", help="with --matching, draw each set round its table"
    )

    sheet = commands.add_parser("measuring-sheet", help="write a page on which to take a client's measurements")
    sheet.add_argument("file", type=Path, metavar="PDF")
    _add_printing(sheet)

    prices = commands.add_parser("prices", help="write a price list to fill in, for --prices")
    prices.add_argument("file", type=Path, metavar="FILE", help="a new .csv file")
    prices.add_argument("--inches", action="store_true", help="price by the board foot, the foot and the quart")

    train = commands.add_parser("train", help="rebuild the files under resources/")
    train.add_argument(
        "stages", nargs="*", metavar="STAGE", help="default: the stale ones; see docs/guides/training.md"
    )
    _add_data(train)
    _add_device(train)
    train.add_argument("--checkpoints", type=Path, default=Path("checkpoints"), metavar="DIR")
    train.add_argument("--out", type=Path, metavar="DIR", help="write here; stages that are not named are copied")
    train.add_argument("--restart", action="store_true", help="drop these stages' checkpoints first")
    train.add_argument("--seed", type=int, default=0)
    train.add_argument("--effort", type=_positive, default=1.0, help="multiplies steps and samples")
    train.add_argument("--width", type=_count, default=192, help="of the implicit and point generators' trunks")
    train.add_argument("--dry-run", action="store_true", help="only list the stages that would be done, and why")
    train.add_argument(
        "--meshes", type=Path, metavar="DIR", help="your own chairs, for the implicit and point generators"
    )

    evaluate = commands.add_parser("evaluate", help="measure the product on held-out people and real chairs")
    evaluate.add_argument(
        "subject",
        choices=(
            "body",
            "sitting",
            "shapes",
            "referee",
            "rockers",
            "upholstery",
            "generators",
            "uses",
            "targets",
            "mixing",
            "searches",
            "building",
            "rating",
            "shop",
            "commissions",
            "ages",
            "fitting",
            "traditions",
            "meshes",
        ),
    )
    _add_data(evaluate, required=False)
    evaluate.add_argument(
        "--count",
        type=_count,
        metavar="N",
        help="people (body; 400), fifties of sits (sitting; 400), "
        "pairs (generators, uses, targets; 200, searches; 100), "
        "hundreds of sits in a search (shapes; 80), couples (commissions; 60), children (ages; 200), "
        "PartNet chairs (fitting; 100), "
        "tens of seeds (mixing; 200), "
        "copies of chairs (meshes; 200) or seeds (building, rating; 200, shop; 51)",
    )
    evaluate.add_argument("--generator", action="append", choices=GENERATORS, help="default: all")
    evaluate.add_argument("--out", type=Path, metavar="DIR", help="write plots and contact sheets here")

    commands.add_parser("doctor", help="check versions, the device, OpenGL and the resources")
    return parser


def parse(words: list[str]) -> argparse.Namespace:
    if not words or (len(words) == 1 and words[0] not in COMMANDS and not words[0].startswith("-")):
        return argparse.Namespace(command="window", project=Path(words[0]) if words else None)
    joined: list[str] = []
    for word in words:
        if word.lower() in _NEGATIVE_AXES and joined and joined[-1].startswith("--"):
            joined[-1] += f"={word}"  # argparse would take "-x" for an option
        else:
            joined.append(word)
    return build_parser().parse_args(joined)
