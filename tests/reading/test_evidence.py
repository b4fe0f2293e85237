"""The values decide how a table is read, under headings in any language."""

from datetime import date, timedelta

import numpy as np
import pytest

import leastwise
from tests.reading.support import from_table, headings, numbers

LANGUAGES = {
    "Polish": (
        "Stężenie",
        "Wysokość",
        "Średnia",
        "Probówka",
        "Odczyn",
        ("lata", "tys. zł"),
        "b.d.",
    ),
    "Russian": (
        "Глубина",
        "Скорость",
        "Итог",
        "Пробирка",
        "Влажность",
        ("лет", "тыс. руб."),
        "н/д",
    ),
    "Japanese": ("濃度", "吸光度", "代表値", "試験管", "湿度", ("歳", "千円"), "秘"),
}
in_each_language = pytest.mark.parametrize("words", LANGUAGES.values(), ids=LANGUAGES)


def text(names, *columns):
    rows = [names, *zip(*columns, strict=True)]
    return "\n".join("\t".join(map(str, row)) for row in rows)


def series(rng, count=1):
    x = np.cumsum(rng.uniform(1, 9, rng.integers(7, 12))).round(1)
    return x, *((20 + 3.7 * x + rng.normal(0, 1.5, len(x))).round(2) for _ in range(count))


def questions(result):
    return [note for note in result.notes if note.code == "question"]


def positions(dataset):
    return dataset.predictors[0].positions, dataset.response.positions


def seeded(count=8):
    return map(np.random.default_rng, range(count))


@in_each_language
@pytest.mark.parametrize(
    "style", ["{0}1|{0}2|{0}3", "{0} a|{0} b|{0} c", "{0}||", "I|II|III", "A|A'|A''"]
)
def test_replicates_are_pooled_and_their_mean_is_not(words, style):
    x, y, mean, *_ = words
    for rng in seeded(4):
        columns = series(rng, 3)
        table = text(
            [x, *style.format(y).split("|"), mean], *columns, np.mean(columns[1:], 0).round(2)
        )
        assert positions(from_table(table)) == ((1,), (2, 3, 4))


@in_each_language
@pytest.mark.parametrize(("factor", "is_asked"), [(0.001, False), (1.5, True)])
def test_unlike_columns_under_one_heading_are_not_pooled(words, factor, is_asked):
    for rng in seeded(4):
        x, y, other = series(rng, 2)
        dataset = from_table(text([words[0], words[1], words[1]], x, y, (factor * other).round(4)))
        assert (positions(dataset), bool(questions(dataset))) == (((1,), (2,)), is_asked)


def test_columns_that_agree_under_unlike_names_are_asked_about():
    table = text(["Dose", "Control", "Treated"], *series(np.random.default_rng(1), 2))
    fit = leastwise.fit("linear", table)
    [(pooled, grouped)] = [note.remedies for note in questions(fit)]
    assert leastwise.fit("linear", table, **pooled.fields).n == 2 * fit.n
    groups = leastwise.fit("linear", table, **grouped.fields).groups
    assert [group.name for group in groups] == ["Control", "Treated"]


@in_each_language
@pytest.mark.parametrize("start", [1, 40117])
def test_serial_numbers_are_no_variable(words, start):
    x, y, _, label, *_ = words
    for rng in seeded(4):
        doses, signals = rng.permutation(np.transpose(series(rng))).T
        table = text([label, x, y], start + np.arange(len(doses)), doses, signals)
        assert positions(from_table(table)) == ((2,), (3,))


def test_many_true_replicates_seldom_get_a_question():
    names = ["Dose", *(f"v{number}" for number in range(1, 7))]
    datasets = [from_table(text(names, *series(rng, 6))) for rng in seeded(60)]
    assert all(len(each.response.positions) == 6 for each in datasets)
    assert sum(bool(questions(each)) for each in datasets) <= 3


def test_one_column_that_reads_high_among_replicates_is_asked_about():
    for rng in seeded():
        x, *ys, last = series(rng, 4)
        assert questions(from_table(text(["Dose", "v1", "v2", "v3", "v4"], x, *ys, last + 6)))


def test_serial_numbers_beside_a_short_series_are_asked_about():
    columns = range(21, 26), (2.3, 7.1, 12.8, 17.4, 23.2), (31.2, 44.9, 71.3, 68.8, 104.5)
    [note] = questions(from_table(text(["Probówka", "Stężenie", "Wysokość"], *columns)))
    assert note.remedies[0].fields == {"x_column": "Stężenie"}


@pytest.mark.parametrize(
    ("table", "rows", "is_asked"),
    [
        ("Age,Sales\nyears,1000\n2,21\n3,39\n5,62", 3, False),
        ("Staff,Sales\n1000,$\n2,21\n3,39\n5,62", 3, False),
        ("Staff,Sales\n1000,1000\n2,21\n3,39\n5,62", 4, True),
        ("Added,Found\n1000,1000\n100,104\n10,9\n1,1.2", 4, False),
    ],
)
def test_a_bare_thousand_under_a_heading_may_be_its_unit(table, rows, is_asked):
    dataset = from_table(table)
    assert len(dataset.rows) == rows
    offers = [remedy.fields for note in questions(dataset) for remedy in note.remedies]
    assert offers == ([{"exclude": "1"}] if is_asked else [])


@in_each_language
def test_a_plain_table_gets_no_question(words):
    for rng in seeded(20):
        x, y = series(rng)
        x = np.arange(1, len(x) + 1) if rng.random() < 0.4 else x
        dataset = from_table(text([*words[:2], words[4]], x, y, rng.normal(7, 1, len(x)).round(1)))
        assert (positions(dataset), questions(dataset)) == (((1,), (2,)), [])


@in_each_language
def test_a_row_of_units_is_neither_data_nor_the_headings(words):
    x, y = series(np.random.default_rng(0))
    for units in (words[5], ("$000", "$000"), ("sq ft", "$"), ("'000", "10^6")):
        dataset = from_table("\t".join(words[:2]) + "\n" + text(units, x, y))
        assert numbers(dataset) == [x.tolist(), y.tolist()]
        assert words[1] in dataset.response.heading
        assert units[1] in dataset.response.heading


@in_each_language
def test_marks_for_no_value_do_not_cut_a_table(words):
    for mark in (words[6], "()", "x", "(c)"):
        x = [mark if row in (3, 9) else 10 + row for row in range(16)]
        y = [mark if row in (3, 9, 12) else row * row for row in range(16)]
        regions = ["" if row % 3 else f"Region {'ABCDEF'[row // 3]}" for row in range(16)]
        dataset = from_table(text(["", "Age", *words[:2]], regions, ["young", "old"] * 8, x, y))
        assert dataset.rows.tolist() == [row + 1 for row in range(16) if row not in (3, 9, 12)]


@in_each_language
@pytest.mark.parametrize("summary", [np.mean, np.sum])
def test_a_row_that_sums_up_the_others_is_left_out(words, summary):
    x, y = series(np.random.default_rng(2))
    names = [*(f"P{row}" for row in range(len(x))), words[2]]
    table = text(["", *words[:2]], names, *([*each, summary(each).round(2)] for each in (x, y)))
    assert numbers(from_table(table)) == [x.tolist(), y.tolist()]


def test_a_last_row_that_is_near_the_mean_by_chance_is_kept():
    assert len(from_table("n,c,s\nAnn,4,8\nBob,8,16\nCy,11,22\nDi,1,1\nEd,4,8\nFlo,6,11").rows) == 6


@in_each_language
def test_means_among_their_replicates_are_left_out(words):
    blocks = [(1, 0.11, 0.13), (2, 0.22, 0.26), (4, 0.45, 0.41), (8, 0.83, 0.91)]
    lines = (f"{words[2]},{x},{(a + b) / 2:.2f}\nA{x},{x},{a}\nB{x},{x},{b}" for x, a, b in blocks)
    dataset = from_table("\n".join([f"Well,{words[0]},{words[1]}", *lines]))
    assert numbers(dataset)[1] == [value for _, *pair in blocks for value in pair]


@pytest.mark.parametrize("form", ["%y.%m.%d", "%d.%m.%y", "%m/%d/%y", "%y/%m/%d", "%d/%m/%y"])
def test_the_order_of_a_date_is_the_one_that_runs_forward(form):
    days = [(date(2023, 5, 27) + timedelta(day)).strftime(form) for day in range(10)]
    dataset = from_table(text(["", "y"], days, range(10)))
    assert (numbers(dataset)[0], questions(dataset)) == ([*range(10)], [])


def test_two_orders_that_both_run_forward_are_a_question():
    table = text(["d", "y"], [f"23.05.{day}" for day in range(10, 16)], [1, 2, 4, 5, 7, 8])
    [note] = questions(from_table(table))
    assert [remedy.fields for remedy in note.remedies] == [{"date_order": "day-first"}]
    assert numbers(from_table(table))[0][1] == 1
    assert numbers(from_table(table, date_order="day-first"))[0][1] == 365


@pytest.mark.parametrize(
    ("cells", "step"),
    [
        ("2022-Q1|2022-Q2", 90),
        ("Q4 2021|Q1 2022", 92),
        ("2020M01|2020M02", 31),
        ("2021-W52|2022-W01", 7),
        ("2022-S1|2022-S2", 181),
        ("2005/06|2006/07", 1),
        ("2018-2019|2019-2020", 1),
        ("2005/06|2005/07", 30),
    ],
)
def test_periods(cells, step):
    assert np.diff(numbers(from_table(text(["t", "y"], cells.split("|"), [1, 2])))[0]) == step


@pytest.mark.parametrize(
    "months",
    [
        range(1, 13),
        ["ene", "feb", "mar", "abr", "may", "jun", "jul", "ago", "sep", "oct", "nov", "dic"],
    ],
)
def test_a_year_and_its_months_are_one_date(months):
    table = text(
        ["Año", "Mes", "Ventas"], [2021] * 12 + [2022] * 12, [*months] * 2, range(50, 98, 2)
    )
    assert numbers(from_table(table))[0][:13:6] == [0, 181, 365]


@pytest.mark.parametrize(
    ("table", "expected", "asked"),
    [
        (
            "S/No;Stretch[mm];Pull[kN]\n1;0.5;1.1\n2;1;2.3\n3;1.5;3.2\n4;2;4.6",
            ["Stretch[mm]", "Pull[kN]"],
            "",
        ),
        (
            "Year,Block,Yield\n2020,1,4\n2020,2,6\n2020,3,5\n2021,1,8\n2021,2,7\n2021,3,9",
            ["Year", "Yield"],
            "",
        ),
        ("t (s),x (cm)\n0,1.1\n1,3.2\n2,4.9\n3,7.3", ["t (s)", "x (cm)"], ""),
        ("U,dU,I\n1.02,0.05,10.1\n2.01,0.05,19.8\n2.98,0.06,30.5\n4.03,0.07,39.9", ["U", "I"], ""),
        (
            "\tNet\tTare\nTime\tMass\tMass\n0\t9.8\t0\n1\t9.6\t0\n2\t9.3\t0",
            ["Time", "Net Mass"],
            "",
        ),
        (
            "Year,North\n2017,4.1\n2018,:\n2019,4.9\n2020,5\n\nSpecial value\n:,not available",
            ["Year", "North"],
            "",
        ),
        ("d <- data.frame(dose = c(1, 2, 4), rate = c(3.1, 5.2, 8.8))", ["dose", "rate"], ""),
        (
            "Dose,OD\nBlank,0.05\nDMSO,1.2\n0.1,1.18\n1,1.0\n3,0.7\n10,0.3",
            ["Dose", "OD"],
            "“Blank”",
        ),
        (
            "Abs,Conc\n0.02,0\n0.13,5\n0.21,10\n0.36,15\n0.45,20",
            ["Abs", "Conc"],
            "Which column is x",
        ),
        ("c,s\n1,2\n2,4\n3,7\n,5\n,6\n4,8", ["c", "s"], "2 of 6 rows"),
        ("t,T\n0,20\n1,25\n2,31\n\nZeit,U\n0,80\n1,70\n2,62\n3,55", ["Zeit", "U"], "right table"),
        (
            "Task,Quantity,Ct\nSTD,10,33\nSTD,100,30\nSTD,1000,26\nUNK,533.7,27\nUNK,46.9,31\nUNK,207.4,29",
            ["Quantity", "Ct"],
            "“UNK”",
        ),
    ],
)
def test_each_table_is_read_rightly_or_asked_about(table, expected, asked):
    dataset = from_table(table)
    assert headings(dataset) == expected
    assert [asked in note.message for note in questions(dataset)] == [True] * bool(asked)
    for remedy in (remedy for note in questions(dataset) for remedy in note.remedies):
        assert not questions(leastwise.fit("linear", table, **remedy.fields))


def test_a_short_heading_of_x_hides_no_column():
    rows = "\n1,0.11,0.12\n2,0.21,0.19\n4,0.40,0.42\n8,0.83,0.79\n16,1.61,1.58"
    found = [from_table(names + rows).response.positions for names in ("T,T1,T2", "t,rate,k")]
    assert found == [(2, 3), (2,)]


def test_a_third_replicate_is_no_mean_of_the_other_two():
    blocks = [
        (1, 0.11, 0.11, 0.11),
        (2, 0.2, 0.22, 0.21),
        (4, 0.41, 0.42, 0.41),
        (8, 0.8, 0.8, 0.8),
    ]
    lines = (f"Ann,{x},{a}\nBob,{x},{b}\nCy,{x},{c}" for x, a, b, c in blocks)
    assert len(from_table("\n".join(["By,x,y", *lines])).rows) == 12


def test_a_first_row_of_marks_leaves_the_headings_alone():
    table = "Region,Age,a,b\nN,young,x,x\n,old,1,2.1\nS,young,2,3.9\n,old,x,x\nE,young,3,6.2"
    assert numbers(from_table(table)) == [[1, 2, 3], [2.1, 3.9, 6.2]]


@pytest.mark.parametrize("values", ["seq(0, 6, 2)", "1:99999999"])
def test_code_that_would_have_to_be_run_is_refused(values):
    with pytest.raises(leastwise.InputError, match="Write out the values of “t”"):
        from_table(f"data.frame(t = {values}, u = 1:4, y = c(3.1, 5.2, 8.8, 17L))")


def test_an_x_that_is_written_once_holds_for_its_replicates():
    dataset = from_table("Amount,OD\n80,1.71\n,1.62\n40,0.81\n,0.88\n20,0.47\n,0.41")
    assert (numbers(dataset)[0], questions(dataset)) == ([80, 80, 40, 40, 20, 20], [])


def test_text_in_a_row_with_no_x_is_no_fault():
    assert len(from_table("Copies,Cq\n10,32.9\n100,29.7\n,Undetermined\n1000,26.2").rows) == 3


def test_a_row_may_be_named_in_the_second_column():
    table = (
        "Topic,Item,2016,2017,2018\nLibrary,Loans,52,55,61\n,Visits,90,88,93\nPool,Swims,20,24,23"
    )
    assert numbers(from_table(table, y_columns=("Loans",))) == [[2016, 2017, 2018], [52, 55, 61]]


@pytest.mark.parametrize(
    ("names", "factor", "groups"),
    [("Ref_1 Ref_2 Test_1 Test_2", 1, ("Ref", "Test")), ("A1 A2 B1 B2", 2, ("A1", "A2", "B"))],
)
def test_duplicates_are_one_group_if_they_agree(names, factor, groups):
    x, a, b, c, d = series(np.random.default_rng(0), 4)
    table = text(["Dose", *names.split()], x, a, factor * b, c + 30, d + 30)
    assert from_table(table, y_as="groups").groups.names == groups


def test_labels_that_differ_by_a_last_zero_are_two():
    table = "Clone,x,y\n1.1,1,2\n1.1,2,4\n1.10,1,3\n1.10,2,6"
    assert from_table(table, group_column="Clone").groups.names == ("1.1", "1.10")


@in_each_language
@pytest.mark.parametrize("beside", [range(21, 24), (4.21, 4.2, 4.22)])
def test_other_numbers_are_no_signals_of_the_unknowns(words, beside):
    standards = "Conc,Area\n1,1624\n2,2960\n5,7711\n10,14751"
    unknowns = text(["", words[3], words[1]], "ABC", beside, [4200, 11500, 6000])
    fit = leastwise.fit("linear", standards, unknowns=unknowns)
    assert ([each.y for each in fit.unknowns], questions(fit)) == ([4200, 11500, 6000], [])


def test_the_columns_of_the_unknowns_are_asked_about_and_chosen():
    fields = {
        "x": "1 2 5 10",
        "y": "16 30 77 148",
        "unknowns": "n,Höhe,Fläche,F\nA,21,42,10\nB,56,115,1",
    }
    signals, dilution = questions(leastwise.fit("linear", **fields))
    chosen = signals.remedies[0].fields | dilution.remedies[0].fields
    fit = leastwise.fit("linear", **fields, **chosen)
    assert [(each.y, each.dilution) for each in fit.unknowns] == [(42, 10), (115, 1)]
    assert not questions(fit)
