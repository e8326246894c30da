"""What a strong drive makes Usher aim at, and what it raises in pursuit of each aim."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from firmware_app.contracts.extras import Extra
from firmware_app.contracts.response import Aside, Motive
from firmware_app.contracts.social import StatementKind
from firmware_app.language import language
from firmware_app.social import drives, hygiene, mental_model, visit
from firmware_app.social.state import MINUTE, Aim, Context, EndedAim, Moment, World, elapsed_s

_PURSUED_BY = {
    Motive.CURIOSITY: (Extra.HIGHLIGHT,),
    Motive.COMPETENCE: (Extra.EVENT,),
    Motive.AFFILIATION: (Extra.EVENT, Extra.HIGHLIGHT),
}


def step(world: World, moments: Sequence[Moment], context: Context) -> World:
    settings, now = context.settings.goals, context.now
    aims, ended = {aim.motive: aim for aim in world.own.aims}, dict(world.own.ended_aims)
    for moment in moments:
        raised, taken_up = moment.before.open_aside, visit.taken_up(moment)
        if raised and taken_up is not None and (aim := aims.get(raised.motive)):
            aims[aim.motive] = aim = replace(aim, failures=aim.failures + (not taken_up))
            if taken_up or aim.failures >= settings.failures:
                ended[aims.pop(aim.motive).motive] = EndedAim(taken_up, moment.signal.at)
    levels = drives.levels(world, context)
    for motive, aim in list(aims.items()):
        low_since = (
            (aim.low_since or now) if levels.get(motive, 0) < settings.dropped_below else None
        )
        aims[motive] = replace(aim, low_since=low_since)
        if low_since and elapsed_s(low_since, now) >= settings.dropped_after_min * MINUTE:
            ended[aims.pop(motive).motive] = EndedAim(False, now)
    for motive in sorted(levels, key=lambda motive: -levels[motive]):
        # By the distance, so that a clock set back a year does not hold a goal off for a year.
        since_s = abs((now - ended[motive].at).total_seconds()) if motive in ended else None
        is_cooling = since_s is not None and since_s < settings.cooldown_min * MINUTE
        if (
            levels[motive] >= settings.proposed_at
            and not is_cooling
            and len(aims) < settings.at_most
        ):
            aims.setdefault(motive, Aim(motive))
    return world.with_own(replace(world.own, aims=tuple(aims.values()), ended_aims=ended))


def mentions(world: World, context: Context) -> Iterator[Aside]:
    """The operator's goals."""
    settings = context.settings.goals
    return (Aside(line, Motive.OPERATOR) for line in (settings.mention if settings.on else ()))


def about_liking(world: World, context: Context) -> Aside | None:
    """A standing goal, as the quiz is: neither waits for a drive."""
    settings = context.settings.goals
    is_due = settings.on and world.visit.given.count(Extra.LIKED) < settings.liked_at_most
    return Aside("", Motive.FOLLOW_UP, (Extra.LIKED,)) if is_due else None


def quiz(world: World, context: Context) -> Aside | None:
    return Aside("", Motive.OFFER, (Extra.QUIZ,)) if context.settings.goals.on else None


def pursuits(world: World, context: Context) -> Iterator[Aside]:
    for aim in world.own.aims if context.settings.goals.on else ():
        if line := _personal_line(aim.motive, world, context):
            yield Aside(line, aim.motive)
        elif extras := _PURSUED_BY.get(aim.motive):
            lines = language.lines(f"memory.for_goals.{aim.motive}") or ("",)
            yield Aside(lines[context.now.minute % len(lines)], aim.motive, extras)


def described(pursuit: Aside) -> str:
    """For the operator. What the venue's files will supply is not known until it is said."""
    return language.line(f"social.goals.{pursuit.motive}") if pursuit.extras else pursuit.text


def section(world: World, context: Context) -> str | None:
    due = [each.text for each in mentions(world, context) if each.text not in world.visit.said]
    aims = [language.line("social.pass_on", line=line) for line in due[:1]]
    aims += (language.line(f"social.goals.{aim.motive}") for aim in world.own.aims)
    return language.line("social.aims", aims="; ".join(aims)) if aims else None


def _personal_line(motive: Motive, world: World, context: Context) -> str:
    person = world.person
    if motive is Motive.AUTONOMY:
        held = (
            each
            for each in mental_model.held(world, context)
            if each.sort is StatementKind.INTENTION
        )
        plans = filter(None, (language.memory.plan_in(each.text) for each in held))
        return next((language.line("memory.support", plan=plan) for plan in plans), "")
    if motive is Motive.AFFILIATION and person and not person.name and context.settings.profile.on:
        return language.line("memory.ask_name")
    if motive is Motive.CURIOSITY:
        # Only a liking: others can hear, and a fact may be about someone's health.
        for memory in hygiene.low_retention(world, context):
            if memory.sort is StatementKind.LIKE:
                told = language.memory.you_told_me([memory.text])
                return f"{told} {language.line('memory.still_so')}"
    return ""
