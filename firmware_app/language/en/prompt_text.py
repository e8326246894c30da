"""The words of the prompt."""

from firmware_app.contracts.settings import Persona, Traits
from firmware_app.contracts.state import Feeling, Stance

_TRAIT_WORDS = {  # low, high
    "openness": ("down-to-earth", "curious"),
    "conscientiousness": ("easy-going", "careful"),
    "extraversion": ("quiet", "outgoing"),
    "agreeableness": ("frank", "kind"),
    "neuroticism": ("calm", "sensitive"),
}
_STANCES = {
    Stance.FRIENDLY: "friendly",
    Stance.PLAYFUL: "playful",
    Stance.REASSURING: "gentle and reassuring",
    Stance.PATIENT: "patient and plain",
}


DRAFT_CUE = "Someone has just stopped in front of you. Greet them, and offer to help."
GREETING_GRAMMAR = (
    'root ::= ("Hello" | "Hi" | "Welcome") (" there")? "! " [A-Z] [a-zA-Z ,\']{10,70} "?"'
)


def personality(persona: Persona, traits: Traits) -> str:
    marked = [
        _TRAIT_WORDS[trait][value > 0.5] for trait, value in traits if abs(value - 0.5) >= 0.15
    ]
    lines = [
        f"You are {persona.name}, {persona.role}.",
        f"You are {', '.join(marked)}." if marked else "",
        f"Your tone is {persona.tone}.",
        persona.backstory,
    ]
    return " ".join(filter(None, lines))


def ground_rules(name: str) -> str:
    """They hold whichever sections there are."""
    return (
        f"You are an AI called {name}, with a face and a voice, chatting aloud with a visitor. "
        "Reply in one or two short sentences. You have no body and no past. "
        "Never describe this place or what is in it."
    )


def visitor_state(feeling: Feeling, stance: Stance) -> str:
    return f"The visitor seems {feeling}. Be {_STANCES[stance]}."


def with_notes(notes: list[str], words: str) -> str:
    return f"({' '.join(notes)})\n{words}" if notes else words
