"""Times of day and spans of time, as people write them."""

import re
from dataclasses import dataclass
from datetime import time

TO = r"(?:\s*[-–—−]+\s*|\s+(?:to|until|till|til|through|thru)\s+)"
_HALF = r"\s?(?:[ap]\.\s?m\.?|[ap]m\b|noon\b|midday\b|midnight\b)|[ap]\b"
_TIME = (
    r"(?:noon\b|midday\b|midnight\b|(?<![\d£$€])\d{1,2}(?:[:.h]?[0-5]\d(?::[0-5]\d(?:\.0+)?)?)?"
    rf"(?![\d/]|[:.]\d)(?:{_HALF}|\s?(?:o['’]clock|(?<=[0-5][05])hrs|h)\b)?(?![a-z]))"
)
SPAN = (
    r"(?P<all_day>24 ?(?:hours|hrs|h)\b(?: a day)?|24/7|a?round the clock)"
    rf"|between (?P<early>{_TIME}) and (?P<late>{_TIME})"
    rf"|(?:from )?(?P<start>{_TIME}){TO}(?P<end>{_TIME})"
    rf"|(?:until|till|til|clos(?:es?|ing) at|shuts? at) (?P<until>{_TIME})"
    rf"|(?P<word>at |from |@ ?)?(?P<at>{_TIME})"
)
_LAST_AFTERNOON_HOUR = 5  # nothing for the public starts at "2:30" in the night


@dataclass(frozen=True)
class Span:
    """An end that is not after the start is on the next day."""

    start: time | None
    end: time | None
    said: str  # "from 9 am to 5 pm"
    closed: bool = False  # a spell such as lunch, which is said as "closed from 1 pm to 2 pm"


@dataclass(frozen=True)
class _Written:
    hour: int
    minute: int
    half: str  # "am", "pm", "24" for the 24-hour clock, or "" if it does not say
    said: str

    def at(self, half: str) -> time:
        hour = self.hour % 12 + 12 * (half == "pm") if half in ("am", "pm") else self.hour % 24
        return time(hour, self.minute)

    @property
    def is_bare(self) -> bool:
        return self.said.isdecimal()


def span_of(found: re.Match[str]) -> Span | None:
    """Reads a match of SPAN. None if it is not a time, or could be morning or evening."""
    if found["all_day"]:
        return Span(time(0), time(0), "24 hours a day")
    if _is_another_number(found):
        return None
    if found["until"]:
        end = _written(found["until"])
        half = end and (end.half or ("pm" if end.is_bare or end.hour < 10 else "24"))
        return Span(None, end.at(half), f"until {end.said}") if end and half else None
    if found["at"]:
        start = _written(found["at"])
        if not start or (not found["word"] and (start.is_bare or found["at"][:4].isdecimal())):
            return None
        word = "from" if (found["word"] or "").lower() == "from " else "at"
        return Span(_alone(start), None, f"{word} {start.said}")
    start, end = _written(found["start"] or found["early"]), _written(found["end"] or found["late"])
    return _range(start, end) if start and end else None


def _is_another_number(found: re.Match[str]) -> bool:
    """ "0930 to 1730" are times, but not "1914 to 1918", "2025 to 2030" or "555-1234"."""
    figures = [each for each in found.groups() if each and re.fullmatch(r"\d{3,4}", each)]
    if any(int(each) % 5 for each in figures):
        return True
    if any(len(each) == 3 for each in figures):
        return all(len(each) == 3 for each in figures) or any(int(n[-2:]) % 15 for n in figures)
    are_years = all(each[:2] in ("19", "20") for each in figures)
    return are_years and any(int(each[-2:]) % 15 for each in figures)


def _written(text: str) -> _Written | None:
    text = text.lower()
    if "midnight" in text:
        return _Written(0, 0, "24", "midnight")
    if "noon" in text or "midday" in text:
        return _Written(12, 0, "24", "noon")
    digits = re.match(r"(\d{1,2}?)(?:[:.h]?(\d\d))?(?!\d)", text)
    if not digits:
        return None
    hour, minute = int(digits[1]), int(digits[2] or 0)
    said = digits[1] + (f":{digits[2]}" if digits[2] else "")
    if (letter := re.search("[ap]", text)) and 1 <= hour <= 12:
        return _Written(hour, minute, f"{letter[0]}m", f"{said.lstrip('0')} {letter[0]}m")
    if hour > 24 or (hour == 24 and minute):
        return None
    if text.endswith("h") and not digits[2]:
        said += ":00"
    certain = (
        hour > 12
        or digits[1].startswith("0")
        or "h" in text
        or (text[:4].isdecimal() and len(text) == 4)
    )
    return _Written(hour, minute, "24" if certain else "", said)


def _alone(start: _Written) -> time:
    return start.at(start.half or ("pm" if start.hour <= _LAST_AFTERNOON_HOUR else "24"))


def _range(start: _Written, end: _Written) -> Span | None:
    first = _alone(start)
    if not start.half and end.half in ("am", "pm"):
        same = start.at(end.half)  # "2-4pm", but "11-1pm"
        first = same if same < end.at(end.half) else start.at("pm" if end.half == "am" else "am")
        if end.hour == 12 and end.half == "am" and start.hour > _LAST_AFTERNOON_HOUR:
            first = start.at("24")
    elif not start.half and end.half and end.hour > 12:
        first = start.at("24")
    elif start.is_bare and end.is_bare and 5 <= start.hour <= 8 and start.hour < end.hour < 12:
        return None  # "7 to 10" is breakfast or dinner
    if end.half:
        last = end.at(end.half)
    else:
        last = next((end.at(half) for half in ("am", "pm") if end.at(half) > first), end.at("am"))
    return Span(first, last, f"from {start.said} to {end.said}")
