"""Tells house rules by their wording."""

import re

_RULE = re.compile(
    r"\b(?:must(?!-| (?:have been|see))|mustn['’]t|(?:not |n['’]t )?(?:allowed|permitted)"
    r"|prohibited|forbidden|banned|may (?:not|only)|(?:are|is) (?:asked|required|requested) to"
    r"|(?:you|visitors|guests|children|dogs|members|patients) (?:may(?! (?:also )?(?:be|have|need"
    r"|find|see|notice|feel|wish|want|like|hear|experience)\b)|cannot bring|can['’]t bring)"
    r"|may be (?:\w+ )only)\b"
    r"|^(?:please )?(?:do not|don['’]t|never|refrain)\b(?! (?:miss|worry|forget|hesitate))"
    r"|^no (?:\w+ing|dogs|pets|food|drinks?|alcohol|flash|photo\w+|entry)\b(?! (?:is )?(?:needed"
    r"|required|necessary))|^only .* may\b",
    re.I,
)


def is_rule(sentence: str) -> bool:
    return bool(_RULE.search(sentence.replace(" May", " month")))
