"""Turns a vector of controls into a rigged body.

The controls, each in standard deviations, are the model's shape coefficients, then a local swelling at each girth,
then those that act only when seated: the centres of the hip and the knee, and the spread of the flesh.
"""

import numpy as np
from scipy.interpolate import RBFInterpolator

from bodyaware_studio.arrays import Array, kernel
from bodyaware_studio.body.anatomy import Anatomy
from bodyaware_studio.body.figure import SEATED_FLEXIONS, RiggedBody
from bodyaware_studio.body.growth import maturity
from bodyaware_studio.body.measurements import ARM_GIRTHS, LEG_GIRTHS, TORSO_GIRTHS
from bodyaware_studio.body.pose import PoseAngles
from bodyaware_studio.body.skeleton import JOINT_COUNT, BodyJoint
from bodyaware_studio.body.skinning import blended_transforms, bone_transforms, skin
from bodyaware_studio.geometry.mesh import diffuse, smoothstep

# The displacements that one standard deviation of a control causes, and the widths of the swellings.
_SWELLING_M = {"torso": 0.004, "leg": 0.003, "arm": 0.002}
_SWELLING_WIDTHS_M = {"neck": 0.04, "hip": 0.13, "thigh": 0.14}
_JOINT_SHIFT_M, _FLESH_SHIFT_M = 0.007, 0.008
_CHEST_OFFSET_M, _CHEST_RADIUS_M = 0.08, 0.055  # each side's centre from the midline, and its extent
_THIGH_SQUASH_M = 0.004  # how gradually thighs flatten against each other


class Shaper:
    def __init__(self, anatomy: Anatomy) -> None:
        self.anatomy = anatomy
        model = self._model = anatomy.model
        self.shape_count = len(model.vertex_directions)
        directions = np.concatenate([model.vertex_directions, _swellings(anatomy)])
        self._skin_count = len(directions)
        self._vertex_directions = directions.reshape(len(directions), -1).astype(np.float32)

        x, y, _ = model.vertices.T
        self._legs = np.flatnonzero(~anatomy.arms & (y > 0.15 * anatomy.stature) & (y < 0.75 * anatomy.stature))
        flesh = _seated_flesh(anatomy)[:, self._legs]
        self._flesh = np.ascontiguousarray(flesh.reshape(len(flesh), -1))
        self._lost_shares = _shares_lost_to_skinning(anatomy)[self._legs]
        shifts = np.zeros((4, JOINT_COUNT, 3))
        for row, (joint, axis) in enumerate((j, a) for j in (BodyJoint.LEFT_HIP, BodyJoint.LEFT_KNEE) for a in (1, 2)):
            shifts[row, [joint, joint.opposite], axis] = _JOINT_SHIFT_M
        unmoved = np.zeros((self._skin_count - self.shape_count, JOINT_COUNT, 3))
        self._joint_directions = np.concatenate([model.joint_directions, unmoved, shifts])
        self.control_count = len(self._joint_directions) + len(self._flesh)
        self.local_controls = (np.arange(self.control_count) >= self.shape_count).astype(float)  # 1 or 0

        self._leftness = smoothstep(-0.04, 0.04, x)
        self._thighs = self._legs[(y[self._legs] < anatomy.crotch_height + 0.02) & (np.abs(x[self._legs]) > 0.004)]
        self._thigh_sides = np.sign(x[self._thighs])
        self._chest, self._round_chest, self._plain_chest = _plain_chest(anatomy)

    def bending_energy(self) -> Array:
        """Return the quadratic form, in the controls, that measures ridges and pleats on the trunk and the limbs."""
        anatomy = self.anatomy
        fleshy = 1 - _rigid_share(anatomy)
        directions = self._vertex_directions.reshape(self._skin_count, -1, 3)
        ripples = [direction - diffuse(direction, anatomy.neighbours, 4) for direction in directions]
        fields = (np.array(ripples) * fleshy[:, None]).reshape(len(ripples), -1)
        return np.pad(fields @ fields.T, (0, self.control_count - self._skin_count))

    def figure(self, controls: Array, residual: Array | None = None, age: float | None = None) -> RiggedBody:
        """Return the controls' body at the model size. `residual` is an (n, 3) displacement of the rest skin."""
        model = self._model
        offsets = controls[: self._skin_count].astype(np.float32) @ self._vertex_directions
        rest = model.vertices + offsets.reshape(-1, 3)
        if residual is not None:
            rest += residual
        joint_count = len(self._joint_directions)
        joints = model.joints + np.tensordot(controls[:joint_count], self._joint_directions, 1)
        if age is not None and model.by_age:
            of_skin, of_joints = model.by_age.at(age)
            rest, joints = rest + of_skin, joints + of_joints
        if immaturity := 1 - maturity(age):
            plain = self._plain_chest @ rest[self._round_chest, 2]
            rest[self._chest, 2] += immaturity * (plain - rest[self._chest, 2])
        # Heavy thighs press flat against each other instead of crossing the midline.
        outward = rest[self._thighs, 0] * self._thigh_sides
        rest[self._thighs, 0] = self._thigh_sides * _THIGH_SQUASH_M * np.logaddexp(0, outward / _THIGH_SQUASH_M)

        flesh = (controls[joint_count:] @ self._flesh).reshape(-1, 2, 3)
        hip_and_knee = joints[[BodyJoint.LEFT_HIP, BodyJoint.LEFT_KNEE]]
        correctives = _correctives(rest, hip_and_knee, self._legs, self._lost_shares, flesh)
        return RiggedBody(rest, model.faces, joints, model.binding, correctives, self._leftness)


@kernel
def _correctives(rest: Array, hip_and_knee: Array, legs: Array, lost_shares: Array, flesh: Array) -> Array:
    correctives = np.zeros((len(rest), 2, 3))
    for row, vertex in enumerate(legs):
        for slot in range(2):
            correctives[vertex, slot, 0] = flesh[row, slot, 0]
            for axis in (1, 2):
                from_joint = rest[vertex, axis] - hip_and_knee[slot, axis]
                correctives[vertex, slot, axis] = flesh[row, slot, axis] + lost_shares[row, slot] * from_joint
    return correctives


def _plain_chest(anatomy: Anatomy) -> tuple[Array, Array, Array]:
    """Return the front of the chest, the skin round it, and the matrix that spans the one smoothly from the other.

    The model's shapes are adults', and would otherwise leave some of their relief on a child's chest.
    """
    x, y, z = (anatomy.standing - anatomy.girth_planes["chest"].centre(anatomy.standing)).T
    across = np.column_stack([x, y])
    distances = np.where((z > 0) & ~anatomy.arms, np.hypot(np.abs(x) - _CHEST_OFFSET_M, y), np.inf) / _CHEST_RADIUS_M
    chest, ring = np.flatnonzero(distances < 1), np.flatnonzero((distances >= 1) & (distances < 1.4))
    return chest, ring, RBFInterpolator(across[ring], np.eye(len(ring)), smoothing=1e-5)(across[chest])


def _rigid_share(anatomy: Anatomy) -> Array:
    head, hands, feet = map(anatomy.skin_weight, (BodyJoint.HEAD, BodyJoint.LEFT_HAND, BodyJoint.LEFT_ANKLE))
    return head + hands + feet


def _swellings(anatomy: Anatomy) -> Array:
    """Return (k, n, 3) displacement fields: a bump round each girth that fades out towards its neighbours."""
    mirrored = np.column_stack([np.abs(anatomy.standing[:, 0]), anatomy.standing[:, 1:]])
    arms = diffuse(anatomy.arms.astype(float), anatomy.neighbours, 8)
    rigid = _rigid_share(anatomy)
    fields = []
    for part, names in (("torso", TORSO_GIRTHS), ("leg", LEG_GIRTHS), ("arm", ARM_GIRTHS)):
        region = arms if part == "arm" else 1 - arms
        centres = np.array([anatomy.girth_planes[name].centre(anatomy.standing) for name in names])
        for name, centre in zip(names, centres, strict=True):
            nearest = np.sort(np.linalg.norm(centres - centre, axis=1))[1]
            width = _SWELLING_WIDTHS_M.get(name, np.clip(0.8 * nearest, 0.06, 0.12))
            normal = anatomy.girth_planes[name].frame[2]
            bump = np.exp(-(((mirrored - centre) @ normal / width) ** 2)) * region * (1 - rigid)
            # Skin that faces along the part, as in the crotch and on the shoulders, stays put.
            along = anatomy.normals * np.where(anatomy.standing[:, :1] < 0, [-1, 1, 1], 1) @ normal
            bump *= smoothstep(1.0, 0.45, np.abs(along))
            field = anatomy.rest_normals * bump[:, None] * _SWELLING_M[part]
            fields.append(field)
            if name in ("waist", "hip", "thigh"):  # these sections have a breadth to meet too
                angle = np.arctan2(mirrored[:, 0] - centre[0], mirrored[:, 2] - centre[2])
                fields += [field * np.cos(lobes * angle)[:, None] for lobes in (2, 4)]
    return np.array([diffuse(field, anatomy.neighbours, 3) for field in fields])


def _shares_lost_to_skinning(anatomy: Anatomy) -> Array:
    """Return the (n, 2) shares by which to push the skin out from the hip and the knee to keep its radius.

    Blending two rotations cuts the corner. Less is restored inside the crease, whose two sides would intersect.
    """
    shares = []
    hip, knee = (BodyJoint.LEFT_HIP, SEATED_FLEXIONS[0], -1), (BodyJoint.LEFT_KNEE, SEATED_FLEXIONS[2], 1)
    for joint, flexion, outside in (hip, knee):  # `outside` is the sign of z on the outer side of the bend
        weight = anatomy.skin_weight(joint)
        kept = np.sqrt(1 - 2 * weight * (1 - weight) * (1 - np.cos(flexion)))
        ahead = anatomy.model.vertices[:, 2] - anatomy.model.joints[joint, 2]
        shares.append((1 / kept - 1) * (0.5 + 0.5 * smoothstep(-0.05, 0.03, outside * ahead)))
    return diffuse(np.column_stack(shares), anatomy.neighbours, 2)


def _seated_flesh(anatomy: Anatomy) -> Array:
    """Return the (7, n, 2, 3) correctives that shift the seated hips, buttocks, lap, belly and calves."""
    model = anatomy.model
    transforms, joints = bone_transforms(model.joints, PoseAngles().pose())
    seated = skin(model.vertices, model.binding, transforms)
    normals = anatomy.smooth_normals(seated)
    _, above, ahead = (seated - joints[BodyJoint.LEFT_HIP]).T
    to_knee = joints[BodyJoint.LEFT_KNEE, 2] - seated[:, 2]
    thigh = (1 - anatomy.skin_weight(BodyJoint.LEFT_KNEE)) * ~anatomy.arms
    trunk = (1 - anatomy.skin_weight(BodyJoint.LEFT_HIP)) * ~anatomy.arms
    low = smoothstep(0.18, -0.02, above) * thigh
    underside, topside = smoothstep(0.3, -0.9, normals[:, 1]), smoothstep(-0.2, 0.8, normals[:, 1])
    moves = (  # the corrective (0 for the hip, 1 for the knee), the direction, and each vertex's amount
        (0, [1, 0, 0], 1.5 * seated[:, 0] / 0.18 * low * smoothstep(0.40, 0.08, ahead)),
        (0, [0, 0, -1], low * smoothstep(0.02, -0.12, ahead)),
        (0, [0, -1, 0], underside * low * smoothstep(0.30, 0.0, ahead)),
        (0, [0, 1, 0], topside * thigh * np.exp(-(((ahead - 0.15) / 0.14) ** 2)) * (above < 0.15)),
        (0, [0, 0, 1], 1.5 * smoothstep(-0.05, 0.1, ahead) * np.exp(-(((above - 0.13) / 0.1) ** 2)) * trunk),
        (1, [0, -1, 0], underside * thigh * smoothstep(0.32, 0.08, to_knee)),
        (1, [0, 0, 1], smoothstep(0.0, 0.06, to_knee) * (1 - thigh) * smoothstep(-0.22, -0.08, above) * ~anatomy.arms),
    )
    to_rest = np.linalg.inv(blended_transforms(model.binding, transforms)[:, :, :3])
    fields = np.zeros((len(moves), len(seated), 2, 3))
    for field, (slot, direction, amount) in zip(fields, moves, strict=True):
        field[:, slot] = to_rest @ direction * diffuse(amount, anatomy.neighbours, 4)[:, None] * _FLESH_SHIFT_M
    return fields
