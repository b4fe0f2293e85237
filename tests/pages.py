"""Read a page as a browser would."""

import base64
import html
import io
import re
from urllib.parse import urljoin
from xml.etree import ElementTree

import openpyxl
from bs4 import BeautifulSoup
from werkzeug.datastructures import MultiDict


def text_of(markup):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", markup)).split())


def element(page, identifier):
    """The text inside the element with this id."""
    return text_of(re.search(rf'<(\w+) [^>]*id="{identifier}"[^>]*>(.*?)</\1>', page, re.S)[2])


def share_link(page):
    return "/" + html.unescape(re.search(r'id="share" href="(.*?)"', page)[1])


def plot_of(page):
    return base64.b64decode(re.search(r'id="plot".*?base64,(.*?)"', page)[1])


def labels_in(svg):
    return [node.text for node in ElementTree.fromstring(svg).iterfind(".//{*}text")]


class Visitor:
    """A browser with no script: it sends what the last page's form holds."""

    def __init__(self, client, address):
        self.client = client
        self._show(client.get(f"/{address}"))

    def _show(self, response):
        self.status, self.page = response.status_code, BeautifulSoup(response.text, "html.parser")

    def fields(self):
        form, fields = self.page.form, MultiDict()
        for control in self.page.find_all(["input", "select", "textarea"]):
            owner = control.get("form") or (control.find_parent("form") or {}).get("id")
            if owner != form["id"] or not control.has_attr("name"):
                continue
            name, kind = control["name"], control.get("type")
            if control.name == "textarea":
                fields.add(name, re.sub("^\r?\n", "", control.text))
            elif control.name == "select":
                fields.add(name, (control.find(selected=True) or control.option)["value"])
            elif kind in ("text", "hidden", "search") or control.has_attr("checked"):
                fields.add(name, control.get("value", ""))
        return fields

    def send(self, address=None, file=None, **changes):
        fields = self.fields().to_dict(flat=False) | changes
        if file is not None:
            fields["file"] = (io.BytesIO(file), "data")
        address = address or self.page.form["action"]
        self._show(self.client.post(urljoin("/", address).split("#")[0], data=fields))
        return self

    def press(self, label, **changes):
        buttons = self.page.find_all("button")
        button = next(b for b in buttons if label in (b.get("aria-label"), b.text.strip()))
        own = {button["name"]: button["value"]} if button.has_attr("name") else {}
        return self.send(button.get("formaction"), **changes | own)

    def text(self, selector):
        return " ".join(" ".join(each.text for each in self.page.select(selector)).split())

    def has(self, selector):
        return self.page.select_one(selector) is not None

    @property
    def equation(self):
        return self.text("#equation, .error-summary li")

    @property
    def roles(self):
        return [value for name, value in self.fields().items() if name.startswith("role_")]


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(content := io.BytesIO())
    return content.getvalue()
