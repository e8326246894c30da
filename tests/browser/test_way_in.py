"""The first visit, logging in and out, and a login or a connection that ends mid-sentence."""

import re

from playwright.sync_api import expect

from tests.browser.kiosk import PASSWORD


def test_a_first_visit_goes_from_the_code_to_a_sourced_answer(stranger, kiosk, tmp_path):
    kiosk.served.start_over()
    kiosk("PUT", "/api/guide", done=[], finished=False)
    guide = tmp_path / "guide.md"
    guide.write_text("# Visiting\n\nThe lift is beside the shop.\n")
    manager = stranger
    manager.expects(422)
    manager.page.goto(kiosk.address)

    manager.types("One-time code", "1234", "Enter")
    manager.is_told_beside("One-time code", "not the code")
    manager.finds_it_usable()
    manager.types("One-time code", kiosk.served.code, "Enter")
    manager.types("New password", PASSWORD)
    manager.types("The same again", "three quiet herrings", "Enter")
    manager.is_told_beside("The same again", "not the same")
    manager.types("The same again", PASSWORD, "Enter")

    manager.presses(re.compile("Alden"), "radio")
    manager.types("Give it a name of your own", "Marlow")
    manager.finds_it_usable()
    manager.presses("Next")
    manager.chooses_files("Choose files", guide)
    manager.sees(f"Added {guide.name}")
    assert kiosk.setting("persona.preset") == "receptionist"
    assert kiosk.setting("persona.name") == "Marlow"

    manager.presses("Next")
    for device in ("Microphone", "Loudspeaker", "Camera"):
        expect(manager.page.locator(".check", has_text=device)).to_contain_text(
            re.compile("Working|Not working|None found")
        )
    manager.presses(re.compile("Try it"))
    manager.presses("Finish")
    manager.sees("Plan for an emergency")
    manager.presses("Next")
    manager.sees("Please choose one.")
    manager.presses(re.compile("By a bell"), "radio")
    manager.presses("Next")
    manager.sees("No bell is set up")
    assert not kiosk("GET", "/api/guide")["finished"]
    manager.presses(re.compile("On this page"), "radio")
    manager.types("In an emergency, it says", "Help is at the front desk.")
    manager.finds_it_usable()
    manager.presses("Next")
    manager.sees("Sees and hears")
    assert kiosk.setting("conduct.emergency_message") == "Help is at the front desk."
    manager.presses("Guide", "link")
    manager.sees("Check that it can hear")  # the first step that was skipped
    manager.presses("Next")
    manager.sees("Plan for an emergency")
    manager.presses(re.compile("Try it"))
    manager.types("Your message", "Where is the lift?", "Enter")
    manager.unfolds(guide.name)
    expect(manager.page.locator(".source blockquote")).to_have_text("The lift is beside the shop.")
    manager.presses("Finish")
    manager.sees("Sees and hears")
    assert kiosk("GET", "/api/guide")["finished"]
    assert len(kiosk("GET", "/api/guide")["done"]) == 5


def test_a_changed_password_is_the_only_way_back_in(manager, kiosk):
    manager.expects(401, 422)
    manager.opens("health/password")
    manager.types("Present password", PASSWORD)
    manager.types("New password", "short")
    manager.types("The same again", "short", "Enter")
    manager.is_told_beside("New password", "10")
    manager.finds_it_usable()
    manager.types("New password", "four loud curlews")
    manager.types("The same again", "four loud curlews", "Enter")
    manager.sees("The password is changed")

    manager.presses("Log out")
    manager.types("Password", PASSWORD, "Enter")
    manager.is_told_beside("Password", "not the password")
    manager.unfolds("Lost the password?")
    manager.sees("usher console reset")
    manager.finds_it_usable()
    manager.types("Password", "four loud curlews", "Enter")
    manager.sees("On duty")
    kiosk.served.start_over()


def test_typing_outlasts_a_lost_connection_another_page_and_an_ended_login(manager, kiosk):
    context = manager.page.context
    manager.expects(401, "ERR_INTERNET_DISCONNECTED")
    manager.opens("people/privacy")
    manager.types("Erase a remembered visitor after", "90")

    context.set_offline(True)
    try:
        manager.page.keyboard.press("Enter")
        manager.sees("The kiosk can’t be reached")
    finally:
        context.set_offline(False)
    manager.follows("Remembered")
    manager.follows("Privacy")

    context.clear_cookies()
    manager.presses("Save")
    manager.sees("Your login has ended")
    manager.page.keyboard.press("Escape")
    manager.types("Password", PASSWORD, "Enter")
    manager.sees("Saved, and in force")
    assert kiosk.setting("social.keep_days") == 90
