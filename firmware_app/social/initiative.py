"""What Usher raises unasked: a line after a reply, or an opener when a drive peaks."""

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import replace

from firmware_app.contracts.response import Aside, Motive
from firmware_app.contracts.social import Drafted, Exchanged, Opened
from firmware_app.contracts.social_settings import is_within
from firmware_app.language import language
from firmware_app.social import drives, goals, narrative, profile, strategies, visit
from firmware_app.social.state import Context, Moment, World, elapsed_s

TURNS_BEFORE_GOALS = 2  # a visitor comes with their own business first


def step(world: World, moments: Sequence[Moment], context: Context) -> World:
    for moment in moments:
        signal = moment.signal
        if (taken_up := visit.taken_up(moment)) is not None:
            world = world.with_own(replace(world.own, taken_up=taken_up))
        if isinstance(signal, Exchanged | Opened) and signal.aside:
            world = world.with_own(replace(world.own, raised=signal.aside.motive, taken_up=None))
        if isinstance(signal, Drafted):
            world = replace(world, draft=signal.text)
        elif isinstance(signal, Opened) and signal.aside.motive is Motive.GREETING:
            world = replace(world, draft=None)
    return world


def aside(world: World, context: Context) -> Aside | None:
    """What to add to the next reply."""
    now, strategy = world.visit, strategies.current(world, context)
    if (
        now.aside_turn is not None
        and now.turns - now.aside_turn < context.settings.goals.every_turns
    ):
        return None
    candidates: list[Aside | None] = [*goals.mentions(world, context)]
    if strategies.allows(strategy, "initiative") and strategies.allows(strategy, "verbosity"):
        candidates.append(profile.follow_up(world, context))
        if now.turns >= TURNS_BEFORE_GOALS:
            candidates += goals.pursuits(world, context)
    return _first_unsaid(candidates, world)


def opener(world: World, context: Context) -> Aside | None:
    peak = max(drives.levels(world, context).values(), default=0.0)
    # Someone who has walked up is greeted, whatever mood the last visitor left it in.
    is_owed = world.visit.stopped and not world.visit.spoke_at
    if not ((is_owed or peak >= context.settings.initiative.peak) and _is_civil(world, context)):
        return None
    if not world.visit.spoke_at:
        if welcome := profile.welcome(world, context):
            return Aside(welcome, Motive.GREETING)
        greetings = language.lines("memory.common.greetings")
        fixed = greetings[context.now.minute % len(greetings)]
        return Aside(world.draft or fixed, Motive.GREETING)
    offer = language.line("memory.common.offer")
    if topic := narrative.top_topic(world, context):
        offer = f"{offer} {language.line('memory.popular', topic=topic)}"
    candidates = itertools.chain(
        goals.mentions(world, context),
        [profile.follow_up(world, context)],
        goals.pursuits(world, context) if world.visit.turns else [Aside(offer, Motive.OFFER)],
    )
    return _first_unsaid(candidates, world)


def wants_draft(world: World, context: Context) -> bool:
    is_alone = not (world.visit.spoke_at or world.visit.noticed_at)
    return context.settings.initiative.on and world.draft is None and is_alone


def section(world: World, context: Context) -> str | None:
    if not (motive := world.own.raised):
        return None
    raised = language.lines(f"social.raised.{motive}") or language.lines("social.raised.other")
    outcome = {None: "open", True: "taken_up", False: "not_taken_up"}[world.own.taken_up]
    return language.line(f"social.outcomes.{outcome}", raised=raised[0])


def _is_civil(world: World, context: Context) -> bool:
    settings, now = context.settings.initiative, world.visit
    if not (settings.on and now.noticed_at) or now.unanswered_openers >= settings.tries:
        return False
    if now.spoke_at and elapsed_s(now.spoke_at, context.now) < settings.between_tries_s:
        return False
    if settings.quiet_hours and is_within(settings.quiet_hours, context.now):
        return False
    is_welcome = strategies.allows(strategies.current(world, context), "initiative")
    return is_welcome and elapsed_s(now.noticed_at, context.now) <= settings.presence_s


def _first_unsaid(candidates: Iterable[Aside | None], world: World) -> Aside | None:
    return next((each for each in candidates if each and each.text not in world.visit.said), None)
