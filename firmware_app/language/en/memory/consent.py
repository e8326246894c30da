"""What Usher says while it gets to know someone, or to know them again."""

from firmware_app.language.en.fixed import LINES


def wording(by_voice: bool, keep_days: float) -> str:
    """It is stored with the yes."""
    kept = "a voiceprint, which is not a recording" if by_voice else "a code to know you by"
    term = "a year" if keep_days == 365 else f"{keep_days:g} day{'s' * (keep_days != 1)}"
    return (
        f"I would keep your name, what you tell me about yourself, and {kept}. "
        f"It stays on this machine until {term} after your last visit. "
        f"Say “forget me” to erase it sooner. {LINES.line('consent.agree')}"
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
    return f"{LINES.line('consent.still_you')} Please {', or '.join(ways)}. The staff can help too."
