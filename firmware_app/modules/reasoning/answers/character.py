"""Talk that needs no language model: who the character is, and what people most often say to it."""

from collections.abc import Awaitable, Callable

from firmware_app.contracts.intents import FOR_THE_DOCUMENTS, Intent
from firmware_app.contracts.response import Move, Scripted
from firmware_app.contracts.settings import Settings
from firmware_app.contracts.talk import (
    ABOUT_ITSELF,
    FROM_SETTINGS,
    RIDDLE_MARK,
    TalkKind,
)
from firmware_app.language import language
from firmware_app.modules.reasoning.answers.backstory import Backstory
from firmware_app.modules.reasoning.last_replies import LastReplies
from firmware_app.modules.reasoning.request import Handler, Request
from firmware_app.modules.reasoning.written_lines import WrittenLines

GUESS_WORDS = 4  # no more than this, unless it is a question, is taken as a guess at a riddle
_TURNS = (TalkKind.JOKE, TalkKind.RIDDLE, TalkKind.FUN_FACT, TalkKind.STORY, TalkKind.SONG)
_IN_THE_BACKSTORY = ABOUT_ITSELF - {TalkKind.NAME, TalkKind.ROLE}  # those have their own settings
_BY_MOOD = (
    *(TalkKind.GREETING, TalkKind.HOW_ARE_YOU, TalkKind.THANKS, TalkKind.FAREWELL),
    *(TalkKind.COMPLIMENT, TalkKind.LAUGHTER),
)
_MOVES = {
    **dict.fromkeys(_TURNS, Move.JOKE),
    **dict.fromkeys((TalkKind.GREETING, TalkKind.FAREWELL), Move.GREET),
    TalkKind.BIRTHDAY: Move.MARVEL,
    TalkKind.GRIEF: Move.CONSOLE,
}


class CharacterAnswers:
    def __init__(
        self,
        backstory: Backstory,
        lines: WrittenLines,
        replies: LastReplies,
        is_lively: Callable[[str], Awaitable[bool]],
        settings: Settings,
        remembers: bool,
    ) -> None:
        self._backstory = backstory
        self._lines = lines
        self._replies = replies
        self._is_lively = is_lively
        self._settings = settings
        self._remembers = remembers

    async def answer(self, request: Request) -> Scripted | None:
        kind, last = request.reading.talk, self._replies.last
        if request.wants(Intent.MORE) and last and last.talk in _TURNS:  # "Another one"
            kind = last.talk
        if kind is TalkKind.OPEN or request.reading.intent in FOR_THE_DOCUMENTS:
            return None
        if kind is TalkKind.RIDDLE and request.response.is_interpreted:  # they are puns
            kind = TalkKind.JOKE
        if kind in FROM_SETTINGS:
            return Scripted(self._from_settings(kind, request), Move.CHAT, talk=kind)
        if kind in _IN_THE_BACKSTORY and (fact := await self._own_fact(request)):
            return Scripted(fact, Move.CHAT, talk=kind)
        is_asked = self._replies.all_said.endswith("?") and last and not last.text
        if kind in (TalkKind.ASSENT, TalkKind.DISSENT) and is_asked:
            return None  # the language model asked, and should hear the answer
        return await self._written(kind, request)

    async def unless_documents_answer(self, venue: Handler, request: Request) -> Scripted | None:
        """Words such as "Who is Gerald?" do not show that they ask about the character."""
        found = await venue(request)
        is_open = not found or found.move is Move.DECLINE
        if (
            is_open
            and not request.phrasing.is_statement
            and (fact := await self._own_fact(request))
        ):
            return Scripted(fact, Move.CHAT)
        return found

    async def solve_riddle(self, request: Request) -> Scripted | None:
        if not ((last := self._replies.last) and last.solution):
            return None
        key_words = language.text.topic_words(last.solution)[-1:]
        if any(language.safety.mentions(request.words, word) for word in key_words):
            return Scripted(self._lines.next("riddle_right"), Move.JOKE, talk=TalkKind.RIDDLE)
        if not _may_be_a_guess(request):
            return None
        text = f"{self._lines.next('riddle_wrong')} {last.solution}"
        return Scripted(text, Move.JOKE, talk=TalkKind.RIDDLE)

    async def off_topic(self, request: Request) -> Scripted | None:
        if not request.wants(Intent.OFF_TOPIC) or self._guesses:
            return None
        return Scripted(self._lines.next("off_topic"), Move.OFF_TOPIC)

    async def _own_fact(self, request: Request) -> str:
        return await self._backstory.answer(request.words, request.reading)

    @property
    def _guesses(self) -> bool:
        settings = self._settings
        return settings.answers.general_questions and not settings.conduct.operator_text_only

    async def _written(self, kind: TalkKind, request: Request) -> Scripted | None:
        lively = await self._is_lively(request.dialogue_id) if kind in _BY_MOOD else None
        move = _MOVES.get(kind, Move.CHAT)
        if kind in ABOUT_ITSELF or kind is TalkKind.GRIEF:  # better said twice than made up
            return Scripted(self._lines.next(kind), move, talk=kind)
        if not (line := self._lines.unheard(kind, lively)):
            return (
                Scripted(language.line("character.run_out"), Move.CHAT) if kind in _TURNS else None
            )
        text, _, solution = (
            line.partition(RIDDLE_MARK) if kind is TalkKind.RIDDLE else (line, "", "")
        )
        return Scripted(text.strip(), move, talk=kind, solution=solution.strip())

    def _from_settings(self, kind: TalkKind, request: Request) -> str:
        settings, staff = self._settings, self._settings.persona.staff
        if kind is TalkKind.LANGUAGES:
            return language.character.speaks(settings.languages.also)
        if kind is TalkKind.ABILITIES and request.response.is_interpreted:
            return language.line("character.can_briefly")
        if kind is TalkKind.ABILITIES:
            can = {
                "venue" if staff else "notes": True,
                "guess": self._guesses,
                "jokes": True,
                "remember": self._remembers,
                "call": bool(staff),
            }
            things = [
                language.line(f"character.abilities.{key}", staff=staff) for key in can if can[key]
            ]
            listed = language.line("character.can", things=things)
            return f"{self._lines.next('abilities_lead')} {listed}"
        on_button, is_blind = settings.hearing.hold_to_talk, request.percept.scene.figures is None
        keys = {
            TalkKind.SENSES: [
                "character.hears_on_button" if on_button else "character.hears",
                "character.does_not_see" if is_blind else "character.sees",
                "character.records_nothing",
            ],
            TalkKind.KEEPS: [
                "character.records_nothing",
                "character.forgets_unless_asked" if self._remembers else "character.forgets",
                *["character.keeps_questions"] * bool(settings.retention.unanswered_days),
            ],
        }
        return " ".join(map(language.line, keys[kind]))


def _may_be_a_guess(request: Request) -> bool:
    """A visitor may leave a riddle unanswered, and ask for something else."""
    reading, words = request.reading, request.words.rstrip("?")
    if reading.talk in (*_TURNS, TalkKind.FAREWELL, TalkKind.GRIEF):
        return False
    if len(words.split()) <= GUESS_WORDS and not language.questions.is_question(words):
        return True
    if reading.talk in (*ABOUT_ITSELF, *FROM_SETTINGS):
        return False
    return reading.intent not in FOR_THE_DOCUMENTS or reading.leans_back > 0.5
