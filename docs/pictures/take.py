"""Follow the tutorial in Chromium, and take its pictures and the README's.

Run `python -m docs.pictures.take` from the top of a clone, with the test dependencies installed.
It fails if a label that it presses, or a sentence that the tutorial quotes, has changed.
"""

import io
import re
import shutil
from pathlib import Path

from PIL import Image
from playwright.sync_api import Locator, Page, expect, sync_playwright

from tests.servers import running_server

PICTURES = Path(__file__).parent
DOCS = PICTURES.parent
WINDOW = {"width": 1280, "height": 900}
MARGIN = 4


def save(png: bytes, path: Path) -> None:
    """A palette makes the file much smaller."""
    picture = Image.open(io.BytesIO(png)).convert("RGB")
    picture.quantize().save(path, optimize=True)


def take(name: str, *parts: Locator) -> None:
    """Save the least rectangle that holds the parts."""
    page = parts[0].page
    page.mouse.move(0, 0)
    page.evaluate("document.activeElement.blur(); scrollTo(0, 0)")
    boxes = [part.bounding_box() for part in parts]
    left = min(box["x"] for box in boxes) - MARGIN
    top = min(box["y"] for box in boxes) - MARGIN
    right = max(box["x"] + box["width"] for box in boxes) + MARGIN
    bottom = max(box["y"] + box["height"] for box in boxes) + MARGIN
    clip = {"x": left, "y": top, "width": right - left, "height": bottom - top}
    save(page.screenshot(clip=clip, full_page=True), PICTURES / f"{name}.png")


def press(page: Page, label: str) -> None:
    page.get_by_role("button", name=label).first.click()


def follow_tutorial(page: Page) -> None:
    tutorial = (DOCS / "tutorial.md").read_text("utf-8")
    table = re.search(r"```csv\n(.*?)\n```", tutorial, re.DOTALL)[1]
    quoted = " ".join(re.findall(r"^> (.*)", tutorial, re.MULTILINE))

    page.goto("/")
    paste = page.get_by_label("Paste your data")
    paste.fill(table)
    expect(page.get_by_role("button", name="Michaelis-Menten")).to_be_visible()
    paste.evaluate("box => box.scrollTop = 0")
    take("paste", page.locator(".front"))

    press(page, "Michaelis-Menten")
    take("grid", page.get_by_role("region", name="How the table is read"))
    take("warning", page.locator(".notes"), page.locator(".picture"))

    press(page, "Exclude row 11 of Rate 1")
    tests = page.get_by_role("region", name="Do the groups differ?")
    expect(page.locator("#summary")).to_have_text(quoted)
    take("answer", page.get_by_role("heading", name="Parameters by group"), tests)

    page.locator("#fold-plot summary").click()
    page.get_by_label("y label").fill("Rate (µM min^-1)")
    for label in ("Residuals", "Excluded points"):
        page.get_by_role("checkbox", name=label).uncheck()
    page.get_by_label("Replicates as").select_option(label="Mean ± SD")
    page.get_by_label("Size", exact=True).select_option(label="Column (85 mm)")
    press(page, "Calculate")
    with page.expect_download() as figure:
        press(page, "PNG")
    save(figure.value.path().read_bytes(), PICTURES / "figure.png")


def show_a_line(page: Page) -> None:
    page.goto("/linear?example=1")
    downloads = page.get_by_role("button", name="PNG").bounding_box()
    clip = {**WINDOW, "x": 0, "y": 0, "height": downloads["y"] + downloads["height"] + MARGIN}
    save(page.screenshot(clip=clip, full_page=True), DOCS / "screenshot.png")


def main() -> None:
    with running_server("--workers", "0") as (_, address), sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-background-networking"]
        )
        show_a_line(browser.new_page(base_url=address, viewport=WINDOW))
        follow_tutorial(browser.new_page(base_url=address, viewport=WINDOW))


if __name__ == "__main__":
    main()
