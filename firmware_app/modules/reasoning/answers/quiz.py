"""A short quiz on the venue's facts. Anything that is no answer to it simply ends it."""

import itertools
from collections.abc import Callable

from firmware_app.contracts.control import GoalFailed
from firmware_app.contracts.documents import Passage
from firmware_app.contracts.extras import QUIZ_LENGTH, Quiz, QuizQuestion, QuizQuestions
from firmware_app.contracts.intents import FOR_THE_DOCUMENTS, Intent
from firmware_app.contracts.language.memory import Guess
from firmware_app.contracts.response import Move, Scripted, Showing
from firmware_app.contracts.runtime import Partner
from firmware_app.contracts.talk import TalkKind
from firmware_app.language import language
from firmware_app.modules.reasoning.answers.variety import varied
from firmware_app.modules.reasoning.last_replies import LastReplies
from firmware_app.modules.reasoning.request import Request


class QuizAnswers:
    def __init__(
        self, domain: Partner, replies: LastReplies, forbids: Callable[[str], bool]
    ) -> None:
        self._domain = domain
        self._replies = replies
        self._forbids = forbids
        self._rounds = itertools.count()

    async def questions(self, dialogue: str) -> tuple[QuizQuestion, ...]:
        """A round that this visit has not had, or none. The next visitor gets another."""
        try:
            made = await self._domain.ask("quiz", QuizQuestions, dialogue_id=dialogue)
        except GoalFailed:
            return ()
        said = self._replies.all_said
        unasked = [q for q in made.each if q.text not in said and not self._forbids(q.source.text)]
        if len(unasked) < QUIZ_LENGTH:
            return ()
        first = QUIZ_LENGTH * next(self._rounds) % len(unasked)
        in_turn = unasked[first:] + unasked[:first]
        # An answer that they have just been told is no challenge, and one year is enough.
        years = [each for each in in_turn if each.asks_a_year]
        in_turn.sort(key=lambda each: (each.truth in said, each in years[1:]))
        return tuple(sorted(in_turn[:QUIZ_LENGTH], key=lambda each: each.asks_a_year))

    async def mark(self, request: Request) -> Scripted | None:
        """The answer to an open question."""
        quiz = self._quiz
        if not (quiz and quiz.to_come) or quiz.is_offer:
            return None
        if request.guarded or request.percept.concern:
            return None
        question, *rest = quiz.to_come
        if not (guess := language.memory.guess_in(request.words, question)):
            return None
        score = quiz.score + (guess.choice == question.right)
        verdict = f"{self._verdict(guess, question)} {question.truth}"
        return _next_step(verdict, Quiz(tuple(rest), score=score), question.source)

    async def start_or_stop(self, request: Request) -> Scripted | None:
        """A request for a quiz, the answer to the offer of one, or a wish to leave it."""
        quiz, talk = self._quiz, request.reading.talk
        asks = _asks_for_one(request, self._replies.last)
        if quiz and quiz.to_come:
            says_no = request.phrasing.turns_down or talk is TalkKind.DISSENT
            if says_no or _is_one_of(request, "extras.quiz.stops"):
                return Scripted(language.line("extras.quiz.left"), Move.CHAT, off_record=True)
            if quiz.is_offer and (asks or _says_yes(request)):
                return _next_step(self._line("extras.quiz.openings"), Quiz(quiz.to_come))
            if not quiz.is_offer and (asks or _says_yes(request)):
                return _next_step("", quiz)
        elif asks or (quiz and request.wants(Intent.MORE)):
            if questions := await self.questions(request.dialogue_id):
                return _next_step(self._line("extras.quiz.openings"), Quiz(questions))
            if quiz:
                return Scripted(language.line("extras.quiz.no_more"), Move.CHAT, off_record=True)
        return None

    @property
    def _quiz(self) -> Quiz | None:
        return self._replies.last.quiz if self._replies.last else None

    def _line(self, key: str) -> str:
        return varied(key, self._replies.all_said)

    def _verdict(self, guess: Guess, question: QuizQuestion) -> str:
        if guess.choice == question.right:
            return self._line("extras.quiz.right")
        return self._line("extras.quiz.passed" if guess.has_passed else "extras.quiz.wrong")


def _next_step(lead: str, quiz: Quiz, *told: Passage) -> Scripted:
    """Off the record, or the model would learn from the history to make up questions."""
    if not quiz.to_come:
        text = f"{lead} {language.lines('extras.quiz.scores')[quiz.score]}"
        return Scripted(text, Move.CHAT, told, off_record=True, quiz=quiz)
    question = quiz.to_come[0]
    number = language.lines("extras.quiz.numbers")[QUIZ_LENGTH - len(quiz.to_come)]
    choices = language.line("extras.quiz.choices", choices=question.choices)
    return Scripted(
        f"{lead} {number} {question.text} {choices}".lstrip(),
        Move.CHAT,
        (*told, question.source),
        off_record=True,
        showing=Showing(choices=question.choices),
        quiz=quiz,
    )


def _asks_for_one(request: Request, last: Scripted | None) -> bool:
    """Riddles are of one kind with games, and are the character's to tell."""
    wants_a_game = (
        request.reading.talk is TalkKind.RIDDLE and request.reading.intent not in FOR_THE_DOCUMENTS
    )
    wants_another = last and last.talk is TalkKind.RIDDLE and request.wants(Intent.MORE)
    if wants_a_game and not (wants_another or language.memory.asks_for_riddle(request.words)):
        return True
    return _is_one_of(request, "extras.quiz.requests")


def _says_yes(request: Request) -> bool:
    is_a_yes = language.questions.picked(request.words, [language.line("extras.quiz.name")]) == 0
    return is_a_yes or request.reading.talk is TalkKind.ASSENT or request.wants(Intent.MORE)


def _is_one_of(request: Request, key: str) -> bool:
    return language.questions.asks_for(request.words, language.lines(key))
