"""Pleasure, arousal and dominance: turns move them, and they decay to the personality's own."""

import math
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from firmware_app.contracts.response import Move
from firmware_app.contracts.settings import Traits
from firmware_app.contracts.social import Exchanged, Left
from firmware_app.contracts.state import Feeling
from firmware_app.language import language
from firmware_app.social import personality
from firmware_app.social.state import MINUTE, Context, Moment, Mood, World, clamp, elapsed_s

Axes = tuple[float, ...]
Pull = tuple[Axes, float, str]  # where a turn draws the mood, by what share of the way, its theme

_ABUSE: Pull = ((-0.7, 0.4, -0.5), 0.35, "unkindness")
_TROUBLE: Pull = ((-0.4, -0.3, -0.1), 0.2, "trouble")
_FOR_FEELING: dict[Feeling, Pull] = {
    Feeling.PLEASED: ((0.8, 0.3, 0.3), 0.25, "gladness"),
    Feeling.EXCITED: ((0.9, 0.8, 0.3), 0.3, "gladness"),
    Feeling.ANNOYED: ((-0.5, 0.3, -0.5), 0.25, "trouble"),
    Feeling.WORRIED: _TROUBLE,
    Feeling.UNHAPPY: _TROUBLE,
}
_FOR_MOVE: dict[Move, Pull] = {
    Move.INFORM: ((0.5, 0.1, 0.5), 0.08, Move.INFORM),
    Move.DECLINE: ((-0.1, 0.1, -0.6), 0.15, Move.DECLINE),
    Move.JOKE: ((0.7, 0.5, 0.2), 0.2, Move.JOKE),
}
_CHAT: Pull = ((0.5, 0.15, 0.1), 0.08, "small_talk")


def step(world: World, moments: Sequence[Moment], context: Context) -> World:
    mood, rest = world.own.mood, baseline(personality.traits(world, context))
    most = context.settings.mood.max_step
    for signal in (moment.signal for moment in moments):
        mood = _decayed(mood, rest, signal.at, context)
        if isinstance(signal, Exchanged):
            target, share, theme = _pull(signal)
            pairs = zip(mood.axes, target, strict=True)
            axes = tuple(now + clamp(share * (to - now), -most, most) for now, to in pairs)
            explains = target[0] * axes[0] > 0  # nobody is cheerful because of a setback
            cause = language.line(f"social.themes.{theme}") if explains else ""
            mood = Mood(axes, cause, signal.at)
        elif isinstance(signal, Left):  # the next visitor has done nothing to deserve a low mood
            pleasure, *others = mood.axes
            mood = replace(mood, axes=(max(pleasure, (pleasure + rest[0]) / 2), *others))
    return world.with_own(replace(world.own, mood=_decayed(mood, rest, context.now, context)))


def baseline(traits: Traits) -> Axes:
    o, c, e, a, n = (value - 0.5 for _, value in traits)
    return (0.2 * e + 0.6 * a - 0.2 * n, 0.15 * o + 0.4 * e + 0.3 * n, 0.6 * e + 0.2 * (o + c - a))


def axes(world: World, context: Context) -> Axes:
    return world.own.mood.axes if context.settings.mood.on else (0.0, 0.0, 0.0)


def section(world: World, context: Context) -> str:
    mood = world.own.mood
    feelings = [
        language.lines(f"social.moods.{axis}")[value > 0]
        for axis, value in zip(("pleasure", "arousal", "dominance"), mood.axes, strict=True)
        if abs(value) >= context.settings.mood.words_change_at
    ]
    if not feelings:
        return language.line("social.calm")
    key = "social.mood_after" if mood.cause else "social.mood"
    return language.line(key, feelings=feelings, cause=mood.cause)


def _pull(turn: Exchanged) -> Pull:
    if turn.abusive:
        return _ABUSE
    return _FOR_FEELING.get(turn.feeling) or _FOR_MOVE.get(turn.move, _CHAT)


def _decayed(mood: Mood, rest: Axes, now: datetime, context: Context) -> Mood:
    time_constant_s = context.settings.mood.time_constant_min * MINUTE
    left = math.exp(-elapsed_s(mood.at, now) / time_constant_s)
    now_axes = tuple(to + (axis - to) * left for axis, to in zip(mood.axes, rest, strict=True))
    return Mood(now_axes, mood.cause if math.dist(now_axes, rest) > 0.05 else "", now)
