"""Places, what can be done at them, and the house rules."""

import pytest

from firmware_app.contracts.documents import Relation
from firmware_app.contracts.knowledge import Facts, PlaceLocation, Possibilities
from firmware_app.contracts.prompt import Question

PNG = b"\x89PNG\r\n\x1a\n a map"


def test_a_fact_comes_with_its_type_source_and_confidence(mill):
    known, unknown = (
        mill.call("look_up", Facts, question=Question(text)).best_first[0]
        for text in ("How much is an adult ticket?", "How deep is the river?")
    )
    assert (known.kind, known.text) == ("price", "An adult ticket costs £9.")
    assert [(s.document, s.heading) for s in known.sources] == [
        ("guide.md", "Elmhurst Mill > Tickets")
    ]
    assert 0 <= unknown.confidence < 0.2 < 0.7 < known.confidence <= 1


def test_the_step_free_route_is_given_to_whoever_needs_it(mill):
    plain, step_free = mill.rig.replies(
        "Where are the toilets?", "How do I get to the toilets in a wheelchair?"
    )
    assert plain.text == "The toilets are on the first floor."
    assert "take the lift behind the stairs" in step_free.text


def test_a_place_that_is_asked_for_by_name_is_given_however_little_is_said_of_it(kiosk):
    kiosk.add("places.csv", "Place,Where\nReading room,Upstairs\n")
    assert "upstairs" in kiosk.ask("Where is the reading room?").text


def test_a_place_has_a_class_and_relations(mill):
    cafe = mill.call("place", PlaceLocation, name="the cafe")
    assert (cafe.name, cafe.object_class) == ("Granary Café", "food")
    assert Relation("next to", "Shop") in cafe.relations
    assert mill.call("place", PlaceLocation, name="dungeon") == PlaceLocation()


def test_directions_are_this_kiosks_own_and_are_said_from_the_visitors_side(mill):
    directions = {"toilets": 90, "cafe": -90, "gallery": 0}
    mill.rig.settings = mill.rig.settings.model_copy(update={"directions": directions})
    toilets, cafe, shop, gallery = mill.rig.replies(
        "Where is the loo?",
        "Where is the Granary Café?",
        "Where is the shop?",
        "Where is the North Gallery?",
    )
    assert toilets.text.endswith("first floor. From here, that's to your left.")
    assert cafe.text.endswith("From here, that's to your right.")
    assert "From here" not in shop.text
    assert gallery.text == "The North Gallery is on the second floor."  # there are two


def test_a_picture_is_copied_and_goes_with_its_document(kiosk):
    original = kiosk.write("shop map.png", PNG)
    kiosk.add("places.csv", "Place,Where,Map\nShop,By the gate,shop map.png\n")
    original.unlink()
    copy = kiosk.rig.folder / kiosk.call("place", PlaceLocation, name="shop").picture
    assert copy.read_bytes() == PNG
    with kiosk.library() as library:
        library.remove("places.csv")
    assert not copy.exists()


@pytest.mark.parametrize(
    ("moment", "possible"),
    [("2030-05-14T10:30", False), ("2030-05-14T12:00", True), ("2030-05-20T12:00", False)],
    ids=["before its hours", "in its hours", "on a day when the venue is closed"],
)
def test_what_can_be_done_at_a_place_and_whether_now(mill, moment, possible):
    mill.set_clock(moment)
    listed, single = mill.rig.replies("What can I do at the cafe?", "Where can I get a hot drink?")
    assert "get a hot drink and refill a water bottle" in listed.text
    assert "Granary Café" in single.text
    for reply in (listed, single):
        assert ("isn't possible just now" not in reply.text) == possible


def test_nothing_can_be_done_at_a_place_on_its_own_closed_day(kiosk):
    row = 'Shop,By the gate,buy flour,"9 am to 5 pm, closed on Tuesdays"'
    kiosk.add("places.csv", f"Place,Where,You can,Hours\n{row}\n")
    for moment, possible in (("2030-05-14T12:00", False), ("2030-05-15T12:00", True)):
        kiosk.set_clock(moment)
        (flour,) = kiosk.call("affordances", Possibilities, place="").each
        assert (flour.action, flour.possible_now) == ("buy flour", possible)


def test_house_rules_are_given_together_or_singly(mill):
    every, one = mill.rig.replies("What are the rules?", "Can I smoke?")
    assert one.text == "Smoking is not allowed anywhere on the site."
    assert every.text == f"{one.text} Children must stay with an adult."
