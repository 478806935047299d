"""A textured chair with named and instanced parts, written by trimesh, and ways to read and alter a GLB file."""

import io
import json
import struct

import numpy as np
import trimesh
from PIL import Image
from trimesh.transformations import rotation_matrix, translation_matrix
from trimesh.visual.material import PBRMaterial

LEGS = {"front left": (1, 1), "front right": (-1, 1), "rear left": (1, -1), "rear right": (-1, -1)}
NAMES = {"seat", "oparcie ż", *(f"{each} leg" for each in LEGS)}


def chequer(colour, size=8):
    squares = (np.indices((size, size)).sum(axis=0) % 2)[..., None]
    return Image.fromarray(np.where(squares, colour, 235).astype(np.uint8).repeat(16, 0).repeat(16, 1))


def png(colour):
    chequer(colour).save(stream := io.BytesIO(), "png")
    return stream.getvalue()


def textured(mesh, material):
    """Give a mesh hard edges wherever it bends by over 40°, and texture coordinates that differ at every vertex."""
    mesh = trimesh.graph.smooth_shade(mesh, np.radians(40), facet_minarea=None)
    uv = mesh.vertices @ [[2, 0], [0, 2], [1.3, 0.7]] + 0.5
    return trimesh.Trimesh(
        mesh.vertices,
        mesh.faces,
        vertex_normals=mesh.vertex_normals,
        visual=trimesh.visual.TextureVisuals(uv, material),
        process=False,
    )


def chair_scene():
    """Return the chair in metres, Y up and facing +Z. Its legs are one mesh, and the right-hand ones are mirrored."""
    cloth = PBRMaterial("cloth", baseColorTexture=chequer((200, 30, 30)), roughnessFactor=0.9, metallicFactor=0.0)
    oak = PBRMaterial("oak", baseColorTexture=chequer((130, 80, 20)), metallicFactor=0.0)
    scene, board = trimesh.Scene(), trimesh.creation.box
    seat = textured(board(bounds=[[-0.23, 0.41, -0.22], [0.23, 0.45, 0.22]]), cloth)
    scene.add_geometry(seat, "seat", "seat board")
    back = textured(board(bounds=[[-0.23, 0, -0.03], [0.23, 0.44, 0]]), cloth)
    leaning = translation_matrix([0, 0.44, -0.19]) @ rotation_matrix(np.radians(-10), [1, 0, 0])
    scene.add_geometry(back, "oparcie ż", "back board", transform=leaning)
    scene.geometry["leg"] = textured(trimesh.creation.cylinder(0.02, segment=[[0, 0, 0], [0, 0.42, 0]]), oak)
    scene.graph.update("legs", matrix=translation_matrix([0, 0, 0.01]))
    for name, (x, z) in LEGS.items():
        placed = translation_matrix([0.19 * x, 0, 0.18 * z]) @ np.diag([x, 1, 1, 1])
        scene.graph.update(f"{name} leg", "legs", matrix=placed, geometry="leg")
    return scene


def saved(path, scene):
    path.write_bytes(scene.export(file_type="glb", include_normals=True))
    return path


def header_of(path):
    content = path.read_bytes()
    return json.loads(content[20 : 20 + int.from_bytes(content[12:16], "little")])


def buffer_of(path):
    content = path.read_bytes()
    return content[28 + int.from_bytes(content[12:16], "little") :]


def images_of(path):
    header, buffer = header_of(path), buffer_of(path)
    views = [header["bufferViews"][each["bufferView"]] for each in header.get("images", [])]
    return [buffer[each.get("byteOffset", 0) :][: each["byteLength"]] for each in views]


def with_header(path, header):
    text, buffer = json.dumps(header).encode(), buffer_of(path)
    text += b" " * (-len(text) % 4)
    start = struct.pack("<4sIII4s", b"glTF", 2, 28 + len(text) + len(buffer), len(text), b"JSON")
    path.write_bytes(start + text + struct.pack("<I4s", len(buffer), b"BIN") + buffer)
    return path


def corners_of(path):
    """Return what trimesh reads for each part: its corners' positions, normals and texture coordinates, in place."""
    scene, parts = trimesh.load_scene(path, process=False), {}
    for name in scene.graph.nodes_geometry:
        matrix, geometry = scene.graph[name]
        mesh, linear = scene.geometry[geometry], matrix[:3, :3]
        normals = trimesh.unitize(mesh.vertex_normals @ np.linalg.inv(linear))
        values = np.hstack([mesh.vertices @ linear.T + matrix[:3, 3], normals, mesh.visual.uv])
        parts[name] = values[mesh.faces[:, ::-1] if np.linalg.det(linear) < 0 else mesh.faces]
    return parts
