"""Read a result's tables, and have LibreOffice calculate what was exported."""

import csv
import re
import shutil
import subprocess

import pytest

from tests.pages import text_of
from tests.shared import SHARED_DATA

needs_libreoffice = pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")

TWO_ENZYMES = {
    "x": [1, 2, 5, 10, 20, 50] * 2,
    "y": [20.5, 33.0, 56.1, 70.8, 84.0, 92.1, 12.2, 19.6, 33.9, 42.3, 50.4, 55.3],
    "group": ["wild type"] * 6 + ["mutant"] * 6,
}
_LOCALE = """<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Setup/L10N"><prop oor:name="ooSetupSystemLocale">
<value>{}</value></prop></item></oor:items>"""


def real(name):
    return (SHARED_DATA / "real" / f"{name}.csv").read_text()


def page_of(client, name, **fields):
    def as_text(key, value):
        is_data = isinstance(value, list) and re.fullmatch(r"x\d*|y|group", key)
        return "\n".join(map(str, value)) if is_data else value

    response = client.post(f"/{name}", data={k: as_text(k, v) for k, v in fields.items()})
    assert response.status_code == 200, text_of(response.text)
    return response.text


def table_in(page, title):
    """Its rows of text, with the headings first."""
    table = re.search(rf"<h3>{re.escape(title)}</h3>.*?(<table.*?</table>)", page, re.S)[1]
    rows = re.findall(r"<tr.*?</tr>", table, re.S)
    return [[*map(text_of, re.findall(r"<t[hd][ >].*?</t[hd]>", row, re.S))] for row in rows]


def calculated(path, locale="en-US", separator="\t"):
    """The cells of a text file, once a spreadsheet in that locale has opened it."""
    profile = path.parent / "profile"
    (profile / "user").mkdir(parents=True)
    (profile / "user" / "registrymodifications.xcu").write_text(_LOCALE.format(locale))
    subprocess.run(
        [
            *("soffice", f"-env:UserInstallation={profile.as_uri()}", "--headless"),
            f"--infilter=CSV:{ord(separator)},34,76,1,,0,false,true,false,false,false,0,true",
            *("--convert-to", "txt:Text - txt - csv (StarCalc):9,34,76,1,,0,false,true,false"),
            *("--outdir", path.parent, path),
        ],
        check=True,
        capture_output=True,
        timeout=120,
    )
    return list(csv.reader(path.with_suffix(".txt").read_text().splitlines(), delimiter="\t"))
