"""Raw readings of four everyday jobs, made from known curves with a little seeded noise."""

import numpy as np

LETTERS = "ABCDEFGH"
STANDARDS = 1000 / 3 ** np.arange(7)
UNKNOWNS = np.geomspace(20, 400, 40)
IC50S = (0.1, 0.5, 2, 5)
SUBSTRATE = (0.5, 1, 2, 5, 10, 20)


def as_grid(cells, title="", separator="\t"):
    header = [title, *map(str, range(1, len(cells[0]) + 1))]
    rows = [[letter, *map(str, row)] for letter, row in zip(LETTERS, cells, strict=False)]
    return "\n".join(separator.join(row) for row in [header, *rows])


def elisa_readings(seed=1):
    """Seven standards and a blank run down the first two columns, and 40 unknowns the others."""
    x = np.r_[STANDARDS, 0, UNKNOWNS].reshape(6, 8).T.repeat(2, axis=1)
    noise = np.random.default_rng(seed).normal(1, 0.005, x.shape)
    return ((0.05 + 2.8 * x / (140 + x)) * noise).round(3)


def elisa_map():
    labels = [*(f"{x:.6g}" for x in STANDARDS), "Blank", *(f"S{n}" for n in range(1, 41))]
    return np.array(labels, object).reshape(6, 8).T.repeat(2, axis=1)


def viability_readings(seed=2):
    """Each compound has two rows of ten doses from 100. Then come the control and the blank."""
    doses, ic50s = 100 / 3.0 ** np.arange(10), np.repeat(IC50S, 2)[:, None]
    alive = np.column_stack([1 / (1 + doses / ic50s), np.ones(8), np.zeros(8)])
    return np.random.default_rng(seed).normal(500 + 20_000 * alive, 150).round().astype(int)


def viability_map():
    compounds = [[f"Cpd{1 + row // 2}"] * 10 + ["DMSO", "Blank"] for row in range(8)]
    doses = [[f"{100 / 3**step:.6g}" for step in range(10)] + ["", ""]] * 8
    return f"{as_grid(compounds, 'Compound')}\n\n{as_grid(doses, 'Dose')}"


def isotherm():
    """Γmax is 100 mg/g and K is 0.1 L/mg."""
    ce = np.array([2, 8, 25, 60, 110, 200, 300])
    masses = np.array([50, 51, 49, 50, 50, 52, 50]) / 1e3
    uptake = 10 * ce / (1 + 0.1 * ce) * np.random.default_rng(3).normal(1, 0.005, 7)
    rows = zip((ce + uptake * masses / 0.05).round(2), ce, masses, strict=True)
    lines = [f"{c0},{left},0.05,{mass}" for c0, left, mass in rows]
    return "\n".join(["C0 (mg/L),Ce (mg/L),V (L),m (g)", *lines])


def progress_curves():
    """Vmax is 2 µM/s and Km is 3 mM. The curves are straight for a minute, and then level off."""
    times, noise = np.arange(0, 301, 10), np.random.default_rng(4)
    course = np.where(times <= 60, times, 60 + 70 * (1 - np.exp((60 - times) / 70)))
    columns = [noise.normal(2 * s / (3 + s) * course, 0.2).round(2) for s in SUBSTRATE]
    lines = ["\t".join(map(str, row)) for row in zip(times, *columns, strict=True)]
    return "\n".join(["\t".join(["Time (s)", *(f"{s} mM" for s in SUBSTRATE)]), *lines])
