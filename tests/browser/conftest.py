import os
import shutil

import pytest
from marionette_driver.marionette import Marionette
from playwright.sync_api import expect, sync_playwright

from tests.servers import running_server

expect.set_options(timeout=15_000)


def installed(*programs):
    path = next(filter(None, map(shutil.which, programs)), None)
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{programs[0]} is not on the PATH")
    return path


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    """Playwright drives only its own build of Firefox, so this one is driven by Marionette."""
    path, folder = installed("firefox-esr", "firefox"), str(tmp_path_factory.mktemp("firefox"))
    driver = Marionette(bin=path, port=0, headless=True, workspace=folder, gecko_log=folder)
    try:
        driver.start_session()
        yield driver
    finally:
        driver.cleanup()


@pytest.fixture(scope="session")
def address():
    # Under a prefix, so that any address that ignores it fails.
    with running_server("--workers", "0", "--url-prefix", "/fit") as (_, address):
        yield address


@pytest.fixture(scope="session")
def windows(address):
    """A window with scripts and one without, in which each test opens its own tabs.

    A window takes a second to open. Its tabs share nothing, since the page keeps no cookies or
    storage.
    """
    path = installed("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=path, args=["--disable-background-networking"]
        )
        windows = {}
        for has_script in (True, False):
            windows[has_script] = window = browser.new_context(
                base_url=f"{address}/",
                java_script_enabled=has_script,
                permissions=["clipboard-read", "clipboard-write"],
            )
            window.set_default_timeout(15_000)
            window.new_page()  # The window would close with its last tab.
        yield windows


@pytest.fixture
def open_page(windows, address, request):
    """Set SCREENSHOTS to a folder to see how each test ended."""
    pages, problems = [], []

    def opened(has_script=True, viewport=None, color_scheme=None):
        pages.append(page := windows[has_script].new_page())
        if viewport:
            page.set_viewport_size(viewport)
        if color_scheme:
            page.emulate_media(color_scheme=color_scheme)
        page.on("pageerror", lambda error: problems.append(error))
        page.on(
            "console", lambda line: "Security Policy" in line.text and problems.append(line.text)
        )
        page.on(
            "request",
            lambda sent: sent.url.startswith((address, "data:", "blob:")) or problems.append(sent),
        )
        return page

    yield opened
    for page in pages:
        if folder := os.environ.get("SCREENSHOTS"):
            page.screenshot(path=f"{folder}/{request.node.name}.png", full_page=True)
        page.close()
    assert not problems


@pytest.fixture(params=["script", "no-script"])
def page(open_page, request):
    return open_page(has_script=request.param == "script")
