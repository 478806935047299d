"""Formats lengths for the workshop, as a rule would show them."""

from dataclasses import dataclass
from fractions import Fraction

_SIXTEENTH_M = 0.0254 / 16


@dataclass(frozen=True)
class LengthFormat:
    """Formats metres as millimetres to the nearest `tenths` of one, or as inches in sixteenths."""

    imperial: bool = False
    tenths: int = 1

    @property
    def unit(self) -> str:
        return "in" if self.imperial else "mm"

    @property
    def resolution(self) -> float:
        """The smallest division, in metres."""
        return _SIXTEENTH_M if self.imperial else 0.0001 * self.tenths

    def span(self, start: float, end: float) -> tuple[float, float]:
        """Snap two places to the divisions, so that the distance between them rounds as it would by itself."""
        first = self.divisions(start)
        return first * self.resolution, (first + self.divisions(end - start)) * self.resolution

    def divisions(self, metres: float) -> int:
        """Return the nearest whole number of divisions. Differences of these sum exactly, unlike rounded lengths."""
        return round(metres / self.resolution)

    def format_divisions(self, divisions: int) -> str:
        sign, size = "−" if divisions < 0 else "", abs(divisions)
        if not self.imperial:
            return f"{sign}{size * self.tenths / 10:g}"
        whole, rest = divmod(size, 16)
        return sign + (" ".join(str(each) for each in (whole, Fraction(rest, 16)) if each) or "0")

    def __call__(self, *metres: float) -> str:
        return " × ".join(self.format_divisions(self.divisions(each)) for each in metres)

    def with_unit(self, metres: float) -> str:
        return f"{self(metres)} {self.unit}"

    def gauge(self, metres: float) -> str:
        """Return a size that is read with calipers, such as a tube's wall, with its unit."""
        return f"{metres / 0.0254:.3f} in" if self.imperial else f"{round(1000 * metres, 1):g} mm"

    def nominal(self, metres: float) -> float:
        """Return a plank's thickness as it is sold, which in inches is by quarters."""
        return round(metres / (4 * _SIXTEENTH_M)) * 4 * _SIXTEENTH_M if self.imperial else metres
