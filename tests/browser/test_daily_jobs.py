"""An operator's everyday jobs, each from an empty kiosk. The other tests cover both widths."""

import asyncio
import re
import threading
from contextlib import closing, contextmanager
from unittest.mock import patch

import pytest
from PIL import Image
from playwright.sync_api import expect

from firmware_app.admin.backups import archive
from firmware_app.app.peripherals import PowerState
from firmware_app.engines.translator import LlamaTranslator
from scripts.bench.broker import USER, Watcher, running_broker
from scripts.bench.simulated_kiosks import SimulatedKiosk

pytestmark = pytest.mark.parametrize("seat", ["phone"], indirect=True)
PRICES = "Ticket,Price\nAdult,£9\nChild,£4\n"


def adds(manager, file, text):
    file.write_text(text)
    manager.opens("knowledge")
    manager.chooses_files("Choose files", file)


def test_a_wrong_answer_is_corrected_and_then_checked_against_new_documents(
    manager, kiosk, tmp_path
):
    manager.expects(409)
    adds(manager, tmp_path / "prices.csv", PRICES)
    manager.sees("Added prices.csv")
    manager.opens("try")
    manager.types("Your message", "How much is a child ticket?", "Enter")
    manager.presses("This was wrong")
    manager.types("It answers", "Children go free.")
    manager.finds_it_usable()
    manager.presses("Save the answer")
    manager.sees("Saved. It gives")
    assert kiosk.answers("What do kids pay to get in?") == "Children go free."

    manager.opens("live/replies")
    manager.types("It said", "free children", "Enter")
    expect(manager.page.locator("main .list > li")).to_have_count(1)
    manager.presses(re.compile("^This was wrong"))
    expect(manager.box("When a visitor asks")).to_have_value("What do kids pay to get in?")
    manager.page.keyboard.press("Escape")

    manager.opens("knowledge/checks")
    manager.sees("All is well with 1 question.")
    adds(manager, tmp_path / "prices.csv", PRICES.replace("£4", "£5"))
    manager.presses("Replace")
    manager.sees("Added prices.csv")
    manager.follows("Checks")
    manager.sees("Your documents now say: A child ticket costs £5.")
    manager.finds_it_usable()
    manager.presses(re.compile("^Keep my answer"))
    manager.sees("All is well with 1 question.")


def test_a_new_copy_of_a_file_keeps_its_corrections(manager, kiosk, tmp_path):
    adds(manager, tmp_path / "prices.csv", PRICES)
    manager.sees("Added prices.csv")
    for index, text in enumerate(["An adult ticket costs £8.", "A child ticket costs £3."]):
        [listed] = kiosk("GET", "/api/documents")["documents"]
        kiosk(
            "PATCH",
            "/api/document",
            name="prices.csv",
            version=listed["version"],
            index=index,
            text=text,
        )
    adds(manager, tmp_path / "prices (1).csv", PRICES.replace("£4", "£5"))
    manager.sees("looks like a new copy of prices.csv")
    manager.presses("Replace")
    manager.sees("You made it: A child ticket costs £3.")
    manager.finds_it_usable()
    manager.presses("Clear this list")
    manager.does_not_see("You made it")
    manager.presses("Days of prices (1).csv")
    manager.box("Until").fill("2099-01-01")
    manager.presses("Save the days")
    manager.sees("2099")
    manager.presses("Review prices (1).csv")
    expect(manager.front.locator("li", has_text="£8")).to_contain_text("Corrected by you")
    assert len(kiosk("GET", "/api/documents")["documents"]) == 1


def test_a_place_from_prose_gets_a_direction_and_a_map(manager, kiosk, tmp_path):
    manager.expects(422)
    Image.new("RGB", (60, 40), "green").save(picture := tmp_path / "map.png")
    adds(manager, guide := tmp_path / "guide.md", "The cloakroom is in the basement.\n")
    manager.sees("Added guide.md")
    manager.follows("Places")
    manager.presses("Add Cloakroom")
    manager.box("Direction").select_option(label="To their left")
    manager.chooses_files("Choose a map", guide)
    manager.presses("Save the place")
    manager.sees("That cannot be shown")
    manager.chooses_files("Choose a map", picture)
    manager.finds_it_usable()
    manager.presses("Save the place")
    manager.sees("To their left · Has a map")
    manager.does_not_see("Your documents also mention")
    assert kiosk.answers("Where is the cloakroom?").endswith("that's to your left.")
    manager.presses("Edit Cloakroom")
    expect(manager.find("img", "The map of Cloakroom")).to_have_js_property("naturalWidth", 60)


def test_unanswered_questions_are_grouped_and_go_once_answered(manager, kiosk, tmp_path):
    baby = ["Is there a baby changing room?", "Where can I change my baby's nappy?"]
    kiosk.was_asked([*baby, baby[0], "Where can I change a diaper?", "Is there wifi?"])
    manager.opens("knowledge/unanswered")
    expect(manager.page.locator(".unanswered > li").first).to_contain_text("2 other wordings")
    adds(manager, tmp_path / "guide.md", "Free wifi is available throughout the building.\n")
    manager.sees("Added guide.md")
    manager.follows("Unanswered")
    manager.unfolds("It now answers 1 earlier question")
    expect(manager.page.locator(".unanswered > li")).to_have_count(1)
    manager.finds_it_usable()
    manager.presses("Clear these")
    manager.does_not_see("wifi")


def test_a_change_says_what_it_replaces_and_a_colleagues_additions_stay(manager, kiosk):
    manager.opens("personality")
    manager.types("Banned topics", "politics", "Enter")
    kiosk.change({"conduct.banned_topics": ["religion"], "persona.name": "Theirs"})
    manager.presses("Save")
    manager.sees("Saved, and in force")
    assert kiosk.setting("conduct.banned_topics") == ["religion", "politics"]
    manager.presses("Undo the last save")
    manager.sees("The last save was undone")
    manager.presses("Undo the last save")
    manager.sees("It may be a colleague’s")
    manager.presses("Cancel")

    manager.presses("Ready-made characters")
    manager.presses(re.compile("Bibble"), "radio")
    manager.presses("Use this character")
    expect(manager.front).to_contain_text(re.compile("Theirs.*Bibble.*Banned topics.*Recognising"))
    manager.finds_it_usable()
    manager.presses("Cancel")
    assert kiosk.setting("persona.name") == "Theirs"


@contextmanager
def other_kiosk(data, broker, key):
    """Playwright's event loop has this thread."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, daemon=True).start()
    other = SimulatedKiosk(data)
    other.does = lambda job: asyncio.run_coroutine_threadsafe(job, loop).result(60)
    other.soon = loop.call_soon_threadsafe
    other.does(other.join(broker, key))
    try:
        yield other
    finally:
        other.does(other.link.stop())
        loop.call_soon_threadsafe(loop.stop)


def test_a_kiosk_is_linked_and_works_with_another(manager, kiosk, tmp_path):
    with running_broker(tmp_path / "broker") as broker, closing(Watcher(broker)) as watcher:
        manager.opens("health/alerts")
        manager.sees("The link is off")
        manager.box("Link this kiosk to a broker").check()
        for label, typed in [
            ("This kiosk’s name", "Foyer"),
            ("Broker address", "127.0.0.1"),
            ("Port", str(broker.port)),
            ("User name", USER),
            ("Broker password", "wrong"),
            ("Its authority’s certificate", broker.authority),
        ]:
            manager.box(label).fill(typed)
        manager.presses("Save and connect")
        manager.sees("refuses the user name or the password")
        manager.types("Broker password", broker.password, "Enter")
        manager.presses("Send a test alert")
        manager.finds_it_usable()
        kiosk.served.appliance.type("My husband has collapsed and is not breathing")
        manager.waits_until(lambda: "medical" in [each.get("kind") for each in watcher.alerts()])
        assert "test" in [each["event_type"] for each in watcher.alerts()]
        assert "passes calls for help" in str(kiosk("GET", "/api/notice"))
        alert = next(each for each in watcher.alerts() if each.get("kind") == "medical")
        own = f"usher/{alert['id'].partition('-')[0]}"
        watcher.publish(f"{own}/respond", f'{{"do": "answer", "token": "{alert["token"]}"}}')
        manager.does_not_see("someone needs medical help")

        with other_kiosk(
            tmp_path / "Garden", broker, manager.box("Venue key").input_value()
        ) as other:
            manager.opens("live")
            manager.types("Notice", "The café is closed today.", "Enter")
            manager.sees("Today only · On every kiosk")
            manager.waits_until(lambda: other.notices)
            other.soon(other.post, "The lift is out of order.")
            manager.waits_until(lambda: len(kiosk("GET", "/api/notices")["notices"]) == 2)

            other.soon(other.raise_alert)
            manager.follows("Other kiosks")
            manager.sees("Garden: A visitor reports an emergency")
            manager.unfolds("1 unanswered question")
            manager.finds_it_usable()
            manager.presses("Dealt with")
            manager.does_not_see("Garden: A visitor")

            kiosk.change({"persona.name": "Marlow"})
            manager.box("Persona").check()
            manager.presses("Publish…")
            manager.presses("Publish")
            manager.waits_until(lambda: other.taken)
            kiosk.change({"persona.name": "Other", "directions": {"Shop": 90}})
            other.package = other.taken[0]
            other.does(other.link.publish(["persona"], tmp_path))
            manager.waits_until(lambda: kiosk.setting("persona.name") == "Marlow")
            assert kiosk.setting("directions") == {"Shop": 90}


def test_past_replies_are_found_as_people_type_and_the_staffs_words_are_marked(manager, kiosk):
    kiosk.command("say", text="The zither recital isn't in the hall today.")
    manager.opens("live/replies")
    manager.sees("zither recital")
    minute = kiosk("GET", "/api/trace", last=1)["turns"][0]["at"][:16]
    manager.box("Until").fill(minute)
    manager.types("It said", "zither isn’t hall", "Enter")
    expect(found := manager.page.locator("main .list > li")).to_have_count(1)
    expect(found).to_contain_text("Your staff’s words")
    manager.types("It said", "zither tomorrow", "Enter")
    manager.sees("No reply matches")


def test_a_backup_has_the_latest_reply_and_a_restore_keeps_later_ones(manager, kiosk, tmp_path):
    def turns_today():
        return sum(day.get("turns", 0) for day in kiosk("GET", "/api/usage")["days"])

    def says(words):
        kiosk.command("say", text=words)
        manager.waits_until(lambda: kiosk("GET", "/api/trace", said=words)["turns"])

    says("The oboe class has moved.")
    manager.opens("health/backups")
    backup = manager.downloads("Download a backup")
    with archive.opened(backup) as opened:
        assert b"The oboe class has moved." in b"".join(opened.read("usher.db"))
    says("The tuba class is full.")
    kiosk.served.appliance.type("What time is it?").result(60)
    kiosk.served.appliance.end_visit().result(60)
    counted = turns_today()
    manager.chooses_files("Restore from a file", backup)
    manager.sees("Its counts, past replies, alerts and password stay")
    manager.presses("Restore")
    manager.sees("Restored.")
    assert turns_today() == counted > 0
    manager.opens("live/replies")
    manager.sees("The tuba class is full.")


def test_live_says_when_it_is_paused_or_asleep(manager, kiosk):
    manager.opens("live")
    manager.sees("On duty")
    kiosk.command("pause")
    senses = manager.find("region", "Sees and hears")
    expect(senses).to_contain_text("Paused")
    expect(senses).not_to_contain_text("Ready")
    kiosk.command("resume")
    peripherals = kiosk.served.appliance.peripherals
    peripherals.set_power(PowerState(asleep=True))
    try:
        expect(senses).to_contain_text("Asleep")
        manager.does_not_see("On duty")
    finally:
        peripherals.set_power(PowerState())


def test_hours_are_taken_as_people_write_them(manager, kiosk):
    manager.opens("health/hours")
    for day, hours in {"Monday": "9:30-5:00", "Tuesday": "10.00-16.00", "Sunday": "Closed"}.items():
        manager.types(day, hours)
    manager.presses("Save")
    manager.sees("Saved, and in force.")
    saved = kiosk.setting("hours")
    assert [saved[day] for day in ("monday", "tuesday", "sunday")] == [
        "09:30-17:00",
        "10:00-16:00",
        "",
    ]


def test_a_language_is_turned_on_and_a_translation_is_corrected(manager, kiosk, tmp_path):
    adds(manager, tmp_path / "guide.md", "Umbrellas can be borrowed at the desk.\n")
    manager.sees("Added guide.md")
    manager.follows("Languages")
    with patch.object(LlamaTranslator, "load"):
        manager.presses("Spanish", "checkbox")
        manager.presses("Save")
        manager.sees("It has not been translated yet.")
    assert kiosk.setting("languages.also") == ["es"]
    manager.presses("Correct: Umbrellas can be borrowed at the desk.")
    manager.types("In Spanish", "Prestamos paraguas en <b>recepción</b>.")
    manager.finds_it_usable()
    manager.presses("Save")
    manager.sees("Corrected by you")
    manager.types("Search the translations", "paraguas")
    expect(manager.page.locator("main .list > li")).to_have_count(1)
    manager.sees("Prestamos paraguas en <b>recepción</b>.")
    manager.finds_it_usable()
