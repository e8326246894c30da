"""Notices words in another language, which the first recogniser would turn into English."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from firmware_app.contracts.conduct import EMERGENCIES, ConcernModel, Need, OtherLanguages
from firmware_app.contracts.engines import Expected, OtherRecogniser, Transcript
from firmware_app.contracts.speech import Samples
from firmware_app.language import language, phrasebooks

# Speech is checked only if the first recogniser's mean chance is below this, and any second one
# disputes this share of its words. So most English waits no longer.
UNSURE_BELOW, DISPUTED_FROM = 0.7, 0.3
BRIEF_WORDS, SHORT_LETTERS = 2, 2
CLEAR_FROM = 0.3  # Whisper's mean chance, for one word to change the language
STRANGE_SHARE = 1 / 3  # of typed words, from which they are checked


@dataclass(frozen=True)
class Readers:
    """They share one worker thread."""

    concerns: ConcernModel
    others: OtherLanguages | None = None


def in_its_language(
    others: OtherRecogniser,
    samples: Samples,
    heard: Transcript,
    so_far: str,
    cancelled: Callable[[], bool],
    keeps: bool = False,
) -> Transcript:
    """In one with a phrasebook, `heard` is kept as its rival. `so_far` is the visitor's last, and
    it `keeps` to that through a word or two if it is turned on."""
    is_brief = len(heard.text.split()) <= BRIEF_WORDS
    if keeps and is_brief:
        return replace(others.transcribe_in(so_far, samples, cancelled), rivals=(heard,))
    is_confirmed = heard.second_confidence is not None and heard.disputed < DISPUTED_FROM
    is_sure = heard.confidence >= UNSURE_BELOW or is_confirmed
    if (is_sure and so_far not in phrasebooks) or cancelled():
        return heard
    code = others.language_of(samples)
    if code != language.code and code not in phrasebooks:
        code = so_far  # Whisper takes much accented English for the speaker's own tongue
    if code in phrasebooks:
        theirs = others.transcribe_in(code, samples, cancelled)
        is_unclear = len(theirs.text.split()) == 1 and theirs.confidence < CLEAR_FROM
        return heard if is_unclear and code != so_far else replace(theirs, rivals=(heard,))
    if so_far in phrasebooks and len(heard.text.split()) == 1:  # too short to name by its sound
        theirs = others.transcribe_in(so_far, samples, cancelled)
        if phrasebooks[so_far].agrees(theirs.text):
            return replace(theirs, rivals=(heard,))
    return heard


def typed_in(
    readers: Readers, words: str, expected: Expected, so_far: str, spoken: Sequence[str] = ()
) -> str:
    """The code, or "". One word may be a name, so it counts only as a yes, a cry for help, or a
    set phrase of a language that is `spoken`. Such a language is not left for a word or two."""
    if so_far in phrasebooks and phrasebooks[so_far].agrees(words):
        return so_far
    own = language.text.everyday_words() | expected.words
    said = [word for word in words.split() if any(map(str.isalpha, word))]
    strange = sum(not own.issuperset(language.text.words(word) or [word]) for word in said)
    if strange and sum(map(str.isalpha, words)) > SHORT_LETTERS:
        in_order = sorted(spoken, key=lambda code: code != so_far)
        if code := next((each for each in in_order if phrasebooks[each].meaning_of(words)), ""):
            return code
    keeps = so_far in spoken
    if keeps and len(said) <= (BRIEF_WORDS if strange else 1):
        return so_far
    if not (readers.others and said) or strange < STRANGE_SHARE * len(said):
        return ""
    if (code := readers.others.language_of(words)) == language.code:
        return so_far if keeps and 2 * strange > len(said) else ""
    is_a_word = len(said) == 1 and (code in phrasebooks or words.isascii())  # or it has no spaces
    return "" if is_a_word and not need_in(readers, words, code).emergency else code


def need_in(
    readers: Readers, words: str, code: str, so_far: str = "", is_overheard: bool = False
) -> Need:
    """The English model takes too much foreign talk for an emergency, so it can only second one:
    one that is in doubt, or that was not said to Usher."""
    if so_far in phrasebooks and phrasebooks[so_far].agrees(words):
        return Need(wants_staff=True)
    need = readers.others.need_in(words) if readers.others else Need()
    if not need.emergency or (need.is_sure and not is_overheard):
        return need
    is_seconded = code in phrasebooks and readers.concerns.read(words) in EMERGENCIES
    stands = is_seconded and (need.is_sure or not is_overheard)
    return need if stands else replace(need, emergency=None)
