"""What depends on who the visitor is: requests about their memory, and how much to say to them."""

import contextlib
from dataclasses import replace

from firmware_app.contracts.control import GoalFailed
from firmware_app.contracts.language.memory import NEED_PROOF, Asked
from firmware_app.contracts.response import Move, Origin, Scripted, Showing, Trust
from firmware_app.contracts.runtime import Partner
from firmware_app.contracts.social import Recollection, ReplyStyle
from firmware_app.contracts.storage import Noted
from firmware_app.language import language
from firmware_app.modules.reasoning.answers.venue import VenueAnswers
from firmware_app.modules.reasoning.request import Request

BRIEF_BELOW = 0.3  # of the usual length: an "I don't know" is then cut to its first sentence
BRIEF_WORDS = 4  # or to as many sentences as make this


class MemoryAnswers:
    def __init__(self, user_state: Partner, venue: VenueAnswers) -> None:
        self._user_state = user_state
        self._venue = venue

    async def reply_style(self, dialogue: str) -> ReplyStyle:
        with contextlib.suppress(GoalFailed):  # a reply matters more than its manner
            return await self._user_state.ask("reply_style", ReplyStyle, dialogue_id=dialogue)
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


def shown(*parts: Scripted | None) -> Showing:
    """The first that has anything to show."""
    return next((each.showing for each in parts if each and each.showing != Showing()), Showing())


def briefly(scripted: Scripted, reply_style: ReplyStyle) -> Scripted:
    """Only Usher's own words are cut. No rule can tell which of the operator's sentences is an
    exception to another: "Entry is free. The tower is £4." has no word to mark it."""
    is_own = scripted.move is Move.DECLINE and not (scripted.sources or scripted.offers)
    if reply_style.length >= BRIEF_BELOW or not is_own:
        return scripted
    text = ""
    for sentence in language.text.split_sentences(scripted.text):
        if len(text.split()) < BRIEF_WORDS:
            text = f"{text} {sentence}".lstrip()
    return replace(scripted, text=text)
