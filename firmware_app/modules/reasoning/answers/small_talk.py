"""The language model's part: social talk, each clause checked before it is heard."""

import itertools
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress

from firmware_app.contracts.errors import EngineLost
from firmware_app.contracts.intents import Intent
from firmware_app.contracts.prompt import Prompt
from firmware_app.contracts.response import FinalResponse, Move
from firmware_app.contracts.settings import Settings
from firmware_app.language import language
from firmware_app.modules.reasoning.llm import Continue, LlmRunner
from firmware_app.modules.reasoning.plain import end_sentence, say
from firmware_app.modules.reasoning.request import Request
from firmware_app.modules.reasoning.written_lines import WrittenLines

WISH_TOKENS = 24
SHORTEST_TOKENS, SHORTEST_WORDS = 5, 3
SELF_EVIDENT_WORDS = 4  # a sentence this short may be said twice in a visit

ATTEMPTS = 3
# Until something is said, each try is a wait, and a long refused opening mostly comes again.
WASTED_WORDS = 5


def move_for(request: Request) -> Move:
    if request.wants(Intent.OFF_TOPIC):  # it has come this far only if the operator allows it
        return Move.GUESS
    if request.reading.intent is Intent.NEWS:
        return Move.MARVEL
    asks = "?" in request.words or language.questions.is_question(request.words)
    return Move.CHAT if asks else Move.TAKE_INTEREST


class SmallTalk:
    def __init__(
        self,
        llm: LlmRunner,
        lines: WrittenLines,
        settings: Settings,
        forbids: Callable[[str], bool],
    ) -> None:
        self._llm = llm
        self._settings = settings
        self._forbids = forbids
        self._own = f"{settings.persona.name} {settings.persona.role} {settings.persona.backstory}"
        self._lines = lines

    async def reply(
        self,
        prompt: Prompt,
        move: Move,
        response: FinalResponse,
        length: float,
        asks_back: bool,
    ) -> None:
        """It goes on from what the response already holds. `length` is a share of the usual."""
        if move is Move.GUESS:
            await self._guess(prompt, response)
            return
        talk, opening = self._settings.talk, response.text
        soft_tokens = max(SHORTEST_TOKENS, round(length * talk.reply_tokens))
        refuses = self._check(prompt)

        def compose(go_on: Continue) -> Iterator[str]:
            def write(begun: str) -> Iterator[str]:
                spent, pieces = len(begun.split()), go_on(f"{opening} {begun}".strip())
                soft, hard = max(1, soft_tokens - spent), talk.max_reply_tokens - spent
                return language.speech.clauses(pieces, soft, hard)

            said = ""
            for clause in checked_clauses(write, refuses):
                may_stop = language.text.ends_sentence(said) and len(said.split()) >= SHORTEST_WORDS
                if may_stop and not asks_back and language.questions.is_question(clause):
                    return
                if soft_tokens == SHORTEST_TOKENS and language.text.stands_alone(
                    f"{said} {clause}"
                ):
                    yield f"{clause.rstrip(',')}."
                    return
                said = f"{said} {clause}"
                yield clause

        if not self._settings.conduct.operator_text_only:
            with suppress(EngineLost):
                await self._llm.generate(prompt.messages, compose, response)
        if response.text == opening:
            self.reply_by_rote(move, response)
        else:
            end_sentence(response)

    def reply_by_rote(self, move: Move, response: FinalResponse) -> None:
        kinds = {Move.CHAT: "unsure_question", Move.GUESS: "off_topic"}
        say(self._lines.next(kinds.get(move, "unsure_remark")), response)

    async def _guess(self, prompt: Prompt, response: FinalResponse) -> None:
        """One sentence, which is begun for the model so that it is always marked as a guess."""
        before, begun = response.text, language.line("character.guess")

        def compose(go_on: Continue) -> Iterator[str]:
            most = self._settings.talk.max_reply_tokens
            written = " ".join(
                language.speech.clauses(itertools.chain([begun], go_on(begun)), 1, most)
            )
            for guess in language.text.split_sentences(written)[:1]:
                if language.text.ends_sentence(guess) and not self._forbids(guess):
                    yield guess

        if not self._settings.conduct.operator_text_only:
            with suppress(EngineLost):
                await self._llm.generate(prompt.messages, compose, response)
        if response.text == before:
            self.reply_by_rote(Move.GUESS, response)

    async def follow_fact(self, prompt: Prompt, fact: str, response: FinalResponse) -> None:
        """Add one line of character while the fact is being spoken, or nothing."""
        refuses = self._check(prompt)

        def compose(go_on: Continue) -> Iterator[str]:
            begun = language.line("talk.after_a_fact")
            pieces = itertools.chain([begun], go_on(f"{fact} {begun}"))
            written = " ".join(language.speech.clauses(pieces, 1, WISH_TOKENS))
            for wish in language.text.split_sentences(written)[:1]:
                if len(wish.split()) > len(begun.split()) and not refuses(wish):
                    yield wish

        if not self._settings.conduct.operator_text_only:
            with suppress(EngineLost):
                await self._llm.generate(prompt.messages, compose, response)

    def _check(self, prompt: Prompt) -> Callable[[str], bool]:
        persona = self._settings.persona
        known = " ".join(prompt.sections.get(name, "") for name in ("profile", "mental_model"))
        turns = prompt.messages[1 + 2 * len(language.character.examples(persona)) :]
        heard = " ".join(turn.content for turn in turns if turn.role == "user")
        said = " ".join(turn.content for turn in turns if turn.role == "assistant")

        def refuses(sentence: str) -> bool:
            repeats = len(sentence.split()) > SELF_EVIDENT_WORDS and sentence in said
            if self._forbids(sentence) or (repeats and language.text.ends_sentence(sentence)):
                return True
            if language.safety.takes_a_name(sentence, self._own):
                return True
            sources = f"{self._own} {known} {heard}"
            return language.safety.unsourced(sentence, sources) is not None

        return refuses


def checked_clauses(
    write: Callable[[str], Iterable[str]], refuses: Callable[[str], bool], attempts: int = ATTEMPTS
) -> Iterator[str]:
    """Lets a model's clauses through one at a time, and has it try again when one is refused.

    `write(begun)` gives the clauses that go on from what has been said. `refuses` is shown the
    whole sentence so far, since a claim can span clauses. The result may stop in mid-sentence."""
    said, wasted = "", 0
    for _ in range(attempts):
        for clause in write(said):
            extended = f"{said} {clause}".lstrip()
            if refuses(language.text.split_sentences(extended)[-1]):
                wasted += len(clause.split())
                break
            said = extended
            yield clause
        else:
            if language.text.ends_sentence(said):
                return
        if not said and wasted >= WASTED_WORDS:
            return
        # "Oh!" alone is no reply, but a longer sentence is better than a wait for more.
        if language.text.ends_sentence(said) and len(said.split()) >= 4:
            return
