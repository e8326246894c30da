"""Which questions are offered, and what is shown with their answers."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest

from firmware_app.admin.knowledge import open_library
from firmware_app.contracts.response import Aside, Motive, Showing
from firmware_app.language.en.speech import ends_in_yes_or_no
from firmware_app.modules.control.control import SUGGEST_AGAIN_S
from firmware_app.modules.control.visit.visit import Visit
from scripts.bench.samples import VENUES


def add(rig, *files):
    with open_library(rig.folder, rig.clock, rig.text_models.retriever) as library:
        library.add(files)


def written(rig, text):
    (rig.folder / "notes.md").write_text(text, "utf-8")
    return rig.folder / "notes.md"


def test_each_one_is_answered_from_the_documents_even_in_the_middle_of_a_visit(visitor):
    rig = visitor.rig
    add(rig, *(VENUES / "castle" / name for name in ("faq.md", "visiting.txt")))

    async def visit():
        await visitor.until(lambda: visitor.view.suggestions)
        return [await rig.type(question) for question in visitor.view.suggestions]

    replies = visitor.play(visit)
    assert len(replies) >= 6
    assert all(reply.decision.move == "inform" and reply.decision.sources for reply in replies)


def test_a_password_is_shown_as_it_is_written(visitor):
    add(visitor.rig, written(visitor.rig, "The Wi-Fi password is Oak_7!b."))

    async def visit():
        await visitor.rig.type("What is the Wi-Fi password?")
        await visitor.until(lambda: visitor.view.card.to_copy)
        return visitor.view.card.to_copy

    assert visitor.play(visit) == ("Oak_7!b",)


def test_they_follow_the_documents_and_leave_out_what_would_be_refused(visitor):
    rig = visitor.rig
    faq = "## Can I bring my dog?\n\nYes, on a lead.\n\n## Can I smoke?\n\nOnly in the yard.\n"
    rig.change("conduct", banned_topics=["smoke"])

    async def visit():
        await asyncio.sleep(2)
        assert visitor.view.suggestions == ()
        with ThreadPoolExecutor() as operator:  # virtual time must not run on meanwhile
            operator.submit(add, rig, written(rig, faq)).result()
        await asyncio.sleep(SUGGEST_AGAIN_S)
        return visitor.view.suggestions

    assert visitor.play(visit) == ("Can I bring my dog?",)


def test_the_operators_own_replace_them(at_the_mill):
    at_the_mill.rig.change("touch", suggestions=["Tell me a joke."])
    at_the_mill.play(lambda: asyncio.sleep(5))
    assert {view.suggestions for view in at_the_mill.views} == {("Tell me a joke.",)}


@pytest.mark.parametrize(
    ("reply", "wanted"),
    [
        ("Lovely! Have you been here before?", True),
        ("By the way, did you enjoy it?", True),
        ("What is it, do you think?", False),
        ("Do you like tea or coffee?", False),
        ("Is there anything you'd like to know?", False),
        ("Could you say that again?", False),
        ("Do you know, I like that.", False),
    ],
)
def test_a_question_that_yes_or_no_would_answer(reply, wanted):
    assert ends_in_yes_or_no(reply) == wanted


@pytest.mark.parametrize(
    ("showing", "left_s"),
    [(Showing("Shop", 90), 0), (Showing(link="https://demo.org"), 30), (Showing(code="1"), 60)],
)
def test_nothing_is_offered_to_someone_with_something_to_look_at(showing, left_s):
    visit, offer = Visit(), Aside("Ask me!", Motive.OFFER)
    visit.shown(showing, now=0)
    assert sum(not visit.allows(offer, now) for now in range(100)) == left_s
    assert visit.allows(Aside("Hello!", Motive.GREETING), 0)
