"""The choices that decide which parts a chair has, and so how it is built."""

from collections.abc import Mapping
from itertools import product
from typing import NamedTuple

STYLES = {
    "base": ("legs", "stretchers", "apron", "braced", "sled", "cantilever", "pedestal"),
    "back": ("none", "shell", "pad", "slats", "ladder"),
    "arms": ("none", "open", "solid"),
    "foot_rail": ("none", "bar"),
    "headrest": ("none", "pad"),
}


class Style(NamedTuple):
    base: str = "apron"
    back: str = "slats"
    arms: str = "none"
    foot_rail: str = "none"
    headrest: str = "none"

    @property
    def tubular(self) -> bool:
        return self.base in ("sled", "cantilever", "pedestal")

    @property
    def one_piece(self) -> bool:
        """The seat and the back are one laminated shell."""
        return self.back == "shell"

    @property
    def stick(self) -> bool:
        """Round legs are drilled into a plank. A shell is too thin for that, and gets rails."""
        return self.base in ("legs", "stretchers") and not self.one_piece

    @property
    def framed(self) -> bool:
        """Rails are tenoned into the legs."""
        return not (self.tubular or self.stick)

    @property
    def plank(self) -> bool:
        """The seat is solid wood."""
        return not (self.tubular or self.one_piece)

    @property
    def backed(self) -> bool:
        return self.back != "none"

    @property
    def posted(self) -> bool:
        """Two posts carry the back."""
        return self.backed and not self.one_piece

    @property
    def padded(self) -> bool:
        return self.back == "pad"

    @property
    def slatted(self) -> bool:
        return self.back == "slats"

    @property
    def railed(self) -> bool:
        return self.back in ("slats", "ladder")

    @property
    def armed(self) -> bool:
        return self.arms != "none"

    @property
    def stretchered(self) -> bool:
        return self.base in ("stretchers", "braced")

    @property
    def headed(self) -> bool:
        return self.backed and self.headrest != "none"


EVERY_STYLE = tuple(Style(*choices) for choices in product(*STYLES.values()))
# Those that the `implicit` and `points` generators have learned.
MOULDED_STYLES = tuple(
    Style(*choices)
    for choices in (
        *product(("legs", "sled", "cantilever"), ("pad",), ("none", "open")),
        *product(("legs", "sled", "pedestal"), ("shell",), STYLES["arms"]),
        *product(("legs", "sled"), ("none",), ("none",)),
    )
)


def styles_with(styles: tuple[Style, ...], chosen: Mapping[str, str]) -> list[Style]:
    left = list(styles)
    for slot, choice in chosen.items():
        left = [style for style in left if getattr(style, slot) == choice]
    return left
