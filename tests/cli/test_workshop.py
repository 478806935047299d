from pathlib import Path

import ezdxf
import pypdf
import pytest
import trimesh

from bodyaware_studio.chairs.boards import plain_chair
from bodyaware_studio.io.meshes.formats import write_mesh


@pytest.fixture
def person(tmp_path):
    (path := tmp_path / "one.csv").write_text("name,sex,stature_cm,weight_kg\n=1+1,female,165,62\n", encoding="utf-8")
    return path


def test_an_imported_chair_goes_to_the_router_and_is_sat_in(command, person):
    write_mesh(Path("mine.obj"), plain_chair(0.44, 0.42).surface)
    words = (
        "sit",
        person,
        "mine.obj",
        "--out",
        "out",
        "--export",
        "cnc",
        "--export",
        "shop",
        "--ply-mm",
        17.4,
        "--stock-mm",
        "2500x1250",
    )
    (record,) = (first := command(*words, "--json")).records
    assert record["cnc"]["status"] == "seated" and record["cnc"]["structure"]["holds"]
    assert record["cnc"]["dimensions_mm"]["seat_height"] == pytest.approx(440, abs=2)
    assert "shop" not in record["files"] and "no shop is written" in first.err
    pieces, space = (
        trimesh.load_scene(record["files"]["cnc-assembled"]).geometry,
        ezdxf.readfile(record["files"]["cnc"]).modelspace(),
    )
    assert {text.dxf.text for text in space.query('TEXT[layer=="LABEL"]')} == set(pieces)
    assert pieces["side_1"].extents[0] == pytest.approx(0.0174, abs=1e-6)
    assert max(space.query('LWPOLYLINE[layer=="STOCK"]')[0].get_points("xy")) == (2500, 1250)
    assert "As plywood ribs" in command(*words).out and not list(Path("out").glob("*_2*"))


def test_a_program_gives_its_shop_pack_in_inches(command, person):
    program = command("design", person, "--out", "out", "--export", "program", "--json").records[1]["files"]["program"]
    exports = ("--export", "shop", "--export", "step", "--export", "seat")
    (record,) = command(
        "sit", person, program, "--out", "out", *exports, "--inches", "--page", "Letter", "--json"
    ).records
    page = pypdf.PdfReader(record["files"]["shop"]).pages[0]
    assert (page.mediabox.width, page.mediabox.height) == (612, 792) and "Inches" in page.extract_text()
    assert Path(record["files"]["step"]).read_text().startswith("ISO-10303-21")


@pytest.mark.parametrize(
    ("words", "cause"),
    [(("--ply-mm", "0.75"), "from 9 to 30"), (("--cutter-mm", "19"), "slots"), (("--stock-mm", "8"), "LENGTHxWIDTH")],
)
def test_a_sheet_that_cannot_be_is_refused_before_any_work(command, person, words, cause):
    finished = command("design", person, "--out", "out", "--export", "cnc", *words)
    assert (finished.status, finished.out) == (2, "") and cause in finished.err and words[0] in finished.err
