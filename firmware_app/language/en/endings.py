"""Whether words stop where a sentence could."""

import re

from firmware_app.language.en.spoken.rule import words as word_set
from firmware_app.language.en.words import plain

# What the model reads before the visitor's words, and what it may write next if they are whole.
LEAD_UP = (
    "<|im_start|>user\nHow is it going?<|im_end|>\n"
    "<|im_start|>assistant\nWell, thank you!<|im_end|>\n<|im_start|>user\n"
)
END_MARKS = ("?", ".", "!", "<|im_end|>")

_NEVER_LAST = word_set("""a an the my your our their its every and or but because if than whether
    very i we they i'm i'd i'll i've we're we'd we've you're it's there's that's what's where's
    who's how's when's um uh er erm any some which whose how much many into from""")
_SELDOM_LAST = word_set("""of to for with at by about near is are was were does did can could would
    will should may has have had be been not don't can't get take bring buy find need needs want
    like see tell give make keep put borrow hire use sell recommend leave know got nearest closest
    best biggest oldest next last first other main new own more most really just also still so
    where what when who kind sort looking going his me us""")
_WHOLE = re.compile(
    r"(?:.* )?(?:(?:how|who|what|where|old) are you|thank you|about you|and you|why not"
    r"|(?:help|hear|see|remember|like|know|understand|forget|excuse) me|what else|what for"
    r"|(?:where|who|what) .+ (?:from|for|about|of|to|with|by|at|like|next|have|take|sell|buy|get)"
    r"|how (?:long|much) .*\b(?:take|last|need)|what's (?:that|this|new|up)"
    r"|how \w+ are you|.* (?:to me|to you)|i see|i know|is it)"
)
_OPENER = re.compile(r"(?:(?:hi|hello|hey|there|excuse me|sorry|ok|okay|well|right|oh|so) ?)+")
_SHORT_ANSWER = re.compile(
    r"(?:\b(?:yes|yeah|no|nope|sure|thanks|thank you|bye|goodbye|please|stop)\b ?)+"
)


def ending_signs(transcript: str) -> dict[str, float]:
    text = plain(transcript)
    said = text.split() or [""]
    is_whole = bool(_WHOLE.fullmatch(text)) and text != "is it"
    written = transcript.rstrip(" \"”'")
    return {
        "never_last": not is_whole and said[-1] in _NEVER_LAST,
        "seldom_last": not is_whole and said[-1] in _SELDOM_LAST,
        "short": len(said) < 5 and not is_whole and not _SHORT_ANSWER.match(text),
        "pronoun_last": said[-1] in ("it", "this", "that", "him", "them", "you") and not is_whole,
        "trails_off": written.endswith(("..", "-", "—", ",", "…")),
    }


def unstopped(transcript: str) -> str:
    """Without the mark that the recogniser ends nearly everything with."""
    bare = transcript.strip(' "“”').rstrip(".?!,-—… ") or transcript
    return bare[:1].upper() + bare[1:]


def is_short_answer(transcript: str) -> bool:
    return bool(_SHORT_ANSWER.fullmatch(plain(transcript)))


def is_opener(transcript: str) -> bool:
    """A greeting or an "excuse me", which the real question often follows after a breath."""
    return bool(_OPENER.fullmatch(plain(transcript)))
