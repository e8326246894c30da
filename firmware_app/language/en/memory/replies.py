"""What Usher says about its memory, and what it raises unasked."""

from collections.abc import Sequence

from firmware_app.contracts.response import Motive

FORGOTTEN = "Done. I've erased everything I knew about you."
# Nothing links two records that were made with codes alone, and other people share a name.
ERASED = (
    "Done. I've erased your record. "
    "If you signed up more than once, open the other record and ask again, or ask the staff."
)
NOT_FORGOTTEN = "I'm sorry, I couldn't erase that just now. Please ask a member of staff."
NOTHING_KEPT = "I don't know who you are, and I keep nothing about you once this chat is over."
NOTHING_YET = (
    "I know that you've agreed to be remembered, but you haven't told me about yourself yet."
)
NO_NAME = "You haven't told me your name."
NOT_TOLD = "I can't find that in what you've told me."
FORGOT_ONE = "All right, I've forgotten that."
WILL_REMEMBER = "I will. Say “forget me” whenever you change your mind."
CANNOT_REMEMBER = "I'm afraid I can't. Nothing you tell me is kept once this chat is over."

_WELCOMES = (
    "Hello again",
    "Welcome back",
    "Good to see you again",
    "Lovely to see you",
    "There you are",
)
GREETINGS = (
    "Hello! Is there anything you'd like to know?",
    "Welcome! Can I help you find anything?",
)
OFFER = "If you have a question, just ask me out loud."
ASK_NAME = "What should I call you?"
FOR_GOALS = {
    Motive.CURIOSITY: "I'm curious: what sort of thing interests you most?",
    Motive.COMPETENCE: "Is there anything that I can help you find?",
    Motive.AFFILIATION: "How has your day been so far?",
}
ALL_FIXED = (*GREETINGS, OFFER, FORGOTTEN, ERASED)


def your_name(name: str) -> str:
    return f"Your name is {name}."


def all_known(name: str, told: Sequence[str], more: int) -> str:
    if not (name or told):
        return NOTHING_YET
    lines = ["Here's what you've told me.", your_name(name) if name else "", *told]
    if more:
        lines.append(f"There's more, {more} in all, and staff can give you a full copy.")
    return " ".join(filter(None, lines))


def you_told_me(told: Sequence[str]) -> str:
    first, *rest = told
    if not first.startswith("You said"):
        keeps_capital = not first.startswith(("You", "The ", "A ", "An ", "In ", "When ", "Every "))
        first = f"You told me that {first if keeps_capital else first[0].lower() + first[1:]}"
    return " ".join([first, *rest])


def welcome(name: str, face_state: int) -> str:
    return f"{_WELCOMES[face_state]}, {name}!" if name else f"{_WELCOMES[face_state]}!"


def did_you_get_to(plan: str) -> str:
    return f"Did you get to {plan}?"


def still_so(told: str) -> str:
    return f"{you_told_me([told])} Is that still so?"


def support(plan: str) -> str:
    return f"You were going to {plan}. Is there anything you'd like to know about that?"


def how_to(plan: str) -> str:
    """As a question to the venue's files."""
    return f"Where can I {plan}?"


def popular(topic: str) -> str:
    return f"The subject that I'm asked about most lately is {topic}."


def its_day(valence: float, topic: str) -> str:
    how = "It's been a good one!" if valence >= 0.2 else "It's had its ups and downs."
    return f"{how} {popular(topic)}" if topic else f"{how} It's been mostly chatting."
