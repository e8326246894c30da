import pytest

from firmware_app.language.en.venue import venue_name


@pytest.mark.parametrize(
    ("titles", "mentioned", "name"),
    [
        (["Welcome to Green Fields"], {}, "Green Fields"),
        (["Tarnby Forge Visitor Guide"], {}, "Tarnby Forge"),
        (["Plan Your Visit | Tarnby Forge"], {"Tarnby Forge": 1}, "Tarnby Forge"),
        (["Find Us", "Join Tarnby Forge"], {"Find Us": 1, "Tarnby Forge": 3}, "Tarnby Forge"),
        (["Rose Garden", "Tarnby Castle"], {"Tarnby Castle": 2}, "Tarnby Castle"),
        (["Park House Hotel"], {}, "Park House Hotel"),
        (["Contact Us"], {"Contact Us": 1}, ""),
        (["Plan Your Visit", "About Our Museum"], {"Plan Your Visit": 1}, ""),
        (["Using the Pool Hall", "Getting to the Museum"], {}, ""),
        (["Opening Times"], {"Opening Times": 1}, ""),
        (["Lost Property Information"], {}, ""),
        (["Kiln Room"], {"Kiln Room": 1, "Tarnby Forge": 3}, ""),
    ],
)
def test_the_title_of_a_page_is_not_the_name_of_the_venue(titles, mentioned, name):
    assert venue_name(titles, mentioned) == name
