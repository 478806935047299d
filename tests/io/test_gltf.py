import base64
import json

import numpy as np
import pytest
import trimesh

from bodyaware_studio.errors import InputError
from bodyaware_studio.io.meshes.formats import read_mesh

CORNERS = np.array([[0, 0, 0], [1, 0, 0], [0, 1, 0]], "<f4")
COMPONENTS = {"<f4": 5126, "<i2": 5122, "<u2": 5123}


def scene(*arrays, **entries):
    """Return a glTF header and its buffer, with an accessor for each array. The first array is the positions."""
    starts = np.cumsum([0] + [each.nbytes for each in arrays]).tolist()
    header = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [
            {
                "bufferView": number,
                "componentType": COMPONENTS[each.dtype.str],
                "count": len(each),
                "type": f"VEC{each.shape[1]}" if each.ndim == 2 else "SCALAR",
            }
            for number, each in enumerate(arrays)
        ],
        "bufferViews": [
            {"buffer": 0, "byteOffset": start, "byteLength": each.nbytes}
            for start, each in zip(starts, arrays, strict=False)
        ],
    }
    return header | entries, b"".join(each.tobytes() for each in arrays)


@pytest.fixture
def read(tmp_path):
    def triangles(header, buffer, uri=None):
        uri = uri or "data:application/octet-stream;base64," + base64.b64encode(buffer).decode()
        (path := tmp_path / "model" / "chair.gltf").write_text(json.dumps(header | {"buffers": [{"uri": uri}]}))
        return read_mesh(path)[0].triangles

    (tmp_path / "model" / "data").mkdir(parents=True)
    return triangles


def test_a_buffer_is_read_from_beside_or_below_the_file(read, tmp_path):
    for name, uri in (("a.bin", "./a.bin"), ("data/my chair.bin", "data/my%20chair.bin")):
        (tmp_path / "model" / name).write_bytes(CORNERS.tobytes())
        assert read(*scene(CORNERS), uri).tolist() == [CORNERS.tolist()]
    with pytest.raises(InputError, match=r"'b\.bin' is missing"):
        read(*scene(CORNERS), "b.bin")
    (tmp_path / "model" / "a.bin").write_bytes(CORNERS.tobytes()[:-1])
    with pytest.raises(InputError, match="cut short"):
        read(*scene(CORNERS), "a.bin")


def test_a_buffer_is_read_from_nowhere_else(read, tmp_path):
    (outside := tmp_path / "outside.bin").write_bytes(CORNERS.tobytes())
    for uri in ("../outside.bin", "%2E%2E/outside.bin", "..\\outside.bin", str(outside), outside.as_uri()):
        with pytest.raises(InputError, match="not a file beside it"):
            read(*scene(CORNERS), uri)


def test_instances_are_placed_within_their_nodes(read):
    moves, scales = np.array([[0, 0, 1], [0, 0, 2]], "<f4"), np.array([[1, 1, 1], [2, 3, 1]], "<f4")
    turns = np.array([[0, 0, 0, 1], [0, 0, 0.5**0.5, 0.5**0.5]], "<f4")
    instancing = {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 1, "ROTATION": 2, "SCALE": 3}}}
    nodes = [
        {"children": [1], "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 5, 0, 0, 1]},
        {"mesh": 0, "scale": [10, 10, 10], "extensions": instancing},
    ]
    expected = [[[5, 0, 10], [15, 0, 10], [5, 10, 10]], [[5, 0, 20], [5, 20, 20], [-25, 0, 20]]]
    assert read(*scene(CORNERS, moves, turns, scales, nodes=nodes)) == pytest.approx(np.array(expected), abs=1e-5)


def test_an_index_may_be_written_with_a_point(read):
    assert read(*scene(CORNERS, nodes=[{"mesh": 0.0}])).tolist() == [CORNERS.tolist()]


def test_quantised_positions_are_fractions(read):
    header, buffer = scene(np.pad(CORNERS * -32767, ((0, 0), (0, 1))).astype("<i2"))
    header["accessors"][0] |= {"type": "VEC3", "normalized": True}
    header["bufferViews"][0]["byteStride"] = 8
    header["extensionsRequired"] = ["KHR_mesh_quantization", "KHR_texture_transform"]
    assert read(header, buffer).tolist() == [(-CORNERS).tolist()]


def test_sparse_values_and_morph_weights_move_vertices(read):
    header, buffer = scene(CORNERS, np.array([[0, 4, 0]], "<f4"), np.array([2], "<u2"))
    sparse = {"count": 1, "values": {"bufferView": 1}, "indices": {"bufferView": 2, "componentType": 5123}}
    header["accessors"][1] = {"componentType": 5126, "count": 3, "type": "VEC3", "sparse": sparse}
    header["meshes"][0]["weights"], header["meshes"][0]["primitives"][0]["targets"] = [0.5], [{"POSITION": 1}]
    assert read(header, buffer).tolist() == [[[0, 0, 0], [1, 0, 0], [0, 3, 0]]]


def test_a_nodes_morph_weights_replace_its_meshs(read):
    header, buffer = scene(CORNERS, CORNERS, nodes=[{"mesh": 0, "weights": [2]}])
    header["meshes"][0]["weights"], header["meshes"][0]["primitives"][0]["targets"] = [0.5], [{"POSITION": 1}]
    assert read(header, buffer).tolist() == [(3 * CORNERS).tolist()]


HIDDEN = {"extensions": {"KHR_node_visibility": {"visible": False}}}


def test_a_hidden_node_is_left_out_with_all_that_it_holds(read):
    shown = {"mesh": 0, "translation": [0, 0, 7], "extensions": {"KHR_node_visibility": {"visible": True}}}
    nodes = [{"mesh": 0, "children": [1]}, {"mesh": 0, "children": [2]} | HIDDEN, shown]
    assert read(*scene(CORNERS, nodes=nodes, extensionsRequired=["KHR_node_visibility"])).tolist() == [CORNERS.tolist()]


def test_a_skinned_mesh_follows_its_joints_and_not_its_node(read):
    joints = np.array([[0, 0, 0, 0], [1, 0, 0, 0], [0, 1, 0, 0]], "<u2")
    shares = np.array([[1, 0, 0, 0], [1, 0, 0, 0], [0.5, 0.5, 0, 0]], "<f4")
    unbind = np.tile(np.eye(4, dtype="<f4"), (2, 1, 1))
    unbind[1, 3, 0] = -1
    nodes = [
        {"children": [1, 2, 4], "translation": [0, 0, 5]},
        {"mesh": 0, "skin": 0, "scale": [9, 9, 9]},
        {"children": [3]},
        {"translation": [1, 2, 0], "scale": [3, 3, 3]},
        {"mesh": 0, "skin": 0} | HIDDEN,
    ]
    skins = [{"joints": [2, 3], "inverseBindMatrices": 3}]
    header, buffer = scene(CORNERS, joints, shares, unbind.reshape(2, 16), nodes=nodes, skins=skins)
    header["accessors"][3]["type"] = "MAT4"
    header["meshes"][0]["primitives"][0]["attributes"] |= {"JOINTS_0": 1, "WEIGHTS_0": 2}
    assert read(header, buffer).tolist() == [[[0, 0, 5], [1, 2, 5], [-1, 3, 5]]]


@pytest.mark.parametrize(("mode", "faces"), [(5, [[0, 1, 2], [1, 3, 2]]), (6, [[0, 1, 2], [0, 2, 3]])])
def test_strips_and_fans_are_read(read, mode, faces):
    header, buffer = scene(corners := np.vstack([CORNERS, [[1, 1, 0]]]).astype("<f4"))
    header["meshes"][0]["primitives"][0]["mode"] = mode
    assert read(header, buffer).tolist() == corners[faces].tolist()


def test_draco_is_decoded(tmp_path):
    ball = trimesh.creation.icosphere(2)
    (tmp_path / "a.glb").write_bytes(content := ball.export(file_type="glb", extension_draco=True))
    assert b"KHR_draco_mesh_compression" in content
    assert read_mesh(tmp_path / "a.glb")[0].triangles == pytest.approx(ball.triangles, abs=1e-3)


@pytest.mark.parametrize("name", ["EXT_meshopt_compression", "KHR_meshopt_compression", "ACME_surfaces"])
def test_an_extension_that_is_needed_and_unknown_is_refused_by_name(read, name):
    with pytest.raises(InputError, match=name):
        read(*scene(CORNERS, extensionsRequired=[name]))


@pytest.mark.parametrize(
    "nodes",
    [
        [{"children": list(range(1, 401))}] + [{"mesh": 0}] * 400,
        [{"mesh": 0, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 1}}}}],
    ],
)
def test_copies_are_counted_before_any_buffer_is_read(read, nodes):
    with pytest.raises(InputError, match="2,000,000 faces or more"):
        read(*scene(np.tile(CORNERS, (5000, 1)), np.zeros((400, 3), "<f4"), nodes=nodes), "never-written.bin")
