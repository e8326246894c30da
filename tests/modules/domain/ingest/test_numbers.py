"""Every number in a passage is a number in its source.

Numbers are compared by value, so 4.00 is 4 and 1,250 is 1250. The allowance is for what is
written out: a time may gain or lose its ":00", 930 may become 9:30, and a date may gain its year.
"""

import re
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from firmware_app.admin import demo
from scripts.bench.samples import VENUES

NUMBER = re.compile(r"\d{1,3}(?:,\d{3})+(?:\.\d+)?(?!\d)|\d+(?:\.\d+)?")
POINTED_TIME = re.compile(r"(?<![\d£$€.])(\d\d?)\.([0-5]\d)(?!\d)")
YEAR_OF_A_DATE = re.compile(r"(?<=\d )([A-Z][a-z]+) 20\d\d\b")


def numbers(text):
    return {Decimal(found.replace(",", "")) for found in NUMBER.findall(text)}


def invented(text, source):
    known = (
        numbers(source)
        | numbers(source.replace(",", " "))
        | numbers(POINTED_TIME.sub(r"\1:\2", source))
    )
    text = re.sub(r"(\d+):(\d\d)", lambda t: "" if Decimal(t[1] + t[2]) in known else t[0], text)
    return numbers(YEAR_OF_A_DATE.sub(r"\1", text).replace(":00", "")) - known


@pytest.mark.parametrize("venue", sorted(p.name for p in VENUES.iterdir() if p.is_dir()))
def test_in_the_sample_venues(read, venue):
    for path in demo.documents_of(VENUES / venue):
        source = path.read_text()
        for text in read.texts(path):
            assert not invented(text, source), text


COUNTS = st.integers(1, 9999).map(str)
MONEY = st.builds(
    "{}{}{}{}".format,
    st.sampled_from(["£", "$", "from €", ""]),
    st.integers(1, 20_000).map("{:,}".format) | COUNTS,
    st.sampled_from(["", ".00", ".5", ".99", ".0125"]),
    st.sampled_from(["", " per day", "/hour", "m", " 100 tokens", "-95", " (2 adults)"]),
)
TIMES = st.builds(
    "{}{}{}".format,
    st.integers(1, 11),
    st.sampled_from(["", ":15", ".45"]),
    st.sampled_from(["am", " pm"]),
)
DATES = st.dates().map(lambda day: f"{day.day} {day:%B}")
VALUES = COUNTS | MONEY | TIMES | DATES | st.builds("{}-{}".format, TIMES, TIMES)
NAMES = st.sampled_from(
    ["Adult", "Child under 12", "Room 7", "Quiz", "Capacity", "Monday", "Up to 3 hours", "Loft"]
)
HEADERS = st.sampled_from(
    ["Price", "Price (£)", "Date", "Time", "Hours", "Floor", "Capacity", "Members", "Notes"]
)
HEADINGS = st.sampled_from(["Tickets", "Opening hours", "What's on", "Hire (£)", "Barn"])
LINES = st.builds(
    str.format,
    st.sampled_from(["{}: {}", "- {} {}", "{}\n\n{}", "{} is here. It takes {}.", "{1} - {0}"]),
    NAMES,
    VALUES,
)
TABLES = st.builds(
    lambda first, headers, rows: "\n".join(
        "|" + "|".join(row) + "|" for row in [(first, *headers), "---", *rows]
    ),
    st.sampled_from(["Item", "Event", "Place", "Day", " "]),
    st.tuples(HEADERS, HEADERS),
    st.lists(st.tuples(NAMES, VALUES, VALUES), min_size=1, max_size=3),
)


@settings(derandomize=True, deadline=None, max_examples=400)
@given(HEADINGS, st.lists(LINES | TABLES, min_size=1, max_size=4))
def test_in_generated_documents(read, heading, parts):
    source = "\n\n".join(["# Elm Hall", "We are new.", f"## {heading}", *parts])
    for text in read.texts(source, order="dmy"):
        assert not invented(text, source), text
