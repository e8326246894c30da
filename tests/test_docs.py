import argparse
import re
import tomllib
from pathlib import Path

import pytest

from firmware_app.cli.arguments import parser

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
MANUAL = "\n".join(page.read_text("utf-8") for page in PAGES)


def keys(table):
    for key, value in table.items():
        yield key
        if isinstance(value, dict):
            yield from keys(value)


def words_of(command):
    for action in command._actions:
        if isinstance(action, argparse._SubParsersAction):
            for name, inner in action.choices.items():
                yield name
                yield from words_of(inner)
        elif not isinstance(action, argparse._HelpAction):
            yield from action.option_strings


def test_every_setting_is_documented():
    defaults = tomllib.loads((ROOT / "config/defaults.toml").read_text("utf-8"))
    sections = (ROOT / "docs/settings.md").read_text("utf-8").split("\n## ")
    text_of = {section.partition("\n")[0]: section for section in sections}
    for page in ("social.md", "memory.md"):
        text_of["social"] += (ROOT / "docs" / page).read_text("utf-8").replace("`on = ", "`on` ")
    missing = [
        f"{name}.{key}"
        for name, table in defaults.items()
        for key in keys(table)
        if f"`{key}`" not in text_of[name]
    ]
    assert missing == []


def test_every_command_and_option_is_documented():
    in_code = {word for span in re.findall(r"`([^`\n]+)`", MANUAL) for word in span.split()}
    assert set(words_of(parser())) - in_code == set()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, heading in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        path = page.parent / target if target else page
        assert path.exists(), target
        if heading:
            headings = re.findall(r"^#+ (.+)", path.read_text("utf-8"), re.M)
            assert heading in [each.lower().replace(" ", "-") for each in headings]


def test_each_test_that_the_docs_name_exists():
    named = re.findall(r"\[`(test_\w+)`\]\(\.\./([^)]+)\)", MANUAL)
    assert len(named) > 40
    assert [name for name, path in named if f"def {name}(" not in (ROOT / path).read_text()] == []
