"""Tells when a visitor wants something done. Whether it is done is for control to settle."""

import contextlib
from dataclasses import replace

from firmware_app.contracts.actions import ANY_NEWS, Action, ActionKind
from firmware_app.contracts.conduct import Concern
from firmware_app.contracts.control import GoalFailed
from firmware_app.contracts.escalation import Matter
from firmware_app.contracts.intents import Intent
from firmware_app.contracts.response import Move, Scripted
from firmware_app.contracts.settings import Settings
from firmware_app.language import language
from firmware_app.modules.reasoning.answers.venue import VenueAnswers
from firmware_app.modules.reasoning.request import ReadIntent, Request

MOST_SENTENCES = 4
IN_PART = 0.8  # the chance needed when only a part of the words asks for a person
_REPORTS: dict[Concern | None, Matter] = {
    Concern.FAULT: Matter.FAULT,
    Concern.COMPLAINT: Matter.COMPLAINT,
}


class ActionRequests:
    def __init__(self, settings: Settings, venue: VenueAnswers, read_intent: ReadIntent) -> None:
        self._has_staff = bool(settings.persona.staff)
        self._read_intent = read_intent
        self._lines = settings.lines
        self._venue = venue

    async def answer(self, request: Request) -> Scripted | None:
        """A wish to talk to someone about something gets the documents' answer, if any."""
        for name, line in self._lines.items():
            if language.questions.asks_for(request.words, line.asked_by):
                return _wish(Action(ActionKind.PULSE, name))
        if self._has_staff and (matter := _REPORTS.get(request.percept.concern)):
            return await self._report(request, matter)
        if request.awaits_staff and request.wants(Intent.STAFF_NEWS):
            return _wish(ANY_NEWS)
        if not await self._wants_a_person(request):
            return None
        with contextlib.suppress(GoalFailed):  # the call matters more
            if language.questions.without_subject(request.words) != request.words and (
                fact := await self._venue.fact_for(request.dialogue_id, request.words)
            ):
                return fact
        if not self._has_staff:
            return Scripted(language.line("character.nobody_to_call"), Move.REFUSE)
        return _wish(Action(ActionKind.CALL_STAFF))

    async def _report(self, request: Request, matter: Matter) -> Scripted:
        """A question that follows it, such as the way to the stairs, still gets its answer."""
        fact = None
        with contextlib.suppress(GoalFailed):  # the report matters more
            if asked := [
                each
                for each in language.text.split_sentences(request.words)[1:]
                if language.questions.is_question(each)
            ]:
                fact = await self._venue.fact_for(request.dialogue_id, asked[-1])
        return replace(fact or Scripted("", Move.CHAT), off_record=True, report=matter)

    async def _wants_a_person(self, request: Request) -> bool:
        """Sentence by sentence too, since an account of the trouble reads as a question."""
        parts = map(
            language.questions.without_subject,
            language.text.split_sentences(request.words)[-MOST_SENTENCES:],
        )
        readings = [await self._read_intent(part) for part in parts if part != request.words]
        in_part = any(each.chances[Intent.CALL_STAFF] >= IN_PART for each in readings)
        if request.percept.concern is Concern.ASKS_IF_AI:  # which is said in much the same words
            return in_part or request.surely_wants(Intent.CALL_STAFF)
        return in_part or request.wants(Intent.CALL_STAFF)


def _wish(action: Action) -> Scripted:
    """Off the record, or the model would learn from the history to promise such things."""
    return Scripted("", Move.CHAT, off_record=True, wish=action)
