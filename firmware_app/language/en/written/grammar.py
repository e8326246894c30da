"""Articles, number and case: what it takes to put a cell or a heading into a sentence."""

import re

from firmware_app.language.en.spoken.rule import words
from firmware_app.language.en.spoken.vocabulary import CALENDAR, DETERMINERS, FUNCTION_WORDS
from firmware_app.language.en.written import nouns
from firmware_app.language.en.written.verbs import COMMANDS, VERBS

PREPOSITIONS = words("""in on at by near beside behind opposite next inside outside under above
    below beneath between past through across along around beyond down up off to from for with
    without within over of after before during until via per""")
_SMALL_WORDS = FUNCTION_WORDS | PREPOSITIONS | VERBS | COMMANDS | words("not no all any included")
_MODIFIER = re.compile(rf" (?:{'|'.join(sorted(PREPOSITIONS))}|aged) .*| ?[(,].*", re.I)
_COMMON_ENDING = re.compile(r"\w{4}(?:ment|tion|sion|ness|ship|ing|ive|ity|ies|ble|bles)$")
_COUNTED = (nouns.PLACES | nouns.EVENTS | nouns.ATTRIBUTES) - nouns.UNCOUNTED
_OWNED = re.compile(r"^(?:(?:St\.? )?[A-Z]\w+['’]s|[Ss]t\.?) ")
_OWNERS = words("children's curator's members' visitors' women's men's kids' director's")


def tokens(text: str) -> list[str]:
    return re.findall(r"[^\W_]+(?:['-][^\W_]+)*", text.lower().replace("’", "'"))


def first_word(text: str) -> str:
    return [*tokens(text), ""][0]


def last_word(text: str) -> str:
    return ["", *tokens(text)][-1]


def singular(word: str) -> str:
    if word in nouns.IRREGULAR_PLURALS:
        return nouns.IRREGULAR_PLURALS[word]
    if word in nouns.NOT_PLURALS or not re.search(r"[^sui']s$", word):
        return word
    return re.sub(r"(?<=ss|ch|sh)es$|(?<=x)es$|s$", "", re.sub(r"(?<=\w\w)ies$", "y", word))


def singulars(text: str) -> set[str]:
    """Its words in the singular, as the word lists have them.

    `stemming.stem` would join too much here: a park is not parking, nor a visit visiting hours.
    """
    return {singular(word.removesuffix("'s")) for word in tokens(text)}


def head_word(phrase: str) -> str:
    """The noun that a phrase is about: "tickets" in "Family tickets for four"."""
    return last_word(_MODIFIER.sub("", phrase))


def head_noun(phrase: str) -> str:
    return singular(head_word(phrase))


def is_plural(phrase: str) -> bool:
    head = head_word(phrase)
    return singular(head) != head or bool(
        re.search(r"s (?:and|&) [a-z]", _MODIFIER.sub("", phrase))
    )


def be(phrase: str) -> str:
    return "are" if is_plural(phrase) or phrase.lower() == "we" else "is"


def ordinary_case(text: str) -> str:
    """Capitals made ordinary, so that they are not spelled out. Initials such as MRI stay."""
    if not text.isupper() or (" " not in text and len(text) < 5 and not _is_known(text)):
        return text
    is_name = len(text.split()) <= 6 and not has_stop(text)

    def lower(found: re.Match[str]) -> str:
        word = found[0]
        if _is_known(word):
            return word.lower()
        if word.title() in CALENDAR | {"St", "Dr"} or (is_name and len(word) > 3):
            return word.capitalize()
        return word.lower() if len(word) > 3 else word

    return capital(re.sub(r"(?<![\w'’])[^\W\d_]{2,}(?:['’][ST])?\b|^A(?= )", lower, text))


def _is_known(word: str) -> bool:
    plain = word.lower().replace("’", "'")
    if plain == "atm" or word.title() in CALENDAR:
        return False
    return (
        plain in _SMALL_WORDS
        or plain in _OWNERS
        or singular(plain) in nouns.COMMON
        or bool(_COMMON_ENDING.search(plain))
    )


def capital(text: str) -> str:
    first = text.partition(" ")[0]
    return text[:1].upper() + text[1:] if first.islower() and not re.search("[@.]", first) else text


def inline(phrase: str) -> str:
    """For the middle of a sentence. Anything that may be a name keeps its capital."""
    first, _, rest = phrase.partition(" ")
    word = first.rstrip(",;:.")
    if not (_is_known(word) and word[1:] == word[1:].lower()) or word == "I":
        return phrase
    joining = word.lower() in PREPOSITIONS | DETERMINERS | COMMANDS
    named = re.match(r"[A-Z]|\d+[A-Za-z]?\b(?!\s*[a-z–-])", rest) and not joining
    return phrase if named else phrase[0].lower() + phrase[1:]


def the(name: str) -> str:
    """A name as it is said in a sentence: "the gift shop", but "Room 2" and "Radiology"."""
    said, head = inline(name), head_noun(name)
    first = first_word(name)
    if first in DETERMINERS or (_OWNED.match(name) and first not in _OWNERS):
        return said
    counted = head in _COUNTED and not (head in nouns.EVENTS and is_plural(name))
    return f"the {said}" if counted and not first.isdecimal() else said


def a(phrase: str) -> str:
    said = inline(phrase)
    if is_plural(phrase) or first_word(phrase) in DETERMINERS:
        return said
    vowel = re.match(r"(?!uni|use|eu|one)[aeiou]|hour|8|1[18]\b", said, re.I)
    return f"{'an' if vowel else 'a'} {said}"


def listed(parts: list[str], last: str = "and") -> str:
    return f" {last} ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def is_half_bracketed(line: str) -> bool:
    """Whether a bracket opens or closes on another line, so that this is only part of a phrase."""
    line = re.sub(r"^\(?\w{1,3}\) ", "", line)
    return line.count("(") != line.count(")")


def has_stop(text: str) -> bool:
    return bool(re.search(r"[.!?…][\"'”’)\]]*$", text))


def unstopped(text: str) -> str:
    text = text.rstrip(" ,;:")
    return text if re.search(r"\b[ap]\.m\.$", text, re.I) else text.rstrip(".")


def sentence(*parts: str) -> str:
    text = " ".join(filter(None, parts)).replace(" ,", ",").strip(" ,;:")
    return capital(text if has_stop(text) else text + ".")
