"""The sides of the visitor and of the kiosk, and the words of answers about what is around."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from firmware_app.language.en.words import plain
from firmware_app.language.en.written.grammar import be, capital, listed, the


@dataclass(frozen=True)
class Side:
    said: str  # as Usher says it
    degrees: float  # as a bearing, for a visitor who stands straight ahead
    is_visitors: bool = True  # so it turns with where they stand


BEHIND, LEFT = Side("behind you", 0), Side("to your left", 90)
AHEAD, RIGHT = Side("ahead of you, past me", 180), Side("to your right", -90)
_OWN = {  # the kiosk's, by the visitor's side of the same name
    BEHIND: Side("behind me", 180, False),
    LEFT: Side("to my left", -90, False),
    RIGHT: Side("to my right", 90, False),
    AHEAD: Side("in front of me", 0, False),
}
_WAYS = {
    **dict.fromkeys(("behind", "back", "rear", "shoulder", "past", "beyond", "round"), BEHIND),
    **dict.fromkeys(("front", "ahead", "facing", "straight", "opposite"), AHEAD),
    **{"around": BEHIND, "direction": BEHIND, "left": LEFT, "right": RIGHT},
}
_SIDE = re.compile(
    rf"(?P<your>\byour )?\b(?P<way>{'|'.join(_WAYS)})s?\b(?! (?:now|here|then|behind|in front))"
    r"(?P<of_you>(?: hand)?(?: side)?(?: of)? (?:you|(?:the|this) (?:kiosk|screen))\b)?"
)
_NUMBERS = "no one two three four five six seven eight nine ten".split()  # noqa: SIM905


def side_in(question: str) -> Side | None:
    """The last that is named, since "right" may also open a sentence."""
    found = list(_SIDE.finditer(plain(question)))
    plainly = [each for each in found if each["way"] not in ("round", "around")] or found
    if not plainly:
        return None
    side = _WAYS[plainly[-1]["way"]]
    return _OWN[side] if plainly[-1]["your"] or plainly[-1]["of_you"] else side


def party(count: int) -> str:
    return "I can see just one of you." if count == 1 else f"I can see {_number(count)} of you."


def further_off(count: int, towards: str, besides: bool) -> str:
    """`besides` some who are at the kiosk."""
    where = f"further off, towards {the(towards)}" if towards else "further off"
    if besides:
        return f"There {'is' if count == 1 else 'are'} {_number(count)} more {where}."
    return f"I can see {_people(count)} {where}."


def people_at(side: Side, count: int) -> str:
    if not count:
        return f"I can't see anyone {side.said}, but I only see faces that are in my view."
    return f"I can see {_people(count)} {side.said}. I can't tell who they are."


def places_at(side: Side, names: Sequence[str]) -> str:
    verb = be(names[0]) if len(names) == 1 else "are"
    comma = "," * ("," in side.said)
    return f"{capital(side.said)}{comma} {verb} {listed([the(name) for name in names])}."


def question_behind(reply: str) -> str:
    """After `places_at`, "it" is the first place named, as if that had been asked for."""
    sides = "|".join(side.said for side in (*_OWN, *_OWN.values()))
    told = re.match(rf"(?:{sides}),? (is|are) (.+?)(?:[.,]| and the )", reply, re.IGNORECASE)
    return f"Where {told[1]} {told[2]}?" if told else ""


def nothing_known(side: Side) -> str:
    return f"I'm sorry, I don't know what is {side.said}."


def nothing_to_do(names: Sequence[str]) -> str:
    return f"I don't know of anything to do {'there' if len(names) == 1 else 'at those'} just now."


def standing(bearing: float, distance_m: float | None) -> str:
    """Without a distance, only their voice is placed."""
    side = "right" if bearing > 0 else "left"
    where = (
        "straight in front of me"
        if abs(bearing) < 10
        else f"a little to my {side}"
        if abs(bearing) < 40
        else f"to my {side}"
        if abs(bearing) < 135
        else "behind me"
    )
    if distance_m is None:
        return f"I can't see you, but your voice is coming from {where.removeprefix('to ')}."
    metres = round(distance_m)
    far = "less than a metre" if distance_m < 0.8 else f"about {_number(metres)} metre"
    return f"You're {where}, {far}{'s' * (metres > 1)} away."


def in_prompt(count: int) -> str:
    are = "visitor is" if count == 1 else "visitors are"
    return f"{capital(_number(count))} {are} in view."


def _number(count: int) -> str:
    return _NUMBERS[count] if count < len(_NUMBERS) else str(count)


def _people(count: int) -> str:
    return f"{_number(count)} {'person' if count == 1 else 'people'}"
