"""One analysis of every kind, as the fields that a page would send."""

import numpy as np

# Each of these would do harm if it were ever taken for code or for a formula.
AWKWARD = '=A1+"x\\'
HOSTILE = '"); stop("ran"); raise SystemExit("ran") #'


def table(headings, *columns, separator="\t"):
    rows = [headings, *zip(*columns, strict=True)]
    return "\n".join(separator.join(map(str, row)) for row in rows)


_RNG = np.random.default_rng(4)
S = np.tile([0.5, 1, 2, 4, 8, 16], 2)
STRAIN = np.repeat(["wild type", AWKWARD], 6)
RATE = (np.repeat([10, 14], 6) * S / (2 + S) + _RNG.normal(0, 0.2, 12)).round(2)
KINETICS = table(["Strain", "S (mM)", "v"], STRAIN, S, RATE)
BY_STRAIN = {"table": KINETICS, "x_column": "S (mM)", "y_column": "v", "group_column": "Strain"}
SOIL = np.tile(["clay", "sand", "loam"], 4)
YIELD = (3 + 0.4 * S + (SOIL == "sand") + _RNG.normal(0, 0.3, 12)).round(2)
FIELDS = table(["Soil", "Dose", "Yield"], SOIL, S, YIELD)
LINE = {"x": "1, 3, 4, 6, 8, 9, 11, 14", "y": "1, 2, 4, 4, 5, 7, 8, 9"}
BUDWORMS = table(
    ["Sex", "Dose", "Total", "Dead"],
    "MMMMMMFFFFFF",
    [1, 2, 4, 8, 16, 32] * 2,
    [20] * 12,
    [1, 4, 9, 13, 18, 20, 0, 2, 6, 10, 12, 16],
)
PLATE = (
    "\t1\t2\t3\nA\t0.05\t0.06\t0.41\nB\t0.24\t0.26\t0.43\nC\t0.45\t0.44\t0.7\nD\t0.86\t0.83\t0.72"
)
PLATE_MAP = "\t1\t2\t3\nA\t0\t0\tU1\nB\t1\t1\tU1\nC\t2\t2\tU2\nD\t4\t4\tU2"

ANALYSES = {
    "a line with options": (
        "linear",
        LINE | {"weights": "1/x2", "exclude": "3", "confidence": "99", "predict_x": "5, 7.5"},
    ),
    "a fixed intercept and error bars": ("linear", LINE | {"fix_alpha": "0.125", "y_error": "0.5"}),
    "decimal commas": (
        "linear",
        {
            "table": "Zeit;Weg\n1,5;1.200,5\n2,5;2.100\n3,5;2.950,25\n4,5;;\n5,5;5.020",
            "decimal": "comma",
            "fix_alpha": "1,125",
        },
    ),
    "dates": (
        "linear",
        {
            "table": "Level in 2024\n\nDate,Level\n03/01/2024,5.0\n04/02/2024,5.9\n05/03/2024,7.1",
            "date_order": "day-first",
            "time_unit": "years",
        },
    ),
    "transforms": ("linear", LINE | {"x_transform": "sqrt(x)", "y_transform": "ln(y)"}),
    "unknowns": ("linear", LINE | {"unknowns": "Sample,y\nA,3\nB,6.5", "predict_y": "4"}),
    "x on y": ("x-on-y", LINE),
    "a polynomial": ("polynomial", LINE | {"degree": "3", "standard_errors": "hc3"}),
    "a linearized curve": ("power", LINE | {"derive": "twice = 2*a\nhalf = b/2"}),
    "Lineweaver-Burk": ("michaelis-menten", LINE | {"method": "lineweaver-burk"}),
    "a bound that holds": ("michaelis-menten", LINE | {"bounds": "0 < k_m <= 5"}),
    "fitted weights": ("michaelis-menten", LINE | {"weights": "1/fit"}),
    "a formula": ("formula", LINE | {"formula": "y = τ*(1 - exp(-x/if_))", "title": HOSTILE}),
    "categories": (
        "multiple",
        {
            "table": FIELDS,
            "x_column": ["Dose", "Soil"],
            "y_column": "Yield",
            "reference": "sand",
            "interactions": "on",
        },
    ),
    "a fixed level": (
        "multiple",
        {
            "table": FIELDS,
            "x_column": ["Dose", "Soil"],
            "y_column": "Yield",
            "fix_beta2[sand]": "1",
        },
    ),
    "groups": ("michaelis-menten", BY_STRAIN),
    "a shared parameter": ("michaelis-menten", BY_STRAIN | {"share": "k_m", "weights": "1/x"}),
    "parallel lines": ("linear", BY_STRAIN | {"share": "beta"}),
    "replicates": (
        "linear",
        {"table": table(["t", HOSTILE, "B"], S[:6], RATE[:6], RATE[6:]), "y_column": ["2", "3"]},
    ),
    "computed columns and a condition": (
        "linear",
        {
            "table": FIELDS,
            "compute": "gain = Yield/2\nroot = sqrt(Dose)",
            "x_column": "root",
            "y_column": "gain",
            "where": "Soil != loam",
            "blank": "0.5",
        },
    ),
    "a plate": ("linear", {"table": PLATE, "plate_map": PLATE_MAP}),
    "a ranking": ("compare", LINE | {"models": "linear, power", "formulas": "a*sqrt(x)"}),
    "Sen's slope": ("robust", LINE | {"method": "theil-sen"}),
    "two labels": (
        "logistic",
        {"x": LINE["x"], "y": "bad, bad, good, bad, good, bad, good, good", "event": "bad"},
    ),
    "counts over an exposure": ("poisson", LINE | {"exposure": "1, 2, 2, 3, 2, 4, 3, 5"}),
    "relative potency": (
        "lethal-dose",
        {"table": BUDWORMS, "group_column": "Sex", "share": "beta"},
    ),
    "a natural response": (
        "lethal-dose",
        {"x": "0, 1, 2, 4, 8, 16", "y": "5, 8, 15, 27, 40, 48", "trials": "50"},
    ),
}
