"""Uploaded text files and workbooks."""

import io
import zipfile
from datetime import date, datetime, time

import openpyxl
import pytest
import xlsxwriter
import xlwt
from odf.opendocument import OpenDocumentSpreadsheet, load
from odf.table import Table, TableCell, TableColumn, TableRow
from odf.text import P

from leastwise.reading import Choices, Limits, open_table, read_table, sheet_names
from tests.reading.support import LIMITS, assert_refused, from_table, headings, numbers
from tests.shared import SHARED_DATA, needs_shared_data

ROWS = [["Trial 7"], [], ["t", "v"], [1, 1.234], [2, 2.345], [3, 3.456], ["Total", 7.035]]


def saved(book):
    stream = io.BytesIO()
    book.save(stream)
    return stream.getvalue()


def xlsx(**sheets):
    book = openpyxl.Workbook(write_only=True)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return saved(book)


def xls(**sheets):
    book = xlwt.Workbook()
    for name, rows in sheets.items():
        sheet = book.add_sheet(name)
        for i, row in enumerate(rows):
            for j, cell in enumerate(row):
                sheet.write(i, j, cell)
    return saved(book)


def ods(repeat=1, **sheets):
    book = OpenDocumentSpreadsheet()
    for name, rows in sheets.items():
        book.spreadsheet.addElement(sheet := Table(name=name))
        for row in rows:
            sheet.addElement(line := TableRow(numberrowsrepeated=repeat))
            for value in row:
                is_text = isinstance(value, str)
                kind = (
                    {"valuetype": "string"} if is_text else {"valuetype": "float", "value": value}
                )
                line.addElement(cell := TableCell(numbercolumnsrepeated=repeat, **kind))
                cell.addElement(P(text=str(value)))
    return saved(book)


def from_file(content, sheet="", **choices):
    return read_table(
        open_table(content, Choices(sheet=sheet, **choices), LIMITS), Choices(**choices), LIMITS
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_encodings(encoding):
    dataset = from_file("Größe;Zeit (µs)\r\n£1;2,5 €\r\n£2;3,5 €\r\n".encode(encoding))
    assert headings(dataset) == ["Größe", "Zeit (µs)"]


@pytest.mark.parametrize("write", [xlsx, xls, ods])
@pytest.mark.parametrize("decimal", ["auto", "point", "comma"])
def test_workbook_and_its_text_read_alike(write, decimal):
    table = open_table(write(Empty=[], Notes=[["Made in", 2024]], Data=ROWS), Choices(), LIMITS)
    assert (table.sheets, table.sheet) == (("Empty", "Notes", "Data"), "Data")
    dataset = read_table(table, Choices(decimal=decimal), LIMITS)
    pasted = from_table(table.as_text(1000), decimal=decimal)
    assert numbers(dataset) == numbers(pasted) == [[1, 2, 3], [1.234, 2.345, 3.456]]
    assert dataset.notes[:-1] == pasted.notes
    assert "“Empty” and “Notes”" in dataset.notes[-1].message
    assert table.as_text(10) is None


def test_choice_of_sheet():
    content = xlsx(First=ROWS, Second=[[5, 6], [7, 8]], Empty=[])
    assert numbers(from_file(content, "second")) == numbers(from_file(content, "2"))
    assert_refused(lambda: from_file(content, "Third"), "sheet", "Third", "Second")
    assert_refused(lambda: from_file(content, "Empty"), "sheet", "Empty")


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ([date(2024, 1, 2), datetime(2024, 1, 3, 12)], [0, 1.5]),
        ([time(6), time(12)], [0, 0.25]),
        ([time(12), datetime(1900, 1, 1), datetime(1900, 1, 2, 6)], [0, 0.5, 1.75]),
        ([0.1 + 0.7, "#N/A", "2.5", 1e-20], [0.7999999999999999, 2.5, 1e-20]),
    ],
)
def test_kinds_of_cell(cells, expected):
    assert (
        numbers(from_file(xlsx(Data=[["x", "y"], *([cell, 1] for cell in cells)])))[0] == expected
    )


def test_error_cell_is_quoted():
    content = xlsx(Data=[[1, 2], [2, "#DIV/0!"], [3, 4]])
    assert_refused(lambda: from_file(content), "file", "#DIV/0!", "row 2")


@pytest.mark.parametrize("text", ["Δt,v\n1,2\n2,−2.5\n", "t,v\n1,2\n2,−2.5\n", "θ,ε\n1,2\n2,-2.5"])
def test_short_utf8(text):
    dataset = from_file(text.encode())
    assert headings(dataset) == text.split("\n")[0].split(",")
    assert numbers(dataset)[1] == [2, -2.5]


MARKED = [["Trial 7"], ["t", "old", "v"], [1, 9, 2], ["", 8, 3], [2, 7, 99], [3, 6, 5]]


def marked_xlsx():
    book = openpyxl.Workbook()
    sheet = book.create_sheet("Data")
    for row in MARKED:
        sheet.append([None, *row])
    sheet.merge_cells("B1:D1")
    sheet.merge_cells("B3:B4")
    sheet.column_dimensions["C"].hidden = sheet.row_dimensions[5].hidden = True
    return saved(book)


def marked_xls():
    book = xlwt.Workbook()
    sheet = book.add_sheet("Data", cell_overwrite_ok=True)
    for i, row in enumerate(MARKED):
        for j, cell in enumerate(row, 1):
            sheet.write(i, j, cell)
    sheet.write_merge(2, 3, 1, 1, 1)
    sheet.col(2).hidden = sheet.row(4).hidden = True
    return saved(book)


def marked_ods():
    book = load(io.BytesIO(ods(Data=[["", *row] for row in MARKED])))
    sheet, lines = book.spreadsheet.firstChild, book.getElementsByType(TableRow)
    sheet.insertBefore(TableColumn(numbercolumnsrepeated=2), lines[0])
    sheet.insertBefore(TableColumn(visibility="collapse"), lines[0])
    lines[2].childNodes[1].setAttribute("numberrowsspanned", 2)
    lines[4].setAttribute("visibility", "filter")
    return saved(book)


@pytest.mark.parametrize("make", [marked_xlsx, marked_xls, marked_ods])
def test_merged_cells_are_filled_and_hidden_ones_left_out(make):
    dataset = from_file(make())
    assert (numbers(dataset), headings(dataset)) == ([[1, 1, 3], [2, 3, 5]], ["t", "v"])
    assert "row 5; column C" in dataset.notes[0].message


def with_zeros_stored(rows):
    stream = io.BytesIO()
    with xlsxwriter.Workbook(stream) as book:
        sheet = book.add_worksheet()
        for index, row in enumerate(rows):
            sheet.write_row(index, 0, row)
    return stream.getvalue()


@pytest.mark.parametrize("write", [lambda rows: xlsx(Data=rows), with_zeros_stored])
def test_formulas_with_no_stored_value(write):
    content = write([["t", "v", "w"], *([n, f"=A{n}*2", n * n] for n in (2, 3, 4))])
    assert_refused(lambda: from_file(content), "file", "“v”", "save it again")
    assert numbers(from_file(content, x_columns=("t",), y_columns=("w",)))[1] == [4, 9, 16]
    assert_refused(lambda: from_file(write([["t", "v"], [1, "=1"], [2, "=2"]])), "file", "stored")
    assert numbers(from_file(write([[1, 2], [2, 5], ["Total", "=B1+B2"]]))) == [[1, 2], [2, 5]]


def test_sheets_are_listed_though_one_is_refused():
    assert sheet_names(xlsx(Notes=[["Hello"]], Data=ROWS), LIMITS) == ("Notes", "Data")


def archive_of(name):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        archive.writestr(name, "<p>1,2</p>")
    return stream.getvalue()


def corners():
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = 1
    return saved(book)


@pytest.mark.parametrize(
    ("make", "word"),
    [
        (lambda: b"", "empty"),
        (lambda: b"%PDF-1.4\n1 0 obj\n2 0 obj\n", "CSV"),
        (lambda: bytes(range(256)) * 9, "CSV"),
        (lambda: archive_of("word/document.xml"), "CSV"),
        (lambda: xlsx(Data=ROWS)[:-200], "damaged"),
        (lambda: xls(Data=ROWS)[:900], "damaged"),
        (corners, "cells"),
        (lambda: ods(repeat=10_000, Data=[[1]]), "cells"),
    ],
)
def test_files_that_are_refused(make, word):
    assert_refused(lambda: from_file(make()), "file", word)


def test_workbook_limits():
    assert_refused(
        lambda: open_table(xlsx(A=ROWS), Choices(), Limits(workbook_bytes=99)), "file", "unpacks"
    )
    assert_refused(
        lambda: open_table(xls(A=ROWS), Choices(), Limits(workbook_cells=9)), "file", "9 cells"
    )


@needs_shared_data
@pytest.mark.parametrize(
    ("name", "expected", "rows", "first"),
    [
        ("wild/co2_annmean_mlo.csv", ["year", "mean"], 64, [1959, 315.98]),
        ("wild/Excel_output.csv", ["x", "y"], 13, [0.05, 0.35]),
        ("wild/data1_avimeca3.txt", ["x (m)", "y (m)"], 35, [162, 290]),
        ("wild/turbidity.txt", ["concentration (mg/L)", "turbidity (NTU)"], 9, [0, 0]),
        ("wild/Chapel_Hill-Weather_2023.csv", ["Date", "High"], 346, [0, 69]),
        ("wild/murders_raw.csv", ["population", "total"], 51, [4853875, 348]),
        ("wild/Patrones_Bradford.xlsx", ["absorbancia", "BSA"], 19, [0.127, 0]),
        ("real/cars.csv", ["speed", "dist"], 50, [4, 2]),
        ("real/mtcars.csv", ["mpg", "cyl"], 32, [21, 6]),
        ("nist/linear/Norris.dat", ["x", "y"], 36, [0.2, 0.1]),
        ("nist/nonlinear/Misra1a.dat", ["x", "y"], 14, [77.6, 10.07]),
    ],
)
def test_public_files(name, expected, rows, first):
    dataset = from_file((SHARED_DATA / name).read_bytes())
    assert (headings(dataset), len(dataset.rows)) == (expected, rows)
    assert [column[0] for column in numbers(dataset)] == first


def test_a_column_is_found_on_another_sheet():
    content = xlsx(
        Raw=[["Well", "Raw"], [1, 2], [2, 4]], Curve=[["Level", "Signal"], [0, 3], [5, 7]]
    )
    assert numbers(from_file(content, y_columns=("Signal",))) == [[0, 5], [3, 7]]
    [note] = from_file(content).notes
    assert [remedy.fields for remedy in note.remedies] == [{"sheet": "Curve"}]


def test_an_encoding_is_named_and_another_can_be_chosen():
    content = "Wydłużenie;Siła\n1;2,2\n2;3,9\n".encode("cp1250")
    assert "cp1252" in from_file(content).notes[0].message
    assert_refused(lambda: from_file(content, y_columns=("Siła",)), "y_column", "encoding")
    assert headings(from_file(content, encoding="cp1250")) == ["Wydłużenie", "Siła"]
    for name in ("klingon", "punycode", "rot13", "ascii"):
        assert_refused(lambda name=name: from_file(content, encoding=name), "encoding")


@pytest.mark.parametrize(
    ("start", "program"),
    [
        (b"<stata_dta><header>", "Stata"),
        (b"\x72\x02\x01\x00", "Stata"),
        (b"$FL2@(#) IBM SPSS", "SPSS"),
        (b'<?xml version="1.0"?>\n<GraphPadPrismFile>', "Prism"),
    ],
)
def test_the_file_of_another_program_is_named(start, program):
    assert_refused(lambda: from_file(start + bytes(99)), "file", program, "xport")


def test_dates_before_1900_survive_the_workbook(client):
    table = "d,v\n1875-01-01,1\n1899-12-31,2\n1900-02-01,2.5\n1950-06-01,4"
    content = client.post("/api/linear", data={"table": table, "download": "xlsx"}).data
    assert numbers(from_file(content, "Rows")) == numbers(from_table(table))
