"""Who tickets are wanted for, and who a ticket is for. Both are closed forms: counts and ages."""

import re
from dataclasses import replace

from firmware_app.contracts.language.questions import Group, Person
from firmware_app.language.en.spoken.rule import words as word_set
from firmware_app.language.en.spoken.vocabulary import UNITS
from firmware_app.language.en.text import plain, words
from firmware_app.language.en.written.grammar import singular

OLDEST = 130
MOST_PEOPLE = 500  # of one kind


_NAMED = {
    Group.ADULT: """adult grownup ups myself wife husband partner boyfriend girlfriend mum mom dad
        mother father parent friend""",
    Group.CHILD: "child kid son daughter boy girl junior youth grandson granddaughter",
    Group.BABY: "baby infant toddler",
    Group.STUDENT: "student",
    Group.SENIOR: "senior pensioner oap",
    Group.FAMILY: "family",
}
_GROUPS = {word: group for group, names in _NAMED.items() for word in word_set(names)}

_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()  # noqa: SIM905
_VALUES = {word: n for n, word in enumerate(UNITS, 1)} | {w: 10 * n for n, w in enumerate(_TENS, 2)}
_IN_WORDS = re.compile(
    rf"\b(?:(?:{'|'.join(_TENS)})(?: (?:{'|'.join(UNITS[:9])}))?|{'|'.join(UNITS)})\b"
)
_AGE_FOLLOWS = word_set("aged age is are am he's she's i'm they're who's turned just only")
_AGES = re.compile(
    r"(?P<low>\d+) (?:to )?(?P<high>\d+)|under (?P<under>\d+)|(?P<upto>\d+) and under"
    r"|over (?P<over>\d+)|(?P<least>\d+) (?:plus|and (?:over|older|up))"
)


def in_figures(text: str) -> str:
    """Plain words, with the numbers below a hundred as figures."""
    return _IN_WORDS.sub(lambda m: str(sum(map(_VALUES.__getitem__, m[0].split()))), plain(text))


def party_in(question: str) -> list[Person]:
    """Nobody, if any number in the question is left unexplained: a total must be exact."""
    said = [*in_figures(question).replace("grown ups", "ups").split(), "", "", ""]
    people: list[Person] = []
    count, stated, at = None, None, 0
    while word := said[at]:
        before, group = said[at - 1], _GROUPS.get(singular(word), _GROUPS.get(word))
        if count and count > MOST_PEOPLE:
            return []
        if word.isdecimal() and singular(said[at + 1]) == "year" and said[at + 2].startswith("old"):
            has_noun = singular(said[at + 3]) in _GROUPS
            if count or has_noun or before in ("a", "an", "my", "our") or not _aged(people, word):
                people += [Person(age=int(word))] * (count or 1)
            count, at = None, at + 2 + has_noun
        elif word.isdecimal() and said[at + 1 : at + 3] == ["of", "us"]:
            stated = int(word)
        elif word.isdecimal() and _counts(said[at + 1 : at + 4]):
            count = int(word)
        elif word.isdecimal():
            if not _aged(people, word):
                if before not in _AGE_FOLLOWS:
                    return []
                people.append(Person(age=int(word)))
        elif group and group is not Group.FAMILY:
            if count is None and singular(word) != word:
                return []  # "the kids", with no number
            people, count = people + [Person(group)] * (count or 1), None
        elif _is_the_speaker(before, word, said[at + 1]):
            people.append(Person(Group.ADULT))
        at += 1
    return people if stated in (None, len(people)) and not count else []


def _is_the_speaker(before: str, word: str, after: str) -> bool:
    """As in "me and my son" and "my wife and I", but not in "tell me" or "can I"."""
    return (word in ("me", "i") and before == "and") or (word == "me" and after in ("and", "my"))


def _counts(following: list[str]) -> bool:
    is_of_an_age = following[0].isdecimal() and singular(following[1]) == "year"
    return is_of_an_age or following[0] in _GROUPS or singular(following[0]) in _GROUPS


def _aged(people: list[Person], age: str) -> bool:
    """Gives the age to the first who lacks one, a child if it is a child's."""
    for number, person in enumerate(people):
        if person.age is None and (person.group in (Group.CHILD, Group.BABY)) == (int(age) < 18):
            people[number] = replace(person, age=int(age))
            return True
    return False


def group_of(ticket: str) -> Group | None:
    """By its first word that names one: a "Family (two adults)" ticket is not an adult's."""
    return next((_GROUPS[word] for word in map(singular, words(ticket)) if word in _GROUPS), None)


def ages_of(ticket: str) -> range | None:
    if not (found := _AGES.search(in_figures(ticket.replace("+", " plus")))):
        return None
    ages = {name: int(age) for name, age in found.groupdict().items() if age}
    low = ages.get("low") or ages.get("over") or ages.get("least") or 0
    return range(low, ages.get("under") or 1 + (ages.get("high") or ages.get("upto") or OLDEST))
