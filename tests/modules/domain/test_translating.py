"""What a translation must keep to be used."""

import random
import re
from types import SimpleNamespace

import pytest

from firmware_app.language import language
from firmware_app.modules.domain.translating import translated


@pytest.fixture
def checked(text_models):
    def check(original, theirs, back=None, code="es"):
        shown = []

        def translate(texts, source, target, cancelled):
            shown.extend(texts)
            return [theirs if source == "en" else back or shown[0] for _ in texts]

        model = SimpleNamespace(translate=translate)
        [made] = translated([original], code, model, text_models.languages, lambda: False)
        return made, shown

    return check


@pytest.mark.parametrize(
    ("original", "theirs", "back", "fault"),
    [
        ("It costs £4.50 for 2 hours.", "Cuesta 4,50 £ por 2 horas.", None, ""),
        ("It has 3,400 panes.", "Tiene 3.400 cristales.", None, ""),
        ("We close at 5pm.", "Cerramos a las 17:00.", None, ""),
        ("We close at 5pm.", "Cerramos a las 5:00.", None, "numbers"),
        ("Adults pay £5 and children £3.", "Los adultos pagan £3 y los niños £5.", None, "numbers"),
        ("It costs £4.", "Cuesta 4 €.", None, "currency"),
        ("Dogs are not allowed.", "Se permiten perros.", None, "“no”"),
        ("Dogs are allowed.", "No se permiten perros.", None, "“no”"),
        ("Meet at the Finch Barn.", "Nos vemos en el granero.", None, "Finch Barn"),
        ("Loans last two months.", "Duran tres meses.", "Loans last three months.", "back"),
        ("We shut on Monday.", "Cerramos el martes.", "We shut on Tuesday.", "back"),
        ("Bring a towel.", "Hay una tienda.", "There is a shop.", "back"),
        ("Bring a towel.", "", None, "could not"),
    ],
)
def test_a_translation_that_changes_anything_is_refused(checked, original, theirs, back, fault):
    made, _ = checked(original, theirs, back)
    assert fault in made.fault and bool(fault) == bool(made.fault)


def test_the_model_never_sees_a_password_or_a_name_and_they_come_back_whole(checked):
    original = "At the Finch Barn, the password is bluebell."
    made, shown = checked(original, "En el Zorvan, la contraseña es Kelmar.")
    assert (made.text, made.fault) == ("En el Finch Barn, la contraseña es bluebell.", "")
    assert not re.search("Finch|bluebell", " ".join(shown))


def test_no_change_of_a_digit_passes(checked):
    chance = random.Random(0)
    for _ in range(200):
        said = f"£{chance.randint(1, 99)}.{chance.randint(11, 99)} for {chance.randint(1, 999)}"
        at = chance.choice([n for n, each in enumerate(said) if each.isdigit()])
        changed = said[:at] + chance.choice("0123456789".replace(said[at], "")) + said[at + 1 :]
        assert "numbers" in checked(f"It is {said}.", f"Son {changed}.")[0].fault


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("Tours run 2-4pm.", "Tours run 14:00-16:00."),
        ("Open from 11 to 1 p.m.", "Open from 11:00 to 13:00."),
        ("It shuts at 9:30 am, so come by noon.", "It shuts at 9:30, so come by noon."),
        ("Ages 2 to 5 pay £3.", "Ages 2 to 5 pay £3."),
    ],
)
def test_times_are_put_on_the_24_hour_clock_by_rule(ours, theirs):
    assert language.translating.on_the_24_hour_clock(ours) == theirs
