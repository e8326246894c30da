"""What the soak and the watch for connections make of what they see."""

import pytest

from scripts.bench.soak_figures import Note, figures, script_of
from scripts.bench.system_calls import contacts, control

VENUE, CHAT, REST = ([f"{kind} {n}" for n in range(100)] for kind in ("venue", "chat", "rest"))


@pytest.mark.parametrize("turns", [5, 6, 23, 300, 1000])
def test_a_soak_asks_the_same_before_after_and_long_after_its_warm_up(turns):
    script = script_of(turns, VENUE, CHAT, REST)
    assert len(script.lines) == turns and script.early[-1] < script.late[0]
    early, late = ([script.lines[turn] for turn in span] for span in (script.early, script.late))
    assert early == late == script.lines[: script.yardstick]
    assert len(set(script.lines)) == min(300, turns - 2 * script.yardstick)


def soaked(mb, gap_s, instead=None):
    notes, events = [], []
    for turn in range(300):
        notes.append(Note(at := 9.0 * turn, at + 2, mb(turn)))
        heard = {"event": "heard", "addressed": True, "t": at + 2.1}
        speaking = {"event": "speaking", "t": at + 2 + gap_s(turn)}
        said = {"event": "said", "initiated": False, "t": at + 9.5}  # into the next question
        events += (instead or {}).get(turn, lambda *each: each)(heard, speaking, said)
    return figures(script_of(300, VENUE, CHAT, REST), notes, events)


def test_growth_and_drift_count_from_the_end_of_the_warm_up():
    steady = soaked(lambda turn: 900 + min(turn, 60), lambda turn: 0.5 if turn >= 60 else 2)
    assert (steady["memory_growth_percent"], steady["drift"]["all"]["median_ratio"]) == (0, 1)
    assert (steady["answered"], steady["warm_up_minutes"]) == (300, 9)
    failing = soaked(lambda turn: 1000 + turn / 4, lambda turn: 0.5 if turn < 200 else 0.75)
    assert failing["memory_growth_percent"] == pytest.approx(5.66, abs=0.01)
    assert failing["drift"]["venue"] == {
        "pairs": 20,
        "early_ms": 500,
        "late_ms": 750,
        "median_ratio": 1.5,
    }


def test_only_a_reply_to_what_was_heard_is_an_answer():
    instead = {
        61: lambda heard, speaking, said: [heard],
        62: lambda heard, speaking, said: [speaking, said],
        63: lambda heard, speaking, said: [heard | {"addressed": False}, speaking, said],
        64: lambda heard, speaking, said: [heard, speaking, said | {"initiated": True}],
    }
    result = soaked(lambda turn: 1000, lambda turn: 0.5, instead)
    assert (result["answered"], result["drift"]["all"]["pairs"]) == (296, 26)
    lines = script_of(300, VENUE, CHAT, REST).lines
    assert result["unanswered"] == {turn: lines[turn].text for turn in instead}


def test_a_child_that_calls_this_test_is_seen_to():
    assert ["127.0.0.1" in each for each in control().outgoing] == [True, True]


def test_a_name_looked_up_through_a_local_resolver_counts_as_leaving():
    line = '7 connect(3, {{sa_family=AF_UNIX, sun_path="{}"}}, 110) = 0'
    found = contacts(map(line.format, ["/run/systemd/resolve/io.systemd.Resolve", "/run/pulse"]))
    assert (len(found.outgoing), found.local) == (1, {"/run/pulse"})
