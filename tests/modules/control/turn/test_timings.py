import json

from firmware_app.app import events


def test_the_timings_of_a_conversation_hold_none_of_its_words(rig, hall, tmp_path):
    async def visit():
        await hall.into_story()
        await hall.say("Where is the helipad?")

    hall.play(visit)
    with events.timings_in(tmp_path / "timings.jsonl") as note:
        for event in rig.events:
            fields = {name: value for name, value in event.items() if name not in ("t", "event")}
            note(event["event"], event["t"], **fields)
        note("heard", 99, text="Hello", subject="ada-lovelace")
    written = (tmp_path / "timings.jsonl").read_text()
    lines = [json.loads(line) for line in written.splitlines()]
    assert [line["t"] for line in lines] == [*(event["t"] for event in rig.events), 99]
    assert {"heard", "speaking", "said"} <= {line["event"] for line in lines}
    assert [word for word in ("kites", "sounds", "helipad", "lovelace") if word in written] == []
