"""The one interface: any subset works, within a budget, and a failure stays where it is."""

import math
import random
from dataclasses import replace
from types import SimpleNamespace

import pytest

from firmware_app.contracts.requests import ExportVisitor
from firmware_app.contracts.social import StatementKind
from firmware_app.social import tick
from tests.social.lobby import ABOUT_HER, traces

ORDER = "mood hygiene narrative strategies profile mental_model personality drives goals initiative"
NAMES = ORDER.split()
SUBSETS = [[], NAMES, *(random.Random(seed).sample(NAMES, seed) for seed in range(1, 10))]


def test_the_tick_order():
    assert list(tick.STEPS) == NAMES


@pytest.mark.parametrize("subset", SUBSETS, ids=len)
def test_any_subset_works(rig, lobby, subset, caplog):
    for name in NAMES:
        lobby.change(name, on=name in subset)

    async def visit():
        await lobby.touch(4)
        replies = await lobby.tell(*ABOUT_HER, "What do you know about me?", "How was your day?")
        await lobby.arrive(None)
        return replies + await lobby.tell("Hello!")

    rig.subject = "ada"
    for reply in rig.play(visit):
        assert reply.text
        assert not reply.decision.declined
        assert set(reply.decision.sections) <= {*subset, "user_state"}
    assert [record for record in caplog.records if record.levelname in ("WARNING", "ERROR")] == []


@pytest.mark.parametrize("name", tick.SECTIONS)
def test_an_exception_costs_only_its_own_section(inner, name, monkeypatch, caplog):
    inner.meet("ada")
    inner.notice()
    inner.open()
    inner.turn("I'm going to see the whale.", times=5)
    whole = inner.snapshot.texts
    assert all(whole.values())
    monkeypatch.setitem(tick.SECTIONS, name, lambda world, context: 1 / 0)
    assert inner.snapshot.texts == whole | {name: None}
    assert name in caplog.text


def test_sections_past_the_budget_go_and_the_profile_goes_last(rig, lobby):
    roomy = lobby.visit("ada", *ABOUT_HER, "Lovely.")[-1].decision.sections
    rig.change("social", section_tokens=25)
    tight = lobby.visit("ada", "Lovely.")[-1].decision.sections
    assert {"personality", "profile"} <= set(tight) < {*roomy, "user_state"}
    (notes,) = (message for message in rig.talker.prompts[-1][1:] if message.role == "system")
    assert rig.talker.count_text(notes.content) <= 25


def test_a_failing_tick_keeps_the_last_good_state_and_loses_no_signal(rig, lobby, monkeypatch):
    async def visit():
        await lobby.tell(ABOUT_HER[0])
        with monkeypatch.context() as patch:
            patch.setitem(tick.STEPS, "profile", lambda world, moments, context: 1 / 0)
            await lobby.tell(*ABOUT_HER[1:])
            assert traces(lobby.sections("ada")["profile"]) == ["zelphine"]
            assert traces(lobby.sections("ada")["mental_model"]) == ["narwhal"]
            await lobby.arrive(None)
        return (await lobby.ask(ExportVisitor("ada")))["result"]["held"]

    rig.subject = "ada"
    held = rig.play(visit)
    assert (traces(held["memories"]), held["visits"]) == (["quokka", "narwhal"], 1)


@pytest.mark.parametrize(
    "scores", [dict.fromkeys(StatementKind, math.nan), {}, {"passing": 0, "soup": 1}]
)
def test_a_sorter_that_returns_nonsense_loses_nothing(rig, lobby, scores):
    sorter = SimpleNamespace(scores=(good := rig.text_models.sorter.scores))
    rig.text_models, rig.subject = replace(rig.text_models, sorter=sorter), "ada"

    async def visit():
        await lobby.tell(ABOUT_HER[1])
        sorter.scores = lambda text: scores
        await lobby.tell(ABOUT_HER[2])
        assert traces(lobby.sections("ada")) == ["quokka"]
        sorter.scores = good
        await lobby.leave()
        assert traces(lobby.sections("ada")) == ["quokka", "narwhal"]

    rig.play(visit)
