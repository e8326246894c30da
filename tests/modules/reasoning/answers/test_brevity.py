"""However brief it has learned to be, no exception is cut off a fact."""

import pytest

from firmware_app.contracts.documents import Passage
from firmware_app.contracts.response import Move, Scripted
from firmware_app.contracts.social import NoSocialMind, ReplyStyle
from firmware_app.modules.reasoning.answers.memory import briefly

CURT = ReplyStyle(length=0.0)


@pytest.mark.parametrize("move", [Move.INFORM, Move.DECLINE])
@pytest.mark.parametrize(
    "text",
    [
        "Dogs are welcome in the garden. However, they must be on a lead.",
        "Dogs are welcome in the garden. They must be on a lead.",
        "Dogs are welcome in the garden. Not in June.",
        "Entry to the castle is free. The tower costs £4.",
        "We are open every day. We close on Christmas Day.",
        "Parking is free for visitors. This applies only to the first hour.",
        "Children travel on the train for nothing. Each needs a paying adult.",
        "The lift serves every floor. It is out of order this week.",
        "All our cakes are gluten-free. Our kitchen handles wheat and nuts.",
        "Tickets can be refunded at the desk. Sale tickets are excluded.",
        "The tour runs each afternoon. Weather permitting.",
        "You may take photographs here. No flash. No tripods.",
        "The pool is open to everyone. It has six lanes. Under-eights need an adult.",
        "Members get in free all year. Bring your card. Special events are extra.",
        "The roof is open to visitors. If it is windy, it closes.",
    ],
)
def test_the_operators_words_are_said_whole(text, move):
    sources = tuple(Passage("guide.md", "", each) for each in text.split(". "))
    told = Scripted(text, move, sources)
    assert briefly(told, CURT) == told


def test_its_own_words_are_still_cut():
    unknown = Scripted("Sorry! I don't know that. A member of staff may.", Move.DECLINE)
    assert briefly(unknown, CURT).text == "Sorry! I don't know that."
    assert briefly(unknown, ReplyStyle()) == unknown


def test_a_hurried_visitor_hears_the_exception(kiosk, monkeypatch):
    mind = NoSocialMind()
    mind.reply_style = lambda subject: CURT
    monkeypatch.setattr("tests.rig.social_mind", lambda *_: mind)
    answer = "Dogs are welcome in the garden. They may not enter the house."
    kiosk.add("faq.md", f"## Can I bring my dog?\n\n{answer}\n")
    assert kiosk.ask("Can I bring my dog?").text == answer
