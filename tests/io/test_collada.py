import numpy as np
import pytest
import trimesh

from bodyaware_studio.api import FileFrame, read_chair
from bodyaware_studio.chairs.boards import plain_chair
from bodyaware_studio.errors import InputError
from bodyaware_studio.geometry.mesh import box, face_area_vectors
from bodyaware_studio.io.meshes.formats import Y_UP_TO_Z_UP, parse_mesh, read_mesh, write_mesh
from tests.io.textured_chair import header_of, images_of, png

CHAIR = plain_chair(0.44, 0.42, back_angle=100).surface
SQUARE = np.array([[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0]])
ONCE = '<node name="seat"><instance_geometry url="#mesh"/></node>'


def numbers(values):
    return " ".join(map(str, np.ravel(values).tolist()))


def source(name, values, axes):
    parameters = "".join(f'<param name="{axis}" type="float"/>' for axis in axes)
    return (
        f'<source id="{name}"><float_array id="{name}-array" count="{values.size}">{numbers(values)}</float_array>'
        f'<technique_common><accessor source="#{name}-array" count="{len(values)}" stride="{len(axes)}">{parameters}'
        "</accessor></technique_common></source>"
    )


def document(vertices=SQUARE, polygons=((0, 1, 2, 3),), nodes=ONCE, asset="", libraries=""):
    return f"""<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
<asset>{asset}</asset>{libraries}
<library_geometries><geometry id="mesh"><mesh>
{source("points", vertices, "XYZ")}{source("uv", vertices[:, :2] / 4, "ST")}
<vertices id="corners"><input semantic="POSITION" source="#points"/></vertices>
<polylist count="{len(polygons)}" material="cover">
<input semantic="VERTEX" source="#corners" offset="0"/><input semantic="TEXCOORD" source="#uv" offset="0"/>
<vcount>{numbers([len(each) for each in polygons])}</vcount><p>{numbers(polygons)}</p></polylist>
</mesh></geometry></library_geometries>
<library_visual_scenes><visual_scene id="scene">{nodes}</visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#scene"/></scene></COLLADA>"""


@pytest.fixture
def save(tmp_path):
    def saved(text, encoding="utf-8"):
        (path := tmp_path / "model" / "chair.dae").write_text(text, encoding)
        return path

    (tmp_path / "model").mkdir()
    return saved


def test_a_chair_is_read_in_the_unit_that_it_states(save):
    in_feet = CHAIR.vertices @ Y_UP_TO_Z_UP / 0.3048  # a unit that is never inferred
    text = document(in_feet, CHAIR.faces, asset='<unit name="foot" meter="0.3048"/><up_axis>Z_UP</up_axis>')
    with_commas = text.replace(numbers(in_feet), numbers(in_feet).replace(".", ",")).replace("0.3048", "0,3048")
    for each, encoding in ((text, "utf-8"), (text, "utf-16"), (with_commas, "utf-8")):
        assert read_chair(save(each, encoding)).surface.triangles == pytest.approx(CHAIR.triangles, abs=1e-5)
    assert read_chair(save(text), FileFrame(height=1.0)).surface.bounds[1, 1] == pytest.approx(1)


@pytest.mark.parametrize(("up", "height"), [("X_UP", 0.47), ("Y_UP", 0.45), ("Z_UP", 0.43)])
def test_a_block_stands_on_the_axis_that_its_file_states(save, up, height):
    block = box((0, 0, 0), (0.47, 0.45, 0.43))
    path = save(document(block.vertices, block.faces, asset=f"<up_axis>{up}</up_axis>"))
    assert read_chair(path).surface.bounds[1, 1] == pytest.approx(height)


def test_a_file_that_trimesh_wrote_is_read(tmp_path):
    trimesh.Trimesh(CHAIR.vertices, CHAIR.faces, process=False).export(path := tmp_path / "a.dae")
    assert read_chair(path).surface.triangles == pytest.approx(CHAIR.triangles, abs=1e-5)


def test_instances_are_placed_and_named(save):
    library = '<library_nodes><node id="leg" name="leg"><scale>2 1 1</scale><instance_geometry url="#mesh"/></node>'
    nodes = (
        '<node name="left"><translate>0 0 5</translate><rotate>0 0 1 90</rotate><instance_node url="#leg"/></node>'
        '<node name="right"><scale>-1 1 1</scale><instance_node url="#leg"/><instance_light url="#lost"/></node>'
    )
    file = parse_mesh(path := save(document(nodes=nodes, libraries=library + "</library_nodes>")), path.read_bytes())
    catalogue, bounds = file.appearance.catalogue, {}
    for number, group in enumerate(catalogue.groups):
        corners, node = file.mesh.triangles[file.appearance.face_groups == number], catalogue.nodes[group.node]
        bounds[catalogue.nodes[node.parent].name, node.name] = [*corners.min(axis=(0, 1)), *corners.max(axis=(0, 1))]
    assert bounds["left", "leg"] == pytest.approx([-1, 0, 5, 0, 2, 5], abs=1e-6)
    assert bounds["right", "leg"] == pytest.approx([-2, 0, 0, 0, 1, 0])
    assert face_area_vectors(file.mesh.vertices, file.mesh.faces)[:, 2] == pytest.approx([1] * 4)


def textured(uri):
    libraries = f"""<library_images><image id="picture"><init_from>{uri}</init_from></image></library_images>
<library_effects><effect id="effect"><profile_COMMON>
<newparam sid="surface"><surface type="2D"><init_from>picture</init_from></surface></newparam>
<newparam sid="sampler"><sampler2D><source>surface</source></sampler2D></newparam>
<technique sid="common"><lambert><diffuse><texture texture="sampler" texcoord="uv"/></diffuse></lambert></technique>
</profile_COMMON></effect></library_effects>
<library_materials><material id="cloth" name="Cloth"><instance_effect url="#effect"/></material></library_materials>"""
    binding = '<bind_material><technique_common><instance_material symbol="cover" target="#cloth"/></technique_common>'
    nodes = f'<node><instance_geometry url="#mesh">{binding}</bind_material></instance_geometry></node>'
    return document(nodes=nodes, libraries=libraries)


def test_a_texture_is_taken_from_the_files_folder_alone(save, tmp_path):
    for folder in (tmp_path, tmp_path / "model"):
        (folder / "cloth.png").write_bytes(png((1, 2, 3)))
    file = parse_mesh(path := save(textured("cloth.png")), path.read_bytes())
    write_mesh(out := tmp_path / "out.glb", file.mesh, appearance=file.appearance)
    assert images_of(out) == [png((1, 2, 3))] and header_of(out)["materials"][0]["name"] == "Cloth"
    found = trimesh.load_mesh(out)
    assert found.visual.uv == pytest.approx(found.vertices[:, :2] / 4)
    file = parse_mesh(path, textured("../cloth.png").encode())
    assert not file.appearance.images and "not beside the file" in file.left_out[0]
    file = parse_mesh(path, textured("cloth.png").replace("#effect", "#lost").encode())
    assert len(file.mesh.faces) == 2 and "its materials" in file.left_out[0]


def test_an_entity_is_never_expanded(save, tmp_path):
    (outside := tmp_path / "numbers.txt").write_text(numbers(SQUARE))
    text = document().replace(numbers(SQUARE), "&points;")
    with pytest.raises(InputError, match="XML entities"):
        read_mesh(save(f'<!DOCTYPE COLLADA [<!ENTITY points SYSTEM "{outside.as_uri()}">]>{text}'))
    (definitions := tmp_path / "outside.dtd").write_text(f'<!ENTITY points "{numbers(SQUARE)}">')
    with pytest.raises(InputError, match="damaged"):
        read_mesh(save(f'<!DOCTYPE COLLADA SYSTEM "{definitions.as_uri()}">{text}'))


def doubling(levels):
    copies = [f'<instance_node url="#n{level}"/>' * 2 for level in range(levels)]
    nodes = "".join(f'<node id="n{level}">{each}</node>' for level, each in enumerate(copies, 1))
    library = f'<library_nodes><node id="n0"><instance_geometry url="#mesh"/></node>{nodes}</library_nodes>'
    return document(nodes=f'<node><instance_node url="#n{levels}"/></node>', libraries=library)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (document()[:-40], "cut short at line"),
        ("<svg/>", "not COLLADA"),
        (document().replace('url="#mesh"', 'url="other.dae#mesh"'), "another file, 'other.dae#mesh'"),
        (document().replace('url="#mesh"', 'url="#lost"'), "lost not found"),
        (document().replace("instance_geometry", "instance_controller"), "rigged"),
        (document(polygons=[[0, 1, 2, 4]]), "damaged"),
        (document(polygons=[[0, 1, 2, -1]]), "corners are missing"),
        (document().replace("<vcount>4", "<vcount>3"), "damaged"),
        (document(SQUARE * [1, 1, np.nan]), "not numbers"),
        (document(asset='<unit meter="0"/>'), "not a length"),
        (document(nodes=""), "no faces"),
        (doubling(40), "2,000,000 faces or more"),
    ],
    ids=lambda value: value if len(value) < 40 else "",
)
def test_a_file_that_cannot_be_read_is_refused_with_the_reason(save, text, message):
    with pytest.raises(InputError, match=message):
        read_mesh(save(text))
