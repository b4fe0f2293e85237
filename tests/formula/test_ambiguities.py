import math

import numpy as np
import pytest

import leastwise
from leastwise.formula.parser import parse
from leastwise.formula.pasted import read_formula
from leastwise.messages import InputError

HEADINGS = ("Wavelength (nm)", "Counts", "Temperature", "Date", "Time", "Dose", "Température")


@pytest.mark.parametrize(
    ("formula", "meant"),
    [
        (
            "Counts = a + b*Wavelenght + c*Wavelength^2",
            "Counts = a + b*Wavelength + c*Wavelength^2",
        ),
        ("Counts = a + b*Wavlength", "Counts = a + b*Wavelength"),
        ("Conts = a*Time", "Counts = a*Time"),
        ("Conts = a*x", "Counts = a*x"),
        ("Counts = a*Tiem + b*Dose", "Counts = a*Time + b*Dose"),
        ("Counts = a*Tme + b*Dose", "Counts = a*Time + b*Dose"),
        ("Counts = a*Time + b*Doses", "Counts = a*Time + b*Dose"),
        ("Counts = Dose*exp(-E/Temp)", "Counts = Dose*exp(-E/Temperature)"),
        ("Counts = a*Time + b*`Dosse`", "Counts = a*Time + b*Dose"),
    ],
)
def test_a_misspelt_column_is_refused_with_the_mended_formula(formula, meant):
    with pytest.raises(InputError, match="Did you mean") as refusal:
        read_formula(formula, HEADINGS)
    assert refusal.value.remedies[0].fields == {"formula": meant}


@pytest.mark.parametrize("name", ["Time0", "bTime", "Dose50", "DoseMax", "rate", "base", "Count"])
def test_a_parameter_may_be_named_after_a_column(name):
    assert read_formula(f"Counts = {name}*Time", HEADINGS).parameters == (name,)


def test_the_amplitude_may_be_named_after_the_only_column_left_for_y():
    assert read_formula("Count*exp(-Time/tau)", ("Time", "Counts")).parameters == ("Count", "tau")


@pytest.mark.parametrize(
    ("formula", "meant", "other"),
    [
        ("a*exp(-(x - m)^2/(2*e^2))", "a*exp(-(x - m)^2/(2*e^2))", "a*exp(-(x - m)^2/(2*exp(2)))"),
        ("d*x^b/(e^b + x^b)", "d*x^b/(e^b + x^b)", "d*x^b/(exp(b) + x^b)"),
        ("e^a*x^b", "exp(a)*x^b", "e1^a*x^b"),
    ],
)
def test_e_under_a_constant_power_gets_a_question(formula, meant, other):
    read = read_formula(formula)
    (question,) = read.notes
    assert (read.expression, question.level) == (parse(meant), "warning")
    answered = read_formula(question.remedies[0].fields["formula"])
    assert (answered.expression, answered.notes) == (parse(other), ())


@pytest.mark.parametrize("formula", ["a/e*exp(-x^2/e^2)", "a*e^(-b*x) + e"])
def test_e_is_a_parameter_where_it_also_stands_alone(formula):
    read = read_formula(formula)
    assert "e" in read.parameters
    assert not read.notes


@pytest.mark.parametrize("heading", ["e", "Pi"])
def test_a_column_may_be_named_like_a_constant(heading):
    formula = read_formula(f"v = a*{heading} + b*t", (heading, "t", "v"))
    assert formula.expression == parse("a*x1 + b*x2", 2)


def test_a_parameter_called_e_keeps_its_meaning_in_a_derived_quantity():
    fit = leastwise.fit("formula", x=[1, 2, 3], y=[3, 6, 9], formula="e*x", derive="area = e^2")
    assert fit.to_dict()["derived"]["area"]["value"] == pytest.approx(9)


def test_log_in_a_derived_quantity_is_asked_about():
    def derived(text):
        fit = leastwise.fit("linear", x=[1, 2, 3], y=[100, 200, 300], derive=text)
        asked = [note for note in fit.to_dict()["notes"] if note["code"] == "natural_log"]
        return fit.to_dict()["derived"]["p"]["value"], asked

    value, (note,) = derived("q = beta; p = LOG(beta)")
    assert (value, note["level"]) == (pytest.approx(math.log(100)), "warning")
    assert derived(note["remedies"][0]["fields"]["derive"]) == (pytest.approx(2), [])
    assert derived("p = log(beta, 10)") == (pytest.approx(2), [])


def test_a_name_that_is_no_heading_is_asked_about_if_several_columns_could_be_meant():
    time = np.arange(1.0, 7)
    table = {"Time": time, "Mass": 3 * time, "Height": 500 * time**2}
    fit = leastwise.fit("formula", table, formula="size = a*Time^2")
    (question,) = (
        note for note in fit.to_dict()["notes"] if "Which column is size" in note["message"]
    )
    answer = question["remedies"][1]["fields"]
    fit = leastwise.fit("formula", table, formula="size = a*Time^2", **answer)
    assert fit.to_dict()["parameters"]["a"]["value"] == pytest.approx(500)
