"""Passages from paragraphs, answers and lists: one fact each, able to stand alone."""

import re
from dataclasses import replace

from firmware_app.contracts.documents import Kind, Passage
from firmware_app.language.en.spoken.rule import words
from firmware_app.language.en.text import count_words, split_sentences
from firmware_app.language.en.written import lists
from firmware_app.language.en.written.context import LIMITING, Context, fact
from firmware_app.language.en.written.dates import WrongDate
from firmware_app.language.en.written.events import read_event
from firmware_app.language.en.written.grammar import (
    first_word,
    has_stop,
    inline,
    sentence,
    singulars,
    unstopped,
)
from firmware_app.language.en.written.hours import read_hours
from firmware_app.language.en.written.labels import is_aside, split_pair, tell_pair
from firmware_app.language.en.written.lines import read_line
from firmware_app.language.en.written.pronouns import leans, with_place_named
from firmware_app.language.en.written.questions import split_reply
from firmware_app.language.en.written.subjects import is_sentence

SHORT_WORDS = 40  # about fifteen seconds of speech
_CHAIN_WORDS = 60  # as much as the ranker reads
_STATES = words("free available open closed located served situated held sold included")
_RULE = re.compile(
    r"\b(?:must(?!-| (?:have been|see))|mustn['’]t|(?:not |n['’]t )?(?:allowed|permitted)"
    r"|prohibited|forbidden|banned|may (?:not|only)|(?:are|is) (?:asked|required|requested) to"
    r"|(?:you|visitors|guests|children|dogs|members|patients) (?:may(?! (?:also )?(?:be|have|need"
    r"|find|see|notice|feel|wish|want|like|hear|experience)\b)|cannot bring|can['’]t bring)"
    r"|may be (?:\w+ )only)\b"
    r"|^(?:please )?(?:do not|don['’]t|never|refrain)\b(?! (?:miss|worry|forget|hesitate))"
    r"|^no (?:\w+ing|dogs|pets|food|drinks?|alcohol|flash|photo\w+|entry)\b(?! (?:is )?(?:needed"
    r"|required|necessary))|^only .* may\b",
    re.I,
)


def from_text(
    text: str, context: Context, before: str = "", lead: str = "", is_far: bool = False
) -> list[Passage]:
    """`before` is the sentence that precedes it, and `lead` introduces the list that it is in.

    If prose or a list parts it from its heading it `is_far`, and may be a footer or a caption.
    """
    first, *rest = split_sentences(text) or [""]
    is_figure = re.fullmatch(r"[-+(]?\d*(?:[.,]\d+)?[.)%]?", text) and len(text) < 8
    if not count_words(first) or (
        is_figure and not lead and (text[-1] == "." or not context.topic)
    ):
        return []
    if first.endswith("?") and rest and not lead:
        return from_answer(first, " ".join(rest), context)
    if told := from_line(first, context, lead):
        return told + _sentences(rest, context, told[0].text)
    pair, heading = split_pair(first), _heading(context)
    if pair and is_aside(pair[0]):
        first, pair = sentence(pair[1]), None
    if lead:
        first = lists.with_lead(lead, first)
    elif lists.voids(heading) or (lists.forbids(heading) and not has_stop(first)):
        first = lists.with_lead(heading, first)
    elif pair:
        first = sentence(tell_pair(*pair, "" if context.is_astray else context.topic))
    elif not has_stop(first) or _is_note(first):
        first = lists.with_heading("" if is_far or context.is_astray else heading, first)
    else:
        return _sentences([first, *rest], context, before)
    return _sentences([first, *rest], context, "", opened=True)


def _heading(context: Context) -> str:
    """With its brackets, which may hold a condition."""
    return re.sub(r"^\d+(?:\.\d+)*[.)] |^\d+(?:\.\d+)+ ", "", context.heading)


def _is_note(text: str) -> bool:
    """Whether it leaves its subject to the heading: "Free for guests.", "Located by the door."."""
    return first_word(text) in _STATES and not is_sentence(text)


def from_line(text: str, context: Context, lead: str = "") -> list[Passage]:
    """A price, opening hours, an event or a place, if the line gives one."""
    if lead and not lists.is_label(lead):
        return []
    if lead:
        context = replace(context, headings=(*context.headings, lists.label_of(lead)))
    elif lists.forbids(context.heading):
        return []
    try:
        return read_line(text, context)
    except WrongDate:
        if context.is_events or context.is_hours:
            raise
        return []


def _sentences(
    sentences: list[str], context: Context, before: str, opened: bool = False
) -> list[Passage]:
    """One that leans is said after those before it. If `opened`, the first has its lead already."""
    told: list[Passage] = []
    chain = [before] if before else []  # a sentence that stands alone, and those that hang on it
    for index, written in enumerate(sentences):
        is_fragment = index and not is_sentence(written) and (context.topic or context.is_hours)
        if is_fragment and (lines := from_line(written, context)):
            told += lines
            chain = [lines[-1].text]
        elif (opened and not index) or not (leans(written) or (chain and _is_note(written))):
            chain = [written]
            told.append(classified(written, context))
        elif hours := read_hours(
            with_place_named(written, " ".join(chain), context.topic), context
        ):
            chain = [hours.text]
            told.append(hours)
        elif not chain:
            chain = [
                f"{context.topic}: {written}"
                if context.topic and not context.is_astray
                else written
            ]
            told.append(classified(chain[0], context))
        else:
            chain.append(written)
            if count_words(" ".join(chain)) > _CHAIN_WORDS and chain[2:]:
                del chain[:-2]
            elif told and not told[-1].when:
                told.pop()
            told.append(_quoted(" ".join(chain), context, any(map(_is_rule, chain))))
    return told


def _is_rule(text: str) -> bool:
    return bool(_RULE.search(text.replace(" May", " month")))


def _quoted(text: str, context: Context, is_rule: bool) -> Passage:
    if context.limit and not singulars(text) & LIMITING:
        text = f"{unstopped(text)} ({inline(context.limit)})"
    return fact(text, Kind.RULE if is_rule or context.is_rules else Kind.TEXT)


def classified(text: str, context: Context) -> Passage:
    timed = read_hours(text, context) or read_event(text, context)
    return timed or _quoted(text, context, _is_rule(text))


def from_answer(question: str, answer: str, context: Context) -> list[Passage]:
    """A short answer stays whole. Hours and events in it also become passages of their own."""
    reply, rest = split_reply(answer)
    parts = _sentences(split_sentences(rest), replace(context, headings=()), "")
    if count_words(answer) <= SHORT_WORDS or not parts:
        texts = [answer]
    else:
        opening = parts[0].text if has_stop(reply) or not reply else rest[0] + parts[0].text[1:]
        texts = [f"{reply} {opening}".strip(), *(part.text for part in parts[1:])]
    timed = _sentences(split_sentences(rest), context.asked_about(question), "")
    return [
        *(replace(fact(text, Kind.FAQ), question=question) for text in texts),
        *(part for part in timed if part.when),
    ]
