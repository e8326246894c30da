"""Finds the question that a follow-up follows, and the thing that its "it" stands for."""

from collections.abc import Sequence

from firmware_app.contracts.prompt import Question
from firmware_app.language.en import surroundings
from firmware_app.language.en.asking import follow_ups
from firmware_app.language.en.asking.model_text import EARLIER_WORDS
from firmware_app.language.en.personal import with_details_as_in
from firmware_app.language.en.words import plain
from firmware_app.modules.prompting.composer import Exchange

LOOK_BACK = 6  # exchanges


def resolve(question: str, said: str, history: Sequence[Exchange]) -> Question:
    """`question` is all or the end of what was `said` in this turn."""
    recent = [exchange for exchange in history if exchange.visitor][-LOOK_BACK:]  # not the openers
    opening = said.partition(question.rstrip("?"))[0].strip(" ,").removesuffix(" and")
    for before in reversed([*recent, Exchange(opening if opening != said else "", "")]):
        earlier = surroundings.question_behind(before.reply) or before.meant or before.visitor
        if not follow_ups.is_acknowledgement(earlier):
            break
    else:
        return Question(question)
    earlier = " ".join(earlier.split()[-EARLIER_WORDS:])
    thing = follow_ups.thing_meant(earlier, before.reply)
    text = follow_ups.filled_in(question, thing)
    if text and plain(thing).removeprefix("the ") not in plain(earlier):
        earlier = f"{earlier} ({thing})"
    text = text or f"{earlier} {question}"
    for source in (*(exchange.visitor for exchange in recent), said):
        text = with_details_as_in(source, text)
    return Question(text, said=question, earlier=earlier)
