"""Whether a clause has the form of a lasting statement. An embedding hears mostly its subject."""

import re
from enum import Enum, auto

_OF_THE_MOMENT = (
    r"am|was|were|will|can|cannot|could|should|would|must|might|may|have|had|did|do|don|didn|just"
    r"|need|want|wish|see|think|mean|meant|guess|know|hope|wonder|get|got|feel|suppose|appreciate"
    r"|understand|agree|bet|believe|reckon|say|said|forget|forgot|apologi[sz]e|doubt|promise|swear"
    r"|thought|told|took|went|came|saw|lost|left|found|heard|take|beg|only|also|really|\w+ed|\w+ly"
)
_LASTING = re.compile(
    rf"^(?:now )?(?:i|we) (?:(?:only|also|\w+ly) )?(?!(?:{_OF_THE_MOMENT})\b)\w+"
    r" (?!(?:it|that|this|these|your|here|the (?:way|look|sound))\b)\w"
    r"|\b(?:i|we)(?:'ve got| have| have got) (?:an?|two|three|four|five|six|twins) "
    r"(?!(?:\w+ )?(?:question|minutes?|appointment|ticket|booking|problem|bus|train|idea|hours?)\b)"
    r"|^(?:my|our) \w+(?:'s| is| are) (?:called|named|from)\b|^(?:\w+ )?from (?-i:[A-Z])"
    r"|^(?:got an?|(?:big |huge )?fan of|mad about)\b",
    re.I,
)
_PASSING = re.compile(
    r"^(?:i|we)(?:'m|'re| am| are) (?:just|after|looking|parked|meeting|waiting|wondering|trying)\b"
    r"|^(?:i|we|(?:my|our)(?: \w+){1,2}) needs?\b"
    r"|^(?:i think )?(?:i|we)(?:'ve)? (?:forgot|left|lost)"
    r"|^(?:i|we)(?:'d like| would like| want) to "
    r"(?:buy|book|borrow|rent|pick up|leave|pay|know|ask)"
    r"|^(?:help|point|show|tell|wish|give|let|take|remind) (?:me|us)\b"
    r"|^(?:that|this|there)(?:'s| is)\b(?!.*\bmy\b)",
    re.I,
)
_FOR_NOW = re.compile(r"\b(?:today|right now|this (?:morning|afternoon|evening)|feeling)\b", re.I)
_SPEAKER = re.compile(r"\b(?:i|we|my|our|me|mine|ours)\b", re.I)


class Form(Enum):
    LASTING = auto()  # a habit, a possession, an origin
    OPEN = auto()
    FRAGMENT = auto()  # it has no "I" or "my"
    PASSING = auto()


def form_of(clause: str) -> Form:
    if _PASSING.search(clause):
        return Form.PASSING
    if _LASTING.search(clause) and not _FOR_NOW.search(clause):
        return Form.LASTING
    return Form.OPEN if _SPEAKER.search(clause) else Form.FRAGMENT
