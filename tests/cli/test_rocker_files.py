"""A rocker's record and files agree with each other, from `design` and from its program."""

import math

import numpy as np
import pytest
import trimesh
from pypdf import PdfReader


def test_a_rockers_files_show_it_empty_and_its_sitter_as_it_then_rests(command, people_file, tmp_path):
    (tmp_path / "one.csv").write_text("name,sex,stature_cm,weight_kg\nCy,female,166,70\n", encoding="utf-8")
    exports = [word for kind in ("program", "cut-list", "shop") for word in ("--export", kind)]
    style = ["--style", "rockers=pair", "--tradition", "windsor"]
    made = command("design", "one.csv", *style, "--json", "--out", "made", *exports).records[-1]
    assert "runner,2,laminated" in (tmp_path / made["files"]["cut-list"]).read_text(encoding="utf-8-sig")
    pack = " ".join(page.extract_text() for page in PdfReader(made["files"]["shop"]).pages)
    assert "checking the balance" in pack and f"{made['rocking']['radius_mm']:.0f} mm" in pack
    assert "Level it" not in pack and "after bending" in pack

    records = command("sit", people_file, made["files"]["program"], "--json", "--out", "sat").records
    assert len({each["rocking"]["seated_deg"] for each in records}) == 2
    for record in records:
        rocking, chair = record["rocking"], trimesh.load(record["files"]["chair"], force="mesh")
        radius, axis_z = rocking["radius_mm"] / 1000, rocking["axis_z_mm"] / 1000
        assert rocking["empty_deg"] == made["rocking"]["empty_deg"]
        assert chair.bounds[0, 1] == pytest.approx(0, abs=1e-3) and chair.center_mass[2] == pytest.approx(
            axis_z, abs=0.005
        )

        tilt, contact = math.radians(rocking["seated_deg"] - rocking["empty_deg"]), np.load(record["files"]["contact"])
        chair.apply_transform(trimesh.transformations.rotation_matrix(-tilt, (1, 0, 0), (0, radius, axis_z)))
        chair.apply_translation((0, 0, -radius * tilt))
        on_chair = contact["support"] != "feet"
        points, forces = contact["position_m"][on_chair], -contact["force_n"][on_chair]
        assert np.median(trimesh.proximity.closest_point_naive(chair, points[::40])[1]) < 0.001
        points = np.vstack([points, chair.center_mass]) - [0, 0, axis_z - radius * tilt]
        forces = np.vstack([forces, (0, -9.81 * record["structure"]["mass_kg"], 0)])
        assert abs(np.cross(points, forces)[:, 0].sum() / forces[:, 1].sum()) < 0.005


def test_rockers_are_refused_on_steel_tube(command, people_file):
    finished = command("design", people_file, "--style", "rockers=pair", "--style", "base=sled")
    assert finished.status == 2 and "rockers" in finished.err
