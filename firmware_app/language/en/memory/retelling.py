"""Says a visitor's own clause back: to them as "you", or to the model as "they"."""

import re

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


def slot_of(clause: str) -> str:
    """What it gives or asks for, if that is something of which a person has one."""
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
