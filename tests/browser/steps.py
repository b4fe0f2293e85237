"""What a person does on a calculator's page."""

from playwright.sync_api import expect

EIGHT = {"x": "1,3,4,6,8,9,11,14", "y": "1,2,4,4,5,7,8,9"}
ABC = "t,a,b\n1,2,3\n2,4,6\n3,6,9\n4,8,12\n5,10,15"


def has_script(page):
    return page.locator("html.has-script").count() > 0


def press(page, name):
    with page.expect_response(lambda response: response.request.method == "POST"):
        page.get_by_role("button", name=name, exact=True).first.click()
    settle(page)


def settle(page):
    page.wait_for_load_state()
    expect(page.locator("#result:not([aria-busy], .out-of-date)")).to_be_attached()


def take_effect(page):
    """With a script, a change does so by itself."""
    settle(page) if has_script(page) else press(page, "Calculate")


def unfold(page, title):
    """Without a script, a section that is made on request has a button inside."""
    fold = page.locator("details", has=page.locator(f"summary:text-is('{title}')"))
    if fold.get_attribute("open") is None:
        fold.locator("summary").click()
    if fold.locator(".on-open").count() and not has_script(page):
        fold.locator(".on-open").click()
    expect(fold.locator(".on-open")).to_have_count(0)
    return fold


def choose(page, label, option):
    page.get_by_label(label, exact=True).select_option(label=option)
    take_effect(page)


def upload(page, content):
    page.locator("#source-table").check()
    file = {"name": "data", "mimeType": "application/octet-stream", "buffer": content}
    page.locator("#file").set_input_files(file if isinstance(content, bytes) else content)
    take_effect(page)


def fill_table(page, text):
    """The text is folded away once it has been read."""
    page.locator("#source-table").check()
    if not page.locator("#table").is_visible():
        page.locator("#table-text summary").click()
    page.locator("#table").fill(text)
    take_effect(page)


def move(page, menu, calculator):
    page.locator("nav summary", has_text=menu).first.click()
    press(page, calculator)
    expect(page.locator("h1")).to_have_text(calculator)


def type_lists(page, **lists):
    for name, values in lists.items():
        page.locator(f"#{name}").fill(values)


def expect_equation(page, equation):
    expect(page.locator("#result:not(.out-of-date) #equation")).to_have_text(equation)
