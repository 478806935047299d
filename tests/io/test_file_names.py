import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bodyaware_studio.io.text import file_stem


@pytest.mark.parametrize(
    "name", ["प्रिया शर्मा", "สมศักดิ์ ใจดี", "مُحَمَّد", "שָׂרָה", "தமிழ்", "علی\u200cرضا", "ශ්\u200dරී", "Ọ̀ṣun", "山田 花子"]
)
def test_a_name_keeps_its_marks(name):
    assert file_stem(name) == unicodedata.normalize("NFC", name).replace(" ", "-")


def test_decomposed_accents_give_the_same_file_name_as_composed_ones():
    assert file_stem(unicodedata.normalize("NFD", "Renée Nguyễn")) == "Renée-Nguyễn"


def test_a_long_name_is_cut_between_letters():
    assert file_stem("कि" * 30) == "कि" * 16


def test_marks_without_a_letter_and_changes_of_direction_are_dropped():
    assert file_stem("\u0301.\u0301/\u202eAda\u200d") == "Ada"


@given(st.text(st.characters() | st.sampled_from("./\\-: \u0301\u093f\u0338\u200d"), max_size=120))
def test_no_name_becomes_a_path_an_option_or_a_hidden_file(name):
    stem = file_stem(name)
    assert stem[0].isalnum() and len(stem.encode()) <= 100
    assert all(char.isalnum() or char == "-" or not char.isascii() for char in stem)
