"""One tick: each capability in turn takes its signals, and then a snapshot is made. No I/O."""

import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from firmware_app.contracts.response import Aside, Motive
from firmware_app.contracts.social import Disposition, ReplyStyle, SocialStatus
from firmware_app.social import (
    drives,
    goals,
    hygiene,
    initiative,
    mental_model,
    mood,
    narrative,
    personality,
    profile,
    strategies,
    tact,
)
from firmware_app.social.state import Context, Moment, Step, World

T = TypeVar("T")
log = logging.getLogger(__name__)


def _hygiene(world: World, moments: Sequence[Moment], context: Context) -> World:
    return drives.count_unanswered(hygiene.step(world, moments, context), moments, context)


STEPS: dict[str, Step] = {
    "mood": mood.step,
    "hygiene": _hygiene,
    "narrative": narrative.step,
    "strategies": strategies.step,
    "profile": profile.step,
    "mental_model": mental_model.step,
    "personality": personality.step,
    "drives": drives.step,
    "goals": goals.step,
    "initiative": initiative.step,
}
# When they do not all fit the prompt, the last go first.
SECTIONS: dict[str, Callable[[World, Context], str | None]] = {
    "personality": personality.section,
    "profile": profile.section,
    "mental_model": mental_model.section,
    "strategies": strategies.section,
    "mood": mood.section,
    "goals": goals.section,
    "narrative": narrative.section,
    "initiative": initiative.section,
    "drives": drives.section,
}
PERSONAL = ("profile", "mental_model", "strategies")


@dataclass(frozen=True)
class Snapshot:
    subject: str | None = None
    texts: Mapping[str, str | None] = field(default_factory=dict)
    disposition: Disposition = Disposition()  # noqa: RUF009 (frozen)
    reply_style: ReplyStyle = ReplyStyle()  # noqa: RUF009
    opener: Aside | None = None


def advanced(
    world: World, waiting: Mapping[str, Sequence[Moment]], context: Context
) -> tuple[World, list[str]]:
    """The new state, and which capabilities took their signals. One that fails changes nothing."""
    done = []
    for name, moments in waiting.items():
        try:
            world = STEPS[name](world, moments, context)
            done.append(name)
        except Exception:
            log.exception("The tick of %s failed, and will be tried again", name)
    return world, done


def snapshot(world: World, context: Context) -> Snapshot:
    def attempt(name: str, make: Callable[[World, Context], T], otherwise: T) -> T:
        try:
            return make(world, context)
        except Exception:
            log.exception("The social mind's %s failed", name)
            return otherwise

    texts = {
        name: attempt(name, render, None)
        for name, render in SECTIONS.items()
        if getattr(context.settings, name).on
    }
    return Snapshot(
        world.subject,
        texts,
        attempt("disposition", _disposition, Disposition()),
        attempt("reply_style", _reply_style, ReplyStyle()),
        attempt("opener", initiative.opener, None),
    )


def inner(world: World, context: Context) -> SocialStatus:
    settings = context.settings
    axes = zip(("pleasure", "arousal", "dominance"), mood.axes(world, context), strict=True)
    levels = dict.fromkeys(set(Motive) - {Motive.OPERATOR}, 0.0) | drives.levels(world, context)
    pursued = (*goals.mentions(world, context), *goals.pursuits(world, context))
    return SocialStatus(
        dict(axes) if settings.mood.on else {},
        {motive.value: levels[motive] for motive in sorted(levels)} if settings.drives.on else {},
        tuple(map(goals.described, pursued)),
    )


def _disposition(world: World, context: Context) -> Disposition:
    pleasure, arousal, _ = mood.axes(world, context)
    curiosity = drives.levels(world, context).get(Motive.CURIOSITY, 0.0)
    is_curious = curiosity >= context.settings.goals.proposed_at
    return Disposition(personality.traits(world, context), pleasure, arousal, is_curious)


def _reply_style(world: World, context: Context) -> ReplyStyle:
    strategy = strategies.current(world, context)
    is_sober = tact.is_sober(world.visit, context)
    return ReplyStyle(
        identified=world.subject is not None,
        length=strategies.length(strategy),
        asks_back=strategies.allows(strategy, "question_rate") and not is_sober,
        welcome=profile.welcome(world, context),
        asides=initiative.asides(world, context),
        wants_quiz=initiative.wants_quiz(world, context),
    )
