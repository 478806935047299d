import struct
import zipfile

import lib3mf
import numpy as np
import pytest
import trimesh

from bodyaware_studio.chairs.boards import plain_chair
from bodyaware_studio.design.specification import Design
from bodyaware_studio.errors import ExportError, InputError
from bodyaware_studio.geometry.mesh import box, face_area_vectors
from bodyaware_studio.io.chairs.importer import read_chair
from bodyaware_studio.io.meshes.formats import read_mesh, write_mesh, write_parts
from bodyaware_studio.io.suffixes import MESH_FORMATS

ARMCHAIR = plain_chair(0.44, 0.43, 0.5, 100, 0.22).surface


@pytest.mark.parametrize("kind", MESH_FORMATS)
def test_an_export_reads_back_whole_at_its_size_and_direction(studio, man, tmp_path, kind):
    solid, path = studio.conditioned(Design(seed=2), man).solid, tmp_path / f"chair.{kind}"
    write_mesh(path, solid)
    theirs = trimesh.load_mesh(path)
    assert theirs.is_volume
    assert theirs.body_count == 1
    x, y, z = solid.bounds.T
    expected = 1000 * np.column_stack([x, -z[::-1], y]) if kind in ("stl", "3mf") else solid.bounds
    assert theirs.bounds == pytest.approx(expected, rel=1e-5, abs=1e-6)
    assert read_chair(path).surface.bounds == pytest.approx(solid.bounds, abs=1e-5)


@pytest.mark.parametrize("kind", MESH_FORMATS)
def test_a_truncated_file_is_refused(tmp_path, kind):
    write_mesh(path := tmp_path / f"chair.{kind}", ARMCHAIR)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(InputError, match=path.name):
        read_mesh(path)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        ("v 0 0 0\nv 1 0 0\nv 0 nan 0\nf 1 2 3\n", "NaN"),
        ("v 0 0 0\nv 1 0 0\nv 2 0 0\nf 1 2 3\n", "no area"),
        ("v 0 0 0\nf 1 2 9\n", "corners are missing"),
        ("v 0 0 0\nv 1 0 0\nv 0 1 0,5\nf 1 2 3\n", "commas"),
        ("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\nf 1 2", "cut short"),
        ("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\ncstype bezier\n surf 0 1 0 1 1 2 3 3\nend\n", "line 6 is a free-form"),
    ],
)
def test_an_unsound_mesh_is_refused(tmp_path, content, message):
    (tmp_path / "chair.obj").write_text(content)
    with pytest.raises(InputError, match=message):
        read_mesh(tmp_path / "chair.obj")


@pytest.mark.parametrize("kind", MESH_FORMATS)
def test_too_many_faces_are_refused(tmp_path, monkeypatch, kind):
    write_mesh(path := tmp_path / f"chair.{kind}", ARMCHAIR)
    monkeypatch.setattr("bodyaware_studio.io.meshes.common.FACE_LIMIT", len(ARMCHAIR.faces))
    with pytest.raises(InputError, match="over the limit"):
        read_mesh(path)


def test_a_failed_export_leaves_the_old_file(tmp_path, monkeypatch):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    (tmp_path / "chair.stl").write_text("yesterday's")
    monkeypatch.setattr("os.fsync", full_disk)
    with pytest.raises(ExportError, match="No space"):
        write_mesh(tmp_path / "chair.stl", ARMCHAIR)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("chair.stl", "yesterday's")]


HORSESHOE = np.array([[0, 0], [3, 0], [3, 3], [2, 3], [2, 1], [1, 1], [1, 3], [0, 3]])  # its area is 7
DART = np.array([[0, 0], [2, 1], [4, 0], [2, 3]])  # its area is 4


def write_polygons(path, vertices, polygons, encoding):
    if encoding == "obj":
        lines = [f"v {x} {y} {z}" for x, y, z in vertices]
        path.write_text("\n".join(lines + ["f " + " ".join(str(i + 1) for i in each) for each in polygons]))
        return
    head = f"ply\nformat {encoding} 1.0\nelement vertex {len(vertices)}\n"
    head += "".join(f"property double {axis}\n" for axis in "xyz")
    head += f"element face {len(polygons)}\nproperty list uchar int vertex_indices\nproperty uchar red\nend_header\n"
    rows = [("3d", vertex) for vertex in vertices] + [(f"B{len(each)}iB", (len(each), *each, 9)) for each in polygons]
    if encoding == "ascii":
        body = "".join(" ".join(map(str, values)) + "\n" for _, values in rows).encode()
    else:
        body = b"".join(struct.pack((">" if "big" in encoding else "<") + form, *values) for form, values in rows)
    path.write_bytes(head.encode() + body)


@pytest.mark.parametrize("encoding", ["obj", "ascii", "binary_little_endian", "binary_big_endian"])
@pytest.mark.parametrize("axis", range(3))
def test_concave_faces_are_not_filled_in(tmp_path, encoding, axis):
    vertices = np.insert(np.vstack([HORSESHOE, DART]), axis, 0, axis=1).astype(float)
    # From every first corner, and wound both ways.
    polygons = [np.roll(each, n) for each in (np.arange(8), 8 + np.arange(4)[::-1]) for n in range(len(each))]
    write_polygons(path := tmp_path / ("a.obj" if encoding == "obj" else "a.ply"), vertices, polygons, encoding)
    mesh, _ = read_mesh(path)
    areas = face_area_vectors(mesh.vertices, mesh.faces)[:, axis] * (-1) ** axis
    assert (areas[areas > 0].sum(), areas[areas < 0].sum()) == pytest.approx((8 * 7, -4 * 4))


@pytest.mark.parametrize(
    "content",
    [
        "v 0 0 0\nv 1 0 0\nv 0 1 0\nf -3 -2 -1\nv 0 0 2\nf -4 -3 -1\n",
        "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 2\nf 1/1/1 2/2/2 3/3/3\nf 1//1 2//1 4//1\n",
        "o a, b\n  v 0 0 0 # origin\nv +1E+0 0 0\nv 0 1 0\nv 0 0 2\nvn nan 0 0\nl 1 2\nf 1 2 \\\n3\n f 1 2 4",
        "v 0 0 0 1 1 1\nv 1 0 0 1 1 1\nv 0 1 0 1 1 1\nv 0 0 2 1 1 1\nusemtl a\nf 1 2 3\nusemtl b\nf 1 2 4\n",
        "v 0 0 0 1\nv 1 0 0 1\nv 0 1 0 1\nv 0 0 2 1\nf 1 2 3\nf 1 2 4\n",
        "v 0 0 0 1 1 1 1\nv 1 0 0 1 1 1 1\nv 0 1 0 1 1 1 1\nv 0 0 2 1 1 1 1\nf 1 2 3\nf 1 2 4\n",
    ],
)
def test_the_ways_of_writing_an_obj_agree(tmp_path, content):
    (tmp_path / "a.obj").write_text(content)
    expected = [[[0, 0, 0], [1, 0, 0], [0, 1, 0]], [[0, 0, 0], [1, 0, 0], [0, 0, 2]]]
    assert read_mesh(tmp_path / "a.obj")[0].triangles.tolist() == expected


@pytest.mark.parametrize(("suffix", "options"), [("obj", {}), ("stl_ascii", {}), ("ply", {"encoding": "ascii"})])
@pytest.mark.parametrize(
    ("gap", "line_end", "encoding"),
    [("\t", "\n", "ascii"), (" ", "\r", "ascii"), ("  ", " \r\n\r\n", "utf-8-sig"), (" ", "\r\n", "utf-16")],
)
def test_text_reads_alike_however_it_was_saved(tmp_path, suffix, options, gap, line_end, encoding):
    text = trimesh.Trimesh(ARMCHAIR.vertices, ARMCHAIR.faces, process=False).export(file_type=suffix, **options)
    text = text if isinstance(text, str) else text.decode()
    (path := tmp_path / f"a.{suffix[:3]}").write_bytes(text.replace(" ", gap).replace("\n", line_end).encode(encoding))
    assert read_mesh(path)[0].triangles == pytest.approx(ARMCHAIR.triangles, abs=1e-6)


def test_a_text_stl_that_is_cut_in_its_second_solid_is_refused(tmp_path):
    text = trimesh.creation.box().export(file_type="stl_ascii")
    (tmp_path / "a.stl").write_text(text + text[: text.index("endfacet")])
    with pytest.raises(InputError, match="cut short"):
        read_mesh(tmp_path / "a.stl")


def binary_stl(count, tail=b"", faces=None):
    content = trimesh.Trimesh(ARMCHAIR.vertices, ARMCHAIR.faces[:faces], process=False).export(file_type="stl")
    return b"solid chair".ljust(80) + struct.pack("<I", count) + content[84:] + tail


FACES = len(ARMCHAIR.faces)
TEXT_STL = trimesh.Trimesh(ARMCHAIR.vertices, ARMCHAIR.faces, process=False).export(file_type="stl_ascii").encode()
WHOLE_STLS = {
    "count of zero": binary_stl(0),
    "count too low": binary_stl(FACES - 20),
    "count one too high": binary_stl(FACES + 1),
    "count of corners": binary_stl(3 * FACES),
    "count never set": binary_stl(2**32 - 1),
    "line end": binary_stl(FACES, b"\r\n"),
    "padding": binary_stl(FACES, bytes(700)),
    "padding and no count": binary_stl(0, bytes(700)),
    "trailing text": binary_stl(FACES, b"endsolid, written by a scanner. " * 9),
    "trailing noise": binary_stl(FACES, np.random.default_rng(0).bytes(5000)),
    "spaced keywords": TEXT_STL.replace(b"end", b"end "),
    "capitals": TEXT_STL.upper(),
    "keywords as its name": TEXT_STL.replace(b"solid", b"solid vertex loop, endfacet"),
    "one line": TEXT_STL.replace(b"\n", b" "),
}


@pytest.mark.parametrize("fault", WHOLE_STLS)
def test_a_whole_stl_is_read_despite_its_writers_fault(tmp_path, fault):
    (tmp_path / "a.stl").write_bytes(WHOLE_STLS[fault])
    assert read_mesh(tmp_path / "a.stl")[0].triangles == pytest.approx(ARMCHAIR.triangles, abs=1e-6)


@pytest.mark.parametrize(
    "content",
    [binary_stl(FACES, faces=-1), binary_stl(FACES, faces=-12), binary_stl(0)[:-20], TEXT_STL.split(b"endsolid")[0]],
    ids=["one face", "one closed part", "no count", "text"],
)
def test_an_stl_that_may_lack_faces_is_refused(tmp_path, content):
    (tmp_path / "a.stl").write_bytes(content)
    with pytest.raises(InputError, match="cut short"):
        read_mesh(tmp_path / "a.stl")


LONG_WARNING = "FAILS: the <leg> & rail carry 120 %.\n" + "It assumes 25 × 2 mm tube of E220 steel. " * 12 + "Untested."


@pytest.mark.parametrize("kind", MESH_FORMATS)
def test_a_long_warning_is_carried_and_harms_no_reader(tmp_path, kind):
    write_mesh(path := tmp_path / f"a.{kind}", ARMCHAIR, warning=LONG_WARNING, short_warning="FAILS. Untested.")
    assert b"FAILS" in path.read_bytes() and b"Untested." in path.read_bytes()
    assert len(trimesh.load_mesh(path, process=False).faces) == FACES
    assert read_chair(path).surface.triangles == pytest.approx(ARMCHAIR.triangles, abs=1e-6)


def test_an_stl_header_is_cut_between_words(tmp_path):
    write_mesh(path := tmp_path / "a.stl", ARMCHAIR, warning="word " * 30)
    assert path.read_bytes()[:80].rstrip().endswith(b" word...")


def test_a_3mf_passes_lib3mfs_strict_mode(tmp_path):
    cube = box((0, 0, 0), (0.1, 0.1, 0.1))
    write_parts(path := tmp_path / "a.3mf", [('seat "<A&B>"', cube), ("nóżka", cube)], LONG_WARNING)
    model = lib3mf.get_wrapper().CreateModel()
    reader = model.QueryReader("3mf")
    reader.SetStrictModeActive(True)
    reader.ReadFromFile(str(path))
    assert reader.GetWarningCount() == 0
    objects = [model.GetMeshObjectByID(number) for number in (1, 2)]
    assert [each.GetName() for each in objects] == ['seat "<A&B>"', "nóżka"]
    assert all(each.IsManifoldAndOriented() for each in objects)
    assert model.GetBuildItems().Count() == 2
    assert model.GetMetaDataGroup().GetMetaData(0).GetValue().split() == LONG_WARNING.split()


TRIANGLE = (
    '<mesh><vertices><vertex x="0" y="0" z="0"/><vertex x="1" y="0" z="0"/><vertex x="0" y="1" z="0"/></vertices>'
    '<triangles><triangle v1="0" v2="1" v3="2"/></triangles></mesh>'
)


def write_3mf(path, **parts):
    """Each part is its model's attributes, its objects and its build."""
    with zipfile.ZipFile(path, "w") as archive:
        for name, (attributes, objects, build) in parts.items():
            archive.writestr(
                f"3D/{name.replace('root', '3dmodel')}.model",
                f'<model {attributes} xmlns="http://schemas.microsoft.com/3dmanufacturing/core/2015/02" '
                'xmlns:p="http://schemas.microsoft.com/3dmanufacturing/production/2015/06" xmlns:b="urn:beamlattice">'
                f"<resources>{objects}</resources><build>{build}</build></model>",
            )
    return path


def test_a_3mf_gathers_its_objects_from_other_parts(tmp_path):
    component = '<component objectid="1" p:path="/3D/Legs.model" transform="0 1 0 -1 0 0 0 0 1 5 0 0"/>'
    build = '<item objectid="1" transform="1 0 0 0 1 0 0 0 1 0 0 7"/><item objectid="1" p:path="/3D/legs.model"/>'
    path = write_3mf(
        tmp_path / "a.3mf",
        root=('unit="millimeter"', f'<object id="1"><components>{component}</components></object>', build),
        legs=('unit="centimeter"', f'<object id="1">{TRIANGLE}</object><object id="2">{TRIANGLE}</object>', ""),
    )
    mesh, unit = read_mesh(path)
    assert unit == 0.001
    assert sorted(mesh.triangles.tolist()) == [[[0, 0, 0], [10, 0, 0], [0, 10, 0]], [[5, 0, 7], [5, 10, 7], [-5, 0, 7]]]


def object_of_copies(number, child, copies):
    return (
        f'<object id="{number}"><components>' + f'<component objectid="{child}"/>' * copies + "</components></object>"
    )


@pytest.mark.parametrize(
    ("attributes", "objects", "message"),
    [
        (
            "",
            "".join(object_of_copies(n, n + 1, 400) for n in range(1, 9)) + f'<object id="9">{TRIANGLE}</object>',
            "over the",
        ),
        ("", object_of_copies(1, 2, 1) + object_of_copies(2, 1, 1), "damaged"),
        ('requiredextensions="b"', f'<object id="1">{TRIANGLE}</object>', "beamlattice"),
        ('unit="cubit"', f'<object id="1">{TRIANGLE}</object>', "cubit"),
    ],
    ids=["copies", "a loop", "extension", "unit"],
)
def test_a_3mf_that_cannot_be_built_is_refused(tmp_path, attributes, objects, message):
    with pytest.raises(InputError, match=message):
        read_mesh(write_3mf(tmp_path / "a.3mf", root=(attributes, objects, '<item objectid="1"/>')))
