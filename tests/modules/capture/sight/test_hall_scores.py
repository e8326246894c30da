from firmware_app.bench import hall_scores as scores
from firmware_app.bench.hall_scores import Span


def event(t, name, **fields):
    return {"t": t, "event": name, **fields}


def test_gaze_counts_from_the_face_appearing_and_a_face_can_be_missed():
    frames = [{"t": t, "gaze_degrees": at} for t, at in ((0.9, 20), (1.1, 10), (1.2, 18), (3, 20))]
    found = scores.gaze(frames, [(Span(1, 2), 20), (Span(2.5, 4), -20)])
    assert (found["faces"], found["looked_at"], found["gaze_worst_ms"]) == (2, 1, 200)


def test_a_second_greeting_and_a_missing_one_both_show():
    events = [event(4, "speaking"), event(8, "speaking"), event(9, "left")]
    assert scores.greetings(events, [Span(0, 10), Span(10, 20)], 2.5) == {
        "greetings": [2, 0],
        "after_stopping_s": [1.5, None],
        "departures": [1, 0],
    }


def test_talk_that_was_only_overheard_is_no_turn():
    events = [event(t, "heard", addressed=t > 1) for t in (1, 2, 9)]
    assert scores.reactions(events, [Span(0, 5)])["turns_taken"] == 1


def test_a_turn_is_right_only_if_it_was_taken_and_from_its_talker_alone():
    heard = [(1, 7, True), (11, 8, True), (21, 7, False), (31, 7, True), (32, 8, True)]
    events = [event(0, "arrived", track=track) for track in (7, 8)]
    events += [event(t, "heard", track=track, addressed=taken) for t, track, taken in heard]
    turns = [Span(start, start + 1) for start in range(0, 50, 10)]
    assert [scores.right_faces(events, [turn], [0]) for turn in turns] == [1, 0, 0, 0, 0]


def test_the_next_turns_reply_is_not_taken_for_a_late_one():
    assert scores.gaps_ms([event(11.6, "speaking")], [Span(0, 1), Span(10, 11)]) == [None, 600]
