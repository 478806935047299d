import csv

import openpyxl
import pytest

from bodyaware_studio.errors import InputError
from bodyaware_studio.fabrication.quoting.price_list import ASSUMPTIONS, PRICED_ITEMS, PriceList
from bodyaware_studio.io.price_lists import read_price_list, write_price_list

HEADER = "item;unit;price;value\n"


@pytest.fixture
def remarks():
    return []


@pytest.fixture
def read(tmp_path, remarks):
    def read_text(text, encoding="utf-8"):
        (path := tmp_path / "list.csv").write_text(text, encoding)
        return read_price_list(path, remarks.append)

    return read_text


@pytest.mark.parametrize("imperial", [False, True])
def test_a_new_list_has_no_price_and_reads_back_as_the_defaults(tmp_path, remarks, imperial):
    write_price_list(path := tmp_path / "new.csv", imperial)
    rows = list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))
    assert all(row["item"] and row["unit"] and not row["price"] for row in rows)
    prices = read_price_list(path, remarks.append)
    assert prices.prices == {name: PriceList().price(name, imperial) for name in PRICED_ITEMS} and not remarks
    assert prices.assumptions == pytest.approx({name: PriceList().assumption(name) for name in ASSUMPTIONS})


def test_a_list_is_never_replaced(tmp_path):
    (path := tmp_path / "mine.csv").write_text("mine")
    with pytest.raises(InputError, match="exists already"):
        write_price_list(path)
    assert path.read_text() == "mine"


@pytest.mark.parametrize(
    ("cell", "money", "currency"),
    [
        ("£1,250.50", 1250.5, "£"),
        ("1.250,50 €", 1250.5, "€"),
        ("1\u202f250,5", 1250.5, ""),
        ("CHF 1'250.-", 1250, "CHF"),
        ("US$ .75", 0.75, "US$"),
        ("0,125 kr.", 0.125, "kr"),
        ("1.2E+03", 1200, ""),
        ("４２．５", 42.5, ""),
        ("0", 0, ""),
        ("-", None, ""),
    ],
)
def test_money_is_read_as_spreadsheets_write_it(read, cell, money, currency):
    prices = read(f"{HEADER}Cherry;m³;{cell}\n")
    assert (prices.price("cherry").money, prices.currency) == (money, currency)


def test_the_other_numbers_settle_a_mark_between_thousands(read):
    assert read(f"{HEADER}ash;m3;1.250\nscrew;each;0,05\n").price("ash").money == 1250
    assert read(f"{HEADER}ash;m3;1.250\nscrew;each;0.05\n").price("ash").money == 1.25
    with pytest.raises(InputError, match=r"row 2, ash: '1.250' could be 1.25 or 1250"):
        read(f"{HEADER}ash;m3;1.250\n")


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("screw;each;5p", "not an amount of money"),
        ("ash;m3;-5", "below 0"),
        ("ash;m3;(5.00)", "below 0"),
        ("ash;m3;ask", "not a number"),
        ("ash;m3;10-12", "not a number"),
        ("ash;m3;1e99", "over the limit"),
        ("ash;m3;#REF!", "spreadsheet error"),
        ("ash;kg;5", "unit 'kg' is not one of cubic metre"),
        ("ash;;5", "unit '' is not one of"),
        ("screw;box of 0;5", "unit 'box of 0'"),
        ("ash;m3;5\nAsh;m3;6", "row 2 and row 3 both give ash"),
        ("ash;m3;$5\nbeech;m3;€6", "one currency"),
        ("margin;%;;100", "under 100 %"),
        ("veneer thickness;mm;;0", "0.1 mm or more"),
        ("ash;m3;5;;50", "more cells than the header"),
        (f"terms;text;;{'x' * 10_001}", "limit of 10,000 characters"),
    ],
    ids=lambda text: text[:20],
)
def test_a_bad_row_is_refused_with_its_cause(read, row, message):
    with pytest.raises(InputError, match=message):
        read(f"{HEADER}{row}\n")


def test_units_can_be_changed(read):
    rows = "ash;board feet;9\nscrew;box of 200;8\npaper cord;per 100 yd;30\n"
    rows += "turning;hours per part;;0,5\nweaving;minutes;;3 h"
    prices = read(HEADER + rows)
    sizes = [prices.price(name).size for name in ("ash", "screw", "paper cord")]
    assert sizes == pytest.approx([0.002359737, 200, 91.44])
    assert (prices.assumption("turning"), prices.assumption("weaving")) == (0.5, 3)


def test_a_short_or_older_list_loads_and_says_what_it_lacks(read, remarks):
    prices = read("My prices\n\nPrice (£),Item,Unit\n40,Labor,hour\n900,wallnut,m3\n20,tax,%\n", "utf-16")
    assert prices.price("labour").money == 40 and prices.price("walnut").money is None
    assert prices.assumption("margin") == 0.1 and prices.assumption("tax") == 0
    assert "Is it walnut?" in remarks[0] and "price of tax is not used" in remarks[1] and "no value for" in remarks[2]


def test_a_workbook_gives_the_same_list(tmp_path, read):
    rows = [["item", "unit", "price", "value"], ["ash", "m3", 1.125], ["tax", "%", None, 0.2], ["margin", "%"]]
    rows += [["terms", "text", None, "Half now.\nHalf later."], ["terms", "text", None, "Ten weeks."]]
    book = openpyxl.Workbook()
    book.active.append(["Another sheet"])
    sheet = book.create_sheet("Prices")
    for row in rows:
        sheet.append(row)
    book.save(path := tmp_path / "list.xlsx")
    text = 'ash;m3;1,1250\ntax;%;;20%\nmargin;%\nterms;text;;"Half now.\nHalf later."\nterms;text;;Ten weeks.\n'
    assert (prices := read_price_list(path)) == read(HEADER + text)
    assert prices.assumption("margin") is None and len(prices.terms) == 3
