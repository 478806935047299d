import zipfile

import numpy as np
import pytest
import trimesh

from bodyaware_studio.api import read_chair
from bodyaware_studio.chairs.boards import plain_chair
from bodyaware_studio.errors import InputError
from bodyaware_studio.geometry.mesh import face_area_vectors
from bodyaware_studio.io.meshes.formats import Y_UP_TO_Z_UP, read_mesh, write_mesh
from tests.io.textured_chair import header_of, images_of, png

pytest.importorskip("pxr")
from pxr import Sdf, Usd, UsdGeom, UsdUtils

from bodyaware_studio.io.meshes.usd import read_usdz

CHAIR = plain_chair(0.44, 0.42, back_angle=100).surface
SQUARE = """point3f[] points = [(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)]
int[] faceVertexCounts = [4]
int[] faceVertexIndices = [0, 1, 2, 3]
"""


def package(path, scene, **others):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("scene.usda", f"#usda 1.0\n{scene}")
        for name, content in others.items():
            archive.writestr(name, content)
    return path


@pytest.fixture
def read(tmp_path):
    """Read a scene in this process, which is quicker than in a child."""

    def file(scene, **others):
        (scratch := tmp_path / f"scratch-{len(list(tmp_path.iterdir()))}").mkdir()
        return read_usdz(package(tmp_path / "a.usdz", scene, **others).read_bytes(), scratch)

    return file


def moved(x):
    return f'double3 xformOp:translate = ({x}, 0, 0)\nuniform token[] xformOpOrder = ["xformOp:translate"]\n'


def test_a_binary_package_is_read_in_its_own_unit_and_up_axis(tmp_path, capfd):
    stage = Usd.Stage.CreateNew(str(tmp_path / "chair.usdc"))
    UsdGeom.SetStageMetersPerUnit(stage, 0.3048)
    UsdGeom.SetStageUpAxis(stage, "Z")
    UsdGeom.Xform.Define(stage, "/Scan").AddScaleOp().Set((2, 2, 2))
    mesh = UsdGeom.Mesh.Define(stage, "/Scan/Chair")
    mesh.CreatePointsAttr(CHAIR.vertices @ Y_UP_TO_Z_UP / 0.3048 / 2)
    mesh.CreateFaceVertexCountsAttr([3] * len(CHAIR.faces))
    mesh.CreateFaceVertexIndicesAttr(CHAIR.faces.ravel().tolist())
    stage.Save()
    UsdUtils.CreateNewUsdzPackage(Sdf.AssetPath(str(tmp_path / "chair.usdc")), str(path := tmp_path / "chair.usdz"))
    chair = read_chair(path)
    assert chair.surface.triangles == pytest.approx(CHAIR.triangles, abs=1e-5)
    assert [node.name for node in chair.appearance.catalogue.nodes] == ["", "Scan", "Chair"]

    with zipfile.ZipFile(cut := tmp_path / "cut.usdz", "w") as archive:
        archive.writestr("chair.usdc", (tmp_path / "chair.usdc").read_bytes()[:-100])
    with pytest.raises(InputError, match=r"cut\.usdz: this is not a whole USDZ file"):
        read_mesh(cut)
    assert capfd.readouterr() == ("", "")


def test_instances_references_and_payloads_inside_the_package_are_placed(read):
    scene = f"""class Xform "Leg" {{ def Mesh "Square" {{ {SQUARE} }}
}}
def Xform "A" (instanceable = true\nreferences = </Leg>) {{ {moved(10)} }}
def Xform "B" (instanceable = true\nreferences = </Leg>) {{ {moved(20)} }}
def "C" (payload = @./parts/part.usda@</Part>) {{ {moved(30)} }}
def Mesh "Hidden" {{ {SQUARE} token visibility = "invisible"\n}}
def Mesh "Proxy" {{ {SQUARE} uniform token purpose = "proxy"\n}}
def PointInstancer "Studs" {{
    {moved(100)}
    rel prototypes = [</Studs/Stud>]
    int[] protoIndices = [0, 0, 0]
    point3f[] positions = [(40, 0, 0), (50, 0, 0), (60, 0, 0)]
    int64[] invisibleIds = [1]
    def Mesh "Stud" {{ {SQUARE} {moved(5)} }}
}}"""
    others = {
        "parts/part.usda": '#usda 1.0\ndef "Part" (references = @../square.usda@</Square>) {\n}',
        "square.usda": f'#usda 1.0\ndef Mesh "Square" {{ {SQUARE} }}',
    }
    file = read(scene, **others)
    assert sorted(file.mesh.triangles[::2, 0, 0]) == [10, 20, 30, 145, 165]
    assert (file.unit, file.up) == (None, "y")


def test_left_handed_faces_holes_and_solids_are_read(read):
    mesh = read(f'def Mesh "A" {{ {SQUARE} uniform token orientation = "leftHanded"\n}}').mesh
    assert face_area_vectors(mesh.vertices, mesh.faces).sum(axis=0).tolist() == [0, 0, -1]
    two = SQUARE.replace("[4]", "[3, 3]").replace("2, 3]", "2, 0, 2, 3]")
    assert read(f'def Mesh "A" {{ {two} int[] holeIndices = [0]\n}}').mesh.triangles[:, 2].tolist() == [[0, 1, 0]]
    rod = read('def Cylinder "A" { double height = 8\nuniform token axis = "X"\n}').mesh
    assert rod.bounds == pytest.approx(np.array([[-4, -1, -1], [4, 1, 1]]))
    assert read('def Cube "A" { double size = 3\n}').mesh.bounds[1].tolist() == [1.5] * 3


def textured(image):
    return f"""def Mesh "Seat" (prepend apiSchemas = ["MaterialBindingAPI"]) {{
    {SQUARE.replace("[4]", "[3, 3]").replace("2, 3]", "2, 0, 2, 3]")}
    texCoord2f[] primvars:map = [(0, 0.25), (0.25, 0.25), (0.25, 0), (0, 0)] (interpolation = "faceVarying")
    int[] primvars:map:indices = [3, 2, 1, 3, 1, 0]
    normal3f[] normals = [(0, 0, 1), (0, 0.6, 0.8)] (interpolation = "uniform")
    rel material:binding = </Cloth>
    def GeomSubset "Trim" (prepend apiSchemas = ["MaterialBindingAPI"]) {{
        uniform token familyName = "materialBind"
        int[] indices = [1]
        rel material:binding = </Paint>
    }}
}}
def Material "Paint" {{
    token outputs:surface.connect = </Paint/Surface.outputs:surface>
    def Shader "Surface" {{
        uniform token info:id = "UsdPreviewSurface"
        color3f inputs:diffuseColor = (1, 0.5, 0)
        token outputs:surface
    }}
}}
def Material "Cloth" {{
    token outputs:surface.connect = </Cloth/Surface.outputs:surface>
    def Shader "Surface" {{
        uniform token info:id = "UsdPreviewSurface"
        color3f inputs:diffuseColor.connect = </Cloth/Image.outputs:rgb>
        token outputs:surface
    }}
    def Shader "Image" {{
        uniform token info:id = "UsdUVTexture"
        asset inputs:file = @{image}@
        float2 inputs:st.connect = </Cloth/Tiling.outputs:result>
        float3 outputs:rgb
    }}
    def Shader "Tiling" {{
        uniform token info:id = "UsdTransform2d"
        float2 inputs:scale = (2, 3)
        float2 inputs:in.connect = </Cloth/Reader.outputs:result>
        float2 outputs:result
    }}
    def Shader "Reader" {{
        uniform token info:id = "UsdPrimvarReader_float2"
        string inputs:varname = "map"
        float2 outputs:result
    }}
}}"""


def test_a_scans_texture_reaches_a_glb(read, tmp_path):
    file = read(textured("0/cloth.png"), **{"0/cloth.png": png((1, 2, 3))})
    write_mesh(out := tmp_path / "out.glb", file.mesh, appearance=file.appearance)
    assert images_of(out) == [png((1, 2, 3))] and not file.left_out
    colours = {
        each["name"]: each["pbrMetallicRoughness"].get("baseColorFactor") for each in header_of(out)["materials"]
    }
    assert colours == {"Cloth": None, "Paint": [1, 0.5, 0, 1]}
    parts = {each.visual.material.name: each for each in trimesh.load_scene(out).geometry.values()}
    assert parts["Cloth"].visual.uv == pytest.approx(parts["Cloth"].vertices[:, :2] * [0.5, 0.75])
    assert parts["Paint"].vertex_normals == pytest.approx(np.tile([0, 0.6, 0.8], (3, 1)))


def test_a_texture_outside_the_package_is_left_out(read, tmp_path):
    (outside := tmp_path / "outside.png").write_bytes(png((1, 2, 3)))
    for path in (outside, "../outside.png"):
        file = read(textured(path))
        assert not file.appearance.images and file.left_out == (
            "the texture 'outside.png' (it is not inside the file)",
        )


@pytest.mark.parametrize(
    "scene",
    [
        "(subLayers = [@PATH@])",
        'def "A" (references = @PATH@</Square>) {\n}',
        'def "A" (payload = @PATH@</Square>) {\n}',
        'def "A" (references = @../outside.usda@</Square>) {\n}',
        '(expressionVariables = { string F = "PATH" })\ndef "A" (references = @`"${F}"`@</Square>) {\n}',
        'def "A" (variants = { string v = "x" }\nvariantSets = "v") {\n'
        'variantSet "v" = { "x" (references = @PATH@</Square>) {\n}\n}\n}',
        'def "A" (references = @inner.usda@</Inner>) {\n}',
    ],
)
def test_no_scene_outside_the_package_is_read(read, tmp_path, scene):
    (outside := tmp_path / "outside.usda").write_text(f'#usda 1.0\ndef Mesh "Square" {{ {SQUARE} }}')
    inner = f'#usda 1.0\ndef "Inner" (references = @{outside}@</Square>) {{\n}}'
    with pytest.raises(InputError, match="not a scene inside it"):
        read(scene.replace("PATH", str(outside)), **{"inner.usda": inner})


def test_no_clip_outside_the_package_is_read(read, tmp_path):
    samples = "point3f[] points.timeSamples = { 0: [(0, 0, 0), (7, 0, 0), (7, 7, 0), (0, 7, 0)] }"
    (outside := tmp_path / "clip.usda").write_text(f'#usda 1.0\nover "A" {{ {samples}\n}}')
    clips = f'asset[] assetPaths = [@{outside}@]\nstring primPath = "/A"\ndouble2[] active = [(0, 0)]\n'
    metadata = f"references = </Base>\nclips = {{ dictionary default = {{ {clips} }} }}"
    scene = f'class "Base" {{ {SQUARE} }}\ndef Mesh "A" ({metadata}) {{\n}}'
    (unguarded := tmp_path / "unguarded.usda").write_text(f"#usda 1.0\n{scene}")
    stage = Usd.Stage.Open(str(unguarded))
    assert stage.GetAttributeAtPath("/A.points").Get(0)[1] == (7, 0, 0)
    assert read(scene).mesh.bounds[1].tolist() == [1, 1, 0]


@pytest.mark.parametrize(
    ("scene", "message"),
    [
        ('def Camera "A" {\n}', "no faces"),
        ('def NurbsPatch "A" {\n}', "/A is a NurbsPatch"),
        (f'def Mesh "A" {{ {SQUARE.replace("2, 3]", "2, 9]")} }}', "corners are missing"),
        (f'def Mesh "A" {{ {SQUARE} }}\ndef "B" (references = </Lost>) {{\n}}', "/B refers to a part that is missing"),
        (f'def Mesh "A" {{ {SQUARE.replace("[4]", "[2000002]")} }}', "2,000,000 faces or more"),
    ],
)
def test_a_scene_that_cannot_be_read_is_refused_with_the_reason(read, scene, message):
    with pytest.raises(InputError, match=message):
        read(scene)


def test_a_package_that_unpacks_to_too_much_is_refused(read, monkeypatch):
    monkeypatch.setattr("bodyaware_studio.io.meshes.common.MAX_MEGABYTES", 1)
    with pytest.raises(InputError, match="unpacked, it is over the limit"):
        read("", padding=bytes(1_000_001))
