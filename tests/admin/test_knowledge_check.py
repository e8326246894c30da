"""What the operator is told about the parts of a file that were left out."""

import os
import re

import pytest

from firmware_app.admin import knowledge
from firmware_app.admin.backups.making import back_up
from firmware_app.admin.backups.restoring import restore
from firmware_app.admin.console import package
from firmware_app.cli import main
from firmware_app.contracts.blocks import LeftOut
from firmware_app.modules.domain import editing
from firmware_app.runtime.clock import SystemClock
from scripts.bench.growth import StandIn

ROWS = 2_000
EVENTS = "Event,Date\nQuiz,2030-06-01\n" + "".join(f"Talk {n},2030-02-30\n" for n in range(ROWS))


@pytest.fixture
def usher(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("USHER_DATA", str(tmp_path / "data"))
    monkeypatch.setattr(os, "nice", lambda increment: 0)
    monkeypatch.setattr(knowledge.KnowledgeEditor, "_embedder", StandIn())

    def usher(action, files=()):
        for name in files:
            (tmp_path / name).write_text(files[name], "utf-8")
        assert main(["knowledge", action, *(str(tmp_path / name) for name in files)]) == 0
        return capsys.readouterr().out

    return usher


def test_adding_is_brief_and_checking_is_whole(usher):
    added = usher("add", {"events.csv": EVENTS})
    assert "Left out 2,000 parts" in added and "Talk 0" in added and "not a real date" in added
    assert len(added.splitlines()) < 10 and "usher knowledge check" in added
    checked = usher("check")
    assert all(f"Talk {n}" in checked for n in range(ROWS))

    usher("add", {"events.csv": "Event,Date\nQuiz,2030-06-01\n"})
    assert usher("check").startswith("Nothing was left out")


def test_adding_is_brief_when_each_row_has_its_own_reason(usher):
    rows = "".join(f"Talk,{2030 + n}-02-30\n" for n in range(60))
    added = usher("add", {"events.csv": f"Event,Date\nQuiz,2030-06-01\n{rows}"})
    assert sum(map(int, re.findall(r"Left out (\d+)", added))) == 60
    assert len(added.splitlines()) < 20


def test_facts_that_disagree_are_named_with_both_sources(usher):
    usher("add", {"leaflet.md": "# Tickets\n\nAn adult ticket costs £8."})
    for told in (usher("add", {"a.csv": "Ticket,Price\nAdult,£9\n"}), usher("check")):
        assert told.splitlines()[-3:] == [
            "These disagree. Visitors hear the first, which is newer:",
            "    An adult ticket costs £9.  [a.csv]",
            "    An adult ticket costs £8.  [leaflet.md > Tickets]",
        ]


def test_a_part_is_quoted_as_one_short_line_of_plain_text(usher, tmp_path):
    with knowledge.open_library(tmp_path / "data") as library:
        usher("add", {"a.md": "We sell tea."})
        part = LeftOut("page 1", "\x1b[2J\nword " * 500, "it is odd")
        passages = library.passages("a.md")
        library.store([knowledge.ReadFile("a.md", passages, knowledge.ALWAYS, left_out=[part])])
    _, quoted = usher("check").splitlines()
    assert quoted.isprintable() and len(quoted) < 200


@pytest.mark.parametrize("way", ["backup", "export"])
def test_the_findings_outlast_a_correction_and_go_to_another_kiosk(usher, tmp_path, way):
    usher("add", {"z.md": "We sell tea.\n\nParking costs £3."})
    usher("add", {"events.csv": EVENTS, "a.md": "Parking costs £4."})
    data, other, file = tmp_path / "data", tmp_path / "other", tmp_path / "sent" / "file"
    with knowledge.open_library(data) as library:
        before = library.check()
        for name, text in (("z.md", "We sell cake."), ("events.csv", None)):
            version = knowledge.version_of(library.opened(name)[0])
            library.revise(
                name, version, lambda old, t=text: editing.reworded(old, 0, t) if t else old
            )
    assert before.left_out and before.disagreements[0].first.document == "a.md"
    file.parent.mkdir()
    other.mkdir()
    if way == "backup":
        back_up(data, file, SystemClock())
        restore(other, file, SystemClock())
    else:
        package.write(data, file)
        package.take_in(other, file, knowledge.untold)
    with knowledge.open_library(other) as library:
        assert library.check() == before
