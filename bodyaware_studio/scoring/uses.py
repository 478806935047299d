"""The uses of a chair. To add a use, add one entry to `USES`."""

from dataclasses import dataclass, field

from bodyaware_studio.simulation.posture_intent import SITTING_BACK, PostureIntent

Range = tuple[float, float]


@dataclass(frozen=True)
class SizeRules:
    """The ranges to which chairs for a use are commonly built, in metres and degrees. The score never reads them.

    The seat's height is given in one of three ways. Lengths are an adult's, and a child's are in proportion.
    """

    slope: Range
    back_angle: Range
    height_over_leg: Range | None = None  # as a share of popliteal height, with the shoe
    seat_under_table: Range | None = None
    table_over_elbow: Range | None = None


@dataclass(frozen=True)
class Use:
    """What a sitter does in a chair, and what follows from that for its design."""

    description: str
    postures: dict[PostureIntent, float]  # with the share of the time in each; the first is the one shown
    rising: float  # how much getting up counts
    size_rules: SizeRules
    knee_strength: float = 1.0  # as a share of a fit adult's
    table: float | None = None  # the table's usual height, in metres
    is_padded: bool = False  # whether most seeds are upholstered for it
    noun: str = "chair"  # what such a chair is called
    # The style that a chair fitted to this use gets, if its seed has none and the user has not chosen.
    default_style: dict[str, str] = field(default_factory=lambda: {"back": "pad"})

    @property
    def eases_rising(self) -> bool:
        return self.knee_strength < 1


USES = {
    "everyday": Use(
        "Sits back, looks ahead, and gets up now and then",
        {SITTING_BACK: 1.0},
        rising=0.6,
        size_rules=SizeRules((0, 8), (95, 115), height_over_leg=(0.866, 0.996)),
    ),
    "dining": Use(
        "Eats at a table, and sits back between courses",
        {
            PostureIntent("eating", forward_lean=7.0, head_down=18.0, elbow_slack=0.02): 0.33,
            PostureIntent("sitting back from the plate", head_down=16.0): 0.67,
        },
        rising=0.8,
        size_rules=SizeRules((0, 5), (95, 110), seat_under_table=(0.254, 0.305)),
        table=0.74,
        noun="dining chair",
    ),
    "desk": Use(
        "Works for hours with the forearms on a desk",
        {
            PostureIntent("working", head_down=6.0, elbow_slack=0.0): 0.75,
            PostureIntent("leaning in", forward_lean=9.0, head_down=10.0, elbow_slack=0.0): 0.25,
        },
        rising=0.3,
        size_rules=SizeRules((0, 5), (90, 120), table_over_elbow=(0.0, 0.05)),
        table=0.74,
        noun="desk chair",
    ),
    "lounge": Use(
        "Leans back at ease, and seldom gets up",
        {PostureIntent("lounging", head_down=-5.0, rests_head=True, sway=16.0): 1.0},
        rising=0.25,
        size_rules=SizeRules((0, 26), (105, 125), height_over_leg=(0.78, 1.0)),
        is_padded=True,
        noun="lounge chair",
    ),
    "easy-rise": Use(
        "Has weak knees, and pushes on the arms to stand",
        {SITTING_BACK: 1.0},
        rising=2.7,
        size_rules=SizeRules((0, 3), (95, 105), height_over_leg=(0.98, 1.15)),
        knee_strength=0.6,
        is_padded=True,
        noun="easy-rise chair",
        default_style={"back": "pad", "arms": "open"},
    ),
}
