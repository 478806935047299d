"""The everyday words for each choice of a chair's style."""

from bodyaware_studio.chairs.style import Style

TRADITION_TITLES = {"windsor": "Windsor", "shaker": "Shaker", "arts-and-crafts": "Arts and Crafts", "danish": "Danish"}
_TITLES = TRADITION_TITLES | {"webbed": "Upholstered, on webbing", "pair": "A pair"}
_WORDS = {
    "base": {
        "legs": "round legs",
        "stretchers": "round legs with stretchers",
        "apron": "a tenoned frame",
        "braced": "a tenoned frame with stretchers",
        "sled": "a steel sled",
        "cantilever": "a steel cantilever",
        "pedestal": "a steel pedestal",
    },
    "back": {
        "shell": "a one-piece laminated shell",
        "pad": "a curved back panel",
        "slats": "a slatted back",
        "ladder": "a ladder back",
        "bow": "a steam-bent bow back",
        "crest": "a sculpted crest",
        "upholstered": "an upholstered back",
    },
    "arms": {"open": "open arms", "solid": "panelled arms", "padded": "padded arms", "upholstered": "upholstered arms"},
    "headrest": {"pad": "a headrest"},
    "foot_rail": {"bar": "a foot rail"},
    "seat": {
        "solid": "a solid seat",
        "woven": "a woven seat",
        "upholstered": "an upholstered seat",
        "webbed": "an upholstered seat on webbing",
    },
    "rockers": {"pair": "rockers"},
    "tradition": {name: f"the {title} style" for name, title in TRADITION_TITLES.items()},
}
# A tradition's own words, by slot and choice.
_IN_TRADITION = {
    "windsor": {
        ("base", "legs"): "turned legs",
        ("base", "stretchers"): "turned legs with stretchers",
        ("back", "slats"): "a comb back",
        ("seat", "solid"): "a saddled seat",
    },
    "shaker": {("base", "braced"): "turned posts and rungs", ("back", "ladder"): "a ladder back of bent slats"},
    "arts-and-crafts": {
        ("base", "apron"): "a through-tenoned frame",
        ("base", "braced"): "a through-tenoned frame with stretchers",
    },
    "danish": {
        ("base", "apron"): "tapered round legs",
        ("base", "braced"): "tapered round legs with stretchers",
        ("back", "slats"): "a slatted back under a sculpted crest",
    },
}


def describe_slot(style: Style, slot: str) -> str:
    """Return the words for the style's choice in one slot, or "" if it has none."""
    if own := _IN_TRADITION.get(style.tradition, {}).get((slot, getattr(style, slot))):
        return own
    if slot == "back" and style.back == "slats" and style.stick:
        return "a spindle back"
    return _WORDS[slot].get(getattr(style, slot), "")


def choice_title(choice: str) -> str:
    """Return a choice of style, a wood or a fabric as a list shows it."""
    return _TITLES.get(choice, choice.replace("-", " ").capitalize())
