import csv
from dataclasses import replace

import numpy as np
import pytest
import trimesh

from bodyaware_studio.chairs.blueprint import Blueprint
from bodyaware_studio.chairs.carving import COLUMNS, ROWS, Carving
from bodyaware_studio.chairs.style import Style
from bodyaware_studio.errors import InputError
from bodyaware_studio.evaluation.pack_checks import read_pages
from bodyaware_studio.evaluation.shop import check_shop_pack
from bodyaware_studio.fabrication.parts_chair import PartsChair
from bodyaware_studio.reporting.exports.subject import Subject
from bodyaware_studio.reporting.exports.writer import export

FOAM = {"seat_foam": 0.1, "seat_ild": 34, "top_foam": 0.025, "top_ild": 21, "insert_width": 0.24, "insert_ild": 15}
ARMCHAIR = Style("apron", "upholstered", "upholstered", seat="webbed", tradition="arts-and-crafts")
SLIPPER = Style("apron", "upholstered", seat="upholstered", tradition="arts-and-crafts")


@pytest.fixture(scope="module")
def subject_of(studio, man):
    def make(style, hollow=0.0, **changes):
        depths = np.zeros((ROWS, COLUMNS))
        depths[3:11, 1:7] = hollow
        blueprint = replace(Blueprint.of(style, FOAM), carving=Carving.of(depths, 0.0) if hollow else None, **changes)
        return Subject([studio.sit(man, PartsChair(blueprint))], ["Padded"])

    return make


def text_of(subject, folder):
    export("shop", folder / "shop.pdf", subject)
    return " ".join(text for page in read_pages(folder / "shop.pdf") for text in page.texts)


def test_an_armchairs_pack_has_the_upholsterers_steps_in_order(subject_of, tmp_path):
    text = text_of(subject_of(ARMCHAIR, 0.012, fabric="rust-linen"), tmp_path)
    phrases = (
        "Apply the finish", "ILD 15", "m of rust linen", "seam allowance of 12", "Fit the webbing", "Pull the sleeve",
        "outside back:", "Close the side cushions", "Staple the dust cover", "spring balance", "Template U1",
    )  # fmt: skip
    start = 0
    for phrase in phrases:
        assert (start := text.find(phrase, start)) >= 0, phrase
    assert "cut the hollow" in text and "Foam insert" in text
    assert not any(phrase in text for phrase in ("Weaving the", "weave the seat", "L-shaped", "Hollowing"))


def test_a_slip_seats_pack_rebuilds_its_frame_and_can_be_read(subject_of, tmp_path):
    subject = subject_of(SLIPPER, fabric="tan-leather")
    checks, text = check_shop_pack(subject), text_of(subject, tmp_path)
    assert [name for name, value in checks.items() if value is False] == []
    assert "m² of tan leather" in text and "Screw the seat back on" in text
    assert "shuts it in" not in text and "hollow it" not in text


def test_the_cut_list_has_each_piece_of_foam_and_what_to_buy(subject_of, tmp_path):
    export("cut-list", tmp_path / "list.csv", subject_of(ARMCHAIR))
    rows = {row["part"]: row for row in csv.DictReader((tmp_path / "list.csv").read_text("utf-8-sig").splitlines())}
    foam = {name: (row["thickness_mm"], row["stock"]) for name, row in rows.items() if row["material"] == "foam"}
    assert [foam[f"seat_cushion{ending}"] for ending in ("", "_insert", "_top_layer")] == [
        ("75.0", "sheet of ILD 34"), ("75.0", "sheet of ILD 15"), ("25.0", "sheet of ILD 21"),
    ]  # fmt: skip
    assert {"back_cushion", "side_cushion"} < foam.keys() and float(rows["seat_cushion_insert"]["length_mm"]) == 280
    assert "straps" in rows["seat"]["buy"] and "covers: " in rows["seat_cushion"]["buy"]
    assert all(float(rows[name]["rough_width_mm"]) > float(rows[name]["width_mm"]) for name in foam)


def test_the_seat_for_a_router_is_its_board_or_its_contoured_foam(subject_of, tmp_path):
    path = tmp_path / "seat.stl"
    export("seat", path, board := subject_of(SLIPPER))
    assert trimesh.load(path).extents[2] == pytest.approx(1000 * board.result.chair.parameters["seat_thickness"], abs=1)
    export("seat", path, subject_of(ARMCHAIR, 0.012))
    foam = trimesh.load(path)
    top = foam.vertices[foam.vertex_normals[:, 2] > 0.9, 2]
    assert foam.is_watertight and (top.min(), top.max()) == pytest.approx((75 - 12, 75), abs=1)
    with pytest.raises(InputError, match="a webbed seat has no board"):
        export("seat", path, subject_of(ARMCHAIR))


def test_plywood_ribs_are_lower_than_the_foam_that_they_replace(subject_of, tmp_path):
    subject = subject_of(SLIPPER)
    export("cnc", tmp_path / "ribs.dxf", subject)
    assert 0.01 < subject.result.seat.height - subject.rib_version.result.seat.height < 0.05
    assert "The ribs are bare" in (tmp_path / "ribs.dxf").read_text()
