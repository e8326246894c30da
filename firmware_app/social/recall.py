"""Answers what a visitor asks about themselves from the store, since a model would invent it."""

from firmware_app.contracts.social import Recollection, StatementKind
from firmware_app.language import language
from firmware_app.language.en.memory import replies, retelling
from firmware_app.language.en.memory.requests import Asked, is_their_name
from firmware_app.social import hygiene, memories, mental_model, narrative
from firmware_app.social.state import Context, Memory, Person, World

TOLD_AT_MOST = 12


def recollect(asked: Asked, matter: str, world: World, context: Context) -> Recollection:
    person = world.person
    if asked is Asked.ITS_DAY:
        if not (context.settings.narrative.on and world.own.story.episodes):
            return Recollection()
        topic = narrative.top_topic(world, context)
        return Recollection(replies.its_day(narrative.recent_valence(world), topic))
    if not person:
        return Recollection()
    if asked is Asked.WHAT_NEXT:
        for each in mental_model.held(world, context):
            if each.sort is not StatementKind.BELIEF and (plan := retelling.plan_in(each.text)):
                return Recollection(
                    replies.you_told_me(_told([each])), language.line("memory.how_to", plan=plan)
                )
        return Recollection()
    return Recollection(_about_them(asked, matter, person, context))


def _about_them(asked: Asked, matter: str, person: Person, context: Context) -> str:
    held = list({each.text: each for each in (*person.attitudes, *person.memories)}.values())
    if asked is Asked.NAME:
        return (
            language.line("memory.your_name", name=person.name)
            if person.name
            else language.line("memory.no_name")
        )
    if asked is Asked.EVERYTHING:
        best = hygiene.best_first(held, context)[:TOLD_AT_MOST]
        more = len(held) if len(held) > len(best) else 0
        return replies.all_known(person.name, _told([m for m in held if m in best]), more)
    found = memories.about(matter, held, context.reader)
    if asked is Asked.FORGET_ONE:
        is_known = person.name if is_their_name(matter) else found
        return language.line("memory.forgot_one") if is_known else language.line("memory.not_told")
    if found:
        return replies.you_told_me(_told(found))
    return language.line("memory.not_told") if asked is Asked.ONE_THING else ""


def _told(held: list[Memory]) -> list[str]:
    return [retelling.to_visitor(memory.text) for memory in held]
