"""Renders the sections, and lays out a prompt that fits the context, stable parts first."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.prompt import Message, PromptContext, Role, Section
from firmware_app.contracts.settings import Settings
from firmware_app.contracts.state import Feeling
from firmware_app.language import language

# Kept free between turns, so that a usual question does not push out history when it arrives.
QUESTION_TOKENS = 128
_ROLES: tuple[Role, ...] = ("system", "user", "assistant")

log = logging.getLogger(__name__)

USER_STATE = "user_state"
SCENE = "scene"


@dataclass(frozen=True)
class Notes:
    """The changing sections at one turn. Reading costs time, so the model is told only the news."""

    lines: frozenset[str] = frozenset()
    news: str = ""


@dataclass(frozen=True)
class Exchange:
    visitor: str  # empty when Usher spoke first
    reply: str
    notes: Notes = field(default_factory=Notes)
    meant: str = ""  # a follow-up, made to stand alone


@dataclass(frozen=True)
class Composition:
    messages: tuple[Message, ...]
    sections: dict[str, str]
    exchanges_kept: int
    notes: Notes


class Composer:
    def __init__(
        self,
        sections: Sequence[Section],
        settings: Settings,
        count_tokens: Callable[[Sequence[Message]], int],
        count_text: Callable[[str], int],
    ) -> None:
        self._sections = sections
        examples = language.character.examples(settings.persona)
        self._examples = [
            Message(role, text, is_fixed=True)
            for turn in examples
            for role, text in zip(_ROLES[1:], (turn.visitor, turn.reply), strict=True)
        ]
        self._budget = settings.talk.context_tokens - settings.talk.max_reply_tokens
        self._section_tokens = settings.social.section_tokens
        self._history_tokens = settings.talk.history_tokens
        self._rules = language.line("prompt.ground_rules", name=settings.persona.name)
        self._count_tokens = count_tokens
        self._count_text = count_text

    def notes(
        self, context: PromptContext, history: Sequence[Exchange], with_news: bool
    ) -> tuple[Notes, dict[str, str]]:
        """What the history keeps of a turn's sections, and their texts, with no prompt laid out."""
        texts = render(self._sections, context)
        lines = self._lines_ahead(texts)
        return Notes(frozenset(lines), _news(lines, history) if with_news else ""), texts

    def compose(
        self,
        context: PromptContext,
        history: Sequence[Exchange],
        words: str | None,
        with_news: bool = True,
    ) -> Composition:
        """With no words, lay out what comes before them. The oldest exchanges go first."""
        texts = render(self._sections, context)
        lines = self._lines_ahead(texts)
        persona = " ".join([*self._placed("first", texts).values(), self._rules])
        late = list(self._placed("late", texts).values())
        budget = self._budget - (QUESTION_TOKENS if words is None else 0)
        while words is None and len(history) > 1 and self._length(history) > self._history_tokens:
            history = history[1:]
        while True:
            notes = Notes(frozenset(lines), _news(lines, history) if with_news else "")
            messages = [Message("system", persona, is_fixed=True), *self._examples]
            for each in [*history, Exchange("", "", notes)]:
                turns = zip(_ROLES, (each.notes.news, each.visitor, each.reply), strict=True)
                messages += (Message(role, text) for role, text in turns if text)
            last = Message("user", _with_notes(late, words or ""))
            if self._count_tokens([*messages, last]) <= budget:
                if words is not None:
                    messages.append(last)
                return Composition(tuple(messages), texts, len(history), notes)
            if history:
                history = history[1:]
            elif notes.news:
                with_news = False
            elif words:
                words = words[: len(words) // 2]
            else:
                raise UsherError(
                    "The persona does not fit the model's context. Shorten persona.backstory and "
                    "persona.examples, or raise talk.context_tokens."
                )

    def _length(self, history: Sequence[Exchange]) -> int:
        return self._count_text(" ".join(f"{each.visitor} {each.reply}" for each in history))

    def _placed(self, place: str, texts: dict[str, str]) -> dict[str, str]:
        placed = (section.name for section in self._sections if section.place == place)
        return {name: texts[name] for name in placed if name in texts}

    def _lines_ahead(self, texts: dict[str, str]) -> list[str]:
        """The most important last, nearest to the visitor. Any past the budget leave `texts`."""
        ahead = self._placed("ahead", texts)
        while (
            self._count_text(joined := "\n".join(reversed(ahead.values()))) > self._section_tokens
        ):
            del texts[ahead.popitem()[0]]
        return joined.splitlines()


def _with_notes(notes: list[str], words: str) -> str:
    return f"({' '.join(notes)})\n{words}" if notes else words


def _news(lines: Sequence[str], history: Sequence[Exchange]) -> str:
    """The lines that the history does not hold, or that have been outdated since it did."""
    standing: frozenset[str] = frozenset()
    for notes in (exchange.notes for exchange in history):
        standing = standing & notes.lines | frozenset(notes.news.splitlines())
    return "\n".join(line for line in lines if line not in standing)


def built_in_sections() -> list[Section]:
    return [Section(SCENE, _scene), Section(USER_STATE, _user_state, "late")]


def _scene(context: PromptContext) -> str | None:
    """People only: told of a place, the model would invent things about it."""
    party = context.scene.party
    return language.line("prompt.in_view", count=len(party)) if party else None


def _user_state(context: PromptContext) -> str | None:
    """The visitor waits while this is read, and a glad one's words speak for themselves."""
    if context.user_state.feeling in (Feeling.NEUTRAL, Feeling.PLEASED, Feeling.EXCITED):
        return None
    stance = language.line(f"prompt.stances.{context.stance}")
    return language.line("prompt.visitor_state", feeling=context.user_state.feeling, stance=stance)


def render(sections: Sequence[Section], context: PromptContext) -> dict[str, str]:
    """Name to text, in order. A section that fails costs only itself."""
    texts = {}
    for section in sections:
        try:
            if text := section.render(context):
                texts[section.name] = text
        except Exception:
            log.exception("The prompt section %s failed", section.name)
    return texts
