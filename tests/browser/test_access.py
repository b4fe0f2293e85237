import pytest
from axe_playwright_python.sync_playwright import Axe

GROUPS = "c,v,k%0A1,2,p%0A2,4,p%0A3,7,p%0A1,3,q%0A2,6,q%0A3,8,q"
WIDE, NARROW = ("light", 1280), ("dark", 360)
PAGES = [
    ("./", *NARROW),
    ("method", *NARROW),
    ("linear?example=1&predict_x=3,40&predict_y=5&exclude=2&show=diagnostics", *WIDE),
    ("linear?x=1,2,z&y=1,2,3&confidence=0", *NARROW),
    (f"linear?table=%23 A note%0A{GROUPS}&group_column=k&exclude=2", *NARROW),
    (f"multiple?table={GROUPS}&x_column=c&x_column=k&y_column=v", *WIDE),
    ("formula?example=1&formula=a*(x", *WIDE),
    ("compare?example=1", *NARROW),
]


@pytest.mark.parametrize(("path", "scheme", "width"), PAGES)
def test_axe_finds_nothing_and_nothing_scrolls_sideways(open_page, path, scheme, width):
    page = open_page(color_scheme=scheme, viewport={"width": width, "height": 800})
    page.goto(path)
    page.evaluate("""document.querySelectorAll("main details:not(:has(.on-open))")
        .forEach((fold) => (fold.open = true))""")
    results = Axe().run(page)
    assert not results.violations_count, results.generate_report()
    assert page.evaluate("document.documentElement.scrollWidth") <= width
