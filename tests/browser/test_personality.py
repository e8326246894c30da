"""The Personality page."""

import re
from typing import get_args

from PIL import Image
from playwright.sync_api import expect

from firmware_app.contracts.settings import Look, Persona
from firmware_app.contracts.talk import LINE_KINDS
from firmware_app.language import language

CORNER = """picture => {
    const canvas = new OffscreenCanvas(1, 1).getContext("2d");
    canvas.drawImage(picture, 0, 0);
    return [...canvas.getImageData(0, 0, 1, 1).data];
}"""
HAS_MAGENTA = """picture => {
    if (!picture.complete) return null;
    const canvas = new OffscreenCanvas(800, 480).getContext("2d");
    canvas.drawImage(picture, 0, 0);
    const [red, green, blue] = canvas.getImageData(740, 33, 1, 1).data;
    return red > 230 && green < 30 && blue > 230;
}"""


def test_a_bad_value_is_explained_and_the_rest_is_kept_saved_and_undone(manager, kiosk):
    manager.expects(422)
    manager.opens("personality")
    manager.types("Name", "x" * 41)
    manager.types("Backstory", "Built in a shed.")
    manager.reaches(manager.box("Curiosity"))
    manager.page.keyboard.press("End")
    manager.presses("Add an example")
    manager.page.keyboard.insert_text("Are you busy?")
    manager.presses("Add a word")
    manager.types("Written", "Leigh")
    manager.types("Said as", "Lee")
    manager.types("Banned topics", "gambling", "Enter")
    manager.presses("Has moods", "switch")
    manager.presses("Save")

    manager.is_told_beside("Name", "40")
    expect(manager.box("Name")).to_be_focused()
    expect(manager.box("It replies")).to_have_attribute("aria-invalid", "true")
    manager.finds_it_usable()
    assert kiosk.setting("persona.backstory") == ""

    manager.types("It replies", "Never too busy for you.")
    manager.types("Name", "Pip", "Enter")
    manager.sees("Saved, and in force")
    settings = kiosk.served.appliance.settings
    assert (settings.persona.name, settings.persona.backstory) == ("Pip", "Built in a shed.")
    assert settings.persona.traits.openness == 1
    assert settings.persona.examples[-1].reply == "Never too busy for you."
    assert settings.speaking.pronunciations == {"Leigh": "Lee"}
    assert settings.conduct.banned_topics == ["gambling"]
    assert not settings.social.mood.on

    manager.presses("Undo the last save")
    expect(manager.box("Name")).to_have_value("Usher")
    expect(manager.box("Has moods")).to_be_checked()
    assert kiosk.served.appliance.settings.persona.name == "Usher"


def test_the_face_and_the_voice_are_tried_before_they_are_saved(manager, kiosk):
    manager.opens("personality")
    manager.reaches(manager.box("Backdrop"))
    manager.box("Backdrop").fill("#901010")  # the colour picker is the browser's own window
    preview = manager.page.locator(".portrait img")
    manager.waits_until(lambda: (rgba := preview.evaluate(CORNER))[0] > 2 * rgba[2])

    manager.types("Words to try", "Hello.", "Enter")
    player = manager.page.locator("audio")
    manager.waits_until(lambda: player.evaluate("audio => audio.currentTime") > 0)
    assert kiosk.setting("look.background") != "#901010"

    manager.presses("Discard")
    expect(manager.box("Backdrop")).to_have_value(kiosk.setting("look.background"))


def test_a_character_is_picked_from_pictures_of_them_all(manager, kiosk):
    manager.opens("personality")
    picker = manager.find("group", "Appearance")
    offered = picker.get_by_role("radio").evaluate_all("all => all.map((each) => each.value)")
    assert offered == list(get_args(Look.model_fields["character"].annotation))
    are_drawn = "all => all.every((each) => each.naturalWidth)"
    manager.waits_until(lambda: picker.locator("img").evaluate_all(are_drawn))
    manager.presses("Owl", "radio")
    expect(manager.page.locator(".portrait img")).to_have_attribute("src", re.compile("=owl"))
    manager.types("Idle line", "Welcome aboard!")
    manager.presses("Show what’s on while nobody is there", "switch")
    manager.presses("Save")
    manager.sees("Saved, and in force")
    look = kiosk.served.appliance.settings.look
    assert (look.character, look.idle_line, look.attract) == ("owl", "Welcome aboard!", False)


def test_a_logo_is_refused_with_the_cause_or_previewed_saved_and_removed(manager, kiosk, tmp_path):
    manager.expects(422)
    (words := tmp_path / "words.png").write_text("Not a picture.")
    (large := tmp_path / "large.png").write_bytes(bytes(5_000_001))
    Image.new("RGB", (300, 100), "magenta").save(good := tmp_path / "good.png")
    manager.opens("personality")
    for file, cause in ((words, "not a PNG"), (large, "over 5 MB")):
        manager.chooses_files("Choose a logo", file)
        expect(manager.find("group", "Logo")).to_have_accessible_description(re.compile(cause))
    manager.chooses_files("Choose a logo", good)
    preview = manager.page.locator(".portrait img")
    manager.waits_until(lambda: preview.evaluate(HAS_MAGENTA))
    manager.does_not_see("over 5 MB")
    manager.finds_it_usable()
    assert kiosk.setting("look.logo") == ""
    manager.presses("Save")
    manager.waits_until(lambda: kiosk.served.appliance.peripherals.frame.branding.logo)

    manager.presses("Remove the logo")
    manager.waits_until(lambda: preview.evaluate(HAS_MAGENTA) is False)
    manager.presses("Save")
    manager.waits_until(lambda: kiosk.setting("look.logo") == "")


def test_the_written_lines_follow_the_manner_and_can_be_replaced_and_brought_back(manager, kiosk):
    manager.expects(422)
    manager.opens("personality")
    values = "select => [...select.options].map((each) => each.value)"
    kinds, manner = manager.box("Kind of line"), manager.box("Manner")
    assert sorted(kinds.evaluate(values)) == sorted(LINE_KINDS)
    assert manner.evaluate(values) == list(get_args(Persona.model_fields["manner"].annotation))
    jokes = language.character.written("dry", "joke")
    kinds.select_option(label="Jokes")
    manager.types("Tone", "dry and witty")
    expect(manager.box("Line 1")).to_have_value(jokes[0])
    expect(manner).to_contain_text("Chosen by the tone (Dry)")

    manner.select_option(label="Dry")
    manager.types("Line 1", "x" * 501)
    manager.presses("Remove line 2")
    manager.presses("Add a line")
    manager.page.keyboard.insert_text("<b>{name}</b> walks into a bar.")
    kinds.select_option(label="When it doesn’t know")
    manager.types("It sends people to", "")
    manager.presses("Answer general questions", "switch")
    manager.presses("Save")
    expect(kinds).to_have_value("joke")
    expect(manager.box("Line 1")).to_be_focused()
    manager.sees("Line 1: Please use at most 500 characters.")
    manager.finds_it_usable()

    manager.types("Line 1", "Knock, knock.")
    manager.presses("Save")
    manager.sees("Saved, and in force")
    settings = kiosk.served.appliance.settings
    own = ["Knock, knock.", *jokes[2:], "<b>{name}</b> walks into a bar."]
    assert settings.persona.lines == {"joke": own} and settings.answers.general_questions
    assert (settings.persona.manner, settings.persona.staff) == ("dry", "")

    manager.presses("Go back to the written lines")
    expect(manager.box("Line 2")).to_have_value(jokes[1])
    manager.presses("Save")
    manager.waits_until(lambda: kiosk.setting("persona.lines") == {})


def test_two_editors_cannot_overwrite_each_other_unawares(manager, kiosk):
    manager.expects(409)
    manager.opens("personality")
    manager.types("Name", "Mine")
    manager.types("Role", "my role")
    kiosk.change({"persona.name": "Theirs", "persona.role": "their role", "persona.tone": "dry"})
    manager.page.keyboard.press("Enter")

    manager.is_told_beside("Name", "changed this to “Theirs”")
    manager.is_told_beside("Role", "changed this to “their role”")
    expect(manager.box("Role")).to_have_value("my role")
    assert kiosk.setting("persona.name") == "Theirs"

    manager.presses("Use theirs")
    manager.page.keyboard.press("Enter")
    manager.sees("Saved, and in force")
    persona = kiosk.setting("persona")
    assert (persona["name"], persona["role"], persona["tone"]) == ("Theirs", "my role", "dry")
