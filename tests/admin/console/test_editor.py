import random
import tomllib

import pytest

from firmware_app.admin.console import changes, editor
from firmware_app.admin.console.editor import Editor
from firmware_app.admin.console.refusals import Refused
from firmware_app.admin.console.toml_edits import edited
from firmware_app.contracts.errors import UsherError
from firmware_app.settings.loading import load_settings

LAYOUTS = [
    "",
    '# mine\n[persona]\nname = "Ada"  # mine\n\n[look]\n# mine\neyes = "#112233"',
    '# mine\npersona.name = "Ada"\npersona.traits.openness = 0.1\nsocial.mood.on = true\n',
    'persona = { name = "Ada", traits = { openness = 0.1 } }  # mine\ndirections = { Shop = 5 }\n',
    '[persona.traits]\nopenness = 0.1 # mine\n[look]\neyes = "#112233"\n[persona]\nname = "Ada"\n',
    '[social.mood]\non = true\n[directions]\n"St. Ann" = 9\n[social.goals]\non = true # mine\n',
    '[persona]\ntraits.openness = 0.1\n[[persona.examples]]\nvisitor = "a"\nreply = "b"\n# mine\n'
    '[speaking]\npronunciations = { Leigh = "Lee" }\n',
    '[persona]\nexamples = [{ visitor = "a", reply = "b" }]\n[speaking.pronunciations]\nx = "y"\n',
]
VALUES = {
    "persona.name": ['Zoë "Z" \\ O\'Hara', "Bo"],
    "persona.backstory": ["One.\nTwo = [3]"],
    "persona.traits.openness": [0.5, 1],
    "persona.traits.neuroticism": [0.25],
    "persona.examples": [[], [{"visitor": "Hi", "reply": "Yo"}] * 2],
    "social.remember": [False],
    "social.mood.on": [False],
    "social.drives.on": [False],
    "speaking.pace": [1.1],
    "speaking.pronunciations": [{}, {"St. Ann": "Saint Ann", "Leigh": "Lay"}],
    "directions": [{}, {"St. Ann": 20, "a.b": -5}],
    "conduct.banned_topics": [["a", "b"]],
    "look.eyes": ["#abcdef"],
}


@pytest.fixture
def applied():
    return []


@pytest.fixture
def desk(tmp_path, clock, applied):
    return Editor(tmp_path, clock, lambda settings: applied.append(settings) or [])


def save(desk, given, version=None):
    return desk.change(version or desk.read().version, given)


def faults(desk, given):
    with pytest.raises(Refused) as refusal:
        save(desk, given)
    assert refusal.value.status == 422
    return refusal.value.more["fields"]


@pytest.mark.parametrize("text", LAYOUTS)
def test_any_changes_to_any_layout_mean_what_was_asked_and_keep_the_comments(text):
    rng = random.Random(len(text))
    for _ in range(8):
        now = text
        for _ in range(3):
            names = rng.sample(sorted(VALUES), 3)
            given = {name: rng.choice([*VALUES[name], None]) for name in names}
            now = edited(now, given)
            held = changes.flattened(tomllib.loads(now))
            said = {n: v for n, v in given.items() if v not in (None, {})}
            assert {n: held[n] for n in names if held.get(n, {}) != {}} == said
    kept = edited(text, {"persona.name": "Bo", "persona.traits.openness": 1.0})
    assert kept.count("# mine") == text.count("# mine")


def test_a_file_saved_on_windows_is_edited_like_any_other(desk, tmp_path):
    (tmp_path / "settings.toml").write_text(LAYOUTS[1], "utf-8-sig", newline="\r\n")
    save(desk, {"persona": {"role": "  a guide "}})
    persona = load_settings(tmp_path).persona
    assert (persona.name, persona.role) == ("Ada", "a guide")


def test_each_bad_value_is_explained_and_nothing_is_saved(desk, tmp_path, applied):
    given = {
        "persona.role": "fine",
        "persona.name": "  ",
        "persona.tone": "a\x00b",
        "persona.traits": {"openness": 2, "extraversion": "high"},
        "persona.examples": [{"visitor": "Hi", "reply": "x" * 201}],
        "look.skin": "pink",
        "hours.monday": "all day",
        "clock.zone": "Mars/Base",
        "privacy.recognition": "maybe",
        "persona.nmae": "x",
    }
    assert faults(desk, given) == {
        "persona.name": "Please fill this in.",
        "persona.tone": "This has an invisible character in it. Please type it again.",
        "persona.traits.openness": "Please give 1 or less.",
        "persona.traits.extraversion": "Please give a number.",
        "persona.examples.0.reply": "Please use at most 200 characters.",
        "look.skin": "Please give a colour as # and six digits or letters, such as #1f9bb0.",
        "hours.monday": "Please give times on the 24-hour clock, such as 09:00-17:30.",
        "clock.zone": "There is no such time zone; give one like Europe/Paris.",
        "privacy.recognition": "Please choose 'off', 'on_request' or 'always'.",
        "persona.nmae": "There is no such setting.",
    }
    assert applied == [] and not (tmp_path / "settings.toml").exists()


@pytest.mark.parametrize(
    "name", ["models.talk", "models.hear", "models.voice", "body.rig", "camera.source"]
)
def test_no_file_can_be_named(desk, tmp_path, name):
    table, key = name.split(".")
    for given in ({name: str(tmp_path)}, {table: {key: str(tmp_path)}}):
        assert list(faults(desk, given)) == [name]
    assert list(faults(desk, {"backup.folder": str(tmp_path)})) == ["backup.folder"]


def test_two_editors_both_stand_unless_they_change_the_same_thing(desk, tmp_path):
    opened = desk.read().version
    save(desk, {"persona.name": "First"}, opened)
    save(desk, {"persona.role": "second"}, opened)
    with pytest.raises(Refused) as refusal:
        save(desk, {"persona.name": "Third", "persona.tone": "dry"}, opened)
    assert (refusal.value.status, list(refusal.value.more["fields"])) == (409, ["persona.name"])
    persona = load_settings(tmp_path).persona
    assert (persona.name, persona.role) == ("First", "second") and persona.tone != "dry"
    with pytest.raises(Refused, match="Someone else"):
        save(desk, {"persona.tone": "dry"}, "unheard of")


def test_an_edit_by_hand_is_neither_overwritten_nor_undone(desk, tmp_path):
    version = save(desk, {"persona.name": "Page"})["version"]
    (tmp_path / "settings.toml").write_text('[persona]\nname = "Hand"\n')
    with pytest.raises(Refused, match="Someone else"):
        save(desk, {"persona.name": "Late"}, version)
    with pytest.raises(Refused, match="nothing to undo"):
        desk.undo(desk.read().version)
    assert load_settings(tmp_path).persona.name == "Hand"


def test_undo_goes_back_step_by_step(desk, tmp_path, applied):
    versions = [save(desk, {"persona.name": name})["version"] for name in "ABC"]
    with pytest.raises(Refused, match="Someone else"):
        desk.undo(versions[1])
    for _ in range(3):
        desk.undo(desk.read().version)
    assert [each.persona.name for each in applied] == ["A", "B", "C", "B", "A", "Usher"]
    assert (tmp_path / "settings.toml").read_text() == "" and desk.described()["undo"] == []


def test_what_the_appliance_refuses_is_not_written(tmp_path, clock):
    def refuse(settings):
        raise UsherError("The persona is too long.")

    with pytest.raises(Refused, match="too long"):
        save(Editor(tmp_path, clock, refuse), {"persona.name": "A"})
    assert not (tmp_path / "settings.toml").exists()


def test_what_the_disk_refuses_does_not_stay_in_force(desk, applied, monkeypatch):
    def full(path, content):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(editor, "write_whole", full)
    with pytest.raises(OSError):
        save(desk, {"persona.name": "A"})
    assert applied[-1].persona.name == "Usher"


def test_a_preset_drops_the_last_characters_words_but_not_the_venues(desk, tmp_path):
    own = {
        "manner": "dry",
        "lines": {"joke": ["Ha."]},
        "examples": [{"visitor": "a", "reply": "b"}],
    }
    save(desk, {"persona": own | {"staff": "the desk"}, "look.idle_line": "Ahoy!"})
    save(desk, changes.of_preset("museum-guide", desk.read().chosen))
    settings = load_settings(tmp_path)
    assert not any(getattr(settings.persona, key) == value for key, value in own.items())
    assert settings.persona.examples == []
    assert (settings.persona.staff, settings.look.idle_line) == ("the desk", "Ahoy!")


def test_a_preset_replaces_the_persona_and_a_childrens_one_remembers_nobody(desk, tmp_path):
    save(desk, {"persona.name": "Mine", "privacy.recognition": "always", "audio.volume": 0.5})
    save(desk, changes.of_preset("childrens-host", desk.read().chosen))
    settings = load_settings(tmp_path)
    assert (settings.persona.name, settings.privacy.recognition) == ("Bibble", "off")
    assert settings.audio.volume == 0.5


def test_a_preset_keeps_the_venues_limits_and_says_first_what_it_replaces(desk, tmp_path):
    own = {"conduct.banned_topics": ["politics"], "conduct.emergency_message": "Use the red phone."}
    save(desk, own | {"privacy.recognition": "off", "persona.name": "Mine"})
    for name in ("childrens-host", "desk-robot", "museum-guide"):
        before, wanted = desk.read(), changes.of_preset(name, desk.read().chosen)
        said = {each["name"]: each["to"] for each in desk.preview(wanted)}
        assert desk.read() == before
        save(desk, wanted)
        after = desk.read()
        assert said == {n: v for n, v in after.values.items() if v != before.values[n]}
        assert {"politics", "alcohol"} <= set(after.settings.conduct.banned_topics)
        assert after.settings.conduct.emergency_message == "Use the red phone."
        assert after.settings.privacy.recognition == "off"


def test_a_change_can_be_undone_after_a_restart(desk, tmp_path, clock):
    for name in "AB":
        save(desk, {"persona.name": name})
    again = Editor(tmp_path, clock, lambda settings: [])
    [change] = again.described()["undo"][0]["changes"]
    assert (change["label"], change["from"], change["to"]) == ("Name", "A", "B")
    again.undo(again.read().version)
    assert load_settings(tmp_path).persona.name == "A"


def test_two_peoples_changes_to_a_list_or_a_table_are_merged(desk, tmp_path):
    topics, words = "conduct.banned_topics", "speaking.pronunciations"
    opened = save(desk, {topics: ["a", "b"], words: {"x": "1", "y": "2"}})["version"]
    save(desk, {topics: ["a", "b", "c"], words: {"x": "1", "y": "3"}}, opened)
    save(desk, {topics: ["b", "d"], words: {"y": "2", "z": "4"}}, opened)
    settings = load_settings(tmp_path)
    assert settings.conduct.banned_topics == ["b", "c", "d"]
    assert settings.speaking.pronunciations == {"y": "3", "z": "4"}
    with pytest.raises(Refused, match="Someone else"):
        save(desk, {words: {"x": "1", "y": "5"}}, opened)


def test_a_provisional_change_goes_if_the_rest_fails(desk, tmp_path):
    with pytest.raises(UsherError), desk.provisionally({"directions": {"Shop": 90}}):
        assert load_settings(tmp_path).directions
        raise UsherError("The place is refused.")
    assert not load_settings(tmp_path).directions and not desk.described()["undo"]
