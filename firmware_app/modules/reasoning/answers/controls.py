"""Requests about the conversation itself: again, slower, louder, spelled out, or never mind."""

from dataclasses import replace

from firmware_app.contracts.intents import Intent
from firmware_app.contracts.response import Adjustment, Move, Scripted
from firmware_app.language import language
from firmware_app.modules.reasoning.last_replies import LastReplies
from firmware_app.modules.reasoning.request import Request

_CONTROLS = (
    *(Intent.REPEAT, Intent.SPELL, Intent.WITHDRAW),
    *(Intent.SLOWER, Intent.FASTER, Intent.LOUDER, Intent.QUIETER),
)


class ControlAnswers:
    def __init__(self, replies: LastReplies) -> None:
        self._replies = replies

    async def answer(self, request: Request) -> Scripted | None:
        intent = request.reading.intent
        if request.percept.abusive or intent not in _CONTROLS or not request.wants(intent):
            return None
        again, has_spoken = await self._replies.again(request.response), bool(self._replies.last)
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
                return Scripted(language.line("talk.all_right"), Move.CHAT, off_record=True)
        return None
