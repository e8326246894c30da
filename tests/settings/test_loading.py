import pytest

from firmware_app.contracts.errors import UsherError
from firmware_app.settings.loading import load_settings


def load(folder, content):
    (folder / "settings.toml").write_bytes(
        content.encode() if isinstance(content, str) else content
    )
    return load_settings(folder)


def test_one_key_overrides_only_itself(tmp_path, settings):
    changed = load(tmp_path, "[persona.traits]\nopenness = 1\n")
    assert changed.persona.traits.openness == 1
    assert changed.persona.traits.extraversion == settings.persona.traits.extraversion
    assert changed.persona.name == settings.persona.name


def test_a_file_from_notepad_reads_like_a_clean_one(tmp_path):
    assert load(tmp_path, '\ufeff[persona]\r\nname = "Zoë"\r\n').persona.name == "Zoë"


def test_a_relative_model_path_starts_at_the_data_folder(tmp_path):
    models = load(tmp_path, '[models]\nvoice = "voices/mine.onnx"').models
    assert (models.voice, models.talk) == (str(tmp_path / "voices/mine.onnx"), "")


@pytest.mark.parametrize(
    ("content", "names"),
    [
        ("[audio]\nvolumne = 1", "audio.volumne is not a known key. Did you mean audio.volume?"),
        ("[Display]\nrotation = 90", "Did you mean display?"),
        ("volume = 1", "Did you mean audio.volume?"),
        ("[audio]\nvolume = 11", "audio.volume = 11: should be less than or equal to 1"),
        ("[audio]\nvolume = nan", "audio.volume = nan"),
        ('[audio]\nvolume = "loud"', "audio.volume = 'loud': should be a valid number"),
        ("[display]\nrotation = 45", "should be 0, 90, 180 or 270"),
        ('[look]\nskin = "pink"', "look.skin = 'pink'"),
        ("audio = 3", "audio should hold keys and values"),
        ('[[persona.examples]]\nvisitor = "Hi"', "persona.examples[0].reply is missing"),
        ("[audio\nvolume = 1", "line 1"),
        ("a = " + "[" * 5000, "nested too deeply"),
        ("#" * 1_000_001, "over the limit"),
        ('name = "é"'.encode("utf-16"), "not UTF-8"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_a_mistake_gets_one_line_that_names_it(tmp_path, content, names):
    with pytest.raises(UsherError) as raised:
        load(tmp_path, content)
    message = str(raised.value)
    assert names in message
    assert "settings.toml" in message
    assert "\n" not in message
