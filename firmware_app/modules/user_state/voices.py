"""When two voiceprints count as one person.

The thresholds come from `scripts/study voiceprints`, which chooses them on other speakers than
those that it measures.
"""

import math
from collections.abc import Mapping
from typing import TypeVar

from firmware_app.contracts.identity import VoiceMeter, Voiceprint

K = TypeVar("K")

# Seconds of speech, without its pauses.
ENROL_S = 5.0
EVIDENCE_S = 1.0  # less settles nothing, either way
PROOF_S = 4.0  # with less, a voice that does not match is asked for more

MATCH_FROM = 0.447
PER_TENFOLD = 0.026  # each further print is a further chance for a stranger
UNASKED = 0.01  # a name is volunteered only above this much more
SURE_FROM = 0.384  # below this, a turn may not be that of the person who was recognised
SAME_FROM = 0.334  # and below this, it is someone else's


def threshold(prints: int, unasked: bool = False) -> float:
    return MATCH_FROM + PER_TENFOLD * math.log10(prints) + UNASKED * unasked


def match(
    meter: VoiceMeter, prints: Mapping[K, Voiceprint], heard: Voiceprint, unasked: bool = False
) -> K | None:
    if not prints or heard.speech_s < EVIDENCE_S:
        return None
    scores = {key: meter.likeness(each, heard) for key, each in prints.items()}
    best = max(scores, key=scores.__getitem__)
    return best if scores[best] >= threshold(len(prints), unasked) else None


def is_another(meter: VoiceMeter, known: Voiceprint | None, heard: Voiceprint) -> bool:
    if not known or min(known.speech_s, heard.speech_s) < EVIDENCE_S:
        return False
    return meter.likeness(known, heard) < SAME_FROM


def is_in_doubt(meter: VoiceMeter, known: Voiceprint, heard: Voiceprint | None) -> bool:
    return not heard or meter.likeness(known, heard) < SURE_FROM
