import pytest
from pydantic import TypeAdapter, ValidationError

from firmware_app.contracts.upkeep_settings import Spans

stored = TypeAdapter(Spans).validate_python


@pytest.mark.parametrize(
    ("typed", "hours"),
    [
        ("9:30-5:00", "09:30-17:00"),
        ("10.00-16.00", "10:00-16:00"),
        ("9am to 5.30 PM", "09:00-17:30"),
        ("9 – 1, 2pm – 6", "09:00-13:00, 14:00-18:00"),
        ("12pm-12am", "12:00-00:00"),
        ("10:00-02:00", "10:00-02:00"),
        ("22:00-2:00", "22:00-02:00"),
        ("09:00-13:00,14:00-24:00", "09:00-13:00,14:00-24:00"),
        (" Closed", ""),
    ],
)
def test_hours_are_taken_as_people_write_them(typed, hours):
    assert stored(typed) == hours


@pytest.mark.parametrize(
    "typed", ["2-5", "2-5pm", "9:70-17:00", "25-26", "13pm-14pm", "all day", 9]
)
def test_hours_that_are_unclear_or_impossible_are_refused(typed):
    with pytest.raises(ValidationError):
        stored(typed)
