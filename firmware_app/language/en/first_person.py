"""Puts a backstory into the first person, whether it was written as "you", "she" or brief notes.

Only pronouns and the verbs that agree with them are changed, so nothing is added to what it says.
"""

import re
from collections import Counter
from functools import lru_cache
from itertools import takewhile

from firmware_app.language.en.spoken.rule import table, words
from firmware_app.language.en.spoken.vocabulary import DETERMINERS, FUNCTION_WORDS, UNITS
from firmware_app.language.en.text import split_sentences
from firmware_app.language.en.written import verbs
from firmware_app.language.en.written.grammar import PREPOSITIONS, capital

# Each subject, with its possessive, object and reflexive.
_FORMS = {
    "you": ("your", "you", "yourself"),
    "she": ("her", "her", "herself"),
    "he": ("his", "him", "himself"),
    "it": ("its", "it", "itself"),
    "they": ("their", "them", "themselves"),
}
_SUBJECT_OF = {form: subject for subject, forms in _FORMS.items() for form in (subject, *forms)}
_ANOTHER = r"(?:called|named|by|friend is|\w,) [A-Z]\w+"
_LEANS = re.compile(
    r"^(?:That|This|He|His|She|Her|It|Its|They|Their)\b|^I(?: \w+){1,2} (?:it|them|him)\b(?! when)"
    r"|^I(?: \w+){1,4} (?:it|them|him)\W*$"
)
_AGREEING = table(
    "is=am, are=am, were=was, has=have, does=do, isn't=am not, aren't=am not, weren't=wasn't, "
    "hasn't=haven't, doesn't=don't, goes=go, lies=lie, dies=die, ties=tie"
)
_ADVERBS = words("also still always never often sometimes once just now only even already then")
_OPENING_A_CLAUSE = words("""and but or so because when whenever while if though although since as
    that where until before after why how what which who whom unless""")
_OPENING_A_PHRASE = (
    PREPOSITIONS
    | _ADVERBS
    | words("""when whenever while if though although since as because every each most some all
    many last this these one twice long""")
)
# What follows their object looks like its verb: "make you laugh", "bring you tea".
_TWO_PLACE = words("""make made let help helped see saw hear heard watch watched give gave bring
    brought tell told teach taught call called find found keep kept feed fed send sent buy bought
    offer offered think thought consider considered""")
_OF_CHARACTER = words("""like love hate adore dislike prefer enjoy fear detest loathe collect dream
    hope wish think believe know speak sing hum dance play read watch listen talk chat laugh work
    help sleep drink admire miss fancy worry try feel look care greet guard share say ask answer
    count knit paint draw bake cook swim sneeze snore whistle claim insist refuse pretend forget
    remember disapprove approve distrust avoid long plan aim""")
_PLAIN = verbs.PLAIN | _OF_CHARACTER
_ORDERS = verbs.COMMANDS | words("be avoid act answer reply mention say talk make stay remember")
_ORDERED = re.compile(
    r"\bI (?:\w+ )?(?:must|should|shall|mustn't|shouldn't|am (?:not )?(?:to|allowed))\b"
)
_MADE = words("built made born created designed invented assembled developed named programmed")
_STATES = words("afraid scared terrified fond proud good bad hopeless keen obsessed from allergic")
_SELF = "\ue000"  # stands for the character's name
_TOKEN = re.compile(rf"[^\W_]+(?:['-][^\W_]+)*|{_SELF}_|\S")


@lru_cache(maxsize=8)
def facts(backstory: str, name: str) -> tuple[str, ...]:
    """An order to the character is no fact. A sentence that leans on another is joined to it."""
    lines = (line.strip(" -*•\t") for line in backstory.replace("’", "'").splitlines())
    sentences = [_marked(each, name) for line in lines for each in split_sentences(line)]
    own, found = _own_pronoun(sentences), list[str]()
    for sentence in (each for each in sentences if any(map(str.isalnum, each))):
        said = capital(_turned(_completed(sentence), own).replace(_SELF, name))
        if not _is_an_order(said):
            said += "." * said[-1].isalnum()
            found.append(f"{found.pop()} {said}" if found and _LEANS.search(said) else said)
    return tuple(found)


def _marked(sentence: str, name: str) -> str:
    """The name, or one word of it, unless it is being given as a name or is part of another."""
    parts = "|".join(map(re.escape, [name, *name.split()[-1:], *name.split()[:1]]))
    given = r"(?<!called )(?<!named )(?<!is )(?<!am )(?<!'m )(?<!are )(?<!'re )(?<!as )(?<!me )"
    return re.sub(
        rf"(?P<other>(?<=[a-z,] )[A-Z]\w+ )?{given}(?<!\w)(?:{parts})(?!\w| [A-Z])",
        lambda found: found[0] if found["other"] else _SELF,
        sentence,
    )


def _subjects(text: str) -> list[str]:
    """Its words, with each form of a pronoun as its subject, and contractions cut off."""
    bare = (token.partition("'")[0] for token in _TOKEN.findall(text.lower()))
    return [_SUBJECT_OF.get(word, word) for word in bare]


def _own_pronoun(sentences: list[str]) -> str:
    """Empty if the backstory has none. One that comes after another's name may be theirs."""
    counts: Counter[str] = Counter()
    has_name = any(_SELF in each for each in sentences)
    for before, sentence in zip(["", *sentences], sentences, strict=False):
        subjects = _subjects(re.split(_ANOTHER, sentence)[0])
        if subjects[:1] in (["i"], ["my"]):
            return ""
        if not has_name or subjects[:1] == ["you"]:
            counts.update(["you"] * 2 * _subjects(sentence).count("you"))
        is_clear = not re.search(_ANOTHER, before) or subjects[:1] == _subjects(before)[:1]
        if is_clear and (has_name or counts or not before):
            counts.update(each for each in subjects if each in ("he", "she"))
            # "It" and "they" are mostly other things, unless they do what a character does.
            counts.update(
                _SUBJECT_OF[pronoun.lower()]
                for pronoun, verb in re.findall(
                    r"(?:^|; )(it|its|they|their) (\w+)", sentence, re.I
                )
                if not before
                or _plain_verb(verb) in _OF_CHARACTER | {"have", "favourite", "favorite"}
            )
    return next((pronoun for pronoun, _ in counts.most_common()), "")


def _completed(note: str) -> str:
    """A note with no subject gets one: "Loves jazz", "Built in 2019", "Age: 3"."""
    label, colon, value = note.partition(": ")
    lowered, tokens = note[:1].lower() + note[1:], _TOKEN.findall(note.lower())
    if colon and len(label.split()) <= 3 and _subjects(note)[0] not in (*_FORMS, "i", "my", _SELF):
        if _plain_verb(tokens[0]) in _PLAIN - {tokens[0]} or tokens[0] in _MADE:
            return _completed(f"{label} {value}")
        return f"My {label.lower()} {'are' if re.search('[^s]s$', label) else 'is'} {value}"
    verb = next((each for each in tokens if each not in _ADVERBS and not each.endswith("ly")), "")
    if verb in _MADE:
        return f"{_SELF} was {lowered}"
    if verb in _STATES or re.match(rf"(?:\d+|{'|'.join(UNITS)}) \w+ old\b", lowered):
        return f"{_SELF} is {lowered}"
    if verb in ("former", "retired"):
        return f"{_SELF} is a {lowered}"
    is_present = verb != _plain_verb(verb) and (verb in _AGREEING or _plain_verb(verb) in _PLAIN)
    if is_present or verb in verbs.PAST or verb in ("was", "can", "can't", "cannot", "had"):
        return f"{_SELF} {lowered}"
    return note


def _turned(sentence: str, own: str) -> str:
    sentence = sentence.replace(f"{_SELF}'s", f"{_SELF}_")
    tokens = list(_TOKEN.finditer(sentence))
    lowered = ["", *(token[0].lower() for token in tokens), ""]
    said, end = "", 0
    is_own = awaits_verb = may_go_on = False  # of the clause: whose it is, and where it has got to
    for number, (token, before, after) in enumerate(
        zip(tokens, lowered, lowered[2:], strict=False), start=1
    ):
        word, plain = token[0], _plain_verb(token[0])
        opens = not before.isalnum() or before in _OPENING_A_CLAUSE
        opens |= not is_own and _ends_an_opening_phrase(lowered[1:number], lowered[number:])
        if pronoun := _pronoun(word.lower(), opens, after, own, is_own):
            word = pronoun
            is_own, awaits_verb = is_own or pronoun.startswith("I"), pronoun == "I"
        elif word not in _ADVERBS and not word.endswith("ly"):
            # "I love jazz and hates rain" needs mending, but "I love jazz and trains" does not.
            shares_subject = (
                may_go_on and after[:1].isalnum() and (word in _AGREEING or plain in _PLAIN)
            )
            word = plain if awaits_verb or shares_subject else word
            is_own &= word not in ("who", "which")
            awaits_verb, may_go_on = False, is_own and word in (",", "and", "but")
        said, end = said + sentence[end : token.start()] + word, token.end()
    return said


def _ends_an_opening_phrase(before: list[str], rest: list[str]) -> bool:
    """Whether a subject and its verb come next, as after "Before every show" with no comma."""
    phrase = list(takewhile(lambda each: each[0].isalnum(), reversed(before)))[::-1]
    if phrase[:1] in (["and"], ["but"], ["so"]):
        phrase = phrase[1:]
    if not phrase or phrase[-1] in PREPOSITIONS | {"about", "like"}:
        return False
    is_noun = len(phrase) > 1 and phrase[-2] in DETERMINERS | PREPOSITIONS
    if _plain_verb(phrase[-1]) in _TWO_PLACE and not is_noun:
        return False
    subject, *following = rest
    verb = next(each for each in following if each not in _ADVERBS and not each.endswith("ly"))
    is_past = verb in verbs.PAST or verb.endswith("ed")
    agrees = is_past or (_plain_verb(verb) == verb) == (subject == "you")
    is_small = verb in FUNCTION_WORDS | PREPOSITIONS or re.search(r"[aeiou].*ing$", verb)
    is_verb = _plain_verb(verb) in _PLAIN or (verb.isalpha() and not is_small)
    is_opening = len(phrase) == 1 or phrase[0] in _OPENING_A_PHRASE or phrase[-1] == "ago"
    return is_opening and is_verb and agrees


def _pronoun(word: str, opens: bool, after: str, own: str, is_in_own_clause: bool) -> str:
    """The first person's word for this one, if it means the character."""
    possessive, as_object, reflexive = _FORMS.get(own, ("", "", ""))
    subject, _, contracted = word.partition("'")
    is_subject = after[:1].isalpha() and (
        opens
        or after in verbs.AUXILIARIES
        or (word == _SELF and _plain_verb(after) in _PLAIN - {after})
    )
    if word.startswith(_SELF):
        return "my" if word != _SELF else "I" if is_subject else "me"
    if subject == own and contracted:
        has = contracted == "s" and after in ("got", "been", "had", "never")
        return "I've" if has else {"s": "I'm", "re": "I'm"}.get(contracted, f"I'{contracted}")
    if word == own and (word != as_object or is_subject):
        return "I"
    if word == possessive:
        ends = not after[:1].isalnum() or after in PREPOSITIONS | DETERMINERS | _OPENING_A_CLAUSE
        if not (word == as_object and ends):
            return "my"
    if word == as_object:  # in its own clause it would be "myself", so this is someone else
        return "" if is_in_own_clause and own != "you" else "me"
    return {reflexive: "myself", "yours": "mine" * (own == "you")}.get(word, "")


def _plain_verb(word: str) -> str:
    if word in _AGREEING or word == "was" or not re.search(r"[^su']s$", word):
        return _AGREEING.get(word, word)
    return re.sub(r"(?<=ss|ch|sh|zz)es$|(?<=[xo])es$|s$", "", re.sub(r"(?<=\w)ies$", "y", word))


def _is_an_order(said: str) -> bool:
    first = next((each for each in _TOKEN.findall(said.lower()) if not each.endswith("ly")), "")
    return (
        first in _ORDERS
        or (first in ("if", "when") and " I " not in said.partition(",")[2])
        or bool(_ORDERED.search(said))
    )
