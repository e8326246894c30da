"""The parts of the benchmark's peer that need no Pipecat."""

import pytest

from firmware_app import bundled
from firmware_app.contracts.errors import UsherError
from scripts.bench.peer import launch
from scripts.bench.peer.prompt import opening_messages

GARDEN = bundled.CONFIG / "venues" / "garden"


def test_there_is_a_command_only_once_the_install_has_finished(tmp_path, monkeypatch):
    monkeypatch.setattr(launch, "ENVIRONMENT", tmp_path)
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin" / "python").touch()
    assert launch.peer_command(GARDEN) is None
    (tmp_path / ".installed").touch()
    assert launch.peer_command(GARDEN)[1:] == ["-m", "scripts.bench.peer", str(GARDEN)]


def test_the_prompt_holds_the_documents_but_not_the_quiz(settings, tmp_path):
    (tmp_path / "guide.md").write_text("# Prices\n\n| Who | Price |\n|---|---|\n| Adult | $16 |\n")
    (tmp_path / "faq.html").write_text("<p>Dogs stay <b>home</b>.</p>")
    (tmp_path / "questions.jsonl").write_text('{"question": "Secret?"}')
    (tmp_path / "now.txt").write_text("2027-05-13T11:20\n")
    prompt = opening_messages(tmp_path, settings.persona)[0]["content"]
    assert all(fact in prompt for fact in ("Adult, $16", "Dogs stay home.", "Thursday 13 May"))
    assert "Secret" not in prompt


def test_a_folder_without_documents_is_refused(settings, tmp_path):
    with pytest.raises(UsherError, match="holds no venue"):
        opening_messages(tmp_path / "absent", settings.persona)
