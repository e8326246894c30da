"""What holds for any order of commands, faults and turns."""

import asyncio
import inspect
import itertools
import random

import pytest

from firmware_app.contracts.commands import Mode, Rejected
from firmware_app.contracts.control import GoalFailed, Module, Reason
from firmware_app.contracts.requests import ReadDenials
from firmware_app.contracts.storage import Category, Right, Scope, is_grantable
from firmware_app.modules.control import rights
from firmware_app.modules.control.control import Control
from firmware_app.modules.control.cues import EndVisit, Repeat, Touched, Typed
from firmware_app.modules.control.operator import orders
from firmware_app.modules.storage.access import Access
from tests import virtual
from tests.modules.control.turn.rig import STORY

WORDS = [
    *("I like kites.", "Where is the sauna?", "Where is the boiler room?", "Is there a zoo?"),
    *("Open the door.", "Open the gate.", "Get me the manager.", "Is anyone coming?"),
    *("Help, there is a fire!", "Say that again?", "Remember me.", "Yes."),
]
SWITCHES = ("pause", "resume", "stop", "start")


class Faulty:
    """While it is on, one goal in eight crashes, fails or hangs on its way to the receiver."""

    def __init__(self, rng, monkeypatch):
        self.is_on, real = False, Control.__init__

        def init(control, station, *rest):
            receivers = station.dispatcher.receivers
            station.dispatcher.receivers = {key: Receiver(each) for key, each in receivers.items()}
            real(control, station, *rest)

        class Receiver:
            def __init__(inner, receiver):
                inner.receiver = receiver

            async def pursue(inner, goal):
                fault = rng.randrange(24) if self.is_on else None
                if fault == 0:
                    raise RuntimeError("injected")
                if fault == 1:
                    raise GoalFailed(Reason.PARTNER_UNAVAILABLE)
                if fault == 2:
                    await asyncio.sleep(rng.choice([0.5, 30]))
                return await inner.receiver.pursue(goal)

        monkeypatch.setattr(Control, "__init__", init)


def any_command(rng):
    number = rng.randrange(1, 5)
    return rng.choice(
        [
            *({"command": name} for name in (*SWITCHES, "resume", "start", "drop-goals", "attend")),
            *({"command": name, "text": "Mind the step."} for name in ("say", "override", "goal")),
            *({"command": name, "what": number} for name in ("allow", "deny")),
            {"command": rng.choice(["allow", "deny"]), "what": rng.choice(["door", "show"])},
            {"command": "autonomy", "level": rng.choice(["approve-replies", "approve-actions"])},
            {"command": "seen", "number": number},
            {"command": "answer", "number": number, "text": "Coming."},
            {"command": "pulse", "line": "bell"},
            {"command": "say", "text": None},
        ]
    )


@pytest.mark.parametrize("seed", range(10))
def test_any_order_of_commands_faults_and_turns_ends_at_rest(rig, operator, monkeypatch, seed):
    rng, typed, receipts = random.Random(seed), [], []
    faulty = Faulty(rng, monkeypatch)
    rig.change("hearing", echo=["cancel", "half_duplex"][seed % 4 // 2])

    async def visit():
        faulty.is_on = bool(seed % 2)
        for _ in range(50):
            rig.talker.script = [rng.choice([STORY, "Oh good!", RuntimeError("injected")])]
            match rng.randrange(7):
                case 0 | 1 | 2:
                    receipts.append(asyncio.create_task(operator(**any_command(rng))))
                case 3:
                    typed.append(Typed(rng.choice(WORDS), on_screen=True))
                    rig.modules.cues.post(typed[-1])
                case 4:
                    rig.modules.cues.post(rng.choice([Repeat(), Touched(), EndVisit()]))
                case _:
                    await rig.say(rng.choice(WORDS), then_wait_s=0, lasting_s=0.4)
            await asyncio.sleep(rng.choice([0, 0, 0.1, 0.5, 1.5, 4]))
        faulty.is_on = False
        await asyncio.sleep(150)
        assert (await operator.status())["approvals"] == []
        for command in ("resume", "start"):
            await operator(command)
        await operator.does("autonomy", 40, level="autonomous")
        await rig.say("How much is a towel?", then_wait_s=15)
        return await rig.request(ReadDenials())

    assert rig.play(visit) == []
    assert sorted(rig.all("status", "id")) == rig.all("directive", "id")
    assert all(each.reply.done() for each in typed)
    assert all(each.result()["reason"] for each in receipts)
    assert any("£2" in text for text in rig.all("said")[-2:])
    assert not rig.frames[-1].trouble


@pytest.mark.parametrize("mode", Mode)
def test_every_mode_leads_back_to_running(mode):
    def reached(command):
        try:
            return orders.switched(mode, command)
        except Rejected:
            return mode

    assert Mode.RUNNING in map(reached, SWITCHES)


@pytest.mark.parametrize("seed", range(5))
def test_memory_is_read_and_written_only_as_granted(rig, seed):
    rng, scopes = random.Random(seed), (Scope.TEMPORARY, Scope.SESSION)
    every = [
        Right(*each) for each in itertools.product(Module, ("read", "write"), Category, scopes)
    ]
    granted = frozenset(each for each in every if is_grantable(each) and rng.random() < 0.5)
    with rig.storage() as storage:
        storage.worker.start = lambda job: None
        storage.open_session(granted)
        for right in every:
            store, done = storage.seen_by(right.module), True
            try:
                if right.mode == "read":
                    store.notes(right.category, str, right.scope)
                else:
                    store.note(right.category, "x", right.scope)
            except GoalFailed:
                done = False
            assert done == (right in granted)


def test_no_way_into_the_databases_is_open_without_a_grant(rig):
    methods = inspect.getmembers(Access, inspect.iscoroutinefunction)
    public = [(name, method) for name, method in methods if not name.startswith("_")]

    async def tries(store):
        for name, method in public:
            count = len(inspect.signature(method).parameters) - 1
            with pytest.raises(GoalFailed, match="not_permitted"):
                await method(store, *[rig.settings.retention if name == "prune" else None] * count)

    with rig.storage() as storage:
        storage.open_session(rights.FOR_A_VISIT | rights.FOR_THE_OPERATOR)
        virtual.run(rig.clock, tries(storage.seen_by(Module.FORMATION)))
    assert len(public) > 25
