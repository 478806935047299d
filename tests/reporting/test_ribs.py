from dataclasses import replace

import numpy as np
import pytest
import shapely

from bodyaware_studio.body.measurements import Person
from bodyaware_studio.chairs.boards import plain_chair
from bodyaware_studio.chairs.locks import Locks
from bodyaware_studio.chairs.mesh_chair import MeshChair
from bodyaware_studio.design.rib_version import as_ribs
from bodyaware_studio.design.specification import Design
from bodyaware_studio.errors import InputError
from bodyaware_studio.evaluation.shop import check_ribs
from bodyaware_studio.fabrication.nesting import nest
from bodyaware_studio.fabrication.ribs.drafting import draft_kit
from bodyaware_studio.fabrication.ribs.layout import SIZE_RANGES
from bodyaware_studio.fabrication.ribs.plywood import Plywood
from bodyaware_studio.fabrication.ribs.routing import with_dog_bones
from bodyaware_studio.fabrication.ribs.sliding import blocked_pieces
from bodyaware_studio.fabrication.ribs.strength import KitAnalysis, check_kit
from bodyaware_studio.fabrication.strength.load_cases import standard_cases
from bodyaware_studio.geometry.mesh import Mesh
from bodyaware_studio.reporting.exports.subject import Subject
from bodyaware_studio.reporting.exports.writer import export, warnings_for

HEAVY = Person("Heavy", "male", {"stature": 1.9, "weight": 160.0})


def failed(subject):
    return [check for check, passed in check_ribs(subject).items() if not passed and not isinstance(passed, float)]


@pytest.fixture(scope="module")
def armchair(studio, man):
    return studio.sit(man, studio.conditioned(Design(seed=5, style={"arms": "open", "back": "slats"}), man))


@pytest.mark.parametrize(
    ("design", "plywood"),
    [
        (Design("parts", 11, style={"arms": "open", "back": "ladder"}), Plywood(0.0173, 0.008)),
        (Design("implicit", 12), Plywood()),
        (Design("points", 13), Plywood(0.024, 0.012)),
    ],
)
def test_any_generators_chair_can_be_cut_and_assembled(studio, man, design, plywood):
    assert failed(Subject([studio.sit(man, studio.conditioned(design, man))], ["a"], plywood=plywood)) == []


@pytest.mark.parametrize("sizes", [(0.45, 0.42, 0.48, 100.0, 0.22), (0.62, 0.34, 0.38, None), (0.42, 0.45, 1.3, 110.0)])
def test_so_can_an_imported_chair_a_stool_and_a_bench(studio, man, sizes):
    mesh = plain_chair(*sizes).surface
    subject = Subject([studio.sit(man, MeshChair(Mesh(mesh.vertices + [0.3, 0, -0.2], mesh.faces)))], ["a"])
    is_bench = sizes[2] > 1  # with a back that holds a tall sitter, it takes a third sheet
    assert failed(subject) == (["At most two sheets"] if is_bench else [])


def test_it_keeps_the_designs_sizes_and_the_hollow_of_its_seat(studio, man):
    design = Design(seed=5, style={"base": "apron", "arms": "open", "back": "slats"}, locks=Locks({"back_height": 0.5}))
    armchair = studio.sit(man, studio.conditioned(design, man))
    ribs = as_ribs(armchair).result
    ours, theirs = ribs.seat.dimensions, armchair.seat.dimensions
    for name, within in (
        ("seat_height", 0.002),
        ("seat_width", 0.003),
        ("arm_height", 0.01),
        ("back_height", 0.015),
        ("seat_slope", 1.5),
    ):
        assert ours[name] == pytest.approx(theirs[name], abs=within)
    # The ribs' back starts higher, so a line fitted to it leans otherwise. Its face is what must agree.
    x, y = np.meshgrid(np.linspace(-0.1, 0.1, 21), theirs["seat_height"] + np.linspace(0.15, 0.45, 16))
    designed, cut = (
        studio.prepared(each.chair).bvh.cast(np.stack([x, y, 0 * x + 0.1], axis=-1), (0.0, 0.0, -1.0))[0]
        for each in (armchair, ribs)
    )
    on_the_back = np.isfinite(designed)
    assert (np.abs(cut[on_the_back] - designed[on_the_back]) < 0.002).mean() > 0.45  # the rest fall between ribs
    x, z = np.meshgrid(
        np.linspace(-0.15, 0.15, 11), np.linspace(armchair.seat.rear_z + 0.1, armchair.seat.front_z - 0.06, 60)
    )
    drops = [
        studio.prepared(each.chair).bvh.cast(np.stack([x, 0 * x + 0.6, z], axis=-1), (0.0, -1.0, 0.0))[0]
        for each in (armchair, ribs)
    ]
    on_a_rib = drops[1] < drops[0] + 0.01
    assert 0.45 < on_a_rib.mean() < 0.75 and np.quantile(np.abs(drops[1] - drops[0])[on_a_rib], 0.9) < 0.003


def test_a_slot_is_as_wide_as_the_sheet_and_its_corners_are_relieved(armchair):
    rib = next(piece for piece in as_ribs(armchair, Plywood(0.0173)).kit.pieces if piece.name == "back_02")
    y = rib.outline.bounds[1] + 0.008
    left, _, right, _ = rib.outline.intersection(shapely.LineString([(-1, y), (1, y)])).bounds
    slots = shapely.LineString([(left, y), (right, y)]).difference(rib.outline)
    assert shapely.length(shapely.get_parts(slots)) == pytest.approx([0.0174, 0.0174], abs=1e-5)
    notched = shapely.box(0, 0, 0.1, 0.05).difference(shapely.box(0.04, 0.02, 0.058, 0.06))
    relieved = with_dog_bones(notched, 0.006)
    assert relieved.distance(shapely.Point(0.04 + 0.003 / 2**0.5, 0.02 + 0.003 / 2**0.5)) >= 0.003
    assert relieved.contains(shapely.Point(0.049, 0.0199))  # the other piece still has the slot's end to rest on


def test_the_wrong_order_is_noticed(armchair):
    kit = as_ribs(armchair).kit
    assert {"arm_1", "arm_2"} <= set(
        blocked_pieces(replace(kit, pieces=(*kit.pieces[:-4], *kit.pieces[-2:], *kit.pieces[-4:-2])))
    )


def test_a_ribs_stress_is_that_of_a_beam(studio, man):
    """With its ends between free and fixed, under its share of the pad. The seat is wide, so the span governs."""
    design = Design(seed=5, style={"tradition": "none", "base": "apron", "arms": "open", "back": "slats"})
    ribs = as_ribs(studio.sit(man, studio.unconditioned(design)))
    span, analysis = 2 * ribs.kit.pieces[0].origin[0], KitAnalysis.of(ribs.kit)
    findings = analysis.findings(standard_cases(analysis.sites, analysis)[:1])
    moment = max(each.moment for each in findings if each.where.startswith("seat 0"))
    free_ends = 1300 / 2 * (span / 2 - 0.05)
    assert 0.4 * free_ends / 6 < moment < free_ends / 3


def test_it_is_sized_for_its_sitter_and_says_if_it_cannot_be(studio, armchair, tmp_path):
    design = studio.sit(HEAVY, plain_chair(0.48, 0.46, 0.56, 100.0))
    sized = as_ribs(design)
    slender = draft_kit(sized.kit.shape, Plywood(), {name: least for name, (least, _) in SIZE_RANGES.items()})
    assert sized.result.is_sound and not check_kit(slender, 160).holds and sized.kit.mass > slender.mass
    thin = Subject([design], ["a"], plywood=Plywood(0.009, 0.003))
    export("cnc", tmp_path / "a.dxf", thin)
    assert "FAILS" in (tmp_path / "a.dxf").read_text() and "plywood chair FAILS" in warnings_for(["cnc"], thin)


def test_what_cannot_be_cut_is_refused(studio, man, armchair):
    for sizes, cause in (
        ((0.004,), "thickness"),
        ((0.012, 0.0127), "fit into the slots"),
        ((float("nan"),), "thickness"),
    ):
        with pytest.raises(InputError, match=cause):
            Plywood(*sizes)
    with pytest.raises(InputError, match="side_1 does not fit on a sheet of 600 × 600"):
        as_ribs(armchair, Plywood(length=0.6, width=0.6))
    with pytest.raises(InputError, match="at least 180 mm"):
        as_ribs(studio.sit(man, plain_chair(0.12, 0.42)))


def test_nesting_keeps_its_gaps_and_starts_a_sheet_only_when_it_must():
    random = np.random.default_rng(0)
    outlines = [shapely.multipoints(random.uniform(0, 0.3, (5, 2))).convex_hull for _ in range(30)]
    placed = nest(outlines, (1.0, 0.7), 0.01, 0.012)
    assert max(each.sheet for each in placed) == 1
    assert [each.outline.area for each in placed] == pytest.approx([each.area for each in outlines])
    for each in placed:
        others = [other.outline for other in placed if other is not each and other.sheet == each.sheet]
        assert (
            shapely.box(0.012, 0.012, 0.988, 0.688).contains(each.outline)
            and shapely.distance(each.outline, others).min() >= 0.01
        )


@pytest.mark.parametrize(("kind", "name"), [("program", "a.txt"), ("cut-list", "a.csv"), ("parts", "a.glb")])
def test_the_plywood_chair_is_not_exported_as_a_chair_of_parts(armchair, tmp_path, kind, name):
    with pytest.raises(InputError, match="exported with `cnc`"):
        export(kind, tmp_path / name, Subject([as_ribs(armchair).result], ["Ribs"]))
