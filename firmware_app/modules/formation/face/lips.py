"""Turns the phonemes of one clause into mouth shapes at any point of its playback."""

import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from firmware_app.contracts.face import FPS
from firmware_app.contracts.speech import Phoneme
from firmware_app.modules.formation.face.blend import Shapes, both, mix, smoothstep

# The 15 standard visemes, as ARKit weights.
# A little tongueOut lifts the tongue behind the teeth; a lot puts it between them.
VISEMES: dict[str, Shapes] = {
    "sil": {},
    "PP": {"mouthClose": 1.0, "mouthRollLower": 0.3, "mouthRollUpper": 0.3} | both(mouthPress=0.9),
    "FF": {"jawOpen": 0.04, "mouthRollLower": 1.0} | both(mouthUpperUp=0.7),
    "TH": {"jawOpen": 0.16, "tongueOut": 1.0} | both(mouthUpperUp=0.45, mouthLowerDown=0.2),
    "DD": {"jawOpen": 0.16, "tongueOut": 0.4} | both(mouthUpperUp=0.4, mouthLowerDown=0.55),
    "kk": {"jawOpen": 0.24} | both(mouthStretch=0.25, mouthUpperUp=0.15, mouthLowerDown=0.3),
    "CH": {"jawOpen": 0.08, "mouthFunnel": 0.75} | both(mouthUpperUp=0.8, mouthLowerDown=0.8),
    "SS": {"jawOpen": 0.03} | both(mouthStretch=0.55, mouthUpperUp=0.5, mouthLowerDown=0.7),
    "nn": {"jawOpen": 0.2, "tongueOut": 0.5} | both(mouthUpperUp=0.1),
    "RR": {"jawOpen": 0.26, "mouthFunnel": 0.35, "mouthPucker": 0.4} | both(mouthUpperUp=0.35),
    "aa": {"jawOpen": 0.9} | both(mouthUpperUp=0.3, mouthLowerDown=0.15),
    "E": {"jawOpen": 0.58} | both(mouthStretch=0.5, mouthUpperUp=0.4, mouthLowerDown=0.3),
    "ih": {"jawOpen": 0.33} | both(mouthStretch=0.9, mouthUpperUp=0.45, mouthLowerDown=0.45),
    "oh": {"jawOpen": 0.7, "mouthFunnel": 0.85, "mouthPucker": 0.25},
    "ou": {"jawOpen": 0.32, "mouthFunnel": 0.3, "mouthPucker": 1.0},
}

_SYMBOLS = {
    "sil": "^$.,;:!?…—",
    "PP": "pbmɓʙɱʘ",
    "FF": "fvʋɸβⱱ",
    "TH": "θð",
    "DD": "tdɾʈɖɗɽǀ",
    "kk": "kgɡŋqɢxɣχcɟçɠħʕʔɴʀʁɰ",
    "CH": "ʃʒʧʤɕʑʂʐ",
    "SS": "szʦʣ",
    "nn": "nlɫɲɳɭʎɬɮ",
    "RR": "ɹrɻɚɝ",
    "aa": "aɑæʌɐä",
    "E": "eɛəɜɘɤɞε",
    "ih": "iɪjɨᵻɯʝ",
    "oh": "oɔɒøœɵɶ",
    "ou": "uʊwʍyʏʉɥ",
}
VISEME_OF = {symbol: viseme for viseme, symbols in _SYMBOLS.items() for symbol in symbols}

BLEND_S = 0.05  # a shape fades in and out this far either side of its sound's edges
CONTACT_S = 1.2 / FPS  # lips that touch do so for longer than a frame, so one frame shows it
CONTACT_FADE_S = 0.035
OWN_SLOT_S = 0.015  # about what a symbol keeps of its own slot
LEAD_IN_S = 0.07  # the most of a pause that can be the first sound after it

STRESS_MARKS = frozenset("ˈˌ")
# These have no mouth shape of their own: the mouth is already making the next sound.
LOOK_AHEAD = STRESS_MARKS | frozenset(" _hɦʲ")
CONTACTS = ("FF", "PP")  # weakest first
VOWELS = frozenset({"aa", "E", "ih", "oh", "ou"})
UNKNOWN_LETTER = "E"
UNSTRESSED = 0.8
WEAK = {"ə": 0.6, "ɐ": 0.6}


@dataclass(frozen=True)
class _Sound:
    viseme: str
    strength: float
    start_s: float
    end_s: float


class LipTrack:
    def __init__(self, phonemes: Sequence[Phoneme]) -> None:
        self.phonemes = phonemes
        self._sounds = _sounds(phonemes)
        self._starts_s = [sound.start_s for sound in self._sounds]
        self._ends_s = [sound.end_s for sound in self._sounds]

    def shapes(self, position_s: float) -> Mapping[str, float]:
        """ARKit weights at this point of the sound; none well before it or after it."""
        reach_s = max(BLEND_S, CONTACT_S / 2 + CONTACT_FADE_S)
        first = bisect_right(self._ends_s, position_s - reach_s)
        near = self._sounds[first : bisect_left(self._starts_s, position_s + reach_s)]
        shapes = mix((VISEMES[s.viseme], s.strength * _share(s, position_s)) for s in near)
        for viseme in CONTACTS:
            touch = max((_contact(s, position_s) for s in near if s.viseme == viseme), default=0)
            shapes = mix([(shapes, 1 - touch), (VISEMES[viseme], touch)])
        return {name: min(weight, 1.0) for name, weight in shapes.items()}


def _share(sound: _Sound, position_s: float) -> float:
    """Fades are centred on the edges, so neighbours' shares add up to 1 and nothing lags."""
    begun = smoothstep(0.5 + (position_s - sound.start_s) / (2 * BLEND_S))
    ended = smoothstep(0.5 + (position_s - sound.end_s) / (2 * BLEND_S))
    return begun - ended


def _contact(sound: _Sound, position_s: float) -> float:
    held_s = max(CONTACT_S, sound.end_s - sound.start_s - CONTACT_FADE_S)
    outside_s = abs(position_s - (sound.start_s + sound.end_s) / 2) - held_s / 2
    return 1 - smoothstep(outside_s / CONTACT_FADE_S)


def _sounds(phonemes: Sequence[Phoneme]) -> list[_Sound]:
    """One sound for each run of symbols with the same shape.

    Piper counts the blank token after a symbol in that symbol's length, and its voices spend the
    blank on the symbol that follows. So each is heard in the slot before its own: in "my map" the
    hum of the second m fills the space, and the slot labelled m already holds the vowel.
    """
    if not phonemes:
        return []
    ends_s = [min(p.start_s + OWN_SLOT_S, p.end_s) for p in phonemes]
    sounds: list[_Sound] = []
    start_s = phonemes[0].start_s
    for (viseme, strength), end_s in zip(
        _shapes([p.symbol for p in phonemes]), ends_s, strict=True
    ):
        end_s = max(start_s, end_s)
        last = sounds[-1] if sounds else None
        if last and (last.viseme, last.strength) == (viseme, strength):
            start_s = sounds.pop().start_s
        elif last and last.viseme == "sil":
            start_s = max(start_s, end_s - LEAD_IN_S)
        sounds.append(_Sound(viseme, strength, start_s, end_s))
        start_s = end_s
    return sounds


def _shapes(symbols: list[str]) -> list[tuple[str, float]]:
    """The viseme and its strength for each symbol, with marks given to their neighbours."""
    shapes: list[tuple[str, float]] = []
    silence = ("sil", 1.0)
    previous = silence
    stressed = False
    for index, symbol in enumerate(symbols):
        stressed = stressed or symbol in STRESS_MARKS
        if symbol == " " and previous == silence and len(shapes) == index:
            shapes.append(silence)
        elif symbol not in LOOK_AHEAD:
            if viseme := _viseme(symbol):
                weak = viseme in VOWELS and not stressed
                previous = (viseme, WEAK.get(symbol, UNSTRESSED) if weak else 1.0)
                stressed = False
            shapes += [previous] * (index + 1 - len(shapes))
    return shapes + [silence] * (len(symbols) - len(shapes))


def _viseme(symbol: str) -> str | None:
    """None for a length mark, a diacritic or anything else that only prolongs the last sound."""
    plain = unicodedata.normalize("NFD", symbol)[:1]
    if viseme := VISEME_OF.get(symbol) or VISEME_OF.get(plain):
        return viseme
    return UNKNOWN_LETTER if plain and unicodedata.category(plain) in ("Ll", "Lu", "Lo") else None
