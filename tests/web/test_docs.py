import json
import re
import shlex
from dataclasses import fields
from pathlib import Path

import pytest

from leastwise.analysis.inputs import FIELDS
from leastwise.models.catalogue import CALCULATORS
from leastwise.web.serving.settings import Settings

DOCS = Path(__file__).parents[2] / "docs"
API = (DOCS / "api.md").read_text("utf-8")


def cut_like(answer, shown):
    if isinstance(shown, dict):
        return {key: cut_like(answer[key], value) for key, value in shown.items()}
    if isinstance(shown, list):
        return [cut_like(*pair) for pair in zip(answer, shown, strict=True)]
    return answer


@pytest.mark.parametrize(
    ("command", "shown"), re.findall(r"```sh\n(.*?)\n```\s+```json\n(.*?)```", API, re.S)
)
def test_the_api_examples_give_what_they_show(client, command, shown):
    _, _, address, *options = shlex.split(command)
    answer = client.post(address, data="&".join(options[1::2])).json
    assert cut_like(answer, json.loads(shown)) == json.loads(shown)


def test_every_calculator_field_and_flag_is_documented():
    reference = API + (DOCS / "models.md").read_text("utf-8")
    assert [name for name in (*CALCULATORS, *FIELDS) if f"`{name}`" not in reference] == []
    hosting = (DOCS / "hosting.md").read_text("utf-8")
    assert [
        f.name for f in fields(Settings) if f"--{f.name.replace('_', '-')}" not in hosting
    ] == []
