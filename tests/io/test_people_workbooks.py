import datetime
import zipfile

import openpyxl
import pytest
from openpyxl.styles import Font

from bodyaware_studio.errors import InputError
from bodyaware_studio.io.people.reader import read_people

HEADER, ADA, BO = ["name", "sex", "stature_cm"], ["Ada", "female", 158], ["Bo", "male", 177.8]
BOTH = [("Ada", "female", 1.58), ("Bo", "male", 1.778)]


def book_of(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return book


def read_file(path):
    remarks = []
    people = read_people(path, remarks.append)
    return [(each.name, each.sex, round(each.entered.get("stature", 0), 4)) for each in people], "\n".join(remarks)


@pytest.fixture
def read(tmp_path):
    def saved_and_read(book, old=b"", new=b""):
        """`old` is replaced in the sheets' XML, for what openpyxl cannot write."""
        book.save(tmp_path / "first.xlsx")
        with (
            zipfile.ZipFile(tmp_path / "first.xlsx") as first,
            zipfile.ZipFile(tmp_path / "people.xlsx", "w") as second,
        ):
            parts = {
                name: first.read(name).replace(b" />", b"/>").replace(b"<v/>", b"<v></v>") for name in first.namelist()
            }
            assert any(old in content for content in parts.values())
            for name, content in parts.items():
                second.writestr(name, content.replace(old, new))
        return read_file(tmp_path / "people.xlsx")

    return saved_and_read


def test_every_visible_sheet_of_people_is_read_and_the_others_are_named(read):
    book = book_of(
        Old=[[*HEADER, "hip_cm"], ["Gone", "male", 165, 110]],
        Prices=[["name", "price"], ["Oak chair", 180]],
        First=[HEADER, ADA],
        Second=[["Height (in)", "Name", "Sex"], [70, "Bo", "M"]],
        Summary=[["name", "stature_cm"], ["Mean", 167.9]],
        Help=[["Fill in one row for each person."]],
    )
    book["Old"].sheet_state, book.active = "hidden", 2
    people, remarks = read(book)
    assert people == BOTH
    assert all(name in remarks for name in book.sheetnames)


def test_a_sheet_named_for_a_sex_gives_it(read):
    book = book_of(Women=[HEADER[::2], ADA[::2]], Men=[HEADER[::2], BO[::2]])
    assert read(book)[0] == BOTH


def test_a_hidden_row_is_read_and_named(read):
    book = book_of(Staff=[HEADER, ADA, BO])
    book["Staff"].row_dimensions[3].hidden = True
    people, remarks = read(book)
    assert people == BOTH
    assert "row 3: it is hidden" in remarks


def test_merged_cells(read):
    rows = [
        ["name", "sex", "Height"],
        [None, None, "ft", "in"],
        ["North wing"],
        ["Bo", "male", 5, 10],
        ["Cy", None, 6, 0],
    ]
    book = book_of(Staff=rows)
    for cells in ("A1:A2", "B1:B2", "C1:D1", "A3:D3", "B4:B5"):
        book["Staff"].merge_cells(cells)
    people, remarks = read(book)
    assert people == [BOTH[1], ("Cy", "male", 1.8288)]
    assert "North wing" in remarks


def test_a_stale_dimension_and_formatting_to_the_last_cell_change_nothing(read):
    book = book_of(Staff=[HEADER, ADA, BO])
    book["Staff"]["XFD1048576"].font = Font(bold=True)
    assert read(book) == (BOTH, "")
    assert read(book, b'ref="A1:XFD1048576"', b'ref="A1:B2"') == (BOTH, "")


def test_a_formula_gives_what_was_calculated(read):
    book = book_of(Staff=[HEADER, ADA, ["Bo", "male", "=70*2.54"]])
    assert read(book, b"<v></v>", b"<v>177.80000000000001</v>")[0] == BOTH
    assert read(book, b'<c r="C3"><f>', b'<c r="C3" t="str"><f>')[0] == [BOTH[0], ("Bo", "male", 0)]


def test_a_formula_far_down_a_long_sheet_is_found(read):
    with pytest.raises(InputError, match="row 2002, stature_cm: .*never calculated"):
        read(book_of(Staff=[HEADER, *[ADA] * 2000, ["Bo", "male", "=70*2.54"]]))


@pytest.mark.parametrize(
    ("sheets", "message"),
    [
        ({"A": [HEADER, ADA, ["Bo", "male", "=70*2.54"]]}, "row 3, stature_cm: .*never calculated"),
        ({"A": [HEADER, ADA, ["=B!A1", "=B!B1", "=B!C1"]]}, "row 3, name: .*never calculated"),
        ({"A": [HEADER, ["Bo", "male", "#N/A"]]}, "row 2, stature_cm: .*#N/A"),
        ({"A": [HEADER, ["#REF!", "male", 170]]}, "row 2, name: .*#REF!"),
        ({"A": [HEADER, ["Bo", "male", datetime.date(2024, 5, 10)]]}, "row 2, stature_cm: .*is a date"),
        ({"A": [["name", "height_ft"], ["Bo", 5.10]]}, "row 2, height_ft: .*could be a decimal"),
        ({"A": [HEADER, [*ADA, 61]]}, "column 4: it looks like a measurement"),
        ({"A": [HEADER, ADA], "B": [BO]}, "sheet 'B': it seems to hold people"),
        ({"A": [HEADER, ADA], "B": [["name", "weight_kg"], ["Ada", 61]]}, "sheet 'B': 'Ada' is on 'A' too"),
        ({"A": [HEADER, ADA], "B": [HEADER, ["Bo", "male", 17]]}, "sheet 'B', row 2, stature_cm"),
    ],
)
def test_what_is_unclear_is_named(read, sheets, message):
    with pytest.raises(InputError, match=message):
        read(book_of(**sheets))


@pytest.mark.parametrize("stray", ["XFD1048576", "CA1048576", "BG200000"])
def test_a_stray_cell_far_away_is_refused_before_the_sheet_is_laid_out(read, stray, monkeypatch):
    monkeypatch.delattr("bodyaware_studio.io.people.workbooks.CalamineWorkbook")
    book = book_of(Staff=[HEADER, ADA])
    book["Staff"][stray] = "x"
    with pytest.raises(InputError, match="stray cell"):
        read(book)


@pytest.mark.parametrize("result", ["<v></v>", "<v/>", "<v>0</v>"])
def test_formulas_filled_past_the_last_row_allowed_are_refused_before_the_sheet_is_parsed(read, result, monkeypatch):
    monkeypatch.delattr("bodyaware_studio.io.people.workbook_markup._filled_rows")
    rows = "".join(f'<row r="{row}"><c r="D{row}" t="str"><f>C{row}</f>{result}</c></row>' for row in range(3, 210_000))
    with pytest.raises(InputError, match="limit of 200,100 rows.*formula that was filled down"):
        read(book_of(Staff=[HEADER, ADA]), b"</sheetData>", f"{rows}</sheetData>".encode())


def open_document(path, *rows):
    """Each row is XML. The sheet is formatted to its last row, as spreadsheets save it."""
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text", "manifest")
    )
    blank = '<table:table-cell table:number-columns-repeated="1024"/>'
    rest = f'<table:table-row table:number-rows-repeated="1048000">{blank}</table:table-row>'
    table = "".join(f"<table:table-row>{row}</table:table-row>" for row in rows) + rest
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", f"<manifest:manifest {spaces}/>")
        archive.writestr(
            "content.xml",
            f'<office:document-content {spaces}><office:body><office:spreadsheet><table:table table:name="Staff">'
            f"{table}</table:table></office:spreadsheet></office:body></office:document-content>",
        )
    return path


def cells(*texts, more=""):
    cell = '<table:table-cell office:value-type="string" {}><text:p>{}</text:p></table:table-cell>'
    return "".join(cell.format(more, text) for text in texts)


def test_an_open_document_workbook(tmp_path):
    merged = cells("Bo") + cells("male", more='table:number-rows-spanned="2"') + cells(177.8)
    covered = cells("Cy") + "<table:covered-table-cell/>" + cells(191)
    path = open_document(tmp_path / "people.ods", cells(*HEADER), merged, covered)
    assert read_file(path) == ([BOTH[1], ("Cy", "male", 1.91)], "")
    stray = '<table:table-cell table:number-columns-repeated="1000"/>' + cells("x")
    with pytest.raises(InputError, match="column 1,001"):
        read_file(open_document(path, cells(*HEADER), stray))
