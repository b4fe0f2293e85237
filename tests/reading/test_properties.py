"""Seeded properties: any style reads back the same, and any text gives a result or a message."""

import random
from contextlib import suppress

import numpy as np
import pytest

from leastwise.messages import InputError
from leastwise.reading import Choices, read_number, read_points, read_values
from tests.reading.support import from_lists, from_table, numbers

NUMBER_STYLES = [
    lambda value: f"{value:.2f}",
    lambda value: f"{value:.2f}".replace(".", ","),
    lambda value: f"{value:,.2f}",
    lambda value: f"{value:,.2f}".translate(str.maketrans(",.", ".,")),
    lambda value: f"{value:,.2f}".translate(str.maketrans(",.-", "\u00a0,−")),
    lambda value: f"{value:,.2f}".replace(",", "'"),
    lambda value: f"{value:.9E}",
    lambda value: f"${value:,.2f}" if value >= 0 else f"(${-value:,.2f})",
]
ROW_STYLES = [
    lambda cells: ",".join(f'"{cell}"' if "," in cell else cell for cell in cells),
    lambda cells: ", ".join(f'"{cell}"' for cell in cells),
    ";".join,
    "\t".join,
    lambda cells: " ".join(cell or "NA" for cell in cells),
    lambda cells: "".join(cell.rjust(18) for cell in cells),
    lambda cells: "".join(cell.ljust(18) for cell in cells),
    lambda cells: f"| {' | '.join(cells)} |",
]
PIECES = [
    *"0123456789" * 2,
    *",,;\t\n\n\n\n  ..-+e\"'()[]{}#%|&:/=$−²\0\r\u00a0\ud800",
    *["x", "y", "NA", "Total", "2024-01-05", "1/2/2024", "12:30", "Jan", "sep=", "1,200", "inf"],
    *["2020", "---", "1,2\n", "3 4\n", "x,y\n", "fitted,residual\n", "(s)", "\n\n"],
]


def random_table(rng):
    scale = rng.choice([10, 1000, 10**6])
    width, height = rng.randint(2, 4), rng.randint(5, 12)
    return [[round(rng.uniform(-scale, scale), 2) for _ in range(width)] for _ in range(height)]


@pytest.mark.parametrize("seed", range(200))
def test_a_table_in_any_style_reads_back(seed):
    rng = random.Random(seed)
    values, number, line = random_table(rng), rng.choice(NUMBER_STYLES), rng.choice(ROW_STYLES)
    rows = [[number(value) for value in row] for row in values]
    names = ["dose", "signal", "mass", "heat"][: len(rows[0])]
    if rng.random() < 0.4:
        gap = rng.randrange(len(rows))
        rows[gap][rng.randrange(len(names))] = ""
        del values[gap]
    if rng.random() < 0.4:
        names, rows = ["name", *names], [[f"s{i}", *row] for i, row in enumerate(rows)]
    lines = [line(row) for row in rows]
    if rng.random() < 0.3:
        lines.insert(rng.randrange(len(lines)), "")
    above = rng.choice([[], ["Trial 7, bench B", ""], ["# saved 2024-01-05"]])
    below = rng.choice([[], [line(["Total", *rows[0][1:]])], ["", "Source: our lab, 2024"]])
    text = rng.choice(["\n", "\r\n"]).join([*above, line(names), *lines, *below])
    assert numbers(from_table(text, predictor_fields=None)) == np.transpose(values).tolist(), text


@pytest.mark.parametrize("seed", range(100))
def test_lists_in_any_style_read_back(seed):
    rng = random.Random(seed)
    columns = np.transpose(random_table(rng))[:2].tolist()
    number, separator = rng.choice(NUMBER_STYLES), rng.choice(["\n", "; ", "\t", " ", ", "])
    wrapper = rng.choice(["{}", "{}\n", "Mass (g)\n{}", "x = [{}]"])
    texts = [wrapper.format(separator.join(map(number, column))) for column in columns]
    assert numbers(from_lists(*texts)) == columns, texts


def check_any_text(rng):
    one, other = ("".join(rng.choices(PIECES, k=rng.choice([2, 8, 30]))) for _ in range(2))
    choices = {
        "decimal": rng.choice(["auto", "point", "comma"]),
        "predictor_fields": rng.choice([("x",), ("x",), None]),
    }
    like = from_lists(rng.choice(["1 2", "2024-01-01 2024-01-02"]), "1 2").predictors[0]
    for read in (
        lambda: numbers(from_table(one + other, **choices)),
        lambda: numbers(from_lists(one, rng.choice([one, other, ""]), decimal=choices["decimal"])),
        lambda: read_number(one, "fix_alpha"),
        lambda: read_values(one, "predict_x", like, Choices()),
        lambda: read_points(one, "predict_x", [like, like], Choices()),
    ):
        with suppress(InputError):
            assert np.isfinite(read()).all()


@pytest.mark.parametrize("seed", range(200))
def test_any_text_gives_a_result_or_a_message(seed):
    check_any_text(random.Random(seed))


def preamble(rng):
    """Rows of cells, as are the parts below."""
    values = [
        ["5"],
        ["0.25"],
        ["2024-03-05"],
        ["10:15:00"],
        ["on"],
        ["0", "100"],
        ["1.5", "mm"],
        [],
    ]
    names = ["Gain", "Slit width", "Operator", "Date:", "Start", "Lamp", "Range", "Serial no."]
    lines = [[rng.choice(names), *rng.choice(values)] for _ in range(rng.randint(1, 12))]
    for _ in range(rng.randint(0, 3)):
        extra = rng.choice([[], ["[Settings]"], ["# saved at 10:15"], ["Model 5 reader"]])
        lines.insert(rng.randrange(len(lines)), extra)
    return lines


def other_table(rng):
    width, height = rng.randint(2, 5), rng.randint(1, 4)
    title = rng.choice([[], [["Results"]], [["Plate 2"], []]])
    body = [[f"{rng.uniform(0, 9):.3f}0" for _ in range(width)] for _ in range(height)]
    if rng.random() < 0.5:
        return [*title, ["peak", "area", "height", "width", "tail"][:width], *body]
    plate = [[letter, *row] for letter, row in zip("ABCD", body, strict=False)]
    return [*title, ["", *map(str, range(1, width + 1))], *plate]


def footer(rng, width):
    statistics = [[name, *["4.5"] * (width - 1)] for name in ("Mean", "SD")]
    return rng.choice(
        [
            statistics,
            [[], *statistics],
            [["End of data"]],
            [[], ["Source: our lab, 2024"]],
            [[], *preamble(rng)],
        ]
    )


def wrapped_table(rng):
    values = random_table(rng)
    width = len(values[0])
    head = [["dose", "signal", "mass", "heat"][:width]]
    if rng.random() < 0.3:
        head.append(["mM", "mV", "g", "kJ"][:width])
    body = [[f"{value:.2f}" for value in row] for row in values]
    if rng.random() < 0.25:
        body[3:3] = [*rng.choice([[], [[]], [[], ["Run 2"]]]), *head]
    is_first = rng.random() < 0.5
    parts = [
        (0.7, [*preamble(rng), *rng.choice([[], [[]], [["Data"]], [[], ["Run 1"]]])]),
        (0.6 * is_first, [[], *other_table(rng), []]),
        (1, head + body),
        (0.5, footer(rng, width)),
        (0.6 * (not is_first), [[], *other_table(rng)]),
    ]
    lines = [line for chance, part in parts if rng.random() < chance for line in part]
    separator = rng.choice([",", ";", "\t", "  "])
    if separator != "  " and rng.random() < 0.5:  # As a spreadsheet saves it.
        lines = [line + [""] * (max(map(len, lines)) - len(line)) for line in lines]
    quote = '"{}"'.format if separator == "," else str
    text = "\n".join(separator.join(quote(c) if "," in c else c for c in line) for line in lines)
    return text, np.transpose(values)[:2].tolist()


def test_a_wrapped_table_gives_its_own_values_or_a_question():
    questions = 0
    for seed in range(400):
        text, expected = wrapped_table(random.Random(seed))
        try:
            assert numbers(from_table(text)) == expected, text
        except InputError:
            questions += 1
    assert questions <= 4
