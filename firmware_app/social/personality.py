"""The operator's traits, which experience nudges a little way and time brings back."""

import math
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from firmware_app.contracts.response import Move
from firmware_app.contracts.settings import Traits
from firmware_app.contracts.social import PLAIN_TRAITS, Exchanged
from firmware_app.language import language
from firmware_app.social import visit
from firmware_app.social.state import DAY, Context, Drift, Moment, World, clamp, faded

MARKED = 0.15  # how far from the middle a trait must be for the prompt to name it


def step(world: World, moments: Sequence[Moment], context: Context) -> World:
    drift, settings = world.own.drift, context.settings.personality
    for turn, _ in visit.turns(moments):
        by_trait = dict(_decayed(drift, turn.at, context).by_trait)
        for trait, direction in _nudges(turn).items():
            by_trait[trait] = by_trait.get(trait, 0.0) + direction * settings.nudge
        scale = min(1.0, settings.max_drift / (math.hypot(*by_trait.values()) or 1.0))
        drift = Drift({trait: value * scale for trait, value in by_trait.items()}, turn.at)
    return world.with_own(replace(world.own, drift=_decayed(drift, context.now, context)))


def traits(world: World, context: Context) -> Traits:
    if not context.settings.personality.on:
        return PLAIN_TRAITS
    drift = world.own.drift.by_trait
    return Traits(**{name: clamp(v + drift.get(name, 0.0)) for name, v in context.persona.traits})


def section(world: World, context: Context) -> str:
    persona = context.persona
    marked = [
        language.lines(f"prompt.traits.{trait}")[value > 0.5]
        for trait, value in traits(world, context)
        if abs(value - 0.5) >= MARKED
    ]
    lines = [
        language.line("prompt.who", name=persona.name, role=persona.role),
        language.line("prompt.nature", traits=", ".join(marked)) if marked else "",
        language.line("prompt.tone", tone=persona.tone),
        persona.backstory,
    ]
    return " ".join(filter(None, lines))


def _nudges(turn: Exchanged) -> dict[str, int]:
    """Nothing makes it less agreeable: the next visitor would pay for it."""
    if turn.abusive:
        return {"neuroticism": 1, "extraversion": -1}
    if turn.interrupted:
        return {"extraversion": -1}
    if turn.feeling in visit.GLAD:
        return {"extraversion": 1, "agreeableness": 1, "neuroticism": -1}
    if turn.move is Move.DECLINE:
        return {"conscientiousness": 1}
    return {"openness": 1} if turn.move in (Move.JOKE, Move.MARVEL, Move.TAKE_INTEREST) else {}


def _decayed(drift: Drift, now: datetime, context: Context) -> Drift:
    left = faded(drift.at, now, context.settings.personality.half_life_days * DAY)
    return Drift({trait: value * left for trait, value in drift.by_trait.items()}, now)
