"""The Python examples in the docs. CI runs them on the installed wheel too."""

import doctest
from pathlib import Path

import pytest

import leastwise

DOCS = Path(__file__).parents[2] / "docs"
PAGES = [page for page in sorted(DOCS.glob("*.md")) if ">>>" in page.read_text("utf-8")]
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_page_gives_what_it_shows(page, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    failed, tried = doctest.testfile(str(page), False, optionflags=FLAGS, encoding="utf-8")
    assert (failed, tried > 0) == (0, True)


def test_the_package_gives_what_its_docstring_shows():
    assert doctest.testmod(leastwise) == (0, 2)
