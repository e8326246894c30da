import pytest
from pytest import approx

from firmware_app.contracts.response import Aside, Motive
from firmware_app.contracts.state import Feeling
from firmware_app.social import strategies


def values(inner):
    return strategies.current(inner.world, inner.context).values


def test_five_dimensions_start_in_the_middle(inner):
    names = ("verbosity", "formality", "initiative", "directness", "question_rate")
    assert values(inner) == dict.fromkeys(names, 0.5)


@pytest.mark.parametrize("most", [0.2, 0.01])
@pytest.mark.parametrize("how", [{"interrupted": True}, {"feeling": Feeling.ANNOYED}])
def test_a_step_is_bounded(inner, how, most):
    inner.change("strategies", max_step=most)
    inner.turn(**how)
    assert 0 < max(abs(value - 0.5) for value in values(inner).values()) <= most + 1e-9


@pytest.mark.parametrize("stays", [True, False])
def test_it_learns_whether_questions_and_asides_are_welcome(inner, stays):
    inner.meet("ada")
    for _ in range(3):
        inner.turn(asked=True, aside=Aside("Having fun?", Motive.AFFILIATION))
        inner.turn() if stays else inner.leave()
    assert (values(inner)["question_rate"] > 0.5) is stays
    assert (values(inner)["initiative"] > 0.5) is stays
    assert inner.snapshot.reply_style.asks_back is stays


def test_what_was_learned_is_given_as_guidelines(inner):
    inner.meet("ada")
    inner.turn("Good afternoon, would you kindly assist me?", interrupted=True, times=3)
    text = inner.snapshot.texts["strategies"]
    assert text == "Be very brief. Be formal. Come straight to the point."


def test_new_people_start_from_the_average_which_strangers_move_too(inner):
    for _ in range(20):
        inner.turn(interrupted=True, times=3)
        inner.leave()
    inner.meet("ada")
    assert values(inner) == inner.own.strategy.values
    assert values(inner)["verbosity"] == approx(0.4)


@pytest.mark.parametrize("subject", ["ada", None])
def test_someone_who_keeps_interrupting_gets_shorter_replies(rig, lobby, subject):
    rig.subject = subject
    things = ("kites", "owls", "maps", "boats", "drums", "frogs", "hats")
    ramble = "Oh, lovely {0}! Such fine {0}. Good old {0}. Hooray for {0}. I adore {0}. "
    ramble += "More {0}, please. Truly splendid {0}. Marvellous {0} indeed."
    rig.talker.script = [ramble.format(thing) for thing in things]

    async def visit():
        (first,) = await lobby.tell("I like kites.")
        for thing in things[1:5]:
            await rig.say(f"I like {thing}.", then_wait_s=2.5)
        await rig.say("I like frogs.", then_wait_s=12)
        (last,) = await lobby.tell("I like hats.")
        return first.text, last.text

    first, last = rig.play(visit)
    assert sum(rig.all("said", "interrupted")) >= 2
    assert len(last.split()) <= 0.7 * len(first.split())
