"""Reads what visitors say of themselves and ask of Usher's memory, and says it back."""

import re
from collections.abc import Sequence
from pathlib import Path

from firmware_app.contracts.language.memory import Asked, MemoryRequest, Permanence, Statement
from firmware_app.contracts.social import StatementKind
from firmware_app.language.en import patterns
from firmware_app.language.en.extras.guesses import asks_for_riddle as asks_for_riddle
from firmware_app.language.en.extras.guesses import guess_in as guess_in
from firmware_app.language.en.extras.quiz import quiz_question as quiz_question
from firmware_app.language.en.extras.remarks import repeats as repeats
from firmware_app.language.en.extras.remarks import stands_apart as stands_apart
from firmware_app.language.en.fixed import LINES
from firmware_app.language.en.personal.children import has_a_child as has_a_child
from firmware_app.language.en.personal.children import is_for_children as is_for_children
from firmware_app.language.en.personal.statements import said_in as said_in
from firmware_app.language.en.personal.statements import takes_back
from firmware_app.language.en.text import key_words, plain, split_sentences

_PATTERNS = patterns.load(Path(__file__).parent / "personal/requests.toml")

_WHAT_IS_NEW = re.compile(r"\b(?:moved to|switched to|took up|taken up|in favour of)\b")

_OF_THE_MOMENT = (
    r"am|was|were|will|can|cannot|could|should|would|must|might|may|have|had|did|do|don|didn|just"
    r"|need|want|wish|see|think|mean|meant|guess|know|hope|wonder|get|got|feel|suppose|appreciate"
    r"|understand|agree|bet|believe|reckon|say|said|forget|forgot|apologi[sz]e|doubt|promise|swear"
    r"|thought|told|took|went|came|saw|lost|left|found|heard|take|beg|only|also|really|\w+ed|\w+ly"
)
_LASTING = re.compile(
    rf"^(?:now )?(?:i|we) (?:(?:only|also|\w+ly) )?(?!(?:{_OF_THE_MOMENT})\b)\w+"
    r" (?!(?:it|that|this|these|your|here|the (?:way|look|sound))\b)\w"
    r"|\b(?:i|we)(?:'ve got| have| have got) (?:an?|two|three|four|five|six|twins) "
    r"(?!(?:\w+ )?(?:question|minutes?|appointment|ticket|booking|problem|bus|train|idea|hours?)\b)"
    r"|^(?:my|our) \w+(?:'s| is| are) (?:called|named|from)\b|^(?:\w+ )?from (?-i:[A-Z])"
    r"|^(?:got an?|(?:big |huge )?fan of|mad about)\b",
    re.I,
)
_PASSING = re.compile(
    r"^(?:i|we)(?:'m|'re| am| are) (?:just|after|looking|parked|meeting|waiting|wondering|trying)\b"
    r"|^(?:i|we|(?:my|our)(?: \w+){1,2}) needs?\b"
    r"|^(?:i think )?(?:i|we)(?:'ve)? (?:forgot|left|lost)"
    r"|^(?:i|we)(?:'d like| would like| want) to "
    r"(?:buy|book|borrow|rent|pick up|leave|pay|know|ask)"
    r"|^(?:help|point|show|tell|wish|give|let|take|remind) (?:me|us)\b"
    r"|^(?:that|this|there)(?:'s| is)\b(?!.*\bmy\b)",
    re.I,
)
_FOR_NOW = re.compile(r"\b(?:today|right now|this (?:morning|afternoon|evening)|feeling)\b", re.I)
_SPEAKER = re.compile(r"\b(?:i|we|my|our|me|mine|ours)\b", re.I)

_CHANGE_WORDS = frozenset(
    """longer anymore used gone went gave given moved away left quit dropped stopped sold cancelled
    called live living love enjoy keen fan work working play eat drink do doing we've it's
    isn't doesn't didn't rather instead broke split stick last finally packed""".split()  # noqa: SIM905
)

_PRONOUNS = {  # to them, about them
    "i": ("you", "they"),
    "we": ("you", "they"),
    "me": ("you", "them"),
    "us": ("you", "them"),
    "my": ("your", "their"),
    "our": ("your", "their"),
    "mine": ("yours", "theirs"),
    "ours": ("yours", "theirs"),
    "myself": ("yourself", "themselves"),
    "ourselves": ("yourselves", "themselves"),
}
_PRONOUN = re.compile(rf"\b(?!(?-i:US)\b)({'|'.join(_PRONOUNS)})\b", re.I)
_PLAN = re.compile(
    r"\b(?:(?:going|planning|hoping|about|here|came|fixing|off|want|plan|hope|intend|keen|meaning"
    r"|(?:d|would)(?: really)? (?:like|love)) to|gonna|wanna|will|ll) (?P<what>(?!be\b|have\b).+)",
    re.I,
)
_WHEN = re.compile(
    r",.*| (?:today|tonight|tomorrow|later|soon|now|first|next|one day|some ?day"
    r"|(?:this|next|after|before|while|when|in (?:a|the)) .+)$",
    re.I,
)
# A newer statement of one of these replaces the older.
_ONE_AT_A_TIME = {
    "home": r"^(?:i|we)(?:'m|'re|'ve| am| are| have)?(?: \w+)? (?:live|living|stay|based|moved) "
    r"(?:in|at|near|to|outside)\b|^(?:my |our )?home(?:'s| is)\b|^where do i live",
    "origin": r"^(?:i(?:'m| am| come)(?: \w+)? )?from\b|^where (?:am|do) i (?:come )?from",
    "age": r"^i(?:'m| am|'ve| have)?(?: just)?(?: turned)? (?:\d+|[\w -]+ years old)(?: now)?$"
    r"|^how old am i|\bmy age\b",
    "job": r"^i(?:'m| am)?(?: \w+)? work(?:ing)? (?:as|at|for|in)\b|\bmy (?:job|profession)\b"
    r"|\bfor a living|^(?:what|where) do i (?:do|work)\b",
}
_OWN = re.compile(
    r"\b(?:my|our) (?:(favou?rite \w+)|(\w+?)(?:'s name|(?:'s| is) (?:called|named)))\b", re.I
)


def asked_in(text: str) -> MemoryRequest | None:
    """A request about what Usher holds on the visitor, or about its own day."""
    sentences = [plain(sentence) for sentence in split_sentences(text)]
    for asked in Asked:
        for sentence in sentences:
            if _PATTERNS[asked].search(sentence):
                matter = _PATTERNS["frame"].sub("", sentence).strip()
                return MemoryRequest(asked, matter, matter.removesuffix(" please") == "my name")
    return None


def only_greets(text: str) -> bool:
    return bool(_PATTERNS["only_greets"].search(plain(text)))


def formality_of(text: str) -> int:
    """1 for formal words, -1 for casual ones, 0 for neither or both."""
    said = plain(text)
    return bool(_PATTERNS["formal"].search(said)) - bool(_PATTERNS["casual"].search(said))


def statement(clause: str) -> Statement:
    nameable = (StatementKind.LIKE, StatementKind.DISLIKE, StatementKind.INTENTION)
    sorts = {sort for sort in nameable if _PATTERNS[sort].search(clause)}
    if StatementKind.INTENTION in sorts:
        sorts.add(StatementKind.DESIRE)
    return Statement(
        permanence=_permanence(clause),
        slot=_slot_of(clause),
        sorts_sought=frozenset(sorts),
        takes_back=takes_back(clause),
        tells_what_is_new=bool(_WHAT_IS_NEW.search(clause)),
    )


def _permanence(clause: str) -> Permanence:
    if _PASSING.search(clause):
        return Permanence.PASSING
    if _LASTING.search(clause) and not _FOR_NOW.search(clause):
        return Permanence.LASTING
    return Permanence.OPEN if _SPEAKER.search(clause) else Permanence.FRAGMENT


def matter_of(clause: str) -> set[str]:
    """The stems of the words that say what it is about, without those of change or liking."""
    kept = (word for word in key_words(clause) if word not in _CHANGE_WORDS)
    return {re.sub(r"(?<=\w{3})(?:ing|ed|e?s|e)$", "", word) for word in kept}


def to_visitor(clause: str) -> str:
    return _retold(clause, 0) or f"You said, “{clause}”."


def to_model(clause: str) -> str:
    return _retold(clause, 1) or f"They said, “{clause}”."


def plan_in(clause: str) -> str:
    """What they meant to do, as it would follow "did you get to", or ""."""
    if not (found := _PLAN.search(clause)):
        return ""
    what = _WHEN.sub("", _flipped(found["what"], 0))
    return f"go to {what}" if re.match(r"(?:the|an?|your)\b|[A-Z]", what) else what


def _slot_of(clause: str) -> str:
    if own := _OWN.search(clause):
        return (own[1] or own[2]).lower().replace("ou", "o")
    return next(
        (slot for slot, form in _ONE_AT_A_TIME.items() if re.search(form, clause, re.I)), ""
    )


def _retold(clause: str, person: int) -> str:
    if not _PRONOUN.search(clause):
        return ""
    text = _flipped(clause, person)
    return f"{text[0].upper()}{text[1:]}."


def _flipped(clause: str, person: int) -> str:
    for singular, plural in (("'m", "'re"), (" am", " are"), (" was", " were")):
        between = "" if singular == "'m" else r"(?: \w+ly| also| still| once| never)?"
        clause = re.sub(rf"\b(i{between}){singular}(?=\b|n't)", rf"\1{plural}", clause, flags=re.I)
    return _PRONOUN.sub(lambda found: _PRONOUNS[found[0].lower()][person], clause)


def you_told_me(clauses: Sequence[str]) -> str:
    first, *rest = map(to_visitor, clauses)
    if not first.startswith("You said"):
        keeps_capital = not first.startswith(("You", "The ", "A ", "An ", "In ", "When ", "Every "))
        first = f"You told me that {first if keeps_capital else first[0].lower() + first[1:]}"
    return " ".join([first, *rest])


def welcome(name: str, stage: int) -> str:
    """The warmer, the later the stage of their acquaintance."""
    greeting = LINES.lines("memory.welcomes")[stage]
    return f"{greeting}, {name}!" if name else f"{greeting}!"
