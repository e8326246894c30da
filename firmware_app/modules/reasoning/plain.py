"""Puts settled words into a response."""

from firmware_app.contracts.escalation import Announcement, News
from firmware_app.contracts.response import FinalResponse, Origin
from firmware_app.language.en import news
from firmware_app.language.en.sentences import split_clauses


def say(text: str, response: FinalResponse, origin: Origin = Origin.PUBLIC) -> None:
    for clause in split_clauses(text):
        response.add(clause, origin)


def announce(announcement: Announcement, response: FinalResponse) -> None:
    say(news.lead_in(announcement), response)
    is_to_them = announcement.news in (News.REPLY, News.ANSWER)
    say(announcement.text, response, Origin.FREE if is_to_them else Origin.PUBLIC)
