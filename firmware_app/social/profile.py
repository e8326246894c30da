"""Who a visitor is: their name, what they have said of themselves, and how familiar they are."""

from bisect import bisect
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from firmware_app.contracts.response import Aside, Motive
from firmware_app.contracts.social import Exchanged, Left, StatementKind
from firmware_app.language import language
from firmware_app.social import hygiene, memories, visit
from firmware_app.social.state import DAY, Context, Memory, Moment, Person, World, clamp, faded

STAGES_FROM = (0.05, 0.2, 0.45, 0.75)
SHOWN = 4
PLANS = (StatementKind.DESIRE, StatementKind.INTENTION)


def step(world: World, moments: Sequence[Moment], context: Context) -> World:
    for moment in moments:
        signal = moment.signal
        if not isinstance(signal, Exchanged | Left) or not signal.subject:
            continue
        person = world.people[signal.subject]
        if isinstance(signal, Exchanged):
            person = _after_turn(person, signal, moment, context)
        elif moment.before.turns:
            person = replace(person, visits=person.visits + 1)
        world = world.with_person(signal.subject, person)
    return world


def familiarity(person: Person, now: datetime, context: Context) -> float:
    half_life_s = context.settings.profile.half_life_days * DAY
    return person.familiarity * faded(person.seen_at, now, half_life_s)


def stage(person: Person, context: Context) -> int:
    return bisect(STAGES_FROM, familiarity(person, context.now, context))


def welcome(world: World, context: Context) -> str:
    """For the first thing that it says to someone who has been before."""
    person = world.person if context.settings.profile.on else None
    if not person or not person.visits or world.visit.spoke_at:
        return ""
    return language.memory.welcome(person.name, stage(person, context))


def follow_up(world: World, context: Context) -> Aside | None:
    """On a plan from an earlier visit. Only one is raised in a visit."""
    person = world.person if context.settings.profile.on else None
    if not person or any(_question(memory) in world.visit.said for memory in person.memories):
        return None
    due = (m for m in reversed(person.memories) if m.visit < person.visits and not m.followed_up)
    return next((Aside(text, Motive.FOLLOW_UP) for m in due if (text := _question(m))), None)


def section(world: World, context: Context) -> str | None:
    if not (person := world.person):
        return None
    lasting = [memory for memory in person.memories if memory not in person.attitudes]
    shown = hygiene.best_first(lasting, context)[:SHOWN]
    told = [language.memory.to_model(memory.text) for memory in shown]
    known_as = language.lines("social.stages")[stage(person, context)]
    key = "social.named_visitor" if person.name else "social.visitor"
    return " ".join([language.line(key, name=person.name, stage=known_as), *told])


def _question(memory: Memory) -> str:
    plan = language.memory.plan_in(memory.text) if memory.sort in PLANS else ""
    return plan and language.line("memory.did_you_get_to", plan=plan)


def _after_turn(person: Person, turn: Exchanged, moment: Moment, context: Context) -> Person:
    settings, said = context.settings.profile, memories.heard(turn, moment.before, person.name)
    raised = moment.before.said | {turn.aside.text if turn.aside else ""}
    kept = [
        replace(memory, followed_up=True)
        if (text := _question(memory)) and text in raised
        else memory
        for memory in memories.updated(person.memories, turn, said, person.visits, context.reader)
    ]
    if len(kept) > settings.memories:
        best = hygiene.best_first(kept, context)[: settings.memories]
        kept = [memory for memory in kept if memory in best]
    known = familiarity(person, turn.at, context)
    known += 2 * settings.growth * visit.engagement(turn) * (1 - known)
    unwanted = memories.unwanted(turn)
    name = said.name or ("" if unwanted and unwanted.is_their_name else person.name)
    return replace(
        person, name=name, memories=tuple(kept), familiarity=clamp(known), seen_at=turn.at
    )
