import asyncio
import json
from argparse import Namespace

import pytest

from firmware_app.admin import client
from firmware_app.cli import visitors
from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.requests import (
    ExportVisitor,
    ForgetVisitor,
    ListVisitors,
    ResetPersonality,
)
from firmware_app.language import language
from tests.social.lobby import ABOUT_HER, HER_WORDS, traces, traces_in


@pytest.fixture(autouse=True)
def two_people(rig, lobby):
    lobby.visit("bob", "My name is Bob.")
    lobby.visit("ada", *ABOUT_HER)
    assert traces_in(rig.folder)


@pytest.fixture
def command(rig, monkeypatch, capsys):
    monkeypatch.setenv("USHER_DATA", str(rig.folder))

    def command(action, key=None):
        visitors.main(Namespace(action=action, id=key))
        return capsys.readouterr().out

    return command


async def assert_she_is_gone(rig, lobby):
    assert rig.talker.kept[-1] == ()
    assert traces([lobby.sections("ada"), rig.talker.read[-1], vars(rig.social)]) == []
    assert traces_in(rig.folder) == {}
    await lobby.tell("Lovely weather.")
    assert traces(rig.last_prompt()) == []


@pytest.mark.parametrize("by_operator", [False, True])
def test_forgetting_in_mid_visit_leaves_nothing(rig, lobby, by_operator):
    async def visit():
        await lobby.tell("Hello!", "I have a pet quokka.")
        rig.talker.kept.clear()
        if by_operator:
            assert await lobby.ask(ForgetVisitor("ada")) == {"result": None}
        else:
            assert (await rig.type("Please forget me.")).text == language.line(
                "memory.common.forgotten"
            )
        await asyncio.sleep(2)
        await assert_she_is_gone(rig, lobby)
        await lobby.leave()
        return (await lobby.ask(ListVisitors()))["result"]

    assert [each["id"] for each in rig.play(visit)] == ["bob"]


@pytest.mark.parametrize("after_s", [0.01, 0.3, 0.6, 1.0, 1.3])
def test_a_turn_or_tick_under_way_does_not_bring_her_back(rig, lobby, after_s):
    async def visit():
        turn = asyncio.create_task(rig.type("I have a pet quokka."))
        await asyncio.sleep(after_s)
        await lobby.ask(ForgetVisitor("ada"))
        await turn
        await asyncio.sleep(35)
        await assert_she_is_gone(rig, lobby)

    rig.play(visit)


def test_expiry_while_it_runs_leaves_nothing(rig, lobby):
    async def visit():
        rig.talker.kept.clear()
        rig.clock.skip_days(366)
        await asyncio.sleep(35)
        await assert_she_is_gone(rig, lobby)

    rig.play(visit)


def test_only_those_unseen_for_the_whole_term_expire(rig, lobby):
    rig.clock.skip_days(364)
    lobby.visit("bob", "Hello!")
    assert traces_in(rig.folder)
    rig.clock.skip_days(2)
    assert "Bob" in lobby.visit("bob", "Hello!")[0].text
    assert traces_in(rig.folder) == {}


def test_forget_me_in_a_dropped_guess_erases_nothing(rig, lobby):
    rig.recognising.takes_s = rig.thinking.takes_s = 0.05
    rig.sentences.unfinished.add("Forget me")

    async def visit():
        await rig.say("Forget me", then_wait_s=0.7)
        await rig.say("nots are my favourite flowers.")
        return await lobby.ask(ExportVisitor("ada"))

    assert traces(rig.play(visit)) == list(HER_WORDS)
    assert rig.all("heard")[-1] == "Forget me nots are my favourite flowers."


def test_the_command_exports_all_that_is_held(command):
    exported = json.loads(command("export", "ada"))
    assert (exported["name"], traces(exported["held"])) == ("Zelphine", list(HER_WORDS))
    assert exported["consent"]
    assert "Bob" not in str(exported)


def test_the_command_forgets_one_person(rig, command):
    command("forget", "ada")
    assert traces_in(rig.folder) == {}
    assert [line.split("\t")[:2] for line in command("list").splitlines()] == [["bob", "Bob"]]
    with pytest.raises(UsherError, match="no visitor 'ada'"):
        command("forget", "ada")


@pytest.mark.parametrize("is_running", [True, False])
def test_the_personality_can_be_reset(rig, lobby, is_running):
    lobby.visit(None, "Thank you, that's wonderful!")
    assert rig.social.disposition.traits != rig.settings.persona.traits
    rig.play(lambda: lobby.ask(ResetPersonality())) if is_running else client.send(
        rig.folder, ResetPersonality()
    )
    lobby.visit(None)
    assert rig.social.disposition.traits == rig.settings.persona.traits
