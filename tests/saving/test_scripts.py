"""The scripts are run, and their estimates are compared with those of the fit."""

import numpy as np
import pytest

from tests.in_r import run_r
from tests.saving.analyses import ANALYSES, HOSTILE

WITHOUT_EQUAL = {"Sen's slope", "a natural response"}
# Each script runs in its own environment, and reports what it estimated and what it said.
RUNNER = """
for (path in commandArgs(TRUE)) {
  said <- ""
  withCallingHandlers(
    capture.output(source(path, local = (own <- new.env()))),
    message = function(note) { said <<- conditionMessage(note); invokeRestart("muffleMessage") }
  )
  cat(grepl("no plain equal", said), sprintf("%.17g", own$estimates), "\\n")
}
"""


def script(client, calculator, fields, kind):
    response = client.post(f"/api/{calculator}", data=fields | {"download": kind})
    assert response.status_code == 200, response.text
    return response.text


@pytest.mark.parametrize(("calculator", "fields"), ANALYSES.values(), ids=ANALYSES)
def test_the_python_script_gives_the_same_answer(client, capsys, calculator, fields):
    exec(script(client, calculator, fields, "py"), names := {})
    answer = client.post(f"/api/{calculator}", data=fields).json
    assert names["fit"].to_dict() == answer
    assert capsys.readouterr().out


def last_estimates(answer):
    """Those of the last model in the script: the best, the last group's, or the joint one's."""
    fits = answer.get("groups") or answer.get("ranking", [answer])[:1]
    fits = fits if answer.get("shared") else fits[-1:]
    values = {
        each["value"] for fit in fits for each in fit["parameters"].values() if not each["fixed"]
    }
    return sorted(values)


def test_the_r_script_gives_the_same_estimates_or_says_that_it_cannot(client, tmp_path):
    paths = [tmp_path / f"{number}.R" for number in range(len(ANALYSES))]
    for path, (calculator, fields) in zip(paths, ANALYSES.values(), strict=True):
        path.write_text(text := script(client, calculator, fields, "r"), "utf-8")
        assert "prepared rows" in text
        assert "library(" not in text
    lines = run_r(RUNNER, tmp_path, *paths).splitlines()

    for (name, (calculator, fields)), line in zip(ANALYSES.items(), lines, strict=True):
        lacks_equal, *estimates = line.split()
        assert (lacks_equal == "TRUE") == (name in WITHOUT_EQUAL), name
        if name not in WITHOUT_EQUAL:
            expected = last_estimates(client.post(f"/api/{calculator}", data=fields).json)
            np.testing.assert_allclose(sorted(map(float, estimates)), expected, 2e-5, err_msg=name)


def test_labels_reach_r_only_inside_strings(client):
    labels = [HOSTILE, "é😀"] * 3
    fields = {"x": "1, 1, 2, 2, 3, 3", "y": "1, 2, 2, 4.1, 3.2, 6", "group": labels}
    text = client.post("/api/linear", json=fields | {"download": "r"}).text
    assert '"\\"); stop(\\"ran\\"); raise SystemExit(\\"ran\\") #"' in text
    assert '); stop("ran")' not in text
    assert text.isascii()
