"""Where sentences and clauses end, in a finished text or in one still being written."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import Enum, auto

from firmware_app.language.en.spoken.abbreviations import point_ends_sentence
from firmware_app.language.en.spoken.figures import is_range, may_start_range
from firmware_app.language.en.spoken.lookahead import Lookahead
from firmware_app.language.en.spoken.vocabulary import DAYS, MONTHS, SHORT_DAYS, SHORT_MONTHS

CLOSERS = "\"'”’)]»"
_STOPS = ".!?…"
_DASHES = "-–—"
_CONTEXT = 48
_FIRST_WORDS = 3  # few, because the visitor is waiting for them
_LATER_WORDS = 6


class Ending(Enum):
    SENTENCE = auto()
    PAUSE = auto()
    NONE = auto()  # the text ran out


@dataclass(frozen=True)
class Segment:
    text: str  # with the space before it
    ending: Ending


def split_sentences(text: str) -> list[str]:
    """The sentences, with single spaces. A blank line also ends one."""
    return _split(text, at_pauses=False)


def split_clauses(text: str) -> list[str]:
    """Speakable clauses. Joined by spaces, they are the text with single spaces."""
    return _split(text, at_pauses=True)


def is_long_enough(words: int, words_said: int) -> bool:
    """Whether a clause of so many words may end at a pause."""
    return words >= (_LATER_WORDS if words_said >= _FIRST_WORDS else _FIRST_WORDS)


def ends_sentence(text: str) -> bool:
    return bool(re.search(r"[.!?…][\"”’')]*$", text))


def stands_alone(text: str) -> bool:
    """Whether a text that has paused at a comma could as well end there: "I'm glad to hear it,"."""
    return bool(
        re.search(
            r"(?:^|[.!?] )(?:\w+, )?(?:I|It|That|You)(?:['’]\w+)?(?: [\w'’]+){3,},$", text.strip()
        )
    )


def count_words(text: str) -> int:
    return sum(any(map(str.isalnum, word)) for word in text.split())


def segments(pieces: Iterable[str], eager: bool = False) -> Iterator[Segment]:
    """Cuts single-spaced text at every pause and sentence end, reading ahead only to be sure.

    If `eager`, a mark that cannot be part of a number or an address does not wait for its space.
    """
    source = Lookahead(pieces)
    pending: list[str] = []
    lead = ""
    for char in source:
        if char in '"“‘([«' or (char == "'" and not lead[-1:].isalnum()):
            eager = False  # a closing mark may now follow any other
        mark, ending = char, None
        if eager and _is_certain(lead, char):
            ending = Ending.PAUSE if char == "," else Ending.SENTENCE
        elif char in _STOPS + _DASHES + ",;:":
            mark += source.take(len(source.run(lambda c: c in _STOPS + CLOSERS)))
            if source.peek() in ("", " "):
                ending = _ending(lead, mark, source)
        pending.append(mark)
        lead = (lead + mark)[-_CONTEXT:]
        if ending:
            yield Segment("".join(pending), ending)
            pending = []
    if pending:
        yield Segment("".join(pending), Ending.NONE)


def _is_certain(lead: str, char: str) -> bool:
    if char not in "!?," or not lead[-1:].isalnum() or "/" in lead.rpartition(" ")[2]:
        return False
    return char != "," or not (lead[-1].isdecimal() or _may_be_in_date(lead))


def _may_be_in_date(lead: str) -> bool:
    *_, earlier, word = ["", "", *lead.replace(".", "").split()]
    months = MONTHS | set(SHORT_MONTHS)
    return (
        word in months
        or word in DAYS
        or word in SHORT_DAYS
        or (earlier in months and word[:1].isdecimal() and len(word.rstrip("stndrh")) < 3)
    )


def _ending(lead: str, mark: str, source: Lookahead) -> Ending | None:
    """Judges a mark that a space follows."""

    def following() -> str:
        skipped = source.run(lambda char: not char.isalnum())
        return source.run(str.isalnum, len(skipped))

    bare = mark.rstrip(CLOSERS)
    if bare.endswith(("..", "…")) or (bare == "." and lead.endswith(". ")):
        if source.at(" ."):
            return None
        return Ending.PAUSE if following()[:1].islower() else Ending.SENTENCE
    if bare[-1] in "!?":
        quoted = bare != mark and following()[:1].islower()  # "Where?" she asked.
        return None if quoted else Ending.SENTENCE
    if bare[-1] == ".":
        numbering = re.fullmatch(r"(?:.*: )?1", lead) and following()
        return Ending.SENTENCE if not numbering and point_ends_sentence(lead, following) else None
    if bare in _DASHES:
        spaced = lead.endswith(" ") or bare == "—"
        ranged = may_start_range(lead) and is_range(lead, " " + source.run(lambda c: c != " ", 1))
        return Ending.PAUSE if spaced and not ranged else None
    if bare == "," and _may_be_in_date(lead):
        then = following()
        return None if then[:1].isdecimal() or then in MONTHS else Ending.PAUSE
    if bare == "," and lead[-1:].isdecimal() and source.peek(1).isdecimal():
        return None  # "rooms 101, 102" are said alike only if they stay together
    return None if lead.endswith(("e.g.", "i.e.")) else Ending.PAUSE


def _split(text: str, at_pauses: bool) -> list[str]:
    parts: list[list[str]] = []
    words = words_said = 0
    closed = True
    for paragraph in re.split(r"\n[^\S\n]*\n", text):
        for index, segment in enumerate(segments([" ".join(paragraph.split())])):
            count = count_words(segment.text)
            # Bare punctuation stays with its neighbour.
            if not parts or (words and count and (closed or index == 0)):
                parts.append([])
                words_said, words = words_said + words, 0
            parts[-1].append(segment.text if index else " " + segment.text)
            words += count
            closed = segment.ending is Ending.SENTENCE or (
                at_pauses and is_long_enough(words, words_said)
            )
    return ["".join(part).strip() for part in parts]
