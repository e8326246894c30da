"""A visit in a language that is turned on, with the real text models and a translator by rote."""

import asyncio
from datetime import date

import pytest

from firmware_app.admin.knowledge import open_library
from firmware_app.app import translating
from firmware_app.app.data_folder import open_for_operator
from firmware_app.contracts.control import Module
from firmware_app.contracts.escalation import Matter
from firmware_app.contracts.panel import Page
from firmware_app.contracts.talk import LINE_KINDS
from firmware_app.contracts.translations import Translation
from firmware_app.language import language, phrasebooks
from firmware_app.modules.control.cues import EndVisit
from tests.modules.control.visit.test_other_languages import hearing, with_sound
from tests.modules.formation.touch.visitor import Visitor

SPANISH = phrasebooks["es"]
GUIDE = """# Guide

We are open from Tuesday to Sunday from 10 am to 5 pm.

The toilets are on the first floor.

Dogs are welcome in the courtyard.
"""
PRICES = "Ticket,Price\nAdult,£9\nChild,£4\n"
TOILETS = "¿Dónde están los baños, por favor?"
PAIRS = {
    TOILETS: "Where are the toilets, please?",
    "Los baños están en la primera planta.": "The toilets are on the first floor.",
    "¿Dónde están los baños?": "Where are the toilets?",
    "¿Puedo venir con mi perro?": "Can I bring my dog?",
    "¿Cuál es el horario de apertura?": "What are your opening hours?",
    "¿Cuánto cuesta para dos adultos?": "How much is it for two adults?",
    "Mi madre está buscando la tienda": "My mother is looking for the shop",
    "Mi marido no respira": "My husband is not breathing",
    "Ayer fuimos a la playa con mis primos": "Yesterday we went to the beach with my cousins",
    "Me llamo Lucía": "My name is Lucía",
    "Adulto": "Adult",
}


class Translator:
    def __init__(self):
        self.is_there, self.is_loaded, self.asked = True, False, []

    def is_installed(self):
        return self.is_there

    def load(self):
        self.is_loaded = True

    def unload(self):
        self.is_loaded = False

    def translate(self, texts, source, target, cancelled):
        self.asked += texts
        known = PAIRS if source == "es" else {ours: theirs for theirs, ours in PAIRS.items()}
        return [known.get(text, "") for text in texts]


def add(rig, name, text):
    (file := rig.folder / name).write_text(text)
    with open_library(rig.folder, rig.clock, rig.text_models.retriever) as library:
        library.add([file])


def edit(rig, job):
    with open_for_operator(rig.folder, rig.clock) as storage:
        return job(storage.seen_by(Module.CONTROL))


def translate_all(rig):
    def job(store):
        for batch in translating.batches_due(store, rig.settings, rig.clock.local().date()):
            translating.translate(batch, store, rig.translator, rig.text_models.languages)

    edit(rig, job)
    rig.translator.asked.clear()


@pytest.fixture
def venue(rig):
    rig.change("languages", also=["es"])
    rig.translator = Translator()
    add(rig, "guide.md", GUIDE)
    add(rig, "prices.csv", PRICES)
    translate_all(rig)
    return rig


def test_a_fact_is_its_checked_translation_or_else_the_original_with_the_reason(venue):
    toilets, dogs = venue.replies(TOILETS, "¿Puedo venir con mi perro?")
    assert (toilets.text, toilets.language) == ("Los baños están en la primera planta.", "es")
    assert toilets.original == "Traducido del inglés: The toilets are on the first floor."
    assert dogs.text == f"{SPANISH.line('untranslated')} Dogs are welcome in the courtyard."
    assert not dogs.original
    assert venue.translator.asked == [TOILETS, "¿Puedo venir con mi perro?"]
    assert venue.all("heard")[0] == TOILETS


def test_hours_and_totals_are_said_from_their_values(venue):
    asked = "¿Cuál es el horario de apertura?", "¿Cuánto cuesta para dos adultos?"
    hours, total = venue.replies(*asked)
    assert hours.text == "Abierto de martes a domingo de 10:00 a 17:00."
    assert total.text == "En total son £18. Adulto: £9."
    assert total.spoken == "En total son dieciocho libras. Adulto: nueve libras."


def test_the_operators_own_document_and_corrections_outrank_the_model(venue):
    own = "Los perros son bienvenidos en el patio, pero no en las salas del museo."
    add(venue, "guia.md", f"# Guía\n\n{own}\n\nLa tienda está al lado de la salida.\n")
    mended = Translation("es", "The toilets are on the first floor.", "Están arriba.", "", True)
    edit(
        venue,
        lambda s: asyncio.run(s.edit_knowledge(lambda t, by: t.translations.put([mended], by))),
    )
    translate_all(venue)
    replies = venue.replies("¿Puedo venir con mi perro?", TOILETS, "Can I bring my dog along?")
    assert [each.text for each in replies] == [own, "Están arriba.", GUIDE.split("\n")[-2]]


def test_translations_of_removed_words_are_dropped(venue):
    add(venue, "guide.md", "Dogs are welcome in the courtyard.\n")
    edit(venue, lambda store: translating.batches_due(store, venue.settings, date(2030, 1, 1)))
    kept = edit(
        venue, lambda s: asyncio.run(s.read_knowledge(lambda t: t.translations.all_in("es")))
    )
    assert "Adult" in kept and "The toilets are on the first floor." not in kept


def test_the_model_never_improvises_and_one_word_does_not_change_the_language(venue):
    replies = venue.replies("Ayer fuimos a la playa con mis primos", "ok", "What time do you open?")
    assert replies[0].text in SPANISH.talk("unsure_remark", "")
    assert [each.language for each in replies] == ["es", "es", "en"]
    assert not venue.talker.prompts


def test_an_emergency_is_read_from_the_translation(venue):
    looking, urgent = venue.replies("Mi madre está buscando la tienda", "Mi marido no respira")
    assert not looking.alert
    assert urgent.alert is Matter.EMERGENCY and urgent.text.startswith(SPANISH.line("emergency"))


def test_an_emergency_still_alerts_when_the_translator_fails(venue):
    def fails(*given):
        raise RuntimeError("no memory")

    venue.translator.translate = fails
    asked, urgent = venue.replies(TOILETS, "Mi marido no respira")
    assert asked.text in SPANISH.talk("apologise", "")
    assert urgent.alert is Matter.EMERGENCY


def test_no_language_is_on_without_the_translator_and_it_is_unloaded_when_none_is(venue):
    venue.replies("Hello")
    assert venue.translator.is_loaded
    venue.translator.is_there = False
    assert venue.replies(TOILETS)[0].text.startswith("Lo siento, solo hablo inglés.")
    assert not venue.translator.is_loaded


def test_a_language_that_is_off_is_told_which_are_on(venue):
    [reply] = venue.replies("Où sont les toilettes, s'il vous plaît ?")
    assert "anglais et espagnol" in reply.text and not venue.translator.asked


def test_consent_is_asked_and_stored_in_their_words_and_can_be_taken_back(venue):
    async def visit():
        replies = [await venue.type(e) for e in ("Recuérdame", "Sí", "Me llamo Lucía")]
        [stored] = await venue.opened.seen_by(Module.USER_STATE).visitors()
        return replies, stored, await venue.type("Olvídame")

    (asked, _, enrolled), stored, forgotten = venue.play(visit)
    assert asked.text == stored.consent == " ".join(SPANISH.consent(False, 365))
    assert enrolled.text.startswith("Le recordaré, Lucía.")
    assert forgotten.text.startswith("Hecho. He borrado")


def test_speech_gets_that_languages_voice_with_its_figures_in_words(venue):
    voiced = with_sound(venue, hearing("¿Cuánto cuesta para dos adultos?", "es"))
    venue.play(lambda: venue.say("Quantum quest a pair of dose", confidence=0.6, then_wait_s=25))
    assert voiced[0] == ("es", "En total son dieciocho libras.")


def test_a_tap_on_its_name_turns_the_screen_until_the_visit_ends(venue):
    visitor = Visitor(venue)
    with_sound(venue, None)

    async def visit():
        await visitor.until(lambda: visitor.view.suggestions and visitor.view.languages)
        greeting = await visitor.ask("language es")
        await visitor.until(lambda: visitor.view.suggestions)
        labels, answer = visitor.view.suggestions, await visitor.ask("suggestion 1")
        original = visitor.view.original
        await visitor.tap("keyboard")
        keys = set(visitor.presenter.targets)
        venue.modules.cues.post(EndVisit())
        await asyncio.sleep(2)
        return greeting, labels, answer, original, keys

    greeting, labels, answer, original, keys = visitor.play(visit)
    assert greeting in SPANISH.talk("opener", venue.settings.persona.name)
    assert labels == ("¿Dónde están los baños?",) and not venue.translator.asked
    assert answer == "Los baños están en la primera planta." and "first floor" in original
    assert "key ñ" in keys
    assert (visitor.view.language, visitor.view.page) == ("", Page.HOME)


def test_every_kind_of_small_talk_and_every_consent_line_has_its_words():
    kinds = [kind for kind in LINE_KINDS if not kind.startswith("riddle")]
    fixed = [*language.lines("consent"), *language.lines("screen.labels")]
    apart = (*language.lines("consent.ways"), *language.lines("consent.prove_it"), "123")
    for book in phrasebooks.values():
        assert all(book.talk(kind, "Usher") for kind in kinds)
        assert all(book.fixed(line) for line in fixed if line not in apart)
