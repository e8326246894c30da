"""Answers a question about who and what is around, from the scene alone."""

import math
from bisect import bisect
from collections.abc import Sequence
from dataclasses import replace

from firmware_app.contracts.geometry import apart
from firmware_app.contracts.intents import Intent
from firmware_app.contracts.knowledge import PlaceLocation
from firmware_app.contracts.language.answers import within_limit
from firmware_app.contracts.language.questions import Side
from firmware_app.contracts.response import Move, Scripted, Showing
from firmware_app.contracts.runtime import Partner
from firmware_app.contracts.surroundings import Figure, Landmark, Surroundings, Zone
from firmware_app.language import language
from firmware_app.modules.reasoning.request import Request

SIDE_DEGREES = 45.0
BEARINGS_FROM = (10, 40, 135)  # degrees: a little to one side, to that side, and behind
CLOSE_M = 0.8
MOST_PLACES, MOST_ACTIONS = 3, 3
_ABOUT_A_SIDE = (Intent.SCENE_WHO_IS_THERE, Intent.SCENE_WHAT_IS_THERE, Intent.SCENE_WHAT_TO_DO)


async def answer(domain: Partner, request: Request) -> Scripted | None:
    intent, scene = request.reading.intent, request.percept.scene
    side = request.phrasing.side
    if not request.wants(intent) or (intent in _ABOUT_A_SIDE and not side):
        return None
    if intent is Intent.SCENE_AROUND:
        return _around(scene)
    if not side or intent not in (Intent.SCENE_WHAT_IS_THERE, Intent.SCENE_WHAT_TO_DO):
        return _about_people(intent, side, scene)
    if not (found := _lying(side, scene)[:MOST_PLACES]):
        return _unknown(language.line("scene.nothing_known", side=_said(side)))
    place = await domain.ask(
        "place", PlaceLocation, dialogue_id=request.dialogue_id, name=found[0].name
    )
    name = language.line("screen.place", name=found[0].name)
    showing = Showing(name, found[0].degrees, place.picture, place.link)
    told = _places(intent, side, found)
    return Scripted(told, Move.INFORM, place.sources[:1], showing=showing)


def _lying(side: Side, scene: Surroundings) -> list[Landmark]:
    """The most squarely first. The visitor faces the kiosk, wherever they stand."""
    degrees = side.degrees + ((scene.visitor_bearing or 0.0) if side.is_visitors else 0.0)
    found = (each for each in scene.landmarks if apart(each.degrees, degrees) <= SIDE_DEGREES)
    return sorted(found, key=lambda each: apart(each.degrees, degrees))


def _places(intent: Intent, side: Side, found: Sequence[Landmark]) -> str:
    names = [each.name for each in found]
    sentences = [language.answers.places_at(side, names)]
    if intent is Intent.SCENE_WHAT_TO_DO:
        sentences += [
            language.line("answers.you_can", place=each.name, actions=each.actions[:MOST_ACTIONS])
            for each in found
            if each.actions
        ] or [language.line("scene.nothing_to_do", count=len(names))]
    return within_limit(sentences)


def _around(scene: Surroundings) -> Scripted | None:
    """With no directions, the venue's files may know what is near by."""
    sentences, told = [], set[str]()
    for side in (Side.LEFT, Side.RIGHT, Side.BEHIND, Side.AHEAD):
        if names := [each.name for each in _lying(side, scene) if each.name not in told][:2]:
            told.update(names)
            sentences.append(language.answers.places_at(side, names))
    return Scripted(within_limit(sentences), Move.INFORM) if sentences else None


def _about_people(intent: Intent, side: Side | None, scene: Surroundings) -> Scripted | None:
    visitor, sees = scene.visitor, scene.figures is not None
    match intent:
        case _ if not intent.startswith("scene_"):
            return None
        case Intent.SCENE_WATCHING:
            return _told(language.line("scene.watches" if sees else "scene.not_watching"))
        case Intent.SCENE_SEES_ME if visitor:
            return _told(language.line("scene.sees_you"))
        case Intent.SCENE_SEES_ME:
            return _told(language.line("scene.not_you" if sees else "scene.cannot_see"))
        case Intent.SCENE_WHERE_I_STAND if (bearing := scene.visitor_bearing) is not None:
            signed = math.remainder(bearing, 360)
            return _told(_standing(signed, visitor.distance_m if visitor else None))
        case _ if not sees:
            return _unknown(language.line("scene.blind"))
        case Intent.SCENE_LOOKS:
            return _unknown(language.line("scene.only_faces"))
        case Intent.SCENE_COUNT | Intent.SCENE_VIEW:
            return (
                _told(_counted(scene)) if scene.figures else _unknown(language.line("scene.nobody"))
            )
        case Intent.SCENE_WHO_IS_THERE if side and (visitor or not side.is_visitors):
            origin = visitor if side.is_visitors else None
            there = [each for each in scene.figures or () if _is_at(side, each, origin)]
            if there:
                return _told(language.line("scene.people_at", count=len(there), side=_said(side)))
            return _told(language.line("scene.nobody_at", side=_said(side)))
    return _unknown(language.line("scene.not_you"))


def _counted(scene: Surroundings) -> str:
    """Whoever asks is one of the party, even from further off."""
    visitor = scene.visitor
    figures = [
        replace(each, zone=Zone.AT_THE_KIOSK) if visitor and _gap_m(each, visitor) < 1 else each
        for each in scene.figures or ()
    ]
    far = [each for each in figures if each.zone is Zone.FURTHER_OFF]
    count, places = len(figures) - len(far), {each.towards for each in far}
    party = "scene.just_one" if count == 1 else "scene.party"
    sentences = [language.line(party, count=count)] if count else []
    if far:
        towards = places.pop() if len(places) == 1 else ""
        where = language.line(
            "scene.further_towards" if towards else "scene.further_off", place=towards
        )
        others = "scene.more_people_off" if count else "scene.people_off"
        sentences.append(language.line(others, count=len(far), where=where))
    return " ".join(sentences)


def _standing(bearing: float, distance_m: float | None) -> str:
    """Without a distance, only their voice is placed."""
    side = "right" if bearing > 0 else "left"
    way = ("ahead", f"slightly_{side}", side, "behind")[bisect(BEARINGS_FROM, abs(bearing))]
    where, source = language.lines(f"scene.bearings.{way}")
    if distance_m is None:
        return language.line("scene.voice_from", where=source)
    if distance_m < CLOSE_M:
        return language.line("scene.standing_close", where=where)
    return language.line("scene.standing", where=where, metres=round(distance_m))


def _said(side: Side) -> str:
    return language.line(f"scene.sides.{side.name.lower()}")


def _is_at(side: Side, figure: Figure, origin: Figure | None) -> bool:
    """On that side of a visitor, or with none of the kiosk."""
    if not origin:
        return apart(figure.bearing, side.degrees) <= SIDE_DEGREES
    step = _spot(figure) - _spot(origin)
    bearing = math.degrees(math.atan2(step.real, step.imag))
    return figure is not origin and apart(bearing, origin.bearing + side.degrees) <= SIDE_DEGREES


def _spot(figure: Figure) -> complex:
    """Metres to the right, and forward."""
    angle = math.radians(figure.bearing)
    return figure.distance_m * complex(math.sin(angle), math.cos(angle))


def _gap_m(figure: Figure, other: Figure) -> float:
    return abs(_spot(figure) - _spot(other))


def _told(words: str) -> Scripted:
    return Scripted(words, Move.CHAT)


def _unknown(words: str) -> Scripted:
    return Scripted(words, Move.DECLINE)
