"""The Live pages, and the alert that is on every page."""

import re

from playwright.sync_api import expect

from tests.browser.manager import Manager


def test_a_call_for_staff_raises_an_alert_on_another_page_and_is_answered(manager, kiosk):
    words = "Can I speak to a member of staff? <script>alert(1)</script>"
    manager.opens("health")
    kiosk.served.appliance.type(words)
    expect(manager.page.get_by_role("alert").first).to_contain_text("asking for a person")
    expect(manager.page).to_have_title(re.compile(r"^\(1\)"))
    manager.finds_it_usable()

    manager.presses("Respond", "link")
    expect(manager.page.locator(".waiting blockquote")).to_have_text(words)
    manager.types("Your reply, which it speaks aloud", "Coming.")
    manager.finds_it_usable()
    manager.presses("I’ve seen it")
    expect(manager.page.locator(".alert")).to_have_count(0)
    expect(manager.box("Your reply, which it speaks aloud")).to_be_focused()
    manager.page.keyboard.press("Enter")
    manager.does_not_see("Waiting for you")
    assert kiosk("GET", "/api/status")["escalations"] == []


def test_each_order_is_carried_out(manager, kiosk):
    manager.expects(409, 422)
    manager.opens("live")
    for pressed, shown in [("Pause", "Paused"), ("Resume", "On duty"), ("Stop", "Stopped")]:
        manager.presses(pressed)
        expect(manager.page.locator(".mode")).to_have_text(shown)
    manager.presses("Start")
    expect(manager.page.locator(".mode")).to_have_text("On duty")

    manager.types("Words to say aloud", "Hello all.")
    manager.presses("Replace its reply")
    manager.is_told_beside("Words to say aloud", "not replying")
    manager.presses("Say it now")
    expect(manager.page.locator(".overheard")).to_contain_text("Hello all.")

    manager.types("What to bring up", "mention that the slide is shut")
    manager.types("For how long", "soon", "Enter")
    manager.is_told_beside("For how long", "number")
    manager.types("For how long", "30", "Enter")
    manager.sees("The slide is shut.")
    manager.presses("Point the way", "switch")
    manager.waits_until(lambda: kiosk("GET", "/api/status")["denied"] == ["point"])
    kiosk.command("allow", what="point")
    expect(manager.box("Point the way")).to_be_checked()
    for plot, lines in [("Mood", 3), ("Drives", 4)]:
        chart = manager.find("img", re.compile(f"^{plot} since"))
        expect(chart.locator("polyline:not(.now)")).to_have_count(lines)

    manager.follows("On its mind")
    manager.sees("You are Usher")
    manager.sees("The slide is shut.")
    manager.finds_it_usable()
    manager.follows("Now")
    manager.presses("Drop all")
    manager.does_not_see("The slide is shut.")


def test_a_reply_waits_for_approval_and_is_then_traced(manager, kiosk):
    kiosk("PUT", "/api/answers", questions=["Is there a lift?"], answer="By the shop.")
    manager.opens("live")
    manager.presses(re.compile("^Every reply"), "radio")
    manager.waits_until(lambda: kiosk("GET", "/api/status")["autonomy"] == "approve-replies")
    kiosk.served.appliance.type("Is there a lift?")
    expect(manager.page.locator(".waiting")).to_contain_text("By the shop.")
    manager.presses("Allow")
    manager.does_not_see("Waiting for you")

    manager.follows("Past replies")
    expect(manager.page.locator("main .list > li").first).to_contain_text("By the shop.")
    manager.types("It said", "zeppelin", "Enter")
    manager.sees("No reply matches")
    manager.types("It said", "shop", "Enter")
    manager.presses(re.compile("^Why"))
    manager.sees("Is there a lift?")
    manager.unfolds("Every step")
    manager.sees("Asked domain")
    manager.finds_it_usable()


def test_alerts_and_typed_talk_work_in_a_browser_that_opens_no_sockets(manager, kiosk):
    # Its own page, because a page cannot be given its sockets back.
    with manager.page.context.new_page() as page:
        page.route_web_socket(re.compile("/api/"), lambda socket: socket.close())
        hindered = Manager(page, kiosk.address)
        hindered.opens("try")
        hindered.sees("won’t open the live view")
        hindered.types("Your message", "Can I speak to someone?", "Enter")
        hindered.sees("A visitor is asking for a person")
        expect(page.locator(".replied")).to_have_count(1)
        hindered.presses("Respond", "link")
        hindered.types("Your reply, which it speaks aloud", "Coming.", "Enter")
        hindered.does_not_see("Waiting for you")
        assert hindered.faults == []


def test_a_notice_is_posted_heard_and_removed(manager, kiosk):
    notice = "The café is closed today."
    kiosk("PUT", "/api/answers", questions=["When is the café open?"], answer="From 10 to 4.")
    manager.expects(409)
    manager.opens("live")
    manager.presses("Post the notice")
    manager.sees("from 1 to 40 words")
    manager.types("Notice", notice, "Enter")
    manager.sees("Today only")
    manager.finds_it_usable()
    assert kiosk.answers("When is the café open?") == notice

    manager.presses(f"Remove: {notice}")
    manager.does_not_see("Today only")
    assert kiosk.answers("When is the café open?") == "From 10 to 4."
