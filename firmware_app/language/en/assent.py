"""Where Usher's own words agree or deny, so that its head can too."""

import re
from dataclasses import dataclass

_ENDS = r"(?=\s*(?:[,.!;:…–—]|- |$))"
_OPENING = r"(?:^|(?<=[,;:–—] ))(?:(?:oh|ah|well|and|but) )?"

# At each place in a sentence the first of these that fits is taken.
_RULES = {
    # These look like a yes or a no, and are neither.
    "neither": (
        r"“[^”]*”|\"[^\"]*\"|\b(?:or (?:no|not)|(?:say|tap|press|touch|answer) (?:yes|no)"
        r"|not (?:only|just|to be missed)|why not|if not|no (?:wonder|doubt|matter)|no\. ?\d"
        r"|(?:don't|do not|won't want to) (?:miss|forget|hesitate)|can't wait|(?:if|who) [^,.]+)\b"
    ),
    "reassures": r"\b(?:no (?:problem|worries|trouble)|couldn't agree more)\b",
    "no": (
        rf"{_OPENING}(?:no|nope|never|not (?:at all|really|yet|quite|today)){_ENDS}"
        r"|\b(?:of course|absolutely|certainly|definitely|sadly|unfortunately|afraid) not\b"
        r"|\b(?:i|we)(?: really| just)? (?:don't|do not|can't|cannot|won't|will not|couldn't)\b"
        r"|\b(?:i'm|i am) (?:not|unable)\b|\b(?:no idea|i'd rather not|not something i)\b"
    ),
    "yes": (
        rf"{_OPENING}(?:(?:yes|yeah|yep|of course)\b(?! not)|(?:sure(?: thing)?|certainly"
        r"|absolutely|definitely|exactly|indeed|correct|agreed|okay|ok|all right|alright|gladly"
        r"|got it|understood|will do|i see|i understand|me too|my pleasure|with pleasure"
        rf"|(?:you|we|i|it|they|there) (?:certainly )?(?:can|may|do|does|is|are|will)){_ENDS})"
        rf"|\b(?:that|you)(?:'s|'re| is| are) (?:\w+ly |quite )?(?:right|true|correct|fine){_ENDS}"
        rf"|\b(?:you're|you are) (?:very |most )?welcome{_ENDS}"
        r"|\b(?:i (?:\w+ly |quite )?agree|good (?:idea|point))\b"
    ),
    "negates": r"\b(?:\w+n't|cannot|not|no|never|nothing|nobody|none|neither)\b(?!-)",
}
_ANY = re.compile("|".join(f"(?P<{name}>{rule})" for name, rule in _RULES.items()))
_SENTENCE = re.compile(r"(?:“[^”]*”|\bno\. ?\d|[^.!?\s]|(?<![.!?]) |\.(?=\d))+[.!?]*")


@dataclass(frozen=True)
class Stand:
    share: float  # of the clause's letters that come before it
    agrees: bool
    outright: bool  # and not in passing, as in "dogs aren't allowed"


def stands(clause: str) -> list[Stand]:
    """The first in each sentence. In a question only its opening counts: "No, why?"."""
    text = " ".join(clause.lower().replace("’", "'").split())
    found = []
    for sentence in _SENTENCE.finditer(text):
        words = sentence[0]
        if words.endswith("?"):
            words = words.rpartition(",")[0]
        match = next((each for each in _ANY.finditer(words) if each.lastgroup != "neither"), None)
        if match:
            share = _letters(text[: sentence.start() + match.start()]) / _letters(text)
            rule = match.lastgroup
            found.append(Stand(share, rule in ("yes", "reassures"), rule != "negates"))
    return found


def _letters(text: str) -> int:
    return sum(map(str.isalnum, text))
