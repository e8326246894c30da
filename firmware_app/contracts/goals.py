"""Every goal that control can set, by receiver."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from firmware_app.contracts import scene
from firmware_app.contracts.actions import Action, Asker, Obstacle
from firmware_app.contracts.commands import Mention, Standing
from firmware_app.contracts.conduct import Concern
from firmware_app.contracts.control import Goal, Instruction, Module, Traced
from firmware_app.contracts.control_settings import Retention
from firmware_app.contracts.documents import Passage
from firmware_app.contracts.escalation import Announcement, Escalation
from firmware_app.contracts.face import Activity
from firmware_app.contracts.identity import SpeakerCheck, Utterance, Voiceprint
from firmware_app.contracts.knowledge import Suggested
from firmware_app.contracts.percepts import Percept
from firmware_app.contracts.prompt import Dialogue, Message
from firmware_app.contracts.response import Aside, Decision, FinalResponse, Move
from firmware_app.contracts.sound import Yielding
from firmware_app.contracts.speech import Samples
from firmware_app.contracts.storage import Right


class SetListening(Goal[None], instruction=Instruction.PEC, module=Module.CAPTURE):
    on: bool


class ListenOnlyForEmergencies(Goal[None], instruction=Instruction.PEC, module=Module.CAPTURE):
    """Listen for nothing but an emergency."""

    on: bool


class EndVisitorsMute(Goal[None], instruction=Instruction.PEC, module=Module.CAPTURE):
    pass


class SetAttention(Goal[None], instruction=Instruction.PEC, module=Module.CAPTURE):
    scanning: bool = True  # for new faces
    track: int | None = None  # the only person to attend to


class SnapshotScene(Goal[None], instruction=Instruction.PEC, module=Module.CAPTURE):
    """Store a snapshot of the scene, from which the next prompt is built."""


class Understand(Goal[Percept], instruction=Instruction.GLA, module=Module.CAPTURE, eq=False):
    said: Samples | str
    over: str | None = None  # what Usher had said, if this was heard over its reply
    voiced_s: float = 0.0
    span: scene.Utterance | None = None  # when it was spoken, to align it with the faces
    only_emergency: bool = False  # any other words count as none
    language: str = ""  # that of the visitor's last words, if it was another
    is_overheard: bool = False
    meaning: str = ""  # in Usher's own language, if that is known, as it is of a button


class HearSoFar(Goal[str], instruction=Instruction.GLA, module=Module.CAPTURE, eq=False):
    """Give the words of speech that is still going on, less the last, which may be half said."""

    earlier: tuple[Samples, ...]  # its parts up to the last pause


class OpenDialogue(Goal[Dialogue], instruction=Instruction.PKQ, module=Module.PROMPTING):
    """Reasoning asks for the PC-Prompt over MCP, if it needs the language model."""

    percept: Percept
    subject_id: str | None
    in_haste: bool = False  # the model is behind with its reading


class BuildPromptPrefix(
    Goal[tuple[Message, ...]], instruction=Instruction.PKQ, module=Module.PROMPTING
):
    """Give the part of the next prompt that is known before the visitor speaks."""

    subject_id: str | None
    reply: str = ""  # that of the open turn, which is still being spoken


class AddToHistory(Goal[None], instruction=Instruction.PCE, module=Module.PROMPTING):
    """Add the open turn to the history, with as much of the reply as was played."""

    played: str
    initiated: bool = False  # it is Usher's own turn, with no visitor's words before it


class Prefill(Goal[bool], instruction=Instruction.PKQ, module=Module.REASONING):
    """Have the model read these messages in the background. With none, it only stops reading.

    A last one from the visitor is how their words begin. Gives whether it had got to the end of
    the last messages, without such words."""

    messages: tuple[Message, ...]


class ClearModelCache(Goal[None], instruction=Instruction.PRF, module=Module.REASONING):
    """Have the model forget all that it has read but these. With none, its memory is wiped."""

    keep: tuple[Message, ...]


class MeasureVoice(
    Goal[Voiceprint], instruction=Instruction.PKQ, module=Module.USER_STATE, eq=False
):
    """Give a voiceprint, if one is allowed and needed for these words. It changes nothing."""

    voice: Samples
    words: str
    after: str  # what was played of the reply before them


class IdentifySpeaker(Goal[SpeakerCheck], instruction=Instruction.PRF, module=Module.USER_STATE):
    """Settle who is speaking, and take any step towards remembering or recognising them."""

    utterance: Utterance


class TickSocialMind(Goal[Aside | None], instruction=Instruction.GII, module=Module.USER_STATE):
    """Make sense of the signals since the last tick."""

    save: bool


class SpeakFirst(Goal[Decision], instruction=Instruction.PCE, module=Module.REASONING):
    opener: Aside
    response: FinalResponse
    identified: bool = False


class Answer(Goal[Decision], instruction=Instruction.GII, module=Module.REASONING):
    dialogue: Dialogue
    response: FinalResponse
    speaker_check: SpeakerCheck = SpeakerCheck()
    with_model: bool = True
    awaits_staff: bool = False  # so "Is anyone coming?" is about that


class AnswerEmergency(Goal[Decision], instruction=Instruction.CME, module=Module.REASONING):
    kind: Concern | None
    response: FinalResponse


class AnswerInTheirLanguage(Goal[Decision], instruction=Instruction.CME, module=Module.REASONING):
    """Say which language Usher speaks, and offer the staff."""

    percept: Percept
    response: FinalResponse


class AnswerPlainly(Goal[Decision], instruction=Instruction.CME, module=Module.REASONING):
    """With no prompt, no model and no partner but domain, if that one answers."""

    percept: Percept
    response: FinalResponse


class Announce(Goal[None], instruction=Instruction.CME, module=Module.REASONING):
    """Add this to the response."""

    announcement: Announcement
    response: FinalResponse


class ReadOperatorGoal(Goal[Mention], instruction=Instruction.GLA, module=Module.DOMAIN):
    """Find the line by which to pursue the operator's goal, and when it stops being of use."""

    text: str


class SetMentions(Goal[None], instruction=Instruction.GII, module=Module.USER_STATE):
    """Tell each visitor these lines once, at an easy moment."""

    lines: tuple[str, ...]


class CheckAction(Goal[Obstacle], instruction=Instruction.PRF, module=Module.DOMAIN):
    """Check an action against rights, house rules and feasibility. Gives what stands in its way."""

    action: Action
    asker: Asker
    denied: frozenset[str]
    last_done_s: float  # ago


class PerformAction(Goal[None], instruction=Instruction.PCE, module=Module.FORMATION):
    action: Action
    response: FinalResponse | None = None  # that it goes with


class StopActions(Goal[None], instruction=Instruction.CME, module=Module.FORMATION):
    """End any action that is under way."""


class ShowNotice(Goal[None], instruction=Instruction.AFR, module=Module.FORMATION):
    notice: str  # stays on the screen until the next


class SayFixedLine(Goal[Decision], instruction=Instruction.CME, module=Module.REASONING):
    """Say a fixed phrase in place of an answer that could not be given, or the last reply again."""

    move: Move
    response: FinalResponse


@dataclass(frozen=True)
class Offers(Suggested):
    events: tuple[Passage, ...] = ()  # those that Usher would name if asked what is on today
    # By language, the questions that have a translation.
    translated: Mapping[str, Mapping[str, str]] = field(default_factory=dict)


class FindSuggestions(Goal[Offers], instruction=Instruction.PKQ, module=Module.REASONING):
    """Give questions that a visitor could ask, and would have answered, and what is on."""


@dataclass(frozen=True)
class Rehearsed:
    text: str
    sources: tuple[Passage, ...]  # none unless it gives a fact
    in_documents: tuple[str, ...]  # what would answer if the operator had typed nothing


class Rehearse(Goal[Rehearsed], instruction=Instruction.PKQ, module=Module.REASONING):
    """Give what a new visitor would be told, with nothing said or kept."""

    words: str


class ResetState(Goal[None], instruction=Instruction.AFR, module=Module.ALIGNMENT):
    """Return to the personality's resting state."""


class ShowActivity(Goal[None], instruction=Instruction.AFR, module=Module.FORMATION):
    activity: Activity
    heard: str | None = None  # starts the captions afresh; None leaves them


class Speak(Goal[None], instruction=Instruction.AFR, module=Module.FORMATION):
    response: FinalResponse


class ShowSuggestions(Goal[None], instruction=Instruction.AFR, module=Module.FORMATION):
    questions: tuple[str, ...]
    events: tuple[Passage, ...] = ()
    translated: Mapping[str, Mapping[str, str]] | None = None


class ShowLanguage(Goal[None], instruction=Instruction.AFR, module=Module.FORMATION):
    code: str  # of the screen's words until the visit ends; "" is Usher's own


class ClearScreen(Goal[None], instruction=Instruction.AFR, module=Module.FORMATION):
    """Take down all that a visitor was shown or was typing, and undo their options."""


class HideLastReply(Goal[None], instruction=Instruction.AFR, module=Module.FORMATION):
    """Take down the last reply and what went with it. The visitor's options stay."""


class GiveWay(Goal[None], instruction=Instruction.CME, module=Module.FORMATION):
    yielding: Yielding


class ListLikelyOpenings(Goal[tuple[str, ...]], instruction=Instruction.PKQ, module=Module.DOMAIN):
    """Give the sentences that answers are likely to open with."""


class CacheSpeech(Goal[None], instruction=Instruction.PCE, module=Module.FORMATION):
    """Have these ready to be spoken, using only time that nobody is waiting for."""

    texts: tuple[str, ...]


class OpenSession(Goal[None], instruction=Instruction.PRF, module=Module.STORAGE):
    """Drop the last session's data and rights, and grant these."""

    rights: frozenset[Right]


class CloseTurn(Goal[None], instruction=Instruction.PRF, module=Module.STORAGE):
    """Drop the temporary data."""


class Prune(Goal[None], instruction=Instruction.PRF, module=Module.STORAGE):
    retention: Retention


class SaveEscalation(Goal[None], instruction=Instruction.CME, module=Module.STORAGE):
    escalation: Escalation  # a new one, or one that has moved on


class SaveOrders(Goal[None], instruction=Instruction.PCE, module=Module.STORAGE):
    standing: Standing


class SaveTurns(Goal[None], instruction=Instruction.PCE, module=Module.STORAGE):
    turns: tuple[Traced, ...]


class AddToTotals(Goal[None], instruction=Instruction.PCE, module=Module.STORAGE):
    """Add to today's nameless totals."""

    counts: Mapping[str, int]
