import re
from urllib.parse import parse_qsl, quote

import pytest

from leastwise.models.catalogue import CALCULATORS
from leastwise.web.pages.search import search
from leastwise.web.pages.sketches import HEIGHT, sketch
from leastwise.web.pages.tasks import TASKS
from tests.pages import Visitor


@pytest.mark.parametrize(
    ("query", "name"),
    [
        ("4PL", "dose-response"),
        ("monod", "michaelis-menten"),
        ("Horton", "exponential-plateau"),
        ("brain cousens", "hormesis"),
        ("Tóth", "toth"),
        ("freundlick", "freundlich"),
        ("passing-bablok", "method-comparison"),
        ("linear", "linear"),
        ("LOD", "linear"),
        ("unknowns", "linear"),
        ("how do I find the line of best fit?", "linear"),
        ("Time series", "linear"),
        ("probit", "lethal-dose"),
        ("ld50", "lethal-dose"),
        ("logistic regression", "logistic"),
        ("plate", "dose-response"),
        ("ELISA standard curve in Excel", "dose-response"),
        ("gausian", "gaussian"),
    ],
)
def test_a_search_knows_other_names_and_forgives_a_slip(query, name):
    assert search(query)[0].calculator.name == name


@pytest.mark.parametrize("query", ["spline", "loess", "lasso", "survival", "PCA"])
def test_what_is_not_here_is_not_mistaken_for_something_else(query):
    assert search(query) == []


@pytest.mark.parametrize("task", TASKS, ids=lambda task: task.title)
def test_a_task_opens_with_its_options_and_no_error(client, task):
    link = Visitor(client, f"calculators?q={quote(task.title)}").page.select_one(".cards a")
    visitor = Visitor(client, link["href"])
    assert (visitor.status, visitor.text("h1")) == (200, CALCULATORS[task.calculator].title)
    for name, value in parse_qsl(task.address.partition("?")[2]):
        if name == "open":
            control = visitor.page.select_one(f"#{value}")
            assert all(fold.has_attr("open") for fold in control.find_parents("details"))
        else:
            usual = CALCULATORS[task.calculator].defaults.get(name)
            assert value in (*visitor.fields().getlist(name), str(usual))


def test_a_task_is_done_on_the_data_that_follow(client):
    def opened(query):
        link = Visitor(client, f"calculators?q={query}").page.select_one(".cards a")
        return Visitor(client, link["href"]).send(x="1,2,3,4,5,6", y="2,4,6,8,10,40")

    assert "Theil-Sen" in opened("sen's slope").text("#finding")
    assert "LOD" in opened("lod").text("#calibration")


def test_a_search_works_without_a_script(client):
    assert Visitor(client, "calculators?q=monod").text(".cards h3") == "Michaelis-Menten"
    assert "Nothing has that name" in Visitor(client, "calculators?q=<zzzz>").text("#found")


def test_the_front_page_lists_all_with_the_classics_first_and_stays_light(client):
    names = [link["href"] for link in Visitor(client, "").page.select(".cards a")]
    assert (names[0], sorted(names)) == ("linear", sorted(CALCULATORS))
    assert len(client.get("/").data) < 80_000
    assert client.get("/sips").text.count("action=move") < 30


def test_a_sketch_has_its_curves_shape():
    heights = [HEIGHT - float(y) for y in re.findall(r",([\d.]+)", sketch("gaussian"))]
    assert max(heights[10:-10]) == HEIGHT > 10 * max(heights[0], heights[-1])


@pytest.mark.parametrize(
    ("table", "suggested"),
    [
        ("x,y\n1,2.1\n2,3.9\n3,6.1\n4,7.9\n5,10.1\n6,12", "linear?"),
        ("t,n\n0,10\n1,20.5\n2,39\n3,81\n4,158\n5,325\n6,640", "exponential?"),
        ("a,b,c\n1,5,2\n3,3,9\n2,8,4\n4,1,7", "plane?"),
        ("c,v,k\n1,2,p\n2,4,p\n3,7,p\n1,3,q\n2,6,q\n3,8,q", "group_column=k"),
        ("day,level\n2020-01-01,3\n2021-01-01,4\n2022-01-01,6\n2023-01-01,6", "theil-sen"),
        ("S,WT,Mutant\n1,2,1\n2,4.2,1.9\n3,5.9,3.1\n4,8,4", "y_as=groups"),
        ("old,new\n10,10.4\n20,19.5\n31,31.9\n42,41\n55,56", "method-comparison?"),
    ],
)
def test_suggestions_suit_the_paste_and_carry_it(client, table, suggested):
    front = Visitor(client, "").send(table=table)
    addresses = [button["formaction"] for button in front.page.select("#suggested button")]
    assert front.has("#suggested img")
    front.send(next(each for each in addresses if suggested in each))
    assert (front.status, front.has("#equation"), front.fields()["table"]) == (200, True, table)


def test_a_paste_that_cannot_be_read_is_kept_with_the_reason(client):
    front = Visitor(client, "").send(table="just some words")
    assert front.fields()["table"] == "just some words"
    assert "No rows of numbers" in front.text("#suggested p")


def test_the_straight_line_takes_a_paste_along_and_else_opens_empty(client):
    assert Visitor(client, "").press("Fit a straight line", table="1 2\n2 4").equation == "y = 2x"
    assert Visitor(client, "").press("Fit a straight line").fields()["source"] == "lists"
