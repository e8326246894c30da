"""Requests about the conversation itself, and about the last answer."""

from dataclasses import replace

from firmware_app.contracts.intents import Intent
from firmware_app.contracts.response import Adjustment, Move, Scripted
from firmware_app.language import language
from firmware_app.modules.reasoning.answers.venue import VenueAnswers
from firmware_app.modules.reasoning.last_replies import LastReplies
from firmware_app.modules.reasoning.request import Request
from firmware_app.modules.reasoning.written_lines import WrittenLines

_CONTROLS = (
    *(Intent.REPEAT, Intent.SPELL, Intent.WITHDRAW),
    *(Intent.SLOWER, Intent.FASTER, Intent.LOUDER, Intent.QUIETER),
)


async def control(replies: LastReplies, lines: WrittenLines, request: Request) -> Scripted | None:
    """Again, slower, louder, spelled out, or never mind."""
    intent = request.reading.intent
    if request.percept.abusive or intent not in _CONTROLS or not request.wants(intent):
        return None
    # "Repeat that" looks like an order, and some orders look like "Never mind".
    if request.guarded and not request.surely_wants(intent):
        return None
    again, has_spoken = await replies.again(request.response), bool(replies.last)
    match intent:
        case Intent.REPEAT:
            return again
        case Intent.SLOWER | Intent.FASTER | Intent.LOUDER | Intent.QUIETER:
            # Whoever asks for slower or louder has probably missed the last reply.
            repeats = has_spoken and intent in (Intent.SLOWER, Intent.LOUDER)
            text = (
                f"{language.line('talk.of_course')} {again.text}"
                if repeats
                else language.line("talk.how_is_this")
            )
            return replace(again, text=text, adjustment=Adjustment(intent.value))
        case Intent.SPELL:
            spelled = language.speech.spelled(request.words, again.text if has_spoken else "")
            text = spelled or language.line("talk.nothing_to_spell")
            return replace(again, text=text, offers=())
        case Intent.WITHDRAW:
            return Scripted(lines.next("all_right"), Move.CHAT, off_record=True)
    return None


async def follow_up(
    replies: LastReplies, lines: WrittenLines, venue: VenueAnswers, request: Request
) -> Scripted | None:
    """A pick among the last answer's offers, "tell me more", or "that's not it"."""
    if not (last := replies.last):
        return None
    picked = language.questions.picked(request.words, [offer.label for offer in last.offers])
    if picked is not None:
        return last.offers[picked].answer
    if last.offers and request.phrasing.turns_down:
        return Scripted(lines.next("all_right"), Move.CHAT, off_record=True)
    if request.wants(Intent.WRONG_ANSWER):
        if not last.asked:
            return Scripted(language.line("answers.put_it_again"), Move.ASK_WHICH)
        offered = (offer.answer for offer in last.offers)
        told = (*last.asked.told, *_texts(last, *offered))
        return await venue.try_again(request.dialogue_id, replace(last.asked, told=told))
    if request.wants(Intent.MORE) and last.offers and last.move is Move.DECLINE:
        return last.offers[0].answer  # "Go on" takes up the likeliest of them
    if request.wants(Intent.MORE) and last.asked:
        asked = replace(last.asked, told=_texts(*replies.facts, last))
        return await venue.more(request.dialogue_id, asked)
    return None


def _texts(*replies: Scripted) -> tuple[str, ...]:
    return tuple(source.text for reply in replies for source in reply.sources)
