"""What Usher shows and says while it sleeps, and until it has been set up."""

import re
from datetime import datetime

_DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")


def asleep(now: datetime, wakes_at: datetime | None) -> str:
    if not wakes_at:
        return "I'm asleep. Touch the screen to wake me."
    day = "" if wakes_at.date() == now.date() else f" on {_DAYS[wakes_at.weekday()]}"
    return f"I'm asleep until {wakes_at:%H:%M}{day}. Touch the screen to wake me."


def invitation(address: str, code: str) -> str:
    digits = "".join(filter(str.isdigit, code))
    return f"To set me up, open {address.rstrip('/')} and enter {digits[:4]} {digits[4:]}."


def dictated(notice: str) -> str:
    """So that it can be typed as it is heard: digits one by one, and no "https"."""
    text = re.sub(r"https?://", "", " ".join(notice.split()))
    text = re.sub(r"(?<=\w)\.(?=\w)", " dot ", re.sub(r"(?<=\w):(?=\d)", " colon ", text))
    text = re.sub(r"(?<=\d) (?=\d)|(?<=\d\d\d\d)(?=(\d{4})+\b)", ", ", text.replace("-", " dash "))
    return re.sub(r"(?<=\d)(?=\d)", " ", text)
