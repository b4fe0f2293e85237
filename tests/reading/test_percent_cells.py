"""A workbook stores 2% as 0.02, and only the cell's format tells the two apart."""

import odf.opendocument
import odf.table
import odf.text
import openpyxl
import pytest
import xlwt

import leastwise

HEADINGS = ["x", "y", "Error (%)"]
ROWS = [[1, 0.828, 0.02], [2, 1.588, 0.07], [3, 2.434, 0.035], [4, 3.204, 0.02]]


def write_xlsx(path, number_format):
    book = openpyxl.Workbook()
    for row in [HEADINGS, *ROWS]:
        book.active.append(row)
    for cell in book.active["C"]:
        cell.number_format = number_format
    book.save(path)


def write_xls(path, number_format):
    book = xlwt.Workbook()
    sheet, styles = book.add_sheet("Data"), ["General", "General", number_format]
    for row, cells in enumerate([HEADINGS, *ROWS]):
        for column, cell in enumerate(cells):
            sheet.write(row, column, cell, xlwt.easyxf(num_format_str=styles[column]))
    book.save(path)


def write_ods(path, _):
    book, table = odf.opendocument.OpenDocumentSpreadsheet(), odf.table.Table(name="Data")
    for cells in [HEADINGS, *ROWS]:
        table.addElement(row := odf.table.TableRow())
        for cell, kind in zip(cells, ["float", "float", "percentage"], strict=True):
            typed = (
                {"valuetype": "string"} if cells is HEADINGS else {"valuetype": kind, "value": cell}
            )
            row.addElement(element := odf.table.TableCell(**typed))
            element.addElement(odf.text.P(text=cell))
    book.spreadsheet.addElement(table)
    book.save(str(path))


@pytest.mark.parametrize(
    ("write", "number_format", "errors"),
    [
        (write_xlsx, "0%", "2%, 7%, 3.5%, 2%"),
        (write_xlsx, "0.000%", "2%, 7%, 3.5%, 2%"),
        (write_xlsx, '0.00"%"', "0.02%, 0.07%, 0.035%, 0.02%"),
        (write_xls, "0.0%", "2%, 7%, 3.5%, 2%"),
        (write_ods, None, "2%, 7%, 3.5%, 2%"),
    ],
)
def test_error_bars_are_read_as_they_are_shown(tmp_path, write, number_format, errors):
    write(tmp_path / "book", number_format)
    x, y, _ = zip(*ROWS, strict=True)
    fit = leastwise.fit("linear", tmp_path / "book", y_error_column="3")
    assert fit.parameters == leastwise.fit("linear", x=x, y=y, y_error=errors).parameters
