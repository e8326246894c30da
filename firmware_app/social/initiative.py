"""What Usher raises unasked: a line after a reply, or an opener when a drive peaks."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from firmware_app.contracts.extras import Extra
from firmware_app.contracts.response import Aside, Motive
from firmware_app.contracts.social import Exchanged, Opened
from firmware_app.contracts.social_settings import is_within
from firmware_app.language import language
from firmware_app.social import drives, goals, narrative, profile, strategies, tact, visit
from firmware_app.social.state import Context, Moment, World, elapsed_s

TURNS_BEFORE_GOALS = 2  # a visitor comes with their own business first
_OFFERED = (Extra.EVENT, Extra.HIGHLIGHT, Extra.QUIZ)
_RECURRING = (Motive.OPERATOR, Motive.FOLLOW_UP)


def step(world: World, moments: Sequence[Moment], context: Context) -> World:
    for moment in moments:
        signal = moment.signal
        if (taken_up := visit.taken_up(moment)) is not None:
            world = world.with_own(replace(world.own, taken_up=taken_up))
        if isinstance(signal, Exchanged | Opened) and signal.aside:
            world = world.with_own(replace(world.own, raised=signal.aside.motive, taken_up=None))
        if isinstance(signal, Opened) and signal.aside.motive is Motive.OFFER:
            world = replace(world, offers=world.offers + 1)
    return world


def asides(world: World, context: Context) -> tuple[Aside, ...]:
    """What may follow the next reply, in order of preference. Reasoning judges the turn itself."""
    now, strategy = world.visit, strategies.current(world, context)
    if tact.is_sober(now, context):
        return ()
    has_leave = all(strategies.allows(strategy, each) for each in ("initiative", "verbosity"))
    # A liking is answered at once or not at all, whereas the operator's goals can wait.
    candidates = [goals.about_liking(world, context)] if has_leave else []
    if now.aside_turn is None or now.turns - now.aside_turn >= context.settings.goals.every_turns:
        candidates += goals.mentions(world, context)
        if has_leave:
            candidates += profile.follow_up(world, context), goals.quiz(world, context)
        if has_leave and now.turns >= TURNS_BEFORE_GOALS:
            candidates += goals.pursuits(world, context)
    return tuple(_unraised(candidates, world))


def wants_quiz(world: World, context: Context) -> bool:
    """A children's host lets them say something first."""
    is_for_children = language.memory.is_for_children(context.persona.role)
    return world.visit.with_child or (is_for_children and bool(world.visit.spoke_at))


def opener(world: World, context: Context) -> Aside | None:
    peak = max(drives.levels(world, context).values(), default=0.0)
    # Someone who has walked up is greeted, whatever mood the last visitor left it in.
    is_owed = world.visit.stopped and not world.visit.spoke_at
    if not ((is_owed or peak >= context.settings.initiative.peak) and _is_civil(world, context)):
        return None
    if not world.visit.spoke_at:
        if welcome := profile.welcome(world, context):
            return Aside(welcome, Motive.GREETING)
        greetings = language.character.lines(context.persona, "opener")
        return Aside(greetings[context.now.minute % len(greetings)], Motive.GREETING)
    candidates = itertools.chain(
        goals.mentions(world, context),
        [profile.follow_up(world, context)],
        # An opener needs words of its own, in case the venue's files have nothing for it.
        (each for each in goals.pursuits(world, context) if each.text and world.visit.turns),
        [_offer(world, context)],
    )
    return next(_unraised(candidates, world), None)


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
    if tact.is_sober(now, context) or not now.leaves_room:
        return False
    if now.spoke_at and elapsed_s(now.spoke_at, context.now) < settings.between_tries_s:
        return False
    if settings.quiet_hours and is_within(settings.quiet_hours, context.now):
        return False
    is_welcome = strategies.allows(strategies.current(world, context), "initiative")
    return is_welcome and elapsed_s(now.noticed_at, context.now) <= settings.presence_s


def _offer(world: World, context: Context) -> Aside | None:
    """To someone who lingers. Each starts one further down the list than the one before."""
    first = world.offers % (len(_OFFERED) + 1)
    extras = _OFFERED[first - 1 :] + _OFFERED[: first - 1] if first else ()
    if wants_quiz(world, context):
        extras = (Extra.QUIZ, *extras)
    if world.visit.turns:  # someone who has only chatted may be the owner at their desk
        more = Aside(language.line("memory.common.offer_more"), Motive.OFFER, extras + _OFFERED)
        return more if world.visit.was_informed or wants_quiz(world, context) else None
    text = language.line("memory.common.offer")
    if topic := narrative.top_topic(world, context):
        text = f"{text} {language.line('memory.popular', topic=topic)}"
    return Aside(text, Motive.OFFER, extras)


def _unraised(candidates: Iterable[Aside | None], world: World) -> Iterator[Aside]:
    """Each of Usher's own motives, and each extra but a liking, comes up once in a visit."""
    now = world.visit
    for each in filter(None, candidates):
        text = "" if each.text in now.said else each.text
        extras = [one for one in each.extras if one is Extra.LIKED or one not in now.given]
        if (text or extras) and (each.motive in _RECURRING or each.motive not in now.raised):
            yield Aside(text, each.motive, tuple(dict.fromkeys(extras)))
