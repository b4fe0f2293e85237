"""Groups, replicates, categories and further columns stay paired with their readings."""

import numpy as np
import pytest

from leastwise.reading import Choices, Limits, open_table, read_points, read_table
from tests.reading.support import LIMITS, assert_refused, codes, from_table, numbers, read_lists

ENZYME = "conc,rate,state\n1,5,on\n1,3,off\n2,8,on\n2,,off\n3,9,on\n3,6,off\n4,9,\n"
REPLICATES = "S,Rep 1,Rep 2,Rep 3\n1,11,12,13\n2,21,22,23\n3,31,32,33\n"
CARS = "wt,cyl,make,hp,mpg\n1,8,b,9,5\n2,4.0,a,7,6\n3,6,b,8,7\n4,4,c,5,9\n5,8,a,,8\n"
MULTIPLE = {"predictor_fields": None, "allows_categories": True, "y_columns": ("mpg",)}


def test_a_likely_column_is_offered_and_not_used():
    dataset = from_table(ENZYME)
    assert (dataset.groups, dataset.group_candidates) == (None, ("state",))
    assert from_table("name,t,v\na,1,2\nb,2,3\nc,3,5\nd,4,6").group_candidates == ()


def test_each_group_gets_its_own_readings():
    dataset = from_table(ENZYME, group_column="state", exclude="6")
    assert (dataset.groups.heading, dataset.groups.names) == ("state", ("on", "off"))
    on, off = dataset.by_group().values()
    assert (numbers(on), on.rows.tolist()) == ([[1, 2, 3], [5, 8, 9]], [1, 3, 5])
    assert (numbers(off), off.excluded_rows.tolist()) == ([[1], [3]], [6])
    assert off.response.excluded_values.tolist() == [6]
    assert "2 have no rate or state" in dataset.summary


@pytest.mark.parametrize(
    "group",
    [
        "wild type, none, wild type",
        "Strain\nwild type\nnone\nwild type\n",
        ["wild type", "none", "wild type"],
        'c("wild type", "none", "wild type")',
    ],
)
def test_a_list_of_labels(group):
    groups = read_lists({"x": "1 2 3", "y": "4 5 6", "group": group}, Choices(), LIMITS).groups
    assert (groups.names, groups.codes.tolist()) == (("wild type", "none"), [0, 1, 0])


def test_a_label_written_once_holds_for_the_rows_below():
    dataset = from_table("g,x,y\na,1,2\n,2,3\n,3,5\nb,1,1\n,2,4\n", group_column="g")
    assert dataset.groups.codes.tolist() == [0, 0, 0, 1, 1]


@pytest.mark.parametrize(
    "labels",
    ["total total other other other", "other other other total total", "a total b a total"],
)
def test_a_group_may_be_called_total(labels):
    lines = (f"{label},{x},{x * x}" for x, label in enumerate(labels.split(), 1))
    dataset = from_table("\n".join(["kind,x,y", *lines]), group_column="kind")
    assert [dataset.groups.names[code] for code in dataset.groups.codes] == labels.split()


def test_subtotals_are_no_group():
    text = "kind,x,y\na,1,2\na,2,5\nTotal,3,7\nb,1,3\nb,3,4\nTotal,4,7\n"
    assert from_table(text, group_column="kind").groups.names == ("a", "b")


def test_y_columns_as_groups():
    dataset = from_table("Load,Steel,Brass\n1,2,3\n2,,6\n3,6,9", y_as="groups", exclude="3:2")
    assert {name: numbers(part) for name, part in dataset.by_group().items()} == {
        "Steel": [[1, 3], [2, 6]],
        "Brass": [[1, 2], [3, 6]],
    }


@pytest.mark.parametrize("header", ["WT,,KO,", "WT,WT,KO,KO", "WT rep1,WT rep2,KO rep1,KO rep2"])
def test_replicate_columns_make_one_group(header):
    groups = from_table(f"dose,{header}\n1,2,3,4,5\n2,6,7,8,9", y_as="groups").groups
    assert (groups.names, groups.codes.tolist()) == (("WT", "KO"), [0, 0, 1, 1] * 2)


@pytest.mark.parametrize(
    ("header", "positions"),
    [
        ("S,Rep 1,Rep 2,Rep 3", (2, 3, 4)),
        ("Cycle,rep1,rep2,rep3", (2, 3, 4)),
        ("S,Trial 1 (s),Trial 2 (s),Mean (s)", (2, 3)),
        ("S,Abs,Abs,Abs", (2, 3, 4)),
        ("S,Abs,Abs.1,Abs.2", (2, 3, 4)),
        ("S,OD 1,OD 2,Blank", (2, 3)),
        ("S,WT rep A,WT rep B,KO rep A", (2, 3)),
        (",WT,,KO\nS,Rep 1,Rep 2,Rep 1", (2, 3)),
        ("Rep 1,Rep 2,Rep 3,S", (1, 2, 3)),
        ("S,Rate 1 (1/s),Rate 2 (1/s),pH", (2, 3)),
        ("S,Absorbance,,Blank\n,1,2,", (2, 3)),
        ("S,A260,A280,A320", (2,)),
        ("S,Day 1,Day 7,Day 14", (2,)),
        ("x1,y1,x2,y2", (2,)),
        ("Rep 1,Rep 2,Rep 3,Rep 4", (2,)),
    ],
)
def test_columns_headed_as_replicates_are_all_used(header, positions):
    assert from_table(header + REPLICATES[19:]).response.positions == positions


@pytest.mark.parametrize(
    ("exclude", "excluded"),
    [("2:3", [23]), ("1-2:1, 3", [11, 21, 31, 32, 33]), ("3 : 1", [31])],
)
def test_one_replicate_is_excluded(exclude, excluded):
    dataset = from_table(REPLICATES, exclude=exclude)
    assert dataset.response.excluded_values.tolist() == excluded
    assert len(dataset.rows) == 9 - len(excluded)


def test_replicates_in_rows():
    dataset = from_table("S,1,2,3\nAbs 1,11,21,31\nAbs 2,12,22,32\nAbs 3,13,23,33")
    assert numbers(dataset) == numbers(from_table(REPLICATES))


def test_a_reading_is_named_so_that_it_can_be_excluded():
    dataset = from_table(REPLICATES)
    assert (dataset.exclusion(5), dataset.observation_name(5)) == ("2:3", "row 2 of Rep 3")
    assert_refused(lambda: from_table(REPLICATES, exclude="3:0"), "exclude", "3 y columns")


def test_with_one_y_a_colon_is_a_range():
    assert from_table(ENZYME, exclude="3:2").excluded_rows.tolist() == [2, 3]


def test_categories_and_further_columns():
    chosen = {"x_columns": ("wt", "cyl", "make"), "categorical": ("cyl",), "extra_columns": ("HP",)}
    dataset = from_table(CARS, **MULTIPLE, **chosen)
    wt, cyl, make = dataset.predictors
    assert (wt.levels, cyl.levels, make.levels) == ((), ("4.0", "6", "8"), ("b", "a", "c"))
    assert numbers(dataset)[1:3] == [[2, 0, 1, 0], [0, 1, 0, 2]]
    assert dataset.extras["HP"].values.tolist() == [9, 7, 8, 5]
    for entry in ("2.5, 4, A\n1; 8; c", [[2.5, 4, "a"], [1, "8", "c"]]):
        points = read_points(entry, "predict_x", dataset.predictors, Choices())
        assert np.transpose(points).tolist() == [[2.5, 0, 1], [1, 2, 2]]
    assert_refused(
        lambda: read_points("1, 4, z", "p", dataset.predictors, Choices()), "p", "“z”", "make"
    )


def test_a_category_typed_as_a_list():
    lists = {"x1": "1 2 3 4", "x2": "low dose, high, low dose, high", "y": "1 2 3 5"}
    dataset = read_lists(lists, Choices(None, allows_categories=True), LIMITS)
    assert dataset.predictors[1].levels == ("low dose", "high")
    assert_refused(lambda: read_lists(lists, Choices(None), LIMITS), "x2")


@pytest.mark.parametrize(
    ("choices", "field", "words"),
    [
        (MULTIPLE | {"x_columns": ("wt", "mpg")}, "x_column", ["“mpg”", "both"]),
        (MULTIPLE | {"x_columns": ("wt",), "categorical": ("cyl",)}, "categorical", ["cyl"]),
        (MULTIPLE | {"x_columns": ("wt",), "categorical": ("wt",)}, "x_column", ["wt", "levels"]),
        ({"x_columns": ("make",)}, "table", ["“b”", "make"]),
        ({"y_columns": ("hp",), "group_column": "hp"}, "group_column", ["hp"]),
        ({"group_column": "make", "y_as": "groups"}, "y_as", ["not both"]),
    ],
)
def test_refusals(choices, field, words):
    assert_refused(lambda: from_table(CARS, **choices), field, *words)


def test_limit_on_groups():
    choices, limits = Choices(group_column="make"), Limits(groups=2)
    table = open_table(CARS, choices, limits)
    assert_refused(lambda: read_table(table, choices, limits), "group_column", "make", "2 groups")


def test_exported_groups_and_categories_read_back():
    grouped = from_table("row,S,v,run (group),fitted,residual\n1,1,2,7,2,0\n2,2,3,8,3,0\n")
    assert (grouped.groups.heading, grouped.groups.names, codes(grouped)) == (
        "run",
        ("7", "8"),
        set(),
    )
    text = "row,wt,cyl (category),mpg,fitted,residual,hp\n1,1,8,2,2,0,9\n2,2,4,3,3,0,7\n"
    dataset = from_table(text, predictor_fields=None, allows_categories=True, extra_columns=("hp",))
    assert [(each.heading, each.levels) for each in dataset.predictors] == [
        ("wt", ()),
        ("cyl", ("4", "8")),
    ]
    assert dataset.extras["hp"].values.tolist() == [9, 7]


@pytest.mark.parametrize(
    ("header", "label"),
    [
        ("OD 1 (nm),OD 2 (nm)", "OD (nm)"),
        ("Rep 1,Rep 2", ""),
        ("Trial 1 (s),Trial 2 (s)", ""),
        ("WT rep 1,WT rep 2", "WT"),
        ("Stress steel [MPa],Stress brass [MPa]", "Stress (MPa)"),
        ("Steel,Brass", ""),
        ("Sample 1,Sample 2", ""),
        ("Abs,Abs", "Abs"),
    ],
)
def test_joined_columns_are_called_by_what_their_headings_share(header, label):
    dataset = from_table(f"x,{header}\n1,2,3\n2,4,5", y_columns=("#2", "#3"))
    assert (dataset.response.label, dataset.predictors[0].label) == (label, "x")


def labelled(labels):
    rows = "".join(f"{row},{row * row},{label}\n" for row, label in enumerate(labels))
    return from_table("x,y,state\n" + rows, group_column="state")


@pytest.mark.parametrize("slip", ["Traité", "TRAITÉ", "traité.", "traite\u0301", "ｔｒａｉｔé"])
def test_a_label_spelt_another_way_joins_its_group(slip):
    dataset = labelled([slip, "none", "traité", "none", "traité"])
    assert dataset.groups.names == ("traité", "none")
    assert dataset.groups.codes.tolist() == [0, 1, 0, 1, 0]
    assert "labels_joined" in codes(dataset)


@pytest.mark.parametrize(
    "names", [("AA", "Aa", "aa"), ("AaBb", "aabb"), ("A", "a"), ("5 mW", "5 MW")]
)
def test_letter_case_counts_where_it_has_a_meaning(names):
    dataset = labelled(names * 3)
    assert dataset.groups.names == names
    assert "labels_alike" in codes(dataset)


def test_excluding_a_row_does_not_change_the_first_group():
    assert from_table(ENZYME, group_column="state", exclude="1").groups.names == ("on", "off")
