"""Read a page as a browser would."""

import base64
import html
import re
from xml.etree import ElementTree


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
