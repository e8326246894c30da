"""The examples that the shipped models are fitted on."""

import json

from training import examples


def test_every_example_venue_can_still_be_read_and_keeps_its_answers(tmp_path):
    examples.main(out := tmp_path / "examples.json", [])
    venues = json.loads(out.read_text())["venues"]
    assert len(venues) == len(list((examples.HERE / "venues").iterdir()))
    assert all(any(each["right"] for each in venue["questions"]) for venue in venues.values())
