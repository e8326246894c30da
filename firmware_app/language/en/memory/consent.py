"""What Usher says while it gets to know someone, or to know them again."""

AGREE = "Are you 18 or over, and do you agree?"
YES_OR_NO = "I need a clear yes or no."
EXPLAINED = (
    "A voiceprint is a list of numbers that describes your voice. It is not a recording. "
    "What I keep stays on this machine, where only its staff can see it."
)
INSTEAD = "I can do without a voiceprint."
NOT_KEPT = "All right. I won't keep anything about you."
TOO_YOUNG = "I only remember grown-ups, so I won't keep anything. We can still chat!"
ASK_NAME = "What name shall I know you by?"
THANKS = "Thank you."
OTHER_NAME = "I can't use that one. What other name shall I know you by?"
NO_NAME = "I didn't get a name that I can use, so I won't keep anything about you."
MORE_SPEECH = "Please keep talking a little longer, so that I can learn your voice."
NO_VOICE = "I haven't heard enough to learn your voice, so I won't keep anything about you."
NOT_SAVED = "I'm sorry, I couldn't save that just now, so I won't remember you."
NEW_CODE = "Here is a new code, on the screen. The old one no longer works."

WHO = "I might. What's your name?"
PROVE = "Say a sentence or two more, so that I can check your voice."
NO_MATCH = "I'm sorry, I can't match your voice to that name."
TYPE_CODE = "If I gave you a code, please type it in."
ASK_CODE = "Please type your code in."
WRONG_CODE = "That isn't a code that I know. Please check it and try again."
TOO_MANY = "There have been too many wrong codes. Please try again in ten minutes."
NO_CODES = "I don't use codes here."
NEVER_MIND = "All right."
MY_MISTAKE = "Sorry, my mistake."
STILL_YOU = "I need to be sure that it's still you."
ASK_AGAIN = "Thank you. If you still want that, tap it or ask me again."
ASK_THE_STAFF = (
    "Without the code I can't tell who you are. The staff can find or erase your record."
)
LOST_CODE = (
    "If I have your voiceprint, ask me “do you remember me?” and then ask for a new code. "
    "If not, the staff can find or erase your record."
)
TO_FORGET = (
    "I don't know who you are, and I keep nothing from this chat. "
    "If you asked me to remember you before, say “do you remember me?” first, "
    "and then “forget me”. Staff can erase it too."
)


def wording(by_voice: bool, keep_days: float) -> str:
    """It is stored with the yes."""
    kept = "a voiceprint, which is not a recording" if by_voice else "a code to know you by"
    term = "a year" if keep_days == 365 else f"{keep_days:g} day{'s' * (keep_days != 1)}"
    return (
        f"I would keep your name, what you tell me about yourself, and {kept}. "
        f"It stays on this machine until {term} after your last visit. "
        f"Say “forget me” to erase it sooner. {AGREE}"
    )


def ask_speech(name: str) -> str:
    """A harmless subject: what people say of their surroundings can sound like an emergency."""
    return (
        f"Thank you, {name}. So that I can learn your voice, "
        "please tell me in a few sentences about the food that you like best."
    )


def enrolled(name: str, by_voice: bool, with_code: bool) -> str:
    """It does not suggest "it's Sam", which the recogniser hears as "it's Em"."""
    lines = [f"I'll remember you, {name}."]
    if by_voice:
        lines.append("Next time, ask me “do you remember me?”")
    if with_code:
        use = "in case I can't place your voice" if by_voice else "and type it in next time"
        lines.append(f"Please keep the code on the screen, {use}.")
    return " ".join(lines)


def prove_it(by_voice: bool, by_code: bool, was_spoken: bool) -> str:
    aloud = "ask me that in a longer sentence" if was_spoken else "ask me that out loud"
    ways = [aloud] * by_voice + ["type in your code"] * by_code
    return f"{STILL_YOU} Please {', or '.join(ways)}. The staff can help too."


def is_that(name: str) -> str:
    return f"Is that {name}?"
