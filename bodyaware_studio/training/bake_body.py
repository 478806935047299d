"""Bakes the open body model from Anny, whose shapes come from MakeHuman (CC0)."""

from dataclasses import replace
from typing import Any

import numpy as np
import torch
from scipy import sparse
from scipy.interpolate import CubicSpline
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import splu

from bodyaware_studio.arrays import Array
from bodyaware_studio.body.model import AgeShapes, BodyModel
from bodyaware_studio.body.pose import STANDING
from bodyaware_studio.body.skeleton import JOINT_COUNT, PARENTS, BodyJoint, both_sides, joint_subtree
from bodyaware_studio.body.skinning import Binding, blended_transforms, bone_transforms
from bodyaware_studio.errors import StudioError
from bodyaware_studio.geometry.mesh import diffuse, neighbour_mean, smoothstep, unit, vertex_area_vectors
from bodyaware_studio.geometry.rotations import rotation_between

SHAPE_COUNT = 64
_SAMPLE_COUNT = 2000
_FAIRING = 30.0  # removes waves shorter than about seven edges

# The Anny bone at which each left or middle joint sits. Bones below it, down to the next joint,
# lend it their skin weights.
_JOINT_BONES = {
    BodyJoint.PELVIS: "root",
    BodyJoint.SPINE1: "spine04",
    BodyJoint.SPINE2: "spine02",
    BodyJoint.SPINE3: "spine01",
    BodyJoint.NECK: "neck01",
    BodyJoint.HEAD: "head",
    BodyJoint.LEFT_HIP: "upperleg01.L",
    BodyJoint.LEFT_KNEE: "lowerleg01.L",
    BodyJoint.LEFT_ANKLE: "foot.L",
    BodyJoint.LEFT_FOOT: "toe3-1.L",
    BodyJoint.LEFT_COLLAR: "clavicle.L",
    BodyJoint.LEFT_SHOULDER: "upperarm01.L",
    BodyJoint.LEFT_ELBOW: "lowerarm01.L",
    BodyJoint.LEFT_WRIST: "wrist.L",
    BodyJoint.LEFT_HAND: "finger3-1.L",
}
# Standard deviations of Anny's local changes, by the start of their names without "l-" or "r-".
_LOCAL_SPREADS = {
    "measure-": 0.45,
    "torso-scale": 0.3,
    "torso-vshape": 0.3,
    "hip-scale": 0.4,
    "buttocks-volume": 0.6,
    "stomach-pregnant": 0.25,
    "upperleg-scale": 0.3,
    "lowerleg-scale": 0.3,
    "upperarm-scale": 0.25,
    "lowerarm-scale": 0.25,
    "upperleg-fat": 0.3,
    "foot-scale-incr": 0.3,
    "head-scale-depth": 0.3,
    "head-scale-horiz": 0.25,
    "foot-scale-vert": 0.3,
}
# These shorten the body over a few rows of vertices and pleat it; _LEVEL_SHIFTS does their work.
_PLEATING = ("measure-upperleg-height", "measure-waisttohip", "hip-scale-vert", "upperleg-scale-vert")
# Share of stature, then the mean and the spread of its shift in metres. Anny's knees sit about 3 cm
# higher than those of ANSUR II's people, and its proportions vary less than theirs.
_LEVEL_SHIFTS = (
    (0.0, 0.0, 0.0),
    (0.06, 0.0, 0.002),
    (0.29, -0.028, 0.018),
    (0.49, 0.008, 0.022),
    (0.62, 0.004, 0.014),
    (0.80, 0.004, 0.010),
    (0.90, 0.0, 0.003),
    (1.0, 0.0, 0.0),
)
_LEG_SHIFT_M = (-0.008, 0.008)  # a mean and a spread; Anny's legs stand further apart than real hip breadths allow
_MANNEQUIN = {"nipple-point-incr": -1.0, "nipple-size-incr": -1.0, "breast-point-incr": -0.7, "bulge-incr": -0.6}
# Anny's own measure of age at each of these ages in years, after its calibration.
_ANNY_ADULT = 0.78
_ANNY_AGES = {3: 0.16, 6: 0.27, 10: 0.39, 14: 0.57, 21: _ANNY_ADULT, 50: _ANNY_ADULT, 100: 1.0}


def bake_body_model(seed: int) -> BodyModel:
    """Build a linear shape model in SMPL's layout from a sample of Anny's adults, and its mean body at each age."""
    try:
        import anny
    except ImportError as error:
        raise StudioError('Baking the body needs Anny: run `pip install ".[train]"` in the clone.') from error
    # Anny's own topology only: its SMPL and SMPL-X ones are for non-commercial use.
    source = anny.Anny(local_changes="all", phenotypes="all", skinning_method="lbs", extrapolate_phenotypes=True)
    skin, faces = _skin_piece(source.faces.numpy(), len(source.template_vertices))
    random = np.random.default_rng(seed)
    vertices, heads, is_male = _sample_adults(source, random)
    vertices = vertices[:, skin]

    labels, parents = list(source.bone_labels), list(source.bone_parents)
    fine_weights = np.zeros((len(skin), len(labels)), np.float32)
    rows = np.arange(len(skin))[:, None]
    np.add.at(fine_weights, (rows, source.vertex_bone_indices.numpy()[skin]), source.vertex_bone_weights.numpy()[skin])
    joint_bones = _joint_bones(labels)

    def stand(vertices: Array, heads: Array) -> tuple[Array, Array]:
        """Return the skins and our joints in the standing posture, with the soles on y = 0."""
        turns = _standing_turns(labels, parents, heads.mean(axis=0))
        vertices, heads = _turn_bones(vertices, heads, fine_weights, parents, turns)
        joints = heads[:, joint_bones]
        joints[:, BodyJoint.PELVIS] = (joints[:, BodyJoint.PELVIS] + joints[:, BodyJoint.SPINE1]) / 2
        origin = joints[:, None, BodyJoint.PELVIS] * [1, 0, 1] + vertices[:, :, 1].min(axis=1)[:, None, None] * [
            0,
            1,
            0,
        ]
        return vertices - origin.astype(np.float32), joints - origin

    vertices, joints = stand(vertices, heads)
    neighbours = neighbour_mean(faces, len(skin))
    weights = _merge_weights(fine_weights, labels, parents, joint_bones)
    _vary_proportions(vertices, joints, weights, random)
    mean, directions, shapes = _principal_shapes(vertices, joints)

    def at_unit_stature(anny_age: float) -> Array:
        vertices, heads = _anny_bodies(source, {"age": np.array([anny_age])}, {})
        shape = np.concatenate(stand(vertices[:, skin], heads), axis=1)[0]
        return shape / shape[:, 1].max()

    # The changes with age are smoothed and put in the rest pose along with the other directions.
    changes = np.array([at_unit_stature(each) for each in _ANNY_AGES.values()]) - at_unit_stature(_ANNY_ADULT)
    directions = np.concatenate([directions, (changes * mean[:, 1].max()).astype(directions.dtype)])

    # The extremities keep their detail; elsewhere folds would turn into ridges on heavy bodies.
    ends = both_sides(joint_subtree(BodyJoint.LEFT_WRIST) + joint_subtree(BodyJoint.LEFT_ANKLE) + [BodyJoint.HEAD])
    detail = weights[:, ends].sum(axis=1)
    x, y, z = (mean[: len(skin)] - mean[len(skin) + BodyJoint.LEFT_HIP] * [0, 1, 1]).T
    at_hip_level = np.exp(-(((y + 0.05) / 0.14) ** 2))
    outer_hips = at_hip_level * smoothstep(0.06, 0.14, np.abs(x)) * smoothstep(-0.12, -0.06, z) * (1 - detail)
    fidelity = 1 + 300 * _FAIRING * detail**2
    outline = _hip_outline_blur(mean[: len(skin)], faces, outer_hips)
    for fields in (mean[None, : len(skin)], directions[:, : len(skin)]):
        fields[:, :, 0] += fields[:, :, 0] @ outline.T
        fields[:] = _fair(fields, neighbours, fidelity)
    softened = diffuse(weights, neighbours, rounds=4)
    softened += outer_hips[:, None] * (diffuse(softened, neighbours, rounds=14) - softened)
    binding = Binding.from_dense(weights * detail[:, None] + softened * (1 - detail[:, None]))
    model = _to_rest_pose(faces, mean, directions, binding, shapes[is_male].mean(axis=0))
    (of_skin, skin_by_age), (of_joints, joints_by_age) = (
        np.split(each, [SHAPE_COUNT]) for each in (model.vertex_directions, model.joint_directions)
    )
    by_age = AgeShapes(np.array(list(_ANNY_AGES)), skin_by_age, joints_by_age)
    return replace(model, vertex_directions=of_skin, joint_directions=of_joints, by_age=by_age)


def _skin_piece(faces: Array, vertex_count: int) -> tuple[Array, Array]:
    """Return the vertex indices of the largest connected piece, and its faces renumbered."""
    _, piece = connected_components(neighbour_mean(faces, vertex_count))
    keep = piece == np.bincount(piece).argmax()
    return np.flatnonzero(keep), (np.cumsum(keep) - 1)[faces[keep[faces[:, 0]]]]


def _sample_adults(source: Any, random: np.random.Generator) -> tuple[Array, Array, Array]:
    """Return the skins, bone heads and sexes of varied adults, Y up. Anny's own sampler is too thin to use."""

    def uniform(low: float, high: float) -> Array:
        return random.uniform(low, high, _SAMPLE_COUNT)

    weight = uniform(0.15, 1.4)
    phenotypes = {
        "gender": random.integers(0, 2, _SAMPLE_COUNT).astype(float),
        "age": uniform(0.68, 0.88),
        "weight": weight,
        "muscle": np.clip(uniform(0.15, 0.8) - 0.35 * np.maximum(weight - 0.6, 0), 0, 1),
        "height": uniform(0.15, 0.65),
        "proportions": uniform(0.1, 0.9),
        "cupsize": uniform(0.45, 0.85),
        "firmness": uniform(0.55, 0.9),
    }
    draws: dict[str, Array] = {}
    local = {}
    for label in source.local_change_labels:
        name = label.removeprefix("l-").removeprefix("r-")
        for start, spread in _LOCAL_SPREADS.items():
            if name.startswith(start) and not name.startswith(_PLEATING):
                local[label] = draws.setdefault(name, random.normal(0, spread, _SAMPLE_COUNT))
    return *_anny_bodies(source, phenotypes, local), phenotypes["gender"] == 0


def _anny_bodies(source: Any, phenotypes: dict[str, Array], local: dict[str, Array]) -> tuple[Array, Array]:
    """Return the skins and bone heads of Anny's bodies with these values, as mannequins, Y up."""
    count, skins, heads = len(phenotypes["age"]), [], []
    local = {label: np.full(count, value) for label, value in _MANNEQUIN.items()} | local
    for batch in np.array_split(np.arange(count), min(count, 20)):
        coefficients = source.get_phenotype_blendshape_coefficients(
            **{name: torch.tensor(values[batch]) for name, values in phenotypes.items()},
            local_changes={name: torch.tensor(values[batch]) for name, values in local.items()},
        )
        rest = source.get_rest_model(coefficients)
        skins.append(rest["rest_vertices"].float().numpy())
        heads.append(rest["rest_bone_heads"].float().numpy())
    to_y_up = np.array([[1, 0, 0], [0, 0, -1], [0, 1, 0]], np.float32)
    return np.concatenate(skins) @ to_y_up, np.concatenate(heads) @ to_y_up


def _standing_turns(labels: list[str], parents: list[int], heads: Array) -> Array:
    """Return the (bones, 3, 3) world rotations that take Anny's A-pose to our standing posture."""
    leg, arm = np.radians([STANDING.thigh_spread, STANDING.arm_spread])
    aims: dict[str, tuple[str, Array | None]] = {}
    for side, sign in (("L", 1), ("R", -1)):
        down_leg = np.array([sign * np.sin(leg), -np.cos(leg), 0.0])
        down_arm = np.array([sign * np.sin(arm), -np.cos(arm), 0.0])
        aims[f"upperleg01.{side}"] = (f"lowerleg01.{side}", down_leg)
        aims[f"lowerleg01.{side}"] = (f"foot.{side}", down_leg - [0, 0, 0.03])
        aims[f"foot.{side}"] = ("", None)  # the sole stays flat
        aims[f"upperarm01.{side}"] = (f"lowerarm01.{side}", down_arm)
        aims[f"lowerarm01.{side}"] = (f"wrist.{side}", down_arm)
        aims[f"wrist.{side}"] = (f"finger3-1.{side}", down_arm)
        for finger, forward in ((1, 0.5), (2, 0.08), (3, 0.0), (4, -0.06), (5, -0.12)):
            bone = f"finger{finger}-{2 if finger == 1 else 1}.{side}"
            aims[bone] = (f"finger{finger}-3.{side}", down_arm + [-0.1 * sign, -0.1, forward])
    turns = np.tile(np.eye(3), (len(labels), 1, 1))
    for bone_index, label in enumerate(labels[1:], start=1):
        inherited = turns[parents[bone_index]]
        if label not in aims:
            turns[bone_index] = inherited
        elif (direction := aims[label][1]) is not None:
            current = inherited @ (heads[labels.index(aims[label][0])] - heads[bone_index])
            turns[bone_index] = rotation_between(current, direction) @ inherited
    return turns


def _turn_bones(vertices: Array, heads: Array, weights: Array, parents: list[int], turns: Array) -> tuple[Array, Array]:
    moved = heads.copy()
    for bone, parent in enumerate(parents[1:], start=1):
        moved[:, bone] = moved[:, parent] + (heads[:, bone] - heads[:, parent]) @ turns[parent].T
    shifts = (moved - np.einsum("bij,sbj->sbi", turns, heads)).astype(np.float32)
    blended = np.einsum("vb,bij->vij", weights, turns).astype(np.float32)
    return np.einsum("vij,svj->svi", blended, vertices, optimize=True) + weights @ shifts, moved


def _joint_bones(labels: list[str]) -> list[int]:
    names = {joint.opposite: bone.replace(".L", ".R") for joint, bone in _JOINT_BONES.items()} | _JOINT_BONES
    return [labels.index(names[joint]) for joint in BodyJoint]


def _merge_weights(fine: Array, labels: list[str], parents: list[int], joint_bones: list[int]) -> Array:
    merged = np.zeros((len(fine), JOINT_COUNT))
    for bone, label in enumerate(labels):
        # All toes bend with the middle one, and all fingers but the thumb likewise.
        if label.startswith(("toe", "finger")) and not label.startswith("finger1"):
            owner = labels.index(("toe" if label.startswith("toe") else "finger") + "3-1" + label[-2:])
        else:
            owner = bone
        while owner not in joint_bones:
            owner = parents[owner]
        merged[:, joint_bones.index(owner)] += fine[:, bone]
    return merged


def _vary_proportions(vertices: Array, joints: Array, weights: Array, random: np.random.Generator) -> None:
    """Slide levels of each body up and down, in place. The arms go with the shoulders."""
    arm_joints = both_sides(joint_subtree(BodyJoint.LEFT_SHOULDER))
    on_arm = np.concatenate([weights[:, arm_joints].sum(axis=1), np.isin(np.arange(JOINT_COUNT), arm_joints)])
    heights = np.concatenate([vertices.mean(axis=0), joints.mean(axis=0)])[:, 1]
    levels, means, spreads = np.array(_LEVEL_SHIFTS).T
    blend = CubicSpline(levels * heights.max(), np.eye(len(levels)), bc_type="natural")
    shoulder = blend(joints[:, BodyJoint.LEFT_SHOULDER, 1].mean())
    shares = blend(heights) * (1 - on_arm[:, None]) + shoulder * on_arm[:, None]
    together = np.exp(-(((levels[:, None] - levels) / 0.22) ** 2))  # near levels move alike
    shifts = random.multivariate_normal(means, together * np.outer(spreads, spreads), len(vertices)) @ shares.T
    vertices[:, :, 1] += shifts[:, :-JOINT_COUNT]
    joints[:, :, 1] += shifts[:, -JOINT_COUNT:]

    # The legs also slide sideways; the outer skin follows up to the waist, so that no step forms.
    x, hip = np.concatenate([vertices.mean(axis=0), joints.mean(axis=0)])[:, 0], joints[:, BodyJoint.LEFT_HIP, 1].mean()
    blend_width = 0.012 + 0.14 * smoothstep(hip - 0.16, hip, heights)
    sideways = np.tanh(x / blend_width) * smoothstep(hip + 0.12, hip - 0.14, heights) * (1 - on_arm)
    on_leg = np.isin(np.arange(JOINT_COUNT), both_sides(joint_subtree(BodyJoint.LEFT_HIP)))
    sideways[-JOINT_COUNT:] = np.sign(x[-JOINT_COUNT:]) * on_leg
    shifts = random.normal(*_LEG_SHIFT_M, (len(vertices), 1)) * sideways
    vertices[:, :, 0] += shifts[:, :-JOINT_COUNT]
    joints[:, :, 0] += shifts[:, -JOINT_COUNT:]


def _principal_shapes(vertices: Array, joints: Array) -> tuple[Array, Array, Array]:
    """Return the mean and the principal components of skins and joints together, and each sample's coefficients."""
    stacked = np.concatenate([vertices, joints.astype(np.float32)], axis=1)
    mean = stacked.mean(axis=0, dtype=float)
    centred = (stacked - mean.astype(np.float32)).reshape(len(stacked), -1)
    _, eigenvectors = np.linalg.eigh((centred @ centred.T).astype(float))
    leading = eigenvectors[:, ::-1][:, :SHAPE_COUNT].T.astype(np.float32)
    scale = np.sqrt(len(stacked))
    return mean, (leading @ centred).reshape(SHAPE_COUNT, -1, 3) / scale, leading.T * scale


def _fair(fields: Array, neighbours: sparse.csr_array, fidelity: Array) -> Array:
    """Remove short waves from (k, n, 3) fields without shrinking them, less so where `fidelity` is high."""
    curvature = sparse.eye_array(len(fidelity)) - neighbours
    solver = splu(sparse.csc_array(sparse.diags_array(fidelity) + _FAIRING * curvature.T @ curvature))
    return np.array([solver.solve(fidelity[:, None] * field) for field in fields])


def _hip_outline_blur(standing: Array, faces: Array, mask: Array) -> sparse.csr_array:
    """Return the change in x that blurs the hips' outline vertically, where Anny's hip dip grows into a step."""
    area_vectors = vertex_area_vectors(standing, faces)
    normals, near = unit(area_vectors), np.flatnonzero((mask > 0.02) & (np.abs(standing[:, 0]) < 0.3))
    near = near[normals[near, 0] * np.sign(standing[near, 0]) > 0.2]
    apart = (standing[near, None] - standing[near]) / [0.1, 0.07, 0.02]
    kernel = np.exp(-(apart**2).sum(axis=-1)) * np.linalg.norm(area_vectors[near], axis=1)
    amount = smoothstep(0.02, 0.5, mask[near]) * smoothstep(0.3, 0.75, np.abs(normals[near, 0]))
    change = amount[:, None] * (kernel / kernel.sum(axis=1, keepdims=True) - np.eye(len(near)))
    pick = sparse.eye_array(len(standing), format="csr")[near]
    return sparse.csr_array(pick.T @ sparse.csr_array(change) @ pick)


def _to_rest_pose(faces: Array, mean: Array, directions: Array, binding: Binding, male: Array) -> BodyModel:
    """Undo the standing pose, so that skinning the T-pose gives the standing skin back exactly."""
    count = len(binding.bones)
    turns = bone_transforms(np.zeros((JOINT_COUNT, 3)), STANDING.pose())[0][:, :, :3]

    def undo(shape: Array) -> tuple[Array, Array]:
        standing, rest = shape[count:], shape[count:].copy()
        for joint in range(1, JOINT_COUNT):
            parent = PARENTS[joint]
            rest[joint] = rest[parent] + (standing[joint] - standing[parent]) @ turns[parent]
        maps = blended_transforms(binding, bone_transforms(rest, STANDING.pose())[0])
        return np.linalg.solve(maps[:, :, :3], (shape[:count] - maps[:, :, 3])[..., None])[..., 0], rest

    vertices, joints = undo(mean)
    vertex_directions, joint_directions = zip(*map(undo, directions), strict=True)
    return BodyModel(faces, vertices, joints, np.array(vertex_directions), np.array(joint_directions), binding, male)
