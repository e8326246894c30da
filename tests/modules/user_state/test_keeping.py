"""Expiry, erasure, and files from before there were voiceprints."""

from argparse import Namespace
from contextlib import closing
from datetime import timedelta

import pytest
import sqlite_utils

from firmware_app.cli import visitors
from firmware_app.contracts.requests import ForgetVisitor
from firmware_app.language import language
from firmware_app.language.en.identity import as_words
from firmware_app.modules.storage.migrations import visitor_migrations
from tests.modules.user_state.rig import SENTENCE
from tests.social.lobby import ABOUT_HER, HER_WORDS, traces

CLAIM = f"Hello, it's Zelphine. {SENTENCE}"


@pytest.mark.parametrize("how", ["asked", "operator", "expiry"])
def test_erasure_takes_the_print_and_the_code_too(rig, front, how):
    subject, code = front.enrolled("Zelphine", "I love quokkas.")
    (row,) = front.rows("enrolments")
    blobs = [each for each in row if isinstance(each, bytes)]
    assert [each in front.on_disk() for each in blobs] == [True, True]

    async def visit():
        await front.says("Zelphine", CLAIM)
        if how == "asked":
            assert await front.says("Zelphine", "Forget me.") == language.line(
                "memory.common.erased"
            )
        elif how == "operator":
            await front.ask(ForgetVisitor(subject))
        else:
            await front.leave()
            rig.clock.skip_days(366)
        await front.wait(35)
        assert (front.holds_nobody(), traces(front.on_disk())) == (True, [])
        assert blobs[1] not in front.on_disk()
        assert language.line("consent.no_match") in await front.says("Zelphine", CLAIM)
        assert (await rig.type(as_words(code))).text == language.line("consent.wrong_code")

    rig.play(visit)


def test_a_stranger_who_asks_to_be_forgotten_is_told_how(front):
    front.enrolled("Zelphine")
    assert front.hears("Zelphine", "Forget me.") == (language.line("consent.to_forget"), None)


def test_a_return_renews_the_term(rig, front):
    subject, _ = front.enrolled("Zelphine")
    for _ in range(2):
        rig.clock.skip_days(300)
        assert front.hears("Zelphine", CLAIM)[1] == subject


def test_a_longer_setting_does_not_stretch_the_term_agreed(rig, front, monkeypatch, capsys):
    rig.change("social", keep_days=30)
    front.enrolled("Zelphine")
    rig.change("social", keep_days=365)
    monkeypatch.setenv("USHER_DATA", str(rig.folder))
    visitors.main(Namespace(action="list"))
    assert f"expires {(rig.clock.local() + timedelta(days=30)).date()}" in capsys.readouterr().out
    rig.clock.skip_days(31)
    front.visit(None)
    assert front.holds_nobody()


def test_visitors_stored_before_there_were_voiceprints_are_kept_whole(rig, front):
    front.visit("ada", *ABOUT_HER)
    (row,) = front.rows("visitors")
    (rig.folder / "visitors.db").unlink()
    with closing(sqlite_utils.Database(rig.folder / "visitors.db")) as db:
        visitor_migrations.apply(db, stop_before="v002_enrolments")
        assert "enrolments" not in db.table_names()
        db.table("visitors").insert(dict(zip(db.table("visitors").columns_dict, row, strict=True)))

    front.enrolled("Sam")
    assert row in front.rows("visitors")
    assert front.hears("Zelphine", CLAIM)[1] is None  # she never agreed to a voiceprint
    assert traces(front.visit("ada", "What do you know about me?")[0].text) == list(HER_WORDS)
