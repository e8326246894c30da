"""Reads a transcript: its real words, whether it has ended, whom it is for, and its feeling."""

import re
from collections.abc import Sequence

from rapidfuzz import fuzz

from firmware_app.contracts.language.hearing import TurnEnd
from firmware_app.contracts.state import Feeling, UserState
from firmware_app.language.en.questions import is_question
from firmware_app.language.en.speech import pronouncer
from firmware_app.language.en.text import (
    plain,
    words,
)

MAX_NAMES = 4
LIKE_A_NAME = 75  # of 100

_SOUND_LABEL = re.compile(r"\[[^\]]*\]?|\([^)]*\)?|\*[^*]*\*|♪[^♪]*♪?|>>|^\s*- ")
# Recognisers learn from subtitles, and write these for silence, breath and music.
_NOT_SPEECH = re.compile(
    r"(?:you|the|so|u+[hm]+|h?m+|a+h+|e+r+m*|ahem|huh|ugh|(?:ha ?){2,}"
    r"|thanks? (?:you )?for watching|(?:please )?subscribe.*|subtitles by.*)?"
)
_STUTTER = re.compile(r"\b([^\W\d]+)(?:-\1\b){3}", re.I)  # "Z-Z-Z-Z", for a hum
# Given little to encode, it may write a sentence again and again until its tokens run out.
_LOOP = re.compile(r"(?<!\S)(\S+(?: \S+){0,30}?[.?!])(?: \1)+", re.I)
# Or one word, which it does only when that word was said more than once.
_WORD_LOOP = re.compile(r"\b(\w+)(?:,? \1\b){4,}\W*$", re.I)
_OLD_SPELLING = re.compile(r"\b(to)-(day|night|morrow)\b", re.I)  # Moonshine learned from old books

_END_MARKS = ".?!,-—…"
_PRONOUNCER = pronouncer({})

RECENT_WORDS = 30
LIKE_ITS_OWN = 80  # of 100

_AGREEMENT = r"(?:ok(?:ay)?|y(?:es|eah|ep|up)|sure|all ?right|alright|thanks?(?: you)?)"
_MURMUR = (
    r"(?:m+(?: ?h+u?m+)*|h+u?m+|u+h+(?: ?huh)?|a+h+a?|o+h+|ha(?: ?ha)*|right|i see|got it|cool"
    r"|good|great|nice|wow|lovely|really|interesting|of course|i know)"
)
_BACKCHANNEL = re.compile(rf"(?:(?:{_AGREEMENT}|{_MURMUR}) ?){{1,3}}")
_ANSWER = re.compile(rf"\b{_AGREEMENT}\b")
_STOPS_IT = re.compile(r"\b(?:stop|wait|no|sorry|excuse|pardon|hey|hello|enough|quiet|what|help)\b")

_SYMPATHY = re.compile(r"\b(?:sorry|poor (?:you|thing)|a (?:shame|pity)|sympath\w+|condolences)\b")

_OPENER = re.compile(r"(?:(?:hi|hello|hey|there|excuse me|sorry|ok|okay|well|right|oh|so) ?)+")
_SHORT_ANSWER = re.compile(
    r"(?:\b(?:yes|yeah|no|nope|sure|thanks|thank you|bye|goodbye|please|stop)\b ?)+"
)

_HAIL = (
    r"(?:hey|hi|hiya|hello|hallo|yo|excuse me|pardon me|sorry|good (?:morning|afternoon|evening))"
)
_HAILS = re.compile(rf"(?:(?:oh|um|uh) )?{_HAIL}\b")
_LEADS_IN = re.compile(rf"(?:(?:{_HAIL}|there|ok|okay|oh|um|uh|so|well|and|but|now|right|dear) ?)*")
_ANY_MACHINE = re.compile(rf"{_HAIL}(?: there)? (?:robot|computer|avatar|kiosk)\b")
_TITLES = frozenset({"the", "mr", "mrs", "ms", "miss", "dr", "doctor", "professor", "captain"})
# After its name, these make it the subject: "Cora said so", but not "Cora is it far".
_ABOUT_IT = re.compile(
    r"(?:said|says|told|tells|thinks|knows|looks|seems|sounds|just|and|or"
    r"|(?:is|was|has|had|does|did|can|could|will|would|might|should|won't|can't)(?:n't)?"
    r"(?! (?:i|you|we|it|he|she|they|there|this|that|the|my|our|your|any\w*)\b))\b"
)
# A recogniser often leaves out the comma before a name. After these, it can only be a call.
_ENDS_A_REQUEST = re.compile(
    r"\b(?:please|thanks|thank you|bye|goodbye|are you|you think|help me|yes|no)$"
)
# So it is at the end of a question, unless the word before makes it what is asked about.
_QUESTION = re.compile(r"(?:where|when|what|how|which|can|could)(?:'s)?(?: \S+){2,}")
_TAKES_AN_OBJECT = re.compile(
    r"\b(?:an?|the|this|that|some|any|my|y?our|to|of|for|from|with|about|at|on|by|like|and|or"
    r"|is|was|it|ask|tell|call|find|see|use|try|mean|\w+ed|\w+ing)$"
)
_SAME_SOUNDS = (
    (r"ph", "f"),
    (r"ck|c(?![eihy])|q", "k"),
    (r"c(?!h)|z", "s"),
    (r"dg", "j"),
    (r"(?<=[aeiou])[hr]$|(?<=[^aeiou])e$", ""),
    (r"(?:ie|e?y|ee|i)$", "I"),
    (r"[aeiouy]+", "a"),
    (r"(.)\1", r"\1"),
)

_FEELING_SIGNS = {
    Feeling.WORRIED: r"worried|scared|afraid|anxious|nervous|frightened|lost|panic\w*|urgent\w*"
    r"|can't find|help me|in a hurry",
    Feeling.ANNOYED: r"annoy\w+|angry|furious|useless|stupid|ridiculous|rubbish|rude|fed up|hate"
    r"|complain\w*|frustrat\w+|shut up",
    Feeling.UNHAPPY: r"sad|unhappy|upset|miserable|lonely|tired|exhausted|disappoint\w+|awful"
    r"|terrible|bad day|bored|passed away|unwell",
    Feeling.CONFUSED: r"confus\w+|don't understand|don't get it|what do you mean|makes no sense",
    Feeling.EXCITED: r"excit\w+|amazing|awesome|fantastic|brilliant|incredible|can't wait|wow"
    r"|yay|my birthday",
    Feeling.PLEASED: r"thanks?|lovely|great|nice|happy|glad|wonderful|perfect|love[ds]?|enjoy\w*",
}
_NEGATED = r"(?P<negated>\b(?:not|never|\w+n't)(?: \w+)? )?"
_FEELINGS = {
    feeling: re.compile(rf"{_NEGATED}\b(?:{signs})\b") for feeling, signs in _FEELING_SIGNS.items()
}


def spoken_words(transcript: str) -> str:
    """The words in a transcript, or "" if there are none."""
    text = " ".join(_SOUND_LABEL.sub(" ", _OLD_SPELLING.sub(r"\1\2", transcript)).split())
    if _STUTTER.search(text):
        return ""
    text = _WORD_LOOP.sub(r"\1 \1", _LOOP.sub(r"\1", text))
    first, again = re.findall(r"(.*?(?:[.?!]|$)) ?(.*)", text)[0]
    if again and first.lower().startswith(again.lower()):
        text = first
    return "" if _NOT_SPEECH.fullmatch(" ".join(re.findall(r"\w+", text.lower()))) else text


def as_said(text: str) -> str:
    """In lower case, with figures in words and no punctuation."""
    return plain(_PRONOUNCER.spoken(text) if re.search(r"\d", text) else text)


def as_written(text: str, like: str) -> str:
    """With the capitals and the end mark that words lose when they are taken out of `like`."""
    bare = re.sub(r"\bi\b", "I", text.rstrip(_END_MARKS))
    end = like[len(like.rstrip(_END_MARKS)) :]
    if words(bare)[:1] != words(like)[:1] and end in (".", "?"):
        end = "?" if is_question(bare) else "."
    return bare and bare[0].upper() + bare[1:] + end


def names_misheard(transcript: str, names: Sequence[str]) -> list[str]:
    """The names that some of the transcript's letters come close to, without spelling them."""
    heard = plain(transcript)
    likeness = {name: fuzz.partial_ratio(plain(name), heard) for name in names}
    near = [name for name in names if LIKE_A_NAME <= likeness[name] < 100]
    return sorted(near, key=lambda name: -likeness[name])[:MAX_NAMES]


def interrupts(heard: str, saying: str) -> bool:
    """Whether words that are heard while Usher speaks call for it to stop."""
    return not (_is_backchannel(heard, saying) or _is_fragment(heard))


def _is_backchannel(heard: str, saying: str) -> bool:
    """Whether the visitor only shows that they follow. After a question, "yes" is its answer."""
    text = plain(heard)
    return bool(_BACKCHANNEL.fullmatch(text)) and not (
        saying.endswith("?") and _ANSWER.search(text)
    )


def is_own_echo(heard: str, saying: str) -> bool:
    """Whether the words are, near enough, among the last that Usher said."""
    own, said = " ".join(words(saying)[-RECENT_WORDS:]), plain(heard)
    if len(words(heard)) < 2:  # a leak of one word is a fragment, and "no" is inside many words
        return False
    return len(said) <= len(own) and fuzz.partial_ratio(said, own) >= LIKE_ITS_OWN


def _is_fragment(heard: str) -> bool:
    """One word that calls for nothing. What is left of an echo is often written as one."""
    return len(words(heard)) < 2 and not (
        _STOPS_IT.search(plain(heard)) or _ANSWER.search(plain(heard))
    )


def turn_end(transcript: str) -> TurnEnd:
    text, written = plain(transcript), transcript.rstrip(" \"”'")
    return TurnEnd(
        is_opener=bool(_OPENER.fullmatch(text)),
        is_short_answer=not text or bool(_SHORT_ANSWER.fullmatch(text)),
        signs={
            "trails_off": written.endswith(("..", "-", "—", ",", "…")),
        },
    )


def is_hail(text: str) -> bool:
    """Whether it begins as someone does who wants attention."""
    return bool(_HAILS.match(plain(text)))


def calls_by_name(text: str, name: str) -> bool:
    """ "Usher, where is it?" and "Thanks, Usher" do. "Ask the usher" and "Usher said so" do not."""
    untitled = [word for word in words(name) if word not in _TITLES]
    names = [each for each in (words(name), untitled) if each]
    phrases = [words(phrase) for phrase in re.split(r"[,;:!?…—]|(?<!\bMr)(?<!\bDr)\.", text)]
    return bool(_ANY_MACHINE.match(plain(text))) or any(
        _is_call(" ".join(phrase[:at]), " ".join(phrase[at + len(called) :]))
        for phrase in phrases
        for called in names
        for at in range(len(phrase) - len(called) + 1)
        if _sounds_like("".join(phrase[at : at + len(called)]), "".join(called))
    )


def _is_call(before: str, after: str) -> bool:
    if _LEADS_IN.fullmatch(before):
        return not _ABOUT_IT.match(after)
    is_asked = _QUESTION.fullmatch(before) and not _TAKES_AN_OBJECT.search(before)
    return not after and bool(is_asked or _ENDS_A_REQUEST.search(before))


def _sounds_like(heard: str, name: str) -> bool:
    """A recogniser spells a name as it pleases. Too many words sound like one of one syllable."""
    return heard == name or (
        len(re.findall("[aeiouy]+", name)) > 1 and _sound(heard) == _sound(name)
    )


def _sound(word: str) -> str:
    for spelling, sound in _SAME_SOUNDS:
        word = re.sub(spelling, sound, word)
    return word


def read_feeling(text: str) -> UserState:
    """The feeling with the most signs. On a tie, trouble outranks pleasure."""
    said = plain(text)
    signs = dict.fromkeys(_FEELING_SIGNS, 0)
    for feeling, pattern in _FEELINGS.items():
        for sign in pattern.finditer(said):
            if not sign["negated"]:
                signs[feeling] += 1
            elif feeling in (Feeling.PLEASED, Feeling.EXCITED):
                signs[Feeling.UNHAPPY] += 1
    strongest = max(signs, key=lambda feeling: signs[feeling])
    if not signs[strongest]:
        return UserState()
    return UserState(strongest, min(0.9, 0.4 + 0.2 * signs[strongest]))


def sympathises(reply: str) -> bool:
    return bool(_SYMPATHY.search(plain(reply)))
