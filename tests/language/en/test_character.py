from typing import get_args

import pytest

from firmware_app.contracts.settings import Persona
from firmware_app.contracts.talk import LINE_KINDS
from firmware_app.language import language
from firmware_app.settings.loading import settings_from

MANNERS = get_args(Persona.model_fields["manner"].annotation)[1:]


def persona(tmp_path, **values):
    return settings_from({"persona": values}, tmp_path).persona


@pytest.mark.parametrize("manner", MANNERS)
@pytest.mark.parametrize("staff", ["a nurse", ""])
def test_each_manner_has_several_safe_lines_of_every_kind(tmp_path, manner, staff):
    who = persona(tmp_path, manner=manner, staff=staff, name="Zed")
    for kind in LINE_KINDS:
        lines = language.character.lines(who, kind)
        assert len(set(lines)) >= 2, kind
        assert not [e for e in lines if "{" in e or "staff" in e or language.safety.is_forbidden(e)]
    assert all("Zed" in line for line in language.character.lines(who, "name"))
    assert all("AI" in line for line in language.character.lines(who, "asks_if_ai"))


@pytest.mark.parametrize("manner", MANNERS)
def test_the_written_lines_are_ones_that_an_operator_could_save(tmp_path, manner):
    lines = {kind: list(language.character.written(manner, kind)) for kind in LINE_KINDS}
    assert persona(tmp_path, lines=lines).lines == lines


@pytest.mark.parametrize(
    ("chosen", "manner"),
    [
        ({}, "warm"),
        ({"preset": "museum-guide"}, "curious"),
        ({"preset": "receptionist"}, "formal"),
        ({"preset": "childrens-host"}, "playful"),
        ({"preset": "desk-robot"}, "dry"),
        ({"tone": "witty"}, "dry"),
        ({"tone": "cheeky and sarcastic"}, "dry"),
        ({"tone": "professional"}, "formal"),
        ({"tone": "zzz"}, "warm"),
        ({"tone": "witty", "manner": "formal"}, "formal"),
    ],
)
def test_the_manner_follows_the_tone(tmp_path, chosen, manner):
    assert language.character.manner_of(persona(tmp_path, **chosen)) == manner


def test_an_operators_braces_stay_text(tmp_path):
    who = persona(tmp_path, name="{role}", lines={"joke": ["{name} says {0} and {name.__class__}"]})
    assert language.character.lines(who, "joke") == ["{role} says {0} and {name.__class__}"]


@pytest.mark.parametrize(
    ("lines", "cause"),
    [({"jokes": ["Ha."]}, "no lines called 'jokes'"), ({"riddle": ["Why?"]}, "question | answer")],
)
def test_lines_that_cannot_be_said_are_refused_with_the_cause(tmp_path, lines, cause):
    with pytest.raises(ValueError) as refusal:
        persona(tmp_path, lines=lines)
    assert cause in str(refusal.value)
