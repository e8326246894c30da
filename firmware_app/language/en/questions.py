"""Reads a question: how it is put, what it seeks, and what it leans on in the turns before."""

import re
from collections.abc import Iterable, Sequence
from datetime import datetime

from firmware_app.contracts.language.questions import Form, Gist, PastTurn, Phrasing, Side, Sought
from firmware_app.contracts.prompt import Question
from firmware_app.language.en.asking import days, forms
from firmware_app.language.en.asking.days import DAY_WORDS, HOURS_WORDS
from firmware_app.language.en.asking.forms import PRICE_WORDS, PRONOUN, form_of
from firmware_app.language.en.asking.forms import is_question as is_question
from firmware_app.language.en.asking.parties import in_figures
from firmware_app.language.en.asking.parties import party_in as party_in
from firmware_app.language.en.fixed import LINES
from firmware_app.language.en.model_text import EARLIER_WORDS
from firmware_app.language.en.personal.details import with_details_as_in
from firmware_app.language.en.spoken.rule import words as word_set
from firmware_app.language.en.text import (
    key_words,
    plain,
    split_sentences,
    topic_words,
    words,
)
from firmware_app.language.en.venue import name_key
from firmware_app.language.en.written.grammar import singulars

MAX_KEYWORDS = 12

_NEGATING = word_set("not no never without cannot")
# Too slight to search by, yet all that parts "check in" from "check out", or "may" from "must".
_DIRECTIONS = word_set("in out off up from before after")
_OPPOSITES = [
    (word_set(this), word_set(that))
    for this, that in (
        ("in", "out"),
        ("before", "after"),
        ("first earliest", "last latest"),
        ("open opens opening", "close closes closing shut shuts"),
        ("start starts begin begins", "end ends finish finishes"),
    )
]
_NAMING_A_DAY = ("name", "weekday", "holiday", "month", "month_first", "season")
_OBLIGING = word_set("need must should")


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

_WAYS = {
    **dict.fromkeys(("behind", "back", "rear", "shoulder", "past", "beyond", "round"), Side.BEHIND),
    **dict.fromkeys(("front", "ahead", "facing", "straight", "opposite"), Side.AHEAD),
    **{"around": Side.BEHIND, "direction": Side.BEHIND, "left": Side.LEFT, "right": Side.RIGHT},
}
_SIDE = re.compile(
    rf"(?P<your>\byour )?\b(?P<way>{'|'.join(_WAYS)})s?\b(?! (?:now|here|then|behind|in front))"
    r"(?P<of_you>(?: hand)?(?: side)?(?: of)? (?:you|(?:the|this) (?:kiosk|screen))\b)?"
)

_WISH_OPENING = re.compile(
    r"^(?:(?:please|just|now|ok|okay|hi|hello|hey|excuse me|sorry|so|and|then|look|right|yes|no"
    r"|well|(?:can|could|would|will) you(?: possibly)?"
    r"|(?:i|we)(?:(?:'d| would) like| need| want) you to) )*"
)
_WISH_CLOSING = re.compile(
    r"(?: (?:please|(?:right )?now|right away|here|over|for (?:me|us)|instead|thanks|thank you"
    r"|urgently))*$"
)
_ABOUT = re.compile(r" (?:about|regarding|concerning) ", re.I)
_FILLERS = frozenset({"the", "a", "an", "this", "that", "my", "our", "me", "us"})


def phrasing(text: str) -> Phrasing:
    said, topic, form = words(text), topic_words(text), form_of(text)
    taken_back, meant = forms.mended(text)
    has_name = any(word[0].isupper() and word[1:2].isalpha() for word in text.split()[1:])
    return Phrasing(
        parts=forms.questions_in(text),
        topic=_topic_of(text),
        side=_side_in(text),
        taken_back=taken_back,
        meant=meant,
        # A word or two, such as "Toilets", is a question however it is put.
        is_statement=len(said) > 2 and not any(map(is_question, split_sentences(text))),
        says_something=bool(topic) or form is not Form.YES_NO,
        asks_the_way=form is Form.PLACE and not has_name,
        turns_down=bool(_NO.intersection(said)) and set(topic) <= _NO,
    )


def sought(question: str, whole: str, now: datetime, region: str) -> Sought:
    """`whole` has what a follow-up leaves unsaid, and gives what the question itself does not."""
    text, own_form = plain(question), form_of(question)
    form = form_of(whole) if own_form is Form.OTHER else own_form
    keywords = topic_words(days.without_days(whole))[-MAX_KEYWORDS:]
    key = name_key(" ".join(keywords))
    period = days.period_meant(question, now, region) or days.period_meant(whole, now, region)
    return Sought(
        form=form,
        keywords=tuple(keywords),
        key=key,
        key_without_hours=key - HOURS_WORDS,
        subject_key=name_key(forms.subject_of(question)),
        period=period,
        hours=days.hours_asked(
            question if form is own_form else whole,
            key=name_key(" ".join(days.hours_topic(question) or days.hours_topic(whole))),
            at=days.time_asked(question, whole, period, now),
        ),
        how_soon=days.asks_how_soon(text, own_form),
        wants_the_next=days.has_any(text, "next soonest first upcoming"),
        names_another_day=any(
            not day["now"] and day["name"] != "today" for day in DAY_WORDS.finditer(text)
        ),
        is_about_the_past=days.has_any(text, "was were did missed last"),
    )


def gist(question: str) -> Gist:
    """Equal for two wordings of one question. Kindred words differ: beer is not wine."""
    said, form = set(words(question)), form_of(question)
    negated = bool(said & _NEGATING) or any(word.endswith("n't") for word in said)
    subject = singulars(" ".join(key_words(question)))
    if form is Form.PRICE:  # "How much is parking?" and "What does it cost to park?"
        subject = {word.removesuffix("ing") for word in subject - PRICE_WORDS}
    return Gist(frozenset((subject or {plain(question)}) | (said & _DIRECTIONS)), form, negated)


def particulars(question: str) -> frozenset[str]:
    """Its numbers and the days that it names. "One" is left out, as it is seldom a number."""
    numbers = set(re.findall(r"\d+", in_figures(question))) - {"1"}
    named = {day[part] for day in DAY_WORDS.finditer(plain(question)) for part in _NAMING_A_DAY}
    return frozenset(numbers | named - {None, "today"})


def are_opposites(one: str, other: str) -> bool:
    """As "check in" and "check out" are, which the models find much alike."""
    first, second = set(words(one)), set(words(other))
    return any(
        this & first - second and that & second - first
        for pair in _OPPOSITES
        for this, that in (pair, pair[::-1])
    )


def is_same_question(asked: str, written: str) -> bool:
    """Strict, since the rest of the answer is spoken either way."""

    def point(question: str) -> tuple[Gist, bool]:
        return gist(question), bool(_OBLIGING & {*words(question)}) or "have to" in plain(question)

    is_polar = form_of(written) is Form.YES_NO
    return plain(asked) == plain(written) or (is_polar and point(asked) == point(written))


def resolved(question: str, said: str, recent: Sequence[PastTurn]) -> Question:
    """A follow-up, made to stand alone. It is all or the end of what was `said` in this turn."""
    opening = said.partition(question.rstrip("?"))[0].strip(" ,").removesuffix(" and")
    for before in reversed([*recent, PastTurn(opening if opening != said else "")]):
        earlier = _question_behind(before.reply) or before.meant or before.visitor
        if not set(topic_words(earlier)) <= _ACKNOWLEDGING:  # those leave the subject as it was
            break
    else:
        return Question(question)
    earlier = " ".join(earlier.split()[-EARLIER_WORDS:])
    thing = _thing_meant(earlier, before.reply)
    text = _filled_in(question, thing)
    if text and plain(thing).removeprefix("the ") not in plain(earlier):
        earlier = f"{earlier} ({thing})"
    text = text or f"{earlier} {question}"
    for source in (*(turn.visitor for turn in recent), said):
        text = with_details_as_in(source, text)
    return Question(text, said=question, earlier=earlier)


def is_about_another_thing(asked: str, written: str) -> bool:
    """Whether a written question names a thing, where the one that was asked has only "it"."""
    names_it = bool(written) and not PRONOUN.search(written)
    return bool(PRONOUN.search(asked)) and names_it and not name_key(asked) & name_key(written)


def _thing_meant(earlier: str, reply: str) -> str:
    """After "Where can I get lunch?", "it" is the place that the reply named."""
    topic, named = _topic_of(earlier), _NAMED_SUBJECT.match(reply)
    return f"the {named[1]}" if named and not topic.startswith("the ") else topic


def _filled_in(question: str, thing: str) -> str:
    """With its first pronoun replaced by the thing, or "" if it has none."""
    if not (thing and (pronoun := PRONOUN.search(question))):
        return ""
    before, after = question[: pronoun.start()], question[pronoun.end() :]
    filling = {"there": f"to {thing}" if before.endswith("get ") else f"at {thing}"}
    filling |= dict.fromkeys(("its", "their", "his"), f"{thing}'s")
    return f"{before}{filling.get(pronoun[0].lower(), thing)}{after}"


def _topic_of(question: str) -> str:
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
    return bool(topic_words(word)) and word not in HOURS_WORDS and not DAY_WORDS.fullmatch(word)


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


def _side_in(question: str) -> Side | None:
    """The last that is named, since "right" may also open a sentence."""
    found = list(_SIDE.finditer(plain(question)))
    plainly = [each for each in found if each["way"] not in ("round", "around")] or found
    if not plainly:
        return None
    side = _WAYS[plainly[-1]["way"]]
    return Side[f"KIOSK_{side.name}"] if plainly[-1]["your"] or plainly[-1]["of_you"] else side


def _question_behind(reply: str) -> str:
    """After `answers.places_at`, "it" is the first place named, as if that had been asked for."""
    sides = "|".join(LINES.lines("scene.sides"))
    told = re.match(rf"(?:{sides}),? (is|are) (.+?)(?:[.,]| and the )", reply, re.IGNORECASE)
    return f"Where {told[1]} {told[2]}?" if told else ""


def without_subject(sentence: str) -> str:
    """Of "Can I talk to someone about my hat?", only the wish to talk to someone."""
    return _ABOUT.split(sentence, maxsplit=1)[0]


def asks_for(text: str, requests: Iterable[str]) -> bool:
    """A whole sentence must be the request, so that "Don't open the door" opens nothing."""
    return not set(map(_core, split_sentences(text))).isdisjoint(filter(None, map(_core, requests)))


def _core(sentence: str) -> str:
    bare = _WISH_CLOSING.sub("", _WISH_OPENING.sub("", plain(sentence)))
    return " ".join(word for word in bare.split() if word not in _FILLERS)
