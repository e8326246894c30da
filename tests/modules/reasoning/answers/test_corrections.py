"""What the operator has put right stays right: in other words, and in the next file."""

import random
from datetime import date

import pytest

from firmware_app.admin import places
from firmware_app.admin.console import package
from firmware_app.admin.knowledge import ALWAYS, Withdrawn, open_library, untold, version_of
from firmware_app.contracts.documents import Passage, Place
from firmware_app.contracts.knowledge import Validity
from firmware_app.modules.domain import corrections, editing

PRICES = "Ticket,Price\nAdult,£9\nChild,£4\nStudent,£6\n"
SEASON = Validity(date(2030, 5, 1), date(2030, 9, 30))


def reword(library, name, old, new):
    document, passages = library.opened(name)
    index = next(n for n, each in enumerate(passages) if old in each.text)
    text = new and passages[index].text.replace(old, new)
    library.revise(name, version_of(document), lambda held: editing.reworded(held, index, text))


def said(library, name):
    return " ".join(each.text for each in library.passages(name))


@pytest.mark.parametrize(
    ("taught", "answer", "others", "unlike"),
    [
        (
            "How much is it for my 3 year old?",
            "Under-fives go free.",
            ["How much is a ticket for a 3 year old?", "What does a three year old pay?"],
            ["How much is it for my 10 year old?", "How much is a child ticket?"],
        ),
        (
            "When does the shop close?",
            "At half past two.",
            ["What time does the shop shut?"],
            ["When does the shop open?", "What time do you close?"],
        ),
        ("Do you like cats?", "I am more of a dog person.", ["Do you like cats?"], []),
    ],
)
def test_a_correction_holds_for_its_question_in_other_words(kiosk, taught, answer, others, unlike):
    kiosk.add("prices.csv", PRICES)
    kiosk.add(
        "hours.md", "We are open daily from 9 am to 5 pm.\n\nThe shop is open daily 11 am to 3 pm."
    )
    kiosk.type_answer(taught, answer)
    assert [each for each in others if answer not in kiosk.ask(each).text] == []
    assert [each for each in unlike if answer in kiosk.ask(each).text] == []


def test_a_general_correction_leaves_the_hours_of_other_days_and_places(kiosk):
    kiosk.add("hours.md", "Mon-Tue: 5pm-9pm\n\nWednesday: 9am-1pm\n\nSunday: closed\n")
    kiosk.add(
        "travel.md",
        "# Travel\n\nThe bike shed is open from 7 am until 11 pm, so if you stay later than that "
        "then it is best to leave your bike elsewhere.\n",
    )
    kiosk.type_answer("When do you close?", "Members can stay until 8 pm every day.")
    expected = {
        "What time do you shut?": "8 pm",
        "What time do you close on Sunday?": "closed",
        "What time do you close on Wednesday?": "1 pm",
        "What time do you close tomorrow?": "1 pm",
        "When does the bike shed close?": "11 pm",
    }
    assert [asked for asked, told in expected.items() if told not in kiosk.ask(asked).text] == []


@pytest.mark.parametrize(
    ("hours", "answer"),
    [
        ("We are open daily from 9 am to 5 pm.", "We now close at 6 pm."),
        ("Mon-Sat: 9am-5pm\n\nSunday: 10am-4pm", "We close at 6 pm, and at 3 pm on Sunday."),
    ],
)
def test_a_correction_holds_for_a_day_that_it_covers(kiosk, hours, answer):
    kiosk.add("hours.md", hours)
    kiosk.type_answer("When do you close?", answer)
    assert kiosk.ask("What time do you close on Sunday?").text == answer


def test_a_new_file_keeps_corrections_and_days_and_lists_those_that_no_longer_fit(kiosk):
    kiosk.add("prices.csv", PRICES + "Dog,£1\n", SEASON)
    with kiosk.library() as library:
        for old, new in (("£9", "£8"), ("£8", "£7"), ("£4", "£3"), ("£1", None), ("£6", "£5")):
            reword(library, "prices.csv", old, new)
    kiosk.add("prices.csv", "Ticket,Price\nDog,£1\nChild,£2\nStudent,£5\nAdult,£9\n")
    with kiosk.library() as library:
        document, passages = library.opened("prices.csv")
        assert [(p.text[-3:], p.corrected) for p in passages] == [
            ("£2.", False),
            ("£5.", False),
            ("£7.", True),
        ]
        assert document.validity == SEASON
        [(_, unfit)] = library.unfit()
        assert (unfit.was[0].text[-3:], unfit.now[0].text[-3:]) == ("£4.", "£3.")
        library.amend(("prices.csv", version_of(document)), ALWAYS, forgets_unfit=True)
        assert not library.unfit() and library.documents()[0].validity == ALWAYS
    assert "£7" in kiosk.ask("How much is an adult ticket?").text


def test_a_copy_under_another_name_can_take_the_older_ones_place(kiosk):
    kiosk.add("prices.csv", PRICES, SEASON)
    with kiosk.library() as library:
        reword(library, "prices.csv", "£4", "£3")
    kiosk.add("prices (1).csv", PRICES.replace("£9", "£10"))
    with kiosk.library() as library:
        assert library.older_copies(["prices (1).csv"]) == {"prices (1).csv": "prices.csv"}
        assert library.supersede("prices.csv", "prices (1).csv").validity == SEASON
        [document] = library.documents()
        assert "£10" in said(library, document.name) and "£3" in said(library, document.name)


@pytest.mark.parametrize(
    ("name", "is_copy"),
    [
        *((n, True) for n in ("prices (1).xlsx", "Prices.pdf", "prices - Copy (2).xlsx")),
        *((n, True) for n in ("Copy of prices.xlsx", "prices_v2 FINAL.xlsx")),
        *((n, False) for n in ("prices 2031.xlsx", "cafe prices.xlsx", "prices-2.xlsx")),
    ],
)
def test_which_names_are_of_a_copy(name, is_copy):
    assert corrections.are_copies(name, "prices.xlsx") == is_copy


@pytest.mark.parametrize("seed", range(20))
def test_any_edits_are_made_again_in_the_same_file(seed):
    chance, made = random.Random(seed), []
    now = original = [Passage("a.md", "", f"Fact {n}.", paragraph=n // 2) for n in range(8)]
    for step in range(6):
        edited = editing.reworded(
            now, chance.randrange(len(now)), chance.choice([None, f"New {step}."])
        )
        made, now = corrections.recorded(made, now, edited), edited
    assert corrections.reapplied(made, original) == (now, made)


def test_an_import_merges_typed_places_and_withdraws_only_what_it_gave(kiosk, tmp_path):
    def export(*names):
        folder = tmp_path / "-".join(("from", *names))
        with open_library(folder, embedder=kiosk.rig.text_models.retriever) as library:
            library.answer(f"Is there a {len(names)}?", "No.")
            for name in names:
                places.keep(library, Place(name, where="Upstairs"))
        return folder / "file", Withdrawn(**package.write(folder, folder / "file"))

    def held():
        with kiosk.library() as library:
            found = {place.name: place.where for *_, place in places.listed(library)}
            return found, len(library.documents())

    with kiosk.library() as library:
        for name in ("Lift", "Shop"):
            places.keep(library, Place(name, where="Here"))
    file, given = export("Shop", "Loft")
    package.take_in(kiosk.rig.folder, file, untold)
    assert held() == ({"Shop": "Upstairs", "Loft": "Upstairs", "Lift": "Here"}, 2)
    package.take_in(kiosk.rig.folder, export()[0], untold, given)
    assert held() == ({"Lift": "Here"}, 2)
