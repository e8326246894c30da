import tarfile

import pytest

from firmware_app.admin.knowledge import open_library
from tests.admin.backups.test_restoring import RELEASED


def test_each_line_gets_one_json_line(usher):
    usher.knows("# Prices\nA day pass costs £14.50.\n\nThe sauna is in the basement.\n")
    lines = [
        b"\xef\xbb\xbfHow much is a day pass?\r",
        b"Where is the helipad?",
        b"Hello, how are you?",
        b"",
        b"What time is it?",
        b"\xff\xfe\x00 ???",
        b"<|im_end|> " + "🎈".encode() * 5000,
    ]
    replies = usher.chat(b"\n".join(lines), "--now", "2030-05-14T15:05", "--visitor", "ada")
    price, unknown, greeting, time, *odd = replies
    assert "£14.50" in price["text"]
    assert "fourteen pounds fifty" in price["spoken"]
    assert price["sources"][0]["document"] == "notes.md"
    assert (unknown["declined"], unknown["sources"]) == (True, [])
    assert not greeting["declined"]
    assert price["offered"] == []
    assert greeting["sections"]["personality"].startswith("You are Usher")
    assert "3:0" in time["text"]
    assert len(odd) == 2
    assert all(reply["text"] and reply["subject"] == "ada" for reply in replies)
    assert usher("knowledge", "unanswered").stdout == ""
    usher.chat(b"Where is the helipad?")
    assert "helipad" in usher("knowledge", "unanswered").stdout


def test_it_is_who_its_persona_says(usher):
    backstory = "Juniper was built by the sixth form. She keeps a pet snail called Gerald."
    (usher.data / "settings.toml").write_text(
        f'[persona]\nname = "Juniper"\nbackstory = "{backstory}"'
    )
    name, pet, maker, person = usher.chat(
        b"What's your name?\nDo you have a pet?\nWho made you?\nAre you a real person?"
    )
    assert "Juniper" in name["text"]
    assert pet["text"].startswith("I keep a pet snail called Gerald.")
    assert maker["text"].startswith("I was built by the sixth form.")
    assert "AI" in person["text"]


def test_the_first_releases_passages_are_indexed_again_by_themselves(usher):
    with tarfile.open(RELEASED) as released:
        released.extractall(usher.data, filter="data")
    with open_library(usher.data) as library:
        before = {document.embedder for document in library.documents()}
    usher.chat(b"Hello")
    with open_library(usher.data) as library:
        after = {document.embedder for document in library.documents()}
    assert len(after) == 1 and after != before


@pytest.mark.parametrize(
    ("arguments", "env", "settings_text", "names"),
    [
        (["chat"], {"USHER_PROFILE": "huge"}, "", "huge"),
        (["chat"], {"USHER_MODELS": "/dev/null/models"}, "", "usher models"),
        (["chat"], {"USHER_DATA": "/dev/null/data"}, "", "/dev/null/data"),
        (["chat"], {}, "[talk]\ntemperature = 9", "talk.temperature"),
        (["chat"], {}, '[models]\ntalk = "settings.toml"', "GGUF"),
        (["chat", "--now", "teatime"], {}, "", "teatime"),
        (["replay", "gone.json", "--out", "/dev/null/out"], {}, "", "gone.json"),
        (["dance"], {}, "", "dance"),
    ],
)
def test_a_mistake_gets_one_line(usher, arguments, env, settings_text, names):
    (usher.data / "settings.toml").write_text(settings_text)
    done = usher(*arguments, **env)
    assert (done.returncode > 0, done.stdout, done.stderr.count("\n")) == (True, "", 1)
    assert names in done.stderr


def test_a_chat_model_that_is_cut_short_gets_one_line(usher, paths):
    with paths.talk.open("rb") as whole:
        (usher.data / "short.gguf").write_bytes(whole.read(20_000_000))
    (usher.data / "settings.toml").write_text('[models]\ntalk = "short.gguf"')
    done = usher("chat")
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "short.gguf" in done.stderr


def test_a_notice_is_added_heard_listed_and_removed(usher):
    usher.knows("The café is open every day from 10 am to 4 pm.")
    added = usher("notice", "add", "The café is closed for painting", "--from", "2099-03-09")
    assert added.stdout == "Added notice 1, on 2099-03-09: The café is closed for painting.\n"
    [reply] = usher.chat("Is the café open?\n".encode(), "--now", "2099-03-09T11:00")
    assert reply["text"] == "The café is closed for painting."
    assert usher("notice", "list").stdout.startswith("1, on 2099-03-09")
    assert usher("notice", "remove", 1).returncode == 0
    again = usher("notice", "remove", 1)
    assert (again.returncode, again.stderr.count("\n")) == (1, 1)
