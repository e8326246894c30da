"""Gives a visitor's words to each handler in turn. What none of them takes is small talk."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from firmware_app.contracts.intents import Intent
from firmware_app.contracts.response import Move, Origin, Scripted
from firmware_app.contracts.runtime import Partner
from firmware_app.contracts.settings import Settings
from firmware_app.contracts.talk import ABOUT_ITSELF, FROM_SETTINGS, TalkKind
from firmware_app.language import language
from firmware_app.modules.reasoning.answers import conversation, scene
from firmware_app.modules.reasoning.answers.actions import ActionRequests
from firmware_app.modules.reasoning.answers.character import CharacterAnswers
from firmware_app.modules.reasoning.answers.memory import MemoryAnswers
from firmware_app.modules.reasoning.answers.quiz import QuizAnswers
from firmware_app.modules.reasoning.answers.venue import VenueAnswers
from firmware_app.modules.reasoning.last_replies import LastReplies
from firmware_app.modules.reasoning.request import Handler, ReadIntent, Request
from firmware_app.modules.reasoning.written_lines import WrittenLines

MOST_QUESTIONS = 3
_ASKING = {
    TalkKind.OPEN,
    *ABOUT_ITSELF,
    *FROM_SETTINGS,
}  # "Thanks" before a question needs no reply


class Router:
    def __init__(
        self,
        domain: Partner,
        venue: VenueAnswers,
        memory: MemoryAnswers,
        character: CharacterAnswers,
        quiz: QuizAnswers,
        replies: LastReplies,
        lines: WrittenLines,
        read_intent: ReadIntent,
        settings: Settings,
    ) -> None:
        self._read_intent = read_intent
        self._questions: Sequence[Handler] = (
            venue.taught,
            partial(scene.answer, domain),
            character.answer,
            partial(character.unless_documents_answer, venue.answer),
        )
        self._in_order: Sequence[Handler] = (
            quiz.mark,  # the models make little sense of a bare number
            ActionRequests(settings, venue, read_intent).answer,
            _introduction,
            memory.answer,  # "Forget all you know about me" looks like an instruction
            partial(conversation.control, replies, lines),  # and so does "Repeat that"
            _conduct,
            quiz.start_or_stop,
            character.solve_riddle,
            partial(conversation.follow_up, replies, lines, venue),
            self._several_questions,
            *self._questions,
            character.off_topic,
            partial(_claim, lines),
        )

    async def answer(self, request: Request) -> Scripted | None:
        return await _first_answer(self._in_order, request)

    async def answer_question(self, request: Request) -> Scripted | None:
        """Without the handlers that act, or that lean on the visit."""
        return await _first_answer((_conduct, *self._questions), request)

    async def _several_questions(self, request: Request) -> Scripted | None:
        """Each is answered by itself. One that is only small talk is passed over."""
        parts = request.phrasing.parts[-MOST_QUESTIONS:]
        if len(parts) < 2:
            return None
        answers: dict[str, Scripted] = {}
        topics: dict[str, str] = {}
        for words in parts:
            part = replace(request, words=words, reading=await self._read_intent(words))
            is_meant = part.reading.intent is not Intent.OFF_TOPIC and part.phrasing.says_something
            is_meant &= part.reading.talk in _ASKING
            if is_meant and (found := await _first_answer(self._questions, part)):
                answers[words], topics[words] = found, part.phrasing.topic
        known = [each for each in answers.values() if each.move in (Move.INFORM, Move.CHAT)]
        if not known:  # the whole may make more sense than its parts
            return None
        unknown = {words: each for words, each in answers.items() if each not in known}
        sentences = (one for each in known for one in language.text.split_sentences(each.text))
        texts = list(dict.fromkeys(sentences))
        texts += [
            each.text
            if each.move is Move.ASK_WHICH
            else language.answers.not_that_part(topics[words])
            for words, each in list(unknown.items())[:1]
        ]
        chief = max(reversed(known), key=lambda each: each.move is Move.INFORM)
        which = next((each for each in unknown.values() if each.move is Move.ASK_WHICH), chief)
        return replace(
            chief,
            text=" ".join(texts),
            sources=tuple(dict.fromkeys(source for each in known for source in each.sources)),
            stated=tuple(one for each in known for one in each.stated),
            unanswered=next((each.unanswered for each in unknown.values()), ""),
            offers=which.offers,
            showing=replace(chief.showing, choices=which.showing.choices),
        )


async def _first_answer(handlers: Sequence[Handler], request: Request) -> Scripted | None:
    for handler in handlers:
        if scripted := await handler(request):
            return scripted
    return None


async def _introduction(request: Request) -> Scripted | None:
    """A step towards being remembered or recognised, unless they have asked something else."""
    reply = request.speaker_check.reply
    if not reply or request.speaker_check.after_answer:
        return None
    off_record = reply.off_record or bool(request.guarded)
    return replace(reply, origin=Origin.PERSONAL, off_record=off_record)


async def _conduct(request: Request) -> Scripted | None:
    """To ask who programmed it is not to ask whether it is a program."""
    guarded = request.guarded
    admits_ai = guarded and guarded.move is Move.CHAT
    return None if admits_ai and request.reading.talk is TalkKind.MAKER else guarded


async def _claim(lines: WrittenLines, request: Request) -> Scripted | None:
    is_claim = language.safety.states_venue_fact(request.words)
    return Scripted(lines.next("cannot_confirm"), Move.REFUSE) if is_claim else None
