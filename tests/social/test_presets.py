import pytest

from firmware_app.app.live_settings import split_by_restart
from firmware_app.contracts.errors import UsherError
from firmware_app.language import language
from firmware_app.settings.loading import load_settings, presets


def load(folder, name, more=""):
    (folder / "settings.toml").write_text(f'[persona]\npreset = "{name}"\n{more}')
    return load_settings(folder)


def test_the_four_presets_load_and_differ(tmp_path):
    four = [load(tmp_path, name) for name in presets()]
    manner_of = language.character.manner_of
    parts = [
        (s.persona.name, s.persona.traits, manner_of(s.persona), s.look.character, s.models.voice)
        for s in four
    ]
    assert [len(set(map(str, part))) for part in zip(*parts, strict=True)] == [4] * 5


@pytest.mark.parametrize("name", presets())
def test_no_preset_waits_for_a_restart(tmp_path, name):
    before, chosen = load_settings(tmp_path), load(tmp_path, name)
    assert split_by_restart(before, chosen) == (chosen, [])


def test_the_childrens_host_remembers_nobody(tmp_path):
    assert not load(tmp_path, "childrens-host").social.remember


def test_the_operators_settings_win_over_the_preset(tmp_path):
    persona = load(tmp_path, "desk-robot", 'name = "Pip"').persona
    assert (persona.name, persona.role) == ("Pip", presets()["desk-robot"]["persona"]["role"])


def test_an_unknown_preset_gets_the_choices(tmp_path):
    with pytest.raises(UsherError, match=r"'pirate'.*receptionist"):
        load(tmp_path, "pirate")
