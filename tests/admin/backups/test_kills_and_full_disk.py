import pytest

from scripts.bench.full_disk import can_mount, full_disk
from scripts.bench.kills import kills


def test_kills_at_random_moments_lose_no_acknowledged_write():
    (figures,) = kills(count=8)
    assert figures["acknowledged"] > 30
    assert [figures[each] for each in ("lost_or_half_made", "damaged", "bad_backups")] == [0, 0, 0]


def test_a_disk_that_fills_is_survived_by_the_real_appliance():
    if not can_mount():
        pytest.skip("this system does not let a user mount a file system")
    assert next(full_disk(visits=1)) == {
        "visits_while_full": 2,
        "answered_while_full": 2,
        "told_of": ["backup", "storage"],
        "erased_while_full": True,
        "started_while_full": True,
        "remembers_again": True,
        "backs_up_again": True,
        "troubles_left": [],
    }
