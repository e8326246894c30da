"""What a follow-up's "it" stands for, and which of the offered choices a reply picks."""

import re
from collections.abc import Sequence

from firmware_app.language.en.asking.days import DAY_WORDS, HOURS_WORDS
from firmware_app.language.en.asking.proper_names import name_key
from firmware_app.language.en.asking.topics import is_topic_word, topic_words
from firmware_app.language.en.words import plain, words

_PRONOUN = re.compile(
    r"\b(?:(?:that|this) one|its|their|his|it|they|them|he|she|him|her|those|these"
    r"|(?<=get )there|(?:that|this|there|one)(?=\W*$))\b(?!')",
    re.I,
)
_NAMED_SUBJECT = re.compile(r"(?:The|At the) ((?:[A-Z][\w'’]* )*[A-Z][\w'’]*)")
_DETERMINERS = frozenset({"a", "an", "the", "any", "my", "our", "your", "some"})
_JOINERS = frozenset({"of", "on", "and", "the"})
# In "When was the tower built?", the last word is no part of the name.
_PARTICIPLE = re.compile(
    r"(\b(?i:is|are|was|were) .*\w)(?<! the)(?<! an)(?<! a)(?<! and)"
    r" (?:[a-z]{2,}[^e\W]ed|built|born|found|sold|kept|grown|written)\W*$"
)
_POSITIONS = {"first": 0, "former": 0, "second": 1, "third": 2, "last": -1, "latter": -1}
_YES = frozenset({"yes", "yeah", "yep", "ok", "okay", "sure", "please"})
_NO = frozenset({"no", "nope", "neither", "none", "not"})
_LONGEST_PICK = 10
_ACKNOWLEDGING = frozenset(
    "great lovely cool nice perfect brilliant wow interesting cheers amazing".split()  # noqa: SIM905
)


def has_pronoun(question: str) -> bool:
    return bool(_PRONOUN.search(question))


def is_about_another_thing(asked: str, written: str) -> bool:
    """Whether a written question names a thing, where the one that was asked has only "it"."""
    names_it = bool(written) and not has_pronoun(written)
    return has_pronoun(asked) and names_it and not name_key(asked) & name_key(written)


def thing_meant(earlier: str, reply: str) -> str:
    """After "Where can I get lunch?", "it" is the place that the reply named."""
    topic, named = topic_of(earlier), _NAMED_SUBJECT.match(reply)
    return f"the {named[1]}" if named and not topic.startswith("the ") else topic


def filled_in(question: str, thing: str) -> str:
    """With its first pronoun replaced by the thing, or "" if it has none."""
    if not (thing and (pronoun := _PRONOUN.search(question))):
        return ""
    before, after = question[: pronoun.start()], question[pronoun.end() :]
    filling = {"there": f"to {thing}" if before.endswith("get ") else f"at {thing}"}
    filling |= dict.fromkeys(("its", "their", "his"), f"{thing}'s")
    return f"{before}{filling.get(pronoun[0].lower(), thing)}{after}"


def topic_of(question: str) -> str:
    """The longest run of words that name something, with its article. Of equals, the first."""
    tokens = re.findall(r"[^\W_]+(?:['’-][^\W_]+)*", _PARTICIPLE.sub(r"\1", question))
    runs: list[tuple[bool, int, int, int]] = []
    start = 0
    while start < len(tokens):
        end = start
        while end < len(tokens) and (_names(tokens[end]) or _joins(tokens, start, end)):
            end += 1
        if end > start:
            has_article = start > 0 and tokens[start - 1].lower() in _DETERMINERS
            runs.append((has_article, end - start, -start, end))
        start = end + 1
    if not runs:
        return ""
    has_article, _, start, end = max(runs)
    return " ".join(["the"] * has_article + tokens[-start:end])


def _names(token: str) -> bool:
    word = token.lower()
    return is_topic_word(word) and word not in HOURS_WORDS and not DAY_WORDS.fullmatch(word)


def _joins(tokens: list[str], start: int, at: int) -> bool:
    """Whether a word that names nothing by itself stands inside a name."""
    if at == start:
        return False
    following = next((token for token in tokens[at:] if token not in _JOINERS), "")
    return tokens[start].istitle() and following.istitle() and following != "I"


def picked(reply: str, labels: Sequence[str]) -> int | None:
    """Which of the choices a reply picks: by its words, by its place, or a lone one by a yes."""
    said = words(reply)
    if plain(reply) in (plains := [plain(label) for label in labels]):
        return plains.index(plain(reply))
    if not labels or len(said) > _LONGEST_PICK or _NO.intersection(said):
        return None
    keys = [name_key(label) for label in labels]
    key = name_key(" ".join(word for word in said if word not in {*_YES, "one"}))
    # Any word of its own makes it a new question, though it names one of the choices.
    named = [number for number, own in enumerate(keys) if key and key <= own]
    if len(named) == 1:
        return named[0]
    if not key - _POSITIONS.keys():
        position = next((_POSITIONS[word] for word in said if word in _POSITIONS), None)
        if position is not None and position < len(labels):
            return position % len(labels)
    return 0 if len(labels) == 1 and not key and _YES.intersection(said[:2]) else None


def turns_down(reply: str) -> bool:
    """Whether it wants none of the choices, and asks for nothing else."""
    return bool(_NO.intersection(words(reply))) and set(topic_words(reply)) <= _NO


def is_acknowledgement(text: str) -> bool:
    """Whether the words leave the subject as it was."""
    return set(topic_words(text)) <= _ACKNOWLEDGING
