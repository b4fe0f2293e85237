"""Tables in text: what separates the cells, and which rows are data."""

import pytest

from leastwise.reading import Choices, Limits, open_table
from tests.reading.support import assert_refused, codes, from_table, headings, numbers

DATA = [[1, 2.5, 3], [2.1, 3.9, 6.25]]


def rows(separator):
    return "1_2.1\n2.5_3.9\n3_6.25\n".replace("_", separator)


CSV = rows(",")
LABELLED = "name,t,v\na,1,2.1\nb,2.5,3.9\nc,3,6.25\n"


@pytest.mark.parametrize(
    "text",
    [
        *[f"t{s}v\n{rows(s)}" for s in (",", ", ", " , ", ";", "; ", "\t", ",\t", " ", "|", " | ")],
        *[f"t{s}v\n{rows(s).replace('.', ',')}" for s in (";", "\t", " ", "   ", ", ")],
        f"t,v\n{CSV}".replace("\n", "\r\n"),
        f"t,v\n{CSV}".replace("\n", "\r\r\n"),
        f"t,v\n{CSV}".replace("\n", ",\n"),
        "t,v\n" + CSV.replace("\n", ",\n"),
        f"sep=;\nt;v\n{rows(';')}",
        f"```csv\nt,v\n{CSV}```",
        f"\ufeff\n\nt,v\n\n{CSV} \n,\n",
        '"t","v"\n"1","2,1"\n"2,5","3,9"\n"3","6,25"',
        't, v\n1, "2,1"\n"2,5" , "3,9"\n3, "6,25"',
        'name,t,v\n"a,\nb",1,2.1\n"say ""b""",2.5,3.9\nc,3,6.25',
        'name,t,v\n5" pipe,1,2.1\n6" pipe,2.5,3.9\n"c,3,6.25',
        "name,t,v\nMazda RX 4,1,2.1\nFiat 128,2.5,3.9\nMerc 450 SE,3,6.25",
        "name;t;v\na, b;1;2,1\nc, 1, 2;2,5;3,9\nd;3;6,25",
        "t,v,remark\n1,2.1\n2.5,3.9,cloudy; 2 tries\n3,6.25",
        "t\t\tv\n1\t\t2.1\n2.5\t3.9\n3\t\t6.25",
        "| t | v |\n|--:|:-:|\n| 1 | 2.1 |\n| 2.5 | 3.9 |\n| 3 | 6.25 |",
        "**t** | **v**\n--- | ---\n" + rows(" | "),
        "+---+---+\n| t | v |\n+===+===+\n|1|2.1|\n+---+---+\n|2.5|3.9|\n|3|6.25|\n+---+---+",
        "┌───┬───┐\n│ t │ v │\n├───┼───┤\n│ 1 │ 2.1 │\n│ 2.5 │ 3.9 │\n│ 3 │ 6.25 │\n└───┴───┘",
        " t | v\n---+---\n" + rows(" | ") + "(3 rows)",
        "t     v\n---  ----\n1    2.1\n2.5  3.9\n3    6.25",
        "\\hline\nt & v \\\\\n" + rows(" & ").replace("\n", " \\\\\n"),
        "    t    v\n1 1.0 2.10\n2 2.5 3.90\n3 3.0 6.25",
        "     t     v\n0  1.0  2.10\n1  2.5  3.90\n2  3.0  6.25\n\n[3 rows x 2 columns]",
        "            t    v\nMazda RX4 1.0 2.10\nMerc 230  2.5 3.90\nValiant   3.0 6.25",
        "name t v\nNew York 1 2.1\nOhio 2.5 3.9\nNew South Wales 3 6.25",
        "name      t    v\nSample 1  1    2.1\nSample 2  2.5  3.9\nSample 3  3    6.25",
        '"t" "v"\n"1" 1 2.1\n"2" 2.5 3.9\n"3" 3 6.25',
        '"t"\t"v"\n"1"\t1\t2.1\n"2"\t2.5\t3.9\n"3"\t3\t6.25',
        ",t,v\n0,1,2.1\n1,2.5,3.9\n2,3,6.25",
        "#,t,v\n1,1,2.1\n2,2.5,3.9\n3,3,6.25",
        "No.,t,v\n1,1,2.1\n2,2.5,3.9\n3,3,6.25",
        "name,t,v\n#1,1,2.1\n#2,2.5,3.9\n#3,3,6.25",
        f"# made on 2024-01-05, 10:30\n# t,v\n{CSV}",
        "# a trial\n# t v\n" + rows(" "),
        "t,v\n1,2.1\n# lamp changed, 2, 3\n2.5,3.9\n#9,9\n3,6.25",
        f"Run 7, bench B\n\nt,v\n{CSV}",
        f"Run 7 of 2024\nt v\n{rows(' ')}",
        f"Exported,2024-01-05\nPoints,3\nRange,0,100\n\nt,v\n{CSV}",
        f"Exported,2024-01-05,\nPoints,3,\n{LABELLED}",
        f"Input,Output\nt,v\n{CSV}",
        f"t,v\n{CSV}Total,12.25",
        f"t,v\n{CSV}\nSource: NOAA, 2023\n* provisional",
        f"t,v\n{CSV}\nslope,2.0\nintercept,0.1",
        f"t,v\n{CSV}\nslope,intercept\n2.0,0.1",
        f"low,high\n0,10\n\nt,v\n{CSV}",
        f"{LABELLED}Mean,2.2,4.1\nSD,1,2\nn,3,3",
        f"{LABELLED}TOTAL:,6.5,12.25\nNote: a, b, c",
        f"{LABELLED}Summe,6.5,12.25",
        "name,t,v\na,1,2.1\nSubtotal,1,2.1\nb,2.5,3.9\nc,3,6.25",
        "name,t,v\nTotal protein,1,2.1\nAnn,2.5,3.9\nMax,3,6.25",
        "kind,t,v\nmean,1,2.1\nmean,2.5,3.9\nmean,3,6.25",
        "t,v\n1,2.1\nt,v\n2.5,3.9\n\nt,v\n3,6.25",
        "t\tv\n1\t2.1\t\tMean\t4.1\n2.5\t3.9\n3\t6.25",
        f"{LABELLED}Min,1,2.1\nMax,3,6.25",
        f"{LABELLED}Max,3,6.25\nMean,2.2,4.1",
        f"{LABELLED}Total sales,6.5,12.25",
        f"t,v\n{CSV}Σt = 6.5,Σv = 12.25",
        "rating,t,v\nAverage,1,2.1\nGood,2.5,3.9\nAverage,3,6.25",
        "Run 1\nt,v\n1,2.1\n\nRun 2\nt,v\n2.5,3.9\n3,6.25",
        f"t,v\n,-\n{CSV}",
        f"t，v\n{rows('，')}",
        "# A tibble\n      t     v\n  <dbl> <dbl>\n1   1    2.1\n2   2.5  3.9\n3   3    6.25",
        pytest.param("Setting 1, as before: on\n" * 400 + f"t;v\n{rows(';')}", id="long preamble"),
        "t,1,2.5,3\nv,2.1,3.9,6.25",
        "t 1 2.5 3\nv 2.1 3.9 6.25",
        "| t | 1 | 2.5 | 3 |\n|---|---|---|---|\n| v | 2.1 | 3.9 | 6.25 |",
        "t: 1, 2.5, 3\nv: 2.1, 3.9, 6.25",
        "t = [1, 2.5, 3]\nv = [2.1, 3.9, 6.25]",
    ],
)
def test_ways_to_write_a_table(text):
    dataset = from_table(text)
    assert numbers(dataset) == DATA
    assert headings(dataset) == ["t", "v"]
    assert (dataset.rows.tolist(), dataset.rows_given) == ([1, 2, 3], 3)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (CSV, ["", ""]),
        (rows(";").replace(".", ","), ["", ""]),
        (rows(" ").replace(".", ","), ["", ""]),
        (f"A trial\n{CSV}", ["", ""]),
        (f"Points:,3\n{CSV}", ["", ""]),
        ("1,2.5,3\n2.1,3.9,6.25", ["", ""]),
        ("[(1, 2.1), (2.5, 3.9), (3, 6.25)]", ["", ""]),
        (f"t,v\ns,m/s\n{CSV}", ["t (s)", "v (m/s)"]),
        (f"t,v\n,[V]\n{CSV}", ["t", "v [V]"]),
        (f"t,v\n1,%\n{CSV}", ["t", "v (%)"]),
        (f"Time (s) Speed (m/s)\n{rows(' ')}", ["Time (s)", "Speed (m/s)"]),
        (f"Time taken  Top speed\n{rows(' ')}", ["Time taken", "Top speed"]),
        (f"Day 1  Day 2\n{rows('   ')}", ["Day 1", "Day 2"]),
        (f"1/S,1/v\n{CSV}", ["1/S", "1/v"]),
        (f"Na,K\n{CSV}", ["Na", "K"]),
        (f"% salt,total\n{CSV}", ["% salt", "total"]),
        (f"2019,2020\n{CSV}", ["2019", "2020"]),
        (f"dose,2020\n{CSV}", ["dose", "2020"]),
        (f"conc,280\n{CSV}", ["conc", "280"]),
        (LABELLED.replace("t,v", "2019,2020"), ["2019", "2020"]),
        (LABELLED.replace("t,v", "2019-01-01,2020-01-01"), ["2019-01-01", "2020-01-01"]),
        (LABELLED.replace("t,v", "10,20"), ["10", "20"]),
        (",0,1\n0,1,2.1\n1,2.5,3.9\n2,3,6.25", ["0", "1"]),
    ],
)
def test_headings(text, expected):
    dataset = from_table(text)
    assert (numbers(dataset), headings(dataset)) == (DATA, expected)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2000,2010\n2001,2030\n2002,2050", [[2000, 2001, 2002], [2010, 2030, 2050]]),
        ("2000,1990\n1000,1010", [[2000, 1000], [1990, 1010]]),
        ("name,t,v\nFat,5,6\nTotal protein,3,4", [[5, 3], [6, 4]]),
        ("Year,2019,2020,2021\nSales,1,2,3\nCost,3,4,5", [[2019, 2020, 2021], [1, 2, 3]]),
        ("date,v\n20240131,1\n20240201,2", [[0, 1], [1, 2]]),
        ("d,t,v\n2024-01-01,10:00,1\n2024-01-02,11:00,2", [[0, 1], [1, 2]]),
        ("x,y\n1,\n2,3\n4,5", [[2, 4], [3, 5]]),
        ("t  v\n1 000  5\n2 500  7", [[1000, 2500], [5, 7]]),
        ("t v\n2024-01-01 00:00 5\n2024-01-01 12:00 7", [[0, 0.5], [5, 7]]),
        ("t v\n1 Jan 2024 5\n3 Jan 2024 7", [[0, 2], [5, 7]]),
        ("t,v\n1 Jan 2024,5\n3 Jan 2024,7", [[0, 2], [5, 7]]),
        ("2024-01-01 00:00:00,5\n2024-01-01 12:00:00,7", [[0, 0.5], [5, 7]]),
        ("a   b   c\n1   2   3\n4       6\n7   8   9", [[1, 7], [2, 8]]),
        ("a\tb\tc\n1\t2\t3\n4\t\t6\n7\t8", [[1, 7], [2, 8]]),
        ("a,b\n,2\nNA,NA\n3,4\n5,6\n7,", [[3, 5], [4, 6]]),
        ("1,\n3,4\n5,6", [[3, 5], [4, 6]]),
    ],
)
def test_cells_stay_in_their_columns(text, expected):
    assert numbers(from_table(text)) == expected


def test_skipped_rows_are_counted_and_empty_ones_are_not():
    dataset = from_table("x,y\n1,1\n\n2,\n,\n3,3\n4,4")
    assert dataset.rows.tolist() == [1, 3, 4]
    assert dataset.summary == "3 of 4 rows used; 1 has no y."


def test_rows_left_out_are_named():
    assert "rows_left_out" in codes(from_table(f"{LABELLED}Total,6.5,12.25"))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (" \n", ["empty"]),
        ("x,y\n", ["No rows"]),
        ("Dear reader, this is a letter.", ["No rows"]),
        ('{"x": [1, 2, 3], "y": [2, 4, 7]}', ["JSON"]),
        ("x\n1\n2\n3", ["1 column"]),
        ("dose,signal\n1,<0.05\n2,3.9\n3,6.2", ["<0.05", "row 1", "signal"]),
        ("1,<0.05\n2,3.9\n3,6.2", ["<0.05", "row 1", "column 2"]),
        ("1o,2\n2,3.9\n3,6.2", ["1o", "row 1"]),
        (f"x,y\n<1,<2\n{CSV}", ["<1", "row 1"]),
        (f"x,y\n{CSV}oops,7\n{CSV}", ["oops", "row 4"]),
        (f"x,y\n{CSV}4,oops", ["oops", "row 4"]),
        (f"x,y\n{CSV}4;7", ["4;7", "row 4"]),
        (f"x,y\n{CSV}lost,spilt\n{CSV}", ["lost", "row 4"]),
        (f"x,y\n{CSV}#DIV/0!,7\n{CSV}", ["#DIV/0!", "row 4"]),
        (f"{LABELLED}d,failed,failed", ["failed", "row 4"]),
        ("x,y\n1,5 kg\n2,600 g\n3,7 kg", ["600 g", "mixed units"]),
        ("x,y\n1,950\n2,1,200\n3,990", ["Row 2", "more cells"]),
        ("x,y\n1,5,2,5\n2,5,3,5", ["Row 1", "more cells"]),
        ("a b c\n1 2 3\n4 6\n7 8 9", ["4 6", "row 2"]),
        ("x,y\n" + "1,2\n" * 300 + "2,1,200", ["Row 301", "more cells"]),
    ],
)
def test_refusals(text, words):
    assert_refused(lambda: from_table(text), "table", *words)


@pytest.mark.parametrize(
    "text", ["1,2\n" * 4, "1,2\n" * 4000, "1," * 30_000], ids=["rows", "many rows", "columns"]
)
def test_limits(text):
    assert_refused(lambda: open_table(text, Choices(), Limits(rows=3)), "table", "limit")


def test_a_heading_that_looks_like_compressed_data():
    assert numbers(from_table("x^2,y\n1,2\n4,3")) == [[1, 4], [2, 3]]
