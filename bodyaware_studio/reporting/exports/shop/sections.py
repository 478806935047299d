"""Describes a rod's cross-sections and the shape of its ends, as far as its size and templates do not give them."""

from itertools import groupby

import numpy as np
import shapely

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.rods import Rod
from bodyaware_studio.fabrication.workshop.items import ON_THE_RIGHT, Item
from bodyaware_studio.reporting.exports.shop.job import ShopJob
from bodyaware_studio.reporting.exports.shop.templates import sawn_views
from bodyaware_studio.text import join_and

_MAX_SECTIONS, _EASED_M, _FAIR_M = 5, 0.0025, 0.001
# An end is chamfered or rounded, and not tapered, if it loses this much size for its length, within this length.
_STEEP_TIP, _LONGEST_TIP_M = 0.25, 0.025


def _tip_steps(places: Array, sizes: Array) -> int:
    """Return how many of a rod's first segments only shape its end."""
    growth, runs = np.diff(sizes, axis=0), np.abs(np.diff(places))
    is_tip = (growth.min(axis=1) > 0) & (growth.max(axis=1) > _STEEP_TIP * runs) & (runs.cumsum() < _LONGEST_TIP_M)
    return int(is_tip.cumprod().sum())


def _body(job: ShopJob, item: Item, rod: Rod) -> tuple[list[float], list[str]]:
    """Return where the rod's body starts and ends, at a shoulder or a tip, and how each tip is shaped."""
    ends, tips = [0.0, item.straight_length], []
    tenoned = [item.along(mark) for mark in item.marks if mark.tenon and not mark.is_host]
    shoulders = {int(place > item.straight_length / 2): place for place in tenoned}
    for end, way in enumerate((1, -1)):
        places, sizes = item.centre_line.distances[1:-1][::way], rod.sections[::way, :2]
        if end in shoulders:
            ends[end] = shoulders[end]
        elif steps := _tip_steps(places, sizes):
            ends[end], length = places[steps], job.fmt(abs(places[steps] - places[0]))
            which = "each end" if item.crosses_the_chair else ("its end at 0", "its far end")[end]
            inward = job.fmt((sizes[steps] - sizes[0]).max() / 2)
            chamfer = f"Chamfer {which} all round, {length} along and {inward} in."
            tips.append(chamfer if steps == 1 else f"Round off the last {length} of {which}.")
    return ends, list(dict.fromkeys(tips))


def _stations(job: ShopJob, item: Item, rod: Rod, start: float, end: float) -> dict[float, str]:
    """Return the places that describe the body's tapers, each with the words for it."""
    line, fmt = item.centre_line, job.fmt
    if item.crosses_the_chair:
        return {start: f"{fmt(start)} from each end", item.straight_length / 2: "the middle"}
    profiles = (shapely.LineString(np.column_stack([line.distances[1:-1], sizes])) for sizes in rod.sections.T[:2])
    knees = np.concatenate([shapely.get_coordinates(each.simplify(_FAIR_M))[:, 0] for each in profiles])
    places = np.unique(np.append(knees.clip(start, end), [start, end]))
    if len(places) > _MAX_SECTIONS:
        places = np.linspace(start, end, _MAX_SECTIONS)
    if item.is_bent:
        return {place: f"{fmt(place)} along" for place in places}
    return {place: f"X {fmt(max(item.local(line.at(place))[0], 0))}" for place in places}


def describe_sections(job: ShopJob, item: Item, rod: Rod) -> str:
    fmt, ((start, end), tips) = job.fmt, _body(job, item, rod)

    def sections_at(places: Array) -> Array:
        return np.column_stack([np.interp(places, item.centre_line.distances[1:-1], each) for each in rod.sections.T])

    def is_round(section: Array) -> bool:
        return bool(abs(section[:2].sum() - 4 * section[2]) < 2e-4)

    def size(section: Array) -> str:
        return f"⌀{fmt(section[0])}" if is_round(section) else fmt(*sorted(section[:2])[::-1])

    body = sections_at(np.linspace(start, end, 2 * _MAX_SECTIONS - 1))
    radius = float(np.median(body[:, 2]))
    edges = f"Round its edges to a radius of {fmt(radius)}." if radius > _EASED_M else "Ease its edges."
    if np.median(body[:, 2] / body[:, :2].min(axis=1)) > 0.48:
        edges = "Shave it round." if all(map(is_round, body)) else "Round its edges fully, to half its thickness."
    if len(set(map(size, body))) == 1:
        return " ".join([*([f"Its section is {size(body[0])}."] if item.is_curved else []), *tips, edges])
    holes = (mark for mark in item.marks if mark.is_host and mark.tenon and ON_THE_RIGHT not in mark.letter)
    stations = {item.along(mark): mark.letter for mark in holes}
    if item.crosses_the_chair:
        stations = {min(place, item.straight_length - place): name for place, name in stations.items()}
    has_template = np.ptp(body[:, 1]) < _FAIR_M if item.is_bent else sawn_views(item)
    if any(map(is_round, body)) or not has_template:
        stations |= _stations(job, item, rod, start, end)
    places, phrases = sorted(stations), []
    for text, run in groupby(zip(map(size, sections_at(np.array(places))), places, strict=True), lambda each: each[0]):
        first, *others = (stations[place] for _, place in run)
        phrases.append(f"{text} from {first} to {others[-1]}" if others else f"{text} at {first}")
    return " ".join([*([f"Its section is {join_and(phrases)}."] if phrases else []), *tips, edges])
