"""A chair's style: the choices that decide which parts it has and how it is built."""

from collections.abc import Mapping, Sequence
from itertools import product, starmap
from typing import NamedTuple

# The choices that the `parts` networks have learned. To add a base, see `chairs/drafting/chair.py`.
BARE_SLOTS = {
    "base": ("legs", "stretchers", "apron", "braced", "sled", "cantilever", "pedestal"),
    "back": ("none", "shell", "pad", "slats", "ladder", "bow", "crest"),
    "arms": ("none", "open", "solid"),
    "foot_rail": ("none", "bar"),
    "headrest": ("none", "pad"),
    "seat": ("solid", "woven"),
    "tradition": ("none", "windsor", "shaker", "arts-and-crafts", "danish"),
}
# The choices that are added to a generated frame, and then designed for the sitter.
_ADDED = {"seat": ("upholstered", "webbed"), "back": ("upholstered",), "arms": ("padded", "upholstered")}
STYLES = {slot: choices + _ADDED.get(slot, ()) for slot, choices in BARE_SLOTS.items()} | {"rockers": ("none", "pair")}
# The choices that each tradition has. In a slot that is not named, it has them all.
_OPEN_ARMS, _FRAMES = ("none", "open"), ("apron", "braced")
_CHOICES_IN: dict[str, dict[str, tuple[str, ...]]] = {
    "none": {"back": ("none", "shell", "pad", "slats", "ladder", "upholstered"), "seat": ("solid", "upholstered")},
    "windsor": {
        "base": ("legs", "stretchers"), "back": ("slats", "bow"), "arms": _OPEN_ARMS, "headrest": ("none",),
        "seat": ("solid",),
    },
    "shaker": {"base": ("braced",), "back": ("ladder",), "arms": _OPEN_ARMS, "seat": BARE_SLOTS["seat"]},
    "arts-and-crafts": {
        "base": _FRAMES, "back": ("slats", "ladder", "upholstered"), "arms": (*_OPEN_ARMS, *_ADDED["arms"]),
    },
    "danish": {"base": _FRAMES, "back": ("slats", "crest", "upholstered"), "arms": (*_OPEN_ARMS, *_ADDED["arms"])},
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
    rockers: str = "none"

    def conflict(self) -> str:
        """Return why these choices cannot be drafted together, or an empty string if they can."""
        for slot, possible in _CHOICES_IN[self.tradition].items():
            if (choice := getattr(self, slot)) not in possible:
                kind = f"the {self.tradition} tradition" if self.traditional else "a chair without a tradition"
                return f"{kind} has no {slot} '{choice}', only {' or '.join(possible)}."
        if self.padded and (self.base not in _FRAMES or self.one_piece):
            return f"upholstery needs a frame, with base {' or '.join(_FRAMES)}, and no shell."
        if self.closed_arms and not (self.cushioned_seat and self.cushioned_back):
            return "upholstered arms need an upholstered back, and an upholstered or webbed seat."
        if self.danish and not self.cushioned_back and (self.cushioned_arms or self.headrest != "none"):
            return "in the danish tradition, only an upholstered back takes a headrest or padded arms."
        if self.rocking and (self.tubular or self.foot_rail != "none"):
            return "rockers need wooden legs, and no foot rail."
        return ""

    def bare(self) -> "Style":
        """Return the style of the hard chair that feels most like this one, which the networks can generate."""
        bare = self._replace(rockers="none")
        if self.cushioned_seat:
            bare = bare._replace(seat="solid")
        if self.cushioned_arms:
            bare = bare._replace(arms="open")
        # No tradition's hard back is a continuous surface, as a cushion is.
        return bare._replace(back="pad", seat="solid", tradition="none") if self.cushioned_back else bare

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
    def flows_into_arms(self) -> bool:
        """Whether the back is a Danish crest on upright legs, which any arms continue."""
        return self.danish and not self.cushioned_back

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
        """Whether the seat is a plank, or a board under a cushion. Any other is `pressed`, `woven` or `webbed`."""
        return not (self.pressed or self.woven or self.webbed)

    @property
    def pressed(self) -> bool:
        """Whether the seat is of veneers that are pressed over a form."""
        return self.tubular or self.one_piece

    @property
    def woven(self) -> bool:
        return self.seat == "woven"

    @property
    def webbed(self) -> bool:
        return self.seat == "webbed"

    @property
    def cushioned_seat(self) -> bool:
        return self.seat in _ADDED["seat"]

    @property
    def contoured(self) -> bool:
        """Whether the seat is of wood that is hollowed or pressed to a shape. Any other is flat."""
        return self.seat == "solid"

    @property
    def cushioned_back(self) -> bool:
        return self.back == "upholstered"

    @property
    def cushioned_arms(self) -> bool:
        return self.arms in _ADDED["arms"]

    @property
    def closed_arms(self) -> bool:
        """Whether upholstery encloses each side of the chair, from the seat's rail up over the arm."""
        return self.arms == "upholstered"

    @property
    def padded(self) -> bool:
        """Whether the chair has any cushion."""
        return self.cushioned_seat or self.cushioned_back or self.cushioned_arms

    @property
    def rocking(self) -> bool:
        return self.rockers == "pair"

    @property
    def backed(self) -> bool:
        return self.back != "none"

    @property
    def posted(self) -> bool:
        """Whether two posts carry the back."""
        return self.backed and not self.one_piece

    @property
    def panel_backed(self) -> bool:
        """Whether a laminated panel is screwed to the posts, with or without a cushion on it."""
        return self.back in ("pad", "upholstered")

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
        """Whether the back has a lumbar curve. A tradition's rungs and crests lie between straight posts."""
        return self.slatted or self.cushioned_back if self.traditional else self.backed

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


def _styles_of(slots: Mapping[str, tuple[str, ...]]) -> tuple[Style, ...]:
    """Return the combinations of these choices that can be drafted, in the order of the choices."""
    found = []
    for tradition, own in _CHOICES_IN.items():
        allowed = own | {"tradition": (tradition,)}
        choices = ([each for each in slots[slot] if each in allowed.get(slot, slots[slot])] for slot in slots)
        found += [style for style in starmap(Style, product(*choices)) if not style.conflict()]
    return tuple(sorted(found, key=lambda style: [*map(tuple.index, STYLES.values(), style)]))


EVERY_STYLE, BARE_STYLES = _styles_of(STYLES), _styles_of(BARE_SLOTS)
# The styles that the `implicit` and `points` generators have learned.
MOULDED_STYLES = (
    *starmap(Style, product(("legs", "sled", "cantilever"), ("pad",), ("none", "open"))),
    *starmap(Style, product(("legs", "sled", "pedestal"), ("shell",), BARE_SLOTS["arms"])),
    *starmap(Style, product(("legs", "sled"), ("none",), ("none",))),
)


def styles_with(styles: Sequence[Style], chosen: Mapping[str, str]) -> list[Style]:
    """Return the styles that make all of these choices."""
    for slot, choice in chosen.items():
        index = Style._fields.index(slot)
        styles = [style for style in styles if style[index] == choice]
    return list(styles)


def are_bare(chosen: Mapping[str, str]) -> bool:
    """Whether these choices ask for no upholstery and no rockers."""
    return all(choice in BARE_SLOTS.get(slot, ("none",)) for slot, choice in chosen.items())


def nearest_style(styles: Sequence[Style], wanted: Style) -> Style:
    """Return the style that shares most choices with the wanted one, in its tradition if any is."""
    possible = [each for each in styles if each.backed or each.headrest == "none"]
    possible = [each for each in possible if each.tradition == wanted.tradition] or possible
    return max(possible, key=lambda each: sum(a == b for a, b in zip(each, wanted, strict=True)))
