"""Replies to the last answer: a pick among its offers, "tell me more", or "that's not it"."""

from dataclasses import replace

from firmware_app.contracts.intents import Intent
from firmware_app.contracts.response import Move, Scripted
from firmware_app.language import language
from firmware_app.modules.reasoning.answers.venue import VenueAnswers
from firmware_app.modules.reasoning.last_replies import LastReplies
from firmware_app.modules.reasoning.request import Request


class FollowUps:
    def __init__(self, replies: LastReplies, venue: VenueAnswers) -> None:
        self._replies = replies
        self._venue = venue

    async def answer(self, request: Request) -> Scripted | None:
        if not (last := self._replies.last):
            return None
        picked = language.questions.picked(request.words, [offer.label for offer in last.offers])
        if picked is not None:
            return last.offers[picked].answer
        if last.offers and request.phrasing.turns_down:
            return Scripted(language.line("talk.all_right"), Move.CHAT, off_record=True)
        if request.wants(Intent.WRONG_ANSWER):
            if not last.asked:
                return Scripted(language.line("answers.put_it_again"), Move.ASK_WHICH)
            offered = (offer.answer for offer in last.offers)
            told = (*last.asked.told, *_texts(last, *offered))
            return await self._venue.try_again(request.dialogue_id, replace(last.asked, told=told))
        if request.wants(Intent.MORE) and last.offers and last.move is Move.DECLINE:
            return last.offers[0].answer  # "Go on" takes up the likeliest of them
        if request.wants(Intent.MORE) and last.asked:
            asked = replace(last.asked, told=_texts(*self._replies.facts, last))
            return await self._venue.more(request.dialogue_id, asked)
        return None


def _texts(*replies: Scripted) -> tuple[str, ...]:
    return tuple(source.text for reply in replies for source in reply.sources)
