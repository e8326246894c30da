"""How heavy a turn is, and what Usher may add to its reply."""

from firmware_app.contracts.conduct import Concern
from firmware_app.contracts.extras import Extra
from firmware_app.contracts.intents import Intent
from firmware_app.contracts.response import Aside, Motive, Move, Scripted
from firmware_app.contracts.social import Occasion, ReplyStyle, Weight
from firmware_app.contracts.state import Feeling, UserState
from firmware_app.contracts.talk import TalkKind
from firmware_app.language import language
from firmware_app.modules.reasoning.request import Request

# Holding back for nothing costs little, so these need less chance than a reply to them would.
GRIEF_FROM, CARE_FROM = 0.15, 0.3

_TROUBLED = (Feeling.WORRIED, Feeling.ANNOYED, Feeling.UNHAPPY)
_SOCIABLE = (Move.GREET, Move.CHAT, Move.TAKE_INTEREST, Move.MARVEL)
_WANTS_NO_MORE = (TalkKind.FAREWELL, TalkKind.DISSENT, TalkKind.TEASING)


def occasion_of(request: Request, visitor: UserState, decided: Scripted) -> Occasion:
    weight = _weight(request, decided)
    return Occasion(
        weight,
        leaves_room=weight is Weight.LIGHT and _leaves_room(request, visitor, decided),
        with_child=language.memory.has_a_child(request.words),
        given=Extra.QUIZ if decided.quiz else None,
    )


def suits(
    aside: Aside, request: Request, decided: Scripted, occasion: Occasion, style: ReplyStyle
) -> bool:
    """The operator's may follow a fact. Usher's own wait for easy talk."""
    if not occasion.leaves_room or decided.off_record:
        return False
    if aside.motive is Motive.OPERATOR:
        return True
    if decided.move not in _SOCIABLE or language.memory.asked_in(request.words):
        return False
    if Extra.LIKED in aside.extras:
        return request.phrasing.is_statement
    if request.reading.talk is TalkKind.THANKS:  # they are most likely on their way
        return False
    if Extra.HIGHLIGHT in aside.extras and _may_be_bad_news(request, decided):
        return False
    if Extra.QUIZ in aside.extras:
        return style.wants_quiz or occasion.with_child or request.reading.talk is TalkKind.BORED
    return True


def _may_be_bad_news(request: Request, decided: Scripted) -> bool:
    """A remark about their own day seldom names its feeling: "My train was cancelled"."""
    is_glad = request.percept.first_pass.feeling in (Feeling.PLEASED, Feeling.EXCITED)
    return decided.move is Move.TAKE_INTEREST and not is_glad


def _weight(request: Request, decided: Scripted) -> Weight:
    reading, percept = request.reading, request.percept
    if decided.quiz:  # a bare number means nothing to the models
        return Weight.LIGHT
    grieves = reading.talk_chances.get(TalkKind.GRIEF, 0.0) * (1 - reading.to_documents)
    if (
        percept.concern in (Concern.ABUSE, Concern.COMPLAINT)
        or decided.move in (Move.CONSOLE, Move.ALERT)
        or grieves >= GRIEF_FROM
    ):
        return Weight.GRAVE
    is_troubled = percept.first_pass.feeling in _TROUBLED and reading.talk is not TalkKind.BORED
    needs_care = reading.chances.get(Intent.CARE, 0.0) >= CARE_FROM
    needs_staff = decided.report or request.wants(Intent.CALL_STAFF)
    is_uneasy = is_troubled or needs_care or needs_staff or decided.move is Move.REFUSE
    return Weight.UNEASY if is_uneasy else Weight.LIGHT


def _leaves_room(request: Request, visitor: UserState, decided: Scripted) -> bool:
    is_answered = decided.move in (*_SOCIABLE, Move.INFORM) and not decided.unanswered
    awaits_them = decided.offers or decided.solution
    is_going = request.reading.talk in _WANTS_NO_MORE
    is_elsewhere = visitor.turned_away or visitor.feeling is Feeling.CONFUSED
    return is_answered and not (awaits_them or is_going or is_elsewhere or decided.wish)
