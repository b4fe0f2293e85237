"""Made-up files in the shapes that instruments, agencies and students save."""

import pytest

from leastwise.reading import Choices, open_table
from leastwise.reading.sources.delimited import read_delimited
from tests.reading.support import LIMITS, assert_refused, codes, from_table, headings, numbers

X, Y = [1, 2, 3, 4], [2.1, 3.9, 6.2, 8.1]


def rows(pattern, *more):
    return "".join(pattern.format(*cells) + "\n" for cells in zip(X, Y, *more, strict=True))


CSV, TSV, SPACED = rows("{},{}"), rows("{}\t{}"), rows("{}   {}")
SETTINGS = "Gain,5\nSlit,2\nSpeed,400\nCycles,1\nDelay,0\nRange,10\n"
PLATE = ",1,2,3\nA,0.1,0.2,0.3\nB,0.4,0.5,0.6\n"
EXPORTS = {
    "spectrometer with a long footer": (
        "TITLE,\nDATA TYPE,SPECTRUM\nDATE,24/03/05\nFIRSTX,1\nLASTX,4\nNPOINTS,4\nXYDATA\n"
        f"{CSV}\n##### Extended Information\n[Comments]\nSample,blue\n{SETTINGS}",
        ["", ""],
    ),
    "settings straight above and below": (SETTINGS + CSV + SETTINGS, ["", ""]),
    "settings straight above the headings": (f"{SETTINGS}t,v\n{CSV}", ["t", "v"]),
    "settings of several values": (
        "".join(f"Channel {c},0,10\n" for c in "ABCDEF") + f"\nt,v\n{CSV}",
        ["t", "v"],
    ),
    "settings with equals signs": (f"[Header]\nRate=10\nGain = 2\n[Data]\nt\tv\n{TSV}", ["t", "v"]),
    "a fibre spectrometer": (
        "Data from run.txt Node\n\nDate: Tue Mar 05 10:15:00 CET 2024\nIntegration Time (sec): "
        f"1.0E-1\nNumber of Pixels: 4\n>>>>>Begin Spectral Data<<<<<\n{TSV}>>>>>End Data<<<<<",
        ["", ""],
    ),
    "a sample name above the headings": (
        "Blue dye,,\nWavelength (nm),Abs,\n" + rows("{},{},") + "\nBlue dye,\nCollection Time: "
        "3/5/2024 10:15:00 AM\nScan Rate (nm/min)   600.000\n",
        ["Wavelength (nm)", "Abs"],
    ),
    "a potentiostat": (
        "Mar. 5, 2024   10:15:00\nCyclic Voltammetry\nInit E (V) = 0\nSegment = 2\n\nSegment 1:\n"
        "Ep = 0.25V\n\nPotential/V, Current/A\n\n" + rows("{}, {}"),
        ["Potential/V", "Current/A"],
    ),
    "a field logger": (
        '"TOA5","Plot7","CR300","1234","Std.10","prog.cr3","55","Hourly"\n"Depth","Flow"\n'
        '"m","L/s"\n"Smp","Avg"\n' + CSV,
        ["Depth (m)", "Flow (L/s)"],
    ),
    "a temperature logger": (
        '"Plot Title: pond"\n"#","Depth, m","Temp, °C","Host Connected"\n'
        + rows("{2},{0},{1},", X).replace("8.1,", "8.1,Logged"),
        ["Depth, m", "Temp, °C"],
    ),
    "a river gauge": (
        "# provisional\n#\nagency\tstage\tflow\n5s\t14n\t14n\n" + rows("USGS\t{}\t{}"),
        ["stage", "flow"],
    ),
    "a tensile tester": (
        "Specimen,1\nWidth,10.1,mm\nThickness,2.0,mm\n\nStrain,Stress\n(%),(MPa)\n"
        + rows('"{}","{}"'),
        ["Strain (%)", "Stress (MPa)"],
    ),
    "an oscilloscope": (
        "Model,DSO\nSample Interval,1.0e-3\nRecord Length,4\n,\nLabel,\nTIME,CH1\n" + CSV,
        ["TIME", "CH1"],
    ),
    "a plate after the table": (f"t,v\n{CSV}\n{PLATE}", ["t", "v"]),
    "a plate before the table": (f"Layout\n{PLATE}\nt,v\n{CSV}", ["t", "v"]),
    "statistics under a title": (
        "name,t,v\n" + rows("s,{},{}") + "\nStatistics\nMean,2.5,5\nSD,1.3,2.6\n",
        ["t", "v"],
    ),
    "a fit under a title": (f"t,v\n{CSV}\nFit results\n2.0,0.1\n", ["t", "v"]),
    "peaks under a title": (f"t,v\n{CSV}\nPeaks\n2,7\n3,9\n", ["t", "v"]),
    "unknowns under the standards": (f"t,v\n{CSV}Unknown 1,3.3\nUnknown 2,5.2\n", ["t", "v"]),
    "two aligned tables": (
        f"Summary\nn  mean  sd  min  max\n4  5.07  2.6  2.1  8.1\n\nData\nt   v\n{SPACED}",
        ["t", "v"],
    ),
    "aligned under named values": (
        f"Operator: Ann Lee\nGain 5\nRange 0 100\n\nt   v\n{SPACED}\nElapsed time 12.5 s\n",
        ["t", "v"],
    ),
    "a two-word comment": ("# Spring test\n" + rows("{} {} 0.1").replace("\n2", "\n2.0"), ["", ""]),
    "a remark between blocks": ("t v\n1 2.1\n2 3.9\n\n# lamp changed\n3 6.2\n4 8.1\n", ["t", "v"]),
    "a printed page's headings": ("t,v\n1,2.1\n2,3.9\nPage 2\nt,v\n3,6.2\n4,8.1\n", ["t", "v"]),
    "runs under one heading": ("t,v\nRun 1\n1,2.1\n2,3.9\nRun 2\n3,6.2\n4,8.1\n", ["t", "v"]),
    "runs with their own means": (
        "t,v\n1,2.1\n2,3.9\nMean,3\nSD,1\n\nt,v\n3,6.2\n4,8.1\nMean,7\nSD,1\n",
        ["t", "v"],
    ),
    "a plate reader's rows": (
        "Device: 200,,Serial: 12\nWavelength,,,,600,nm\nSlit,,,,9,nm\nStart:,05.03.2024 10:15\n\n"
        "Cycle Nr.,1,2,3,4\nTime [s],1,2,3,4\nTemp. [°C],30,30.1,30,30.2\nA1,2.1,3.9,6.2,8.1\n"
        "A2,1,1,2,2\nA3,1,2,2,3\n\nEnd:,05.03.2024 10:20",
        ["Time [s]", "A1"],
    ),
    "names and units in comments": (f"#t  v\n#s  m/s\n{SPACED}", ["t (s)", "v (m/s)"]),
    "wide labelled rows after a gap": (
        "id,t,v,a,b\np,1,2.1,1,2\nq,2,3.9,1,\n\nr,3,6.2,1,3\ns,4,8.1,1,4\n",
        ["t", "v"],
    ),
    "labels like quantities": ("Group,t,v\n" + rows("{2}A,{0},{1}", "1122"), ["t", "v"]),
    "labels like unknown units": (
        "Kind,t,v\n" + rows("{0} {2},{0},{1}", ["low", "mid", "high", "top"]),
        ["t", "v"],
    ),
    "a path that looks like LaTeX": (f"File,R&D \\\\lab\\a.csv\nt,v\n{CSV}", ["t", "v"]),
    "a row of units, none known": (
        f"Speed,Drag\nknots,lbf\n{CSV}",
        ["Speed (knots)", "Drag (lbf)"],
    ),
    "unknown units in cells": ("t,v,w\n" + rows("{}kn,{} lbf,{}", Y), ["t", "v"]),
    "two declared codes": (f"# no data: -9.99 or -99.99\nt,v\n{CSV}5,-99.99\n6,-9.99", ["t", "v"]),
    "halves": ("t,v,t,v\n1,2.1,3,6.2\n2,3.9,4,8.1\n", ["t", "v"]),
    "uneven thirds, set apart": ("t,v,,t,v,,t,v\n1,2.1,,3,6.2,,4,8.1\n2,3.9\n", ["t", "v"]),
    "rows under a title": ("Trial 7\n\nt,1,2,3,4\nv,2.1,3.9,6.2,8.1\n", ["t", "v"]),
    "rows after empty columns": (",,\n,t,1,2,3,4\n,v,2.1,3.9,6.2,8.1\n", ["t", "v"]),
    "rows with units in cells": ("t,1h,2h,3h,4h\nv,2.1,3.9,6.2,8.1\n", ["t", "v"]),
    "rows that end in unknowns": ("t,1,2,3,4,P,Q\nv,2.1,3.9,6.2,8.1,5,6\n", ["t", "v"]),
    "units in cells": ("t,v\n" + rows("{} mM,{}mV"), ["t", "v"]),
    "units in aligned cells": ("t v\n" + rows("{} mM {} mV"), ["t", "v"]),
    "units that are not known": (
        "Age,Pressure\nyears,inHg\n" + CSV,
        ["Age (years)", "Pressure (inHg)"],
    ),
    "a counter and a note": ("Trial,t,v,Note\n" + rows("{2},{0},{1},ok", X), ["t", "v"]),
    "a setting that never changes": ("t,Temp,v\n" + rows("{},30.0,{}"), ["t", "v"]),
    "an error column before y": ("t,t error,v\n" + rows("{0},0.{0},{1}"), ["t", "v"]),
    "a declared code": (f"# missing months are -99.99\nt,v\n{CSV}5,-99.99\n", ["t", "v"]),
    "a code declared below": (
        f"t;v\n{rows('{};{}')}5;-999,0\n\n-999 = no data".replace(".", ","),
        ["t", "v"],
    ),
    "LaTeX on one line": (
        r"\begin{tabular}{rr} \toprule \textbf{t} & $v$ \\ \midrule "
        + rows(r"{} & {} \\").replace("\n", " ")
        + r"\bottomrule \end{tabular}",
        ["t", "v"],
    ),
    "a heading of commas": ("t,v" + "," * 15_000 + "\n" + CSV, ["t", "v"]),
    "bytes like those of zlib": ("xڀ,v\n" + CSV + "\n" * 500, ["xڀ", "v"]),
}


@pytest.mark.parametrize("name", EXPORTS)
def test_export(name):
    text, expected = EXPORTS[name]
    dataset = from_table(text)
    assert (numbers(dataset), headings(dataset)) == ([X, Y], expected)


TWO_TABLES = f"Growth\nt,v\n{CSV}\nStandards\nconc,abs,sd\n0,0.1,0.01\n5,0.6,0.02\n"


def test_tables_are_offered_and_chosen():
    table = open_table(TWO_TABLES, Choices(), LIMITS)
    assert [(each.title, each.rows, each.columns) for each in table.blocks] == [
        ("Growth", 4, 2),
        ("Standards", 2, 3),
    ]
    for choices in ({"block": 2}, {"y_columns": ("abs",)}):
        assert numbers(from_table(TWO_TABLES, **choices)) == [[0, 5], [0.1, 0.6]]
    assert_refused(lambda: from_table(TWO_TABLES, block=3), "block", "2 tables")


@pytest.mark.parametrize(
    ("text", "code", "word"),
    [
        (TWO_TABLES, "tables", "Standards"),
        (f"{SETTINGS}t,v\n{CSV}", "preamble", "Gain 5"),
        (f"t,v\n{CSV}\n{SETTINGS}", "rows_left_out", "Gain 5"),
        (f"t,v\n{CSV}#5,9\n", "rows_left_out", "#5 9"),
        ("t,1,2,3,4,P,Q\nv,2.1,3.9,6.2,8.1,5,6\n", "question", "“P”"),
        ("t,v,w\n" + rows("{},{},{}", Y), "columns_unused", "“w”"),
        ("Trial,t,v\n" + rows("{2},{0},{1}", X), "counter", "Trial"),
        (f"Missing: -999\nt,v\n{CSV}5,-999\n", "missing_code", "-999"),
        ("t,v\n" + CSV * 500 + "# " + "1," * 5000, "long_lines", "line 2,002"),
    ],
)
def test_no_number_goes_unused_without_a_word(text, code, word):
    assert any(note.code == code and word in note.message for note in from_table(text).notes)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Cold\nt,v\n1,2.1\n2,3.9\n\nHot\nt,v\n3,6.2\n4,8.1\n", ("Cold", "Hot")),
        ("t,v\nCold\n1,2.1\n2,3.9\n\nHot\n3,6.2\n4,8.1\n", ("Cold", "Hot")),
        ("Cold\n1,2.1\n2,3.9\n\nHot\n3,6.2\n4,8.1\n", ("Cold", "Hot")),
        ("Cold,,Hot,\nt,v,t,v\n1,2.1,3,6.2\n2,3.9,4,8.1\n", ("Cold", "Hot")),
        ("t,v\n1,2.1\n2,3.9\nt,v\n3,6.2\n4,8.1\n", ("Run 1", "Run 2")),
        (
            "pH,5\nGain,2\nt,v\n1,2.1\n2,3.9\n\npH,7\nGain,2\nt,v\n3,6.2\n4,8.1\n",
            ("pH 5", "pH 7"),
        ),
    ],
)
def test_titles_of_runs_can_be_the_groups(text, names):
    pooled = from_table(text)
    assert (numbers(pooled), pooled.groups, pooled.group_candidates) == ([X, Y], None, ("Run",))
    groups = from_table(text, group_column="Run").groups
    assert (groups.names, groups.codes.tolist()) == (names, [0, 0, 1, 1])


COUNTRIES = "Country,2020,2021,2022\nAland,1,2,4\nBland,5,7,8\nCland,2,2,3\n"


def test_layout():
    assert numbers(from_table(COUNTRIES)) == [[1, 5, 2], [2, 7, 2]]
    assert numbers(from_table(COUNTRIES, layout="rows")) == [[2020, 2021, 2022], [1, 2, 4]]
    turned = from_table(COUNTRIES, y_columns=("bland",))
    assert numbers(turned) == [[2020, 2021, 2022], [5, 7, 8]]
    assert "transposed" in codes(turned)
    assert numbers(from_table("1,2,3\n4,5,7", layout="columns")) == [[1, 4], [2, 5]]
    named = from_table("sample,a,b,c\nt,1,2,3\nv,4,5,7", layout="rows")
    assert (numbers(named), headings(named)) == ([[1, 2, 3], [4, 5, 7]], ["t", "v"])


def test_positions_name_the_columns_of_a_folded_table_as_it_stands():
    text = EXPORTS["halves"][0]
    assert numbers(from_table(text, x_columns=("#3",), y_columns=("#4",))) == [X[2:], Y[2:]]


@pytest.mark.parametrize(
    "text",
    [
        "Date,Time,v\n2024-01-01,06:00,1\n2024-01-01,18:00,2\n2024-01-02,06:00,3\n",
        "YY MM DD hh v\n2023 12 31 6 1\n2023 12 31 18 2\n2024 01 01 6 3\n",
    ],
)
def test_the_parts_of_a_date_are_one_x(text):
    dataset = from_table(text)
    assert (numbers(dataset), codes(dataset)) == ([[0, 0.5, 1], [1, 2, 3]], {"dates"})


def test_a_decimal_year_stands_for_the_parts_of_its_date():
    dataset = from_table("year,month,when,level\n" + rows("2020,{0},2020.{0},{1}"))
    assert headings(dataset) == ["when", "level"]


def test_lines_below_the_table_may_be_excluded_as_rows():
    assert numbers(from_table(EXPORTS["unknowns under the standards"][0], exclude="5-6")) == [X, Y]


def test_words_amid_the_rows_are_reported():
    text = "t,v\n1,2.1\n2,3.9\nlamp changed\n3,6.2\n4,8.1\n"
    assert_refused(lambda: from_table(text), "table", "lamp changed", "row 3")


@pytest.mark.parametrize("ending", ["," * 15_000, "\n# " + "1," * 9000])
@pytest.mark.parametrize("repeats", [50, 1000])
def test_the_grid_follows_the_cells_that_are_there(ending, repeats):
    text = f"t,v{ending}\n{CSV * repeats}"
    table = open_table(text, Choices(), LIMITS)
    assert table.rows == 4 * repeats
    assert len(read_delimited(text, "table", LIMITS).grid.cells) < 20 * table.rows
