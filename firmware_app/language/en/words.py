"""Splits text into words, and knows which of them carry the subject."""

import re

_FUNCTION_WORDS = frozenset(
    """
    a about actually after again all allowed also am an and any anything anywhere are aren't around
    as at available be been before being but by can can't could couldn't did didn't do does doesn't
    don't excuse find for from get give go going good got had has have he hello her here hey hi him
    his how i i'd i'll i'm i've if in into is isn't it its just know let like located looking many
    may me might more much must my near nearby nearest need no not now of off oh ok okay on one or
    our out place please possible really she should so some something somewhere sorry such tell than
    thank thanks that the their them then there these they they're this those time to too up us very
    want was way we we'd we're well were what when where which who whom whose why will with won't
    would yes you you're your
    """.split()  # noqa: SIM905
)


def words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+(?:'[^\W_]+)?", text.lower().replace("’", "'"))


def key_words(text: str) -> list[str]:
    """The words that say what the text is about, each once."""
    stems = (word.removesuffix("'s") for word in words(text))
    return list(dict.fromkeys(word for word in stems if word not in _FUNCTION_WORDS))


def plain(text: str) -> str:
    """The words alone, in lower case, since speech comes with no reliable punctuation."""
    return " ".join(words(text))
