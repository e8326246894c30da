"""What depends on who the visitor is: requests about their memory, and how much to say to them."""

import contextlib
from collections.abc import Callable
from dataclasses import replace

from firmware_app.contracts.control import GoalFailed
from firmware_app.contracts.intents import Intent
from firmware_app.contracts.language.memory import NEED_PROOF, Asked
from firmware_app.contracts.response import (
    Aside,
    Motive,
    Move,
    Origin,
    Scripted,
    Showing,
    Trust,
)
from firmware_app.contracts.runtime import Partner
from firmware_app.contracts.social import Recollection, ReplyStyle
from firmware_app.contracts.state import Feeling, UserState
from firmware_app.contracts.storage import Noted
from firmware_app.language import language
from firmware_app.modules.reasoning.answers.venue import VenueAnswers
from firmware_app.modules.reasoning.request import Request

BRIEF_BELOW = 0.3  # of the usual length: a fact is then cut to its first sentence
BRIEF_WORDS = 4  # or to as many sentences as make this
_AT_EASE = (Feeling.NEUTRAL, Feeling.PLEASED, Feeling.EXCITED)
_SOCIABLE = (Move.GREET, Move.CHAT, Move.TAKE_INTEREST)


class MemoryAnswers:
    def __init__(
        self, user_state: Partner, venue: VenueAnswers, forbids: Callable[[str], bool]
    ) -> None:
        self._user_state = user_state
        self._venue = venue
        self._forbids = forbids

    async def reply_style(self, dialogue: str) -> ReplyStyle:
        with contextlib.suppress(GoalFailed):  # a reply matters more than its manner
            reply_style = await self._user_state.ask(
                "reply_style", ReplyStyle, dialogue_id=dialogue
            )
            aside = reply_style.aside
            if aside and aside.motive is not Motive.OPERATOR and self._forbids(aside.text):
                return replace(reply_style, aside=None)
            return reply_style
        return ReplyStyle()

    async def answer(self, request: Request) -> Scripted | None:
        dialogue, ask = request.dialogue_id, self._user_state.ask
        if not (dialogue and (wanted := language.memory.asked_in(request.words))):
            return None
        if wanted.asked is not Asked.ITS_DAY and request.speaker_check.trust is not Trust.NONE:
            await request.response.committed.wait()  # only then is it known who spoke
            if request.response.trust is not Trust.PROVED:
                refusal = Scripted(language.line("consent.still_you"), Move.CHAT, off_record=True)
                return refusal if wanted.asked in NEED_PROOF else None
        found = await ask("recollect", Recollection, dialogue_id=dialogue, words=request.words)
        if found.forgets:
            failed = (await ask("forget_speaker", Noted, dialogue_id=dialogue)).kept
            text = language.line("memory.not_forgotten") if failed else found.text
            return Scripted(text, Move.CHAT, off_record=True)
        if found.look_up and (fact := await self._venue.fact_for(dialogue, found.look_up)):
            return replace(fact, text=f"{found.text} {fact.text}", origin=Origin.PERSONAL)
        return Scripted(found.text, Move.CHAT, origin=Origin.PERSONAL) if found.text else None


def aside_after(
    request: Request, visitor: UserState, move: Move, reply_style: ReplyStyle
) -> Aside | None:
    """Only in easy talk. The operator's may follow a fact too."""
    aside = reply_style.aside
    if not aside or visitor.feeling not in _AT_EASE:
        return None
    if aside.motive is Motive.OPERATOR:
        return aside if move in (*_SOCIABLE, Move.INFORM) else None
    is_easy = move in _SOCIABLE and request.reading.intent is not Intent.FAREWELL
    return aside if is_easy and not language.memory.asked_in(request.words) else None


def origin_of(aside: Aside, identified: bool) -> Origin:
    if aside.motive in (Motive.OPERATOR, Motive.OFFER):
        return Origin.PUBLIC
    return Origin.PERSONAL if identified else Origin.FREE


def shown(*parts: Scripted | None) -> Showing:
    """The first that has anything to show."""
    return next((each.showing for each in parts if each and each.showing != Showing()), Showing())


def briefly(scripted: Scripted, reply_style: ReplyStyle) -> Scripted:
    is_answer = scripted.move in (Move.INFORM, Move.DECLINE) and not scripted.offers
    if reply_style.length >= BRIEF_BELOW or not is_answer:
        return scripted
    text = ""
    for sentence in language.text.split_sentences(scripted.text):
        if len(text.split()) < BRIEF_WORDS or language.text.qualifies(sentence):
            text = f"{text} {sentence}".lstrip()
    return replace(scripted, text=text, sources=scripted.sources[:1])
