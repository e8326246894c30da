import argparse
import re
import runpy
from pathlib import Path
from types import SimpleNamespace

import pytest
from fastapi.routing import APIRoute

from firmware_app.contracts.control import Module

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
MANUAL = "\n".join(page.read_text("utf-8") for page in PAGES)
MOST_WORDS = 21_000


@pytest.fixture(scope="module")
def reference():
    return SimpleNamespace(**runpy.run_path(str(ROOT / "scripts/reference")))


def test_the_reference_is_up_to_date(reference):
    assert reference.PAGE.read_text("utf-8") == reference.page(), "Run scripts/reference."


@pytest.mark.parametrize(
    ("comment", "name"),
    [
        ("# The loudness of the voice.", "audio.volume"),
        ("# The BCM number.", "lines.NAME.gpio"),
        ("# The wait between two openers.", "social.initiative.between_tries_s"),
    ],
)
def test_a_setting_needs_a_description(reference, comment, name):
    files = (reference.DEFAULTS, reference.SOCIAL_TUNING)
    with pytest.raises(reference.Undescribed, match=name):
        reference.settings_section(*(f.read_text("utf-8").replace(comment, "") for f in files))


def test_a_command_and_an_option_each_need_a_description(reference):
    top = argparse.ArgumentParser(prog="usher")
    commands = top.add_subparsers()
    wave = commands.add_parser("wave", help="wave a hand")
    fast = wave.add_argument("--fast", action="store_true")
    with pytest.raises(reference.Undescribed, match="usher wave --fast"):
        list(reference.command_lines(top))
    fast.help = "wave quickly"
    assert "  - `--fast`: wave quickly" in list(reference.command_lines(top))
    commands.add_parser("bow")
    with pytest.raises(reference.Undescribed, match="usher bow"):
        list(reference.command_lines(top))


def test_a_route_needs_a_description_and_its_queries_are_listed(reference):
    def wave(hand: str): ...

    with pytest.raises(reference.Undescribed, match="GET /api/wave"):
        reference.route_row(APIRoute("/api/wave", wave))
    wave.__doc__ = "Waves."
    assert "Waves. Takes `hand`." in reference.route_row(APIRoute("/api/wave", wave))


@pytest.mark.parametrize(
    "page",
    [*PAGES, ROOT / "CHANGELOG.md", ROOT / "training/README.md"],
    ids=lambda page: str(page.relative_to(ROOT)),
)
def test_links_lead_somewhere(page):
    for target, heading in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        path = page.parent / target if target else page
        assert path.exists(), target
        if heading:
            headings = re.findall(r"^#+ (.+)", path.read_text("utf-8"), re.M)
            assert heading in [each.lower().replace(" ", "-") for each in headings]


def test_each_test_that_the_docs_name_exists():
    named = re.findall(r"\[`(test_\w+)`\]\(\.\./([^)]+)\)", MANUAL)
    assert len(named) >= len(Module)  # the architecture page names one for each
    assert [name for name, path in named if f"def {name}(" not in (ROOT / path).read_text()] == []


def test_the_manual_is_within_its_length():
    assert len(MANUAL.split()) <= MOST_WORDS


def test_each_page_that_the_repository_names_exists():
    folders = (
        "config",
        "firmware_app",
        "image",
        "models",
        "scripts",
        "systemd",
        "tests",
        "training",
    )
    files = [*ROOT.iterdir(), *(file for name in folders for file in (ROOT / name).rglob("*"))]
    named = {
        (str(file.relative_to(ROOT)), page.decode())
        for file in files
        if file.is_file() and file.suffix not in (".pyc", ".npz")
        for page in re.findall(rb"docs/[\w-]+\.md", file.read_bytes())
    }
    assert named
    assert {(file, page) for file, page in named if not (ROOT / page).exists()} == set()
