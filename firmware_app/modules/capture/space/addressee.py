"""Decides whether speech was meant for Usher.

The talk button and a call by name always are. Otherwise the speaker must face Usher, have lately
touched the screen, or go on with an open conversation, whose partner is whoever was last answered.
With no camera all speech is, except a voice from well to the side during someone else's talk.
"""

from collections.abc import Sequence

from firmware_app.contracts.addressing import Conversation, Talker, Utterance, Verdict, Why
from firmware_app.contracts.geometry import apart
from firmware_app.contracts.scene import Locator, Sighting, SightResults, Source
from firmware_app.language import language
from firmware_app.modules.capture.space.talker import Watched, sure_bearing, watched, who_spoke

OPEN_S = 8.0  # after a reply
TOUCH_S = 15.0
UNSEEN_S = 60.0  # how long a touch or a call vouches for someone who is neither seen nor placed
GLANCE_S = 5.0
FACING_SHARE = 0.3  # people look away for much of what they say
WITHIN_TALK_M = 3.0
TURNED_DEGREES = 20.0
SAME_DEGREES, OTHER_DEGREES = 25.0, 60.0
IN_FRONT_DEGREES = 50.0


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
