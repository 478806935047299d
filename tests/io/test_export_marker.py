import numpy as np
import pytest

from bodyaware_studio.api import Design, FileFrame, Locks, Subject, export, read_chair
from bodyaware_studio.chairs.boards import plain_chair
from bodyaware_studio.errors import UnclearFrameError
from bodyaware_studio.geometry.mesh import Mesh
from bodyaware_studio.io.chairs.export_marker import find_fingerprint, has_fingerprint, true_size_marker
from bodyaware_studio.io.meshes.formats import write_mesh
from bodyaware_studio.io.suffixes import MESH_FORMATS

GIANT = plain_chair(0.7, 0.65, 0.68, 103, back_height=0.65).surface


@pytest.mark.parametrize("suffix", MESH_FORMATS)
def test_a_marked_chair_is_believed_until_it_is_rescaled(tmp_path, suffix):
    write_mesh(path := tmp_path / f"a.{suffix}", GIANT, warning=true_size_marker(GIANT))
    assert read_chair(path).surface.triangles == pytest.approx(GIANT.triangles, abs=1e-6)
    assert read_chair(path, FileFrame(height=0.9)).surface.bounds[1, 1] == pytest.approx(0.9)
    write_mesh(path, GIANT, 1.01, warning=true_size_marker(GIANT))
    with pytest.raises(UnclearFrameError, match="too large"):
        read_chair(path)


def test_a_marker_does_not_match_a_chair_that_was_turned():
    fingerprint = find_fingerprint(true_size_marker(GIANT).encode())
    assert has_fingerprint(GIANT, fingerprint)
    assert not has_fingerprint(Mesh(GIANT.vertices * [-1, 1, -1], GIANT.faces), fingerprint)


@pytest.mark.parametrize(
    "design",
    [
        Design(style={"back": "none", "arms": "open", "base": "cantilever"}),
        Design(style={"seat": "solid"}, locks=Locks({"seat_height": 0.72, "seat_depth": 0.6, "seat_width": 0.62})),
    ],
    ids=["a stool with arms", "a chair that is high, deep and wide"],
)
def test_an_exported_chair_reads_back_with_no_option(studio, man, tmp_path, design):
    result = studio.sit(man, studio.conditioned(design, man))
    subject = Subject([result], ["a"])
    for kind, suffix in [("parts", "obj"), ("parts", "3mf"), *(("chair", each) for each in MESH_FORMATS)]:
        export(kind, path := tmp_path / f"{kind}.{suffix}", subject)
        assert np.abs(read_chair(path).surface.bounds - result.chair.solid.bounds).max() < 1e-3
    for kind in ("model", "seat"):
        export(kind, path := tmp_path / f"{kind}.stl", subject)
        assert b"[1:1/" not in path.read_bytes()
