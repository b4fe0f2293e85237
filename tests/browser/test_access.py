import pytest
from axe_playwright_python.sync_playwright import Axe

PAGES = [
    "./",
    "method",
    "linear",
    "linear?example=1&predict_x=3,40&predict_y=5&exclude=2&show=diagnostics",
    "linear?x=1,2,z&y=1,2,3&confidence=0",
    "multiple?table=a,b,c%0A1,2,3%0A2,1,9%0A3,5,4%0A4,4,4%0A5,1,2",
    "plane?example=1&show=turning",
    "michaelis-menten?example=1&show=transformed",
    "formula?example=1&formula=a*(x",
    "compare?example=1",
]


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 360)])
@pytest.mark.parametrize("path", PAGES)
def test_axe_finds_nothing_and_nothing_scrolls_sideways(open_page, path, scheme, width):
    page = open_page(color_scheme=scheme, viewport={"width": width, "height": 800})
    page.goto(path)
    page.evaluate("""document.querySelectorAll("main details:not(:has(.on-open))")
        .forEach((fold) => (fold.open = true))""")
    results = Axe().run(page)
    assert not results.violations_count, results.generate_report()
    assert page.evaluate("document.documentElement.scrollWidth") <= width
