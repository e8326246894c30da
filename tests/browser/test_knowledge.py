"""The Knowledge pages."""

import re

from playwright.sync_api import expect

MARKUP = "<img src=x onerror=alert(1)>"


def test_a_document_is_added_reviewed_corrected_and_removed(manager, kiosk, tmp_path):
    guide, empty = tmp_path / "guide.md", tmp_path / "empty.md"
    guide.write_text("# Visiting\n\nLockers cost £2.\n\nThe hall was built in 1911.\n")
    empty.write_text("")
    manager.expects(409, 422)
    manager.opens("knowledge")
    manager.sees("No documents yet")
    manager.chooses_files("Choose files", empty)
    expect(manager.page.locator(".job")).to_contain_text(re.compile("empty.md.* empty"))
    manager.chooses_files("Choose files", guide)
    expect(manager.find("progressbar", "Progress")).to_be_visible()
    manager.sees("Added guide.md")
    manager.finds_it_usable()

    manager.chooses_files("Choose files", guide)
    manager.sees("The kiosk already has guide.md")
    manager.presses("Cancel")

    manager.presses("Review guide.md")
    manager.sees("Lockers cost £2.")
    manager.finds_it_usable()
    manager.types("Search this document", "hall")
    manager.does_not_see("Lockers cost £2.")
    manager.presses(re.compile("^Reword"))
    manager.types("It says", "The hall was built in 1912.")
    manager.presses("Save")
    manager.sees("Saved. It says that")
    manager.page.keyboard.press("Escape")
    assert "1912" in kiosk.answers("When was the hall built?")

    expect(manager.find("heading", "What it knows")).to_be_focused()
    manager.presses("Remove guide.md")
    expect(manager.find("button", "Cancel")).to_be_focused()
    manager.presses("Remove")
    manager.sees("No documents yet")


def test_what_was_left_out_and_what_disagrees_are_named(manager, tmp_path):
    old, new = tmp_path / "leaflet.md", tmp_path / "prices.csv"
    old.write_text("# Tickets\n\nAn adult ticket costs £8.\n")
    new.write_text("Ticket,Price\nAdult,£9\n")
    (events := tmp_path / "events.csv").write_text(
        f"Event,Date\nQuiz,2099-02-03\n{MARKUP},2099-02-30\n"
    )
    manager.opens("knowledge")
    manager.chooses_files("Choose files", old)
    manager.sees("Added leaflet.md")
    manager.does_not_see("Worth checking")

    manager.chooses_files("Choose files", new, events)
    expect(manager.page.locator(".job")).to_contain_text(re.compile("left out 1 part.*disagree"))
    card = manager.find("region", "Worth checking")
    expect(card).to_contain_text("prices.csvAn adult ticket costs £9.Said: it is newer")
    expect(card).to_contain_text("leaflet.md > TicketsAn adult ticket costs £8.Not said")
    expect(card).to_contain_text(re.compile(f"{re.escape(MARKUP)}.*2099-02-30"))
    manager.finds_it_usable()

    manager.presses("Remove prices.csv")
    manager.presses("Remove")
    manager.does_not_see("Facts that disagree")


def test_one_typed_answer_teaches_what_was_asked_most(manager, kiosk):
    parking = "Where can I park my car?"
    kiosk.was_asked(
        ["Is there a lift?", f"Is {MARKUP} here?", parking, parking, "Where do I park?"]
    )
    manager.expects(409, 422)
    manager.opens("knowledge/unanswered")
    first = manager.page.locator(".unanswered > li").first
    expect(first).to_contain_text(f"3 times{parking}")
    manager.sees(f"Is {MARKUP} here?")
    assert parking in manager.downloads("Download as CSV").read_text("utf-8-sig")

    manager.types(f"The answer to “{parking}”", " ", "Enter")
    manager.is_told_beside(f"The answer to “{parking}”", ".")
    manager.finds_it_usable()
    manager.types(f"The answer to “{parking}”", "Behind the barn.", "Enter")
    manager.sees("Taught.")
    manager.does_not_see(parking)
    assert "Behind the barn." in kiosk.answers("Where do I park?")

    manager.presses("Dismiss: Is there a lift?")
    manager.presses("Dismiss")
    manager.does_not_see("Is there a lift?")

    manager.follows("Answers")
    manager.presses(re.compile("^Edit: "))
    manager.types("It answers", "In the meadow.")
    [taught] = kiosk("GET", "/api/answers")["answers"]
    kiosk("PUT", "/api/answers", **taught | {"answer": "On the lane."})
    manager.presses("Save the answer")
    manager.sees("someone else changed this to “On the lane.”")
    manager.finds_it_usable()
    manager.presses("Save the answer")
    expect(manager.page.locator("main .list")).to_contain_text("In the meadow.")


def test_a_place_is_added_edited_and_removed(manager, kiosk):
    manager.expects(422)
    manager.opens("knowledge/places")
    manager.presses("Add a place")
    manager.types("Where it is", "on the first floor", "Enter")
    manager.is_told_beside("Name", ".")
    manager.types("Also called", "coffee shop, tea room")
    manager.types("Name", "Kiln Café", "Enter")
    manager.sees("Also called coffee shop, tea room")
    manager.finds_it_usable()

    manager.presses("Edit Kiln Café")
    manager.types("Where it is", "in the courtyard", "Enter")
    expect(manager.page.locator("main .list").first).to_contain_text("in the courtyard")
    [place] = kiosk("GET", "/api/places")["places"]
    assert (place["where"], place["aliases"]) == ("in the courtyard", ["coffee shop", "tea room"])

    manager.presses("Remove Kiln Café")
    manager.presses("Remove")
    manager.sees("No places yet")
