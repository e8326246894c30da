"""Chooses the reply: a fact in the operator's words, an honest "I don't know", or small talk."""

import contextlib
from dataclasses import dataclass, replace
from typing import Any

from firmware_app.contracts import goals
from firmware_app.contracts.control import Differently, Goal, GoalFailed, Reason
from firmware_app.contracts.documents import Passage
from firmware_app.contracts.intents import FOR_THE_DOCUMENTS, Intent
from firmware_app.contracts.knowledge import Facts
from firmware_app.contracts.language.stated import Stated
from firmware_app.contracts.percepts import Percept
from firmware_app.contracts.prompt import Dialogue, Prompt, Question
from firmware_app.contracts.response import (
    Decision,
    FinalResponse,
    Move,
    Origin,
    Scripted,
    Trust,
)
from firmware_app.contracts.runtime import Partner
from firmware_app.contracts.settings import Settings
from firmware_app.contracts.social import ReplyStyle, Weight
from firmware_app.contracts.state import AUserState, Feeling, UserState
from firmware_app.contracts.storage import Noted, ShortTermStore
from firmware_app.language import language
from firmware_app.modules.reasoning.answers import memory, other_languages
from firmware_app.modules.reasoning.answers.asides import Asides
from firmware_app.modules.reasoning.answers.backstory import Backstory
from firmware_app.modules.reasoning.answers.character import CharacterAnswers
from firmware_app.modules.reasoning.answers.occasion import occasion_of, suits
from firmware_app.modules.reasoning.answers.quiz import QuizAnswers
from firmware_app.modules.reasoning.answers.safety import SafetyAnswers
from firmware_app.modules.reasoning.answers.small_talk import SmallTalk, move_for
from firmware_app.modules.reasoning.answers.venue import VenueAnswers
from firmware_app.modules.reasoning.interpreter import Interpreter
from firmware_app.modules.reasoning.last_replies import LastReplies
from firmware_app.modules.reasoning.llm import LlmRunner
from firmware_app.modules.reasoning.plain import announce, say
from firmware_app.modules.reasoning.request import ReadIntent, Request
from firmware_app.modules.reasoning.router import Router
from firmware_app.modules.reasoning.suggestions import Suggestions
from firmware_app.modules.reasoning.written_lines import WrittenLines

SHORT_FACT_WORDS = 25
MAX_TOPIC_WORDS = 5
_WORTH_A_WISH = (Feeling.EXCITED, Feeling.WORRIED, Feeling.UNHAPPY)
_DECLINES = {
    Move.DECLINE: Reason.INSUFFICIENT_CONTEXT,
    Move.OFF_TOPIC: Reason.INSUFFICIENT_CONTEXT,
    Move.REFUSE: Reason.NOT_PERMITTED,
}
_SUGGESTIBLE = FOR_THE_DOCUMENTS - {Intent.FOLLOW_UP} | {Intent.OFF_TOPIC}
_SHORTFALLS = _DECLINES | {Move.ASK_WHICH: Reason.AMBIGUITY_UNRESOLVED}


@dataclass(frozen=True)
class Partners:
    prompting: Partner
    domain: Partner
    user_state: Partner
    alignment: Partner


class Reasoning:
    def __init__(
        self,
        partners: Partners,
        llm: LlmRunner,
        safety: SafetyAnswers,
        backstory: Backstory,
        read_intent: ReadIntent,
        settings: Settings,
        remembers: bool,
        store: ShortTermStore,
    ) -> None:
        self._partners = partners
        self._llm = llm
        self._safety = safety
        self._settings = settings
        self._read_intent = read_intent
        self._replies = replies = LastReplies(store)
        self._lines = lines = WrittenLines(settings.persona, replies)
        domain, prompting = partners.domain, partners.prompting
        venue = VenueAnswers(domain, prompting, read_intent, replies, lines, settings.answers)
        character = CharacterAnswers(
            backstory, lines, replies, self._is_lively, settings, remembers
        )
        self._personal = memory.MemoryAnswers(partners.user_state, venue)
        quiz = QuizAnswers(domain, replies, safety.forbids)
        self._asides = Asides(domain, partners.user_state, quiz, replies, safety.forbids)
        self._router = Router(
            domain, venue, self._personal, character, quiz, replies, lines, read_intent, settings
        )
        self._small_talk = SmallTalk(llm, lines, settings, safety.forbids)
        self._interpreter = Interpreter(domain, settings)
        self._suggestions = Suggestions(
            domain, self._answer_alone, settings.touch.suggestions, self._interpreter.in_each
        )

    async def pursue(self, goal: Goal[Any]) -> object:
        result = await self._pursue(goal)
        if response := getattr(goal, "response", None):
            await self._interpreter.finish(response)
        return result

    async def _pursue(self, goal: Goal[Any]) -> object:
        match goal:
            case goals.Prefill(messages):
                return self._llm.read_ahead(messages)
            case goals.ClearModelCache(keep):
                self._llm.keep_only(keep)
                return None
            case goals.FindSuggestions():
                return await self._suggestions.find()
            case goals.Rehearse(words):
                return await self._rehearse(words)
            case goals.SpeakFirst():
                return await self._speak_first(goal)
            case goals.AnswerEmergency(kind, response):
                theirs = other_languages.emergency_advice(kind, response)
                return await self._say(self._safety.emergency_reply(kind, theirs), response)
            case goals.AnswerInTheirLanguage(percept, response):
                has_staff, also = bool(self._settings.persona.staff), self._settings.languages.also
                reply = other_languages.reply_to(percept, response, has_staff, also)
                return await self._say(reply, response)
            case goals.Answer():
                return await self._answer(goal)
            case goals.AnswerPlainly(percept, response):
                return await self._answer_plainly(percept, response)
            case goals.Announce(announcement, response):
                if not response.begun:
                    await self._align("", Move.INFORM)
                    self._replies.note(response, Scripted("", Move.INFORM))
                advice = self._settings.conduct.emergency_message
                announce(announcement, response, self._lines.in_character, advice)
                return None
            case goals.SayFixedLine(Move.REPEAT, response):
                await self._align("", Move.REPEAT)
                again = await self._replies.again(response)
                response.showing, response.stated = again.showing, _stated_in(again)
                say(again.text, response, again.origin)
                return replace(_decision(again), off_record=False)
            case goals.SayFixedLine(move, response):
                await self._align("", move)
                response.leaves_screen = True
                say(self._lines.next("opener" if move is Move.GREET else move), response)
                return Decision(move is Move.APOLOGISE, sources=(), sections={}, move=move)
        raise TypeError(goal)

    async def _request(self, percept: Percept, response: FinalResponse) -> Request:
        guarded = await self._safety.respond(percept, self._lines)
        reading = await self._read_intent(percept.text)
        request = Request(percept, percept.text, reading, guarded, response)
        if reading.intent is Intent.WITHDRAW and request.phrasing.taken_back:
            # "No, wait" withdraws only what came before it.
            return replace(request, reading=await self._read_intent(request.phrasing.meant))
        return request

    async def _speak_first(self, goal: goals.SpeakFirst) -> Decision:
        response, found = goal.response, await self._asides.first_of([goal.opener])
        if not found or self._safety.forbids(found.aside.text):
            response.leaves_screen = True
            raise GoalFailed(Reason.NOT_PERMITTED if found else Reason.INSUFFICIENT_CONTEXT)
        await self._align("", Move.GREET)
        self._replies.note(response, found.ending(Scripted("", Move.GREET)))
        say(self._suggestions.with_example(found.aside), response, found.origin(goal.identified))
        await self._asides.note_opener(found, response)
        return Decision(False, found.sources, {}, move=Move.GREET)

    async def _say(self, decided: Scripted, response: FinalResponse) -> Decision:
        """It needs no model, and no partner that could fail it."""
        await self._align("", decided.move)
        self._begin(decided, response)
        say(decided.text, response)
        return _decision(decided)

    async def _answer(self, goal: goals.Answer) -> Decision | Differently:
        dialogue, response = goal.dialogue, goal.response
        user_state = await self._refine(dialogue)
        style, closing = await self._manner(goal, user_state)
        request = replace(
            await self._request(dialogue.percept, response),
            dialogue_id=dialogue.id,
            speaker_check=goal.speaker_check,
            awaits_staff=goal.awaits_staff,
        )
        scripted = await self._router.answer(request)
        decided = scripted or Scripted("", move_for(request))
        move, off_record = decided.move, _is_off_record(decided)
        own_state = await self._align(dialogue.id, move, user_state)
        occasion = occasion_of(request, user_state, decided)
        suitable = (each for each in style.asides if suits(each, request, decided, occasion, style))
        aside = await self._asides.first_of(suitable, dialogue.id, request.words, decided.text)
        asks_too = closing and closing.text.endswith("?") and (off_record or decided.offers)
        if asks_too or decided.off_record:
            closing = None

        is_greeted = bool(
            style.welcome
            and not off_record
            and move is Move.GREET
            and language.memory.only_greets(request.words)
        )
        told = memory.briefly(scripted, style) if scripted and not is_greeted else None
        if told:
            needs_model = not (aside or closing) and _is_worth_a_wish(told, dialogue.percept, style)
        else:
            needs_model = not is_greeted
        prompt = None
        if needs_model and goal.with_model:
            prompt = await self._partners.prompting.ask(
                "build_prompt",
                Prompt,
                dialogue_id=dialogue.id,
                user_state=user_state,
                stance=own_state.stance,
            )

        self._begin(decided, response)
        response.showing = memory.shown(closing, scripted)
        if told and told.sources:
            response.showing = replace(response.showing, to_copy=language.speech.to_copy(told.text))
        if not off_record:
            say(style.welcome, response, Origin.PERSONAL)
        if told:
            say(self._lines.in_character(told.text), response, told.origin)
        elif prompt:
            asks_back = style.asks_back and not aside and occasion.weight is Weight.LIGHT
            await self._small_talk.reply(prompt, move, response, style.length, asks_back)
        elif needs_model:
            self._small_talk.reply_by_rote(move, response)
        # A known visitor's question may be about them, and the log would outlast their erasure.
        await self._record(dialogue, "" if style.identified else decided.unanswered, response)
        occasion = await self._asides.note(occasion, style.asides, request)
        if told and prompt:
            await self._small_talk.follow_fact(prompt, told.text, response)
        decision = _decision(told or decided)
        aside = aside if occasion.leaves_room else None
        if aside and self._asides.add(aside, decided, response, style.identified):
            sources = decision.sources + (() if aside.is_private else aside.sources)
            decision = replace(decision, aside=aside.aside, sources=sources)
        if closing:
            say(closing.text, response, closing.origin)
        decision = replace(decision, sections=(prompt or dialogue).sections)
        return Differently(_SHORTFALLS[move], decision) if move in _SHORTFALLS else decision

    async def _answer_plainly(self, percept: Percept, response: FinalResponse) -> Differently:
        """The same router, with no prompt, no language model and no partner but domain."""
        request = await self._request(percept, response)
        try:
            scripted = await self._router.answer(request)
        except GoalFailed:
            asks = request.reading.intent in FOR_THE_DOCUMENTS
            scripted = (
                Scripted(language.line("staff.cannot_look_up"), Move.APOLOGISE) if asks else None
            )
        decided = scripted or Scripted("", move_for(request))
        self._begin(decided, response)
        if scripted:
            say(self._lines.in_character(scripted.text), response, scripted.origin)
        else:
            self._small_talk.reply_by_rote(decided.move, response)
        return Differently(Reason.PARTNER_UNAVAILABLE, _decision(decided))

    async def _answer_alone(self, words: str) -> Scripted | None:
        """What these words would get, with nothing said or kept."""
        request = await self._request(Percept(words, UserState()), FinalResponse())
        is_for_venue = request.reading.intent in _SUGGESTIBLE
        return await self._router.answer(request) if is_for_venue else None

    async def _rehearse(self, words: str) -> goals.Rehearsed:
        request = await self._request(Percept(words, UserState()), FinalResponse())
        reply = await self._router.answer_question(request) or Scripted("", Move.CHAT)
        sources = reply.sources if reply.move is Move.INFORM else ()
        found = Facts()
        if any(each.is_typed for each in sources):
            question = Question(words)
            domain = self._partners.domain
            found = await domain.ask("in_documents", Facts, dialogue_id="", question=question)
        theirs = (source.text for fact in found.best_first for source in fact.sources)
        return goals.Rehearsed(reply.text, sources, tuple(theirs))

    async def _manner(
        self, goal: goals.Answer, user_state: UserState
    ) -> tuple[ReplyStyle, Scripted | None]:
        """How much to say, and any step of an introduction that is to follow the answer."""
        reply_style = await self._personal.reply_style(goal.dialogue.id)
        step = goal.speaker_check.reply
        if goal.speaker_check.trust is Trust.DOUBTED:  # nothing is volunteered or logged
            reply_style = ReplyStyle(identified=True)
        if goal.response.is_interpreted:  # what it would volunteer is not in the phrasebook
            reply_style = replace(reply_style, length=1.0, welcome="", asides=())
        if user_state.turned_away:  # they get their answer, and are not kept talking
            reply_style = replace(reply_style, asks_back=False, asides=())
        if not step:
            return reply_style, None
        reply_style = replace(reply_style, length=1.0, asks_back=False, welcome="", asides=())
        if not goal.speaker_check.after_answer:
            return reply_style, None
        if step.move is Move.GREET:
            return replace(reply_style, welcome=step.text), None
        return reply_style, replace(step, origin=Origin.PERSONAL)

    def _begin(self, decided: Scripted, response: FinalResponse) -> None:
        response.showing, response.adjustment = decided.showing, decided.adjustment
        response.stated = _stated_in(decided) if response.is_interpreted else ()
        self._replies.note(response, decided)

    async def _record(self, dialogue: Dialogue, unanswered: str, response: FinalResponse) -> None:
        """All that outlasts the turn is written here, since until now it may have been a guess."""
        await response.committed.wait()
        partners = self._partners
        with contextlib.suppress(GoalFailed):
            await partners.user_state.ask("keep", Noted, dialogue_id=dialogue.id)
            if unanswered:
                await partners.domain.ask(
                    "unanswered", Noted, dialogue_id=dialogue.id, question=unanswered
                )

    async def _refine(self, dialogue: Dialogue) -> UserState:
        with contextlib.suppress(GoalFailed):  # a reply matters more than its manner
            return await self._partners.user_state.ask(
                "refine",
                UserState,
                dialogue_id=dialogue.id,
                first_pass=dialogue.percept.first_pass,
            )
        return UserState()

    async def _is_lively(self, dialogue_id: str) -> bool:
        return bool(dialogue_id) and (await self._align(dialogue_id, Move.CHAT)).lively

    async def _align(
        self, dialogue_id: str, move: Move, visitor: UserState | None = None
    ) -> AUserState:
        with contextlib.suppress(GoalFailed):
            return await self._partners.alignment.ask(
                "align", AUserState, dialogue_id=dialogue_id, move=move, visitor=visitor
            )
        return AUserState()


def _is_worth_a_wish(told: Scripted, percept: Percept, style: ReplyStyle) -> bool:
    """A short fact gets a line of character after it, for someone who has shown a feeling."""
    is_short = len(told.text.split()) <= SHORT_FACT_WORDS * min(1.0, style.length)
    return told.move is Move.INFORM and percept.first_pass.feeling in _WORTH_A_WISH and is_short


def _stated_in(decided: Scripted) -> tuple[Stated, ...]:
    return (*filter(None, map(language.translating.stated_in, decided.sources)), *decided.stated)


def _is_off_record(decided: Scripted) -> bool:
    return decided.off_record or decided.move in (Move.REFUSE, Move.ALERT)


def _decision(decided: Scripted) -> Decision:
    move, sources = decided.move, decided.sources
    return Decision(
        declined=move in (*_SHORTFALLS, Move.APOLOGISE)
        or (move is not Move.INFORM and bool(decided.offers)),
        sources=sources,
        sections={},
        off_record=_is_off_record(decided),
        move=move,
        topic=_topic_of(sources[0]) if sources and move is Move.INFORM else "",
        abusive=decided.to_abuse,
        wish=decided.wish,
        report=decided.report,
        offers=decided.offers if move is not Move.INFORM else (),
    )


def _topic_of(source: Passage) -> str:
    """What a fact is about, in a few of the operator's words, or ""."""
    usual = "".join(language.lines(f"social.topics.{source.kind}"))
    topic = usual or source.subject or source.heading.rpartition(" > ")[2]
    return topic if len(topic.split()) <= MAX_TOPIC_WORDS and not topic.endswith("?") else ""
