import numpy as np
import pytest

import leastwise
from leastwise.messages import InputError
from leastwise.preparing.plate_grids import ROW_NAMES
from leastwise.preparing.wells import disagreeing_wells
from tests.pages import workbook
from tests.preparing import assays
from tests.preparing.assays import as_grid, elisa_map, elisa_readings

READINGS, MAP = elisa_readings(), as_grid(elisa_map())
PLATE = as_grid(READINGS)
TWO_WAVELENGTHS = "\n".join(
    ["Software\t3.11", "Date\t1/2/2024", "", "Results", "", "\t" + PLATE.splitlines()[0]]
    + [f"\t{line}\t450\n\t" + "\t0.04" * 12 + "\t570" for line in PLATE.splitlines()[1:]]
    + ["", "End time\t14:06"]
)


@pytest.fixture(scope="module")
def by_hand():
    x = np.repeat([float(each) for each in elisa_map()[:7, 0]] + [0], 2)
    means = READINGS[:, 2:].reshape(8, 5, 2).mean(axis=2).T.ravel()
    fit = leastwise.fit("dose-response", x=x, y=READINGS[:, :2].ravel())
    return [each.x for each in fit.invert(means)]


@pytest.mark.parametrize(
    ("plate", "plate_map"),
    [
        (PLATE, MAP),
        (PLATE.lstrip(), MAP.lstrip()),
        (as_grid(READINGS, "<>", ","), as_grid(elisa_map(), "", ",")),
        (as_grid(READINGS, "", ";").replace(".", ","), MAP.replace(".", ",")),
        (as_grid(READINGS, "", "  "), as_grid(elisa_map(), "Layout")),
        (PLATE.lower().replace("\n", "\r\n\r\n"), "\n".join(map("\t".join, elisa_map()))),
        (TWO_WAVELENGTHS, MAP),
        (f"{PLATE}\n\nLayout\n{MAP}", ""),
        (READINGS, MAP),
    ],
    ids=range(9),
)
def test_a_plate_as_it_is_really_saved_gives_the_same_unknowns(by_hand, plate, plate_map):
    fit = leastwise.fit("dose-response", plate, plate_map=plate_map)
    assert [each.name for each in fit.unknowns] == [f"S{n}" for n in range(1, 41)]
    assert [each.x for each in fit.unknowns] == pytest.approx(by_hand, rel=1e-7)
    assert "replicates_disagree" not in [note.code for note in fit.notes]


def test_a_plate_is_found_in_a_workbook(by_hand, tmp_path):
    rows = [[letter, *row] for letter, row in zip("ABCDEFGH", READINGS.tolist(), strict=True)]
    content = workbook(
        Info=[["Reader"]], Result=[["Wavelength", 450], [], ["<>", *range(1, 13)], *rows]
    )
    (path := tmp_path / "plate.xlsx").write_bytes(content)
    fit = leastwise.fit("dose-response", path, plate_map=MAP)
    assert fit.unknowns[7].x == pytest.approx(by_hand[7], rel=1e-7)


@pytest.mark.parametrize(("height", "width"), [(2, 3), (16, 24), (32, 48)])
def test_plates_of_every_size_unfold_row_by_row(height, width):
    def grid(cells):
        rows = zip(ROW_NAMES, cells.astype(str).tolist(), strict=False)
        return "\n".join(
            map("\t".join, [["", *map(str, range(1, width + 1))], *([a, *b] for a, b in rows)])
        )

    x = np.arange(height * width).reshape(height, width)
    fit = leastwise.fit("linear", grid(2 * x + 1), plate_map=grid(x), exclude=width + 1, rows=True)
    assert (fit.n, fit.parameters["beta"].value) == (x.size - 1, 2)
    assert [row["fitted"] for row in fit.to_dict()["rows"]] == np.delete(2 * x + 1, width).tolist()


def test_dilutions_empty_wells_and_a_blank():
    plate = as_grid([[0.1, 0.6, 1.1, 9], [0.3, 0.3, 0.5, 9]])
    plate_map = as_grid([["Blank", 5, 10, ""], ["U 1:10", "U 1:10", "V (2x)", "-"]])
    fit = leastwise.fit("linear", plate, plate_map=plate_map, blank="Blank")
    assert [(each.name, each.y, each.x) for each in fit.unknowns] == [
        ("U", pytest.approx(0.2), pytest.approx(20)),
        ("V", pytest.approx(0.4), pytest.approx(8)),
    ]


def test_compounds_become_groups_with_a_common_blank_and_control():
    plate, plate_map = as_grid(assays.viability_readings()), assays.viability_map()
    fit = leastwise.fit("dose-response", plate, plate_map=plate_map, blank="Blank", control="DMSO")
    assert [g.parameters["ec50"].value for g in fit.groups] == pytest.approx(assays.IC50S, rel=0.05)
    assert [g.parameters["top"].value for g in fit.groups] == pytest.approx([100] * 4, abs=2)


def test_duplicates_that_disagree_are_flagged_and_one_can_be_excluded(by_hand):
    readings = READINGS.copy()
    readings[2, 5] *= 1.4
    fit = leastwise.fit("dose-response", as_grid(readings), plate_map=MAP)
    (note,) = (note for note in fit.notes if note.code == "replicates_disagree")
    assert "S11 (C5, C6)" in note.message
    fit = leastwise.fit(
        "dose-response", as_grid(readings), plate_map=MAP, **note.remedies[1].fields
    )
    assert (fit.unknowns[10].readings, fit.unknowns[10].x) == (
        1,
        pytest.approx(by_hand[10], rel=0.02),
    )


def test_the_noise_of_weak_wells_is_seldom_flagged():
    labels = [(str(row // 2), str(column)) for row in range(8) for column in range(12)]
    plates = (assays.viability_readings(seed).ravel().astype(float) for seed in range(200))
    assert sum(bool(disagreeing_wells(readings, labels)) for readings in plates) <= 20


@pytest.mark.parametrize(
    ("plate", "plate_map", "message"),
    [
        (PLATE, "", "plate of 96 wells"),
        (TWO_WAVELENGTHS, "", "plate of 96 wells"),
        (PLATE, "standards on the left", "grid like the plate"),
        (PLATE, as_grid([["S1"] * 12] * 8), "no standards"),
        (as_grid(READINGS[:4]), MAP, "E1, E2"),
        (PLATE, as_grid([["S1 1:10", *"12"]] * 2, "", " "), "one cell for each column"),
        ("x,y\n1,2\n2,3\n3,5", MAP, "hold no plate"),
    ],
    ids=range(7),
)
def test_a_plate_is_not_fitted_without_a_map_that_suits_it(plate, plate_map, message):
    with pytest.raises(InputError, match=message) as refusal:
        leastwise.fit("linear", plate, plate_map=plate_map)
    assert refusal.value.field == "plate_map"


def test_a_table_that_only_looks_like_a_plate_can_be_fitted():
    table = "Batch,1,2,3\nA,2,4,6\nB,3,6,9"
    assert (
        leastwise.fit("linear", table, layout="rows", x_column="A", y_column="B")
        .parameters["beta"]
        .value
        == 1.5
    )
    fit = leastwise.fit("linear", table, x_column="1", y_column="2")
    assert "look like a plate" in fit.notes[0].message
