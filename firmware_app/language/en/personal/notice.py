"""The notice that tells visitors what Usher is, senses and keeps."""

from firmware_app.contracts.settings import Settings


def notice(
    settings: Settings, is_linked: bool, sends_words: bool
) -> tuple[str, dict[str, list[str]]]:
    """Its title, and its lines by heading. It is true whether or not the camera works today."""
    name = settings.persona.name
    return f"About {name}", {
        "What it is": [
            f"{name} is an AI, not a person. It can make mistakes, so ask our staff if it matters.",
            _sending(is_linked, sends_words),
        ],
        "What it hears and sees": _senses(settings),
        "What it keeps": _kept(settings),
        "Being remembered": _remembering(settings),
    }


def _sending(is_linked: bool, sends_words: bool) -> str:
    if not is_linked:
        return "It runs on a computer here, and sends nothing to the internet."
    words = "with your words if you report something" if sends_words else "without your words"
    return (
        f"It runs on a computer here. It passes calls for help to our staff's devices, {words}, "
        "and tells our other kiosks which questions it could not answer. It sends nothing else "
        "about you."
    )


def _senses(settings: Settings) -> list[str]:
    when = "while you hold the talk button" if settings.hearing.hold_to_talk else "for questions"
    lines = [f"A microphone listens {when}. No sound is recorded."]
    if not settings.hearing.hold_to_talk:
        lines.append(
            "Unless it is muted, it also checks talk nearby for an emergency, even while it is "
            "paused or asleep. Any other talk that it overhears is dropped at once."
        )
    if settings.camera.source != "off":
        lines.append(
            "If it has a camera, that notices where people stand and which way they face. "
            "No picture is kept or shown, and nobody is recognised by their face."
        )
    return [*lines, "Our staff can follow a conversation while it is going on."]


def _kept(settings: Settings) -> list[str]:
    days = settings.retention
    lines = ["It forgets your conversation when your visit ends, but for what is listed here."]
    kept = {
        "questions that it could not answer, without personal details": days.unanswered_days,
        "its own replies, linked to nobody": days.replies_days,
        "the time and kind of each call for staff, linked to nobody": days.escalations_days,
        "daily totals of visits": days.counts_days,
    }
    lines += [f"For {_term(term)}, it keeps {what}." for what, term in kept.items() if term]
    return [
        *lines,
        "Its backups hold these a little longer.",
        "If you tell it of an emergency, a fault or a complaint, it keeps your words for our staff "
        f"until they have dealt with it, and for {_term(days.escalations_days)} at most.",
    ]


def _remembering(settings: Settings) -> list[str]:
    erased = f"erased at most {_term(settings.social.keep_days)} after your last visit"
    if not settings.social.remember or settings.privacy.recognition == "off":
        return [
            "It does not get to know visitors, and takes no voiceprints.",
            f"If you once asked it to remember you, that is {erased}, or sooner if you ask us.",
        ]
    return [
        "It remembers you only if you are 18 or over, say “remember me”, and agree.",
        "It then keeps your name, what you tell it about yourself, and a voiceprint or a code to "
        "know you by. A voiceprint is a list of numbers, not a recording.",
        "It compares every voice that speaks to it with the voiceprints that it keeps."
        if settings.privacy.recognition == "always"
        else "It checks a voice only once someone has asked to be remembered or recognised.",
        f"All that it keeps of you is {erased}.",
        "To erase it sooner, say “forget me” or ask our staff. They can also give you a copy.",
    ]


def _term(days: float) -> str:
    count, unit = (days / 365, "year") if days % 365 == 0 else (days, "day")
    return f"{count:g} {unit}{'s' * (count != 1)}"
