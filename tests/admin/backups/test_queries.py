import asyncio
from datetime import date, timedelta


def page(kiosk, **how):
    found = asyncio.run(kiosk.people.visitor_page(100, **how))
    return found.total, [each.name for each in found.visitors]


def test_visitors_are_paged_last_seen_first_and_found_by_part_of_a_name(kiosk):
    for name in ("Ólafur", "Bo", "Nicola", "100%"):
        kiosk.enrol(name)
        kiosk.clock.sleep(60)
    assert page(kiosk, limit=3) == (4, ["100%", "Nicola", "Bo"])
    assert page(kiosk, limit=3, offset=3) == (4, ["Ólafur"])
    assert page(kiosk, search=" óLA") == (1, ["Ólafur"])
    assert page(kiosk, search="%") == (1, ["100%"])
    assert page(kiosk, search="' OR 1 --") == (0, [])


def test_the_expiry_shown_is_the_shorter_of_the_setting_and_the_term_agreed(kiosk):
    kiosk.enrol("Bo", keep_days=30, code="12345678")
    kiosk.enrol("Cy", keep_days=365)
    cy, bo = asyncio.run(kiosk.people.visitor_page(100)).visitors
    assert [(each.expires_at - each.seen_at).days for each in (bo, cy)] == [30, 100]
    assert (bo.has_code, cy.has_code, cy.has_voiceprint, cy.consent) == (True, False, True, "Yes.")


def test_counts_are_given_by_day(kiosk):
    for turns in (1, 2, 3, 4):
        asyncio.run(kiosk.control_store.count({"visits": 1, "turns": turns}))
        kiosk.clock.skip_days(1)
    first = date(2030, 5, 15)
    assert asyncio.run(kiosk.control_store.daily_counts(first, last := first + timedelta(1))) == {
        first: {"visits": 1, "turns": 2},
        last: {"visits": 1, "turns": 3},
    }


def test_several_questions_are_dropped_at_once(kiosk):
    for question in ("Any kites?", "Any hats?", "Any maps?"):
        kiosk.ask(question)
    assert (
        asyncio.run(kiosk.control_store.drop_unanswered("any kites", "Any maps?", "Any owls?")) == 2
    )
    assert kiosk.questions() == ["Any hats?"]
