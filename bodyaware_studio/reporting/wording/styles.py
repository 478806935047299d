"""The everyday words for each choice of a chair's style."""

from bodyaware_studio.chairs.style import Style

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
    },
    "arms": {"open": "open arms", "solid": "panelled arms"},
    "headrest": {"pad": "a headrest"},
    "foot_rail": {"bar": "a foot rail"},
}


def describe_slot(style: Style, slot: str) -> str:
    """Return the words for the style's choice in one slot, or "" if it has none."""
    if slot == "back" and style.stick and style.slatted:
        return "a spindle back"
    return _WORDS[slot].get(getattr(style, slot), "")
