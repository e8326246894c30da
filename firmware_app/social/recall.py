"""Answers what a visitor asks about themselves from the store, since a model would invent it."""

from firmware_app.contracts.language.memory import Asked, MemoryRequest
from firmware_app.contracts.social import Recollection, StatementKind
from firmware_app.language import language
from firmware_app.social import hygiene, memories, mental_model, narrative
from firmware_app.social.state import Context, Memory, Person, World

TOLD_AT_MOST = 12
GOOD_DAY_FROM = 0.2  # of its recent valence


def recollect(request: MemoryRequest, world: World, context: Context) -> Recollection:
    asked, person = request.asked, world.person
    if asked is Asked.ITS_DAY:
        if not (context.settings.narrative.on and world.own.story.episodes):
            return Recollection()
        return Recollection(_its_day(world, context))
    if not person:
        return Recollection()
    if asked is Asked.WHAT_NEXT:
        for each in mental_model.held(world, context):
            if each.sort is not StatementKind.BELIEF and (
                plan := language.memory.plan_in(each.text)
            ):
                return Recollection(
                    language.memory.you_told_me([each.text]),
                    language.line("memory.how_to", plan=plan),
                )
        return Recollection()
    return Recollection(_about_them(request, person, context))


def _its_day(world: World, context: Context) -> str:
    is_good = narrative.recent_valence(world) >= GOOD_DAY_FROM
    how = language.line("memory.good_day" if is_good else "memory.mixed_day")
    topic = narrative.top_topic(world, context)
    what = language.line("memory.popular" if topic else "memory.mostly_chatting", topic=topic)
    return f"{how} {what}"


def _about_them(request: MemoryRequest, person: Person, context: Context) -> str:
    asked, name = request.asked, person.name
    held = list({each.text: each for each in (*person.attitudes, *person.memories)}.values())
    if asked is Asked.NAME:
        return language.line("memory.your_name" if name else "memory.no_name", name=name)
    if asked is Asked.EVERYTHING:
        return (
            _all_known(name, held, context) if name or held else language.line("memory.nothing_yet")
        )
    found = memories.about(request.matter, held, context.reader)
    if asked is Asked.FORGET_ONE:
        is_known = name if request.is_their_name else found
        return language.line("memory.forgot_one" if is_known else "memory.not_told")
    if found:
        return language.memory.you_told_me([memory.text for memory in found])
    return language.line("memory.not_told") if asked is Asked.ONE_THING else ""


def _all_known(name: str, held: list[Memory], context: Context) -> str:
    best = hygiene.best_first(held, context)[:TOLD_AT_MOST]
    lines = [language.line("memory.all_known")]
    if name:
        lines.append(language.line("memory.your_name", name=name))
    lines += (language.memory.to_visitor(memory.text) for memory in held if memory in best)
    if len(held) > len(best):
        lines.append(language.line("memory.more_known", count=len(held)))
    return " ".join(lines)
