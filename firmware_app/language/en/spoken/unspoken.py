"""Words that a model writes but a speaker would not say."""

import re

from firmware_app.language.en.spoken.rule import last_word, words
from firmware_app.language.en.spoken.vocabulary import DANGLING, DETERMINERS, JOINING_WORDS

OWN_LABELS = words("assistant ai usher avatar bot chatbot robot model guide answer response reply")
VISITOR_LABELS = words("user human visitor")
THOUGHT_TAGS = words("think thinking thought reasoning")

# These are stage directions wherever they stand.
_GESTURE = re.compile(
    r"""(?:smil|chuckl|giggl|gestur|paus|wav|gaz|sniffl|exhal|inhal)(?:e|es|ing)
    | (?:laugh|wink|sigh|cough|whisper|gasp|smirk|frown|yawn|blink|beep|cheer|groan)(?:s|ing)?
    | (?:grin|nod|shrug|clap|hum|hug)(?:s|[ndgpm]ing)? | blush(?:es|ing)? | beam(?:s|ing)
    | laughter | silence | applause | ahem | thinks | thinking | ponders | bows | curtsies""",
    re.VERBOSE,
)
# These are only when something is acted on: "points to the left", "clears throat".
_MOVEMENT = re.compile(
    r"""(?:points?|pointing|looks?|looking|turns|leans|leaning|glances|tilts|clears|adjusts|shakes
    |raises|rubs|scratches|taps|takes|gives|rolls|speaks|speaking|says|nudges|holds|extends|tips)
    [ ](?:to|at|towards?|up|down|around|in|forward|closer|back|left|right|out|his|her|their|my|its
        |head|throat|eyes|eyebrows?|hands?|chin|glasses|hat|a[ ](?:deep|breath|bow|thumbs|warm)
        |[a-z]+ly)\b.*
    | (?:in|with)[ ]an?[ ].*\b(?:voice|tone|smile|grin|wink|whisper)
    | (?:soft|quiet|warm|cheerful|excited|gent|proud|sad|happi|thoughtful|playful)ly
    | beat""",
    re.VERBOSE,
)
_LEAD_IN = re.compile(r"^(?:(?:he|she|i|a|big|long|short|brief|warm|soft|deep|[a-z]+ly) )+")
_TAKES_A_WORD = (DETERMINERS - words("this that these those")) | words("""of to is are was were he
    she they we i who can will must please just""")
_NOT_ACTED = re.compile(r"\b(?:is|are|was|were|available|only|required|machine|pool)\b|\d")


def is_stage_direction(aside: str, lead: str) -> bool:
    """Judges the words between stars or brackets, given the text before them."""
    previous = last_word(lead.rstrip()).lower()
    aside = aside.strip(" .!").lower()
    if previous in _TAKES_A_WORD or _NOT_ACTED.search(aside):
        return False  # "the *waves* are high"
    acted = _LEAD_IN.sub("", aside)
    if _GESTURE.fullmatch(re.split(r"[ ,]", acted)[0]):
        return True
    manner = " " not in aside and previous  # "speak *quietly*"
    return not manner and bool(_MOVEMENT.fullmatch(aside) or _MOVEMENT.fullmatch(acted))


def sounds_acted(aside: str) -> bool:
    """Whether starred words standing between sentences begin with a verb: "Polishes monocle"."""
    found = re.match(r"([A-Za-z]+(?:[^su]s|ing)) [a-z]", aside)
    return bool(found) and not _NOT_ACTED.search(aside) and aside[-1] not in ".!?:"


def without_dangling_words(text: str, at_pause: bool) -> str:
    """A pause shows that the writer had finished: "if you like," loses nothing."""
    dangling = JOINING_WORDS if at_pause else DANGLING
    kept = text.split()
    while kept and (
        kept[-1].strip("(\"“'‘,;:").lower().replace("’", "'") in dangling | {""}
        and not (kept[-1] in ("A", "May") and len(kept) > 1)
    ):
        kept.pop()
    return " ".join(kept)
