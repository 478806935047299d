"""A chair's style: the choices that decide which parts it has and how it is built."""

from collections.abc import Mapping
from itertools import product, starmap
from typing import NamedTuple

# To add a base, see `chairs/drafting/chair.py`.
STYLES = {
    "base": ("legs", "stretchers", "apron", "braced", "sled", "cantilever", "pedestal"),
    "back": ("none", "shell", "pad", "slats", "ladder", "bow", "crest"),
    "arms": ("none", "open", "solid"),
    "foot_rail": ("none", "bar"),
    "headrest": ("none", "pad"),
    "seat": ("solid", "woven"),
    "tradition": ("none", "windsor", "shaker", "arts-and-crafts", "danish"),
}
# The choices that each tradition has. In a slot that is not named, it has them all.
_OPEN_ARMS, _FRAMES = ("none", "open"), ("apron", "braced")
_CHOICES_IN: dict[str, dict[str, tuple[str, ...]]] = {
    "none": {"back": ("none", "shell", "pad", "slats", "ladder"), "seat": ("solid",)},
    "windsor": {
        "base": ("legs", "stretchers"), "back": ("slats", "bow"), "arms": _OPEN_ARMS, "headrest": ("none",),
        "seat": ("solid",),
    },
    "shaker": {"base": ("braced",), "back": ("ladder",), "arms": _OPEN_ARMS},
    "arts-and-crafts": {"base": _FRAMES, "back": ("slats", "ladder"), "arms": _OPEN_ARMS},
    "danish": {"base": _FRAMES, "back": ("slats", "crest"), "arms": _OPEN_ARMS, "headrest": ("none",)},
}  # fmt: skip
TRADITIONS = STYLES["tradition"][1:]


class Style(NamedTuple):
    """One choice from each of `STYLES`. Exactly one of `tubular`, `stick` and `framed` is true."""

    base: str = "apron"
    back: str = "slats"
    arms: str = "none"
    foot_rail: str = "none"
    headrest: str = "none"
    seat: str = "solid"
    tradition: str = "none"

    def conflict(self) -> str:
        """Return why these choices cannot be drafted together, or an empty string if they can."""
        for slot, possible in _CHOICES_IN[self.tradition].items():
            if (choice := getattr(self, slot)) not in possible:
                kind = f"the {self.tradition} tradition" if self.traditional else "a chair without a tradition"
                return f"{kind} has no {slot} '{choice}', only {' or '.join(possible)}."
        return ""

    def is_drawn_by_seeds(self) -> bool:
        """Whether seeds give it unasked. A plank on rails looks boxy, and slats clutter a Danish armchair."""
        return not (self.post_and_rail and self.plank) and not (self.danish and self.armed and self.slatted)

    @property
    def traditional(self) -> bool:
        return self.tradition != "none"

    @property
    def windsor(self) -> bool:
        return self.tradition == "windsor"

    @property
    def shaker(self) -> bool:
        return self.tradition == "shaker"

    @property
    def arts_and_crafts(self) -> bool:
        return self.tradition == "arts-and-crafts"

    @property
    def danish(self) -> bool:
        return self.tradition == "danish"

    @property
    def post_and_rail(self) -> bool:
        """Whether the chair is a frame in which all four legs rise past the seat."""
        return self.traditional and self.framed

    @property
    def tubular(self) -> bool:
        return self.base in ("sled", "cantilever", "pedestal")

    @property
    def one_piece(self) -> bool:
        """Whether the seat and the back are one laminated shell."""
        return self.back == "shell"

    @property
    def stick(self) -> bool:
        """Whether round legs are drilled into a plank. A shell is too thin for that, and gets rails."""
        return self.base in ("legs", "stretchers") and not self.one_piece

    @property
    def framed(self) -> bool:
        """Whether rails are tenoned into the legs."""
        return not (self.tubular or self.stick)

    @property
    def plank(self) -> bool:
        """Whether the seat is a thick plank. Any other is `pressed` or `woven`."""
        return not (self.pressed or self.woven)

    @property
    def pressed(self) -> bool:
        """Whether the seat is of veneers that are pressed over a form."""
        return self.tubular or self.one_piece

    @property
    def woven(self) -> bool:
        return self.seat == "woven"

    @property
    def backed(self) -> bool:
        return self.back != "none"

    @property
    def posted(self) -> bool:
        """Whether two posts carry the back."""
        return self.backed and not self.one_piece

    @property
    def padded(self) -> bool:
        return self.back == "pad"

    @property
    def slatted(self) -> bool:
        """Whether upright slats or spindles fill the back."""
        return self.back in ("slats", "bow")

    @property
    def laddered(self) -> bool:
        return self.back == "ladder"

    @property
    def hooped(self) -> bool:
        """Whether one bent bow takes the place of the posts and the top rail."""
        return self.back == "bow"

    @property
    def crest_only(self) -> bool:
        return self.back == "crest"

    @property
    def lumbar_curved(self) -> bool:
        """Whether the back has a lumbar curve. A tradition's posts are straight, so there only upright slats can."""
        return self.slatted if self.traditional else self.backed

    @property
    def railed(self) -> bool:
        return self.back in ("slats", "ladder", "crest")

    @property
    def crested(self) -> bool:
        """Whether a crest rail sits on top of both the spindles and the posts."""
        return self.stick and self.back == "slats" and not self.headed

    @property
    def armed(self) -> bool:
        return self.arms != "none"

    @property
    def square_legged(self) -> bool:
        """Whether the legs are sawn from square stock, and may be rounded by any amount."""
        return self.base in _FRAMES and not self.traditional

    @property
    def stretchered(self) -> bool:
        return self.base in ("stretchers", "braced")

    @property
    def headed(self) -> bool:
        """Whether the chair has a headrest."""
        return self.backed and self.headrest != "none"


EVERY_STYLE = tuple(style for style in starmap(Style, product(*STYLES.values())) if not style.conflict())
# The styles that the `implicit` and `points` generators have learned.
MOULDED_STYLES = (
    *starmap(Style, product(("legs", "sled", "cantilever"), ("pad",), ("none", "open"))),
    *starmap(Style, product(("legs", "sled", "pedestal"), ("shell",), STYLES["arms"])),
    *starmap(Style, product(("legs", "sled"), ("none",), ("none",))),
)


def styles_with(styles: tuple[Style, ...], chosen: Mapping[str, str]) -> list[Style]:
    """Return the styles that make all of these choices."""
    return [style for style in styles if all(getattr(style, slot) == choice for slot, choice in chosen.items())]
