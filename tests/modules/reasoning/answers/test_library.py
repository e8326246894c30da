"""What the operator changes, and what visitors then hear."""

import asyncio
import re
from concurrent.futures import ThreadPoolExecutor
from datetime import date
from types import SimpleNamespace

import pytest

from firmware_app.admin.knowledge import open_library, version_of
from firmware_app.contracts import goals
from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.knowledge import Validity
from firmware_app.language import language
from firmware_app.modules.domain import editing
from tests import virtual

PARKING = "How much is parking?"


def names(kiosk):
    with kiosk.library() as library:
        return [document.name for document in library.documents()]


def test_adding_a_file_again_replaces_it(kiosk):
    kiosk.add("notes.md", "Parking costs £3 a day.\n\nThe Wi-Fi password is elm42.")
    kiosk.add("notes.md", "Parking costs £5 a day.")
    parking, wifi = kiosk.rig.replies(PARKING, "What is the Wi-Fi password?")
    assert parking.text == "Parking costs £5 a day."
    assert wifi.decision.declined
    assert names(kiosk) == ["notes.md"]


@pytest.mark.parametrize(
    ("order", "said"), [("mdy", "June the seventh, twenty"), ("dmy", "the sixth of July twenty")]
)
def test_a_date_is_spoken_in_the_order_in_which_it_was_read(kiosk, order, said):
    kiosk.add("notes.md", "The clock was last wound on 06/07/2019.", Validity(), order)
    with kiosk.library() as library:
        (passage,) = library.passages("notes.md")
    assert said in language.speech.pronouncer({}).spoken(passage.text)


def test_a_typed_answer_outlasts_and_overrules_the_file_until_it_is_removed(kiosk):
    kiosk.add("notes.md", "Parking costs £3 a day.")
    kiosk.type_answer(PARKING, "Parking is free this month.")
    kiosk.add("notes.md", "Parking costs £5 a day.")
    wordings = (PARKING, "What does it cost to park here?", "How much is the car park?")
    assert {r.text for r in kiosk.rig.replies(*wordings)} == {"Parking is free this month."}
    with kiosk.library() as library:
        library.remove("how much is parking")
    assert kiosk.ask(PARKING).text == "Parking costs £5 a day."


def test_typed_answers_to_questions_that_are_alike_stay_apart(kiosk):
    answers = {
        "What time is check in?": "Check in is from 3 pm.",
        "What time is check out?": "Check out is by 11 am.",
        "How much is beer?": "Beer costs £4.",
        "How much is wine?": "Wine costs £6.",
    }
    for question, answer in answers.items():
        kiosk.type_answer(question, answer)
    assert [reply.text for reply in kiosk.rig.replies(*answers)] == list(answers.values())


@pytest.mark.parametrize("answer", ["", "?!", "word " * 61])
def test_a_typed_answer_that_cannot_be_spoken_is_refused(kiosk, answer):
    with pytest.raises(UsherError, match="from 1 to 60 words"):
        kiosk.type_answer(PARKING, answer)


def test_a_document_is_used_from_its_first_day_to_its_last_without_a_restart(kiosk):
    kiosk.add("fair.md", "Parking costs £7 a day.", Validity(date(2030, 5, 15), date(2030, 5, 16)))
    kiosk.set_clock("2030-05-14T23:59")

    async def visit():
        before = await kiosk.rig.type(PARKING)
        await asyncio.sleep(61)
        return before, await kiosk.rig.type(PARKING)

    before, first_day = kiosk.rig.play(visit)
    assert before.decision.declined
    assert "£7" not in before.text
    assert "£7" in first_day.text
    kiosk.set_clock("2030-05-16T23:00")
    assert "£7" in kiosk.ask(PARKING).text
    kiosk.set_clock("2030-05-17T00:01")
    assert "£7" not in kiosk.ask(PARKING).text


def test_dates_in_the_wrong_order_are_refused(kiosk):
    with pytest.raises(UsherError, match="Swap"):
        kiosk.add("a.md", "Parking is free.", Validity(date(2030, 6, 2), date(2030, 6, 1)))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("Event,Date\nQuiz,04/05/2031\n", "could be"),
        ("Place,Where,Map\nShop,By the gate,shop.png\n", "shop.png, is not there"),
    ],
)
def test_one_bad_file_leaves_everything_as_it_was(kiosk, content, cause):
    kiosk.add("notes.md", "Parking costs £3 a day.")
    files = [kiosk.write("notes.md", "Parking costs £5 a day."), kiosk.write("bad.csv", content)]
    with kiosk.library() as library, pytest.raises(UsherError, match=cause):
        library.add(files)
    assert names(kiosk) == ["notes.md"]
    assert kiosk.ask(PARKING).text == "Parking costs £3 a day."


def test_changes_reach_a_running_appliance(kiosk):
    def remove():
        with kiosk.library() as library:
            library.remove("notes.md")

    changes = (
        lambda: None,
        lambda: kiosk.add("notes.md", "Parking costs £3 a day."),
        lambda: kiosk.add("notes.md", "Parking costs £5 a day."),
        remove,
    )

    async def visit():
        replies = []
        for change in changes:
            with ThreadPoolExecutor() as pool:  # a library has an event loop of its own
                pool.submit(change).result()
            replies.append(await kiosk.rig.type(PARKING))
        return replies

    unknown, added, replaced, removed = kiosk.rig.play(visit)
    assert (added.text, replaced.text) == ("Parking costs £3 a day.", "Parking costs £5 a day.")
    assert unknown.decision.declined
    assert removed.decision.declined
    assert "£" not in removed.text


def test_passages_that_another_model_indexed_are_found_by_keywords_until_they_are_remade(kiosk):
    retriever = kiosk.rig.text_models.retriever
    older = SimpleNamespace(name="older", embed=lambda texts: retriever.embed(texts)[:, :100])
    with open_library(kiosk.rig.folder, kiosk.rig.clock, older) as library:
        library.add([kiosk.write("notes.md", "Parking costs £3 a day.")])
    by_meaning = "What will I pay to leave the car here?"
    assert kiosk.ask(PARKING).text == "Parking costs £3 a day."
    assert kiosk.ask(by_meaning).decision.declined
    with kiosk.library() as library:
        library.refresh_vectors()
    assert kiosk.ask(by_meaning).text == "Parking costs £3 a day."


TICKETS = "Ticket,Price\nAdult,£8\nChild (under 16),£4\n"
ADULT = "How much is an adult ticket?"


def reword(kiosk, name, index, text):
    with kiosk.library() as library:
        version = version_of(library.opened(name)[0])
        library.revise(name, version, lambda old: editing.reworded(old, index, text))


def test_of_two_prices_a_visitor_hears_the_correction_or_else_the_newer(kiosk):
    kiosk.add("tickets.csv", TICKETS)
    kiosk.add("news.md", "An adult ticket costs £11.")
    assert kiosk.ask(ADULT).text == "An adult ticket costs £11."
    assert "£26" in kiosk.ask("How much for two adults and a child?").text

    reword(kiosk, "tickets.csv", 1, "A child ticket (under 16) costs £5.")
    assert kiosk.ask(ADULT).text == "An adult ticket costs £11.", "the file is no newer for it"

    reword(kiosk, "tickets.csv", 0, "An adult ticket costs £10.")
    kiosk.add("news.md", "An adult ticket costs £12.")
    assert kiosk.ask(ADULT).text == "An adult ticket costs £10."

    kiosk.type_answer(ADULT, "It costs £13.")
    assert "£31" in kiosk.ask("How much for two adults and a child?").text


def test_what_is_overruled_is_on_no_path_until_the_newer_goes(kiosk):
    places = "Place,Where,Step-free route,Hours\nCafé,On the {} floor,Take the {},{} daily\n"
    kiosk.add("old.csv", places.format("first", "hoist", "9am-3pm"))
    kiosk.add("new.csv", places.format("second", "lift", "10am-4pm"))
    asked = ("Where is the café?", "When is the café open?", "Is the café step-free?")
    replies = kiosk.rig.replies(*asked, "Tell me more")
    assert "second floor" in replies[0].text and "4 pm" in replies[1].text
    with kiosk.domain() as domain:
        openings = virtual.run(kiosk.rig.clock, domain.pursue(goals.ListLikelyOpenings()))
    said = " ".join([*(reply.text for reply in replies), *openings])
    assert "lift" in said and not re.search("first floor|hoist|3 pm", said)

    with kiosk.library() as library:
        library.remove("new.csv")
    assert "first floor" in kiosk.ask(asked[0]).text
