"""Lengths as a workshop's rule shows them."""

from dataclasses import dataclass
from fractions import Fraction

_SIXTEENTH_M = 0.0254 / 16


@dataclass(frozen=True)
class LengthFormat:
    """Millimetres to the nearest `tenths` of one, or inches in sixteenths."""

    imperial: bool = False
    tenths: int = 1

    @property
    def unit(self) -> str:
        return "in" if self.imperial else "mm"

    @property
    def division(self) -> float:
        return _SIXTEENTH_M if self.imperial else 0.0001 * self.tenths

    def span(self, start: float, end: float) -> tuple[float, float]:
        """Moved onto its divisions, so that the distance between them reads as it would by itself."""
        return self.marks(start) * self.division, (self.marks(start) + self.marks(end - start)) * self.division

    def marks(self, metres: float) -> int:
        """The nearest of its divisions. Differences of these sum exactly, as rounded lengths would not."""
        return round(metres / self.division)

    def reading(self, marks: int) -> str:
        sign, size = "−" * (marks < 0), abs(marks)
        if not self.imperial:
            return f"{sign}{size * self.tenths / 10:g}"
        whole, rest = divmod(size, 16)
        return sign + (" ".join(str(each) for each in (whole, Fraction(rest, 16)) if each) or "0")

    def __call__(self, *metres: float) -> str:
        return " × ".join(self.reading(self.marks(each)) for each in metres)

    def with_unit(self, metres: float) -> str:
        return f"{self(metres)} {self.unit}"

    def gauge(self, metres: float) -> str:
        """Return a size that is read with calipers, such as a tube's wall, with its unit."""
        return f"{metres / 0.0254:.3f} in" if self.imperial else f"{round(1000 * metres, 1):g} mm"

    def nominal(self, metres: float) -> float:
        """A plank's thickness as it is sold: in inches, by quarters."""
        return round(metres / (4 * _SIXTEENTH_M)) * 4 * _SIXTEENTH_M if self.imperial else metres
