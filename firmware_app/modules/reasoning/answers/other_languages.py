"""The little that Usher can say in a language that is not turned on, or in an emergency."""

from collections.abc import Sequence

from firmware_app.contracts.actions import Action, ActionKind
from firmware_app.contracts.conduct import Concern
from firmware_app.contracts.escalation import Announcement
from firmware_app.contracts.language.phrases import Phrasebook
from firmware_app.contracts.percepts import Percept
from firmware_app.contracts.response import FinalResponse, Move, Offer, Scripted, Showing
from firmware_app.language import language, phrasebooks

_CALL = Scripted("", Move.CHAT, off_record=True, wish=Action(ActionKind.CALL_STAFF))


def reply_to(
    percept: Percept, response: FinalResponse, has_staff: bool, spoken: Sequence[str]
) -> Scripted:
    """In English, if there is no phrasebook for them."""
    if has_staff and percept.wants_staff:
        return _CALL
    if book := phrasebooks.get(response.language):
        response.foreign[only := book.speaks([language.code, *spoken], only=True)] = book.code
        offer, call = (_line(book, key, response) for key in ("offer", "call"))
    else:
        only = language.character.speaks(spoken)
        offer, call = map(language.line, ("staff.offer", "staff.call"))
    if not has_staff:
        return Scripted(only, Move.OFF_TOPIC, off_record=True)
    return Scripted(
        f"{only} {offer}",
        Move.OFF_TOPIC,
        off_record=True,
        showing=Showing(choices=(call,)),
        offers=(Offer(call, _CALL),),
    )


def emergency_advice(kind: Concern | None, response: FinalResponse) -> str:
    """It comes before the operator's own message, which those nearby may understand."""
    book = phrasebooks.get(response.language)
    keys = ["self_harm", "emergency"] if kind is Concern.SELF_HARM else ["emergency"]
    return " ".join(_line(book, key, response) for key in keys) if book else ""


def lead_in(announcement: Announcement, response: FinalResponse, is_advice: bool) -> str:
    """What comes before the operator's words, if the visitor's phrasebook has that news."""
    book, keys = phrasebooks.get(response.language), [f"news.{announcement.news}"]
    if not (book and book.line(keys[0])) or announcement.about:
        return ""
    if announcement.text:
        keys.append("emergency" if is_advice else "in_english")
    return " ".join(_line(book, key, response) for key in keys)


def _line(book: Phrasebook, key: str, response: FinalResponse) -> str:
    """The response notes it, so that it gets that language's voice."""
    response.foreign[line := book.line(key)] = book.code
    return line
