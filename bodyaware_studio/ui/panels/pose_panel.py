"""The pose panel: presets, a few everyday angles, and the three angles of every joint."""

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtWidgets import QCheckBox

from bodyaware_studio.arrays import Array
from bodyaware_studio.body.pose import (
    JOINT_LIMITS,
    POSTURE_ANGLES,
    PRESETS,
    clamp_to_limits,
    mirror_pose,
    rotations,
    set_both_sides,
)
from bodyaware_studio.body.skeleton import POSED_JOINT_COUNT, BodyJoint
from bodyaware_studio.project.document import Document
from bodyaware_studio.ui.number_row import NumberRow, UnitScale
from bodyaware_studio.ui.panels.panel import EditorPanel
from bodyaware_studio.ui.session import Session
from bodyaware_studio.ui.widgets import CollapsibleSection, button, combo_box, label, scroll_area, side_by_side

_DEGREES = UnitScale("°", np.pi / 180)
_AXES = ("About X (sideways axis)", "About Y (vertical axis)", "About Z (forward axis)")


def _with_pose(document: Document, pose: Array) -> Document:
    return replace(document, pose=tuple(clamp_to_limits(pose).tolist()))


def _with_plain_angle(name: str, document: Document, value: float) -> Document:
    return _with_pose(document, POSTURE_ANGLES[name].set(np.array(document.pose), value))


def _with_mirrored_pose(document: Document) -> Document:
    return _with_pose(document, mirror_pose(np.array(document.pose)))


def _with_shift(axis: int, document: Document, value: float) -> Document:
    return _with_pose(document, np.where(np.arange(len(document.pose)) == axis, value, document.pose))


class PosePanel(EditorPanel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.presets = combo_box("Pose preset", ["Preset…", *(name.capitalize() for name in PRESETS)], self._use_preset)
        self.plain = {}
        for name, angle in POSTURE_ANGLES.items():
            low, high = np.radians(angle.degrees)
            self.plain[name] = self.bind(NumberRow(name, low, high, _DEGREES), partial(_with_plain_angle, name))
        self.joint = combo_box(
            "Joint", (BodyJoint(joint).label for joint in range(POSED_JOINT_COUNT)), lambda _: self._show()
        )
        self.axes = [
            self.bind(NumberRow(name, -np.pi, np.pi, _DEGREES), partial(self._with_joint_angle, axis))
            for axis, name in enumerate(_AXES)
        ]
        self.shifts = [
            self.bind(NumberRow(name, -0.5, 0.5, UnitScale.of("cm")), partial(_with_shift, axis))
            for axis, name in enumerate(("Left", "Up", "Forward"))
        ]
        self.both_sides = QCheckBox("Move both sides together")
        self.both_sides.setChecked(True)
        self.mirror = button("Mirror", "Swap left for right.", lambda: session.edit(_with_mirrored_pose))
        self.fit = QCheckBox("Fit the chair to this pose")
        self.fit.clicked.connect(lambda checked: session.set_fields(fit_to_pose=checked))
        self.sit = QCheckBox("Sit in this pose")
        self.sit.setToolTip("The sitter takes it, as far as each chair lets them, in place of the use's postures.")
        self.sit.clicked.connect(lambda checked: session.set_fields(sit_in_pose=checked))
        note = label("This pose is shown in gold, over the one that the chair gives.", "note")
        whole_body = side_by_side(self.presets, self.mirror), self.fit, self.sit, note, *self.plain.values()
        one_joint = label("Each joint", "heading"), self.joint, self.both_sides, *self.axes
        self.set_contents(scroll_area(*whole_body, *one_joint, CollapsibleSection("Position", *self.shifts)))
        self.refresh_on(self._show, session.changed)

    def _use_preset(self, row: int) -> None:
        self.presets.setCurrentIndex(0)
        if row:
            self.session.edit(lambda document: _with_pose(document, list(PRESETS.values())[row - 1].pose()))

    def _with_joint_angle(self, axis: int, document: Document, value: float) -> Document:
        pose, joint = np.array(document.pose), BodyJoint(self.joint.currentIndex())
        rotations(pose)[joint, axis] = value
        if self.both_sides.isChecked():
            set_both_sides(pose, joint, rotations(pose)[joint].copy())
        return _with_pose(document, pose)

    def _show(self) -> None:
        pose, joint = np.array(self.session.document.pose), self.joint.currentIndex()
        self.fit.setChecked(self.session.document.fit_to_pose)
        self.sit.setChecked(self.session.document.sit_in_pose)
        for name, row in self.plain.items():
            row.show_value(POSTURE_ANGLES[name].of(pose))
        for axis, (turn, shift) in enumerate(zip(self.axes, self.shifts, strict=True)):
            turn.show_value(rotations(pose)[joint, axis], limits=tuple(JOINT_LIMITS[:, joint, axis]))
            shift.show_value(pose[axis])
