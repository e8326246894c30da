"""What a visitor believes, wants and means to do, each held with a confidence that fades."""

from collections.abc import Sequence
from dataclasses import replace

from firmware_app.contracts.social import StatementKind
from firmware_app.language import language
from firmware_app.social import memories, visit
from firmware_app.social.state import HOUR, Context, Memory, Moment, World, faded

SHOWN = 3
AT_MOST = 30
_SORTS = (StatementKind.BELIEF, StatementKind.DESIRE, StatementKind.INTENTION)


def step(world: World, moments: Sequence[Moment], context: Context) -> World:
    for turn, before in visit.turns(moments):
        if turn.subject:
            person = world.people[turn.subject]
            said = memories.heard(turn, before, person.name)
            held = memories.updated(person.attitudes, turn, said, person.visits, context.reader)
            attitudes = tuple(each for each in held if each.sort in _SORTS)[-AT_MOST:]
            world = world.with_person(turn.subject, replace(person, attitudes=attitudes))
    least = context.settings.mental_model.dropped_below
    for subject, person in world.people.items():
        kept = tuple(each for each in person.attitudes if confidence(each, context) >= least)
        world = world.with_person(subject, replace(person, attitudes=kept))
    return world


def confidence(attitude: Memory, context: Context) -> float:
    settings = context.settings.mental_model
    hours = (settings.belief_hours, settings.desire_hours, settings.intention_hours)
    half_life_s = hours[_SORTS.index(attitude.sort)] * HOUR
    return settings.stated * faded(attitude.at, context.now, half_life_s)


def held(world: World, context: Context, least: float | None = None) -> list[Memory]:
    """Those of whoever is there, the surest first. By default, all that are sure enough to show."""
    settings = context.settings.mental_model
    least = settings.shown_from if least is None else least
    attitudes = reversed(world.person.attitudes) if world.person and settings.on else ()
    sure = [each for each in attitudes if confidence(each, context) >= least]
    return sorted(sure, key=lambda each: -confidence(each, context))


def section(world: World, context: Context) -> str | None:
    told = [language.memory.to_model(each.text) for each in held(world, context)[:SHOWN]]
    return " ".join([language.line("social.on_their_mind"), *told]) if told else None
