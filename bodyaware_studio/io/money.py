"""Parses the numbers of a price list, which a spreadsheet writes with its own currency and decimal mark."""

import re
import unicodedata
from collections.abc import Iterable

from bodyaware_studio.errors import InputError
from bodyaware_studio.io.quantities import normalise, possible_values

_MAX_TEXT_LENGTH = 60
_NUMBER_AMID_WORDS = re.compile(
    r"(?P<before>[^\d]*?)(?P<number>[.,]?\d(?:[\d.,'’\s]*\d)?(?:[eE][+-]?\d+)?)(?P<after>\D*)"
)
_CURRENCY_WORDS = re.compile(r"[A-Z]{3}|(?i:eur|gbp|usd|euros?|kr|zł|kč|s?fr|rs|lei|руб|円|元)|R|Ft")
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}  # as East Asian keyboards type ASCII
_NO_CENTS = re.compile(r"^[.,][-–—]*")  # as in 12.- and 12.


def split_number(text: str) -> tuple[str, str]:
    """Return a cell's digits, and the symbol or the word that goes with them."""
    text = text.translate(_FULL_WIDTH)
    if len(text) > _MAX_TEXT_LENGTH or not (match := _NUMBER_AMID_WORDS.fullmatch(text.removeprefix("'"))):
        raise InputError(f"'{text[:40]}' is not a number.")
    before, number, after = match["before"], match["number"], _NO_CENTS.sub("", match["after"])
    if number[0] in ".," and before[-1:].isalpha():  # the point of Rs.12 is no decimal mark
        number = number[1:]
    if re.search(r"[-−–(]", before + after):
        raise InputError(f"'{text}' is below 0.")
    return normalise(re.sub("['’]", " ", number)), f"{before.strip(' +')} {after}".strip().removesuffix(".")


def is_currency(word: str) -> bool:
    """Return whether the word names a whole unit of money, such as €, US$ or CHF, and not cents or a measure."""
    signs = [character for character in word if unicodedata.category(character) == "Sc"]
    is_sign = len(signs) == 1 and signs != ["¢"] and bool(re.fullmatch(r"[A-Z]{0,3}", word.replace(signs[0], "")))
    return is_sign or bool(_CURRENCY_WORDS.fullmatch(word))


def decimal_marks(numbers: Iterable[str]) -> set[str]:
    """Return the decimal marks of those numbers that can be read in only one way."""
    clear = (number for number in numbers if len(set(possible_values(number))) == 1)
    return {mark for number in clear for mark in ".," if number.count(mark) == 1 and re.search(rf"\{mark}\d*$", number)}


def parse_number(number: str, decimal_mark: str) -> float:
    """Return the value of the digits. Only the list's `decimal_mark`, if it is known, settles what 1,200 means."""
    if not (values := possible_values(number)):
        raise InputError(f"'{number}' is not a number.")
    if values[0] != values[-1] and not decimal_mark:
        raise InputError(
            f"'{number}' could be {values[0]:g} or {values[-1]:g}. Write it without a mark between the thousands, "
            "or with two or four decimals."
        )
    return values[0] if decimal_mark in number else values[-1]
