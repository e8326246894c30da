"""Decides whose a voice is, by its bearing and whose mouth moved, and whether it was for Usher.

The talk button and a call by name always are. Otherwise the speaker must face Usher, have lately
touched the screen, or go on with an open conversation, whose partner is whoever was last answered.
With no camera all speech is, except a voice from well to the side during someone else's talk.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean, median

from firmware_app.contracts.geometry import apart
from firmware_app.contracts.scene import (
    Conversation,
    Locator,
    Person,
    Sighting,
    SightResults,
    Source,
    Talker,
    Utterance,
    Verdict,
    Why,
)
from firmware_app.language import language

HIDDEN = 0.95  # of occlusion: the face is only remembered
SURE = 0.4  # of confidence: from here a bearing may rule a face out
ELSEWHERE_DEGREES = 40.0  # the camera and the array stand apart, and neither is mounted true
LEAST_SPREAD_DEGREES = 9.0
STILL_MOUTH, TALKING_MOUTH = 0.15, 0.5
# In log odds. A sure bearing outweighs the rest, since people also chew and smile.
MOUTH, FACING, PARTNER, SALIENCE = 3.0, 1.2, 0.5, 0.3

OPEN_S = 8.0  # after a reply
TOUCH_S = 15.0
UNSEEN_S = 60.0  # how long a touch or a call vouches for someone who is neither seen nor placed
GLANCE_S = 5.0
FACING_SHARE = 0.3  # people look away for much of what they say
WITHIN_TALK_M = 3.0
TURNED_DEGREES = 20.0
SAME_DEGREES, OTHER_DEGREES = 25.0, 60.0
IN_FRONT_DEGREES = 50.0


@dataclass(frozen=True)
class Watched:
    """One person over a span of time."""

    track: int
    bearings: tuple[float, ...]
    distance_m: float
    head_yaw: float
    facing: float  # the share of the time
    mouth: float
    salience: float
    arrived: bool

    @property
    def bearing(self) -> float:
        return self.bearings[len(self.bearings) // 2]


def watched(sightings: Sequence[Sighting]) -> list[Watched]:
    views: defaultdict[int, list[Person]] = defaultdict(list)
    for sighting in sightings:
        for person in sighting.people:
            if person.occlusion < HIDDEN:
                views[person.track].append(person)
    return [
        Watched(
            track,
            tuple(each.bearing for each in seen),
            median(each.distance_m for each in seen),
            median(each.head_yaw for each in seen),
            sum(each.facing for each in seen) / len(sightings),
            sum(each.mouth for each in seen) / len(sightings),
            fmean(each.salience for each in seen),
            any(each.arrived for each in seen),
        )
        for track, seen in sorted(views.items())
    ]


def sure_bearing(source: Source | None) -> float | None:
    return source.bearing if source and source.is_speech and source.confidence >= SURE else None


def who_spoke(
    people: Sequence[Watched], source: Source | None, partner: Talker | None = None
) -> Talker:
    """A still mouth rules nobody out: it may be masked, bearded, or too small in the picture."""
    heard_from = sure_bearing(source)
    if heard_from is not None:
        people = [each for each in people if _off(each, heard_from) <= ELSEWHERE_DEGREES]
    if not people:
        return Talker(None, heard_from)

    def odds(person: Watched) -> float:
        talking = (person.mouth - STILL_MOUTH) / (TALKING_MOUTH - STILL_MOUTH)
        total = MOUTH * min(1.0, max(0.0, talking)) + FACING * person.facing
        total += PARTNER * bool(partner and partner.track == person.track)
        if source and source.is_speech:
            off = min(_off(person, source.bearing), 1.5 * ELSEWHERE_DEGREES)
            total -= source.confidence * (off / LEAST_SPREAD_DEGREES) ** 2 / 2
        return total + SALIENCE * person.salience

    likeliest = max(people, key=odds)
    return Talker(likeliest.track, likeliest.bearing if heard_from is None else heard_from)


def _off(person: Watched, bearing: float) -> float:
    """They may have walked as they spoke."""
    return min(apart(each, bearing) for each in person.bearings)


def attend(
    said: Utterance,
    before: Conversation,
    name: str,
    sight: SightResults | None,
    locator: Locator | None,
) -> Verdict:
    """`judge`, on what the senses have kept. It changes nothing, so a guess may call it."""
    source = locator.source(said.start, said.end) if locator else None
    sightings = None
    if sight and (latest := sight.sighting):
        sightings = sight.between(said.start - GLANCE_S, said.end) or [latest]
    return judge(said, before, name, sightings, source)


def judge(
    said: Utterance,
    before: Conversation,
    name: str,
    sightings: Sequence[Sighting] | None,
    source: Source | None,
) -> Verdict:
    """The sightings are oldest first, from GLANCE_S before the speech. None is no camera."""
    seen = list(sightings or ())
    people = watched([each for each in seen if each.at >= said.start] or seen[-1:])
    talker = who_spoke(people, source, before.partner)
    if said.by_button:
        why = Why.BUTTON
    elif language.hearing.calls_by_name(said.words, name):
        why = Why.NAMED
    elif sightings is None:
        why = _by_ear(said, before, sure_bearing(source))
    elif person := next((each for each in people if each.track == talker.track), None):
        had_faced = any(each.facing for each in watched(seen) if each.track == person.track)
        why = _seen(said, before, person, people, had_faced)
    else:
        why = _unseen(said, before, talker, people)
    return Verdict(why, talker, source)


def _by_ear(said: Utterance, before: Conversation, bearing: float | None) -> Why:
    """Ignored speech does not hold the conversation open, so a newcomer waits OPEN_S at most."""
    was = before.partner.bearing if before.partner else None
    if (
        bearing is None
        or was is None
        or not _is_open(said, before)
        or language.hearing.is_hail(said.words)
    ):
        return Why.BY_EAR
    is_aside = apart(bearing, 0) > max(IN_FRONT_DEGREES, apart(was, 0))
    return Why.ELSEWHERE if is_aside and apart(bearing, was) > OTHER_DEGREES else Why.BY_EAR


def _seen(
    said: Utterance, before: Conversation, person: Watched, people: list[Watched], had_faced: bool
) -> Why:
    is_near = person.arrived or person.distance_m <= WITHIN_TALK_M
    if person.facing >= FACING_SHARE:
        return Why.FACING if is_near else Why.PASSING
    if any(_turned_to(person, other) and _turned_to(other, person) for other in people):
        return Why.TO_EACH_OTHER
    # After a greeting there is no partner yet, and anyone who has stopped may take it up.
    is_partner = before.partner.track == person.track if before.partner else person.arrived
    if is_partner and _is_open(said, before) and (had_faced or before.asked):
        return Why.GLANCED_AWAY if had_faced else Why.CONTINUES
    if is_near and _has_touched(said, before) and apart(person.bearing, 0) <= IN_FRONT_DEGREES:
        return Why.AT_THE_SCREEN
    return Why.TURNED_AWAY


def _unseen(said: Utterance, before: Conversation, talker: Talker, people: list[Watched]) -> Why:
    bearing, partner = talker.bearing, before.partner
    is_in_front = bearing is None or apart(bearing, 0) <= IN_FRONT_DEGREES
    if partner and _is_open(said, before):
        was_unseen = partner.track is None
        is_vouched_for = said.start - max(before.touched_at, before.called_at) <= UNSEEN_S
        if bearing is not None and partner.bearing is not None:
            if apart(bearing, partner.bearing) <= SAME_DEGREES and (was_unseen or before.asked):
                return Why.CONTINUES
        elif was_unseen and is_vouched_for and is_in_front and not people:
            return Why.CONTINUES
    is_faced = any(each.facing >= FACING_SHARE for each in people)
    if _has_touched(said, before) and is_in_front and not is_faced:
        return Why.AT_THE_SCREEN
    return Why.ELSEWHERE if people else Why.NOBODY_THERE


def _turned_to(person: Watched, other: Watched) -> bool:
    is_turned = person.facing < FACING_SHARE and abs(person.head_yaw) >= TURNED_DEGREES
    return is_turned and person.head_yaw * (other.bearing - person.bearing) > 0


def _is_open(said: Utterance, before: Conversation) -> bool:
    return said.start - before.replied_at <= OPEN_S


def _has_touched(said: Utterance, before: Conversation) -> bool:
    return said.start - before.touched_at <= TOUCH_S
