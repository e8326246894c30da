"""What drives and goals lead to: a fact about a liking, an offer to someone who lingers, a quiz."""

import asyncio

import pytest

from firmware_app.contracts.control import Module
from firmware_app.contracts.extras import Extra
from firmware_app.contracts.intents import Intent
from firmware_app.contracts.response import Move
from firmware_app.contracts.storage import Search
from firmware_app.contracts.talk import TalkKind
from firmware_app.language import language
from firmware_app.modules.control import rights
from tests import virtual
from tests.modules.control.visit.rig import Concourse
from tests.social.lobby import CURIOSITIES, ENGINE, EVENTS, GUIDE, PRACTICAL, WHALE

OFFERS = language.lines("extras.quiz.offers")
WITH_CHILD = "I'm here with my daughter."


@pytest.fixture
def museum(lobby):
    lobby.teach(guide_md=GUIDE, events_csv=EVENTS)
    lobby.reads(WITH_CHILD, TalkKind.OPEN, Intent.REMARK)
    return lobby


def extras(replies):
    return [reply.decision.aside.extras[0] if reply.decision.aside else None for reply in replies]


@pytest.mark.parametrize(
    ("words", "fact"), [("I loved the steam engine.", ENGINE), ("I liked the whale.", WHALE)]
)
def test_a_liking_gets_one_fact_in_the_operators_words(museum, words, fact):
    first, again = museum.visit(None, words, words)
    assert first.text.startswith("How nice!")
    assert first.text.endswith(fact)
    assert again.decision.aside is None


@pytest.mark.parametrize(
    "words",
    [
        "I hated the steam engine.",
        "I didn't like the whale.",
        "I love penguins.",
        "I loved the car park.",
        "I love winter.",
    ],
)
def test_no_fact_follows_a_dislike_or_what_the_documents_have_no_curiosity_about(museum, words):
    assert extras(museum.visit(None, words)) == [None]


def test_a_fact_that_they_asked_for_is_not_told_again(museum):
    answer, remark = museum.visit(None, "How long is the whale?", "I liked the whale.")
    assert (WHALE in answer.text, remark.decision.aside) == (True, None)


def test_a_fact_on_a_banned_topic_is_not_volunteered(rig, museum):
    rig.change("conduct", banned_topics=["duchess"])
    assert ENGINE not in museum.visit(None, "I loved the steam engine.")[0].text


def test_nothing_of_a_strangers_liking_outlasts_the_visit(rig, museum):
    async def visit():
        await museum.tell("I loved the steam engine.")
        await museum.leave()
        return await museum.tell("I loved the steam engine.")

    assert rig.play(visit)[0].text.endswith(ENGINE)
    with rig.storage() as storage:
        storage.open_session(rights.FOR_A_VISIT)
        kept = virtual.run(rig.clock, storage.seen_by(Module.CONTROL).turns(Search(last=10)))
    assert kept
    assert "steam engine" not in str(kept)


def test_a_drive_leads_to_a_highlight_once_a_visit_and_not_to_a_question(rig, museum):
    async def visit():
        await museum.tell(*(f"Where is helipad {n}?" for n in range(2)))
        await museum.tell(
            "Where is the zoo?", "I like kites.", "Where is the bank?", "Where is the pier?"
        )
        await museum.leave()
        return await museum.tell(
            *(f"I'm glad about my {each}." for each in ("owls", "maps", "hats", "jam") * 2)
        )

    rig.change("control", failures=0)
    rig.play(visit)
    told = [text for text in rig.all("said") if text.endswith(CURIOSITIES)]
    assert len(told) == 1
    assert not set(language.lines("memory.for_goals.curiosity")) & set(rig.all("said"))


def test_a_highlight_follows_no_remark_that_may_be_bad_news(rig, museum):
    async def visit():
        await museum.tell(*(f"Where is helipad {n}?" for n in range(2)))
        await museum.tell(
            "Where is the zoo?", "I like kites.", "Where is the bank?", "Where is the pier?"
        )
        await museum.leave()
        return await museum.tell(*(f"My {each} went missing." for each in ("bus", "tram") * 4))

    rig.change("control", failures=0)
    rig.play(visit)
    assert not [text for text in rig.all("said") if text.endswith(CURIOSITIES)]


def test_those_who_linger_are_each_offered_something_else(rig, museum):
    async def visit():
        for _ in range(4):
            for _ in range(12):
                await museum.touch(5)
            await museum.leave()

    rig.play(visit)
    plain, event, highlight, quiz = rig.all("said")[1::2]
    assert len(rig.all("said")) == 8
    assert plain == language.line("memory.common.offer")
    assert "Sea Lion Show" in event
    assert highlight.endswith(CURIOSITIES)
    assert quiz in OFFERS


@pytest.mark.parametrize(
    ("words", "offered"),
    [
        ("Where are the toilets?", ["Sea Lion Show"]),
        ("When is the sea lion show?", [*CURIOSITIES]),
        ("Goodbye!", []),
        ("I like kites.", []),
    ],
)
def test_someone_who_stays_in_view_after_talking_gets_one_offer(rig, museum, words, offered):
    hall = Concourse(rig)

    async def visit():
        await hall.arrives(1, then_wait_s=8)
        await rig.type(words)
        await asyncio.sleep(120)

    hall.play(visit)
    after = rig.all("said")[2:]
    assert [any(each in text for each in offered) for text in after] == [True] * bool(offered)


def test_an_event_is_offered_only_while_it_is_soon_to_come(rig, museum):
    museum.teach(events_csv=EVENTS.replace("11:", "15:"))
    hall = Concourse(rig)

    async def visit():
        await hall.arrives(1, then_wait_s=8)
        await rig.type("Where are the toilets?")
        await asyncio.sleep(60)

    hall.play(visit)
    assert rig.all("said")[-1].endswith(CURIOSITIES)


def test_a_child_is_offered_the_quiz_once_and_a_yes_starts_it(museum):
    offer, first = museum.visit(None, WITH_CHILD, "Yes please.")
    assert offer.text.endswith(OFFERS)
    assert "Question one." in first.text


def test_a_no_is_taken_for_an_answer(museum):
    replies = museum.visit(None, WITH_CHILD, "No thanks.", *["I like kites."] * 6)
    assert replies[1].text == language.line("extras.quiz.left")
    assert extras(replies).count(Extra.QUIZ) == 1


def test_a_childrens_host_offers_it_unprompted_and_another_does_not(rig, museum):
    lines = ["I like kites.", "I like owls."]
    assert extras(museum.visit(None, *lines)) == [None, None]
    rig.change("persona", role="a robot who chats with young children")
    assert extras(museum.visit(None, *lines)) == [None, Extra.QUIZ]


def test_it_is_not_offered_to_a_parent_who_has_asked_the_way(museum):
    replies = museum.visit(None, "Where are the toilets? My son is six.", "I like kites.")
    assert extras(replies) == [None, Extra.QUIZ]


def test_someone_bored_is_offered_it(rig, museum):
    museum.reads("I'm bored.", TalkKind.BORED)
    rig.change("persona", lines={"bored": ["Oh dear."]})
    assert extras(museum.visit(None, "I'm bored.")) == [Extra.QUIZ]


def test_none_is_offered_where_there_are_too_few_facts(lobby):
    lobby.teach(guide_md=f"{PRACTICAL}\n## Collection\n\n{WHALE}\n\n{ENGINE}")
    lobby.reads(WITH_CHILD, TalkKind.OPEN, Intent.REMARK)
    assert extras(lobby.visit(None, WITH_CHILD)) == [None]


def test_with_goals_off_nothing_is_added(museum):
    museum.change("goals", on=False)
    assert extras(museum.visit(None, "I loved the steam engine.", WITH_CHILD)) == [None, None]


@pytest.mark.parametrize("capability", ["drives", "initiative"])
def test_with_its_switch_off_nobody_who_lingers_is_offered_anything(inner, capability):
    inner.change(capability, on=False)
    inner.notice(stopped=True)
    inner.turn(move=Move.INFORM)
    inner.wait(seconds=20)
    assert inner.open() is None
