"""The units in which results are shown."""

from dataclasses import dataclass

ANGLES = ("seat_slope", "back_angle")
PA_PER_MMHG = 133.322


@dataclass(frozen=True)
class Units:
    imperial: bool = False
    mmhg: bool = False

    @property
    def pressure_name(self) -> str:
        return "mmHg" if self.mmhg else "kPa"

    @property
    def per_kpa(self) -> float:
        return 1000 / PA_PER_MMHG if self.mmhg else 1.0

    def size(self, name: str, value: float, sign: str = "") -> str:
        if name == "weight":
            return f"{value / 0.45359237:.0f} lb" if self.imperial else f"{value:.1f} kg"
        if name in ANGLES:
            return f"{value:{sign}z.0f}°"
        return f"{value / 0.0254:{sign}z.1f} in" if self.imperial else f"{value * 1000:{sign}z.0f} mm"
