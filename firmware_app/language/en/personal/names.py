"""Finds the name that a visitor gives for themselves."""

import re

from firmware_app.language.en.spoken.vocabulary import DAYS, MONTHS
from firmware_app.language.en.text import key_words

_WORD = r"[^\W\d_][\w'-]{0,24}"
_CAPITALS = r"(?-i:(?:(?:Mrs?|Ms|Dr)\.? )?[A-ZÀ-Þ][\w'-]{1,24}(?: [A-ZÀ-Þ][\w'-]{1,24})?)"
_ENDS = (
    r"(?: speaking| here| again| now| instead| please| from now on| with an? \w)*"
    r"(?= (?:and|from)\b|$)"
)
_FORMS = [
    re.compile(form, re.I)
    for form in (
        rf"^(?:(?:my |the )?(?:\w+ )?name(?: is|'s)|i(?:'m| am) (?:called|known as)|i go by"
        r"|i answer to|put me down as|name of|you're (?:talking|speaking) (?:to|with)"
        rf"|it's spelt|(?!don't|do not|never)(?:[\w']+ ){{0,4}}"
        rf"(?:calls? me|be called|knows? me as))"
        rf"(?: actually| really| just)? (?P<name>{_CAPITALS}|{_WORD}){_ENDS}",
        rf"^(?:i(?:'m| am)|it(?:'s| is)|this is|myself)(?: actually| just| only)? "
        rf"(?P<name>{_CAPITALS}){_ENDS}",
        rf"^(?P<name>{_CAPITALS}?)(?: here| speaking|(?:'s| is) (?:the|my) name)$",
    )
]
_ABOUT_NAMES = re.compile(
    r"\b(?:my name|to meet you|introduced? myself|misheard|spel[lt]\w*|who am i|call me"
    r"|that's me)\b",
    re.I,
)
_BARE = re.compile(rf"(?P<name>{_CAPITALS})$")
# "I'm Scottish" gives no name. These endings are of peoples and faiths, and of few first names.
_NOT_A_NAME = re.compile(
    r"\w{2,}(?:ish|ese)|\w{3,}(?:[ie]an|can|ist)|french|dutch|welsh|german|greek|swiss|czech|thai"
    r"|indian|muslim|hindu|sikh|catholic|deaf|vegan|cuban|kenyan|pakistani|irani|iraqi|israeli"
    r"|bangladeshi|somali|filipin[oa]|christmas|easter|new|back|fine|later|only|crazy|first",
    re.I,
)
_NAMES_ALL_THE_SAME = re.compile(
    r"(?:adr|dam|dor|fab|flor|gill|jill|jul|kill|cill|lill?|mar|sebast|viv)ian|duncan|t?rish"
    r"|(?:ham|man|an|har|sat|ash|gir)ish|th?erese|reese",
    re.I,
)


def is_about_names(text: str) -> bool:
    """Whether a capitalised word in it that stands alone is likely to be the speaker's name."""
    return bool(_ABOUT_NAMES.search(text))


def name_in(part: str, is_expected: bool, has_one: bool) -> tuple[str, str]:
    """The name or "", and what is left of the part. "It's Leeds" takes no known name's place."""
    forms = [*_FORMS, _BARE] if is_expected else _FORMS[:1] if has_one else _FORMS
    for number, form in enumerate(forms):
        if (found := form.match(part)) and _is_a_name(found["name"], plainly=number == 0):
            name = found["name"]
            rest = part[found.end() :].strip().removeprefix("and ")
            return name[0].upper() + name[1:], rest
    return "", part


def _is_a_name(name: str, plainly: bool) -> bool:
    if plainly:
        return name[0].isupper() or (bool(key_words(name)) and not _NOT_A_NAME.fullmatch(name))
    if name in DAYS or name in MONTHS or not key_words(name):
        return False
    first = name.split()[0]
    return bool(_NAMES_ALL_THE_SAME.fullmatch(first)) or not _NOT_A_NAME.fullmatch(first)
