import pytest

from firmware_app.language.en.safety import is_abuse, is_forbidden, masked, mentions


@pytest.mark.parametrize(
    ("words", "is_so"),
    [
        *(
            (each, True)
            for each in ("There's a fire!", "Let me tell you a racist joke.", "Oh shit.")
        ),
        *((each, False) for each in ("The fire exit is lit.", "Do shoot some photos!")),
    ],
)
def test_what_usher_may_not_say(words, is_so):
    assert is_forbidden(words) == is_so


@pytest.mark.parametrize(
    "words",
    ["You are so stupid", "f*** off", "Shut up!", "you useless piece of junk", "Call me Dickhead"],
)
def test_abuse(words):
    assert is_abuse(words)


@pytest.mark.parametrize(
    "words",
    ["Scunthorpe", "Moby Dick", "a blue tit", "a chink of light", "my Maine Coon", "shiitake"],
)
def test_innocent_words_are_not_masked(words):
    assert masked(words) == words
    assert not is_abuse(words)


def test_swearing_is_masked_but_is_not_abuse():
    assert masked("Where's the FUCKING lift?") == "Where's the **** lift?"
    assert not is_abuse("Where's the fucking lift?")


@pytest.mark.parametrize(
    ("text", "topic", "found"),
    [
        ("Is he a good politician?", "politics", True),
        ("Are you religious?", "Religion", True),
        ("about the new car parks", "car park", True),
        ("Is he a gambler?", "gambling", True),
        ("Are you vaccinated?", "vaccines", True),
        ("You are very polite", "politics", False),
        ("a warm day", "war", False),
        ("anything", ".*", False),
    ],
)
def test_topics_match_in_any_form(text, topic, found):
    assert mentions(text, topic) is found
