"""The workbook and the link give back the analysis that they were made from."""

import html
import io
import re
from datetime import date

import numpy as np
import openpyxl
import polars as pl
import pytest

import leastwise
from leastwise.analysis.inputs import FIELDS, decode, fields_of
from leastwise.models.catalogue import CALCULATORS
from leastwise.reading import Limits
from leastwise.saving import sheets
from leastwise.saving.analysis import choices_as_typed
from leastwise.saving.opening import as_arguments
from tests.pages import Visitor, workbook
from tests.saving.analyses import ANALYSES, AWKWARD, BY_STRAIN, LINE, table
from tests.saving.analyses import FIELDS as SOILS

SHARED = BY_STRAIN | {"share": "k_m", "exclude": "2"}


def saved(client, calculator, fields):
    response = client.post(f"/api/{calculator}", data=fields | {"download": "xlsx"})
    assert response.status_code == 200, response.text
    return response.data


def uploaded(client, calculator, book, **fields):
    return client.post(f"/api/{calculator}", data={"file": (io.BytesIO(book), "a.xlsx"), **fields})


def edited(book, change):
    opened = openpyxl.load_workbook(io.BytesIO(book))
    change(opened)
    opened.save(content := io.BytesIO())
    return content.getvalue()


@pytest.fixture(scope="module")
def shared_book(client):
    return saved(client, "michaelis-menten", SHARED)


@pytest.mark.parametrize(("calculator", "fields"), ANALYSES.values(), ids=ANALYSES)
def test_every_kind_of_analysis_survives_the_workbook_and_the_link(client, calculator, fields):
    answer = client.post(f"/api/{calculator}", data=fields).json
    book = saved(client, calculator, fields)
    assert uploaded(client, calculator, book).json == answer

    page = Visitor(client, "polynomial?example=1&weights=1/x").send(file=book)
    assert page.page.form["action"].startswith(calculator)
    link = "/" + page.page.select_one("#share")["href"]
    assert client.get(f"/api{link.split('#')[0]}").json == answer
    summary = page.text("#summary")
    assert page.send().text("#summary") == summary != ""


def test_every_declared_field_is_saved():
    """A field that is added to the request needs no change here, or in the saving."""
    not_choices = {"table", "source", "sheet", "encoding", "rows", "show", "figure", "download"}
    seen = set(not_choices)
    for calculator in CALCULATORS.values():
        for name, spec in fields_of(calculator.name).items():
            if name in seen:
                continue
            tried = [each for each in spec.choices if each and each != spec.default] or [
                "3",
                "0.25",
            ]
            for text in tried:
                try:
                    request = decode(calculator, {name: text}, Limits())
                except leastwise.InputError:
                    continue
                again = decode(calculator, as_arguments(choices_as_typed(request)), Limits())
                assert again == request
                if not spec.is_default(getattr(again, name)):
                    seen.add(name)
                    break
    assert FIELDS.keys() - seen <= {"exponent", "variance_ratio", "acf"}  # Each needs its method.


def test_the_sheets_can_be_read_and_hold_only_text(shared_book):
    book = openpyxl.load_workbook(io.BytesIO(shared_book))
    rows = [*book["Analysis"].iter_rows(values_only=True)]
    assert ("Format version", "format", "3") in rows
    assert ("Same in all groups", "share", "k_m") in rows
    assert ("Exclude rows", "exclude", "2") in rows
    cells = [cell for row in book["Data"].iter_rows() for cell in row]
    assert [cell.value for cell in cells[:3]] == ["Strain", "S (mM)", "v"]
    assert {cell.data_type for cell in cells} == {"s"}
    assert AWKWARD in [cell.value for cell in cells]


def test_the_open_group_is_saved_for_the_page_and_python_does_without(client, tmp_path):
    book = saved(client, "michaelis-menten", BY_STRAIN | {"show": f"group:{AWKWARD}"})
    page = Visitor(client, "linear").send(file=book)
    assert "show=group:" in page.page.select_one("#share")["href"]
    (path := tmp_path / "strains.xlsx").write_bytes(book)
    assert len(leastwise.open(path).to_dict()["groups"]) == 2


def test_fields_sent_with_it_win(client, api, shared_book):
    answer = uploaded(client, "michaelis-menten", shared_book, share="v_max", exclude="").json
    assert answer == api("michaelis-menten", **BY_STRAIN, share="v_max")
    rows = uploaded(client, "michaelis-menten", shared_book, sheet="Rows").json
    assert (rows["n"], rows["shared"]) == (11, [])


def test_another_calculator_says_what_it_leaves_out(client, shared_book):
    answer = uploaded(client, "linear", shared_book).json
    [note] = [each for each in answer["notes"] if each["code"] == "other_calculator"]
    assert (answer["n"], answer["shared"], note["level"]) == (11, [], "warning")
    assert "share" in note["message"]


def test_a_cell_that_was_corrected_in_a_spreadsheet_is_used(client, api, shared_book):
    book = edited(shared_book, lambda book: book["Data"].cell(2, 3, 2.5))
    first = BY_STRAIN["table"].split("\n")[1]
    corrected = BY_STRAIN["table"].replace(first, "wild type\t0.5\t2.5")
    expected = api("michaelis-menten", **SHARED | {"table": corrected})
    assert uploaded(client, "michaelis-menten", book).json == expected


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda book: book["Analysis"].cell(5, 3, 4), "format “4”"),
        (lambda book: book["Analysis"].append(["", "smoothing", "on"]), "uses smoothing"),
        (lambda book: book.remove(book["Data"]), "lost its sheet"),
    ],
)
def test_what_cannot_be_repeated_is_refused(client, shared_book, change, words):
    book = edited(shared_book, change)
    assert words in uploaded(client, "michaelis-menten", book).json["errors"]["file"][0]
    page = Visitor(client, "linear?example=1").send(file=book)
    assert words in page.equation
    assert page.fields()["x"]


def test_a_sheet_of_the_users_own_called_analysis_is_just_data(client):
    book = workbook(Analysis=[["x", "y"], [1, 2], [2, 4.1], [3, 5.9]])
    assert uploaded(client, "linear", book).json["n"] == 3


@pytest.mark.parametrize(
    "text",
    [
        'sep=;\nname;x\n"a;b";1\n;;\n\n 2 ;3;\n',
        "a  b\n1  2\n_x0041_ \x07 4\n",
        'x,y\n"two\nlines",1\n5",2\n',
    ],
)
def test_a_table_comes_back_letter_for_letter(text):
    rows, separator, first_line = sheets._laid_out(text)
    assert sheets._joined([*map(sheets._trimmed, rows)], separator, first_line) == text


def test_a_table_too_large_to_lay_out_is_still_held(client, monkeypatch):
    monkeypatch.setattr(sheets, "_MOST_CELLS", 10)
    monkeypatch.setattr(sheets, "_LONGEST_CELL", 14)
    book = saved(client, "michaelis-menten", SHARED)
    assert "Data" not in openpyxl.load_workbook(io.BytesIO(book)).sheetnames
    expected = client.post("/api/michaelis-menten", data=SHARED).json
    assert uploaded(client, "michaelis-menten", book).json == expected


def test_python_saves_arrays_and_frames_with_every_digit(tmp_path):
    x = np.array([1.234, 2.345, 3.456, 1e-7 + 4, 5.678])
    days = [date(1850, 1, day) for day in range(1, 6)]
    frame = pl.DataFrame({"Day": days, "Mass, g": x, "Kind": ["a", "b;c", "a", "b;c", "a"]})
    for fit in (
        leastwise.fit("linear", x=pl.Series("Load", x), y=x**2, y_error=x / 7, predict_x=[1.234]),
        leastwise.fit("linear", x=x, y=[1, None, 3, 4, 6], unknowns={"Tube": ["A"], "y": [2.5]}),
        leastwise.fit("multiple", frame, x_column=["Day", "Kind"], y_column="Mass, g"),
    ):
        fit.save(tmp_path / "fit.XLSX")
        assert leastwise.open(tmp_path / "fit.XLSX").to_dict() == fit.to_dict()


def test_python_runs_a_saved_analysis_on_new_data_by_its_headings(tmp_path):
    old = table(["Dose", "Yield", "Rain"], [1, 2, 4, 8], [3, 4, 9, 8], [5, 3, 4, 1])
    leastwise.fit("linear", old, weights="1/x", exclude=3).save(path := tmp_path / "week.xlsx")
    new = {"Rain": [2, 7, 1, 4], "Yield": [2, 5, 7, 9], "Dose": [1, 3, 4, 9]}
    expected = leastwise.fit("linear", x=new["Dose"], y=new["Yield"], weights="1/x", confidence=90)
    assert leastwise.open(path, new, confidence=90).table()["low"].tolist() == pytest.approx(
        expected.table()["low"]
    )


def test_errors_inside_the_cells_of_y_are_found_again_in_new_data(tmp_path):
    old, new = (f"x,y\n1,2 ± 0.1\n2,4.1 ± 0.2\n3,{y} ± 0.3\n4,8 ± 0.2\n" for y in (5.8, 6.4))
    leastwise.fit("linear", old).save(path := tmp_path / "week.xlsx")
    assert leastwise.open(path, new).to_dict() == leastwise.fit("linear", new).to_dict()


def test_python_saves_each_kind_of_file(tmp_path):
    fit = leastwise.fit("linear", **LINE)
    for suffix, start in {"png": b"\x89PNG", "csv": b"\xef\xbb\xbfrow,", "R": b"# "}.items():
        fit.save(tmp_path / f"fit.{suffix}")
        assert (tmp_path / f"fit.{suffix}").read_bytes().startswith(start)
    with pytest.raises(leastwise.InputError, match="xlsx"):
        fit.save(tmp_path / "fit.docx")
    with pytest.raises(leastwise.InputError, match="no saved analysis"):
        leastwise.open(tmp_path / "fit.csv")


def test_a_link_without_data_waits_for_next_weeks_file(client, api):
    fields = {"table": SOILS, "weights": "1/x", "exclude": "2", "predict_y": "4.321"}
    page = client.post("/linear", data=fields | {"where": "Soil != loam"}).text
    link = html.unescape(re.search(r'id="without-data" href="(.*?)"', page)[1])
    assert not re.search("clay|exclude|4.321", link)

    visitor = Visitor(client, link)
    assert visitor.status == 200
    new = table(["Yield", "Rain", "Soil", "Dose"], [2, 5, 7, 9], [2, 7, 1, 4], "aabb", [1, 3, 4, 9])
    new += "\n1\t1\tloam\t5"
    expected = api("linear", x=[1, 3, 4, 9], y=[2, 5, 7, 9], weights="1/x")["parameters"]
    assert f"{expected['beta']['value']:.6g}·Dose" in visitor.send(file=new.encode()).equation


def test_the_page_says_what_the_csv_lacks_and_offers_the_workbook_for_long_data(client):
    x = ", ".join(map(str, range(3000)))
    page = Visitor(client, "linear").send(x=x, y=x)
    assert "share the workbook" in page.text("#saving")
    assert "CSV holds only plain rows" in page.text("#saving")
