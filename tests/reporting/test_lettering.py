import numpy as np
import pypdf
import pypdfium2
import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.t2CharStringPen import T2CharStringPen
from fontTools.ttLib import TTCollection
from PIL import Image

from bodyaware_studio.body.measurements import Person
from bodyaware_studio.design.specification import Design
from bodyaware_studio.reporting.exports.page import paragraph, write_pages
from bodyaware_studio.reporting.exports.subject import Subject
from bodyaware_studio.reporting.exports.writer import export, warnings_for
from bodyaware_studio.reporting.rendering import fonts, shaping
from bodyaware_studio.reporting.rendering.pictures import contact_sheet

# Each glyph is a bar whose height, in tenths of the font's size, tells it from the others.
BARS = {"王": 8, "明": 4, "क": 6, "ि": 2}
SIZE = 40


def write_bar_font(path):
    """Write a collection with CFF outlines, the form in which Linux and macOS have their Chinese fonts."""
    heights = {".notdef": 0} | {f"uni{ord(character):04X}": height for character, height in BARS.items()}
    outlines = {}
    for name, height in heights.items():
        pen = T2CharStringPen(1000, None)
        pen.moveTo((200, 0))
        for corner in ((800, 0), (800, 100 * height), (200, 100 * height)):
            pen.lineTo(corner)
        pen.closePath()
        outlines[name] = pen.getCharString()
    builder = FontBuilder(1000, isTTF=False)
    builder.setupGlyphOrder(list(heights))
    builder.setupCharacterMap({ord(character): f"uni{ord(character):04X}" for character in BARS})
    builder.setupCFF("Bars", {}, outlines, {})
    builder.setupHorizontalMetrics(dict.fromkeys(heights, (1000, 200)))
    builder.setupHorizontalHeader(ascent=900, descent=-100)
    builder.setupNameTable({"familyName": "Bars", "styleName": "Regular"})
    builder.setupOS2()
    builder.setupPost()
    collection = TTCollection()
    collection.fonts = [builder.font]
    collection.save(path)


@pytest.fixture(autouse=True)
def only_our_fonts(tmp_path, monkeypatch):
    write_bar_font(tmp_path / "bars.ttc")
    (tmp_path / "damaged.ttf").write_bytes(b"not a font")
    installed = [tmp_path / "bars.ttc", tmp_path / "damaged.ttf", fonts.FONT_FOLDER / "LastResortHE-Regular.ttf"]
    monkeypatch.setattr("matplotlib.font_manager.findSystemFonts", lambda: list(map(str, installed)))
    monkeypatch.setattr(fonts, "_reported", set())
    caches = (fonts.system_fonts, fonts._fallbacks, shaping.shaped_width)
    for cache in caches:
        cache.cache_clear()
    yield
    for cache in caches:
        cache.cache_clear()


@pytest.fixture
def on_page(tmp_path):
    def render(words):
        write_pages(tmp_path / "a.pdf", [paragraph(words, SIZE)], "", "a4", (20, 20))
        with pypdfium2.PdfDocument(tmp_path / "a.pdf") as document:
            return np.array(document[0].render().to_pil().convert("L")) < 128

    return render


def in_caption(words):
    return np.array(contact_sheet([(Image.new("RGBA", (240, 1)), words)], 1).convert("L")) < 160


def shapes(ink):
    """Return the width and the height of each separate shape, from the left."""
    columns = np.flatnonzero(ink.any(axis=0))
    runs = np.split(columns, 1 + np.flatnonzero(np.diff(columns) > 1))
    return [(len(run), int(ink[:, run].any(axis=1).sum())) for run in runs]


def test_a_system_font_supplies_what_the_main_font_lacks(on_page, tmp_path):
    assert [height for _, height in shapes(on_page("王明"))] == pytest.approx([0.8 * SIZE, 0.4 * SIZE], abs=1)
    assert "王明" in pypdf.PdfReader(tmp_path / "a.pdf").pages[0].extract_text()
    assert [height for _, height in shapes(in_caption("王明"))] == pytest.approx([0.8 * 12, 0.4 * 12], abs=1.5)


def test_the_hindi_vowel_i_stands_before_its_consonant(on_page):
    assert [height for _, height in shapes(on_page("कि"))] == pytest.approx([0.2 * SIZE, 0.6 * SIZE], abs=1)


def test_hebrew_runs_from_the_right(on_page):
    for ink in (on_page("לי"), in_caption("ל י")):
        (_, small_yod), (_, tall_lamed) = shapes(ink)
        assert tall_lamed > 1.5 * small_yod


def test_a_number_after_a_hebrew_name_stays_after_it(on_page):
    (_, yod), _, (_, digit) = shapes(on_page("י: 8"))
    assert digit > 1.5 * yod


def test_arabic_letters_are_joined(on_page):
    assert len(shapes(on_page("محمد"))) == 1 and len(shapes(on_page("م ح م د"))) == 4


def test_a_long_name_without_spaces_wraps_within_the_margins(on_page):
    ink = on_page("王" * 30)
    assert len(shapes(ink.T)) == 3 and not ink[:, -55:].any()


def test_dollar_signs_are_no_formula(on_page):
    assert len(shapes(on_page("王 $ ^ $"))) == 4


def test_a_character_that_no_font_has_is_shown_as_its_code_and_reported(on_page, studio, tmp_path, caplog):
    assert len(shapes(on_page("李"))) == len(shapes(on_page("[U+674E]")))
    on_page("李 and 李")
    assert caplog.text.count("No font on this computer has 李") == 1
    subject = Subject([studio.sit(Person("李明"), studio.unconditioned(Design()))], ["王"])
    assert "has 李, so" in warnings_for(["proposal"], subject) and not warnings_for(["cut-list"], subject)


@pytest.mark.filterwarnings("error:Glyph")
@pytest.mark.parametrize("kind", ["proposal", "shop", "drawing", "report"])
def test_every_page_takes_such_a_name(studio, tmp_path, kind):
    subject = Subject([studio.sit(Person("王明"), studio.unconditioned(Design()))], ["明 لي"])
    export(kind, tmp_path / "a.pdf", subject)
    assert "王明" in pypdf.PdfReader(tmp_path / "a.pdf").pages[0].extract_text()


def test_a_page_in_latin_letters_looks_for_no_font(on_page):
    on_page("Łucja Müller, Ελένη, Ярослав: 450 × 420")
    assert fonts.system_fonts.cache_info().misses == 0
