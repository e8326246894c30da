"""Words, and where sentences and clauses end, in a finished text or one still being written."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache
from pathlib import Path

from firmware_app.language.en.spoken.abbreviations import point_ends_sentence
from firmware_app.language.en.spoken.figures import is_range, may_start_range
from firmware_app.language.en.spoken.lookahead import Lookahead
from firmware_app.language.en.spoken.vocabulary import DAYS, MONTHS, SHORT_DAYS, SHORT_MONTHS

_FUNCTION_WORDS = frozenset(
    """
    a about actually after again all allowed also am an and any anything anywhere are aren't around
    as at available be been before being but by can can't could couldn't did didn't do does doesn't
    don't excuse find for from get give go going good got had has have he hello her here hey hi him
    his how i i'd i'll i'm i've if in into is isn't it its just know let like located looking many
    may me might more much must my near nearby nearest need no not now of off oh ok okay on one or
    our out place please possible really she should so some something somewhere sorry such tell than
    thank thanks that the their them then there these they they're this those time to too up us very
    want was way we we'd we're well were what when where which who whom whose why will with won't
    would yes you you're your
    """.split()  # noqa: SIM905
)

# Verbs and measures that fit nearly any subject, and the people that a visitor asks for.
_FRAMING = frozenset(
    """
    able accept ahead allow allowed already always anybody anyone away back begin best big borrow
    bring buy call charge cheap cheaper come coming cost costs currently day deep doing done early
    else ever exactly expensive far fast fee fees getting goes guys happen heavy held help high
    hire hold hot hi kind large last late leave little long look lot love made make maybe
    moment most myself new next offer often old only other own pay permitted pick price prices
    provide put quite rent right round run said say see sell serve show size small somebody someone
    sort spot start starts stay still sure take takes tall thick thing things think try use used
    using visit weigh wide wondering year years
    er erm um uh mean meant wait rather instead yeah
    brother dad daughter family's father friend gran grandad grandma grandpa husband mom mother mum
    partner sister son wife
    how's there's that's it's what's when's where's who's we've we'll you've let's
    """.split()  # noqa: SIM905
)


_QUALIFYING = (
    *("however ", "but ", "except ", "unless ", "otherwise ", "although ", "though "),
    *("note ", "please note ", "that said ", "the exception ", "the only exception ", "if not "),
)

CLOSERS = "\"'”’)]»"
_STOPS = ".!?…"
_DASHES = "-–—"
_CONTEXT = 48
_FIRST_WORDS = 3  # few, because the visitor is waiting for them
_LATER_WORDS = 6


def words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+(?:'[^\W_]+)?", text.lower().replace("’", "'"))


def key_words(text: str) -> list[str]:
    """The words that say what the text is about, each once."""
    stems = (word.removesuffix("'s") for word in words(text))
    return list(dict.fromkeys(word for word in stems if word not in _FUNCTION_WORDS))


def plain(text: str) -> str:
    """The words alone, in lower case, since speech comes with no reliable punctuation."""
    return " ".join(words(text))


def topic_words(text: str) -> list[str]:
    """Those that say what a question is about, as against those that only frame it."""
    return [word for word in key_words(text) if word not in _FRAMING]


@cache
def everyday_words() -> frozenset[str]:
    """Those that visitors use at any venue: the commonest in training/, by training.words."""
    return frozenset(Path(__file__).with_name("everyday.txt").read_text("utf-8").split())


def qualifies(sentence: str) -> bool:
    """Whether it limits or contradicts the sentence before it, and must be said with that."""
    return f"{plain(sentence)} ".startswith(_QUALIFYING)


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
