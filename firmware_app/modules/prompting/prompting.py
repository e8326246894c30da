"""Prompting's goals and MCP tools: open a dialogue, build the PC-Prompt, and resolve references."""

import uuid
from dataclasses import dataclass, replace
from typing import Any

from firmware_app.contracts import goals
from firmware_app.contracts.control import Goal, GoalFailed, Reason
from firmware_app.contracts.language.questions import PastTurn
from firmware_app.contracts.percepts import Percept
from firmware_app.contracts.prompt import Dialogue, Message, Prompt, PromptContext, Question
from firmware_app.contracts.runtime import Clock
from firmware_app.contracts.state import Stance, UserState
from firmware_app.contracts.storage import Category, Scope, Store
from firmware_app.contracts.surroundings import Surroundings
from firmware_app.language import language
from firmware_app.modules.prompting.composer import Composer, Exchange, Notes

LOOK_BACK = 6  # of the visitor's turns, for what a follow-up follows


@dataclass(frozen=True)
class _Opened:
    """Open from the visitor's words until the reply has been played."""

    id: str
    percept: Percept
    subject_id: str | None
    meant: str = ""


class Prompting:
    def __init__(self, composer: Composer, store: Store, clock: Clock) -> None:
        self._composer = composer
        self._store = store
        self._clock = clock
        # If the model has had no time to read what has changed in the sections, as after an
        # interruption, that waits for the next turn.
        self._is_prefilled = False
        self._notes = Notes()  # those of the prompt last composed
        self.sections: dict[str, str] = {}  # likewise
        self.tools = (self.build_prompt, self.resolve)

    async def pursue(self, goal: Goal[Any]) -> object:
        match goal:
            case goals.OpenDialogue(percept, subject_id, in_haste):
                self._is_prefilled &= not in_haste
                opened = _Opened(uuid.uuid4().hex, percept, subject_id)
                self._store.note(Category.REFERENCES, opened, Scope.TEMPORARY)
                context = self._context(subject_id, UserState(), Stance.FRIENDLY)
                self._notes, self.sections = self._composer.notes(
                    context, self._history(), self._is_prefilled
                )
                return Dialogue(opened.id, percept, self.sections)
            case goals.BuildPromptPrefix(subject_id, reply):
                return self._after(reply) if reply else self._prefix(subject_id)
            case goals.AddToHistory(played, initiated):
                dialogue, self._is_prefilled = self._open(), False
                words = dialogue.percept.text if dialogue and not initiated else ""
                if played and (words or initiated):
                    meant = dialogue.meant if dialogue and words else ""
                    self._store.note(Category.HISTORY, Exchange(words, played, self._notes, meant))
                return None
        raise TypeError(goal)

    def check(self) -> None:
        """Raise UsherError if the persona leaves no room for a conversation."""
        context = PromptContext(None, self._clock.local(), UserState(), Stance.FRIENDLY)
        self._composer.compose(context, [], None)

    async def build_prompt(self, dialogue_id: str, user_state: UserState, stance: Stance) -> Prompt:
        """Build the PC-Prompt for this User State and stance."""
        dialogue = self._dialogue(dialogue_id)
        percept = dialogue.percept
        context = self._context(dialogue.subject_id, user_state, stance)
        made = self._composer.compose(context, self._history(), percept.text, self._is_prefilled)
        self._notes, self.sections = made.notes, made.sections
        return Prompt(made.messages, made.sections)

    async def resolve(self, dialogue_id: str, question: str) -> Question:
        """Find the earlier words that a question's "it" or "and for...?" refers to."""
        dialogue = self._dialogue(dialogue_id)
        turns = [PastTurn(e.visitor, e.reply, e.meant) for e in self._history() if e.visitor]
        resolved = language.questions.resolved(question, dialogue.percept.text, turns[-LOOK_BACK:])
        self._store.note(
            Category.REFERENCES, replace(dialogue, meant=resolved.text), Scope.TEMPORARY
        )
        return resolved

    def _prefix(self, subject_id: str | None) -> tuple[Message, ...]:
        context = self._context(subject_id, UserState(), Stance.FRIENDLY)
        made = self._composer.compose(context, self._history(), None)
        self._store.keep_newest(Category.HISTORY, made.exchanges_kept)
        self._is_prefilled, self._notes, self.sections = True, made.notes, made.sections
        return made.messages

    def _after(self, reply: str) -> tuple[Message, ...]:
        """As it will be if the reply is heard to its end. Nothing is kept."""
        dialogue = self._dialogue("")
        history = [*self._history(), Exchange(dialogue.percept.text, reply, self._notes)]
        context = self._context(dialogue.subject_id, UserState(), Stance.FRIENDLY)
        return self._composer.compose(context, history, None, with_news=False).messages

    def _open(self) -> _Opened | None:
        opened = self._store.notes(Category.REFERENCES, _Opened, Scope.TEMPORARY)
        return opened[-1] if opened else None

    def _dialogue(self, dialogue_id: str) -> _Opened:
        """An outside client knows no id, and gives "" for whichever is open."""
        if not (dialogue := self._open()) or dialogue_id not in (dialogue.id, ""):
            raise GoalFailed(Reason.INSUFFICIENT_CONTEXT)
        return dialogue

    def _history(self) -> list[Exchange]:
        return self._store.notes(Category.HISTORY, Exchange)

    def _context(self, subject_id: str | None, state: UserState, stance: Stance) -> PromptContext:
        """The scene is that of the last survey, so the model has read it before the turn."""
        scenes = self._store.notes(Category.SCENES, Surroundings) or [Surroundings()]
        return PromptContext(subject_id, self._clock.local(), state, stance, scenes[-1])
