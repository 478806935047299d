"""The rows of a maker's price list: what has a price, and what a quote assumes. No price is shipped."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from bodyaware_studio.chairs.materials import CORD, FOAM, STOCK_TUBES_MM, TAPE, WEBBING, WOODS
from bodyaware_studio.fabrication.joinery.hardware import HardwareKind
from bodyaware_studio.fabrication.workshop.stock import WASTE

NAIL = "cord nail"
_FOOT_M, _INCH_M = 0.3048, 0.0254


class Measure(Enum):
    """What a row's unit measures. Amounts are in m³, m², m, litres, pieces, hours and shares."""

    VOLUME, AREA, LENGTH, LIQUID, COUNT, TIME, SHARE = (auto() for _ in range(7))


# The size of each unit. A measure's first is its metric unit.
UNITS: dict[Measure, dict[str, float]] = {
    Measure.VOLUME: {"cubic metre": 1.0, "board foot": _FOOT_M**2 * _INCH_M, "cubic foot": _FOOT_M**3},
    Measure.AREA: {"square metre": 1.0, "square foot": _FOOT_M**2, "sheet": 2.44 * 1.22},
    Measure.LENGTH: {"metre": 1.0, "foot": _FOOT_M, "yard": 3 * _FOOT_M, "mm": 0.001, "inch": _INCH_M},
    Measure.LIQUID: {"litre": 1.0, "US quart": 0.946353, "US gallon": 3.785412, "ml": 0.001},
    Measure.COUNT: {"each": 1.0},
    Measure.TIME: {"hour": 1.0, "minute": 1 / 60},
    Measure.SHARE: {"%": 0.01},
}


class PricedItem(NamedTuple):
    """Something that is bought, or an hour that is worked."""

    measure: Measure
    note: str

    def unit(self, imperial: bool) -> str:
        names = list(UNITS[self.measure])
        return names[1] if imperial and self.measure not in (Measure.COUNT, Measure.TIME) else names[0]


class Assumption(NamedTuple):
    """A time, a share or a count, with the value that holds until the maker changes it."""

    measure: Measure
    default: float  # in `unit`
    unit: str
    note: str
    per: str = ""  # what an operation's time is counted by

    @property
    def unit_size(self) -> float:
        return UNITS[self.measure][self.unit]


def tube_item(diameter_mm: int) -> str:
    return f"steel tube {diameter_mm} mm"


def _minutes(minutes: float, per: str, note: str) -> Assumption:
    return Assumption(Measure.TIME, minutes, "minute", note, per)


def _percent(percent: float, note: str) -> Assumption:
    return Assumption(Measure.SHARE, percent, "%", note)


PRICED_ITEMS = {
    "labour": PricedItem(Measure.TIME, "The rate for all the operations below"),
    **dict.fromkeys(WOODS, PricedItem(Measure.VOLUME, "Rough-sawn timber")),
    "plywood": PricedItem(Measure.AREA, "All-birch; of the thickness that the chair uses"),
    "veneer": PricedItem(Measure.AREA, "One leaf of the birch veneer that shells and panels are pressed from"),
    **dict.fromkeys(map(tube_item, STOCK_TUBES_MM), PricedItem(Measure.LENGTH, "With the wall in the cut list")),
    TAPE.name: PricedItem(Measure.LENGTH, "For a woven seat"),
    CORD.name: PricedItem(Measure.LENGTH, "For a woven seat"),
    NAIL: PricedItem(Measure.COUNT, "L-shaped; for a seat of cord"),
    WEBBING.name: PricedItem(Measure.LENGTH, "For a webbed seat"),
    FOAM.name: PricedItem(Measure.VOLUME, "Upholstery foam; of any grade and thickness"),
    "fabric": PricedItem(Measure.LENGTH, "Upholstery fabric on a roll 1.4 m wide"),
    "leather": PricedItem(Measure.AREA, "Upholstery hide"),
    "wadding": PricedItem(Measure.AREA, "Thin polyester; between the foam and its cover"),
    "lining": PricedItem(Measure.AREA, "For the dust cover under a seat and the cloth over webbing"),
    "piping cord": PricedItem(Measure.LENGTH, "For the seams of a cover"),
    "gimp": PricedItem(Measure.LENGTH, "Braid that hides staples"),
    "staple": PricedItem(Measure.COUNT, "For upholstery; the unit may be a box of 1000"),
    **{kind.value: PricedItem(Measure.COUNT, "Of any size. Write 0 if you make your own") for kind in HardwareKind},
    "finish": PricedItem(Measure.LIQUID, "Oil or lacquer or paint"),
    "sundries": PricedItem(Measure.COUNT, "Glue and abrasives and thread and gas for one chair"),
}
# Every value below is assumed, for a small workshop with a bandsaw, a planer and a lathe. None was timed.
SET_UPS = {
    "set-up": _minutes(90, "order", "Drawings and templates and machine settings; shared by the chairs of a set"),
    "forms": _minutes(90, "bent shape", "A form to bend or press over; shared by the chairs of a set"),
}
OPERATIONS = {
    "preparing stock": _minutes(6, "part", "Cutting and planing to size"),
    "gluing up": _minutes(40, "glued-up part", "Jointing and gluing planks or layers"),
    "shaping": _minutes(20, "curved part", "Sawing to a template and fairing"),
    "turning": _minutes(15, "turned part", "Tenons included"),
    "steam bending": _minutes(25, "bent part", "Without the time that it dries"),
    "laminating": _minutes(45, "laminated part", "Cutting strips or veneers and gluing them over a form"),
    "mortises": _minutes(15, "joint", "A mortise and its tenon; or a housing or a splice"),
    "drilling": _minutes(4, "hole", "For a round tenon"),
    "saddling": _minutes(90, "seat", "Hollowing a plank seat"),
    "carving": _minutes(90, "seat", "Carving the sitter's own hollow; on top of saddling"),
    "weaving": _minutes(240, "seat", "In tape or cord"),
    "tube bending": _minutes(10, "bend", "A length that is rolled counts as one"),
    "welding": _minutes(20, "weld", "Notching and dressing included"),
    "routing": _minutes(60, "sheet", "Cutting a plywood chair's pieces and cleaning their edges"),
    "assembly": _minutes(4, "joint", "Dry fitting and gluing or screwing; a plywood chair counts one for each piece"),
    "finishing": _minutes(60, "square metre", "Sanding and all the coats"),
    "fitting webbing": _minutes(5, "strap", "Stretching and stapling"),
    "cutting foam": _minutes(10, "piece", "Cutting and gluing; an insert's bevel included"),
    "contouring foam": _minutes(45, "seat", "Cutting the sitter's own hollow"),
    "cutting covers": _minutes(6, "piece", "Marking and cutting fabric or leather"),
    "sewing": _minutes(15, "metre of seam", "Piping included"),
    "covering": _minutes(60, "cushion", "Wadding and stapling; with any gimp or lining or outside back"),
}
ASSUMPTIONS = {
    **SET_UPS,
    **OPERATIONS,
    "timber waste": _percent(round(100 * WASTE), "For edges and faults; on top of the rough sizes"),
    "sheet waste": _percent(15, "Of plywood and veneer; a plywood chair is charged its whole sheets"),
    "foam waste": _percent(15, "On top of the rough sizes"),
    "tube waste": _percent(10, "On top of the rough lengths"),
    "veneer thickness": Assumption(Measure.LENGTH, 1, "mm", "Of one leaf"),
    "finish needed": Assumption(Measure.LIQUID, 200, "ml", "For all the coats", "square metre"),
    "overhead": _percent(15, "Added to materials and labour"),
    "margin": _percent(10, "The share of the price before tax that is profit"),
    "tax": _percent(0, "Added to the price"),
}
TEXTS = {
    "maker": "Your name as a proposal shows it",
    "currency": "A symbol or a code",
    "terms": "Deposit and delivery and so on. Add a row for each paragraph",
}


@dataclass(frozen=True)
class Price:
    """Money for one `unit`, which holds `size` of its measure."""

    money: float | None  # None if the maker has left it empty
    unit: str
    size: float


@dataclass(frozen=True)
class PriceList:
    """A maker's prices, assumptions, name and terms. An assumption that is None was emptied, and is missing."""

    prices: Mapping[str, Price] = field(default_factory=dict)
    assumptions: Mapping[str, float | None] = field(default_factory=dict)
    maker: str = ""
    currency: str = ""
    terms: tuple[str, ...] = ()

    def price(self, item: str, imperial: bool = False) -> Price:
        """Return an item's price. One that the list lacks is empty, and has the usual unit."""
        unit = PRICED_ITEMS[item].unit(imperial)
        return self.prices.get(item) or Price(None, unit, UNITS[PRICED_ITEMS[item].measure][unit])

    def assumption(self, name: str) -> float | None:
        return self.assumptions.get(name, ASSUMPTIONS[name].default * ASSUMPTIONS[name].unit_size)
