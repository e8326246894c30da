"""Reads a goal as an operator types it."""

import re
from dataclasses import dataclass
from datetime import time

from firmware_app.language.en.written.grammar import capital

_PEOPLE = r"(?:the )?(?:visitors|people|everyone|everybody|them|guests|customers)"
_ORDER = re.compile(
    r"(?:please )?(?:mention|promote|recommend|advertise|suggest|announce|plug|say"
    rf"|(?:tell|remind) {_PEOPLE}(?: about| of)?|invite {_PEOPLE} to)"
    rf"(?P<clause> that)? (?P<rest>.+?)(?: to {_PEOPLE})?[.!]*",
    re.I,
)
_HAS_VERB = re.compile(r"\b(?:is|are|will|has|have|can|\w+s (?:at|on|in|from|early|late))\b", re.I)
_TIME = re.compile(
    r"\b(?:at )?(?P<hour>[01]?\d|2[0-3])(?=[:.]\d| ?[ap]\.?m\b| o'clock)"
    r"(?:[:.](?P<minute>[0-5]\d))?(?: ?(?P<half>[ap])\.?m\b\.?| o'clock)?",
    re.I,
)


@dataclass(frozen=True)
class Aim:
    line: str = ""  # to be said as it is
    subject: str = ""  # or to be found in the documents
    times: tuple[time, ...] = ()  # at one of which the subject starts


def aim_in(text: str) -> Aim:
    if not (order := _ORDER.fullmatch(text)):
        return Aim(text)
    rest = order["rest"].strip('"“”')
    if order["clause"] or rest != order["rest"] or _HAS_VERB.search(rest):
        return Aim(f"{capital(rest).rstrip('.')}.")
    if not (at := _TIME.search(rest)):
        return Aim(subject=rest)
    hour, half = int(at["hour"]), (at["half"] or "").lower()
    hours = {hour % 12 + 12 * (half == "p")} if half else {hour, hour % 12 + 12}
    times = tuple(time(each, int(at["minute"] or 0)) for each in sorted(hours))
    return Aim(subject=" ".join(_TIME.sub("", rest).split()), times=times)


def question_about(subject: str) -> str:
    return f"Tell me about {subject}."
