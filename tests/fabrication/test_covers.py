from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
import shapely

from bodyaware_studio.chairs.blueprint import Blueprint
from bodyaware_studio.chairs.carving import COLUMNS, ROWS, Carving
from bodyaware_studio.chairs.style import EVERY_STYLE, Style
from bodyaware_studio.design.quoting import quote
from bodyaware_studio.evaluation.seams import check_covers
from bodyaware_studio.evaluation.solid_checks import check_solids
from bodyaware_studio.fabrication.parts_chair import PartsChair
from bodyaware_studio.fabrication.quoting.price_list import PRICED_ITEMS, PriceList
from bodyaware_studio.fabrication.upholstering.covers import SEAM_ALLOWANCE_M, Fixing, covers_of
from bodyaware_studio.fabrication.upholstering.flattening import flatten
from bodyaware_studio.fabrication.upholstering.needs import upholstery_needs
from bodyaware_studio.fabrication.upholstering.patches import CushionSurface
from bodyaware_studio.fabrication.upholstering.release_cuts import openings_in
from bodyaware_studio.fabrication.upholstering.roll import USABLE_WIDTH_M, FabricCut, plan_roll
from bodyaware_studio.geometry.mesh import volume

ARMCHAIR = Style("apron", "upholstered", "upholstered", seat="webbed", tradition="danish")
OPEN_ARMED = Style("braced", "upholstered", "padded", seat="upholstered", tradition="arts-and-crafts")
SLIPPER = Style("apron", "upholstered", seat="upholstered", tradition="danish")
LAYERED = {"seat_foam": 0.1, "top_foam": 0.025, "insert_width": 0.24, "back_cup": 0.05, "back_lumbar": 0.03}
NEW_PRICES = {"elastic webbing", "foam", "fabric", "wadding", "lining", "piping cord", "gimp", "staple"}


def chair_of(style, values=LAYERED, **changes):
    return PartsChair(replace(Blueprint.of(style, values, "ash"), **changes))


def unpicked(seed):
    """Return a padded chair of any style and any proportions. Some are children's, and some are carved."""
    random, styles = np.random.default_rng(seed), [each for each in EVERY_STYLE if each.padded and not each.rocking]
    style = styles[random.integers(len(styles))]
    values = {name: random.uniform(*span) for name, span in Blueprint.of(style, {}).ranges.items()}
    blueprint = Blueprint.of(style, values).scaled(0.6 if seed % 3 == 0 else 1.0)
    if style.cushioned_seat and seed % 2:
        depths = np.zeros((ROWS, COLUMNS))
        depths[4:10, 2:6] = 0.015 * blueprint.scale
        blueprint = replace(blueprint, carving=Carving.of(depths, 0.0, blueprint.scale))
    return PartsChair(blueprint)


def test_a_piece_of_a_cone_unrolls_to_its_sector():
    slant, turn = np.meshgrid(np.linspace(0.3, 0.4, 5), np.linspace(-1, 1, 41))
    cone = slant[..., None] * np.stack([0.5 * np.sin(turn), 0.5 * np.cos(turn), np.full_like(turn, 0.75**0.5)], axis=-1)
    flat = flatten(cone, np.stack([0.175 * turn, slant], axis=-1))
    assert np.linalg.norm(flat[-1] - flat[0], axis=1) == pytest.approx(2 * slant[0] * np.sin(0.5), abs=1e-4)


@pytest.mark.parametrize("seed", range(12))
def test_both_sides_of_every_seam_agree_and_the_pieces_are_the_cushions_size(seed):
    found = check_covers(chair := unpicked(seed))
    assert upholstery_needs(chair.tree).roll.length > 0
    assert found.seam_mm < 1 and found.girth_share < 0.03 and found.area_share < 0.03


def test_the_checks_find_boxing_that_is_cut_wrongly(monkeypatch):
    right, strip = check_covers(chair_of(ARMCHAIR)), CushionSurface.strip
    assert right.seams == 18 and right.seam_mm < 0.1 and max(right.girth_share, right.area_share) < 0.015

    def stretched(*factors):
        def wrong(*arguments):
            patch = strip(*arguments)
            return replace(patch, flat=patch.flat * factors)

        monkeypatch.setattr(CushionSurface, "strip", wrong)
        return check_covers(chair_of(ARMCHAIR))

    assert stretched(1.005, 1).seam_mm > 1
    too_tall = stretched(1, 1.15)
    assert too_tall.girth_share > 0.03 and too_tall.area_share > 0.03


@pytest.mark.parametrize(
    ("style", "fixings"),
    [
        (ARMCHAIR, [Fixing.RAILS, Fixing.BOARD, Fixing.SLEEVE]),
        (OPEN_ARMED, [Fixing.RAILS, Fixing.BOARD, Fixing.ARM]),
        (SLIPPER, [Fixing.BOARD, Fixing.BOARD]),
    ],
)
def test_each_cover_suits_its_frame_and_has_its_allowances(style, fixings):
    assembly = chair_of(style).tree
    covers, solids = covers_of(assembly), check_solids(assembly)
    assert [cover.fixing for cover in covers] == fixings
    for piece in (piece for cover in covers for piece in cover.pieces):
        assert piece.cut.contains(piece.finished)
        assert piece.cut.exterior.distance(piece.finished) > 0.99 * SEAM_ALLOWANCE_M
        assert all(piece.cut.exterior.distance(shapely.Point(edge[len(edge) // 2])) > 0.045 for edge, _ in piece.tails)
    assert solids.closed and solids.pieces == 1 and solids.showing == [] and solids.overlap < 2e-5


def test_a_headrest_is_covered_like_the_back():
    needs = upholstery_needs(chair_of(SLIPPER._replace(headrest="pad")).tree)
    backs = {cut.name: cut for cut in needs.cuts if cut.name.endswith("outside back")}
    assert list(backs) == ["back cushion, outside back", "headrest cushion, outside back"]
    assert backs["headrest cushion, outside back"].width > backs["headrest cushion, outside back"].length


def test_a_seats_face_is_cut_round_the_legs_that_rise_through_it():
    assembly = chair_of(OPEN_ARMED).tree
    cover = covers_of(assembly)[0]
    face = cover.pieces[0]
    front, rear = sorted(openings_in(assembly, cover, face), key=lambda each: each.outline.centroid.y)
    assert (front.part.name, rear.part.name) == ("front_leg", "rear_post")
    for opening in (front, rear):
        stem, fork = opening.cuts
        assert face.cut.exterior.distance(shapely.Point(stem[0])) < 1e-6
        assert opening.outline.contains(shapely.LineString(fork))


@pytest.mark.parametrize("scale", [1.0, 0.6])
def test_the_foam_that_is_listed_fills_each_cushion(scale):
    assembly = PartsChair(Blueprint.of(OPEN_ARMED, LAYERED).scaled(scale)).tree
    needs = upholstery_needs(assembly)
    for part in (cover.cushion.part for cover in needs.covers):
        sheets = [each for each in needs.foam if each.cushion is part and each.kind != "insert"]
        assert sum(each.thickness for each in sheets) == pytest.approx(part.shape.thickness, abs=1e-5)
        listed = sum(np.prod(each.finished) * each.thickness for each in sheets)
        assert 1 < listed / volume(part.shape.mesh.vertices, part.shape.mesh.faces) < 1.5


def test_no_two_pieces_overlap_on_the_roll():
    needs = upholstery_needs(chair_of(ARMCHAIR).tree)
    boxes = [shapely.box(*corner, *(corner + [cut.width, cut.length])) for cut, corner in needs.roll.places]
    roll = shapely.box(0, 0, USABLE_WIDTH_M, needs.roll.length)
    assert len(boxes) == sum(cut.quantity for cut in needs.cuts) and all(map(roll.buffer(1e-9).contains, boxes))
    assert max(a.intersection(b).area for a, b in combinations(boxes, 2)) < 1e-12
    assert sum(box.area for box in boxes) > 0.7 * roll.area
    assert plan_roll([FabricCut("square", 5, 0.6, 0.6)]).length == pytest.approx(1.8)


def lines(chair):
    (quoted,) = quote([chair], PriceList()).chairs
    return {line.item: line for line in (*quoted.materials, *quoted.operations)}


def test_a_quote_has_the_upholsterers_materials_and_hours():
    chair = chair_of(ARMCHAIR)
    quoted, needs, weave = lines(chair), upholstery_needs(chair.tree), chair.tree.weave
    assert quoted.keys() >= NEW_PRICES | {"cutting foam", "cutting covers", "sewing", "covering"}
    assert not quoted.keys() & {"weaving", "saddling", "leather", "carving"}
    assert quoted["fabric"].quantity == needs.roll.length and quoted["covering"].repeats == 4
    assert quoted["fitting webbing"].repeats == weave.warps + weave.wefts
    assert quoted["foam"].quantity == pytest.approx(1.15 * sum(each.area * each.thickness for each in needs.foam))
    hollow = Carving.of(np.full((ROWS, COLUMNS), 0.002), 0.0)
    in_leather = lines(chair_of(SLIPPER, fabric="tan-leather", carving=hollow))
    assert in_leather.keys() > {"leather", "contouring foam"}
    assert not in_leather.keys() & {"fabric", "elastic webbing", "gluing up", "gimp", "carving"}


def test_a_list_without_the_upholsterers_rows_prices_a_hard_chair_and_names_what_a_padded_one_lacks():
    older = PriceList({name: replace(PriceList().price(name), money=1.0) for name in PRICED_ITEMS.keys() - NEW_PRICES})
    assert quote([chair_of(Style("apron", "slats"), {})], older).total > 0
    padded = quote([chair_of(ARMCHAIR)], older)
    assert padded.total is None and set(padded.missing) == NEW_PRICES
