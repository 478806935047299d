import base64
import json
from dataclasses import replace

import numpy as np
import pytest
import safetensors.numpy
import trimesh
from scipy.spatial.transform import Rotation
from trimesh.visual.material import PBRMaterial

from bodyaware_studio.api import Subject, export, read_chair
from bodyaware_studio.chairs.appearance import Appearance, FaceGroup, Node, Texture
from bodyaware_studio.chairs.boards import plain_chair
from bodyaware_studio.errors import InputError
from bodyaware_studio.geometry.mesh import Mesh, box, face_area_vectors, join, pieces, unit
from bodyaware_studio.io.meshes.formats import parse_mesh, read_mesh, write_mesh, write_parts
from tests.io.textured_chair import (
    NAMES,
    chair_scene,
    chequer,
    corners_of,
    header_of,
    images_of,
    png,
    saved,
    textured,
    with_header,
)


@pytest.fixture
def source(tmp_path):
    (tmp_path / "model").mkdir()
    return saved(tmp_path / "model" / "source.glb", chair_scene())


def written(path, chair, vertices=None):
    mesh = chair.surface if vertices is None else Mesh(vertices, chair.surface.faces)
    write_mesh(path, mesh, appearance=chair.appearance)
    return path


def assert_same_parts(path, original, tolerance=1e-5):
    found, expected = corners_of(path), corners_of(original)
    assert found.keys() == NAMES
    for name in NAMES:
        assert found[name] == pytest.approx(expected[name], abs=tolerance), name


def test_an_exported_chair_has_its_parts_materials_and_textures(studio, man, source, tmp_path):
    chair = read_chair(source)
    export("chair", out := tmp_path / "out.glb", Subject([studio.sit(man, chair)], ["a"]))
    assert_same_parts(out, source)
    assert images_of(out) == images_of(source)
    assert header_of(out)["materials"] == header_of(source)["materials"]
    scene = trimesh.load_scene(out)
    assert scene.graph.transforms.parents["rear left leg"] == "legs"
    assert scene.graph["seat"][1] == "seat board"
    assert scene.geometry[scene.graph["rear left leg"][1]].visual.material.name == "oak"

    assert b"[1:1/" in out.read_bytes()
    again = read_chair(out)
    assert again.surface.triangles == pytest.approx(chair.surface.triangles, abs=1e-6)
    assert_same_parts(written(tmp_path / "again.glb", again), source)


@pytest.mark.parametrize("has_rug", [False, True])
def test_the_appearance_follows_a_chair_that_is_stood_up_and_taken_off_its_floor(source, tmp_path, has_rug):
    scene, tiles = chair_scene(), PBRMaterial("tiles", baseColorTexture=chequer((0, 0, 200)))
    clutter = {
        "floor": [[-1.5, -0.02, -1.5], [1.5, -0.01 * has_rug, 1.5]],
        "speck": [[0.6, 0.7, 0.6], [0.61, 0.71, 0.61]],
    } | ({"rug": [[-0.6, -0.009, -0.6], [0.6, 0, 0.6]]} if has_rug else {})
    for name, bounds in clutter.items():
        scene.add_geometry(textured(trimesh.creation.box(bounds=bounds), tiles), name, name)
    in_centimetres = np.eye(4)
    in_centimetres[:3, :3] = 100 * Rotation.from_euler("yx", [90, 96], degrees=True).as_matrix()
    path = saved(tmp_path / "room.glb", scene.apply_transform(in_centimetres))
    header = header_of(path)
    for node in header["nodes"]:
        node.get("children", []).reverse()
    header["scenes"][0]["nodes"].reverse()  # so that the floor's faces come before the chair's
    remarks = []
    out = written(tmp_path / "out.glb", read_chair(with_header(path, header), remark=remarks.append))
    assert "its floor" in remarks[0]
    assert_same_parts(out, source, 2e-3)
    assert sorted(images_of(out)) == sorted(images_of(source))


def test_a_reshaped_chair_is_written_with_the_same_faces_and_with_normals_that_suit_it(source, tmp_path):
    chair = read_chair(source)
    sheared = chair.surface.vertices @ [[1, 0, 0], [0.1, 0.8, -0.2], [0, 0.1, 1.2]]
    before, after = written(tmp_path / "a.glb", chair), written(tmp_path / "b.glb", chair, sheared)
    collapsed = written(tmp_path / "c.glb", chair, chair.surface.vertices * [0, 1, 0])
    for other in (after, collapsed):
        for one, two in zip(
            *(trimesh.load_scene(p, process=False).geometry.values() for p in (before, other)), strict=True
        ):
            assert np.array_equal(one.faces, two.faces) and np.array_equal(one.visual.uv, two.visual.uv)
            assert np.linalg.norm(two.vertex_normals, axis=1) == pytest.approx(1, abs=1e-5)
    parts = corners_of(after)
    for name, corners in parts.items():
        flat = unit(face_area_vectors(corners[..., :3].reshape(-1, 3), np.arange(3 * len(corners)).reshape(-1, 3)))
        angles = np.degrees(np.arccos(np.einsum("fcj,fj->fc", corners[..., 3:6], flat).clip(max=1)))
        # A board's sides are flat. A leg has 32 facets, and each normal lies between two of them.
        assert 4 < angles.max() < 8 if "leg" in name else angles.max() < 0.1


def test_the_two_sides_of_a_seam_keep_one_normal(tmp_path):
    ball = trimesh.creation.icosphere(2)
    corners = ball.triangles.reshape(-1, 3)
    visual = trimesh.visual.TextureVisuals(np.random.default_rng(0).random((len(corners), 2)), PBRMaterial())
    apart = trimesh.Trimesh(
        corners, np.arange(len(corners)).reshape(-1, 3), vertex_normals=corners, visual=visual, process=False
    )
    path = saved(tmp_path / "ball.glb", trimesh.Scene(apart))
    file = parse_mesh(path, path.read_bytes())
    write_mesh(path, Mesh(file.mesh.vertices * [1, 2, 1], file.mesh.faces), appearance=file.appearance)
    (found,) = corners_of(path).values()
    assert len(np.unique(found[..., :6].reshape(-1, 6), axis=0)) == len(ball.vertices)
    assert found[..., 3:6] == pytest.approx(unit(found[..., :3] / [1, 4, 1]), abs=0.06)  # an ellipsoid's normals


def test_a_subdivided_face_keeps_its_texture_in_place(source, tmp_path):
    chair = read_chair(source)
    count, faces = len(chair.surface.faces), chair.surface.faces
    thirds = np.array([np.where(np.arange(3)[:, None] == corner, 1 / 3, np.eye(3)) for corner in range(3)])
    parents, weights = np.repeat(np.arange(count), 3), np.tile(thirds, (count, 1, 1))
    centres = len(chair.surface.vertices) + parents[:, None]
    finer = Mesh(
        np.vstack([chair.surface.vertices, chair.surface.triangles.mean(axis=1)]),
        np.where(np.tile(np.eye(3, dtype=bool), (count, 1)), centres, faces[parents]),
    )
    write_mesh(out := tmp_path / "out.glb", finer, appearance=chair.appearance.subdivided(parents, weights))
    seat = corners_of(out)["seat"]
    assert seat == pytest.approx((thirds @ corners_of(source)["seat"][:, None]).reshape(-1, 3, 8), abs=1e-5)
    assert len(trimesh.load_scene(out, process=False).geometry["seat board"].vertices) == 24 + 12


def test_what_trimesh_does_not_know_survives(source, tmp_path):
    header, webp = header_of(source), b"RIFF\0\0\0\0WEBPVP8 never decoded"
    header["asset"]["copyright"] = "© A. Maker"
    header["images"].append({"uri": "data:image/webp;base64," + base64.b64encode(webp).decode()})
    header["samplers"] = [{"wrapS": 33648}]
    header["textures"].append({"sampler": 0, "extensions": {"EXT_texture_webp": {"source": 2}}})
    moved = {"index": 2, "extensions": {"KHR_texture_transform": {"scale": [4, 4]}}}
    header["materials"].append({"name": "velvet", "extensions": {"KHR_materials_sheen": {"sheenColorTexture": moved}}})
    header["extensions"] = {"KHR_materials_variants": {"variants": [{"name": "unused"}, {"name": "Velvet"}]}}
    mappings = [{"material": 2, "variants": [1]}]
    header["meshes"][0]["primitives"][0]["extensions"] = {"KHR_materials_variants": {"mappings": mappings}}
    found = header_of(out := written(tmp_path / "out.glb", read_chair(with_header(source, header))))
    (mapping,) = found["meshes"][0]["primitives"][0]["extensions"]["KHR_materials_variants"]["mappings"]
    assert found["extensions"]["KHR_materials_variants"]["variants"][mapping["variants"][0]] == {"name": "Velvet"}
    sheen = found["materials"][mapping["material"]]["extensions"]["KHR_materials_sheen"]["sheenColorTexture"]
    texture = found["textures"][sheen["index"]]
    assert sheen["extensions"] == moved["extensions"] and found["samplers"][texture["sampler"]] == {"wrapS": 33648}
    assert images_of(out)[texture["extensions"]["EXT_texture_webp"]["source"]] == webp
    assert found["extensionsRequired"] == ["EXT_texture_webp"] and len(found["extensionsUsed"]) == 4
    assert found["asset"]["copyright"] == "© A. Maker"


def test_vertex_colours_survive_beside_parts_that_have_none(tmp_path):
    scene = chair_scene()
    colours = np.random.default_rng(0).integers(0, 256, (24, 4), np.uint8)
    scene.geometry["seat board"].visual = trimesh.visual.ColorVisuals(vertex_colors=colours)
    out = written(tmp_path / "out.glb", read_chair(saved(tmp_path / "a.glb", scene)))
    assert np.array_equal(trimesh.load_scene(out, process=False).geometry["seat board"].visual.vertex_colors, colours)
    attributes = [
        set(mesh["primitives"][0]["attributes"]) - {"POSITION", "NORMAL"} for mesh in header_of(out)["meshes"]
    ]
    assert attributes == [{"COLOR_0"}] + [{"TEXCOORD_0"}] * 5


def test_a_mirrored_part_has_tangents_of_the_other_hand(tmp_path):
    rows = np.array([[0, 0, 0], [1, 0, 0], [0, 1, 0]]), np.tile([0, 0, 1], (3, 1)), np.tile([1, 0, 0, 1], (3, 1))
    header = {
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0, "scale": [-2, 1, 1]}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "NORMAL": 1, "TANGENT": 2}}]}],
        "accessors": [
            {"bufferView": n, "componentType": 5126, "count": 3, "type": f"VEC{rows[n].shape[1]}"} for n in range(3)
        ],
        "bufferViews": [{"buffer": 0, "byteOffset": 36 * n, "byteLength": 4 * rows[n].size} for n in range(3)],
        "buffers": [
            {
                "uri": "data:;base64,"
                + base64.b64encode(b"".join(each.astype("<f4").tobytes() for each in rows)).decode()
            }
        ],
    }
    file = parse_mesh(tmp_path / "a.gltf", json.dumps(header).encode())
    write_mesh(out := tmp_path / "out.glb", file.mesh, appearance=file.appearance)
    values = parse_mesh(out, out.read_bytes()).appearance.corner_values
    assert values["TANGENT"][0].tolist() == [[-1, 0, 0, -1]] * 3 and values["NORMAL"][0].tolist() == [[0, 0, 1]] * 3


def test_draco_keeps_its_texture_coordinates(source, tmp_path):
    (packed := tmp_path / "packed.glb").write_bytes(
        chair_scene().export(file_type="glb", include_normals=True, extension_draco=True)
    )
    assert b"KHR_draco_mesh_compression" in packed.read_bytes()
    seat = corners_of(written(tmp_path / "out.glb", read_chair(packed)))["seat"].reshape(-1, 8)
    assert seat[:, 6:] == pytest.approx(seat[:, :3] @ [[2, 0], [0, 2], [1.3, 0.7]] + 0.5, abs=0.01)


@pytest.mark.parametrize(
    ("uri", "reason"),
    [
        ("maps/my%20cloth.png", None),
        ("../outside.png", "not beside the file"),
        ("ABSOLUTE", "not beside the file"),
        ("link.png", "not beside the file"),
        ("lost.png", "missing"),
        ("people.csv", "not a PNG"),
    ],
)
def test_a_texture_is_taken_only_if_it_is_an_image_in_the_files_folder(source, tmp_path, uri, reason):
    (source.parent / "maps").mkdir()
    for path in (source.parent / "maps" / "my cloth.png", outside := tmp_path / "outside.png"):
        path.write_bytes(picture := png((1, 2, 3)))
    (source.parent / "link.png").symlink_to(outside)
    (source.parent / "people.csv").write_text("name\nprivate")
    header, remarks = header_of(source), []
    header["images"][0] = {"uri": uri.replace("ABSOLUTE", outside.as_uri())}
    out = written(tmp_path / "out.glb", read_chair(with_header(source, header), remark=remarks.append))
    if reason:
        assert reason in remarks[0] and len(images_of(out)) == 1
        assert "baseColorTexture" not in header_of(out)["materials"][0]["pbrMetallicRoughness"]
    else:
        assert not remarks and images_of(out)[0] == picture


def test_a_damaged_appearance_is_left_out_and_the_chair_is_read(source):
    header, remarks, whole = header_of(source), [], read_chair(source)
    primitive = header["meshes"][0]["primitives"][0]
    primitive["material"], primitive["attributes"]["TEXCOORD_0"] = 99, 999
    header["materials"][1]["alphaCutoff"] = float("nan")
    header["nodes"][0]["name"] = "half a pair \ud83d"
    chair = read_chair(with_header(source, header), remark=remarks.append)
    assert np.array_equal(chair.surface.triangles, whole.surface.triangles)
    assert "a material (it is damaged)" in remarks[0] and "TEXCOORD_0" in remarks[0]
    assert Appearance.from_bytes(chair.appearance.to_bytes(), len(chair.surface.faces)).catalogue.materials


@pytest.mark.parametrize("suffix", ["glb", "obj", "3mf"])
def test_named_parts_keep_their_names_and_a_plain_mesh_has_no_appearance(tmp_path, suffix):
    whole = plain_chair(0.44, 0.42).surface
    write_mesh(path := tmp_path / f"a.{suffix}", whole)
    assert read_chair(path).appearance is None
    parts = {f"board {number}": each for number, each in enumerate(pieces(whole))}
    write_parts(path, list(parts.items()))
    scene = trimesh.load_scene(written(tmp_path / "out.glb", read_chair(path)), process=False)
    assert set(scene.graph.nodes_geometry) == set(parts)
    for name, mesh in parts.items():
        assert scene.geometry[name].triangles == pytest.approx(mesh.triangles, abs=1e-6)


def test_an_objs_groups_lie_within_its_objects(tmp_path):
    (path := tmp_path / "a.obj").write_text(
        "v 0 0 0\nv 2 0 0\nv 2 2 0\nv 1 0.5 0\nv 0 2 0\nf 1 2 3\n"
        "o chair #1\ng concave\nf 1 2 3 4 5\n  g\tquad\nf 1 2 3 5\ng concave\nf 1 2 5\ng\nf 2 3 5\n"
    )
    file = parse_mesh(path, path.read_bytes())
    nodes = file.appearance.catalogue.nodes
    assert nodes == (Node(), Node("chair #1"), Node("concave", parent=1), Node("quad", parent=1))
    areas = face_area_vectors(file.mesh.vertices, file.mesh.faces)[:, 2]
    assert np.bincount(file.appearance.face_groups, areas).tolist() == [2, 2, 2.5 + 2, 4]
    write_mesh(out := tmp_path / "out.glb", file.mesh, appearance=file.appearance)
    assert len(read_mesh(out)[0].faces) == len(file.mesh.faces)


def test_an_appearance_reads_back_from_its_bytes(source, tmp_path):
    chair = read_chair(source)
    again = Appearance.from_bytes(content := chair.appearance.to_bytes(), len(chair.surface.faces))
    assert again.to_bytes() == content
    write_mesh(out := tmp_path / "again.glb", chair.surface, appearance=again)
    assert out.read_bytes() == written(tmp_path / "first.glb", chair).read_bytes()


def test_bytes_that_are_not_an_appearance_of_the_mesh_are_refused(source):
    chair = read_chair(source)
    good, count = chair.appearance, len(chair.surface.faces)
    catalogue, content = good.catalogue, good.to_bytes()
    catalogues = [
        replace(catalogue, nodes=(Node(parent=0), *catalogue.nodes[1:])),
        replace(catalogue, groups=catalogue.groups[1:]),
        replace(catalogue, groups=(FaceGroup(node=-1), *catalogue.groups)),
        replace(catalogue, groups=(FaceGroup(attributes=("COLOR_0",)), *catalogue.groups)),
        replace(catalogue, materials=catalogue.materials[:1]),
        replace(catalogue, materials=({"normalTexture": {"index": "0"}}, {})),
        replace(catalogue, textures=(Texture({"": 7}),) * 2),
    ]
    wrong = [replace(good, catalogue=each) for each in catalogues] + [
        good.of_faces(np.arange(count - 1)),
        replace(good, images=(b"<script>", good.images[1])),
        replace(good, face_normals=None),
        replace(good, face_normals=good.face_normals * np.nan),
        replace(good, corner_values=good.corner_values | {"POSITION": good.corner_values["NORMAL"]}),
    ]
    for each in [b"", content[:-1], content[9:], safetensors.numpy.save({}), *(each.to_bytes() for each in wrong)]:
        with pytest.raises(InputError, match="damaged"):
            Appearance.from_bytes(each, count)


def test_an_added_part_has_a_name_and_leaves_the_others_as_they_were(source, tmp_path):
    chair, block = read_chair(source), box((0, -0.1, 0), (0.1, 0, 0.1))
    appearance = chair.appearance.with_part("block", len(block.faces))
    write_mesh(out := tmp_path / "out.glb", join([chair.surface, block]), appearance=appearance)
    parts = trimesh.load_scene(out, process=False).geometry
    assert parts["block"].triangles == pytest.approx(block.triangles)
    assert parts["seat board"].visual.uv[parts["seat board"].faces] == pytest.approx(
        corners_of(source)["seat"][..., 6:]
    )
