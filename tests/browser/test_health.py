"""The Health and use pages."""

import csv
import re

from playwright.sync_api import expect

from firmware_app.contracts.sound import Connected


def test_use_and_health_are_charted_and_saved_as_csv(manager, kiosk):
    kiosk.answers("What time is it?")
    kiosk("POST", "/api/talk/end")
    manager.waits_until(lambda: kiosk("GET", "/api/usage")["total"]["visits"])
    visits = kiosk("GET", "/api/usage")["total"]["visits"]
    manager.opens("health")
    manager.reaches(manager.box("Period"))
    manager.page.keyboard.press("ArrowUp")
    expect(manager.find("img", re.compile("^Visits per day")).locator("rect")).to_have_count(7)
    expect(manager.page.locator(".tile strong").first).to_have_text(str(visits))
    manager.finds_it_usable()
    days = list(csv.DictReader(manager.downloads("Download CSV").read_text("utf-8-sig").split()))
    assert (len(days), sum(int(day["visits"]) for day in days)) == (7, visits)

    manager.follows("Devices")
    expect(manager.page.locator(".tile", has_text="Memory")).to_contain_text(
        re.compile(r"\d [MG]B")
    )
    manager.finds_it_usable()
    assert "temperature_c" in manager.downloads("Download CSV").read_text("utf-8-sig")


def test_opening_hours_and_the_time_zone_are_set(manager, kiosk):
    manager.expects(422)
    manager.opens("health/hours")
    manager.types("Monday", "09:00-17:00")
    manager.presses("Copy Monday to every day")
    manager.types("Friday", "mornings", "Enter")
    manager.is_told_beside("Friday", r"\d\d:\d\d")
    manager.finds_it_usable()
    manager.types("Friday", "", "Enter")
    manager.sees("Saved, and in force")
    hours = kiosk.setting("hours")
    assert (hours["friday"], hours["sunday"]) == ("", "09:00-17:00")

    manager.reaches(manager.box("Time zone"))
    manager.page.keyboard.type("Etc/UTC")
    manager.reaches(manager.find("region", "Clock").get_by_role("button", name="Save", exact=True))
    manager.page.keyboard.press("Enter")
    expect(manager.page.locator(".clock")).to_contain_text("Etc/UTC")
    manager.waits_until(lambda: kiosk.setting("clock.zone") == "Etc/UTC")


def test_a_backup_and_an_export_each_bring_back_what_was_changed(manager, kiosk, tmp_path):
    manager.expects(422)
    kiosk.change({"persona.name": "Before"})
    manager.opens("health/backups")
    backup, export = manager.downloads("Download a backup"), manager.downloads("Export")
    (wrong := tmp_path / "holiday.usher").write_text("Not a backup.")
    manager.chooses_files("Restore from a file", wrong)
    manager.presses("Restore")
    expect(manager.page.locator(".job .note.bad")).to_be_visible()
    manager.finds_it_usable()

    for way, file, warning, yes, news in [
        ("Restore from a file", backup, "counts, past replies", "Restore", "Restored."),
        ("Import", export, re.compile("After.*Before"), "Import", "Imported, and in force."),
    ]:
        kiosk.change({"persona.name": "After"})
        manager.chooses_files(way, file)
        manager.sees(warning)
        manager.presses(yes)
        manager.sees(news)
        expect(manager.page.locator(".job .note.good").last).not_to_contain_text(
            re.compile(r"/|\.0")
        )
        assert kiosk.served.appliance.settings.persona.name == "Before"


def test_a_loudspeaker_is_chosen_from_a_list_and_the_kiosk_is_checked(manager, kiosk, monkeypatch):
    sound = kiosk.served.appliance.setup.sound
    listed = Connected("vc4-hdmi-0", ("vc4-hdmi-0", "Jabra <b>510</b>: USB Audio"))
    monkeypatch.setattr(sound, "connected", lambda part: listed)
    manager.opens("health/devices")
    manager.box("Loudspeaker to use").select_option(listed.choices[1])
    manager.presses("Save")
    manager.waits_until(lambda: kiosk.setting("audio.speaker") == listed.choices[1])
    assert sound.choose.call_args.args[0].speaker == listed.choices[1]
    manager.presses("Run the check-up")
    expect(manager.page.get_by_text("Speaker: No speaker.")).to_be_visible(timeout=300_000)
    manager.finds_it_usable()
