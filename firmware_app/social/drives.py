"""Four needs, worked out afresh at each tick from the other capabilities' state."""

from collections.abc import Sequence
from dataclasses import replace

from firmware_app.contracts.response import Motive, Move
from firmware_app.contracts.social import StatementKind
from firmware_app.language import language
from firmware_app.social import hygiene, mental_model, mood, personality, profile, strategies, visit
from firmware_app.social.state import (
    DAY,
    HOUR,
    Context,
    Drive,
    Moment,
    World,
    clamp,
    elapsed_s,
    faded,
)

UNANSWERED_HALF_LIFE_S = HOUR
MAX_UNANSWERED = 5.0
IN_COMPANY = 0.6  # of a newcomer, or of someone who lingers in silence
UNFAMILIAR_BELOW = 0.2


def count_unanswered(world: World, moments: Sequence[Moment], context: Context) -> World:
    """Hygiene's share of a turn: the questions that Usher could not answer."""
    count, at = world.own.unanswered, world.own.unanswered_at
    for turn, _ in visit.turns(moments):
        if turn.move is Move.DECLINE:
            count = min(MAX_UNANSWERED, count * faded(at, turn.at, UNANSWERED_HALF_LIFE_S) + 1)
            at = turn.at
    return world.with_own(replace(world.own, unanswered=count, unanswered_at=at))


def step(world: World, moments: Sequence[Moment], context: Context) -> World:
    settings = context.settings.drives
    pleasure, arousal, dominance = mood.axes(world, context)
    traits = personality.traits(world, context)
    sources = {
        Motive.CURIOSITY: (_curiosity, traits.openness),
        Motive.COMPETENCE: (_competence, traits.conscientiousness),
        Motive.AFFILIATION: (_affiliation, traits.extraversion),
        Motive.AUTONOMY: (_autonomy, 1 - traits.agreeableness),
    }
    drives = []
    for motive, (source, trait) in sources.items():
        level, reasons = source(world, context)
        is_warm = motive in (Motive.AFFILIATION, Motive.COMPETENCE)
        from_mood = settings.arousal_share * arousal
        from_mood += settings.pleasure_share * pleasure * (1 if is_warm else 0.5)
        if motive is Motive.AUTONOMY:
            from_mood += settings.dominance_share * max(0.0, -dominance)
        from_trait = settings.trait_share * max(0.0, 2 * trait - 1)
        otherwise = "social.reasons.mood" if from_mood > from_trait else "social.reasons.nature"
        cause = ", ".join(filter(None, reasons)) or language.line(otherwise)
        drives.append(Drive(motive, clamp(level + from_mood + from_trait), cause))
    return world.with_own(replace(world.own, drives=tuple(drives)))


def levels(world: World, context: Context) -> dict[Motive, float]:
    drives = world.own.drives if context.settings.drives.on else ()
    return {drive.motive: drive.level for drive in drives}


def section(world: World, context: Context) -> str | None:
    least = context.settings.drives.shown_from
    shown = [
        language.line("social.drive", motive=each.motive, level=each.level, cause=each.cause)
        for each in world.own.drives
        if each.level >= least
    ]
    return "\n".join([language.line("social.drives"), *shown]) if shown else None


def _curiosity(world: World, context: Context) -> tuple[float, list[str]]:
    low, own = hygiene.low_retention(world, context), world.own
    groups = len({memory.sort for memory in low})
    unanswered = own.unanswered * faded(own.unanswered_at, context.now, UNANSWERED_HALF_LIFE_S)
    unanswered *= context.settings.hygiene.on
    level = 0.08 * len(low) + 0.08 * groups + 0.1 * unanswered
    fading = _reason("social.reasons.fading", len(low), groups=groups)
    return level, [fading, _reason("social.reasons.unanswered", round(unanswered))]


def _competence(world: World, context: Context) -> tuple[float, list[str]]:
    falling = strategies.falling(strategies.current(world, context))
    return 0.15 * falling, [_reason("social.reasons.habits", falling)]


def _affiliation(world: World, context: Context) -> tuple[float, list[str]]:
    is_newcomer = bool(world.visit.noticed_at) and not world.visit.turns
    # Only a camera can tell someone who stays from someone who has had their answer and gone.
    quiet_s = elapsed_s(world.visit.spoke_at or context.now, context.now)
    lingers = world.visit.stopped and quiet_s >= context.settings.initiative.between_tries_s
    level, neglected = IN_COMPANY * (is_newcomer or lingers), 0
    if context.settings.profile.on:
        level, neglected = level + 0.01 * world.neglected, world.neglected
        if person := world.person:
            stale_s = context.settings.profile.stale_days * DAY
            is_stale = person.visits and elapsed_s(person.seen_at, context.now) > stale_s
            if is_stale or profile.familiarity(person, context.now, context) < UNFAMILIAR_BELOW:
                level, neglected = level + 0.3, neglected + (not is_stale)
    newcomer = _reason("social.reasons.newcomer", is_newcomer)
    lingerer = _reason("social.reasons.lingerer", lingers and not is_newcomer)
    return level, [newcomer, lingerer, _reason("social.reasons.neglected", neglected)]


def _autonomy(world: World, context: Context) -> tuple[float, list[str]]:
    sure = mental_model.held(world, context, context.settings.drives.intention_floor)
    count = sum(each.sort is StatementKind.INTENTION for each in sure)
    return 0.35 * count, [_reason("social.reasons.plans", count)]


def _reason(key: str, count: int, **values: int) -> str:
    return language.line(key, count=count, **values) if count else ""
