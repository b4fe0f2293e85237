"""Numbers and dates, in the ways that they are written."""

from datetime import datetime

import pytest

from leastwise.reading import Choices, open_table, read_table
from tests.reading.support import LIMITS, assert_refused, codes, from_lists, from_table, numbers


def column(*cells, **choices):
    counter = "\n".join(map(str, range(len(cells))))
    return from_lists("\n".join(cells), counter, **choices).predictors[0]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("+1.5", 1.5),
        (".5", 0.5),
        ("5.", 5),
        (",5", 0.5),
        ("−2,5", -2.5),
        ("– 2", -2),
        ("0,125", 0.125),
        ("1234,567", 1234.567),
        ("1,234.5", 1234.5),
        ("1.234,5", 1234.5),
        ("1.234.567", 1234567),
        ("1,234,567", 1234567),
        ("12,34,567.5", 1234567.5),
        ("1'000", 1000),
        ("1’234.5", 1234.5),
        ("1 000,5", 1000.5),
        ("1\u202f000", 1000),
        ("0.123 456", 0.123456),
        ("1,62E+2", 162),
        ("1.0D+03", 1000),
        ("1.2×10^3", 1200),
        ("1,2 · 10⁻³", 0.0012),
        ("3*10**(-2)", 0.03),
        ("10^3", 1000),
        ("-10⁻¹²", -1e-12),
        ("(12)", -12),
        ("($1,200.50)", -1200.5),
        ("$(3)", -3),
        ("-$3", -3),
        ("€ -3,5", -3.5),
        ("3,5 €", 3.5),
        ("12 EUR", 12),
        ("Rs. 500", 500),
        ("R$ 1.200,50", 1200.5),
        ("45%", 0.45),
        ("7.1 %", 0.071),
        ("(7,1%)", -0.071),
        ("１２．５", 12.5),
        ("١٢٫٥", 12.5),
        ("'12.5'", 12.5),
        ("0e-999", 0),
        ("1e150", 1e150),
        ("0.1000000000000000055511151231257827", 0.1),
    ],
)
def test_number(text, value):
    assert column("1", text, "2").values.tolist() == [1, value, 2]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        *[(text, "not a number") for text in ("1o.5", "1_0", "0x10", "2³", "5 kg", "1e")],
        *[(text, "not a number") for text in ("#DIV/0!", "--1", "(-1)", "TRUE", "3-4")],
        ("<0.05", "limit"),
        ("inf", "finite"),
        ("1e151", "too large"),
        ("1e999999999999999999999", "too large"),
        ("1e-400", "too small"),
        ("1,5e-400", "too small"),
        ("2024-01-01", "date"),
    ],
)
def test_not_a_number(text, reason):
    assert_refused(lambda: column("1", text, "2"), "x", text[:20], "row 2", reason)


@pytest.mark.parametrize(
    "mark", ["", "-", "—", "?", ".", "NA", "N/A", "n/a", "NaN", "#N/A", "null", "n.d.", "None"]
)
def test_missing_value_marks(mark):
    assert column("1", mark, "2").values.tolist() == [1, 2]


@pytest.mark.parametrize(
    ("x", "y", "decimal", "expected"),
    [
        ("950\n1,200", "2\n2.6", "auto", [950, 1200]),
        ("950\n1,200", "2\n2,6", "auto", [950, 1.2]),
        ("950\n1.200", "2\n2,6", "auto", [950, 1200]),
        ("950\n1.200", "2\n3.5", "auto", [950, 1.2]),
        ("0.5\n1.200", "2\n2,6", "auto", [0.5, 1.2]),
        ("0,5\n1,200", "2\n2.6", "auto", [0.5, 1.2]),
        ("$950\n$1,200", "2\n3", "auto", [950, 1200]),
        ("950\n1,200", "2\n3", "point", [950, 1200]),
        ("950\n1,200", "2\n2.6", "comma", [950, 1.2]),
        ("950\n1.200", "2\n3", "comma", [950, 1200]),
        ("0.5\n1.200", "2\n3", "comma", [0.5, 1.2]),
    ],
)
def test_decimal_mark_is_decided_by_column(x, y, decimal, expected):
    assert numbers(from_lists(x, y, decimal=decimal))[0] == expected


def test_unused_columns_are_evidence():
    assert numbers(from_table("x;y;z\n1,200;1;0,5\n2,500;2;1"))[0] == [1.2, 2.5]


def test_marks_that_cannot_be_settled():
    assert_refused(lambda: column("1,200", "2,500"), "decimal", "1.2 ", "1200", "comma")
    assert_refused(lambda: column("1.5", "2,5", "3.5"), "x", "2,5", "row 2")
    assert_refused(lambda: from_table("x;y\n1,5;1\n2;2", decimal="point"), "table", "1,5")


def test_column_too_small_to_calculate_with():
    assert_refused(lambda: column("1e-200", "0", "2e-200"), "x", "smaller")


@pytest.mark.parametrize(
    ("first", "second", "days"),
    [
        ("2024-01-31", "2024-03-01", 30),
        ("2024/1/31", "2024.03.01", 30),
        ("31/01/2024", "01/03/2024", 30),
        ("1/31/24", "3/1/24", 30),
        ("01.02.2024", "01.03.2024", 29),
        ("31 Jan 2024", "1 March 2024", 30),
        ("31-JAN-24", "01-MAR-24", 30),
        ("Jan 31, 2024", "Friday, March 1st, 2024", 30),
        ("31. Januar 2024", "1. März 2024", 30),
        ("31 de enero de 2024", "1er mars 2024", 30),
        ("2024年1月31日", "2024年3月1日", 30),
        ("Jan-24", "Mar-24", 60),
        ("2024-01", "2024-03", 60),
        ("Jan 2024", "03/2024", 60),
        ("2024-01-31T06:00", "2024-01-31 18:00:00", 0.5),
        ("1/31/2024 12:00 AM", "1/31/2024 12:00 pm", 0.5),
        ("2024-01-31T06:00:00+05:30", "2024-01-31T03:00:00-03:30", 0.25),
        ("2024-01-31T00:00:00Z", "2024-01-31T00:00:00.5Z", 0.5 / 86400),
        ("6:00", "6:00 PM", 0.5),
        ("0:00:00", "36:00:00", 1.5),
    ],
)
def test_dates_count_days(first, second, days):
    assert column(second, first).values.tolist() == [days, 0]


def test_origin_is_the_earliest_date_used():
    dataset = from_lists("2023-01-01, 2024-01-02, 2024-01-01, 2024-01-05", "1,2,,4", exclude="1")
    (x,) = dataset.predictors
    assert x.date_origin == datetime(2024, 1, 2)
    assert (x.values.tolist(), x.excluded_values.tolist()) == ([0, 3], [-366])
    assert "dates" in codes(dataset)


def test_day_and_month_could_be_swapped():
    cells = ("01/02/2024", "03/04/2024")
    assert_refused(lambda: column(*cells), "date_order", "1 February", "2 January")
    assert column("01/02/2024", "02/02/2024", date_order="day-first").values[1] == 1
    assert column("01/02/2024", "02/02/2024", date_order="month-first").values[1] == 31


@pytest.mark.parametrize("text", ["2023-02-29", "2024-01-01 25:00", "12:30", "45000", "soon"])
def test_not_a_date(text):
    assert_refused(lambda: column("2024-01-01", text, "2024-01-03"), "x", text, "not a date")


def test_times_that_may_pass_midnight():
    assert_refused(lambda: column("23:00", "23:30", "00:00"), "x", "row 3", "next day")
    assert column("12:00", "06:00", "18:00").values.tolist() == [0.25, 0, 0.5]


@pytest.mark.parametrize(
    ("cells", "values", "unit"),
    [
        ("0|5 mM|10mM", [0, 5, 10], "mM"),
        ("1 hr|2 hours|2,5 h", [1, 2, 2.5], "h"),
        ("1 uL|2 µl|3 μL", [1, 2, 3], "µL"),
        ("-5 °C|NA|20 °C", [-5, 20], "°C"),
        ("1 drop|2 drops", [1, 2], "drops"),
        ("1/4|1/2|1 1/2|-3/4|2½|1", [0.25, 0.5, 1.5, -0.75, 2.5, 1], ""),
        ("1/2|1/4|1/8|1/16", [0.5, 0.25, 0.125, 0.0625], ""),
        ("1/500|1/1000|1/2000", [0.002, 0.001, 0.0005], ""),
        ("1/2 in|3/4 in", [0.5, 0.75], "in"),
        ("1.5e3 Pa|2e3 Pa", [1500, 2000], "Pa"),
        ("10.5 m/s2|11.25 m/s2", [10.5, 11.25], "m/s2"),
    ],
)
def test_units_and_fractions(cells, values, unit):
    read = from_table("x\ty\n" + "".join(f"{cell}\t1\n" for cell in cells.split("|"))).predictors[0]
    assert (read.values.tolist(), read.unit) == (values, unit)


@pytest.mark.parametrize(
    ("cells", "words"),
    [
        ("5 mM|6 mM|7 M", ["7 M", "mixed units"]),
        ("5 mM|6 mM|7", ["“7”", "mixed units"]),
        ("3/14|3/15|3/16", ["3/14", "year"]),
        ("01/02|01/03", ["year"]),
        ("1 ± 0.1|2", ["1 ± 0.1", "row 2"]),
        ("1/0|2", ["1/0"]),
    ],
)
def test_columns_that_are_refused(cells, words):
    assert_refused(lambda: column(*cells.split("|")), "x", *words)


@pytest.mark.parametrize(
    ("heading", "cells", "seconds"),
    [
        ("t", "09.2023|10.2023", 30 * 86400),
        ("Month", "10.2023|11.2023", 31 * 86400),
        ("t", "11.2023|12.2023|1.2024|2.2024", 30 * 86400),
        ("Period", "202311|202312", 30 * 86400),
        ("t", "202311|202312|202401|202402", 30 * 86400),
        ("Date", "202401311030|202401311045", 900),
        ("Date", "45306|45307.5", 36 * 3600),
        ("t (mm:ss)", "59:30|75:00", 930),
        ("t (min)", "0:30|1:00", 30),
        ("t", "0:30.5|1:00.0", 29.5),
        ("t", "0:30,5|1:00,0", 29.5),
        ("t (hh:mm)", "0:30|1:00", 1800),
        ("t (hh:mm:ss)", "23:00:00|25:00:00", 7200),
    ],
)
def test_headings_and_columns_are_evidence_of_dates(heading, cells, seconds):
    lines = "".join(f"{cell};{row}\n" for row, cell in enumerate(cells.split("|")))
    assert numbers(from_table(f"{heading};y\n{lines}", time_unit="seconds"))[0][1] == seconds


@pytest.mark.parametrize("cells", ["1.2000|2.2000|3.2000", "201001|201005|201010"])
def test_numbers_that_only_look_like_months(cells):
    assert column(*cells.split("|")).values.tolist() == [*map(float, cells.split("|"))]


def test_dilutions_are_no_times():
    assert numbers(from_lists("Dilution\n1:10\n1:20\n1:2000", "1 2 3"))[0] == [0.1, 0.05, 0.0005]


def test_a_point_that_may_mark_thousands():
    text = "x;y\n1;850\n2;950\n3;1.050\n"
    assert_refused(lambda: from_table(text), "decimal", "1.050", "1050")
    assert numbers(from_table(text, decimal="comma"))[1][-1] == 1050
    assert numbers(from_table(text.replace(";", ",")))[1][-1] == 1.05
    assert_refused(lambda: from_table("15.01.2024;1.050\n14.02.2024;1.150"), "decimal", "1.050")
    assert column("100", "33.333", "11.111").values[1] == 33.333


def test_codes_for_missing_values():
    cells = ("5.1", "-999", "5.9", "6.6")
    assert_refused(lambda: column(*cells), "missing", "-999", "row 2")
    assert column(*cells, missing="-999, 6.6").values.tolist() == [5.1, 5.9]
    assert column(*cells, missing="none").values[1] == -999
    assert column(*cells, exclude="2").values.tolist() == [5.1, 5.9, 6.6]
    assert column("1", "BDL", "2", missing="bdl").values.tolist() == [1, 2]
    assert_refused(lambda: column("20", "-99", "600", "90", "300"), "missing", "-99")
    (warning,) = from_lists("1 2 3", "0.2 9999 0.6").notes
    assert (warning.code, warning.level, warning.rows) == ("missing_code", "warning", (2,))
    assert column("-60", "-99", "-85").values[1] == -99


@pytest.mark.parametrize(
    ("text", "typed", "errors", "word"),
    [
        ("x,y\n1,10\n2,-20", "2%", [0.2, 0.4], "share"),
        ("x,y\n1,10\n2,-20", "2%\n0.5", [0.2, 0.5], "share"),
        ("x,y\n1,10%\n2,20%", "2%", [0.02, 0.02], "points"),
        ("x,y (%)\n1,10\n2,20", "2%", [2, 2], "points"),
        ("x,y,e\n1,10,1%\n2,20,5%", "", [0.1, 1], "share"),
        ("x,y,e (%)\n1,10,1\n2,20,5", "", [0.1, 1], "share"),
        ("x,y\n1,10 ± 1%\n2,20 +/- 5%", "", [0.1, 1], "share"),
    ],
)
def test_percent_error_bars(text, typed, errors, word):
    choices = Choices(y_error_column="e" if ",e" in text else "")
    dataset = read_table(open_table(text, choices, LIMITS), choices, LIMITS, {"y_error": typed})
    assert dataset.y_error.values == pytest.approx(errors)
    assert any(word in note.message for note in dataset.notes if note.code == "percent_errors")


def test_values_with_their_error_bars():
    x, y = "1.0 ± 0.1 s, (2.0 ± 0.2) s", "3,5±0,3\n4,5±0,4"
    dataset = from_lists(x, y)
    assert numbers(dataset) == [[1, 2], [3.5, 4.5]]
    assert [each.values.tolist() for each in dataset.error_columns] == [[0.1, 0.2], [0.3, 0.4]]
    partly = from_lists(x, y, error_fields=("y_error",))
    assert (partly.x_error, "columns_unused" in codes(partly)) == (None, True)
