import pytest

import leastwise


@pytest.mark.parametrize(
    ("heading", "values", "is_offered"),
    [
        *((each, [0.1, 0.2, 0.1], True) for each in ("dT (s)", "ΔT", "SD", "niepewność", "誤差")),
        ("T error", [1, 0.9, 1], True),
        ("m", [40, 10, 70], False),
        ("m", [0.1, -0.2, 0.1], False),
    ],
)
def test_a_column_of_uncertainties_is_offered_as_error_bars(heading, values, is_offered):
    table = {"L (m)": [1, 2, 3], "T (s)": [2.0, 2.8, 3.5], heading: values}
    [note] = leastwise.fit("linear", table).notes
    assert len(note.remedies) == is_offered
    for remedy in note.remedies:
        assert leastwise.fit("linear", table, **remedy.fields).chi_squared > 0


@pytest.mark.parametrize(
    ("name", "fields", "counts"),
    [
        ("linear", {"x": "1, 2, 3, 4, 5", "y": "2, 4, <0.5, 8, 11", "exclude": "1"}, [3]),
        ("linear", {"x": "1, 2, 3, 4, 5", "y": "2, 4, -999, 8, 11"}, [4, 5]),
        ("linear", {"table": "x\ty\n1\t1,200\n2\t2,500\n3\t3,100"}, [3, 3]),
        ("linear", {"x": "01/02/2024, 01/03/2024, 01/04/2024", "y": "1, 2, 4"}, [3, 3]),
        ("arrhenius", {"x": "20, 30, 40, 50", "y": "1, 2.1, 3.9, 7.4"}, [4]),
    ],
)
def test_each_answer_to_a_question_gives_a_fit(name, fields, counts):
    with pytest.raises(leastwise.InputError) as refusal:
        leastwise.fit(name, **fields)
    fits = [leastwise.fit(name, **fields | remedy.fields) for remedy in refusal.value.remedies]
    assert [fit.n for fit in fits] == counts


def test_columns_like_y_are_offered_as_groups():
    table = "Dose,Drug A,Drug A,Drug B,Drug B\n1,2,2.1,3,3.2\n2,4,4.2,6,6.3\n3,6,5.9,9,9.4"
    [remedy] = [each for note in leastwise.fit("linear", table).notes for each in note.remedies]
    groups = leastwise.fit("linear", table, **remedy.fields).groups
    assert [(group.name, group.n) for group in groups] == [("Drug A", 6), ("Drug B", 6)]


def test_a_downloaded_workbook_reads_back(client, tmp_path):
    (tmp_path / "own.xlsx").write_bytes(client.get("/api/linear?example=1&download=xlsx").data)
    assert leastwise.fit("linear", tmp_path / "own.xlsx").parameters["beta"].value == 7 / 11
