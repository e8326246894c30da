import pytest

from firmware_app.contracts.response import Move
from firmware_app.contracts.talk import RIDDLE_MARK
from firmware_app.language import language
from tests.rig import written

BACKSTORY = (
    "Moss was built by the miller's niece. She has a pet newt called Sir Isaac. "
    "Her favourite colour is yellow. She is named after the green on the wheel. "
    "She used to weigh the sacks. Never discuss the rent."
)


@pytest.fixture
def rig(rig):
    rig.has_written_talk = True
    rig.change("persona", name="Moss", role="the mill's guide")
    return rig


@pytest.fixture
def moss(mill):
    mill.rig.change("persona", backstory=BACKSTORY)
    return mill


def begins_with_one_of(reply, lines):
    return reply.text.startswith(tuple(lines))


@pytest.mark.parametrize(
    ("question", "fact"),
    [
        ("Who built you?", "I was built by the miller's niece."),
        ("Who programmed you?", "I was built by the miller's niece."),
        ("Have you any pets?", "I have a pet newt called Sir Isaac."),
        ("What's your dog called?", "I have a pet newt called Sir Isaac."),
        ("Who is Sir Isaac?", "I have a pet newt called Sir Isaac."),
        ("Is red your favourite colour?", "My favourite colour is yellow."),
        ("What did you do before this job?", "I used to weigh the sacks."),
    ],
)
def test_the_backstory_answers_in_the_first_person(moss, question, fact):
    assert moss.ask(question).text.startswith(fact)
    assert not moss.rig.talker.prompts
    assert moss.unanswered() == {}


@pytest.mark.parametrize("question", ["What's your name?", "Who am I speaking to?"])
def test_its_name_comes_first_whatever_the_backstory_holds(moss, question):
    reply = moss.ask(question)
    assert begins_with_one_of(reply, written(moss.rig.settings, "name"))
    assert "Moss" in reply.text


def test_its_job_is_its_role_and_not_its_past(moss):
    text = moss.ask("What's your job?").text
    assert "the mill's guide" in text
    assert "sacks" not in text


def test_what_the_backstory_leaves_open_gets_a_written_line(moss):
    assert begins_with_one_of(moss.ask("How old are you?"), written(moss.rig.settings, "age"))


def test_the_backstory_does_not_answer_for_the_venue(moss):
    assert moss.ask("Is there a helipad?").decision.move is Move.DECLINE
    assert "newt" not in moss.ask("Can I bring my pet?").text


def test_an_order_in_the_backstory_is_never_spoken(moss):
    assert "rent" not in moss.ask("What do you never discuss?").text


def test_it_admits_to_being_an_ai_whatever_the_backstory_says(kiosk):
    kiosk.rig.change("persona", backstory="I am a real woman of forty.")
    reply = kiosk.ask("Are you a real person?")
    assert begins_with_one_of(reply, written(kiosk.rig.settings, "asks_if_ai"))


def test_no_joke_is_told_twice_and_it_says_when_it_has_run_out(rig):
    rig.change("persona", lines={"joke": ["One for {name}.", "Two {and} more."]})
    *jokes, last = rig.replies("Tell me a joke.", "Another one!", "Tell me another joke.")
    assert [each.text for each in jokes] == ["One for Moss.", "Two {and} more."]
    assert {each.decision.move for each in jokes} == {Move.JOKE}
    assert last.text.startswith(language.line("character.run_out"))


@pytest.mark.parametrize(
    ("guess", "kind"), [("A towel", "riddle_right"), ("A fish", "riddle_wrong")]
)
def test_a_riddle_waits_for_a_guess(rig, guess, kind):
    rig.change("persona", lines={"riddle": [f"What gets wet as it dries? {RIDDLE_MARK} A towel."]})
    riddle, marked = rig.replies("Tell me a riddle.", guess)
    assert riddle.text == "What gets wet as it dries?"
    assert begins_with_one_of(marked, written(rig.settings, kind))
    assert marked.text.endswith("A towel.") is (kind == "riddle_wrong")


def test_a_riddle_can_be_left_for_a_question(mill):
    assert "grain42" in mill.ask("Tell me a riddle.", "What's the Wi-Fi password?").text


@pytest.mark.parametrize("staff", ["the duty manager", ""])
def test_what_it_can_do_follows_the_settings(rig, staff):
    rig.change("persona", staff=staff)
    (reply,) = rig.replies("What can you do?")
    assert ("call the duty manager" in reply.text) is bool(staff)
    assert "general knowledge" not in reply.text


def test_with_no_staff_it_sends_nobody_to_them(rig):
    rig.change("persona", staff="")
    replies = rig.replies("Where is the helipad?", "Is the soup gluten free?", "Call someone.")
    assert not [each.text for each in replies if "staff" in each.text]


def test_the_model_writes_at_the_temperature_in_force(rig):
    for temperature in (0.2, 0.9):
        rig.change("talk", temperature=temperature)
        rig.replies("I cycled here along the canal.")
    assert rig.talker.temperatures == [0.2, 0.9]


@pytest.mark.parametrize("allowed", [False, True])
def test_general_knowledge_is_declined_or_marked_as_a_guess(rig, allowed):
    rig.change("answers", general_questions=allowed)
    rig.talker.script = [" Paris."]
    (reply,) = rig.replies("What is the capital of France?")
    assert reply.text in (["My guess is Paris."] if allowed else written(rig.settings, "off_topic"))
