"""Says what a padded chair's foam is, for its maker and for its client, and whether the sitter bottoms out on it."""

from bisect import bisect
from collections.abc import Iterator

from bodyaware_studio.chairs.blueprint import Blueprint
from bodyaware_studio.chairs.foam import BOTTOMED_OUT, PADDED_PLACES, Layer
from bodyaware_studio.chairs.upholstery import insert_of, layers_of
from bodyaware_studio.design.assessment import Assessment
from bodyaware_studio.reporting.units import Units
from bodyaware_studio.scoring.discomfort import TIE_THRESHOLD
from bodyaware_studio.text import join_and

_FIRMNESS, _FIRMER_FROM_ILD = ("very soft", "soft", "medium", "firm", "extra firm"), (17, 27, 38, 55)  # our words
_ILD = "ILD is the firmness by which foam is sold, in pounds."
FOAM_NOTES = {
    "Seat foam": "Its whole thickness, uncompressed.",
    "Seat ILD": f"Of each layer, from the top down. {_ILD}",
    "Insert ILD": "Of the softer foam that is let in under the sit bones.",
    "Squeezed by": f"The most that this sitter compresses the seat's foam. It bottoms out at {BOTTOMED_OUT:.0%}.",
    "Back foam": "Its thickness, uncompressed.",
    "Back ILD": _ILD,
    "Arm foam": "Its thickness, uncompressed.",
    "Arm ILD": _ILD,
}


def padded_blueprint(result: Assessment) -> Blueprint | None:
    """Return the chair's blueprint if it has cushions of its own."""
    assembly = result.chair.tree
    return assembly.blueprint if assembly and assembly.blueprint.style.padded else None


def seat_compression(result: Assessment) -> float | None:
    """Return the greatest share of its thickness that the seat's foam loses, or None without foam or a sitter."""
    return result.scores.foam_compression if result.scores else None


def _thickness(layers: tuple[Layer, ...]) -> float:
    return sum(layer.thickness for layer in layers)


def foam_cells(result: Assessment, units: Units) -> dict[str, str]:
    """Return a cell for each of `FOAM_NOTES` that applies to this chair."""
    if (blueprint := padded_blueprint(result)) is None:
        return {}
    cells = {}
    for where, title in zip(PADDED_PLACES, ("Seat", "Back", "Arm"), strict=True):
        if layers := layers_of(blueprint, where):
            cells[f"{title} foam"] = units.size("", _thickness(layers))
            cells[f"{title} ILD"] = "/".join(f"{layer.ild:g}" for layer in layers)
    if insert := insert_of(blueprint):
        cells["Insert ILD"] = f"{insert.ild:g}"
    if (compression := seat_compression(result)) is not None:
        cells["Squeezed by"] = f"{compression:.0%}"
    return cells


def specify_foam(result: Assessment, units: Units) -> str:
    """List the chair's foam as it would be ordered, or return "" if it is hard."""
    if (blueprint := padded_blueprint(result)) is None:
        return ""
    places = []
    for where in PADDED_PLACES:
        layers = " on ".join(f"{units.size('', size)} of ILD {ild:g}" for size, ild in layers_of(blueprint, where))
        if where == "seat" and (insert := insert_of(blueprint)):
            layers += f", with an insert of ILD {insert.ild:g}"
        places += [f"{where}, {layers}"] if layers else []
    return f"Foam: {'; '.join(places)}."


def bottoms_out(result: Assessment) -> bool:
    return result.scores is not None and result.scores.bottoms_out


def bottoming_warning(result: Assessment) -> str:
    """Return the warning that the sitter presses the seat's foam flat, or "" if they do not."""
    if not bottoms_out(result):
        return ""
    return (
        f"The seat's foam bottoms out: it is squeezed by {seat_compression(result):.0%}, so what lies under it will "
        "be felt. It needs to be thicker or firmer."
    )


def _in_plain_words(layers: tuple[Layer, ...], units: Units) -> str:
    words = [_FIRMNESS[bisect(_FIRMER_FROM_ILD, layer.ild)] for layer in layers]
    if len(layers) > 1 and words[0] == words[1] and layers[0].ild != layers[1].ild:
        words[1] = "slightly firmer" if layers[1].ild > layers[0].ild else "slightly softer"
    return " over ".join(
        f"{units.size('', each.thickness)} of {word} foam" for each, word in zip(layers, words, strict=True)
    )


def _seat_foam(blueprint: Blueprint) -> object:
    return layers_of(blueprint, "seat"), insert_of(blueprint)


def _seat_for_client(result: Assessment, unfitted: Assessment | None, units: Units) -> Iterator[str]:
    blueprint, standard = padded_blueprint(result), unfitted and padded_blueprint(unfitted)
    if not (blueprint and (layers := layers_of(blueprint, "seat"))):
        return
    is_chosen = standard and _seat_foam(standard) != _seat_foam(blueprint)
    base = "elastic webbing, which gives with you" if blueprint.style.webbed else "a board"
    yield f"The seat has {_in_plain_words(layers, units)}, on {base}."
    if (insert := insert_of(blueprint)) and insert.ild < layers[-1].ild:
        yield "A softer piece is let in under your sit bones, so that your thighs take more of your weight."
    if not result.scores or bottoms_out(result):
        return
    whose = "This foam was chosen for your weight and shape. It" if is_chosen else "It"
    yield f"{whose} carries you without being pressed flat."
    if is_chosen and unfitted and unfitted.scores:
        gain = 1 - result.scores.seat.peak_kpa / unfitted.scores.seat.peak_kpa
        if gain > TIE_THRESHOLD:
            yield f"The highest pressure under you is about {5 * round(20 * gain)} % lower than before fitting."


def describe_cushions(result: Assessment, unfitted: Assessment | None, units: Units) -> str:
    """Tell a client what is in their cushions, and why. `unfitted` is the same design before fitting."""
    if (blueprint := padded_blueprint(result)) is None:
        return ""
    others = [
        f"{subject} {_in_plain_words(layers, units)}."
        for where, subject in (("back", "The back has"), ("arms", "The arms have"))
        if (layers := layers_of(blueprint, where))
    ]
    return " ".join([*_seat_for_client(result, unfitted, units), *others])


def _comparatives(*moves: tuple[float, str, str]) -> str:
    """Join the word for more or the word for less of each change that is not 0."""
    return join_and([more if move > 0 else less for move, more, less in moves if abs(move) > 1e-4])


def _layer_changes(before: tuple[Layer, ...], after: tuple[Layer, ...], name: str) -> Iterator[str]:
    thickness = _thickness(after) - _thickness(before), "thicker", "thinner"
    if len(before) != len(after):
        yield f"{_comparatives(thickness)} {name} foam in {'two layers' if after[1:] else 'one layer'}".strip()
        return
    if words := _comparatives(thickness, (after[-1].ild - before[-1].ild, "firmer", "softer")):
        yield f"{words} {name} foam"
    thickness = after[0].thickness - before[0].thickness, "thicker", "thinner"
    if after[1:] and (words := _comparatives(thickness, (after[0].ild - before[0].ild, "firmer", "softer"))):
        yield f"a {words} top layer"


def _insert_changes(old: Blueprint, new: Blueprint) -> Iterator[str]:
    def move(name: str) -> float:
        return new[f"insert_{name}"] - old[f"insert_{name}"]

    if bool(insert_of(old)) != bool(insert_of(new)):
        yield "an insert under the sit bones" if insert_of(new) else "no insert in the seat"
    elif insert_of(new):
        sizes = (move("width"), "wider", "narrower"), (move("length"), "longer", "shorter")
        if words := _comparatives(*sizes, (move("ild"), "firmer", "softer")):
            yield f"a {words} insert"
        if words := _comparatives((move("position"), "further forward", "further back")):
            yield f"the insert {words}"


def foam_changes(old: Blueprint, new: Blueprint) -> Iterator[str]:
    """Yield a phrase for each way in which the second chair's cushions are filled differently."""
    for where, name in zip(PADDED_PLACES, ("seat", "back", "arm"), strict=True):
        before, after = layers_of(old, where), layers_of(new, where)
        if before and after:  # a new cushion is named as a choice of style
            yield from _layer_changes(before, after, name)
            yield from _insert_changes(old, new) if where == "seat" else ()
