import pytest

from firmware_app.language.en import identity
from firmware_app.language.en.identity import introduction, sound_of, without_code


@pytest.mark.parametrize(
    ("text", "after", "name"),
    [
        ("It's Sam.", "", "Sam"),
        ("It's Sam.", "Hello! Is there anything you'd like to know?", "Sam"),
        ("Hi, it's Sam.", "How has your day been so far?", "Sam"),
        ("Hello, Sam here.", "", "Sam"),
        ("I'm Sam, do you remember me?", "", "Sam"),
        ("I'm Sam.", "", ""),
        ("It's Leeds.", "Where are you from?", ""),
        ("It's raining.", "", ""),
        ("Hello, it's Tuesday.", "", ""),
        ("I think it's Monet.", "", ""),
        ("It's cold in here.", "", ""),
    ],
)
def test_only_a_claim_to_be_known_gives_a_name(text, after, name):
    assert introduction(text, after).name == name


@pytest.mark.parametrize(
    "names",
    ["Jon John", "Sara Sarah", "Catherine Kathryn", "Zoë Zoe", "Stephen Stefan", "Ann Anne"],
)
def test_spellings_of_one_name_meet(names):
    assert len({*map(sound_of, names.split())}) == 1


def test_other_names_stay_apart():
    names = ["Sam", "Pam", "Tom", "Tim", "Kim", "Noor", "Ali", "美咲", "明"]
    assert len({*map(sound_of, names)}) == len(names)


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("My code is 1234 5678.", "12345678"),
        ("0012-3456", "00123456"),
        ("code: １２３４５６７８", "12345678"),
        ("Is room 12 open until 1730?", ""),
        ("What is the dress code?", ""),
    ],
)
def test_a_code_is_taken_out_of_the_words(text, code):
    shown, found = without_code(text)
    assert found == code
    assert shown.endswith((identity.HIDDEN, f"{identity.HIDDEN}.")) == bool(code)
