"""Makes a sentence stand alone, by naming what its pronoun means where that is clear."""

import re
from itertools import pairwise

from firmware_app.language.en.spoken.rule import words
from firmware_app.language.en.spoken.vocabulary import CALENDAR, DETERMINERS
from firmware_app.language.en.written import nouns, verbs
from firmware_app.language.en.written.grammar import (
    PREPOSITIONS,
    capital,
    head_noun,
    inline,
    is_plural,
    possessive,
    singular,
    the,
    tokens,
)
from firmware_app.language.en.written.subjects import Clause, main_clause

_PRONOUN = re.compile(
    r"\b(?:[Ii]t(?:['’]s)?|[Ii]ts|[Tt]hey(?:['’]re)?|[Tt]he(?:m|ir)|[Ss]?[Hh]e|She|[Hh]i[sm]|[Hh]er)"
    r"(?![\w'’-])"
)
_EMPTY_IT = re.compile(
    r"it(?:['’]s| is| was| can be| may be| will be)(?: \w+)? (?:(?:best|better|easy|easier|possible"
    r"|important|essential|necessary|advisable|forbidden|illegal|wise|safe|fine|ok|okay|hard"
    r"|difficult|good idea|an offence|against \w+ \w+|your \w+|our \w+) (?:not )?(?:to|that|for|if)"
    r"|(?:thought|believed|said|recommended|likely|known) that|worth \w+ing|raining|snowing)\b"
    r"|it (?:takes|took) [^,.]* to |it (?:rains|snows|helps to|(?:can get|gets) (?:very )?(?:cold"
    r"|busy|hot|dark|windy))",
    re.I,
)
_LINKING = re.compile(r"(?:However|Also|In addition|Additionally|Furthermore|Moreover), ")
_LEANING = re.compile(
    r"(?:But|And|Or|So|Then|Otherwise|Instead|Therefore|Alternatively|Afterwards|After that|If so"
    r"|If not|In that case|For example|Others|The (?:others?|rest|latter|former|same)|Such|That"
    r"|These|Those(?! (?:who|with|in|under|over|aged|\w+ing))|This(?! (?:year|month|week|season"
    r"|summer|winter|spring|autumn|guide|leaflet|document|page))|From there"
    r"|(?:Both|Each|All|Some|Most|Many|One|Either|Neither|None) (?:is|are|has|have|can|was|were"
    r"|costs?|takes?|lasts?))\b"
    r"|.*\b(?:(?<!is )(?<!are )(?<!get )there|(?:do|doing) (?:so|this)|for this|of these)[.!]$"
    r"|(?:If|When) one\b|(?:\w+ ){1,4}(?:these|this|one) (?:at|in|from|on|for)\b(?!.*: )"
)
_VAGUE = words("""all most some many few no any every each only both several one other another
    about around over nearly we you i it they he she this that these those there nobody everyone
    anyone nothing everything""")
_TIMES = {name.lower() for name in CALENDAR} | words("weekday weekend summer winter spring autumn")
_NOT_NOUNS = (
    verbs.VERBS
    | verbs.COMMANDS
    | PREPOSITIONS
    | words("""we you i you'll we'll just also not and then today now if when there sometimes
        usually originally later yes no""")
)
_SECOND_CLAUSE = re.compile(
    r";|, (?:and|but|while|so) (?:the|an?|our|its|[A-Z])|\bwh(?:ich|ose|ere)\b"
)


def stand_alone(sentence: str, before: str, topic: str) -> str | None:
    """`before` is the previous sentence, already resolved. None if it cannot do without it."""
    if link := _LINKING.match(sentence):
        sentence = capital(sentence[link.end() :])
    if topic and (this := re.match(r"Th(?:is|ese) (\w+) ", sentence)):
        noun = singular(this[1])
        if this[1] in verbs.BE and not before and is_plural(topic) == (this[1] in ("are", "were")):
            return capital(f"{the(topic)} {sentence[this.start(1) :]}")
        if noun == head_noun(topic) or (not before and noun in nouns.PLACES | nouns.EVENTS):
            return capital(f"{the(topic)} {sentence[this.end() :]}")
    if _LEANING.match(sentence):
        return None
    found = _PRONOUN.search(sentence)
    if not found or _EMPTY_IT.match(sentence, found.start()):
        return sentence
    word, lead, rest = (
        found[0].lower().replace("’", "'"),
        sentence[: found.start()],
        sentence[found.end() :],
    )
    if not _dangles(word, lead, sentence):
        return sentence
    name = _antecedent(word, before) if before else _from_heading(word, topic)
    if topic and re.match(rf"(?:We|You) (?:\w+ ){{1,2}}{re.escape(the(topic))}(?!.* an? )", before):
        name = _from_heading(word, topic)
    if not name:
        return None
    following = [*tokens(rest), "to"][0]
    owns = word == "her" and following not in PREPOSITIONS | DETERMINERS and rest[:1] == " "
    if word in ("its", "their", "his") or owns:
        if len(name.split()) > 5 or set(tokens(name)) & PREPOSITIONS or "'s " in name:
            return None
        name = possessive(name)
    elif word == "it's":
        name += " has" if following in ("been", "got") else " is"
    elif word == "they're":
        name += " are"
    return lead + (inline(name) if lead else capital(name)) + rest


def _dangles(word: str, lead: str, sentence: str) -> bool:
    """Whether nothing earlier in its own sentence could be what the pronoun means."""
    earlier = [
        each
        for before, each in pairwise(["", *tokens(lead)])
        if not (each[0].isdecimal() or singular(each) in _TIMES)
        # "The stop" and a leading "Houses" are nouns, though they look like verbs.
        and (each not in _NOT_NOUNS or before in DETERMINERS or (not before and is_plural(each)))
    ]
    plurals = [w for w in earlier if singular(w) != w]
    if word.startswith("the"):
        anybody = {"anyone", "everyone", "someone", "each", "every", "and"}
        anybody |= nouns.PEOPLE if word != "them" else set()
        return not plurals and not set(tokens(lead)) & anybody
    if word.startswith("it"):
        return earlier == plurals
    clause = main_clause(sentence)
    named = re.search(r" [A-Z]", lead) or set(earlier) & nouns.PEOPLE
    return not earlier or not (named or (clause and not is_plural(clause.subject)))


def _from_heading(word: str, topic: str) -> str:
    fits = word.startswith(("it", "the")) and is_plural(topic) == word.startswith("the")
    return the(topic) if topic and fits and not re.search(r" (?:and|&) ", topic) else ""


def _antecedent(word: str, before: str) -> str:
    clause = main_clause(before)
    if not clause or tokens(clause.subject)[0] in _VAGUE or clause.subject[0].isdecimal():
        return ""
    if is_plural(clause.subject) != word.startswith("the") or _has_rival(word, clause):
        return ""
    if not word.startswith("the") and " and " in clause.subject:
        return ""
    return re.sub(r"^[Aa]n? ", "the ", clause.subject)


def _has_rival(word: str, clause: Clause) -> bool:
    """Whether the rest of the sentence brings in something else that the pronoun could mean."""
    rest, is_being = clause.rest, clause.verb in verbs.BE
    if _SECOND_CLAUSE.search(rest):
        return True
    if word.startswith("the"):
        if is_being and re.match(r"(?:on|in|at|by|near|behind|beside|next|opposite)\b", rest):
            return False
        things = {singular(w) for w in tokens(rest) if singular(w) != w}
        return bool(things - nouns.UNITS - _TIMES)
    if word.startswith("it"):
        rest = re.sub(r"^an? ", "", rest) if is_being else rest
        new = [noun for noun in re.findall(r"(?<!of )\ban? (\w+)", rest) if noun not in nouns.UNITS]
        held = re.match(r"(?:the|our|its|one|[A-Z]\w+) ?", rest) and not is_being
        return bool(new or held or re.search(r"\b(?:home to|famous for|known for)\b", rest))
    is_name = clause.subject.split()[-1].istitle() and head_noun(clause.subject) not in nouns.COMMON
    others = re.sub(r"\b(?:in|at|off|near|from|on)(?: the)?(?: [A-Z]\w+)+", "", rest)
    relative = re.search(
        r"[A-Z]|\b(?:wife|husband|son|daughter|mother|father|sister|brother)", others
    )
    return not is_name or bool(relative)
