"""Passages from paragraphs, answers and lists: one fact each, able to stand alone."""

import re
from dataclasses import replace

from firmware_app.contracts.documents import Kind, Passage
from firmware_app.language.en.text import count_words, split_sentences
from firmware_app.language.en.written import lists
from firmware_app.language.en.written.context import LIMITING, Context, bare, fact
from firmware_app.language.en.written.dates import WrongDate
from firmware_app.language.en.written.events import read_event
from firmware_app.language.en.written.grammar import (
    has_stop,
    inline,
    sentence,
    singulars,
    the,
    unstopped,
)
from firmware_app.language.en.written.hours import read_hours
from firmware_app.language.en.written.labels import is_aside, is_state, split_pair, tell_pair
from firmware_app.language.en.written.lines import is_small_print, read_line
from firmware_app.language.en.written.pronouns import stand_alone
from firmware_app.language.en.written.questions import split_reply
from firmware_app.language.en.written.subjects import is_sentence

SHORT_WORDS = 40  # about fifteen seconds of speech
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


def from_text(text: str, context: Context, before: str = "", lead: str = "") -> list[Passage]:
    """`before` is the passage that precedes it, and `lead` introduces the list that it is in."""
    first, *rest = split_sentences(text) or [""]
    if not count_words(first) or is_small_print(text):
        return []
    if first.endswith("?") and rest and not lead:
        return from_answer(first, " ".join(rest), context)
    pair = split_pair(first)
    topic = pair[0] if pair and not is_aside(pair[0]) else context.topic
    if told := _line(first, context, lead):
        return told + _sentences(rest, context, told[0].text, topic)
    if pair and is_aside(pair[0]):
        first = sentence(pair[1])
    elif lead:
        first = lists.with_lead(lead, first)
    elif pair:
        owner = context.owner or context.topic
        first = sentence(tell_pair(*pair, the(owner) if owner else ""))
    elif not has_stop(first) or is_state(first):
        first = lists.with_heading(bare(context.heading), context.topic, first)
    return _sentences([first, *rest], context, before, topic)


def _line(text: str, context: Context, lead: str) -> list[Passage]:
    if lead:
        if not lists.is_label(lead):
            return []
        context = replace(context, headings=(*context.headings, lists.label_of(lead)))
    try:
        return read_line(text, context)
    except WrongDate:
        if context.is_events or context.is_hours:
            raise
        return []


def _sentences(sentences: list[str], context: Context, before: str, topic: str) -> list[Passage]:
    told: list[Passage] = []
    chain = [before] if before else []  # a sentence that stands alone, and those that hang on it
    for index, written in enumerate(sentences):
        if index and (lines := _fragment(written, context)):
            told += lines
            chain = [lines[-1].text]
            continue
        # After a pronoun that was left in doubt, the next one is in doubt too.
        alone = (
            stand_alone(written, "", "")
            if chain[1:]
            else stand_alone(written, "".join(chain), topic)
        )
        if alone or not chain:
            chain = [alone or ": ".join(filter(None, (bare(context.heading), written)))]
            told.append(classified(chain[0], context))
            continue
        same_opener = chain[1:] and chain[-1].split()[0] == written.split()[0]
        if count_words(" ".join([*chain, written])) > SHORT_WORDS * (1 if same_opener else 2):
            del chain[1:]
        elif told and not told[-1].when:
            told.pop()
        chain.append(written)
        is_ruled = context.is_rules or any(map(_is_rule, chain))
        told.append(fact(" ".join(chain), Kind.RULE if is_ruled else Kind.TEXT))
    return told


def _is_rule(text: str) -> bool:
    return bool(_RULE.search(text.replace(" May", " month")))


def classified(text: str, context: Context) -> Passage:
    kind = Kind.RULE if context.is_rules or _is_rule(text) else Kind.TEXT
    if context.limit and not singulars(text) & LIMITING:
        return fact(f"{unstopped(text)} ({inline(context.limit)})", kind)
    return read_hours(text, context) or read_event(text, context) or fact(text, kind)


def from_answer(question: str, answer: str, context: Context) -> list[Passage]:
    """A short answer stays whole. Hours and events in it also become passages of their own."""
    reply, rest = split_reply(answer)
    parts = _sentences(split_sentences(rest), replace(context, headings=()), "", "")
    if count_words(answer) <= SHORT_WORDS or not parts:
        texts = [answer]
    else:
        opening = parts[0].text if has_stop(reply) or not reply else rest[0] + parts[0].text[1:]
        texts = [f"{reply} {opening}".strip(), *(part.text for part in parts[1:])]
    timed = _sentences(split_sentences(rest), context.asked_about(question), "", "")
    return [
        *(replace(fact(text, Kind.FAQ), question=question) for text in texts),
        *(part for part in timed if part.when),
    ]


def _fragment(text: str, context: Context) -> list[Passage]:
    """Within a paragraph, "Open daily 9-5." is about whatever the heading names."""
    if is_sentence(text) or not (context.topic or context.is_hours):
        return []
    whole = lists.completed(text, context.topic)
    return _line(text, context, "") or ([classified(whole, context)] if whole else [])
