"""The plywood sheet and the router cutter that a kit is drafted for."""

from dataclasses import dataclass

from bodyaware_studio.errors import InputError

_THICKNESSES_MM, _SHEET_SIDES_MM, _FINEST_CUTTER_MM = (9, 30), (300, 4000), 1
CLEARANCES_MM = (0, 1)


@dataclass(frozen=True)
class Plywood:
    """A sheet and a cutter, in metres. `thickness` is as measured: a sheet sold as 18 mm may be nearer 17."""

    thickness: float = 0.018
    cutter: float = 0.006  # its diameter
    length: float = 2.44
    width: float = 1.22
    clearance: float = 0.0001  # by which a slot is wider than the sheet is thick: a push fit, with room for glue

    def __post_init__(self) -> None:
        thickness = round(1000 * self.thickness, 6)
        for name, size, (least, most) in (
            ("The plywood's thickness", self.thickness, _THICKNESSES_MM),
            ("The cutter, which must fit into the slots,", self.cutter, (_FINEST_CUTTER_MM, thickness)),
            ("The sheet's length", self.length, _SHEET_SIDES_MM),
            ("The sheet's width", self.width, _SHEET_SIDES_MM),
            ("The slots' clearance", self.clearance, CLEARANCES_MM),
        ):
            if not least <= round(1000 * size, 6) <= most:
                raise InputError(f"{name} must be from {least:g} to {most:g} mm, and is {1000 * size:g} mm.")

    @property
    def slot(self) -> float:
        """The width of a slot."""
        return self.thickness + self.clearance
