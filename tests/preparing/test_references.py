import numpy as np
import pytest

import leastwise
from leastwise.messages import InputError

ASSAY = (
    "Dose,OD1,OD2\nBlank,0.04,0.06\nDMSO,2.0,2.1\n1,1.85,1.83\n2,1.45,1.47\n4,0.85,0.8\n5,0.45,0.5"
)
DOSES = np.repeat([1, 2, 4, 5], 2)
ODS = np.array([1.85, 1.83, 1.45, 1.47, 0.85, 0.8, 0.45, 0.5])
PLATES = """Plate,Name,Conc,Abs
A,,0,0.1
A,,5,0.6
A,,10,1.1
A,river,,0.4
B,,0,0.3
B,,5,1.3
B,,10,2.3
B,well,,0.5
,common,,0.7"""


def line_of(fit):
    return [fit.parameters["beta"].value, fit.parameters["alpha"].value]


def notes_of(fit):
    return {note.code: note for note in fit.notes}


@pytest.mark.parametrize(
    ("fields", "y"),
    [
        ({"blank": "blank", "control": "DMSO"}, 100 * (ODS - 0.05) / 2),
        ({"blank": 0.05, "control": "Dose = DMSO"}, 100 * (ODS - 0.05) / 2),
        ({"control": "DMSO"}, 100 * ODS / 2.05),
        ({"blank": "Blank", "where": "Dose > 0"}, ODS - 0.05),
    ],
)
def test_y_is_corrected_by_the_means_of_the_labelled_rows(fields, y):
    fit = leastwise.fit("linear", ASSAY, **fields)
    assert line_of(fit) == pytest.approx(np.polyfit(DOSES, y, 1))
    assert "The errors do not include those of the" in repr(fit)


def test_a_typed_blank_is_subtracted_as_on_paper():
    fit = leastwise.fit("linear", x="1,2,3", y="0.25,0.45,0.65", blank="0.05")
    assert line_of(fit) == [0.2, 0]


def test_error_bars_are_scaled_with_y():
    lists = {"x": [1, 2, 3], "y": [1, 2.1, 2.9], "y_error": [0.1, 0.2, 0.1]}
    raw, scaled = (leastwise.fit("linear", **lists, **more) for more in ({}, {"control": 4}))
    errors = [fit.parameters["beta"].standard_error for fit in (raw, scaled)]
    assert errors[1] == pytest.approx(25 * errors[0])


@pytest.mark.parametrize("labels", [("Blank", "DMSO"), ("Nullwert", "Unbehandelt")])
def test_labelled_rows_are_offered_in_one_press(labels):
    table = ASSAY.replace("Blank", labels[0]).replace("DMSO", labels[1])
    remedies = [
        each.fields for note in leastwise.fit("linear", table).notes for each in note.remedies or ()
    ]
    assert dict(zip(("blank", "control"), labels, strict=True)) in remedies


def test_a_group_called_control_is_no_reference():
    table = {"Arm": ["Control"] * 3 + ["Drug"] * 3, "t": [1, 2, 3] * 2, "y": [1, 2, 4, 2, 5, 7]}
    assert "reference_rows" not in notes_of(leastwise.fit("linear", table))


def test_a_group_has_its_own_control_or_else_the_common_one():
    table = "Drug,Dose,OD\nA,0,2\nA,1,1.5\nA,2,1\nB,1,3\nB,2,2\nB,3,1\nDMSO,0,4\nDMSO,0,6"
    fit = leastwise.fit("linear", table, group_column="Drug", control="Dose = 0")
    slopes = {group.name: group.parameters["beta"].value for group in fit.groups}
    assert slopes == pytest.approx({"A": -25, "B": -20})


def test_unknown_rows_are_read_from_their_own_group_and_corrected_as_it_is():
    fields = {"group_column": "Plate", "blank": "Conc = 0", "unknown_rows": True}
    fit = leastwise.fit("linear", PLATES, **fields, unknowns="typed,1.1")
    found = [{each.name: each.x for each in group.unknowns} for group in fit.groups]
    assert found[0] == pytest.approx({"river": 3, "common": 6, "typed": 10})
    assert found[1] == pytest.approx({"well": 1, "common": 2, "typed": 4})


def test_a_condition_on_x_keeps_the_unknowns_and_one_on_labels_chooses_among_them():
    def names(where):
        fit = leastwise.fit("linear", PLATES, unknown_rows=True, where=where)
        return [each.name for each in fit.unknowns]

    assert names("Conc < 10") == ["river", "well", "common"]
    assert names("Plate = B") == ["well"]


def test_rows_with_no_x_are_offered_as_unknowns():
    (remedy,) = notes_of(leastwise.fit("linear", PLATES))["rows_without_x"].remedies
    assert len(leastwise.fit("linear", PLATES, **remedy.fields).unknowns) == 3


@pytest.mark.parametrize(
    ("fields", "code"),
    [({"where": "Plate = A"}, "reference_outside"), ({"exclude": "1"}, "reference_excluded")],
)
def test_a_blank_that_still_counts_rows_left_out_says_so(fields, code):
    fit = leastwise.fit("linear", PLATES, blank="Conc = 0", **fields)
    assert notes_of(fit)[code].level == "warning"


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"control": "DMS0"}, "Did you mean “DMSO”"),
        ({"control": "Dose = 9"}, "No row has"),
        ({"blank": "DMSO", "control": "DMSO"}, "equals the blank"),
        ({"control": "OD2"}, "is a column"),
    ],
)
def test_a_control_that_cannot_be_used_is_refused(fields, message):
    with pytest.raises(InputError, match=message) as refusal:
        leastwise.fit("linear", ASSAY, **fields)
    assert refusal.value.field == "control"


def test_y_columns_that_are_groups_each_have_their_own_blank():
    fit = leastwise.fit("linear", ASSAY, blank="Blank", where="Dose > 0", y_as="groups")
    for group, net in zip(fit.groups, [ODS[::2] - 0.04, ODS[1::2] - 0.06], strict=True):
        assert line_of(group) == pytest.approx(np.polyfit(DOSES[::2], net, 1))


def test_a_typed_group_with_no_blank_borrows_that_of_the_others_with_a_warning():
    table = "Conc,Abs\nBlank,0.1\n1,0.6\n2,1.1\n3,1.6\n1,1.3\n2,2.3\n3,3.3"
    fit = leastwise.fit("linear", table, blank="Blank", group=list("AAAABBB"))
    assert line_of(fit.groups[0]) == pytest.approx([0.5, 0])
    assert line_of(fit.groups[1]) == pytest.approx([1, 0.2])
    assert "No blank belongs to B" in notes_of(fit)["reference_borrowed"].message


def test_a_condition_names_the_mistyped_number_that_it_cannot_test():
    table = "x,y,Age\n1,2,5\n2,4,1o\n3,7,6\n4,8,7\n5,9,8"
    fit = leastwise.fit("linear", table, x_column="x", y_column="y", where="Age > 0")
    assert fit.n == 4
    assert "row 2" in notes_of(fit)["condition_untested"].message


@pytest.mark.parametrize(
    "x",
    [
        "Blank, DMSO, 1, 2, 4",
        "blank DMSO 1 2 4",
        "Blank;DMSO;1;2;4",
        "Blank\nDMSO\n1\n2\n4",
        "Dose\nBlank\nDMSO\n1\n2\n4",
        "Dose, Blank, DMSO, 1, 2, 4",
        ["Blank", "DMSO", 1, 2, 4],
    ],
)
def test_a_list_may_begin_with_the_labels_of_the_blank_and_the_control(x):
    fit = leastwise.fit("linear", x=x, y="0.1, 2.1, 1.9, 1.5, 0.9", blank="Blank", control="DMSO")
    assert line_of(fit) == pytest.approx(np.polyfit([1, 2, 4], [90, 70, 40], 1))


def test_a_list_may_still_be_headed_by_a_label_of_another_list():
    lists = {"x": "Control\n0\n1\n2\n4", "y": "2, 1.8, 1.4, 0.8", "subject": "Control, a, b, c"}
    fit = leastwise.fit("linear", **lists, control="Control", standard_errors="usual")
    assert line_of(fit) == pytest.approx(np.polyfit([0, 1, 2, 4], [100, 90, 70, 40], 1))
