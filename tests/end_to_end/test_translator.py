"""The real translator. It is a 6 GB download, so set-up leaves it to `usher models --languages`."""

import pytest

from firmware_app.engines.loading import open_translator
from firmware_app.modules.domain.translating import translated


def test_it_translates_questions_and_facts_and_stops_when_told(text_models):
    if not (translator := open_translator(threads=2, gpu=False)).is_installed():
        pytest.skip("The translator is not installed")
    try:
        [asked] = translator.translate(["Wo ist der Aufzug?"], "de", "en", lambda: False)
        facts = ["The password is bluebell.", "Dogs are not allowed after 5 pm."]
        made = translated(facts, "es", translator, text_models.languages, lambda: False)
        assert translator.translate(facts, "en", "fr", lambda: True) is None
    finally:
        translator.unload()
    assert asked == "Where is the elevator?" or "lift" in asked
    assert [each.fault for each in made] == ["", ""]
    assert "bluebell" in made[0].text and "perros" in made[1].text and "17:00" in made[1].text
