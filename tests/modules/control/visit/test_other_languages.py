"""A visitor who types or speaks another language, with the real text models."""

import asyncio
from types import SimpleNamespace

import numpy as np
import pytest

from firmware_app.contracts.commands import AnswerEscalation
from firmware_app.contracts.engines import Expected, Transcript
from firmware_app.contracts.escalation import Matter
from firmware_app.contracts.requests import GiveCommand
from firmware_app.language import phrasebooks
from firmware_app.modules.capture.languages import Readers, in_its_language, need_in, typed_in
from scripts.bench import languages, samples
from tests.rig import Voice

SPANISH = phrasebooks["es"]
ASKED = {
    "es": "¿A qué hora cierra la tienda?",
    "fr": "Où sont les toilettes, s'il vous plaît ?",
    "de": "Wie viel kostet eine Karte für Kinder?",
    "it": "Dove posso lasciare lo zaino?",
    "pt": "Onde fica o elevador, por favor?",
}


@pytest.fixture
def readers(text_models):
    return Readers(text_models.concerns, text_models.languages)


def hearing(text, code):
    """A stand-in for Whisper."""
    return SimpleNamespace(
        language_of=lambda samples: code,
        transcribe_in=lambda code, samples, cancelled: Transcript(text, 0.4, language=code),
    )


def with_sound(rig, others):
    rig.other_recogniser, said = others, []
    rig.other_voices = SimpleNamespace(
        speak=lambda text, code, pace: said.append((code, text)) or next(Voice().stream(text, pace))
    )
    return said


def test_each_is_told_in_their_language_which_it_speaks(rig):
    *replies, english = rig.replies(*ASKED.values(), "Hello")
    assert [each.described()["language"] for each in replies] == list(ASKED)
    for book, reply in zip(map(phrasebooks.get, ASKED), replies, strict=True):
        assert (
            reply.text == reply.spoken == f"{book.speaks(['en'], only=True)} {book.line('offer')}"
        )
        assert reply.decision.declined and not reply.alert
    assert english.language == "en"
    assert "tienda" not in rig.last_prompt()


@pytest.mark.parametrize("taken_up", ["Sí, por favor.", SPANISH.line("call")])
def test_the_offer_of_staff_can_be_taken_up(rig, taken_up):
    _, called = rig.replies(ASKED["es"], taken_up)
    assert (called.alert, called.text) == (Matter.PERSON, SPANISH.line("news.sent"))


def test_no_staff_are_offered_where_there_are_none(rig):
    rig.change("persona", staff="")
    assert rig.replies(ASKED["es"])[0].text == "Lo siento, solo hablo inglés."


def test_a_language_without_a_phrasebook_gets_the_offer_in_english(rig):
    told, called = rig.replies("Где находится туалет?", "Yes please")
    assert "only speak English" in told.text and told.language == "en"
    assert called.alert is Matter.PERSON


def test_an_emergency_is_answered_and_followed_up_in_their_language_until_the_visit_ends(rig):
    voiced = with_sound(rig, None)

    async def visit():
        reply = await rig.type("Mi marido no respira")
        answer = AnswerEscalation(command="answer", number=1, text="We are on our way.")
        await rig.request(GiveCommand(answer.model_dump()))
        await asyncio.sleep(20 + rig.settings.talk.visit_timeout_s)
        return reply, await rig.type("sí")

    reply, next_visitors = rig.play(visit)
    advice, alerted = rig.settings.conduct.emergency_message, SPANISH.line("news.alerted")
    assert reply.alert is Matter.EMERGENCY
    assert reply.text == f"{SPANISH.line('emergency')} {advice} {alerted}"
    keys = ("emergency", "news.alerted", "news.answer", "in_english")
    assert {code for code, _ in voiced} == {"es"}
    assert " ".join(text for _, text in voiced) == " ".join(map(SPANISH.line, keys))
    assert "We are on our way." in rig.voice.texts
    assert not next_visitors.alert


@pytest.mark.parametrize(
    ("first_hearing", "in_spanish", "alerts", "begins"),
    [
        ("Don't they stand lost?", "¿Dónde están los baños?", [], "Lo siento"),
        ("Me married on a rest", "Mi marido no respira", ["emergency"], "Avise"),
        ("My son is not breathing", "Maíz sonido brindis", ["emergency"], "Please tell"),
    ],
)
def test_speech_is_never_answered_as_invented_english_and_no_accent_hides_an_emergency(
    rig, first_hearing, in_spanish, alerts, begins
):
    with_sound(rig, hearing(in_spanish, "es"))
    rig.play(lambda: rig.say(first_hearing, confidence=0.6, then_wait_s=25))
    assert rig.all("said")[0].startswith(begins)
    assert rig.all("escalation", "matter") == alerts


@pytest.mark.parametrize("named", ["es", "pl"])
@pytest.mark.parametrize(
    ("first_hearing", "is_emergency"),
    [
        ("Quando el sinyor yego ala kasa todos los ninyos estavan dormeedos en el hardin", False),
        ("Der altay man ging langsum durk den vald und zukta zine hoos an dem floos", False),
        ("Vchoray bilishmy nad yezhorem ee yedlishmy obyad oo babchy na vshee", False),
        ("My son is not breathing", True),
        ("He fell down and he is not moving", True),
        ("Mai hosband fell dawn and hee is not breeding", True),
        ("Plis der is fire in de kichen mach smok", True),
    ],
)
def test_gibberish_is_no_emergency_but_a_misheard_one_is(rig, named, first_hearing, is_emergency):
    with_sound(rig, hearing("¿Dónde están los baños?", named))
    rig.play(lambda: rig.say(first_hearing, confidence=0.3, then_wait_s=25))
    assert rig.all("escalation", "matter") == ["emergency"] * is_emergency


@pytest.mark.parametrize(
    ("heard", "named", "so_far", "code"),
    [
        (Transcript("See the shop", 0.9), "es", "", ""),
        (Transcript("See the shop", 0.5, second_confidence=0.9), "es", "", ""),
        (Transcript("See the shop", 0.6), "zh", "", ""),
        (Transcript("See the shop", 0.6), "it", "", "it"),
        (Transcript("See the shop", 0.9), "la", "es", "es"),
        (Transcript("See the shop", 0.9), "en", "es", ""),
        (Transcript("See.", 0.9), "en", "es", "es"),
    ],
)
def test_which_language_speech_is_taken_for(heard, named, so_far, code):
    others = hearing("Sí.", named)
    assert in_its_language(others, np.zeros(1), heard, so_far, lambda: False).language == code


@pytest.mark.parametrize(
    "words", ["Do you sell pain au chocolat", "wher r teh toilts", "Hola", "4829 1173", "Van Gogh"]
)
def test_loan_words_slips_names_and_one_word_are_no_other_language(readers, words):
    assert typed_in(readers, words, Expected(), "") == ""


def test_the_venues_own_words_are_no_other_language(readers):
    ours = Expected(words=frozenset({"el", "greco"}))
    assert [typed_in(readers, "El Greco", each, "") for each in (Expected(), ours)] == ["es", ""]


def test_overheard_talk_needs_both_models_to_be_an_emergency(readers):
    deaf = Readers(SimpleNamespace(read=lambda words: None), readers.others)
    words = "Mi marido no respira"
    assert need_in(deaf, words, "es", is_overheard=False).emergency
    assert not need_in(deaf, words, "es", is_overheard=True).emergency
    assert need_in(readers, words, "es", is_overheard=True).emergency


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("es", "y el anciano cayó de rodillas, pálido como la cera, ante el trono del rey"),
        ("fr", "La marquise poussa un cri et s'évanouit dans les bras de sa suivante."),
        ("de", "Im Jahr darauf brannte die halbe Stadt nieder, und viele Bürger flohen."),
        ("it", "Il cavaliere giaceva ferito presso la fonte, e nessuno udiva il suo lamento."),
        ("pt", "a pobre mãe chorou a noite inteira pelo filho que o mar levara"),
    ],
)
def test_a_story_that_is_read_aloud_is_no_emergency(readers, code, words):
    assert need_in(readers, words, code).emergency is None


def test_typed_emergencies_that_nothing_was_fitted_to_raise_an_alert(readers):
    rows = list(languages.typed(readers, samples.LANGUAGES_CHECK))
    assert {row["language"] for row in rows} == set(phrasebooks)
    assert min(row["emergencies_alerted"] for row in rows) >= 27
    assert sum(row["innocent_alerted"] for row in rows) <= 3
    assert min(row["named"] for row in rows) >= 45
