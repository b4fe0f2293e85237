"""What the script adds."""

import json

import pytest
from playwright.sync_api import expect

from tests.browser.steps import (
    ABC,
    EIGHT,
    choose,
    expect_equation,
    move,
    press,
    settle,
    type_lists,
    unfold,
    upload,
)

LONG_FILE = ("t,a,b\n" + "".join(f"{i},{2 * i},{3 * i}\n" for i in range(70_000))).encode()


@pytest.fixture
def page(open_page):
    page = open_page()
    page.goto("linear")
    return page


def posts_of(page):
    posts = []
    page.on("request", lambda sent: sent.method == "POST" and posts.append(sent))
    return posts


def test_the_result_follows_the_typing_with_one_entry_in_the_history(page):
    type_lists(page, x="1,2,3", y="2,4,6")
    expect_equation(page, "y = 2x")
    press(page, "Calculate")
    entries = page.evaluate("history.length")
    type_lists(page, y="")
    page.locator("#y").press_sequentially("3, 6, 9", delay=90)
    expect_equation(page, "y = 3x")
    expect(page.locator("#y")).to_be_focused()
    assert page.evaluate("history.length") == entries + 1


def test_a_half_typed_list_dims_the_result_and_flashes_no_error(page):
    type_lists(page, x="1,2,3", y="2,4,6")
    expect_equation(page, "y = 2x")
    with page.expect_response(lambda response: response.status == 422):
        type_lists(page, y="2,4")
    expect(page.locator("#staleness")).to_contain_text("Out of date. y")
    expect(page.locator(".error-summary, [aria-invalid]")).to_have_count(0)
    expect(page.locator("#result button:enabled")).to_have_count(0)
    type_lists(page, y="3,6,9")
    expect_equation(page, "y = 3x")
    expect(page.locator("#staleness")).to_be_empty()


def test_slow_work_is_not_sent_at_each_key_and_can_be_cancelled(page):
    type_lists(page, x="1,2", y="2,4")
    expect_equation(page, "y = 2x")
    page.route("**/linear", lambda route: None)
    type_lists(page, y="3,6")
    expect(page.get_by_role("progressbar")).to_be_visible()
    page.wait_for_function("() => performance.now() - pace.startedAt > SLOWEST_FOLLOWED_MS")
    page.get_by_role("button", name="Cancel").click()
    posts = posts_of(page)
    page.locator("#y").press_sequentially("000", delay=100)
    expect(page.locator("#staleness")).to_have_text("Out of date. Press Calculate.")
    assert not posts


def test_back_and_reload_lose_nothing(page):
    type_lists(page, x="1,2,3", y="2,4,6")
    press(page, "Calculate")
    type_lists(page, y="3,6,9")
    press(page, "Calculate")
    upload(page, ABC.encode())
    for step, equation in [
        (page.reload, "a = 2·t"),
        (page.go_back, "y = 3x"),
        (page.go_back, "y = 2x"),
    ]:
        step()
        expect_equation(page, equation)
    expect(page.locator("#y")).to_have_value("2,4,6")
    type_lists(page, y="5,10,15")
    page.get_by_role("link", name="Method").click()
    page.go_back()
    expect_equation(page, "y = 5x")


def test_a_long_file_outlives_a_move_a_reload_and_a_change_on_disk(page, tmp_path):
    (path := tmp_path / "long.csv").write_bytes(LONG_FILE)
    upload(page, path)
    choose(page, "Role of b", "y")
    path.write_text(ABC)
    move(page, "Curves", "Polynomial")
    expect_equation(page, "b = 3·t")
    page.reload()
    expect_equation(page, "b = 3·t")
    with page.expect_download() as download:
        page.get_by_role("button", name="CSV").click()
    assert len(download.value.path().read_text().splitlines()) > 70_000
    upload(page, path)
    expect(page.locator("#result")).to_contain_text("5 of 5 rows used")
    for _ in range(2):
        page.go_back()
        expect_equation(page, "b = 3·t")
    expect(page.locator("h1")).to_have_text("Linear regression")


def test_a_file_is_dropped(page):
    dropped = page.evaluate_handle(
        """(text) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([text], "run.csv"));
        return transfer;
    }""",
        ABC,
    )
    page.locator("#calculator").dispatch_event("drop", {"dataTransfer": dropped})
    expect_equation(page, "a = 2·t")


def test_a_point_is_pointed_at_and_excluded(page):
    type_lists(page, x="1,2,3,4,5", y="2,4,9,8,10")
    press(page, "Calculate")
    plot = page.locator("#plot")
    left, top, *_ = next(p for p in json.loads(plot.get_attribute("data-points")) if p[2] == "3")
    box = plot.bounding_box()
    plot.hover(position={"x": left * box["width"], "y": top * box["height"]})
    expect(page.locator("#pointed")).to_contain_text("Row 3")
    button = page.locator("#pointed").get_by_role("button", name="Exclude").bounding_box()
    page.mouse.move(button["x"] + 20, button["y"] + 20, steps=15)
    page.mouse.click(button["x"] + 20, button["y"] + 20)
    expect_equation(page, "y = 2x")
    expect(page.locator("#exclude")).to_have_value("3")


def test_an_ambiguity_opens_the_control_that_settles_it(page):
    type_lists(page, x="1,200\n2,400\n3,600", y="1\n2\n3")
    press(page, "Calculate")
    page.locator(".error-summary a").click()
    expect(page.get_by_label("Decimal mark")).to_be_focused()
    choose(page, "Decimal mark", "Comma (1,5)")
    expect_equation(page, "y = 0.833333x")


def test_lists_and_parameters_follow_the_formula(page):
    type_lists(page, x="1,2,3", y="2,8,18")
    move(page, "Any curve", "Your own formula")
    page.locator("#formula").press_sequentially("a*x2")
    expect(page.locator("#x2")).to_be_visible()
    page.keyboard.press("ArrowLeft")
    page.keyboard.press("^")
    expect_equation(page, "y = 2x²")
    expect(page.locator("#x2")).to_have_count(0)
    press(page, "Arrhenius")
    expect(unfold(page, "Options").get_by_label("Fix Ea at")).to_be_visible()


def test_the_finder_takes_the_data_along(page):
    type_lists(page, **EIGHT)
    page.get_by_role("button", name="All calculators").click()
    page.get_by_label("Find a calculator").fill("monod")
    expect(page.locator(".cards li")).to_have_count(1)
    page.locator(".cards a").click()
    expect(page.locator("#result")).to_contain_text("Vmax")
    page.go_back()
    expect_equation(page, "y = 0.545455 + 0.636364x")


def test_groups_are_sorted_and_copied(page):
    rows = (f"{x},{x * (g % 7 + 1) + x % 2},G{g}" for g in range(1, 13) for x in range(4))
    page.locator("#source-table").check()
    type_lists(page, table="\n".join(["x,y,well", *rows]))
    settle(page)
    press(page, "Group by well")
    table = page.locator("table.sortable").first
    table.get_by_role("button", name="β").first.dblclick()
    expect(table.locator("tbody th").first).to_have_text("G6")
    page.locator(f"[data-copy={table.get_attribute('id')}]").click()
    copied = page.evaluate("navigator.clipboard.readText()").splitlines()
    assert (len(copied), copied[1].split("\t")[0]) == (13, "G6")

    press(page, "Open G3")
    press(page, "◂ All groups")
    expect(table.locator("tbody th").first).to_have_text("G6")
    for width in (1280, 390):
        page.set_viewport_size({"width": width, "height": 800})
        is_cut = "boxes => boxes.some(box => box.scrollWidth > box.clientWidth + 1)"
        assert not page.locator("#result .scrolls").evaluate_all(is_cut)


def test_a_question_about_a_paste_is_put_at_once(page):
    page.evaluate("navigator.clipboard.writeText('t,v\\n1,2\\n2,4\\n3,ice\\n4,8')")
    page.locator("#source-table").check()
    page.locator("#table").press("Control+v")
    press(page, "Exclude row 3")
    expect_equation(page, "v = 2·t")
