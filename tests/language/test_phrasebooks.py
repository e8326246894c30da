"""The languages that are only data."""

from datetime import date, datetime, time

import pytest

from firmware_app.contracts.documents import Kind, Passage, When
from firmware_app.contracts.language.stated import Saying, Stated
from firmware_app.contracts.settings import LanguageCode
from firmware_app.engines.preparation.manifest import read_other_voices
from firmware_app.language import language, phrasebooks

WEEKDAYS = When((0, 1, 2, 3, 4), start=time(9), end=time(17, 30))


def test_each_can_be_turned_on_and_has_a_voice():
    assert set(phrasebooks) == set(LanguageCode.__args__) == set(read_other_voices())


@pytest.mark.parametrize("book", phrasebooks.values(), ids=phrasebooks)
def test_each_has_every_phrase_and_template(book):
    keys = ["offer", "call", "emergency", "self_harm", "in_english", "name", "untranslated"]
    keys += [f"news.{each}" for each in ("alerted", "sent", "unseen", "seen", "answer", "not_sent")]
    assert all(map(book.line, keys))
    season = When((5, 6), date(2030, 4, 1), date(2030, 9, 30), time(10))
    for saying in set(Saying) - {Saying.NOTHING, Saying.AS_WRITTEN}:
        stated = Stated("", saying, "Mill", datetime(2030, 4, 1, 9), 600, (season,), "Yard", "£3")
        said = book.stated(stated, {})
        assert "Mill" in said and not any(map(str.isdigit, book.spoken(said)))


@pytest.mark.parametrize(
    ("code", "text", "spoken"),
    [
        ("es", "Cuesta £4.50.", "Cuesta cuatro libras con cincuenta peniques."),
        ("es", "Tiene 3.400 cristales", "Tiene tres mil cuatrocientos cristales"),
        ("fr", "12 € à 13h30", "douze euros à treize heures trente"),
        ("de", "um 1:00 Uhr, 20 % weniger", "um ein Uhr, zwanzig Prozent weniger"),
        ("de", "Montag, 5. März", "Montag, fünfte März"),
        ("it", "Chiami 020 7946", "Chiami zero due zero sette nove quattro sei"),
        ("pt", "impressora 3D às 9:15", "impressora três D às nove horas e quinze"),
    ],
)
def test_figures_are_spoken_in_words(code, text, spoken):
    assert phrasebooks[code].spoken(text) == spoken


def test_hours_come_from_their_values():
    stated = Stated("", Saying.HOURS, "Café", whens=(WEEKDAYS, When((6,), closed=True)))
    assert (
        phrasebooks["de"].stated(stated, {})
        == "Café: geöffnet Montag bis Freitag von 9:00 bis 17:30; geschlossen Sonntag."
    )


@pytest.mark.parametrize(
    ("text", "kind", "is_bare"),
    [
        ("The café is open from Monday to Friday from 9 am to 5:30 pm.", Kind.HOURS, True),
        ("The café is open on weekdays from 9 to 5:30, last orders at 5.", Kind.HOURS, False),
        (
            "The café is open on weekdays from 9 to 5:30, except in school holidays.",
            Kind.HOURS,
            False,
        ),
        ("A café ticket costs £3.", Kind.PRICE, True),
        ("With a pass, a café ticket costs £3.", Kind.PRICE, False),
        ("A café ticket for 2 costs £3.", Kind.PRICE, False),
    ],
)
def test_a_template_is_used_only_if_it_would_leave_nothing_out(text, kind, is_bare):
    passage = Passage("guide.md", "", text, kind, "café", when=(WEEKDAYS,))
    assert bool(language.translating.stated_in(passage)) == is_bare
