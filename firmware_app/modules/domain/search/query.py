"""A question as the search takes it: the visitor's own words, and the closed forms in them."""

import re
from dataclasses import dataclass
from datetime import datetime

from firmware_app.contracts.intents import Intent
from firmware_app.contracts.knowledge import KnowledgeReader
from firmware_app.contracts.prompt import Question
from firmware_app.language.en.asking import days, model_text
from firmware_app.language.en.asking.forms import Form, form_of
from firmware_app.language.en.asking.proper_names import name_key
from firmware_app.language.en.asking.topics import topic_words
from firmware_app.modules.domain.names import Names

MAX_KEYWORDS = 12


@dataclass(frozen=True)
class Query:
    words: str  # as the visitor put it
    whole: str  # with what a follow-up leaves unsaid
    for_models: str
    keywords: tuple[str, ...]
    intent: Intent
    form: Form
    period: days.Period | None
    told: tuple[str, ...]

    @property
    def key(self) -> frozenset[str]:
        """The words by which it may name a thing."""
        return name_key(" ".join(self.keywords))


def understand(
    question: Question, intent: Intent, reader: KnowledgeReader, names: Names, now: datetime
) -> Query:
    """No word is changed, but for the spelling of a venue's name that was misheard."""
    words, whole = (model_text.question(text) for text in (question.words, question.text))
    for word in topic_words(words)[-MAX_KEYWORDS:]:
        if (name := names.respelt(word)) and not reader.frequency(word, at_most=1):
            misheard = re.compile(rf"\b{re.escape(word)}\b", re.I)
            words, whole = (misheard.sub(name.capitalize(), text) for text in (words, whole))
    form = form_of(words)
    return Query(
        words=words,
        whole=whole,
        for_models=model_text.question(words, question.earlier),
        keywords=tuple(topic_words(days.without_days(whole))[-MAX_KEYWORDS:]),
        intent=intent,
        form=form_of(whole) if form is Form.OTHER else form,
        period=days.period_meant(words, now) or days.period_meant(whole, now),
        told=question.told,
    )
