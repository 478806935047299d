import contextlib
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bodyaware_studio.body.measurements import MEASUREMENTS
from bodyaware_studio.errors import InputError
from bodyaware_studio.io.quantities import LENGTH_UNITS, MASS_UNITS, parse_quantity, units_for

INCH, POUND = 0.0254, 0.45359237
EIGHTHS = {
    "glyph": ["", *"⅛¼⅜½⅝¾⅞"],
    "spaced": ["", *(f" {count}/8" for count in range(1, 8))],
    "hyphened": ["", *(f"-{count}/8" for count in range(1, 8))],
    "decimal": [str(count / 8)[1:] for count in range(8)],
}


@pytest.mark.parametrize(
    ("text", "metres"),
    [
        ("45,5", 0.455),
        ("5'7\"", 1.7018),
        ("5 ft 7 in", 1.7018),
        ("6'", 1.8288),
        ("17 1/2 in", 0.4445),
        ('17½"', 0.4445),
        ("17¹⁄₂ in", 0.4445),
        ("6'3 2/8\"", 75.25 * INCH),
        ("1.7m", 1.7),
        ("1m78", 1.78),
        ("2 m 5 cm", 2.05),
        ("1.5 ft", 18 * INCH),
        ("5.75 ft", 69 * INCH),
        ("6.0 ft", 72 * INCH),
        (" 1e2 ", 1.0),
    ],
)
def test_typed_lengths(text, metres):
    assert parse_quantity(text, LENGTH_UNITS, "cm") == pytest.approx(metres)


@pytest.mark.parametrize(
    "text",
    ["5.10 ft", "5.1 ft", "5,11'", "5.90 ft", "5.02 ft", "1 m 8", "5'12", "5 ft 7 cm", "61.5¹", "150-160", "17 3/2"]
    + ["17 1/0", "1e999", "12 st 4", "9" * 5000 + " 1/2", ""],
    ids=lambda text: text[:12],
)
def test_unclear_lengths_are_refused(text):
    with pytest.raises(InputError):
        parse_quantity(text, LENGTH_UNITS, "cm")


@given(
    st.integers(4, 6),
    st.integers(0, 11),
    st.integers(0, 7),
    st.sampled_from(list(EIGHTHS)),
    st.sampled_from(["'", "' ", "’", "′", "'-", " ft ", "ft", " ft. ", " feet, ", " foot "]),
    st.sampled_from(["", '"', "''", "”", "″", " in", "in.", " inches"]),
    st.sampled_from([None, "cm", "in", "ft"]),
)
def test_feet_and_inches_however_typed(feet, inches, eighths, style, foot_mark, inch_mark, column_unit):
    text = f"{feet}{foot_mark}{inches}{EIGHTHS[style][eighths]}{inch_mark}"
    assert parse_quantity(text, LENGTH_UNITS, column_unit) == pytest.approx((12 * feet + inches + eighths / 8) * INCH)


@given(st.integers(5, 30), st.integers(0, 13), st.sampled_from(["{} st {}", "{}st{}lb", "{} stone, {} pounds"]))
def test_stones_and_pounds(stones, pounds, form):
    assert parse_quantity(form.format(stones, pounds), MASS_UNITS, "kg") == pytest.approx(
        (14 * stones + pounds) * POUND
    )


@given(st.integers(4, 7), st.integers(1, 11), st.sampled_from(["{}.{}", "{},{}", "{}.{:02}"]))
def test_inches_after_a_point_are_never_taken_for_a_decimal(feet, inches, form):
    with pytest.raises(InputError, match=f"{feet} ft {inches} in"):
        parse_quantity(form.format(feet, inches), LENGTH_UNITS, "ft")


@given(st.sampled_from(list(MEASUREMENTS.values())), st.floats(0.05, 0.95), st.data())
def test_any_measurement_in_any_unit_and_any_countrys_digits(measurement, share, data):
    units = units_for(measurement.name)
    unit = data.draw(st.sampled_from([unit for unit in units if unit not in ("ft", "st")]))
    places = data.draw(st.integers(3 if unit == "m" else 1, 4))
    number = round((measurement.low + share * (measurement.high - measurement.low)) / units[unit], places)
    thousands, point = data.draw(st.sampled_from([("", "."), ("", ","), (",", "."), (".", ","), ("\u202f", ",")]))
    digits = f"{number:,.{places}f}".translate({ord(","): thousands, ord("."): point})
    suffix = data.draw(st.sampled_from(["", unit, f" {unit}", f"\xa0{unit.upper()}."]))
    column_unit = data.draw(st.sampled_from([None, *units])) if suffix else unit
    assert parse_quantity(digits + suffix, units, column_unit, measurement.allows) == pytest.approx(
        number * units[unit]
    )


@given(st.text("0123456789.,-+/ '\"½²eftincm٣", max_size=12) | st.text(max_size=20))
def test_any_text_is_a_finite_number_or_refused(text):
    with contextlib.suppress(InputError):
        assert math.isfinite(parse_quantity(text, LENGTH_UNITS, "cm"))
