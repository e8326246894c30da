"""Reads the answer to a quiz question: a number in figures or words, a position, or a pass."""

import re

from firmware_app.contracts.extras import QuizQuestion
from firmware_app.contracts.language.memory import Guess
from firmware_app.language.en.asking.forms import is_question
from firmware_app.language.en.extras.quiz import NUMBER_WORDS, is_number
from firmware_app.language.en.spoken import numbers
from firmware_app.language.en.spoken.rule import words as word_set
from firmware_app.language.en.spoken.vocabulary import FUNCTION_WORDS
from firmware_app.language.en.text import plain, topic_words, words
from firmware_app.language.en.written.grammar import first_word, singular

_FIGURES = re.compile(r"\d{1,3}(?:,\d{3})+|\d{1,15}(?:\.\d{1,3})?")
# The choices are offered with the smaller first.
_PLACES = {
    **dict.fromkeys(word_set("first 1st former small smaller little low lower earlier"), 0),
    **dict.fromkeys(word_set("second 2nd last latter big bigger larger high higher later"), 1),
}
_GUESSING = word_set("guess reckon probably definitely perhaps answer bet gotta must choose hmm")
_PASSES = re.compile(
    r"\b(?:(?:don't|do not) know|dunno|no (?:idea|clue)|not sure|give up|pass|skip|next question"
    r"|tell (?:me|us)|what's the answer)(?: (?:it|that|this one|that one|the answer|please))*$"
)


def guess_in(reply: str, question: QuizQuestion) -> Guess | None:
    """None if the words are no answer, as "Does bus 19 stop here?" is none."""
    said = plain(reply)
    known = {singular(word) for word in words(question.text)} | _GUESSING | _PLACES.keys()
    own = [w for w in topic_words(said) if not (is_number(w) or singular(w) in known)]
    figures = _numbers_in(reply)
    if not figures and (passes := _PASSES.search(said)):
        return Guess(None, has_passed=True) if set(own) <= set(passes[0].split()) else None
    is_a_question = is_question(reply) and not re.match(r"(?:is|was) it\b|(?:what|how) about", said)
    has_a_form = is_a_question and first_word(reply) in FUNCTION_WORDS | {"what", "how"}
    if len(own) > (bool(figures) and not is_a_question) or has_a_form:
        return None
    places = _PLACES.keys() - words(question.text)  # "ten metres high" picks nothing
    ways = [_spoken(choice) for choice in question.choices]
    named = [number for figure in figures for number, way in enumerate(ways) if figure in way]
    named = named or [_PLACES[word] for word in said.split() if word in places and not own]
    if named:  # the last, since they may correct themselves
        return None if "not" in said.split() else Guess(named[-1])
    return Guess(None) if figures and not own else None


def _numbers_in(reply: str) -> list[str]:
    """Each in words, without "and"."""
    text = _FIGURES.sub(lambda found: f" {numbers.number(found[0])} ", reply)
    text = re.sub(r"\band a half\b", "point five", plain(re.sub(r"[,.?!]", " stop ", text)))
    text = re.sub(r"\ba (?=hundred|thousand|million)", "one ", text)
    text = re.sub(r"(?<=hundred )and |(?<=thousand )and |(?<=teen )oh (?=\w)", "", text)
    text = re.sub(rf"\b(?:{'|'.join(_PLACES)}|\w+er|that|this|which|next) one\b", "", text)
    runs = re.finditer(rf"\b(?:(?:{'|'.join(NUMBER_WORDS)})\b ?)+", text)
    return [run[0].strip() for run in runs]


def _spoken(choice: str) -> set[str]:
    """A number of four figures may be said as a year is, or in hundreds."""
    figures = choice.replace(",", "")
    ways = [numbers.number(choice)]
    if len(figures) == 4 and figures.isdecimal():
        ways.append(numbers.in_pairs(figures))
    return {" ".join(_numbers_in(way)) for way in ways}


def asks_for_riddle(text: str) -> bool:
    return bool(re.search(r"\briddl", text, re.I))
