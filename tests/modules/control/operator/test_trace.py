import asyncio
import json
import sqlite3
from contextlib import closing

import pytest

from firmware_app.contracts import goals
from firmware_app.contracts.control import GoalFailed, Module
from firmware_app.contracts.storage import Category, Right, Scope
from firmware_app.language.en.personal.details import without_echoes
from firmware_app.modules.control import rights
from firmware_app.modules.control.cues import EndVisit
from firmware_app.modules.storage import control_tables
from tests import virtual


async def leave(rig):
    rig.modules.cues.post(end := EndVisit())
    await asyncio.wrap_future(end.done)


def rows(rig, sql):
    with closing(sqlite3.connect(rig.folder / "usher.db")) as connection:
        return connection.execute(sql).fetchall()


def test_a_turn_shows_why_and_loses_the_visitors_words_with_the_visit(rig, operator):
    async def visit():
        await rig.say("Where is the sauna, zounds?")
        during = await operator.trace()
        await leave(rig)
        return *during, *await operator.trace()

    during, after = rig.play(visit)
    private = during.pop("during_visit")
    assert private["heard"] == "Where is the sauna, zounds?"
    assert list(private["sections"]) == during["sections"] != []
    assert any("first floor" in call["answer"] for call in private["calls"])
    assert during == after
    assert "zounds" not in json.dumps(after)
    assert (after["cause"], after["sources"][0]["document"]) == ("speech", "guide.md")
    assert after["said"] == rig.all("said")[0]
    outcomes = {step["goal"]: step["outcome"] for step in after["steps"] if "goal" in step}
    assert {outcomes[goal] for goal in ("Understand", "Answer", "Speak")} == {"achieved"}
    timings = after["timings"]
    assert 0 < timings["first_clause_ms"] <= timings["speaking_ms"] < timings["ended_ms"]


def test_a_reply_is_kept_without_what_it_echoed(rig, operator):
    rig.talker.script = ["How nice!", "Oh, I hope the divorces go well, Zebedee."]

    async def visit():
        await rig.type("They call me Zebedee.")
        await rig.type("I got divorced.")
        await leave(rig)
        return await operator.trace()

    assert rig.play(visit)[0]["said"] == "Oh, I hope the […] go well, […]."


def test_what_it_recalls_of_a_known_visitor_is_withheld(rig, operator):
    rig.subject = "ana"

    async def visit():
        await rig.type("I love marmalade.")
        await leave(rig)
        assert "marmalade" in (await rig.type("What do you know about me?")).text
        await rig.type("Say that again?")
        await leave(rig)
        return await operator.trace(last=9)

    turns = rig.play(visit)
    assert [turn["said"] for turn in turns[1:]] == ["[personal]"] * 2
    assert not any(word in json.dumps(turns) for word in ("marmalade", '"ana"'))


@pytest.mark.parametrize(
    ("said", "reply"), [("I have a cat", "Cats!"), ("two dogs", "Dog?"), ("I'm Zoë", "Zoë's!")]
)
def test_an_echo_is_found_in_any_form(said, reply):
    assert without_echoes(reply, [said]) == f"[…]{reply[-1]}"


def test_replies_can_be_searched(rig, operator):
    async def visit():
        for words in ("Where is the sauna?", "How much is a towel?", "Where is the sauna?"):
            await rig.type(words)
            rig.clock.skip_days(600 / 86_400)
        searches = (
            {"said": "SAUNA", "last": 9},
            {"since": "2030-05-14T10:05", "until": "2030-05-14T10:15", "last": 9},
            {"number": 1},
            {"said": "s%", "last": 9},
        )
        return [[turn["number"] for turn in await operator.trace(**each)] for each in searches]

    assert rig.play(visit) == [[1, 3], [2], [1], []]


def test_each_category_goes_when_its_retention_ends(rig, operator):
    tables = ("trace", "replies", "escalations", "unanswered", "counts")

    async def visit():
        await rig.type("Where is the helipad?")
        await rig.type("Get me the manager.")
        await leave(rig)

    rig.play(visit)
    for table in tables:
        (provenance,) = set(rows(rig, f"SELECT category, scope, length(author) FROM {table}"))
        assert provenance == (table, "long_term", 3)
    kept = []
    for days in (6, 2, 21, 2, 340, 400):
        rig.clock.skip_days(days)
        rig.play(lambda: asyncio.sleep(0))
        kept.append(sum(bool(rows(rig, f"SELECT 1 FROM {table}")) for table in tables))
    assert kept == [5, 4, 4, 2, 1, 0]
    rig.play(visit)
    assert rows(rig, "SELECT number FROM replies") == [(3,), (4,)]


def test_with_no_retention_no_reply_is_written(rig, operator):
    rig.change("retention", replies_days=0)

    async def visit():
        await rig.type("Hello!")
        await leave(rig)

    rig.play(visit)
    assert rows(rig, "SELECT * FROM sqlite_sequence WHERE name = 'replies'") == []


def test_the_trace_is_bounded(rig, operator, monkeypatch):
    monkeypatch.setattr(
        control_tables, "MAX_ROWS", control_tables.MAX_ROWS | {"trace": 2, "replies": 4}
    )

    async def visit():
        for _ in range(6):
            await rig.type("Hello!")
        return await operator.trace(last=9)

    assert ["steps" in turn for turn in rig.play(visit)] == [False, False, True, True]


def test_temporary_data_goes_with_the_turn_and_session_data_with_the_visit(rig, operator):
    rig.sentences.unfinished.add("I saw a")

    async def visit():
        memory = rig.opened.memory
        await rig.say("I saw a", then_wait_s=0.6)
        assert "I saw a" in repr(memory[Scope.TEMPORARY])
        await rig.say("zebra.")
        assert not any(memory[Scope.TEMPORARY].values())
        assert "zebra" in repr(memory[Scope.SESSION])
        await leave(rig)
        assert "zebra" not in repr(memory)

    rig.play(visit)


def test_a_denial_is_logged_and_no_grant_goes_beyond_the_ceiling(rig):
    too_much = Right(Module.DOMAIN, "read", Category.VISITORS, Scope.LONG_TERM)

    async def tries(storage):
        with pytest.raises(GoalFailed, match="not_permitted"):
            await storage.pursue(goals.OpenSession(rights.FOR_A_VISIT | {too_much}))
        storage.open_session(rights.FOR_A_VISIT)
        with pytest.raises(GoalFailed, match="not_permitted"):
            await storage.seen_by(Module.DOMAIN).visitors()
        with pytest.raises(GoalFailed, match="not_permitted"):
            storage.seen_by(Module.PROMPTING).note(Category.HISTORY, "x", Scope.TEMPORARY)
        return await storage.seen_by(Module.CONTROL).denials()

    with rig.storage() as storage:
        denials = virtual.run(rig.clock, tries(storage))
    assert {(e["module"], e["category"], e["scope"], e["times"]) for e in denials} == {
        ("DAC", "visitors", "long_term", 2),
        ("PRC", "history", "temporary", 1),
    }


def test_what_can_wait_is_written_within_ten_minutes_and_when_it_stops(rig):
    def stored():
        return rows(rig, "SELECT (SELECT count(*) FROM replies), (SELECT body FROM own_state)")[0]

    async def visit(words):
        await rig.type(words)
        await leave(rig)
        return stored()

    async def visits():
        seen = [await visit("Hello!"), await visit("This is amazing!")]
        await asyncio.sleep(640)
        return *seen, stored(), await visit("That is awful.")

    first, second, later, third = rig.play(visits)
    assert (first, later) == (second, third)
    assert (first[0], later[0], stored()[0]) == (0, 2, 3)
    assert len({first[1], later[1], stored()[1]}) == 3
