"""Answers from the venue's documents, offers what may be meant, or says that it does not know."""

from collections.abc import Sequence
from dataclasses import replace

from firmware_app.contracts.intents import FOR_THE_DOCUMENTS, Intent, Reading
from firmware_app.contracts.knowledge import Fact, Facts, PlaceLocation, Possibilities, Taught
from firmware_app.contracts.language.answers import within_limit
from firmware_app.contracts.language.stated import Saying, Stated
from firmware_app.contracts.prompt import Question
from firmware_app.contracts.response import Move, Offer, Scripted, Showing
from firmware_app.contracts.runtime import Partner
from firmware_app.contracts.settings import Answers
from firmware_app.language import language
from firmware_app.modules.reasoning.last_replies import LastReplies
from firmware_app.modules.reasoning.request import ReadIntent, Request
from firmware_app.modules.reasoning.written_lines import WrittenLines

# The chance of being right that a fact needs, at no caution and at full caution.
LEAST_CONFIDENCE, MOST_CONFIDENCE = 0.35, 0.95
WITH_CARE = 0.4  # of the doubt that is otherwise allowed, is not allowed on allergies and the like
UNASKED = 0.9  # the chance that a fact needs when the words may be small talk
OFFERED_FROM = 0.04
MAY_ASK = 0.03  # the chance of being for the documents at which a chatty question is looked up too
LEANS_BACK = 0.4
PLAINLY = 0.85  # the chance that an intent needs, to be answered without the search
A_NEED = 0.975  # below it, a statement that the documents do not answer is small talk
_UNSEARCHED = (Intent.OVERVIEW, Intent.WHATS_ON, Intent.NEXT_EVENT, Intent.RULES)
_ASKING = FOR_THE_DOCUMENTS | {Intent.TIME, Intent.DATE}


class VenueAnswers:
    def __init__(
        self,
        domain: Partner,
        prompting: Partner,
        read_intent: ReadIntent,
        replies: LastReplies,
        lines: WrittenLines,
        settings: Answers,
    ) -> None:
        self._domain = domain
        self._prompting = prompting
        self._read_intent = read_intent
        self._replies = replies
        self._needed = LEAST_CONFIDENCE + settings.caution * (MOST_CONFIDENCE - LEAST_CONFIDENCE)
        self._lines = lines

    async def answer(self, request: Request) -> Scripted | None:
        """Whatever may be for the documents is looked up, since they may well settle it."""
        reading, dialogue = request.reading, request.dialogue_id
        is_statement = request.phrasing.is_statement
        is_off_topic = request.wants(Intent.OFF_TOPIC)
        asks = reading.intent in _ASKING or (is_off_topic and request.phrasing.asks_the_way)
        may_ask = reading.to_documents >= MAY_ASK and not is_statement
        if not (asks or is_off_topic or may_ask):
            return None
        question = await self._question(request) if asks else Question(request.words)
        if not asks:
            question = replace(question, intent=Intent.VENUE, language=request.percept.language)
        listed = await self._listed(dialogue, question)
        if listed and not language.safety.passes_over_allergy(question.text, listed.text):
            return listed
        facts = await self._look_up(dialogue, question)
        is_plain = asks and (not is_statement or reading.to_documents >= A_NEED)
        needed = self._needed if is_plain else max(self._needed, UNASKED)
        if question.intent is Intent.CARE:
            needed += WITH_CARE * (1 - needed)
        is_loose = _leans_back(reading) and not question.earlier
        # With nothing said before, "it" is the venue, and not whatever some FAQ is about.
        is_guess = is_loose and any(
            language.questions.is_about_another_thing(question.text, fact.sources[0].question)
            for fact in facts.best_first[:1]
            if fact.sources
        )
        if not is_guess and (found := await self._sure(dialogue, question, facts, needed)):
            return found
        if not asks or (is_statement and not _states_a_need(request)):
            return None
        if is_loose and not language.text.topic_words(question.text):
            return Scripted(language.line("answers.what_is_meant"), Move.ASK_WHICH)
        unsure = await self._unsure(dialogue, question, facts)
        # What people say of themselves is not kept, even for the operator.
        return replace(unsure, unanswered="") if is_statement else unsure

    async def taught(self, request: Request) -> Scripted | None:
        """The operator may have corrected any reply, even one that is not about the venue."""
        dialogue, words = request.dialogue_id, request.words
        taught = await self._domain.ask("taught", Taught, dialogue_id=dialogue, words=words)
        if not taught.has_answer:
            return None
        question = await self._question(request)
        return await self._sure(dialogue, question, await self._look_up(dialogue, question), 1.0)

    async def fact_for(self, dialogue: str, words: str) -> Scripted | None:
        """For a question of Usher's own, which is owed no "I don't know"."""
        facts = await self._look_up(dialogue, question := Question(words))
        return await self._sure(dialogue, question, facts, self._needed)

    async def more(self, dialogue: str, asked: Question) -> Scripted:
        facts = await self._domain.ask("more", Facts, dialogue_id=dialogue, question=asked)
        found = await self._sure(dialogue, asked, replace(facts, choices=()), self._needed)
        return found or Scripted(self._lines.next("no_more"), Move.CHAT, asked=asked)

    async def try_again(self, dialogue: str, asked: Question) -> Scripted:
        """Having been wrong once, it only offers."""
        offers = await self._offers(dialogue, asked, await self._look_up(dialogue, asked))
        text = _offer(offers, "answers.misunderstood") or language.line("answers.put_it_again")
        return _offering(text, Move.DECLINE, asked, offers)

    async def _question(self, request: Request) -> Question:
        """A follow-up, or a question that was mended as it was said, goes with what it follows."""
        reading, question = request.reading, Question(request.words)
        taken_back, words = request.phrasing.taken_back, request.phrasing.meant
        intent = reading.intent if reading.intent in _ASKING else Intent.VENUE
        if intent in _UNSEARCHED and reading.chances[intent] < PLAINLY:
            intent = Intent.VENUE
        if request.dialogue_id and (taken_back or _leans_back(reading)):
            question = await self._prompting.ask(
                "resolve", Question, dialogue_id=request.dialogue_id, question=words
            )
        if taken_back:
            intent = (await self._read_intent(words)).intent
            intent = intent if intent in _ASKING else Intent.FOLLOW_UP
        if intent is Intent.FOLLOW_UP:
            before = [each.asked.intent for each in self._replies.facts[-1:] if each.asked]
            before = [(await self._read_intent(taken_back)).intent] if taken_back else before
            intent = next((each for each in before if each in _ASKING), None) or Intent.VENUE
        return replace(question, intent=intent, language=request.percept.language)

    async def _look_up(self, dialogue: str, question: Question) -> Facts:
        return await self._domain.ask("look_up", Facts, dialogue_id=dialogue, question=question)

    async def _listed(self, dialogue: str, question: Question) -> Scripted | None:
        """The answer to a question that wants a list: the rules, or what to do at a place."""
        if question.intent is Intent.RULES:
            rules = (await self._domain.ask("rules", Facts, dialogue_id=dialogue)).best_first
            text = within_limit([rule.text for rule in rules])
            told = tuple(source for rule in rules if rule.text in text for source in rule.sources)
            return Scripted(text, Move.INFORM, told, asked=question) if rules else None
        if question.intent is Intent.WHAT_TO_DO_AT:
            found = await self._domain.ask(
                "affordances", Possibilities, dialogue_id=dialogue, place=question.text
            )
            if each := [one for one in found.each if one.place == found.each[0].place]:
                actions = [one.action for one in each]
                text = language.line("answers.you_can", place=each[0].place, actions=actions)
                if not any(one.possible_now for one in each):
                    text = f"{text} {language.line('answers.not_now')}"
                sources = tuple(dict.fromkeys(source for one in each for source in one.sources))
                showing = _showing(await self._place(dialogue, each[0].place))
                stated = (Stated(text, Saying.NOTHING, then=tuple(e.text for e in sources)),)
                return Scripted(
                    text, Move.INFORM, sources, showing=showing, asked=question, stated=stated
                )
        return None

    async def _sure(
        self, dialogue: str, question: Question, facts: Facts, needed: float
    ) -> Scripted | None:
        if not facts.best_first or facts.best_first[0].confidence < needed:
            return None
        if language.safety.passes_over_allergy(question.text, facts.best_first[0].text):
            return None
        if not facts.choices:
            return await self._told(dialogue, question, facts.best_first[0])
        offers = await self._offers(dialogue, question, facts)
        which = language.line("answers.which", names=facts.choices)
        return _offering(which, Move.ASK_WHICH, question, offers)

    async def _unsure(self, dialogue: str, question: Question, facts: Facts) -> Scripted:
        if event := facts.nearest:
            text = f"{language.line('answers.nothing_on_then')} {event.text}"
            return replace(_offering(text, Move.DECLINE, question), sources=event.sources)
        offers = await self._offers(dialogue, question, facts)
        if question.intent is Intent.CARE:
            text = _offer(offers, "answers.ask_the_staff") or language.line("answers.ask_the_staff")
        else:
            text = _offer(offers, "answers.not_sure") or self._lines.next("dont_know")
        return _offering(text, Move.DECLINE, question, offers)

    async def _offers(self, dialogue: str, question: Question, facts: Facts) -> list[Offer]:
        likely = (fact for fact in facts.best_first if fact.confidence >= OFFERED_FROM)
        return [Offer(fact.label, await self._told(dialogue, question, fact)) for fact in likely]

    async def _told(self, dialogue: str, question: Question, fact: Fact) -> Scripted:
        told = Scripted(fact.text, Move.INFORM, fact.sources, asked=question, stated=fact.stated)
        if not (name := fact.place or fact.about):
            return told
        place = await self._place(dialogue, name)
        if fact.place and place.degrees is not None:
            told = replace(told, text=f"{fact.text} {direction(place.degrees)}")
        return replace(told, showing=_showing(place))

    async def _place(self, dialogue: str, name: str) -> PlaceLocation:
        return await self._domain.ask("place", PlaceLocation, dialogue_id=dialogue, name=name)


def _states_a_need(request: Request) -> bool:
    is_plain = request.reading.to_documents >= A_NEED
    return is_plain and not language.safety.states_venue_fact(request.words)


def _leans_back(reading: Reading) -> bool:
    return reading.leans_back >= LEANS_BACK or reading.intent is Intent.FOLLOW_UP


def direction(degrees: float) -> str:
    """The visitor faces the avatar, so its right is their left."""
    way = language.lines("answers.directions")[round(degrees / 45) % 8]
    return language.line("answers.direction", way=way)


def _offer(offers: Sequence[Offer], lead_key: str) -> str:
    """Empty if there are none."""
    lead, labels = language.line(lead_key), [each.label for each in offers]
    return language.line("answers.offer", lead=lead, labels=labels) if offers else ""


def _offering(text: str, move: Move, asked: Question, offers: Sequence[Offer] = ()) -> Scripted:
    return Scripted(
        text,
        move,
        unanswered=asked.text if move is Move.DECLINE else "",
        showing=Showing(choices=tuple(each.label for each in offers)),
        asked=asked,
        offers=tuple(offers),
    )


def _showing(place: PlaceLocation) -> Showing:
    """A name alone is not worth the room."""
    if not (place.picture or place.link or place.degrees is not None):
        return Showing()
    name = language.line("screen.place", name=place.name)
    return Showing(name, place.degrees, place.picture, place.link)
