"""What the released version wrote is all still there. make_fixtures.py says how it was made."""

import asyncio
import tarfile
from datetime import date, datetime
from pathlib import Path

import pytest
from PIL import Image

from firmware_app.admin.backups.restoring import restore
from firmware_app.admin.console import package
from firmware_app.admin.console.credentials import Password, is_the_password
from firmware_app.admin.console.editor import Editor
from firmware_app.admin.knowledge import open_library
from firmware_app.admin.knowledge_check import Findings
from firmware_app.contracts.commands import Autonomy, Mention, Standing
from firmware_app.contracts.control import Module
from firmware_app.contracts.knowledge import Validity
from firmware_app.contracts.storage import Search
from firmware_app.settings.loading import load_settings
from tests.admin.backups.folder import Folder
from tests.rig import Rig
from tests.virtual import ManualClock

HERE = Path(__file__).parent
CODE = (HERE / "visitor-code.txt").read_text().strip()
DAY = date(2030, 5, 14)
# An export leaves out the visitors, the records and what belongs to one kiosk.
with_records = pytest.mark.parametrize("data", ["folder", "backup"], indirect=True)


@pytest.fixture(params=["folder", "backup", "export"])
def data(request, tmp_path):
    """A data folder, filled from one of the three."""
    (data := tmp_path / "data").mkdir()
    if request.param == "folder":
        with tarfile.open(HERE / "data.tar.gz") as archive:
            archive.extractall(data, filter="data")
    elif request.param == "backup":
        restore(data, HERE / "backup.usher", ManualClock())
    else:
        (upload := tmp_path / "upload").write_bytes((HERE / "export.venue").read_bytes())
        imported = package.examine(data, upload)
        package.take_in(data, upload, lambda step, share: None)
        editor = Editor(data, ManualClock(), lambda settings: [])
        editor.change(editor.read().version, imported["settings"])
    return data


@pytest.fixture
def kiosk(data):
    with Folder(data, load_settings(data)).opened() as kiosk:
        assert kiosk.troubles.current == {}
        yield kiosk


def test_the_persona_and_a_social_constant(data):
    settings = load_settings(data)
    assert (settings.persona.preset, settings.persona.name) == ("museum-guide", "Juniper")
    assert (settings.social.mood.max_step, settings.social.mood.time_constant_min) == (0.25, 15)
    assert settings.speaking.pronunciations == {"Weir": "Weer"}


def test_the_documents_corrections_typed_answers_and_places(data):
    with open_library(data) as library:
        documents = {document.name: document for document in library.documents()}
        passages = {name: library.passages(name) for name in documents}
    assert {name: [each.text for each in held] for name, held in passages.items()} == {
        "guide.md": [
            "The mill is open from 9 am to 6 pm every day.",
            "Sledges can be hired at the gatehouse for £2.",
            "Parking is beside the orchard.",  # the operator's correction
        ],
        "summer.md": ["The summer fair has a coconut shy on the lower meadow."],
        "places.csv": ["Boathouse is by the weir."],
        "Typed places": ["Bakery is in the yard."],
        "answer: can i bring my dog": ["Dogs on leads only."] * 2,
    }
    assert documents["summer.md"].validity == Validity(date(2030, 5, 1), date(2030, 8, 31))
    (typed,) = (name for name, document in documents.items() if document.typed)
    questions = [each.question for each in passages[typed]]
    assert questions == ["Can I bring my dog?", "Are dogs allowed?"]
    assert passages["Typed places"][0].place.aliases == ("bread shop",)
    with Image.open(data / passages["places.csv"][0].place.picture) as picture:
        assert picture.size == (32, 24)


def test_nothing_is_known_to_have_been_left_out(data):
    with open_library(data) as library:
        assert library.check() == Findings([], [])


@pytest.mark.parametrize("indexed_again", [False, True])
def test_questions_find_the_old_passages(data, text_models, indexed_again):
    """At start-up, the vectors of the old model are replaced in the background."""
    if indexed_again:
        with open_library(data, ManualClock(), text_models.retriever) as library:
            library.refresh_vectors()
    expected = {
        "Can I hire sledges?": "at the gatehouse",
        "When does the mill close?": "6 pm",
        "Where is the parking?": "beside the orchard",
        "Are dogs allowed?": "on leads only",
        "Where is the bread shop?": "in the yard",
    }
    replies = Rig(load_settings(data), data, text_models).replies(*expected)
    for reply, words in zip(replies, expected.values(), strict=True):
        assert words in reply.text and reply.described()["declined"] is False


@with_records
def test_the_settings_file_is_as_it_was_written(data):
    assert (data / "settings.toml").read_text("utf-8").startswith("# Written by hand.")
    assert load_settings(data).directions == {"boathouse": 90}


@with_records
def test_the_visitor_has_their_consent_and_voiceprint(kiosk):
    assert kiosk.names() == ["Zelphine"]
    (visitor,) = asyncio.run(kiosk.people.visitors())
    assert "do you agree?" in visitor.consent
    enrolment = asyncio.run(kiosk.people.enrolment_with(CODE))
    assert (enrolment.name, enrolment.voiceprint.speech_s) == ("Zelphine", 6)


@with_records
def test_the_visitor_is_known_by_their_code_and_their_memories_are_recalled(data, text_models):
    rig = Rig(load_settings(data), data, text_models)
    rig.clock.skip_days(1)
    welcome, recalled = rig.replies(f"My code is {CODE}.", "What do you know about me?")
    assert "Zelphine" in welcome.text and "quokkas" in recalled.text


@with_records
def test_the_unanswered_questions_counts_escalations_orders_and_own_state(kiosk):
    store = kiosk.control_store
    assert kiosk.questions() == ["Do you sell stamps?"]
    counts = asyncio.run(store.daily_counts(DAY, DAY))[DAY]
    assert [counts[name] for name in ("visits", "turns", "answered", "unanswered")] == [2, 9, 1, 1]
    (escalation,) = asyncio.run(store.escalations())
    assert (escalation.number, escalation.matter, escalation.progress) == (1, "person", "waiting")
    assert asyncio.run(store.standing()) == Standing(
        autonomy=Autonomy.APPROVE_ACTIONS,
        denied=frozenset({"point"}),
        mentions=(Mention("The shop shuts early today.", datetime(2030, 5, 14, 20, 1, 10, 60000)),),
    )
    assert "drift" in asyncio.run(kiosk.storage.seen_by(Module.ALIGNMENT).own_state())


@with_records
def test_the_replies_and_their_trace(kiosk):
    turns = asyncio.run(kiosk.control_store.turns(Search(last=100)))
    assert [turn.number for turn in turns] == list(range(1, 10))
    assert all(turn.working for turn in turns)
    (found,) = asyncio.run(kiosk.control_store.turns(Search(last=100, said="sledges")))
    assert [source["document"] for source in found.reply["sources"]] == ["guide.md"]


@pytest.mark.parametrize("data", ["folder"], indirect=True)
def test_the_consoles_password(data):
    """It is in neither a backup nor an export, by design."""
    record = Password(data).record
    assert is_the_password(record, "a long enough one") and not is_the_password(record, "another")
