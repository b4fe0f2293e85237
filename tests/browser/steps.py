"""What a person does on a calculator's page."""

from playwright.sync_api import expect


def press(page, name):
    with page.expect_response(lambda response: response.request.method == "POST"):
        page.get_by_role("button", name=name, exact=True).first.click()
    settle(page)


def settle(page):
    page.wait_for_load_state()
    expect(page.locator("#result")).not_to_have_attribute("aria-busy", "true")


def unfold(page, title):
    """Without a script, a section that is made on request has a button inside."""
    fold = page.locator("details", has=page.locator(f"summary:text-is('{title}')"))
    if fold.get_attribute("open") is None:
        fold.locator("summary").click()
    if fold.locator(".on-open").count() and not page.locator("html.has-script").count():
        fold.locator(".on-open").click()
    expect(fold.locator(".on-open")).to_have_count(0)
    settle(page)
    return fold


def choose(page, label, option):
    page.get_by_label(label, exact=True).select_option(option)
    settle(page)


def type_lists(page, **lists):
    for name, values in lists.items():
        page.locator(f"#{name}").fill(values)


def expect_equation(page, equation):
    expect(page.locator("#equation")).to_have_text(equation)
