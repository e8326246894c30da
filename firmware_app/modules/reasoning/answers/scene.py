"""Answers a question about who and what is around, from the scene alone."""

import math
from collections.abc import Sequence
from dataclasses import replace

from firmware_app.contracts.geometry import apart
from firmware_app.contracts.intents import Intent
from firmware_app.contracts.knowledge import PlaceLocation
from firmware_app.contracts.response import Move, Scripted, Showing
from firmware_app.contracts.runtime import Partner
from firmware_app.contracts.surroundings import Figure, Landmark, Surroundings, Zone
from firmware_app.language import language
from firmware_app.language.en import answer_text
from firmware_app.language.en import surroundings as text
from firmware_app.language.en.surroundings import Side
from firmware_app.language.en.written.grammar import capital
from firmware_app.modules.reasoning.request import Request

SIDE_DEGREES = 45.0
MOST_PLACES, MOST_ACTIONS = 3, 3
_ABOUT_A_SIDE = (Intent.SCENE_WHO_IS_THERE, Intent.SCENE_WHAT_IS_THERE, Intent.SCENE_WHAT_TO_DO)


class SceneAnswers:
    def __init__(self, domain: Partner) -> None:
        self._domain = domain

    async def answer(self, request: Request) -> Scripted | None:
        intent, scene = request.reading.intent, request.percept.scene
        side = text.side_in(request.words)
        if not request.wants(intent) or (intent in _ABOUT_A_SIDE and not side):
            return None
        if intent is Intent.SCENE_AROUND:
            return _around(scene)
        if not side or intent not in (Intent.SCENE_WHAT_IS_THERE, Intent.SCENE_WHAT_TO_DO):
            return _about_people(intent, side, scene)
        if not (found := _lying(side, scene)[:MOST_PLACES]):
            return _unknown(text.nothing_known(side))
        place = await self._domain.ask(
            "place", PlaceLocation, dialogue_id=request.dialogue_id, name=found[0].name
        )
        showing = Showing(capital(found[0].name), found[0].degrees, place.picture, place.link)
        told = _places(intent, side, found)
        return Scripted(told, Move.INFORM, place.sources[:1], showing=showing)


def _lying(side: Side, scene: Surroundings) -> list[Landmark]:
    """The most squarely first. The visitor faces the kiosk, wherever they stand."""
    degrees = side.degrees + ((scene.visitor_bearing or 0.0) if side.is_visitors else 0.0)
    found = (each for each in scene.landmarks if apart(each.degrees, degrees) <= SIDE_DEGREES)
    return sorted(found, key=lambda each: apart(each.degrees, degrees))


def _places(intent: Intent, side: Side, found: Sequence[Landmark]) -> str:
    names = [each.name for each in found]
    sentences = [text.places_at(side, names)]
    if intent is Intent.SCENE_WHAT_TO_DO:
        sentences += [
            answer_text.you_can(each.name, each.actions[:MOST_ACTIONS])
            for each in found
            if each.actions
        ] or [text.nothing_to_do(names)]
    return answer_text.within_limit(sentences)


def _around(scene: Surroundings) -> Scripted | None:
    """With no directions, the venue's files may know what is near by."""
    sentences, told = [], set[str]()
    for side in (text.LEFT, text.RIGHT, text.BEHIND, text.AHEAD):
        if names := [each.name for each in _lying(side, scene) if each.name not in told][:2]:
            told.update(names)
            sentences.append(text.places_at(side, names))
    return Scripted(answer_text.within_limit(sentences), Move.INFORM) if sentences else None


def _about_people(intent: Intent, side: Side | None, scene: Surroundings) -> Scripted | None:
    visitor, sees = scene.visitor, scene.figures is not None
    match intent:
        case _ if not intent.startswith("scene_"):
            return None
        case Intent.SCENE_WATCHING:
            return _told(
                language.line("scene.watches") if sees else language.line("scene.not_watching")
            )
        case Intent.SCENE_SEES_ME:
            return _told(
                language.line("scene.sees_you")
                if visitor
                else language.line("scene.not_you")
                if sees
                else language.line("scene.cannot_see")
            )
        case Intent.SCENE_WHERE_I_STAND if (bearing := scene.visitor_bearing) is not None:
            signed = math.remainder(bearing, 360)
            return _told(text.standing(signed, visitor.distance_m if visitor else None))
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
            return _told(text.people_at(side, len(there)))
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
    sentences = [text.party(count)] if count else []
    if far:
        towards = places.pop() if len(places) == 1 else ""
        sentences.append(text.further_off(len(far), towards, besides=bool(count)))
    return " ".join(sentences)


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
