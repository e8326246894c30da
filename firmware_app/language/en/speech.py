"""Usher's own words: how they are said, where they agree or deny, and what they call for."""

import re
from collections.abc import Mapping

from firmware_app.contracts.language.speech import Stand
from firmware_app.language.en.spoken import addresses, codes, times
from firmware_app.language.en.spoken.clauses import clauses as clauses
from firmware_app.language.en.spoken.pronouncer import Pronouncer
from firmware_app.language.en.text import (
    everyday_words,
    plain,
    split_sentences,
    topic_words,
)

_ENDS = r"(?=\s*(?:[,.!;:…–—]|- |$))"
_OPENING = r"(?:^|(?<=[,;:–—] ))(?:(?:oh|ah|well|and|but) )?"

# At each place in a sentence the first of these that fits is taken.
_STANDS = {
    # These look like a yes or a no, and are neither.
    "neither": (
        r"“[^”]*”|\"[^\"]*\"|\b(?:or (?:no|not)|(?:say|tap|press|touch|answer) (?:yes|no)"
        r"|not (?:only|just|to be missed)|why not|if not|no (?:wonder|doubt|matter)|no\. ?\d"
        r"|(?:don't|do not|won't want to) (?:miss|forget|hesitate)|can't wait|(?:if|who) [^,.]+)\b"
    ),
    "reassures": r"\b(?:no (?:problem|worries|trouble)|couldn't agree more)\b",
    "no": (
        rf"{_OPENING}(?:no|nope|never|not (?:at all|really|yet|quite|today)){_ENDS}"
        r"|\b(?:of course|absolutely|certainly|definitely|sadly|unfortunately|afraid) not\b"
        r"|\b(?:i|we)(?: really| just)? (?:don't|do not|can't|cannot|won't|will not|couldn't)\b"
        r"|\b(?:i'm|i am) (?:not|unable)\b|\b(?:no idea|i'd rather not|not something i)\b"
    ),
    "yes": (
        rf"{_OPENING}(?:(?:yes|yeah|yep|of course)\b(?! not)|(?:sure(?: thing)?|certainly"
        r"|absolutely|definitely|exactly|indeed|correct|agreed|okay|ok|all right|alright|gladly"
        r"|got it|understood|will do|i see|i understand|me too|my pleasure|with pleasure"
        rf"|(?:you|we|i|it|they|there) (?:certainly )?(?:can|may|do|does|is|are|will)){_ENDS})"
        rf"|\b(?:that|you)(?:'s|'re| is| are) (?:\w+ly |quite )?(?:right|true|correct|fine){_ENDS}"
        rf"|\b(?:you're|you are) (?:very |most )?welcome{_ENDS}"
        r"|\b(?:i (?:\w+ly |quite )?agree|good (?:idea|point))\b"
    ),
    "negates": r"\b(?:\w+n't|cannot|not|no|never|nothing|nobody|none|neither)\b(?!-)",
}
_ANY_STAND = re.compile("|".join(f"(?P<{name}>{rule})" for name, rule in _STANDS.items()))
_SENTENCE = re.compile(r"(?:“[^”]*”|\bno\. ?\d|[^.!?\s]|(?<![.!?]) |\.(?=\d))+[.!?]*")

_POLAR = re.compile(
    r"(?:(?:and|so|but|oh|well) )*"
    r"(?:am|is|are|was|were|do|does|did|have|has|can|could|may|shall|should|will|would)(?:n't)? "
    r"(?:i|you|your|we|it|that|this|there|they|he|she|the)\b"
)
# Polar in form only: these want a question, a choice or more words.
_WANTS_MORE = re.compile(r"\b(?:or|anything|something else|help)\b|^(?:can|could|will) you ")

MAX_LETTERS = 40
_WORD = re.compile(r"[^\W_][\w@.'’/#!$*-]*[^\W_]")
_ASKING = frozenset({"spell", "spelled", "spelt", "spelling", "letter", "letters", "write", "word"})


def pronouncer(pronunciations: Mapping[str, str]) -> Pronouncer:
    return Pronouncer(pronunciations)


def stands(clause: str) -> list[Stand]:
    """The first in each sentence. In a question only its opening counts: "No, why?"."""
    text = " ".join(clause.lower().replace("’", "'").split())
    found = []
    for sentence in _SENTENCE.finditer(text):
        said = sentence[0]
        if said.endswith("?"):
            said = said.rpartition(",")[0]
        match = next(
            (each for each in _ANY_STAND.finditer(said) if each.lastgroup != "neither"), None
        )
        if match:
            share = _letters(text[: sentence.start() + match.start()]) / _letters(text)
            rule = match.lastgroup
            found.append(Stand(share, rule in ("yes", "reassures"), rule != "negates"))
    return found


def _letters(text: str) -> int:
    return sum(map(str.isalnum, text))


def ends_in_yes_or_no(reply: str) -> bool:
    if not reply.endswith("?"):
        return False
    question = split_sentences(reply)[-1]
    # "By the way, did you enjoy it?", but not "What is it, do you think?"
    lead, _, rest = question.partition(", ")
    asked = [plain(question)] + [plain(rest)] * (not re.search(r"\b(?:wh|how\b)", lead.lower()))
    return any(_POLAR.match(each) and not _WANTS_MORE.search(each) for each in asked)


def _word_to_spell(request: str, reply: str) -> str:
    """Only ever one of the reply's: the one that is asked for, or else the hardest to guess."""
    found = [each for each in _WORD.findall(reply) if len(each) <= MAX_LETTERS]
    wanted = set(topic_words(request)) - _ASKING

    def hardness(word: str) -> tuple[bool, bool, bool, bool, int]:
        is_rare = plain(word) not in everyday_words() and any(map(str.isalpha, word))
        is_code = is_rare and not word.replace("-", "").isalpha()
        is_code |= word[1:] != word[1:].lower() and "-" not in word
        is_name = word[0].isupper() and not reply.startswith(word)
        return is_rare and plain(word) in wanted, is_code, is_rare and is_name, is_rare, len(word)

    return max(found, key=hardness, default="")


def spelled(request: str, reply: str) -> str:
    """A word of the last reply, letter by letter, or "" if it has none."""
    if not (word := _word_to_spell(request, reply)):
        return ""
    # Capitals are named only in a word that is not written as a name is, such as a password.
    has_case = word[1:] != word[1:].lower() and not word.isupper()
    letters = codes.spelled(re.sub("['’]", "", word), names_capitals=has_case)
    # A password would be spelled once by the voice and again here.
    name = "It" if to_copy(f"{word} is") else word
    return f"{name} is spelled {', '.join(letters)}."


def to_copy(reply: str) -> tuple[str, ...]:
    """Its passwords, codes, telephone numbers, and web and email addresses, as they are written."""
    found: dict[range, str] = {}
    for rule in (times.numeric_date, addresses.postcode, codes.code, *addresses.RULES):
        is_copied = rule in (codes.code, addresses.address, addresses.phone)
        for match in rule.pattern.finditer(reply):
            span = range(*match.span())
            is_new = not any(span.start in other or other.start in span for other in found)
            if is_new and rule.say(match):
                text = codes.code_in(match) if rule is codes.code else match[0]
                found[span] = text if is_copied else ""
    in_order = (found[span] for span in sorted(found, key=lambda span: span.start))
    return tuple(dict.fromkeys(filter(None, in_order)))


def dictated(notice: str) -> str:
    """So that it can be typed as it is heard: digits one by one, and no "https"."""
    text = re.sub(r"https?://", "", " ".join(notice.split()))
    text = re.sub(r"(?<=\w)\.(?=\w)", " dot ", re.sub(r"(?<=\w):(?=\d)", " colon ", text))
    text = re.sub(r"(?<=\d) (?=\d)|(?<=\d\d\d\d)(?=(\d{4})+\b)", ", ", text.replace("-", " dash "))
    return re.sub(r"(?<=\d)(?=\d)", " ", text)
