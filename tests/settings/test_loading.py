import pytest

from firmware_app.contracts.errors import UsherError
from firmware_app.settings import loading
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


@pytest.fixture(params=["with social/", "without social/"])
def either_way(request, tmp_path, monkeypatch):
    if request.param == "without social/":
        monkeypatch.setattr(loading, "SOCIAL_TUNING", tmp_path / "deleted.toml")


def test_a_social_constant_can_be_overridden_within_its_bounds(tmp_path, either_way):
    text = '[persona]\npreset = "receptionist"\n[social.mood]\nmax_step = {}'
    mood = load(tmp_path, text.format(0.7)).social.mood
    assert (mood.on, mood.max_step, mood.time_constant_min) == (True, 0.7, 5)
    with pytest.raises(UsherError, match=r"social.mood.max_step = 7: should be less than or equal"):
        load(tmp_path, text.format(7))


def test_a_misspelt_social_constant_is_recognised(tmp_path):
    with pytest.raises(UsherError, match=r"Did you mean social.mood.max_step\?"):
        load(tmp_path, "[social.mood]\nmax_stepp = 0.1")


def test_the_tuning_file_gives_every_social_constant_a_value(settings):
    assert settings.social.model_dump(exclude_none=True) == settings.social.model_dump()
