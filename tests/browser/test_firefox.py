"""Back and reload, which Firefox handles its own way: it refills forms, and keeps whole pages."""

from marionette_driver import Wait

from tests.browser.steps import ABC

_SHOWN = """const text = (selector) => document.querySelector(selector)?.textContent;
return [text("#result:not(.out-of-date) #equation"), document.getElementById("y")?.value];"""


def expect_shown(firefox, equation, y):
    waiting = Wait(firefox, 15, ignored_exceptions=Exception)
    try:
        waiting.until(lambda _: firefox.execute_script(_SHOWN) == [equation, y])
    finally:
        assert firefox.execute_script(_SHOWN) == [equation, y]


def calculate(firefox, y, equation):
    box = firefox.find_element("id", "y")
    box.clear()
    box.send_keys(y)
    firefox.find_element("id", "calculate").click()
    expect_shown(firefox, equation, y)


def go_back(firefox):
    firefox.execute_script("history.back()")


def test_with_the_script(firefox, address, tmp_path):
    firefox.navigate(f"{address}/linear?x=1,2,3&y=2,4,6")
    calculate(firefox, "3,6,9", "y = 3x")
    firefox.refresh()
    expect_shown(firefox, "y = 3x", "3,6,9")

    (path := tmp_path / "long.csv").write_text(ABC + "\n6,12,18" * 140_000)
    firefox.find_element("id", "source-table").click()
    firefox.find_element("id", "file").send_keys(str(path))
    expect_shown(firefox, "a = 2·t", "3,6,9")
    firefox.refresh()
    expect_shown(firefox, "a = 2·t", "3,6,9")
    go_back(firefox)
    expect_shown(firefox, "y = 3x", "3,6,9")


def test_without_the_script(firefox, address):
    with firefox.using_prefs({"javascript.enabled": False}):
        firefox.navigate(f"{address}/linear?x=1,2,3&y=2,4,6")
        assert not firefox.find_elements("css selector", ".has-script")
        calculate(firefox, "3,6,9", "y = 3x")
        calculate(firefox, "4,8,12", "y = 4x")
        firefox.go_back()
        expect_shown(firefox, "y = 3x", "3,6,9")
        firefox.go_back()
        expect_shown(firefox, "y = 2x", "2,4,6")
