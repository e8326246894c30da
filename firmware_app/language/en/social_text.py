"""The words of the social mind's prompt sections."""

from collections.abc import Mapping, Sequence

from firmware_app.contracts.documents import Kind, Passage
from firmware_app.contracts.response import Motive, Move

MAX_TOPIC_WORDS = 5
STAGES = ("a stranger", "an acquaintance", "a familiar face", "a friend", "a confidant")
# What a turn is called in the avatar's story, when it has no topic from the venue's files.
THEMES = {
    Move.INFORM: "helping people",
    Move.DECLINE: "questions you could not answer",
    Move.JOKE: "jokes",
    Move.REFUSE: "turning requests down",
    Move.ALERT: "people needing help",
}
SMALL_TALK, UNKINDNESS = "chatting", "unkind words"
GLADNESS, TROUBLE = "happy visitors", "troubled visitors"
_TOPICS = {Kind.PRICE: "prices", Kind.HOURS: "opening hours", Kind.RULE: "the house rules"}
_MOODS = (  # low, high
    ("subdued but kind", "cheerful"),
    ("unhurried", "lively"),
    ("modest", "confident"),
)
_GOALS = {
    Motive.CURIOSITY: "learn what interests people",
    Motive.COMPETENCE: "be of real help",
    Motive.AFFILIATION: "get to know people",
    Motive.AUTONOMY: "help people with their plans",
}
_RAISED = {
    Motive.GREETING: "greeted someone first",
    Motive.OFFER: "offered to help",
    Motive.FOLLOW_UP: "followed something up",
    Motive.OPERATOR: "passed on a notice",
}
_GUIDELINES = {  # low, high
    "verbosity": ("Be very brief.", "A little detail is welcome."),
    "formality": ("Be casual.", "Be formal."),
    "initiative": ("Let them lead.", "Take the lead."),
    "directness": ("Be gentle.", "Come straight to the point."),
    "question_rate": ("Ask no questions.", "Ask a question back."),
}
USUAL_WAY = "Talk to them in your usual way."


def topic_of(source: Passage) -> str:
    """What a fact is about, in a few of the operator's words, or ""."""
    topic = _TOPICS.get(source.kind) or source.subject or source.heading.rpartition(" > ")[2]
    return topic if len(topic.split()) <= MAX_TOPIC_WORDS and not topic.endswith("?") else ""


def mood(axes: Sequence[float], change_at: float, cause: str) -> str:
    felt = [_MOODS[n][value > 0] for n, value in enumerate(axes) if abs(value) >= change_at]
    if not felt:
        return "You feel calm."
    return f"You feel {' and '.join(felt)}{f', after {cause}' if cause else ''}."


def drives(levels: Sequence[tuple[Motive, float, str]]) -> str:
    lines = (f"- {motive.capitalize()}: {level:.1f} — {cause}" for motive, level, cause in levels)
    return "\n".join(["== Motivational State ==", *lines])


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count} {one if count == 1 else many or one + 's'}" if count else ""


def curiosity(low: int, groups: int, unanswered: int) -> list[str]:
    memories = counted(low, "low-retention memory", "low-retention memories")
    across = memories and f"{memories} across {counted(groups, 'group')}"
    return [across, counted(unanswered, "open question")]


def competence(falling: int) -> list[str]:
    return [counted(falling, "habit") and f"{counted(falling, 'habit')} not working"]


def affiliation(newcomer: bool, neglected: int) -> list[str]:
    return ["a newcomer" if newcomer else "", counted(neglected, "neglected relationship")]


def autonomy(intentions: int) -> list[str]:
    return [counted(intentions, "known plan")]


def cause(reasons: Sequence[str], from_mood: bool) -> str:
    return ", ".join(filter(None, reasons)) or ("mood" if from_mood else "nature")


def story(theme: str, high: str, low: str) -> str:
    parts = (
        f"Your main theme lately: {theme}.",
        high and f"A high: {high}.",
        low and f"A low: {low}.",
    )
    return " ".join(filter(None, parts))


def goals(mentions: Sequence[str], motives: Sequence[Motive]) -> str:
    aims = [*(f"pass on “{line}”" for line in mentions), *(_GOALS[motive] for motive in motives)]
    return f"You aim to {'; '.join(aims)}."


def mental_model(told: Sequence[str]) -> str:
    return " ".join(["On the visitor's mind:", *told])


def profile(name: str, stage: int, told: Sequence[str]) -> str:
    who = f"The visitor is {name}, {STAGES[stage]}." if name else f"The visitor is {STAGES[stage]}."
    return " ".join([who, *told])


def strategies(values: Mapping[str, float], margin: float) -> str:
    marked = (_GUIDELINES[name][v > 0.5] for name, v in values.items() if abs(v - 0.5) >= margin)
    return " ".join(marked) or USUAL_WAY


def raised(motive: Motive, taken_up: bool | None) -> str:
    what = _RAISED.get(motive, "asked a question")
    how = {None: "", True: ", and it was taken up", False: ", and it was not taken up"}[taken_up]
    return f"You last {what}{how}."
