"""Turns the model's tokens into clauses for the voice, and ends the reply on a whole sentence."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from firmware_app.language.en.spoken.markup import MarkupFilter
from firmware_app.language.en.spoken.unspoken import without_dangling_words
from firmware_app.language.en.text import (
    CLOSERS,
    Ending,
    Segment,
    count_words,
    is_long_enough,
    segments,
)

# A clause that ends in a comma is released only with this many tokens left to finish the sentence.
_TOKENS_TO_FINISH = 6


class _Reply:
    """The clean text of a token stream, and what it has cost so far."""

    def __init__(self, pieces: Iterable[str], hard_tokens: int) -> None:
        self.tokens = self.spoken_tokens = 0
        self.text = MarkupFilter(self._counted(islice(pieces, max(hard_tokens, 0))))

    def _counted(self, pieces: Iterable[str]) -> Iterator[str]:
        for piece in pieces:
            self.tokens += 1
            self.spoken_tokens += not self.text.thinking
            yield piece


def clauses(pieces: Iterable[str], soft_tokens: int, hard_tokens: int) -> Iterator[str]:
    """Yields each clean clause as soon as it is certain. `pieces` has one text for each token.

    Past `soft_tokens` the reply stops at the next sentence end. At `hard_tokens` it stops at once.
    """
    reply = _Reply(pieces, hard_tokens)
    held: list[Segment] = []
    words_said, mid_sentence = 0, False
    for segment in segments(reply.text, eager=True):
        held.append(segment)
        past_soft = reply.spoken_tokens >= soft_tokens
        whole = segment.ending is Ending.SENTENCE
        if whole and reply.text.ended and reply.tokens >= hard_tokens and _may_go_on(segment.text):
            held[-1] = Segment(segment.text, Ending.NONE)
            break
        at_risk = past_soft or reply.text.ended or reply.tokens > hard_tokens - _TOKENS_TO_FINISH
        words = sum(count_words(part.text) for part in held)
        paused = segment.ending is Ending.PAUSE and is_long_enough(words, words_said)
        if whole or (paused and not at_risk):
            yield from _grouped(held, words_said)
            held, words_said, mid_sentence = [], words_said + words, not whole
            if whole and words_said and past_soft:
                return

    if reply.tokens >= hard_tokens:
        if words_said and not mid_sentence:
            return
        held = _cut_back(held, mid_sentence)
    if last := list(_grouped(held, words_said)):
        yield from last[:-1]
        yield _closed(last[-1])


def _may_go_on(sentence: str) -> bool:
    """At the limit, "£14." may be the start of "£14.50"."""
    return bool(re.search(r"[£$€][\d,]+\.$", sentence))


def _grouped(held: list[Segment], words_said: int) -> Iterator[str]:
    clause = ""
    for index, segment in enumerate(held):
        clause += segment.text
        words = count_words(clause)
        more = any(count_words(later.text) for later in held[index + 1 :])
        if words and (index == len(held) - 1 or (more and is_long_enough(words, words_said))):
            yield clause.strip()
            clause, words_said = "", words_said + words


def _cut_back(held: list[Segment], mid_sentence: bool) -> list[Segment]:
    """What can stand of a sentence that the limit broke off."""
    complete = [segment for segment in held if segment.ending is not Ending.NONE]
    text = "".join(segment.text for segment in complete)
    at_pause = bool(complete) and (mid_sentence or is_long_enough(count_words(text), 0))
    if not at_pause:
        # The last word may be half a word, or half a number.
        text = "".join(segment.text for segment in held)
        text = text if complete == held else text.rpartition(" ")[0]
    return list(segments([without_dangling_words(text, at_pause)]))


def _closed(clause: str) -> str:
    clause = clause.rstrip(" ,;:-–—(“")
    if clause.rstrip(CLOSERS).endswith((".", "!", "?", "…")):
        return clause
    return re.sub(rf"[,;:](?=[{re.escape(CLOSERS)}]+$)", "", clause) + "."
