"""A question as the search takes it: the visitor's own words, and the closed forms in them."""

import re
from dataclasses import dataclass
from datetime import datetime

from firmware_app.contracts.intents import Intent
from firmware_app.contracts.knowledge import KnowledgeReader
from firmware_app.contracts.language.questions import Sought
from firmware_app.contracts.prompt import Question
from firmware_app.language import language
from firmware_app.modules.domain.names import Names

MAX_RESPELT = 12  # words, from the end


@dataclass(frozen=True)
class Query:
    words: str  # as the visitor put it
    whole: str  # with what a follow-up leaves unsaid
    for_models: str
    intent: Intent
    sought: Sought
    told: tuple[str, ...]


def understand(
    question: Question,
    intent: Intent,
    reader: KnowledgeReader,
    names: Names,
    now: datetime,
    region: str,
) -> Query:
    """No word is changed, but for the spelling of a venue's name that was misheard."""
    words, whole = (language.model_text.question(text) for text in (question.words, question.text))
    for word in language.text.topic_words(words)[-MAX_RESPELT:]:
        if (name := names.respelt(word)) and not reader.frequency(word, at_most=1):
            misheard = re.compile(rf"\b{re.escape(word)}\b", re.I)
            words, whole = (misheard.sub(name.capitalize(), text) for text in (words, whole))
    return Query(
        words=words,
        whole=whole,
        for_models=language.model_text.question(words, question.earlier),
        intent=intent,
        sought=language.questions.sought(words, whole, now, region),
        told=question.told,
    )
